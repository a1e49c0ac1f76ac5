//! Puzzles as a page to print.

use super::puzzle::Puzzle;
use crate::draw::{diagram, escape};
use inarow_game::Game;
use std::fmt::Write;

const STYLE: &str = include_str!("sheet.css");
/// From this size on, a diagram needs larger type.
const LARGE_SIDE: u32 = 11;

/// One HTML page that needs no other file: the numbered puzzles, six to a sheet of A4 or Letter, and
/// on new sheets their answers.
pub fn sheet(puzzles: &[Puzzle]) -> String {
    let rules = |puzzle: &Puzzle| puzzle.position.rules();
    let shared = puzzles.first().map(rules).filter(|&it| puzzles.iter().all(|p| rules(p) == it));
    let title = shared.map_or("Puzzles".into(), |rules| format!("Puzzles ({rules})"));

    let (mut problems, mut answers) = (String::new(), String::new());
    for (number, puzzle) in (1..).zip(puzzles) {
        let is_large = rules(puzzle).rows().max(rules(puzzle).cols()) >= LARGE_SIDE;
        let class = if is_large { " class=\"large\"" } else { "" };
        let game = if shared.is_some() { String::new() } else { format!(" ({})", rules(puzzle)) };
        let _ = writeln!(
            problems,
            "<figure{class}><figcaption><b>{number}</b> {}{game}</figcaption>\n{}</figure>",
            puzzle.task(),
            diagram(&Game::from(puzzle.position.clone())),
        );
        let notes = [puzzle.explanation(), puzzle.miss().into_iter().collect()].concat().join(" ");
        let _ = writeln!(
            answers,
            "<figure{class}><figcaption><b>{number}</b> {}</figcaption>\n{}\
             <p>{}</p><p>{notes}</p><p class=\"origin\">{}</p></figure>",
            puzzle.key(),
            diagram(&puzzle.solved()),
            puzzle.line(),
            escape(&puzzle.origin()),
        );
    }
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n\
         <style>\n{STYLE}</style>\n\
         <header><h1>{title}</h1><p>Find the only move that wins so soon. \
         The count includes the move that ends the game.</p></header>\n\
         <section class=\"problems\">\n{problems}</section>\n\
         <header class=\"key\"><h1>Answers</h1><p>Each shows the longest defence.</p></header>\n\
         <section class=\"answers\">\n{answers}</section>\n</html>\n"
    )
}
