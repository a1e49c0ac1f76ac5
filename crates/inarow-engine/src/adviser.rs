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
use inarow_game::geometry::Point;
use inarow_game::prelude::*;
use inarow_game::{Position, Rules};
use inarow_search::quiet::{Advice, Adviser, Advisers};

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

/// A win that only the odds see is dearer than they say: they have not sought the shortest, and the ease
/// has just found it unclear.
const SUREST_FACTOR: f32 = 6.0;
const FORCED_SUREST_FACTOR: f32 = 4.0;

/// Advisers that share one table.
#[derive(Default)]
pub struct EngineAdvisers {
    memory: Memory,
}

impl Advisers for EngineAdvisers {
    fn lend(
        &mut self,
        rules: Rules,
        threads: usize,
        entries: u64,
        bytes: usize,
    ) -> Vec<Box<dyn Adviser + '_>> {
        self.memory.prepare(rules, bytes, threads);
        self.memory.reserve(entries, || false);
        let table = &self.memory.transpositions;
        let adviser = |history| Box::new(EngineAdviser { table, history }) as Box<dyn Adviser>;
        self.memory.histories.iter_mut().map(adviser).collect()
    }
}

struct EngineAdviser<'a> {
    table: &'a Transpositions,
    history: &'a mut History,
}

impl EngineAdviser<'_> {
    /// The win that an earlier search has seen. Its later moves are asked for one by one, and setting up
    /// a search would take far longer than this.
    fn known_win(&self, position: &Position, moves: &[Point]) -> Option<(Point, Score)> {
        let entry = self.table.get(NetworkSearch::key(position, Kind::Ease), 0)?;
        let is_win = entry.score >= DECIDED && !entry.may_be_lower;
        Some((entry.best.filter(|best| is_win && moves.contains(best))?, entry.score))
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
    fn easiest(&mut self, position: &Position, moves: &[Point], meter: Meter) -> Advice {
        let family = Family::of(&position.rules());
        if family == Some(Family::Five) {
            let known = self.known_win(position, moves);
            let (point, score) =
                known.unwrap_or_else(|| self.search(position, moves, meter, Some(Kind::Ease)));
            Advice { point, cost: cost_by_ease(ease(score)) }
        } else {
            let (point, score) = self.search(position, moves, meter, family.map(Kind::Odds));
            Advice { point, cost: cost_by_score(score) }
        }
    }

    fn surest(&mut self, position: &Position, moves: &[Point], meter: Meter) -> Option<Advice> {
        let family = Family::of(&position.rules()).filter(|&family| family == Family::Five)?;
        let (point, score) = self.search(position, moves, meter, Some(Kind::Odds(family)));
        let cost = if score >= DECIDED {
            FORCED_SUREST_FACTOR * cost_by_ease(ease(score))
        } else {
            SUREST_FACTOR * cost_by_score(score)
        };
        Some(Advice { point, cost })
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
