//! Searches for wins by threats. A win that they find is a real one; a failure says nothing about
//! the game's value.

pub mod board;
mod clusters;
pub mod guide;
mod turns;
mod vcf;
mod vct;

use crate::control::{Control, Stopped};
use crate::limits::LimitsExt;
use crate::question::{Solution, SolveOptions, Threats};
use board::{Board, FOUR};
use inarow_game::geometry::{Point, Points};
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Player, Position, Value};
use inarow_proof::{Claim, Step, Steps};
use turns::{Allowance, Turns};
use vcf::{ANY_DEPTH, Fours, Plan};
use vct::Scope;

/// After this many nodes a search for fours first looks for clusters that have nothing to do with each other.
const CLUSTER_AFTER: u64 = 4000;

#[derive(Clone, Debug)]
pub struct Win {
    pub step: Step,
    /// The moves against a stubborn defence, up to the stone that decides the game.
    pub line: Vec<Cell>,
}

/// One threat search on an unfinished position.
pub struct ThreatSearch<'a> {
    pub position: &'a Position,
    pub attacker: Player,
    pub control: &'a Control,
    pub steps: &'a Steps,
    pub bytes: usize,
}

impl<'a> ThreatSearch<'a> {
    #[inline(always)]
    fn fours(&self) -> Fours<'a> {
        Fours::new(Board::new(self.position), self.attacker, self.control.meter(256), self.bytes)
    }

    fn turns(&self) -> Turns<'a> {
        Turns::new(
            Board::new(self.position),
            self.attacker,
            self.control.meter(16),
            self.steps,
            self.bytes,
        )
    }

    fn has_long_turns(&self) -> bool {
        self.position.rules().stones_per_turn() > 1 || self.position.stones_left() > 1
    }

    fn win(&self, fours: &Fours, plan: Plan) -> Win {
        let mut line = Vec::with_capacity(32);
        fours.line(plan, &mut line);
        Win { step: fours.step(plan, self.steps), line }
    }

    /// Looks for a win of that kind; `None` covers all that the manual says. A win by fours needs the
    /// attacker to be the side to move.
    pub fn find(&self, kind: Threats) -> Result<Option<Win>, Stopped> {
        self.run(kind, true)
    }

    /// Like [`Self::find`], but it tries only the likely threats, so `None` rules nothing out.
    pub fn find_likely(&self, kind: Threats) -> Result<Option<Win>, Stopped> {
        self.run(kind, false)
    }

    fn run(&self, kind: Threats, thorough: bool) -> Result<Option<Win>, Stopped> {
        if self.has_long_turns() {
            let (mut turns, slack) = (self.turns(), u32::from(kind == Threats::Vct));
            // Short wins first: a depth-first search would lose itself in long failures.
            let stages = [
                (1, 0, false),
                (2, 0, false),
                (3, 0, false),
                (5, 0, false),
                (3, slack, false),
                (ANY_DEPTH, 0, false),
                (ANY_DEPTH, slack, thorough),
            ];
            let mut search = |(count, slack, wide)| {
                turns
                    .search(self.position.current_turn(), Allowance { turns: count, slack, wide })
                    .transpose()
            };
            return stages.into_iter().find_map(&mut search).transpose();
        }
        let mut fours = self.fours();
        if kind == Threats::Vcf {
            return Ok(self.any_fours(&mut fours)?.map(|plan| self.win(&fours, plan)));
        }
        let mover = self.position.mover();
        let patiences =
            std::iter::successors(Some(1000u64), |patience| Some(patience.saturating_mul(16)));
        let wide = patiences.map(|patience| Scope { wide: true, patience, ..Scope::LIKELY });
        for scope in std::iter::once(Scope::LIKELY).chain(wide) {
            fours.truncated = false;
            fours.links.clear();
            let found = vct::Vct::new(&mut fours, &guide::WEIGHTS, scope, self.bytes)
                .search(mover, self.steps)?;
            if found.is_some() || !thorough || scope.wide && !fours.truncated {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Looks for a win by any one move of the attacker, and then the likely threats.
    pub fn find_after_any_move(&self) -> Result<Option<Win>, Stopped> {
        if self.has_long_turns() || self.position.turn() != Some(self.attacker) {
            return Ok(None);
        }
        let scope = Scope { quiet_start: true, ..Scope::LIKELY };
        vct::Vct::new(&mut self.fours(), &guide::WEIGHTS, scope, self.bytes)
            .search(self.attacker, self.steps)
    }

    fn any_fours(&self, fours: &mut Fours) -> Result<Option<Plan>, Stopped> {
        fours.ceiling = CLUSTER_AFTER;
        let found = fours.find(ANY_DEPTH)?;
        if found.is_some() || !fours.truncated {
            return Ok(found);
        }
        fours.ceiling = u64::MAX;
        fours.truncated = false;
        clusters::search(fours, self.position)?.map_or_else(|| fours.find(ANY_DEPTH), Ok)
    }

    /// The win by fours with the fewest moves, and whether no other first move wins as soon.
    pub fn find_shortest(&self) -> Result<Option<(Win, bool)>, Stopped> {
        if self.find(Threats::Vcf)?.is_none() {
            return Ok(None);
        }
        let (turn, empties) = (
            self.position.current_turn(),
            self.position.empty_cells().map(inarow_game::geometry::point),
        );
        let at_once: Vec<Cell> = self
            .position
            .empty_cells()
            .filter(|&cell| self.position.wins_at(cell, self.attacker))
            .collect();
        if let [first, others @ ..] = &at_once[..] {
            let step = self.steps.add(
                inarow_proof::Kind::Play,
                &[inarow_proof::Token::Cell(*first), inarow_proof::Token::Step(Step::END)],
            );
            return Ok(Some((Win { step, line: vec![*first] }, others.is_empty())));
        }
        if self.has_long_turns() {
            let (mut turns, moves) = (self.turns(), empties.collect::<Vec<Point>>());
            for count in 0.. {
                let allowance = Allowance { turns: count, slack: 0, wide: true };
                let Some(win) = turns.search(turn, allowance)? else { continue };
                let rivals = moves
                    .iter()
                    .filter(|&&point| inarow_game::geometry::cell(point) != win.line[0]);
                let rival =
                    |&point: &Point| turns.after(point, turn, allowance).map(|win| win.is_some());
                // The stones of the first turn can be swapped, so only a last stone can be the only one.
                let unique = turn.left == 1
                    && !rivals.map(rival).try_fold(false, |any, wins| Ok(any || wins?))?;
                return Ok(Some((win, unique)));
            }
        }
        let mut fours = self.fours();
        let mut firsts = Points::NONE;
        fours.board.gather(FOUR, self.attacker, None, &mut firsts);
        for depth in 1.. {
            let mut wins =
                firsts.filter_map(|point| fours.try_four(point as Point, depth).transpose());
            if let Some(plan) = wins.next().transpose()? {
                let unique = wins.next().transpose()?.is_none();
                return Ok(Some((self.win(&fours, plan), unique)));
            }
        }
        Ok(None)
    }
}

pub(super) fn solve(position: &Position, kind: Threats, options: &SolveOptions) -> Solution {
    let (control, turn) = (Control::new(&options.limits), position.mover());
    let (steps, bytes) = Steps::within(options.limits.bytes(), options.proof);
    let search = ThreatSearch { position, attacker: turn, control: &control, steps: &steps, bytes };
    let found = match position.outcome() {
        Outcome::Pending if options.shortest => {
            search.find_shortest().map(|found| found.map(|(win, unique)| (win, Some(unique))))
        }
        Outcome::Pending => search.find(kind).map(|found| found.map(|win| (win, None))),
        outcome => Ok((outcome == Outcome::Win(turn))
            .then(|| (Win { step: Step::END, line: Vec::new() }, None))),
    };
    let (value, at_least, variation, unique, proof) = match found {
        Ok(Some((win, unique))) => (
            Value::Win,
            Value::Win,
            win.line,
            unique,
            steps.write(position, Value::Win, &[Claim::wins(turn, win.step)]),
        ),
        Ok(None) => (Value::None, Value::Loss, Vec::new(), None, None),
        Err(Stopped) => (Value::Unknown, Value::Loss, Vec::new(), None, None),
    };
    let (nodes, time) = (control.nodes(), control.started.elapsed());
    Solution {
        turn,
        value,
        at_least,
        at_most: Value::Win,
        variation,
        options: Vec::new(),
        proof,
        unique,
        stopped_by: (value == Value::Unknown).then(|| control.stop_reason()),
        nodes,
        time,
    }
}
