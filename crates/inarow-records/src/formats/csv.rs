//! The rows of a table whose header names a `moves` column.
//!
//! CSV libraries guess their way past an unclosed quote, which would join a cut-off row to the next.

use super::columns::{self, Column, GameFields, Header};
use super::csv_line::{is_cells, is_empty_row};
use super::cursor::{Cursor, Preamble, Starved};
use super::{detect, json, seam, stated, text, typography};
use crate::notice::NoticeKind;
use crate::options::{Format, ReadOptions};
use crate::record::Record;
use crate::record::extras::Extra;
use crate::record::tags::outcome_named;
use inarow_base::decode::BOM;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Error, Rules};
use std::sync::Arc;

/// So far into a row's last field is another file looked for.
const LONGEST_JOINED_FIELD: usize = 64;

/// Reads the row at the cursor. False if it is empty.
pub(crate) fn read_row(cursor: &mut Cursor, record: &mut Record) -> Result<bool, Starved> {
    if !cursor.text[cursor.at].is_ascii_alphanumeric()
        && let Some((line, next)) = cursor.line_at(cursor.at)?
        && is_empty_row(line)
    {
        cursor.at = next;
        return Ok(false);
    }
    let Some(mut header) = cursor.context.header.take() else { return Ok(false) };
    let read =
        Row::scan(cursor, &header, record).map(|row| row.finish(cursor, &mut header, record));
    cursor.context.header = Some(header).filter(|_| !matches!(read, Ok(true)));
    read?;
    (cursor.context.format, cursor.context.preamble) = (Some(Format::Csv), Preamble::Over);
    Ok(true)
}

#[derive(Default)]
struct Row<'a> {
    game: GameFields<'a>,
    moves: Option<&'a [u8]>,
    fields: usize,
    /// Where the text after it starts.
    end: usize,
    /// Whether that is another file, on the same line.
    is_joined: bool,
}

impl<'a> Row<'a> {
    fn scan(cursor: &Cursor<'a>, header: &Header, record: &mut Record) -> Result<Row<'a>, Starved> {
        let mut row = Row { end: cursor.at, ..Row::default() };
        loop {
            let column = header.columns.get(row.fields).copied();
            let is_last = row.fields + 1 == header.columns.len();
            let Some(mut field) = Field::at(cursor, row.end, header.separator)? else {
                return row.with_open_quote(cursor, record);
            };
            if is_last && let Some(seam) = field.seam(cursor, header)? {
                field.end = seam;
                row.is_joined = true;
            } else if !cursor.text[field.after_quote.unwrap_or(field.end)..field.end]
                .trim_ascii()
                .is_empty()
            {
                return row.with_open_quote(cursor, record);
            }

            row.take(column, field.value(cursor.text), record);
            row.end = cursor.text.len().min(field.end + usize::from(!row.is_joined));
            if row.is_joined || cursor.text.get(field.end) != Some(&header.separator) {
                return Ok(row);
            }
        }
    }

    /// Only the row's first line is given up.
    #[cold]
    fn with_open_quote(self, cursor: &Cursor, record: &mut Record) -> Result<Row<'a>, Starved> {
        record.error = Some(Error::syntax("the row is cut off: a quote is never closed"));
        let (_, end) = cursor.line_at(cursor.at)?.ok_or(Starved)?;
        Ok(Row { end, ..Row::default() })
    }

    fn take(&mut self, column: Option<Column>, value: &'a [u8], record: &mut Record) {
        self.fields += 1;
        match column {
            Some(Column::Moves) => self.moves = Some(value),
            Some(Column::Winner) => record.recorded = columns::winner(value),
            Some(Column::Id) => record.set_written_id(value),
            Some(Column::Game) => self.game.game = value,
            Some(Column::Rule) => self.game.rule = value,
            Some(Column::Size) => self.game.size = value,
            Some(Column::Tag(tag)) => record.tags.set(tag, value),
            Some(Column::Other) if !value.is_empty() => record.extras.note(Extra::Fields),
            None if !value.is_empty() => record.note(Err(Error::syntax(
                "the row has more fields than the header: put the moves in quotes",
            ))),
            _ => {}
        }
    }

    /// Completes the record and moves past the row. True if another file follows on its line.
    fn finish(
        mut self,
        cursor: &mut Cursor,
        header: &mut Arc<Header>,
        record: &mut Record,
    ) -> bool {
        if header.rows_are_cells.is_none() {
            let line = cursor.text[cursor.at..self.end].trim_ascii();
            Arc::make_mut(header).rows_are_cells =
                Some(is_cells(line, header.separator, &record.rules));
        }
        if is_label(&self.game, cursor.options) {
            let label = std::mem::take(&mut self.game.game);
            if !header.has_labels && !is_numbering(label) {
                Arc::make_mut(header).has_labels = true;
                let message = format!(
                    "{} is no game that we know, so the column `game` is taken for labels",
                    quote(label)
                );
                cursor.notice(cursor.at, NoticeKind::PassedOver, message);
            }
        }
        let stated = self.game.apply(&mut record.rules, cursor.options);
        record.note(stated);
        let read = self.read_moves(header, record);
        record.note(read);
        cursor.at = self.end;
        self.is_joined
    }

    fn read_moves(&self, header: &Header, record: &mut Record) -> Result<(), Error> {
        let width = header.columns.len();
        let ends_in_moves =
            header.columns.get(self.fields.saturating_sub(1)) == Some(&Column::Moves);
        match self.moves.filter(|_| !ends_in_moves || self.fields == width) {
            Some(moves) if moves.starts_with(b"[") => json::read_text(
                String::from_utf8_lossy(moves).replace("\"\"", "\"").as_bytes(),
                record,
            ),
            Some(moves) => text::read_moves(&typography::plain(moves), record),
            None => Err(Error::syntax(format!(
                "the row is cut off: it has {} of the header's {width} fields",
                self.fields
            ))),
        }
    }
}

/// Whether the field `game` is the game's label, and not the name of a rule that we do not know.
/// A single word is taken for a rule, unless something else states one.
fn is_label(fields: &GameFields, options: &ReadOptions) -> bool {
    let game = fields.game;
    if game.is_empty() || options.force_game.is_some() {
        return false;
    }
    let has_rule = options.game.is_some() || !fields.rule.is_empty();
    is_numbering(game)
        || columns::parse_game(game).is_err()
            && !stated::is_mistyped(&String::from_utf8_lossy(game))
            && (has_rule || !game.iter().all(u8::is_ascii_alphabetic))
}

/// `7`, `g7`, `Round 7` or `2.1`.
fn is_numbering(label: &[u8]) -> bool {
    let (word, number) =
        label.split_at(label.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let counts = ["game", "round", "match", "no"]
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
    (word.len() < 2 || counts)
        && number.last().is_some_and(u8::is_ascii_digit)
        && number.iter().all(|byte| byte.is_ascii_digit() || b" #.-_/".contains(byte))
}

/// Where a field lies in the text.
struct Field {
    start: usize,
    /// Just after the closing quote, if it is quoted.
    after_quote: Option<usize>,
    /// At the separator or the line end.
    end: usize,
}

impl Field {
    /// `None` if a quote is never closed.
    #[inline]
    fn at(cursor: &Cursor, at: usize, separator: u8) -> Result<Option<Field>, Starved> {
        let text = cursor.text;
        let end_from = |at: usize| match memchr::memchr2(separator, b'\n', &text[at..]) {
            None if !cursor.last => Err(Starved),
            found => Ok(found.map_or(text.len(), |length| at + length)),
        };
        let start = at + text[at..].iter().take_while(|&&byte| byte == b' ').count();
        if text.get(start) != Some(&b'"') {
            return Ok(Some(Field { start, after_quote: None, end: end_from(start)? }));
        }
        let mut after = start + 1;
        loop {
            let Some(length) = memchr::memchr(b'"', &text[after..]) else {
                return if cursor.last { Ok(None) } else { Err(Starved) };
            };
            after += length + 1;
            if text.get(after) != Some(&b'"') {
                return Ok(Some(Field { start, after_quote: Some(after), end: end_from(after)? }));
            }
            after += 1;
        }
    }

    fn value<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        match self.after_quote {
            Some(after) => text[self.start + 1..after - 1].trim_ascii(),
            None => text[self.start..self.end].trim_ascii(),
        }
    }

    /// Where another file starts in a row's last field, if the table lacks its last line end.
    fn seam(&self, cursor: &Cursor, header: &Header) -> Result<Option<usize>, Starved> {
        let value = self.value(cursor.text);
        let ends_line = cursor.text.get(self.end) != Some(&header.separator);
        if let Some(after) = self.after_quote {
            let is_clean = cursor.text[after..self.end].trim_ascii().is_empty();
            // A quote on a later line rather opens a field of that line.
            let may_be_joined = !is_clean && !value.contains(&b'\n');
            return Ok((may_be_joined && detect::starts_file(cursor, after)?).then_some(after));
        } else if ends_line
            && (outcome_named(value).is_some() || value.iter().all(u8::is_ascii_digit))
            || cursor.options.format.is_some()
        {
            return Ok(None);
        }

        let column = header.columns[header.columns.len() - 1];
        let holds_a_record = matches!(column, Column::Other | Column::Moves)
            && value.first().is_some_and(|first| b"([{<".contains(first));
        if value.starts_with(BOM) {
            return Ok(Some(self.start));
        } else if holds_a_record {
            return Ok(None);
        }
        let Some((line, next)) = seam::line_at(cursor, self.start)? else { return Ok(None) };
        if next == self.start + line.len() && next < self.end {
            return Ok(Some(next));
        }
        for length in likely_lengths(column, line, header, &cursor.options.rules()) {
            if detect::starts_file(cursor, self.start + length)? {
                return Ok(Some(self.start + length));
            }
        }
        Ok(None)
    }
}

/// How long the value of the last column may be, if `line` holds it and then another file.
fn likely_lengths(column: Column, line: &[u8], header: &Header, rules: &Rules) -> Vec<usize> {
    let field = line.split(|&byte| byte == header.separator).next().unwrap_or_default();
    let has_header = Header::detect(line).is_some() || field.trim_ascii().ends_with(b"moves");
    let is_whole = |&length: &usize| {
        let (value, rest) = line.split_at(length);
        let starts_with_column =
            || Column::named(&String::from_utf8_lossy(&field[length..])) != Column::Other;
        let starts_with_moves = || {
            value.last().is_some_and(u8::is_ascii_alphanumeric)
                && matches!(rest, [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..])
                && rest.trim_ascii().iter().any(|byte| b" ,".contains(byte))
                && !text::is_moves(field, rules)
                && text::is_moves(rest, rules)
        };
        length > 1
            && outcome_named(value).is_some()
            && (column == Column::Winner || text::is_moves(rest, rules))
            || length == 0 && column == Column::Winner && detect::starts_game(line, rules)
            || length == 0
                && (line.starts_with(b"(") || seam::opens_json(line) || seam::starts_xml(line))
            || has_header && starts_with_column()
            || starts_with_moves()
    };
    if column == Column::Moves {
        return text::end_of_moves(field, rules).into_iter().collect();
    }
    (0..field.len().min(LONGEST_JOINED_FIELD)).filter(is_whole).collect()
}
