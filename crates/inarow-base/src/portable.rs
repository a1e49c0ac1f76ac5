//! Arithmetic and random draws that are the same on every system, so that a search limited by nodes
//! is too. The system's `exp` may differ in its last bit, and `Rng::usize` draws others on 32 bits.

use fastrand::Rng;
pub use libm::{expf as exp, logf as ln, powf as pow};

/// The chance for a logarithm of the odds.
#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + exp(-logit))
}

/// A number below `count`, which must not be 0.
#[inline]
pub fn below(random: &mut Rng, count: usize) -> usize {
    random.u64(..count as u64) as usize
}

pub fn choice<'a, T>(random: &mut Rng, items: &'a [T]) -> Option<&'a T> {
    (!items.is_empty()).then(|| &items[below(random, items.len())])
}

/// Fisher and Yates's shuffle.
pub fn shuffle<T>(random: &mut Rng, items: &mut [T]) {
    for count in 2..=items.len() {
        items.swap(count - 1, below(random, count));
    }
}
