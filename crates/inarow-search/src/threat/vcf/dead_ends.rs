//! The transposition table of the search for fours. A win ends that search, so it holds only failures.

use inarow_base::bits::Bits;
use inarow_base::table::{Key, Table};

/// A depth that no game reaches, as a board has at most 1,024 cells.
pub const ANY_DEPTH: u32 = 1 << 16;

/// Most searches end within a few dozen nodes, and should not pay for clearing more.
const FIRST_ENTRIES: usize = 64;
/// The table grows to this many slots for each entry, so that few are evicted.
const SLOTS_PER_ENTRY: u64 = 2;

/// About how many entries stay in a core's cache.
const CACHED_ENTRIES: u64 = 1 << 14;
/// The size of the table that holds them, at 32 bytes a slot.
const CACHED_BYTES: usize = 32 * (SLOTS_PER_ENTRY * CACHED_ENTRIES) as usize;

/// Positions in which the attacker is to move and has no win by fours.
pub struct DeadEnds {
    table: Table<0>,
    stored: u64,
    /// The most that the table may grow to.
    pub most_bytes: usize,
}

impl DeadEnds {
    #[inline(always)]
    pub fn new(most_bytes: usize) -> DeadEnds {
        DeadEnds { table: Table::new(FIRST_ENTRIES), stored: 0, most_bytes }
    }

    pub fn clear(&mut self) {
        *self = DeadEnds::new(self.most_bytes);
    }

    /// The number of fours within which the position is known to have no win.
    #[inline(always)]
    pub fn depth(&self, key: Key) -> Option<u32> {
        self.table.get(key).map(|(depth, _)| depth as u32)
    }

    /// Notes that there is no win within `depth` fours, which took `nodes` to find out.
    #[inline(always)]
    pub fn store(&mut self, key: Key, depth: u32, nodes: u64) {
        self.stored += 1;
        if self.stored.is_power_of_two() {
            self.table.reserve(SLOTS_PER_ENTRY * self.stored, self.most_bytes, || false);
        }
        self.table.put(key, depth.into(), Bits::NONE, nodes);
    }

    /// Whether a probe is likely to wait for memory.
    #[inline(always)]
    pub fn exceeds_cache(&self) -> bool {
        self.stored > CACHED_ENTRIES && self.most_bytes > CACHED_BYTES
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        self.table.touch(key);
    }
}
