//! Connect Four's opening table, against the search that it stands in for.

use crate::naive::rules;
use inarow::{
    AnalyseOptions, Cell, Engine, Game, Limits, Player, Position, SolveOptions, Solver, Value,
    analyse, review, solve,
};
use inarow_game::prelude::*;
use inarow_search::openings;
use std::collections::{HashMap, HashSet};

fn played(columns: &str) -> Game {
    let mut game = Game::new(rules("connect4"));
    for column in columns.chars() {
        game.play(game.position().cell(&column.to_string()).unwrap()).unwrap();
    }
    game
}

/// A random unfinished game of so many stones.
fn random_game(stones: u64, random: &mut fastrand::Rng) -> Position {
    let mut position = Position::new(rules("connect4"));
    while position.stones() < stones {
        let moves = position.legal_moves().filter(|&it| !position.wins_at(it, position.mover()));
        position = position.after(random.choice(moves.collect::<Vec<_>>()).unwrap());
    }
    position
}

fn without_search() -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(1000);
    limits
}

#[test]
fn a_sample_has_the_values_that_the_solver_finds_afresh() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut solver, mut seen) = (Solver::default(), Vec::new());
    for _ in 0..40 {
        let position = random_game(8, &mut random);
        let value = solver.solve(&position, &SolveOptions::default()).unwrap().value;
        assert_eq!(openings::value(&position), Some(value), "{position:?}");
        seen.push(value);
    }
    assert!([Value::Win, Value::Draw, Value::Loss].iter().all(|value| seen.contains(value)));
}

/// Tromp's database of 1995 has the positions of eight stones in which the next move is not forced,
/// one for each pair of mirror images.
#[test]
fn it_has_as_many_wins_draws_and_losses_as_tromps_database() {
    let rules = rules("connect4");
    let mut positions = HashSet::from([Position::new(rules)]);
    for _ in 0..8 {
        let after = |it: &Position| it.legal_moves().map(|cell| it.after(cell)).collect::<Vec<_>>();
        positions = positions.iter().flat_map(after).filter(|it| it.turn().is_some()).collect();
    }

    let mut halves = HashMap::new();
    for position in positions {
        let is_forced = |cell| [Player::A, Player::B].iter().any(|&it| position.wins_at(cell, it));
        let is_mirrored =
            |it: Cell| position.get(it) == position.get(Cell::new(it.row, 6 - it.col));
        if !position.legal_moves().any(is_forced) {
            let count = halves.entry(openings::value(&position).unwrap().as_str()).or_insert(0);
            *count += if rules.cells().all(is_mirrored) { 2 } else { 1 };
        }
    }
    assert_eq!(["win", "draw", "loss"].map(|value| halves[value] / 2), [44_473, 6_449, 16_635]);
}

#[test]
fn each_earlier_position_has_the_value_of_its_best_move() {
    let mut random = fastrand::Rng::with_seed(2);
    for stones in (0..8).flat_map(|stones| [stones; 200]) {
        let position = random_game(stones, &mut random);
        let of_move = |cell| match position.wins_at(cell, position.mover()) {
            true => Value::Win,
            false => openings::value(&position.after(cell)).unwrap().opposite(),
        };
        let values: Vec<Value> = position.legal_moves().map(of_move).collect();
        let best =
            [Value::Win, Value::Draw, Value::Loss].into_iter().find(|it| values.contains(it));
        assert_eq!(openings::value(&position), best, "{position:?}");
    }
    assert_eq!(openings::value(&random_game(9, &mut random)), None);
    assert_eq!(openings::value(&Position::new(rules("connect4:5x7"))), None);
}

#[test]
fn analyse_review_and_play_look_it_up_but_solve_searches() {
    let empty = played("").position().clone();
    let mut options = AnalyseOptions::default();
    (options.lines, options.limits) = (7, without_search());
    let mut lines = analyse(&empty, &options).unwrap().lines;
    lines.sort_by_key(|line| line.cell.col);
    let values: Vec<_> = lines.iter().map(|line| line.value.unwrap().as_str()).collect();
    // As Allen and Allis found in 1988.
    assert_eq!(values, ["loss", "loss", "draw", "win", "draw", "loss", "loss"]);

    let reviewed = review(&played("445"), &without_search()).unwrap();
    assert_eq!((reviewed.mistakes[0].ply, reviewed.unresolved.len()), (3, 0));

    let chosen = Engine::new(Engine::FULL_STRENGTH, 0).choose(&empty, &without_search()).unwrap();
    assert_eq!(chosen.unwrap().col, 3);

    let mut options = SolveOptions::default();
    options.limits = without_search();
    assert_eq!(solve(&empty, &options).unwrap().value, Value::Unknown);
}
