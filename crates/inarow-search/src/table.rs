//! The table of solved positions, shared by all threads without locks.
//!
//! Keys have 128 bits, so a false match needs some 2⁶⁴ entries. An entry may be evicted at any time:
//! the searches are depth-first, and only redo the work.

use inarow_base::bits::Bits;
use inarow_game::Player;
use inarow_game::geometry::Point;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const WAYS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64, pub u64);

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Key {
    /// A key for one item. Keys are summed, so that the order of the items does not matter.
    #[inline(always)]
    pub fn of(words: &[u64], salt: u64) -> Key {
        let lane = |seed: u64, odd: u64| {
            fold(
                words
                    .iter()
                    .fold(seed.wrapping_mul(2 * salt + 1), |sum, &word| fold(sum ^ word, odd)),
                odd ^ seed,
            )
        };
        Key(
            lane(0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15),
            lane(0x1319_8a2e_0370_7345, 0xd6e8_feb8_6659_fd93),
        )
    }

    /// The key of one stone. A board's key is the sum over its stones.
    #[inline(always)]
    pub fn stone(point: Point, player: Player) -> Key {
        Key::of(&[point.into()], player as u64)
    }

    #[inline(always)]
    pub fn plus(self, other: Key) -> Key {
        Key(self.0.wrapping_add(other.0), self.1.wrapping_add(other.1))
    }
}

/// The key is stored XORed with a hash of the rest, so a slot torn by two writers matches nothing.
struct Slot<const N: usize> {
    key: [AtomicU64; 2],
    /// The low byte is the logarithm of the work behind the entry, and 0 in an empty slot.
    data: AtomicU64,
    set: [AtomicU64; N],
}

impl<const N: usize> Slot<N> {
    #[inline(always)]
    fn read(&self) -> (Key, u64, Bits<N>) {
        let (data, set) = (
            self.data.load(Relaxed),
            Bits(std::array::from_fn(|word| self.set[word].load(Relaxed))),
        );
        (
            Key(self.key[0].load(Relaxed), self.key[1].load(Relaxed) ^ Self::seal(data, set)),
            data,
            set,
        )
    }

    #[inline(always)]
    fn seal(data: u64, set: Bits<N>) -> u64 {
        set.0.iter().fold(fold(data, 0x9e37_79b9_7f4a_7c15), |sum, &word| {
            fold(sum ^ word, 0xd6e8_feb8_6659_fd93)
        })
    }
}

#[repr(align(64))]
struct Bucket<const N: usize>([Slot<N>; WAYS]);

impl<const N: usize> Bucket<N> {
    #[inline(always)]
    fn empty() -> Self {
        Bucket(
            [const {
                Slot {
                    key: [const { AtomicU64::new(0) }; 2],
                    data: AtomicU64::new(0),
                    set: [const { AtomicU64::new(0) }; N],
                }
            }; WAYS],
        )
    }
}

/// Maps a key to 56 bits of data and a set.
pub struct Table<const N: usize> {
    buckets: Vec<Bucket<N>>,
}

impl<const N: usize> Table<N> {
    /// A table of a few entries, which [`Table::reserve`] grows.
    #[inline(always)]
    pub fn new(entries: usize) -> Self {
        Table { buckets: (0..entries.div_ceil(WAYS)).map(|_| Bucket::empty()).collect() }
    }

    /// Clearing a gigabyte takes a while, so it stops short if `cancelled`.
    fn build(entries: usize, cancelled: impl Fn() -> bool) -> Self {
        let mut buckets = Vec::new();
        // Less memory than was asked for only makes the search slower.
        let wanted = std::iter::successors(Some(entries / WAYS), |count| Some(count / 2));
        let count = wanted
            .map(|count| count.max(1))
            .find(|&count| buckets.try_reserve_exact(count).is_ok())
            .unwrap_or(1);
        while buckets.len() < count && (buckets.is_empty() || !cancelled()) {
            buckets.resize_with(count.min(buckets.len() + 4096), Bucket::empty);
        }
        Table { buckets }
    }

    /// Grows towards room for `entries`, so that a short search never pays for a large table. The
    /// old and the new table together stay within `bytes`. It gives up if `cancelled`.
    pub fn reserve(&mut self, entries: u64, bytes: usize, cancelled: impl Fn() -> bool) {
        let (now, most) = (self.buckets.len() * WAYS, bytes / size_of::<Bucket<N>>() * WAYS);
        let wanted = usize::try_from(entries).unwrap_or(usize::MAX).max(4 * now);
        let size = if wanted > most / 5 { most.saturating_sub(now) } else { wanted };
        if entries <= now as u64 || size < 2 * now {
            return;
        }
        let larger = Table::build(size, &cancelled);
        for buckets in self.buckets.chunks(4096) {
            if cancelled() {
                return;
            }
            for (key, data, set) in buckets
                .iter()
                .flat_map(|bucket| &bucket.0)
                .map(Slot::read)
                .filter(|entry| entry.1 != 0)
            {
                larger.write(key, data, set);
            }
        }
        *self = larger;
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[Slot<N>; WAYS] {
        &self.buckets[((u128::from(key.0) * self.buckets.len() as u128) >> 64) as usize].0
    }

    /// Starts to bring the key's bucket into the cache.
    #[inline(always)]
    pub fn touch(&self, key: Key) {
        // Compilers keep an atomic load even if its value is unused.
        self.bucket(key)[0].key[0].load(Relaxed);
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<(u64, Bits<N>)> {
        let (found, data, set) =
            self.bucket(key).iter().find(|slot| slot.key[0].load(Relaxed) == key.0)?.read();
        (found == key && data != 0).then_some((data >> 8, set))
    }

    /// Stores an entry in place of the one in its bucket that took the least `work`.
    #[inline(always)]
    pub fn put(&self, key: Key, data: u64, set: Bits<N>, work: u64) {
        self.write(key, data << 8 | u64::from(65 - work.leading_zeros()), set);
    }

    #[inline(always)]
    fn write(&self, key: Key, data: u64, set: Bits<N>) {
        let worth = |slot: &&Slot<N>| {
            if slot.key[0].load(Relaxed) == key.0 { 0 } else { 1 + slot.data.load(Relaxed) as u8 }
        };
        let Some(slot) = self.bucket(key).iter().min_by_key(worth) else { return };
        slot.key[0].store(key.0, Relaxed);
        slot.key[1].store(key.1 ^ Slot::seal(data, set), Relaxed);
        slot.data.store(data, Relaxed);
        slot.set.iter().zip(set.0).for_each(|(word, value)| word.store(value, Relaxed));
    }
}

/// The moves that some thread is searching now. The others put those off, and so spread out.
pub struct Busy(Vec<AtomicU64>);

impl Busy {
    pub fn new(threads: usize) -> Busy {
        Busy((0..if threads > 1 { 1 << 14 } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    /// Marks the move, unless it is marked already and `patient` is set.
    #[inline(always)]
    pub fn enter(&self, key: Key, cell: usize, patient: bool) -> Option<Mark<'_>> {
        let tag = fold(key.0 ^ cell as u64, 0x9e37_79b9_7f4a_7c15) | 1 << 63;
        let Some(slot) = self.0.get(tag as usize % (1 << 14)) else { return Some(Mark(None)) };
        match slot.swap(tag, Relaxed) == tag {
            true => (!patient).then_some(Mark(None)),
            false => Some(Mark(Some(slot))),
        }
    }
}

pub struct Mark<'a>(Option<&'a AtomicU64>);

impl Drop for Mark<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, Relaxed));
    }
}
