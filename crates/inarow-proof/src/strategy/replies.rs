//! The end of every strategy: the prover answers each stone in the part of the board where it fell.

use super::blocking::{self, Hinge, Zones};
use super::book::Book;
use super::renaming::Renaming;
use crate::check::blocking::{after_pairs, parts};
use crate::check::cover::Cover;
use crate::check::family::{Family, Set, set_of};
use crate::check::flaw::{Checked, flaw};
use crate::form;
use crate::format::{Kind, Step, Token};
use inarow_game::prelude::*;
use inarow_game::{Cell, Rules};

/// No two of its parts share a cell.
#[derive(Clone, Default)]
pub(super) struct Replies<const N: usize> {
    /// The prover must now take one cell of each.
    due: Vec<Set<N>>,
    /// Each is due once the doubter has played in it. Most are pairs.
    bundles: Vec<Set<N>>,
    hinges: Vec<Hinge>,
    /// Each with the `zones` step that stops it, or with none if its weights do.
    families: Vec<(Option<Step>, Family<N>)>,
    /// For `safe`: the first cell of each pair, in the order in which they are opened.
    openings: Vec<usize>,
}

impl<const N: usize> Replies<N> {
    /// The prover takes all of `cells`, and so wins.
    pub fn filling(cells: Set<N>) -> Self {
        Replies { due: cells.map(Set::one).collect(), ..Replies::default() }
    }

    /// `bundles C...`. Those with a stone serve no line.
    pub fn bundles(rules: &Rules, tokens: &[Token], empty: Set<N>) -> Self {
        let places = places(rules, tokens);
        let bundles = places.chunks(rules.stones_per_turn() as usize + 1);
        let bundles = bundles.map(|bundle| bundle.iter().copied().collect::<Set<N>>());
        Replies { bundles: bundles.filter(|it| it.within(empty)).collect(), ..Replies::default() }
    }

    /// `safe (C C)...`.
    pub fn safe(rules: &Rules, tokens: &[Token]) -> Self {
        let openings = form::pairs(tokens).map(|(first, _)| rules.index(first)).collect();
        Replies { bundles: pairs(rules, tokens).collect(), openings, ..Replies::default() }
    }

    /// `follow C...`, from the cells in play: each that is `sure` is paired with the one below it, and
    /// the `others` that are left with each other. With an odd number, any move will do.
    pub fn following(rules: &Rules, sure: Set<N>, others: Set<N>) -> Self {
        if (sure | others).len() % 2 == 1 {
            return Replies::default();
        }
        let below = |place| place + rules.cols() as usize;
        let left: Vec<usize> = (others - sure.map(below).collect()).collect();
        let pairs = sure.map(|place| [place, below(place)]).chain(left.as_chunks().0.to_vec());
        Replies { bundles: pairs.map(Set::from_iter).collect(), ..Replies::default() }
    }

    /// `breaker [C] N`.
    pub fn blocking(
        book: &Book<N>,
        first: Option<Cell>,
        step: Step,
        mut family: Family<N>,
    ) -> Checked<Self> {
        let first = set_of(&book.rules, first);
        family.remove_through(first);
        let mut replies = Replies::filling(first);
        replies.add(book, step, family)?;
        Ok(replies)
    }

    /// Adds the parts by which `step` stops `family`.
    fn add(&mut self, book: &Book<N>, step: Step, family: Family<N>) -> Checked {
        let mut waiting = vec![(step, family)];
        while let Some((step, family)) = waiting.pop() {
            waiting.extend(self.add_one(book, step, family).map_err(|halt| halt.in_step(step))?);
        }
        Ok(())
    }

    /// Returns the lines that `step` leaves to other steps.
    fn add_one(
        &mut self,
        book: &Book<N>,
        step: Step,
        family: Family<N>,
    ) -> Checked<Vec<(Step, Family<N>)>> {
        let (rules, (kind, tokens)) = (&book.rules, book.read(step)?);
        match kind {
            Kind::Split => return parts(rules, &tokens, &family),
            Kind::Zones => self.families.push((Some(step), family)),
            Kind::Pairs => {
                let (_, rest) = after_pairs(rules, &tokens, &family)?;
                self.bundles.extend(pairs(rules, &tokens));
                match form::odd_step(&tokens) {
                    Some(next) => return Ok(vec![(next, rest)]),
                    None => self.families.push((None, rest)),
                }
            }
            Kind::Cover => {
                Cover::check(rules, &tokens, &family)?;
                let (paired, hinges) = form::pairs_and_hinges(&tokens);
                self.bundles.extend(pairs(rules, paired));
                self.hinges.extend(hinges.map(|hinge| Hinge::new(&places(rules, hinge))));
            }
            _ => return Err(flaw("a step about blocking is needed here")),
        }
        Ok(Vec::new())
    }

    /// Whether the doubter may pass. If B does in Renju, A must open a pair out of turn.
    pub fn allows_pass(&self) -> bool {
        self.openings.is_empty()
    }

    /// How many stones the prover still needs, if it is filling a line.
    pub fn stones_to_fill(&self) -> Option<usize> {
        Some(self.due.len()).filter(|&due| due > 0 && self.bundles.is_empty())
    }

    /// Takes in a stone of the doubter.
    pub fn meet(&mut self, book: &mut Book<N>, renaming: &mut Renaming, attack: usize) -> Checked {
        self.due.extend(take(&mut self.bundles, |bundle| bundle.has(attack)));
        self.due.iter_mut().for_each(|cells| cells.remove(attack));

        if let Some(hinge) = take(&mut self.hinges, |hinge| hinge.has(attack)) {
            let (answer, pairs) = hinge.turn(attack);
            self.due.push(Set::one(answer));
            self.bundles.extend(pairs);
        }
        match take(&mut self.families, |(_, family)| family.cells().has(attack)) {
            Some((Some(step), family)) => {
                let zones = Zones { tokens: &book.read(step)?.1, family: &family };
                let answered = zones.answer(book, renaming, attack);
                let (answer, next, rest) = answered.map_err(|halt| halt.in_step(step))?;
                self.due.push(Set::one(answer));
                self.add(book, next, rest)?;
            }
            Some((None, family)) => {
                if let Some((answer, rest)) = blocking::by_weight(&family, attack) {
                    self.due.push(Set::one(answer));
                    self.families.push((None, rest));
                }
            }
            None => {}
        }
        Ok(())
    }

    /// The prover's next stone, or `None` if any will do.
    pub fn answer(&mut self) -> Option<usize> {
        if let Some(cells) = self.due.pop() {
            return cells.first();
        }
        let opens = |&first: &usize| take(&mut self.bundles, |pair| pair.has(first)).is_some();
        self.openings.iter().copied().find(opens)
    }
}

fn take<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
    Some(items.swap_remove(items.iter().position(is_wanted)?))
}

fn places(rules: &Rules, tokens: &[Token]) -> Vec<usize> {
    tokens.iter().filter_map(|token| token.cell()).map(|cell| rules.index(cell)).collect()
}

fn pairs<const N: usize>(rules: &Rules, tokens: &[Token]) -> impl Iterator<Item = Set<N>> {
    form::pairs(tokens).map(|(one, other)| set_of(rules, [one, other]))
}
