//! Alpha-beta search for five in a row, on the shapes that each empty cell would make.

use super::Chooser;
use super::board::{Board, SIZE, index};
use super::shapes::class;
use crate::search::{Control, Meter, Stopped};
use crate::{Cell, Position};

const WIN: i32 = 30_000;
const DECIDED: i32 = WIN - 1000;
/// Depth is counted in quarters of a move, so that forced moves can cost less.
const MOVE: i32 = 4;
const MAX_PLY: i32 = 90;
/// The clock is not read during a search for fours, and a crowded board has millions of them.
const MOST_FOURS: u64 = 100;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    /// What the value is known to lie between.
    bounds: (i16, i16),
    depth: i16,
    best: u16,
}

pub(super) struct Search {
    board: Board,
    mover: usize,
    table: Vec<Entry>,
    /// For each side and each move of the other: the reply that last refuted it.
    replies: [Vec<u16>; 2],
    history: [Vec<i32>; 2],
    /// Moves below their scores, as a stack.
    moves: Vec<i32>,
}

impl Search {
    pub fn new(position: &Position, bytes: usize) -> Search {
        let table = vec![Entry::default(); (bytes / size_of::<Entry>()).clamp(1, 1 << 18)];
        let (replies, history) = ([vec![0; SIZE], vec![0; SIZE]], [vec![0; SIZE], vec![0; SIZE]]);
        Search {
            board: Board::new(position),
            mover: position.state.turn.player.index(),
            table,
            replies,
            history,
            moves: Vec::new(),
        }
    }

    /// Whether fours from the one at `last` on win for `mover`, before the count of nodes is `ceiling`.
    fn fours_win(
        &mut self,
        mover: usize,
        last: Option<usize>,
        ceiling: u64,
        meter: &mut Meter,
    ) -> bool {
        let (board, other, start) = (&self.board, 1 - mover, self.moves.len());
        match board.totals[other].fives {
            0 if board.totals[mover].open_fours > 0 => return true,
            _ if meter.nodes >= ceiling => {}
            0 => {
                let follows = |at: usize| {
                    last.is_none_or(|last| {
                        [1, 31, 32, 33].iter().any(|&step| {
                            at.abs_diff(last) % step == 0 && at.abs_diff(last) / step < 5
                        })
                    })
                };
                // A four that builds on no other line leads nowhere.
                self.moves.extend(
                    board
                        .fours(mover)
                        .filter(|&at| board.squares[at].worths[mover].urgency > 58 && follows(at))
                        .map(|at| at as i32),
                );
            }
            1 => self.moves.extend(
                Some(board.five(other))
                    .filter(|&at| board.classes[mover][at] >= class::FOUR)
                    .map(|at| at as i32),
            ),
            _ => {}
        }
        let wins = (start..self.moves.len()).any(|index| {
            let at = self.moves[index] as usize;
            meter.nodes += 1;
            self.board.play(at, mover);
            let block = self.board.five(mover);
            let mut wins = self.board.totals[mover].fives
                > i32::from(self.board.classes[other][block] != class::FOUL);
            if !wins && self.board.totals[mover].fives == 1 {
                self.board.play(block, other);
                wins = self.fours_win(mover, Some(at), ceiling, meter);
                self.board.undo(block, other);
            }
            self.board.undo(at, mover);
            wins
        });
        self.moves.truncate(start);
        wins
    }

    /// The value for `mover` of playing `at`.
    fn after(
        &mut self,
        at: usize,
        mover: usize,
        depth: i32,
        ply: i32,
        (alpha, beta): (i32, i32),
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        self.board.play(at, mover);
        let value = self.search(at, 1 - mover, depth, ply + 1, (-beta, -alpha), meter);
        self.board.undo(at, mover);
        Ok(-value?)
    }

    fn search(
        &mut self,
        last: usize,
        mover: usize,
        depth: i32,
        ply: i32,
        (mut alpha, beta): (i32, i32),
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        meter.tick()?;
        let (board, other) = (&self.board, 1 - mover);
        if board.totals[mover].fives > 0 {
            return Ok(WIN - ply);
        } else if board.totals[other].fives > 0 {
            let block = board.five(other);
            let hopeless =
                board.totals[other].fives > 1 || board.classes[mover][block] == class::FOUL;
            return if hopeless {
                Ok(ply + 1 - WIN)
            } else {
                self.after(block, mover, depth, ply, (alpha, beta), meter)
            };
        } else if board.totals[mover].open_fours > 0 {
            return Ok(WIN - ply - 2);
        }
        let (key, value, pressed) =
            (board.key, board.evaluate(mover), board.totals[other].open_fours > 0);
        let slot = ((u128::from(key) * self.table.len() as u128) >> 64) as usize;
        let known = Some(self.table[slot]).filter(|entry| entry.key == key);
        match known
            .filter(|entry| i32::from(entry.depth) >= depth)
            .map(|entry| (i32::from(entry.bounds.0), i32::from(entry.bounds.1)))
        {
            Some((low, _)) if low >= beta => return Ok(low),
            Some((low, high)) if high <= alpha || low == high => return Ok(high),
            _ => {}
        }
        let null_window = alpha + 1 == beta;
        if !pressed
            && (depth <= 0 && value >= beta
                || null_window && beta > -DECIDED && value - 18 * depth.max(0) >= beta)
        {
            return Ok(value);
        } else if known.is_none() && self.fours_win(mover, None, meter.nodes + MOST_FOURS, meter) {
            return Ok(WIN - ply - 20);
        } else if depth <= 0 && !pressed || ply > MAX_PLY {
            return Ok(value);
        }

        let (start, board) = (self.moves.len(), &self.board);
        let (first, reply, history) = (
            known.map_or(0, |entry| usize::from(entry.best)),
            usize::from(self.replies[mover][last]),
            &self.history[mover],
        );
        let scored = |at: usize| {
            let bonus =
                20_000 * i32::from(at == first) + 150 * i32::from(at == reply) + history[at] / 16;
            (board.urgency(at, mover) + bonus + 1000) * SIZE as i32 + at as i32
        };
        let playable = |&at: &usize| board.classes[mover][at] != class::FOUL;
        if pressed {
            // An open three is stopped only where it could become a four, or put off by a four.
            let counters = board
                .fours(mover)
                .filter(|&at| depth > 0 && board.classes[other][at] < class::FOUR);
            self.moves.extend(board.fours(other).chain(counters).filter(playable).map(scored));
        } else {
            self.moves.extend(
                board
                    .span
                    .clone()
                    .step_by(32)
                    .flat_map(|row| row..row + board.cols)
                    .filter(|&at| board.urgency(at, mover) > 50)
                    .filter(playable)
                    .map(scored),
            );
        }
        let (mut best, window) = (
            (
                if pressed {
                    ply + 3 - WIN
                } else if self.moves.len() == start {
                    0
                } else {
                    -WIN
                },
                0,
            ),
            (alpha, beta),
        );
        let next = depth - if pressed { MOVE / 2 } else { MOVE };
        for tried in 0..self.moves.len() - start {
            let enough = if pressed {
                if depth <= 0 { 2 } else { 12 }
            } else {
                5 + depth * depth / 10 + depth / 2
            };
            if tried as i32 >= enough && (best.0 > -DECIDED || tried > 40) {
                break;
            }
            let rest = &mut self.moves[start + tried..];
            rest.swap(0, (0..rest.len()).max_by_key(|&index| rest[index]).unwrap_or(0));
            let at = rest[0] as usize % SIZE;
            let mut value = alpha + 1;
            if tried > 0 {
                let late = if depth > MOVE && !pressed {
                    (tried as i32).ilog2() as i32 * (depth + 16) / 14
                } else {
                    0
                };
                value = self.after(at, mover, next - late, ply, (alpha, alpha + 1), meter)?;
                if value > alpha && late > 0 && null_window {
                    value = self.after(at, mover, next, ply, (alpha, beta), meter)?;
                }
            }
            if tried == 0 || value > alpha && !null_window {
                value = self.after(at, mover, next, ply, (alpha, beta), meter)?;
            }
            best = if value > best.0 { (value, at) } else { best };
            alpha = alpha.max(value);
            let history = &mut self.history[mover][at];
            *history += if alpha >= beta {
                (3000 - *history) * depth.clamp(0, 40) / 400
            } else {
                (-3000 - *history) * depth.clamp(0, 40) / 2000
            };
            if alpha >= beta {
                self.replies[mover][last] = at as u16;
                break;
            }
        }
        self.moves.truncate(start);
        let bounds = (
            if best.0 > window.0 { best.0 } else { -WIN } as i16,
            if best.0 < window.1 { best.0 } else { WIN } as i16,
        );
        self.table[slot] = Entry {
            key,
            bounds,
            depth: depth as i16,
            best: if best.0 > window.0 { best.1 } else { first } as u16,
        };
        Ok(best.0)
    }

    /// Searches each of `moves` to `depth`, and brings the best to the front.
    fn rank(&mut self, moves: &mut [Cell], depth: i32, meter: &mut Meter) -> Result<i32, Stopped> {
        let mut alpha = -WIN;
        for index in 0..moves.len() {
            if index > 12 + depth as usize / 2 && alpha > -DECIDED {
                break;
            }
            let (at, late) = (
                self::index(moves[index]),
                if index > 2 && alpha > -DECIDED { index.ilog2() as i32 } else { 0 },
            );
            if index == 0
                || self.after(at, self.mover, depth - late, 0, (alpha, alpha + 1), meter)? > alpha
            {
                let value = self.after(at, self.mover, depth, 0, (alpha, WIN), meter)?;
                // Once all is lost, the move that held longest stays in front.
                if value > alpha {
                    alpha = value;
                    moves[..=index].rotate_right(usize::from(value > -DECIDED));
                }
            }
        }
        Ok(alpha)
    }
}

impl Chooser for Search {
    fn best(&mut self, moves: &[Cell], control: &Control) -> Cell {
        let (mut moves, mut meter) = (moves.to_vec(), control.meter(64));
        moves.sort_by_cached_key(|&cell| -self.board.urgency(index(cell), self.mover));
        for depth in (0..MAX_PLY * MOVE).step_by(MOVE as usize) {
            self.moves.clear();
            if !self.rank(&mut moves, depth, &mut meter).is_ok_and(|value| value.abs() < DECIDED) {
                break;
            }
        }
        moves[0]
    }
}
