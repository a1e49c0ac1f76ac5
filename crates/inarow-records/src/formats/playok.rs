//! PlayOK's records, laid out like PGN: tag lines, a blank line, and numbered words.
//!
//! The words alternate between two seats, and after a Swap2 opening either seat may hold the black
//! stones. The names and the result refer to seats, so they are turned into colours here.

use super::cursor::{Cursor, Starved};
use super::key::Key;
use super::opening::tag_name;
use super::stated::Stated;
use super::typography::{self, is_one_of, words};
use crate::options::ReadOptions;
use crate::record::Record;
use crate::record::unused::Why;
use inarow_base::text::{numbers, quote};
use inarow_game::prelude::*;
use inarow_game::rules::Preset;
use inarow_game::{Error, ErrorKind, Hint, Outcome, Player, notation};

const USUAL_SIDE: u64 = 15;
/// The kinds of `GameType` that are five in a row: with a free opening, and with Swap2.
const FREE_OPENING: u64 = 60;
const SWAP2: u64 = 61;
const RESULTS: [&[u8]; 4] = [b"1-0", b"0-1", b"1/2-1/2", b"*"];
const GAPS: &[u8] = b" \t\r";
/// Real records have twelve.
const MOST_TAGS: usize = 100;

/// Reads the game at the cursor, and stops at its end.
pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    record.offset = cursor.at;
    let mut at = cursor.at;
    let tags = read_tags(cursor, &mut at, record)?;
    let settled = settle_rules(&tags, record, cursor.options);
    record.note(settled);

    let mut words = Words::default();
    while words.result.is_none()
        && let start = skip_blanks(cursor.text, at)
        && let Some(line) = up_to_tag(cursor, start)?
    {
        let after_gap = memchr::memchr_iter(b'\n', &cursor.text[at..start]).nth(1).is_some();
        let plain = typography::plain(line);
        if at > cursor.at && (b"[({".contains(&line[0]) || !words.go_on_with(&plain, after_gap)) {
            break;
        }
        words.read_line(&plain, record);
        at = start + line.len();
    }
    if words.count == 0 && tags.get("gametype").is_none() {
        record.note(Err(Error::syntax("these tags have no game")));
    }
    cursor.at = at;
    let named = name_sides(&tags, &words, record);
    record.note(named);
    Ok(())
}

/// The line at `at`, up to the next tag.
fn up_to_tag<'a>(cursor: &Cursor<'a>, at: usize) -> Result<Option<&'a [u8]>, Starved> {
    let rest = &cursor.text[at..];
    let is_end = |&end: &usize| end > 0 && (rest[end] == b'\n' || tag_name(&rest[end..]).is_some());
    match memchr::memchr2_iter(b'\n', b'[', rest).find(is_end) {
        None if !cursor.last => Err(Starved),
        end => Ok(Some(&rest[..end.unwrap_or(rest.len())]).filter(|line| !line.is_empty())),
    }
}

fn skip_blanks(text: &[u8], at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

/// Names in lower case, and their values.
#[derive(Default)]
struct Tags(Vec<(String, Vec<u8>)>);

impl Tags {
    fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| &value[..])
    }
}

/// Reads tags up to the first that comes twice, which starts another game.
fn read_tags(cursor: &Cursor, at: &mut usize, record: &mut Record) -> Result<Tags, Starved> {
    let mut tags = Tags::default();
    while tags.0.len() < MOST_TAGS
        && let start = skip_blanks(cursor.text, *at)
        && let Some(line) = up_to_tag(cursor, start)?
        && let Some((name, rest)) = tag_name(line)
    {
        let name = String::from_utf8_lossy(name).to_ascii_lowercase();
        if tags.get(&name).is_some() {
            break;
        }
        let (value, length) = tag_value(rest).unwrap_or_else(|| {
            record.note(Err(Error::syntax(format!("the tag {} is cut off", quote(line)))));
            (Vec::new(), rest.len())
        });
        *at = start + line.len() - rest.len() + length;
        tags.0.push((name, value));
    }
    Ok(tags)
}

/// The text up to `"]` without its escapes, and the length with that end.
fn tag_value(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (mut value, mut rest) = (Vec::new(), text);
    loop {
        match rest {
            [b'"', after @ ..] if after.trim_ascii_start().starts_with(b"]") => {
                return Some((value, text.len() - after.trim_ascii_start().len() + 1));
            }
            [b'\\', byte @ (b'"' | b'\\'), after @ ..] | [byte, after @ ..] => {
                value.push(*byte);
                rest = after;
            }
            [] => return None,
        }
    }
}

fn settle_rules(tags: &Tags, record: &mut Record, options: &ReadOptions) -> Result<(), Error> {
    let mut stated = Stated::default();
    if let Some(kind) = tags.get("gametype") {
        let other_game = || Error::limit(format!("GameType {} is not five in a row", quote(kind)));
        match numbers(&String::from_utf8_lossy(kind), &[',']).as_deref() {
            Some([known @ (FREE_OPENING | SWAP2), rest @ ..]) => {
                if *known == SWAP2 {
                    stated.rule = Some(Preset::Standard.rules());
                    record.tags.set("protocol", b"swap2");
                }
                stated.size = rest.first().map(|&side| (side, side));
            }
            _ if options.force_game.is_some() => {}
            _ => return Err(other_game().with_hint(Hint::ForceGame)),
        }
    } else if !tags.0.is_empty()
        && !tags.get("site").is_some_and(|site| site.eq_ignore_ascii_case(b"playok"))
    {
        return Err(Error::syntax(
            "this PGN is not PlayOK's, as it has no GameType; c-gomoku-cli's PGN holds no moves, so use its SGF",
        ));
    }
    stated.apply(record, options, USUAL_SIDE)
}

/// What the words after the tags have said so far.
#[derive(Default)]
struct Words {
    /// How many were stones, colours or dashes. The seat of the tag `Black` has the even ones.
    count: usize,
    /// The last move number.
    number: usize,
    choice: Option<Choice>,
    result: Option<&'static [u8]>,
}

/// A seat has taken a colour.
#[derive(Clone, Copy)]
struct Choice {
    /// Whether the seat of the tag `White` thereby holds the black stones.
    is_swapped: bool,
    stones: usize,
}

impl Choice {
    fn in_words(self) -> Result<&'static str, Error> {
        let words = match self.stones {
            3 => ["keep", "swap"],
            5 => ["add keep", "add swap"],
            stones => {
                let message = format!("Swap2 wants a colour after move 3 or 5, not {stones}");
                return Err(Error::new(ErrorKind::Opening, message));
            }
        };
        Ok(words[usize::from(self.is_swapped)])
    }
}

/// The move number that starts `word`, and the rest.
fn move_number(word: &[u8]) -> Option<(usize, &[u8])> {
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = str::from_utf8(&word[..digits]).ok()?.parse().ok()?;
    Some((number, word[digits..].strip_prefix(b".")?))
}

impl Words {
    /// Whether `line` belongs to this game, which has no result yet and may be cut off.
    fn go_on_with(&self, line: &[u8], after_gap: bool) -> bool {
        let mut words = words(line, GAPS).peekable();
        let first = words.peek().and_then(|first| move_number(first));
        // Two words may follow the last number, on a line of their own.
        let owes_words = self.number == 0 || self.count / 2 != self.number;
        (self.count == 0 || first.is_none_or(|(number, _)| number != 1))
            && (words.any(|word| move_number(word).is_some() || RESULTS.contains(&word))
                || !after_gap && owes_words && line.trim_ascii().len() <= "black o15".len())
    }

    fn read_line(&mut self, line: &[u8], record: &mut Record) {
        for word in words(line, GAPS) {
            if self.result.is_some() {
                record.pass_over(Why::Text, word);
            } else if let Some(result) = RESULTS.into_iter().find(|&result| result == word) {
                self.result = Some(result);
            } else {
                let read = self.read_word(word, record);
                record.note(read.map_err(|error| record.at_next_move(error)));
            }
        }
    }

    fn read_word(&mut self, mut word: &[u8], record: &mut Record) -> Result<(), Error> {
        if let Some((number, rest)) = move_number(word) {
            if self.count != 2 * number.saturating_sub(1).min(usize::MAX / 2) {
                return Err(Error::syntax(format!(
                    "the number {number}. is out of step: words are missing or doubled"
                )));
            }
            self.number = number;
            word = rest;
        }
        if word.is_empty() {
            return Ok(());
        }

        let is_first_seat = self.count.is_multiple_of(2);
        self.count += 1;
        if let Some(colour) = ["black", "white"].into_iter().find(|it| is_one_of(word, &[it])) {
            let is_swapped = (colour == "black") != is_first_seat;
            if self.choice.replace(Choice { is_swapped, stones: record.moves.len() }).is_some() {
                return Err(Error::syntax("a colour is chosen twice"));
            }
        } else if word != b"--" && record.error.is_none() {
            record.moves.push(notation::only_move(&record.rules, word)?);
        }
        Ok(())
    }
}

/// Gives the record its tags and its result, by colour.
fn name_sides(tags: &Tags, words: &Words, record: &mut Record) -> Result<(), Error> {
    let is_swapped = words.choice.is_some_and(|choice| choice.is_swapped);
    let [first, second] = if is_swapped { ["white", "black"] } else { ["black", "white"] };
    for (name, value) in &tags.0 {
        let name = match &name[..] {
            "result" | "gametype" => continue,
            // PGN's marks for what is not known.
            _ if matches!(&value[..], b"?" | b"-") => continue,
            "black" => first.into(),
            "white" => second.into(),
            "blackelo" => format!("{first}_elo"),
            "whiteelo" => format!("{second}_elo"),
            "timecontrol" => "time_control".into(),
            "time" => "start_time".into(),
            "site" => "place".into(),
            _ => name.clone(),
        };
        if Key::named(name.as_bytes()).is_some_and(Key::decides) {
            record.pass_over(Why::Key, &name);
        }
        record.tags.set(&name, value);
    }
    if let Some(choice) = words.choice {
        record.tags.set("protocol", b"swap2");
        record.tags.set("choices", choice.in_words()?.as_bytes());
        record.tags.set("opener", first.as_bytes());
    }

    let mut results =
        [tags.get("result"), words.result].into_iter().flatten().filter(|&result| result != b"*");
    let result = results.next();
    if results.next().is_some_and(|last| Some(last) != result) {
        return Err(Error::new(ErrorKind::Ambiguous, "the tag Result and the last word differ"));
    }
    let first_seat = if is_swapped { Player::B } else { Player::A };
    record.recorded = match result {
        Some(b"1-0") => Some(Outcome::Win(first_seat)),
        Some(b"0-1") => Some(Outcome::Win(first_seat.other())),
        Some(b"1/2-1/2") => Some(Outcome::Draw),
        other => other.and_then(|other| {
            record.pass_over(Why::Result, other);
            None
        }),
    };
    Ok(())
}
