//! What a follower looks up: the steps of a proof, and the zones that the checker finds for them.

use super::chapters::{Chapter, Chapters};
use super::lengths::Length;
use crate::check::blocking::BlockingChecker;
use crate::check::board::Board;
use crate::check::claims::{Check, Checker};
use crate::check::family::{Family, Set};
use crate::check::flaw::{Checked, Halt, flaw};
use crate::check::memory::Topic;
use crate::check::positions::PositionChecker;
use crate::check::threats::ThreatChecker;
use crate::form::Branch;
use crate::format::{Claim, Kind, Step, Token};
use inarow_base::budget::Budget;
use inarow_base::table::Key;
use inarow_game::prelude::*;
use inarow_game::{Cell, Rules};
use std::sync::Arc;

/// A zone that was asked for once will be again, so it outlasts the checker's other results.
const ZONE_WORK: u64 = 1 << 40;

pub(super) struct Book<'a, const N: usize> {
    pub rules: Rules,
    pub chapters: &'a Chapters,
    /// The file that the steps are of.
    pub chapter: Arc<Chapter>,
    pub checker: &'a mut Checker<N>,
    pub budget: &'a Budget<'a>,
}

impl<const N: usize> Book<'_, N> {
    pub fn turn_to(&mut self, chapter: &Arc<Chapter>) {
        self.checker.memory.turn_to(chapter.number);
        self.chapter = Arc::clone(chapter);
    }

    /// Turns to the file that the `part` step names, and gives its claim for `board`.
    pub fn enter(&mut self, part: Step, board: &Board<N>) -> Checked<Claim> {
        let need = self.chapter.proof.needs.of(part, &board.position, board.claim);
        let met = self.chapters.meet(&self.chapter, &need, self.budget);
        let (chapter, claim) = met.map_err(Halt::Limit)?;
        self.turn_to(&chapter);
        Ok(claim)
    }

    pub fn length(&self, step: Step) -> Length {
        self.chapter.lengths.of(step)
    }

    pub fn read(&self, step: Step) -> Checked<(Kind, Vec<Token>)> {
        let mut reader = self.chapter.proof.steps.reader(0);
        let (kind, tokens) = reader.read(step).ok_or_else(|| flaw("the game is not over"))?;
        Ok((kind, tokens.collect()))
    }

    /// The doubter's moves on `board` that may stop `threat`.
    pub fn threat_zone(&mut self, board: &Board<N>, threat: Step) -> Checked<Set<N>> {
        let topic = Topic::Threat(board.position.current_turn());
        let key = self.checker.memory.key(topic, threat, board.stones);
        self.zone(key, &|walk| {
            Ok(ThreatChecker { walk, board: &mut board.clone() }.check_after_pass(threat)?.inner)
        })
    }

    /// The doubter's moves on `board` that this branch of an `each` does not answer.
    pub fn branch_zone(&mut self, board: &Board<N>, branch: Branch) -> Checked<Set<N>> {
        if !matches!(self.read(branch.step), Ok((Kind::Breaker, _))) {
            return Ok(Set::ALL);
        }
        let topic = Topic::Branch(board.position.current_turn(), branch.cell);
        let key = self.checker.memory.key(topic, branch.step, board.stones);
        self.zone(key, &|walk| {
            let mut checker = PositionChecker::new(walk, &board.position, board.claim);
            Ok(checker.check_after(branch.cell, branch.step)?.unwrap_or(Set::ALL))
        })
    }

    /// The attacks on `family` that this triple of a `zones` step does not answer.
    pub fn region(&mut self, family: &Family<N>, attack: Cell, answer: Branch) -> Checked<Set<N>> {
        let topic = Topic::Region(attack, answer.cell);
        let key = self.checker.memory.key(topic, answer.step, family.lines());
        self.zone(key, &|walk| Ok(BlockingChecker { walk }.check_triple(attack, answer, family)?.0))
    }

    fn zone(&mut self, key: Key, check: Check<N>) -> Checked<Set<N>> {
        if let Some((_, zone)) = self.checker.memory.get(key) {
            return Ok(zone);
        }
        let zone =
            self.checker.run(&self.chapter.proof, self.budget, check).map_err(Halt::Limit)?;
        self.checker.remember(key, zone, ZONE_WORK);
        Ok(zone)
    }
}
