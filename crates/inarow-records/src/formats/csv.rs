//! Tables with a header that names a `moves` column.
//!
//! CSV libraries guess their way past an unclosed quote, which would join a cut-off row to the next.

use super::cursor::{Column, Cursor, Header, Starved};
use super::{json, remark, text, typography};
use crate::record::Record;
use crate::record::tags::{self, outcome_named};
use inarow_game::Hint;
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Rules, notation};
use std::sync::Arc;

impl Header {
    pub(crate) fn parse(line: &[u8]) -> Option<Header> {
        let line = String::from_utf8_lossy(&typography::plain(&line[..line.len().min(64 << 10)]))
            .to_ascii_lowercase();
        if line.contains(['{', '[']) {
            return None;
        }
        b",;\t|".iter().find_map(|&separator| {
            let columns: Vec<Column> =
                line.split(char::from(separator)).map(Column::named).collect();
            (columns.iter().filter(|&&column| column == Column::Moves).count() == 1)
                .then_some(Header { separator, columns })
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }
}

impl Column {
    fn named(name: &str) -> Column {
        match &name.trim().trim_matches('"').trim().replace([' ', '-'], "_")[..] {
            "moves" => Column::Moves,
            "winner" => Column::Winner,
            "id" | "game_id" | "gameid" => Column::Id,
            "game" => Column::Game,
            "size" | "board_size" => Column::Size,
            "rule" | "rules" => Column::Rule,
            name => {
                tags::USUAL.into_iter().find(|&tag| tag == name).map_or(Column::Other, Column::Tag)
            }
        }
    }
}

pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    if cursor.context.skipping {
        cursor.skip_line();
    }
    loop {
        record.offset = cursor.at;
        let (line, next) = cursor.line_at(cursor.at)?.ok_or(Starved)?;
        let header = cursor.context.header.take();
        // Files that were joined repeat the header.
        let numbered = line.first().is_some_and(u8::is_ascii_digit) && header.is_some();
        if let Some(found) = (!numbered).then(|| Header::parse(line)).flatten() {
            cursor.context.header = Some(Arc::new(found));
        } else if let Some(header) = header {
            let blank = line.iter().all(|byte| b" \t\r,;|\"-:".contains(byte))
                || remark::is_remark(line) && !line.contains(&header.separator);
            let row =
                if blank { Ok(false) } else { read_row(cursor, &header, record).map(|()| true) };
            cursor.context.header = Some(header);
            if row? {
                return Ok(());
            }
        } else if notation::count_cells(line, &record.rules) > 1 {
            cursor.at = next;
            record.note(Err(Error::syntax("no header above this row names a `moves` column")));
            return Ok(());
        }
        cursor.at = next;
    }
}

fn read_row(cursor: &mut Cursor, header: &Header, record: &mut Record) -> Result<(), Starved> {
    let (mut at, mut moves, mut count) = (cursor.at, None, 0);
    let mut size = None;
    loop {
        let Some((value, end)) = field(cursor, at, header.separator)? else {
            record.error = Some(Error::syntax("the row is cut off: a quote is never closed"));
            cursor.skip_line();
            return Ok(());
        };
        match header.columns.get(count) {
            Some(Column::Moves) => moves = Some(value),
            Some(Column::Winner) => {
                record.recorded = outcome_named(&String::from_utf8_lossy(value))
            }
            Some(Column::Id) => record.set_written_id(value),
            Some(column @ (Column::Game | Column::Rule))
                if !value.is_empty() && cursor.options.force_game.is_none() =>
            {
                let name = String::from_utf8_lossy(value);
                let numbered = name
                    .parse()
                    .ok()
                    .and_then(Rules::of_gomocup)
                    .filter(|_| *column == Column::Rule);
                match numbered.map_or_else(|| name.parse(), Ok) {
                    Ok(rules) => record.rules = rules,
                    Err(error) if *column == Column::Rule => {
                        record.note(Err(error.within("`rule`").with_hint(Hint::ForceGame)))
                    }
                    Err(_) => {}
                }
            }
            Some(Column::Size) if !value.is_empty() && cursor.options.force_game.is_none() => {
                size = Some(value)
            }
            Some(&Column::Tag(tag)) => record.tags.set(tag, value),
            None if !value.is_empty() => record.note(Err(Error::syntax(
                "the row has more fields than the header: put the moves in quotes",
            ))),
            _ => {}
        }
        (at, count) = (end + 1, count + 1);
        if cursor.text.get(end) != Some(&header.separator) {
            break;
        }
    }
    cursor.at = at.min(cursor.text.len());
    if let Some(size) = size {
        let resized = match inarow_base::text::numbers(&String::from_utf8_lossy(size), &['x', 'X'])
            .as_deref()
        {
            Some(&[side]) => record.rules.resized(side, side),
            Some(&[rows, cols]) => record.rules.resized(rows, cols),
            _ => Err(Error::syntax(format!(
                "{} is not a board size",
                inarow_base::text::quote(size)
            ))),
        };
        // A size alone must not turn a Gomoku table into 15 in a row.
        let sized = record.rules != Rules::CLASSIC || cursor.options.game.is_some();
        let resized = resized.and_then(|rules| match sized || rules == Rules::CLASSIC {
            true => Ok(rules),
            false => Err(Error::new(ErrorKind::Ambiguous, "the row gives a size but no rule")
                .with_hint(Hint::Rule)),
        });
        let resized = resized.map(|rules| record.rules = rules);
        record.note(resized);
    }
    let whole = header.columns.get(count - 1) != Some(&Column::Moves) || count == header.width();
    let read = match moves.filter(|_| whole) {
        Some(moves) if moves.starts_with(b"[") => json::read_text(
            &String::from_utf8_lossy(moves).replace("\"\"", "\"").into_bytes(),
            record,
        ),
        Some(moves) => text::read_moves(&typography::plain(moves), record),
        None => Err(Error::syntax(format!(
            "the row is cut off: it has {count} of the header's {} fields",
            header.width()
        ))),
    };
    record.note(read);
    Ok(())
}

/// The field at `at` without its quotes, and where it ends; `None` if its quotes do not match.
fn field<'a>(
    cursor: &Cursor<'a>,
    at: usize,
    separator: u8,
) -> Result<Option<(&'a [u8], usize)>, Starved> {
    let text = cursor.text;
    let end_from = |at: usize| match memchr::memchr2(separator, b'\n', &text[at..]) {
        None if !cursor.last => Err(Starved),
        found => Ok(found.map_or(text.len(), |length| at + length)),
    };
    let open = at + text[at..].iter().take_while(|&&byte| byte == b' ').count();
    if text.get(open) != Some(&b'"') {
        return end_from(at).map(|end| Some((text[at..end].trim_ascii(), end)));
    }
    let mut close = open + 1;
    loop {
        let Some(length) = memchr::memchr(b'"', &text[close..]) else {
            return if cursor.last { Ok(None) } else { Err(Starved) };
        };
        close += length;
        if text.get(close + 1) != Some(&b'"') {
            let end = end_from(close)?;
            return Ok(text[close + 1..end]
                .trim_ascii()
                .is_empty()
                .then(|| (text[open + 1..close].trim_ascii(), end)));
        }
        close += 2;
    }
}
