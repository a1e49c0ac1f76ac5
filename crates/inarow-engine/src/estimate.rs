//! What the engine is asked about a position, and what it answers.

use crate::context::Line;
use crate::deepening::Ranking;
use crate::nnue::{Family, Kind, Network, NetworkSearch};
use crate::score::{self, Score, WIN, is_decided};
use inarow_base::budget::Budget;
use inarow_game::geometry::{cell, point};
use inarow_game::{Cell, Position, Rules};

/// What [`EngineExt::estimate`](crate::EngineExt::estimate) is asked. By default: the best line
/// among all moves.
#[derive(Clone, Debug, Default)]
pub struct EstimateOptions {
    /// How many of the best moves get a line. 0 counts as 1.
    pub lines: usize,
    /// The last depth to search, from 1 to 99.
    pub depth: Option<u32>,
    /// Only these moves are tried, as far as they are legal.
    pub moves: Option<Vec<Cell>>,
}

/// The engine's opinion of a position, for the side to move. None of it is proven.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// Best first. There are fewer than were asked for only if there are no more moves, and so
    /// none in a finished game.
    pub lines: Vec<EstimatedLine>,
    /// The last depth that was finished. Likely lines are followed further, and others less far.
    pub depth: u32,
    /// How many positions were visited.
    pub nodes: u64,
}

/// A move, with what the engine expects of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EstimatedLine {
    /// The move.
    pub cell: Cell,
    /// The mover's expected points, from 0 to 1. It is 0 or 1 with a forced end.
    pub chance: f64,
    /// The same as 200 times the logarithm of the odds, which still tells apart chances that are
    /// nearly 0 or 1. It lies within ±3,000, or with a forced end beyond ±28,000.
    pub score: i32,
    /// The end that the search could not avoid. It prunes moves, so this is a hint and no proof.
    pub forced: Option<ForcedEnd>,
    /// Legal moves that start with `cell`. They may stop short of a forced end.
    pub variation: Vec<Cell>,
}

/// How the game ends for the mover, and in how many stones of both sides. A shorter way may exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForcedEnd {
    /// The mover wins.
    Win(u32),
    /// The mover loses.
    Loss(u32),
}

impl Estimate {
    pub(crate) fn new(ranking: &Ranking, budget: &Budget, rules: &Rules) -> Estimate {
        let line = |line| EstimatedLine::new(line, rules);
        Estimate {
            lines: ranking.lines.iter().map(line).collect(),
            depth: ranking.depth,
            nodes: budget.nodes(),
        }
    }
}

impl EstimatedLine {
    fn new(line: &Line, rules: &Rules) -> EstimatedLine {
        let score = if is_decided(line.score) { line.score } else { realised(line.score, rules) };
        let stones = WIN.abs_diff(line.score.abs());
        let end = if line.score > 0 { ForcedEnd::Win(stones) } else { ForcedEnd::Loss(stones) };
        EstimatedLine {
            cell: cell(line.variation[0]),
            chance: score::chance(score).into(),
            score,
            forced: is_decided(line.score).then_some(end),
            variation: line.variation.iter().map(|&point| cell(point)).collect(),
        }
    }
}

/// How likely a draw is after a legal `variation`, if a network knows it and the mover expects `points`.
pub fn draw_chance(position: &Position, variation: &[Cell], points: f64) -> Option<f64> {
    /// By family, from the example `calibrate`: the networks' own games have random moves, and so fewer draws.
    const ODDS_FACTORS: [f64; 2] = [3.0, 4.5];
    /// The networks have played on no narrower board, where draws are far more common.
    const LEAST_SIDE: u32 = 15;
    let rules = position.rules();
    let family = Family::of(&rules).filter(|_| rules.rows().min(rules.cols()) >= LEAST_SIDE)?;
    let search = NetworkSearch::new(position, Network::trained(Kind::Odds(family)));
    let learnt = f64::from(search.draw(variation.iter().copied().map(point)));
    let weight = learnt * ODDS_FACTORS[family as usize];
    // A draw gives each side half a point.
    Some((weight / (weight + 1.0 - learnt)).min(2.0 * points.min(1.0 - points)))
}

/// The part of a score that turns into points, by the example `calibrate`. A network learns from its
/// own search, so it is surer than its games bear out.
pub(crate) fn realised(score: Score, rules: &Rules) -> Score {
    /// By family.
    const NETWORK_PERCENTS: [Score; 2] = [64, 78];
    const ONE_STONE_PERCENT: Score = 135;
    const SEVERAL_STONES_PERCENT: Score = 90;
    let percent = match (Family::of(rules), rules.stones_per_turn()) {
        (Some(family), _) => NETWORK_PERCENTS[family as usize],
        (None, 1) => ONE_STONE_PERCENT,
        (None, _) => SEVERAL_STONES_PERCENT,
    };
    (score * percent / 100).clamp(-score::MOST_ESTIMATE, score::MOST_ESTIMATE)
}
