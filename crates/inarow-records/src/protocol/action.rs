//! What people can be asked in an opening, and what they can do.

use crate::json::scan::{Scanner, Value};
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Move, Rules, notation};

/// One of the two people, whatever colour that person holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// Opens the game, and holds Black until a swap.
    First,
    /// Holds White until a swap.
    Second,
}

impl Seat {
    /// The opponent.
    pub fn other(self) -> Seat {
        match self {
            Seat::First => Seat::Second,
            Seat::Second => Seat::First,
        }
    }

    /// `first` or `second`.
    pub fn as_str(self) -> &'static str {
        ["first", "second"][self as usize]
    }
}

/// What the person on turn has to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Decision {
    /// The next move, which in the opening may be of either colour.
    Move,
    /// [`Action::Swap`] or [`Action::Keep`].
    Swap,
    /// Those, or [`Action::Add`].
    SwapOrAdd,
    /// Those, or an [`Action::Count`] of 10.
    SwapOrOffer,
    /// An [`Action::Count`].
    Count {
        /// The largest that may be named.
        most: u32,
    },
    /// An [`Action::Offer`].
    Offer {
        /// How many are still due, this one included.
        left: u32,
    },
    /// Which of the offers is move 5, as an [`Action::Move`].
    Select,
}

impl Decision {
    /// The name used in JSON output.
    pub fn as_str(self) -> &'static str {
        match self {
            Decision::Move => "move",
            Decision::Swap => "swap",
            Decision::SwapOrAdd => "swap-or-add",
            Decision::SwapOrOffer => "swap-or-offer",
            Decision::Count { .. } => "count",
            Decision::Offer { .. } => "offer",
            Decision::Select => "select",
        }
    }
}

/// What a person does: a move, or one of the choices of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Places the next stone, or passes.
    Move(Move),
    /// The two people exchange their colours.
    Swap,
    /// They keep them.
    Keep,
    /// In Swap2: places moves 4 and 5 next, and leaves the choice of colour to the opener.
    Add,
    /// Names how many fifth moves are to be offered.
    Count(u32),
    /// Offers this cell for move 5.
    Offer(Cell),
}

impl Action {
    /// As a person would type it: `h8`, `pass`, `swap`, `keep`, `add` or a number.
    pub fn name(self, rules: &Rules) -> String {
        match self {
            Action::Move(Move::Place(cell)) | Action::Offer(cell) => rules.name(cell),
            Action::Move(Move::Pass) => "pass".into(),
            Action::Swap => "swap".into(),
            Action::Keep => "keep".into(),
            Action::Add => "add".into(),
            Action::Count(count) => count.to_string(),
        }
    }

    /// Reads any action but a move, so a cell is an offer.
    pub(crate) fn of_choice(rules: &Rules, word: &[u8]) -> Result<Action, Error> {
        let plain = [Action::Swap, Action::Keep, Action::Add].into_iter();
        let named = plain.zip(["swap", "keep", "add"]).find_map(|(action, name)| {
            word.eq_ignore_ascii_case(name.as_bytes()).then_some(action)
        });
        let count = || str::from_utf8(word).ok()?.parse().ok().map(Action::Count);
        let offer = || pair(word).or_else(|| notation::only_cell(rules, word).ok());
        named.or_else(count).or_else(|| offer().map(Action::Offer)).ok_or_else(|| {
            let advice = "use swap, keep, add, a number of offers, or an offer such as h8";
            Error::syntax(format!("{} is no choice on this board: {advice}", quote(word)))
        })
    }
}

/// The cell `[row,col]`.
fn pair(word: &[u8]) -> Option<Cell> {
    let list = Scanner::new(word).value().ok().filter(|it| it.is_list() && it.0 == word)?;
    let index = |item: Value| u32::try_from(item.integer()?).ok();
    match list.items().map(index).collect::<Option<Vec<u32>>>()?[..] {
        [row, col] => Some(Cell::new(row, col)),
        _ => None,
    }
}
