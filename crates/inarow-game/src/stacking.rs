//! Whether two players who take turns can stack their stones in a given way.

use crate::cell::{Cell, Player};
use crate::error::{Error, ErrorExt};
use inarow_base::table::Key;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// In looks at a column. A board of Connect Four's size never needs this many.
const MOST_WORK: usize = 20_000_000;

/// The stones of a column from the bottom, of which the first `height` are still in it.
struct Stack {
    stones: Vec<(Cell, Player)>,
    height: usize,
}

/// Whether the stones, of which none floats, can be played in turns from A. The last must be one that
/// `may_be_last`. It takes them off again, depth first.
pub(crate) fn can_be_played(
    a: &[Cell],
    b: &[Cell],
    may_be_last: impl Fn(Cell) -> bool,
) -> Result<bool, Error> {
    let mut stacks = stacks(a, b);
    let total = a.len() + b.len();
    let mut seen = HashSet::new();
    // For each stone that is off: its stack, the key before, and the other stacks to try.
    let mut path: Vec<(usize, Key, Vec<usize>)> = Vec::new();
    let mut key = Key::default();
    let mut untried = choices(&stacks, total, may_be_last);

    for _ in 0..MOST_WORK / stacks.len().max(1) {
        if path.len() == total {
            return Ok(true);
        } else if let Some(index) = untried.pop() {
            let next_key = key.plus(Key::of(&[index as u64], 0));
            if seen.insert(next_key) {
                stacks[index].height -= 1;
                path.push((index, key, untried));
                (key, untried) = (next_key, choices(&stacks, total - path.len(), |_| true));
            }
        } else if let Some((index, earlier_key, others)) = path.pop() {
            stacks[index].height += 1;
            (key, untried) = (earlier_key, others);
        } else {
            return Ok(false);
        }
    }
    Err(Error::limit("too many stones to tell whether a game can stack them like this"))
}

fn stacks(a: &[Cell], b: &[Cell]) -> Vec<Stack> {
    let mut columns = BTreeMap::<u32, Vec<_>>::new();
    for (player, stones) in [(Player::A, a), (Player::B, b)] {
        stones.iter().for_each(|&cell| columns.entry(cell.col).or_default().push((cell, player)));
    }
    let stack = |mut stones: Vec<_>| {
        stones.sort_by_key(|&stone| Reverse(stone));
        Stack { height: stones.len(), stones }
    };
    columns.into_values().map(stack).collect()
}

/// The stacks whose top stone can be the last of `count`. The tallest is last, to be tried first: a
/// stack that is left alone at the end offers no choice.
fn choices(stacks: &[Stack], count: usize, allows: impl Fn(Cell) -> bool) -> Vec<usize> {
    let mover = if count % 2 == 1 { Player::A } else { Player::B };
    let offers = |Stack { stones, height }: &Stack| {
        stones[..*height].last().is_some_and(|&(cell, owner)| owner == mover && allows(cell))
    };
    let mut choices: Vec<usize> = (0..stacks.len()).filter(|&at| offers(&stacks[at])).collect();
    choices.sort_by_key(|&index| stacks[index].height);
    choices
}
