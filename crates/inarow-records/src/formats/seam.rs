//! Where one file ends and the next begins, when files were joined.
//!
//! A file that lacks its last line end runs into the next. So a line also ends at a seam: the first
//! bytes of a format that cannot be mistaken.

use super::cursor::{Cursor, Starved};
use super::remark::{self, starts_with_word};
use super::{ccgc, playok, psq_line, sgf, typography};
use crate::options::Format;
use inarow_base::decode::BOM;

/// So many bytes of a line tell whether a format opens there.
pub(crate) const WINDOW: usize = 48;

const XML_STARTS: [&str; 2] = ["<?xml", "<database"];
const XML_PARTS: [&str; 4] = ["<!DOCTYPE", "<games", "<game ", "<!--"];

/// The line end, and the first bytes of seams.
const STOPS: [bool; 256] = {
    let (bytes, mut table, mut index) = (b"\n([{<PI\xef", [false; 256], 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// The start of the line at `at`.
pub(crate) fn window<'a>(cursor: &Cursor<'a>, at: usize) -> Result<&'a [u8], Starved> {
    let rest = &cursor.text[at..cursor.text.len().min(at + WINDOW)];
    match memchr::memchr(b'\n', rest) {
        Some(end) => Ok(&rest[..end]),
        None if rest.len() == WINDOW || cursor.last => Ok(rest),
        None => Err(Starved),
    }
}

/// The format that announces itself at `at`.
#[inline]
pub(crate) fn opening(cursor: &Cursor, at: usize) -> Result<Option<Format>, Starved> {
    let line = || window(cursor, at);
    Ok(match cursor.text.get(at) {
        Some(b'(') => opens_tree(cursor, at)?.then_some(Format::Sgf),
        Some(b'[') => playok::opens(line()?).then_some(Format::PlayOk),
        Some(b'{') => ccgc::opens(line()?).then_some(Format::Ccgc),
        Some(b'<') => {
            let line = line()?;
            let opens = starts_xml(line) || XML_PARTS.iter().any(|tag| starts_with_word(line, tag));
            opens.then_some(Format::Rif)
        }
        Some(b'P' | b'p' | b'"') => {
            psq_line::is_header(&typography::plain(line()?)).then_some(Format::Psq)
        }
        _ => None,
    })
}

/// The first property of a tree may stand some lines below its `(`.
fn opens_tree(cursor: &Cursor, at: usize) -> Result<bool, Starved> {
    let inside = cursor.text[at + 1..].trim_ascii_start();
    let properties = inside.strip_prefix(b";").unwrap_or(inside).trim_ascii_start();
    window(cursor, cursor.text.len() - properties.len())?;
    Ok(sgf::opens_tree(&cursor.text[at..]))
}

/// Whether `text` starts an XML document.
pub(crate) fn starts_xml(text: &[u8]) -> bool {
    XML_STARTS.iter().any(|tag| starts_with_word(text, tag))
}

/// Whether a line starts as a JSON record does, and not as an aside in brackets.
pub(crate) fn opens_json(line: &[u8]) -> bool {
    let Some((first, rest)) = line.split_first() else { return false };
    match (first, rest.trim_ascii_start()) {
        (b'[', [] | [b'[' | b'(' | b'{' | b'"' | b'\'' | b']', ..]) => true,
        (b'[', [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', rest @ ..]) => rest.contains(&b','),
        (b'{', [] | [b'"' | b'\'', ..]) | (b'(', [b'(' | b'[', ..]) => true,
        _ => false,
    }
}

/// Whether another file starts with `rest`, after the text `before` on the same line.
fn is_seam(before: &[u8], rest: &[u8]) -> bool {
    let is_apart = before.last().is_some_and(|byte| b" \t#/`".contains(byte));
    if rest.starts_with(BOM) {
        return true;
    } else if is_apart && remark::is_comment(before) {
        return false;
    }
    match rest[0] {
        b'(' => match rest[1..].trim_ascii() {
            b"" | b";" => true,
            _ => sgf::opens_tree(rest) && rest.contains(&b'['),
        },
        b'<' => starts_xml(rest),
        b'P' => psq_line::is_header(rest) && rest.contains(&b':'),
        b'I' => rest.starts_with(b"Input:"),
        _ => playok::opens(rest) || ccgc::opens(rest) || opens_json(rest) && ends_record(before),
    }
}

/// Whether `text` ends as a record or a sentence might, so that a bracket after it is no part of it.
fn ends_record(text: &[u8]) -> bool {
    let text = text.strip_suffix(b"\"").unwrap_or(text);
    text.last().is_some_and(|byte| byte.is_ascii_alphanumeric() || b".|+".contains(byte))
}

/// Like [`Cursor::line_at`], but the line also ends at a seam. It looks no further than that, so
/// that any number of files on one line take linear time.
pub(crate) fn line_at<'a>(
    cursor: &Cursor<'a>,
    at: usize,
) -> Result<Option<(&'a [u8], usize)>, Starved> {
    let rest = &cursor.text[at..];
    let indent = rest.iter().take_while(|byte| b" \t*".contains(byte)).count();
    for end in (indent..rest.len()).filter(|&end| STOPS[usize::from(rest[end])]) {
        if rest[end] == b'\n' {
            return Ok(Some((&rest[..end], at + end + 1)));
        } else if end > indent && is_seam(&rest[indent..end], window(cursor, at + end)?) {
            return Ok(Some((&rest[..end], at + end)));
        }
    }
    if cursor.last {
        Ok((!rest.is_empty()).then_some((rest, cursor.text.len())))
    } else {
        Err(Starved)
    }
}

/// The lines from `at` that are not blank, each with where it starts, for a look ahead. They also
/// end where a live input has paused, since its writer may be waiting for our answer.
pub(crate) fn lines_ahead<'a>(
    cursor: &'a Cursor,
    mut at: usize,
) -> impl Iterator<Item = Result<(usize, &'a [u8]), Starved>> {
    /// Blank lines count too, so that looking ahead takes constant time.
    const MOST_LINES: usize = 16;
    let lines = std::iter::from_fn(move || match line_at(cursor, at) {
        Ok(line) => line.map(|(line, next)| Ok((std::mem::replace(&mut at, next), line))),
        Err(starved) => (!cursor.is_paused).then_some(Err(starved)),
    });
    lines.take(MOST_LINES).filter(|line| !matches!(line, Ok((_, line)) if remark::is_blank(line)))
}
