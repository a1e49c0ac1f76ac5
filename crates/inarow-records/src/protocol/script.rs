//! Each protocol as a list of steps.

use inarow_base::text::quote;
use inarow_game::Player::{A, B};
use inarow_game::prelude::*;
use inarow_game::rules::Preset;
use inarow_game::{Cell, Error, Player, Rules};
use std::fmt;

/// A rule for the first moves, which evens the chances. `docs/openings.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// Move 1 is in the centre, and move 3 outside the central 5×5.
    Pro,
    /// The same with the central 7×7.
    LongPro,
    /// One person places three stones, and the other takes a colour.
    Swap,
    /// The same, but the other may instead add two stones, and pass the choice back.
    Swap2,
    /// A standard opening, a swap, and two offers for move 5.
    Rif,
    /// The same, but the opener names the number of offers.
    Yamaguchi,
    /// White names up to eight offers with move 4, and a second swap follows.
    Soosyrv8,
    /// A swap after each of five moves, or ten offers for the fifth.
    Taraguchi10,
}

/// The name and the title of each, in the order of the enum.
const NAMES: [(Protocol, &str, &str); 8] = [
    (Protocol::Pro, "pro", "Pro"),
    (Protocol::LongPro, "long-pro", "Long Pro"),
    (Protocol::Swap, "swap", "Swap"),
    (Protocol::Swap2, "swap2", "Swap2"),
    (Protocol::Rif, "rif", "RIF"),
    (Protocol::Yamaguchi, "yamaguchi", "Yamaguchi"),
    (Protocol::Soosyrv8, "soosyrv8", "Soosyrv-8"),
    (Protocol::Taraguchi10, "taraguchi10", "Taraguchi-10"),
];

/// Taraguchi's widest square must fit, and Long Pro's must leave a cell outside.
const LEAST_SIDE: u32 = 9;
/// No opening has more moves.
pub(crate) const MOST_MOVES: usize = 5;
pub(crate) const TARAGUCHI_OFFERS: u32 = 10;

/// Where a stone may go. The number is a distance from the centre, in king's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    Anywhere,
    Within(u32),
    Beyond(u32),
}

/// A step's player is the colour that the person who takes it holds at that moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Stone(Player, Zone),
    Swap(Player),
    /// White may swap, keep, or go on with [`ADDED`].
    SwapOrAdd,
    /// Black may swap, keep, or go on with [`OFFERS`].
    SwapOrOffer,
    Count(Player),
    Offer,
    Select,
}

use Step::{Count, Offer, Select, Stone, Swap, SwapOrAdd, SwapOrOffer};
use Zone::{Anywhere, Beyond, Within};

const CENTRE: Step = Stone(A, Within(0));
const SECOND: Step = Stone(A, Within(1));
const THIRD: Step = Stone(A, Within(2));
const FREE_A: Step = Stone(A, Anywhere);
const FREE_B: Step = Stone(B, Anywhere);

pub(crate) const ADDED: &[Step] = &[FREE_B, FREE_B, Swap(A)];
pub(crate) const OFFERS: &[Step] = &[Offer, Select];

impl Protocol {
    /// The name used in `--protocol` and in JSON.
    pub fn as_str(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The name that players use, such as `Soosyrv-8`.
    pub fn title(self) -> &'static str {
        NAMES[self as usize].2
    }

    /// The game that tournaments play with it: `standard` or `renju`.
    pub fn rules(self) -> Rules {
        use Protocol::{LongPro, Pro, Swap, Swap2};
        let is_gomoku = matches!(self, Pro | LongPro | Swap | Swap2);
        if is_gomoku { Preset::Standard.rules() } else { Preset::Renju.rules() }
    }

    pub(crate) fn script(self) -> &'static [Step] {
        match self {
            Protocol::Pro => &[CENTRE, FREE_B, Stone(A, Beyond(2))],
            Protocol::LongPro => &[CENTRE, FREE_B, Stone(A, Beyond(3))],
            Protocol::Swap => &[FREE_A, FREE_A, FREE_A, Swap(B)],
            Protocol::Swap2 => &[FREE_A, FREE_A, FREE_A, SwapOrAdd],
            Protocol::Rif => &[CENTRE, SECOND, THIRD, Swap(B), FREE_B, Offer, Select],
            Protocol::Yamaguchi => {
                &[CENTRE, SECOND, THIRD, Count(A), Swap(B), FREE_B, Offer, Select]
            }
            Protocol::Soosyrv8 => {
                &[CENTRE, SECOND, THIRD, Swap(B), FREE_B, Count(B), Swap(A), Offer, Select]
            }
            Protocol::Taraguchi10 => &[
                CENTRE,
                Swap(B),
                Stone(B, Within(1)),
                Swap(A),
                THIRD,
                Swap(B),
                Stone(B, Within(3)),
                SwapOrOffer,
                Stone(A, Within(4)),
                Swap(B),
            ],
        }
    }

    /// The largest number of offers that may be named.
    pub(crate) fn most_offers(self, rules: &Rules) -> u32 {
        match self {
            Protocol::Soosyrv8 => 8,
            // Yamaguchi sets no limit. Four stones keep at most one mirror, so this many always differ.
            _ => u32::try_from((rules.area() - 4) / 2).unwrap_or(u32::MAX),
        }
    }

    /// Refuses a game that this protocol has no meaning for.
    pub(crate) fn check_fit(self, rules: &Rules) -> Result<(), Error> {
        let has_room = || rules.rows().min(rules.cols()) >= LEAST_SIDE && rules.k() >= 4;
        let need = match self {
            _ if rules.has_long_turns() => "one stone a turn",
            Protocol::Swap | Protocol::Swap2 => return Ok(()),
            _ if has_room() && !rules.has_gravity() => return Ok(()),
            _ => "a board of at least 9×9, lines of four or more, and no gravity",
        };
        Err(Error::limit(format!("{} is not for {rules}: it needs {need}", self.title())))
    }

    /// Letter case does not count, nor do spaces, dashes and underscores.
    pub(crate) fn named(text: &[u8]) -> Option<Protocol> {
        fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
            text.iter().filter(|byte| !b" -_".contains(byte)).map(u8::to_ascii_lowercase)
        }
        let exact = NAMES.iter().find(|(_, name, _)| name.as_bytes() == text);
        let loose = || NAMES.iter().find(|(_, name, _)| letters(name.as_bytes()).eq(letters(text)));
        exact.or_else(loose).map(|&(protocol, ..)| protocol)
    }

    pub(crate) fn parse(text: &[u8]) -> Result<Protocol, Error> {
        Protocol::named(text).ok_or_else(|| {
            let names = NAMES.map(|(_, name, _)| name).join(", ");
            Error::syntax(format!("unknown protocol {}: use one of {names}", quote(text)))
        })
    }
}

impl std::str::FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Protocol, Error> {
        Protocol::parse(name.as_bytes())
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl serde::Serialize for Protocol {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// On an even board, this is the cell that Gomocup's openings count from.
fn centre(rules: &Rules) -> Cell {
    Cell::new(rules.rows() / 2, rules.cols() / 2)
}

impl Zone {
    pub fn holds(self, rules: &Rules, cell: Cell) -> bool {
        let centre = centre(rules);
        let distance = cell.row.abs_diff(centre.row).max(cell.col.abs_diff(centre.col));
        match self {
            Anywhere => true,
            Within(most) => distance <= most,
            Beyond(least) => distance > least,
        }
    }

    pub fn in_words(self, rules: &Rules) -> String {
        let square = |distance: u32| format!("the central {0}×{0}", 2 * distance + 1);
        match self {
            Anywhere => "anywhere".into(),
            Within(0) => format!("in the centre, {}", rules.name(centre(rules))),
            Within(most) => format!("within {}", square(most)),
            Beyond(least) => format!("outside {}", square(least)),
        }
    }
}
