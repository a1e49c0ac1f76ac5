//! What the steps about blocking ask of the defender, one attack at a time.

use super::book::Book;
use super::renaming::{Renaming, image_of};
use crate::check::blocking::after_exchange;
use crate::check::cover::Cover;
use crate::check::family::{self, Family, Set, set_of};
use crate::check::flaw::{Checked, unanswered};
use crate::form::{self, Branch};
use crate::format::{Step, Token};
use inarow_game::Cell;
use inarow_game::prelude::*;

/// A hinge with its blocks, before the attacker has played there.
#[derive(Clone)]
pub(super) struct Hinge {
    start: usize,
    end: usize,
    /// Each has two slots: a link from one place to another, or the same place twice.
    blocks: Vec<[[usize; 2]; 2]>,
}

impl Hinge {
    /// From the places of `H J (C C C C)...`, which the checker has accepted.
    pub fn new(places: &[usize]) -> Hinge {
        let blocks = places[2..].as_chunks().0.iter().map(|&[a, b, c, d]| [[a, b], [c, d]]);
        Hinge { start: places[0], end: places[1], blocks: blocks.collect() }
    }

    pub fn has(&self, place: usize) -> bool {
        [self.start, self.end].contains(&place)
            || self.blocks.as_flattened().as_flattened().contains(&place)
    }

    /// The end that the defender takes after `attack`, and the pair that each block then is.
    pub fn turn<const N: usize>(&self, attack: usize) -> (usize, Vec<Set<N>>) {
        let plain_link = |block: &[[usize; 2]; 2]| {
            let plain = block.iter().position(|&slot| slot == [attack; 2])?;
            Some(block[1 - plain])
        };
        let gap = self.blocks.iter().find_map(plain_link).map_or(attack, |[from, _]| from);

        // The links on the way from the start to the gap give their first cells. Each is known by
        // its second.
        let links = self.blocks.as_flattened().iter().filter(|[from, to]| from != to);
        let before = |&at: &usize| links.clone().find(|[_, to]| *to == at).map(|&[from, _]| from);
        let way: Set<N> = std::iter::successors(Some(gap), before).collect();
        let cell =
            |[from, to]: [usize; 2]| if attack == self.end || way.has(to) { from } else { to };

        let answer = if attack == self.end { self.start } else { self.end };
        let pair =
            |block: &[_; 2]| plain_link(block).unwrap_or(block.map(cell)).into_iter().collect();
        (answer, self.blocks.iter().map(pair).filter(|pair: &Set<N>| !pair.has(answer)).collect())
    }
}

/// The answer of Erdős and Selfridge to `attack`, which is the heaviest cell, and the lines that
/// are then left.
pub(super) fn by_weight<const N: usize>(
    family: &Family<N>,
    attack: usize,
) -> Option<(usize, Family<N>)> {
    let mut rest = Family::minimal(family.lines().map(|line| line.without(attack)).collect());
    let answer = rest.cells().max_by_key(|&place| rest.weight_at(place))?;
    rest.remove_through(Set::one(answer));
    Some((answer, rest))
}

/// A `zones` step with its family.
pub(super) struct Zones<'a, const N: usize> {
    pub tokens: &'a [Token],
    pub family: &'a Family<N>,
}

impl<const N: usize> Zones<'_, N> {
    /// The answer to `attack`, and the step and the lines that are then left.
    pub fn answer(
        &self,
        book: &mut Book<N>,
        renaming: &mut Renaming,
        attack: usize,
    ) -> Checked<(usize, Step, Family<N>)> {
        let rules = book.rules;
        let (mut attack, (imagined, Branch { cell, step })) =
            self.triple(book, renaming, attack)?;
        let answer = rules.index(cell);
        let rest = after_exchange(self.family, rules.index(imagined), answer);
        if imagined == cell {
            let cover = Cover::check(&rules, &book.read(step)?.1, &rest)?;
            while let Some(traded) = cover.trade(attack) {
                renaming.swap(attack, traded);
                attack = traded;
            }
        }
        Ok((answer, step, rest))
    }

    /// Renames `attack` to a place outside the region of some triple, and returns both.
    fn triple(
        &self,
        book: &mut Book<N>,
        renaming: &mut Renaming,
        attack: usize,
    ) -> Checked<(usize, (Cell, Branch))> {
        let rules = book.rules;
        let symmetries = family::symmetries(&rules, std::slice::from_ref(self.family));
        let stand_ins = set_of(&rules, form::stand_ins(self.tokens));
        let alike = [attack].into_iter().chain(self.family.dominators(attack, stand_ins));

        // A triple's own attack lies outside its region, which then need not be worked out.
        for is_own in [true, false] {
            for (imagined, answer) in form::exchanges(self.tokens) {
                let region = match is_own {
                    true if imagined == answer.cell => continue,
                    true => Set::ALL.without(rules.index(imagined)),
                    false => book.region(self.family, imagined, answer)?,
                };
                for place in alike.clone() {
                    let is_outside = |it: &&_| !region.has(image_of(&rules, **it, place));
                    if let Some(&symmetry) = symmetries.iter().find(is_outside) {
                        renaming.swap(attack, place);
                        renaming.mirror(symmetry, self.family.cells());
                        return Ok((image_of(&rules, symmetry, place), (imagined, answer)));
                    }
                }
            }
        }
        Err(unanswered(rules.name(rules.cell_at(attack))))
    }
}
