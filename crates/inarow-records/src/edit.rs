//! What the referee of a match writes into the record of a game.

use crate::record::Record;
use inarow_game::Outcome;

/// For a record that was made from a game, and so has no tree of its own.
#[easy_ext::ext(RecordEdit)]
pub impl Record {
    fn set_tag(&mut self, name: &str, text: &str) {
        self.tags.set(name, text.as_bytes());
    }

    fn set_recorded(&mut self, outcome: Outcome) {
        self.recorded = Some(outcome);
    }
}
