//! Checks the steps that show a defender can block every line, though the attacker moves first.
//!
//! They are about the Maker–Breaker game on a family of lines, and know nothing of a game's rule
//! but its symmetries. Each step yields a zone: the cells that the defender's strategy may use. The
//! strategy works even if the attacker holds every cell outside its zone.

use super::context::{Context, branches};
use super::family::{self, Family, Set};
use super::flaw::{Flaw, require};
use crate::format::{Kind, Step, Token};
use hashbrown::HashMap;
use inarow_game::prelude::*;

pub(super) struct BlockingChecker<'a, const N: usize> {
    context: &'a Context<'a>,
    /// The zones of shared steps, for the families that they have stopped.
    known_zones: HashMap<(Step, Family<N>), Set<N>>,
}

impl<'a, const N: usize> BlockingChecker<'a, N> {
    pub fn new(context: &'a Context<'a>) -> Self {
        BlockingChecker { context, known_zones: HashMap::new() }
    }

    /// Checks that `step` stops all the lines of `family`, and returns its zone.
    pub fn check(&mut self, step: Step, family: Family<N>) -> Result<Set<N>, Flaw> {
        self.context.count_visit()?;
        require(family.lines().all(|line| line.len() > 1), "the attacker completes a line")?;
        let Some(statement) = self.context.proof.statement(step) else {
            return Err(Flaw::new("nothing shows how the lines are blocked"));
        };

        let key = (step, family);
        if statement.is_shared
            && let Some(&zone) = self.known_zones.get(&key)
        {
            return Ok(zone);
        }

        let (_, family) = &key;
        let checked = match statement.kind {
            Kind::Pairs => self.check_pairs(statement.tokens, family),
            Kind::Split => self.check_split(statement.tokens, family),
            Kind::Zones => self.check_zones(statement.tokens, family),
            _ => Err(Flaw::new("a step about blocking is needed here")),
        };
        let zone = checked.map_err(|flaw| flaw.in_step(step))?;

        if statement.is_shared {
            self.known_zones.insert(key, zone);
        }
        Ok(zone)
    }

    /// `pairs (C C)... [N]`: the defender answers either cell of a pair with the other. That stops
    /// the lines through both, and for the other lines the two cells count as the attacker's.
    fn check_pairs(&mut self, tokens: &[Token], family: &Family<N>) -> Result<Set<N>, Flaw> {
        let (listed, next) = match tokens {
            [listed @ .., Token::Step(next)] if !listed.is_empty() => (listed, Some(*next)),
            _ => (tokens, None),
        };
        require(listed.len().is_multiple_of(2), "a cell has no partner")?;

        let cells = family.cells();
        let mut paired = Set::NONE;
        let mut lines: Vec<Set<N>> = family.lines().collect();
        for pair in listed.chunks(2) {
            let one = self.cell_among(pair[0], cells - paired)?;
            let other = self.cell_among(pair[1], cells - paired.with(one))?;
            let pair = Set::one(one).with(other);
            lines.retain(|&line| !pair.within(line));
            paired |= pair;
        }

        let rest = Family::minimal(lines.into_iter().map(|line| line - paired).collect());
        if let Some(next) = next {
            return Ok(paired | self.check(next, rest)?);
        }
        require(rest.has_low_potential(), "the lines that the pairs leave are too strong")?;
        Ok(paired | rest.cells())
    }

    /// `split (C N)...`: the parts share no cell, so the defender answers in the one that the
    /// attacker has just played in.
    fn check_split(&mut self, tokens: &[Token], family: &Family<N>) -> Result<Set<N>, Flaw> {
        require(tokens.len() > 2, "a split needs two parts")?;

        let mut rest = family.clone();
        let mut zone = Set::NONE;
        for branch in branches(tokens)? {
            let cell = self.cell_among(Token::Cell(branch.cell), rest.cells())?;
            let part = rest.remove_through(rest.component(cell));
            require(part != *family, "the lines are all connected")?;
            zone |= self.check(branch.step, part)?;
        }

        require(rest.is_empty(), "some lines are in no part")?;
        Ok(zone)
    }

    /// `zones (X Y N)... S...`: the answer to one attack also meets every move outside its region.
    /// So only the cells in all regions are open, and each of them needs a stand-in.
    fn check_zones(&mut self, mut tokens: &[Token], family: &Family<N>) -> Result<Set<N>, Flaw> {
        let rules = &self.context.rules;
        let cells = family.cells();
        let symmetries = family::symmetries(rules, std::slice::from_ref(family));

        let mut open = cells;
        let mut zone = Set::NONE;
        while let [attack, answer, Token::Step(next), rest @ ..] = tokens {
            let attack = self.cell_among(*attack, cells)?;
            let answer = self.cell_among(*answer, cells.without(attack))?;
            let region = self.check(*next, after_exchange(family, attack, answer))?.with(answer);
            for &symmetry in &symmetries {
                let image = family::image(rules, symmetry, region);
                open &= image;
                zone |= image;
            }
            tokens = rest;
        }

        // A move on an open cell is met as its stand-in would be, with the two cells swapped.
        let mut stand_ins = Set::NONE;
        for &token in tokens {
            stand_ins.add(self.cell_among(token, cells - open)?);
        }
        match open.find(|&cell| family.dominators(cell, stand_ins).is_empty()) {
            Some(cell) => Err(Flaw::unanswered(rules.name(rules.cell_at(cell)))),
            None => Ok(zone | stand_ins),
        }
    }

    /// The cell of `token`, which must be `allowed`. Steps use up cells of the family, so the depth
    /// of the check is bounded by the board.
    fn cell_among(&self, token: Token, allowed: Set<N>) -> Result<usize, Flaw> {
        let rules = &self.context.rules;
        let Token::Cell(cell) = token else { return Err(Flaw::new("expected a cell")) };
        if !allowed.has(rules.index(cell)) {
            let name = rules.name(cell);
            return Err(Flaw::new(format!("{name} is on no open line, or is used twice")));
        }
        Ok(rules.index(cell))
    }
}

/// The family once the attacker has taken the cell `attack`, and the defender `answer`.
fn after_exchange<const N: usize>(family: &Family<N>, attack: usize, answer: usize) -> Family<N> {
    let unblocked = family.lines().filter(|line| !line.has(answer));
    Family::minimal(unblocked.map(|line| line.without(attack)).collect())
}
