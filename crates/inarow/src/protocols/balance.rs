//! Moves that bring a position near to a wanted score, as openings with a swap need. `pbrain-inarow`
//! uses this too, but it is no part of the public API.

use crate::analysis::{AnalyseOptions, Line, analyse_with};
use inarow_base::platform::Instant;
use inarow_engine::Engine;
use inarow_game::{Cell, Error, Player, Position};
use inarow_search::Limits;
use std::time::Duration;

/// Balancing has no best answer to deepen towards, so it ends even where no limit is set.
const USUAL_TIME: Duration = Duration::from_secs(5);
/// So many moves get a glance. Those further from the stones are all alike, and cost as much time.
const CANDIDATES: usize = 80;
/// So many moves that seem near at a glance are searched further.
const SHORTLIST: usize = 6;
/// The glance gets one part in this many.
const GLANCE_PARTS: u32 = 4;
/// So many first moves are tried, each with its best second move.
const FIRST_MOVES: u32 = 4;

/// A score of this much multiplies the odds of a win by e.
const ODDS_UNIT: f64 = 200.0;
/// The score of a proven end, which is beyond that of any estimate.
const PROVEN_SCORE: f64 = 2000.0;

/// A line's chance as the number that Yixin-Board calls its value.
pub fn score(line: &Line) -> i64 {
    let odds = line.chance / (1.0 - line.chance);
    (ODDS_UNIT * odds.ln()).clamp(-PROVEN_SCORE, PROVEN_SCORE).round() as i64
}

/// One search for such moves.
pub struct Balancer<'a> {
    /// Its table serves each part of the search.
    pub engine: &'a mut Engine,
    /// The limits for the whole answer, and the moves that are not to be played.
    pub options: AnalyseOptions,
}

impl Balancer<'_> {
    /// The move whose score for the side to move is nearest to `wanted`.
    pub fn one_move(&mut self, position: &Position, wanted: i64) -> Result<Option<Cell>, Error> {
        let limits = self.whole_limits();
        Ok(self.nearest(position, wanted, &limits)?.map(|line| line.cell))
    }

    /// A move and a reply, after which the score for the side to move is nearest to `wanted`.
    pub fn two_moves(
        &mut self,
        position: &Position,
        wanted: i64,
    ) -> Result<Option<[Cell; 2]>, Error> {
        // Each search overruns a little, so one share is spare, and the last moves may go untried.
        let (started, whole) = (Instant::now(), self.whole_limits());
        let limits = share(&whole, 1, FIRST_MOVES + 2);
        let last_start = share(&whole, FIRST_MOVES + 1, FIRST_MOVES + 2).time;

        // A reply can always be worse than the best, so the first move must not be too good.
        let mut firsts = self.lines(position, self.candidates(position), &limits)?;
        firsts.sort_by_key(|line| (score(line) > wanted, score(line).abs_diff(wanted)));

        let mut pairs = Vec::new();
        for first in firsts.iter().take(FIRST_MOVES as usize) {
            if !pairs.is_empty() && last_start.is_some_and(|last| started.elapsed() > last) {
                break;
            }
            let mut after = position.clone();
            after.play(first.cell)?;
            if let Some(reply) = self.nearest(&after, wanted.saturating_neg(), &limits)? {
                pairs.push(((-score(&reply)).abs_diff(wanted), [first.cell, reply.cell]));
            }
        }
        Ok(pairs.into_iter().min_by_key(|&(distance, _)| distance).map(|(_, pair)| pair))
    }

    fn nearest(
        &mut self,
        position: &Position,
        wanted: i64,
        limits: &Limits,
    ) -> Result<Option<Line>, Error> {
        let distance = |line: &Line| score(line).abs_diff(wanted);
        let mut all =
            self.lines(position, self.candidates(position), &share(limits, 1, GLANCE_PARTS))?;
        all.sort_by_key(distance);

        let shortlist = all.iter().take(SHORTLIST).map(|line| line.cell).collect();
        let closer =
            self.lines(position, shortlist, &share(limits, GLANCE_PARTS - 1, GLANCE_PARTS))?;
        Ok(closer.into_iter().min_by_key(distance))
    }

    /// The moves nearest to the stones, or to the centre of an empty board.
    fn candidates(&self, position: &Position) -> Vec<Cell> {
        let rules = position.rules();
        let mut anchors = [Player::A, Player::B].map(|player| position.stones_of(player)).concat();
        if anchors.is_empty() {
            anchors.push(Cell::new(rules.rows() / 2, rules.cols() / 2));
        }
        let distance =
            |one: Cell, other: Cell| one.row.abs_diff(other.row).max(one.col.abs_diff(other.col));

        let mut moves: Vec<Cell> = position.legal_moves().collect();
        moves.retain(|cell| !self.options.excluded.contains(cell));
        moves
            .sort_by_cached_key(|&cell| anchors.iter().map(|&anchor| distance(cell, anchor)).min());
        moves.truncate(CANDIDATES);
        moves
    }

    /// A line for each of `moves`.
    fn lines(
        &mut self,
        position: &Position,
        moves: Vec<Cell>,
        limits: &Limits,
    ) -> Result<Vec<Line>, Error> {
        let mut options = self.options.clone();
        options.limits = limits.clone();
        options.lines = moves.len();
        options.excluded = position.legal_moves().filter(|cell| !moves.contains(cell)).collect();
        Ok(analyse_with(self.engine, position, &options, |_| {})?.lines)
    }

    fn whole_limits(&self) -> Limits {
        let mut limits = self.options.limits.clone();
        limits.time = limits.time.or(limits.nodes.is_none().then_some(USUAL_TIME));
        limits
    }
}

/// So many `parts` of the time and the nodes, out of `whole`.
pub(super) fn share(limits: &Limits, parts: u32, whole: u32) -> Limits {
    let mut share = limits.clone();
    share.time = limits.time.map(|time| time / whole * parts);
    share.nodes = limits.nodes.map(|nodes| nodes / u64::from(whole) * u64::from(parts));
    share
}
