//! JSON records: move lists, diagrams and objects.

use super::fields::Fields;
use super::key::Key;
use super::{diagram, json_plain, kaggle, text, typography};
use crate::json::scan::{Fault, Scanner, Value};
use crate::options::{Format, ReadOptions};
use crate::record::Record;
use crate::record::unused::Why;
use inarow_game::columns::is_falling;
use inarow_game::prelude::*;
use inarow_game::rules::Preset;
use inarow_game::{Cell, Error, ErrorKind, Hint, Move, Player, Position, Rules, notation};

pub(super) fn is_mark(value: Value) -> bool {
    value.is_string() && value.0.len() <= 3 && !value.0[1].is_ascii_digit()
}

/// Reads the moves of one record from a piece of text, such as a quoted field.
pub(crate) fn read_text(
    text: &[u8],
    options: &ReadOptions,
    record: &mut Record,
) -> Result<(), Error> {
    let inner = text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(text);
    let mut scanner = Scanner::new(if inner.starts_with(b"[") { inner } else { text });
    let value = scanner.value().and_then(|value| {
        scanner.peek().map_or(Ok(value), |_| Err(Fault::Expected("the end of the line")))
    });
    scanner.comment.inspect(|comment| record.pass_over(Why::Comment, comment));
    read_moves(value.map_err(|fault| scanner.explain(fault, 0))?, options, record)
}

/// Scans one value as a record. A value that is well formed but no record is a fault of the record.
pub(crate) fn scan_record(
    scanner: &mut Scanner,
    options: &ReadOptions,
    record: &mut Record,
) -> Result<(), Fault> {
    let read = if scanner.peek()? == b'{' {
        let (start, mut object) = (scanner.at, Object::default());
        scanner.members(0, |key, value| object.take(key, value, record))?;
        if object.is_episode() {
            record.unused.clear();
            record.extras.clear();
            kaggle::read(&scanner.text[start..scanner.at], options, record)
        } else {
            accept_puzzle_keys(record);
            object.read(options, record)
        }
    } else {
        let value = scanner.value()?;
        match is_board(value, options, &record.rules) {
            true => read_board(value, record),
            false => read_moves(value, options, record),
        }
    };
    scanner.comment.inspect(|comment| record.pass_over(Why::Comment, comment));
    record.note(read);
    Ok(())
}

/// What `puzzles --json` writes beside a position needs no message.
#[inline]
fn accept_puzzle_keys(record: &mut Record) {
    const KEYS: [&str; 9] =
        ["source", "index", "ply", "solution", "length", "kind", "played", "missed", "sequel"];
    let has = |key| record.unused.iter().any(|unused| unused.text == key);
    if has("solution") && has("length") {
        record.unused.retain(|unused| !KEYS.contains(&unused.text.as_str()));
    }
}

/// Whether a list by itself is a board: of marks, or of more numbers than a cell has.
fn is_board(value: Value, options: &ReadOptions, rules: &Rules) -> bool {
    let first = value.is_list().then(|| value.items().next()).flatten();
    let is_number = |item: Value| item.integer().is_some_and(|number| (-1..=2).contains(&number));
    let holds_numbers = |list: Value, count: u64| {
        count > 2 && list.items().all(is_number) && list.items().count() as u64 == count
    };
    first.is_some_and(|first| match first.is_list() {
        true => {
            first.items().next().is_some_and(is_mark) || holds_numbers(first, rules.cols().into())
        }
        false if first.is_string() => first.text().iter().all(|byte| b"XOxo._- ".contains(byte)),
        false => !options.zero_based && holds_numbers(value, rules.area()),
    })
}

/// The members of an object. `null` counts as absent.
#[derive(Default)]
struct Object<'a> {
    fields: Fields<'a>,
    /// Those from `moves` on, which are not text.
    values: [Option<Value<'a>>; Key::COUNT - Key::Moves as usize],
    /// A bit for each key so far.
    seen: u32,
    repeated: Option<Value<'a>>,
}

impl<'a> Object<'a> {
    #[inline]
    fn take(&mut self, name: Value<'a>, value: Value<'a>, record: &mut Record) {
        if value.is_null() {
            return;
        }
        let written = &name.0[1..name.0.len() - 1];
        let Some(key) = Key::named(written).or_else(|| Key::named(&name.text())) else {
            return record.pass_over(Why::Key, name.text());
        };
        let is_repeated = self.seen & 1 << key as u32 != 0;
        let is_nested = value.is_object() || value.is_list() && key != Key::Size;
        self.seen |= 1 << key as u32;
        match (key as usize).checked_sub(Key::Moves as usize) {
            None if key == Key::Id && !is_repeated => record.set_id(|id| value.write_strictly(id)),
            None if key == Key::Choices && value.is_list() && !is_repeated => {
                self.fields.set(key, words_of(value).into())
            }
            None if key == Key::Id || is_nested && !key.states_game() => {
                record.pass_over(Why::Key, written)
            }
            _ if is_repeated => self.repeated = Some(name),
            None => self.fields.set(key, value.text()),
            Some(place) => self.values[place] = Some(value),
        }
    }

    fn get(&self, key: Key) -> Option<Value<'a>> {
        self.values[key as usize - Key::Moves as usize]
    }

    fn has_stones(&self) -> bool {
        [Key::Moves, Key::Board, Key::A, Key::B].into_iter().any(|key| self.get(key).is_some())
    }

    fn is_episode(&self) -> bool {
        self.get(Key::Configuration).is_some() && !self.has_stones()
    }

    fn read(&self, options: &ReadOptions, record: &mut Record) -> Result<(), Error> {
        if let Some(key) = self.repeated {
            return Err(Error::syntax(format!("the key {} appears twice", key.quoted())));
        } else if options.format == Some(Format::ConnectX) && options.rules() == Rules::CLASSIC {
            record.rules = Preset::Connect4.rules();
        }
        self.fields.apply(options, record)?;
        self.get(Key::Tags).inspect(|&tags| read_tags(tags, record));
        self.get(Key::Configuration).inspect(|_| record.pass_over(Why::Key, "configuration"));
        if !self.has_stones() {
            return Err(Error::syntax(
                "a record needs one of the keys `moves`, `board`, `a` and `b`",
            ));
        }

        if let Some(board) = self.get(Key::Board) {
            read_board(board, record).map_err(|error| error.within("`board`"))?;
        }
        for (side, key, name) in [(0, Key::A, "`a`"), (1, Key::B, "`b`")] {
            let stones = self.get(key).map(|stones| read_stones(stones, options, record));
            record.setup[side] =
                stones.transpose().map_err(|it| it.within(name))?.unwrap_or_default();
        }
        read_turn(self.get(Key::Turn), self.get(Key::Left), record)?;
        self.fields.apply_first_player(record);
        self.get(Key::Mark).inspect(|&mark| check_mark(mark, record));
        self.get(Key::Moves).map_or(Ok(()), |moves| read_moves(moves, options, record))
    }
}

/// The items of a list, each as one word.
fn words_of(list: Value) -> Vec<u8> {
    let word =
        |item: Value| item.text().iter().copied().filter(|it| !it.is_ascii_whitespace()).collect();
    list.items().map(word).collect::<Vec<Vec<u8>>>().join(&b' ')
}

/// The usual tags have keys of their own, and the others are in the object `tags`.
fn read_tags(tags: Value, record: &mut Record) {
    if !tags.is_object() {
        return record.pass_over(Why::Key, "tags");
    }
    let _ = Scanner::new(tags.0).members(0, |name, value| {
        if !value.is_null() {
            record.tags.set(&String::from_utf8_lossy(&name.text()), &value.text());
        }
    });
}

/// ConnectX's `mark` says no more than the board does, if it is that of the side to move.
fn check_mark(mark: Value, record: &mut Record) {
    let stones = record.board.iter().filter(|&&sign| sign != b'.').count();
    if record.board.is_empty() || mark.integer() != Some(stones as i64 % 2 + 1) {
        record.pass_over(Why::Key, "mark");
    }
}

fn read_stones(
    stones: Value,
    options: &ReadOptions,
    record: &mut Record,
) -> Result<Vec<Cell>, Error> {
    let mut moves = Vec::new();
    if stones.is_string() {
        let text = stones.text();
        moves =
            notation::moves(&record.rules, &typography::plain(&text)).collect::<Result<_, _>>()?;
        text.contains(&b'#').then(|| record.pass_over(Why::Comment, &text));
    } else {
        read_list(stones, options, &record.rules, &mut moves)?;
    }
    let cell = |mv: Move| match mv.cell() {
        Some(cell) if is_falling(cell) => {
            Err(Error::syntax("a stone needs a cell, and not a column"))
        }
        cell => cell.ok_or_else(|| Error::syntax("a pass is not a stone")),
    };
    moves.into_iter().map(cell).collect()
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

/// A board is a text, a list of rows, or a list of cells. A row is a text or a list of cells.
fn read_board(board: Value, record: &mut Record) -> Result<(), Error> {
    let rules = record.rules;
    let sign = |cell: Value| {
        let text = if cell.is_null() { Default::default() } else { cell.text() };
        diagram::sign_of_field(typography::plain(&text).trim_ascii())
    };
    let cells = |list: Value| list.items().map(sign).collect::<Option<Vec<u8>>>();
    let rows_of = |value: Value| match value.is_list() {
        true => vec![cells(value).ok_or_else(|| diagram::not_a_row(value.0))],
        false => diagram::rows_of(&value.text(), &rules).take(rules.rows() as usize + 1).collect(),
    };
    let flat = board.is_list().then(|| cells(board)).flatten().filter(|cells| cells.len() > 1);
    record.board = match flat {
        Some(cells) if cells.len() as u64 == rules.area() => cells,
        Some(cells) => {
            let message = format!("the board has {} cells, not {}", cells.len(), rules.area());
            return Err(Error::syntax(message).with_hint(rules.size_hint()));
        }
        None if board.is_list() => diagram::stacked(&rules, board.items().flat_map(rows_of))?,
        None => diagram::stacked(&rules, rows_of(board).into_iter())?,
    };
    diagram::settle(record)
}

fn read_moves(value: Value, options: &ReadOptions, record: &mut Record) -> Result<(), Error> {
    if value.is_string() {
        return text::read_moves(&typography::plain(&value.text()), options, record);
    }
    let first = value.is_list().then(|| value.items().next()).flatten();
    if !options.zero_based && first.is_some_and(|first| first.integer().is_some()) {
        return Err(bare_numbers(value, &record.rules));
    }
    let read = read_list(value, options, &record.rules, &mut record.moves);
    text::land(record);
    read.map_err(|error| record.at_next_move(error))
}

/// The cells of JSON count from 0, and the digits of a text from 1.
fn bare_numbers(value: Value, rules: &Rules) -> Error {
    let error = if rules.has_gravity() {
        let advice = "write columns as text, like \"d\" or from 1 like \"4\"";
        Error::new(
            ErrorKind::Ambiguous,
            format!("{} may count from 0 or 1: {advice}", value.quoted()),
        )
    } else {
        Error::syntax(format!("{} is not a list of moves such as [[0,0],[1,1]]", value.quoted()))
    };
    error.with_hint(Hint::ZeroBased)
}

/// Appends a list of cells to `moves`, which is empty. Under gravity some may be mere columns.
fn read_list(
    list: Value,
    options: &ReadOptions,
    rules: &Rules,
    moves: &mut Vec<Move>,
) -> Result<(), Error> {
    if !list.is_list() {
        return Err(Error::syntax(format!("{} is not a list of cells", list.quoted())));
    } else if json_plain::read_list(list.0, moves) == Some(list.0.len()) {
        return Ok(());
    }
    moves.clear();
    let read = |item: Value| match action(item, options) {
        Some(number) => text::action(rules, number),
        None if rules.has_gravity() && item.is_string() => {
            notation::only_written_move(rules, &item.text())
        }
        None => read_move(rules, item),
    };
    list.items().try_for_each(|item| read(item).map(|mv| moves.push(mv)))
}

/// The number of a move, in quotes or not, if numbers are actions.
#[inline]
fn action(value: Value, options: &ReadOptions) -> Option<i64> {
    options.zero_based.then(|| value.integer().or_else(|| typography::integer(&value.text())))?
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
        [b'0'..=b'9', ..] if rules.has_gravity() => Err(bare_numbers(value, rules)),
        _ => notation::only_move(rules, &value.text()),
    }
}

/// The same, an action, or under gravity a column, as the next move of `position`.
#[inline]
pub(crate) fn read_next_move(
    position: &Position,
    value: Value,
    options: &ReadOptions,
) -> Result<Move, Error> {
    if let Some(number) = action(value, options) {
        return match text::action(&position.rules(), number)?.cell().filter(|&it| is_falling(it)) {
            Some(column) => position.cell(&notation::column_name(column.col)).map(Move::Place),
            None => text::action(&position.rules(), number),
        };
    } else if position.rules().has_gravity() && value.is_string() {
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
