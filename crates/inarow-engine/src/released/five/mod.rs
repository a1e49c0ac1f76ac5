//! Alpha-beta search for five in a row, on the shapes that each empty cell would make.

mod board;
mod fours;
mod network;
mod shapes;

pub(super) use network::Tables;

use crate::released::Chooser;
use board::{Board, NO_MOVE, SIZE, index};
use inarow_game::prelude::*;
use inarow_game::{Cell, Position};
use inarow_search::control::{Control, Meter, Stopped};
use shapes::class;

const WIN: i32 = 30_000;
const DECIDED: i32 = WIN - 1000;
/// Depth is counted in eighths of a move, so that forced moves can cost less and unlikely ones more.
const MOVE: i32 = 8;
const MAX_PLY: i32 = 90;
/// How far the value may be expected to fall for each eighth of a move.
const DRIFT: i32 = 9;
/// Moves that are less urgent than the best by this much are not tried: a factor of about 150.
const URGENCY_MARGIN: i16 = 640;
/// Stands for the last move after a pass.
const PASSED: usize = SIZE - 1;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    /// What the value is known to lie between.
    bounds: (i16, i16),
    depth: i16,
    best: u16,
}

/// A position in the search.
#[derive(Clone, Copy)]
struct Node {
    mover: usize,
    /// The move that led to it.
    last: usize,
    depth: i32,
    ply: i32,
}

pub(super) struct Search<'a> {
    board: Board<'a>,
    mover: usize,
    table: Vec<Entry>,
    /// For each side and each move of the other: the reply that last refuted it.
    replies: [Vec<u16>; 2],
    history: [Vec<i32>; 2],
    /// Moves below their scores, as a stack.
    moves: Vec<i32>,
}

impl<'a> Search<'a> {
    pub fn new(position: &Position, tables: &'a Tables, bytes: usize) -> Search<'a> {
        Search {
            board: Board::new(position, tables),
            mover: position.mover().index(),
            table: vec![Entry::default(); (bytes / size_of::<Entry>()).clamp(1, 1 << 18)],
            replies: [vec![0; SIZE], vec![0; SIZE]],
            history: [vec![0; SIZE], vec![0; SIZE]],
            moves: Vec::new(),
        }
    }

    /// The value for the mover of playing `at`, searched to `depth`.
    fn after(
        &mut self,
        node: Node,
        at: usize,
        depth: i32,
        (alpha, beta): (i32, i32),
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        let next = Node { mover: 1 - node.mover, last: at, depth, ply: node.ply + 1 };
        self.board.play(at, node.mover);
        let value = self.search(next, (-beta, -alpha), meter);
        self.board.undo(at, node.mover);
        Ok(-value?)
    }

    fn search(
        &mut self,
        node: Node,
        (alpha, beta): (i32, i32),
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        meter.tick()?;
        let (Node { mover, depth, ply, .. }, board) = (node, &self.board);
        let (own, other) = (board.totals[mover], board.totals[1 - mover]);
        if own.fives > 0 {
            return Ok(WIN - ply);
        } else if other.fives > 0 {
            let block = board.five(1 - mover);
            return match other.fives > 1 || board.cells.classes[mover][block] == class::FOUL {
                true => Ok(ply + 1 - WIN),
                false => self.after(node, block, depth, (alpha, beta), meter),
            };
        } else if own.open_fours > 0 {
            return Ok(WIN - ply - 2);
        }
        let (key, pressed) = (board.key, other.open_fours > 0);
        let slot = ((u128::from(key) * self.table.len() as u128) >> 64) as usize;
        let value = if pressed { 0 } else { board.evaluate(mover) };
        let is_safe = alpha + 1 == beta && beta > -DECIDED && value - DRIFT * depth >= beta;
        if !pressed && value >= beta && (depth <= 0 || is_safe) {
            return Ok(value);
        }
        let known = Some(self.table[slot]).filter(|entry| entry.key == key);
        match known
            .filter(|entry| i32::from(entry.depth) >= depth)
            .map(|entry| (i32::from(entry.bounds.0), i32::from(entry.bounds.1)))
        {
            Some((low, _)) if low >= beta => return Ok(low),
            Some((low, high)) if high <= alpha || low == high => return Ok(high),
            _ => {}
        }
        if known.is_none() && self.wins_by_fours(mover, meter) {
            return Ok(WIN - ply - 20);
        } else if depth <= 0 && !pressed || ply > MAX_PLY {
            return Ok(value);
        }
        if alpha + 1 == beta
            && !pressed
            && value >= beta
            && self.holds_after_pass(node, beta, meter)?
        {
            return Ok(beta);
        }
        let first = known.map_or(0, |entry| usize::from(entry.best));
        let start = self.moves.len();
        self.push_moves(node, known.map(|_| first));
        let (value, best) = self.try_moves(node, start, (alpha, beta), meter)?;
        self.moves.truncate(start);
        self.table[slot] = Entry {
            key,
            bounds: (
                if value > alpha { value } else { -WIN } as i16,
                if value < beta { value } else { WIN } as i16,
            ),
            depth: depth as i16,
            best: if value > alpha || known.is_none() { best } else { first } as u16,
        };
        Ok(value)
    }

    /// Whether a shallower search reaches `beta` even if the mover passes.
    fn holds_after_pass(
        &mut self,
        node: Node,
        beta: i32,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        const OTHER_MOVER: u64 = 0x9e37_79b9_7f4a_7c15;
        if beta <= -DECIDED || node.depth < 2 * MOVE || node.last == PASSED {
            return Ok(false);
        }
        let depth = node.depth * 3 / 4 - 5 * MOVE / 2;
        let next = Node { mover: 1 - node.mover, last: PASSED, depth, ply: node.ply + 1 };
        self.board.key ^= OTHER_MOVER;
        let value = self.search(next, (-beta, 1 - beta), meter);
        self.board.key ^= OTHER_MOVER;
        Ok(-value? >= beta)
    }

    /// Puts the moves worth trying on the stack, each below its score.
    fn push_moves(&mut self, Node { mover, last, depth, .. }: Node, first: Option<usize>) {
        let Search { board, moves, history, replies, .. } = self;
        let (other, reply) = (1 - mover, usize::from(replies[mover][last]));
        let mut push = |at: usize| {
            let bonus = 20_000 * i32::from(Some(at) == first)
                + 100 * i32::from(at == reply)
                + history[mover][at] / 14;
            moves.push(
                (i32::from(board.cells.urgencies[mover][at]) + bonus) * SIZE as i32 + at as i32,
            );
        };
        if board.totals[other].open_fours > 0 {
            // An open three is stopped only where it could become a four, or put off by a four.
            let counters = board
                .fours(mover)
                .filter(|&at| depth > 0 && board.cells.classes[other][at] < class::FOUR);
            board
                .fours(other)
                .chain(counters)
                .filter(|&at| board.cells.urgencies[mover][at] != NO_MOVE)
                .for_each(push);
        } else {
            board.each_likely(mover, URGENCY_MARGIN, &mut push);
        }
    }

    /// The best value among the moves on the stack from `start`, and its move.
    fn try_moves(
        &mut self,
        node: Node,
        start: usize,
        (mut alpha, beta): (i32, i32),
        meter: &mut Meter,
    ) -> Result<(i32, usize), Stopped> {
        let Node { mover, depth, ply, .. } = node;
        let (pressed, null_window) =
            (self.board.totals[1 - mover].open_fours > 0, alpha + 1 == beta);
        let mut best = (if pressed || self.moves.len() > start { ply + 3 - WIN } else { 0 }, 0);
        let next = depth - if pressed { 3 } else { MOVE };
        let enough = match pressed {
            true if depth <= 0 => 2,
            true => 12,
            false => 4 + depth * depth / 56 + depth / 4,
        };
        let mut top = i32::MIN;
        for tried in 0..self.moves.len() - start {
            if tried as i32 >= enough && (best.0 > -DECIDED || tried > 40) {
                break;
            }
            let rest = &mut self.moves[start + tried..];
            rest.swap(0, (0..rest.len()).max_by_key(|&index| rest[index]).unwrap_or(0));
            let at = rest[0] as usize % SIZE;
            let urgency = i32::from(self.board.cells.urgencies[mover][at]);
            top = top.max(urgency);
            let mut value = alpha + 1;
            if tried > 0 {
                let late = match depth > MOVE && !pressed {
                    true => tried.ilog2() as i32 * (depth + 32) / 14 + (top - urgency) / 64,
                    false => 0,
                };
                value = self.after(node, at, next - late, (alpha, alpha + 1), meter)?;
                if value > alpha && late > 0 && null_window {
                    value = self.after(node, at, next, (alpha, beta), meter)?;
                }
            }
            if tried == 0 || value > alpha && !null_window {
                value = self.after(node, at, next, (alpha, beta), meter)?;
            }
            best = if value > best.0 || tried == 0 { (value, at) } else { best };
            alpha = alpha.max(value);
            let (history, weight) = (&mut self.history[mover][at], depth.clamp(0, 80));
            if alpha >= beta {
                *history += (3000 - *history) * weight / 800;
                self.replies[mover][node.last] = at as u16;
                break;
            }
            *history += (-3000 - *history) * weight / 4000;
        }
        Ok(best)
    }

    /// Searches each of `moves` to `depth`, and brings the best to the front.
    fn rank(&mut self, moves: &mut [Cell], depth: i32, meter: &mut Meter) -> Result<i32, Stopped> {
        let (root, mut alpha) = (Node { mover: self.mover, last: 0, depth, ply: 0 }, -WIN);
        for index in 0..moves.len() {
            if index > 12 + depth as usize / 4 && alpha > -DECIDED {
                break;
            }
            let at = self::index(moves[index]);
            let late = if index > 2 && alpha > -DECIDED { 2 * index.ilog2() as i32 } else { 0 };
            if index == 0 || self.after(root, at, depth - late, (alpha, alpha + 1), meter)? > alpha
            {
                let value = self.after(root, at, depth, (alpha, WIN), meter)?;
                // Once all is lost, the move that held longest stays in front.
                if value > alpha {
                    alpha = value;
                    moves[..=index].rotate_right(usize::from(value > -DECIDED));
                }
            }
        }
        Ok(alpha)
    }

    /// The best of `moves`, and its value at the last depth that was finished.
    fn deepen(&mut self, moves: &[Cell], control: &Control) -> (Cell, i32) {
        let (mut moves, mut meter, mut value) = (moves.to_vec(), control.meter(64), 0_i32);
        moves.sort_by_key(|&cell| -self.board.cells.urgencies[self.mover][index(cell)]);
        for depth in (0..MAX_PLY * MOVE).step_by(MOVE as usize) {
            self.moves.clear();
            let Ok(found) = self.rank(&mut moves, depth, &mut meter) else { break };
            value = found;
            if value.abs() >= DECIDED {
                break;
            }
        }
        (moves[0], value)
    }
}

impl Chooser for Search<'_> {
    fn best(&mut self, moves: &[Cell], control: &Control) -> Cell {
        self.deepen(moves, control).0
    }
}
