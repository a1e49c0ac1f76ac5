//! Where JSON records end among other lines, and lists of games, which are read item by item.

use super::cursor::{Cursor, List, Preamble, Starved};
use super::json::{is_mark, scan_record};
use super::{detect, example, remark, seam};
use crate::json::scan::{Fault, Scanner, opens_list};
use crate::record::Record;
use inarow_game::{Rules, notation};

/// Reads the value at `start`, and returns where it ends. `None` if it only opens a list of games,
/// which the cursor then enters.
pub(crate) fn read(
    cursor: &mut Cursor,
    start: usize,
    record: &mut Record,
) -> Result<Option<usize>, Starved> {
    if opens_list_of_games(cursor, start, &record.rules)? {
        (cursor.at, cursor.context.list) = (start + 1, List::Open);
        return Ok(None);
    }
    let mut scanner = Scanner { text: cursor.text, at: start };
    let fault = match scan_record(&mut scanner, cursor.options, record) {
        Ok(()) => match end_of_record(cursor, scanner.at)? {
            Some(end) => return Ok(Some(end)),
            None => Fault::Expected(
                "the end of the line (one pair of brackets must enclose the whole game)",
            ),
        },
        Err(fault) => fault,
    };
    refuse(cursor, &scanner, fault, start, record).map(Some)
}

/// Where the text after a value that ends at `at` starts; `None` if its line goes on with a fault.
fn end_of_record(cursor: &Cursor, at: usize) -> Result<Option<usize>, Starved> {
    if cursor.text.get(at) == Some(&b'\n') {
        return Ok(Some(at + 1));
    } else if detect::starts_file(cursor, at)? {
        return Ok(Some(at));
    }
    let Some((line, next)) = seam::line_at(cursor, at)? else { return Ok(Some(at)) };
    let gap = line.iter().take_while(|byte| b" \t\r,;.\xc2\xa0".contains(byte)).count();
    let rest = &line[gap..];
    Ok(if remark::is_remark(rest) {
        Some(next)
    } else {
        example::heading(rest, Preamble::Over)
            .or(example::label(rest).and_then(|label| label.1))
            .map(|_| at + gap)
    })
}

/// Makes the line at `start` an invalid record, and returns where the next starts.
fn refuse(
    cursor: &Cursor,
    scanner: &Scanner,
    fault: Fault,
    start: usize,
    record: &mut Record,
) -> Result<usize, Starved> {
    if fault == Fault::CutOff && !cursor.last {
        return Err(Starved);
    }
    // The message quotes the line with the fault, so all of that must be here.
    cursor.line_at(scanner.at)?;
    record.error = Some(scanner.explain(fault, start));
    let (_, mut end) = cursor.line_at(start)?.ok_or(Starved)?;
    // A flood of brackets is one fault, however many lines it takes.
    while fault == Fault::TooDeep
        && let Some((line, next)) = cursor
            .line_at(end)
            .or_else(|starved| if cursor.is_paused { Ok(None) } else { Err(starved) })?
        && line.iter().all(|byte| b"[( \t\r".contains(byte))
    {
        end = next;
    }
    Ok(end)
}

/// Whether the first item of the list at `start` is a whole game and not a move or a row.
fn opens_list_of_games(cursor: &Cursor, start: usize, rules: &Rules) -> Result<bool, Starved> {
    let mut scanner = Scanner { text: cursor.text, at: start + 1 };
    let first = scanner.value().and_then(|first| Ok((first, scanner.peek()?)));
    match first {
        _ if !opens_list(cursor.text[start]) => Ok(false),
        Err(Fault::CutOff) if !cursor.last => Err(Starved),
        // Without the comma it is a line cut off after its `[`, and then another game.
        Ok((first, b',' | b']' | b')')) => Ok(match first.0[0] {
            b'{' => true,
            b'"' | b'\'' => notation::count_cells(&first.text(), rules) > 1,
            b'[' | b'(' => first.items().next().is_none_or(|inner| {
                inner.is_list()
                    || inner.is_string() && !is_mark(inner) && !inner.0[1].is_ascii_digit()
            }),
            _ => false,
        }),
        _ => Ok(false),
    }
}

/// Reads the next game of an open list. False if it only reached the next line or the end of the list.
pub(crate) fn read_item(cursor: &mut Cursor, record: &mut Record) -> Result<bool, Starved> {
    let mut scanner = Scanner { text: cursor.text, at: cursor.at };
    while scanner.peek() == Ok(b',') {
        scanner.at += 1;
    }
    let Ok(first) = scanner.peek() else {
        // A comment may be cut in two, but space is safe to drop.
        cursor.at +=
            cursor.text[cursor.at..].iter().take_while(|byte| b" \t\r\n,".contains(byte)).count();
        return Err(Starved);
    };
    let start = scanner.at;
    if cursor.text[cursor.at..start].contains(&b'\n') {
        // The list may have been cut off, and this be another file.
        cursor.at = start;
        return Ok(false);
    }
    (cursor.at, record.offset) = (start, start);
    if matches!(first, b']' | b')') {
        (cursor.at, cursor.context.list) = (start + 1, List::Outside);
        return Ok(false);
    }
    let scanned = scan_record(&mut scanner, cursor.options, record);
    match scanned {
        Ok(()) if scanner.at == cursor.text.len() && !cursor.last => return Err(Starved),
        Ok(()) => cursor.at = scanner.at,
        Err(fault) => {
            cursor.at = refuse(cursor, &scanner, fault, start, record)?;
            cursor.context.list = List::Damaged;
        }
    }
    Ok(true)
}
