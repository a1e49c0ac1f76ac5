//! Checks a `threats` step and all that it leads to. These steps are about the stones themselves,
//! and a large proof of a win has little else.

use super::board::Board;
use super::family::{self, Set, set_of};
use super::flaw::{Checked, flaw, require, unanswered};
use super::memory::Topic;
use super::walk::{Walk, Walker};
use super::zones::Zones;
use crate::form::{self, Branch};
use crate::format::{Kind, Step, Token};
use inarow_game::Cell;
use inarow_game::prelude::*;

/// The zones to which a step adds its own. Only a threat, and the steps within one, need any.
type Wanted<'z, const N: usize> = Option<&'z mut Zones<N>>;

pub(crate) struct ThreatChecker<'w, 'a, const N: usize> {
    pub walk: &'w mut Walk<'a, N>,
    pub board: &'w mut Board<N>,
}

impl<'a, const N: usize> Walker<'a, N> for ThreatChecker<'_, 'a, N> {
    #[inline(always)]
    fn walk(&mut self) -> &mut Walk<'a, N> {
        self.walk
    }
}

impl<const N: usize> ThreatChecker<'_, '_, N> {
    /// Checks that `step` wins the game, which is not over.
    pub fn check(&mut self, step: Step, zones: Wanted<N>) -> Checked {
        let Some((kind, mut tokens)) = self.walk.steps.read(step) else {
            return Err(flaw("the game is not over"));
        };
        let (first, second) = (tokens.next(), tokens.next());
        let prover_moves = self.board.prover_moves();

        self.visit(step, |checker| match (kind, first, second) {
            (Kind::Play, Some(Token::Cell(cell)), Some(Token::Step(next))) if prover_moves => {
                checker.check_play(cell, next, zones)
            }
            (Kind::Four, Some(Token::Cell(threat)), _) if !prover_moves => {
                checker.check_four(step, threat, zones)
            }
            (Kind::Block, ..) if !prover_moves => checker.check_block(step, zones),
            (Kind::Threats, ..) if !prover_moves => checker.check_threats_once(step, zones),
            // No threat leads to a part, so no zones are wanted here.
            (Kind::Part, ..) if zones.is_none() => {
                let Board { position, claim, .. } = &*checker.board;
                checker.walk.needs.reach(step, position, *claim).map_err(flaw)
            }
            (Kind::Play | Kind::Four | Kind::Block | Kind::Threats, ..) => {
                Err(flaw("the wrong side is to move"))
            }
            _ => Err(flaw("`threats` may lead only to `play`, `four`, `block` and `threats`")),
        })
    }

    /// Checks `step` in the position after a stone on `cell`, which does not win for the prover.
    fn check_after(&mut self, cell: Cell, step: Step, zones: Wanted<N>) -> Checked {
        let placed = self.board.place(cell)?;
        let checked = if self.board.is_over() {
            // Only a foul can end the game as claimed, and an extra stone anywhere may undo a foul.
            if let Some(zones) = zones {
                *zones = Zones::WHOLE_BOARD;
            }
            self.board.check_outcome()
        } else {
            self.check(step, zones)
        };
        self.board.undo(placed);
        checked.map_err(|halt| halt.after_move(self.board.rules.name(cell)))
    }

    /// `play C N`.
    #[inline(always)]
    fn check_play(&mut self, cell: Cell, next: Step, mut zones: Wanted<N>) -> Checked {
        let board = &mut *self.board;
        let wins = board.is_empty(cell) && board.position.wins_at(cell, board.claim.prover());
        match &mut zones {
            Some(zones) if wins => zones.add_win(board, cell, 0),
            Some(zones) => zones.add_move(board, cell),
            None => {}
        }
        if wins { Ok(()) } else { self.check_after(cell, next, zones) }
    }

    /// `four T (C N)...`.
    #[inline(always)]
    fn check_four(&mut self, step: Step, threat: Cell, mut zones: Wanted<N>) -> Checked {
        self.board.check_four(threat)?;
        if let Some(zones) = &mut zones {
            zones.add_win(self.board, threat, 1);
        }
        for defence in self.board.defences(threat) {
            let next = self.walk.answer(step, defence);
            self.check_after(defence, next, zones.as_deref_mut())?;
        }
        Ok(())
    }

    /// `block (C N)...`.
    #[inline(never)]
    fn check_block(&mut self, step: Step, mut zones: Wanted<N>) -> Checked {
        let board = &mut *self.board;
        require(
            board.has_two_stones_a_turn(),
            "within `threats`, `block` needs two stones a turn",
        )?;
        let (_, tokens) = self.walk.copy_of(step).ok_or_else(|| flaw("the step is lost"))?;
        let cells = set_of(&board.rules, form::branches(&tokens).map(|branch| branch.cell));
        board.check_block(cells)?;
        if let Some(zones) = &mut zones {
            zones.add_block(board, cells);
        }
        form::branches(&tokens).try_for_each(|Branch { cell, step }| {
            self.check_after(cell, step, zones.as_deref_mut())
        })
    }

    /// Checks a `threats` step, unless it is known to hold for these stones.
    #[inline(never)]
    fn check_threats_once(&mut self, step: Step, wanted: Wanted<N>) -> Checked {
        let board = &*self.board;
        require(board.theorems.threat_zones(), "`threats` proves nothing under this rule")?;
        let has_short_turns = board.has_forced_defences() || board.has_two_stones_a_turn();
        require(has_short_turns, "`threats` needs one stone a turn, or two")?;

        let (memory, stones, turn) =
            (self.walk.memory, board.stones, board.position.current_turn());
        let Some(wanted) = wanted else {
            let key = memory.key(Topic::Threats(turn), step, stones);
            if memory.get(key).is_none() {
                let ((), work) = self.undertake(key, |it| it.check_threats(step, None))?;
                self.walk.remember(key, false, Set::NONE, work);
            }
            return Ok(());
        };

        let inner_key = memory.key(Topic::InnerZone(turn), step, stones);
        let outer_key = || memory.key(Topic::OuterZone(turn), step, stones);
        let known = memory.get(inner_key).and_then(|(is_whole, inner)| {
            let outer = if is_whole { Set::ALL } else { memory.get(outer_key())?.1 };
            Some(Zones { inner, outer })
        });
        if let Some(zones) = known {
            wanted.add(zones);
            return Ok(());
        }

        let mut zones = Zones::NONE;
        let ((), work) =
            self.undertake(inner_key, |it| it.check_threats(step, Some(&mut zones)))?;
        let is_whole = zones.outer == Set::ALL;
        self.walk.remember(inner_key, is_whole, zones.inner, work);
        if !is_whole {
            self.walk.remember(outer_key(), false, zones.outer, work);
        }
        wanted.add(zones);
        Ok(())
    }

    /// `threats D... (C N)...`: a move outside the inner zone of a threat loses to that threat.
    fn check_threats(&mut self, step: Step, mut zones: Wanted<N>) -> Checked {
        let (_, tokens) = self.walk.copy_of(step).ok_or_else(|| flaw("the step is lost"))?;
        let (threats, listed) = tokens.split_at(form::leading_steps(&tokens).count());

        let mut open = self.board.empty_cells();
        self.check_all(form::leading_steps(threats), |checker, threat| {
            let Zones { inner, outer } = checker.check_after_pass(threat)?;
            open &= inner;
            // The doubter's move is one of the two extra stones that the threat allows for.
            if let Some(zones) = &mut zones {
                zones.add(Zones { inner: inner | outer, outer: Set::ALL });
            }
            Ok(())
        })?;

        let cells = set_of(&self.board.rules, form::branches(listed).map(|branch| branch.cell));
        if !open.within(cells) {
            self.check_unlisted(open - cells, cells)?;
            if let Some(zones) = &mut zones {
                **zones = Zones::WHOLE_BOARD;
            }
        }

        self.check_all(form::branches(listed), |checker, Branch { cell, step }| {
            checker.check_after(cell, step, zones.as_deref_mut())
        })
    }

    /// Checks that `threat` wins if the doubter passes, and returns its zones.
    pub fn check_after_pass(&mut self, threat: Step) -> Checked<Zones<N>> {
        let mut zones = Zones::NONE;
        let before = self.board.pass();
        let checked = self.check(threat, Some(&mut zones));
        self.board.undo_pass(before);
        checked.map(|()| zones)
    }

    /// Each `open` move must mirror a `listed` one, or be a foul.
    fn check_unlisted(&mut self, mut open: Set<N>, listed: Set<N>) -> Checked {
        let rules = self.board.rules;
        for symmetry in self.board.symmetries() {
            open -= family::image(&rules, symmetry, listed);
        }

        for cell in open.map(|place| rules.cell_at(place)) {
            if !self.board.ends_as_claimed(cell)? {
                return Err(unanswered(rules.name(cell)));
            }
        }
        Ok(())
    }
}
