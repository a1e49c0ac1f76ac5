//! Checks the steps about positions, by playing them through the referee.
//!
//! The *prover* is the side that the claim favours, and the *doubter* the other. Every way of
//! leaving out a move of the doubter rests on one of the rule's [`Theorems`], and is refused
//! without it.

use super::blocking::BlockingChecker;
use super::context::{Branch, Context, branches};
use super::family::{self, Family, Set, set_of};
use super::flaw::{Flaw, require};
use crate::format::{Claim, Kind, Step, Token};
use crate::proof::Statement;
use hashbrown::HashSet;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::turn::Turn;
use inarow_game::{Cell, Move, Outcome, Player, Position, Rules, windows};

/// The zone of a step in which the defender moves and then only blocks. No other step has one.
type Zone<const N: usize> = Option<Set<N>>;

/// With the turn, all that the value of a position depends on: a family for A and one for B.
type State<const N: usize> = [Family<N>; 2];

pub(super) struct PositionChecker<'a, const N: usize> {
    context: &'a Context<'a>,
    rules: Rules,
    theorems: Theorems,
    claim: Claim,
    position: Position,
    /// Whether the default of an `each` is being checked.
    in_default: bool,
    /// Shared steps, with the turns and states in which they have held.
    held: HashSet<(Step, Turn, State<N>)>,
    blocking: BlockingChecker<'a, N>,
}

impl<'a, const N: usize> PositionChecker<'a, N> {
    pub fn new(context: &'a Context<'a>, claim: Claim) -> Self {
        PositionChecker {
            context,
            rules: context.rules,
            theorems: Theorems::of(&context.rules),
            claim,
            position: context.proof.position.clone(),
            in_default: false,
            held: HashSet::new(),
            blocking: BlockingChecker::new(context),
        }
    }

    /// Checks that `step` proves the claim in the current position.
    pub fn check(&mut self, step: Step) -> Result<Zone<N>, Flaw> {
        self.context.count_visit()?;
        if self.position.turn().is_none() {
            self.check_outcome()?;
            return Ok(None);
        }
        let Some(statement) = self.context.proof.statement(step) else {
            return Err(Flaw::new("the game is not over"));
        };

        // Only steps that branch are worth remembering, as a state is slow to work out.
        let is_branching = matches!(statement.kind, Kind::Each | Kind::Four | Kind::Block);
        let is_remembered = statement.is_shared && is_branching && !self.in_default;
        let key = is_remembered.then(|| (step, self.position.current_turn(), self.state()));
        if key.as_ref().is_some_and(|key| self.held.contains(key)) {
            return Ok(None);
        }

        let zone = self.check_statement(&statement).map_err(|flaw| flaw.in_step(step))?;
        self.held.extend(key);
        Ok(zone)
    }

    fn check_outcome(&self) -> Result<(), Flaw> {
        let outcome = self.position.outcome();
        let attacker_has_won = outcome == Outcome::Win(self.claim.attacker);
        if attacker_has_won != self.claim.wins {
            return Err(Flaw::new(format!("the game ends as {outcome}")));
        }
        Ok(())
    }

    fn check_statement(&mut self, statement: &Statement) -> Result<Zone<N>, Flaw> {
        let prover_moves = self.position.mover() == self.claim.prover();
        let doubter_moves = !prover_moves;

        match (statement.kind, statement.tokens) {
            (Kind::Play, &[Token::Cell(cell), Token::Step(next)]) if prover_moves => {
                self.check_after(cell, next)?;
            }
            (Kind::Each, tokens) if doubter_moves => self.check_each(tokens)?,
            (Kind::Four, [Token::Cell(threat), listed @ ..]) if doubter_moves => {
                self.check_four(*threat, &branches(listed)?)?;
            }
            (Kind::Block, listed) if doubter_moves => self.check_block(&branches(listed)?)?,
            (Kind::Steal, []) => self.check_steal()?,
            (Kind::Breaker, &[Token::Step(next)]) => {
                self.check_breaker(None, next)?;
            }
            (Kind::Breaker, &[Token::Cell(cell), Token::Step(next)]) if prover_moves => {
                return self.check_breaker(Some(cell), next).map(Some);
            }
            _ => {
                return Err(Flaw::new(
                    "this step has the wrong form, or the wrong side is to move",
                ));
            }
        }
        Ok(None)
    }

    /// Checks `step` in the position after a stone on `cell`.
    fn check_after(&mut self, cell: Cell, step: Step) -> Result<Zone<N>, Flaw> {
        let before = self.position.state();
        self.position.play(cell).map_err(|error| Flaw::new(error.to_string()))?;
        let checked = self.check(step);
        self.position.undo(Move::Place(cell), before);
        checked.map_err(|flaw| flaw.after_move(self.rules.name(cell)))
    }

    /// `each (C N)... [D]`: every empty cell is listed, or is answered in some other way.
    fn check_each(&mut self, tokens: &[Token]) -> Result<(), Flaw> {
        let (listed, default) = match tokens {
            [listed @ .., Token::Step(default)] if listed.len().is_multiple_of(2) => {
                (branches(listed)?, Some(*default))
            }
            _ => (branches(tokens)?, None),
        };
        require(!self.in_default, "a default must not lead to another `each`")?;

        let mut open = self.empty_cells();
        for &Branch { cell, step } in &listed {
            // A defender that holds within a zone does so whichever cell outside it was played.
            if let Some(zone) = self.check_after(cell, step)? {
                open &= zone;
            }
        }
        let listed = set_of(&self.rules, listed.iter().map(|branch| branch.cell));
        open -= listed;

        match default {
            Some(default) => self.check_default(open, default),
            None => self.check_unlisted(open, listed),
        }
    }

    fn check_default(&mut self, open: Set<N>, default: Step) -> Result<(), Flaw> {
        self.in_default = true;
        for cell in open {
            self.check_after(self.rules.cell_at(cell), default)?;
        }
        self.in_default = false;
        Ok(())
    }

    /// Each `open` move must mirror a `listed` one, be dominated, or end the game as claimed.
    fn check_unlisted(&mut self, mut open: Set<N>, listed: Set<N>) -> Result<(), Flaw> {
        let state = self.state();
        for symmetry in family::symmetries(&self.rules, &state) {
            open -= family::image(&self.rules, symmetry, listed);
        }
        let answered = self.empty_cells() - open;

        for cell in open {
            if !self.is_dominated(cell, answered, &state) {
                let cell = self.rules.cell_at(cell);
                let name = self.rules.name(cell);
                self.check_after(cell, Step::END).map_err(|_| Flaw::unanswered(name))?;
            }
        }
        Ok(())
    }

    /// Whether an `answered` move lies on all the lines through `cell`, of both players. The prover
    /// then acts as if that one had been played, and swaps the two cells from then on.
    fn is_dominated(&self, cell: usize, answered: Set<N>, [a, b]: &State<N>) -> bool {
        self.theorems.lines_decide()
            && a.dominators(cell, answered).meets(b.dominators(cell, answered))
    }

    /// `four T (C N)...`: the prover would win at `threat`, so all moves but the defences lose at
    /// once.
    fn check_four(&mut self, threat: Cell, listed: &[Branch]) -> Result<(), Flaw> {
        let position = &self.position;
        let doubter = position.mover();

        require(self.theorems.local_threats(), "`four` proves nothing under this rule")?;
        let is_forced = self.theorems.forced_defence() && position.stones_left() == 1;
        require(is_forced, "`four` needs one stone a turn")?;

        let is_threat = position.get(threat).is_none() && position.wins_at(threat, doubter.other());
        require(is_threat, "there is no threat to win at that point")?;
        let doubter_wins = position.empty_cells().any(|cell| position.wins_at(cell, doubter));
        require(!doubter_wins, "the side to move can win at once")?;

        for defence in position.defences(threat) {
            // A defence that is not listed must end the game, as a foul does.
            let branch = listed.iter().find(|branch| branch.cell == defence);
            self.check_after(defence, branch.map_or(Step::END, |branch| branch.step))?;
        }
        Ok(())
    }

    /// `block (C N)...`: the prover would fill a line of listed cells next turn. So a stone of this
    /// turn must take one of them, and as the order within a turn does not matter, let it be the
    /// next.
    fn check_block(&mut self, listed: &[Branch]) -> Result<(), Flaw> {
        require(self.theorems.lines_decide(), "`block` needs a \"k or more\" rule")?;

        let this_turn = self.position.current_turn();
        let next_turn = this_turn.after_pass(&self.rules);
        let cells = set_of(&self.rules, listed.iter().map(|branch| branch.cell));

        let is_threat = self.lines_within_reach(next_turn).any(|line| line.within(cells));
        require(is_threat, "the listed cells complete no line")?;
        let doubter_wins = self.lines_within_reach(this_turn).next().is_some();
        require(!doubter_wins, "the side to move can win at once")?;

        for &Branch { cell, step } in listed {
            self.check_after(cell, step)?;
        }
        Ok(())
    }

    /// `steal`: if B could win, A could play anywhere and then follow B's strategy.
    fn check_steal(&self) -> Result<(), Flaw> {
        let stops_b = !self.claim.wins && self.claim.attacker == Player::B;
        let applies = stops_b && Theorems::strategy_stealing(&self.position);
        require(applies, "strategy stealing does not apply")
    }

    /// `breaker [C] N`: from here on the defender only blocks, first at `cell`. Returns the zone.
    fn check_breaker(&mut self, cell: Option<Cell>, next: Step) -> Result<Set<N>, Flaw> {
        let defender = self.claim.attacker.other();
        let stops_attacker = !self.claim.wins && self.theorems.blocking(defender);
        require(stops_attacker, "blocking proves nothing here")?;

        // With no line to block, it does not matter how many stones a turn has.
        let mut lines = self.family(self.claim.attacker);
        let alternates = self.theorems.pairing(defender) && self.position.stones_left() == 1;
        require(alternates || lines.is_empty(), "blocking needs one stone a turn")?;

        require(cell.is_none_or(|cell| self.position.get(cell).is_none()), "the cell is taken")?;
        let first = set_of(&self.rules, cell);
        lines.remove_through(first);
        Ok(first | self.blocking.check(next, lines)?)
    }

    fn empty_cells(&self) -> Set<N> {
        set_of(&self.rules, self.position.empty_cells())
    }

    fn lines(&self, player: Player) -> impl Iterator<Item = Set<N>> {
        windows::live(&self.position, player).map(|cells| set_of(&self.rules, cells))
    }

    /// The lines that the side of `turn` has stones enough to fill in it.
    fn lines_within_reach(&self, turn: Turn) -> impl Iterator<Item = Set<N>> {
        self.lines(turn.player).filter(move |line| line.len() <= turn.left.into())
    }

    fn family(&self, player: Player) -> Family<N> {
        Family::minimal(self.lines(player).collect())
    }

    /// Each player's lines where those decide, and otherwise its stones, as a family of one set.
    fn state(&self) -> State<N> {
        [Player::A, Player::B].map(|player| {
            if self.theorems.lines_decide() {
                self.family(player)
            } else {
                Family::minimal(vec![set_of(&self.rules, self.position.stones_of(player))])
            }
        })
    }
}
