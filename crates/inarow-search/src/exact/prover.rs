//! Sets up an attempt on one question, and runs its threads.

use super::blocking_alone::{self, Blocked};
use super::guide::layout::WEIGHTS;
use super::maker_maker;
use super::node::{Blocking, Node};
use super::numbering::Numbering;
use super::verdict::VerdictTable;
use super::windows::Windows;
use super::worker::{Attempt, LEAST_SAVED_WORK, Worker};
use crate::checkpoint::SavedVerdict;
use crate::context::Context;
use inarow_base::budget::Stopped;
use inarow_base::busy::BusyMoves;
use inarow_base::table::Table;
use inarow_base::threads;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position};
use inarow_proof::Step;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// The entries of the table at first. It grows with the search.
const FIRST_ENTRIES: usize = 256;
/// The table is kept large enough for one entry in this many nodes. Many nodes store none.
const NODES_PER_ENTRY: u64 = 2;

/// The paths of all threads may take one part in this many of the memory.
const MEMORY_PARTS: usize = 3;
/// What a path may take in any case: more than it can on a board small enough to be solved.
const LEAST_PATH_BYTES: usize = 4 << 20;

/// An attempt of fewer nodes has one thread, as starting more costs more than it saves.
const LEAST_PARALLEL_NODES: u64 = 2000;
/// With so few empty cells a stack of 128 KiB will do, and a thread may take longer to start than
/// to search.
const MOST_CELLS_IN_PLACE: u64 = 36;
/// How many nodes pass between two looks at the limits. A node on a large board takes so long that
/// a deadline would be missed with the usual number.
const STRIDE: u64 = 64;
const LARGE_BOARD_STRIDE: u64 = 4;

/// The most nodes for the order of the defender's answers.
const RATING_NODES: u64 = 1 << 18;

/// Whether the attacker can force a win.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub wins: bool,
    /// A move that gets the side to move its way, if any does, or else one that resists.
    pub best: Option<Cell>,
    /// The step of the proof that shows it.
    pub step: Step,
}

/// Answers questions about a root position and those that follow from it, remembering its work.
pub(crate) trait Prover: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Searches the unfinished `position` for about `nodes` nodes.
    fn attempt(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        context: &Context,
    ) -> Result<Decision, Stopped>;

    /// Likewise seeks only a defence that blocks every line. `None` says nothing about the game.
    fn block(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        context: &Context,
    ) -> Result<Option<Blocked>, Stopped>;

    /// The moves by which the side to move may do so, best first, with a guess at the nodes of each.
    fn rate_answers(
        &mut self,
        position: &Position,
        closer_look: bool,
        context: &Context,
    ) -> Vec<(Cell, Option<f32>)>;

    /// Takes in what an earlier run from the same root has solved.
    fn restore(&mut self, verdicts: &[SavedVerdict], context: &Context);
}

/// The prover with the narrowest sets that hold the empty cells of `root`.
pub(crate) fn prover(root: &Position) -> Box<dyn Prover> {
    match root.empty_count() {
        ..=64 => Box::new(SizedProver::<1>::new(root)),
        65..=128 => Box::new(SizedProver::<2>::new(root)),
        129..=256 => Box::new(SizedProver::<4>::new(root)),
        _ => Box::new(SizedProver::<16>::new(root)),
    }
}

/// A prover whose sets of cells have `N` words.
struct SizedProver<const N: usize> {
    numbering: Numbering,
    windows: Windows<N>,
    table: Table<N>,
    /// The nodes of all attempts so far.
    spent_nodes: u64,
}

impl<const N: usize> SizedProver<N> {
    const IS_LARGE_BOARD: bool = N > 2;

    fn new(root: &Position) -> Self {
        let table = Table::new(FIRST_ENTRIES);
        let numbering = Numbering::new(root);
        SizedProver { windows: Windows::new(root, &numbering), numbering, table, spent_nodes: 0 }
    }

    fn grow_table(&mut self, nodes: u64, context: &Context) {
        // Only on a large board do the paths take much, so elsewhere the table has their part too.
        let bytes = if Self::IS_LARGE_BOARD {
            context.budget.bytes / MEMORY_PARTS * (MEMORY_PARTS - 1)
        } else {
            context.budget.bytes
        };
        let entries = nodes.max(self.spent_nodes) / NODES_PER_ENTRY;
        self.table.reserve(entries, bytes, || context.budget.is_over());
    }

    /// Runs `search` on `position` for about `nodes` nodes.
    fn run<T: Send>(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        context: &Context,
        search: RootSearch<N, T>,
    ) -> Result<T, Stopped> {
        self.grow_table(nodes, context);

        let budget = context.budget;
        let threads = if nodes < LEAST_PARALLEL_NODES { 1 } else { context.budget.threads };
        let attempt = Attempt {
            position,
            attacker,
            numbering: &self.numbering,
            windows: &self.windows,
            table: &self.table,
            weights: &WEIGHTS,
            busy: BusyMoves::new(threads),
            budget,
            steps: context.steps,
            checkpoint: context.checkpoint,
            threads,
            nodes,
            stride: if Self::IS_LARGE_BOARD { LARGE_BOARD_STRIDE } else { STRIDE },
            path_bytes: (context.budget.bytes / MEMORY_PARTS / threads).max(LEAST_PATH_BYTES),
        };

        let nodes_before = budget.nodes();
        budget.allow(nodes);
        let result = run_threads(&attempt, search);
        self.spent_nodes += budget.nodes() - nodes_before;
        result
    }
}

impl<const N: usize> Prover for SizedProver<N> {
    fn attempt(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        context: &Context,
    ) -> Result<Decision, Stopped> {
        let verdict = self.run(position, attacker, nodes, context, &maker_maker::search)?;
        let best = verdict.best().map(|cell| self.numbering.cell(cell));
        Ok(Decision { wins: verdict.attacker_wins, best, step: verdict.step })
    }

    fn block(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        context: &Context,
    ) -> Result<Option<Blocked>, Stopped> {
        self.run(position, attacker, nodes, context, &blocking_alone::solve)
    }

    fn rate_answers(
        &mut self,
        position: &Position,
        closer_look: bool,
        context: &Context,
    ) -> Vec<(Cell, Option<f32>)> {
        let rate: RootSearch<N, _> =
            &|worker, root| blocking_alone::rate_answers(worker, root, closer_look);
        self.run(position, position.mover().other(), RATING_NODES, context, rate)
            .unwrap_or_default()
    }

    fn restore(&mut self, verdicts: &[SavedVerdict], context: &Context) {
        self.spent_nodes += LEAST_SAVED_WORK * verdicts.len() as u64;
        self.grow_table(0, context);
        verdicts.iter().for_each(|verdict| self.table.restore(verdict));
    }
}

/// What each thread of an attempt does.
type RootSearch<'s, const N: usize, T> =
    &'s (dyn Fn(&mut Worker<'_, N>, &Node<'_, N>) -> Result<T, Stopped> + Sync);

/// Every thread searches the whole tree. The first that ends, for any reason, stops the others.
fn run_threads<const N: usize, T: Send>(
    attempt: &Attempt<N>,
    search: RootSearch<N, T>,
) -> Result<T, Stopped> {
    let held_by = |owner| attempt.numbering.held_by(attempt.position, owner);
    let stones = [held_by(Some(Player::A)), held_by(Some(Player::B))];
    let [lines_of_a, lines_of_b] = attempt.windows.lines(stones);
    let root = Node {
        lines: [&lines_of_a, &lines_of_b],
        stones,
        empty: held_by(None),
        turn: attempt.position.current_turn(),
        blocking: Blocking::MayHold,
    };

    let search = || {
        let result = search_from_root(attempt, &root, search);
        attempt.budget.allow(0);
        result
    };
    if N == 1 && attempt.threads == 1 && attempt.position.empty_count() <= MOST_CELLS_IN_PLACE {
        return search();
    }
    let results = threads::with_stack(attempt.threads, stack_bytes(N), search);
    results.into_iter().fold(Err(Stopped), Result::or)
}

/// The stack for sets of so many `words`. A game has up to 64 moves for each word, and the frames
/// of a move hold a few sets for each cell: 340 KiB with 16 words. Only what is used takes memory.
fn stack_bytes(words: usize) -> usize {
    const PER_WORD_SQUARED: usize = 3 << 19;
    const LEAST: usize = 16 << 20;

    (PER_WORD_SQUARED * words * words).max(LEAST)
}

/// A thread that was overtaken starts again. The table leads it back to open work at once.
fn search_from_root<const N: usize, T>(
    attempt: &Attempt<N>,
    root: &Node<N>,
    search: RootSearch<N, T>,
) -> Result<T, Stopped> {
    loop {
        let mut worker = Worker::new(attempt);
        let result = search(&mut worker, root);
        if !worker.was_overtaken() {
            return result;
        }
    }
}
