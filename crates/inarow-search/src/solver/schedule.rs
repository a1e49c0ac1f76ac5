//! Which searches suit a question, and how they share the time and the memory.
//!
//! The *effort* of a round is in nodes of threat search, which take about equally long on any board.

use super::question::Scope;
use inarow_game::Position;
use inarow_game::prelude::*;

/// The least nodes of an attempt: enough to solve a tiny game, or to refute a move that ignores a three.
pub const FIRST_ROUND: u64 = 512;

/// With so few empty cells most exact searches take milliseconds, and find wins by threats as soon
/// as the threat search does.
const SMALL_UP_TO: u64 = 40;
/// With more, an exact search has no chance within seconds.
const SOLVABLE_UP_TO: u64 = 64;
/// With more, it proves little but what it proves at once, however long it takes.
const EXACT_UP_TO: u64 = 100;

/// In a round of less effort, the engine is not worth starting as an adviser.
const LEAST_ADVISED_EFFORT: u64 = 1 << 16;
/// With longer rows most large boards are draws, and many of those fall to the first exact attempt.
const WINNABLE_UP_TO_K: u32 = 5;

/// Whether exact search is the only one that is needed, or under gravity that is sound.
pub fn is_small(position: &Position) -> bool {
    position.empty_count() <= SMALL_UP_TO || position.rules().has_gravity()
}

/// Whether exact search has a chance within seconds.
pub fn is_solvable(position: &Position) -> bool {
    position.empty_count() <= SOLVABLE_UP_TO || position.rules().has_gravity()
}

/// Whether exact search has no prospects, however long it takes.
pub fn is_wide_open(position: &Position) -> bool {
    position.empty_count() > EXACT_UP_TO && position.rules().k() <= WINNABLE_UP_TO_K
}

/// The kinds of search, in the order of their attempts.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Threats,
    Quiet,
    /// With or without gravity.
    Exact,
    Distance,
}

impl Method {
    pub fn suits(self, position: &Position, scope: Scope) -> bool {
        match (self, scope) {
            (_, Scope::Length) => self == Method::Distance,
            (Method::Threats, Scope::Quick | Scope::Wins | Scope::All) => !is_small(position),
            (Method::Threats, _) => scope != Scope::Quiet,
            (Method::Quiet, Scope::Wins | Scope::All) => !is_small(position),
            (Method::Quiet, _) => scope == Scope::Quiet,
            (Method::Exact, Scope::Quick) => is_small(position),
            (Method::Exact, Scope::Wins) => is_solvable(position),
            (Method::Exact | Method::Distance, _) => scope == Scope::All,
        }
    }

    /// Its part of the memory, in eighths, in a solver whose first root had so many `empty_cells`.
    pub fn eighths(self, empty_cells: u64, scope: Scope, has_quiet: bool) -> usize {
        let [threats, quiet, exact] = match empty_cells {
            // Whoever asks for threats alone has filled no other table.
            _ if !matches!(scope, Scope::Quiet | Scope::Quick | Scope::Wins | Scope::All) => {
                [8, 0, 0]
            }
            empty if !has_quiet || empty <= SMALL_UP_TO => [2, 0, 6],
            ..=EXACT_UP_TO => [1, 1, 6],
            _ => [1, 5, 2],
        };
        match self {
            Method::Threats => threats,
            Method::Quiet => quiet,
            Method::Exact => exact,
            Method::Distance if scope == Scope::Length => 6,
            // It runs when the threat search, which keeps nothing, is done.
            Method::Distance => threats.min(1),
        }
    }
}

/// The effort for each exact node, in sixteenths.
///
/// An exact node takes about as long as 30 of threat search on 7×7, and as 3,000 on 15×15, where it
/// is also less likely to achieve anything. So the ratio is `(empty cells / 16)^4 / 16`: 1 in a small
/// position, 5 on 7×7 and 2,400 on 15×15.
fn sixteenths(position: &Position) -> u64 {
    /// The ratio stops growing at about 19×19, so that the exact search still gets its turns.
    const MOST: u64 = 1 << 18;
    if is_small(position) { 16 } else { (position.empty_count() / 16).pow(4).min(MOST) }
}

/// The exact nodes in a round of so much `effort`.
pub fn exact_nodes(position: &Position, effort: u64) -> u64 {
    (u128::from(effort) * 16 / u128::from(sixteenths(position))) as u64
}

/// The effort of a round that has so many `exact_nodes`.
pub fn effort(position: &Position, exact_nodes: u64) -> u64 {
    exact_nodes.saturating_mul(sixteenths(position)) / 16
}

/// The least effort for a question that can hide no other. Rounds then only share the time among its
/// searches, so it starts where each has a turn, and needs none if one search does it all.
pub fn effort_alone(position: &Position, scope: Scope) -> u64 {
    let has_turns = match scope {
        _ if position.rules().has_gravity() => false,
        Scope::Quick => is_small(position),
        _ => matches!(scope, Scope::Wins | Scope::All),
    };
    if has_turns { effort(position, FIRST_ROUND) } else { u64::MAX }
}

/// Whether a round of so much `effort` has a quiet search.
pub fn is_advised(position: &Position, effort: u64) -> bool {
    effort >= LEAST_ADVISED_EFFORT
        && (position.rules().k() <= WINNABLE_UP_TO_K || exact_nodes(position, effort) > FIRST_ROUND)
}

/// What is left for plain threat search where the quiet search runs too, as that finds the same wins.
/// It starts afresh each round, so it must never take long.
pub fn plain_threat_nodes(effort: u64) -> u64 {
    const PARTS: u64 = 16;
    const MOST: u64 = 1 << 23;
    (effort / PARTS).clamp(LEAST_ADVISED_EFFORT, MOST)
}

/// The quiet search's work in a round is `effort * (odds / par)^STEEPNESS`, within bounds. So it
/// has nearly all the time where a win is likely, and leaves it to the exact search where a draw is.
pub fn quiet_work(effort: u64, odds: f32, position: &Position, attacker_moves: bool) -> u64 {
    /// Below the first player's odds on the boards that it wins.
    const PAR_ODDS: f32 = 1.8;
    /// Above the odds of a short search on drawn boards such as 8,9,5, where the network has never played.
    const NARROW_PAR_ODDS: f32 = 2.5;
    const STEEPNESS: i32 = 8;
    const LEAST_FACTOR: f32 = 1.0 / 32.0;
    const MOST_FACTOR: f32 = 128.0;
    /// Where the exact search has no prospects, for the side to move, whose win the odds often miss.
    const LEAST_OPEN_FACTOR: f32 = 8.0;

    let is_hopeful = is_wide_open(position) && attacker_moves && odds > PAR_ODDS.recip();
    let least = if is_hopeful { LEAST_OPEN_FACTOR } else { LEAST_FACTOR };
    let par = if position.empty_count() > EXACT_UP_TO { PAR_ODDS } else { NARROW_PAR_ODDS };
    let factor = (odds / par).powi(STEEPNESS).clamp(least, MOST_FACTOR);
    (effort as f32 * factor) as u64
}
