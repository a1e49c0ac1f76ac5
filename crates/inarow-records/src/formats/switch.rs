//! From one record to the next, whatever their formats: a stream may be any files joined end to end.

use super::columns::Header;
use super::cursor::{Context, Cursor, List, Preamble, Starved};
use super::{
    ccgc, csv, csv_line, detect, json_stream, lines, playok, psq, remark, renlib, rif, seam, sgf,
};
use crate::options::Format;
use crate::record::{RECORD_LIMIT, Record};
use inarow_base::decode::BOM;
use inarow_game::ErrorKind;

/// How often the text after a game that was cut off is read again. More would take quadratic time.
const MOST_REWINDS: u32 = 64;

/// Reads the next record, or stops at its start.
#[inline]
pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    let rules = record.rules;
    while !step(cursor, record)? {
        record.reset(rules);
    }
    Ok(())
}

/// The most bytes that one record may take, after unpacking.
pub(crate) fn record_limit(format: Option<Format>) -> usize {
    if format == Some(Format::Sgf) { sgf::GAME_LIMIT } else { RECORD_LIMIT }
}

/// Gives up the record at the cursor, which is too long.
pub(crate) fn give_up(cursor: &mut Cursor) {
    let context = &mut *cursor.context;
    context.skipping = matches!(context.format, Some(Format::Psq | Format::Sgf | Format::Rif));
    if context.format != Some(Format::Rif) {
        context.preamble = Preamble::RestOfLine;
    }
    cursor.at += 1;
}

/// Reads a record (true), or passes over something that is none.
fn step(cursor: &mut Cursor, record: &mut Record) -> Result<bool, Starved> {
    if cursor.context.format == Some(Format::RenLib) {
        return read_library(cursor, record);
    } else if cursor.context.preamble == Preamble::RestOfLine {
        skip_rest_of_line(cursor)?;
    }
    let start = skip_blank_lines(cursor)?;
    record.offset = cursor.at;

    if cursor.context.format == Some(Format::Rif) && cursor.text[start..].starts_with(b"<game ") {
        cursor.at = start;
        return read_as(Format::Rif, cursor, record);
    } else if cursor.text[start] == BOM[0] && seam::window(cursor, start)?.starts_with(BOM) {
        if !end_section(cursor, record) {
            *cursor.context = cursor.context.for_next_file(cursor.options.format);
            cursor.at = start + BOM.len();
        }
        return Ok(record.error.is_some());
    }
    let opening = seam::opening(cursor, start)?.filter(|&format| cursor.allows(format));
    if let Some(format) = opening.filter(|&format| !is_remains(cursor, format, start)) {
        return read_announced(format, cursor, start, record);
    } else if cursor.context.format == Some(Format::Rif)
        && let Some(markup) = next_markup(cursor, start)?
    {
        cursor.at = markup;
        return if markup == start { read_as(Format::Rif, cursor, record) } else { Ok(false) };
    } else if cursor.context.skipping || cursor.context.preamble == Preamble::Binary {
        return skip_remains(cursor).map(|()| false);
    } else if cursor.context.list != List::Outside {
        return read_in_list(cursor, start, record);
    } else if cursor.context.header.is_some() && csv_line::is_row(cursor)? {
        return csv::read_row(cursor, record);
    }

    let met = lines::read(cursor, record)?;
    if cursor.context.header.is_some() && matches!(met, lines::Met::Record | lines::Met::Nothing) {
        // What ends within its line is no damaged row, so the table is over.
        let around = &cursor.text[cursor.at - 1..];
        let is_at_line_end = matches!(around, [b'\n', ..] | [_] | [_, b'\r' | b'\n', ..]);
        cursor.context.header.take_if(|_| !is_at_line_end);
    }
    match met {
        lines::Met::Record => Ok(true),
        lines::Met::Nothing => Ok(false),
        lines::Met::Format(format, at) => read_announced(format, cursor, at, record),
        lines::Met::Header(header, next) => Ok(open_table(cursor, header, next, record)),
    }
}

/// A library is read only where it starts the input or follows another, as text is decoded.
fn read_library(cursor: &mut Cursor, record: &mut Record) -> Result<bool, Starved> {
    let is_library = cursor.at == 0 || cursor.text[cursor.at..].starts_with(renlib::MAGIC);
    if is_library || cursor.options.format.is_some() {
        return renlib::read(cursor, record).map(|()| true);
    }
    cursor.context.format = None;
    Ok(false)
}

/// Moves to the next line that is not blank, and returns where its text starts.
fn skip_blank_lines(cursor: &mut Cursor) -> Result<usize, Starved> {
    let rest = &cursor.text[cursor.at..];
    let blanks = rest.len() - rest.trim_ascii_start().len();
    let start = cursor.at + blanks;
    cursor.at += rest[..blanks].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    if start == cursor.text.len() { Err(Starved) } else { Ok(start) }
}

/// Passes over the rest of a line that was too long, even if that is yet to come.
fn skip_rest_of_line(cursor: &mut Cursor) -> Result<(), Starved> {
    let line = seam::line_at(cursor, cursor.at).inspect_err(|_| {
        cursor.at = cursor.at.max(cursor.text.len().saturating_sub(2 * seam::WINDOW));
    })?;
    cursor.at = line.map_or(cursor.at, |(_, next)| next);
    cursor.context.preamble = Preamble::Over;
    Ok(())
}

/// Whether what opens at `start` is a variation of an SGF game that was refused.
fn is_remains(cursor: &Cursor, format: Format, start: usize) -> bool {
    let is_skipping = cursor.context.skipping || cursor.context.preamble == Preamble::Binary;
    is_skipping && format == Format::Sgf && !sgf::opens_game(&cursor.text[start..])
}

/// Passes over a line of binary data or of a refused record, unless it is sound again.
fn skip_remains(cursor: &mut Cursor) -> Result<(), Starved> {
    /// Random bytes seldom make up so many printable ones.
    const SHORTEST_TEXT: usize = 5;
    let (line, next) = seam::line_at(cursor, cursor.at)?.ok_or(Starved)?;
    let is_text = str::from_utf8(line).is_ok() && !line.iter().copied().any(remark::is_control);
    let is_sound = is_text
        && (cursor.context.preamble == Preamble::Binary && line.len() >= SHORTEST_TEXT
            || cursor.text.get(next - 1) == Some(&b'\n')
                && line.len() > 1
                && detect::starts_game(line, &cursor.options.rules())
            || Header::detect(line).is_some());
    if is_sound {
        (cursor.context.skipping, cursor.context.preamble) = (false, Preamble::Over);
    } else {
        cursor.at = next;
    }
    Ok(())
}

/// Where reading goes on in an XML document: at a tag, or after a line of an element's text.
/// `None` if the document is over, or another file follows.
fn next_markup(cursor: &Cursor, start: usize) -> Result<Option<usize>, Starved> {
    if cursor.text[start] == b'<' {
        return Ok(Some(start));
    } else if cursor.context.list == List::Outside && !cursor.context.skipping {
        return Ok(None);
    }
    let rest = &cursor.text[start..];
    let end = match memchr::memchr2(b'<', b'\n', rest) {
        Some(end) if rest[end] == b'<' => return Ok(Some(start + end)),
        Some(end) => start + end,
        None if cursor.last => cursor.text.len(),
        None => return Err(Starved),
    };
    Ok((!starts_other_file(cursor)?).then_some(end))
}

/// Whether the line at the cursor belongs to no list that was left open.
fn starts_other_file(cursor: &Cursor) -> Result<bool, Starved> {
    let (line, _) = seam::line_at(cursor, cursor.at)?.ok_or(Starved)?;
    Ok(detect::starts_game(line, &cursor.options.rules()) || Header::detect(line).is_some())
}

fn read_in_list(cursor: &mut Cursor, start: usize, record: &mut Record) -> Result<bool, Starved> {
    let is_json = cursor.context.format != Some(Format::Rif);
    let may_be_item = b"[({\"',])#/".contains(&cursor.text[start]);
    if is_json && (may_be_item || !starts_other_file(cursor)?) {
        return json_stream::read_item(cursor, record);
    }
    Ok(end_section(cursor, record))
}

/// Forgets what held for the records so far. True if that shows a fault, which `record` then is.
fn end_section(cursor: &mut Cursor, record: &mut Record) -> bool {
    let records = cursor.context.declared.map_or(0, |_| cursor.records());
    // A number that no record followed was no count.
    cursor.context.declared.take_if(|declared| declared.first == records);
    record.error = cursor.context.settle(records);
    record.error.is_some()
}

fn open_table(cursor: &mut Cursor, header: Header, next: usize, record: &mut Record) -> bool {
    if end_section(cursor, record) {
        return true;
    }
    let context = &mut *cursor.context;
    (context.format, context.preamble) = (Some(Format::Csv), Preamble::Over);
    context.header = Some(header.into());
    cursor.at = next;
    false
}

fn read_announced(
    format: Format,
    cursor: &mut Cursor,
    start: usize,
    record: &mut Record,
) -> Result<bool, Starved> {
    let is_new = cursor.context.format != Some(format)
        || cursor.context.declared.is_some()
        || format == Format::Rif && seam::starts_xml(&cursor.text[start..]);
    if is_new && end_section(cursor, record) {
        return Ok(true);
    }
    let Context { format: section, preamble, header, skipping, .. } = cursor.context;
    (*section, *preamble, *header, *skipping) = (Some(format), Preamble::Between, None, false);
    cursor.at = start;
    read_as(format, cursor, record)
}

fn read_as(format: Format, cursor: &mut Cursor, record: &mut Record) -> Result<bool, Starved> {
    let start = cursor.at;
    match format {
        Format::Psq => return psq::read(cursor, record).map(|()| true),
        Format::PlayOk => playok::read(cursor, record)?,
        Format::Ccgc => ccgc::read(cursor, record)?,
        Format::Rif if !rif::read(cursor, record)? => return Ok(false),
        Format::Rif => {}
        _ => sgf::read(cursor, record)?,
    }

    if record.error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Syntax)
        && matches!(format, Format::Sgf | Format::Rif)
        && cursor.options.format.is_none()
        && cursor.context.rewinds < MOST_REWINDS
        && let Some(file) = first_swallowed(cursor, format, start)
    {
        cursor.context.rewinds += 1;
        cursor.at = file;
        record.offset = record.offset.min(file - 1);
    }
    Ok(true)
}

/// Where the first file starts that the damaged game from `start` to the cursor has run into.
fn first_swallowed(cursor: &mut Cursor, format: Format, start: usize) -> Option<usize> {
    let closer = if format == Format::Sgf { b']' } else { b'>' };
    let rules = cursor.options.rules();
    let game = cursor.up_to_here();
    let (_, mut at) = seam::line_at(&game, start).ok()??;
    // Lines of moves may be part of a comment: then the game's own signs follow them.
    let mut first_game = None;
    while let Ok(Some((line, next))) = seam::line_at(&game, at) {
        let is_own = seam::opening(&game, at).ok()? == Some(format) && !seam::starts_xml(line);
        let is_whole = game.text[at - 1] == b'\n' && next > at + line.len();
        let is_other = !is_own && detect::starts_format(&game, at, line).ok()?;
        if is_other || is_whole && seam::opens_json(line) {
            return first_game.or(Some(at));
        } else if is_own && first_game.is_some() {
            break;
        } else if line.contains(&closer) {
            first_game = None;
        } else if is_whole && first_game.is_none() {
            let starts = detect::starts_game(line, &rules) || detect::starts_rec(&game, at).ok()?;
            first_game = starts.then_some(at);
        }
        at = next;
    }
    first_game
}
