//! Runs the network on a board. The cells' own vectors are worked out only where they have changed.

use super::board::{Board, Stone};
use super::combinations::{Combinations, combinations};
use super::graph::{Graph, NO_SLOT};
use super::head::Hidden;
use super::integers::{Lanes, Total, UNIT, clipped};
use super::network::{self, BOARD_DIVISOR, GRAPH_DIVISOR, Network, POOLS, ROUNDS, Step, Views};
use crate::score::Evaluation;
use inarow_base::simd::{Level, dispatch, i16x32, prelude::*};
use inarow_base::table::Key;
use inarow_game::Rules;
use inarow_game::geometry::Point;

/// A policy that is higher by this much makes a move e times as likely.
pub const NAT: i32 = 128;

/// The network's state once a stone is on the board.
#[derive(Clone, Copy)]
struct Frame {
    serial: u64,
    /// For each side, the sum of the clipped vectors of all empty cells.
    sums: [Total; 2],
}

/// One view's graph, with the vectors of its parts.
#[derive(Clone, Default)]
struct View {
    graph: Graph,
    /// By slot, and then spare room. That of [`NO_SLOT`] is zero between rounds.
    cells: Vec<Lanes>,
    /// One for each link, and then spare room.
    windows: Vec<Lanes>,
}

#[derive(Clone)]
pub struct Evaluator<'a> {
    level: Level,
    network: &'a Network,
    lines: &'a [Views],
    numbers: &'a Combinations,
    /// For each side, by those numbers.
    combinations: [&'a [Lanes]; 2],
    /// The vector of a cell before clipping, by its version.
    cells: Vec<Views>,
    /// One for each stone, as far as it has followed the board.
    frames: Vec<Frame>,
    /// The position that was evaluated last, and what its policy needs.
    last: Option<Key>,
    views: [View; 2],
    hidden: Hidden,
}

#[inline(always)]
fn load<S: Simd>(simd: S, views: &Views) -> [i16x32<S>; 2] {
    [views.0[0].load(simd), views.0[1].load(simd)]
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, rules: &Rules) -> Evaluator<'a> {
        Evaluator {
            level: Level::new(),
            network,
            lines: network.lines(rules),
            numbers: combinations(),
            combinations: network.combinations(rules),
            cells: vec![Views::default()],
            frames: Vec::new(),
            last: None,
            views: Default::default(),
            hidden: Hidden::default(),
        }
    }

    /// It must always be given the same board.
    #[inline(never)]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        self.last = Some(board.key());
        let role = network::movers_role(board);
        let places = board.family().k() as usize - 2;
        dispatch!(self.level, simd => {
            let sums = self.follow(simd, board);
            let mut pooled = [Lanes::default(); POOLS];
            for (index, view) in self.views.iter_mut().enumerate() {
                let side = board.mover() ^ index;
                view.fill(simd, board, side, &self.cells);
                for round in 0..ROUNDS {
                    view.pass_messages(simd, &self.network.steps[2 * round + index], role, places);
                }
                let pools = &mut pooled[index * POOLS / 2..];
                pools[0].set(sums[side].shifted(simd, BOARD_DIVISOR.ilog2()));
                for (pool, vector) in pools[1..].iter_mut().zip(view.pool(simd)) {
                    pool.set(vector);
                }
            }
            self.network.head.run(simd, &pooled, role, &mut self.hidden)
        })
    }

    /// The chance that the game is drawn.
    pub fn draw(&mut self, board: &Board) -> f32 {
        self.evaluate(board);
        dispatch!(self.level, simd => self.network.head.draw(simd, &self.hidden))
    }

    /// The evaluation by the quick head.
    #[inline(never)]
    pub fn glance(&mut self, board: &Board) -> Evaluation {
        let role = network::movers_role(board);
        dispatch!(self.level, simd => {
            let sums = self.follow(simd, board);
            let mut pooled = [Lanes::default(); 2];
            for (view, pool) in pooled.iter_mut().enumerate() {
                pool.set(sums[board.mover() ^ view].shifted(simd, BOARD_DIVISOR.ilog2()));
            }
            self.network.quick_head.run(simd, &pooled, role, &mut Hidden::default())
        })
    }

    /// Catches up with the board, and returns the sums over its cells.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, board: &Board) -> [Total; 2] {
        let stones = board.stones();
        self.frames.truncate(stones.len());
        while self
            .frames
            .last()
            .is_some_and(|top| top.serial != stones[self.frames.len() - 1].serial)
        {
            self.frames.pop();
        }

        let mut sums = self.frames.last().map_or([Total::default(); 2], |frame| frame.sums);
        for stone in &stones[self.frames.len()..] {
            let gains = self.add_stone(simd, board, stone);
            for side in 0..2 {
                sums[side].add(gains[side]);
            }
            self.frames.push(Frame { serial: stone.serial, sums });
        }
        sums
    }

    /// Works out the cells that a stone changed, and returns what that adds to the sums. It
    /// changes at most 41 cells, so that fits 16 bits.
    #[inline(always)]
    fn add_stone<S: Simd>(&mut self, simd: S, board: &Board, stone: &Stone) -> [i16x32<S>; 2] {
        let (start, end) = stone.changes;
        if self.cells.len() <= end {
            self.cells.resize(end + 1, Views::default());
        }
        let lines = self.lines;
        let (older, newer) = self.cells.split_at_mut(start + 1);

        let taken = load(simd, &older[board.version(stone.point)]);
        let mut gains = [-clipped(taken[0]), -clipped(taken[1])];
        for (change, cell) in board.changes(stone).iter().zip(newer) {
            let before = load(simd, &older[change.version as usize]);
            let gone = load(simd, &lines[usize::from(change.features[0])]);
            let come = load(simd, &lines[usize::from(change.features[1])]);
            for side in 0..2 {
                let [old, new] = change.shapes.map(|it| self.numbers[usize::from(it[side])]);
                let combinations = self.combinations[side];
                let after = before[side] - gone[side] + come[side]
                    - combinations[usize::from(old)].load(simd)
                    + combinations[usize::from(new)].load(simd);
                cell.0[side].set(after);
                gains[side] += clipped(after) - clipped(before[side]);
            }
        }
        gains
    }

    /// Gives each of `moves` its policy, in units of [`NAT`].
    pub fn rate(&mut self, board: &Board, moves: &mut [(Point, i32)]) {
        const DIVISOR: i32 = (UNIT * UNIT) as i32 / NAT;
        if self.last != Some(board.key()) {
            self.evaluate(board);
        }
        dispatch!(self.level, simd => {
            // The same position may have come about by other stones.
            self.follow(simd, board);
            let biases = &self.network.query_biases;
            let mut queries = [biases[0].load(simd), biases[1].load(simd)];
            for (query, matrix) in queries.iter_mut().zip(&self.network.queries) {
                *query = query.saturating_add(matrix.times(simd, &self.hidden[0]));
            }
            for (point, policy) in moves {
                let alone = &self.cells[board.version(*point)].0;
                let own = self.views[0].cell(*point, &alone[board.mover()]).load(simd);
                let other = self.views[1].cell(*point, &alone[board.other()]).load(simd);
                let products = clipped(own).pairwise_dot_product(queries[0])
                    + clipped(other).pairwise_dot_product(queries[1]);
                *policy = products.reduce_sum() >> DIVISOR.ilog2();
            }
        });
    }
}

impl View {
    /// Becomes the view of `side`, with the vectors that the cells have alone, by their versions.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, board: &Board, side: usize, alone: &[Views]) {
        self.graph.fill(board, side);
        let points = self.graph.points();
        if self.cells.len() <= points.len() || self.windows.len() < self.graph.links.len() {
            self.cells.resize(2 * points.len() + 1, Lanes::default());
            self.windows.resize(2 * self.graph.links.len(), Lanes::default());
        }
        for (cell, &point) in self.cells[1..].iter_mut().zip(points) {
            cell.set(clipped(alone[board.version(point)].0[side].load(simd)));
        }
    }

    /// One round, over windows of at most so many empty `places`. Each layer has a loop of its own, so that
    /// no window waits for its last result.
    #[inline(always)]
    fn pass_messages<S: Simd>(&mut self, simd: S, step: &Step, role: usize, places: usize) {
        let links = &self.graph.links[..];
        let cells = &mut self.cells[..=self.graph.points().len()];
        let biases = &step.biases[role];

        for (link, window) in links.iter().zip(&mut self.windows) {
            let mut sum = i16x32::splat(simd, 0);
            for &slot in &link.slots[..places] {
                sum += cells[usize::from(slot)].load(simd);
            }
            window.set(sum);
        }
        for (link, window) in links.iter().zip(&mut self.windows) {
            let product = step.matrices[network::kind(link.empty)][0].times(simd, window);
            let bias = biases[usize::from(link.empty) % biases.len()].load(simd);
            window.set(clipped(product.saturating_add(bias)));
        }
        for (link, window) in links.iter().zip(&self.windows) {
            let message = step.matrices[network::kind(link.empty)][1].times(simd, window);
            for &slot in &link.slots[..places] {
                let cell = &mut cells[usize::from(slot)];
                cell.set(cell.load(simd).saturating_add(message));
            }
        }

        cells[usize::from(NO_SLOT)] = Lanes::default();
        for cell in cells {
            cell.set(clipped(cell.load(simd)));
        }
    }

    /// The sum and the maximum over its cells, and the maximum over its windows.
    #[inline(always)]
    fn pool<S: Simd>(&self, simd: S) -> [i16x32<S>; 3] {
        /// So many clipped vectors add up within 16 bits.
        const RUN: usize = 63;
        let mut sum = Total::default();
        let mut most = i16x32::splat(simd, 0);
        for cells in self.cells[1..=self.graph.points().len()].chunks(RUN) {
            let mut part = i16x32::splat(simd, 0);
            for cell in cells {
                part += cell.load(simd);
                most = most.max(cell.load(simd));
            }
            sum.add(part);
        }
        let mut of_windows = i16x32::splat(simd, 0);
        for window in &self.windows[..self.graph.links.len()] {
            of_windows = of_windows.max(window.load(simd));
        }
        [sum.shifted(simd, GRAPH_DIVISOR.ilog2()), most, of_windows]
    }

    /// The vector of a cell after the rounds, which is that which it has `alone` if it is not in the graph.
    #[inline(always)]
    fn cell<'a>(&'a self, point: Point, alone: &'a Lanes) -> &'a Lanes {
        let slot = self.graph.slot(point);
        std::hint::select_unpredictable(slot == NO_SLOT, alone, &self.cells[usize::from(slot)])
    }
}
