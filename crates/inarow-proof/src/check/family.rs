//! Sets of cells, and families of lines. The searches have their own, faster code for these, so
//! that a fault there is not repeated here.

use inarow_base::bits::Bits;
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::{Cell, Rules};

/// Cells by their place in row-major order.
pub(crate) type Set<const N: usize> = Bits<N>;

pub(crate) fn set_of<const N: usize>(
    rules: &Rules,
    cells: impl IntoIterator<Item = Cell>,
) -> Set<N> {
    cells.into_iter().map(|cell| rules.index(cell)).collect()
}

pub(crate) fn image<const N: usize>(rules: &Rules, symmetry: Symmetry, set: Set<N>) -> Set<N> {
    set_of(rules, set.map(|index| symmetry.apply(rules, rules.cell_at(index))))
}

/// The symmetries of the game that map each of `families` to itself. The identity is among them.
pub(crate) fn symmetries<const N: usize>(rules: &Rules, families: &[Family<N>]) -> Vec<Symmetry> {
    let keeps = |family: &Family<N>, symmetry| {
        family.lines().all(|line| family.0.binary_search(&image(rules, symmetry, line)).is_ok())
    };
    Symmetry::all(rules)
        .filter(|&symmetry| families.iter().all(|family| keeps(family, symmetry)))
        .collect()
}

/// Lines, each as the cells that a player still needs. They are sorted, and none contains another,
/// so families that mean the same are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Family<const N: usize>(Vec<Set<N>>);

impl<const N: usize> Family<N> {
    /// Drops the lines that contain another. Such a line is never filled first.
    pub fn minimal(mut lines: Vec<Set<N>>) -> Self {
        lines.sort_unstable();
        lines.dedup();

        // The longest lines lie within no other.
        let longest = lines.iter().map(Set::len).max().unwrap_or(0);
        let shorter: Vec<_> = lines.iter().copied().filter(|line| line.len() < longest).collect();
        lines.retain(|&line| !shorter.iter().any(|&other| other != line && other.within(line)));
        Family(lines)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn lines(&self) -> impl Iterator<Item = Set<N>> {
        self.0.iter().copied()
    }

    pub fn lines_through(&self, cell: usize) -> impl Iterator<Item = Set<N>> {
        self.lines().filter(move |line| line.has(cell))
    }

    /// The cells that lie on any line.
    pub fn cells(&self) -> Set<N> {
        self.lines().fold(Set::NONE, |cells, line| cells | line)
    }

    /// Those of `candidates` that lie on every line through `cell`.
    pub fn dominators(&self, cell: usize, candidates: Set<N>) -> Set<N> {
        self.lines_through(cell).fold(candidates, |common, line| common & line)
    }

    /// The cells that lines connect with `cell`.
    pub fn component(&self, cell: usize) -> Set<N> {
        let mut reached = Set::one(cell);
        loop {
            let touching = self.lines().filter(|line| line.meets(reached));
            let wider = touching.fold(reached, |cells, line| cells | line);
            if wider == reached {
                return reached;
            }
            reached = wider;
        }
    }

    /// Removes the lines through any of `cells`, and returns them.
    pub fn remove_through(&mut self, cells: Set<N>) -> Family<N> {
        Family(self.0.extract_if(.., |line| line.meets(cells)).collect())
    }

    /// The criterion of Erdős and Selfridge, with the attacker to move: the sum of 2^-length, plus
    /// the most that one move adds to it, is below 1.
    pub fn has_low_potential(&self) -> bool {
        let potential: u64 = self.lines().map(weight).sum();
        potential + self.cells().map(|cell| self.weight_at(cell)).max().unwrap_or(0) < FULL_WEIGHT
    }

    /// The total weight of the lines through `cell`.
    pub fn weight_at(&self, cell: usize) -> u64 {
        self.lines_through(cell).map(weight).sum()
    }
}

/// That of a filled line, in fixed point. A line has at most 32 cells, so every weight is exact.
const FULL_WEIGHT: u64 = 1 << 32;

fn weight<const N: usize>(line: Set<N>) -> u64 {
    FULL_WEIGHT >> line.len()
}
