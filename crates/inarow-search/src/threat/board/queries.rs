//! Where a player can make a five, a four or a three, and where each is stopped.

use super::state::{Board, LINES, Shape};
use super::windows::LINE_LENGTH;
use inarow_base::bits::ones;
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, locate, point_at};

/// The bit to which [`centred`] moves a cell.
const CENTRE: u32 = LINE_LENGTH;

/// A line in a double word, with room on both sides of `bit`.
#[inline(always)]
fn centred(line: u32, bit: u32) -> u64 {
    u64::from(line) << (CENTRE - bit)
}

#[inline(always)]
fn has_bit(word: u64, bit: u32) -> bool {
    (word >> bit) & 1 != 0
}

/// How far the first cell after the centre that is not in `stones` is from it.
#[inline(always)]
fn gap_ahead(stones: u64) -> u32 {
    1 + (stones >> (CENTRE + 1)).trailing_ones()
}

/// The same before the centre.
#[inline(always)]
fn gap_behind(stones: u64) -> u32 {
    1 + (stones << (u64::BITS - CENTRE)).leading_ones()
}

/// The fullest windows through a stone on one line.
pub struct BestWindows {
    /// The stones that each still lacks.
    pub gaps: u32,
    pub count: u32,
}

impl Board {
    /// Whether `player` can make a five, or a four, anywhere.
    #[inline(always)]
    pub fn can_make(&self, shape: Shape, player: Player) -> bool {
        self.active_lines(shape, player).iter().fold(0, |any, lines| any | lines) != 0
    }

    /// In how many directions a stone of `player` on `point` makes `shape`.
    #[inline(always)]
    pub fn count_made(&self, shape: Shape, point: Point, player: Player) -> u32 {
        let made = |direction| self.made_along(direction, shape, point, player);
        made(0) + made(1) + made(2) + made(3)
    }

    #[inline(always)]
    pub fn makes(&self, shape: Shape, point: Point, player: Player) -> bool {
        self.count_made(shape, point, player) > 0
    }

    /// 1 if the stone makes `shape` along `direction`, and otherwise 0.
    #[inline(always)]
    fn made_along(&self, direction: usize, shape: Shape, point: Point, player: Player) -> u32 {
        let (number, bit) = locate(point, direction);
        (self.line(direction, number).makers(shape, player) >> bit) & 1
    }

    /// A point where `player` makes a five.
    #[inline(always)]
    pub fn five_point(&self, player: Player) -> Option<Point> {
        let active = self.active_lines(Shape::Five, player);

        // A mask and not a loop, whose exit the processor could not predict.
        let has_five = |direction: usize| u32::from(active[direction] != 0) << direction;
        let directions = has_five(0) | has_five(1) | has_five(2) | has_five(3);
        let direction = directions.trailing_zeros() as usize;

        let number = active.get(direction)?.trailing_zeros() as usize % LINES;
        let bit = self.line(direction, number).makers(Shape::Five, player).trailing_zeros();
        Some(point_at(direction, number, bit))
    }

    /// Visits the points where `player` makes a five, or a four, once for each line that it is on,
    /// with the number of such points on that line.
    #[inline(always)]
    pub fn each_point(&self, shape: Shape, player: Player, mut visit: impl FnMut(Point, u32)) {
        for direction in 0..4 {
            for number in ones(self.active_lines(shape, player)[direction]) {
                let makers = self.line(direction, number as usize).makers(shape, player);
                for bit in ones(makers.into()) {
                    visit(point_at(direction, number as usize, bit), makers.count_ones());
                }
            }
        }
    }

    /// The points where `player` makes `shape`.
    #[inline(always)]
    pub fn points(&self, shape: Shape, player: Player) -> Points {
        let mut points = Points::NONE;
        match shape {
            Shape::Five | Shape::Four => {
                self.each_point(shape, player, |point, _| points.add(point.into()));
            }
            Shape::Three => {
                for direction in 0..4 {
                    for number in 0..LINES {
                        self.add_points_of_line(direction, number, shape, player, &mut points);
                    }
                }
            }
        }
        points
    }

    /// Adds the points where `player` makes `shape` along a line through `centre`.
    #[inline(always)]
    pub fn add_points_in_line_with(
        &self,
        centre: Point,
        shape: Shape,
        player: Player,
        points: &mut Points,
    ) {
        for direction in 0..4 {
            let (number, _) = locate(centre, direction);
            self.add_points_of_line(direction, number, shape, player, points);
        }
    }

    #[inline(always)]
    fn add_points_of_line(
        &self,
        direction: usize,
        number: usize,
        shape: Shape,
        player: Player,
        points: &mut Points,
    ) {
        for bit in ones(self.line(direction, number).makers(shape, player).into()) {
            points.add(point_at(direction, number, bit).into());
        }
    }

    /// An empty cell on which the four that `player` makes at `point` is likely to be blocked. It is
    /// only a guess, found without playing the four.
    #[inline(always)]
    pub fn likely_block(&self, point: Point, player: Player) -> Option<Point> {
        let four = |direction| self.made_along(direction, Shape::Four, point, player) << direction;
        let direction = (four(0) | four(1) | four(2) | four(3)).trailing_zeros() as usize % 4;
        let (number, bit) = locate(point, direction);
        let line = self.line(direction, number);

        // Between the two gaps of a window there are only the player's stones, and both make a four.
        let own = centred(line.stones(player), bit);
        let fours = centred(line.makers(Shape::Four, player), bit);
        let ahead = gap_ahead(own);
        let behind = gap_behind(own);
        if has_bit(fours >> CENTRE, ahead) {
            Some(point_at(direction, number, bit + ahead))
        } else if has_bit(fours << behind, CENTRE) {
            Some(point_at(direction, number, bit - behind))
        } else {
            None
        }
    }

    /// The points on which a stone of the other side stops the five that `owner` would make at
    /// `five`: that point itself, and then any that closes the line.
    #[inline(always)]
    pub fn blocks(&self, five: Point, owner: Player) -> impl Iterator<Item = Point> + use<> {
        [Some(five), self.closing_point(five, owner)].into_iter().flatten()
    }

    /// Where lines can be closed: the empty end of the five that `owner` makes at `five`, if the other
    /// side holds the other end. The edge of the board closes nothing.
    #[inline(always)]
    fn closing_point(&self, five: Point, owner: Player) -> Option<Point> {
        // Two lines meet only once, so no stone closes two fives through one point.
        if !self.window_rule.is_closable() || self.count_made(Shape::Five, five, owner) != 1 {
            return None;
        }
        let direction =
            (0..4).find(|&direction| self.made_along(direction, Shape::Five, five, owner) != 0)?;
        let (number, bit) = locate(five, direction);

        let own = centred(self.stones(direction, number, owner), bit);
        let (ahead, behind) = (gap_ahead(own), gap_behind(own));
        // An overline that wins cannot be closed.
        if ahead + behind - 1 > self.window_rule.k {
            return None;
        }
        let ends = (1 << CENTRE << ahead) | (1 << CENTRE >> behind);
        let closed = ends & centred(self.stones(direction, number, owner.other()), bit);
        let open = ends & centred(self.empty(direction, number), bit);
        (closed != 0 && open != 0)
            .then(|| point_at(direction, number, bit + open.trailing_zeros() - CENTRE))
    }

    /// The cells of a line that hold no stone of the opponent of `player`.
    #[inline(always)]
    fn unblocked(&self, direction: usize, number: usize, player: Player) -> u32 {
        self.inside(direction, number) & !self.stones(direction, number, player.other())
    }

    /// The best that a stone of `player` on the empty `point` does along `direction`. It ignores what
    /// lies beside a window, and only orders moves.
    #[inline(always)]
    pub fn best_windows(&self, point: Point, direction: usize, player: Player) -> BestWindows {
        let (number, bit) = locate(point, direction);
        let own = centred(self.stones(direction, number, player), bit);
        let unblocked = centred(self.unblocked(direction, number, player), bit);
        let k = self.window_rule.k.min(LINE_LENGTH);
        let window = (1u64 << k) - 1;

        let mut best = BestWindows { gaps: k, count: 0 };
        for start in CENTRE + 1 - k..CENTRE + 1 {
            if (unblocked >> start) & window != window {
                continue;
            }
            let gaps = k - 1 - ((own >> start) & window).count_ones();
            if gaps < best.gaps {
                best = BestWindows { gaps, count: 1 };
            } else if gaps == best.gaps {
                best.count += 1;
            }
        }
        best
    }

    /// The empty cells of a window that `player` could fill with at most `stones`, which is 1 or 2: of
    /// one with the fewest. It is for rules in which lines decide.
    pub fn line_in_reach(&self, player: Player, stones: u32) -> Option<Points> {
        if let Some(five) = self.five_point(player) {
            return Some(Points::NONE.with(five.into()));
        }
        let mut line = None;
        if stones == 2 && self.can_make(Shape::Four, player) {
            self.each_window(player, 2, |gaps| {
                line.get_or_insert_with(|| gaps.map(usize::from).collect());
            });
        }
        line
    }

    /// Visits the empty cells of each window that `player` could fill with at most `most_gaps` stones.
    /// It ignores what lies beside a window, so it is for rules in which lines decide.
    pub fn each_window(
        &self,
        player: Player,
        most_gaps: u32,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Point>),
    ) {
        let k = self.window_rule.k;
        let window = (1u64 << k) - 1;

        for direction in 0..4 {
            for number in 0..LINES {
                let own = u64::from(self.stones(direction, number, player));
                let unblocked = u64::from(self.unblocked(direction, number, player));
                if unblocked == 0 || own.count_ones() + most_gaps < k {
                    continue;
                }

                let starts = (1..k).fold(unblocked, |starts, step| starts & (unblocked >> step));
                for start in ones(starts) {
                    let gaps = (window << start) & !own;
                    if gaps.count_ones() <= most_gaps {
                        visit(&mut ones(gaps).map(|bit| point_at(direction, number, bit)));
                    }
                }
            }
        }
    }
}
