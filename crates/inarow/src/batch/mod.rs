//! Many games of one kind, stepped together and read out as flat arrays.

mod large;
mod rack;
mod small;
mod view;

pub use view::View;

use inarow_base::threads;
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Position, Rules};
use large::Large;
use small::{Block, LANES};
use view::Sizes;

/// Below this many cells for each thread, starting it costs more than it saves.
const CELLS_PER_THREAD: usize = 1 << 20;
const MOST_CELLS: u64 = 1 << 32;

/// Games that move in lockstep, for reinforcement learning. An action is `row * cols + col`, or under
/// gravity a column.
///
/// A finished game shows its last position with every action legal, ignores its next action and
/// starts afresh.
///
/// ```
/// use inarow::{Batch, Rules, View};
///
/// let mut batch = Batch::new(Rules::default(), 2)?;
/// batch.step(&[4, 0])?;
/// let (mut view, mut legal) = (View::default(), [false; 18]);
/// view.legal = &mut legal;
/// batch.observe(view)?;
/// assert!(!legal[4] && !legal[9]);
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    rules: Rules,
    size: usize,
    games: Games,
    threads: usize,
    random: fastrand::Rng,
}

#[derive(Clone, Debug)]
enum Games {
    Small(small::Shape, Vec<Block>),
    Rack(rack::Shape, Vec<rack::Block>),
    Large(Vec<Position>, Vec<Large>),
}

impl Batch {
    /// `size` games from the empty board.
    pub fn new(rules: Rules, size: usize) -> Result<Batch, Error> {
        Batch::from_positions(&[Position::new(rules)], size)
    }

    /// `size` games that start, and start again, from `starts` in rotation.
    pub fn from_positions(starts: &[Position], size: usize) -> Result<Batch, Error> {
        let rules = starts
            .first()
            .filter(|_| size > 0)
            .ok_or_else(|| Error::syntax("a batch needs at least one game"))?
            .rules();
        if let Some(index) =
            starts.iter().position(|start| start.rules() != rules || start.turn().is_none())
        {
            return Err(Error::syntax(format!(
                "start {index} is not an unfinished game of {rules}"
            )));
        } else if rules.area().max(64).saturating_mul(size as u64) > MOST_CELLS {
            return Err(Error::limit("a batch holds at most 2^32 cells and 2^26 games"));
        } else if rules.stones_per_turn().max(rules.first_turn_stones()) > i8::MAX as u32 {
            return Err(Error::limit("a batch takes at most 127 stones a turn"));
        }
        let games = if let Some(shape) = small::Shape::of(&rules) {
            Games::Small(shape, Block::all(starts, size))
        } else if let Some(shape) = rack::Shape::of(starts, size) {
            let blocks = (0..size.div_ceil(LANES)).map(|number| *shape.start(number)).collect();
            Games::Rack(shape, blocks)
        } else {
            let games = (0..size).map(|index| Large::new(starts, index % starts.len()));
            Games::Large(starts.into(), games.collect())
        };
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Batch { rules, size, games, threads, random: fastrand::Rng::new() })
    }

    /// The game that all are playing.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// How many games there are.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Sets the most threads to use. By default a large batch uses all cores.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.max(1);
    }

    /// Makes [`Batch::random_actions`] repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Puts every game back at its start.
    pub fn reset(&mut self) {
        match &mut self.games {
            Games::Small(_, games) => games.iter_mut().for_each(Block::reset),
            Games::Rack(shape, blocks) => {
                (0..).zip(blocks).for_each(|(number, block)| *block = *shape.start(number));
            }
            Games::Large(starts, games) => games.iter_mut().for_each(|game| game.reset(starts)),
        }
    }

    /// How many games each thread takes.
    fn share(&self) -> usize {
        self.size()
            .div_ceil(
                self.threads
                    .min(self.size() * self.rules.area() as usize / CELLS_PER_THREAD)
                    .max(1),
            )
            .next_multiple_of(LANES)
    }

    /// Plays one action in each game. If any is refused, no game changes. A foul is played, and loses.
    pub fn step(&mut self, actions: &[i64]) -> Result<(), Error> {
        let (rules, share) = (self.rules, self.share());
        if actions.len() != self.size() {
            return Err(Error::syntax(format!(
                "{} actions were given for {} games",
                actions.len(),
                self.size()
            )));
        }
        let refusal =
            |index: usize| refusal(&rules, actions[index]).within(format_args!("game {index}"));
        match &mut self.games {
            Games::Small(shape, blocks) => {
                let moves = small::check(shape, blocks, actions).map_err(refusal)?;
                let parts = blocks.chunks_mut(share / LANES).zip(moves.chunks(share / LANES));
                threads::each(parts, |(blocks, moves)| small::step(shape, blocks, moves));
            }
            Games::Rack(shape, blocks) => {
                if let Some(index) = rack::first_refusal(shape, blocks, actions) {
                    return Err(refusal(index));
                }
                let parts = blocks.chunks_mut(share / LANES).zip(actions.chunks(share));
                threads::each(parts.enumerate(), |(part, (blocks, actions))| {
                    rack::step(shape, part * share / LANES, blocks, actions)
                });
            }
            Games::Large(starts, games) => {
                games
                    .iter()
                    .zip(actions)
                    .position(|(game, &action)| !game.accepts(action))
                    .map_or(Ok(()), |index| Err(refusal(index)))?;
                threads::each(
                    games.chunks_mut(share).zip(actions.chunks(share)),
                    |(games, actions)| large::step(starts, games, actions),
                );
            }
        }
        Ok(())
    }

    /// Writes out how every game stands.
    pub fn observe(&self, mut view: View) -> Result<(), Error> {
        let (size, sizes, share) = (self.size(), Sizes::of(&self.rules), self.share());
        let fits = |lengths: &[usize], wanted: usize| {
            lengths.iter().all(|&length| length == 0 || length == wanted)
        };
        if !fits(&[view.observation.len()], size * sizes.area)
            || !fits(&[view.legal.len()], size * sizes.actions)
            || !fits(&[view.reward.len(), view.done.len(), view.turn.len(), view.left.len()], size)
        {
            return Err(Error::syntax(
                "a slice of the view is neither empty nor as long as the batch needs",
            ));
        }
        let views = std::iter::repeat_with(|| view.take(share, sizes));
        match &self.games {
            Games::Small(shape, games) => {
                let counts = (0..size).step_by(share).map(|first| share.min(size - first));
                threads::each(
                    games.chunks(share / LANES).zip(counts).zip(views),
                    |((blocks, count), view)| small::observe(shape, blocks, count, view),
                );
            }
            Games::Rack(shape, blocks) => {
                threads::each(blocks.chunks(share / LANES).zip(views), |(blocks, view)| {
                    rack::observe(shape, blocks, view)
                });
            }
            Games::Large(_, games) => {
                threads::each(games.chunks(share).zip(views), |(games, view)| {
                    large::observe(games, view)
                });
            }
        }
        Ok(())
    }

    /// For each game, one of its legal actions, all equally likely.
    pub fn random_actions(&mut self) -> Vec<i64> {
        let random = &mut self.random;
        match &self.games {
            Games::Small(shape, games) => (0..self.size)
                .map(|game| games[game / LANES].random_action(game % LANES, shape, random))
                .collect(),
            Games::Rack(shape, blocks) => (0..self.size)
                .map(|game| blocks[game / LANES].random_action(game % LANES, shape, random))
                .collect(),
            Games::Large(_, games) => games.iter().map(|game| game.random_action(random)).collect(),
        }
    }
}

/// Why an action is refused. That of a column is also the index of its top cell.
fn refusal(rules: &Rules, action: i64) -> Error {
    let actions = Sizes::of(rules).actions;
    match usize::try_from(action).ok().filter(|&action| action < actions) {
        Some(action) => inarow_game::position::occupied(rules, rules.cell_at(action)),
        None => {
            let message = format!("the action {action} is not from 0 to {}", actions - 1);
            Error::new(ErrorKind::OffBoard, message)
        }
    }
}
