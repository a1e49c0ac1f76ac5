//! Crowded positions, and random proofs of their wins, which plain minimax guides.

use super::definition::{Cells, MANUAL, Win, passed, with_stones};
use crate::naive::{DIRECTIONS, Minimax, Naive, along, point};
use fastrand::Rng;
use inarow::{Cell, Outcome, Player, Rules};

/// By the stones of a turn. A quiet win takes four turns.
const MOST_EMPTY_CELLS: [usize; 2] = [8, 10];

/// A nearly full board on which unfinished rows of both sides cross, close and lengthen each other.
pub fn crowded_position(rules: Rules, rng: &mut Rng) -> Naive {
    loop {
        let mut board = Naive::new(rules);
        for cell in board.all() {
            let stripe = (cell.col / 2 + cell.row) as usize;
            board.set(point(cell), Some([Player::A, Player::B][stripe % 2]));
        }
        for _ in 0..rng.u8(3..8) {
            add_row(&mut board, rng);
        }

        (board.turn, board.left) = (random_side(rng), rules.stones_per_turn());
        let has_ended = board.has_line(Player::A) || board.has_line(Player::B);
        let most = MOST_EMPTY_CELLS[board.left as usize - 1];
        if !has_ended && (4..=most).contains(&board.empties().len()) {
            return board;
        }
    }
}

pub fn random_side(rng: &mut Rng) -> Player {
    if rng.bool() { Player::A } else { Player::B }
}

/// Lays a row with gaps, which passes through an empty cell or ends at one.
fn add_row(board: &mut Naive, rng: &mut Rng) {
    let k = board.rules.k() as i32;
    let (first, direction) = loop {
        let anchor = rng.choice(board.empties()).or_else(|| rng.choice(board.all())).unwrap();
        let direction = rng.choice(DIRECTIONS).unwrap();
        let first = along(point(anchor), direction, -rng.i32(-1..=k));
        if board.at(first).and(board.at(along(first, direction, k - 1))).is_some() {
            break (first, direction);
        }
    };

    let (player, gaps) = (random_side(rng), board.rules.stones_per_turn());
    for steps in -1..=k {
        let at = along(first, direction, steps);
        let stones = match steps {
            _ if board.at(at).flatten().is_none() => continue,
            _ if steps == -1 || steps == k => [player, player.other(), player.other()],
            _ => [player; 3],
        };
        board.set(at, rng.choice(stones).filter(|_| rng.u32(..5) >= gaps));
    }
}

pub struct Prover<'a> {
    pub minimax: Minimax,
    pub rng: &'a mut Rng,
}

impl Prover<'_> {
    pub fn wins(&mut self, board: &Naive, player: Player) -> bool {
        self.minimax.outcome(board) == Outcome::Win(player)
    }

    /// A proof for the side to move, which must be able to win. It sometimes takes its time.
    pub fn attack(&mut self, board: &Naive) -> Win {
        let mut cells = board.empties();
        cells.retain(|&cell| self.wins(&board.after(cell), board.turn));
        self.rng.shuffle(&mut cells);

        let at_once = cells.iter().find(|&&cell| board.wins_at(point(cell), board.turn));
        let cell = *at_once.filter(|_| self.rng.u8(..3) != 0).unwrap_or(&cells[0]);
        Win::Play(cell, Box::new(self.prove(&board.after(cell), board.turn)))
    }

    /// A proof for `prover`, whichever side is to move.
    fn prove(&mut self, board: &Naive, prover: Player) -> Win {
        match board.outcome {
            Outcome::Pending if board.turn == prover => self.attack(board),
            Outcome::Pending => self.meet_moves(board),
            _ => Win::Over,
        }
    }

    /// A proof against the side to move, which must be lost.
    pub fn meet_moves(&mut self, board: &Naive) -> Win {
        let (prover, mut open) = (board.turn.other(), board.empties());

        let fours: Vec<_> = open.iter().filter(|&&at| board.wins_at(point(at), prover)).collect();
        if board.rules.stones_per_turn() == 2 {
            let line = self.rng.choice(board.gaps(prover, 2));
            if let Some(line) = line.filter(|_| self.rng.u8(..4) != 0) {
                return Win::Block(self.answers(board, line));
            }
        } else if let Some(&threat) = self.rng.choice(fours).filter(|_| self.rng.u8(..3) != 0) {
            let closes =
                |cell| !with_stones(board, &[cell], board.turn).wins_at(point(threat), prover);
            open.retain(|&cell| cell == threat || closes(cell));
            return Win::Four(threat, self.answers(board, open));
        }

        let mut threats = Vec::new();
        if self.wins(&passed(board), prover) {
            for _ in 0..self.rng.choice([0, 1, 1, 1, 2, 2]).unwrap() {
                let threat = self.prove(&passed(board), prover);
                let inner: Cells = MANUAL.zones(&threat, &passed(board)).inner;
                open.retain(|cell| inner.contains(cell));
                threats.push(threat);
            }
        }
        Win::Threats(threats, self.answers(board, open))
    }

    fn answers(&mut self, board: &Naive, moves: Vec<Cell>) -> Vec<(Cell, Win)> {
        let mut answer = |cell| self.prove(&board.after(cell), board.turn.other());
        moves.into_iter().map(|cell| (cell, answer(cell))).collect()
    }
}
