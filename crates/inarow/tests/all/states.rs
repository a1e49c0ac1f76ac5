//! `Batch` as a store of states, and its labels, against games that are played one by one.

use crate::naive::rules;
use fastrand::Rng;
use inarow::{
    Batch, Cell, Engine, Game, Limits, Player, Position, SolveOptions, Value, View, solve,
};
use std::collections::HashMap;

const SPECS: [&str; 8] = [
    "tictactoe",
    "3,5,3",
    "2,2,2",
    "3,4,3,2,1",
    "renju:7",
    "caro:7",
    "connect4:4x5",
    "9,8,3+gravity",
];

/// A position after some random moves, fouls among them. It may be finished.
fn played(spec: &str, random: &mut Rng) -> Position {
    let mut position = Position::new(rules(spec));
    for _ in 0..random.u64(..=2 * rules(spec).area()) {
        let cell = random.choice(rules(spec).cells().collect::<Vec<_>>()).unwrap();
        let _ = position.play(position.landing(cell.col).unwrap_or(cell));
    }
    position
}

fn cell_of(position: &Position, action: i64) -> Cell {
    let cols = position.rules().cols();
    let cell = Cell::new(action as u32 / cols, action as u32 % cols);
    position.landing(cell.col).unwrap_or(cell)
}

fn positions(batch: &Batch) -> Vec<Position> {
    (0..batch.size()).map(|index| batch.game(index).unwrap().position().clone()).collect()
}

#[test]
fn games_keep_their_starts_wherever_they_go() {
    let mut random = Rng::with_seed(16);
    for spec in SPECS {
        let starts: Vec<Position> = (0..5).map(|_| played(spec, &mut random)).collect();
        let empty = Position::new(rules(spec));
        // Each batch has a model: for each game, its position and its start.
        let model = |starts: &[Position], size| -> Vec<[Position; 2]> {
            starts.iter().cycle().take(size).map(|it| [it.clone(), it.clone()]).collect()
        };
        let mut all = vec![
            (Batch::new(rules(spec), 70).unwrap(), model(&[empty], 70)),
            (Batch::from_positions(&starts[..1], 3).unwrap(), model(&starts[..1], 3)),
            (Batch::from_positions(&starts, 130).unwrap(), model(&starts, 130)),
        ];
        for _ in 0..60 {
            let (mut source, games) = all[random.usize(..3)].clone();
            let taken: Vec<usize> =
                (0..random.usize(..80)).map(|_| random.usize(..games.len())).collect();
            let part = source.gather(&taken).unwrap();

            let (batch, model) = &mut all[random.usize(..3)];
            if random.u8(..4) == 0 {
                let places: Vec<usize> =
                    taken.iter().map(|_| random.usize(..model.len())).collect();
                batch.scatter(&places, &part).unwrap();
                places.iter().zip(&taken).for_each(|(&to, &from)| model[to] = games[from].clone());
            }
            if random.u8(..4) == 0 {
                *batch = postcard::from_bytes(&postcard::to_allocvec(batch).unwrap()).unwrap();
            }
            let actions = batch.random_actions();
            batch.step(&actions).unwrap();
            for ([now, start], action) in model.iter_mut().zip(actions) {
                match now.turn() {
                    Some(_) => now.play(cell_of(now, action)).unwrap(),
                    None => *now = start.clone(),
                }
            }
            assert!(positions(batch).iter().eq(model.iter().map(|[now, _]| now)), "{spec}");
        }
        for (batch, model) in &mut all {
            batch.reset();
            assert!(positions(batch).iter().eq(model.iter().map(|[_, start]| start)), "{spec}");
        }
    }
}

#[test]
fn an_end_that_the_stones_do_not_show_survives_export_and_storage() {
    let foul = ("renju", "g8 a1 h8 a3 i9 a5 i10 a7 i8");
    let in_mid_turn = ("connect6", "a10 s1 s3 b10 c10 s5 s7 d10 e10 s9 s11 f10");
    for (spec, moves) in [foul, in_mid_turn] {
        let mut last = Position::new(rules(spec));
        moves.split(' ').for_each(|name| last.play(rules(spec).cell(name).unwrap()).unwrap());
        let batch = Batch::from_positions(&[last.clone()], 1).unwrap();
        let stored: Batch = serde_json::from_str(&serde_json::to_string(&batch).unwrap()).unwrap();
        let exported = serde_json::to_string(&stored.game(0).unwrap()).unwrap();
        let exported = serde_json::from_str::<Game>(&exported).unwrap().position().clone();
        assert_eq!(exported, last);
        for other in [stored, Batch::from_positions(&[exported], 1).unwrap()] {
            assert_eq!(other.keys(false), batch.keys(false), "{spec}");
        }
    }
}

#[test]
fn keys_are_equal_for_equal_positions_or_their_images() {
    let mut random = Rng::with_seed(17);
    for spec in ["tictactoe", "2,3,3", "3,3,3,2,1", "3,3,3+gravity"] {
        let games: Vec<Position> = (0..3000).map(|_| played(spec, &mut random)).collect();
        let batch = Batch::from_positions(&games, games.len()).unwrap();
        let cells: Vec<Cell> = rules(spec).cells().collect();
        for (symmetric, count) in [(false, 1), (true, 8)] {
            let least_image = |position: &Position| {
                let image = |origins: &Vec<usize>| -> Vec<Option<Player>> {
                    origins.iter().map(|&at| position.get(cells[at])).collect()
                };
                let least = batch.symmetries().iter().take(count).map(image).min();
                (least, position.turn(), position.stones_left())
            };
            let (mut by_image, mut by_key) = (HashMap::new(), HashMap::new());
            for (position, key) in games.iter().zip(batch.keys(symmetric).unwrap()) {
                let image = least_image(position);
                assert_eq!(*by_image.entry(image.clone()).or_insert(key), key, "{spec}");
                assert_eq!(*by_key.entry(key).or_insert(image.clone()), image, "{spec}");
            }
        }
    }
}

#[test]
fn a_batch_is_rebuilt_from_its_arrays() {
    let mut random = Rng::with_seed(18);
    for spec in SPECS.into_iter().filter(|&spec| spec != "renju:7") {
        let games: Vec<Position> = (0..100).map(|_| played(spec, &mut random)).collect();
        let mut observation = vec![[0; 2]; games.len() * rules(spec).area() as usize];
        let (mut turn, mut left, mut view) = ([0; 100], [0; 100], View::default());
        (view.observation, view.turn, view.left) = (&mut observation, &mut turn, &mut left);
        let batch = Batch::from_positions(&games, games.len()).unwrap();
        batch.observe(view).unwrap();
        for (turn, left) in [(&turn[..], &left[..]), (&[], &[])] {
            let rebuilt = Batch::from_arrays(rules(spec), &observation, turn, left).unwrap();
            assert_eq!(positions(&rebuilt), games, "{spec}");
            assert_eq!(rebuilt.keys(false), batch.keys(false), "{spec}");
        }
    }
}

#[test]
fn labels_are_those_of_solve() {
    let mut random = Rng::with_seed(19);
    for spec in
        ["tictactoe", "4,4,3", "3,4,3,2,1", "renju:5", "standard:6", "caro:6", "connect4:4x5"]
    {
        let is_small = |position: &Position| rules(spec).area() - position.stones() <= 12;
        let games: Vec<Position> = std::iter::repeat_with(|| played(spec, &mut random))
            .filter(is_small)
            .take(60)
            .collect();
        let mut batch = Batch::from_positions(&games, 2 * games.len()).unwrap();
        batch.set_threads(2);
        let values = batch.solve(&Limits::default()).unwrap();
        let by_action = batch.solve_actions(&Limits::default()).unwrap();

        let mut options = SolveOptions::default();
        options.all = true;
        let rows = by_action.chunks(by_action.len() / batch.size());
        for ((position, value), row) in games.iter().cycle().zip(values).zip(rows) {
            let solution = solve(position, &options).unwrap();
            let labelled =
                (0..).zip(row).filter_map(|(action, it)| Some((cell_of(position, action), (*it)?)));
            let mut labelled: Vec<(Cell, Value)> = labelled.collect();
            labelled.sort_by_key(|&(cell, _)| cell);
            assert_eq!((value, labelled), (solution.value, solution.options), "{spec}");
        }
    }
}

#[test]
fn distances_are_those_of_solve() {
    let mut random = Rng::with_seed(21);
    for spec in ["tictactoe", "4,4,3", "3,4,3,2,1", "renju:5", "connect4:4x5"] {
        let is_small = |position: &Position| rules(spec).area() - position.stones() <= 10;
        let games: Vec<Position> = std::iter::repeat_with(|| played(spec, &mut random))
            .filter(is_small)
            .take(40)
            .collect();
        let batch = Batch::from_positions(&games, games.len()).unwrap();
        let labels = batch.distances(&Limits::default()).unwrap();
        let by_action = batch.action_distances(&Limits::default()).unwrap();

        let mut options = SolveOptions::default();
        (options.all, options.distance) = (true, true);
        let rows = by_action.chunks(by_action.len() / batch.size());
        for ((position, label), row) in games.iter().zip(labels).zip(rows) {
            let solution = solve(position, &options).unwrap();
            assert_eq!(label, (solution.value, solution.distance), "{spec}");
            let labelled =
                (0..).zip(row).filter_map(|(action, it)| Some((cell_of(position, action), (*it)?)));
            let expected = solution.options.iter().zip(&solution.distances);
            assert_eq!(
                HashMap::<_, _>::from_iter(labelled),
                expected.map(|(&(cell, value), &distance)| (cell, (value, distance))).collect(),
                "{spec}"
            );
        }
    }
}

#[test]
fn a_chance_depends_only_on_its_position() {
    let mut random = Rng::with_seed(22);
    for spec in ["tictactoe", "renju:7", "3,4,3,2,1", "connect4:4x5"] {
        let games: Vec<Position> = (0..20).map(|_| played(spec, &mut random)).collect();
        let mut batch = Batch::from_positions(&games, games.len()).unwrap();
        batch.set_threads(2);
        let chances = batch.chances(&Limits::default()).unwrap();
        let by_action = batch.action_chances(&Limits::default()).unwrap();

        let rows = by_action.chunks(by_action.len() / batch.size());
        for ((position, chance), row) in games.iter().zip(chances).zip(rows) {
            let alone = Batch::from_positions(std::slice::from_ref(position), 1).unwrap();
            assert_eq!(alone.chances(&Limits::default()).unwrap(), [chance], "{spec}");
            assert_eq!(alone.action_chances(&Limits::default()).unwrap(), row, "{spec}");
            assert_eq!(row.iter().flatten().count(), position.legal_moves().count(), "{spec}");
            let is_estimate = |chance: &f32| 0.0 < *chance && *chance < 1.0;
            assert!(row.iter().flatten().all(is_estimate));
            assert!(position.turn().is_none() || is_estimate(&chance));
        }
    }
}

#[test]
fn engine_actions_follow_the_seed_on_any_threads() {
    let mut random = Rng::with_seed(20);
    let games: Vec<Position> = (0..40).map(|_| played("renju:7", &mut random)).collect();
    let mut limits = Limits::default();
    limits.nodes = Some(100_000);
    let [one, three] = [1, 3].map(|threads| {
        let mut batch = Batch::from_positions(&games, games.len()).unwrap();
        batch.set_threads(threads);
        batch.seed(1);
        batch.engine_actions(Engine::FULL_STRENGTH - 2, &limits).unwrap()
    });
    assert_eq!(one, three);
    for (position, action) in games.iter().zip(one).filter(|(it, _)| it.turn().is_some()) {
        assert!(position.legal_moves().any(|cell| cell == cell_of(position, action)));
    }
}
