//! The choices of an opening as text, such as `swap 3 keep g7 h6 i6`, and how they interleave with
//! the moves. A record may leave out any kind of them, or put `?` for one.

use super::action::{Action, Seat};
use super::stage::Stage;
use inarow_game::prelude::*;
use inarow_game::{Error, Move, Rules};

/// The tags of a record that tell its protocol, its choices, and the colour that the opener ended with.
pub(crate) const TAGS: [&str; 3] = ["protocol", "choices", "opener"];
const UNTOLD: &str = "?";

/// Who did what. `None` is a choice that nobody has told.
pub(crate) type Entry = (Seat, Option<Action>);

/// Takes `stage` through the opening of a game, and tells `note` each step.
pub(crate) fn follow(
    stage: &mut Stage,
    moves: &[Move],
    choices: &str,
    mut note: impl FnMut(Entry),
) -> Result<(), Error> {
    // A comma parts words too, but for that of `[row,col]`.
    let words = choices
        .split_whitespace()
        .flat_map(|word| word.split(move |c| c == ',' && !word.starts_with('[')));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    loop {
        let read = |word: &&str| match *word {
            UNTOLD => Ok(None),
            word => Action::of_choice(&stage.rules, word.as_bytes()).map(Some),
        };
        let choice = words.peek().map(read).transpose().map_err(|it| it.within("`choices`"))?;
        let (due, played) = (stage.due(), stage.moves.len());
        let mv = due.and(moves.get(played));

        let action = match (choice, mv) {
            (None, None) => return Ok(()),
            (Some(None), _) if !stage.wants_move() => words.next().and(None),
            (Some(Some(choice)), _) if stage.takes(choice) => words.next().and(Some(choice)),
            (Some(Some(choice)), _) if stage.awaits(choice) => None,
            (_, Some(&mv)) => stage.wants_move().then_some(Action::Move(mv)),
            // It is left over, and will be refused.
            (Some(choice), None) => choice,
        };
        match action {
            Some(action @ Action::Move(_)) => stage.take(action).map_err(|it| it.at_move(played)),
            Some(action) => stage.take(action),
            None => stage.skip(),
        }?;
        due.inspect(|&(seat, _)| note((seat, action)));
    }
}

pub(crate) fn text(rules: &Rules, entries: &[Entry]) -> String {
    let choices = entries.iter().filter(|(_, action)| !matches!(action, Some(Action::Move(_))));
    let words = choices.map(|(_, choice)| choice.map_or(UNTOLD.into(), |it| it.name(rules)));
    words.collect::<Vec<_>>().join(" ").trim_end_matches(['?', ' ']).into()
}
