//! Where a move leads, once all the moves that it forces are made.

use super::node::{Node, Score, win_with};
use super::rack::Rack;
use super::word::Word;
use inarow_base::table::Key;

/// What is proven about a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: Score,
    pub most: Score,
}

impl Bounds {
    #[inline(always)]
    pub fn exactly(score: Score) -> Bounds {
        Bounds { least: score, most: score }
    }

    /// Those of any unfinished position with `left` empty cells.
    pub fn widest(left: u32) -> Bounds {
        Bounds { least: -win_with(left - 1), most: win_with(left) }
    }

    /// For the other side.
    #[inline(always)]
    pub fn opposite(self) -> Bounds {
        Bounds { least: -self.most, most: -self.least }
    }

    #[inline(always)]
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// The bound that tells whether the score reaches `goal`, if one does.
    #[inline(always)]
    pub fn settling(self, goal: Score) -> Option<Score> {
        if self.least >= goal { Some(self.least) } else { (self.most < goal).then_some(self.most) }
    }

    pub fn exact(self) -> Option<Score> {
        (self.least == self.most).then_some(self.least)
    }
}

#[derive(Clone, Copy)]
pub struct Child<W> {
    /// Its side to move has several safe moves, unless the bounds are exact.
    pub node: Node<W>,
    /// The index of the move's cell.
    pub index: u32,
    /// For the side that made the move.
    pub bounds: Bounds,
    /// Whether that side is to move in `node` again.
    pub moves_again: bool,
    /// The threats that the move itself made.
    pub new_threats: W,
    pub key: Key,
    /// The highest is searched first.
    pub rating: i32,
}

impl<W: Word> Child<W> {
    /// After the safe move at `index`. It has no key and no rating yet.
    #[inline(always)]
    pub fn new(rack: &impl Rack<Word = W>, parent: &Node<W>, index: u32) -> Child<W> {
        let mut node = parent.after(rack, W::bit(index));
        let new_threats = node.other_threats & !parent.own_threats;
        let mut moves_again = false;
        let bounds = loop {
            let moves = node.safe_moves(rack);
            if moves.is_empty() {
                break Bounds::exactly(-(node.left as Score / 2));
            } else if node.left <= 2 {
                break Bounds::exactly(0);
            } else if !moves.rest().is_empty() {
                // Neither side wins with its next stone.
                let most = node.follow_up(rack).map_or(win_with(node.left - 2), |plan| plan.most);
                break Bounds { least: -win_with(node.left - 3), most };
            }
            node = node.after(rack, moves);
            moves_again = !moves_again;
        };
        let bounds = if moves_again { bounds } else { bounds.opposite() };
        Child { node, index, bounds, moves_again, new_threats, key: Key::default(), rating: 0 }
    }

    /// Takes in `bounds` of its node.
    #[inline(always)]
    pub fn learn(&mut self, bounds: Bounds) {
        self.bounds = self.bounds.and(if self.moves_again { bounds } else { bounds.opposite() });
    }

    /// The goal of its node, if the parent's is `goal`.
    #[inline(always)]
    pub fn goal(&self, goal: Score) -> Score {
        if self.moves_again { goal } else { 1 - goal }
    }

    /// A score of its node, for the parent.
    #[inline(always)]
    pub fn for_parent(&self, score: Score) -> Score {
        if self.moves_again { score } else { -score }
    }
}
