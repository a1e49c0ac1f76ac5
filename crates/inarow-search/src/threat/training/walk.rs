//! The positions to train on: random ones, made harder for the attacker after each win and easier
//! after each failure. So they stay near the border, where the order of the moves matters.

use crate::threat::role::Role;
use fastrand::Rng;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position, Rules};
use std::ops::Range;

/// Renju has two sets of embeddings to learn, one for each attacker, so it gets most of the walks.
const GAMES: [&str; 6] = ["renju", "renju", "renju", "renju", "freestyle", "standard"];
/// The side of the board in all of them.
pub const BOARD_SIDE: u32 = 15;

/// The rows and columns of the first stone, far enough from the edge for a fight to spread.
const FIRST_STONE: Range<u32> = 3..BOARD_SIDE - 3;
/// A walk starts with a number of stones between this and a limit from the range. The two draws make
/// small positions the most common, and reach from the opening to the late middle game.
const FEWEST_STONES: usize = 4;
const STONE_LIMITS: Range<usize> = 8..60;
/// A new stone is at most so many steps from an old one, as in real play.
const GREATEST_SPREAD: i32 = 2;

/// The positions of one walk are much alike, so a walk ends after this many steps.
const STEPS_PER_WALK: u32 = 12;
/// An easy win teaches little, so only one in this many counts as a step.
const EASY_WINS_PER_STEP: u32 = 4;
/// One change in this many removes a stone, so that the board does not only fill up.
const CHANGES_PER_REMOVAL: u32 = 4;
/// No stone is removed from a side with this few.
const FEWEST_STONES_OF_A_SIDE: usize = 3;
/// After a win the defender takes its first move, except once in this many times.
const WINS_PER_RANDOM_DEFENCE: u32 = 3;

/// What the search found in the walk's position.
#[derive(Clone, Copy)]
pub struct FoundWin {
    pub first_move: Cell,
    /// Whether it took any effort.
    pub is_hard: bool,
}

pub struct RandomWalk {
    rules: Rules,
    attacker: Player,
    attacker_stones: Vec<Cell>,
    defender_stones: Vec<Cell>,
    steps_left: u32,
}

impl RandomWalk {
    pub fn new(random: &mut Rng) -> RandomWalk {
        let rules = random.choice(GAMES).and_then(|game| game.parse().ok()).unwrap_or_default();
        let attacker = if random.bool() { Player::A } else { Player::B };
        let first_stone = Cell::new(random.u32(FIRST_STONE), random.u32(FIRST_STONE));
        let mut walk = RandomWalk {
            rules,
            attacker,
            attacker_stones: vec![first_stone],
            defender_stones: Vec::new(),
            steps_left: STEPS_PER_WALK,
        };

        let limit = random.usize(STONE_LIMITS);
        let spread = random.i32(1..=GREATEST_SPREAD);
        let mut role = Role::Defender;
        for _ in 0..random.usize(FEWEST_STONES..limit) {
            walk.add_random_stone(role, spread, random);
            role = role.other();
        }
        walk
    }

    /// The current position, with the attacker to move.
    pub fn position(&self) -> Position {
        let (a, b) = match self.attacker {
            Player::A => (&self.attacker_stones, &self.defender_stones),
            Player::B => (&self.defender_stones, &self.attacker_stones),
        };
        Position::setup(self.rules, a, b, Some((self.attacker, 1)))
            .unwrap_or_else(|_| Position::new(self.rules))
    }

    /// Changes the position in favour of the side that lost the search, or starts a new walk.
    pub fn step(&mut self, win: Option<FoundWin>, random: &mut Rng) {
        self.help_loser(win, random);

        let was_easy = win.is_some_and(|win| !win.is_hard);
        if !was_easy || one_in(EASY_WINS_PER_STEP, random) {
            self.steps_left -= 1;
        }
        if self.steps_left == 0 {
            *self = RandomWalk::new(random);
        }
    }

    fn help_loser(&mut self, win: Option<FoundWin>, random: &mut Rng) {
        let loser = if win.is_some() { Role::Defender } else { Role::Attacker };
        let winner_stones = self.stones_mut(loser.other());

        if winner_stones.len() > FEWEST_STONES_OF_A_SIDE && one_in(CHANGES_PER_REMOVAL, random) {
            winner_stones.swap_remove(random.usize(..winner_stones.len()));
        } else if let Some(win) = win
            && !one_in(WINS_PER_RANDOM_DEFENCE, random)
        {
            self.add_stone(Role::Defender, win.first_move);
        } else {
            self.add_random_stone(loser, GREATEST_SPREAD, random);
        }
    }

    /// Tries to add a stone in line with another, at most `spread` steps from it.
    fn add_random_stone(&mut self, role: Role, spread: i32, random: &mut Rng) {
        let Some(anchor) = random.choice(self.all_stones()) else { return };
        let direction = random.usize(..4);
        let distance = random.i32(1..=spread);
        let sign = 1 - 2 * random.i32(0..2);
        self.add_stone(role, anchor.step(direction, sign * distance));
    }

    /// Adds a stone, unless its cell is not free, or it would make a four and leave nothing to choose.
    fn add_stone(&mut self, role: Role, cell: Cell) {
        if !self.rules.contains(cell) || self.all_stones().contains(&cell) {
            return;
        }
        self.stones_mut(role).push(cell);

        let position = self.position();
        let wins = |cell| position.wins_at(cell, Player::A) || position.wins_at(cell, Player::B);
        if position.turn().is_none() || position.empty_cells().any(wins) {
            self.stones_mut(role).pop();
        }
    }

    fn all_stones(&self) -> Vec<Cell> {
        [&self.attacker_stones[..], &self.defender_stones[..]].concat()
    }

    fn stones_mut(&mut self, role: Role) -> &mut Vec<Cell> {
        match role {
            Role::Attacker => &mut self.attacker_stones,
            Role::Defender => &mut self.defender_stones,
        }
    }
}

fn one_in(times: u32, random: &mut Rng) -> bool {
    random.u32(..times) == 0
}
