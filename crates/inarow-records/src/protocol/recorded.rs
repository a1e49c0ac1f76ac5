//! From a record to a game under its protocol, and back.

use super::action::Seat;
use super::choices::TAGS;
use super::game::ProtocolGame;
use super::stage::{COLOURS, Stage};
use crate::record::Record;
use inarow_game::prelude::*;
use inarow_game::{Error, Player};

impl Record {
    /// Replays the record as a game under its [protocol](Record::protocol), which it must not breach.
    /// Failing that, it is the one that the tag `opening_rule` names, if the moves keep to it. A game
    /// that starts from a setup has none.
    pub fn protocol_game(&self) -> Result<ProtocolGame, Error> {
        let game = self.game()?;
        match self.stage().map_err(|refusal| refusal.error)? {
            Some(stage) => {
                ProtocolGame::resume(game, stage.protocol, &self.tag("choices").unwrap_or_default())
            }
            None => {
                // RenjuNet has names such as `Gomoku - Swap2`.
                let rule = self.tag("opening_rule").unwrap_or_default();
                let named = rule.rsplit(" - ").next().and_then(|name| name.parse().ok());
                let opened = named.and_then(|it| ProtocolGame::resume(game.clone(), it, "").ok());
                Ok(opened.unwrap_or_else(|| game.into()))
            }
        }
    }

    /// The colour that the person who opened has ended with, if the record or its protocol tells.
    pub fn opener(&self) -> Option<Player> {
        self.stated_opener().or_else(|| self.stage().ok()??.opener())
    }
}

impl From<&ProtocolGame> for Record {
    fn from(game: &ProtocolGame) -> Record {
        let mut record = Record::from(game.game());
        if let Some(protocol) = game.protocol() {
            let is_known = game.stage.as_ref().and_then(Stage::opener).is_some();
            let opener = if is_known { COLOURS[game.colour(Seat::First).index()] } else { "" };
            for (name, text) in TAGS.into_iter().zip([protocol.as_str(), &game.choices(), opener]) {
                record.tags.set(name, text.as_bytes());
            }
        }
        record
    }
}
