//! Chooses the processor's instructions at run time, so that one build runs everywhere.
//!
//! Code with vectors of its own uses [`dispatch!`]. Code that only needs the compiler to use the
//! instructions for bits uses [`accelerated!`](crate::accelerated).

pub use fearless_simd::*;

/// Runs its body with AVX2, BMI and POPCNT where the processor has them. Only what is inlined into
/// the body gains. Unlike `dispatch!`, it is compiled twice and not once for each width of register.
#[macro_export]
macro_rules! accelerated {
    ($($body:tt)*) => {
        $crate::simd::run_accelerated(#[inline(always)] || { $($body)* })
    };
}

#[inline(always)]
pub fn run_accelerated<T>(body: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2() {
        return avx2.vectorize(body);
    }
    run_plain(body)
}

/// Out of line, so that its frame does not weigh on the accelerated path.
#[inline(never)]
fn run_plain<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// Asks for the start of `item` to be brought into the cache, where the processor takes such hints.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        prefetch_x86(sse2, address);
    }
    let _ = address;
}

#[cfg(target_arch = "x86_64")]
kernel!(
    #[inline(always)]
    fn prefetch_x86(sse2: Sse2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);
