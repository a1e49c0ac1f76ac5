//! Games under gravity, whose moves may be mere columns. Elsewhere such a line would be a count, a
//! title or the labels of a diagram.

use super::cursor::{Cursor, Preamble, Starved};
use super::prose::{self, Seems};
use super::{detect, diagram};
use crate::notice::NoticeKind;
use crate::record::Record;
use crate::record::extras::Extra;
use inarow_base::text::quote;
use inarow_game::columns::{self, is_falling};
use inarow_game::{Move, Rules, notation};

/// Only the first line of a file is taken for a longer count.
const LONGEST_LATER_COUNT: usize = 3;

/// What a line is.
pub(super) enum Kind {
    /// A game in columns, sound or not, whose moves take so many bytes.
    Game(usize),
    /// The names of a diagram's columns, or of a data set's.
    Labels,
    Other,
}

/// `line` ends before `next`. If it could be meant otherwise, the user is told.
pub(super) fn classify(
    cursor: &mut Cursor,
    line: &[u8],
    next: usize,
    record: &mut Record,
) -> Result<Kind, Starved> {
    let rules = record.rules;
    if is_data_header(line) {
        return Ok(Kind::Labels);
    } else if !is_columns(line, &rules) {
        return Ok(Kind::Other);
    }

    let starts_file = matches!(cursor.context.preamble, Preamble::Title | Preamble::Count);
    let may_count =
        (starts_file || line.len() <= LONGEST_LATER_COUNT) && detect::count(line).is_some();
    let is_in_order = names_each_column(line, &rules);
    let is_frame = (is_in_order || line.starts_with(b"0")) && diagram::is_frame(line);
    if (is_in_order || is_frame || may_count) && detect::diagram_follows(cursor, next)? {
        return Ok(if is_in_order { Kind::Labels } else { Kind::Other });
    }

    let mut tell = |message| cursor.notice(cursor.at, NoticeKind::PassedOver, message);
    if is_frame {
        tell(format!("passed over {} as the labels of a diagram", quote(line)));
        return Ok(Kind::Labels);
    } else if is_in_order {
        tell(format!("{} is read as a game, and not as the labels of a diagram", quote(line)));
    } else if let Some((end, score @ [_, ..])) = columns::run_and_score(line) {
        record.extras.note(Extra::Fields);
        if end == 1 && columns::names_column(&rules, score) {
            let advice = "two moves are run together, as in 45";
            tell(format!("{} is one move and a score; {advice}", quote(line)));
            return Ok(Kind::Game(end));
        }
    }
    Ok(Kind::Game(line.len()))
}

/// `a1,a2,…,g6,class`, as copies of UCI's data have it.
fn is_data_header(line: &[u8]) -> bool {
    let has =
        |part: Option<&[u8]>, name: &[u8]| part.is_some_and(|it| it.eq_ignore_ascii_case(name));
    has(line.get(..6), b"a1,a2,") && has(line.rsplit(|&byte| byte == b',').next(), b"class")
}

fn names_each_column(line: &[u8], rules: &Rules) -> bool {
    let column = |mv: Result<Move, _>| Some(mv.ok()?.cell().filter(|&cell| is_falling(cell))?.col);
    rules.cols() > 1 && notation::moves(rules, line).map(column).eq((0..rules.cols()).map(Some))
}

fn is_columns(line: &[u8], rules: &Rules) -> bool {
    let mut moves = notation::moves(rules, line);
    let is_sound = match moves.next() {
        Some(Ok(first)) if first.cell().is_some_and(is_falling) => moves.all(|mv| mv.is_ok()),
        Some(Err(_)) if line.iter().all(|byte| b"0123456789 \t,;|-+/".contains(byte)) => false,
        _ => return starts_with_run(line, rules),
    };
    let is_prose = || matches!(prose::seems(line, rules), Seems::Prose | Seems::ProseWithMoves);
    (is_sound || !is_prose() && !diagram::is_mostly_marks(line)) && !diagram::is_row(line, rules)
}

/// Whether the line is a game with words after it, such as `4453 win`, which is no title.
fn starts_with_run(line: &[u8], rules: &Rules) -> bool {
    let digits = &line[..line.iter().take_while(|byte| byte.is_ascii_digit()).count()];
    digits.len() > LONGEST_LATER_COUNT && notation::moves(rules, digits).all(|mv| mv.is_ok())
}
