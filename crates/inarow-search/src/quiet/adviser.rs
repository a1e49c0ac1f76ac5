//! What the search asks of the engine. No answer can change a verdict, only the time that it takes.

use inarow_base::budget::Meter;
use inarow_game::geometry::Point;
use inarow_game::{Position, Rules};
use std::panic::{RefUnwindSafe, UnwindSafe};

/// A move to try.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub point: Point,
    /// A guess at the work of proving that it wins, in nodes of threat search.
    pub cost: f32,
}

/// One thread's adviser. The moves that it is given are legal, and there is at least one. Its
/// searches end when their `meter` says so.
pub trait Adviser: Send {
    /// The one of `moves` whose win looks easiest to prove.
    fn easiest(&mut self, position: &Position, moves: &[Point], meter: Meter) -> Advice;

    /// A second opinion: the one that is likeliest to win at all. `None` if `easiest` goes by that.
    fn surest(&mut self, position: &Position, moves: &[Point], meter: Meter) -> Option<Advice>;

    /// Puts the likeliest of `moves` first.
    fn sort(&mut self, position: &Position, moves: &mut [Point]);

    /// The odds of the side to move, with the best of `moves`.
    fn odds(&mut self, position: &Position, moves: &[Point], meter: Meter) -> f32;
}

/// The advisers of one search, with what they remember.
pub trait Advisers: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Advisers for so many threads. They may grow their table to `entries`, within `bytes`.
    fn lend(
        &mut self,
        rules: Rules,
        threads: usize,
        entries: u64,
        bytes: usize,
    ) -> Vec<Box<dyn Adviser + '_>>;
}
