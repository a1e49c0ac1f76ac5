//! The first costs of a position's moves: the guide's guesses, corrected from similar positions.
//!
//! An idle threat or a counter-four changes little, so without the corrections each would start the
//! same search over again.

use super::{Edge, UNVISITED, Vct, cost};
use inarow_base::simd::Simd;
use inarow_game::geometry::Point;

/// The share of the guide's error in the model that carries over, for defences and for attacks.
const FROM_MODEL: [f32; 2] = [0.8, 0.55];
const FROM_GRANDPARENT: f32 = 0.3;
/// No error counts for more than this, in logarithmic odds.
const LARGEST_ERROR: f32 = 2.2;
/// The guide's guesses about defences are trusted a little less.
const TRUST: [f32; 2] = [0.8, 1.0];

/// Searched positions that are like a new one, with the same side to move. Either may be [`UNVISITED`].
#[derive(Clone, Copy)]
pub(super) struct Kin {
    pub model: u32,
    pub grandparent: u32,
}

impl Kin {
    pub const NONE: Kin = Kin { model: UNVISITED, grandparent: UNVISITED };
}

impl Vct<'_, '_> {
    /// The kin of the position after the move `point` from `node`, which was reached from `parent`.
    #[inline(always)]
    pub(super) fn kin(&self, node: u32, attacks: bool, point: Point, parent: u32) -> Kin {
        let visited = |node: u32| self.edges(node).iter().filter(|edge| edge.node != UNVISITED);
        let cousin = Some(self.nodes[node as usize].model)
            .filter(|&model| model != UNVISITED)
            .and_then(|model| visited(model).find(|edge| edge.point == point));
        let model = match cousin {
            Some(cousin) => cousin.node,
            None if self.edges(node).len() == 1 => parent,
            None if attacks => UNVISITED,
            None => visited(node)
                .map(|edge| edge.node)
                .filter(|&sibling| self.edges(sibling).len() > 1)
                .max_by_key(|&sibling| self.nodes[sibling as usize].work)
                .unwrap_or(parent),
        };
        Kin { model, grandparent: parent }
    }

    /// Gives the edges from `first` on their guesses.
    #[inline(always)]
    pub(super) fn guess<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        attacks: bool,
        hint: u8,
        kin: Kin,
    ) {
        let (board, attacker) = (&self.fours.board, self.fours.attacker);
        let outlook = self.guide.look(simd, board, attacks, hint);
        // Until the last step, `guess` holds odds.
        for edge in &mut self.edges[first..] {
            edge.guess = outlook.odds(board, attacker, edge.point, edge.hint);
            edge.odds = (4.0 * edge.guess) as i8;
        }
        self.correct(first, kin.model, FROM_MODEL[usize::from(attacks)]);
        if attacks && kin.grandparent != kin.model {
            self.correct(first, kin.grandparent, FROM_GRANDPARENT);
        }
        for edge in &mut self.edges[first..] {
            edge.guess = cost::of_odds(edge.guess * TRUST[usize::from(attacks)]);
        }
    }

    /// Where the guide erred about a move of `model`, it is likely to err about the same move here.
    #[inline(always)]
    fn correct(&mut self, first: usize, model: u32, share: f32) {
        if model == UNVISITED || self.edges(model).len() < 2 {
            return;
        }
        let ((start, end), mut at) = (self.nodes[model as usize].edges, first);
        for index in start..end {
            let known @ Edge { point, odds, .. } = self.edges[index as usize];
            while self.edges.get(at).is_some_and(|edge| edge.point < point) {
                at += 1;
            }
            if self.edges.get(at).is_some_and(|edge| edge.point == point) {
                let error = cost::odds(self.standing(&known).0) - f32::from(odds) / 4.0;
                self.edges[at].guess += share * error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
            }
        }
    }
}
