//! Reads the network's inputs from a board, updating only what has changed since the last time.

use super::accumulator::Accumulator;
use super::evaluator::{Evaluator, PositionEvaluator};
use super::weights::{Fouls, PATTERNS, Weights, head};
use crate::threat::board::state::{ALONG_ROWS, Board};
use crate::threat::board::windows::{LINE_LENGTH, Lanes, lane};
use crate::threat::role::Role;
use inarow_base::bits::ones;
use inarow_base::simd::Simd;
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, locate, point_at};

/// How many windows a pattern tells apart, for a two, a three and a four. More count as so many.
const MOST_TWOS: u32 = 3;
const MOST_THREES: u32 = 3;
const MOST_FOURS: u32 = 2;
const _: () = assert!(1 + MOST_TWOS + MOST_THREES + MOST_FOURS == PATTERNS as u32);

/// The contents of one row. The defender has the other cells.
#[derive(Clone, Copy)]
struct RowState {
    empty: u32,
    attacker: u32,
}

/// The network, following a board from one position to the next.
pub struct Guide<'a> {
    weights: &'a Weights,
    pub accumulator: Accumulator,
    pub fouls: Fouls,
    attacker: Player,
    /// Each row as the accumulator shows it.
    rows: [RowState; LINE_LENGTH as usize],
}

impl<'a> Guide<'a> {
    /// It starts from the empty board, and reads the stones at its first update.
    pub fn new(weights: &'a Weights, board: &Board, attacker: Player) -> Guide<'a> {
        let empty_row = |row| RowState { empty: board.inside(ALONG_ROWS, row), attacker: 0 };
        Guide {
            weights,
            accumulator: Accumulator::new(board.rules.rows()),
            fouls: Fouls::of(&board.rules, attacker),
            attacker,
            rows: std::array::from_fn(empty_row),
        }
    }

    /// Gets ready to judge the moves of `role` on `board`.
    #[inline(always)]
    pub fn evaluator<'b, S: Simd>(
        &'b mut self,
        simd: S,
        board: &'b Board,
        role: Role,
        hint: u8,
    ) -> PositionEvaluator<'b, S> {
        self.update(simd, board);

        let pool_bias = head::pool_bias(self.fouls, hint);
        let layers = Evaluator::new(simd, &self.accumulator, self.weights, role, pool_bias);
        PositionEvaluator { layers, board, attacker: self.attacker }
    }

    /// Catches up with `board`, which mostly differs by a few stones from the last one.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, board: &Board) {
        // Step 1. Read the patterns anew around each cell that has changed.
        let mut stale = Points::NONE;
        for row in 0..board.rules.rows() as usize {
            let now = RowState {
                empty: board.empty(ALONG_ROWS, row),
                attacker: board.stones(ALONG_ROWS, row, self.attacker),
            };
            let before = std::mem::replace(&mut self.rows[row % LINE_LENGTH as usize], now);
            let changed = (now.empty ^ before.empty) | (now.attacker ^ before.attacker);
            for bit in ones(changed.into()) {
                self.read_patterns(simd, board, point_at(ALONG_ROWS, row, bit), &mut stale);
            }
        }

        // Step 2. Compute each stale vector once. The set's own iterator would rescan its words.
        for (word, &points) in stale.0.iter().enumerate() {
            for bit in ones(points) {
                self.accumulator.update(simd, self.weights, self.fouls, 64 * word + bit as usize);
            }
        }
    }

    /// Reads the patterns in line with `centre`, and adds the cells where they changed to `stale`.
    #[inline(always)]
    fn read_patterns<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        centre: Point,
        stale: &mut Points,
    ) {
        let windows = board.windows_in_line_with(simd, centre);
        let k = board.rules.k().min(LINE_LENGTH);

        for direction in 0..4 {
            let (number, centre_bit) = locate(centre, direction);
            let empty = board.empty(direction, number);
            // A stone matters to the windows that hold it or end beside it.
            let last_bit = (centre_bit + k).min(LINE_LENGTH - 1);
            let near = bits_between(centre_bit.saturating_sub(k), last_bit);

            for bit in ones((near & board.inside(direction, number)).into()) {
                let starts = bits_between((bit + 1).saturating_sub(k), bit);
                let attack = pattern(&windows, lane(direction, self.attacker), starts);
                let defence = pattern(&windows, lane(direction, self.attacker.other()), starts);
                let is_empty = (empty >> bit) & 1;
                let pair = (is_empty * (attack * PATTERNS as u32 + defence)) as u8;

                // Whether it changed cannot be predicted, so this has no branch.
                let point = usize::from(point_at(direction, number, bit));
                let old = std::mem::replace(&mut self.accumulator.patterns[point][direction], pair);
                stale.0[point / 64 % stale.0.len()] |= u64::from(old != pair) << (point % 64);
            }
        }
    }
}

/// The bits from `first` to `last`, both included.
#[inline(always)]
fn bits_between(first: u32, last: u32) -> u32 {
    ((2u64 << last) - (1 << first)) as u32
}

/// The best that a stone makes in the windows of one lane that begin at `starts`. The patterns are
/// numbered from the weakest up.
#[inline(always)]
fn pattern(windows_by_gaps: &[Lanes; 5], lane: usize, starts: u32) -> u32 {
    let count = |gaps: usize| (windows_by_gaps[gaps][lane] & starts).count_ones();
    let number = |weaker: u32, count: u32| if count > 0 { weaker + count } else { 0 };

    let two = count(4).min(MOST_TWOS);
    let three = number(MOST_TWOS, count(3).min(MOST_THREES));
    let four = number(MOST_TWOS + MOST_THREES, count(2).min(MOST_FOURS));
    two.max(three).max(four)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::threat::guide::weights::WEIGHTS;
    use inarow_base::simd::{Level, dispatch};
    use inarow_game::Position;
    use inarow_game::geometry::points_in;

    fn any_empty(board: &Board, random: &mut fastrand::Rng) -> Point {
        random.choice(points_in(board.empty_points()).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn following_a_board_gives_the_guesses_of_a_fresh_look_with_any_registers() {
        let mut random = fastrand::Rng::with_seed(1);
        for spec in ["renju", "caro:32", "5,32,6", "32,7,9"] {
            let mut board = Board::new(&Position::new(spec.parse().unwrap()));
            let mut follower = Guide::new(&WEIGHTS, &board, Player::B);

            for round in 0..100 {
                let role = [Role::Attacker, Role::Defender][round % 2];
                let point = any_empty(&board, &mut random);
                let undo = board.play(point, role.other().player(Player::B));

                let asked = any_empty(&board, &mut random);
                let logit = |guide: &mut Guide, level: Level| dispatch!(level, simd => guide.evaluator(simd, &board, role, 1).logit(asked, 0));
                let fresh = |level| logit(&mut Guide::new(&WEIGHTS, &board, Player::B), level);
                let expected = fresh(Level::new());
                assert_eq!(fresh(Level::baseline()), expected);
                assert!((logit(&mut follower, Level::new()) - expected).abs() < 0.01, "{spec}");

                if round % 3 == 0 {
                    board.undo(point, &undo);
                }
            }
        }
    }
}
