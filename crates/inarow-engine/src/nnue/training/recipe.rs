//! What differs between the training of one network and another.

use crate::nnue::network::Kind;
use crate::nnue::patterns::Family;

pub struct Recipe {
    /// Each is as likely as the others.
    pub games: &'static [&'static str],
    /// Few games are won later, and each such move costs as much as an early one.
    pub most_stones: u64,
    /// The most even of this many random openings is played.
    pub openings_tried: usize,
    /// How often a move is drawn from the policy instead, by the side that is ahead and by the other.
    /// The search meets mostly bad positions, so the network must see some.
    pub exploration: [f32; 2],
    /// The nodes of a search, and the positions of a round, rise to these.
    pub most_nodes: u64,
    pub most_positions: usize,
    /// Given first weights are not fitted to fewer positions, or they would forget more than they learn.
    pub least_to_fit: usize,
    /// The learning rate falls from this to 0 in each round.
    pub rate: f32,
}

const FIVE: Recipe = Recipe {
    games: &[
        "freestyle",
        "freestyle",
        "freestyle",
        "freestyle:20",
        "standard",
        "standard",
        "renju",
        "renju",
        "renju",
        "caro",
        "caro",
        "caro",
    ],
    most_stones: 110,
    openings_tried: 6,
    exploration: [0.08, 0.08],
    most_nodes: 800,
    most_positions: 2_000_000,
    least_to_fit: 3_000_000,
    rate: 0.006,
};

const SIX: Recipe = Recipe {
    games: &["connect6", "connect6", "connect6", "connect6:15"],
    most_stones: 150,
    most_nodes: 500,
    least_to_fit: 1_500_000,
    ..FIVE
};

/// A proof meets short, uneven games, in which the defender tries anything.
const EASE: Recipe = Recipe {
    most_stones: 44,
    openings_tried: 2,
    exploration: [0.04, 0.25],
    most_nodes: 600,
    most_positions: 60_000,
    least_to_fit: 0,
    rate: 0.002,
    ..FIVE
};

impl Recipe {
    pub fn of(kind: Kind) -> &'static Recipe {
        match kind {
            Kind::Odds(Family::Five) => &FIVE,
            Kind::Odds(Family::Six) => &SIX,
            Kind::Ease => &EASE,
        }
    }
}
