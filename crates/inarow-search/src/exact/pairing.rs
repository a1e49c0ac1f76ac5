//! Proofs without search that Breaker stops every line, though Maker moves first.
//!
//! If Breaker answers either cell of a pair with the other, no line through both is completed: the
//! pair *covers* those lines. For the other lines, its cells count as Maker's. What the pairs leave
//! is safe if its potential is low: by Erdős and Selfridge, Breaker, moving, stops all lines if the
//! sum of 2^-length is below 1. Maker's first move adds the weight of one cell to that.
//!
//! The search for pairs is greedy, and gives up early: a pairing that is missed costs less than a
//! thorough search for one. Only [`has_low_potential`] decides that the lines are safe.

use super::lines;
use super::per_cell::{CELL_BITS, CELL_MASK, PerCell};
use inarow_base::bits::Bits;

pub(super) type Pair = [u16; 2];

/// A potential of 1, in fixed point. A line has at most 32 cells, so every weight is exact.
const ONE: u64 = 1 << 32;
/// Above this sum, the heaviest cell nearly always takes the potential to 1, so it is not sought.
const PROMISING_POTENTIAL: u64 = ONE / 8 * 7;

/// With more lines than this, no pairs are sought.
const MOST_LINES: usize = 512;
/// The rounds allowed for backtracking, beyond one for each line.
const SPARE_ROUNDS: usize = 300;
/// How many untried choices are remembered.
const MOST_ALTERNATIVES: usize = 32;

/// Looks for pairs that make `lines` safe. Puts them in `pairs`, and returns the zone.
#[inline(always)]
pub(super) fn find<const N: usize>(lines: &[Bits<N>], pairs: &mut Vec<Pair>) -> Option<Bits<N>> {
    pairs.clear();
    match lines.len() {
        ..=64 => search::<N, 1>(lines, pairs),
        65..=128 => search::<N, 2>(lines, pairs),
        // Up to 64 cells are too few for the pairs that so many lines need.
        129..=MOST_LINES if N > 1 => search::<N, 8>(lines, pairs),
        _ => has_low_potential(lines.iter().copied()).then(|| lines::union(lines)),
    }
}

#[inline(always)]
fn weight(length: u32) -> u64 {
    ONE >> length
}

/// Whether the potential is below 1 even after Maker's best move, which doubles the weight of the
/// lines through its cell.
#[inline(always)]
fn has_low_potential<const N: usize>(lines: impl Iterator<Item = Bits<N>>) -> bool {
    let mut potential = 0;
    let mut cell_weights = PerCell::<u64, N>::new(0);
    let mut heaviest_cell = 0;
    for line in lines {
        let weight = weight(line.len());
        potential += weight;
        for cell in line {
            cell_weights[cell] += weight;
            heaviest_cell = heaviest_cell.max(cell_weights[cell]);
        }
    }
    potential + heaviest_cell < ONE
}

/// A pairing under way. Sets of lines have `M` words, and hold the lines' indices.
#[derive(Clone, Copy)]
struct State<const N: usize, const M: usize> {
    uncovered: Bits<M>,
    unpaired: Bits<N>,
}

/// A pair to try if the one that was preferred to it leads nowhere.
#[derive(Clone, Copy)]
struct Alternative<const N: usize, const M: usize> {
    state: State<N, M>,
    /// How many pairs that state has.
    pair_count: usize,
    pair: Pair,
}

/// Covers the shortest line first, trying only its two best pairs.
#[inline(always)]
fn search<const N: usize, const M: usize>(
    lines: &[Bits<N>],
    pairs: &mut Vec<Pair>,
) -> Option<Bits<N>> {
    let mut graph = Hypergraph::<N, M> { lines, through: PerCell::new(Bits::NONE) };
    graph.index_lines();

    let cells = lines::union(lines);
    let mut state = State { uncovered: (0..lines.len()).collect(), unpaired: cells };
    let mut alternatives = [Alternative { state, pair_count: 0, pair: [0; 2] }; MOST_ALTERNATIVES];
    let mut depth: usize = 0;

    for _ in 0..lines.len() + SPARE_ROUNDS {
        let summary = graph.summarize(&state);

        // Step 1. The potential may take care of what is left.
        if summary.potential < PROMISING_POTENTIAL && has_low_potential(graph.remaining(state)) {
            return Some((cells - state.unpaired) | summary.cells);
        }

        // Step 2. Back up if pairs cannot cover it.
        if summary.is_hopeless() {
            depth = depth.checked_sub(1)?;
            let alternative = alternatives[depth];
            state = alternative.state;
            pairs.truncate(alternative.pair_count);
            graph.add_pair(&mut state, alternative.pair, pairs);
            continue;
        }

        // Step 3. Add the pairs that need no choice.
        if graph.add_obvious_pairs(&mut state, &summary, pairs) {
            continue;
        }

        // Step 4. Choose a pair for the shortest line.
        let shortest = graph.line(&state, summary.shortest.index());
        let (best, runner_up) = graph.best_pairs(&state, shortest);
        if let Some(pair) = runner_up
            && depth < MOST_ALTERNATIVES
        {
            alternatives[depth] = Alternative { state, pair_count: pairs.len(), pair };
            depth += 1;
        }
        graph.add_pair(&mut state, best, pairs);
    }
    None
}

/// A line's length above its index, so that the least word is the first of the shortest lines.
#[derive(Clone, Copy)]
struct RankedLine(u32);

impl RankedLine {
    const NONE: RankedLine = RankedLine(u32::MAX);
    const INDEX_BITS: u32 = 16;

    #[inline(always)]
    fn or_shorter(self, length: u32, index: usize) -> RankedLine {
        RankedLine(self.0.min(length << Self::INDEX_BITS | index as u32))
    }

    #[inline(always)]
    fn length(self) -> u32 {
        self.0 >> Self::INDEX_BITS
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize % (1 << Self::INDEX_BITS)
    }
}

/// What one pass shows about the uncovered lines, each taken as its unpaired cells.
struct Summary<const N: usize> {
    cells: Bits<N>,
    /// The cells on two or more lines.
    shared: Bits<N>,
    potential: u64,
    shortest: RankedLine,
    /// A lower bound on the pairs that would cover all the lines.
    pairs_needed: u32,
}

impl<const N: usize> Summary<N> {
    #[inline(always)]
    fn is_hopeless(&self) -> bool {
        self.shortest.length() < 2 || 2 * self.pairs_needed > self.cells.len()
    }
}

/// A pair's score above its two cells, so that the greatest word is the best pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedPair(u32);

impl RankedPair {
    /// Below every pair, as the second cell of a pair is never 0.
    const NONE: RankedPair = RankedPair(0);

    /// A pair gains 2 for each line that it covers, and loses 1 for each that it only shortens.
    /// `touched` counts the lines through either cell, and so the `covered` ones twice.
    #[inline(always)]
    fn new(one: usize, other: usize, covered: u32, touched: u32) -> RankedPair {
        /// Keeps every score above 0.
        const OFFSET: u32 = 2 * MOST_LINES as u32;

        let score = OFFSET + 4 * covered - touched;
        RankedPair(score << (2 * CELL_BITS) | (one as u32) << CELL_BITS | other as u32)
    }

    #[inline(always)]
    fn pair(self) -> Pair {
        [(self.0 >> CELL_BITS & CELL_MASK) as u16, (self.0 & CELL_MASK) as u16]
    }
}

/// The lines, and which of them pass through each cell.
struct Hypergraph<'a, const N: usize, const M: usize> {
    lines: &'a [Bits<N>],
    through: PerCell<Bits<M>, N>,
}

impl<const N: usize, const M: usize> Hypergraph<'_, N, M> {
    /// Fills in `through`, in place because it is large.
    #[inline(always)]
    fn index_lines(&mut self) {
        for (index, &line) in self.lines.iter().enumerate() {
            for cell in line {
                self.through[cell].add(index);
            }
        }
    }

    /// The unpaired cells of a line.
    #[inline(always)]
    fn line(&self, state: &State<N, M>, index: usize) -> Bits<N> {
        self.lines[index] & state.unpaired
    }

    /// The unpaired cells of each uncovered line.
    #[inline(always)]
    fn remaining(&self, state: State<N, M>) -> impl Iterator<Item = Bits<N>> {
        state.uncovered.map(move |index| self.line(&state, index))
    }

    #[inline(always)]
    fn add_pair(&self, state: &mut State<N, M>, pair: Pair, pairs: &mut Vec<Pair>) {
        let [one, other] = [usize::from(pair[0]), usize::from(pair[1])];
        state.uncovered -= self.through[one] & self.through[other];
        state.unpaired = state.unpaired.without(one).without(other);
        pairs.push(pair);
    }

    #[inline(always)]
    fn summarize(&self, state: &State<N, M>) -> Summary<N> {
        let mut summary = Summary {
            cells: Bits::NONE,
            shared: Bits::NONE,
            potential: 0,
            shortest: RankedLine::NONE,
            pairs_needed: 0,
        };
        // What the latest run of lines that one pair could cover has in common.
        let mut common = Bits::NONE;

        for index in state.uncovered {
            let line = self.line(state, index);
            let length = line.len();
            summary.shared |= summary.cells & line;
            summary.cells |= line;
            summary.potential += weight(length);
            summary.shortest = summary.shortest.or_shorter(length, index);

            // Lines come in order along each row, column and diagonal, so those that one pair
            // covers follow each other. A line with fewer than two cells in common needs a new
            // pair.
            let starts_run = (line & common).len() < 2;
            summary.pairs_needed += u32::from(starts_run);
            common = if starts_run { line } else { line & common };
        }
        summary
    }

    /// Pairs the cells of each line that has only two, and any two cells that lie on just one line.
    /// Returns whether there were any.
    #[inline(always)]
    fn add_obvious_pairs(
        &self,
        state: &mut State<N, M>,
        summary: &Summary<N>,
        pairs: &mut Vec<Pair>,
    ) -> bool {
        let private = summary.cells - summary.shared;
        if summary.shortest.length() > 2 && private.len() < 2 {
            return false;
        }

        let count_before = pairs.len();
        for index in state.uncovered {
            let line = self.line(state, index);
            let mut cells = if line.len() == 2 { line } else { line & private };
            // A pair from earlier in this loop may have covered the line.
            if cells.len() >= 2
                && state.uncovered.has(index)
                && let (Some(one), Some(other)) = (cells.next(), cells.next())
            {
                self.add_pair(state, [one as u16, other as u16], pairs);
            }
        }
        pairs.len() > count_before
    }

    /// The two best pairs of the cells of `line`. A pair that shortens no line needs no runner-up.
    #[inline(always)]
    fn best_pairs(&self, state: &State<N, M>, line: Bits<N>) -> (Pair, Option<Pair>) {
        let mut best = RankedPair::NONE;
        let mut runner_up = RankedPair::NONE;

        let mut later_cells = line;
        while let Some(one) = later_cells.next() {
            let through_one = self.through[one] & state.uncovered;
            for other in later_cells {
                let through_other = self.through[other] & state.uncovered;
                if through_one == through_other {
                    return ([one as u16, other as u16], None);
                }

                let covered = (through_one & through_other).len();
                let touched = through_one.len() + through_other.len();
                let ranked = RankedPair::new(one, other, covered, touched);
                runner_up = runner_up.max(best.min(ranked));
                best = best.max(ranked);
            }
        }
        (best.pair(), (runner_up != RankedPair::NONE).then(|| runner_up.pair()))
    }
}
