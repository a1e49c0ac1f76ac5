//! How far a position seems from a win for the attacker.
//!
//! A *cost* is about minus the logarithm of the chance that the attacker wins. Like a proof number, it
//! is the least among attacks, and adds up over defences. Only [`WON`] and [`LOST`] bear on the
//! verdict, and no estimate is either.
//!
//! A *logit* is the logarithm of the odds that the attacker wins, which is what the guide gives.

pub const WON: f32 = 0.0;
pub const LOST: f32 = f32::INFINITY;

/// What each attack adds to the cost, so that of two like lines the shorter is tried.
pub const PER_ATTACK: f32 = 0.02;

/// Keeps an estimate above [`WON`].
const LEAST_ESTIMATE: f32 = 1e-4;
/// Keeps a sum of estimates below [`LOST`], however deep the graph.
pub const GREATEST_ESTIMATE: f32 = 1e9;

/// Well within the range of [`exp`], and a chance too small to tell from a smaller one.
const LEAST_LOGIT: f32 = -30.0;
/// Beyond this, the cost would be down to about [`LEAST_ESTIMATE`] anyway.
const GREATEST_LOGIT: f32 = 8.0;

/// The bits of a float grow like its logarithm, by this much for each factor of e.
const BITS_PER_E: f32 = (1 << (f32::MANTISSA_DIGITS - 1)) as f32 / std::f32::consts::LN_2;

#[inline(always)]
pub fn is_settled(cost: f32) -> bool {
    cost == WON || cost == LOST
}

/// The natural logarithm: rough, quick and the same on every machine.
#[inline(always)]
pub fn log(number: f32) -> f32 {
    let bits_above_one = number.to_bits() as i32 - 1f32.to_bits() as i32;
    bits_above_one as f32 * (1.0 / BITS_PER_E)
}

/// The inverse of [`log`].
#[inline(always)]
fn exp(power: f32) -> f32 {
    let bits_above_one = (power * BITS_PER_E) as i32;
    f32::from_bits(1f32.to_bits().wrapping_add_signed(bits_above_one))
}

/// The cost at this logit. It is never [`WON`] or [`LOST`], whatever that is.
#[inline(always)]
pub fn from_logit(logit: f32) -> f32 {
    let odds_against = exp(-logit.clamp(LEAST_LOGIT, GREATEST_LOGIT));
    log(1.0 + odds_against).max(LEAST_ESTIMATE)
}

/// The inverse of [`from_logit`]. It is finite even for [`WON`] and [`LOST`].
#[inline(always)]
pub fn to_logit(cost: f32) -> f32 {
    let odds_against = exp(cost.min(-LEAST_LOGIT)) - (1.0 - LEAST_ESTIMATE);
    -log(odds_against)
}

#[test]
fn no_estimate_is_a_verdict() {
    for logit in [f32::MIN, f32::NEG_INFINITY, -40.0, 0.0, 9.0, f32::INFINITY, f32::NAN] {
        assert!(from_logit(logit) > WON && from_logit(logit) < LOST, "{logit}");
    }
}
