//! Files of JSON, text and diagrams in any mix: tells from each line which it starts.

use super::cursor::{Context, Cursor, List, Preamble, Starved};
use super::remark::{self, is_remark, starts_with_word};
use super::{diagram, json, text, typography};
use crate::notice::NoticeKind;
use crate::options::Format;
use crate::record::Record;
use inarow_base::decode;
use inarow_base::text::quote;
use inarow_game::{Rules, notation};

/// Reads a record in one of the forms that programs write, and returns its length.
#[inline(always)]
pub(crate) fn read_plain(text: &[u8], context: &Context, record: &mut Record) -> Option<usize> {
    match (text.first()?, context.format) {
        _ if context.preamble != Preamble::Over
            || context.list != List::Outside
            || context.skipping =>
        {
            None
        }
        (b'[', None | Some(Format::Json)) => json::read_plain_line(text, record),
        (b'X' | b'O' | b'.', None | Some(Format::Diagram)) => diagram::read_plain(text, record),
        _ => None,
    }
}

/// Reads the next record, passing over blank lines, comments, a title and a count.
pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    if cursor.context.skipping {
        cursor.skip_line();
    }
    let format = cursor.context.format;
    let allows = |wanted| format.is_none_or(|format| format == wanted);
    loop {
        record.reset(record.rules);
        if cursor.context.list != List::Outside && json::read_item(cursor, record)? {
            return Ok(());
        }
        record.offset = cursor.at;
        let (raw, next) = cursor.line_at(cursor.at)?.ok_or(Starved)?;
        let body = without_label(raw.strip_prefix(decode::BOM).unwrap_or(raw).trim_ascii_start());
        if (allows(Format::Json) || allows(Format::Text))
            && matches!(body.first(), Some(b'[' | b'(' | b'{'))
        {
            let found = json::read(cursor, cursor.at + raw.len() - body.len(), record)?;
            cursor.context.preamble = Preamble::Over;
            if found {
                return Ok(());
            }
            continue;
        }
        let line = typography::plain(body);
        let line = line.trim_ascii();
        let preamble = cursor.context.preamble;
        if allows(Format::Diagram) && diagram::read(cursor, record)? {
            cursor.context.preamble = Preamble::Over;
            return Ok(());
        }
        cursor.at = next;
        if is_remark(line) || diagram::is_frame(line) {
            continue;
        } else if let Some(count) = count(line).filter(|_| preamble != Preamble::Over) {
            (cursor.context.declared, cursor.context.preamble) = (Some(count), Preamble::Over);
        } else if preamble == Preamble::Title && is_title(line, &record.rules) {
            cursor.context.preamble = Preamble::Count;
            if line.iter().any(u8::is_ascii_digit) {
                let message = format!("passed over {} as a title", quote(line));
                cursor.notice(record.offset, NoticeKind::PassedOver, message);
            }
        } else {
            cursor.context.preamble = Preamble::Over;
            let read = match format {
                None | Some(Format::Text) if line.contains(&b'[') => json::read_text(line, record),
                None if is_mistyped_board(line, &record.rules) => Err(diagram::not_a_row(line)),
                None | Some(Format::Text) => text::read_moves(line, record),
                Some(Format::Json) => json::read_text(line, record),
                Some(Format::Offsets) => super::offsets::read_moves(line, record),
                _ => Err(diagram::not_a_row(line)),
            };
            record.note(read);
            return Ok(());
        }
    }
}

/// Drops labels such as `Input: moves =`, `Game 3:` and `**Input:**`.
fn without_label(mut line: &[u8]) -> &[u8] {
    fn unpadded(mut text: &[u8]) -> &[u8] {
        while let [b' ' | b'\t' | b'*', rest @ ..] | [0xc2, 0xa0, rest @ ..] = text {
            text = rest;
        }
        text
    }
    let labels = ["input", "moves", "game", "board", "example"];
    while let label = unpadded(line)
        && labels.iter().any(|word| starts_with_word(label, word))
    {
        let end = label
            .iter()
            .take(24)
            .position(|&byte| !(byte.is_ascii_alphanumeric() || b" _#*\xc2\xa0".contains(&byte)));
        match end.filter(|&end| matches!(label[end], b':' | b'=')) {
            Some(end) => line = unpadded(&label[end + 1..]),
            None => break,
        }
    }
    line
}

fn count(line: &[u8]) -> Option<u64> {
    let digits = std::str::from_utf8(line).ok()?.trim_matches([',', ';', '"', '\t', ' ']);
    // `000` is more likely a row of O's.
    let is_plain = digits.len() == 1 || digits.bytes().any(|digit| digit != b'0');
    inarow_base::text::numbers(digits, &[]).filter(|_| is_plain).map(|numbers| numbers[0])
}

/// Whether a line is prose: it has words, and no cell or bracket.
pub(crate) fn is_title(line: &[u8], rules: &Rules) -> bool {
    line.len() <= 1000
        && line.iter().any(|&byte| byte.is_ascii_alphabetic() || byte >= 0x80)
        && !line.iter().any(|&byte| b"[]{}".contains(&byte) || remark::is_control(byte))
        && !notation::holds_cell(line, rules)
        && !diagram::is_mostly_marks(line)
}

fn is_mistyped_board(line: &[u8], rules: &Rules) -> bool {
    notation::moves(rules, line).next().is_some_and(|first| first.is_err())
        && diagram::is_mostly_marks(line)
        && !notation::holds_cell(line, rules)
}

/// Whether the first line of `head` is whole and shows that this is a file of such lines.
pub(crate) fn starts_with_a_game(head: &[u8]) -> bool {
    let Some(end) = memchr::memchr(b'\n', head) else { return false };
    // Anything that arrives in bulk is no conversation, so there is no harm in looking further.
    end + 1 == head.len()
        && (head.starts_with(b"[")
            || head.starts_with(b"{")
            || notation::holds_cell(head, &Rules::default()))
}

/// Where the last whole record of `text`, which starts with a record, probably ends.
pub(crate) fn likely_end(text: &[u8], rules: &Rules) -> usize {
    let mut starts = memchr::memrchr_iter(b'\n', text).map(|end| end + 1);
    let Some(last) = starts.next() else { return text.len() };
    let line = text[starts.clone().next().unwrap_or(0)..last].trim_ascii_end();
    if line.len() == rules.cols() as usize && line.iter().all(|byte| b"XOxo.".contains(byte)) {
        // Diagrams with nothing between them: go back to a whole number of boards.
        let rows = memchr::memchr_iter(b'\n', text).count() - usize::from(text[0].is_ascii_digit());
        let spare = rows % rules.rows() as usize;
        let after_blank =
            starts.clone().take(rules.rows() as usize).find(|&at| text[..at].ends_with(b"\n\n"));
        return after_blank.or_else(|| starts.nth(spare.checked_sub(1)?)).unwrap_or(last);
    }
    // Indented JSON that the chunk has cut: go back to the start of a value.
    let cut = last < text.len() && text[last] == b' ';
    starts
        .take(if cut { 1000 } else { 0 })
        .find(|&at| matches!(text[at], b'[' | b'{'))
        .unwrap_or(last)
}
