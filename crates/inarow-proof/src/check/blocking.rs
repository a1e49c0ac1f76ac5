//! Checks the steps that show a defender can block every line, though the attacker moves first.
//!
//! They are about the Maker–Breaker game on a family of lines, and know nothing of a game's rule
//! but its symmetries. Each step yields a zone: the cells that the defender's strategy may use. The
//! strategy works even if the attacker holds every cell outside its zone.

use super::cover::Cover;
use super::family::{self, Family, Set};
use super::flaw::{Checked, flaw, require, unanswered, unusable};
use super::memory::Topic;
use super::walk::{Walk, Walker};
use crate::form::{self, Branch};
use crate::format::{Kind, Step, Token};
use inarow_game::prelude::*;
use inarow_game::{Cell, Rules};

pub(crate) struct BlockingChecker<'w, 'a, const N: usize> {
    pub walk: &'w mut Walk<'a, N>,
}

impl<'a, const N: usize> Walker<'a, N> for BlockingChecker<'_, 'a, N> {
    fn walk(&mut self) -> &mut Walk<'a, N> {
        self.walk
    }
}

impl<const N: usize> BlockingChecker<'_, '_, N> {
    /// Checks that `step` stops all the lines of `family`, and returns its zone.
    pub fn check(&mut self, step: Step, family: &Family<N>) -> Checked<Set<N>> {
        require(family.lines().all(|line| line.len() > 1), "the attacker completes a line")?;
        let Some((kind, tokens)) = self.walk.copy_of(step) else {
            return Err(flaw("nothing shows how the lines are blocked"));
        };

        self.walk.add_work(family.len());
        self.visit(step, |checker| match kind {
            Kind::Pairs => checker.check_pairs(&tokens, family),
            Kind::Cover => Ok(Cover::check(&checker.walk.rules, &tokens, family)?.cells),
            Kind::Split => checker.once(step, family, |it| it.check_split(&tokens, family)),
            Kind::Zones => checker.once(step, family, |it| it.check_zones(&tokens, family)),
            _ => Err(flaw("a step about blocking is needed here")),
        })
    }

    /// The zone that `check` finds for a step that branches, unless it is known already.
    fn once(
        &mut self,
        step: Step,
        family: &Family<N>,
        check: impl FnOnce(&mut Self) -> Checked<Set<N>>,
    ) -> Checked<Set<N>> {
        let key = self.walk.memory.key(Topic::Blocking, step, family.lines());
        if let Some((_, zone)) = self.walk.memory.get(key) {
            return Ok(zone);
        }

        let (zone, work) = self.undertake(key, check)?;
        self.walk.remember(key, false, zone, work);
        Ok(zone)
    }

    /// `pairs (C C)... [N]`: the defender answers either cell of a pair with the other. That stops
    /// the lines through both, and for the other lines the two cells count as the attacker's.
    fn check_pairs(&mut self, tokens: &[Token], family: &Family<N>) -> Checked<Set<N>> {
        let (paired, rest) = after_pairs(&self.walk.rules, tokens, family)?;
        if let Some(next) = form::odd_step(tokens) {
            return Ok(paired | self.check(next, &rest)?);
        }
        require(rest.has_low_potential(), "the lines that the pairs leave are too strong")?;
        Ok(paired | rest.cells())
    }

    /// `split (C N)...`: the parts share no cell, so the defender answers in the one that the
    /// attacker has just played in.
    fn check_split(&mut self, tokens: &[Token], family: &Family<N>) -> Checked<Set<N>> {
        let parts = parts(&self.walk.rules, tokens, family)?;
        let mut zone = Set::NONE;
        self.check_all(parts.iter(), |checker, (step, part)| {
            zone |= checker.check(*step, part)?;
            Ok(())
        })?;
        Ok(zone)
    }

    /// `zones (X Y N)... S...`: the answer to one attack also meets every move outside its region.
    /// So only the cells in all regions are open, and each of them needs a stand-in.
    fn check_zones(&mut self, tokens: &[Token], family: &Family<N>) -> Checked<Set<N>> {
        let rules = self.walk.rules;
        let cells = family.cells();
        let symmetries = family::symmetries(&rules, std::slice::from_ref(family));

        let mut open = cells;
        let mut zone = Set::NONE;
        self.check_all(form::exchanges(tokens), |checker, (attack, answer)| {
            let (region, its_zone) = checker.check_triple(attack, answer, family)?;
            for &symmetry in &symmetries {
                open &= family::image(&rules, symmetry, region);
                zone |= family::image(&rules, symmetry, its_zone);
            }
            Ok(())
        })?;

        // A move on an open cell is met as its stand-in would be, with the two cells swapped.
        let mut stand_ins = Set::NONE;
        for cell in form::stand_ins(tokens) {
            stand_ins.add(place_among(&rules, cell, cells - open)?);
        }
        match open.find(|&cell| family.dominators(cell, stand_ins).is_empty()) {
            Some(cell) => Err(unanswered(rules.name(rules.cell_at(cell)))),
            None => Ok(zone | stand_ins),
        }
    }

    /// A triple `X Y N` of `zones`. Returns its region and its zone.
    pub fn check_triple(
        &mut self,
        attack: Cell,
        answer: Branch,
        family: &Family<N>,
    ) -> Checked<(Set<N>, Set<N>)> {
        let cells = family.cells();
        let attack = place_among(&self.walk.rules, attack, cells)?;
        let place = place_among(&self.walk.rules, answer.cell, cells)?;
        let (region, zone) = if place == attack {
            self.check_slack(answer.step, family, place)?
        } else {
            let zone = self.check(answer.step, &after_exchange(family, attack, place))?;
            (zone, zone)
        };
        Ok((region.with(place), zone.with(place)))
    }

    /// The triple `Y Y N`: a cover of the lines that `answer` leaves, which meets every move that it
    /// can trade a cell for. Returns the other moves, and the zone.
    fn check_slack(
        &mut self,
        step: Step,
        family: &Family<N>,
        answer: usize,
    ) -> Checked<(Set<N>, Set<N>)> {
        let Some((Kind::Cover, tokens)) = self.walk.copy_of(step) else {
            return Err(flaw("an answer to its own cell needs a `cover`"));
        };
        let mut rest = family.clone();
        rest.remove_through(Set::one(answer));

        self.walk.add_work(rest.len());
        let cover =
            self.visit(step, |checker| Cover::check(&checker.walk.rules, &tokens, &rest))?;
        Ok((cover.rigid_cells(), cover.cells_and_rooms()))
    }
}

/// The place of `cell`, which must be `allowed`.
fn place_among<const N: usize>(rules: &Rules, cell: Cell, allowed: Set<N>) -> Checked<usize> {
    if !allowed.has(rules.index(cell)) {
        return Err(unusable(rules.name(cell)));
    }
    Ok(rules.index(cell))
}

/// The cells that a `pairs` step lists, and what they leave of `family`.
pub(crate) fn after_pairs<const N: usize>(
    rules: &Rules,
    tokens: &[Token],
    family: &Family<N>,
) -> Checked<(Set<N>, Family<N>)> {
    let cells = family.cells();
    let mut paired = Set::NONE;
    let mut lines: Vec<Set<N>> = family.lines().collect();
    for (one, other) in form::pairs(tokens) {
        let one = place_among(rules, one, cells - paired)?;
        let other = place_among(rules, other, cells - paired.with(one))?;
        let pair = Set::one(one).with(other);
        lines.retain(|&line| !pair.within(line));
        paired |= pair;
    }
    Ok((paired, Family::minimal(lines.into_iter().map(|line| line - paired).collect())))
}

/// The parts of `family` that a `split` step names, each with the step that stops it.
pub(crate) fn parts<const N: usize>(
    rules: &Rules,
    tokens: &[Token],
    family: &Family<N>,
) -> Checked<Vec<(Step, Family<N>)>> {
    let mut rest = family.clone();
    let mut parts = Vec::new();
    for Branch { cell, step } in form::branches(tokens) {
        let place = place_among(rules, cell, rest.cells())?;
        let part = rest.remove_through(rest.component(place));
        require(part != *family, "the lines are all connected")?;
        parts.push((step, part));
    }
    require(rest.is_empty(), "some lines are in no part")?;
    Ok(parts)
}

/// The family once the attacker has taken the cell `attack`, and the defender `answer`.
pub(crate) fn after_exchange<const N: usize>(
    family: &Family<N>,
    attack: usize,
    answer: usize,
) -> Family<N> {
    let unblocked = family.lines().filter(|line| !line.has(answer));
    Family::minimal(unblocked.map(|line| line.without(attack)).collect())
}
