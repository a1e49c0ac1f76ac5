//! What stops this threat? Each move is asked whether it leaves the opponent a win by threats,
//! or under gravity any win.

use inarow_base::budget::Budget;
use inarow_base::threads;
use inarow_game::prelude::*;
use inarow_game::{Cell, Position};
use inarow_search::solver::{Id, Question, Scope, Solver};

#[derive(Default)]
pub(super) struct Defences {
    pub holding: Vec<Cell>,
    pub unsettled: Vec<Cell>,
}

pub(super) fn find(position: &Position, budget: &Budget) -> Defences {
    let moves: Vec<Cell> = position.legal_moves().collect();
    // A threat search has one thread, so each thread takes some of the moves.
    let (scope, count) = match position.rules().has_gravity() {
        true => (Scope::All, 1),
        false => (Scope::Threats, budget.threads.min(moves.len()).max(1)),
    };
    let shares = (0..count).map(|first| {
        let share = if count == 1 { budget.rest() } else { budget.one_of(count) };
        (moves.iter().copied().skip(first).step_by(count).collect(), share)
    });

    let opponent = position.mover().other();
    let answers = threads::each(shares, |(moves, budget): (Vec<Cell>, Budget)| {
        let mut solver = Solver::new(position, None, budget.bytes).with_openings();
        let ids: Vec<Id> = moves.iter().map(|&cell| solver.after(Id::ROOT, cell)).collect();
        let questions: Vec<_> = ids.iter().map(|&id| Question::win(id, opponent, scope)).collect();
        solver.answer(&questions, &budget);
        let holds = |id| solver[id].has_no_win(opponent, scope);
        let answer = |(&cell, id)| (cell, holds(id), solver[id].winner() == Some(opponent));
        moves.iter().zip(ids).map(answer).collect::<Vec<_>>()
    });

    let (mut answers, mut defences) = (answers.concat(), Defences::default());
    answers.sort_unstable();
    for (cell, holds, loses) in answers {
        match (holds, loses) {
            (true, _) => defences.holding.push(cell),
            (_, true) => {}
            _ => defences.unsettled.push(cell),
        }
    }
    defences
}
