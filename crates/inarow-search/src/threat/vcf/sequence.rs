//! Winning sequences of fours: storing them, replaying them, and writing them out.

use crate::threat::board::state::{Board, Shape};
use crate::threat::win::Win;
use inarow_game::geometry::{Point, Points, cell};
use inarow_game::{Cell, Player};
use inarow_proof::{Kind, Step, Steps, Token};
use std::ops::Index;

/// Room for the fours of most wins, so that a short search allocates once.
const USUAL_FOURS: usize = 16;

/// The place of a [`Sequence`] in [`Sequences`].
#[derive(Clone, Copy)]
pub struct SequenceId(u32);

/// A win by fours: its first move, and how it goes on. It branches only where a line can be closed.
#[derive(Clone, Copy)]
pub struct Sequence {
    pub attack: Point,
    /// The block on the five point, and then any that closes the line. A five has neither.
    pub defences: [Option<Defence>; 2],
}

#[derive(Clone, Copy)]
pub struct Defence {
    pub point: Point,
    /// `None` if the defence is a foul, which ends the game.
    pub rest: Option<SequenceId>,
}

impl Sequence {
    /// The stone that wins at once.
    #[inline(always)]
    pub fn five(point: Point) -> Sequence {
        Sequence { attack: point, defences: [None; 2] }
    }

    /// The defence on the five point.
    #[inline(always)]
    pub fn block(&self) -> Option<Defence> {
        self.defences[0]
    }

    #[inline(always)]
    fn defences(self) -> impl Iterator<Item = Defence> {
        self.defences.into_iter().flatten()
    }
}

/// The sequences that one search has found.
pub struct Sequences(Vec<Sequence>);

impl Index<SequenceId> for Sequences {
    type Output = Sequence;

    #[inline(always)]
    fn index(&self, id: SequenceId) -> &Sequence {
        &self.0[id.0 as usize]
    }
}

impl Sequences {
    #[inline(always)]
    pub fn new() -> Sequences {
        Sequences(Vec::with_capacity(USUAL_FOURS))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, sequence: Sequence) -> SequenceId {
        let id = SequenceId(self.0.len() as u32);
        self.0.push(sequence);
        id
    }

    /// Drops all but the first `count`.
    #[inline(always)]
    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The attacker's own moves, when each four is blocked on its five point.
    pub fn attacks(&self, id: SequenceId) -> Points {
        let ids = std::iter::successors(Some(id), |&id| self[id].block()?.rest);
        ids.map(|id| self[id].attack.into()).collect()
    }

    /// Whether a sequence from another position wins on `board` too, with `attacker` to move.
    pub fn still_wins(&self, id: SequenceId, board: &mut Board, attacker: Player) -> bool {
        let sequence = self[id];
        let attack = sequence.attack;
        if board.makes(Shape::Five, attack, attacker) {
            return true;
        }
        let Some(Defence { point: five, .. }) = sequence.block() else { return false };
        if !board.is_empty(attack) || board.is_foul(attack, attacker) {
            return false;
        }

        let undo = board.play(attack, attacker);
        let is_forcing = board.makes(Shape::Five, five, attacker)
            && !board.can_make(Shape::Five, attacker.other());
        let wins = is_forcing
            && board
                .blocks(five, attacker)
                .all(|block| self.beats(sequence, block, board, attacker));
        board.undo(attack, &undo);
        wins
    }

    /// Whether `sequence`, whose first four is on the board, has an answer to `block`.
    #[inline(always)]
    fn beats(&self, sequence: Sequence, block: Point, board: &mut Board, attacker: Player) -> bool {
        if board.is_foul(block, attacker.other()) {
            return true;
        }
        let foreseen = sequence.defences().find(|defence| defence.point == block);
        let Some(Defence { rest: Some(rest), .. }) = foreseen else { return false };

        let undo = board.play(block, attacker.other());
        let wins = self.still_wins(rest, board, attacker);
        board.undo(block, &undo);
        wins
    }

    pub fn win(&self, id: SequenceId, steps: &Steps) -> Win {
        let mut line = Vec::with_capacity(2 * USUAL_FOURS);
        self.extend_line(id, &mut line);
        Win { step: self.proof(id, steps), line }
    }

    /// Adds the moves against the longest defence, up to the stone that decides.
    pub fn extend_line(&self, id: SequenceId, line: &mut Vec<Cell>) {
        let mut next = Some(id);
        while let Some(id) = next {
            line.push(cell(self[id].attack));
            let Some(defence) = self.longest_defence(id) else { return };
            line.push(cell(defence.point));
            next = defence.rest;
        }
    }

    fn longest_defence(&self, id: SequenceId) -> Option<Defence> {
        match self[id].defences {
            [Some(block), Some(closing)] if self.length(closing) > self.length(block) => {
                Some(closing)
            }
            [block, _] => block,
        }
    }

    /// The most fours that follow `defence`.
    fn length(&self, defence: Defence) -> u32 {
        let Some(rest) = defence.rest else { return 0 };
        self[rest].defences().map(|next| 1 + self.length(next)).max().unwrap_or(0)
    }

    /// Writes the steps that prove the win, and returns the first.
    pub fn proof(&self, id: SequenceId, steps: &Steps) -> Step {
        if !steps.is_recording() {
            return Step::END;
        }
        let attack = cell(self[id].attack);
        let after_attack = self.proof_after_attack(self[id], steps);
        steps.add(Kind::Play, &[Token::Cell(attack), Token::Step(after_attack)])
    }

    fn proof_after_attack(&self, sequence: Sequence, steps: &Steps) -> Step {
        let Some(block) = sequence.block() else { return Step::END };

        let mut tokens = vec![Token::Cell(cell(block.point))];
        for Defence { point, rest } in sequence.defences() {
            if let Some(rest) = rest {
                tokens.extend([Token::Cell(cell(point)), Token::Step(self.proof(rest, steps))]);
            }
        }
        steps.add(Kind::Four, &tokens)
    }
}
