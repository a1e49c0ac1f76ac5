//! The job at an AND node: goes through the defender's replies, and proves the easy ones.

use super::adviser::Advice;
use super::cache::Proven;
use super::hints::HintedReplies;
use super::node::{NO_STONE, OrNode, Replies};
use super::replay::{NO_HINT, Replay};
use super::tree::{JobResult, Sweep};
use super::tuning::*;
use super::worker::Worker;
use super::zone::Zone;
use crate::threat::board::state::Shape;
use inarow_game::geometry::{Point, points_in};
use inarow_game::prelude::*;
use inarow_proof::Step;

impl Worker<'_> {
    /// Proves the easy replies, up to the next that is hard.
    pub fn sweep(&mut self, task: &Sweep) -> JobResult {
        if self.position.turn().is_none() || self.defender_wins_at_once() {
            return JobResult::Refuted;
        } else if let Some(proven) = self.replay.known_win() {
            return JobResult::Won(proven);
        }

        let mut hinted = HintedReplies::default();
        if self.replay.attacker_moves() {
            hinted.branches.extend((task.twin != Step::END).then_some((NO_STONE, task.twin)));
        } else {
            self.replay.hints.read_replies(task.twin, &mut hinted);
        }
        let mut replies =
            task.replies.clone().unwrap_or_else(|| self.list_replies(&hinted, task.estimate));

        let end = self.replay.work() + MOST_SWEEP_WORK;
        while self.replay.work() < end && !self.replay.is_stopped {
            let (reply, resumed) = if let Some(reply) = replies.untried.pop() {
                (reply, None)
            } else if let Some(hard) = &task.proven
                && let Some(four) = replies.counter_fours.pop()
            {
                (four, self.block_and_resume(four, &replies, hard))
            } else {
                break;
            };

            let twin = hinted.after(reply).map(|step| self.replay.hints.cache.hint(step));
            let twins = Vec::from_iter(twin.into_iter().chain(resumed));
            let mut zone = Zone::INNER_ONLY;
            let recent = &mut replies.recent;
            match self
                .after(&[reply], &mut |worker| worker.easy_win(reply, &twins, recent, &mut zone))
            {
                Ok(proven) => self.add_easy(reply, proven, &zone, &mut replies),
                Err(hard) => return JobResult::Swept(replies, Some(hard)),
            }
        }
        JobResult::Swept(replies, None)
    }

    fn defender_wins_at_once(&self) -> bool {
        let Replay { vcf, turn, .. } = &self.replay;
        !self.replay.attacker_moves()
            && vcf.board.line_in_reach(turn.player, turn.left.into()).is_some()
    }

    /// Lists the replies that need a proof: the blocks of a four, or else those that no threat answers.
    fn list_replies(&mut self, hinted: &HintedReplies, estimate: f32) -> Replies {
        if self.replay.attacker_moves() {
            return Replies { untried: vec![NO_STONE], ..Replies::default() };
        }
        let (board, attacker) = (&self.replay.vcf.board, self.replay.vcf.attacker);
        let line = board.line_in_reach(attacker, board.rules.stones_per_turn());
        let five = line.and_then(|line| points_in(line).next());
        let mut replies = Replies { five, untried: self.safe_moves(), ..Replies::default() };
        if five.is_some() {
            return replies;
        }

        self.replay.after_pass(|replay| replay.find_threats(hinted, estimate, &mut replies));
        replies.is_symmetric = self.drop_mirror_images(&mut replies.untried);
        if !replies.untried.is_empty() {
            self.replay.adviser.inner.sort(&self.position, &mut replies.untried);
            replies.untried.reverse();
        }

        let board = &self.replay.vcf.board;
        let defender = self.position.mover();
        let makes_four = |reply: &mut Point| board.makes(Shape::Four, *reply, defender);
        if !self.replay.has_two_stones_a_turn() {
            replies.counter_fours = replies.untried.extract_if(.., makes_four).collect();
        }
        replies
    }

    /// The hint for a counter-four: block it, and answer the next reply as if it had come first.
    fn block_and_resume(
        &mut self,
        four: Point,
        replies: &Replies,
        hard: &[(Point, Proven)],
    ) -> Option<Proven> {
        let defender = self.position.mover();
        let block =
            self.after(&[four], &mut |worker| worker.replay.vcf.board.five_point(defender))?;
        let so_far = self.record_defence(replies, hard);
        Some(self.replay.hints.record_play(block, so_far, Step::END))
    }

    fn add_easy(&mut self, reply: Point, proven: Proven, zone: &Zone, replies: &mut Replies) {
        replies.easy.push((reply, proven));

        // A win with a small zone may hold after a pass too, and then answers all the replies outside it.
        let covered = replies.untried.iter().filter(|&&other| !zone.inner.has(other.into()));
        if covered.count() >= LEAST_COVERED && !replies.is_symmetric && replies.five.is_none() {
            let mut zone = Zone::INNER_ONLY;
            if let Some(threat) = self.replay.after_pass(|it| it.by_sibling(proven, &mut zone)) {
                add_threat(replies, threat, &zone);
            }
        }
    }

    /// Proves the win after the `reply` just played, or else calls it hard and gives its new node.
    fn easy_win(
        &mut self,
        reply: Point,
        twins: &[Proven],
        recent: &mut Vec<Proven>,
        zone: &mut Zone,
    ) -> Result<Proven, OrNode> {
        // Step 1. Fours, and the twins.
        let replay = &mut self.replay;
        let mut small_twins = twins.iter().filter(|twin| twin.size <= SMALL_TWIN);
        let by_fours = replay.by_fours(zone);
        if let Some(proven) =
            by_fours.or_else(|| small_twins.find_map(|&twin| replay.by_twin(twin, zone)))
        {
            return Ok(proven);
        }

        // Step 2. The siblings. One that fits is the first to be tried next time.
        let most_size = if replay.attacker_moves() { SMALL_SIBLING } else { SMALL_TWIN };
        for (place, &sibling) in recent.iter().enumerate() {
            if sibling.size <= most_size
                && twins.iter().all(|twin| twin.step != sibling.step)
                && let Some(proven) = replay.by_sibling(sibling, zone)
            {
                recent[..=place].rotate_right(1);
                return Ok(proven);
            }
        }

        // Step 3. The cache, which has no zone for it.
        if let Some(proven) = replay.known_win() {
            *zone = Zone::WHOLE_BOARD;
            return Ok(proven);
        }

        // Step 4. The adviser.
        let node = self.new_or_node(reply, twins.first().map_or(Step::END, |twin| twin.step));
        let best = node.moves.first().map(|best| Advice { point: best.point, cost: best.cost });
        let cheap = best.filter(|best| best.cost <= EASY_COST && best.point != NO_STONE);
        let proven = cheap.and_then(|advice| self.replay.by_advice(advice, zone)).ok_or(node)?;
        recent.insert(0, proven);
        recent.truncate(RECENT_SIBLINGS);
        Ok(proven)
    }
}

impl Replay<'_> {
    /// Looks for wins, now that the defender has passed: by fours, by the twin's threats, and failing both by advice.
    fn find_threats(&mut self, hinted: &HintedReplies, estimate: f32, replies: &mut Replies) {
        let mut zone = Zone::INNER_ONLY;
        if let Some(threat) = self.by_fours(&mut zone) {
            add_threat(replies, threat, &zone);
        }
        for &step in &hinted.threats {
            let mut zone = Zone::INNER_ONLY;
            if let Some(threat) = self.by_twin(self.hints.cache.hint(step), &mut zone) {
                add_threat(replies, threat, &zone);
            }
        }

        if !replies.recent.is_empty() {
            return;
        }
        let threat = if self.attacker_moves() {
            let effort = (estimate * PASS_SHARE).clamp(LEAST_PASS_EFFORT, MOST_PASS_EFFORT);
            self.cheap_move(effort, PASS_COST).and_then(|advice| self.by_advice(advice, &mut zone))
        } else {
            self.by_hint(NO_HINT, HALF_PASS_WORK, &mut zone)
        };
        threat.inspect(|&threat| add_threat(replies, threat, &zone));
    }
}

/// Drops the replies that `threat` answers.
fn add_threat(replies: &mut Replies, threat: Proven, zone: &Zone) {
    let count = |replies: &Replies| replies.untried.len() + replies.counter_fours.len();
    let before = count(replies);
    for list in [&mut replies.untried, &mut replies.counter_fours] {
        list.retain(|&reply| zone.inner.has(reply.into()));
    }
    if count(replies) < before {
        replies.threats.push(threat);
    }
    if replies.recent.is_empty() {
        replies.recent.push(threat);
    }
}
