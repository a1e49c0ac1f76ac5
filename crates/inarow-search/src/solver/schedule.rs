//! How the searches share the time and the memory.

use inarow_game::prelude::*;
use inarow_game::{Player, Position};

/// The exact nodes for each question in the first round: enough to solve a tiny game outright.
pub const FIRST_ROUND: u64 = 512;

/// With more empty cells than this, the searches for wins go before each exact attempt. With fewer,
/// the exact search finds such wins soon enough by itself.
pub const THREATS_ABOVE: u64 = 40;

/// With more empty cells, the exact search proves little but what it proves at once.
const EXACT_UP_TO: u64 = 100;

/// In a round that has fewer nodes of threat search, the engine is not worth starting.
const LEAST_ADVISED_NODES: u64 = 1 << 16;

/// With longer rows most large boards are draws, and many of those fall to the first round.
const WINNABLE_UP_TO_K: u32 = 5;

/// The nodes of each round. They double, up to a last round without a limit.
pub fn rounds() -> impl Iterator<Item = u64> {
    let doubling = std::iter::successors(Some(FIRST_ROUND), |nodes| nodes.checked_mul(2));
    doubling.chain([u64::MAX])
}

/// The nodes of threat search that go with `exact_nodes`.
///
/// An exact node takes about as long as 30 of threat search on 7×7, and as 3,000 on 15×15, where it
/// is also less likely to achieve anything. So the ratio grows with the fourth power of the empty
/// cells: it is 1 at 32 of them, 5 on 7×7 and 2,400 on 15×15.
pub fn threat_nodes(exact_nodes: u64, empty_cells: u64) -> u64 {
    /// The empty cells are counted in units of this many, and the ratio in sixteenths.
    const UNIT: u64 = 16;
    /// The ratio stops growing at about 19×19, so that the exact search still gets its turns.
    const MOST_SIXTEENTHS: u64 = 1 << 18;

    let sixteenths = (empty_cells / UNIT).pow(4).min(MOST_SIXTEENTHS);
    exact_nodes.saturating_mul(sixteenths) / 16
}

/// Whether the round of `exact_nodes` has a quiet search.
pub fn is_advised(position: &Position, exact_nodes: u64) -> bool {
    threat_nodes(exact_nodes, position.empty_count()) >= LEAST_ADVISED_NODES
        && (position.rules().k() <= WINNABLE_UP_TO_K || exact_nodes > FIRST_ROUND)
}

/// What is left for plain threat search where the quiet search runs too, as that finds the same wins.
/// It starts afresh each round, so it must never take long.
pub fn plain_threat_nodes(threat_nodes: u64) -> u64 {
    const PARTS: u64 = 16;
    const MOST: u64 = 1 << 23;
    (threat_nodes / PARTS).clamp(LEAST_ADVISED_NODES, MOST)
}

/// The work of asking the engine for its odds, where so many nodes are at `stake`.
pub fn odds_work(stake: u64) -> u64 {
    const PARTS: u64 = 32;
    const MOST: u64 = 1 << 22;
    (stake / PARTS).min(MOST)
}

/// How much of the quiet search's `work` is done before the odds get a closer look.
pub fn advance(work: u64, threat_nodes: u64) -> u64 {
    const PARTS: u64 = 16;
    if work > threat_nodes { work / PARTS } else { work }
}

/// The work of the quiet search for a player with such `odds`. It has nearly all the time where a win
/// is likely, and leaves it to the exact search where a draw is.
pub fn quiet_work(threat_nodes: u64, odds: f32, position: &Position, attacker: Player) -> u64 {
    /// Above the first player's odds on the largest drawn boards, and below those on the won ones.
    const PAR_ODDS: f32 = 1.8;
    const STEEPNESS: i32 = 8;
    const LEAST_FACTOR: f32 = 1.0 / 32.0;
    const MOST_FACTOR: f32 = 128.0;
    /// Where the exact search has no prospects, for the side to move, whose win the odds often miss.
    const LEAST_OPEN_FACTOR: f32 = 8.0;

    let is_open = position.empty_count() > EXACT_UP_TO && position.rules().k() <= WINNABLE_UP_TO_K;
    let is_hopeful = is_open && attacker == position.mover() && odds > PAR_ODDS.recip();
    let least = if is_hopeful { LEAST_OPEN_FACTOR } else { LEAST_FACTOR };
    let factor = (odds / PAR_ODDS).powi(STEEPNESS).clamp(least, MOST_FACTOR);
    (threat_nodes as f32 * factor) as u64
}

/// The memory of each search.
pub struct Bytes {
    pub exact: usize,
    pub threats: usize,
    pub quiet: usize,
}

impl Bytes {
    pub fn shared(bytes: usize, root: &Position, is_advised: bool) -> Bytes {
        let eighths = match root.empty_count() {
            empty if !is_advised || empty <= THREATS_ABOVE => [6, 2, 0],
            ..=EXACT_UP_TO => [6, 1, 1],
            _ => [2, 1, 5],
        };
        let [exact, threats, quiet] = eighths.map(|count| bytes / 8 * count);
        Bytes { exact, threats, quiet }
    }
}
