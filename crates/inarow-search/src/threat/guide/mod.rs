//! A small network that guesses, for each move of a threat search, whether the attacker wins after it.
//!
//! It only orders the search, so a bad guess costs time and never changes a verdict. Each empty cell
//! gets a vector from the shapes that a stone there would make. A move is judged from its own shapes,
//! the vectors of the cells in line with it, and the sum of all vectors.

#[cfg(feature = "training")]
pub mod train;

use super::board::Board;
use crate::network::{Row, Vector, WIDTH, read_rows};
use inarow_base::bits::ones;
use inarow_base::simd::Simd;
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, locate, point_at};
use inarow_game::prelude::*;

/// A player's shape on one line: none, then a two, a three or a four by its number of windows.
const SHAPES: usize = 9;
/// The attacker's shape and the defender's.
const PAIRS: usize = SHAPES * SHAPES;
/// What the search knows of a position or a move is a number below this.
pub(super) const HINTS: u8 = 8;

/// Where each part of the weights starts. All but the first two are there twice: for attack and defence.
mod row {
    use super::{HINTS, PAIRS, WIDTH};

    /// By whose fouls count, if anyone's, and the pair of shapes.
    pub const CELL: usize = 0;
    pub const POOL: usize = CELL + 3 * PAIRS;
    pub const SIDES: usize = POOL + WIDTH;

    pub const POOL_BIAS: usize = 0;
    pub const CONTEXT: usize = POOL_BIAS + 3 * HINTS as usize;
    pub const OWN: usize = CONTEXT + WIDTH;
    pub const GATE: usize = OWN + PAIRS;
    pub const OWN_GATE: usize = GATE + PAIRS;
    pub const MIX: usize = OWN_GATE + 1;
    pub const HINT: usize = MIX + WIDTH;
    pub const OUT: usize = HINT + HINTS as usize;
    pub const PER_SIDE: usize = OUT + 1;
}

const ROWS: usize = row::SIDES + 2 * row::PER_SIDE;
/// Scales the sum over the board to about the size of one vector.
const POOL_SCALE: f32 = 1.0 / 32.0;

pub(super) struct Weights([Row; ROWS]);

/// `train.rs` makes the file.
pub(super) static WEIGHTS: Weights = Weights(read_rows(include_bytes!("weights.bin")));

/// A move as the network sees it.
#[derive(Clone, Copy)]
struct Choice {
    point: Point,
    hint: u8,
    /// For each direction, the empty cells within four steps that no stone of the defender cuts off.
    /// The move is bit 4.
    reach: [u16; 4],
}

impl Choice {
    #[inline(always)]
    fn new(board: &Board, attacker: Player, point: Point, hint: u8) -> Choice {
        let mut reach = [0; 4];
        for (direction, reach) in reach.iter_mut().enumerate() {
            let (line, bit) = locate(point, direction);
            let around = |word: u32| (u64::from(word) << 4 >> bit) as u16 & 0x1ff;
            let (empty, own) = board.empty_and_own(direction, line, attacker);
            let (empty, free) = (around(empty), around(empty | own));
            let (first, end) = (4 - (free << 12).leading_ones(), 5 + (free >> 5).trailing_ones());
            *reach = empty & ((1 << end) - (1 << first)) & !(1 << 4);
        }
        Choice { point, hint, reach }
    }

    #[inline(always)]
    fn neighbours(&self, direction: usize) -> impl Iterator<Item = usize> {
        let (point, stride) = (usize::from(self.point), inarow_game::geometry::STRIDES[direction]);
        ones(self.reach[direction].into())
            .map(move |bit| point + stride * bit as usize - stride * 4)
    }
}

/// The network's view of a board.
struct Field {
    vectors: Vec<Row>,
    total: Row,
    /// For each cell and direction, the pair of shapes. It is 0 on a stone.
    pairs: Vec<[u8; 4]>,
}

impl Field {
    fn new(rows: u32) -> Field {
        let points = 32 * rows as usize;
        Field { vectors: vec![Row::ZERO; points], total: Row::ZERO, pairs: vec![[0; 4]; points] }
    }

    /// Brings the vector of a cell in line with its shapes. The rows for no shape are zero.
    #[inline(always)]
    fn embed<S: Simd>(&mut self, simd: S, weights: &Weights, fouls: usize, point: usize) {
        let (rows, [a, b, c, d]) = (&weights.0[row::CELL + fouls * PAIRS..], self.pairs[point]);
        let row = |pair: u8| &rows[usize::from(pair)];
        let new = (row(a).load(simd) + row(b) + row(c) + row(d)).relu();
        self.total += (self.vectors[point].load(simd) * -1.0 + new) * POOL_SCALE;
        self.vectors[point] = new.store();
    }
}

/// What all the moves of one position share.
#[cfg_attr(not(feature = "training"), expect(dead_code, reason = "training reads `pooled`"))]
pub(super) struct Outlook<'a, S: Simd> {
    simd: S,
    field: &'a Field,
    /// The weights of the side to move.
    rows: &'a [Row],
    pooled: Row,
    context: Vector<S>,
}

/// The layers of one move, the last being the logarithm of the odds that the attacker wins.
#[cfg_attr(not(feature = "training"), expect(dead_code, reason = "training reads the layers"))]
struct Layers<S: Simd> {
    lines: [Row; 4],
    gated: Row,
    hidden: Vector<S>,
    odds: f32,
}

fn side_start(attacks: bool) -> usize {
    row::SIDES + usize::from(attacks) * row::PER_SIDE
}

impl<'a, S: Simd> Outlook<'a, S> {
    #[inline(always)]
    fn new(simd: S, field: &'a Field, weights: &'a Weights, attacks: bool, bias: usize) -> Self {
        let rows = &weights.0[side_start(attacks)..][..row::PER_SIDE];
        let bias = rows[row::POOL_BIAS + bias].load(simd);
        let pooled = bias.plus_product(&field.total, &weights.0[row::POOL..]).relu().store();
        let context = Row::ZERO.load(simd).plus_product(&pooled, &rows[row::CONTEXT..]);
        Outlook { simd, field, rows, pooled, context }
    }

    #[inline(always)]
    fn layers(&self, choice: &Choice) -> Layers<S> {
        let (&Outlook { simd, field, rows, .. }, point) = (self, usize::from(choice.point));
        let mut lines = [Row::ZERO; 4];
        let mut gated = rows[row::OWN_GATE].load(simd) * &field.vectors[point];
        let mut sum = self.context + &rows[row::HINT + usize::from(choice.hint)];
        for (direction, kept) in lines.iter_mut().enumerate() {
            let pair = usize::from(field.pairs[point][direction]);
            let mut line = Row::ZERO.load(simd);
            for near in choice.neighbours(direction) {
                line = line + &field.vectors[near];
            }
            (gated, sum) = (gated + line * &rows[row::GATE + pair], sum + &rows[row::OWN + pair]);
            *kept = line.store();
        }
        let gated = gated.store();
        let hidden = sum.plus_product(&gated, &rows[row::MIX..]).relu();
        Layers { lines, gated, hidden, odds: hidden.dot(&rows[row::OUT]) }
    }

    /// The logarithm of the odds that the attacker wins after a stone on `point`.
    #[inline(always)]
    pub fn odds(&self, board: &Board, attacker: Player, point: Point, hint: u8) -> f32 {
        self.layers(&Choice::new(board, attacker, point, hint)).odds
    }
}

/// Follows a board from one position to the next.
pub(super) struct Guide<'a> {
    weights: &'a Weights,
    field: Field,
    attacker: Player,
    /// 1 if the attacker has fouls, and 2 if the defender has.
    fouls: usize,
    /// Each row as the field shows it.
    seen: [(u32, u32); 32],
}

impl<'a> Guide<'a> {
    pub fn new(weights: &'a Weights, board: &Board, attacker: Player) -> Guide<'a> {
        let has_fouls = |player| usize::from(board.rules.has_fouls(player));
        let fouls = has_fouls(attacker) + 2 * has_fouls(attacker.other());
        let seen = std::array::from_fn(|row| (board.inside(0, row), 0));
        Guide { weights, field: Field::new(board.rules.rows()), attacker, fouls, seen }
    }

    /// Catches up with `board`, which mostly differs by a few stones from the last one.
    #[inline(always)]
    pub fn look<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        attacks: bool,
        hint: u8,
    ) -> Outlook<'_, S> {
        let mut stale = Points::NONE;
        for row in 0..board.rules.rows() as usize {
            let now = board.empty_and_own(0, row, self.attacker);
            let before = std::mem::replace(&mut self.seen[row % 32], now);
            for col in ones((now.0 ^ before.0 | now.1 ^ before.1).into()) {
                self.read_shapes(simd, board, point_at(0, row, col), &mut stale);
            }
        }
        for (word, &points) in stale.0.iter().enumerate() {
            for bit in ones(points) {
                self.field.embed(simd, self.weights, self.fouls, 64 * word + bit as usize);
            }
        }
        Outlook::new(simd, &self.field, self.weights, attacks, self.bias(hint))
    }

    fn bias(&self, hint: u8) -> usize {
        self.fouls * usize::from(HINTS) + usize::from(hint)
    }

    /// Reads the shapes in line with `point` anew, and adds the cells where they changed to `stale`.
    #[inline(always)]
    fn read_shapes<S: Simd>(&mut self, simd: S, board: &Board, point: Point, stale: &mut Points) {
        let (windows, k) = (board.windows_through(simd, point), board.rules.k().min(32));
        for direction in 0..4 {
            let (line, centre) = locate(point, direction);
            let (empty, _) = board.empty_and_own(direction, line, self.attacker);
            let near = ((2u64 << (centre + k).min(31)) - (1 << centre.saturating_sub(k))) as u32;
            for bit in ones((near & board.inside(direction, line)).into()) {
                // The windows that start here hold the cell.
                let starts = ((2u64 << bit) - (1 << (bit + 1).saturating_sub(k))) as u32;
                let shape = |player: Player| {
                    let lane = 2 * direction + player.index();
                    let count = |lacking: usize| (windows[lacking][lane] & starts).count_ones();
                    let on = |base: u32, count: u32| if count > 0 { base + count } else { 0 };
                    count(4).min(3).max(on(3, count(3).min(3))).max(on(6, count(2).min(2)))
                };
                let pair = shape(self.attacker) * SHAPES as u32 + shape(self.attacker.other());
                let pair = (pair * (empty >> bit & 1)) as u8;
                let at = usize::from(point_at(direction, line, bit));
                let changed = std::mem::replace(&mut self.field.pairs[at][direction], pair) != pair;
                stale.0[at / 64 % 16] |= u64::from(changed) << (at % 64);
            }
        }
    }
}

#[test]
fn following_a_board_gives_the_guesses_of_a_fresh_look_with_any_registers() {
    use inarow_base::simd::{Level, dispatch};
    let mut random = fastrand::Rng::with_seed(1);
    for spec in ["renju", "caro:32", "5,32,6", "32,7,9"] {
        let mut board = Board::new(&inarow_game::Position::new(spec.parse().unwrap()));
        let mut follower = Guide::new(&WEIGHTS, &board, Player::B);
        let mut any_empty =
            |board: &Board| random.choice(board.empties().collect::<Vec<_>>()).unwrap() as Point;
        for round in 0..100 {
            let (point, attacks) = (any_empty(&board), round % 2 == 0);
            let undo = board.play(point, [Player::A, Player::B][round % 2]);
            let asked = any_empty(&board);
            let odds = |guide: &mut Guide, level| dispatch!(level, simd => guide.look(simd, &board, attacks, 1).odds(&board, Player::B, asked, 0));
            let fresh = [Level::new(), Level::baseline()]
                .map(|level| odds(&mut Guide::new(&WEIGHTS, &board, Player::B), level));
            assert_eq!(fresh[0], fresh[1]);
            assert!((odds(&mut follower, Level::new()) - fresh[0]).abs() < 0.01, "{spec}");
            if round % 3 == 0 {
                board.undo(point, &undo);
            }
        }
    }
}
