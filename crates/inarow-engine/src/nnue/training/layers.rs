//! The layers of `network` and `evaluator` on a tape, in floating point and from scratch.

use crate::memory::POINTS;
use crate::nnue::board::Board;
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
            for round in 0..ROUNDS {
                pass_messages(tape, board, &graph, 2 * round + view, &mut members);
            }
            pooled.push(tape.scaled_sum(members.iter().copied(), 1.0 / GRAPH_DIVISOR as f32));
            pooled.push(tape.max(&members));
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

/// Its outputs, and its first layer.
fn head(tape: &mut Tape<BLOCKS>, rows: HeadRows, role: usize, pooled: &[Var]) -> (Outputs, Var) {
    let mut sum = rows.first_biases + role;
    for (index, &pool) in pooled.iter().enumerate() {
        sum = tape.linear(sum, pool, rows.first + index * WIDTH);
    }
    let first = tape.relu(sum);
    let second = tape.linear(rows.second_biases + role, first, rows.second);
    let second = tape.relu(second);

    let output = |row| tape.output([(first, row), (second, row + 1)]);
    (Outputs { odds: output(rows.odds), error: output(rows.error) }, first)
}

fn cell_alone(tape: &mut Tape<BLOCKS>, board: &Board, point: Point, side: usize) -> Var {
    let mut rows = [[0; 3]; 4];
    let mut lines = 0;
    for number in board.features(point) {
        let feature = board.patterns.features[usize::from(number)];
        rows[lines] = network::line_rows(feature, board.patterns.traits, side);
        lines += usize::from(number != 0);
    }
    let sum = tape.sum(rows[..lines].as_flattened().iter().copied());
    tape.clamp(sum, CLIP)
}

/// One round, on the vectors of the graph's `cells`.
fn pass_messages(
    tape: &mut Tape<BLOCKS>,
    board: &Board,
    graph: &Graph,
    step: usize,
    cells: &mut [Var],
) {
    let (role, k) = (network::movers_role(board), board.patterns.traits.family.k());
    let zero = tape.sum([]);
    let mut messages = Vec::new();
    for link in &graph.links {
        let indices = link.slots.iter().take_while(|&&slot| slot != NO_SLOT);
        let indices = indices.map(|&slot| usize::from(slot) - 1);
        let [inwards, outwards] = network::window_matrices(step, network::kind(link.empty));

        let sum = tape.sum(indices.clone().map(|index| cells[index]));
        let bias = tape.sum(network::window_bias_rows(step, role, k, link.empty));
        let window = tape.linear(bias, sum, inwards);
        let window = tape.clamp(window, CLIP);
        let message = tape.linear(zero, window, outwards);
        messages.extend(indices.map(|index| (index, message)));
    }

    messages.sort_unstable();
    for received in messages.chunk_by(|one, other| one.0 == other.0) {
        let cell = &mut cells[received[0].0];
        let sum = tape.sum(received.iter().map(|&(_, message)| message).chain([*cell]));
        *cell = tape.clamp(sum, CLIP);
    }
}
