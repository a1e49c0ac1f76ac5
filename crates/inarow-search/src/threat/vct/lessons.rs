//! What the guide can learn from a search.

use super::cost::{LOST, WON};
use super::{Kin, Node, UNVISITED, Vct, cost, deepen, visit};
use crate::control::Stopped;
use crate::threat::board::Board;
use inarow_game::geometry::Point;

/// A win that took more work counts for less, so that the guide prefers short ones.
const DISCOUNT: f32 = 0.06;

pub(in super::super) struct Lesson {
    pub attacks: bool,
    pub hint: u8,
    pub work: u32,
    /// The moves that were tried: each with its hint, and the chance that the attacker wins after it.
    pub moves: Vec<(Point, u8, f32)>,
}

impl Vct<'_, '_> {
    /// The attacker's winning move and the work that it took, if it is found within `budget`.
    pub fn first_move(&mut self, budget: u32) -> Result<Option<(Point, u32)>, Stopped> {
        let root = visit(self, true, Kin::NONE)?;
        let work = deepen(self, root, UNVISITED, true, budget)?;
        let by_fours = self.nodes[0].plan.map(|plan| self.fours.links[plan as usize].attack);
        let winner = self.edges(root).iter().find(|edge| self.standing(edge).0 == WON);
        Ok(by_fours.or(winner.map(|edge| edge.point)).map(|point| (point, work)))
    }

    /// Visits each position that had a choice of moves, after [`Vct::first_move`].
    pub fn lessons(&mut self, learn: &mut impl FnMut(&Board, Lesson)) {
        self.teach(0, true, &mut vec![false; self.nodes.len()], learn);
    }

    fn teach(
        &mut self,
        node: u32,
        attacks: bool,
        done: &mut [bool],
        learn: &mut impl FnMut(&Board, Lesson),
    ) {
        let Node { hint, work, .. } = self.nodes[node as usize];
        if std::mem::replace(&mut done[node as usize], true) || work < 3 {
            return;
        }
        let tried: Vec<_> =
            self.edges(node).iter().copied().filter(|edge| edge.node != UNVISITED).collect();
        let chance = |edge| match self.standing(edge) {
            (WON, work) => 0.99 * (work as f32).powf(-DISCOUNT),
            (LOST, _) => 0.0,
            (cost, _) => crate::network::learning::chance(cost::odds(cost)),
        };
        if self.edges(node).len() > 1 {
            let moves = tried.iter().map(|edge| (edge.point, edge.hint, chance(edge))).collect();
            learn(&self.fours.board, Lesson { attacks, hint, work, moves });
        }
        for edge in tried {
            let undo = self.fours.board.play(edge.point, self.mover(attacks));
            self.teach(edge.node, !attacks, done, learn);
            self.fours.board.undo(edge.point, &undo);
        }
    }
}
