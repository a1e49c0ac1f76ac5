//! Where a player can make a five, a four or a three, and where each is stopped.

use super::{Board, FIVE, FOUR, Line};
use inarow_base::bits::ones;
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, locate, point_at};
use inarow_game::prelude::*;

impl Board {
    /// Whether `player` can make a five, or a four, anywhere.
    #[inline(always)]
    pub fn can_make(&self, kind: usize, player: Player) -> bool {
        self.active[kind][player.index()].iter().fold(0, |any, lines| any | lines) != 0
    }

    /// Visits the points where `player` makes a five, or a four, once for each line that it is on,
    /// with the number of such points on that line.
    #[inline(always)]
    pub fn each_point(&self, kind: usize, player: Player, mut visit: impl FnMut(Point, u32)) {
        for direction in 0..4 {
            for line in ones(self.active[kind][player.index()][direction]) {
                let points = self.lines[direction][line as usize % 64].makes[kind][player.index()];
                for bit in ones(points.into()) {
                    visit(point_at(direction, line as usize, bit), points.count_ones());
                }
            }
        }
    }

    /// A point where `player` makes a five.
    #[inline(always)]
    pub fn five(&self, player: Player) -> Option<Point> {
        let sets = &self.active[FIVE][player.index()];
        let direction = (0..4)
            .fold(0u32, |any, direction| any | u32::from(sets[direction] != 0) << direction)
            .trailing_zeros() as usize;
        let line = sets.get(direction)?.trailing_zeros() as usize % 64;
        Some(point_at(
            direction,
            line,
            self.lines[direction][line].makes[FIVE][player.index()].trailing_zeros(),
        ))
    }

    /// In how many directions a stone of `player` on `point` makes that kind of line.
    #[inline(always)]
    pub fn makes(&self, kind: usize, point: Point, player: Player) -> u32 {
        let made = |direction: usize| {
            let (line, bit) = locate(point, direction);
            self.lines[direction][line].makes[kind][player.index()] >> bit & 1
        };
        made(0) + made(1) + made(2) + made(3)
    }

    /// Adds the points where `player` makes that kind of line: anywhere, or in line with `through`.
    #[inline(always)]
    pub fn gather(&self, kind: usize, player: Player, through: Option<Point>, points: &mut Points) {
        for direction in 0..4 {
            let lines = through
                .map(|point| locate(point, direction).0)
                .map_or(0..64, |line| line..line + 1);
            for line in lines {
                let made = self.lines[direction][line].makes[kind][player.index()];
                for bit in ones(made.into()) {
                    points.add(point_at(direction, line, bit).into());
                }
            }
        }
    }

    /// The other empty cell of a four that `player` makes at `point`: as a rule, where it must be blocked.
    #[inline(always)]
    pub fn partner(&self, point: Point, player: Player) -> Option<Point> {
        let makes_four = |direction: usize| {
            let (line, bit) = locate(point, direction);
            (self.lines[direction][line].makes[FOUR][player.index()] >> bit & 1) << direction
        };
        let direction = (makes_four(0) | makes_four(1) | makes_four(2) | makes_four(3))
            .trailing_zeros() as usize
            % 4;
        let (line, bit) = locate(point, direction);
        let Line { stones, makes } = &self.lines[direction][line];
        // Between the two there are only the player's stones.
        let (own, fours) = (
            u64::from(stones[player.index()]) << (32 - bit),
            u64::from(makes[FOUR][player.index()]) << (32 - bit),
        );
        let (ahead, behind) = (1 + (own >> 33).trailing_ones(), 1 + (own << 32).leading_ones());
        match (fours >> 32 >> ahead & 1 != 0, fours << behind >> 32 & 1 != 0) {
            (true, _) => Some(point_at(direction, line, bit + ahead)),
            (_, true) => Some(point_at(direction, line, bit - behind)),
            _ => None,
        }
    }

    /// The best that a stone of `player` on `point` does along `direction`: how many stones a line
    /// through it then lacks, and how many lines lack so few. It only orders moves.
    #[inline(always)]
    pub fn prospect(&self, point: Point, direction: usize, player: Player) -> (u32, u32) {
        let (line, bit) = locate(point, direction);
        let stones = self.lines[direction][line].stones;
        let own = u64::from(stones[player.index()]) << (32 - bit);
        let free =
            u64::from(self.inside[direction][line] & !stones[player.other().index()]) << (32 - bit);
        let (k, span) = (self.k.min(32), (1u64 << self.k.min(32)) - 1);
        (33 - k..=32).fold((k + 8, 0), |(least, count), start| {
            let lacks = if free >> start & span == span {
                k - 1 - (own >> start & span).count_ones()
            } else {
                k + 9
            };
            (least.min(lacks), if lacks < least { 1 } else { count + u32::from(lacks == least) })
        })
    }

    /// Visits the empty cells of each `k` in a row that `player` could fill with at most `most` stones.
    pub fn each_window(
        &self,
        player: Player,
        most: u32,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Point>),
    ) {
        let span = (1u64 << self.k) - 1;
        for (direction, line) in
            (0..4).flat_map(|direction| (0..64).map(move |line| (direction, line)))
        {
            let stones = self.lines[direction][line].stones;
            let (own, free) = (
                u64::from(stones[player.index()]),
                u64::from(self.inside[direction][line] & !stones[player.other().index()]),
            );
            if free != 0 && own.count_ones() + most >= self.k {
                for start in ones((1..self.k).fold(free, |starts, step| starts & free >> step)) {
                    let gaps = span << start & !own;
                    if gaps.count_ones() <= most {
                        visit(&mut ones(gaps).map(|bit| point_at(direction, line, bit)));
                    }
                }
            }
        }
    }

    /// In Caro, the cell at which the other side could close the five that `player` makes at `point`.
    #[inline(always)]
    pub fn closer(&self, point: Point, player: Player) -> Option<Point> {
        if self.closable == 0 || self.makes(FIVE, point, player) != 1 {
            return None;
        }
        (0..4).find_map(|direction| {
            let (line, bit) = locate(point, direction);
            let Line { stones, makes } = self.lines[direction][line];
            let [own, other, inside] = [
                stones[player.index()] | 1 << bit,
                stones[player.other().index()],
                self.inside[direction][line],
            ]
            .map(|word| u64::from(word) << 1);
            let after = bit + 1 + (own >> (bit + 1)).trailing_ones();
            let ends = 1 << after | 1 << after >> 6;
            let open = ends & inside & !other;
            (makes[FIVE][player.index()] >> bit & 1 != 0 && ends & other != 0 && open != 0)
                .then(|| point_at(direction, line, open.trailing_zeros() - 1))
        })
    }
}
