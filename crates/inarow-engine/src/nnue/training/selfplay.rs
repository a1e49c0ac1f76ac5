//! Plays the network against itself, from random openings.

use super::games::{Game, Turn, Verdict};
use super::recipe::Recipe;
use crate::deepening::{Goal, MAX_DEPTH, Ranking, deepen};
use crate::memory::Memory;
use crate::nnue::evaluator::NAT;
use crate::nnue::moves::urgency;
use crate::nnue::network::Network;
use crate::nnue::search::NetworkSearch;
use crate::nnue::threat_counts::Urgency;
use crate::score::{DECIDED, Score, win_at};
use fastrand::Rng;
use inarow_base::budget::Budget;
use inarow_game::geometry::{Point, cell, point};
use inarow_game::prelude::*;
use inarow_game::{Cell, Position, Rules};
use inarow_search::Limits;
use std::ops::ControlFlow;

/// Flattens the policy for the moves that are drawn from it.
const TEMPERATURE: f32 = 1.5;
/// A win this near has nothing left to teach.
const NEAR_WIN: usize = 5;
const TABLE_BYTES: usize = 1 << 20;

/// One game, in which each search ends with the depth that reaches `nodes`.
pub fn play(network: &Network, nodes: u64, random: &mut Rng) -> Game {
    let recipe = Recipe::of(network.kind);
    let rules: Rules =
        random.choice(recipe.games).and_then(|game| game.parse().ok()).unwrap_or_default();
    let mut position = Position::new(rules);
    let mut search = NetworkSearch::new(&position, network);
    let mut memory = Memory::default();
    let mut opening = opening(&mut search, &rules, recipe, random).into_iter();
    let mut turns = Vec::new();

    while position.turn().is_some() && position.stones() < recipe.most_stones {
        let turn = match opening.next() {
            Some(played) => Turn { played, verdict: None },
            None => {
                memory.prepare(rules, TABLE_BYTES, 1);
                think(&mut search, &mut memory, &position, nodes, recipe, random)
            }
        };
        turns.push(turn);
        if turn.score().is_some_and(|score| score >= win_at(NEAR_WIN)) {
            break;
        }
        position = position.after(cell(turn.played));
        search.board.play(turn.played);
    }
    Game { rules, turns }
}

fn think(
    search: &mut NetworkSearch,
    memory: &mut Memory,
    position: &Position,
    nodes: u64,
    recipe: &Recipe,
    random: &mut Rng,
) -> Turn {
    let moves: Vec<Point> = position.legal_moves().map(point).collect();
    let mut limits = Limits::default();
    limits.nodes = Some(4 * nodes);
    let budget = Budget::new(&limits);

    let is_forced = urgency(&search.board) == Urgency::MustBlock;
    let enough = if is_forced { nodes / 4 } else { nodes };
    let goal = Goal { moves: &moves, lines: 1, depth: MAX_DEPTH };
    let stop = |ranking: &Ranking| {
        if budget.nodes() >= enough || ranking.lines[0].score >= DECIDED {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    let line = deepen(search, memory, &budget, goal, stop).lines.swap_remove(0);

    let best = line.variation[0];
    let explores = random.f32() < recipe.exploration[usize::from(line.score < 0)]
        && line.score.abs() < DECIDED;
    let played = if explores { draw(search, &moves, random).unwrap_or(best) } else { best };
    Turn { played, verdict: Some(Verdict { best, score: line.score as i16 }) }
}

/// A move drawn from the policy, by adding Gumbel noise and taking the best.
fn draw(search: &mut NetworkSearch, moves: &[Point], random: &mut Rng) -> Option<Point> {
    let mut noise = || ((-random.f32().max(1e-9).ln()).ln() * TEMPERATURE * NAT as f32) as i32;
    let moves = search.root_moves(moves).into_iter();
    moves.min_by_key(|&(_, surprisal)| surprisal + noise()).map(|(point, _)| point)
}

/// A few stones near each other, anywhere on the board. They are too few to make a foul or a five.
fn opening(
    search: &mut NetworkSearch,
    rules: &Rules,
    recipe: &Recipe,
    random: &mut Rng,
) -> Vec<Point> {
    let mut imbalance = |stones: &Vec<Point>| -> Score {
        stones.iter().for_each(|&stone| search.board.play(stone));
        let is_quiet = urgency(&search.board) == Urgency::Free;
        let score = search.evaluator.evaluate(&search.board).score;
        stones.iter().for_each(|_| search.board.undo());
        if is_quiet { score.abs() } else { Score::MAX }
    };
    let candidates = (0..recipe.openings_tried).map(|_| scatter(rules, random));
    candidates.min_by_key(|stones| imbalance(stones)).unwrap_or_default()
}

fn scatter(rules: &Rules, random: &mut Rng) -> Vec<Point> {
    let side = random.u32(4..=10);
    let top = random.u32(0..=rules.rows() - side);
    let left = random.u32(0..=rules.cols() - side);
    let cells = (0..side * side).map(|index| Cell::new(top + index / side, left + index % side));
    let mut stones: Vec<Point> = cells.map(point).collect();
    random.shuffle(&mut stones);
    stones.truncate(random.usize(2..=8));
    stones
}
