//! What a match of two engines shows, and the sequential test.

use crate::standings::ratings::{ELO_PER_LOG_ODDS, Z};

/// The log-likelihood ratio at which either error has a chance of 5%: ln 19.
const BOUND: f64 = 2.944;

/// How the first of two engines has done. The two games of one opening are not independent, so
/// the pair is the unit, and a game whose twin has not ended is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// How many pairs brought it 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    pub(super) sprt: Option<[f64; 2]>,
}

impl Score {
    /// The games in those pairs.
    pub fn games(&self) -> u64 {
        2 * self.pairs.iter().sum::<u64>()
    }

    /// Its share of the points; a half before the first pair.
    pub fn share(&self) -> f64 {
        if self.games() == 0 { 0.5 } else { mean(self.pairs, |share| share) }
    }

    /// How far the 95% interval of the share reaches to each side.
    pub fn margin(&self) -> f64 {
        Z * self.variance().sqrt()
    }

    /// The sequential test's log-likelihood ratio of the higher Elo to the lower, in the normal
    /// approximation. The test ends at ±2.94.
    pub fn llr(&self) -> Option<f64> {
        let [low, high] = self.sprt?.map(|elo| 1.0 / (1.0 + (-elo / ELO_PER_LOG_ODDS).exp()));
        Some((high - low) * (2.0 * self.share() - low - high) / (2.0 * self.variance()))
    }

    /// Whether the sequential test has accepted the higher Elo or the lower, once it can tell.
    pub fn passed(&self) -> Option<bool> {
        self.llr().filter(|ratio| ratio.abs() >= BOUND).map(|ratio| ratio > 0.0)
    }

    /// That of the share. The spread of a pair is taken with one more won and one more lost, or a
    /// few equal pairs would seem certain.
    fn variance(&self) -> f64 {
        let [lost, half, even, most, won] = self.pairs;
        let padded = [lost + 1, half, even, most, won + 1];
        let centre = mean(padded, |share| share);
        mean(padded, |share| (share - centre).powi(2)) / (self.games() / 2).max(1) as f64
    }
}

/// The mean over `pairs` of a function of the share of the points.
fn mean(pairs: [u64; 5], function: impl Fn(f64) -> f64) -> f64 {
    let terms =
        (0..5).zip(pairs).map(|(halves, count)| function(f64::from(halves) / 4.0) * count as f64);
    terms.sum::<f64>() / pairs.iter().sum::<u64>() as f64
}

#[test]
fn the_sequential_test_errs_about_once_in_twenty() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut passes = |share: f64| {
        let mut score = Score { pairs: [0; 5], sprt: Some([0.0, 60.0]) };
        while score.passed().is_none() {
            score.pairs[(0..2).map(|_| 2 * usize::from(random.f64() < share)).sum::<usize>()] += 1;
        }
        score.passed() == Some(true)
    };
    let false_gains = (0..1000).filter(|_| passes(0.5)).count();
    let missed_gains = (0..1000).filter(|_| !passes(0.5855)).count();
    assert!((25..70).contains(&false_gains), "{false_gains}");
    assert!((25..70).contains(&missed_gains), "{missed_gains}");
}
