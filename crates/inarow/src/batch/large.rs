//! Games of any rule and size: the referee's position, and beside it the planes that are read out.

use super::view::{Sizes, View};
use inarow_base::accelerated;
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Player, Position};

/// After so many misses the board is nearly full, and listing its legal cells is quicker.
const MOST_DRAWS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Large {
    position: Position,
    /// For each cell, 1 for a stone of A and 256 for one of B. Swapping the bytes swaps the sides.
    cells: Vec<u16>,
    start: usize,
}

fn code(player: Player) -> u16 {
    1 << (8 * player.index())
}

impl Large {
    pub fn new(starts: &[Position], start: usize) -> Large {
        let mut game = Large {
            position: starts[start].clone(),
            cells: vec![0; starts[start].rules().area() as usize],
            start,
        };
        game.reset(starts);
        game
    }

    pub fn reset(&mut self, starts: &[Position]) {
        self.position.clone_from(&starts[self.start]);
        self.cells.fill(0);
        let rules = self.position.rules();
        for player in [Player::A, Player::B] {
            self.position.each_stone(player, |cell| self.cells[rules.index(cell)] = code(player));
        }
    }

    pub fn accepts(&self, action: i64) -> bool {
        // The action of a column is also the index of its top cell.
        let actions = &self.cells[..Sizes::of(&self.position.rules()).actions];
        self.position.turn().is_none()
            || usize::try_from(action).is_ok_and(|action| actions.get(action) == Some(&0))
    }

    fn cell(&self, action: i64) -> Cell {
        let cell = self.position.rules().cell_at(action as usize);
        self.position.landing(cell.col).unwrap_or(cell)
    }

    pub fn random_action(&self, random: &mut fastrand::Rng) -> i64 {
        let rules = self.position.rules();
        let actions = Sizes::of(&rules).actions;
        // Drawing until a cell is legal is uniform, and quick unless the board is nearly full.
        let legal = |&action: &usize| {
            self.position.turn().is_none()
                || self.cells[action] == 0 && !self.position.is_forbidden(rules.cell_at(action))
        };
        let drawn = std::iter::repeat_with(|| random.usize(..actions)).take(MOST_DRAWS).find(legal);
        let listed = || {
            random
                .choice(self.position.legal_moves().collect::<Vec<_>>())
                .map(|cell| rules.index(cell) % actions)
        };
        drawn.or_else(listed).unwrap_or(0) as i64
    }
}

pub(super) fn step(starts: &[Position], games: &mut [Large], actions: &[i64]) {
    for (game, &action) in games.iter_mut().zip(actions) {
        let Some(player) = game.position.turn() else {
            game.reset(starts);
            continue;
        };
        let cell = game.cell(action);
        if game.position.play(cell).is_ok() {
            game.cells[game.position.rules().index(cell)] = code(player);
        }
    }
}

pub(super) fn observe(games: &[Large], mut view: View) {
    accelerated!({
        for Large { position, cells, .. } in games {
            let view = view.take(1, Sizes::of(&position.rules()));
            let (turn, done) = (position.current_turn(), position.turn().is_none());
            let swap = 8 * turn.player.index() as u32;
            for (planes, cell) in view.observation.iter_mut().zip(cells) {
                *planes = bytemuck::cast((cell << swap | cell >> swap).to_le_bytes());
            }
            for (legal, &cell) in view.legal.iter_mut().zip(cells) {
                *legal = done | (cell == 0);
            }
            if !done && position.rules().has_fouls(turn.player) && !view.legal.is_empty() {
                let fouls = position.forbidden();
                let allowed = fouls.len() as u64 == position.rules().area() - position.stones();
                fouls
                    .into_iter()
                    .for_each(|cell| view.legal[position.rules().index(cell)] = allowed);
            }
            view.reward.fill(match position.outcome() {
                Outcome::Win(Player::A) => [1.0, -1.0],
                Outcome::Win(Player::B) => [-1.0, 1.0],
                _ => [0.0; 2],
            });
            view.done.fill(done);
            view.turn.fill(turn.player.index() as i8);
            view.left.fill(turn.left as i8);
        }
    })
}
