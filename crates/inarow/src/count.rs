//! Counts move sequences depth by depth, merging those that reach the same position or its mirror image.

use hashbrown::HashMap;
use inarow_base::bits::Bits;
use inarow_game::grid::{Grid, Store, with_store};
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::turn::Turn;
use inarow_game::{Error, Player, Position, Reason, Rules, referee};

/// The cells of the largest board.
const MOST_DEPTH: usize = 1024;

/// The move sequences of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The length, in stones.
    pub depth: usize,
    /// How many there are.
    pub sequences: u128,
    /// Those that end the game with a win for A.
    pub a_wins: u128,
    /// Those that end the game with a win for B.
    pub b_wins: u128,
    /// Those that end the game in a draw.
    pub draws: u128,
}

/// Counts the sequences of 1 to `depth` stones after `position`, in about `memory_mib` MiB. A foul
/// counts as a move, which loses.
///
/// ```
/// use inarow::{Position, Rules, count};
///
/// let counts = count(&Position::new(Rules::default()), 9, 64)?;
/// let games: u128 = counts.iter().map(|count| count.a_wins + count.b_wins + count.draws).sum();
/// assert_eq!(games, 255_168);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn count(position: &Position, depth: usize, memory_mib: usize) -> Result<Vec<Count>, Error> {
    inarow_search::limits::check_size(&position.rules())?;
    if depth > MOST_DEPTH {
        return Err(Error::limit(format!("the depth can be at most {MOST_DEPTH}")));
    }
    let memory = memory_mib.saturating_mul(1 << 20);
    let mut counts = Vec::from_iter((1..=depth).map(|depth| Count { depth, ..Count::default() }));
    let fits = match position.rules().area() {
        _ if position.turn().is_none() => Some(()),
        ..=64 => Counter::<1>::run(position, &mut counts, memory),
        65..=256 => Counter::<4>::run(position, &mut counts, memory),
        _ => Counter::<16>::run(position, &mut counts, memory),
    };
    fits.map(|()| counts).ok_or_else(|| Error::limit("a count does not fit in 128 bits"))
}

type Stones<const N: usize> = [Bits<N>; 2];
/// Positions, each with the number of sequences that reach it or an image of it.
type Level<const N: usize> = HashMap<Stones<N>, u128>;

/// `None` if a count has outgrown 128 bits.
type Fits = Option<()>;

const MOST_SYMMETRIES: usize = 8;

/// What the moves of one position lead to.
struct Moves<const N: usize> {
    wins: [u32; 2],
    draws: u32,
    continuing: Bits<N>,
}

struct Counter<const N: usize> {
    rules: Rules,
    grid: Grid,
    /// The image of each cell under each symmetry.
    images: Vec<Vec<usize>>,
}

impl<const N: usize> Counter<N> {
    fn run(position: &Position, counts: &mut [Count], memory: usize) -> Fits {
        let rules = position.rules();
        let images = Symmetry::all(&rules).map(|symmetry| {
            rules.cells().map(|cell| rules.index(symmetry.apply(&rules, cell))).collect()
        });
        let stones = [Player::A, Player::B].map(|player| {
            position.stones_of(player).into_iter().map(|cell| rules.index(cell)).collect()
        });
        let mut counter = Counter::<N> { rules, grid: Grid::new(&rules), images: images.collect() };
        // A table that grows holds its old and its new half-empty self at once.
        counter.descend(
            Level::from([(stones, 1)]),
            position.current_turn(),
            counts,
            memory / (4 * size_of::<(Stones<N>, u128)>()),
        )
    }

    /// Counts are sums, so a level that outgrows its `room` is finished in parts.
    fn descend(
        &mut self,
        mut level: Level<N>,
        mut turn: Turn,
        counts: &mut [Count],
        room: usize,
    ) -> Fits {
        for depth in 0..counts.len() {
            let (count, deeper) = counts[depth..].split_first_mut()?;
            let (mut next, next_turn) = (Level::new(), turn.after_stone(&self.rules));
            for (stones, ways) in level {
                self.expand(
                    stones,
                    ways,
                    turn.player,
                    count,
                    (!deeper.is_empty()).then_some(&mut next),
                )?;
                if next.len() > room / 2 {
                    self.descend(std::mem::take(&mut next), next_turn, deeper, room / 2)?;
                }
            }
            (level, turn) = (next, next_turn);
        }
        Some(())
    }

    /// Counts every move from one position, which `ways` sequences reach, and adds the unfinished
    /// positions that follow to `next`.
    fn expand(
        &mut self,
        stones: Stones<N>,
        ways: u128,
        mover: Player,
        count: &mut Count,
        next: Option<&mut Level<N>>,
    ) -> Fits {
        let moves = self.referee_moves(stones, mover);
        let all = moves.wins[0] + moves.wins[1] + moves.draws + moves.continuing.len();
        for (total, moves) in [
            (&mut count.sequences, all),
            (&mut count.a_wins, moves.wins[0]),
            (&mut count.b_wins, moves.wins[1]),
            (&mut count.draws, moves.draws),
        ] {
            *total = total.checked_add(ways.checked_mul(moves.into())?)?;
        }
        let Some(next) = next else { return Some(()) };

        // The least of a position's images stands for them all.
        let mut mirrored = [[Bits::<N>::NONE; 2]; MOST_SYMMETRIES];
        for (mirror, image) in mirrored.iter_mut().zip(&self.images) {
            *mirror = stones.map(|side| side.map(|cell| image[cell]).collect());
        }
        for cell in moves.continuing {
            let images = mirrored.into_iter().zip(&self.images).map(|(mut mirror, image)| {
                mirror[mover.index()].add(image[cell]);
                mirror
            });
            let total = next.entry(images.min()?).or_default();
            *total = total.checked_add(ways)?;
        }
        Some(())
    }

    fn referee_moves(&mut self, stones: Stones<N>, mover: Player) -> Moves<N> {
        let rules = self.rules;
        let taken = stones[0] | stones[1];
        let is_last_cell = u64::from(taken.len()) + 1 == rules.area();
        let placed = || {
            let of = |player: Player| {
                stones[player.index()].map(move |index| (rules.cell_at(index), player))
            };
            of(Player::A).chain(of(Player::B))
        };

        let mut moves = Moves { wins: [0; 2], draws: 0, continuing: Bits::NONE };
        with_store!(&mut self.grid, mut store => {
            placed().for_each(|(cell, player)| store.put(&rules, cell, player));
            for (index, cell) in rules.cells().enumerate().filter(|&(index, _)| !taken.has(index)) {
                if referee::floats(store, &rules, cell) {
                    continue;
                }
                match referee::decides(store, &rules, cell, mover) {
                    Some(Reason::Line) => moves.wins[mover.index()] += 1,
                    Some(_foul) => moves.wins[mover.other().index()] += 1,
                    None if is_last_cell => moves.draws += 1,
                    None => moves.continuing.add(index),
                }
            }
            placed().for_each(|(cell, player)| store.take(&rules, cell, player));
        });
        moves
    }
}
