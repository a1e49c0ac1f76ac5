//! Small boards as one word per player.

use super::store::Store;
use crate::cell::Move;
use crate::cell::PlayerExt;
use crate::cell::{Cell, Player};
use crate::rules::Rules;

/// Bit `row * (cols + 1) + col`. The spare column stays empty, so that no line wraps round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tiny([u64; 2]);

impl Tiny {
    #[inline]
    pub fn fits(rules: &Rules) -> bool {
        rules.area() + u64::from(rules.rows()) <= 64 && rules.cols() < 62
    }

    /// The stones of `moves`, which alternate from A, if each has a cell of its own and no side has
    /// `k` in a row. A run never goes away, so it is enough to look for one at the end.
    #[inline(always)]
    pub fn of_quiet_moves(rules: &Rules, moves: &[Move]) -> Option<Tiny> {
        let (mut mover, mut other, mut repeated) = (0, 0, 0);
        for mv in moves {
            let bit = Tiny::bit(rules, mv.cell().filter(|&cell| rules.contains(cell))?);
            repeated |= (mover | other) & bit;
            (mover, other) = (other, mover | bit);
        }
        let is_quiet = (repeated == 0) & !has_run(rules, mover) & !has_run(rules, other);
        let stones = if moves.len().is_multiple_of(2) { [mover, other] } else { [other, mover] };
        is_quiet.then_some(Tiny(stones))
    }

    #[inline]
    pub fn stones(&self, rules: &Rules, player: Player) -> impl Iterator<Item = Cell> + use<> {
        Tiny::cells(rules, self.0[player.index()])
    }

    /// The empty cells on which a stone would stay.
    #[inline]
    pub fn playable(&self, rules: &Rules) -> impl Iterator<Item = Cell> + use<> {
        let (stride, row) = (rules.cols() + 1, (1 << rules.cols()) - 1);
        let board = (0..rules.rows()).fold(0, |board, _| board << stride | row);
        let empty = board & !(self.0[0] | self.0[1]);
        Tiny::cells(rules, if rules.has_gravity() { empty & !(empty >> stride) } else { empty })
    }

    #[inline]
    fn cells(rules: &Rules, bits: u64) -> impl Iterator<Item = Cell> + use<> {
        let stride = rules.cols() + 1;
        inarow_base::bits::ones(bits).map(move |bit| Cell::new(bit / stride, bit % stride))
    }

    #[inline]
    fn bit(rules: &Rules, cell: Cell) -> u64 {
        1 << (cell.row * (rules.cols() + 1) + cell.col)
    }
}

impl Store for Tiny {
    const FILTER_IS_EXACT: bool = true;

    #[inline]
    fn has(&self, rules: &Rules, cell: Cell, player: Player) -> bool {
        self.0[player.index()] & Tiny::bit(rules, cell) != 0
    }

    #[inline]
    fn put(&mut self, rules: &Rules, cell: Cell, player: Player) {
        self.0[player.index()] |= Tiny::bit(rules, cell);
    }

    #[inline]
    fn take(&mut self, rules: &Rules, cell: Cell, player: Player) {
        self.0[player.index()] &= !Tiny::bit(rules, cell);
    }

    #[inline(always)]
    fn may_reach_k(&self, rules: &Rules, cell: Cell, player: Player) -> bool {
        has_run(rules, self.0[player.index()] | Tiny::bit(rules, cell))
    }
}

/// Whether `stones` hold `k` in a row.
#[inline(always)]
fn has_run(rules: &Rules, stones: u64) -> bool {
    let shifts = [1, rules.cols(), rules.cols() + 1, rules.cols() + 2];
    let lengthen = |runs: [u64; 4]| std::array::from_fn(|i| runs[i] & (runs[i] >> shifts[i]));
    let runs = match rules.k() {
        3 => lengthen(lengthen([stones; 4])),
        k => (1..k.min(64)).fold([stones; 4], |runs, _| lengthen(runs)),
    };
    runs[0] | runs[1] | runs[2] | runs[3] != 0
}
