//! RenjuNet's XML database. Only XML's five entities and character references are ever expanded.

use super::cursor::{Cursor, List, Starved, Tables};
use super::stated::Stated;
use super::{text, typography};
use crate::record::Record;
use inarow_base::decode;
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::{Error, Outcome, Player};
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};
use std::sync::Arc;

/// Further rules and players go without a name, so that memory stays bounded.
const MOST_ENTRIES: usize = 100_000;

pub(crate) fn likely_end(text: &[u8]) -> usize {
    memmem::rfind(text, b"</game>").map_or(text.len(), |at| at + "</game>".len())
}

fn opens(text: &[u8], tag: &str) -> bool {
    text.get(1..=tag.len()).is_some_and(|name| name.eq_ignore_ascii_case(tag.as_bytes()))
        && text.get(tag.len() + 1).is_none_or(|byte| b" \t\r\n/>".contains(byte))
}

fn events(text: &[u8]) -> quick_xml::Reader<&[u8]> {
    let mut reader = quick_xml::Reader::from_reader(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
        (false, true, true);
    reader
}

/// Hands over the element's attributes, with lower-case names.
fn attributes(element: &BytesStart, mut visit: impl FnMut(&[u8], &[u8])) -> Result<(), Error> {
    for attribute in element.attributes().with_checks(false) {
        let attribute =
            attribute.map_err(|error| Error::syntax(format!("damaged XML: {error}")))?;
        let mut name = [0; 8];
        if let Some(name) = name.get_mut(..attribute.key.0.len()) {
            name.copy_from_slice(attribute.key.0);
            name.make_ascii_lowercase();
            visit(name, attribute.value.trim_ascii());
        }
    }
    Ok(())
}

pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    loop {
        let Some(found) = memchr::memchr(b'<', &cursor.text[cursor.at..]) else {
            cursor.at = cursor.text.len();
            return Err(Starved);
        };
        cursor.at += found;
        record.offset = cursor.at;
        let rest = &cursor.text[cursor.at..];
        if !cursor.last && memchr::memchr(b'>', rest).is_none() {
            return Err(Starved);
        } else if opens(rest, "game") || opens(rest, "move") && !cursor.context.skipping {
            return read_game(cursor, record);
        }
        // Only a comment or a DTD may hold a `<`, so damage to any other tag stays within it.
        let unbounded = rest.starts_with(b"<!") && !cursor.context.is_riddled();
        let end = if unbounded { None } else { memchr::memchr(b'<', &rest[1..]) };
        let mut reader = events(end.map_or(rest, |end| &rest[..=end]));
        match reader.read_event() {
            Err(_) if end.is_none() && !cursor.last => return Err(Starved),
            Err(error) => {
                cursor.context.overruns += u32::from(unbounded);
                cursor.at += 1;
                record.note(Err(Error::syntax(format!("damaged XML: {error}"))));
                return Ok(());
            }
            Ok(Event::Start(_)) if opens(rest, "database") || opens(rest, "games") => {
                cursor.context.list = List::Open
            }
            Ok(Event::Start(element) | Event::Empty(element))
                if opens(rest, "rule") || opens(rest, "player") =>
            {
                note_entry(
                    &element,
                    opens(rest, "rule"),
                    Arc::make_mut(cursor.context.tables.get_or_insert_default()),
                );
            }
            Ok(Event::End(_)) if opens(rest, "/database") || opens(rest, "/games") => {
                cursor.context.list = List::Outside
            }
            Ok(_) => {}
        }
        cursor.at += (reader.buffer_position() as usize).max(1);
    }
}

fn note_entry(element: &BytesStart, is_rule: bool, tables: &mut Tables) {
    let [mut id, mut category, mut name, mut surname] = [const { Vec::new() }; 4];
    let read = attributes(element, |key, value| match key {
        b"id" => id = value.into(),
        b"category" => category = value.into(),
        b"name" => name = value.into(),
        b"surname" => surname = value.into(),
        _ => {}
    });
    if read.is_err() || tables.rules.len() + tables.players.len() >= MOST_ENTRIES {
        return;
    }
    match (is_rule, &category[..]) {
        (true, b"1") => _ = tables.rules.insert(id, Variant::Renju),
        (true, b"2") => _ = tables.rules.insert(id, Variant::Standard),
        (true, _) => {}
        (false, _) => {
            let written = decode::text(&[name, surname].join(&b' ')).into_owned();
            let name = quick_xml::escape::unescape(&written).unwrap_or(written.as_str().into());
            tables.players.insert(id, name.trim().into());
        }
    }
}

fn read_game(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    let rest = &cursor.text[cursor.at..];
    // A game reaches no further than the start of the next, whatever is wrong with it.
    let next = memchr::memchr_iter(b'<', rest)
        .skip(1)
        .find(|&at| opens(&rest[at..], "game") && at + 5 < rest.len());
    let element = &rest[..next.unwrap_or(rest.len())];
    let mut stated = Stated { size: Some((15, 15)), ..Stated::default() };
    let mut moves = Vec::new();
    let length =
        match scan_game(element, cursor.context.tables.as_deref(), &mut stated, &mut moves, record)
        {
            Ok(length) => length,
            Err(_) if next.is_none() && !cursor.last => return Err(Starved),
            Err(error) => {
                record.note(Err(error));
                cursor.context.list = List::Damaged;
                element.len()
            }
        };
    (cursor.at, cursor.context.skipping) = (cursor.at + length, false);
    let read = stated
        .apply(record, cursor.options, 15)
        .and_then(|()| text::read_moves(&typography::plain(&moves), record));
    record.note(read);
    Ok(())
}

/// Reads a `<game>` element, and returns its length.
fn scan_game(
    element: &[u8],
    tables: Option<&Tables>,
    stated: &mut Stated,
    moves: &mut Vec<u8>,
    record: &mut Record,
) -> Result<usize, Error> {
    let mut reader = events(element);
    let is =
        |name: quick_xml::name::QName, wanted: &str| name.0.eq_ignore_ascii_case(wanted.as_bytes());
    let mut in_moves = false;
    if !opens(element, "game") {
        return Err(Error::syntax("these moves belong to no game: a `<game>` tag is missing"));
    }
    loop {
        let event =
            reader.read_event().map_err(|error| Error::syntax(format!("damaged XML: {error}")))?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) if is(tag.name(), "game") => {
                attributes(tag, |key, value| game_attribute(key, value, tables, stated, record))?;
                if let Event::Empty(_) = event {
                    return Ok(reader.buffer_position() as usize);
                }
            }
            Event::Start(tag) if is(tag.name(), "move") => in_moves = true,
            Event::End(tag) if is(tag.name(), "move") && in_moves => in_moves = false,
            Event::End(tag) if is(tag.name(), "move") || is(tag.name(), "game") && in_moves => {
                return Err(Error::syntax("damaged XML: `<move>` and `</move>` do not match"));
            }
            Event::End(tag) if is(tag.name(), "game") => {
                return Ok(reader.buffer_position() as usize);
            }
            Event::Text(text) if in_moves => moves.extend_from_slice(text),
            Event::CData(text) if in_moves => moves.extend_from_slice(text),
            Event::GeneralRef(reference) if in_moves => match reference.resolve_char_ref() {
                Ok(Some(c)) => moves.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
                _ => {
                    return Err(Error::syntax(
                        "the moves hold an entity, and entities are not expanded",
                    ));
                }
            },
            Event::Eof => return Err(Error::syntax("the game is cut off: `</game>` is missing")),
            _ => {}
        }
    }
}

fn game_attribute(
    key: &[u8],
    value: &[u8],
    tables: Option<&Tables>,
    stated: &mut Stated,
    record: &mut Record,
) {
    match key {
        b"id" => record.set_written_id(value),
        b"rule" => {
            stated.rule =
                tables.and_then(|tables| tables.rules.get(value)).map(|&variant| variant.rules())
        }
        b"bresult" => {
            record.recorded = match value {
                b"1" | b"1.0" => Some(Outcome::Win(Player::A)),
                b"0" | b"0.0" => Some(Outcome::Win(Player::B)),
                b"0.5" | b"0,5" => Some(Outcome::Draw),
                _ => None,
            }
        }
        b"black" | b"white" => {
            let name = tables.and_then(|tables| tables.players.get(value));
            record.tags.set(
                if key == b"black" { "black" } else { "white" },
                name.map_or(&[], Vec::as_slice),
            );
        }
        _ => {}
    }
}
