//! The opening of a game under a protocol. Its stones aim at an even position, or are limited, so
//! what is judged there is the choice of colour.

use inarow_game::Player;
use inarow_records::{Action, Protocol, ProtocolGame, Record, Seat};
use serde::Serialize;

/// How a reviewed game was opened. People go by the colours that they ended with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Opened {
    /// The rule of the opening.
    pub protocol: Protocol,
    /// So many moves belong to it, and get no mistake and no doubt.
    pub length: usize,
    /// Who placed the first stone, if that is known.
    pub opener: Option<Player>,
    /// Who took a colour once the opening's stones were all there, if anyone is known to have.
    pub chooser: Option<Player>,
}

impl Opened {
    pub(super) fn of(game: &ProtocolGame) -> Option<Opened> {
        let (protocol, length) = (game.protocol()?, game.opening_length());
        let chooser = |&(seat, action): &(Seat, Action)| match action {
            Action::Swap | Action::Keep => Some(game.colour(seat)),
            _ => None,
        };
        let chooser = game.at(length).actions().last().and_then(chooser);
        let opener = Record::from(game).opener();
        Some(Opened {
            protocol,
            length,
            opener,
            chooser: chooser.filter(|_| !game.is_in_opening()),
        })
    }
}
