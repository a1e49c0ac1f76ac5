//! Expected points, as users get them.

/// No estimate is surer than this, so that 0 and 1 are left to proofs.
const SUREST: f64 = 0.999;

/// A chance that is not proven.
pub fn estimated(chance: f64) -> f64 {
    rounded(chance.clamp(1.0 - SUREST, SUREST))
}

/// To thousandths, which is finer than any estimate is right.
pub fn rounded(chance: f64) -> f64 {
    (chance * 1000.0).round() / 1000.0
}
