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
//!
//! Write a game in another format, or store it with serde:
//!
//! ```
//! use inarow::{Format, Game, Record};
//!
//! let mut game = Game::new("renju".parse()?);
//! game.play((7, 7))?;
//! let mut sgf = Vec::new();
//! Record::from(&game).write(Format::Sgf, &mut sgf)?;
//! assert!(sgf.ends_with(b"RU[renju];B[hh])\n"));
//!
//! let json = serde_json::to_string(&game)?;
//! assert_eq!(json, r#"{"game":"renju:15","moves":[[7,7]]}"#);
//! assert_eq!(serde_json::from_str::<Game>(&json)?, game);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Referee | [`Rules`], [`Position`], [`Game`]; [`Tracker`] for a server's live games |
//! | Open by Swap2 or another rule | [`Protocol`], [`ProtocolGame`], [`decide`] |
//! | Read and write files | [`Reader`], [`Record`], [`Tree`]; [`scan`] for millions of records |
//! | Find who wins | [`solve`], [`Solver`], [`prove`], [`find_win`], [`verify()`] |
//! | Play and study | [`Engine`], [`Strategy`], [`analyse`], [`review()`], [`Explorer`], [`puzzles`], [`draw`] |
//! | Run a tournament | [`play_match`], [`Standings`] |
//! | Train | [`Batch`] |
//! | Set and check problems | [`finish()`], [`count()`] |
#![warn(missing_docs)]

mod analysis;
mod batch;
mod chance;
mod count;
pub mod draw;
mod explore;
pub mod finish;
mod matches;
mod protocols;
pub mod puzzles;
mod review;
mod solve;
#[doc(hidden)]
pub mod split;
mod standings;
mod strategy;
mod verify;
mod win;

pub use analysis::{AnalyseOptions, Analysis, Line, analyse, analyse_with};
pub use analysis::{Places, TreeAnalysis, analyse_tree};
pub use batch::{Batch, View};
pub use count::{Count, count};
pub use explore::{Continuation, Exploration, Explorer, Match, Opening, Results};
pub use finish::finish;
pub use inarow_base::text::printable;
pub use inarow_engine::{Engine, parse_level};
pub use inarow_game::{
    Cause, Cell, Error, ErrorKind, Game, Hint, Move, Outcome, Player, Position, Reason, Rules,
    Value,
};
pub use inarow_proof::{Need, Part, Verified, verify};
pub use inarow_records::{
    Action, Decision, Encoding, Format, Input, Library, Mark, Node, Notice, NoticeKind, Protocol,
    ProtocolGame, ReadOptions, Reader, Record, Refusal, Seat, Tracker, Tree, json, read_move,
};
pub use inarow_search::{Limits, Solution, SolveOptions, StopReason, Threats, Watch};
pub use matches::{Entrant, MatchOptions, Openings, Score, play_match, random_opening};
#[doc(hidden)]
pub use protocols::balance;
pub use protocols::decide;
pub use review::{
    Doubt, Mistake, MistakeKind, Opened, Remark, RemarkKind, Review, review, review_each,
    review_protocol_game,
};
pub use solve::{Solver, prove, solve};
pub use standings::{Counted, Standing, Standings};
pub use strategy::{Defence, Strategy, WinLibrary};
pub use verify::{VerifyOptions, verify_folder, verify_part, verify_with};
pub use win::find_win;

/// Quick work on millions of records, on all cores and in order: see [`Reader::run`].
///
/// ```
/// use inarow::scan::{Job, Page, Place, Sink};
/// use inarow::{ReadOptions, Reader, Record};
///
/// struct CountMoves;
///
/// impl Job for CountMoves {
///     type Tally = usize;
///     type Note = ();
///
///     fn visit(&self, record: &Record, _: &mut Page<()>, moves: &mut usize) {
///         *moves += record.moves().len();
///     }
///
///     fn merge(total: &mut usize, part: usize) {
///         *total += part;
///     }
/// }
///
/// struct Silent;
///
/// impl Sink<()> for Silent {
///     fn write(&mut self, _: &[u8], _: Vec<(Place, ())>) -> std::io::Result<()> {
///         Ok(())
///     }
///
///     fn unreadable(&mut self, _: std::io::Error) {}
/// }
///
/// let mut reader = Reader::from_bytes("a1 b1 a2\nb2\n", ReadOptions::default());
/// assert_eq!(reader.run(2, &CountMoves, &mut Silent)?, 4);
/// # Ok::<(), std::io::Error>(())
/// ```
pub mod scan {
    pub use inarow_records::{Job, Page, Place, Sink};
}
