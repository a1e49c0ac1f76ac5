//! A board that counts the stones in each window: each `k` cells in a row.
//!
//! A window is *live* for a side while it has no stone of the other. Its *distance* is how many
//! stones it lacks beyond one turn's, so at distance 0 it is a threat.

use super::tuning::*;
use crate::memory::POINTS;
use crate::score::{MOST_ESTIMATE, Score};
use inarow_base::table::Key;
use inarow_game::geometry::{Point, point};
use inarow_game::prelude::*;
use inarow_game::turn::Turn;
use inarow_game::windows::whole_lines;
use inarow_game::{Player, Position, Rules};
use std::sync::Arc;

/// From a point to the one below it.
const ROW_STEP: usize = 32;

/// Where the windows are.
struct Layout {
    k: usize,
    /// The cells of one window after another.
    cells: Vec<Point>,
    /// For each point, the windows that it is in.
    through: Vec<Vec<u16>>,
    /// By a live window's stones: its value, and its appeal.
    values: Vec<i32>,
    appeals: Vec<i32>,
}

impl Layout {
    fn new(rules: &Rules) -> Layout {
        let mut cells = Vec::new();
        let mut through = vec![Vec::new(); POINTS];
        // No window fits a board with a longer `k` either.
        let k = rules.k().min(33) as usize;
        for line in whole_lines(*rules) {
            let points: Vec<Point> = line.cells().map(point).collect();
            for window in points.windows(k) {
                let number = (cells.len() / k) as u16;
                window.iter().for_each(|&point| through[usize::from(point)].push(number));
                cells.extend(window);
            }
        }

        let by_stones = |table: &[i32]| {
            let distance =
                |stones: usize| (k - stones).saturating_sub(rules.stones_per_turn() as usize);
            (0..=k).map(|stones| table[distance(stones).min(table.len() - 1)]).collect()
        };
        Layout { k, cells, through, values: by_stones(&VALUES), appeals: by_stones(&APPEALS) }
    }

    fn cells(&self, window: u16) -> &[Point] {
        &self.cells[usize::from(window) * self.k..][..self.k]
    }
}

/// What a stone replaced.
#[derive(Clone, Copy)]
struct Earlier {
    point: Point,
    turn: Turn,
    key: Key,
    threats: [usize; 2],
}

#[derive(Clone)]
pub struct Board {
    rules: Rules,
    layout: Arc<Layout>,
    /// A live window with this many stones is a threat.
    threat_stones: usize,
    /// For each window, the stones of each side.
    stones: Vec<[u8; 2]>,
    /// For each side: the value of its live windows, and the appeal of those through each point.
    values: [i32; 2],
    appeals: Box<[[i32; POINTS]; 2]>,
    /// For each side, the windows that have become threats, whether or not they were blocked since.
    threats: [Vec<u16>; 2],
    is_empty: Box<[bool; POINTS]>,
    empty_count: u32,
    turn: Turn,
    key: Key,
    earlier: Vec<Earlier>,
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let rules = position.rules();
        let layout = Layout::new(&rules);
        let windows = layout.cells.len() / layout.k;
        // A first turn may be the longer, and can then win from further away.
        let longest_turn = rules.stones_per_turn().max(position.stones_left());
        let threat_stones = layout.k.saturating_sub(longest_turn as usize);
        let threats: Vec<u16> = (0..windows as u16).filter(|_| threat_stones == 0).collect();
        let appeals = std::array::from_fn(|at| layout.through[at].len() as i32 * layout.appeals[0]);

        let mut board = Board {
            rules,
            threat_stones,
            stones: vec![[0; 2]; windows],
            values: [0; 2],
            appeals: Box::new([appeals; 2]),
            threats: [threats.clone(), threats],
            is_empty: Box::new([false; POINTS]),
            empty_count: rules.area() as u32,
            turn: position.current_turn(),
            key: Key::default(),
            earlier: Vec::new(),
            layout: Arc::new(layout),
        };
        rules.cells().for_each(|cell| board.is_empty[usize::from(point(cell))] = true);
        for player in [Player::A, Player::B] {
            position.each_stone(player, |cell| board.place(point(cell), player));
        }
        board
    }

    pub fn play(&mut self, point: Point) {
        let threats = [self.threats[0].len(), self.threats[1].len()];
        self.earlier.push(Earlier { point, turn: self.turn, key: self.key, threats });
        self.place(point, self.turn.player);
        self.turn = self.turn.after_stone(&self.rules);
    }

    fn place(&mut self, point: Point, player: Player) {
        let side = player.index();
        self.is_empty[usize::from(point)] = false;
        self.empty_count -= 1;
        self.key = self.key.plus(Key::stone(point, player.index()));
        for index in 0..self.layout.through[usize::from(point)].len() {
            let window = self.layout.through[usize::from(point)][index];
            self.count(window, side, 1);
            let stones = &mut self.stones[usize::from(window)];
            stones[side] += 1;
            if stones[1 - side] == 0 && usize::from(stones[side]) == self.threat_stones {
                self.threats[side].push(window);
            }
        }
    }

    /// Takes back the last stone.
    pub fn undo(&mut self) {
        let Some(earlier) = self.earlier.pop() else { return };
        let side = earlier.turn.player.index();
        for index in 0..self.layout.through[usize::from(earlier.point)].len() {
            let window = self.layout.through[usize::from(earlier.point)][index];
            self.stones[usize::from(window)][side] -= 1;
            self.count(window, side, -1);
        }
        self.threats[side].truncate(earlier.threats[side]);
        self.is_empty[usize::from(earlier.point)] = true;
        self.empty_count += 1;
        self.turn = earlier.turn;
        self.key = earlier.key;
    }

    /// Adds `sign` times what one more stone of `side` in `window` does to the values and appeals.
    #[inline(always)]
    fn count(&mut self, window: u16, side: usize, sign: i32) {
        let layout = &*self.layout;
        let own = usize::from(self.stones[usize::from(window)][side]);
        let other = usize::from(self.stones[usize::from(window)][1 - side]);
        let mut add = |side: usize, value: i32, appeal: i32| {
            self.values[side] += sign * value;
            for &point in layout.cells(window) {
                self.appeals[side][usize::from(point) % POINTS] += sign * appeal;
            }
        };
        if other == 0 {
            let gain = |table: &[i32]| table[own + 1] - table[own];
            add(side, gain(&layout.values), gain(&layout.appeals));
        }
        if own == 0 {
            add(1 - side, -layout.values[other], -layout.appeals[other]);
        }
    }

    pub fn turn(&self) -> Turn {
        self.turn
    }

    pub fn is_mid_turn(&self) -> bool {
        u32::from(self.turn.left) < self.rules.stones_per_turn()
    }

    pub fn key(&self) -> Key {
        const TURN_SALT: u64 = 2;
        self.key.plus(Key::of(&[self.turn.left.into(), self.turn.player as u64], TURN_SALT))
    }

    /// How many windows have become threats of `player` so far.
    pub fn threats_made(&self, player: Player) -> usize {
        self.threats[player.index()].len()
    }

    /// The live window of `player` that lacks the fewest stones, with their number, if that is at
    /// most `stones`.
    fn nearest(&self, player: Player, stones: usize) -> Option<(u16, usize)> {
        let side = player.index();
        let counts =
            self.threats[side].iter().map(|&window| (window, self.stones[usize::from(window)]));
        let is_reachable = |window| {
            !self.rules.has_gravity() || self.empty_in(window).all(|point| !self.floats(point))
        };
        let live = counts.filter(|&(window, stones)| stones[1 - side] == 0 && is_reachable(window));
        let lacks =
            live.map(|(window, stones)| (window, self.layout.k - usize::from(stones[side])));
        lacks.min_by_key(|&(_, lacks)| lacks).filter(|&(_, lacks)| lacks <= stones)
    }

    /// A window that the side to move can fill in this turn, and the stones that it takes.
    pub fn win(&self) -> Option<(u16, usize)> {
        self.nearest(self.turn.player, self.turn.left.into())
    }

    /// A window that the other side can fill in its next turn.
    pub fn threat(&self) -> Option<u16> {
        let stones = self.rules.stones_per_turn() as usize;
        self.nearest(self.turn.player.other(), stones).map(|(window, _)| window)
    }

    pub fn empty_in(&self, window: u16) -> impl Iterator<Item = Point> {
        self.layout.cells(window).iter().copied().filter(|&point| self.is_empty[usize::from(point)])
    }

    /// Whether the point below is on the board and empty.
    fn floats(&self, point: Point) -> bool {
        self.is_empty.get(usize::from(point) + ROW_STEP) == Some(&true)
    }

    pub fn playable_points(&self) -> impl Iterator<Item = Point> {
        let has_gravity = self.rules.has_gravity();
        (0..ROW_STEP as Point * self.rules.rows() as Point).filter(move |&point| {
            self.is_empty[usize::from(point) % POINTS] && !(has_gravity && self.floats(point))
        })
    }

    /// How good a stone on `point` looks for the side to move: what it builds, and what it blocks.
    #[inline(always)]
    pub fn appeal(&self, point: Point) -> i32 {
        let side = self.turn.player.index();
        let at = usize::from(point) % POINTS;
        5 * self.appeals[side][at] + 4 * self.appeals[1 - side][at]
    }

    pub fn evaluate(&self) -> Score {
        let side = self.turn.player.index();
        let lead = if self.rules.has_gravity() {
            LASTING_WORTH * (self.lasting_value(side) - self.lasting_value(1 - side))
        } else {
            OWN_WORTH * self.values[side] - OTHER_WORTH * self.values[1 - side]
        };
        (lead / WORTH_DIVISOR).clamp(-MOST_ESTIMATE, MOST_ESTIMATE)
    }

    /// Under gravity, threats wait. One is *timely* if its side is to move once all other columns are
    /// full and its cell can be played.
    fn lasting_value(&self, side: usize) -> i32 {
        let is_live = |&&window: &&u16| self.stones[usize::from(window)][1 - side] == 0;
        let mut cells = self.threats[side].iter().filter(is_live).flat_map(|&at| self.empty_in(at));
        let is_timely = |point: Point| {
            let stones_before = self.empty_count - 1 - u32::from(point) / ROW_STEP as u32;
            stones_before.is_multiple_of(2) == (side == self.turn.player.index())
        };
        self.values[side] + if cells.any(is_timely) { TIMELY_THREAT } else { 0 }
    }
}

#[test]
fn a_board_that_has_played_and_undone_knows_the_live_windows() {
    use inarow_game::windows::live;

    let mut random = fastrand::Rng::with_seed(1);
    for spec in ["connect6:9", "7,7,4", "3,32,6", "8,8,6,3,2", "8,8,4,1,3", "4,4,9"] {
        let mut position = Position::new(spec.parse().unwrap());
        let mut board = Board::new(&position);
        while let Some(mover) = position.turn() {
            let lacks = |player| live(&position, player).map(Iterator::count).min();
            let left = position.stones_left() as usize;
            let turn = position.rules().stones_per_turn() as usize;
            assert_eq!(board.win().map(|win| win.1), lacks(mover).filter(|&lacks| lacks <= left));
            assert_eq!(
                board.threat().is_some(),
                lacks(mover.other()).is_some_and(|lacks| lacks <= turn)
            );

            let fresh = Board::new(&position);
            assert_eq!((board.key(), board.evaluate()), (fresh.key(), fresh.evaluate()));
            assert!(board.appeals == fresh.appeals, "{position:?}");

            let moves: Vec<_> = position.legal_moves().collect();
            let [tried, played] = [(); 2].map(|()| *random.choice(&moves).unwrap());
            board.play(point(tried));
            board.undo();
            board.play(point(played));
            position = position.after(played);
        }
    }
}
