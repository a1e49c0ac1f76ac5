//! What the results of a match say. The two games of one opening are not independent, so the
//! pair is the unit.

use std::fmt;

/// The test tells no gain from a gain of this many Elo.
pub const GAIN: f64 = 20.0;
/// The log-likelihood ratio at which either error has a chance of 5%: ln 19.
const BOUND: f64 = 2.944;
/// The variance of fewer pairs is too unsure to stop on.
const LEAST_PAIRS: u32 = 30;
/// A 95% interval reaches this many standard errors to each side.
const Z: f64 = 1.96;

/// How many pairs brought the first player 0, ½, 1, 1½ and 2 points.
#[derive(Default)]
pub struct Pairs([u32; 5]);

impl Pairs {
    pub fn add(&mut self, points: f64) {
        self.0[(2.0 * points) as usize] += 1;
    }

    pub fn count(&self) -> u32 {
        self.0.iter().sum()
    }

    /// The mean over the pairs of a function of the share of the points.
    fn mean_of(&self, function: impl Fn(f64) -> f64) -> f64 {
        let terms = (0..5)
            .zip(self.0)
            .map(|(halves, pairs)| function(f64::from(halves) / 4.0) * f64::from(pairs));
        terms.sum::<f64>() / f64::from(self.count())
    }

    fn share(&self) -> f64 {
        self.mean_of(|share| share)
    }

    /// The variance of [`Pairs::share`].
    fn variance(&self) -> f64 {
        let mean = self.share();
        self.mean_of(|share| (share - mean).powi(2)).max(1e-6) / f64::from(self.count())
    }

    /// The log-likelihood ratio of a gain to none, in the normal approximation.
    fn ratio(&self) -> f64 {
        let gained = 1.0 / (1.0 + 10f64.powf(-GAIN / 400.0));
        (gained - 0.5) * (2.0 * self.share() - 0.5 - gained) / (2.0 * self.variance())
    }

    /// Whether the first player gains, once the sequential test can tell.
    pub fn verdict(&self) -> Option<bool> {
        (self.count() >= LEAST_PAIRS && self.ratio().abs() >= BOUND).then(|| self.ratio() > 0.0)
    }
}

fn elo(share: f64) -> f64 {
    let share = share.clamp(0.001, 0.999);
    400.0 * (share / (1.0 - share)).log10()
}

impl fmt::Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = self.share();
        let margin = Z * self.variance().sqrt();
        write!(f, "{} games: {:.1}% ± {:.1}, ", 2 * self.count(), 100.0 * share, 100.0 * margin)?;
        write!(
            f,
            "{:+.0} Elo ({:+.0} to {:+.0}), ",
            elo(share),
            elo(share - margin),
            elo(share + margin)
        )?;
        write!(f, "pairs {:?}, ratio {:.2}", self.0, self.ratio())
    }
}

#[test]
fn the_test_stops_only_on_clear_results() {
    assert_eq!(Pairs([10, 0, 20, 0, 10]).verdict(), None);
    assert_eq!(Pairs([300, 0, 600, 0, 300]).verdict(), Some(false));
    assert_eq!(Pairs([170, 0, 400, 0, 230]).verdict(), Some(true));
    assert!(Pairs([0, 10, 0, 0, 20]).to_string().starts_with("60 games: 75.0% ± 12.7, +191 Elo"));
}
