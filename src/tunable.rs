//! Parameters that a tuner may set. Each is a constant, unless the feature `tune` makes it a UCI option.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Declares each `name = value, range;` as a function of that name.
macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $range:expr;)*) => {
        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types, reason = "each is named after its parameter")]
        enum Place { $($name),* }

        #[cfg(feature = "tune")]
        pub static TUNABLES: [$crate::tunable::Tunable; [$(Place::$name),*].len()] =
            [$($crate::tunable::Tunable::new(stringify!($name), $value, $range)),*];

        $(
            $(#[$doc])*
            #[inline]
            pub fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return TUNABLES[Place::$name as usize].get();
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*
    };
}

pub(crate) use tunable;

/// Its value holds for every engine in the process.
#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub const fn new(
        name: &'static str,
        default: i32,
        range: std::ops::RangeInclusive<i32>,
    ) -> Self {
        Self { name, default, range, value: AtomicI32::new(default) }
    }

    #[inline]
    pub fn get(&self) -> i32 {
        self.value.load(Relaxed)
    }

    pub fn set(&self, text: &str) -> Result<(), String> {
        let (name, least, most) = (self.name, self.range.start(), self.range.end());
        let value = text.parse().ok().filter(|value| self.range.contains(value));
        let refusal =
            || format!("{name} takes a whole number from {least} to {most}, not {text:?}");
        self.value.store(value.ok_or_else(refusal)?, Relaxed);
        Ok(())
    }
}
