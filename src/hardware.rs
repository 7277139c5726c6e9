//! What the large tables ask of the machine: memory, and two hints that make it quicker to reach.
#![expect(unsafe_code, reason = "neither hint has a safe interface")]

use sysinfo::System;

/// The memory that the system, and any container round this process, can still give.
pub fn available_megabytes() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let container =
        system.cgroup_limits().map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss));
    match system.available_memory().min(container) {
        // The platform does not say.
        0 => usize::MAX,
        bytes => (bytes >> 20) as usize,
    }
}

/// Starts to bring `item` into the cache.
#[inline]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it neither changes memory nor faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: likewise for every 64-bit ARM CPU.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}

/// Asks for large pages behind `memory`, which spare most probes a walk of the page tables.
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let lead = start.align_offset(HUGE_PAGE);
        if let Some(length) = size_of_val(memory).checked_sub(lead) {
            let (first, whole) = (start.wrapping_add(lead), length - length % HUGE_PAGE);
            // SAFETY: the range lies within `memory`, and this advice leaves its contents alone.
            unsafe { libc::madvise(first.cast(), whole, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}
