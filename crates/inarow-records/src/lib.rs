//! Game records, read from files and written back. Programs use the crate `inarow` instead.

mod edit;
pub mod formats;
pub mod json;
mod notice;
mod options;
mod protocol;
mod read;
pub mod record;
mod track;
mod tree;
mod variations;
mod write;

pub use edit::RecordEdit;
pub use formats::json::read_move_text as read_move;
pub use notice::{Notice, NoticeKind};
pub use options::{Encoding, Format, ReadOptions};
pub use protocol::action::{Action, Decision, Seat};
pub use protocol::game::ProtocolGame;
pub use protocol::script::Protocol;
pub use read::input::Input;
pub use read::job::{Job, Page, Place, Sink};
pub use read::reader::Reader;
pub use record::{Record, Refusal};
pub use track::Tracker;
pub use tree::{Mark, Node, Tree};
pub use write::Library;
