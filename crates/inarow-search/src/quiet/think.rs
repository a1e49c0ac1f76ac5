//! Looks for the attacker's moves in a hard position.

use super::hints::Branch;
use super::library::Proven;
use super::node::{Attack, Defence, Thought};
use super::tree::{Finding, Think};
use super::tuning::*;
use super::worker::Worker;
use super::zone::Zone;
use crate::threat::Likely;
use inarow_game::geometry::Point;
use inarow_proof::Step;

/// The proof of a like position, and how it starts.
struct Precedent {
    proven: Proven,
    first: Branch,
}

impl Worker<'_> {
    /// Looks for a win or else for moves, with more effort than the last time.
    pub fn think(&mut self, task: &Think) -> Finding {
        let effort = (task.thought.effort * EFFORT_GROWTH).clamp(FIRST_EFFORT, MOST_EFFORT);
        let mut thought = Thought { effort, ..task.thought };
        let precedents = self.precedents(thought.twin, &task.siblings);

        if let Some(proven) = self.win_unadvised(task, &mut thought, &precedents) {
            self.replay.remember(proven);
            return Finding::Won(proven);
        }
        let moves = self.propose(&mut thought, &task.opened, &precedents);
        Finding::Moves(thought, moves)
    }

    /// The node of the hard reply just played, with a first guess at its cost.
    pub fn first_look(&mut self, reply: Point, twin: Step) -> Attack {
        let mut thought = Thought { effort: FIRST_EFFORT, twin, ..Thought::default() };
        let precedents = self.precedents(twin, &[]);
        let moves = self.propose(&mut thought, &[], &precedents);

        let mut node = Attack { point: reply, ..Attack::default() };
        node.replace_unopened(thought, moves);
        node
    }

    /// The twin and the latest siblings, one for each first move.
    fn precedents(&mut self, twin: Step, siblings: &[Proven]) -> Vec<Precedent> {
        let hints = &mut self.replay.hints;
        let mut found: Vec<Precedent> = Vec::new();
        for &proven in [hints.library.hint(twin)].iter().chain(siblings) {
            if found.len() < HINTED_MOVES
                && let Some(first) = hints.attack(proven.step)
                && found.iter().all(|known| known.first.0 != first.0)
            {
                found.push(Precedent { proven, first });
            }
        }
        found
    }

    /// A win that is known already, or by threats, or as in a like position.
    fn win_unadvised(
        &mut self,
        task: &Think,
        thought: &mut Thought,
        precedents: &[Precedent],
    ) -> Option<Proven> {
        let replay = &mut self.replay;
        let mut zone = Zone::WHOLE_BOARD;
        if let Some(proven) = replay.known_win() {
            return Some(proven);
        }

        if THREATS_SHARE > 0.0 && !thought.threats_fail && task.cost < MOST_THREATS_COST {
            match replay.by_threats((thought.effort * THREATS_SHARE) as u64, &mut zone) {
                Likely::Win(proven) => return Some(proven),
                Likely::NoWin => thought.threats_fail = true,
                Likely::Unsettled => {}
            }
        }

        let affordable = (thought.effort * EFFORT_GROWTH).min(MOST_EFFORT / REPLAY_PER_STEP as f32);
        let most_size = affordable.min(REPLAY_SHARE * task.cost);
        let hints = precedents.iter().map(|precedent| precedent.proven);
        hints
            .filter(|hint| task.opened.is_empty() && (hint.size as f32) < most_size)
            .find_map(|hint| replay.by_hint(hint, &mut zone))
    }

    /// The adviser's move and those of the precedents, apart from the moves that are `opened`.
    fn propose(
        &mut self,
        thought: &mut Thought,
        opened: &[Point],
        precedents: &[Precedent],
    ) -> Vec<Defence> {
        let mut moves = self.sensible_moves();
        self.drop_mirror_images(&mut moves);
        moves.retain(|point| !opened.contains(point));
        thought.is_exhausted = moves.len() <= 1;
        if moves.is_empty() {
            return Vec::new();
        }

        let best = self.advise(&moves, thought.effort);
        let mut proposed = vec![Defence::new(best.point, best.cost, Step::END)];
        for &Precedent { first: (attack, next), .. } in precedents {
            if attack == best.point {
                proposed[0] = Defence::new(attack, best.cost * HINT_DISCOUNT, next);
            } else if moves.contains(&attack) {
                let cost = self.advise(&[attack], thought.effort * HINT_SHARE).cost;
                proposed.push(Defence::new(attack, cost * HINT_DISCOUNT, next));
            }
        }
        proposed
    }
}
