//! A game as a line of the solver's positions. A position's index is the number of moves before it.

use crate::solve::advisers;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::{Cell, Game, Move, Player, Value};
use inarow_search::solver::{Id, Problem, Solver};
use std::ops::Index;

pub struct History<'a> {
    pub solver: Solver,
    /// One more than there are moves.
    pub ids: Vec<Id>,
    pub moves: &'a [Move],
    /// So many of the first moves belong to an opening protocol.
    pub unjudged: usize,
}

impl Index<usize> for History<'_> {
    type Output = Problem;

    fn index(&self, index: usize) -> &Problem {
        &self.solver[self.ids[index]]
    }
}

impl History<'_> {
    pub fn of(game: &Game, unjudged: usize, bytes: usize) -> History<'_> {
        let mut solver = Solver::new(game.at(0).position(), advisers(), bytes).with_openings();
        let mut ids = vec![Id::ROOT];
        for (index, played) in game.moves().iter().enumerate() {
            // A record may let the winner finish the turn.
            ids.push(
                match played.cell().filter(|_| solver[ids[index]].position.turn().is_some()) {
                    Some(cell) => solver.after(ids[index], cell),
                    None => solver.add(game.at(index + 1).position().clone()),
                },
            );
        }
        History { solver, ids, moves: game.moves(), unjudged }
    }

    /// The stone that was played in a position, if any.
    pub fn played(&self, index: usize) -> Option<Cell> {
        self.moves.get(index)?.cell()
    }

    /// The legal moves of a position, but for the one that was played and its mirror images.
    pub fn alternatives(&self, index: usize) -> Vec<Cell> {
        let position = &self[index].position;
        let (rules, symmetries) = (position.rules(), keeping(position));
        let image = |cell| first_image(&symmetries, &rules, cell);

        let played = self.played(index).map(image);
        position.legal_moves().filter(|&cell| Some(image(cell)) != played).collect()
    }

    /// Whether a move in a position is proven to lose.
    pub fn loses(&self, index: usize, cell: Cell) -> bool {
        self.solver.value_of_move(self.ids[index], cell) == Value::Loss
    }

    /// The indices of the positions in which a move was to be chosen freely, and was.
    pub fn choices(&self) -> impl DoubleEndedIterator<Item = usize> {
        (self.unjudged..self.moves.len()).filter(|&index| self[index].position.turn().is_some())
    }

    /// Who is to move in a position, or would be if the game were not over.
    pub fn mover(&self, index: usize) -> Player {
        self[index].position.mover()
    }

    pub fn is_won(&self, index: usize, player: Player) -> bool {
        index < self.ids.len() && self[index].winner() == Some(player)
    }

    /// Whether the move played in a position is proven to lose, and the position itself is not.
    pub fn allows_win(&self, index: usize) -> bool {
        let opponent = self.mover(index).other();
        self.is_won(index + 1, opponent) && !self.is_won(index, opponent)
    }

    /// Who wins at the end, and the first position of the unbroken run in which that is proven.
    /// Within an opening the solver's moves may not be allowed.
    pub fn final_win(&self) -> Option<(Player, usize)> {
        let winner = self[self.moves.len()].winner()?;
        let won =
            (self.unjudged..self.ids.len()).rev().take_while(|&index| self.is_won(index, winner));
        Some((winner, won.last()?))
    }
}
