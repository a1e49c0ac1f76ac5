//! A game as the list of its positions. A position's index is the number of moves before it.

use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Game, Move, Player, Position};

pub struct History<'a> {
    /// One more than there are moves.
    pub positions: Vec<Position>,
    pub moves: &'a [Move],
}

impl History<'_> {
    pub fn of(game: &Game) -> History<'_> {
        let mut earlier = game.clone();
        let mut positions = vec![earlier.position().clone()];
        while earlier.undo().is_some() {
            positions.push(earlier.position().clone());
        }
        positions.reverse();
        History { positions, moves: game.moves() }
    }

    /// The stone that was played in a position, if any.
    pub fn played(&self, index: usize) -> Option<Cell> {
        self.moves.get(index)?.cell()
    }

    /// The legal moves of a position, but for the one that was played and its mirror images.
    pub fn alternatives(&self, index: usize) -> Vec<Cell> {
        let position = &self.positions[index];
        let rules = position.rules();
        let symmetries =
            if Theorems::of(&rules).symmetry() { keeping(position) } else { Vec::new() };
        let image = |cell| first_image(&symmetries, &rules, cell);

        let played = self.played(index).map(image);
        position.legal_moves().filter(|&cell| Some(image(cell)) != played).collect()
    }

    /// The indices of the positions in which a move was to be chosen, and was.
    pub fn choices(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.moves.len()).filter(|&index| self.positions[index].turn().is_some())
    }

    /// Who is to move in a position, or would be if the game were not over.
    pub fn mover(&self, index: usize) -> Player {
        self.positions[index].mover()
    }
}
