//! Which real cell each imagined one stands for. A mirror image or a swap changes that, and leaves
//! the imagined board as the proof expects it.

use crate::check::family::Set;
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::{Cell, Rules};

#[derive(Clone)]
pub(super) struct Renaming {
    rules: Rules,
    /// For each imagined place.
    real: Vec<Cell>,
}

impl Renaming {
    pub fn new(rules: Rules) -> Renaming {
        Renaming { rules, real: rules.cells().collect() }
    }

    pub fn real(&self, place: usize) -> Cell {
        self.real[place]
    }

    /// The place that stands for `cell`, which is on the board.
    pub fn imagined(&self, cell: Cell) -> usize {
        self.real.iter().position(|&real| real == cell).expect("every cell has a name")
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        self.real.swap(one, other);
    }

    /// Calls each of `places` by its image, which must be among them. The others keep their names.
    pub fn mirror<const N: usize>(&mut self, symmetry: Symmetry, places: Set<N>) {
        let before = self.real.clone();
        for place in places {
            self.real[image_of(&self.rules, symmetry, place)] = before[place];
        }
    }
}

pub(super) fn image_of(rules: &Rules, symmetry: Symmetry, place: usize) -> usize {
    rules.index(symmetry.apply(rules, rules.cell_at(place)))
}
