//! The solver and the engine on every game of a batch.

use super::lockstep::Batch;
use super::store::{repeated, reserved};
use super::view::Sizes;
use crate::chance;
use crate::solve::advisers;
use hashbrown::HashMap;
use inarow_base::budget::Budget;
use inarow_base::limits::LimitsExt;
use inarow_base::threads;
use inarow_engine::{Engine, EngineExt, Estimate, EstimateOptions};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Outcome, Position, Value};
use inarow_search::solver::{Id, Question, Scope, Solver};
use inarow_search::{Limits, check_size};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What the engine gets for the chances of a position, unless it is given a time or nodes.
const USUAL_NODES: u64 = 1000;

/// The games that differ, and for each game the place of its like among those.
struct Distinct {
    indices: Vec<usize>,
    places: Vec<u32>,
}

/// Finds the values of these positions, and only then their distances.
fn answer(solver: &mut Solver, ids: &BTreeSet<Id>, with_distance: bool, budget: &Budget) {
    let values: Vec<_> = ids.iter().map(|&id| Question::value(id, Scope::All)).collect();
    solver.answer(&values, budget);
    if with_distance {
        solver.answer(&Vec::from_iter(ids.iter().copied().map(Question::distance)), budget);
    }
}

impl Batch {
    /// The value of each game for its side to move; in a finished game, for the side that would be.
    ///
    /// `limits` are for one position, but the batch's threads share their memory. Equal positions and
    /// mirror images are solved once. A value that is not found within them is [`Value::Unknown`].
    pub fn solve(&self, limits: &Limits) -> Result<Vec<Value>, Error> {
        self.solve_each(limits, false, |value, _| value)
    }

    /// Like [`Batch::solve`], and for a win or a loss also the stones until the end, if the winner
    /// hurries and the loser delays. The value is sought first, so a limit may leave just that.
    pub fn distances(&self, limits: &Limits) -> Result<Vec<(Value, Option<u32>)>, Error> {
        self.solve_each(limits, true, |value, distance| (value, distance))
    }

    /// For each game, the value of each action for the side that plays it. The actions of a game share
    /// its `limits`. An action that is not legal has no value, and nor has any in a finished game.
    pub fn solve_actions(&self, limits: &Limits) -> Result<Vec<Option<Value>>, Error> {
        self.solve_each_action(limits, false, |value, _| value)
    }

    /// Like [`Batch::solve_actions`], with the [distances](Batch::distances). They count the action's stone.
    #[expect(clippy::type_complexity)]
    pub fn action_distances(
        &self,
        limits: &Limits,
    ) -> Result<Vec<Option<(Value, Option<u32>)>>, Error> {
        self.solve_each_action(limits, true, |value, distance| (value, distance))
    }

    /// The engine's estimate of the points of each game's side to move, from 0.001 to 0.999. Only a
    /// finished game has 0 or 1. It is NaN where the watch has stopped the work.
    ///
    /// `limits` are for one position, and with neither a time nor nodes it gets 1,000 nodes. By nodes
    /// alone, a chance depends on nothing but its position.
    pub fn chances(&self, limits: &Limits) -> Result<Vec<f32>, Error> {
        // The engine does not rate mirror images quite alike.
        let distinct = self.distinct(false)?;
        let chances = self.with_engines(&distinct, limits, 1, |position, estimate| {
            match (position.outcome(), estimate.lines.first()) {
                (_, Some(line)) => chance::estimated(line.chance) as f32,
                (Outcome::Win(winner), _) => f32::from(winner == position.mover()),
                _ => 0.5,
            }
        });
        self.for_games(&distinct, &chances, f32::NAN)
    }

    /// Like [`Batch::chances`], for each action and the side that plays it. The actions of a game share
    /// its `limits`. An action that is not legal has no chance, and nor has any in a finished game.
    pub fn action_chances(&self, limits: &Limits) -> Result<Vec<Option<f32>>, Error> {
        let distinct = self.distinct(false)?;
        let rows = self.with_engines(&distinct, limits, usize::MAX, |_, estimate| {
            let lines = estimate.lines.iter();
            lines.map(|line| (line.cell, chance::estimated(line.chance) as f32)).collect()
        });
        self.for_actions(&distinct, &rows, f32::NAN)
    }

    fn solve_each<T: Copy + Send>(
        &self,
        limits: &Limits,
        with_distance: bool,
        label: fn(Value, Option<u32>) -> T,
    ) -> Result<Vec<T>, Error> {
        let distinct = self.distinct(true)?;
        let labels = self.with_solvers(&distinct, limits, |solver, budget| {
            answer(solver, &[Id::ROOT].into(), with_distance, budget);
            let root = &solver[Id::ROOT];
            label(root.value(root.position.mover()), root.distance())
        });
        self.for_games(&distinct, &labels, label(Value::Unknown, None))
    }

    fn solve_each_action<T: Copy + Send>(
        &self,
        limits: &Limits,
        with_distance: bool,
        label: fn(Value, Option<u32>) -> T,
    ) -> Result<Vec<Option<T>>, Error> {
        let distinct = self.distinct(false)?;
        let rows = self.with_solvers(&distinct, limits, |solver, budget| {
            let (moves, mover) = (solver.every_move(), solver[Id::ROOT].position.mover());
            answer(solver, &moves.iter().map(|&(_, id)| id).collect(), with_distance, budget);
            let after =
                |id: Id| label(solver[id].value(mover), solver[id].distance().map(|it| it + 1));
            moves.iter().map(|&(cell, id)| (cell, after(id))).collect()
        });
        self.for_actions(&distinct, &rows, label(Value::Unknown, None))
    }

    /// The label of every game, from those of the distinct ones.
    fn for_games<T: Copy>(
        &self,
        distinct: &Distinct,
        labels: &[Option<T>],
        unknown: T,
    ) -> Result<Vec<T>, Error> {
        let mut all = reserved(self.size)?;
        all.extend(distinct.places.iter().map(|&place| labels[place as usize].unwrap_or(unknown)));
        Ok(all)
    }

    /// The label of every action of every game, from those of the moves of the distinct ones.
    fn for_actions<T: Copy>(
        &self,
        Distinct { indices, places }: &Distinct,
        rows: &[Option<Vec<(Cell, T)>>],
        unknown: T,
    ) -> Result<Vec<Option<T>>, Error> {
        let actions = Sizes::of(&self.rules).actions;
        let action = |cell| self.rules.index(cell) % actions;
        let mut all = repeated(None, self.size * actions)?;
        for (&place, labels) in places.iter().zip(all.chunks_mut(actions)) {
            match &rows[place as usize] {
                Some(row) => row.iter().for_each(|&(cell, it)| labels[action(cell)] = Some(it)),
                None => (self.position(indices[place as usize]).legal_moves())
                    .for_each(|cell| labels[action(cell)] = Some(unknown)),
            }
        }
        Ok(all)
    }

    /// Hands `work` a solver whose root is each of these games in turn, and the budget for that game.
    /// Its first root is the empty board, so that one table serves all the games of a thread.
    fn with_solvers<T: Clone + Send>(
        &self,
        Distinct { indices, .. }: &Distinct,
        limits: &Limits,
        work: impl Fn(&mut Solver, &Budget) -> T + Sync,
    ) -> Vec<Option<T>> {
        let new = |limits: &Limits| {
            Solver::new(&Position::new(self.rules), advisers(), Budget::new(limits).bytes)
        };
        self.spread(indices.len(), limits, new, |solver, place, limits| {
            solver.move_on(self.position(indices[place]));
            work(solver, &Budget::new(limits))
        })
    }

    /// Hands `read` each of these games, and a new engine's estimate of so many `lines`.
    fn with_engines<T: Clone + Send>(
        &self,
        Distinct { indices, .. }: &Distinct,
        limits: &Limits,
        lines: usize,
        read: impl Fn(&Position, Estimate) -> T + Sync,
    ) -> Vec<Option<T>> {
        let mut limits = limits.clone();
        if !limits.has_end() {
            limits.nodes = Some(USUAL_NODES);
        }
        let options = EstimateOptions { lines, ..EstimateOptions::default() };
        let rate = |_: &mut (), place: usize, limits: &Limits| {
            let position = self.position(indices[place]);
            let mut engine = Engine::new(Engine::FULL_STRENGTH, 0);
            let estimate = engine.estimate(&position, &options, &Budget::new(limits), |_| {});
            Some(read(&position, estimate.ok()?))
        };
        self.spread(indices.len(), &limits, |_| (), rate).into_iter().map(Option::flatten).collect()
    }

    /// For each game, the action of an [`Engine`] of this `level`, with `limits` for each; 0 in a
    /// finished game. Below full strength, the [seed](Batch::seed) fixes them on any number of threads.
    pub fn engine_actions(
        &mut self,
        level: impl Into<f64>,
        limits: &Limits,
    ) -> Result<Vec<i64>, Error> {
        let level: f64 = level.into();
        check_size(&self.rules)?;
        let (seed, actions) = (self.random.u64(..), Sizes::of(&self.rules).actions);
        let seed_of = |index: usize| fastrand::Rng::with_seed(seed ^ index as u64).u64(..);
        let new = |_: &Limits| Engine::new(level, seed);
        let chosen = self.spread(self.size, limits, new, |engine, index, limits| {
            if level < Engine::FULL_STRENGTH.into() {
                *engine = Engine::new(level, seed_of(index));
            }
            let cell = engine.choose(&self.position(index), limits).ok().flatten();
            cell.map_or(0, |cell| (self.rules.index(cell) % actions) as i64)
        });
        // Where the watch has stopped the work, an action is still to be legal.
        let any = if chosen.contains(&None) { self.random_actions() } else { Vec::new() };
        Ok(chosen.iter().enumerate().map(|(index, it)| it.unwrap_or_else(|| any[index])).collect())
    }

    /// Two keys have 128 bits, as many as those of the searches.
    fn distinct(&self, symmetric: bool) -> Result<Distinct, Error> {
        check_size(&self.rules)?;
        let keys = self.salted_keys(symmetric, 0)?.into_iter().zip(self.salted_keys(symmetric, 1)?);
        let (mut indices, mut places, mut known) =
            (Vec::new(), reserved(self.size)?, HashMap::new());
        for (index, key) in keys.enumerate() {
            places.push(*known.entry(key).or_insert_with(|| {
                indices.push(index);
                indices.len() as u32 - 1
            }));
        }
        Ok(Distinct { indices, places })
    }

    /// Runs `count` jobs on the batch's threads, each of which has a worker and its share of `limits`.
    /// Those that have not begun when the watch is stopped give nothing.
    fn spread<Worker, T: Clone + Send>(
        &self,
        count: usize,
        limits: &Limits,
        new_worker: impl Fn(&Limits) -> Worker + Sync,
        work: impl Fn(&mut Worker, usize, &Limits) -> T + Sync,
    ) -> Vec<Option<T>> {
        /// As much as Python's searches have.
        const STACK_BYTES: usize = 16 << 20;
        let threads = self.threads().min(count);
        let mut share = limits.clone();
        (share.threads, share.memory_mib) = (1, limits.memory_mib.div_ceil(threads.max(1)));

        let next = AtomicUsize::new(0);
        let is_stopped = || limits.watch.as_ref().is_some_and(|watch| watch.is_stopped());
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&job| job < count && !is_stopped());
        let parts = threads::with_stack(threads, STACK_BYTES, || {
            let mut worker = new_worker(&share);
            let jobs = std::iter::from_fn(claim);
            jobs.map(|job| (job, work(&mut worker, job, &share))).collect::<Vec<_>>()
        });

        let mut results = vec![None; count];
        parts.into_iter().flatten().for_each(|(job, result)| results[job] = Some(result));
        results
    }
}
