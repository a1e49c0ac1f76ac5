//! Checks the steps about positions, by playing them through the referee.
//!
//! The *prover* is the side that the claim favours, and the *doubter* the other. Every way of
//! leaving out a move of the doubter rests on one of the rule's [`Theorems`], and is refused
//! without it.
//!
//! Where lines decide, a step holds or fails alike in all positions with the same turn and
//! [`Families`], unless it leads to `threats` or `part`. That is why a stone on a taken cell
//! counts as a pass.

use super::blocking::BlockingChecker;
use super::board::{Board, Families};
use super::family::{self, Set, set_of};
use super::flaw::{Checked, Halt, flaw, require, unanswered};
use super::follow;
use super::holding;
use super::memory::Topic;
use super::threats::ThreatChecker;
use super::walk::{Walk, Walker};
use crate::form::{self, Branch};
use crate::format::{Claim, Kind, Step, Token};
use inarow_base::table::Key;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Player, Position, Rules};

/// Working out both families takes about this much work for each cell of the board.
const FAMILIES_WORK_PER_CELL: u64 = 2;

/// The zone of a step in which the defender moves and then only blocks. No other step has one.
type Zone<const N: usize> = Option<Set<N>>;

pub(crate) struct PositionChecker<'w, 'a, const N: usize> {
    walk: &'w mut Walk<'a, N>,
    board: Board<N>,
    rules: Rules,
    theorems: Theorems,
    claim: Claim,
    /// For `follow`.
    windows: Vec<Set<N>>,
    /// Whether the default of an `each` is being checked.
    in_default: bool,
    /// How often the check has relied on `threats` or `part`, which are about the stones themselves.
    stones_relied_on: u64,
}

impl<'a, const N: usize> Walker<'a, N> for PositionChecker<'_, 'a, N> {
    fn walk(&mut self) -> &mut Walk<'a, N> {
        self.walk
    }
}

impl<'w, 'a, const N: usize> PositionChecker<'w, 'a, N> {
    pub fn new(walk: &'w mut Walk<'a, N>, position: &Position, claim: Claim) -> Self {
        let board = Board::new(position, claim);
        let Board { rules, theorems, .. } = board;
        let windows = follow::all_windows(&rules);
        PositionChecker {
            walk,
            board,
            rules,
            theorems,
            claim,
            windows,
            in_default: false,
            stones_relied_on: 0,
        }
    }

    pub fn check_claim(&mut self) -> Checked {
        self.check(self.claim.step).map(|_| ())
    }

    /// Checks that `step` proves the claim in the current position.
    fn check(&mut self, step: Step) -> Checked<Zone<N>> {
        if self.board.is_over() {
            return self.board.check_outcome().map(|()| None);
        }
        if !self.claim.wins && self.board.attacker_has_no_line() {
            return Ok(None);
        }

        match self.walk.copy_of(step) {
            None => Err(flaw("the game is not over")),
            Some((Kind::Threats, _)) => {
                self.stones_relied_on += 1;
                // Whatever the claim, such a step must show that the prover wins.
                self.board.claim = Claim::wins(self.claim.prover(), step);
                let mut checker = ThreatChecker { walk: self.walk, board: &mut self.board };
                let checked = checker.check(step, None);
                self.board.claim = self.claim;
                checked.map(|()| None)
            }
            Some((kind, tokens)) => self.visit(step, |it| it.check_kind(step, kind, &tokens)),
        }
    }

    fn check_kind(&mut self, step: Step, kind: Kind, tokens: &[Token]) -> Checked<Zone<N>> {
        let prover_moves = self.board.prover_moves();
        let doubter_moves = !prover_moves;

        match (kind, tokens) {
            (Kind::Play, &[Token::Cell(cell), Token::Step(next)]) if prover_moves => {
                self.check_after(cell, next)?;
            }
            (Kind::Each, _) if doubter_moves => self.once(step, |it| it.check_each(tokens))?,
            (Kind::Four, &[Token::Cell(threat), ..]) if doubter_moves => {
                // A four with one defence does not branch, so it is not worth remembering.
                if self.rules.has_closable_lines() {
                    self.once(step, |it| it.check_four(step, threat))?;
                } else {
                    self.check_four(step, threat)?;
                }
            }
            (Kind::Block, _) if doubter_moves => self.once(step, |it| it.check_block(tokens))?,
            (Kind::Follow, _) if doubter_moves => {
                follow::check(&self.board, &self.windows, tokens)?;
            }
            (Kind::Bundles, _) => {
                self.walk.add_work(self.rules.area() as usize);
                holding::check_bundles(&self.board, tokens)?;
            }
            (Kind::Safe, _) if doubter_moves => {
                holding::check_safe(&self.board, tokens, |work| self.walk.spend(work))?;
            }
            (Kind::Part, _) => {
                self.stones_relied_on += 1;
                self.walk.needs.reach(step, &self.board.position, self.claim).map_err(flaw)?;
            }
            (Kind::Steal, _) => self.check_steal()?,
            (Kind::Breaker, &[Token::Step(next)]) => {
                self.check_breaker(None, next)?;
            }
            (Kind::Breaker, &[Token::Cell(cell), Token::Step(next)]) if prover_moves => {
                return self.check_breaker(Some(cell), next).map(Some);
            }
            (Kind::Pairs | Kind::Split | Kind::Zones | Kind::Cover, _) => {
                return Err(flaw("a step about positions is needed here"));
            }
            _ => return Err(flaw("the wrong side is to move")),
        }
        Ok(None)
    }

    /// Runs `check` for a step that branches, unless that is known to hold here.
    fn once(&mut self, step: Step, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        // Fewer steps hold within a default, so what is known from elsewhere does not apply.
        if self.in_default {
            return check(self);
        }

        let memory = self.walk.memory;
        let topic = Topic::Stones(self.claim.attacker, self.board.position.current_turn());
        let by_stones = memory.key(topic, step, self.board.stones);
        if let Some((is_by_stones, _)) = memory.get(by_stones) {
            self.stones_relied_on += u64::from(is_by_stones);
            return Ok(());
        }

        // Families are slow to work out, so only a step that has taken longer is looked up by them.
        let costly = memory.key(Topic::Costly, step, []);
        let by_families = memory.get(costly).map(|_| self.key_by_families(step));
        if by_families.is_some_and(|key| memory.get(key).is_some()) {
            return Ok(());
        }

        let relied_before = self.stones_relied_on;
        let ((), work) = self.undertake(by_stones, check)?;
        let is_by_stones = self.stones_relied_on != relied_before;
        self.walk.remember(by_stones, is_by_stones, Set::NONE, work);

        let is_costly = work >= FAMILIES_WORK_PER_CELL * self.rules.area();
        if self.theorems.lines_decide() && !is_by_stones && is_costly {
            let by_families = by_families.unwrap_or_else(|| self.key_by_families(step));
            self.walk.remember(by_families, false, Set::NONE, work);
            self.walk.remember(costly, false, Set::NONE, work);
        }
        Ok(())
    }

    fn key_by_families(&mut self, step: Step) -> Key {
        let [a, b] = self.families();
        let topic = Topic::Families(self.claim.attacker, self.board.position.current_turn());
        // No line is empty, so an empty set tells where the first family ends.
        self.walk.memory.key(topic, step, a.lines().chain([Set::NONE]).chain(b.lines()))
    }

    /// Checks `step` in the position after a stone on `cell`.
    pub fn check_after(&mut self, cell: Cell, step: Step) -> Checked<Zone<N>> {
        let checked = if self.theorems.lines_decide() && !self.board.is_empty(cell) {
            let before = self.board.pass();
            let checked = self.check(step);
            self.board.undo_pass(before);
            checked.map_err(|halt| halt.after_taken(self.rules.name(cell)))
        } else {
            let placed = self.board.place(cell)?;
            let checked = self.check(step);
            self.board.undo(placed);
            checked
        };
        checked.map_err(|halt| halt.after_move(self.rules.name(cell)))
    }

    /// `each (C N)... [D]`: every playable cell is listed, or is answered in some other way.
    fn check_each(&mut self, tokens: &[Token]) -> Checked {
        require(!self.in_default, "a default must not lead to another `each`")?;
        // Else no cell might need an answer, and the step would hold with none.
        require(!self.board.attacker_has_no_line(), "the attacker has no line left")?;

        let mut open = self.board.playable_cells();
        self.check_all(form::branches(tokens), |checker, Branch { cell, step }| {
            // A defender that holds within a zone does so whichever cell outside it was played.
            if let Some(zone) = checker.check_after(cell, step)? {
                open &= zone;
            }
            Ok(())
        })?;
        let listed = set_of(&self.rules, form::branches(tokens).map(|branch| branch.cell));
        open -= listed;

        let Some(default) = form::odd_step(tokens) else {
            return self.check_unlisted(open, listed);
        };
        self.in_default = true;
        let checked = self.check_default(open, default);
        self.in_default = false;
        checked
    }

    fn check_default(&mut self, open: Set<N>, default: Step) -> Checked {
        // Which cells need an answer is slow to work out, and matters only once the default fails.
        let mut to_answer = None;
        self.check_all(open, |checker, place| {
            if to_answer.is_some_and(|cells: Set<N>| !cells.has(place)) {
                return Ok(());
            }
            match checker.check_after(checker.rules.cell_at(place), default) {
                Err(Halt::Flaw(flaw)) => {
                    let families = checker.families();
                    let is_needed =
                        to_answer.insert(checker.board.cells_to_answer(&families)).has(place);
                    if is_needed { Err(Halt::Flaw(flaw)) } else { Ok(()) }
                }
                checked => checked.map(|_| ()),
            }
        })
    }

    /// Each `open` move must mirror a `listed` one, be dominated, or end the game as claimed.
    fn check_unlisted(&mut self, mut open: Set<N>, listed: Set<N>) -> Checked {
        if open.is_empty() {
            return Ok(());
        }
        let families = self.families();
        for symmetry in family::symmetries(&self.rules, &families) {
            open -= family::image(&self.rules, symmetry, listed);
        }
        let answered = self.board.empty_cells() - open;

        for place in open & self.board.cells_to_answer(&families) {
            let cell = self.rules.cell_at(place);
            let is_dominated = !self.board.dominators(place, answered, &families).is_empty();
            if !is_dominated && !self.board.ends_as_claimed(cell)? {
                return Err(unanswered(self.rules.name(cell)));
            }
        }
        Ok(())
    }

    /// `four T (C N)...`: the prover would win at `threat`, so all moves but the defences lose at
    /// once.
    fn check_four(&mut self, step: Step, threat: Cell) -> Checked {
        self.board.check_four(threat)?;
        self.check_all(self.board.defences(threat), |checker, defence| {
            let next = checker.walk.answer(step, defence);
            checker.check_after(defence, next).map(|_| ())
        })
    }

    /// `block (C N)...`: the prover would fill a line of listed cells next turn. So a stone of this
    /// turn must take one of them, and as the order within a turn does not matter, let it be the
    /// next.
    fn check_block(&mut self, tokens: &[Token]) -> Checked {
        self.walk.add_work(self.rules.area() as usize);
        let cells = set_of(&self.rules, form::branches(tokens).map(|branch| branch.cell));
        self.board.check_block(cells)?;

        self.check_all(form::branches(tokens), |checker, Branch { cell, step }| {
            checker.check_after(cell, step).map(|_| ())
        })
    }

    /// `steal`: if B could win, A could play anywhere and then follow B's strategy.
    fn check_steal(&self) -> Checked {
        let stops_b = !self.claim.wins && self.claim.attacker == Player::B;
        let applies = stops_b && Theorems::strategy_stealing(&self.board.position);
        require(applies, "strategy stealing does not apply")
    }

    /// `breaker [C] N`: from here on the defender only blocks, first at `cell`. Returns the zone.
    fn check_breaker(&mut self, cell: Option<Cell>, next: Step) -> Checked<Set<N>> {
        let defender = self.claim.attacker.other();
        self.board.require_blocking()?;

        let alternates = self.theorems.pairing(defender) && self.board.position.stones_left() == 1;
        require(alternates, "blocking needs one stone a turn")?;

        let taken = cell.filter(|&cell| !self.board.is_empty(cell));
        require(taken.is_none() || self.theorems.lines_decide(), "the cell is taken")?;
        let first = set_of(&self.rules, cell);
        let mut lines = self.board.family(self.claim.attacker);
        lines.remove_through(first);

        match (BlockingChecker { walk: self.walk }.check(next, &lines), taken) {
            (Err(halt), Some(cell)) => Err(halt.after_taken(self.rules.name(cell))),
            (checked, _) => Ok(first | checked?),
        }
    }

    fn families(&mut self) -> Families<N> {
        self.walk.add_work((FAMILIES_WORK_PER_CELL * self.rules.area()) as usize);
        self.board.families()
    }
}
