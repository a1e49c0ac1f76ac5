//! Diagrams: rows of `X`, `O` and `.`, plain, spaced or drawn with bars, or a whole board on a line.

use super::columns::Header;
use super::{psq_line, remark, typography};
use crate::record::Record;
use inarow_base::decode::BOM;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Error, Rules, notation};

/// Reads a diagram of bare upper-case rows and returns its length.
pub(crate) fn read_plain(text: &[u8], record: &mut Record) -> Option<usize> {
    let (rows, cols, board) =
        (record.rules.rows() as usize, record.rules.cols() as usize, &mut record.board);
    let stride = cols + 1 + usize::from(*text.get(cols)? == b'\r');
    let text = text.get(..rows.checked_mul(stride)?)?;
    let mut plain = true;
    for row in 0..rows {
        let line = &text[row * stride..][..stride];
        plain &=
            line[..cols].iter().fold(true, |plain, &byte| plain & (DIGITS[usize::from(byte)] < 3));
        plain &= (line[stride - 1] == b'\n') & ((line[cols] == b'\n') | (line[cols] == b'\r'));
        board.extend_from_slice(&line[..cols]);
    }
    plain.then_some(text.len())
}

const DIGITS: [u16; 256] = {
    let mut table = [CLASSIC_BOARDS as u16; 256];
    (table[b'.' as usize], table[b'X' as usize], table[b'O' as usize]) = (0, 1, 2);
    table
};

/// The number, below 3⁹, and the length of the bare 3×3 diagram that starts `text`.
#[inline(always)]
pub(crate) fn classic_number(text: &[u8]) -> Option<(usize, usize)> {
    let first = text.first_chunk::<15>()?;
    // With a constant length, the next board need not wait for this one's bytes.
    classic_rows(first, b'\n', 4).or_else(|| classic_rows(first, b'\r', 5))
}

/// The same for rows of `stride` bytes, in which `end` follows the marks.
#[inline(always)]
fn classic_rows(first: &[u8; 15], end: u8, stride: usize) -> Option<(usize, usize)> {
    if first[3] != end {
        return None;
    }
    let mut number = 0;
    let mut is_bare = true;
    for row in 0..3 {
        let start = row * stride;
        let word = u32::from_le_bytes(*first[start..].first_chunk()?);
        let (marks, digits) = ROWS[row_slot(word)];
        is_bare &= (word == marks | u32::from(end) << 24) & (first[start + stride - 1] == b'\n');
        number = 27 * number + digits as usize;
    }
    is_bare.then_some((number, 3 * stride))
}

/// `.`, `X` and `O` differ in their last two bits, which one multiplication gathers from a row.
#[inline(always)]
const fn row_slot(row: u32) -> usize {
    ((row & 0x03_0303).wrapping_mul(1 << 12 | 1 << 6 | 1) >> 12) as usize % 64
}

/// Each row of three marks, with its digits as a number, in its slot. The other slots hold a row
/// that does not belong there, and so match nothing.
const ROWS: [(u32, u32); 64] = {
    let mut rows = [(u32::from_le_bytes(*b"...\0"), 0); 64];
    let mut digits = 0;
    while digits < 27 {
        let marks = *b".XO";
        let row =
            u32::from_le_bytes([marks[digits / 9], marks[digits / 3 % 3], marks[digits % 3], 0]);
        rows[row_slot(row)] = (row, digits as u32);
        digits += 1;
    }
    rows
};

pub(crate) const CLASSIC_BOARDS: usize = 3usize.pow(9);

/// The board as a number in base 3, which is too large if it holds anything but marks.
#[inline(always)]
pub(crate) fn board_number(board: &[u8; 9]) -> usize {
    board.iter().fold(0, |number, &byte| 3 * number + usize::from(DIGITS[usize::from(byte)]))
}

pub(super) fn mark(byte: u8) -> Option<u8> {
    match byte {
        b'X' | b'x' => Some(b'X'),
        b'O' | b'o' => Some(b'O'),
        b'.' | b'_' | b'-' => Some(b'.'),
        _ => None,
    }
}

/// Whether a line is a border, a rule between rows or the column labels.
pub(crate) fn is_frame(line: &[u8]) -> bool {
    let labels = |name: &dyn Fn(u32) -> String| {
        let mut words = line.split(|byte| b" \t|".contains(byte)).filter(|word| !word.is_empty());
        words.clone().nth(1).is_some()
            && (0..)
                .zip(&mut words)
                .all(|(col, word)| word.eq_ignore_ascii_case(name(col).as_bytes()))
    };
    line.iter().all(|byte| b"-+=|: ".contains(byte)) && line.iter().any(|byte| b"-=".contains(byte))
        || labels(&inarow_game::notation::column_name)
        || labels(&|col| col.to_string())
        || labels(&|col| (col + 1).to_string())
}

fn unquoted(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => inner.trim_ascii(),
        field => field,
    }
}

/// The cells of a row with separators, where a blank field is an empty cell.
fn separated(line: &[u8], separator: u8, rules: &Rules) -> Option<Vec<u8>> {
    let (cols, area) = (rules.cols() as usize, rules.area() as usize);
    let fields: Vec<&[u8]> =
        line.split(|&byte| byte == separator).take(area.min(1 << 21) + 4).map(unquoted).collect();
    let margin = |field: &[u8]| field.iter().all(u8::is_ascii_digit);
    let is_value = |field: &[u8]| {
        ["win", "loss", "draw"].iter().any(|value| field.eq_ignore_ascii_case(value.as_bytes()))
    };
    let by_rows: Vec<&[u8]>;
    let cells = match &fields[..] {
        fields if fields.len() == cols || fields.len() == area => fields,
        [first, inner @ .., last] if inner.len() == cols && margin(first) && margin(last) => inner,
        [inner @ .., []] if inner.len() == cols && !inner[0].is_empty() => inner,
        cells
            if (rules.rows(), rules.cols()) == (6, 7)
                && cells.get(area).is_some_and(|it| is_value(it)) =>
        {
            // UCI's Connect Four data goes column by column, each from the bottom.
            by_rows =
                rules.cells().map(|cell| cells[(6 * cell.col + 5 - cell.row) as usize]).collect();
            &by_rows
        }
        // A data set: the board, then its class.
        fields
            if fields.len() > area
                && fields[area..].iter().all(|field| field.len() != 1 || margin(field)) =>
        {
            &fields[..area]
        }
        _ => return None,
    };
    let whole_board = cells.len() == area && cols != area;
    let cell = |field: &&[u8]| match **field {
        [] => Some(b'.'),
        [b'b' | b'B'] if whole_board => Some(b'.'),
        [byte] => mark(byte),
        _ => None,
    };
    cells.iter().map(cell).collect()
}

/// The cells of a line that is a diagram row or a whole board, however many they are.
fn marks(line: &[u8], rules: &Rules) -> Option<Vec<u8>> {
    let separator = b"|,;\t".iter().find(|separator| line.contains(separator));
    if let Some(cells) = separator.and_then(|&separator| separated(line, separator, rules)) {
        // An empty row of a spreadsheet is a blank line.
        return (separator == Some(&b'|') || !remark::is_remark(line.trim_ascii()))
            .then_some(cells);
    }
    let is_label = |word: &[u8]| word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'|');
    let mut line = line.trim_ascii();
    if let Some(end) =
        line.iter().position(|&byte| byte == b' ').filter(|&end| is_label(&line[..end]))
    {
        line = &line[end..];
        line = line
            .iter()
            .rposition(|&byte| byte == b' ')
            .filter(|&start| is_label(&line[start + 1..]))
            .map_or(line, |start| &line[..start]);
    }
    let mut rows = line.split(|&byte| byte == b'/').map(|row| {
        row.iter()
            .filter(|byte| !b" \t,;|\"".contains(byte))
            .map(|&byte| mark(byte))
            .collect::<Option<Vec<u8>>>()
    });
    let mut cells = rows.next()??;
    let width = cells.len();
    for row in rows {
        cells.extend(row.filter(|row| row.len() == width && width == rules.cols() as usize)?);
    }
    (!cells.is_empty()).then_some(cells)
}

pub(super) enum Line {
    Row(Vec<u8>),
    /// Dashes or empty fields as wide as the board: an empty row, or a rule.
    Dashes,
    Board(Vec<u8>),
    Frame,
    Blank,
    /// Neither a diagram nor any other record.
    Junk,
    Other,
}

pub(super) fn classify(raw: &[u8], rules: &Rules) -> Line {
    let line = typography::plain(raw);
    let trimmed = line.trim_ascii();
    let cols = rules.cols() as usize;
    if matches!(trimmed, [b'[' | b'(' | b'{' | b'<', ..]) || raw.starts_with(BOM) {
        Line::Other
    } else if trimmed
        .iter()
        .filter(|&&byte| byte != b' ')
        .take(cols + 1)
        .eq(std::iter::repeat_n(&b'-', cols))
        || cols > 1 && trimmed.len() == cols - 1 && trimmed.iter().all(|byte| b",;".contains(byte))
    {
        Line::Dashes
    } else if is_frame(trimmed) {
        Line::Frame
    } else if let Some(cells) = marks(&line, rules) {
        if cells.len() as u64 == rules.area() { Line::Board(cells) } else { Line::Row(cells) }
    } else if remark::is_remark(trimmed) {
        Line::Blank
    } else if trimmed.contains(&b'[')
        || psq_line::is_header(trimmed)
        || Header::detect(trimmed).is_some()
        || notation::moves(rules, trimmed).next().is_some_and(|first| first.is_ok())
    {
        Line::Other
    } else {
        Line::Junk
    }
}

/// Whether a line looks like a board with a mistake in it, and not like prose.
pub(crate) fn is_mostly_marks(line: &[u8]) -> bool {
    let words = || line.split(|byte| b" \t,;|/\"".contains(byte)).filter(|word| !word.is_empty());
    let is_marks = |word: &&[u8]| word.iter().all(|byte| b"XOxob._".contains(byte));
    let marks_only = line.iter().filter(|byte| b"XOxo.".contains(byte)).count();
    2 * words().filter(is_marks).count() > words().count() || 3 * marks_only > 2 * line.len()
}

/// Whether a line is a row of this board, or all of it.
pub(crate) fn is_row(line: &[u8], rules: &Rules) -> bool {
    let may_start = |byte: &u8| !byte.is_ascii_alphabetic() || b"XOxoBb".contains(byte);
    line.first().is_some_and(may_start)
        && match classify(line, rules) {
            Line::Row(cells) => cells.len() == rules.cols() as usize,
            other => matches!(other, Line::Board(_)),
        }
}

pub(crate) fn is_board(line: &[u8], rules: &Rules) -> bool {
    matches!(classify(line, rules), Line::Board(_))
}

pub(super) fn add_row(
    board: &mut Vec<u8>,
    cells: &[u8],
    number: usize,
    rules: &Rules,
) -> Result<(), Error> {
    if cells.len() != rules.cols() as usize {
        let (found, cols) = (cells.len(), rules.cols() as usize);
        let message = format!("row {number} of the diagram has {found} cells, not {cols}");
        return Err(if found < cols {
            Error::syntax(message + "; write an empty cell as `.`")
        } else {
            Error::syntax(message).with_hint(rules.size_hint())
        });
    }
    board.extend_from_slice(cells);
    Ok(())
}

pub(super) fn wrong_height(rows: usize, rules: &Rules) -> Error {
    Error::syntax(format!("the diagram's row count is {rows}, not {}", rules.rows()))
        .with_hint(rules.size_hint())
}

pub(crate) fn not_a_row(line: &[u8]) -> Error {
    Error::syntax(format!("{} is not a diagram row: use X, O and .", quote(line.trim_ascii())))
}

/// The board of a list of rows. A space is an empty cell in a row that is as long as the board is wide.
pub fn from_rows<'a>(
    rules: &Rules,
    rows: impl Iterator<Item = &'a [u8]>,
) -> Result<Vec<u8>, Error> {
    let (mut board, cols) = (Vec::new(), rules.cols() as usize);
    for line in
        rows.flat_map(|row| row.split(|&byte| byte == b'\n')).filter(|line| !line.is_empty())
    {
        let line = typography::plain(line);
        let spaces_count = line.len() == cols;
        let line: Vec<u8> = line
            .iter()
            .map(|&byte| if byte == b' ' && spaces_count { b'.' } else { byte })
            .collect();
        let cells = marks(&line, rules).ok_or_else(|| not_a_row(&line))?;
        match board.len() / cols {
            0 if cells.len() as u64 == rules.area() => board = cells,
            rows => add_row(&mut board, &cells, rows + 1, rules)?,
        }
    }
    if board.len() as u64 == rules.area() {
        Ok(board)
    } else {
        Err(wrong_height(board.len() / cols, rules))
    }
}

#[test]
fn the_quick_number_of_a_board_is_that_of_its_marks() {
    let mut random = fastrand::Rng::with_seed(1);
    for end in ["\n", "\r\n"].repeat(20_000) {
        let board: [u8; 9] = std::array::from_fn(|_| b".XO"[random.usize(..3)]);
        let mut text: Vec<u8> =
            board.chunks(3).flat_map(|row| [row, end.as_bytes()].concat()).collect();
        let length = text.len();
        text.extend(b"...");
        assert_eq!(classic_number(&text), Some((board_number(&board), length)));

        let (at, byte) = (random.usize(..length), random.u8(..));
        if text[at] != byte && !(b".XO".contains(&byte) && b".XO".contains(&text[at])) {
            text[at] = byte;
            assert_eq!(classic_number(&text), None, "{}", text.escape_ascii());
        }
    }
}
