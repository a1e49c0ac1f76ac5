//! A board as text.

use super::view::{last_stone, status, view};
use inarow_game::notation::column_name;
use inarow_game::prelude::*;
use inarow_game::{Cell, Game, Player};
use std::collections::BTreeMap;
use std::fmt::Write;

/// The last position of `game` with coordinates and a caption. `(X)` is the last move, and `[X]`
/// a stone of the winning line. `colour` adds a terminal's colours.
pub fn text(game: &Game, colour: bool) -> String {
    text_with_variation(game, &[], colour)
}

/// The same, with the moves of `variation` shown by the numbers that they would have in the game.
pub(crate) fn text_with_variation(game: &Game, variation: &[Cell], colour: bool) -> String {
    let position = game.position();
    let rules = position.rules();
    let (rows, cols) = view(game);
    let line = position.winning_line().unwrap_or_default();
    let forbidden = position.forbidden();
    let last = last_stone(game);
    let margin = (rules.rows() - rows.start).to_string().len();
    let numbered = numbered_stones(game, variation);
    let longest_number = numbered.values().map(|(number, _)| number.len()).max().unwrap_or(0);
    let width = (column_name(cols.end - 1).len().max(longest_number) + 1).max(3);
    let paint =
        |code: &str, text: String| if colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text };

    let labels: String = cols.clone().map(|col| format!("{:^width$}", column_name(col))).collect();
    let mut out = format!("{:margin$} {}\n", "", paint("2", labels.trim_end().into()));
    // A rack has walls, a floor, and the numbers of its columns.
    let wall = if rules.has_gravity() { '|' } else { ' ' };
    for row in rows.clone() {
        let mut text = paint("2", format!("{:margin$}{wall}", rules.rows() - row));
        for cell in cols.clone().map(|col| Cell::new(row, col)) {
            let (mark, code) = match (numbered.get(&cell), position.get(cell)) {
                (Some((number, owner)), _) => (&number[..], colour_code(*owner)),
                (_, Some(Player::A)) => ("X", colour_code(Player::A)),
                (_, Some(Player::B)) => ("O", colour_code(Player::B)),
                _ if forbidden.binary_search(&cell).is_ok() => ("!", "33"),
                _ => (".", "2"),
            };
            let drawn = match (line.binary_search(&cell).is_ok(), last == Some(cell)) {
                (_, true) => format!("({mark})"),
                (true, _) => format!("[{mark}]"),
                _ => mark.into(),
            };
            text += &paint(code, format!("{drawn:^width$}"));
        }
        if rules.has_gravity() {
            text += &paint("2", wall.into());
        }
        let _ = writeln!(out, "{}", text.trim_end());
    }
    if rules.has_gravity() {
        let floor = format!("{:margin$}+{}+", "", "-".repeat(width * cols.len()));
        let numbers: String = cols.clone().map(|col| format!("{:^width$}", col + 1)).collect();
        let numbers = format!("{:margin$} {}", "", numbers.trim_end());
        let _ = writeln!(out, "{}\n{}", paint("2", floor), paint("2", numbers));
    }
    let _ = write!(out, "{rules}: {}", status(position));
    if let [first, .., end] = line[..] {
        let _ = write!(out, " with {}-{}", rules.name(first), rules.name(end));
    }
    if let Some(mv) = game.moves().last() {
        let _ = write!(
            out,
            "; move {} was {}",
            game.moves().len(),
            mv.cell().map_or("a pass".into(), |cell| rules.name(cell))
        );
    }
    if !forbidden.is_empty() {
        let _ = write!(
            out,
            "; forbidden (!): {}",
            forbidden.iter().map(|&cell| rules.name(cell)).collect::<Vec<_>>().join(" ")
        );
    }
    if rows.len() as u64 * (cols.len() as u64) < rules.area() {
        out += "; only part of the board is shown";
    }
    out + "\n"
}

fn numbered_stones(game: &Game, variation: &[Cell]) -> BTreeMap<Cell, (String, Player)> {
    let mut position = game.position().clone();
    let mut stones = BTreeMap::new();
    for (ply, &cell) in (game.moves().len() + 1..).zip(variation) {
        stones.insert(cell, (ply.to_string(), position.mover()));
        position = position.after(cell);
    }
    stones
}

fn colour_code(player: Player) -> &'static str {
    match player {
        Player::A => "1;31",
        Player::B => "1;36",
    }
}
