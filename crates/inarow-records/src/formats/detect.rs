//! What starts at a place in the text, where no format announces itself.

use super::columns::Header;
use super::cursor::{Cursor, Starved};
use super::{diagram, example, prose, psq_line, remark, seam, text, typography};
use inarow_base::decode::BOM;
use inarow_game::{Rules, notation};

const LONGEST_NAME: usize = 100;

/// Whether a format that announces itself, or a table's header, starts the line at `at`.
pub(crate) fn starts_format(cursor: &Cursor, at: usize, line: &[u8]) -> Result<bool, Starved> {
    let indent = line.len() - line.trim_ascii_start().len();
    Ok(line.starts_with(BOM)
        || seam::opening(cursor, at + indent)?.is_some()
        || Header::detect(line).is_some())
}

/// Whether a line starts a game in JSON, in text or as a diagram.
pub(crate) fn starts_game(line: &[u8], rules: &Rules) -> bool {
    let line = typography::plain(example::without_labels(line));
    seam::opens_json(line.trim_ascii())
        || text::is_moves(&line, rules)
        || diagram::is_row(&line, rules)
}

/// Whether a `.rec` file starts at `at`. It has no header, only two names before its moves.
pub(crate) fn starts_rec(cursor: &Cursor, at: usize) -> Result<bool, Starved> {
    let rules = cursor.options.rules();
    let is_name = |line: &[u8]| {
        let line = line.trim_ascii();
        let is_one_word = line.iter().all(u8::is_ascii_alphanumeric);
        line.len() <= LONGEST_NAME
            && psq_line::numbers_of_move(line).is_none()
            && !psq_line::is_header(line)
            && !psq_line::ends_like_header(line)
            && !remark::is_comment(line)
            && notation::count_cells(line, &rules) <= if is_one_word { 2 } else { 1 }
            && (is_one_word || !starts_game(line, &rules))
            && Header::detect(line).is_none()
    };
    let mut lines = seam::lines_ahead(cursor, at);
    let mut next = || Ok(lines.next().transpose()?.map(|(_, line)| typography::plain(line)));
    Ok(next()?.is_some_and(|line| is_name(&line))
        && next()?.is_some_and(|line| is_name(&line))
        && next()?.is_some_and(|line| psq_line::starts_with_move(&line)))
}

/// The number on a line that holds nothing else.
pub(crate) fn count(line: &[u8]) -> Option<u64> {
    let digits = str::from_utf8(line).ok()?.trim_matches([',', ';', '"', '\t', '\r', ' ']);
    // `000` is more likely a row of O's.
    let is_plain = digits.len() == 1 || digits.bytes().any(|digit| digit != b'0');
    inarow_base::text::numbers(digits, &[]).filter(|_| is_plain).map(|numbers| numbers[0])
}

/// Whether the first line from `at` that is no frame is a row of a diagram.
pub(crate) fn diagram_follows(cursor: &Cursor, at: usize) -> Result<bool, Starved> {
    for line in seam::lines_ahead(cursor, at) {
        let (_, line) = line?;
        if !diagram::is_frame(line.trim_ascii()) {
            return Ok(diagram::is_row(line, &cursor.options.rules()));
        }
    }
    Ok(false)
}

/// Whether the lines from `at` are prose up to a format that announces itself, a table or a `.rec`.
pub(crate) fn format_follows(cursor: &Cursor, at: usize) -> Result<bool, Starved> {
    const MOST_LINES: usize = 8;
    let mut starts = Vec::new();
    for line in seam::lines_ahead(cursor, at).take(MOST_LINES) {
        let (at, line) = line?;
        if starts_format(cursor, at, line)? {
            return Ok(true);
        } else if let [.., names, _] = starts[..]
            && psq_line::starts_with_move(line)
        {
            return starts_rec(cursor, names);
        } else if starts_game(line, &cursor.options.rules()) {
            break;
        }
        starts.push(at);
    }
    Ok(false)
}

/// Whether the text at `at`, which follows a record on its line, is the start of another file.
pub(crate) fn starts_file(cursor: &Cursor, at: usize) -> Result<bool, Starved> {
    let rules = cursor.options.rules();
    let start = seam::window(cursor, at)?;
    if seam::opens_json(start) {
        return Ok(true);
    }
    let Some((line, next)) = seam::line_at(cursor, at)? else { return Ok(false) };
    if remark::is_blank(line) {
        return Ok(false);
    } else if diagram::is_row(line, &rules) || diagram::is_frame(line.trim_ascii()) {
        // One row alone is more likely an ellipsis or a slip.
        return Ok(diagram::is_board(line, &rules) || diagram_follows(cursor, next)?);
    } else if line[0].is_ascii_whitespace() || b",;".contains(&line[0]) {
        return Ok(line[0].is_ascii_whitespace()
            && seam::opening(cursor, at + line.len() - line.trim_ascii_start().len())?.is_some());
    }
    Ok(starts_format(cursor, at, line)?
        || starts_game(line, &rules)
        || remark::is_comment(line)
        || prose::is_sentence(line, &rules)
        || count(line).is_some() && diagram_follows(cursor, next)?
        || starts_rec(cursor, at)?)
}
