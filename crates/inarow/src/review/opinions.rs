//! What the engine thinks of each position of a game.
//!
//! It is asked only for the best move that was *not* played. The worth of the one that was is that
//! of the next position, so all that the rest of the game showed counts too.

use super::allowance::Allowance;
use super::findings::seen_by;
use super::history::History;
use super::prover::{Answer, by_threats, is_exact};
use inarow_engine::{Engine, EngineExt, EstimateOptions, EstimatedLine};
use inarow_game::Cell;
use inarow_game::prelude::*;
use inarow_search::Limits;
use inarow_search::control::Control;
use inarow_search::limits::LimitsExt;

/// The nodes of the first look at a position. Each closer look has so many times more.
const GLANCE_NODES: u64 = 3000;
const LOOK_GROWTH: u64 = 4;
pub const CLOSEST_LOOK: u32 = 3;
/// Moves that will be solved need only be put in order, with a win on the spot first.
const ORDERING_DEPTH: u32 = 2;
/// How many of the engine's choices may be refuted before the position counts as lost without them.
const MOST_REFUTED: usize = 3;

#[derive(Clone, Default)]
pub struct Opinion {
    /// The best move but the one that was played, if there is another.
    pub alternative: Option<EstimatedLine>,
    /// 0 for a glance.
    pub closeness: u32,
    /// Moves that the engine liked, and that lose to threats.
    refuted: Vec<Cell>,
}

pub struct Opinions<'a> {
    history: &'a History<'a>,
    engine: Engine,
    opinions: Vec<Opinion>,
}

impl<'a> Opinions<'a> {
    pub fn new(history: &'a History<'a>) -> Opinions<'a> {
        let engine = Engine::new(Engine::FULL_STRENGTH, 0);
        Opinions { history, engine, opinions: vec![Opinion::default(); history.positions.len()] }
    }

    /// Glances at the positions whose index is `wanted`. It goes backwards, so that the engine's
    /// table knows what follows.
    pub fn glance(&mut self, wanted: impl Fn(usize) -> bool, allowance: &Allowance) {
        for index in (0..self.opinions.len()).rev().filter(|&index| wanted(index)) {
            self.opinions[index].alternative =
                self.best_alternative(index, GLANCE_NODES, allowance);
        }
    }

    pub fn of(&self, index: usize) -> &Opinion {
        &self.opinions[index]
    }

    /// A's expected points in a position, if the side to move takes the better of the alternative
    /// and the move that was played, which leads to `next`.
    pub fn with_hindsight(&self, index: usize, next: Option<f64>) -> f64 {
        let mover = self.history.mover(index);
        let alternative = self.of(index).alternative.as_ref().map(|line| line.chance);
        let played = next.map(|chance| seen_by(mover, chance));
        seen_by(mover, alternative.into_iter().chain(played).fold(0.0, f64::max))
    }

    /// Looks again, and drops an alternative that a short search for threats refutes.
    pub fn look_closer(&mut self, index: usize, closeness: u32, allowance: &Allowance) {
        let nodes = GLANCE_NODES * LOOK_GROWTH.pow(closeness);
        self.opinions[index].closeness = closeness;
        while self.of(index).refuted.len() < MOST_REFUTED {
            let line = self.best_alternative(index, nodes, allowance);
            // A look that was cut short may be worse than the one before.
            if allowance.is_spent() {
                return;
            }
            let choice = line.as_ref().map(|line| line.cell);
            let refuted = choice.filter(|&cell| self.loses(index, cell, nodes, allowance));

            let opinion = &mut self.opinions[index];
            opinion.alternative = line.filter(|_| refuted.is_none());
            match refuted {
                Some(cell) => opinion.refuted.push(cell),
                None => return,
            }
        }
    }

    /// The best `count` of `moves`, best first.
    pub fn rank(
        &mut self,
        index: usize,
        moves: &[Cell],
        count: usize,
        allowance: &Allowance,
    ) -> Vec<Cell> {
        let mut options = asking(moves.to_vec(), allowance.look(GLANCE_NODES * LOOK_GROWTH));
        options.lines = count;
        options.depth = is_exact(&self.history.positions[index]).then_some(ORDERING_DEPTH);
        self.lines(index, &options).iter().map(|line| line.cell).collect()
    }

    fn best_alternative(
        &mut self,
        index: usize,
        nodes: u64,
        allowance: &Allowance,
    ) -> Option<EstimatedLine> {
        let mut moves = self.history.alternatives(index);
        moves.retain(|cell| !self.of(index).refuted.contains(cell));
        self.lines(index, &asking(moves, allowance.look(nodes))).pop()
    }

    fn lines(&mut self, index: usize, options: &EstimateOptions) -> Vec<EstimatedLine> {
        // The only error is a board that is too large, which a review refuses first.
        let estimate = self.engine.estimate(&self.history.positions[index], options, |_| {});
        estimate.map_or(Vec::new(), |estimate| estimate.lines)
    }

    fn loses(&self, index: usize, cell: Cell, nodes: u64, allowance: &Allowance) -> bool {
        let after = self.history.positions[index].after(cell);
        let limits = allowance.look(nodes / LOOK_GROWTH);
        let opponent = self.history.mover(index).other();
        let answer = by_threats(&after, opponent, &Control::new(&limits), limits.bytes());
        matches!(answer, Answer::Wins(_))
    }
}

fn asking(moves: Vec<Cell>, limits: Limits) -> EstimateOptions {
    let mut options = EstimateOptions::default();
    (options.moves, options.limits) = (Some(moves), limits);
    options
}
