//! The keys of a JSON record, which are also the names of a table's columns.

/// What a key or a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// A game spec, or else the game's number or label.
    Game,
    Variant,
    Rule,
    Size,
    Rows,
    Cols,
    K,
    /// ConnectX's name for `K`, which tells of gravity too.
    InARow,
    Gravity,
    First,
    Recorded,
    Winner,
    Result,
    Black,
    White,
    Event,
    Date,
    Protocol,
    Choices,
    Opener,
    Id,
    Moves,
    // Only JSON has the rest.
    Board,
    A,
    B,
    Turn,
    Left,
    Tags,
    /// Whose turn it is in an observation of ConnectX.
    Mark,
    /// Tells an episode of Kaggle.
    Configuration,
}

/// No name that we know is longer.
const LONGEST_NAME: usize = 16;

impl Key {
    pub const COUNT: usize = Key::Configuration as usize + 1;

    /// Letter case does not count, nor do spaces, dashes and underscores.
    #[inline]
    pub fn named(name: &[u8]) -> Option<Key> {
        Key::spelt(name).or_else(|| {
            let letters = name.iter().filter(|byte| !b" \t\r_-\"".contains(byte));
            let (mut plain, mut length) = ([0; LONGEST_NAME], 0);
            for letter in letters {
                *plain.get_mut(length)? = letter.to_ascii_lowercase();
                length += 1;
            }
            Key::spelt(&plain[..length])
        })
    }

    fn spelt(name: &[u8]) -> Option<Key> {
        Some(match name {
            b"game" => Key::Game,
            b"variant" | b"gametype" => Key::Variant,
            b"rule" | b"rules" | b"ruleset" => Key::Rule,
            b"size" | b"boardsize" => Key::Size,
            b"rows" | b"height" => Key::Rows,
            b"cols" | b"columns" | b"width" => Key::Cols,
            b"k" | b"connect" | b"winlength" => Key::K,
            b"inarow" => Key::InARow,
            b"gravity" => Key::Gravity,
            b"first" | b"firstplayer" => Key::First,
            b"recorded" => Key::Recorded,
            b"winner" => Key::Winner,
            b"result" | b"outcome" => Key::Result,
            b"black" => Key::Black,
            b"white" => Key::White,
            b"event" => Key::Event,
            b"date" => Key::Date,
            b"protocol" => Key::Protocol,
            b"choices" => Key::Choices,
            b"opener" => Key::Opener,
            b"id" | b"gameid" => Key::Id,
            b"moves" => Key::Moves,
            b"board" => Key::Board,
            b"a" => Key::A,
            b"b" => Key::B,
            b"turn" => Key::Turn,
            b"left" => Key::Left,
            b"tags" => Key::Tags,
            b"mark" => Key::Mark,
            b"configuration" => Key::Configuration,
            _ => return None,
        })
    }

    pub fn is_column(self) -> bool {
        self as usize <= Key::Moves as usize
    }

    /// Whether it states a rule, a size or a first player.
    pub fn states_game(self) -> bool {
        self as usize <= Key::First as usize
    }

    /// Whether it states those or a result.
    pub fn decides(self) -> bool {
        self as usize <= Key::Result as usize
    }
}
