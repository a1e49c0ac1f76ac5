//! One side's windows of at least two stones, joined by the empty cells that they share.
//!
//! Each threat that the side can make in its turn lies in such a window, and two threats that one
//! stone makes share a cell. So a few steps through this graph find the combinations.

use super::board::Board;
use super::code::MOST_K;
use crate::memory::POINTS;
use inarow_game::geometry::Point;

/// The number of a cell in the graph, from 1.
pub type Slot = u16;
/// In place of a cell that is not there.
pub const NO_SLOT: Slot = 0;

#[derive(Clone, Copy)]
pub struct Link {
    /// The window's empty cells, and then [`NO_SLOT`].
    pub slots: [Slot; MOST_K - 2],
    /// A bit for each of its empty places.
    pub empty: u8,
}

#[derive(Clone)]
pub struct Graph {
    /// One for each window.
    pub links: Vec<Link>,
    slots: Box<[Slot; POINTS]>,
    /// By slot, and then spare room.
    points: Box<[Point; 2 * POINTS]>,
    /// The last slot in use.
    last: Slot,
}

impl Default for Graph {
    fn default() -> Graph {
        let (slots, points) = (Box::new([NO_SLOT; POINTS]), Box::new([0; 2 * POINTS]));
        Graph { links: Vec::new(), slots, points, last: NO_SLOT }
    }
}

impl Graph {
    /// Becomes the graph of `side`.
    #[inline(always)]
    pub fn fill(&mut self, board: &Board, side: usize) {
        let Graph { links, slots, points, last } = self;
        for &point in &points[1..=usize::from(*last)] {
            slots[usize::from(point) % POINTS] = NO_SLOT;
        }
        links.clear();

        let mut count = 0;
        board.each_window(
            side,
            #[inline(always)]
            |window| {
                let mut link = Link { slots: [NO_SLOT; MOST_K - 2], empty: window.empty };
                for (slot, point) in link.slots.iter_mut().zip(window.empty_points()) {
                    // With no branch, as whether a cell is new is a coin toss.
                    let known = &mut slots[usize::from(point) % POINTS];
                    count += Slot::from(*known == NO_SLOT);
                    *known = std::hint::select_unpredictable(*known == NO_SLOT, count, *known);
                    points[usize::from(*known) % (2 * POINTS)] = point;
                    *slot = *known;
                }
                links.push(link);
            },
        );
        *last = count;
    }

    /// Its cells, in the order of their slots.
    #[inline(always)]
    pub fn points(&self) -> &[Point] {
        &self.points[1..=usize::from(self.last)]
    }

    #[inline(always)]
    pub fn slot(&self, point: Point) -> Slot {
        self.slots[usize::from(point) % POINTS]
    }
}
