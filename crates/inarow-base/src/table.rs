//! The transposition table, shared by all threads without locks, and its keys.
//!
//! Keys have 128 bits, so a false match needs some 2⁶⁴ entries. An entry may be evicted at any
//! time: the searches are depth-first, and only redo the work.

use crate::bits::Bits;
use crate::platform::prefer_huge_pages;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Where each half of a key starts. Any unrelated bits will do: these are digits of π.
const SEEDS: [u64; 2] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7345];
/// Odd numbers with evenly spread bits, one for each half of a key.
const MULTIPLIERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];

/// The slots in a bucket. With sets of one word, they fill two cache lines.
const WAYS: usize = 4;
/// The low bits of a slot's data word, which hold the entry's priority.
const PRIORITY_BITS: u32 = 8;

/// A table grows at least this many times over, so that its entries are seldom moved.
const GROWTH: usize = 4;
/// How many buckets are cleared or moved before the next look at whether to stop.
const BUCKETS_PER_CHECK: usize = 4096;

/// The folded multiply: both halves of the product, so that every bit of `a` affects every bit.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    a.wrapping_mul(b) ^ high_product(a, b)
}

/// Scales `hash` to an index below `count`, which needs no division and no power of two.
#[inline(always)]
pub fn scaled(hash: u64, count: usize) -> usize {
    high_product(hash, count as u64) as usize
}

/// The upper half of the product.
#[inline(always)]
fn high_product(a: u64, b: u64) -> u64 {
    if cfg!(target_pointer_width = "64") {
        ((u128::from(a) * u128::from(b)) >> 64) as u64
    } else {
        high_product_by_halves(a, b)
    }
}

/// Long multiplication in digits of 32 bits. WebAssembly would call a routine for a `u128`.
#[inline(always)]
fn high_product_by_halves(a: u64, b: u64) -> u64 {
    let digits = |word: u64| (word >> 32, word & u64::from(u32::MAX));
    let ((a1, a0), (b1, b0)) = (digits(a), digits(b));
    let (carry, middle) = digits(a1 * b0 + ((a0 * b0) >> 32));
    a1 * b1 + carry + ((a0 * b1 + middle) >> 32)
}

/// A hash of a position: two independent halves. The first also chooses the bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64, pub u64);

impl Key {
    /// A key for one item. Items of different kinds take different `salt`s.
    #[inline(always)]
    pub fn of(words: &[u64], salt: u64) -> Key {
        let half = |seed: u64, multiplier: u64| {
            let start = seed.wrapping_mul(2 * salt + 1);
            let hash = words.iter().fold(start, |hash, &word| mix(hash ^ word, multiplier));
            mix(hash, multiplier ^ seed)
        };
        Key(half(SEEDS[0], MULTIPLIERS[0]), half(SEEDS[1], MULTIPLIERS[1]))
    }

    /// A key for a text.
    pub fn of_bytes(bytes: &[u8]) -> Key {
        let (words, rest) = bytes.as_chunks::<8>();
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        let add = |key: Key, word: &[u8; 8]| Key::of(&[key.0, key.1, u64::from_le_bytes(*word)], 0);
        words.iter().chain([&last]).fold(Key(bytes.len() as u64, 0), add)
    }

    /// The key of one stone, of side 0 or 1. A board's key is the sum over its stones.
    #[inline(always)]
    pub fn stone(point: u16, side: usize) -> Key {
        Key::of(&[point.into()], side as u64)
    }

    /// The key of two groups of items together. As a sum, it does not depend on their order.
    #[inline(always)]
    pub fn plus(self, other: Key) -> Key {
        Key(self.0.wrapping_add(other.0), self.1.wrapping_add(other.1))
    }
}

/// The contents of a slot.
#[derive(Clone, Copy)]
struct Entry<const N: usize> {
    key: Key,
    /// The user's 56 bits, and below them the priority. That is 0 only in an empty slot.
    data: u64,
    set: Bits<N>,
}

impl<const N: usize> Entry<N> {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.data == 0
    }
}

/// ```text
///           63                                   8 7        0
///          +--------------------------------------+----------+
/// key[0]   | key.0, which also chose the bucket              |
/// key[1]   | key.1 XOR checksum(data, set)                   |
///          +--------------------------------------+----------+
/// data     | the user's 56 bits                   | priority |
///          +--------------------------------------+----------+
/// set      | N words, the user's                             |
///          +-------------------------------------------------+
/// ```
///
/// The words are read and written one by one, so a reader may see words of two entries. The checksum
/// then differs, the second half of the key comes out wrong, and the probe misses: Hyatt and Mann's
/// lockless hashing. Wrong data passes with a chance of 2⁻⁶⁴ for each such read.
struct Slot<const N: usize> {
    key: [AtomicU64; 2],
    data: AtomicU64,
    set: [AtomicU64; N],
}

impl<const N: usize> Slot<N> {
    #[inline(always)]
    const fn empty() -> Self {
        Slot {
            key: [const { AtomicU64::new(0) }; 2],
            data: AtomicU64::new(0),
            set: [const { AtomicU64::new(0) }; N],
        }
    }

    /// Compares the first half of the key only.
    #[inline(always)]
    fn may_hold(&self, key: Key) -> bool {
        self.key[0].load(Relaxed) == key.0
    }

    #[inline(always)]
    fn priority(&self) -> u8 {
        self.data.load(Relaxed) as u8
    }

    #[inline(always)]
    fn read(&self) -> Entry<N> {
        let data = self.data.load(Relaxed);
        let set = Bits(std::array::from_fn(|word| self.set[word].load(Relaxed)));
        let key = Key(self.key[0].load(Relaxed), self.key[1].load(Relaxed) ^ checksum(data, set));
        Entry { key, data, set }
    }

    #[inline(always)]
    fn write(&self, Entry { key, data, set }: Entry<N>) {
        self.key[0].store(key.0, Relaxed);
        self.key[1].store(key.1 ^ checksum(data, set), Relaxed);
        self.data.store(data, Relaxed);
        for (word, value) in self.set.iter().zip(set.0) {
            word.store(value, Relaxed);
        }
    }
}

#[inline(always)]
fn checksum<const N: usize>(data: u64, set: Bits<N>) -> u64 {
    let start = mix(data, MULTIPLIERS[0]);
    set.0.iter().fold(start, |sum, &word| mix(sum ^ word, MULTIPLIERS[1]))
}

/// The slots among which a key may choose. A bucket starts a cache line.
#[repr(align(64))]
struct Bucket<const N: usize>([Slot<N>; WAYS]);

impl<const N: usize> Bucket<N> {
    #[inline(always)]
    fn empty() -> Self {
        Bucket([const { Slot::empty() }; WAYS])
    }
}

/// Maps a key to 56 bits of data and a set of `N` words.
pub struct Table<const N: usize> {
    buckets: Vec<Bucket<N>>,
}

impl<const N: usize> Table<N> {
    /// A table of a few entries, which [`Table::reserve`] grows.
    #[inline(always)]
    pub fn new(entries: usize) -> Self {
        Table { buckets: (0..entries.div_ceil(WAYS)).map(|_| Bucket::empty()).collect() }
    }

    /// The data and the set that were stored for `key`, unless they have been evicted.
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<(u64, Bits<N>)> {
        let entry = self.bucket(key).iter().find(|slot| slot.may_hold(key))?.read();
        (entry.key == key && !entry.is_empty()).then_some((entry.data >> PRIORITY_BITS, entry.set))
    }

    /// Stores an entry that took `work` nodes, in place of the one in its bucket that took the
    /// least.
    #[inline(always)]
    pub fn put(&self, key: Key, data: u64, set: Bits<N>, work: u64) {
        // The logarithm of the work, and one more to set the entry apart from an empty slot.
        let priority = 1 + u64::BITS - work.leading_zeros();
        self.insert(Entry { key, data: data << PRIORITY_BITS | u64::from(priority), set });
    }

    /// Stores an entry in place of the one in its bucket whose data has the least `worth`. It is for
    /// estimates, which unlike solved positions go stale.
    #[inline(always)]
    pub fn put_by(&self, key: Key, data: u64, set: Bits<N>, worth: impl Fn(u64) -> i32) {
        let claim = |slot: &&Slot<N>| match slot.data.load(Relaxed) {
            _ if slot.may_hold(key) => i32::MIN,
            0 => i32::MIN + 1,
            data => worth(data >> PRIORITY_BITS),
        };
        if let Some(slot) = self.bucket(key).iter().min_by_key(claim) {
            slot.write(Entry { key, data: data << PRIORITY_BITS | 1, set });
        }
    }

    /// The memory that it takes now.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    /// Like [`Table::touch`], for a caller with much to do meanwhile: it never waits.
    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        let [first, .., last] = self.bucket(key);
        crate::simd::prefetch(first);
        crate::simd::prefetch(last);
    }

    /// Starts to bring the key's bucket into the cache.
    #[inline(always)]
    pub fn touch(&self, key: Key) {
        // Compilers keep an atomic load even if its value is unused.
        self.bucket(key)[0].key[0].load(Relaxed);
    }

    /// Grows towards room for `entries`, so that a short search never pays for a large table. The
    /// old and the new table together stay within `bytes`. It gives up if `cancelled`.
    pub fn reserve(&mut self, entries: u64, bytes: usize, cancelled: impl Fn() -> bool) {
        let Some(capacity) = self.next_capacity(entries, bytes) else { return };
        let larger = Table::allocate(capacity, &cancelled);

        for buckets in self.buckets.chunks(BUCKETS_PER_CHECK) {
            if cancelled() {
                return;
            }
            let slots = buckets.iter().flat_map(|bucket| &bucket.0);
            for entry in slots.map(Slot::read).filter(|entry| !entry.is_empty()) {
                larger.insert(entry);
            }
        }
        *self = larger;
    }

    /// How many entries the table should grow to, if it should.
    fn next_capacity(&self, entries: u64, bytes: usize) -> Option<usize> {
        let capacity = self.buckets.len() * WAYS;
        let entries = usize::try_from(entries).unwrap_or(usize::MAX);
        if entries <= capacity {
            return None;
        }

        // A table that could not grow once more, beside its successor, takes all that is left now.
        let affordable = bytes / size_of::<Bucket<N>>() * WAYS;
        let wanted = entries.max(GROWTH * capacity);
        let is_last = wanted > affordable / (GROWTH + 1);
        let next = if is_last { affordable.saturating_sub(capacity) } else { wanted };

        // Less than twice the room is not worth moving every entry.
        (next >= 2 * capacity).then_some(next)
    }

    /// An empty table, which is smaller than was asked if the system has no more memory: that only
    /// slows a search. Clearing a gigabyte takes a while, so it also stops short if `cancelled`.
    fn allocate(entries: usize, cancelled: impl Fn() -> bool) -> Self {
        let mut buckets = Vec::new();
        let mut count = (entries / WAYS).max(1);
        while buckets.try_reserve_exact(count).is_err() && count > 1 {
            count /= 2;
        }
        prefer_huge_pages(buckets.spare_capacity_mut());

        loop {
            buckets.resize_with(count.min(buckets.len() + BUCKETS_PER_CHECK), Bucket::empty);
            if buckets.len() == count || cancelled() {
                return Table { buckets };
            }
        }
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[Slot<N>; WAYS] {
        &self.buckets[scaled(key.0, self.buckets.len())].0
    }

    /// Overwrites an older entry for the same key, or else the one of the lowest priority.
    #[inline(always)]
    fn insert(&self, entry: Entry<N>) {
        let worth =
            |slot: &&Slot<N>| if slot.may_hold(entry.key) { 0 } else { 1 + slot.priority() };
        if let Some(slot) = self.bucket(entry.key).iter().min_by_key(worth) {
            slot.write(entry);
        }
    }
}

#[test]
fn long_multiplication_gives_the_upper_half() {
    let mixed = (0..100).map(|salt| Key::of(&[], salt).0);
    let words: Vec<u64> = mixed.chain([0, 1, u32::MAX.into(), 1 << 32, u64::MAX]).collect();
    for (&a, &b) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
        assert_eq!(high_product_by_halves(a, b), ((u128::from(a) * u128::from(b)) >> 64) as u64);
    }
}
