//! JSON, text and diagrams in any mix, and the lines between records: tells which a line is.

use super::columns::Header;
use super::cursor::{Context, Count, Cursor, List, Preamble, Starved};
use super::gravity::Kind;
use super::prose::{self, Seems};
use super::{
    detect, diagram, diagram_stream, example, gravity, json, json_stream, offsets, psq_line,
    remark, seam, text, typography,
};
use crate::notice::NoticeKind;
use crate::options::Format;
use crate::record::Record;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Error, Rules, notation};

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

/// What was at the cursor.
pub(crate) enum Met {
    Record,
    /// Something that is no record, and was passed over.
    Nothing,
    /// A record for another reader, and where it starts.
    Format(Format, usize),
    /// The header of a table, and where its rows start.
    Header(Header, usize),
}

/// A line as it is read: in ASCII's signs, and trimmed.
struct Line<'a> {
    text: &'a [u8],
    /// Where the next starts.
    next: usize,
}

pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<Met, Starved> {
    let rest = &cursor.text[cursor.at..];
    if cursor.context.preamble == Preamble::Over
        && matches!(cursor.context.format, None | Some(Format::Text))
        && let Some(length) = text::read_plain(rest, record)
    {
        return finish(cursor, Format::Text, cursor.at + length, record);
    }

    let start = cursor.text.len() - rest.trim_ascii_start().len();
    if starts_json(cursor, start)? {
        let Some(end) = json_stream::read(cursor, start, record)? else {
            cursor.context.preamble = Preamble::Over;
            cursor.context.format = cursor.options.format;
            return Ok(Met::Nothing);
        };
        return finish(cursor, Format::Json, end, record);
    } else if record.rules.has_gravity()
        && cursor.allows(Format::Text)
        && let Some(met) = read_columns(cursor, record)?
    {
        return Ok(met);
    } else if let Some((length, preamble)) = example::label(seam::window(cursor, start)?) {
        cursor.at = start + length;
        cursor.context.preamble = preamble.unwrap_or(cursor.context.preamble);
        return Ok(Met::Nothing);
    } else if cursor.allows(Format::Diagram)
        && let Some(end) = diagram_stream::read(cursor, record)?
    {
        if record.error.is_some()
            && cursor.allows(Format::Psq)
            && detect::starts_rec(cursor, cursor.at)?
        {
            // A name such as `Fox` passed for a mistyped row.
            record.reset(record.rules);
            return Ok(Met::Format(Format::Psq, cursor.at));
        } else if cursor.context.preamble != Preamble::Answer {
            return finish(cursor, Format::Diagram, end, record);
        }
        let message = "passed over this board as the answer to an example";
        cursor.notice(cursor.at, NoticeKind::PassedOver, message);
        cursor.at = end;
        return Ok(Met::Nothing);
    }

    let (raw, next) = seam::line_at(cursor, cursor.at)?.ok_or(Starved)?;
    let plain = typography::plain(raw);
    let line = Line { text: plain.trim_ascii(), next };
    if remark::is_remark(line.text) || diagram::is_frame(line.text) {
        cursor.at = next;
        Ok(Met::Nothing)
    } else if let Some(met) = other_format(cursor, &line, raw, record)? {
        Ok(met)
    } else if let Some(promised) = count(cursor, &line)? {
        Ok(open_count(cursor, promised, next, record))
    } else if pass_over(cursor, &line, &record.rules)? {
        cursor.at = next;
        Ok(Met::Nothing)
    } else {
        read_line(cursor, &line, record)
    }
}

/// Reads the line at the cursor if it is a game in columns, or their labels.
fn read_columns(cursor: &mut Cursor, record: &mut Record) -> Result<Option<Met>, Starved> {
    let (raw, next) = seam::line_at(cursor, cursor.at)?.ok_or(Starved)?;
    let plain = typography::plain(raw);
    let line = Line { text: plain.trim_ascii(), next };
    match gravity::classify(cursor, line.text, next, record)? {
        Kind::Game(length) => {
            read_line(cursor, &Line { text: &line.text[..length], next }, record).map(Some)
        }
        Kind::Labels => {
            cursor.at = next;
            Ok(Some(Met::Nothing))
        }
        Kind::Other => Ok(None),
    }
}

fn starts_json(cursor: &Cursor, start: usize) -> Result<bool, Starved> {
    let may_start = matches!(cursor.text[start], b'[' | b'(' | b'{')
        && (cursor.allows(Format::Json)
            || cursor.allows(Format::Text)
            || cursor.context.format == Some(Format::Json));
    Ok(may_start
        && (!cursor.context.preamble.allows_prose()
            || seam::opens_json(seam::window(cursor, start)?)))
}

/// Ends a record of one of this module's forms at `end`.
fn finish(
    cursor: &mut Cursor,
    form: Format,
    end: usize,
    record: &mut Record,
) -> Result<Met, Starved> {
    let is_example = matches!(cursor.context.preamble, Preamble::Example | Preamble::Input);
    if is_example && record.recorded.is_none() {
        record.recorded = example::stated_result(cursor, end)?;
    }
    cursor.at = end;
    cursor.context.preamble = match cursor.options.format {
        _ if is_example => Preamble::Explanation,
        _ if cursor.names_framed_format() => Preamble::Between,
        _ => Preamble::Over,
    };

    // While a count is open, only one form is read the quick way, so that we see another begin.
    if let Some(count) = cursor.context.declared
        && cursor.options.format.is_none()
    {
        if cursor.context.format.replace(form).is_some_and(|before| before != form)
            && cursor.records().checked_sub(count.first) == Some(count.promised.max(1))
        {
            (cursor.context.declared, cursor.context.format) = (None, None);
        }
    } else {
        cursor.context.format = cursor.options.format;
    }
    Ok(Met::Record)
}

/// The record or table of another format that this line starts, though it does not announce it.
fn other_format(
    cursor: &Cursor,
    line: &Line,
    raw: &[u8],
    record: &Record,
) -> Result<Option<Met>, Starved> {
    let here = |format| Ok(Some(Met::Format(format, cursor.at)));
    let (context, named) = (&cursor.context, cursor.options.format);
    let header = if named == Some(Format::Csv) {
        Header::parse(line.text)
    } else {
        Header::detect(line.text)
    };
    if let Some(header) = header.filter(|_| cursor.allows(Format::Csv))
        && (named.is_some() || end_of_joined_game(cursor, line, &record.rules)?.is_none())
    {
        return Ok(Some(Met::Header(header, line.next)));
    }

    let is_node = |text: &[u8]| matches!(text, b";B[" | b";W[");
    let is_game = || prose::seems(line.text, &record.rules) != Seems::Prose;
    match context.format {
        // A game that has lost its start.
        Some(Format::Sgf) if let Some(node) = raw.windows(3).position(is_node) => {
            return Ok(Some(Met::Format(Format::Sgf, cursor.at + node)));
        }
        Some(Format::Psq) if psq_line::ends_like_header(line.text) => return here(Format::Psq),
        Some(Format::Psq) if named.is_some() && psq_line::numbers_of_move(line.text).is_some() => {
            return here(Format::Psq);
        }
        Some(format @ (Format::PlayOk | Format::Ccgc)) if named.is_some() && is_game() => {
            return here(format);
        }
        _ => {}
    }

    // Moves are answered at once, unless a file's first line could be a name such as `R2D2`.
    let is_first_word = context.preamble == Preamble::Title && line.text[0].is_ascii_uppercase();
    let may_be_name = is_first_word || !text::is_moves(line.text, &record.rules);
    if cursor.allows(Format::Psq)
        && may_be_name
        && detect::starts_rec(cursor, cursor.at)?
        && end_of_joined_game(cursor, line, &record.rules)?.is_none()
    {
        return here(Format::Psq);
    }
    Ok(None)
}

/// Where the moves on this line end, if another file follows them on it.
fn end_of_joined_game(
    cursor: &Cursor,
    line: &Line,
    rules: &Rules,
) -> Result<Option<usize>, Starved> {
    let raw = &cursor.text[cursor.at..line.next];
    match text::end_of_moves(raw, rules).map(|length| cursor.at + length) {
        Some(end) if detect::starts_file(cursor, end)? => Ok(Some(end)),
        _ => Ok(None),
    }
}

/// The number on a count line: one that starts a file, or stands before a diagram.
fn count(cursor: &Cursor, line: &Line) -> Result<Option<u64>, Starved> {
    let Some(promised) = detect::count(line.text) else { return Ok(None) };
    let starts_file = matches!(cursor.context.preamble, Preamble::Title | Preamble::Count);
    Ok((starts_file || detect::diagram_follows(cursor, line.next)?).then_some(promised))
}

/// Starts to count, unless the count before turns out wrong, which `record` then says.
fn open_count(cursor: &mut Cursor, promised: u64, next: usize, record: &mut Record) -> Met {
    let first = cursor.records();
    record.error = cursor.context.settle(first);
    if record.error.is_some() {
        return Met::Record;
    }
    let context = &mut *cursor.context;
    context.declared = Some(Count { promised, first });
    context.format = cursor.options.format.or(Some(Format::Diagram));
    if !matches!(context.preamble, Preamble::Example | Preamble::Input) {
        context.preamble = Preamble::Over;
    }
    cursor.at = next;
    Met::Nothing
}

/// Whether the line is a heading, or prose in a place for it. If it could be a game, the
/// user is told.
fn pass_over(cursor: &mut Cursor, line: &Line, rules: &Rules) -> Result<bool, Starved> {
    let before = cursor.context.preamble;
    if let Some(preamble) = example::heading(line.text, before) {
        cursor.context.preamble = preamble;
        return Ok(true);
    } else if before == Preamble::Answer && example::is_verdict(line.text) {
        return Ok(true);
    }

    let seems = prose::seems(line.text, rules);
    let is_sentence = || prose::is_sentence(line.text, rules);
    let is_skipped = match before {
        Preamble::Title if prose::is_title(line.text, rules) => true,
        Preamble::Input => false,
        _ if seems == Seems::Game => false,
        Preamble::Between => true,
        Preamble::Example | Preamble::Explanation | Preamble::Answer => seems != Seems::Jumble,
        Preamble::Title | Preamble::Count => {
            is_sentence()
                || cursor.names_framed_format()
                || detect::format_follows(cursor, line.next)?
        }
        _ => {
            seems == Seems::Prose && detect::format_follows(cursor, line.next)?
                || is_sentence() && detect::diagram_follows(cursor, line.next)?
        }
    };
    if is_skipped {
        if seems != Seems::Prose || may_be_misdecoded(cursor, line) {
            let message =
                format!("passed over {}, which is no game as it stands", quote(line.text));
            cursor.notice(cursor.at, NoticeKind::PassedOver, message);
        }
        cursor.context.preamble = before.after_prose();
    }
    Ok(is_skipped)
}

/// Files that were joined to one in UTF-16 become one last line of Chinese.
fn may_be_misdecoded(cursor: &Cursor, line: &Line) -> bool {
    let is_decoded = cursor.source.is_some_and(|source| source.is_decoded);
    is_decoded
        && !line.text.is_ascii()
        && cursor.last
        && cursor.text[cursor.at..].last() != Some(&b'\n')
        && line.next == cursor.text.len()
}

/// Reads a line that is a record, sound or not.
fn read_line(cursor: &mut Cursor, line: &Line, record: &mut Record) -> Result<Met, Starved> {
    let (rules, text) = (record.rules, line.text);
    if is_binary(text) {
        record.error = Some(binary_data());
        (cursor.at, cursor.context.preamble) = (line.next, Preamble::Binary);
        return Ok(Met::Record);
    } else if cursor.options.format.is_none()
        && let Some(end) = end_of_joined_game(cursor, line, &rules)?
    {
        let read = text::read_moves(&cursor.text[cursor.at..end], record);
        record.note(read);
        return finish(cursor, Format::Text, end, record);
    }

    let read = match cursor.options.format {
        None | Some(Format::Text) if text.contains(&b'[') => json::read_text(text, record),
        None if is_mistyped_board(text, &rules) => Err(diagram::not_a_row(text)),
        None | Some(Format::Text) => text::read_moves(text, record),
        Some(Format::Json) => json::read_text(text, record),
        Some(Format::Offsets) => offsets::read_moves(text, record),
        Some(Format::Diagram) => Err(diagram::not_a_row(text)),
        Some(Format::Csv) => Err(Error::syntax("no header above this row names a `moves` column")),
        Some(_) => {
            Err(Error::syntax(format!("{} is not in the format that was named", quote(text))))
        }
    };
    record.note(read);
    finish(cursor, Format::Text, line.next, record)
}

/// Whether a line is so unlike text that the lines after it will be none either.
fn is_binary(line: &[u8]) -> bool {
    const SHORTEST: usize = 8;
    line.len() >= SHORTEST && line.iter().filter(|&&byte| remark::is_control(byte)).nth(1).is_some()
}

pub(crate) fn binary_data() -> Error {
    Error::syntax("this is binary data, or UTF-16 that does not start the input")
}

fn is_mistyped_board(line: &[u8], rules: &Rules) -> bool {
    notation::moves(rules, line).next().is_some_and(|first| first.is_err())
        && diagram::is_mostly_marks(line)
        && !notation::holds_cell(line, rules)
}
