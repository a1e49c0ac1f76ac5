//! The doubter's lines that lack only a few stones, kept up to date as stones come and go.
//!
//! A *track* is a row, a column or a diagonal, from edge to edge, as the bits of a word. The
//! searches have their own code for this, so that a fault there is not repeated here.

use super::family::Set;
use inarow_base::bits::ones;
use inarow_game::geometry::{self, locate, point};
use inarow_game::prelude::*;
use inarow_game::renju::{Trial, Window};
use inarow_game::{Cell, Player, Position, Rules};
use std::array::from_fn;

/// The most empty cells of a line that matters to a zone.
pub(super) const MOST_GAPS: usize = 4;
/// How many tracks a direction may have.
const TRACKS: usize = 64;

/// A word for the track in each direction through one cell.
type Cross = [u32; 4];

#[derive(Clone, Copy, Default)]
struct Track {
    /// The cells that are on the board, and the stones of A and B.
    cells: u32,
    stones: [u32; 2],
    /// At index i, the empty cells of the doubter's lines that have at most i + 1.
    gaps: [u32; MOST_GAPS],
    /// The same, as [`Lines::gaps`] last gave them.
    given: [u32; MOST_GAPS],
}

/// The gaps of the tracks through a cell, as they were before a stone came there.
pub(crate) struct Earlier([Cross; MOST_GAPS]);

#[derive(Clone)]
pub(crate) struct Lines<const N: usize> {
    rules: Rules,
    doubter: Player,
    /// All ones if the doubter's overline does not win.
    overline_fails: u32,
    /// All ones if a row that is closed at both ends does not win.
    closed_fails: u32,
    tracks: [[Track; TRACKS]; 4],
    /// How many tracks have a line of one cell.
    winning_tracks: u32,
    /// What was given for the tracks of each direction, as sets. A cell is on one of them.
    given: [[Set<N>; MOST_GAPS]; 4],
    /// For each direction, the tracks that may have changed since.
    changed: [u64; 4],
}

impl<const N: usize> Lines<N> {
    pub fn new(position: &Position, doubter: Player) -> Self {
        let rules = position.rules();
        let ones_if = |holds: bool| if holds { u32::MAX } else { 0 };
        let mut lines = Lines {
            rules,
            doubter,
            overline_fails: ones_if(!rules.run_wins(doubter, rules.k() + 1, || false)),
            closed_fails: ones_if(rules.has_closable_lines()),
            tracks: [[Track::default(); TRACKS]; 4],
            winning_tracks: 0,
            given: [[Set::NONE; MOST_GAPS]; 4],
            changed: [0; 4],
        };

        for cell in rules.cells() {
            for direction in 0..4 {
                let (track, bit) = locate(point(cell), direction);
                lines.tracks[direction][track].cells |= 1 << bit;
            }
            if let Some(player) = position.get(cell) {
                lines.flip(cell, player);
            }
        }
        for cell in rules.cells() {
            lines.set_gaps(cell, lines.find_gaps(cell));
        }
        lines
    }

    #[inline(always)]
    pub fn put(&mut self, cell: Cell, player: Player) -> Earlier {
        self.flip(cell, player);
        Earlier(self.set_gaps(cell, self.find_gaps(cell)))
    }

    /// Takes back the last stone that was put.
    #[inline(always)]
    pub fn take(&mut self, cell: Cell, player: Player, Earlier(gaps): Earlier) {
        self.flip(cell, player);
        self.set_gaps(cell, gaps);
    }

    /// Whether one stone of the doubter would make a winning row.
    pub fn doubter_can_win(&self) -> bool {
        self.winning_tracks > 0
    }

    /// The cells of the doubter's lines that have at most `most`, and that would win if filled; and
    /// the same for one more.
    #[inline(always)]
    pub fn gaps(&mut self, most: usize) -> [Set<N>; 2] {
        self.update_given();
        [most - 1, most]
            .map(|index| self.given.iter().fold(Set::NONE, |cells, given| cells | given[index]))
    }

    fn update_given(&mut self) {
        for direction in 0..4 {
            for number in ones(std::mem::take(&mut self.changed[direction])) {
                let track = &mut self.tracks[direction][number as usize];
                for (index, set) in self.given[direction].iter_mut().enumerate() {
                    for bit in ones((track.gaps[index] ^ track.given[index]).into()) {
                        let point = geometry::point_at(direction, number as usize, bit);
                        let place = self.rules.index(geometry::cell(point));
                        set.0[place / 64 % N] ^= 1 << (place % 64);
                    }
                }
                track.given = track.gaps;
            }
        }
    }

    #[inline(always)]
    fn flip(&mut self, cell: Cell, player: Player) {
        for direction in 0..4 {
            let (track, bit) = locate(point(cell), direction);
            self.tracks[direction][track].stones[player.index()] ^= 1 << bit;
        }
    }

    /// Sets the gaps of the tracks through `cell`, and returns those that they had.
    #[inline(always)]
    fn set_gaps(&mut self, cell: Cell, gaps: [Cross; MOST_GAPS]) -> [Cross; MOST_GAPS] {
        let mut earlier = [[0; 4]; MOST_GAPS];
        for (direction, number) in geometry::lines_through(point(cell)).into_iter().enumerate() {
            let track = &mut self.tracks[direction][number];
            self.winning_tracks -= u32::from(track.gaps[0] != 0);
            self.winning_tracks += u32::from(gaps[0][direction] != 0);

            let mut change = 0;
            for index in 0..MOST_GAPS {
                earlier[index][direction] = track.gaps[index];
                change |= track.gaps[index] ^ gaps[index][direction];
                track.gaps[index] = gaps[index][direction];
            }
            self.changed[direction] |= u64::from(change != 0) << number;
        }
        earlier
    }

    /// Works out the gaps of the four tracks through `cell`, side by side so that they share a vector.
    #[inline(always)]
    fn find_gaps(&self, cell: Cell) -> [Cross; MOST_GAPS] {
        let k = self.rules.k();
        if k > u32::BITS {
            return [[0; 4]; MOST_GAPS];
        }
        let numbers = geometry::lines_through(point(cell));
        let track = |direction: usize| &self.tracks[direction][numbers[direction]];
        let own: Cross = from_fn(|d| track(d).stones[self.doubter.index()]);
        let other: Cross = from_fn(|d| track(d).stones[self.doubter.other().index()]);
        let free: Cross = from_fn(|d| track(d).cells & !other[d]);

        // Bit i now stands for the k cells from i on. Rule out those that their neighbours spoil.
        let before = |stones: u32| stones << 1;
        let after = |stones: u32| stones >> (k - 1) >> 1;
        let mut can_win: Cross = from_fn(|d| {
            let is_overline = (before(own[d]) | after(own[d])) & self.overline_fails;
            let is_closed = before(other[d]) & after(other[d]) & self.closed_fails;
            !(is_overline | is_closed)
        });

        // At index n, those that lack more than n stones.
        let mut lack_more = [[0; 4]; MOST_GAPS + 1];
        for offset in 0..k {
            can_win = from_fn(|d| can_win[d] & free[d] >> offset);
            let mut carry: Cross = from_fn(|d| !(own[d] >> offset));
            for count in &mut lack_more {
                (*count, carry) =
                    (from_fn(|d| count[d] | carry[d]), from_fn(|d| count[d] & carry[d]));
            }
        }

        let mut covered: [Cross; MOST_GAPS] =
            from_fn(|index| from_fn(|d| can_win[d] & !lack_more[index + 1][d]));
        for _ in 1..k {
            covered = from_fn(|index| from_fn(|d| covered[index][d] | covered[index][d] << 1));
        }
        from_fn(|index| from_fn(|d| covered[index][d] & !own[d]))
    }
}

/// Lets the referee look at the shapes of a black stone.
impl<const N: usize> Trial for Lines<N> {
    fn window(&self, cell: Cell, direction: usize) -> Window {
        let (number, bit) = locate(point(cell), direction);
        let Track { cells, stones: [black, white], .. } = self.tracks[direction][number];
        // Eleven cells, with `cell` as the sixth.
        let around = |word: u32| (u64::from(word) << 5 >> bit) as u32 & 0x7ff;
        Window { black: around(black), empty: around(cells & !black & !white) }
    }

    fn set(&mut self, cell: Cell, _black: bool) {
        self.flip(cell, Player::A);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks at every `k` cells in a row, one by one.
    fn gaps(rules: &Rules, owners: &[Option<Player>], doubter: Player, most: usize) -> Set<16> {
        let owner = |cell| rules.contains(cell).then(|| owners[rules.index(cell)]);
        let mut gaps = Set::NONE;
        for (first, direction) in rules.cells().flat_map(|cell| (0..4).map(move |d| (cell, d))) {
            let window = (0..rules.k() as i32).map(|steps| first.step(direction, steps));
            let is_open = |cell| owner(cell).is_some_and(|owner| owner != Some(doubter.other()));
            if !window.clone().all(is_open) {
                continue;
            }

            let ends = [-1, rules.k() as i32].map(|at| owner(first.step(direction, at)).flatten());
            let length = rules.k() + u32::from(ends.contains(&Some(doubter)));
            let wins = rules.run_wins(doubter, length, || ends == [Some(doubter.other()); 2]);
            let line: Set<16> =
                window.map(|cell| rules.index(cell)).filter(|&at| owners[at].is_none()).collect();
            if wins && line.len() as usize <= most {
                gaps |= line;
            }
        }
        gaps
    }

    #[test]
    fn the_gaps_follow_the_stones_as_they_come_and_go() {
        let mut rng = fastrand::Rng::with_seed(1);
        let games = "freestyle standard:9 renju:9 caro:9 caro-overline:9 caro:32 3,3,1 3,4,2 \
            4,4,3 1,32,32 32,2,31 32,32,4";
        for rules in games.split(' ').map(|game| game.parse::<Rules>().unwrap()) {
            for doubter in [Player::A, Player::B] {
                let mut lines = Lines::<16>::new(&Position::new(rules), doubter);
                let mut owners = vec![None; rules.area() as usize];
                let mut stones = Vec::new();
                for _ in 0..100 {
                    for _ in 0..=rules.area() / 32 {
                        let place = rng.usize(..owners.len());
                        if owners[place].is_none() && rng.u8(..8) != 0 {
                            let is_other = rng.u32(..rules.k().max(2)) == 0;
                            let player = if is_other { doubter.other() } else { doubter };
                            owners[place] = Some(player);
                            stones.push((place, player, lines.put(rules.cell_at(place), player)));
                        } else if let Some((place, player, earlier)) = stones.pop() {
                            owners[place] = None;
                            lines.take(rules.cell_at(place), player, earlier);
                        }
                    }

                    let naive = [1, 2, 3, 4].map(|n| gaps(&rules, &owners, doubter, n));
                    for most in 1..MOST_GAPS {
                        assert_eq!(lines.gaps(most), naive[most - 1..=most], "{rules}");
                    }
                    assert_eq!(lines.doubter_can_win(), !naive[0].is_empty(), "{rules}");
                }
            }
        }
    }
}
