//! Wins by threats when a turn has several stones, as in Connect6.
//!
//! A threat is a line that the attacker could complete next turn. A turn is *forcing* if blocking
//! its threats takes all of the defender's stones.

use super::Win;
use super::board::Board;
use crate::control::{Meter, Stopped};
use crate::table::Key;
use hashbrown::HashMap;
use inarow_game::geometry::{Point, Points, cell};
use inarow_game::turn::Turn;
use inarow_game::{Player, Rules};
use inarow_proof::{Kind, Step, Steps, Token};

/// What the attacker may still spend.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Allowance {
    /// Turns that do not end the game.
    pub turns: u32,
    /// Turns with a threat that leave the defender a stone to spare.
    pub slack: u32,
    /// Whether a stone that no threat needs is tried everywhere, and not only on promising lines.
    pub wide: bool,
}

pub(super) struct Turns<'a> {
    board: Board,
    rules: Rules,
    attacker: Player,
    meter: Meter<'a>,
    steps: &'a Steps,
    known: HashMap<(Key, Turn, Allowance), Option<Win>>,
    most_known: usize,
}

impl<'a> Turns<'a> {
    pub fn new(
        board: Board,
        attacker: Player,
        meter: Meter<'a>,
        steps: &'a Steps,
        bytes: usize,
    ) -> Self {
        Turns {
            rules: board.rules,
            board,
            attacker,
            meter,
            steps,
            known: HashMap::new(),
            most_known: bytes / 256,
        }
    }

    /// The lines that `player` could complete with `stones` stones.
    fn lines(&self, player: Player, stones: u32) -> Vec<Points> {
        let mut lines = Vec::new();
        self.board
            .each_window(player, stones, |points| lines.push(points.map(usize::from).collect()));
        lines
    }

    fn reach(&self, stones: u32) -> Points {
        let mut all = Points::NONE;
        self.board.each_window(self.attacker, stones, |points| {
            points.for_each(|point| all.add(point.into()))
        });
        all
    }

    /// Whether `stones` stones can block all of `threats` that `taken` does not.
    fn can_block(
        &mut self,
        threats: &[Points],
        taken: Points,
        stones: u32,
    ) -> Result<bool, Stopped> {
        let open = threats.iter().filter(|threat| !threat.meets(taken));
        let Some(&threat) = open.min_by_key(|threat| threat.len()) else { return Ok(true) };
        // The work is exponential in the stones.
        if stones > 1 {
            self.meter.tick()?;
        }
        for point in threat.take_while(|_| stones > 0) {
            if self.can_block(threats, taken.with(point), stones - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn search(&mut self, turn: Turn, allowance: Allowance) -> Result<Option<Win>, Stopped> {
        self.meter.tick()?;
        if let Some(known) = self.known.get(&(self.board.key, turn, allowance)) {
            return Ok(known.clone());
        }
        let completion =
            self.lines(turn.player, turn.left.into()).into_iter().min_by_key(Points::len);
        let found = match (completion, turn.player == self.attacker) {
            (Some(points), true) => {
                Some(points.fold(Win { step: Step::END, line: Vec::new() }, |win, point| {
                    self.before(point as Point, win)
                }))
            }
            (Some(_), false) => None,
            (None, true) => self.attack(turn, allowance)?,
            (None, false) => self.defend(turn, allowance)?,
        };
        if self.known.len() >= self.most_known {
            self.known.clear();
        }
        self.known.insert((self.board.key, turn, allowance), found.clone());
        Ok(found)
    }

    fn before(&self, point: Point, mut win: Win) -> Win {
        win.line.insert(0, cell(point));
        Win {
            step: self.steps.add(Kind::Play, &[Token::Cell(cell(point)), Token::Step(win.step)]),
            line: win.line,
        }
    }

    pub fn after(
        &mut self,
        point: Point,
        turn: Turn,
        allowance: Allowance,
    ) -> Result<Option<Win>, Stopped> {
        let undo = self.board.play(point, turn.player);
        let turns = allowance.turns
            - u32::from(
                turn.player == self.attacker
                    && turn.left == 1
                    && allowance.turns < super::vcf::ANY_DEPTH,
            );
        let found = self.search(turn.after_stone(&self.rules), Allowance { turns, ..allowance });
        self.board.undo(point, &undo);
        found
    }

    fn attack(&mut self, turn: Turn, allowance: Allowance) -> Result<Option<Win>, Stopped> {
        let (per_turn, left) = (self.rules.stones_per_turn(), u32::from(turn.left));
        let threatening = self.reach(per_turn + left);
        if allowance.turns == 0 || threatening.is_empty() {
            return Ok(None);
        }
        // The stones of a turn can come in any order: first those that block, then those that threaten.
        let spare = if allowance.slack > 0 { 0 } else { per_turn - 1 };
        let moves =
            match self.lines(self.attacker.other(), per_turn).into_iter().min_by_key(Points::len) {
                Some(threat) => threat,
                None if self.can_block(
                    &self.lines(self.attacker, per_turn),
                    Points::NONE,
                    spare,
                )? =>
                {
                    threatening
                }
                None if allowance.wide => self.board.empties(),
                None => threatening | self.reach(2 * per_turn),
            };
        let promise = |point: Point| {
            (0..4)
                .map(|direction| self.board.prospect(point, direction, self.attacker))
                .map(|(lacks, lines)| (lines << 12) >> (2 * lacks).min(31))
                .sum::<u32>()
        };
        let mut moves: Vec<(u32, Point)> =
            moves.map(|point| (promise(point as Point), point as Point)).collect();
        moves.sort_unstable();
        for &(_, point) in moves.iter().rev() {
            if let Some(win) = self.after(point, turn, allowance)? {
                return Ok(Some(self.before(point, win)));
            }
        }
        Ok(None)
    }

    fn defend(&mut self, turn: Turn, mut allowance: Allowance) -> Result<Option<Win>, Stopped> {
        let (per_turn, left) = (self.rules.stones_per_turn(), u32::from(turn.left));
        let threats = self.lines(self.attacker, per_turn);
        let threat = threats.iter().copied().min_by_key(Points::len);
        if left >= per_turn && threat.is_none()
            || allowance.slack == 0 && self.can_block(&threats, Points::NONE, left - 1)?
        {
            return Ok(None);
        }
        allowance.slack -= u32::from(threat.is_none() && left == 1);
        // A spare stone is most likely to refute the attack where the attack would go on.
        let (replies, likely) =
            (threat.unwrap_or_else(|| self.board.empties()), self.reach(2 * per_turn));
        let (mut tokens, mut longest) = (Vec::new(), Vec::new());
        for point in (replies & likely).chain(replies - likely).map(|point| point as Point) {
            let Some(win) = self.after(point, turn, allowance)? else { return Ok(None) };
            tokens.extend([Token::Cell(cell(point)), Token::Step(win.step)]);
            if win.line.len() >= longest.len() {
                longest = [vec![cell(point)], win.line].concat();
            }
        }
        Ok((!replies.is_empty()).then(|| Win {
            step: self.steps.add(if threat.is_some() { Kind::Block } else { Kind::Each }, &tokens),
            line: longest,
        }))
    }
}
