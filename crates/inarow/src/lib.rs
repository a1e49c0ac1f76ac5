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
mod count;
mod finish;
mod picture;
mod review;

pub use batch::{Batch, View};
pub use finish::finish;
pub use inarow_engine::Engine;
pub use inarow_game::{
    Cell, Error, ErrorKind, Game, Hint, Move, Outcome, Player, Position, Reason, Rules, Value,
};
pub use inarow_proof::{Verified, verify};
pub use inarow_records::{Format, ReadOptions, Reader, Record};
pub use inarow_search::{Limits, Solution, SolveOptions, Threats, Watch, solve};
pub use review::{Mistake, MistakeKind, Review, review};

/// What this project's own front ends share. It is no part of the API and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::count::{Count, count};
    pub use crate::finish::Finisher;
    pub use crate::picture::{Figure, document as svg_document, text as draw_text};
    pub use crate::review::{sgf as review_sgf, text as review_text};
    pub use inarow_base::decode::utf8_reader;
    pub use inarow_base::text::printable;
    pub use inarow_records::json::write::Object;
    pub use inarow_records::record::answers::Answers;
    pub use inarow_records::record::diagram::CLASSIC_BOARDS;
    pub use inarow_records::record::input::{Chunk, Input, Inputs, Piece, Progress, Source};
    pub use inarow_records::record::json::read_move_text as read_move;
    pub use inarow_records::record::stream::{Context, Stream};
    pub use inarow_records::record::write::{game_json, write as write_record};
    pub use inarow_records::record::{RECORD_LIMIT, Refusal};
    pub use inarow_records::track::Tracker;
}
