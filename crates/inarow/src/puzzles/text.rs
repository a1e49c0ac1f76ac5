//! Puzzles as plain text.

use super::puzzle::Puzzle;
use crate::draw;
use inarow_game::Game;
use std::fmt::Write;

/// The numbered puzzles with their boards, and then the answers. `colour` adds a terminal's colours.
pub fn text(puzzles: &[Puzzle], colour: bool) -> String {
    let mut out = String::new();
    for (number, puzzle) in (1..).zip(puzzles) {
        let board = draw::text(&Game::from(puzzle.position.clone()), colour);
        let _ = writeln!(out, "Puzzle {number}: {}\n{board}", puzzle.task());
    }
    for (number, puzzle) in (1..).zip(puzzles) {
        let notes = puzzle.explanation().into_iter().chain(puzzle.miss());
        let _ = writeln!(out, "Answer {number}: {}\n  {}", puzzle.key(), puzzle.line());
        for note in notes.chain([format!("From {}.", puzzle.origin())]) {
            let _ = writeln!(out, "  {note}");
        }
    }
    out
}
