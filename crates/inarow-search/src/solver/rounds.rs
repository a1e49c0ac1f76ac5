//! The solver: it holds the positions and the searches, and gives the open questions their turns.

use super::distance::Distance;
use super::exact::{Exact, steal_strategy};
use super::gravity::Gravity;
use super::openings::Openings;
use super::problem::Problem;
use super::problems::Problems;
use super::question::{Goal, Id, Question, Scope};
use super::schedule::{self, FIRST_ROUND, Method};
use super::search::Search;
use super::threats::Threats;
use crate::checkpoint::Checkpoint;
use crate::context::Context;
use crate::quiet::{Advisers, QuietSearch};
use inarow_base::budget::Budget;
use inarow_base::platform::Instant;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Position, Value};
use inarow_proof::Steps;
use std::ops::Index;
use std::time::Duration;

/// What one question has had so far.
#[derive(Clone, Copy)]
pub(super) struct Spent {
    goal: Goal,
    scope: Scope,
    /// That of the next round; `None` once it cannot be doubled.
    effort: Option<u64>,
    nodes: u64,
    time: Duration,
}

/// Answers questions about a root position and those that follow from it.
pub struct Solver {
    pub(super) problems: Problems,
    /// For each problem, the questions that have had a round.
    spent: Vec<Vec<Spent>>,
    pub(super) searches: Vec<Box<dyn Search>>,
    pub(super) steps: Steps,
    pub(super) checkpoint: Option<Checkpoint>,
    /// The memory for the searches.
    pub(super) bytes: usize,
    /// Those of the first root, by which the searches share that.
    empty_cells: u64,
    /// The nodes that went to the exact search.
    pub(super) exact_nodes: u64,
}

impl Index<Id> for Solver {
    type Output = Problem;

    fn index(&self, id: Id) -> &Problem {
        &self.problems[id]
    }
}

impl Solver {
    /// A solver for `root`, within `bytes`. With `advisers` it also seeks wins that need quiet moves.
    pub fn new(root: &Position, advisers: Option<Box<dyn Advisers>>, bytes: usize) -> Solver {
        let rules = root.rules();
        let mut searches: Vec<Box<dyn Search>> = Vec::new();
        if rules.has_gravity() {
            searches.push(Box::new(Gravity::new(&rules)));
        } else {
            let theorems = Theorems::of(&rules);
            let most_stones = if theorems.lines_decide() { 2 } else { 1 };
            let has_zones = theorems.threat_zones() && rules.stones_per_turn() <= most_stones;
            let quiet = advisers.filter(|_| has_zones).map(QuietSearch::new);
            searches.push(Box::new(Threats { has_quiet: quiet.is_some() }));
            searches.extend(quiet.map(|quiet| Box::new(quiet) as Box<dyn Search>));
            searches.push(Box::new(Exact::new(root)));
        }
        searches.push(Box::new(Distance::default()));
        let mut solver = Solver {
            problems: Problems::default(),
            spent: Vec::new(),
            searches,
            steps: Steps::off(),
            checkpoint: None,
            bytes,
            empty_cells: root.empty_count(),
            exact_nodes: 0,
        };
        solver.move_on(root.clone());
        solver
    }

    /// The same solver, which looks Connect Four's early positions up. It then has no steps for them.
    pub fn with_openings(mut self) -> Solver {
        self.searches.insert(0, Box::new(Openings));
        self
    }

    /// Like [`Solver::new`], but the solver that is `kept` goes on if its table serves any position of
    /// the game, as it does under gravity.
    pub fn renew<'a>(
        kept: &'a mut Option<Solver>,
        root: &Position,
        advisers: impl FnOnce() -> Option<Box<dyn Advisers>>,
        bytes: usize,
    ) -> &'a mut Solver {
        let rules = root.rules();
        kept.take_if(|solver| !rules.has_gravity() || solver[Id::ROOT].position.rules() != rules);
        if let Some(solver) = kept {
            solver.bytes = bytes;
            solver.move_on(root.clone());
        }
        kept.get_or_insert_with(|| Solver::new(root, advisers(), bytes))
    }

    /// Forgets the positions, but keeps the tables. The new root must follow from the first.
    pub fn move_on(&mut self, root: Position) {
        self.problems.clear();
        self.spent.clear();
        self.problems.add(root, None);
        self.exact_nodes = 0;
        let bytes = self.bytes_for(Method::Exact, Scope::All);
        self.searches.iter_mut().for_each(|search| search.move_on(bytes));
    }

    /// Adds a position that follows from the root in some other way than by a stone, as by a pass.
    pub fn add(&mut self, position: Position) -> Id {
        self.problems.add(position, None)
    }

    /// The position after a stone on `cell`, which is added if it is new.
    pub fn after(&mut self, id: Id, cell: Cell) -> Id {
        self.problems.child(id, cell).unwrap_or_else(|| {
            let child = self.problems.add_child(id, cell);
            if self[child].position.turn().is_none() {
                self.spread(child);
            }
            child
        })
    }

    /// Each legal move of the root with the position after it, which mirror images share.
    pub fn every_move(&mut self) -> Vec<(Cell, Id)> {
        let position = self[Id::ROOT].position.clone();
        let (rules, symmetries) = (position.rules(), keeping(&position));
        let after = |cell| (cell, self.after(Id::ROOT, first_image(&symmetries, &rules, cell)));
        position.legal_moves().map(after).collect()
    }

    /// What is known of the position after `cell`, if that has been added.
    pub fn known_after(&self, id: Id, cell: Cell) -> Option<&Problem> {
        self.problems.child(id, cell).map(|child| &self[child])
    }

    /// The value of a move for the side that plays it.
    pub fn value_of_move(&self, id: Id, cell: Cell) -> Value {
        let mover = self[id].position.mover();
        let of_any_move =
            if self[id].value(mover) == Value::Loss { Value::Loss } else { Value::Unknown };
        self.known_after(id, cell).map_or(of_any_move, |after| after.value(mover))
    }

    /// A move that the search has its hopes on, where nothing is proven.
    pub fn guess(&mut self, id: Id) -> Option<Cell> {
        self.searches.iter_mut().find_map(|search| search.guess(&self.problems[id]))
    }

    /// Works until none of `questions` is open, or the budget is spent. However tight that is, there
    /// is one round.
    pub fn answer(&mut self, questions: &[Question], budget: &Budget) {
        while self.answer_one(questions, budget) && !self.is_over(budget) {}
    }

    /// Like [`Solver::answer`], but returns true as soon as one is answered or given up, as that may
    /// raise others.
    pub fn answer_one(&mut self, questions: &[Question], budget: &Budget) -> bool {
        let open: Vec<&Question> = questions.iter().filter(|it| self.is_open(it)).collect();
        loop {
            // The turn goes to the question that is furthest behind its share.
            let lead = |question: &&&Question| {
                let Spent { nodes, effort, .. } = self.spent(question);
                nodes.saturating_add(effort.unwrap_or(u64::MAX)) / question.priority
            };
            let Some(&question) = open.iter().min_by_key(lead) else { return false };
            self.run_round(question, open.len() == 1, budget);

            if !open.iter().all(|question| self.is_open(question)) {
                return true;
            } else if self.is_over(budget) {
                return false;
            }
        }
    }

    pub fn is_answered(&self, question: &Question) -> bool {
        self[question.id].is_answered(question.goal)
    }

    /// Whether a question has no answer yet, and may still get one.
    pub fn is_open(&self, question: &Question) -> bool {
        let (problem, spent) = (&self[question.id], self.spent(question));
        !problem.is_answered(question.goal)
            && spent.effort.is_some_and(|effort| effort <= question.most_effort)
            && question.most_nodes.is_none_or(|nodes| spent.nodes < nodes)
            && question.most_time.is_none_or(|time| spent.time.is_zero() || spent.time < time)
            && self.searches.iter().any(|search| can_help(&**search, problem, question))
    }

    fn is_over(&self, budget: &Budget) -> bool {
        Context { budget, steps: &self.steps, checkpoint: self.checkpoint.as_ref() }.is_over()
    }

    fn spent(&self, &Question { id, goal, scope, .. }: &Question) -> Spent {
        let mut known = self.spent.get(id.0).into_iter().flatten().copied();
        let none = Spent { goal, scope, effort: Some(FIRST_ROUND), nodes: 0, time: Duration::ZERO };
        known.find(|it| (it.goal, it.scope) == (goal, scope)).unwrap_or(none)
    }

    fn run_round(&mut self, question: &Question, is_alone: bool, budget: &Budget) {
        let mut spent = self.spent(question);
        let mut effort = spent.effort.unwrap_or(u64::MAX);
        if is_alone {
            let alone = schedule::effort_alone(&self[question.id].position, question.scope);
            effort = effort.max(alone.min(question.most_effort));
        }
        let started = question.most_time.map(|_| Instant::now());
        let round = (budget.rest())
            .with_nodes(question.most_nodes.map(|nodes| nodes - spent.nodes))
            .with_time(question.most_time.map(|time| time.saturating_sub(spent.time)));

        self.run_searches(question, effort, &round);
        self.spread(question.id);
        if self.is_answered(question) {
            return;
        }

        // A round that was cut short is repeated.
        if !round.is_over() {
            spent.effort = effort.checked_mul(2);
        }
        spent.nodes += round.nodes();
        spent.time += started.map_or(Duration::ZERO, |started| started.elapsed());
        self.spent.resize(self.spent.len().max(question.id.0 + 1), Vec::new());
        self.spent[question.id.0].retain(|it| (it.goal, it.scope) != (spent.goal, spent.scope));
        self.spent[question.id.0].push(spent);
    }

    fn run_searches(&mut self, question: &Question, effort: u64, round: &Budget) {
        if question.goal == Goal::Value {
            steal_strategy(&mut self.problems[question.id], &self.steps);
        }
        for index in 0..self.searches.len() {
            if !can_help(&*self.searches[index], &self[question.id], question) {
                continue;
            }
            let method = self.searches[index].method();
            let budget = &round.rest().with_bytes(self.bytes_for(method, question.scope));
            let context =
                &Context { budget, steps: &self.steps, checkpoint: self.checkpoint.as_ref() };
            let problem = &mut self.problems[question.id];
            self.searches[index].attempt(problem, question, effort, context);
            problem.save(context);
            if method == Method::Exact {
                self.exact_nodes += budget.nodes();
            }
        }
    }

    pub(super) fn bytes_for(&self, method: Method, scope: Scope) -> usize {
        if self[Id::ROOT].position.rules().has_gravity() {
            // The positions of a proof need as large a table again, and their steps some slack.
            return if self.steps.is_recording() { self.bytes / 8 * 3 } else { self.bytes };
        }
        let has_quiet = self.searches.iter().any(|search| search.method() == Method::Quiet);
        self.bytes / 8 * method.eighths(self.empty_cells, scope, has_quiet)
    }

    /// A certificate needs the root's own step, so with one nothing is inferred upwards.
    pub(super) fn spread(&mut self, id: Id) {
        self.problems.spread(id, !self.steps.is_recording());
    }
}

fn can_help(search: &dyn Search, problem: &Problem, question: &Question) -> bool {
    search.method().suits(&problem.position, question.scope) && search.can_help(problem, question)
}
