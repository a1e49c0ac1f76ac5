//! Wins that need quiet moves, with one stone a turn. A win that it finds is a real one; a failure
//! says nothing about the game's value.
//!
//! Most positions of such a proof are *easy*: the proof of a like position holds with a few repairs,
//! or an adviser sees a short win. The others form a tree, in which the adviser proposes the attacker's
//! moves and guesses what each will cost to prove. Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `adviser` | What the search asks of the engine |
//! | `tuning` | How the effort is shared out |
//! | `zone` | The cells on which an extra stone of the defender might break a proof |
//! | `library` | The steps and positions that all threads have proven |
//! | `hints` | One thread's reading and writing of steps |
//! | `counsel` | One thread's adviser |
//! | `replay` | Proves an easy position, from a hint or by advice |
//! | `node` | A hard position, and what it is likely to cost |
//! | `tree` | Which of them to work on, and what follows from a finding |
//! | `worker` | One thread's boards |
//! | `think`, `sweep` | The two jobs: finding the attacker's moves, and going through the defender's |
//! | `variation` | The main line of a proof |
//! | `attempt` | The threads at work on a tree |
//! | `search` | What lasts from one attempt to the next |

mod adviser;
mod attempt;
mod counsel;
mod hints;
mod library;
mod node;
mod replay;
mod search;
mod sweep;
mod think;
mod tree;
mod tuning;
mod variation;
mod worker;
mod zone;

pub use adviser::{Advice, Adviser, Advisers};
pub(crate) use search::QuietSearch;
pub(crate) use tree::Tree;
