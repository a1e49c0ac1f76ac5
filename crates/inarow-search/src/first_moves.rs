//! Which first moves win by threats, as questions to the solver.

use crate::solver::{Id, Question, Scope, Solver};
use crate::threat::has_long_turns;
use inarow_base::budget::Budget;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Value};

/// Each legal move of the root, with `Win` if it starts a win within `scope`, and `None` if it does not.
pub fn by_threats(solver: &mut Solver, scope: Scope, budget: &Budget) -> Vec<(Cell, Value)> {
    let position = solver[Id::ROOT].position.clone();
    let attacker = position.mover();
    if solver[Id::ROOT].has_no_win(attacker, scope) {
        return position.legal_moves().map(|cell| (cell, Value::None)).collect();
    }

    // If only the turn in hand has several stones, the manual's VCT is its VCF.
    let is_last_long_turn = position.stones_left() > 1 && position.rules().stones_per_turn() == 1;
    let scope = if is_last_long_turn { Scope::Fours } else { scope };

    let moves = solver.every_move();
    let needs: Vec<_> = moves.iter().map(|&(_, id)| needs(solver, id, attacker, scope)).collect();
    // Most moves threaten nothing, which is quick to find out.
    for stage in 0..2 {
        let is_open = |needs: &&Needs| value(solver, needs, attacker) == Value::Unknown;
        let open = needs.iter().filter(is_open).flatten().flat_map(|stages| &stages[stage]);
        let questions: Vec<Question> =
            open.map(|&(id, scope)| Question::win(id, attacker, scope)).collect();
        solver.answer(&questions, budget);
    }
    let values = needs.iter().map(|needs| value(solver, needs, attacker));
    moves.iter().map(|&(cell, _)| cell).zip(values).collect()
}

/// The wins that make a move a threat, and those that it then needs. `None` if it fails outright.
type Needs = Option<[Vec<(Id, Scope)>; 2]>;

/// For the move that led to `id`.
fn needs(solver: &mut Solver, id: Id, attacker: Player, scope: Scope) -> Needs {
    let position = solver[id].position.clone();
    let Some(passed) = position.null_move() else {
        return (solver[id].winner() == Some(attacker)).then(Default::default);
    };
    if position.mover() == attacker || has_long_turns(&position) {
        return Some([Vec::new(), vec![(id, scope)]]);
    }
    if scope == Scope::Threats {
        return Some([vec![(solver.add(passed), Scope::Fours)], vec![(id, scope)]]);
    }

    // The search for fours starts with the attacker's move, so it is asked after each defence.
    let five_of = |player| position.empty_cells().find(|&cell| position.wins_at(cell, player));
    let five = five_of(attacker).filter(|_| five_of(attacker.other()).is_none())?;
    let defences = position.defences(five).into_iter();
    Some([Vec::new(), defences.map(|cell| (solver.add(position.after(cell)), scope)).collect()])
}

fn value(solver: &Solver, needs: &Needs, attacker: Player) -> Value {
    let Some(stages) = needs else { return Value::None };
    let needs = || stages.iter().flatten();
    if needs().any(|&(id, scope)| solver[id].has_no_win(attacker, scope)) {
        Value::None
    } else if needs().all(|&(id, _)| solver[id].winner() == Some(attacker)) {
        Value::Win
    } else {
        Value::Unknown
    }
}
