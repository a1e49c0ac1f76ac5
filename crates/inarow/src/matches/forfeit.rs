//! Why a game does not go on.

use inarow_game::Error;
use std::fmt;

pub enum Halt {
    /// An engine loses the game.
    Forfeit(Forfeit),
    /// The match was stopped, and the game is dropped.
    Stopped,
    /// The match cannot be played.
    Error(Error),
}

pub enum Forfeit {
    Crash,
    /// With the last error that the engine printed.
    Time(Option<String>),
    /// With what is wrong with the move.
    Illegal(String),
    /// With the engine's answer.
    Refusal(String),
}

impl Forfeit {
    /// The value of the tag `termination`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Forfeit::Crash => "crash",
            Forfeit::Time(_) => "time",
            Forfeit::Illegal(_) => "illegal",
            Forfeit::Refusal(_) => "refusal",
        }
    }
}

/// What follows the engine's name in a sentence.
impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Forfeit::Crash => write!(f, "crashed"),
            Forfeit::Time(None) => write!(f, "did not answer in time"),
            Forfeit::Time(Some(error)) => write!(f, "did not answer in time, after: {error}"),
            Forfeit::Illegal(fault) => write!(f, "made an illegal move: {fault}"),
            Forfeit::Refusal(answer) => write!(f, "refused the game: {answer}"),
        }
    }
}

impl From<Forfeit> for Halt {
    fn from(forfeit: Forfeit) -> Halt {
        Halt::Forfeit(forfeit)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Error(error)
    }
}
