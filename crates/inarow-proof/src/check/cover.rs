//! Checks the step `cover`: pairs and hinges that stop every line of a family.

use super::family::{Family, Set};
use super::flaw::{Checked, flaw, require, uncovered, unusable};
use crate::form;
use crate::format::Token;
use inarow_game::Rules;
use inarow_game::prelude::*;

/// A pair, a hinge or a block. It stops the lines that have all its cells.
struct Unit<const N: usize> {
    cells: Set<N>,
    /// Those that it could trade for others: both of a pair, or the plain cell of a block.
    own: Set<N>,
    /// What its lines have in common.
    room: Set<N>,
}

/// A cover that is known to stop its family.
pub(crate) struct Cover<const N: usize> {
    units: Vec<Unit<N>>,
    /// All that it lists.
    pub cells: Set<N>,
}

impl<const N: usize> Cover<N> {
    pub fn check(rules: &Rules, tokens: &[Token], family: &Family<N>) -> Checked<Self> {
        let all = family.cells();
        let mut reader = Reader { rules, all, unlisted: all, units: Vec::new() };
        let (pairs, hinges) = form::pairs_and_hinges(tokens);
        for &pair in reader.places(pairs).as_chunks().0 {
            reader.read_pair(pair)?;
        }
        for hinge in hinges {
            reader.read_hinge(&reader.places(hinge))?;
        }

        let Reader { unlisted, mut units, .. } = reader;
        for line in family.lines() {
            let first = units.iter_mut().find(|unit| unit.cells.within(line));
            first.ok_or_else(|| uncovered(rules, line, "pair, hinge or block"))?.room &= line;
        }
        Ok(Cover { units, cells: all - unlisted })
    }

    /// The cells that it cannot do without.
    pub fn rigid_cells(&self) -> Set<N> {
        self.loosenings().last().unwrap_or(self.cells)
    }

    /// Its cells, and then ever fewer: a unit can trade one of its own for any cell of its room that
    /// is not in the set before.
    fn loosenings(&self) -> impl Iterator<Item = Set<N>> {
        std::iter::successors(Some(self.cells), |&rigid| {
            let can_trade = self.units.iter().filter(|unit| !unit.room.within(rigid));
            Some(can_trade.fold(rigid, |rigid, unit| rigid - unit.own)).filter(|&it| it != rigid)
        })
    }

    /// The cell that is traded for the one at `place`, if that is listed and not rigid. It was loose
    /// earlier, so a chain of trades ends on a cell that is not listed.
    pub fn trade(&self, place: usize) -> Option<usize> {
        let rigid = self.loosenings().take_while(|rigid| rigid.has(place)).last()?;
        (self.units.iter().find(|unit| unit.own.has(place))?.room - rigid).first()
    }

    /// Its cells, and all that it might trade them for.
    pub fn cells_and_rooms(&self) -> Set<N> {
        let traders = self.units.iter().filter(|unit| !unit.own.is_empty());
        traders.fold(self.cells, |cells, unit| cells | unit.room)
    }
}

struct Reader<'a, const N: usize> {
    rules: &'a Rules,
    /// The cells of the family, and those that are still to be had.
    all: Set<N>,
    unlisted: Set<N>,
    units: Vec<Unit<N>>,
}

impl<const N: usize> Reader<'_, N> {
    fn places(&self, tokens: &[Token]) -> Vec<usize> {
        tokens.iter().filter_map(|token| token.cell()).map(|cell| self.rules.index(cell)).collect()
    }

    /// Uses up the cell at `place`.
    fn take(&mut self, place: usize) -> Checked<Set<N>> {
        if !self.unlisted.has(place) {
            return Err(unusable(self.rules.name(self.rules.cell_at(place))));
        }
        self.unlisted.remove(place);
        Ok(Set::one(place))
    }

    fn read_pair(&mut self, [one, other]: [usize; 2]) -> Checked {
        let cells = self.take(one)? | self.take(other)?;
        self.units.push(Unit { cells, own: cells, room: self.all });
        Ok(())
    }

    /// `H J (C C C C)...`: each block has two slots, and the links among them form paths from H to J.
    fn read_hinge(&mut self, places: &[usize]) -> Checked {
        let (&[start, end], blocks) = places.split_first_chunk().expect("the form was checked");
        let cells = self.take(start)? | self.take(end)?;
        self.units.push(Unit { cells, own: Set::NONE, room: self.all });

        let mut links = Vec::new();
        for block in blocks.as_chunks::<4>().0 {
            let mut own = Set::NONE;
            for &[from, to] in block.as_chunks().0 {
                if from == to { own |= self.take(from)? } else { links.push((from, to)) }
            }
            require(own.len() < 2, "a block has no link")?;
            self.units.push(Unit { cells: block.iter().copied().collect(), own, room: self.all });
        }

        while !links.is_empty() {
            let mut at = start;
            while at != end {
                let next = links.iter().position(|&(from, _)| from == at);
                let next = next.ok_or_else(|| flaw("the links of a hinge do not form paths"))?;
                (_, at) = links.swap_remove(next);
                if at != end {
                    self.take(at)?;
                }
            }
        }
        Ok(())
    }
}
