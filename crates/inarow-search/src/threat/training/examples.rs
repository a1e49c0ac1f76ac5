//! Turns a search into examples for the guide to learn from.

use super::walk::FoundWin;
use crate::threat::board::state::Board;
use crate::threat::guide::accumulator::Patterns;
use crate::threat::guide::evaluator::MoveInput;
use crate::threat::guide::incremental::Guide;
use crate::threat::guide::weights::{Fouls, Weights};
use crate::threat::role::Role;
use crate::threat::vcf::search::Vcf;
use crate::threat::vct::cost::{self, LOST, WON};
use crate::threat::vct::graph::{Graph, NodeId, Progress, ROOT};
use crate::threat::vct::search::{Scope, Vct};
use fastrand::Rng;
use hashbrown::HashSet;
use inarow_base::budget::Budget;
use inarow_base::limits::Limits;
use inarow_base::portable::sigmoid;
use inarow_base::simd::{Level, dispatch};
use inarow_game::geometry::{Point, cell};
use inarow_game::{Player, Position};

/// The positions that a search may add. Most are short, so that many positions are seen.
const SHORT_SEARCH: u32 = 1500;
/// One in [`SEARCHES_PER_LONG_ONE`] is long, so that deep wins are seen too.
const LONG_SEARCH: u32 = 20_000;
const SEARCHES_PER_LONG_ONE: u32 = 8;

/// Only those budgets end a search: it never fills this memory, and there is no limit to look at.
const SEARCH_BYTES: usize = 1 << 30;
const POLL_INTERVAL: u64 = u64::MAX;

/// A win within so many positions was found almost without a wrong turn.
const EASY_WIN_WORK: u32 = 20;

/// A node with less work has seen too little below it to know better than the guide.
const LEAST_WORK: u32 = 3;
/// A node's chance to be kept, for each position below it: near the root the results say most.
const KEEP_RATE_AFTER_FAILURE: f32 = 1.0 / 50.0;
/// A win is rarer than a failure, so more is kept of it.
const KEEP_RATE_AFTER_WIN: f32 = 1.0 / 12.0;

/// The target for a win at once. It is short of 1, which only an endless logit would reach.
const BEST_TARGET: f32 = 0.99;
/// The target falls with this power of a win's work, so that the guide prefers short ones.
const WORK_DISCOUNT: f32 = 0.06;

/// One position of a search, and what was found after some of its moves.
pub struct Example {
    /// The cells that have any pattern.
    pub patterns: Vec<(Point, Patterns)>,
    pub fouls: Fouls,
    pub role: Role,
    pub hint: u8,
    /// The moves that were tried, each with the chance that the attacker wins after it.
    pub targets: Vec<(MoveInput, f32)>,
}

/// Searches `position`, and adds some of the positions that the search worked on to `examples`.
pub fn search_for_examples(
    position: &Position,
    weights: &Weights,
    examples: &mut Vec<Example>,
    random: &mut Rng,
) -> Option<FoundWin> {
    let attacker = position.turn()?;
    let budget = Budget::new(&Limits::default());
    let mut vcf =
        Vcf::new(Board::new(position), attacker, budget.meter(POLL_INTERVAL), SEARCH_BYTES);
    let mut vct = Vct::new(&mut vcf, weights, Scope::LIKELY, SEARCH_BYTES);

    // Step 1. Search.
    let is_long = random.u32(..SEARCHES_PER_LONG_ONE) == 0;
    let budget = if is_long { LONG_SEARCH } else { SHORT_SEARCH };
    let work = vct.grow(Role::Attacker, budget).ok()?;
    let win = winning_move(&vct)
        .map(|point| FoundWin { first_move: cell(point), is_hard: work > EASY_WIN_WORK });

    // Step 2. Sample the graph.
    let mut sampler = Sampler {
        graph: &vct.graph,
        guide: Guide::new(weights, &vct.vcf.board, attacker),
        board: &mut vct.vcf.board,
        attacker,
        keep_rate: if win.is_some() { KEEP_RATE_AFTER_WIN } else { KEEP_RATE_AFTER_FAILURE },
        seen: HashSet::new(),
        examples,
        random,
    };
    sampler.visit(ROOT, Role::Attacker);
    win
}

fn winning_move(vct: &Vct) -> Option<Point> {
    match vct.graph[ROOT].sequence {
        Some(by_fours) => Some(vct.vcf.sequences[by_fours].attack),
        None => vct.graph.winning_edge_of(ROOT).map(|edge| edge.point),
    }
}

/// Walks through a graph, and keeps some of the positions that had a choice of moves.
struct Sampler<'a> {
    graph: &'a Graph,
    guide: Guide<'a>,
    board: &'a mut Board,
    attacker: Player,
    keep_rate: f32,
    seen: HashSet<NodeId>,
    examples: &'a mut Vec<Example>,
    random: &'a mut Rng,
}

impl Sampler<'_> {
    /// Samples `node`, which is on the board, and all below it.
    fn visit(&mut self, node: NodeId, role: Role) {
        let graph = self.graph;
        let work = graph[node].work;
        if work < LEAST_WORK || !self.seen.insert(node) {
            return;
        }

        let has_choice = graph.edges_of(node).len() > 1;
        if has_choice && self.random.f32() < self.keep_rate * work as f32 {
            let example = self.example(node, role);
            self.examples.push(example);
        }

        for edge in graph.visited_edges_of(node) {
            let undo = self.board.play(edge.point, role.player(self.attacker));
            self.visit(edge.child, role.other());
            self.board.undo(edge.point, &undo);
        }
    }

    fn example(&mut self, node: NodeId, role: Role) -> Example {
        dispatch!(Level::new(), simd => self.guide.update(simd, self.board));
        let cells = (0..).zip(self.guide.accumulator.patterns.iter().copied());

        let targets = self.graph.visited_edges_of(node).map(|edge| {
            let input = MoveInput::new(self.board, self.attacker, edge.point, edge.hint);
            (input, target(self.graph.progress(edge)))
        });
        Example {
            patterns: cells.filter(|&(_, patterns)| patterns != [0; 4]).collect(),
            fouls: self.guide.fouls,
            role,
            hint: self.graph[node].hint,
            targets: targets.collect(),
        }
    }
}

/// The chance of a win that the guide should have guessed.
fn target(Progress { cost, work }: Progress) -> f32 {
    match cost {
        WON => BEST_TARGET * (work as f32).powf(-WORK_DISCOUNT),
        LOST => 0.0,
        _ => sigmoid(cost::to_logit(cost)),
    }
}
