//! Thinking on the opponent's time. It only fills the engine's table, so a wrong guess costs nothing.

use inarow::{Engine, Limits, Position, Watch};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The engine shares a move's time among its searches, so it needs one. Each try has twice the last.
const FIRST_TIME: Duration = Duration::from_millis(250);

/// Searches for the opponent's move until `watch` stops it. Where a move is forced or proven, it
/// goes on after that move, and so may come to the end of the game.
pub fn ponder(engine: &mut Engine, mut position: Position, mut limits: Limits, watch: &Arc<Watch>) {
    (limits.nodes, limits.watch) = (None, Some(Arc::clone(watch)));
    let mut time = FIRST_TIME;
    while !watch.is_stopped() {
        limits.time = Some(time);
        let started = Instant::now();
        let Ok(Some(cell)) = engine.choose(&position, &limits) else { return };
        let is_sure = started.elapsed() < time / 4;
        if !is_sure {
            time *= 2;
        } else if position.play(cell).is_err() {
            return;
        }
    }
}
