//! Who won, and who can force a win, in any k-in-a-row game.
//!
//! Play a game and ask for the result:
//!
//! ```
//! use inarow::{Game, Outcome, Player, Rules};
//!
//! let mut game = Game::new(Rules::default());
//! for cell in [(0, 0), (2, 0), (1, 1), (2, 1), (2, 2)] {
//!     game.play(cell)?;
//! }
//! assert_eq!(game.position().outcome(), Outcome::Win(Player::A));
//! # Ok::<(), inarow::Error>(())
//! ```
//!
//! Judge games as people write them down:
//!
//! ```
//! use inarow::{ReadOptions, Reader};
//!
//! let text = "a1 b1 a2 b2 a3\n[[0,0],[0,0]]\n";
//! let mut records = Reader::from_bytes(text.as_bytes(), ReadOptions::default());
//! assert_eq!(records.next().unwrap()?.position()?.outcome().to_string(), "A");
//! assert!(records.next().unwrap()?.position().is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod bits;
mod cell;
mod count;
mod engine;
mod error;
mod finish;
mod game;
mod grid;
mod json;
mod network;
mod outcome;
mod picture;
mod position;
mod proof;
mod record;
mod referee;
mod renju;
mod review;
mod rules;
mod search;
mod setup;
mod symmetry;
mod track;
mod windows;

pub use batch::{Batch, View};
pub use cell::{Cell, Move, Player};
pub use engine::Engine;
pub use error::{Error, ErrorKind};
pub use finish::finish;
pub use game::Game;
pub use outcome::{Outcome, Reason};
pub use position::Position;
pub use proof::{Verified, verify};
pub use record::{Format, ReadOptions, Reader, Record};
pub use review::{Mistake, MistakeKind, Review, review};
pub use rules::Rules;
pub use search::{Limits, Solution, SolveOptions, Threats, Value, Watch, solve};

/// What this project's own front ends share. It is no part of the API and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::count::{Count, count};
    #[cfg(feature = "training")]
    pub use crate::engine::five::train::train as train_engine;
    pub use crate::error::printable;
    pub use crate::finish::Finisher;
    pub use crate::json::write::Object;
    pub use crate::picture::{Figure, document as svg_document, text as draw_text};
    pub use crate::record::answers::Answers;
    pub use crate::record::diagram::CLASSIC_BOARDS;
    pub use crate::record::input::{Chunk, Input, Inputs, Piece, Progress, Source};
    pub use crate::record::json::read_move_text as read_move;
    pub use crate::record::stream::{Context, Stream};
    pub use crate::record::write::{game_json, write as write_record};
    pub use crate::record::{RECORD_LIMIT, Refusal, decode::utf8_reader};
    pub use crate::review::{sgf as review_sgf, text as review_text};
    #[cfg(feature = "training")]
    pub use crate::search::threat::guide::train::train as train_guide;
    pub use crate::track::Tracker;
}
