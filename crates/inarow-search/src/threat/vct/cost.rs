//! How far a position seems from a win for the attacker.
//!
//! A *cost* is about minus the logarithm of the chance that the attacker wins. Like a proof number, it
//! is the least among attacks, and adds up over defences. Only [`WON`] and [`LOST`] bear on the
//! verdict, and no guess is either.

pub(super) const WON: f32 = 0.0;
pub(super) const LOST: f32 = f32::INFINITY;

/// The bits of a float grow like its logarithm, by this much for each factor of e.
const BITS_PER_E: f32 = (1 << 23) as f32 / std::f32::consts::LN_2;

/// Rough, quick and the same on every machine.
#[inline(always)]
pub(super) fn log(number: f32) -> f32 {
    (number.to_bits() as i32 - 1f32.to_bits() as i32) as f32 * (1.0 / BITS_PER_E)
}

/// The inverse of [`log`].
#[inline(always)]
fn exp(power: f32) -> f32 {
    f32::from_bits(1f32.to_bits().wrapping_add_signed((power * BITS_PER_E) as i32))
}

/// The cost at these logarithmic odds of a win. It is never [`WON`] or [`LOST`], whatever they are.
#[inline(always)]
pub(super) fn of_odds(odds: f32) -> f32 {
    log(1.0 + exp(-odds.clamp(-30.0, 8.0))).max(1e-4)
}

/// The inverse of [`of_odds`].
#[inline(always)]
pub(super) fn odds(cost: f32) -> f32 {
    -log(exp(cost.min(30.0)) - 0.9999)
}

#[test]
fn no_guess_is_a_verdict() {
    for odds in [f32::MIN, f32::NEG_INFINITY, -40.0, 0.0, 9.0, f32::INFINITY, f32::NAN] {
        assert!(of_odds(odds) > WON && of_odds(odds) < LOST, "{odds}");
    }
}
