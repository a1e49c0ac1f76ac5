//! The job at an OR node: proves it at once, or else finds candidate moves and estimates their costs.

use super::adviser::Advice;
use super::cache::Proven;
use super::hints::Branch;
use super::node::{AndNode, Expansion, NO_STONE, OrNode};
use super::tree::{Expand, JobResult};
use super::tuning::*;
use super::worker::Worker;
use super::zone::Zone;
use inarow_game::geometry::{Point, cell};
use inarow_game::symmetry::keeping;
use inarow_proof::Step;

/// The proof of a twin or a sibling, with its first move and the step after that.
struct HintedMove {
    proven: Proven,
    first: Branch,
}

impl Worker<'_> {
    /// Looks for a win or else for moves.
    pub fn expand(&mut self, task: &Expand) -> JobResult {
        let growth = if task.is_deeper { EFFORT_GROWTH } else { 1.0 };
        let effort = (task.expansion.effort * growth).clamp(FIRST_EFFORT, MOST_EFFORT);
        let knows_siblings = !task.siblings.is_empty();
        let mut expansion = Expansion { effort, knows_siblings, ..task.expansion };
        let hinted_moves = self.hinted_moves(expansion.twin, &task.siblings);

        if let Some(proven) = self.win_without_adviser(task, effort, &hinted_moves) {
            self.replay.remember(proven);
            return JobResult::Won(proven);
        }
        let moves = self.propose(&mut expansion, &task.visited, &hinted_moves);
        JobResult::Moves(expansion, moves)
    }

    /// The node of the hard reply just played, with a first guess at its cost.
    pub fn new_or_node(&mut self, reply: Point, twin: Step) -> OrNode {
        let mut expansion = Expansion { effort: FIRST_EFFORT, twin, ..Expansion::default() };
        let hinted_moves = self.hinted_moves(twin, &[]);
        let moves = self.propose(&mut expansion, &[], &hinted_moves);

        let mut node = OrNode { point: reply, ..OrNode::default() };
        node.replace_unvisited(expansion, moves);
        node
    }

    /// The twin and the siblings, one for each first move.
    fn hinted_moves(&mut self, twin: Step, siblings: &[Proven]) -> Vec<HintedMove> {
        let attacker_moves = self.replay.attacker_moves();
        let hints = &mut self.replay.hints;
        let mut found: Vec<HintedMove> = Vec::new();
        for &proven in [hints.cache.hint(twin)].iter().chain(siblings) {
            let waiting = (proven.step != Step::END).then_some((NO_STONE, proven.step));
            if found.len() < HINTED_MOVES
                && let Some(first) =
                    if attacker_moves { hints.attack(proven.step) } else { waiting }
                && found.iter().all(|known| known.first.0 != first.0)
            {
                found.push(HintedMove { proven, first });
            }
        }
        found
    }

    /// A win that is known already, or by fours, or as in a similar position whose proof is small enough.
    fn win_without_adviser(
        &mut self,
        task: &Expand,
        effort: f32,
        hinted_moves: &[HintedMove],
    ) -> Option<Proven> {
        let affordable = (effort * REPLAY_FACTOR).min(MOST_EFFORT / WORK_PER_STEP as f32);
        let most_size = affordable.min(REPLAY_SHARE * task.cost);
        let is_worth_trying =
            |hint: &Proven| task.visited.is_empty() && (hint.size as f32) < most_size;

        let mut hints = hinted_moves.iter().map(|hinted| hinted.proven).filter(is_worth_trying);
        let replay = &mut self.replay;
        // The tree keeps no zones.
        let mut zone = Zone::WHOLE_BOARD;
        let found = replay.known_win().or_else(|| replay.by_fours(&mut zone));
        found.or_else(|| hints.find_map(|hint| replay.by_sibling(hint, &mut zone)))
    }

    /// The adviser's move and the hinted ones, apart from the moves that are `visited`.
    fn propose(
        &mut self,
        expansion: &mut Expansion,
        visited: &[Point],
        hinted_moves: &[HintedMove],
    ) -> Vec<AndNode> {
        if !self.replay.attacker_moves() {
            expansion.is_exhausted = true;
            let twin = hinted_moves.first().map_or(Step::END, |hinted| hinted.first.1);
            return vec![AndNode::new(NO_STONE, self.cost_of_waiting(expansion.effort), twin)];
        }
        let mut moves = self.safe_moves();
        self.drop_mirror_images(&mut moves);
        moves.retain(|point| !visited.contains(point));
        expansion.is_exhausted = moves.len() <= 1;
        if moves.is_empty() {
            return Vec::new();
        }

        let best = self.cheapest_move(&mut moves, expansion.effort);
        let mut proposed = vec![AndNode::new(best.point, best.cost, Step::END)];
        for &HintedMove { first: (attack, next), .. } in hinted_moves {
            if attack == best.point {
                proposed[0] = AndNode::new(attack, best.cost * HINT_DISCOUNT, next);
            } else if moves.contains(&attack) {
                let cost = self.advise(&[attack], expansion.effort * HINT_SHARE).cost;
                proposed.push(AndNode::new(attack, cost * HINT_DISCOUNT, next));
            }
        }
        proposed
    }

    /// The cost while the defender has its second stone, by the position after the likeliest.
    fn cost_of_waiting(&mut self, effort: f32) -> f32 {
        let mut replies = self.safe_moves();
        let defender = self.replay.turn.player;
        if replies.len() <= 1 || self.replay.vcf.board.line_in_reach(defender, 1).is_some() {
            return effort;
        }
        self.replay.adviser.inner.sort(&self.position, &mut replies);
        let mut cost = |worker: &mut Self| {
            let advice = worker.replay.cheap_move(effort, f32::INFINITY);
            advice.map_or(effort, |advice| advice.cost)
        };
        self.after(&replies[..1], &mut cost) * (replies.len() as f32).sqrt()
    }

    /// The adviser's best move, allowing for symmetry. A move that keeps only 1 in n of the position's
    /// symmetries leaves n times the distinct replies, so its cost rises.
    fn cheapest_move(&mut self, moves: &mut [Point], effort: f32) -> Advice {
        let rules = self.position.rules();
        let symmetries = keeping(&self.position);
        let kept_symmetries = |&point: &Point| {
            let fixing =
                symmetries.iter().filter(|it| it.apply(&rules, cell(point)) == cell(point));
            fixing.count()
        };
        moves.sort_by_key(kept_symmetries);

        let mut best = Advice { point: moves[0], cost: f32::INFINITY };
        for alike in moves.chunk_by(|one, other| kept_symmetries(one) == kept_symmetries(other)) {
            let Advice { point, cost } = self.advise(alike, effort);
            let more_replies = (symmetries.len() / kept_symmetries(&point)) as f32;
            let cost = cost * (more_replies - SYMMETRY_SLACK).max(1.0);
            if cost < best.cost {
                best = Advice { point, cost };
            }
        }
        best
    }
}
