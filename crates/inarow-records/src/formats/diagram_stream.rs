//! Which lines make up a diagram, among other lines.

use super::cursor::{Cursor, Starved};
use super::diagram::{Line, add_row, classify, is_row, mark, not_a_row, wrong_height};
use super::{remark, seam};
use crate::record::Record;
use inarow_game::{Rules, notation};

/// Whether a line that cannot be read was meant as a row, so that the rows after it belong to it.
fn is_mistyped_row(line: &[u8], rules: &Rules) -> bool {
    let signs = || line.iter().filter(|byte| !b" \t\r|".contains(byte));
    let cols = rules.cols() as usize;
    signs().take(cols + 1).count() == cols
        && 2 * signs().filter(|&&byte| byte == b'0' || mark(byte).is_some()).count() > cols
}

/// How much of `line` is a diagram's last row, if another file follows on it. The row is as long as
/// the one `above`, and the line `below` shows whether a number after it is a count.
fn joined_row(
    line: &[u8],
    above: &[u8],
    below: impl Fn() -> Result<bool, Starved>,
    rules: &Rules,
) -> Result<Option<usize>, Starved> {
    let line = line.trim_ascii_end();
    let above = above.strip_suffix(b"\r").unwrap_or(above);
    let Some((row, rest)) = line.split_at_checked(above.len()).filter(|(_, rest)| !rest.is_empty())
    else {
        return Ok(None);
    };
    let is_sign = |byte: &u8| mark(*byte).is_some() || b" \t,;|0".contains(byte);
    let is_other = rest.len() > 1 && !rest[0].is_ascii_whitespace() && !rest.iter().all(is_sign);
    let is_count = || Ok(matches!(rest, [b'1'..=b'9']) && below()?);
    let is_joined = is_row(row, rules)
        && !is_row(line, rules)
        && (is_other || is_row(rest, rules) || is_count()?);
    Ok(is_joined.then_some(row.len()))
}

/// How much of `line` is a row of UCI's tic-tac-toe data, if another file follows on it.
fn joined_data_row(line: &[u8]) -> Option<usize> {
    const BOARD: usize = "x,".len() * 9;
    if line.get(BOARD - 1) != Some(&b',')
        || !line[..BOARD].iter().all(|byte| b"xob,".contains(byte))
    {
        return None;
    }
    let (class, rest) = line.get(BOARD..)?.split_at_checked("positive".len())?;
    (matches!(class, b"positive" | b"negative")
        && !remark::is_blank(rest)
        && !b",;".contains(&rest[0]))
    .then_some(BOARD + class.len())
}

/// The line at `at`, after so many `rows`, and where the text after it starts.
fn row_at<'a>(
    cursor: &Cursor<'a>,
    at: usize,
    rows: usize,
    above: &[u8],
    rules: &Rules,
) -> Result<Option<(&'a [u8], usize)>, Starved> {
    let part = |length: usize| (&cursor.text[at..at + length], at + length);
    if rows == 0
        && let Some(length) = joined_data_row(seam::window(cursor, at)?)
    {
        return Ok(Some(part(length)));
    }
    let Some((line, next)) = seam::line_at(cursor, at)? else { return Ok(None) };
    let is_last = rows > 0 && rows + 1 == rules.rows() as usize;
    let below = || Ok(seam::line_at(cursor, next)?.is_some_and(|(line, _)| is_row(line, rules)));
    let joined = if is_last { joined_row(line, above, below, rules)? } else { None };
    Ok(Some(joined.map_or((line, next), part)))
}

/// Reads the diagram that starts on the line at the cursor, if one does, and returns where it ends.
pub(crate) fn read(cursor: &Cursor, record: &mut Record) -> Result<Option<usize>, Starved> {
    let rules = record.rules;
    let (height, width) = (rules.rows() as usize, rules.cols() as usize);
    let (mut at, mut rows) = (cursor.at, 0);
    // Whether the drawing shows that dashes are rules, and the width of rows that all are wrong.
    let (mut dashes_are_rules, mut wrong_width) = (false, None);
    let mut above: &[u8] = &[];
    let draws_empties = |line: &[u8]| line.iter().any(|byte| b".|".contains(byte));
    while rows < height || wrong_width.is_some() {
        let Some((line, next)) = row_at(cursor, at, rows, above, &rules)? else { break };
        // Under gravity, the number of a row would pass for a move.
        if rows == 0
            && !rules.has_gravity()
            && line.iter().take(8).any(u8::is_ascii_digit)
            && notation::moves(&rules, line).next().is_some_and(|mv| mv.is_ok())
        {
            return Ok(None);
        }
        let row = match classify(line, &rules) {
            Line::Board(cells) if rows == 0 => {
                record.board = cells;
                return Ok(Some(next));
            }
            Line::Dashes
                if rows == 0
                    && seam::line_at(cursor, next)?.is_none_or(|(below, _)| {
                        draws_empties(below)
                            || !matches!(classify(below, &rules), Line::Row(_) | Line::Dashes)
                    })
                    && height > 1 =>
            {
                return Ok(None);
            }
            Line::Dashes if !dashes_are_rules => Some(Ok(vec![b'.'; width])),
            Line::Row(cells) if rows >= height && Some(cells.len()) != wrong_width => break,
            Line::Row(cells) => Some(Ok(cells)),
            Line::Junk
                if rows > 0 && rows < height || rows == 0 && is_mistyped_row(line, &rules) =>
            {
                Some(Err(not_a_row(line)))
            }
            Line::Frame | Line::Dashes if rows > 0 => None,
            Line::Blank if rows > 0 && rows < height => {
                match block_after_gap(cursor, at, height - rows, &rules)? {
                    Some(start) => {
                        at = start;
                        continue;
                    }
                    None => break,
                }
            }
            _ if rows == 0 => return Ok(None),
            _ => break,
        };
        if let Some(row) = row {
            above = line;
            dashes_are_rules |= draws_empties(line);
            let length = row.as_ref().map_or(width, Vec::len);
            wrong_width =
                (length != width && (rows == 0 || wrong_width == Some(length))).then_some(length);
            rows += 1;
            let added = row.and_then(|cells| add_row(&mut record.board, &cells, rows, &rules));
            record.note(added);
        }
        at = next;
    }
    if rows < height {
        record.note(Err(wrong_height(rows, &rules)));
    }
    Ok(Some(at))
}

/// Where the rows after the blank lines at `at` start, if they carry on a diagram that lacks
/// `missing` rows and are not diagrams of their own.
fn block_after_gap(
    cursor: &Cursor,
    mut at: usize,
    missing: usize,
    rules: &Rules,
) -> Result<Option<usize>, Starved> {
    const LOOKAHEAD: usize = 3000;
    let (mut start, mut rows) = (at, 0);
    while let Some((line, next)) = seam::line_at(cursor, at)?.filter(|_| rows < LOOKAHEAD) {
        match classify(line, rules) {
            Line::Blank if rows == 0 => start = next,
            Line::Row(_) | Line::Dashes => rows += 1,
            Line::Frame => {}
            _ => break,
        }
        at = next;
    }
    let height = rules.rows() as usize;
    Ok((rows > 0
        && (rows <= missing || rows < LOOKAHEAD && (rows - missing).is_multiple_of(height)))
    .then_some(start))
}
