//! The values of Connect Four's early positions, as this solver has found them once and for all.
//! Whoever wants an answer may ask for them. `solve` and its proofs never do.
//!
//! The table has two bits for each way to stack up to eight stones on the usual board, four to a byte
//! and the first lowest. They are 0 for a finished game or a position that no game reaches.

use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Player, Position, Rules, Value};

pub(crate) const MOST_STONES: u32 = 8;
const COLUMNS: u32 = 7;
/// By their two bits.
pub(crate) const VALUES: [Value; 4] = [Value::Unknown, Value::Loss, Value::Draw, Value::Win];

static TABLE: &[u8] = include_bytes!("values.bin");

pub fn has_table(rules: &Rules) -> bool {
    rules.has_gravity() && (rules.rows(), rules.cols(), rules.k()) == (6, COLUMNS, 4)
}

/// The value for the side to move, if the table has it.
pub fn value(position: &Position) -> Option<Value> {
    look_up(TABLE, index(position)?)
}

/// The moves that keep the value, if the table has the positions after them.
pub fn best_moves(position: &Position) -> Option<Vec<Cell>> {
    let value = value(position)?;
    let mut best = Vec::new();
    for cell in position.legal_moves() {
        let after = position.after(cell);
        let keeps = match after.outcome() {
            Outcome::Pending => self::value(&after)? == value.opposite(),
            _ => true,
        };
        best.extend(keeps.then_some(cell));
    }
    Some(best)
}

pub(crate) fn look_up(table: &[u8], index: usize) -> Option<Value> {
    let bits = table.get(index / 4)? >> (2 * (index % 4)) & 3;
    (bits != 0).then_some(VALUES[usize::from(bits)])
}

/// Positions are in order of their stones, then of the heights of their columns, then of their colours.
pub(crate) fn index(position: &Position) -> Option<usize> {
    let rules = position.rules();
    if !has_table(&rules) || position.stones() > MOST_STONES.into() {
        return None;
    }

    // The columns are read upwards, one after another. `gaps` has a bit for each stone and for each gap
    // between two columns, and `of_b` one for each stone.
    let (mut gaps, mut of_b, mut stones) = (0u32, 0u32, 0);
    for col in 0..COLUMNS {
        gaps |= u32::from(col > 0) << (stones + col.saturating_sub(1));
        for owner in (0..rules.rows()).rev().map_while(|row| position.get(Cell::new(row, col))) {
            of_b |= u32::from(owner == Player::B) << stones;
            stones += 1;
        }
    }
    let has_alternated =
        of_b.count_ones() == stones / 2 && position.mover().index() as u32 == stones % 2;
    has_alternated
        .then(|| entries_below(stones) + rank(gaps) * binomial(stones, stones / 2) + rank(of_b))
}

/// How many entries have fewer than `stones`.
pub(crate) fn entries_below(stones: u32) -> usize {
    let with = |stones| binomial(stones + COLUMNS - 1, stones) * binomial(stones, stones / 2);
    (0..stones).map(with).sum()
}

/// How many smaller numbers have as many bits set: the combinatorial number system.
fn rank(bits: u32) -> usize {
    inarow_base::bits::ones(bits.into()).zip(1..).map(|(bit, nth)| binomial(bit, nth)).sum()
}

fn binomial(n: u32, k: u32) -> usize {
    (0..k).fold(1, |ways, taken| ways * n.saturating_sub(taken) as usize / (taken as usize + 1))
}
