//! Move generation and ordering.

use super::board::Board;
use super::evaluator::NAT;
use super::patterns::Family;
use super::shapes::class;
use super::threat_counts::Urgency;
use super::{five, six};
use crate::ease::Toll;
use inarow_game::geometry::Point;

/// Moves, each with a number: first its policy, then its surprisal.
pub type Moves = Vec<(Point, i32)>;

#[inline(always)]
pub fn urgency(board: &Board) -> Urgency {
    match board.family() {
        Family::Five => five::urgency(board),
        Family::Six => six::urgency(board),
    }
}

/// Adds the moves that can be best, of which some may be forbidden. Only the threats on the board
/// narrow them.
pub fn generate(board: &Board, moves: &mut Moves) {
    let add = |point| moves.push((point, 0));
    match urgency(board) {
        Urgency::WinsIn(1) => board.each_of(board.mover(), class::FIVE, add),
        Urgency::WinsIn(_) => board.each_of(board.mover(), class::OPEN_FOUR, add),
        Urgency::Free => board.each_of_either([class::QUIET; 2], add),
        _ if board.family() == Family::Six => six::each_block(board, add),
        Urgency::MustBlock => five::block_four(board, add),
        Urgency::MustAnswer => five::answer_three(board, moves),
    }
}

/// That of the move just played.
#[inline(always)]
pub fn toll(board: &Board) -> Toll {
    let threats = board.threat_counts(board.other());
    if threats.fives() > 0 {
        Toll::NONE
    } else if threats.has_open_four() {
        Toll::THREE
    } else {
        Toll::QUIET
    }
}

/// Turns policies into surprisals, and drops the moves whose surprisal is surely above `most`.
/// A move's surprisal is minus the logarithm of the chance that it is best, in units of [`NAT`].
#[inline(always)]
pub fn to_surprisals(moves: &mut Moves, most: i32) {
    let top = moves.iter().map(|&(_, policy)| policy).max().unwrap_or(0);
    let mut kept = 0;
    for index in 0..moves.len() {
        let (point, policy) = moves[index];
        moves[kept] = (point, top - policy);
        kept += usize::from(top - policy <= most);
    }
    moves.truncate(kept);

    let total: u32 = moves.iter().map(|&(_, gap)| weight(gap)).sum();
    let of_top = logarithm(total);
    moves.iter_mut().for_each(|(_, gap)| *gap += of_top);
}

/// The weight of the likeliest move is 2 to the power of this.
const WEIGHT_BITS: u32 = 20;
/// The logarithm of 2, in units of [`NAT`].
const BIT: i32 = NAT * 693 / 1000;

/// About `exp(-gap)`: exact at each halving, and linear in between. Integers give every machine
/// the same search.
#[inline(always)]
fn weight(gap: i32) -> u32 {
    let whole = (1 << WEIGHT_BITS) >> (gap / BIT).min(31);
    whole - whole * (gap % BIT) as u32 / (2 * BIT as u32)
}

/// About the logarithm of a sum of weights, likewise.
#[inline(always)]
fn logarithm(total: u32) -> i32 {
    let bits = total.max(1).ilog2();
    let fraction = ((u64::from(total) * BIT as u64) >> bits) as i32 - BIT;
    (bits as i32 - WEIGHT_BITS as i32) * BIT + fraction
}

/// Brings the least surprising of `moves` to the front, and returns it. The earlier wins a tie.
#[inline(always)]
pub fn pick(moves: &mut [(Point, i32)]) -> Option<(Point, i32)> {
    let best = (0..moves.len()).min_by_key(|&index| moves[index].1)?;
    moves.swap(0, best);
    Some(moves[0])
}
