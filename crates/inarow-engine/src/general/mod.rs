//! The engine for any length of line and any number of stones a turn, such as Connect6. In all of
//! these games a player wins by filling a window, so the windows are the whole position.

mod board;
mod search;
mod tuning;

pub(crate) use search::GeneralSearch;
