//! A board as a picture in black and white, as books print it.

use super::view::{last_stone, status, view};
use inarow_game::notation::column_name;
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::{Cell, Game, Player};
use std::collections::HashMap;
use std::fmt::Write;

const STEP: u32 = 40;
const MARGIN: u32 = 56;
const CAPTION: u32 = 30;
const RED: &str = "#c0392b";

/// One drawn position.
#[derive(Clone, Debug)]
pub struct Figure {
    width: u32,
    height: u32,
    body: String,
}

fn escape(text: &str) -> String {
    let text = inarow_base::text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Figure {
    /// The last position of `game` with move numbers, the winning line and the forbidden points.
    /// `title` goes under the caption.
    pub fn new(game: &Game, title: Option<&str>) -> Figure {
        let position = game.position();
        let rules = position.rules();
        let (rows, cols) = view(game);
        let board = (
            2 * MARGIN + (cols.len() as u32 - 1) * STEP,
            2 * MARGIN + (rows.len() as u32 - 1) * STEP,
        );
        let (width, height) =
            (board.0.max(300), board.1 + CAPTION + if title.is_some() { 20 } else { 0 });
        let left = MARGIN + (width - board.0) / 2;
        let at = |cell: Cell| {
            (
                i64::from(left) + (i64::from(cell.col) - i64::from(cols.start)) * i64::from(STEP),
                i64::from(MARGIN) + (i64::from(cell.row) - i64::from(rows.start)) * i64::from(STEP),
            )
        };
        let shown = |cell: &Cell| rows.contains(&cell.row) && cols.contains(&cell.col);
        let ((x0, y0), (x1, y1)) =
            (at(Cell::new(rows.start, cols.start)), at(Cell::new(rows.end - 1, cols.end - 1)));

        let caption = format!(
            "{rules}: {}",
            status(position)
                .replace("A (X)", "Black")
                .replace("B (O)", "White")
                .replace("A's", "Black's")
        );
        let mut svg = format!(
            "<title>{caption}</title><rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        let label = |svg: &mut String, x: i64, y: i64, size: u32, fill: &str, text: &str| {
            let _ = writeln!(
                svg,
                "<text x=\"{x}\" y=\"{y}\" dy=\".35em\" font-size=\"{size}\" fill=\"{fill}\">{text}</text>"
            );
        };
        let mut grid = String::new();
        for row in rows.clone() {
            let y = at(Cell::new(row, cols.start)).1;
            let _ = write!(grid, "M{x0} {y}H{x1}");
            let number = (rules.rows() - row).to_string();
            label(&mut svg, x0 - 36, y, if number.len() > 3 { 9 } else { 14 }, "#555", &number);
        }
        for col in cols.clone() {
            let x = at(Cell::new(rows.start, col)).0;
            let _ = write!(grid, "M{x} {y0}V{y1}");
            label(&mut svg, x, y1 + 34, 14, "#555", &column_name(col));
        }
        let _ = writeln!(
            svg,
            "<path d=\"{grid}\" stroke=\"#444\"/><path d=\"M{x0} {y0}H{x1}V{y1}H{x0}Z\" fill=\"none\" stroke=\"#000\" stroke-width=\"2\"/>"
        );
        if rules.variant() != Variant::Custom
            && rules.rows() == rules.cols()
            && (11..=25).contains(&rules.rows())
        {
            let (far, middle) = (rules.rows() - 4, rules.rows() / 2);
            let centre = (rules.rows() % 2 == 1).then_some((middle, middle));
            for (x, y) in [(3, 3), (3, far), (far, 3), (far, far)]
                .into_iter()
                .chain(centre)
                .map(|star| at(star.into()))
            {
                let _ = writeln!(svg, "<circle cx=\"{x}\" cy=\"{y}\" r=\"3.5\"/>");
            }
        }
        let line: Vec<Cell> =
            position.winning_line().unwrap_or_default().into_iter().filter(shown).collect();
        if let (Some(&first), Some(&last)) = (line.first(), line.last()) {
            let ((x1, y1), (x2, y2)) = (at(first), at(last));
            let _ = writeln!(
                svg,
                "<path class=\"line\" d=\"M{x1} {y1}L{x2} {y2}\" stroke=\"{RED}\" stroke-opacity=\".55\" stroke-width=\"46\" stroke-linecap=\"round\"/>"
            );
        }
        for (x, y) in position.forbidden().into_iter().filter(shown).map(at) {
            let _ = writeln!(
                svg,
                "<path class=\"forbidden\" d=\"M{} {}l18 18m0 -18l-18 18\" stroke=\"{RED}\" stroke-width=\"3.5\" stroke-linecap=\"round\"/>",
                x - 9,
                y - 9
            );
        }
        let numbers: HashMap<Cell, usize> = game
            .moves()
            .iter()
            .zip(1..)
            .filter_map(|(mv, number)| Some((mv.cell()?, number)))
            .collect();
        for (player, fill, ink) in [(Player::A, "#111", "#fff"), (Player::B, "#fff", "#111")] {
            for cell in position.stones_of(player).into_iter().filter(shown) {
                let (x, y) = at(cell);
                let (rim, thickness) =
                    if last_stone(game) == Some(cell) { (RED, 3.0) } else { ("#111", 1.5) };
                let _ = write!(
                    svg,
                    "<circle cx=\"{x}\" cy=\"{y}\" r=\"18\" fill=\"{fill}\" stroke=\"{rim}\" stroke-width=\"{thickness}\"/>"
                );
                if let Some(number) = numbers.get(&cell).map(usize::to_string) {
                    label(&mut svg, x, y, (46 / number.len() as u32).min(18), ink, &number);
                }
            }
        }
        let middle = i64::from(width / 2);
        // The letters are about 0.6 em wide, and must fit the figure.
        let fitting = |text: &str, size: u32| {
            size.min(width * 16 / 10 / text.chars().count().max(1) as u32).max(6)
        };
        label(&mut svg, middle, y1 + 64, fitting(&caption, 16), "#111", &caption);
        if let Some(title) = title.map(|title| title.chars().take(100).collect::<String>()) {
            label(&mut svg, middle, y1 + 86, fitting(&title, 14), "#555", &escape(&title));
        }
        Figure { width, height, body: svg }
    }
}

/// One SVG document with the figures two abreast.
pub fn svg(figures: &[Figure]) -> String {
    let (mut body, mut width, mut height) = (String::new(), 0, 0);
    for row in figures.chunks(2) {
        let mut x = 0;
        for figure in row {
            let _ = writeln!(body, "<g transform=\"translate({x} {height})\">{}</g>", figure.body);
            x += figure.width;
        }
        width = width.max(x);
        height += row.iter().map(|figure| figure.height).max().unwrap_or(0);
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" role=\"img\">\n{body}</svg>\n"
    )
}
