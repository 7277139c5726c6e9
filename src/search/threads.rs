//! The threads that searches run on.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Many times what the deepest search needs, whatever the platform's default.
const STACK_BYTES: usize = 8 << 20;

pub fn thread_pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .thread_name(|index| format!("search-{index}"))
        .build()
}
