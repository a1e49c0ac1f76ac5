//! The policy network that orders the moves on the board of 7 columns and 6 rows. It has learnt from
//! the search which move reaches a goal in the fewest nodes, and changes nothing but the time.
//!
//! ```text
//! hidden       = relu(sum of the rows for the canonical stones and threats, the real surface and the goal)
//! rating(move) = hidden · (row for its cell + row for its kind)
//! ```

use super::child::Child;
use super::geometry::Geometry;
use super::node::{Node, Score, win_with};
use super::word::Word;
use inarow_network::Format;

/// The blocks of 16 numbers in a vector.
pub const BLOCKS: usize = 4;
pub type Row = inarow_network::Row<BLOCKS>;
const WIDTH: usize = Row::WIDTH;

/// The bits of a bitboard, and the bitboards that are inputs.
const PLACES: usize = 49;
const PLANES: usize = 5;
/// The goal is clamped to ±GOAL_REACH, and the turns that are left to reach it to MOST_SPARE.
const GOAL_REACH: Score = 7;
const MOST_SPARE: Score = 15;
/// A move's kind is three digits in base 3. The first is 0 if it forces nothing, 1 if its side moves
/// again after the forced moves, and else 2. The others count its new threats in each parity of rows.
const KINDS: usize = 27;

const FIRST_GOAL_ROW: usize = PLANES * PLACES;
const FIRST_SPARE_ROW: usize = FIRST_GOAL_ROW + 2 * GOAL_REACH as usize + 1;
const FIRST_MOVE_ROW: usize = FIRST_SPARE_ROW + 2 * (MOST_SPARE as usize + 1);
const FIRST_KIND_ROW: usize = FIRST_MOVE_ROW + PLACES;
/// The two sides want different rows of the board, so each has a network of its own.
const ROWS_PER_SIDE: usize = FIRST_KIND_ROW + KINDS;
pub const ROWS: usize = 2 * ROWS_PER_SIDE;

pub const FORMAT: Format<BLOCKS> = Format { version: 2, rows: ROWS, scale: 512 };

/// The weights times the scale of the file, as the search works in integers.
#[repr(align(64))]
pub struct Guide([[i16; WIDTH]; ROWS]);

pub static TRAINED: Guide = Guide::new(&FORMAT.read::<ROWS>(include_bytes!("weights.bin")));

/// Visits the rows that make up the hidden layer.
#[inline(always)]
pub fn inputs<G: Geometry>(
    geometry: &G,
    node: &Node<G::Word>,
    goal: Score,
    mut visit: impl FnMut(usize),
) {
    let first = first_row(node);
    let it = node.canonical(geometry);
    let planes = [it.own, it.other, it.own_threats, it.other_threats, node.surface(geometry)];
    for (plane, cells) in planes.into_iter().enumerate() {
        for index in cells.indices() {
            visit(first + plane * PLACES + index as usize);
        }
    }

    visit(first + FIRST_GOAL_ROW + (goal.clamp(-GOAL_REACH, GOAL_REACH) + GOAL_REACH) as usize);
    let spare = (win_with(node.left) - goal.abs()).clamp(0, MOST_SPARE);
    visit(first + FIRST_SPARE_ROW + (2 * spare + Score::from(goal > 0)) as usize);
}

/// The rows of a move: for its cell, and for what it forces and threatens.
#[inline(always)]
pub fn outputs<G: Geometry>(
    geometry: &G,
    node: &Node<G::Word>,
    child: &Child<G::Word>,
) -> [usize; 2] {
    let top_parity = geometry.shape().top_parity;
    let forced = (node.left - child.node.left - 1).min(1 + u32::from(!child.moves_again));
    let threats = |rows| (child.new_threats & rows).count().min(2);
    let kind = 9 * forced + 3 * threats(top_parity) + threats(!top_parity);
    [FIRST_MOVE_ROW + child.index as usize, FIRST_KIND_ROW + kind as usize]
        .map(|row| first_row(node) + row)
}

#[inline(always)]
fn first_row<W>(node: &Node<W>) -> usize {
    node.left as usize % 2 * ROWS_PER_SIDE
}

impl Guide {
    pub const fn new(weights: &[Row]) -> Guide {
        let mut rows = [[0; WIDTH]; ROWS];
        let mut index = 0;
        while index < ROWS * WIDTH {
            let weight = weights[index / WIDTH].0.as_flattened()[index % WIDTH];
            rows[index / WIDTH][index % WIDTH] = (weight * FORMAT.scale as f32).round() as i16;
            index += 1;
        }
        Guide(rows)
    }

    #[inline(always)]
    pub fn rate<G: Geometry>(
        &self,
        geometry: &G,
        node: &Node<G::Word>,
        goal: Score,
        children: &mut [Child<G::Word>],
    ) {
        let mut hidden = [0i16; WIDTH];
        inputs(
            geometry,
            node,
            goal,
            #[inline(always)]
            |row| {
                for (sum, &weight) in hidden.iter_mut().zip(&self.0[row]) {
                    *sum = sum.wrapping_add(weight);
                }
            },
        );
        for sum in &mut hidden {
            *sum = (*sum).max(0);
        }
        // If the compiler knows that no sum is negative, it misses the instruction for the products.
        std::hint::black_box(&mut hidden);

        for child in children {
            let [cell, kind] = outputs(geometry, node, child).map(|row| &self.0[row]);
            let mut rating = 0i32;
            for lane in 0..WIDTH {
                let weight = cell[lane].wrapping_add(kind[lane]);
                rating = rating.wrapping_add(i32::from(hidden[lane]) * i32::from(weight));
            }
            child.rating = rating;
        }
    }
}
