//! Whether a line after a table is still a row of it.

use super::columns::{Column, Header};
use super::cursor::{Cursor, Preamble, Starved};
use super::prose::{self, Seems};
use super::{detect, diagram, example, remark, seam, text};
use crate::notice::NoticeKind;
use crate::options::Format;
use inarow_base::text::quote;
use inarow_game::{Rules, notation};

/// Whether the line at the cursor is a row of the last table. That table stays open among other
/// records, as a damaged row may look like one of those.
pub(crate) fn is_row(cursor: &mut Cursor) -> Result<bool, Starved> {
    let Some(header) = cursor.context.header.as_deref() else { return Ok(false) };
    let rest = &cursor.text[cursor.at..];
    let follows_row = cursor.context.format == Some(Format::Csv);
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if follows_row && digits > 0 && rest.get(digits) == Some(&header.separator) {
        return Ok(true);
    }

    let (text, next) = seam::line_at(cursor, cursor.at)?.ok_or(Starved)?;
    let line =
        Candidate { text, next, fields: count_fields(text, header.separator), header, follows_row };
    if let Some(is_row) = line.by_its_look(cursor)? {
        return Ok(is_row);
    }
    let rules = cursor.options.rules();
    let is_text = line.is_text(&rules, next > cursor.at + text.len());
    let could_be_row = follows_row && (line.fields > 1 || header.columns[0] == Column::Moves);
    if is_text && could_be_row && text::is_moves(text, &rules) {
        let shown = quote(text.trim_ascii());
        let message = format!("read {shown} as a game of its own, not as a row of the table");
        cursor.notice(cursor.at, NoticeKind::PassedOver, message);
    }
    Ok(!is_text)
}

/// A line that may be a row.
struct Candidate<'a> {
    text: &'a [u8],
    /// Where the next line starts.
    next: usize,
    fields: usize,
    header: &'a Header,
    /// Whether the header or a row came last.
    follows_row: bool,
}

impl Candidate<'_> {
    fn has_all_fields(&self) -> bool {
        self.fields == self.header.columns.len()
    }

    /// Whether it is a row, if it looks like a header, a remark, JSON, prose or a diagram.
    fn by_its_look(&self, cursor: &Cursor) -> Result<Option<bool>, Starved> {
        let Candidate { text, header, follows_row, .. } = *self;
        let rules = cursor.options.rules();
        let is_labelled = example::label(text).is_some() && detect::starts_game(text, &rules);
        let is_prose =
            cursor.context.preamble != Preamble::Over && prose::seems(text, &rules) == Seems::Prose;

        Ok(Some(if self.fields == 1 && remark::is_remark(text) {
            false
        } else if cursor.options.format.is_some() {
            Header::parse(text).is_none()
        } else if Header::detect(text).is_some() {
            // The next table's header may follow a row on its line.
            follows_row && starts_as_row(text, header, &rules)
        } else if follows_row && is_empty_row(text) {
            true
        } else if seam::opens_json(text.trim_ascii_start()) {
            header.columns[0] == Column::Moves && header.separator != b',' && self.fields > 1
        } else if is_labelled || is_prose {
            false
        } else if diagram::is_row(text, &rules) {
            follows_row && self.has_all_fields() && !detect::diagram_follows(cursor, self.next)?
        } else {
            return Ok(None);
        }))
    }

    /// Whether it is rather a line of a text file.
    fn is_text(&self, rules: &Rules, has_line_end: bool) -> bool {
        let Candidate { text, header, follows_row, .. } = *self;
        if self.fields == 1 {
            let is_first_or_last = header.rows_are_cells.is_none() || !has_line_end;
            let is_cut_off = follows_row && header.columns[0] == Column::Moves && is_first_or_last;
            return !is_cut_off && memchr::memchr_iter(b'"', text).count().is_multiple_of(2);
        }
        // An id such as `g2` is no cell of a small board.
        let starts_with_id = matches!(notation::moves(rules, text).next(), Some(Err(_)));
        let is_surely_row =
            header.rows_are_cells != Some(false) || self.has_all_fields() && starts_with_id;
        !is_surely_row
            && (is_cells(text, header.separator, rules) || !follows_row && !self.has_all_fields())
    }
}

fn count_fields(line: &[u8], separator: u8) -> usize {
    let unquoted = line.split(|&byte| byte == b'"').step_by(2);
    1 + unquoted.flatten().filter(|&&byte| byte == separator).count()
}

/// Whether a line has a move where the table has its moves.
fn starts_as_row(line: &[u8], header: &Header, rules: &Rules) -> bool {
    let mut fields = line.split(|&byte| byte == header.separator).zip(&header.columns);
    fields.any(|(field, &column)| {
        column == Column::Moves && matches!(notation::moves(rules, field).next(), Some(Ok(_)))
    })
}

/// Empty fields, or the rule under a Markdown table's header.
pub(super) fn is_empty_row(line: &[u8]) -> bool {
    line.iter().all(|byte| b" \t\r,;|\"-:".contains(byte))
}

/// Whether each field of a line is one cell.
pub(super) fn is_cells(line: &[u8], separator: u8, rules: &Rules) -> bool {
    let is_cell = |field: &[u8]| notation::count_cells(field, rules) == 1;
    line.split(|&byte| byte == separator).all(is_cell) && text::is_moves(line, rules)
}
