//! The board of the threat searches: every row, column and diagonal as words, with the cells on
//! which each player would make a five, a four or a three kept up to date.
//!
//! The referee's board, `inarow_game::grid`, has the same lines but holds only stones. It suits a game
//! that is played once and asked about one cell. A search asks at every node for all the fours on the
//! board, so here each move pays to keep that answer ready, and can be taken back. Judging games on
//! this board would pay for answers that nobody reads.

mod fouls;
mod queries;
pub mod state;
pub mod windows;
