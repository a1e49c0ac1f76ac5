//! Looks for the attacker's moves in a hard position.

use super::adviser::Advice;
use super::hints::Branch;
use super::library::Proven;
use super::node::{Attack, Defence, Thought};
use super::tree::{Finding, Think};
use super::tuning::*;
use super::worker::Worker;
use super::zone::Zone;
use inarow_game::geometry::{Point, cell};
use inarow_game::symmetry::keeping;
use inarow_proof::Step;

/// The proof of a like position, and how it starts.
struct Precedent {
    proven: Proven,
    first: Branch,
}

impl Worker<'_> {
    /// Looks for a win or else for moves.
    pub fn think(&mut self, task: &Think) -> Finding {
        let growth = if task.is_deeper { EFFORT_GROWTH } else { 1.0 };
        let effort = (task.thought.effort * growth).clamp(FIRST_EFFORT, MOST_EFFORT);
        let knows_siblings = !task.siblings.is_empty();
        let mut thought = Thought { effort, knows_siblings, ..task.thought };
        let precedents = self.precedents(thought.twin, &task.siblings);

        if let Some(proven) = self.win_unadvised(task, effort, &precedents) {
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

    /// A win that is known already, or by fours, or as in a like position whose proof is small enough.
    fn win_unadvised(
        &mut self,
        task: &Think,
        effort: f32,
        precedents: &[Precedent],
    ) -> Option<Proven> {
        let affordable = (effort * REPLAY_FACTOR).min(MOST_EFFORT / SIBLING_PER_STEP as f32);
        let most_size = affordable.min(REPLAY_SHARE * task.cost);
        let is_worth_trying =
            |hint: &Proven| task.opened.is_empty() && (hint.size as f32) < most_size;

        let mut hints = precedents.iter().map(|precedent| precedent.proven).filter(is_worth_trying);
        let (replay, mut zone) = (&mut self.replay, Zone::WHOLE_BOARD);
        let found = replay.known_win().or_else(|| replay.by_fours(&mut zone));
        found.or_else(|| hints.find_map(|hint| replay.by_sibling(hint, &mut zone)))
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

        let best = self.cheapest_move(&mut moves, thought.effort);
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

    /// The adviser knows nothing of mirror images. A move that breaks a symmetry doubles the replies.
    fn cheapest_move(&mut self, moves: &mut [Point], effort: f32) -> Advice {
        let (rules, symmetries) = (self.position.rules(), keeping(&self.position));
        let images = |&point: &Point| {
            let fixing =
                symmetries.iter().filter(|it| it.apply(&rules, cell(point)) == cell(point));
            fixing.count()
        };
        moves.sort_by_key(images);

        let mut best = Advice { point: moves[0], cost: f32::INFINITY };
        for alike in moves.chunk_by(|one, other| images(one) == images(other)) {
            let Advice { point, cost } = self.advise(alike, effort);
            let cost = cost * (symmetries.len() / images(&point)) as f32;
            if cost < best.cost {
                best = Advice { point, cost };
            }
        }
        best
    }
}
