//! Piskvork's `.psq` and `.rec` files: a header or two names, moves as `x,y,time`, and a trailer.

use super::cursor::{Cursor, Starved};
use super::stated::Stated;
use super::{remark, typography};
use crate::record::Record;
use crate::record::extras::Extra;
use crate::record::tags::outcome_named;
use inarow_base::decode;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::{Cell, Error, ErrorKind, Move, Outcome, Player, notation};

/// What starts our own lines for the names that cannot stand in the usual place. A JSON string follows.
pub(crate) const NAME_LABELS: [&str; 2] = ["Black:", "White:"];

/// Whether a line with just `name` is read as that name, and not as a move, a header or a remark.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let line = typography::plain(name.as_bytes());
    let is_usual =
        |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b" .-_'()+".contains(byte);
    name.starts_with(char::is_alphabetic)
        && name.trim() == name
        && !name.contains(char::is_control)
        && line.iter().all(is_usual)
        && !is_header(&line)
        && !remark::is_remark(&line)
        && !is_all_cells(&line)
}

fn is_all_cells(line: &[u8]) -> bool {
    notation::moves(&Variant::Freestyle.rules(), line).all(|cell| cell.is_ok())
}

/// The side and the name of a line that starts with one of [`NAME_LABELS`].
fn labelled_name(line: &[u8]) -> Option<(&'static str, String)> {
    NAME_LABELS.iter().zip(["black", "white"]).find_map(|(label, side)| {
        Some((side, serde_json::from_slice(line.strip_prefix(label.as_bytes())?).ok()?))
    })
}

fn unquoted(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix(decode::BOM).unwrap_or(line).trim_ascii();
    line.strip_prefix(b"\"").unwrap_or(line)
}

pub(crate) fn is_header(line: &[u8]) -> bool {
    let mut words = unquoted(line).split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"piskvorky"))
        && words.next().is_none_or(|size| size[0].is_ascii_digit())
}

/// Whether a line ends as a header does: `15x15, 11:11, 0`.
fn ends_like_header(line: &[u8]) -> bool {
    let mut signs =
        line.iter().rev().filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace());
    line.contains(&b':') && b",:,x".iter().all(|sign| signs.next() == Some(sign))
}

/// The two or three numbers of a move line, and how many they are.
pub(crate) fn move_line(line: &[u8]) -> Option<([u64; 2], usize)> {
    let mut numbers = [0u64; 3];
    let mut count = 0;
    for word in line.split(|byte| b",; \t\r\"".contains(byte)).filter(|word| !word.is_empty()) {
        // Clocks do run backwards, so a time may be negative.
        let digits = if count == 2 { word.strip_prefix(b"-").unwrap_or(word) } else { word };
        let add = |value: u64, byte: &u8| {
            byte.is_ascii_digit()
                .then(|| value.saturating_mul(10).saturating_add((byte - b'0').into()))
        };
        *numbers.get_mut(count)? = digits.iter().try_fold(0, add)?;
        count += 1;
    }
    (count > 1).then_some(([numbers[0], numbers[1]], count))
}

pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    let mut game =
        Psq { record, stated: Stated::default(), names: 0, fields: 0, in_trailer: false };
    let (mut at, mut begun) = (cursor.at, false);
    game.record.offset = at;
    let file_name = cursor.source.map_or("", |source| &source.name);
    while let Some((line, next)) = cursor.line_at(at)? {
        let line = typography::plain(line);
        let read = if is_header(&line) || ends_like_header(&line) {
            if begun {
                break;
            }
            // What came before was a title.
            cursor.context.skipping = false;
            (game.names, game.record.offset, begun) = (0, at, true);
            game.header(unquoted(&line))
        } else if cursor.context.skipping || remark::is_remark(line.trim_ascii()) {
            Ok(())
        } else {
            let read = game.line(&line, &cursor.text[at..next], file_name);
            begun |= game.fields > 0;
            read
        };
        if read.is_err() && game.record.error.is_none() {
            game.record.offset = at;
        }
        game.record.note(read);
        at = next;
        if cursor.context.skipping {
            cursor.at = at;
        }
    }
    let names = game.names;
    let settled = game.stated.apply(record, cursor.options, 20);
    record.note(settled);
    (cursor.at, cursor.context.skipping) = (at, false);
    if !begun {
        record.note(Err(Error::syntax("this is no PSQ game: it has no header and no moves")));
    }
    if begun || names > 0 { Ok(()) } else { Err(Starved) }
}

struct Psq<'a> {
    record: &'a mut Record,
    stated: Stated,
    names: usize,
    /// How many numbers the first move had; 0 before it.
    fields: usize,
    in_trailer: bool,
}

impl Psq<'_> {
    fn header(&mut self, line: &[u8]) -> Result<(), Error> {
        if !is_header(line) {
            return Err(Error::syntax(format!("the header {} is damaged", quote(line))));
        }
        let size = line["piskvorky".len()..]
            .trim_ascii_start()
            .split(|byte| b",;\t\"".contains(byte))
            .next()
            .unwrap_or_default();
        match inarow_base::text::numbers(&String::from_utf8_lossy(size), &['x', 'X']).as_deref() {
            Some(&[cols, rows]) => self.stated.size = Some((rows, cols)),
            _ => {
                return Err(Error::syntax(format!(
                    "{} is not a board size such as 15x15",
                    quote(size)
                )));
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &[u8], raw: &[u8], file_name: &str) -> Result<(), Error> {
        if let Some(([x, y], fields)) = move_line(line) {
            return self.stone(x, y, fields, line).map_err(|error| self.record.at_next_move(error));
        }
        self.in_trailer = self.fields > 0 || self.stated.size.is_some();
        if let Some((side, name)) = labelled_name(raw) {
            self.record.tags.set(side, name.as_bytes());
            return Ok(());
        }
        let line = String::from_utf8_lossy(line);
        let line = line.trim_matches([' ', '\t', '\r', ',', ';', '"']);
        let (first, rest) = line
            .split_once([',', ';', '\t'])
            .map_or((line, None), |(first, rest)| (first, Some(rest)));
        match (
            first.trim_end_matches('"').trim().parse::<i64>(),
            rest.map(|rest| rest.trim_matches([' ', '"'])),
        ) {
            (Ok(-1..=2), None)
                if self.names > 0
                    || first == "-1"
                    || raw.ends_with(b"\n") && !raw.contains(&b',') => {}
            (Ok(seat @ -1..=2), Some(league))
                if league.len() > 3
                    && league.starts_with(char::is_alphabetic)
                    && !league.contains(',') =>
            {
                self.stated.league(&league.to_ascii_lowercase());
                self.record.recorded =
                    if seat == 0 { Some(Outcome::Draw) } else { winner_in_name(file_name) };
            }
            _ if line.starts_with("Rule:") => self.stated.rule_named(&line[5..]),
            _ if line.starts_with("Result:") => self.record.recorded = outcome_named(&line[7..]),
            (Ok(_), _) => return Err(self.record.at_next_move(not_a_move(line.as_bytes()))),
            _ if self.in_trailer && self.is_meant_as_move(line) => {
                return Err(self.record.at_next_move(not_a_move(line.as_bytes())));
            }
            _ => {
                if let Some(&tag) = ["black", "white"].get(self.names) {
                    self.record.tags.set(tag, raw.trim_ascii());
                }
                self.names += 1;
            }
        }
        Ok(())
    }

    /// Whether a line where a player's name may stand is rather a move that was mistyped.
    fn is_meant_as_move(&self, line: &str) -> bool {
        line.matches(',').count() == 2 && line.ends_with(char::is_numeric)
            || line.contains(char::is_numeric) && !line.contains(char::is_alphabetic)
            || self.fields == 0 && !line.is_empty() && is_all_cells(line.as_bytes())
    }

    fn stone(&mut self, x: u64, y: u64, fields: usize, line: &[u8]) -> Result<(), Error> {
        if self.in_trailer {
            return Err(Error::syntax("the line before it is not a move"));
        } else if fields < self.fields {
            return Err(not_a_move(line));
        }
        self.fields = fields;
        let time = line.trim_ascii_end().iter().rev().take_while(|byte| byte.is_ascii_digit());
        if fields == 3 && { time }.any(|&digit| digit != b'0') {
            self.record.extras.note(Extra::Times);
        }
        let index = |number: u64| number.checked_sub(1).and_then(|index| u32::try_from(index).ok());
        let (Some(row), Some(col)) = (index(y), index(x)) else {
            return Err(Error::new(
                ErrorKind::OffBoard,
                format!("{x},{y} is off the board: PSQ counts from 1"),
            ));
        };
        self.record
            .moves
            .extend(self.record.error.is_none().then_some(Move::Place(Cell::new(row, col))));
        Ok(())
    }
}

fn not_a_move(line: &[u8]) -> Error {
    Error::syntax(format!("{} is damaged or cut off: a move is x,y,time", quote(line.trim_ascii())))
}

/// The trailer names the winner by who moved first after an opening whose length is not in the
/// file. Only a name such as `4_2_3_1.psq` gives the colour.
fn winner_in_name(path: &str) -> Option<Outcome> {
    let stem = path.rsplit(['/', '\\']).next()?.split('.').next()?;
    match inarow_base::text::numbers(stem, &['_'])?[..] {
        [_, _, _, 1] => Some(Outcome::Win(Player::A)),
        [_, _, _, 2] => Some(Outcome::Win(Player::B)),
        _ => None,
    }
}
