//! What the keys of an object or the fields of a row say about a game, besides its stones.

use super::key::Key;
use super::result::{self, Said};
use super::stated::{self, Named, Stated, UNSTATED_RULE};
use super::typography::{is_one_of, tidied};
use crate::options::ReadOptions;
use crate::record::unused::Why;
use crate::record::{Record, tags};
use arrayvec::ArrayVec;
use inarow_base::text::{numbers, quote};
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Hint, Outcome, Player, Rules};
use std::borrow::Cow;

/// The board of RenjuNet, and of a file of five in a row that states none.
const USUAL_SIDE: u64 = 15;

#[derive(Default)]
pub(crate) struct Fields<'a> {
    /// The keys that have a value, in the order of the file.
    values: ArrayVec<(Key, Cow<'a, [u8]>), { Key::COUNT }>,
    /// A table's `game` may be a label such as `Round 7`.
    pub may_have_label: bool,
    pub is_of_renjunet: bool,
}

impl<'a> Fields<'a> {
    /// Each key may be set once.
    #[inline]
    pub fn set(&mut self, key: Key, value: Cow<'a, [u8]>) {
        if !value.is_empty() {
            self.values.push((key, value));
        }
    }

    fn get(&self, key: Key) -> Option<&[u8]> {
        self.values.iter().find(|(known, _)| *known == key).map(|(_, value)| &value[..])
    }

    /// Gives the record its tags, its result and its rules.
    #[inline]
    pub fn apply(&self, options: &ReadOptions, record: &mut Record) -> Result<(), Error> {
        if let Some(value) = self.get(Key::Recorded) {
            result::record(result::said_by_us(value), value, record);
        }
        let mut states_game = false;
        for (key, value) in &self.values {
            match key {
                Key::Black
                | Key::White
                | Key::Event
                | Key::Date
                | Key::Protocol
                | Key::Choices
                | Key::Opener => {
                    record.tags.set(tags::USUAL[*key as usize - Key::Black as usize], value)
                }
                Key::Winner | Key::Result => result::record(self.result(value), value, record),
                Key::First | Key::Recorded => {}
                _ => states_game = true,
            }
        }
        if let Some(protocol) = record.protocol().filter(|_| options.force_game.is_none()) {
            record.rules = options.game.unwrap_or(protocol.rules());
        }
        if states_game && options.force_game.is_none() {
            let naming = self.read_rule(options, record)?;
            let named = record.rules;
            self.read_board(naming != Naming::None, record)?;
            naming.check(named, record.rules)?;
            if record.rules != options.rules()
                && let Some(warning) = record.rules.warning()
            {
                record.pass_over(Why::Size, warning);
            }
        }
        Ok(())
    }

    /// Lets white begin if the record says so. Call it once the record has its setup.
    pub fn apply_first_player(&self, record: &mut Record) {
        match self.get(Key::First) {
            None => {}
            Some(first) if is_one_of(first, &["a", "x", "black"]) && record.turn.is_none() => {}
            Some(first) if is_one_of(first, &["o", "w", "white"]) && !record.has_setup() => {
                record.turn = Some((Player::B, record.rules.first_turn_stones()));
            }
            Some(first) => record.pass_over(Why::FirstPlayer, first),
        }
    }

    /// A winner may also go by a player's name.
    #[inline]
    fn result(&self, value: &[u8]) -> Said {
        let said = result::said(value);
        if matches!(said, Said::Outcome(_)) {
            return said;
        }
        match [Key::Black, Key::White].map(|side| self.get(side) == Some(value)) {
            [true, false] => Said::Outcome(Outcome::Win(Player::A)),
            [false, true] => Said::Outcome(Outcome::Win(Player::B)),
            _ => said,
        }
    }

    fn read_rule(&self, options: &ReadOptions, record: &mut Record) -> Result<Naming, Error> {
        let mut is_sized = false;
        let (mut rule, mut number, mut unknown) = (None::<Rules>, None, None);
        for key in [Key::Game, Key::Variant, Key::Rule] {
            let Some(text) = self.get(key) else { continue };
            let may_be_label = key == Key::Variant || key == Key::Game && self.may_have_label;
            match stated::named(text) {
                Named::Game(named) => {
                    is_sized |= text.iter().any(|byte| b":,".contains(byte));
                    rule = Some(stated::agreed(rule, named)?);
                }
                Named::Number(_) if key == Key::Game => {}
                Named::Number(_) if key == Key::Variant => record.pass_over(Why::Rule, text),
                Named::Number(named) => number = Some(named),
                Named::Unknown(_) if key == Key::Rule && text == UNSTATED_RULE.as_bytes() => {
                    Stated::default().apply(record, options, USUAL_SIDE)?;
                }
                Named::Unknown(_) if may_be_label && is_numbering(text) => {}
                Named::Unknown(error) if may_be_label && !stated::is_mistyped(text) => {
                    unknown = Some((text, error));
                }
                Named::Unknown(error) => return Err(error),
            }
        }

        let named = rule.or(options.game);
        if let Some((text, error)) = unknown {
            // A single word is taken for a rule, unless something else states one.
            if named.is_none() && number.is_none() && text.iter().all(u8::is_ascii_alphabetic) {
                return Err(error);
            }
            record.pass_over(Why::Rule, text);
        }
        match (number, named) {
            (Some(number), Some(named)) => stated::overrule(number, named, record),
            (Some(number), None) => self.read_number(number, options, record)?,
            (None, _) => {}
        }
        record.rules = rule.unwrap_or(record.rules);
        Ok(match rule {
            Some(_) if is_sized => Naming::Spec,
            Some(_) => Naming::Name,
            None if named.is_some() || record.rules != Rules::CLASSIC => Naming::Default,
            None => Naming::None,
        })
    }

    fn read_number(
        &self,
        number: u32,
        options: &ReadOptions,
        record: &mut Record,
    ) -> Result<(), Error> {
        if self.is_of_renjunet || matches!(self.get(Key::Result), Some(b"B" | b"W" | b"D")) {
            record.pass_over(Why::RenjuNetNumber, number.to_string());
            return Stated::default().apply(record, options, USUAL_SIDE);
        }
        record.rules = Rules::of_gomocup(number).ok_or_else(|| {
            Error::syntax(format!("Gomocup has no rule {number}")).with_hint(Hint::Rule)
        })?;
        Ok(())
    }

    /// Applies the size, the length of a line and gravity to a game that may be `named`.
    fn read_board(&self, is_named: bool, record: &mut Record) -> Result<(), Error> {
        let number = |key| self.get(key).map(count).transpose();
        let size = self.get(Key::Size).map(parse_size).transpose()?;
        let either = |one: Option<u64>, other: Option<u64>| match one.zip(other) {
            Some((one, other)) if one != other => Err(stated::both(one, other)),
            _ => Ok(one.or(other)),
        };
        let rows = either(number(Key::Rows)?, size.map(|(rows, _)| rows))?;
        let cols = either(number(Key::Cols)?, size.map(|(_, cols)| cols))?;
        let k = either(number(Key::K)?, number(Key::InARow)?)?;
        let gravity = self.get(Key::Gravity).map(boolean).transpose()?;

        let game = record.rules;
        let usual = [game.rows(), game.cols(), game.k()].map(u64::from);
        let stated = [rows, cols, k];
        // A size alone must not turn Gomoku into 15 in a row.
        let differs = stated.iter().zip(usual).any(|(it, usual)| it.is_some_and(|it| it != usual));
        if !is_named && differs && stated.contains(&None) {
            let message = "the record gives a size but no rule, or a rule but no size";
            return Err(Error::new(ErrorKind::Ambiguous, message).with_hint(Hint::Rule));
        }

        let is_connectx = !is_named && self.get(Key::InARow).is_some();
        let has_gravity = gravity.unwrap_or(game.has_gravity() || is_connectx);
        let [rows, cols] = [rows.unwrap_or(usual[0]), cols.unwrap_or(usual[1])];
        let is_tictactoe = game.preset() == Rules::CLASSIC.preset();
        if k.is_some_and(|k| k != usual[2] || is_tictactoe) || has_gravity != game.has_gravity() {
            record.rules = stated::in_a_row(rows, cols, k.unwrap_or(usual[2]), has_gravity)?;
            record.assumed = false;
        } else {
            record.rules = game.resized(rows, cols)?;
        }
        Ok(())
    }
}

/// How much of its game a record names, before the fields for the board.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    None,
    /// Only the options or a number do, and both yield to the fields.
    Default,
    Name,
    /// The size is part of it.
    Spec,
}

impl Naming {
    /// The fields may fill in what the `named` game leaves open, but not take a rule from it.
    fn check(self, named: Rules, read: Rules) -> Result<(), Error> {
        let [rows, cols, k] = [named.rows(), named.cols(), named.k()].map(u64::from);
        let is_plain = || stated::in_a_row(rows, cols, k, named.has_gravity()) == Ok(named);
        let agrees = match self {
            Naming::None | Naming::Default => true,
            Naming::Spec => read == named,
            Naming::Name if read.preset() == named.preset() => true,
            Naming::Name => is_plain() && (read.has_gravity() || !named.has_gravity()),
        };
        if agrees { Ok(()) } else { Err(stated::both(named, read)) }
    }
}

/// `7`, `g7`, `Round 7` or `2.1`.
fn is_numbering(label: &[u8]) -> bool {
    let (word, number) =
        label.split_at(label.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    (word.len() < 2 || is_one_of(word, &["game", "round", "match", "no"]))
        && number.last().is_some_and(u8::is_ascii_digit)
        && number.iter().all(|byte| byte.is_ascii_digit() || b" #.-_/".contains(byte))
}

fn parse_size(size: &[u8]) -> Result<(u64, u64), Error> {
    match numbers(tidied(size).trim_matches(['[', ']']), &['x', 'X', ',']).as_deref() {
        Some(&[side]) => Ok((side, side)),
        Some(&[rows, cols]) => Ok((rows, cols)),
        _ => Err(Error::syntax(format!("{} is not a board size", quote(size)))),
    }
}

fn count(text: &[u8]) -> Result<u64, Error> {
    let number = numbers(&tidied(text), &[]).map(|numbers| numbers[0]);
    number.ok_or_else(|| Error::syntax(format!("{} is not a number of cells", quote(text))))
}

fn boolean(text: &[u8]) -> Result<bool, Error> {
    let answers = [(true, ["true", "yes", "1"]), (false, ["false", "no", "0"])];
    let answer = answers.iter().find(|(_, words)| is_one_of(text, words)).map(|(it, _)| *it);
    answer.ok_or_else(|| Error::syntax(format!("gravity is true or false, not {}", quote(text))))
}
