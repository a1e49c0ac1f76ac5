//! Which move is tried first.

use super::child::Child;
use super::guide::Guide;
use super::node::{Node, Score};
use super::rack::Rack;
use super::word::Word;

/// What speaks for a move where there is no guide.
mod points {
    pub const WINDOW: i32 = 4;
    pub const LASTING_THREAT: i32 = 24;
    pub const THREAT_IN_OWN_ROW: i32 = 24;
    pub const FORCING: i32 = 8;
    pub const STONE_IN_OWN_ROW: i32 = 8;
    pub const SPOILT_THREAT: i32 = -60;
    pub const NEAR_MISS: i32 = 24;
}

/// In the ratings of the guide, this makes a move about four times as likely.
const GUIDED_NEAR_MISS: i32 = 400_000;

pub struct Order<'a> {
    /// Only for the classic board.
    pub guide: Option<&'a Guide>,
    /// What is added to the rating of a move that has reached the goal just below.
    pub near_miss: i32,
    /// For each cell's index, the windows through it.
    windows: Vec<i32>,
}

impl<'a> Order<'a> {
    pub fn new<R: Rack>(rack: &R, guide: Option<&'a Guide>) -> Order<'a> {
        let shape = rack.shape();
        let mut windows = vec![0; R::Word::BITS as usize];
        let mut is_cell = vec![false; windows.len()];
        shape.cells.indices().for_each(|index| is_cell[index as usize] = true);
        for step in rack.slants().into_iter().chain([1]) {
            for start in shape.cells.indices() {
                let window = (0..shape.k).map(|steps| (start + steps * step) as usize);
                if window.clone().all(|index| is_cell.get(index) == Some(&true)) {
                    window.for_each(|index| windows[index] += 1);
                }
            }
        }
        let near_miss = if guide.is_some() { GUIDED_NEAR_MISS } else { points::NEAR_MISS };
        Order { guide, near_miss, windows }
    }

    #[inline(always)]
    pub fn rate<R: Rack>(
        &self,
        rack: &R,
        node: &Node<R::Word>,
        goal: Score,
        children: &mut [Child<R::Word>],
    ) {
        if R::IS_CLASSIC
            && let Some(guide) = self.guide
        {
            return guide.rate(rack, node, goal, children);
        }

        // If the columns fill up evenly, the side to move gets these rows.
        let like_top = rack.shape().like_top;
        let own_rows = if node.left % 2 == 1 { like_top } else { !like_top };
        for child in children {
            let stone = R::Word::bit(child.index);
            let lasting = child.new_threats & child.node.empty(rack) & !node.other_threats.up(1);
            let forced = (node.left - child.node.left - 1) as i32;
            let spoils_threat = !(stone.up(1) & node.own_threats).is_empty();
            child.rating = points::WINDOW * self.windows[child.index as usize]
                + points::LASTING_THREAT * lasting.count() as i32
                + points::THREAT_IN_OWN_ROW * (lasting & own_rows).count() as i32
                + points::FORCING * forced.min(1)
                + points::STONE_IN_OWN_ROW * i32::from(!(stone & own_rows).is_empty())
                + points::SPOILT_THREAT * i32::from(spoils_threat);
        }
    }
}
