//! What the threads know of each other's work. Losing any of it costs only time.

use super::family::Set;
use crate::format::Step;
use inarow_base::table::{Key, Table};
use inarow_game::turn::Turn;
use inarow_game::{Cell, Player};
use siphasher::sip128::{Hasher128, SipHasher13};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The table's first size, which a tiny proof never outgrows.
const FIRST_ENTRIES: usize = 256;
/// A thread has a mark for each step that it is inside, which is some tens.
const MARKS_PER_THREAD: usize = 1024;
const NO_MARK: u64 = 0;

/// What is remembered of a step. A player here is the attacker of the claim.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Topic {
    /// That it holds for these stones. The flag says that it may not for others of the same state.
    Stones(Player, Turn),
    /// That it holds for these two families.
    Families(Player, Turn),
    /// That it has taken enough work somewhere to be looked up by its families.
    Costly,
    /// That a `threats` step holds for these stones.
    Threats(Turn),
    /// Its inner zone there. The flag says that its outer zone is the whole board.
    InnerZone(Turn),
    OuterZone(Turn),
    /// Its zone for a family of lines to block.
    Blocking,
    /// For a strategy: its inner zone as a threat, for these stones.
    Threat(Turn),
    /// For a strategy: its zone after a stone on this cell, for these stones.
    Branch(Turn, Cell),
    /// For a strategy: the region of a triple with these two cells, for a family.
    Region(Cell, Cell),
}

pub(crate) struct Memory<const N: usize> {
    /// Its key is random, so that a file's author cannot make two positions collide.
    random_hasher: SipHasher13,
    /// The same, once it has taken in which file the steps are of.
    hasher: SipHasher13,
    results: Table<N>,
    most_bytes: usize,
    /// Half the key of each step that some thread is checking.
    marks: Vec<AtomicU64>,
}

impl<const N: usize> Memory<N> {
    pub fn new(most_bytes: usize, threads: usize) -> Self {
        let random = RandomState::new();
        let marks = MARKS_PER_THREAD * threads;
        let hasher = SipHasher13::new_with_keys(random.hash_one(0), random.hash_one(1));
        Memory {
            random_hasher: hasher,
            hasher,
            results: Table::new(FIRST_ENTRIES),
            most_bytes,
            marks: (0..marks).map(|_| AtomicU64::new(NO_MARK)).collect(),
        }
    }

    /// From now on, steps are those of the file with this `number`. The first has the number 0.
    pub fn turn_to(&mut self, number: u64) {
        self.hasher = self.random_hasher;
        if number > 0 {
            self.hasher.write_u64(number);
        }
    }

    pub fn key(&self, topic: Topic, step: Step, sets: impl IntoIterator<Item = Set<N>>) -> Key {
        let mut hasher = self.hasher;
        (topic, step).hash(&mut hasher);
        sets.into_iter().flat_map(|set| set.0).for_each(|word| hasher.write_u64(word));
        let (first, second) = hasher.finish128().as_u64();
        Key(first, second)
    }

    /// The flag and the set that were put for `key`, unless they have been evicted.
    pub fn get(&self, key: Key) -> Option<(bool, Set<N>)> {
        self.results.get(key).map(|(flag, set)| (flag != 0, set))
    }

    /// Of several results that want one place, that of the least `work` goes.
    pub fn put(&self, key: Key, flag: bool, set: Set<N>, work: u64) {
        self.results.put(key, flag.into(), set, work);
    }

    /// Grows towards room for `results`, unless it is `cancelled`.
    pub fn reserve(&mut self, results: u64, cancelled: impl Fn() -> bool) {
        self.results.reserve(results, self.most_bytes, cancelled);
    }

    /// Marks `key` as being checked, and says whether it was not marked yet.
    pub fn mark(&self, key: Key) -> bool {
        let mark = self.mark_of(key);
        // A step that shares its place with another goes unmarked, which only risks double work.
        mark.compare_exchange(NO_MARK, key.1, Relaxed, Relaxed) != Err(key.1)
    }

    pub fn unmark(&self, key: Key) {
        let _ = self.mark_of(key).compare_exchange(key.1, NO_MARK, Relaxed, Relaxed);
    }

    fn mark_of(&self, key: Key) -> &AtomicU64 {
        &self.marks[key.0 as usize % self.marks.len()]
    }
}
