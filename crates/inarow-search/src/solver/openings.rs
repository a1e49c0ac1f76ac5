//! Connect Four's opening table, as one of the solver's searches.

use super::problem::Problem;
use super::question::{Goal, Question};
use super::schedule::Method;
use super::search::Search;
use crate::context::Context;
use crate::gravity::Bounds;
use crate::openings;
use inarow_game::prelude::*;
use inarow_game::{Cell, Value};

pub struct Openings;

impl Search for Openings {
    fn method(&self) -> Method {
        Method::Exact
    }

    fn can_help(&self, problem: &Problem, question: &Question) -> bool {
        match question.goal {
            Goal::Move => openings::best_moves(&problem.position).is_some(),
            _ => !problem.is_solved() && openings::value(&problem.position).is_some(),
        }
    }

    fn attempt(&mut self, problem: &mut Problem, _: &Question, _: u64, _: &Context) {
        let Bounds { least, most } = problem.bounds;
        problem.tighten(match openings::value(&problem.position) {
            Some(Value::Win) => Bounds { least: 1, most },
            Some(Value::Loss) => Bounds { least, most: -1 },
            _ => Bounds::exactly(0),
        });

        // The table has no distances, so of equal moves it takes a win or a block, or else the most central.
        let position = &problem.position;
        let merit = |&cell: &Cell| {
            let wins = problem.sides().map(|player| position.wins_at(cell, player));
            (wins, cell.col.min(position.rules().cols() - 1 - cell.col))
        };
        let best = openings::best_moves(position).into_iter().flatten().max_by_key(merit);
        problem.best = problem.best.or(best);
    }
}
