//! Exact search: can the attacker force a win?
//!
//! A position is its live lines, each the set of cells that a player still needs. `duel` searches
//! the real game. At each step it first asks `breaker` whether the defender can stop every line
//! without making threats of its own: that game has far stronger shortcuts, and most draws lie in it.

mod breaker;
mod duel;
mod lines;
mod pairing;

use crate::control::{Control, Meter, Stopped};
use crate::table::{Busy, Key, Table};
use inarow_base::bits::Bits;
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::{Cell, Player, Position, Rules};
use inarow_proof::{Kind, Step, Steps, Token};

/// A game may be 1,024 moves long, with sets of 1,024 bits in every frame.
const STACK: usize = 256 << 20;

/// More than a path can take on any board small enough to be searched to the end.
const LEAST_ROOM: usize = 4 << 20;

/// The answer to one question.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub wins: bool,
    /// A move that gets the side to move its way, if any does, or else one that resists.
    pub best: Option<Cell>,
    pub step: Step,
}

/// Answers questions about a root position and those that follow from it, remembering its work.
pub trait Prover: Send {
    /// Searches the unfinished `position` for about `nodes` nodes.
    fn attempt(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        job: &Job,
    ) -> Result<Answer, Stopped>;
}

/// What all attempts share.
pub struct Job<'a> {
    pub control: &'a Control,
    pub steps: &'a Steps,
    pub threads: usize,
    pub table_bytes: usize,
}

/// The prover with the narrowest sets that hold the empty cells of `root`.
pub fn prover(root: &Position) -> Box<dyn Prover> {
    match root.rules().area() - root.stones() {
        ..=64 => Box::new(Exact::<1>::new(root)),
        65..=128 => Box::new(Exact::<2>::new(root)),
        129..=256 => Box::new(Exact::<4>::new(root)),
        _ => Box::new(Exact::<16>::new(root)),
    }
}

struct Exact<const N: usize> {
    rules: Rules,
    /// The root's empty cells. Sets hold indices into this.
    cells: Vec<Cell>,
    /// Each cell's image under each symmetry but the identity, if that is among `cells`.
    mirrors: Vec<Vec<Option<u16>>>,
    table: Table<N>,
    /// The nodes of all attempts, which is about how many entries were stored.
    spent: u64,
}

impl<const N: usize> Exact<N> {
    fn new(root: &Position) -> Self {
        let (rules, cells) = (root.rules(), root.empty_cells().collect::<Vec<_>>());
        let image = |symmetry: Symmetry, cell: Cell| {
            cells.binary_search(&symmetry.apply(&rules, cell)).ok().map(|index| index as u16)
        };
        let mirrors = Symmetry::all(&rules)
            .skip(1)
            .map(|symmetry| cells.iter().map(|&cell| image(symmetry, cell)).collect())
            .collect();
        Exact { rules, cells, mirrors, table: Table::new(256), spent: 0 }
    }

    fn live_lines(&self, position: &Position, player: Player) -> Vec<Bits<N>> {
        let mut live: Vec<Bits<N>> = inarow_game::windows::live(position, player)
            .map(|cells| cells.filter_map(|cell| self.cells.binary_search(&cell).ok()).collect())
            .collect();
        lines::drop_supersets(&mut live);
        live
    }
}

impl<const N: usize> Prover for Exact<N> {
    fn attempt(
        &mut self,
        position: &Position,
        attacker: Player,
        nodes: u64,
        job: &Job,
    ) -> Result<Answer, Stopped> {
        // Only on a large board do the positions being searched take much beside the table.
        let table_bytes = if N > 2 { job.table_bytes / 3 * 2 } else { job.table_bytes };
        self.table.reserve(nodes.max(self.spent) / 2, table_bytes, || job.control.is_over());
        let lines = [Player::A, Player::B].map(|player| self.live_lines(position, player));
        let free = (0..self.cells.len())
            .filter(|&index| position.get(self.cells[index]).is_none())
            .collect();
        // Starting threads costs more than a short attempt does.
        let threads = if nodes < 2000 { 1 } else { job.threads.max(1) };
        let (busy, before) = (Busy::new(threads), job.control.nodes());
        job.control.allow(nodes);
        let work = || {
            let found = loop {
                let meter = job.control.meter(if N > 2 { 4 } else { 64 });
                let mut worker = Worker {
                    exact: &*self,
                    steps: job.steps,
                    busy: &busy,
                    meter,
                    position: position.clone(),
                    attacker,
                    path: Vec::new(),
                    shared: threads > 1,
                    overtaken: false,
                    room: (job.table_bytes / 3 / threads).max(LEAST_ROOM),
                    sets: Vec::new(),
                    orders: Vec::new(),
                    tokens: Vec::new(),
                };
                let found = duel::search(
                    &mut worker,
                    [&lines[0], &lines[1]],
                    free,
                    position.current_turn(),
                );
                if !worker.overtaken {
                    break found;
                }
            };
            job.control.allow(0);
            found
        };
        let found = std::thread::scope(|scope| {
            let spawn = |_| {
                std::thread::Builder::new()
                    .stack_size(STACK / 16 * N)
                    .spawn_scoped(scope, work)
                    .ok()
            };
            let workers: Vec<_> = (0..threads).filter_map(spawn).collect();
            if workers.is_empty() {
                return work();
            }
            let results = workers.into_iter().map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            results.fold(Err(Stopped), Result::or)
        });
        self.spent += job.control.nodes() - before;
        found.map(|found| Answer {
            wins: found.wins,
            best: self.cells.get(usize::from(found.best)).copied(),
            step: found.step,
        })
    }
}

/// A solved position.
#[derive(Clone, Copy, Debug)]
struct Found<const N: usize> {
    /// Whether the attacker wins.
    wins: bool,
    /// Whether `zone` is meaningful.
    zoned: bool,
    /// All the cells that the side that gets its way ever needs: it would still do so if the other
    /// side had every cell outside them.
    zone: Bits<N>,
    best: u16,
    step: Step,
}

/// The table's note that the quick tests settle nothing.
const OPEN: u64 = 4;
const NO_MOVE: u16 = 0xfff;

impl<const N: usize> Found<N> {
    #[inline(always)]
    fn pack(&self) -> u64 {
        u64::from(self.step.0) << 16
            | u64::from(self.best) << 4
            | u64::from(self.zoned) << 1
            | u64::from(self.wins)
    }

    #[inline(always)]
    fn unpack((data, zone): (u64, Bits<N>)) -> Self {
        Found {
            wins: data & 1 != 0,
            zoned: data & 2 != 0,
            zone,
            best: (data >> 4) as u16 & 0xfff,
            step: Step((data >> 16) as u32),
        }
    }
}

/// One thread's search.
struct Worker<'a, const N: usize> {
    exact: &'a Exact<N>,
    steps: &'a Steps,
    busy: &'a Busy,
    meter: Meter<'a>,
    /// Kept up to date only under rules that lines alone do not capture.
    position: Position,
    attacker: Player,
    /// The keys of the positions being searched.
    path: Vec<Key>,
    /// Whether other threads search too.
    shared: bool,
    overtaken: bool,
    /// The bytes that the positions being searched may still take.
    room: usize,
    /// Spare buffers.
    sets: Vec<Vec<Bits<N>>>,
    orders: Vec<Vec<u32>>,
    /// The arguments of the proof steps being built, as a stack.
    tokens: Vec<Token>,
}

impl<const N: usize> Worker<'_, N> {
    /// Counts a node. If another thread has solved a position that this one is still inside, it gives
    /// up, to start again from the root: the table leads it back to open work at once.
    #[inline(always)]
    fn tick(&mut self) -> Result<(), Stopped> {
        if self.shared && self.meter.nodes % 128 == 127 {
            self.overtaken = self
                .path
                .iter()
                .any(|&key| self.exact.table.get(key).is_some_and(|(data, _)| data != OPEN));
        }
        if self.overtaken { Err(Stopped) } else { self.meter.tick() }
    }

    /// Takes the memory of a position with so many lines, and returns how much to give back to `room`.
    /// An attempt that goes deeper than its memory allows ends there.
    #[inline(always)]
    fn take_room(&mut self, lines: usize) -> Result<usize, Stopped> {
        let bytes = lines * size_of::<Bits<N>>() + size_of::<lines::Survey<N>>();
        self.room = self.room.checked_sub(bytes).ok_or(Stopped)?;
        Ok(bytes)
    }

    #[inline(always)]
    fn note_cell(&mut self, cell: usize) {
        if self.steps.is_recording() {
            self.tokens.push(Token::Cell(self.exact.cells[cell]));
        }
    }

    #[inline(always)]
    fn note_step(&mut self, step: Step) {
        if self.steps.is_recording() {
            self.tokens.push(Token::Step(step));
        }
    }

    /// Makes a step of the tokens from `start` on.
    #[inline(always)]
    fn close(&mut self, kind: Kind, start: usize) -> Step {
        let step = self.steps.add(kind, &self.tokens[start..]);
        self.tokens.truncate(start);
        step
    }

    /// A step of an optional cell and the step that follows.
    #[inline(always)]
    fn link(&mut self, kind: Kind, cell: Option<usize>, next: Step) -> Step {
        let start = self.tokens.len();
        cell.inspect(|&cell| self.note_cell(cell));
        self.note_step(next);
        self.close(kind, start)
    }

    /// The symmetries, as bits, that map each of `families` to itself. `cells` is their union.
    #[inline(always)]
    fn symmetries(&self, cells: Bits<N>, families: &[&[Bits<N>]]) -> u64 {
        let mut kept = 0;
        for (index, mirror) in self.exact.mirrors.iter().enumerate() {
            if { cells }.all(|cell| mirror[cell].is_some_and(|image| cells.has(image.into())))
                && families
                    .iter()
                    .all(|sets| sets.iter().all(|&set| sets.contains(&self.image(index, set))))
            {
                kept |= 1 << index;
            }
        }
        kept
    }

    fn image(&self, symmetry: usize, set: Bits<N>) -> Bits<N> {
        set.filter_map(|cell| self.exact.mirrors[symmetry][cell].map(usize::from)).collect()
    }
}
