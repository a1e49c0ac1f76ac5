//! The one solver. `solve`, the engine, `analyse`, `review`, `puzzles` and `Batch` ask it their questions.
//!
//! A client adds positions, asks [`Question`]s about them, and reads what is proven from each
//! [`Problem`]. The open questions take turns by their priorities, each with twice the effort of its
//! last round, so that a hard one never hides an easy one. In a round, every search that suits the
//! question has an attempt. What is proven about a position is passed on to its parent and children.
//!
//! | Module | Job |
//! |---|---|
//! | `question` | What can be asked |
//! | `problem`, `problems` | What is proven about one position, and what follows for its neighbours |
//! | `schedule` | Which searches suit a question, and their shares of the effort and the memory |
//! | `search` | The interface of a search |
//! | `exact`, `gravity`, `openings`, `threats`, `quiet`, `distance` | Each search behind that interface |
//! | `rounds` | The solver itself: whose turn it is |
//! | `variation`, `files` | Best play; the checkpoint and the certificate |
//! | `jobs` | One job of a search on many machines: an answer, or the moves that are left to other jobs |

mod distance;
mod exact;
mod files;
mod gravity;
mod jobs;
mod openings;
mod problem;
mod problems;
mod question;
mod quiet;
mod rounds;
mod schedule;
mod search;
mod threats;
mod variation;

pub use crate::distance::Style;
pub use jobs::{Finding, OpenMove, Shown};
pub use problem::{Problem, ShortWin};
pub use question::{Id, Question, Scope};
pub use rounds::Solver;
pub use schedule::{is_small, is_solvable};
