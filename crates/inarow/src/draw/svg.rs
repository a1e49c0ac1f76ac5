//! A board as a picture: stones as books print them, the marks of tic-tac-toe, or discs in a rack.

use super::canvas::Canvas;
use super::view::status;
use inarow_game::prelude::*;
use inarow_game::rules::Preset;
use inarow_game::{Cell, Game, Rules};
use inarow_records::Mark;
use std::fmt::Write;

const CAPTION: u32 = 30;
const TITLE: u32 = 20;

/// One drawn position.
#[derive(Clone, Debug)]
pub struct Figure {
    width: u32,
    height: u32,
    body: String,
}

/// What a figure shows besides its position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Annotations {
    /// How the game stands, if the board does not tell: "White wins by resignation".
    pub status: Option<String>,
    /// A line under the caption.
    pub title: Option<String>,
    /// As [`Tree::marks`](crate::Tree::marks).
    pub marks: Vec<(Cell, Mark)>,
    /// As [`Tree::labels`](crate::Tree::labels).
    pub labels: Vec<(Cell, String)>,
}

pub(crate) fn escape(text: &str) -> String {
    let text = inarow_base::text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Figure {
    /// The last position of `game` with move numbers, the winning line and the forbidden points.
    /// `title` goes under the caption.
    pub fn new(game: &Game, title: Option<&str>) -> Figure {
        let title = title.map(String::from);
        Figure::annotated(game, &Annotations { title, ..Annotations::default() })
    }

    /// The same with marks and labels, which take the place of their stones' numbers.
    pub fn annotated(game: &Game, annotations: &Annotations) -> Figure {
        let Annotations { status: given_status, title, marks, labels } = annotations;
        let signed = marks.iter().map(|it| it.0).chain(labels.iter().map(|it| it.0)).collect();
        let (position, mut canvas) = (game.position(), Canvas::new(game, signed));
        let width = canvas.width;
        let height = canvas.height + CAPTION + if title.is_some() { TITLE } else { 0 };

        let [a, b] = canvas.look.names;
        let status = status(position).replace("A (X)", a).replace("B (O)", b);
        let status = given_status.as_deref().map_or(status.replace("A's", "Black's"), escape);
        let caption = format!("{}: {status}", position.rules());
        canvas.svg = format!(
            "<title>{caption}</title><rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        draw_position(&mut canvas, position.rules());
        canvas.forbidden_points();
        marks.iter().for_each(|&(cell, mark)| canvas.mark(cell, mark));
        for (cell, label) in labels {
            canvas.sign(*cell, &escape(label), label.chars().count());
        }

        let (middle, [_, (_, bottom)]) = (i64::from(width / 2), canvas.corners());
        // The letters are about 0.6 em wide, and must fit the figure.
        let fitting = |text: &str, size: u32| {
            size.min(width * 16 / 10 / text.chars().count().max(1) as u32).max(6)
        };
        canvas.label((middle, bottom + 64), fitting(&caption, 16), "#111", &caption);
        if let Some(title) = title.as_ref().map(|title| title.chars().take(100).collect::<String>())
        {
            canvas.label((middle, bottom + 86), fitting(&title, 14), "#555", &escape(&title));
        }
        Figure { width, height, body: canvas.svg }
    }
}

fn draw_position(canvas: &mut Canvas, rules: Rules) {
    canvas.coordinates();
    let has_marks = rules.preset() == Some(Preset::TicTacToe);
    if rules.has_gravity() {
        canvas.rack();
    } else if has_marks {
        canvas.squares();
    } else {
        canvas.grid();
    }
    canvas.winning_line();
    if has_marks {
        canvas.marks();
    } else {
        canvas.pieces();
    }
}

/// The board alone, as an element of HTML that its style sizes. As in a book, it shows no forbidden points.
pub(crate) fn diagram(game: &Game) -> String {
    /// From the outer cells to the far side of their coordinates, and of their stones.
    const LABELLED: i64 = 48;
    const PLAIN: i64 = 26;

    let (rules, mut canvas) = (game.position().rules(), Canvas::new(game, Vec::new()));
    draw_position(&mut canvas, rules);
    let [(left, top), (right, bottom)] = canvas.corners();
    let (x, y) = (left - LABELLED, top - if rules.has_gravity() { LABELLED } else { PLAIN });
    let (width, height) = (right + PLAIN - x, bottom + LABELLED - y);
    format!(
        "<svg viewBox=\"{x} {y} {width} {height}\" text-anchor=\"middle\" role=\"img\" \
         aria-label=\"The board\">\n{}</svg>",
        canvas.svg
    )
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
