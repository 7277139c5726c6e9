//! Joins libFuzzer to the target in `src/fuzz/` that `FUZZ_TARGET` names. `make fuzz-NAME` runs it.

#![no_main]

use std::sync::LazyLock;

use tension::fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let found = TARGETS.iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("choose from {:?}", TARGETS.map(|(name, _)| name))).1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
