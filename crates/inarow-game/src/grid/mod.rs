//! Stone storage. The stores know where stones are and nothing of the rules.

mod lines;
mod packed;
mod sparse;
mod store;
mod tiny;

use crate::cell::{Cell, Player};
use crate::rules::Rules;
pub use lines::Lines;
pub use packed::Packed;
pub use sparse::Sparse;
pub use store::{Store, gather};
pub use tiny::Tiny;

/// The store of one position.
#[derive(Clone, Debug)]
pub enum Grid {
    Tiny(Tiny),
    Lines(Box<Lines>),
    Packed(Packed),
    Sparse(Box<Sparse>),
}

impl Grid {
    /// The fastest store for this board.
    #[inline]
    pub fn new(rules: &Rules) -> Grid {
        if Tiny::fits(rules) {
            Grid::Tiny(Tiny::default())
        } else if Lines::fits(rules) {
            Grid::Lines(Lines::new())
        } else {
            Grid::Sparse(Box::default())
        }
    }

    /// The smallest store for this board.
    pub fn compact(rules: &Rules) -> Grid {
        if !Tiny::fits(rules) && Lines::fits(rules) {
            Grid::Packed(Packed::new(rules))
        } else {
            Grid::new(rules)
        }
    }

    /// Visits the stones of `player`, in row-major order.
    #[inline]
    pub fn each_stone(&self, rules: &Rules, player: Player, visit: impl FnMut(Cell)) {
        match self {
            Grid::Tiny(tiny) => tiny.stones(rules, player).for_each(visit),
            Grid::Lines(lines) => lines.stones(player).for_each(visit),
            _ => self.stones(rules, player).into_iter().for_each(visit),
        }
    }

    /// The stones of `player`, in row-major order.
    pub fn stones(&self, rules: &Rules, player: Player) -> Vec<Cell> {
        match self {
            Grid::Lines(lines) => lines.stones(player).collect(),
            Grid::Sparse(sparse) => sparse.stones(player),
            _ => {
                with_store!(self, store => rules.cells().filter(|&cell| store.has(rules, cell, player)).collect())
            }
        }
    }
}

/// Runs `$body` on the store inside a `&Grid`, or with `mut` a `&mut Grid`, compiled once per store.
#[macro_export]
macro_rules! with_store {
    ($grid:expr, $store:ident => $body:expr) => {
        match $grid {
            $crate::grid::Grid::Tiny($store) => $body,
            $crate::grid::Grid::Packed($store) => $body,
            $crate::grid::Grid::Lines(boxed) => {
                let $store = &**boxed;
                $body
            }
            $crate::grid::Grid::Sparse(boxed) => {
                let $store = &**boxed;
                $body
            }
        }
    };
    ($grid:expr, mut $store:ident => $body:expr) => {
        match $grid {
            $crate::grid::Grid::Tiny($store) => $body,
            $crate::grid::Grid::Packed($store) => $body,
            $crate::grid::Grid::Lines(boxed) => {
                let $store = &mut **boxed;
                $body
            }
            $crate::grid::Grid::Sparse(boxed) => {
                let $store = &mut **boxed;
                $body
            }
        }
    };
}
pub use with_store;
