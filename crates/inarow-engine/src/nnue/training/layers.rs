//! The layers of `network` and `evaluator` on a tape, in floating point and from scratch.

use crate::memory::POINTS;
use crate::nnue::board::Board;
use crate::nnue::code::MOST_K;
use crate::nnue::combinations::combinations;
use crate::nnue::graph::{Graph, NO_SLOT};
use crate::nnue::head::HeadRows;
use crate::nnue::integers::{BLOCKS, CLIP, WIDTH};
use crate::nnue::network::{self, BOARD_DIVISOR, GRAPH_DIVISOR, POOLS, ROUNDS, row};
use inarow_game::geometry::Point;
use inarow_network::{Output, Tape, Var};

/// What a head says.
#[derive(Clone, Copy)]
pub struct Outputs {
    /// The logarithm of the odds that the side to move wins.
    pub odds: Output<2>,
    pub error: Output<2>,
    pub draw: Output<2>,
}

/// Pairs have an item for each view.
pub struct Layers {
    pub full: Outputs,
    pub quick: Outputs,
    queries: [Var; 2],
    /// By point, the vector of an empty cell that has a stone nearby.
    cells: [Vec<Option<Var>>; 2],
}

impl Layers {
    pub fn new(
        tape: &mut Tape<BLOCKS>,
        board: &Board,
        empty: impl Iterator<Item = Point>,
    ) -> Layers {
        let near: Vec<Point> = empty.filter(|&point| board.features(point) != [0; 4]).collect();
        let role = network::movers_role(board);
        let mut graph = Graph::default();
        let mut pooled = Vec::new();

        let cells = [0, 1].map(|view| {
            let side = board.mover() ^ view;
            let mut cells = vec![None; POINTS];
            for &point in &near {
                cells[usize::from(point)] = Some(cell_alone(tape, board, point, side));
            }
            let of = |point: &Point| cells[usize::from(*point)];
            pooled.push(tape.scaled_sum(near.iter().filter_map(of), 1.0 / BOARD_DIVISOR as f32));

            graph.fill(board, side);
            let mut members: Vec<Var> = graph.points().iter().filter_map(of).collect();
            let mut windows = Vec::new();
            for round in 0..ROUNDS {
                windows = pass_messages(tape, board, &graph, 2 * round + view, &mut members);
            }
            pooled.push(tape.scaled_sum(members.iter().copied(), 1.0 / GRAPH_DIVISOR as f32));
            pooled.extend([tape.max(&members), tape.max(&windows)]);
            for (&point, member) in graph.points().iter().zip(members) {
                cells[usize::from(point)] = Some(member);
            }
            cells
        });

        let (full, first) = head(tape, row::HEAD, role, &pooled);
        let (quick, _) = head(tape, row::QUICK_HEAD, role, &[pooled[0], pooled[POOLS / 2]]);
        let query = |view| tape.linear(row::QUERY_BIAS + view, first, row::QUERY + view * WIDTH);
        Layers { full, quick, queries: [0, 1].map(query), cells }
    }

    /// The logit of the move at `point`, if a stone is nearby.
    pub fn policy(&self, tape: &Tape<BLOCKS>, point: Point) -> Option<Output<2>> {
        let [own, other] = [0, 1].map(|view| self.cells[view][usize::from(point)]);
        Some(tape.output([(own?, self.queries[0]), (other?, self.queries[1])]))
    }
}

/// Its outputs, and the first vector of its first layer.
fn head(tape: &mut Tape<BLOCKS>, rows: HeadRows, role: usize, pooled: &[Var]) -> (Outputs, Var) {
    let mut dense = |vector: usize, inputs: &[Var]| {
        let mut sum = rows.bias(vector, role);
        for (index, &input) in inputs.iter().enumerate() {
            sum = tape.linear(sum, input, rows.matrix(vector, index));
        }
        tape.relu(sum)
    };
    let first: Vec<Var> = (0..rows.breadth).map(|vector| dense(vector, pooled)).collect();
    let second = dense(rows.breadth, &first);

    let output = |row| tape.output([(first[0], row), (second, row + 1)]);
    let [odds, error, draw] = [rows.odds, rows.error, rows.draw].map(output);
    (Outputs { odds, error, draw }, first[0])
}

fn cell_alone(tape: &mut Tape<BLOCKS>, board: &Board, point: Point, side: usize) -> Var {
    let traits = board.patterns.traits;
    let mut rows = [0; 4 * 3 + 1];
    let mut count = 0;
    for number in board.features(point) {
        let feature = board.patterns.features[usize::from(number)];
        rows[count..][..3].copy_from_slice(&network::line_rows(feature, traits, side));
        count += 3 * usize::from(number != 0);
    }
    let combination = usize::from(combinations()[usize::from(board.shapes(side, point))]);
    rows[count] = network::combination_rows(traits, side) + combination;
    tape.clamp(&rows[..count + usize::from(combination != 0)], CLIP)
}

/// One round, on the vectors of the graph's `cells`. It returns those of the windows.
fn pass_messages(
    tape: &mut Tape<BLOCKS>,
    board: &Board,
    graph: &Graph,
    step: usize,
    cells: &mut [Var],
) -> Vec<Var> {
    let (role, k) = (network::movers_role(board), board.patterns.traits.family.k());
    let zero = tape.sum([]);
    // For each cell: its own vector and then its messages, and their count.
    let mut inboxes: Vec<_> = cells.iter().map(|&cell| ([cell; 1 + 4 * MOST_K], 1)).collect();
    let mut windows = Vec::with_capacity(graph.links.len());
    for link in &graph.links {
        let indices = link.slots.iter().take_while(|&&slot| slot != NO_SLOT);
        let indices = indices.map(|&slot| usize::from(slot) - 1);
        let [inwards, outwards] = network::window_matrices(step, network::kind(link.empty));
        let [by_mask, by_role] = network::window_bias_rows(step, role, k, link.empty);

        let sum = tape.sum(indices.clone().map(|index| cells[index]));
        let product = tape.linear(by_mask, sum, inwards);
        let window = tape.clamp(&[product, by_role], CLIP);
        let message = tape.linear(zero, window, outwards);
        for index in indices {
            let (inbox, count) = &mut inboxes[index];
            inbox[*count] = message;
            *count += 1;
        }
        windows.push(window);
    }

    for (cell, (inbox, count)) in cells.iter_mut().zip(&inboxes) {
        *cell = tape.clamp(&inbox[..*count], CLIP);
    }
    windows
}
