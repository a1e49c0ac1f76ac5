//! JSON records: move lists, diagrams and objects.

use super::columns::{self, GameFields, parse_size};
use super::stated::{Stated, UNSTATED_RULE};
use super::{diagram, text, typography};
use crate::json::scan::{Fault, Fields, Scanner, Value};
use crate::options::ReadOptions;
use crate::record::Record;
use crate::record::extras::Extra;
use crate::record::tags::{self, result_named};
use inarow_game::columns::is_falling;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Move, Player, Position, Rules, notation};

/// Reads a line such as `[[0,0],[1,1]]` or `[[0, 0], [1, 1]]`, and returns its length. Anything
/// else is left to the general reader.
#[inline(always)]
pub(crate) fn read_plain_line(text: &[u8], record: &mut Record) -> Option<usize> {
    let end = read_plain_list(text, &mut record.moves)?;
    match text[end..] {
        [b'\n', ..] => Some(end + 1),
        [b'\r', b'\n', ..] => Some(end + 2),
        _ => None,
    }
}

#[inline(always)]
fn read_plain_list(text: &[u8], moves: &mut Vec<Move>) -> Option<usize> {
    let digit = |byte: u8| u32::from(byte.wrapping_sub(b'0'));
    let mut at = 1;
    while let Some(cell) = small_cell_before_another(&text[at..]) {
        moves.push(Move::Place(cell));
        at += "[0,0],".len();
    }
    loop {
        let cell = match *text.get(at..)? {
            [b'[', row @ b'0'..=b'9', b',', col @ b'0'..=b'9', b']', ..] => {
                at += 5;
                Cell::new(digit(row), digit(col))
            }
            [b'[', row @ b'0'..=b'9', b',', b' ', col @ b'0'..=b'9', b']', ..] => {
                at += 6;
                Cell::new(digit(row), digit(col))
            }
            [b'[', ..] => Cell::new(plain_number(text, &mut at, b',')?, {
                let col = plain_number(text, &mut at, b']')?;
                at += 1;
                col
            }),
            _ => return None,
        };
        moves.push(Move::Place(cell));
        match *text.get(at..)? {
            [b',', b' ', ..] => at += 2,
            [b',', ..] => at += 1,
            [b']', ..] => return Some(at + 1),
            _ => return None,
        }
    }
}

/// The cell that starts `text`, if that is like `[0,0],[` with digits up to 7. One comparison
/// checks all seven bytes.
#[inline(always)]
fn small_cell_before_another(text: &[u8]) -> Option<Cell> {
    const PATTERN: u64 = u64::from_le_bytes(*b"[0,0],[\0");
    const FREE_BITS: u64 = u64::from_le_bytes([0, 7, 0, 7, 0, 0, 0, 0xff]);
    let differing = u64::from_le_bytes(*text.first_chunk()?) ^ PATTERN;
    let [_, row, _, col, ..] = differing.to_le_bytes();
    (differing & !FREE_BITS == 0).then(|| Cell::new(row.into(), col.into()))
}

/// Reads the number after the byte at `at`, and stops on the `end` that must follow it.
fn plain_number(text: &[u8], at: &mut usize, end: u8) -> Option<u32> {
    let start = *at + 1 + usize::from(*text.get(*at + 1)? == b' ');
    let mut number = 0;
    for (length, &byte) in text[start..].iter().enumerate().take(9) {
        match byte {
            b'0'..=b'9' => number = 10 * number + u32::from(byte - b'0'),
            _ if byte == end && length > 0 => {
                *at = start + length;
                return Some(number);
            }
            _ => break,
        }
    }
    None
}

pub(super) fn is_mark(value: Value) -> bool {
    value.is_string() && value.0.len() <= 3 && !value.0[1].is_ascii_digit()
}

/// Reads one record from a piece of text, such as a quoted field.
pub(crate) fn read_text(text: &[u8], record: &mut Record) -> Result<(), Error> {
    let inner = text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(text);
    let mut scanner = Scanner::new(if inner.starts_with(b"[") { inner } else { text });
    let value = scanner.value().and_then(|value| {
        scanner.peek().map_or(Ok(value), |_| Err(Fault::Expected("the end of the line")))
    });
    read_moves(value.map_err(|fault| scanner.explain(fault, 0))?, record)
}

/// The keys after `date` are the names of CSV's columns.
const KEYS: [&[u8]; 21] = [
    b"id",
    b"game",
    b"moves",
    b"board",
    b"a",
    b"b",
    b"turn",
    b"left",
    b"recorded",
    b"tags",
    b"black",
    b"white",
    b"event",
    b"date",
    b"winner",
    b"rule",
    b"rules",
    b"size",
    b"board_size",
    b"game_id",
    b"gameid",
];

/// Scans one value as a record. A value that is well formed but no record is a fault of the record.
pub(crate) fn scan_record(
    scanner: &mut Scanner,
    options: &ReadOptions,
    record: &mut Record,
) -> Result<(), Fault> {
    let read = if scanner.peek()? == b'{' {
        let (fields, scanned) = Fields::scan(scanner, &KEYS);
        if let [id, .., game_id, gameid] = fields.values
            && let Some(id) = id.or(game_id).or(gameid)
        {
            record.set_id(|out| id.write_strictly(out));
        }
        scanned?;
        read_object(&fields, options, record)
    } else {
        let value = scanner.value()?;
        if is_diagram(value) { read_board(value, record) } else { read_moves(value, record) }
    };
    record.note(read);
    Ok(())
}

fn is_diagram(value: Value) -> bool {
    let first = value.is_list().then(|| value.items().next()).flatten();
    first.is_some_and(|first| match first.is_list() {
        true => first.items().next().is_some_and(is_mark),
        false => first.is_string() && first.text().iter().all(|byte| b"XOxo._- ".contains(byte)),
    })
}

fn read_object(
    fields: &Fields<21>,
    options: &ReadOptions,
    record: &mut Record,
) -> Result<(), Error> {
    fields.check_unique()?;
    let [_, game, moves, board, a, b, turn, left, recorded, other_tags, rest @ ..] = fields.values;
    let [black, white, event, date, winner, rule, rules, size, board_size, ..] = rest;
    record.recorded = match recorded {
        Some(result) => result_named(&result.text()),
        None => winner.and_then(|winner| columns::winner(&winner.text())),
    };
    read_tags([black, white, event, date], other_tags, record);

    // A number is the game's place in its file.
    let game = game.filter(|game| game.integer().is_none());
    let [game, rule, size] = [game, rule.or(rules), size.or(board_size)]
        .map(|value| value.map(Value::text).unwrap_or_default());
    if *rule == *UNSTATED_RULE.as_bytes() && game.is_empty() {
        let size = (!size.is_empty()).then(|| parse_size(&size)).transpose()?;
        Stated { size, ..Stated::default() }.apply(record, options, 15)?;
    } else {
        GameFields { game: &game, rule: &rule, size: &size }.apply(&mut record.rules, options)?;
    }
    if fields.unknown.is_some() {
        record.extras.note(Extra::Fields);
    }
    if [moves, board, a, b].iter().all(Option::is_none) {
        return Err(Error::syntax("a record needs one of the keys `moves`, `board`, `a` and `b`"));
    }
    if let Some(board) = board {
        read_board(board, record).map_err(|error| error.within("`board`"))?;
    }
    for (stones, side, key) in [(a, 0, "`a`"), (b, 1, "`b`")] {
        let Some(stones) = stones else { continue };
        let read = read_list(stones, record);
        let cells: Option<Vec<Cell>> = record.moves.drain(..).map(Move::cell).collect();
        read.map_err(|error| error.within(key))?;
        if cells.iter().flatten().copied().any(is_falling) {
            return Err(Error::syntax("a stone needs a cell, and not a column").within(key));
        }
        record.setup[side] =
            cells.ok_or_else(|| Error::syntax("a pass is not a stone").within(key))?;
    }
    read_turn(turn, left, record)?;
    moves.map_or(Ok(()), |moves| read_moves(moves, record))
}

/// The usual tags have keys of their own, and the others are in the object `tags`.
fn read_tags(usual: [Option<Value>; 4], others: Option<Value>, record: &mut Record) {
    for (name, value) in tags::USUAL.into_iter().zip(usual) {
        if let Some(value) = value.filter(|value| !value.is_list() && !value.is_object()) {
            record.tags.set(name, &value.text());
        }
    }
    if let Some(others) = others.filter(|others| others.is_object()) {
        let _ = Scanner::new(others.0).members(0, |name, value| {
            if !value.is_null() {
                record.tags.set(&String::from_utf8_lossy(&name.text()), &value.text());
            }
        });
    }
}

fn read_turn(turn: Option<Value>, left: Option<Value>, record: &mut Record) -> Result<(), Error> {
    let left = left.map(|left| {
        let number = left.integer().and_then(|number| u32::try_from(number).ok());
        number.ok_or_else(|| {
            Error::syntax(format!("`left` must be a number of stones, not {}", left.quoted()))
        })
    });
    let player = match turn {
        Some(turn) => turn.parse().map_err(|error| error.within("`turn`"))?,
        None if left.is_some() => return Err(Error::syntax("`left` needs `turn`")),
        None => return Ok(()),
    };
    let empty =
        record.setup.iter().all(Vec::is_empty) && record.board.iter().all(|&mark| mark == b'.');
    let whole = if empty && player == Player::A {
        record.rules.first_turn_stones()
    } else {
        record.rules.stones_per_turn()
    };
    record.turn = Some((player, left.transpose()?.unwrap_or(whole)));
    Ok(())
}

fn read_board(board: Value, record: &mut Record) -> Result<(), Error> {
    let row = |row: Value| match row.is_list() {
        true => row
            .items()
            .flat_map(|mark| match mark.text().trim_ascii() {
                [] | b"null" | b"None" => vec![b'.'],
                mark => mark.to_vec(),
            })
            .collect(),
        false => row.text().into_owned(),
    };
    let rows: Vec<Vec<u8>> = match board.is_list() {
        // One row too many is enough to refuse the board.
        true => board.items().take(record.rules.rows() as usize + 1).map(row).collect(),
        false => vec![row(board)],
    };
    record.board = diagram::from_rows(&record.rules, rows.iter().map(Vec::as_slice))?;
    Ok(())
}

fn read_moves(value: Value, record: &mut Record) -> Result<(), Error> {
    if value.is_list() && value.items().next().is_some_and(|first| first.integer().is_some()) {
        return Err(if record.rules.has_gravity() {
            bare_column(value)
        } else {
            let value = value.quoted();
            Error::syntax(format!("{value} is not a list of moves such as [[0,0],[1,1]]"))
        });
    }
    let read = read_list(value, record);
    if record.rules.has_gravity() {
        text::land(record);
    }
    read.map_err(|error| record.at_next_move(error))
}

/// The cells of JSON count from 0, and the digits of a text from 1.
fn bare_column(value: Value) -> Error {
    let advice = "write columns as text, like \"d\" or from 1 like \"4\"";
    Error::new(ErrorKind::Ambiguous, format!("{} may count from 0 or 1: {advice}", value.quoted()))
}

/// Appends a list of cells, or a string of them, to the record's moves.
fn read_list(value: Value, record: &mut Record) -> Result<(), Error> {
    let (rules, moves) = (&record.rules, &mut record.moves);
    if value.is_string() {
        let text = value.text();
        notation::moves(rules, &typography::plain(&text))
            .try_for_each(|mv| mv.map(|mv| moves.push(mv)))
    } else if !value.is_list() {
        Err(Error::syntax(format!("{} is not a list of cells", value.quoted())))
    } else if read_plain_list(value.0, moves) == Some(value.0.len()) {
        Ok(())
    } else {
        moves.clear();
        let read = |item: Value| match rules.has_gravity() && item.is_string() {
            true => notation::only_written_move(rules, &item.text()),
            false => read_move(rules, item),
        };
        value.items().try_for_each(|item| read(item).map(|mv| moves.push(mv)))
    }
}

/// Reads `[row, col]`, `"h8"` or `"pass"`.
#[inline]
fn read_move(rules: &Rules, value: Value) -> Result<Move, Error> {
    match *value.0 {
        [b'[', row @ b'0'..=b'9', b',', col @ b'0'..=b'9', b']']
        | [b'[', row @ b'0'..=b'9', b',', b' ', col @ b'0'..=b'9', b']'] => {
            Ok(Move::Place(Cell::new((row - b'0').into(), (col - b'0').into())))
        }
        [b'[' | b'(', ..] => read_pair(value),
        [b'0'..=b'9', ..] if rules.has_gravity() => Err(bare_column(value)),
        _ => notation::only_move(rules, &value.text()),
    }
}

/// The same, or under gravity a column, as the next move of `position`.
#[inline]
pub(crate) fn read_next_move(position: &Position, value: Value) -> Result<Move, Error> {
    if position.rules().has_gravity() && value.is_string() {
        return position.cell(&String::from_utf8_lossy(&value.text())).map(Move::Place);
    }
    read_move(&position.rules(), value)
}

fn read_pair(pair: Value) -> Result<Move, Error> {
    let mut numbers = pair.items().map(Value::integer);
    match [numbers.next(), numbers.next(), numbers.next()] {
        [Some(Some(row)), Some(Some(col)), None] => match (row.try_into(), col.try_into()) {
            (Ok(row), Ok(col)) if !is_falling(Cell::new(row, col)) => {
                Ok(Cell::new(row, col).into())
            }
            _ => Err(Error::new(
                ErrorKind::OffBoard,
                format!("{} is off every board", pair.quoted()),
            )),
        },
        _ => Err(Error::syntax(format!(
            "{} is not a cell: [row,col] takes two whole numbers",
            pair.quoted()
        ))),
    }
}

/// Reads one move as JSON gives it: `[7,7]`, `"h8"` or `"pass"`. It need not be legal.
pub fn read_move_text(rules: &Rules, text: &str) -> Result<Move, Error> {
    let mut scanner = Scanner::new(text.as_bytes());
    let value = scanner.value().map_err(|fault| scanner.explain(fault, 0))?;
    read_move(rules, value)
}
