//! One game a line, as moves in text.

use crate::record::Record;
use inarow_game::Error;
use inarow_game::notation::moves;

/// Appends the moves in `text` to the record.
#[inline]
pub(crate) fn read_moves(text: &[u8], record: &mut Record) -> Result<(), Error> {
    for mv in moves(&record.rules, text) {
        let mv = mv.map_err(|error| record.at_next_move(error))?;
        record.moves.push(mv);
    }
    Ok(())
}
