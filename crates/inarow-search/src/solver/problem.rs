//! A position to solve, and what is proven about it so far.

use crate::exact::Answer;
use crate::quiet::Tree;
use crate::threat::Win;
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Player, Position, Value};
use inarow_proof::{Claim, Step};
use serde::{Deserialize, Serialize};

/// The threat search that a player has yet to finish. The cheaper comes first.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum ThreatStage {
    Likely,
    AfterAnyMove,
    Exhausted,
}

/// The search for one player's win, by threats and by quiet moves.
#[derive(Serialize, Deserialize)]
pub(super) struct Pursuit {
    pub stage: ThreatStage,
    /// The most nodes that were too few for that stage.
    pub failed_nodes: u64,
    pub tree: Tree,
}

/// What a checkpoint holds of a problem: a change to its fields needs a new version of that.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    /// Whether A, and B, can force a win.
    pub answers: [Option<Answer>; 2],
    pub pursuits: [Pursuit; 2],
    /// The moves of a win that the exact search did not find.
    pub winning_line: Option<Vec<Cell>>,
}

pub struct Problem {
    pub(super) position: Position,
    pub(super) progress: Progress,
    /// The engine's odds for the side to move, and the work that they took.
    pub(super) odds: Option<(f32, u64)>,
    /// Its number in the checkpoint, if it is saved.
    pub(super) number: Option<usize>,
}

impl Problem {
    /// A problem of which nothing is known, unless the game is over.
    pub fn new(position: Position) -> Problem {
        let answer = |player| match position.outcome() {
            Outcome::Pending => None,
            outcome => {
                Some(Answer { wins: outcome == Outcome::Win(player), best: None, step: Step::END })
            }
        };
        let pursuit = |player| Pursuit {
            stage: ThreatStage::Likely,
            failed_nodes: 0,
            tree: Tree::new(player == position.mover()),
        };
        let progress = Progress {
            answers: [Player::A, Player::B].map(answer),
            pursuits: [Player::A, Player::B].map(pursuit),
            winning_line: None,
        };
        Problem { position, progress, odds: None, number: None }
    }

    pub(super) fn record_win(&mut self, winner: Player, Win { step, line }: Win) {
        let best = line.first().copied();
        self.progress.answers[winner.index()] = Some(Answer { wins: true, best, step });
        self.progress.winning_line = Some(line);
    }

    /// Takes a win that follows from another problem's, and has no certificate of its own.
    pub(super) fn inherit_win(&mut self, winner: Player) {
        let answer = Answer { wins: true, best: None, step: Step::END };
        self.progress.answers[winner.index()].get_or_insert(answer);
    }

    /// Whether `player` can force a win, if that is known.
    pub fn wins(&self, player: Player) -> Option<bool> {
        match self.winner() {
            Some(winner) => Some(winner == player),
            None => self.answer(player).map(|answer| answer.wins),
        }
    }

    /// The least and the most that `player` can get.
    pub fn bounds(&self, player: Player) -> (Value, Value) {
        (self.lower_bound(player), self.lower_bound(player.other()).opposite())
    }

    /// The value for `player`, which is unknown until the bounds meet.
    pub fn value(&self, player: Player) -> Value {
        let (least, most) = self.bounds(player);
        if least == most { least } else { Value::Unknown }
    }

    /// A move that gets the side to move its lower bound.
    pub fn best(&self) -> Option<Cell> {
        let mover = self.position.turn()?;
        if let Some(line) = &self.progress.winning_line {
            return line.first().copied();
        }
        let attack = self.answer(mover).filter(|answer| answer.wins);
        let answer = attack.or(self.answer(mover.other()))?;

        // An answer names no move where any will do, and may name a foul where all moves lose.
        let named = answer.best.filter(|&cell| self.position.is_legal(cell));
        named.or_else(|| self.position.central_move())
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.value(self.position.mover()) != Value::Unknown
    }

    pub(super) fn answer(&self, attacker: Player) -> Option<Answer> {
        self.progress.answers[attacker.index()]
    }

    pub(super) fn winner(&self) -> Option<Player> {
        let wins = |&player: &Player| self.answer(player).is_some_and(|answer| answer.wins);
        [Player::A, Player::B].into_iter().find(wins)
    }

    fn lower_bound(&self, player: Player) -> Value {
        if self.wins(player) == Some(true) {
            Value::Win
        } else if self.wins(player.other()) == Some(false) {
            Value::Draw
        } else {
            Value::Loss
        }
    }

    /// What a certificate must show: that the winner wins, or that neither player does.
    pub(super) fn claims(&self) -> Vec<Claim> {
        let claim = |attacker| {
            self.answer(attacker).map(|Answer { wins, step, .. }| Claim { attacker, wins, step })
        };
        match self.winner() {
            Some(winner) => claim(winner).into_iter().collect(),
            None => [Player::A, Player::B].into_iter().filter_map(claim).collect(),
        }
    }
}
