//! What an engine keeps from one search to the next: its table and its history of good moves.

use crate::cache::Cache;
use crate::score::{Score, Window, is_decided};
use inarow_base::bits::Bits;
use inarow_base::budget::Budget;
use inarow_base::busy::BusyMoves;
use inarow_base::table::{Key, Table};
use inarow_game::Rules;
use inarow_game::geometry::Point;

/// The room for all points of a board.
pub const POINTS: usize = 1024;
/// Depths are counted in these parts of a move, so that likely moves can cost less than others.
pub const PLY: i32 = 16;

const FIRST_ENTRIES: usize = 1024;
/// The caches of all threads take at most about this part of the table's room besides.
const CACHE_DIVISOR: usize = 16;
/// An entry loses this much of its depth as a claim to its place, with each later search.
const AGEING: i32 = 4 * PLY;

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub score: Score,
    /// The true score may be higher, or lower. With neither it is exact.
    pub may_be_higher: bool,
    pub may_be_lower: bool,
    pub depth: i32,
    pub best: Option<Point>,
}

impl Entry {
    pub fn new(score: Score, window: Window, depth: i32, best: Option<Point>) -> Entry {
        let may_be_higher = score >= window.beta;
        let may_be_lower = score <= window.alpha;
        Entry { score, may_be_higher, may_be_lower, depth, best }
    }

    /// Whether the score lies outside `window` for sure.
    pub fn settles(&self, window: Window) -> bool {
        if self.score >= window.beta { !self.may_be_lower } else { !self.may_be_higher }
    }

    fn pack(self, age: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.depth as u16) << 16
            | u64::from(self.best.map_or(0, |point| point + 1)) << 32
            | u64::from(self.may_be_higher) << 43
            | u64::from(self.may_be_lower) << 44
            | u64::from(age) << 48
    }

    fn unpack(data: u64) -> Entry {
        Entry {
            score: (data as i16).into(),
            depth: ((data >> 16) as i16).into(),
            best: ((data >> 32) as Point & 0x7ff).checked_sub(1),
            may_be_higher: data >> 43 & 1 != 0,
            may_be_lower: data >> 44 & 1 != 0,
        }
    }

    /// The same entry with forced ends counted from `stones` earlier.
    fn shifted(self, stones: i32) -> Entry {
        let shift = if is_decided(self.score) { stones * self.score.signum() } else { 0 };
        Entry { score: self.score - shift, ..self }
    }
}

/// The transposition table, which all threads share. `ply` is always the distance from the root.
pub struct Transpositions {
    table: Table<0>,
    /// Counts the searches.
    age: u8,
    /// The moves whose entries are on their way.
    pub busy: BusyMoves,
}

impl Transpositions {
    #[inline(always)]
    pub fn get(&self, key: Key, ply: usize) -> Option<Entry> {
        self.table.get(key).map(|(data, _)| Entry::unpack(data).shifted(ply as i32))
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        self.table.prefetch(key);
    }

    pub fn put(&self, key: Key, ply: usize, entry: Entry) {
        let worth = |data: u64| {
            let searches_ago = self.age.wrapping_sub((data >> 48) as u8);
            Entry::unpack(data).depth - AGEING * i32::from(searches_ago)
        };
        self.table.put_by(key, entry.shifted(-(ply as i32)).pack(self.age), Bits::NONE, worth);
    }
}

/// Which moves have refuted others, as one thread saw it, and the positions that it has evaluated.
#[derive(Clone)]
pub struct History {
    /// For each side and point, between ±[`History::MOST`].
    scores: [[i16; POINTS]; 2],
    /// For each side and each move of the other: the reply that last refuted it.
    countermoves: [[Option<Point>; POINTS]; 2],
    pub cache: Cache,
}

impl History {
    pub const MOST: i32 = 4096;

    fn new() -> History {
        History { scores: [[0; POINTS]; 2], countermoves: [[None; POINTS]; 2], cache: Cache::new() }
    }

    #[inline(always)]
    pub fn score(&self, side: usize, point: Point) -> i32 {
        self.scores[side][usize::from(point) % POINTS].into()
    }

    /// Moves the score towards its limit, by less the nearer it is.
    pub fn reward(&mut self, side: usize, point: Point, bonus: i32) {
        let score = self.score(side, point);
        let moved = score + bonus - score * bonus.abs() / History::MOST;
        self.scores[side][usize::from(point) % POINTS] = moved as i16;
    }

    pub fn countermove(&self, side: usize, last: Point) -> Option<Point> {
        self.countermoves[side][usize::from(last) % POINTS]
    }

    pub fn set_countermove(&mut self, side: usize, last: Point, reply: Point) {
        self.countermoves[side][usize::from(last) % POINTS] = Some(reply);
    }
}

pub struct Memory {
    /// The game that all of it is about.
    rules: Rules,
    most_bytes: usize,
    pub transpositions: Transpositions,
    /// One for each thread.
    pub histories: Vec<History>,
}

impl Default for Memory {
    fn default() -> Memory {
        let transpositions =
            Transpositions { table: Table::new(FIRST_ENTRIES), age: 0, busy: BusyMoves::new(1) };
        Memory { rules: Rules::default(), most_bytes: 0, transpositions, histories: Vec::new() }
    }
}

impl Memory {
    /// Gets ready for a search. All is forgotten if that is of another game, or if the table has
    /// outgrown `most_bytes`.
    pub fn prepare(&mut self, rules: Rules, most_bytes: usize, threads: usize) {
        if rules != self.rules || self.transpositions.table.bytes() > most_bytes {
            *self = Memory { rules, ..Memory::default() };
        }
        self.most_bytes = most_bytes;
        self.transpositions.age = self.transpositions.age.wrapping_add(1);
        if threads != self.histories.len() {
            self.transpositions.busy = BusyMoves::new(threads);
        }
        self.histories.resize_with(threads, History::new);
    }

    /// Grows the table with the search, so that a short one never pays for a large table.
    pub fn grow(&mut self, budget: &Budget) {
        self.reserve(budget.nodes(), || budget.is_over());
    }

    pub fn reserve(&mut self, entries: u64, cancelled: impl Fn() -> bool) {
        self.transpositions.table.reserve(entries, self.most_bytes, cancelled);
        let bytes = self.most_bytes / CACHE_DIVISOR / self.histories.len().max(1);
        self.histories.iter_mut().for_each(|history| history.cache.reserve(entries, bytes));
    }
}

#[test]
fn a_forced_end_keeps_its_distance_from_the_position() {
    use crate::score::win_at;

    let table = Memory::default().transpositions;
    let key = Key::of(&[1], 0);
    let entry = |score| Entry::new(score, Window::above(0), -3, Some(1023));
    for (stored, found) in [(win_at(9), win_at(7)), (-win_at(9), -win_at(7)), (-40, -40)] {
        table.put(key, 4, entry(stored));
        assert_eq!(table.get(key, 2), Some(entry(found)));
    }
}
