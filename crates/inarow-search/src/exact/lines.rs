//! Operations on one player's live lines. A line is the set of empty cells that would complete it.
//!
//! Lists are kept minimal: a line that contains another is never completed first, so it is dropped.

use crate::table::Key;
use inarow_base::bits::Bits;

/// A value for each cell.
pub(super) struct PerCell<T, const N: usize>([[T; 64]; N]);

impl<T: Copy, const N: usize> PerCell<T, N> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        PerCell([[value; 64]; N])
    }
}

impl<T, const N: usize> std::ops::Index<usize> for PerCell<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: usize) -> &T {
        &self.0[cell / 64 % N][cell % 64]
    }
}

impl<T, const N: usize> std::ops::IndexMut<usize> for PerCell<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.0[cell / 64 % N][cell % 64]
    }
}

/// `Vec::retain` without a branch, which would be mispredicted half the time.
#[inline(always)]
pub(super) fn keep<const N: usize>(lines: &mut Vec<Bits<N>>, wanted: impl Fn(Bits<N>) -> bool) {
    let mut kept = 0;
    for index in 0..lines.len() {
        let line = lines[index];
        lines[kept] = line;
        kept += usize::from(wanted(line));
    }
    lines.truncate(kept);
}

pub(super) fn drop_supersets<const N: usize>(lines: &mut Vec<Bits<N>>) {
    let mut minimal: Vec<Bits<N>> = Vec::with_capacity(lines.len());
    let (shortest, longest) =
        (lines.iter().map(Bits::len).min(), lines.iter().map(Bits::len).max());
    let short: Vec<Bits<N>> = lines
        .iter()
        .copied()
        .filter(|line| Some(line.len()) < longest || shortest == Some(1))
        .collect();
    let mut seen = hashbrown::HashSet::new();
    minimal.extend(lines.iter().filter(|&&line| {
        !short.iter().any(|&other| other != line && other.within(line)) && seen.insert(line)
    }));
    *lines = minimal;
}

/// The owner of the lines plays `cell`.
#[inline(always)]
pub(super) fn take<const N: usize>(lines: &mut Vec<Bits<N>>, cell: usize) {
    // Only a line that shrinks can come to lie within another, and never within one that shrinks too.
    let mut index = 0;
    while let Some(found) = lines[index..].iter().position(|line| line.has(cell)) {
        index += found;
        let shrunk = lines[index].without(cell);
        if lines.iter().fold(0, |count, &line| count + u32::from(shrunk.within(line))) > 1 {
            index -= lines[..index].iter().filter(|&&line| shrunk.within(line)).count();
            keep(lines, |line| !shrunk.within(line) | line.has(cell));
        }
        lines[index] = shrunk;
    }
}

/// The opponent plays `cell`.
#[inline(always)]
pub(super) fn block<const N: usize>(lines: &mut Vec<Bits<N>>, cell: usize) {
    keep(lines, |line| !line.has(cell));
}

#[inline(always)]
pub(super) fn union<const N: usize>(lines: &[Bits<N>]) -> Bits<N> {
    lines.iter().fold(Bits::NONE, |all, &line| all | line)
}

#[inline(always)]
pub(super) fn key<const N: usize>(lines: &[Bits<N>], salt: u64) -> Key {
    lines.iter().fold(Key::default(), |sum, line| sum.plus(Key::of(&line.0, salt)))
}

/// What the lines through each cell have in common, and how much they matter.
pub(super) struct Survey<const N: usize> {
    /// `common[u]` holds `v` if every line through `u` passes through `v`: then `v` dominates `u`.
    pub common: PerCell<Bits<N>, N>,
    pub weight: PerCell<u32, N>,
}

impl<const N: usize> Survey<N> {
    #[inline(always)]
    pub fn new() -> Self {
        Survey { common: PerCell::new(Bits([!0; N])), weight: PerCell::new(0) }
    }

    /// Adds lines, each weighing `weights[its length]`.
    #[inline(always)]
    pub fn add(&mut self, lines: &[Bits<N>], weights: &[u32; 8]) {
        for &line in lines {
            let weight = weights[line.len().min(7) as usize];
            for cell in line {
                self.common[cell] &= line;
                self.weight[cell] += weight;
            }
        }
    }

    /// Fills `order` with those of `cells` that no other dominates, the heaviest last. Of cells
    /// that dominate each other, the first stands for all.
    ///
    /// A dominated cell is no better a move for either side: swap the two cells, and every line that
    /// the mover needs is as near as before, and every line that it blocked is still blocked.
    #[inline(always)]
    pub fn order_undominated(&self, cells: Bits<N>, order: &mut Vec<u32>) {
        let beaten = |cell: usize| {
            self.common[cell]
                .without(cell)
                .any(|other| other < cell || !self.common[other].has(cell))
        };
        self.order(cells.filter(|&cell| !beaten(cell)).collect(), order);
    }

    #[inline(always)]
    pub fn order(&self, cells: Bits<N>, order: &mut Vec<u32>) {
        order.clear();
        order.extend(cells.map(|cell| self.weight[cell].min((1 << 21) - 1) << 10 | cell as u32));
        order.sort_unstable();
    }
}

/// The cell of an entry of an order.
#[inline(always)]
pub(super) fn cell_of(entry: u32) -> usize {
    entry as usize & 1023
}
