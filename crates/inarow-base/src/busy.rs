//! How threads spread out over one tree: the simplified ABDADA scheme.
//!
//! All threads search from the root. Each marks the move that it is searching, and the others put a
//! marked move off until they have tried the rest. A lost mark only makes two threads do the same
//! work.

use crate::table::Key;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Far more than the moves on all threads' paths, so that two seldom share a slot.
const SLOTS: usize = 1 << 14;
/// The content of a slot without a mark.
const FREE: u64 = 0;

/// The moves that some thread is searching now.
pub struct BusyMoves {
    /// Empty if there is only one thread.
    slots: Vec<AtomicU64>,
}

impl BusyMoves {
    pub fn new(threads: usize) -> BusyMoves {
        let count = if threads > 1 { SLOTS } else { 0 };
        BusyMoves { slots: (0..count).map(|_| AtomicU64::new(FREE)).collect() }
    }

    /// Marks the move to `cell` in the position `key`. Gives `None` if another thread is searching
    /// it and the caller `may_defer` it.
    #[inline(always)]
    pub fn enter(&self, key: Key, cell: usize, may_defer: bool) -> Option<Mark<'_>> {
        if self.slots.is_empty() {
            return Some(Mark(None));
        }

        let tag = Key::of(&[key.0], cell as u64).0.max(FREE + 1);
        let slot = &self.slots[tag as usize % SLOTS];
        if slot.swap(tag, Relaxed) != tag {
            Some(Mark(Some(slot)))
        } else if may_defer {
            None
        } else {
            // The mark stays with the thread that came first.
            Some(Mark(None))
        }
    }
}

/// Keeps a move marked until it is dropped.
pub struct Mark<'a>(Option<&'a AtomicU64>);

impl Drop for Mark<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(FREE, Relaxed);
        }
    }
}
