//! Piskvork's files. A `.psq` has a header, moves as `x,y,time` from 1, two names and a number. A
//! `.rec` has the names first, and counts from 0. Lines with a league, a rule or a result may follow.

use super::cursor::{Cursor, Place, Starved};
use super::kind::{self, Kind};
use super::opening::{PSQ_SIGNATURE, ends_like_psq_header, is_psq_header};
use super::result;
use super::stated::Stated;
use super::typography::{self, integer, is_blank, words};
use crate::options::{Format, ReadOptions};
use crate::protocol::choices;
use crate::record::Record;
use crate::record::extras::Extra;
use crate::record::unused::Why;
use inarow_base::text::{numbers, quote};
use inarow_game::prelude::*;
use inarow_game::rules::Preset;
use inarow_game::{Cell, Error, ErrorKind, Move, Outcome, Player, notation};

/// Also the least that Piskvork takes for a `.rec`.
const USUAL_SIDE: u64 = 20;
const SIDES: [&str; 2] = ["black", "white"];
const GAPS: &[u8] = b",; \t\r\"";
/// The numbers that may stand without names before them. 15 is a timeout, and -2 an engine's error.
const USUAL_CODES: [i64; 6] = [-2, -1, 0, 1, 2, 15];

/// What starts our own lines for the names that cannot stand in the usual place. A JSON string follows.
pub(crate) const NAME_LABELS: [&str; 2] = ["Black:", "White:"];
/// Those of the tags in [`choices::TAGS`].
pub(crate) const OPENING_LABELS: [&str; 3] = ["Protocol:", "Choices:", "Opener:"];

/// Whether a line with just `name` is read as that name, and not as a move, a header or a comment.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let options = ReadOptions { game: Some(Preset::Freestyle.rules()), ..ReadOptions::default() };
    let is_usual =
        |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b" .-_'()+".contains(byte);
    name.starts_with(char::is_alphabetic)
        && name.trim() == name
        && !name.contains(char::is_control)
        && typography::plain(name.as_bytes()).iter().all(is_usual)
        && !matches!(Kind::of(name.as_bytes(), &options), Kind::Announcement | Kind::Moves)
}

/// The two or three numbers of a move line, and how many they are.
#[inline]
fn numbers_of_move(line: &[u8]) -> Option<([u64; 3], usize)> {
    let mut numbers = [0u64; 3];
    let mut count = 0;
    for word in line.split(|byte| GAPS.contains(byte)).filter(|word| !word.is_empty()) {
        // Clocks do run backwards, so a time may be negative.
        let digits = if count == 2 { word.strip_prefix(b"-").unwrap_or(word) } else { word };
        let add = |value: u64, byte: &u8| {
            byte.is_ascii_digit()
                .then(|| value.saturating_mul(10).saturating_add((byte - b'0').into()))
        };
        *numbers.get_mut(count)? = digits.iter().try_fold(0, add)?;
        count += 1;
    }
    (count > 1).then_some((numbers, count))
}

fn lone_number(line: &[u8]) -> Option<i64> {
    let mut words = words(line, GAPS);
    integer(words.next()?).filter(|_| words.next().is_none())
}

/// Whether a game starts with `line`, though that is no sound header.
pub(crate) fn starts(cursor: &Cursor, line: &[u8], kind: Kind) -> Result<bool, Starved> {
    let is_named = cursor.options.format == Some(Format::Psq);
    let is_rec = cursor.context.place == Place::Start && cursor.has_extension("rec");
    if ends_like_psq_header(line) || is_named && numbers_of_move(line).is_some() {
        return Ok(true);
    }
    let is_name = |line: &[u8], kind: Kind| {
        let is_word = line.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        (is_rec || is_named) && numbers_of_move(line).is_none() && !kind::is_comment(line)
            || is_word && (kind == Kind::Prose || kind == Kind::Damaged && !line.contains(&b' '))
    };
    if !is_name(line, kind) || is_blank(line) {
        return Ok(false);
    }
    let mut lines = cursor.lines_ahead(cursor.at).skip(1);
    let mut next = || {
        let line = typography::plain(lines.next().transpose()?.unwrap_or_default().1);
        Ok((Kind::of(&line, cursor.options), line))
    };
    let (kind, name) = next()?;
    if !is_name(&name, kind) || kind == Kind::Announcement {
        return Ok(false);
    }
    // `1,2,0` may also be a row of a board.
    loop {
        let (kind, line) = next()?;
        let is_move = numbers_of_move(&line).is_some_and(|(_, fields)| fields == 3);
        if !is_move || kind != Kind::Diagram || is_rec || is_named {
            return Ok(is_move && (kind != Kind::Moves || is_rec || is_named));
        }
    }
}

/// Reads the game at the cursor, and stops at its end.
pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    record.offset = cursor.at;
    let mut game = Psq {
        record,
        stated: Stated::default(),
        stage: Stage::Moves,
        names: 0,
        first_seat: 0,
        origin: 1,
        fields: 0,
    };
    let mut at = game.head(cursor)?;
    while let Some((raw, next)) = cursor.line_at(at)? {
        let line = typography::plain(raw);
        let (read, next) = if let Some((numbers, fields)) = numbers_of_move(&line)
            && (game.stage != Stage::Closed || !Kind::of(raw, cursor.options).is_record())
        {
            (game.stone(numbers, fields, &line), next)
        } else if is_blank(&line) {
            (Ok(()), next)
        } else if let Some(next) = game.names_before_number(cursor, at)? {
            (Ok(()), next)
        } else if let Some(read) = game.trailer(cursor, raw, next)? {
            (read, next)
        } else {
            break;
        };
        game.note(read, at);
        at = next;
    }

    let settled = game.stated.apply(game.record, cursor.options, USUAL_SIDE);
    record.note(settled);
    cursor.at = at;
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Moves,
    Names,
    /// The number after the names has been read.
    Closed,
}

struct Psq<'a> {
    record: &'a mut Record,
    stated: Stated,
    stage: Stage,
    /// How many names were read.
    names: usize,
    /// Which of the two names has black.
    first_seat: usize,
    /// The coordinates of the top left corner.
    origin: u64,
    /// How many numbers the first move had; 0 before it.
    fields: usize,
}

impl Psq<'_> {
    fn note(&mut self, read: Result<(), Error>, at: usize) {
        if read.is_err() && self.record.error.is_none() {
            self.record.offset = at;
        }
        self.record.note(read);
    }

    /// Reads what comes before the moves, and returns where that ends.
    fn head(&mut self, cursor: &Cursor) -> Result<usize, Starved> {
        let (first, next) = cursor.line_at(cursor.at)?.ok_or(Starved)?;
        let line = typography::plain(first);
        if is_psq_header(&line) || ends_like_psq_header(&line) {
            let read = self.header(line.trim_ascii());
            self.record.note(read);
            return Ok(next);
        } else if numbers_of_move(&line).is_some() {
            return Ok(cursor.at);
        }
        let (at, second) = cursor.lines_ahead(next).next().ok_or(Starved)??;
        [first, second].into_iter().for_each(|name| self.name(name));
        let side = |given: u32| USUAL_SIDE.max(given.into());
        let given = cursor.options.rules();
        (self.origin, self.stated.size) = (0, Some((side(given.rows()), side(given.cols()))));
        Ok(cursor.line_at(at)?.ok_or(Starved)?.1)
    }

    /// `Piskvorky 20x20, 11:11, 0`: the width and height, the players' levels, and who began.
    fn header(&mut self, line: &[u8]) -> Result<(), Error> {
        if !is_psq_header(line) {
            return Err(Error::syntax(format!("the header {} is damaged", quote(line))));
        }
        let rest = &line.strip_prefix(b"\"").unwrap_or(line)[PSQ_SIGNATURE.len()..];
        let mut fields = words(rest.trim_ascii_start(), b",;\t\"");
        let size = fields.next().unwrap_or_default();
        let Some(&[cols, rows]) = numbers(&String::from_utf8_lossy(size), &['x', 'X']).as_deref()
        else {
            return Err(Error::syntax(format!(
                "{} is not a board size such as 15x15",
                quote(size)
            )));
        };
        self.stated.size = Some((rows, cols));
        match fields.nth(1).map(<[u8]>::trim_ascii) {
            None | Some(b"0") => {}
            Some(b"1") => self.first_seat = 1,
            Some(seat) => self.record.pass_over(Why::FirstPlayer, seat),
        }
        Ok(())
    }

    #[inline]
    fn stone(&mut self, [x, y, time]: [u64; 3], fields: usize, line: &[u8]) -> Result<(), Error> {
        let index = |number: u64| u32::try_from(number.checked_sub(self.origin)?).ok();
        let cell = match (index(y), index(x)) {
            _ if self.stage != Stage::Moves => {
                Err(Error::syntax("the line before it is not a move"))
            }
            _ if self.fields != 0 && fields != self.fields => Err(not_a_move(line)),
            (Some(row), Some(col)) => Ok(Cell::new(row, col)),
            _ => Err(Error::new(
                ErrorKind::OffBoard,
                format!("{x},{y} is off the board: PSQ counts from 1"),
            )),
        };
        self.fields = fields;
        let cell = cell.map_err(|error| self.record.at_next_move(error))?;
        if time != 0 {
            self.record.extras.note(Extra::Times);
        }
        if self.record.error.is_none() {
            self.record.moves.push(Move::Place(cell));
        }
        Ok(())
    }

    /// The lines between the moves and `-1` are the names, whatever they look like, if they are at
    /// most two. Returns where they end.
    fn names_before_number(
        &mut self,
        cursor: &Cursor,
        at: usize,
    ) -> Result<Option<usize>, Starved> {
        if self.stage != Stage::Moves || self.names > 0 {
            return Ok(None);
        }
        let mut names: Vec<&[u8]> = Vec::new();
        for line in cursor.lines_ahead(at).take(SIDES.len() + 1) {
            let (at, line) = line?;
            // A lone number is what is left of a move.
            if lone_number(line) == Some(-1) && !matches!(names[..], [] | [&[b'0'..=b'9', ..]]) {
                self.stage = Stage::Names;
                names.into_iter().for_each(|name| self.name(name));
                return Ok(Some(at));
            } else if lone_number(line) == Some(-1) || is_meant_as_move(line) || is_psq_header(line)
            {
                break;
            }
            names.push(line);
        }
        Ok(None)
    }

    /// Reads a line after the moves. `None` if it is no part of this game.
    fn trailer(
        &mut self,
        cursor: &Cursor,
        raw: &[u8],
        next: usize,
    ) -> Result<Option<Result<(), Error>>, Starved> {
        let plain = typography::plain(raw);
        let line = plain.trim_ascii();
        if self.labelled(raw.trim_ascii()) || self.league(line, cursor) {
            self.stage = Stage::Closed;
            return Ok(Some(Ok(())));
        } else if self.stage == Stage::Closed {
            return Ok(None);
        }

        // At the very end or before a comma, a number may be what is left of a move.
        let is_whole = cursor.text[next - 1] == b'\n' && !line.contains(&b',');
        let is_code = |&code: &i64| {
            code == -1 || self.stage == Stage::Names || is_whole && USUAL_CODES.contains(&code)
        };
        if lone_number(line).filter(is_code).is_some() {
            self.stage = Stage::Closed;
            return Ok(Some(Ok(())));
        }
        let is_broken = is_meant_as_move(line) || lone_number(line).is_some();
        match Kind::of(raw, cursor.options) {
            Kind::Comment => self.record.pass_over(Why::Comment, line),
            Kind::Announcement | Kind::Json | Kind::Diagram => return Ok(None),
            Kind::Moves if self.fields > 0 => return Ok(None),
            kind if is_broken
                || self.fields == 0 && matches!(kind, Kind::Moves | Kind::Damaged) =>
            {
                return Ok(Some(Err(self.record.at_next_move(not_a_move(line)))));
            }
            // A game on another board, or a statement such as `Rule = renju`, is no name.
            _ if notation::count_cells(line, &self.record.rules) > 1 || line.contains(&b'=') => {
                return Ok(None);
            }
            Kind::Prose | Kind::Damaged if self.names < SIDES.len() => {
                self.stage = Stage::Names;
                self.name(raw);
            }
            _ => return Ok(None),
        }
        Ok(Some(Ok(())))
    }

    /// Reads one of our own lines, if `line` is one.
    fn labelled(&mut self, line: &[u8]) -> bool {
        let value = |label: &str| line.strip_prefix(label.as_bytes()).map(<[u8]>::trim_ascii);
        let name = |label| serde_json::from_slice::<String>(value(label)?).ok();
        let mut tags =
            SIDES.into_iter().zip(NAME_LABELS).chain(choices::TAGS.into_iter().zip(OPENING_LABELS));
        if let Some(rule) = value("Rule:") {
            self.stated.names_rule(rule);
        } else if let Some(text) = value("Result:") {
            match result::said(text) {
                result::Said::Letter(b'B') => self.record.pass_over(Why::LoneB, text),
                said => result::record(said, text, self.record),
            }
        } else if let Some((tag, text)) = tags.find_map(|(tag, label)| Some((tag, name(label)?))) {
            self.record.tags.set(tag, text.as_bytes());
        } else {
            return false;
        }
        true
    }

    /// Reads GomocupJudge's line, if `line` is one: the winner's seat and a league such as
    /// `Standard1` or `Freestyle15_1`.
    fn league(&mut self, line: &[u8], cursor: &Cursor) -> bool {
        let mut fields = words(line, b",;\t\"").map(<[u8]>::trim_ascii);
        let (Some(seat @ -1..=2), Some(league), None) =
            (fields.next().and_then(integer), fields.next(), fields.next())
        else {
            return false;
        };
        let name = &league[..league.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        if name.len() < "caro".len() || league.contains(&b'.') {
            return false;
        }
        let is_fast = name.eq_ignore_ascii_case(b"fastgame");
        if !self.stated.may_name_rule(if is_fast { b"freestyle" } else { name }) {
            self.record.pass_over(Why::Rule, league);
        }
        let winner = || winner_in_name(&cursor.source?.name);
        match if seat == 0 { Some(Outcome::Draw) } else { winner() } {
            Some(outcome) => result::record(result::Said::Outcome(outcome), line, self.record),
            None => self.record.pass_over(Why::Seat, line),
        }
        true
    }

    fn name(&mut self, name: &[u8]) {
        self.record.tags.set(SIDES[self.names ^ self.first_seat], name.trim_ascii());
        self.names += 1;
    }
}

/// Whether a line where a player's name may stand is rather a move that was mistyped.
fn is_meant_as_move(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let commas = memchr::memchr_iter(b',', line).count();
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let has_letters = line.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    commas > 0 && is_digit(line.first())
        || commas > 1 && is_digit(line.last())
        || !has_letters && line.iter().any(u8::is_ascii_digit) && lone_number(line).is_none()
}

fn not_a_move(line: &[u8]) -> Error {
    Error::syntax(format!("{} is damaged or cut off: a move is x,y,time", quote(line.trim_ascii())))
}

/// The league's line names the winner by who moved first after an opening whose length is not in the
/// file. Only a name such as `4_2_3_1.psq` gives the colour.
fn winner_in_name(path: &str) -> Option<Outcome> {
    let stem = path.rsplit(['/', '\\']).next()?.split('.').next()?;
    match numbers(stem, &['_'])?[..] {
        [_, _, _, 1] => Some(Outcome::Win(Player::A)),
        [_, _, _, 2] => Some(Outcome::Win(Player::B)),
        _ => None,
    }
}
