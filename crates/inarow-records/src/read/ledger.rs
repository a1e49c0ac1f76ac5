//! What a reader has met so far, over all its sources.

use crate::notice::{Notice, NoticeKind};

#[derive(Default)]
pub(super) struct Ledger {
    pub records: u64,
    /// Files that hold no games, and that no notice names.
    pub skipped: u64,
    told: Vec<NoticeKind>,
}

impl Ledger {
    /// Whether `notice` is to be passed on.
    pub fn is_news(&mut self, notice: &Notice) -> bool {
        let is_first = !self.told.contains(&notice.kind);
        if is_first {
            self.told.push(notice.kind);
        }
        is_first || notice.kind.is_always_told()
    }
}
