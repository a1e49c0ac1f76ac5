//! The engine as the adviser of the search for wins that need quiet moves.

use crate::context::{Context, Line, Search};
use crate::deepening::deepen_alone;
use crate::ease::ease;
use crate::estimate::realised;
use crate::general::GeneralSearch;
use crate::memory::{History, Memory, Transpositions};
use crate::nnue::{Family, Kind, Network, NetworkSearch};
use crate::score::{DECIDED, ODDS_UNIT, Score, WIN};
use inarow_base::budget::Meter;
use inarow_base::portable;
use inarow_game::Position;
use inarow_game::geometry::Point;
use inarow_game::prelude::*;
use inarow_search::quiet::{Advice, Adviser, Advisers};

/// The network of ease learnt from short games, and misses wins on a crowded board. So a proof that
/// starts with more stones than this goes by the odds wherever the ease is below the least.
const MOST_EARLY_STONES: u64 = 20;
const LEAST_LATE_EASE: f32 = 0.1;

// The logarithm of the work that a proof takes, as fitted to the proofs of Gomoku openings.

/// Of a win at once.
const WIN_COST: f32 = 6.2;
/// The work is proportional to 1 / ease^LENGTH_POWER.
const LENGTH_POWER: f32 = 6.6;
/// An ease near 0 says that the win is in doubt, not that it is long. There the logarithm is linear.
const UNCLEAR_COST: f32 = 19.8;
const UNCLEAR_SLOPE: f32 = 10.0;
const LEAST_EASE: f32 = -0.2;

/// By the score: in an even position. It falls steeply with the score, and no longer rises below the least.
const EVEN_COST: f32 = 19.0;
const STEEP_SLOPE: f32 = 1.0 / 190.0;
const LEAST_SCORE: Score = -600;
/// Where the engine is sure but sees no end, the score says little more.
const SURE_COST: f32 = 12.2;
const SURE_SLOPE: f32 = 1.0 / 1500.0;
/// For each stone of a forced win.
const STONE_COST: f32 = 0.2;

/// Advisers that share one table.
#[derive(Default)]
pub struct EngineAdvisers {
    memory: Memory,
}

impl Advisers for EngineAdvisers {
    fn lend(
        &mut self,
        root: &Position,
        threads: usize,
        entries: u64,
        bytes: usize,
    ) -> Vec<Box<dyn Adviser + '_>> {
        self.memory.prepare(root.rules(), bytes, threads);
        self.memory.reserve(entries, || false);
        let table = &self.memory.transpositions;
        let is_late = root.stones() > MOST_EARLY_STONES;
        let adviser =
            |history| Box::new(EngineAdviser { table, history, is_late }) as Box<dyn Adviser>;
        self.memory.histories.iter_mut().map(adviser).collect()
    }
}

struct EngineAdviser<'a> {
    table: &'a Transpositions,
    history: &'a mut History,
    is_late: bool,
}

impl EngineAdviser<'_> {
    fn goes_by_ease(&self, position: &Position) -> bool {
        let at_sight = || NetworkSearch::new(position, Network::trained(Kind::Ease)).evaluation();
        Family::of(&position.rules()) == Some(Family::Five)
            && (!self.is_late || ease(at_sight()) >= LEAST_LATE_EASE)
    }

    /// The best move and its score, by that `network` or else by the general search.
    fn search(
        &mut self,
        position: &Position,
        moves: &[Point],
        meter: Meter,
        network: Option<Kind>,
    ) -> (Point, Score) {
        let context = &mut Context::new(self.table, self.history, meter);
        // No game lasts longer.
        let depth = position.empty_count() as u32;
        let line = if let Some(network) = network.map(Network::trained) {
            deepen_alone(&mut NetworkSearch::new(position, network), context, moves, depth)
        } else {
            deepen_alone(&mut GeneralSearch::new(position), context, moves, depth)
        };
        line.map_or((moves[0], 0), |Line { variation, score }| (variation[0], score))
    }
}

impl Adviser for EngineAdviser<'_> {
    fn best(&mut self, position: &Position, moves: &[Point], meter: Meter) -> Advice {
        if self.goes_by_ease(position) {
            let (point, score) = self.search(position, moves, meter, Some(Kind::Ease));
            Advice { point, cost: cost_by_ease(ease(score)) }
        } else {
            let network = Family::of(&position.rules()).map(Kind::Odds);
            let (point, score) = self.search(position, moves, meter, network);
            Advice { point, cost: cost_by_score(score) }
        }
    }

    fn odds(&mut self, position: &Position, moves: &[Point], meter: Meter) -> f32 {
        let network = Family::of(&position.rules()).map(Kind::Odds);
        let (_, score) = self.search(position, moves, meter, network);
        portable::exp(realised(score, &position.rules()) as f32 / ODDS_UNIT)
    }

    fn sort(&mut self, position: &Position, moves: &mut [Point]) {
        if let Some(family) = Family::of(&position.rules()) {
            NetworkSearch::new(position, Network::trained(Kind::Odds(family))).sort(moves);
        } else {
            GeneralSearch::new(position).sort(moves);
        }
    }
}

/// The work that the proof of a win of this ease takes.
fn cost_by_ease(ease: f32) -> f32 {
    let by_length = WIN_COST - LENGTH_POWER * portable::ln(ease.max(f32::MIN_POSITIVE));
    let when_unclear = UNCLEAR_COST - UNCLEAR_SLOPE * ease.max(LEAST_EASE);
    portable::exp(by_length.min(when_unclear))
}

/// The same where no network knows the ease, from the score of an ordinary search.
fn cost_by_score(score: Score) -> f32 {
    let logarithm = if score >= DECIDED {
        (WIN_COST + STONE_COST * (WIN - score) as f32).min(SURE_COST)
    } else {
        let score = score.max(LEAST_SCORE) as f32;
        (EVEN_COST - STEEP_SLOPE * score).max(SURE_COST - SURE_SLOPE * score)
    };
    portable::exp(logarithm)
}
