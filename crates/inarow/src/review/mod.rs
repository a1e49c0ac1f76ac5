//! Where a game was won and lost. The engine proposes better moves, and the solver tries to refute them.
//!
//! | Module | Job |
//! |---|---|
//! | `history`, `opinions` | What is proven about each position, and what the engine thinks of it |
//! | `verdicts` | Which moves those two make mistakes or doubtful, at any moment |
//! | `reviewer`, `checks`, `conclusion` | The work: quick proofs and looks, the checks of the advice, and the result |
//! | `opened` | The opening protocol, whose stones are not judged |
//! | `steps` | Its order and its budget |
//! | `findings`, `words`, `remarks`, `notes`, `annotate` | The result as data, as sentences, as text and as SGF |

mod annotate;
mod checks;
mod conclusion;
mod findings;
mod history;
mod notes;
mod opened;
mod opinions;
mod remarks;
mod reviewer;
mod steps;
mod verdicts;
mod words;

pub use findings::{Doubt, Mistake, MistakeKind, Review};
pub use opened::Opened;
pub use remarks::{Remark, RemarkKind};
pub use steps::{review, review_protocol_game};

use inarow_base::threads;
use inarow_game::Error;
use inarow_records::Record;
use inarow_search::Limits;

/// [Reviews](fn@review) many records at once, and hands each result to `deliver` in their order.
///
/// The threads and the memory of `limits` are shared among them. It ends at the first error of
/// `deliver`, and begins no more records once the watch of `limits` is stopped.
pub fn review_each<E>(
    records: &[Record],
    limits: &Limits,
    mut deliver: impl FnMut(&Record, Result<Review, Error>) -> Result<(), E>,
) -> Result<(), E> {
    let at_once = limits.threads.min(records.len()).max(1);
    let mut share = limits.clone();
    share.threads /= at_once;
    share.memory_mib /= at_once;

    let is_stopped = || limits.watch.as_ref().is_some_and(|watch| watch.is_stopped());
    threads::in_order(
        at_once,
        records.iter().take_while(|_| !is_stopped()),
        |record| (record, review_record(record, &share)),
        |(record, reviewed)| deliver(record, reviewed),
    )
}

fn review_record(record: &Record, limits: &Limits) -> Result<Review, Error> {
    let [black, white] = ["black", "white"].map(|side| record.tag(side));
    Ok(Review { black, white, ..review_protocol_game(&record.protocol_game()?, limits)? })
}
