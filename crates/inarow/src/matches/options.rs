//! How a match is played.

use super::openings::Openings;
use inarow_base::limits::Watch;
use inarow_game::Rules;
use inarow_records::Protocol;
use std::sync::Arc;
use std::time::Duration;

/// How a match is played. By default: ten games of tic-tac-toe for each pair, one at a time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// The game, and where it starts.
    pub openings: Openings,
    /// The opening protocol. A program decides for itself only in Swap2: in any other, our engine
    /// plays the opening for it.
    pub protocol: Option<Protocol>,
    /// The games for each pair of engines. By default two for each opening of a book, and without
    /// one ten, or as many as the sequential test needs.
    pub games: Option<u64>,
    /// A game is drawn when it has so many stones.
    pub draw_after: Option<u64>,
    /// How late a program's move may be. By default a second, as at Gomocup.
    pub tolerance: Duration,
    /// Ends a match of two engines once a sequential test tells whether the first leads by the
    /// lower or by the higher of these Elo differences. Either error has a chance of 5%.
    pub sprt: Option<[f64; 2]>,
    /// How many games are played at once.
    pub threads: usize,
    /// Decides the random openings, and the choices of the levels.
    pub seed: u64,
    /// Lets another thread stop the match. Games that are under way are then dropped.
    pub watch: Option<Arc<Watch>>,
}

impl Default for MatchOptions {
    fn default() -> MatchOptions {
        MatchOptions {
            openings: Openings::Empty(Rules::default()),
            protocol: None,
            games: None,
            draw_after: None,
            tolerance: Duration::from_secs(1),
            sprt: None,
            threads: 1,
            seed: 0,
            watch: None,
        }
    }
}
