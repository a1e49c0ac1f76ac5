//! Maker's wins by threats alone, with Maker to move.
//!
//! Breaker makes no threats, so it must block each of Maker's at once. A line of two cells is a
//! threat in hand: Maker takes either cell, and Breaker has to take the other.

use super::verdict::Verdict;
use inarow_base::bits::Bits;

/// The most threats before the double one. Longer sequences are rare, and the search finds them.
const MOST_THREATS: u32 = 6;

/// A win by a line of one cell, or by a double threat: two lines of two cells that share one.
#[inline(always)]
pub(super) fn immediate_win<const N: usize>(lines: &[Bits<N>]) -> Option<Verdict<N>> {
    let mut wins = Bits::NONE;
    let mut threats = Bits::NONE;
    let mut double_threats = Bits::NONE;
    // This runs at every node, so it is written without branches.
    for &line in lines {
        let pair = if line.len() == 2 { line } else { Bits::NONE };
        wins |= if line.len() == 1 { line } else { Bits::NONE };
        double_threats |= threats & pair;
        threats |= pair;
    }

    if let Some(cell) = wins.first() {
        return Some(Verdict::maker_wins(Bits::one(cell)).with_best(cell));
    }
    let cell = double_threats.first()?;
    let both_lines = lines.iter().filter(|line| line.len() == 2 && line.has(cell)).take(2);
    let zone = both_lines.fold(Bits::NONE, |zone, &line| zone | line);
    Some(Verdict::maker_wins(zone).with_best(cell))
}

/// A win by a sequence of threats, each made possible by the one before, that ends in a double one.
#[inline(always)]
pub(super) fn threat_sequence<const N: usize>(lines: &[Bits<N>]) -> Option<Verdict<N>> {
    let start = Sequence { maker: Bits::NONE, breaker: Bits::NONE, last: Bits::ALL };
    let (first, zone) = extend(lines, start, MOST_THREATS)?;
    Some(Verdict::maker_wins(zone).with_best(first))
}

/// The threats and the blocks so far.
#[derive(Clone, Copy)]
struct Sequence<const N: usize> {
    maker: Bits<N>,
    breaker: Bits<N>,
    /// The next threat must use a line through one of these: Maker's last stone, or at first any
    /// cell.
    last: Bits<N>,
}

/// Looks for a win after `sequence`, and returns its next move and the cells of all its lines.
fn extend<const N: usize>(
    lines: &[Bits<N>],
    sequence: Sequence<N>,
    threats_left: u32,
) -> Option<(usize, Bits<N>)> {
    let Sequence { maker, breaker, last } = sequence;
    let is_in_hand = |line: &Bits<N>| (*line - maker).len() == 2 && !line.meets(breaker);
    let in_hand = || lines.iter().copied().filter(is_in_hand);
    let new_in_hand = || in_hand().filter(|line| line.meets(last));

    // A double threat ends the sequence: two lines that need one cell in common, but not both.
    for line in new_in_hand() {
        let needed = line - maker;
        if let Some(other) = in_hand().find(|&other| other.meets(needed) && other - maker != needed)
        {
            return Some(((other & needed).first()?, line | other));
        }
    }
    if threats_left == 0 {
        return None;
    }

    // Otherwise Maker takes either cell of a new line, and Breaker the other.
    for line in new_in_hand() {
        let needed = line - maker;
        for cell in needed {
            let longer = Sequence {
                maker: maker.with(cell),
                breaker: breaker | needed.without(cell),
                last: Bits::one(cell),
            };
            if let Some((_, zone)) = extend(lines, longer, threats_left - 1) {
                return Some((cell, zone | line));
            }
        }
    }
    None
}
