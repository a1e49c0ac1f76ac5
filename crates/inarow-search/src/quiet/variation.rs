//! The main line of a proof.

use super::cache::Proven;
use super::hints::HintedReplies;
use super::worker::Worker;
use super::zone::Zone;
use inarow_game::Cell;
use inarow_game::geometry::{Point, cell, points_in};
use inarow_proof::Step;

impl Worker<'_> {
    /// Plays `step` out against the most stubborn defence. It ends early if a step is forgotten.
    pub fn variation(mut self, mut step: Step) -> Vec<Cell> {
        let mut line = Vec::new();
        while let Some(mover) = self.position.turn() {
            let next = if mover == self.replay.vcf.attacker {
                self.replay.hints.attack(step)
            } else {
                self.longest_defence(step)
            };
            let Some((point, next)) = next else { break };
            if self.position.play(cell(point)).is_err() {
                break;
            }
            self.replay.put(point);
            line.push(cell(point));
            step = next;
        }
        line
    }

    /// The listed reply with the largest proof, or else the likeliest.
    fn longest_defence(&mut self, step: Step) -> Option<(Point, Step)> {
        let mut moves = self.safe_moves();
        if moves.is_empty() {
            // The only block is a foul, or else every move is.
            let board = &self.replay.vcf.board;
            let block = board.five_point(self.replay.vcf.attacker);
            return Some((block.or_else(|| points_in(board.empty_points()).next())?, Step::END));
        }
        self.replay.adviser.inner.sort(&self.position, &mut moves);

        let mut defences = HintedReplies::default();
        self.replay.hints.read_replies(step, &mut defences);
        let listed = moves.iter().filter_map(|&reply| Some((reply, defences.after(reply)?)));
        let cache = self.replay.hints.cache;
        listed.rev().max_by_key(|&(_, next)| cache.hint(next).size).or_else(|| {
            let mut win = |worker: &mut Self| worker.win_by_one_of(&defences.threats);
            Some((moves[0], self.after(&moves[..1], &mut win)?.step))
        })
    }

    fn win_by_one_of(&mut self, threats: &[Step]) -> Option<Proven> {
        let cache = self.replay.hints.cache;
        let mut zone = Zone::WHOLE_BOARD;
        threats.iter().find_map(|&step| self.replay.by_twin(cache.hint(step), &mut zone))
    }
}
