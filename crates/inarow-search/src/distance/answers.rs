//! The length of a win, its line, and whether it has another first move.

use super::horizon::Horizon;
use super::search::{MateSearch, MateTable, Style};
use super::stones::{Stones, may_have_only_fouls};
use inarow_base::budget::{Budget, Stopped};
use inarow_game::geometry::{cell, point};
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Player, Position};

/// The nodes between two looks at the limits.
const STRIDE: u64 = 256;

/// Questions about the wins of one side, in one position.
pub struct Mates<'a> {
    position: Position,
    attacker: Player,
    search: MateSearch<'a>,
    budget: &'a Budget<'a>,
}

impl<'a> Mates<'a> {
    /// The `table` must be for the same rules.
    pub fn new(
        position: &Position,
        attacker: Player,
        table: &'a mut MateTable,
        budget: &'a Budget<'a>,
    ) -> Self {
        let (stones, meter) = (Stones::new(position), budget.meter(STRIDE));
        let search = MateSearch::new(stones, attacker, table, budget.bytes, meter);
        Mates { position: position.clone(), attacker, search, budget }
    }

    /// The fewest stones that win. There must be a win.
    pub fn distance(&mut self) -> Result<u32, Stopped> {
        let mut stones = 0;
        loop {
            self.budget.describe(|| format!("seeking a win in {stones} stones"));
            if self.wins(self.in_stones(stones), Style::Any)? {
                return Ok(stones);
            }
            stones += 1;
        }
    }

    /// The fewest turns in which the attacker wins in this `style`, if that is at `most` so many.
    pub fn length(&mut self, most: u32, style: Style) -> Result<Option<u32>, Stopped> {
        for turns in 0..=most.min(self.position.empty_count() as u32) {
            if self.wins(self.in_turns(turns), style)? {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }

    /// The strictest style that wins in so many `turns`, if any does.
    pub fn style(&mut self, turns: u32) -> Result<Style, Stopped> {
        for &style in self.styles().iter().filter(|&&style| style != Style::Any) {
            if self.wins(self.in_turns(turns), style)? {
                return Ok(style);
            }
        }
        Ok(Style::Any)
    }

    /// The game against the longest defence, if the win takes exactly `distance` stones.
    pub fn line_in_stones(self, distance: u32) -> Result<Vec<Cell>, Stopped> {
        let horizon = self.in_stones(distance);
        self.line(horizon, 1)
    }

    /// The same if it takes exactly so many `turns`.
    pub fn line_in_turns(self, turns: u32) -> Result<Vec<Cell>, Stopped> {
        let (horizon, round) = (self.in_turns(turns), 2 * self.position.rules().stones_per_turn());
        self.line(horizon, round)
    }

    /// The rest of the defender's turn, after which there is no win in so many `turns`. There must be none now.
    pub fn refutation(mut self, turns: u32) -> Result<Vec<Cell>, Stopped> {
        let (mut horizon, mut line) = (self.in_turns(turns), Vec::new());
        self.look_as_far_as(horizon);
        while self.position.turn() == Some(self.attacker.other()) {
            let cell = self.defence(horizon)?;
            horizon = self.play(cell, horizon, &mut line);
        }
        Ok(line)
    }

    /// Whether a turn with a stone that is not among `known` wins in so many `turns`. The stones of a
    /// turn can be swapped, so that stone may come first.
    pub fn has_other_win(&mut self, known: &[Cell], turns: u32) -> Result<bool, Stopped> {
        let horizon = self.in_turns(turns);
        self.look_as_far_as(horizon);
        Ok(self.attack(horizon, known)?.is_some())
    }

    /// The attacker keeps within the `horizon`, and the defender lets it win no `step` of stones sooner.
    fn line(mut self, mut horizon: Horizon, step: u32) -> Result<Vec<Cell>, Stopped> {
        self.look_as_far_as(horizon);
        let mut line = Vec::new();
        while let Some(mover) = self.position.turn() {
            let cell = if mover == self.attacker {
                self.attack(horizon, &[])?.ok_or(Stopped)?
            } else {
                self.defence(horizon.sooner(step))?
            };
            horizon = self.play(cell, horizon, &mut line);
        }
        Ok(line)
    }

    /// A stone that wins within `horizon` and is not `excluded`, in as strict a style as can be.
    fn attack(&mut self, horizon: Horizon, excluded: &[Cell]) -> Result<Option<Cell>, Stopped> {
        let mut moves = self.moves();
        moves.retain(|cell| !excluded.contains(cell));
        for &style in self.styles() {
            for &cell in &moves {
                if self.wins_after(cell, horizon, style)? {
                    return Ok(Some(cell));
                }
            }
        }
        Ok(None)
    }

    /// A stone that leaves no win within `horizon`. There must be one, unless all are fouls.
    fn defence(&mut self, horizon: Horizon) -> Result<Cell, Stopped> {
        let moves = self.moves();
        for &cell in &moves {
            if !self.wins_after(cell, horizon, Style::Any)? {
                return Ok(cell);
            }
        }
        moves.first().copied().ok_or(Stopped)
    }

    /// The legal moves: those that win, those that stop a win, and then the likeliest first.
    fn moves(&self) -> Vec<Cell> {
        let (position, stones) = (&self.position, &self.search.stones);
        let mover = position.mover();
        let legal = position.legal_moves().map(|cell| point(cell).into()).collect();
        let mut moves: Vec<Cell> = stones.sorted(legal, mover).into_iter().map(cell).collect();
        let finishing = stones.near(mover, position.stones_left());
        moves.sort_by_key(|&cell| {
            let does_not_win = |player| !position.wins_at(cell, player);
            (does_not_win(mover), !finishing.has(point(cell).into()), does_not_win(mover.other()))
        });
        moves
    }

    fn styles(&self) -> &'static [Style] {
        if self.search.stones.theorems.local_threats() {
            &[Style::Fours, Style::Threats, Style::Any]
        } else {
            &[Style::Any]
        }
    }

    fn wins(&mut self, horizon: Horizon, style: Style) -> Result<bool, Stopped> {
        if self.position.turn().is_none() {
            return Ok(self.position.outcome() == Outcome::Win(self.attacker));
        }
        self.look_as_far_as(horizon);
        self.search.wins(horizon, style)
    }

    fn wins_after(&mut self, cell: Cell, horizon: Horizon, style: Style) -> Result<bool, Stopped> {
        let mover = self.position.mover();
        if self.position.wins_at(cell, mover) {
            return Ok(mover == self.attacker);
        }
        self.search.wins_after(point(cell), horizon, style)
    }

    fn look_as_far_as(&mut self, horizon: Horizon) {
        let defender = self.attacker.other();
        let own = horizon.share(defender, &self.position.rules());
        self.search.needs_line =
            !may_have_only_fouls(&self.position, defender, horizon.stones, own);
    }

    fn play(&mut self, cell: Cell, horizon: Horizon, line: &mut Vec<Cell>) -> Horizon {
        self.search.stones.play(point(cell), self.position.mover());
        self.position = self.position.after(cell);
        line.push(cell);
        horizon.after_stone(&self.position.rules())
    }

    fn in_stones(&self, stones: u32) -> Horizon {
        Horizon { turn: self.position.current_turn(), stones }
    }

    fn in_turns(&self, turns: u32) -> Horizon {
        Horizon::of_turns(
            &self.position,
            self.attacker,
            turns.min(self.position.empty_count() as u32),
        )
    }
}
