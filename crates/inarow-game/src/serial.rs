//! How the game's types are serialized. In JSON they look as the command's output does.

use crate::cell::{Cell, Move, Player};
use crate::error::{Error, ErrorExt};
use crate::game::{Game, GameExt};
use crate::outcome::{Outcome, Reason};
use crate::position::{Position, PositionExt};
use crate::rules::Rules;
use crate::turn::Turn;
use crate::value::Value;
use serde::de::{Deserializer, Error as _};
use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;

macro_rules! serialize_as_name {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            #[inline]
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    )*};
}
serialize_as_name!(Outcome, Reason, Value);

/// As a spec, such as `"renju:15"`.
impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

/// As `[row, col]`.
impl Serialize for Cell {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.row, self.col).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cell, D::Error> {
        <(u32, u32)>::deserialize(deserializer).map(Cell::from)
    }
}

/// As a cell or `"pass"`; in a binary format, as an optional cell.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => self.cell().serialize(serializer),
            Move::Place(cell) => cell.serialize(serializer),
            Move::Pass => serializer.serialize_str("pass"),
        }
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Move, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a move is [row, col] or \"pass\"")]
        enum Written {
            Cell(Cell),
            Word(String),
        }
        if !deserializer.is_human_readable() {
            return Ok(Option::deserialize(deserializer)?.map_or(Move::Pass, Move::Place));
        }
        match Written::deserialize(deserializer)? {
            Written::Cell(cell) => Ok(Move::Place(cell)),
            Written::Word(word) if word == "pass" => Ok(Move::Pass),
            Written::Word(_) => Err(D::Error::custom("a move is [row, col] or \"pass\"")),
        }
    }
}

/// The keys of a JSON record that give its setup and its moves.
#[derive(Serialize, Deserialize)]
pub struct Play<'a> {
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub a: Cow<'a, [Cell]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub b: Cow<'a, [Cell]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Player>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<u32>,
    pub moves: Cow<'a, [Move]>,
}

impl Play<'_> {
    /// The turn is given only if the game does not start as usual.
    pub fn of(game: &Game) -> Play<'_> {
        let start = game.start();
        let is_usual = start.stones() == 0 && start.current_turn() == Turn::first(&start.rules());
        let turn = Some(start.current_turn()).filter(|_| !is_usual);
        Play {
            a: start.stones_of(Player::A).into(),
            b: start.stones_of(Player::B).into(),
            turn: turn.map(|turn| turn.player),
            left: turn.map(|turn| turn.left.into()),
            moves: game.moves().into(),
        }
    }

    fn replay(&self, rules: Rules) -> Result<Game, Error> {
        let turn = self.turn.zip(self.left);
        if self.turn.is_some() != self.left.is_some() {
            return Err(Error::syntax("`turn` and `left` go together"));
        }
        let mut game = Game::from(Position::setup(rules, &self.a, &self.b, turn)?);
        for (played, &mv) in self.moves.iter().enumerate() {
            game.play_recorded(mv).map_err(|error| error.at_move(played))?;
        }
        Ok(game)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Readable<'a> {
    game: Rules,
    #[serde(flatten)]
    play: Play<'a>,
}

/// As a JSON record, such as `{"game":"renju:15","moves":[[7,7]]}`. A binary format gets the same
/// fields as a tuple, as it cannot leave any out.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (game, play) = (self.position().rules(), Play::of(self));
        if serializer.is_human_readable() {
            Readable { game, play }.serialize(serializer)
        } else {
            (game, play.a, play.b, play.turn, play.left, play.moves).serialize(serializer)
        }
    }
}

/// Reads just what is serialized; `Reader` takes the other forms of a JSON record. The moves are
/// replayed, so an illegal game is refused.
impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        let Readable { game, play } = if deserializer.is_human_readable() {
            Readable::deserialize(deserializer)?
        } else {
            let (game, a, b, turn, left, moves) = Deserialize::deserialize(deserializer)?;
            Readable { game, play: Play { a, b, turn, left, moves } }
        };
        play.replay(game).map_err(D::Error::custom)
    }
}
