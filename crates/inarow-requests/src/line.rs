//! One line of a game, as the page holds it: cells by name.

use crate::words::worded;
use anyhow::{Context, anyhow, ensure};
use inarow::{
    Cell, Format, Game, Move, Player, Position, ProtocolGame, ReadOptions, Reader, Record, Rules,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MOST_SIDE: u32 = 32;
/// Passes would otherwise make a game on a small board any length.
pub const MOST_MOVES: usize = 2048;

/// The position before the first move.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Setup {
    a: Vec<String>,
    b: Vec<String>,
    turn: Option<Player>,
    left: Option<u32>,
}

impl Setup {
    /// `None` for the start of a game.
    pub fn of(position: &Position) -> Option<Setup> {
        let stones = |player| names(position.rules(), &position.stones_of(player));
        (*position != Position::new(position.rules())).then(|| Setup {
            a: stones(Player::A),
            b: stones(Player::B),
            turn: position.turn(),
            left: position.turn().map(|_| position.stones_left()),
        })
    }
}

#[derive(Deserialize)]
pub struct Line {
    /// As text, so that a fault in what the user typed is not told as one of the JSON.
    game: String,
    #[serde(default)]
    setup: Setup,
    /// As text, so that an address may spell them in any way.
    moves: String,
    /// Who plays each move, if a file has said so.
    #[serde(default)]
    movers: Vec<Player>,
    protocol: Option<String>,
    #[serde(default)]
    choices: String,
}

/// The legal part of a line.
pub struct Played {
    pub game: Game,
    pub movers: Vec<Player>,
    /// What is wrong with the next move.
    pub fault: Option<String>,
}

impl Line {
    fn record(&self, moves: Value) -> anyhow::Result<Record> {
        let mut fields = json!(self.setup);
        (fields["game"], fields["moves"]) = (json!(self.game), moves);
        record_of(&fields)
    }

    /// The legal part of the line, under its protocol.
    pub fn opened(&self) -> anyhow::Result<ProtocolGame> {
        Ok(self.under_protocol(&self.play()?.game))
    }

    /// A variation may leave the protocol, as analysis knows none. It is then a game without one.
    pub fn under_protocol(&self, game: &Game) -> ProtocolGame {
        let resume = |name: &String| {
            let resume = |choices| ProtocolGame::resume(game.clone(), name.parse()?, choices);
            resume(&self.choices).or_else(|_| resume("")).ok()
        };
        self.protocol.as_ref().and_then(resume).unwrap_or_else(|| game.clone().into())
    }

    /// Only a fault in the game or its setup is an error.
    pub fn play(&self) -> anyhow::Result<Played> {
        let rules = self.game.parse()?;
        check_board(rules)?;
        let record = self.record(self.moves.as_str().into())?;
        let moves = record.moves();
        ensure!(moves.len() <= MOST_MOVES, "a game can have up to {MOST_MOVES} moves");

        let first_moves = |count: usize| {
            let game = self.record(json!(moves[..count]))?.game();
            game.map_err(|error| anyhow!(worded(&error, rules)))
        };
        let (game, mut fault) = match record.game() {
            Ok(game) => (game, None),
            Err(error) => {
                let counts: Vec<usize> = (1..=moves.len()).collect();
                let legal = counts.partition_point(|&count| first_moves(count).is_ok());
                (first_moves(legal)?, Some(worded(&error, rules)))
            }
        };

        let mut movers = movers(&game);
        if let Some(played) = movers.iter().zip(&self.movers).position(|(due, said)| due != said) {
            fault = Some(format!("move {}: the file gives it to the wrong side", played + 1));
            movers.truncate(played);
        }
        Ok(Played { game: game.at(movers.len()), movers, fault })
    }
}

pub fn check_board(rules: Rules) -> anyhow::Result<()> {
    ensure!(
        rules.rows().max(rules.cols()) <= MOST_SIDE,
        "the board can be up to {MOST_SIDE}×{MOST_SIDE}, and {rules} is larger"
    );
    Ok(())
}

/// Reads the first record of `text`.
pub fn read(
    text: impl Into<Vec<u8>>,
    format: Format,
    game: Option<Rules>,
) -> anyhow::Result<Record> {
    let mut options = ReadOptions::default();
    (options.format, options.force_game) = (Some(format), game);
    Ok(Reader::from_bytes(text, options).next().context("the request holds no record")??)
}

pub fn record_of(fields: &Value) -> anyhow::Result<Record> {
    read(fields.to_string(), Format::Json, None)
}

pub fn sgf_of(record: &Record) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    record.write(Format::Sgf, &mut bytes)?;
    Ok(bytes)
}

/// The game of a record, as far as it is legal.
pub fn legal_part(record: &Record) -> anyhow::Result<Game> {
    let mut game = Game::from(record.first_position()?);
    for &mv in record.moves().iter().take(MOST_MOVES) {
        if game.play(mv).is_err() {
            break;
        }
    }
    Ok(game)
}

pub fn movers(game: &Game) -> Vec<Player> {
    let mut earlier = game.clone();
    let mut movers = Vec::new();
    while let Some(mv) = earlier.undo() {
        // A winner may finish its turn, when nobody is to move.
        let owner = mv.cell().and_then(|cell| game.position().get(cell));
        movers.push(owner.or(earlier.position().turn()).unwrap_or(Player::A));
    }
    movers.reverse();
    movers
}

pub fn names(rules: Rules, cells: &[Cell]) -> Vec<String> {
    cells.iter().map(|&cell| rules.name(cell)).collect()
}

pub fn move_name(rules: Rules, mv: Move) -> String {
    mv.cell().map_or("pass".into(), |cell| rules.name(cell))
}
