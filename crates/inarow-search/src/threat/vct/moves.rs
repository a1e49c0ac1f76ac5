//! The moves that a position of the threat search has.

use super::{Edge, Vct};
use crate::control::Stopped;
use crate::threat::board::{FIVE, FOUR, THREE};
use crate::threat::guide::HINTS;
use crate::threat::vcf::{ANY_DEPTH, Link, Plan};
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, cell};
use inarow_game::prelude::*;

/// What a first look at a position shows.
pub(super) enum Glance {
    /// The attacker wins by these fours.
    Won(Plan),
    /// The attacker has no threat.
    Lost,
    /// The moves were added as edges. The plan wins after every defence that has none.
    Open { plan: Option<Plan>, hint: u8 },
}

impl Vct<'_, '_> {
    #[inline(always)]
    fn find_fours(&mut self, depth: u32) -> Result<Option<Plan>, Stopped> {
        self.fours.ceiling = self.fours.meter.nodes.saturating_add(self.scope.patience);
        self.fours.find(depth)
    }

    /// Adds the moves that stop the five which `owner` would make at `five`.
    #[inline(always)]
    fn add_blocks(&mut self, five: Point, owner: Player) -> Glance {
        let board = &mut self.fours.board;
        for point in [Some(five), board.closer(five, owner)].into_iter().flatten() {
            if board.foul(point, owner.other()).is_none() {
                self.edges.push(Edge::new(point, 0));
            }
        }
        Glance::Open { plan: None, hint: 0 }
    }

    /// The likely threats are fours, threes, and moves that would open new fours along a line of fours.
    #[inline(always)]
    pub(super) fn add_attacks(&mut self, wide: bool) -> Result<Glance, Stopped> {
        let (attacker, before) = (self.fours.attacker, self.fours.meter.nodes);
        let threat = self.fours.board.five(attacker.other());
        self.fours.near_misses = threat.is_none().then_some(Points::NONE);
        let found = self.find_fours(ANY_DEPTH);
        let near_misses = self.fours.near_misses.take().unwrap_or(Points::NONE);
        if let Some(plan) = found? {
            return Ok(Glance::Won(plan));
        } else if let Some(threat) = threat {
            return Ok(self.add_blocks(threat, attacker.other()));
        }
        let (board, mut moves) = (&mut self.fours.board, near_misses);
        if wide {
            moves = board.empties();
        } else {
            board.gather(THREE, attacker, None, &mut moves);
            board.each_point(FOUR, attacker, |point, _| moves.add(point.into()));
        }
        for point in (moves & board.empties()).map(|point| point as Point) {
            if board.foul(point, attacker).is_none() {
                self.edges.push(Edge::new(point, near_misses.has(point.into()).into()));
            }
        }
        let fours_tried = (self.fours.meter.nodes - before).ilog2() as u8;
        Ok(Glance::Open { plan: None, hint: fours_tried.min(HINTS - 1) })
    }

    /// A defender that `may_be_free` need not be under threat.
    #[inline(always)]
    pub(super) fn add_defences(&mut self, may_be_free: bool) -> Result<Glance, Stopped> {
        let (attacker, defender) = (self.fours.attacker, self.fours.attacker.other());
        if self.fours.board.can_make(FIVE, defender) {
            return Ok(Glance::Lost);
        } else if let Some(five) = self.fours.board.five(attacker) {
            return Ok(self.add_blocks(five, attacker));
        }
        let (plan, mut replies) = (self.find_threat()?, Points::NONE);
        match plan {
            Some(plan) => {
                self.fours.board.each_point(FOUR, defender, |point, _| replies.add(point.into()));
                self.disturbances(plan, &mut replies);
            }
            None if may_be_free => replies = self.fours.board.empties(),
            None => return Ok(Glance::Lost),
        }
        let obvious = plan.map(|plan| self.cells_of(plan)).unwrap_or(Points::NONE);
        for point in (replies & self.fours.board.empties()).map(|point| point as Point) {
            let (board, is_obvious) = (&mut self.fours.board, obvious.has(point.into()));
            if board.foul(point, defender).is_some() {
                continue;
            }
            if let Some(plan) = plan.filter(|_| !is_obvious) {
                let undo = board.play(point, defender);
                let harmless = self.fours.replays(plan);
                self.fours.board.undo(point, &undo);
                if harmless {
                    continue;
                }
            }
            self.edges.push(Edge::new(point, is_obvious.into()));
        }
        Ok(Glance::Open { plan, hint: obvious.len().min(u32::from(HINTS) - 1) as u8 })
    }

    /// What the attacker threatens. The shortest plans come first, as the fewest replies break them.
    #[inline(always)]
    fn find_threat(&mut self) -> Result<Option<Plan>, Stopped> {
        let truncated = self.fours.truncated;
        let short = self.find_fours(1)?;
        self.fours.truncated = truncated;
        if short.is_some() { Ok(short) } else { self.find_fours(ANY_DEPTH) }
    }

    /// The attacker's own moves in the first line of `plan`.
    fn cells_of(&self, plan: Plan) -> Points {
        let links = std::iter::successors(Some(self.fours.links[plan as usize]), |link| {
            Some(self.fours.links[link.defences[0]?.1? as usize])
        });
        links.map(|link| link.attack.into()).collect()
    }

    /// Adds every cell on which a stone of the defender might break `plan`. It can do so only by taking
    /// a cell that the plan uses, by making a four with the forced stones, by closing a line in Caro,
    /// or by changing what is forbidden. Renju's rule for threes reaches any distance.
    fn disturbances(&mut self, plan: Plan, points: &mut Points) {
        let (Link { attack, defences }, attacker) =
            (self.fours.links[plan as usize], self.fours.attacker);
        let board = &mut self.fours.board;
        let delicate = board.looks_foul(attack, attacker)
            && inarow_game::renju::looks_like_double_three(board, cell(attack));
        if delicate
            || board.rules.variant() == inarow_game::rules::Variant::Caro
            || matches!(defences[0], Some((_, None)))
        {
            *points |= board.empties();
            return;
        }
        points.add(attack.into());
        if let Some((block, Some(next))) = defences[0] {
            let (first, second) =
                (board.play(attack, attacker), board.play(block, attacker.other()));
            points.add(block.into());
            board.gather(FOUR, attacker.other(), Some(block), points);
            self.disturbances(next, points);
            self.fours.board.undo(block, &second);
            self.fours.board.undo(attack, &first);
        }
    }
}
