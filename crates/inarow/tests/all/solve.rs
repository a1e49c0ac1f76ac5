//! The exact search, its proofs and `count` against plain minimax and the reference tables.

use crate::naive::{Minimax, Naive, cells, random_position, rules, table};
use inarow::{Limits, StopReason, count};
use inarow::{Outcome, Player, Position, Solution, SolveOptions, Value, solve, verify};
use std::sync::Arc;
use std::time::Duration;

fn proven(position: &Position, configure: impl Fn(&mut SolveOptions)) -> Solution {
    let mut options = SolveOptions::default();
    options.proof = true;
    configure(&mut options);
    let solution = solve(position, &options).unwrap();
    let proof = solution.proof.as_deref().unwrap();
    let verified =
        verify(proof.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{proof:.2000}"));
    assert_eq!((verified.value, verified.turn), (solution.value, solution.turn));
    assert_eq!(Naive::of(&verified.position).cells, Naive::of(position).cells);
    solution
}

fn value_for(player: Player, outcome: Outcome) -> Value {
    match outcome {
        Outcome::Win(winner) if winner == player => Value::Win,
        Outcome::Win(_) => Value::Loss,
        _ => Value::Draw,
    }
}

#[test]
fn every_rule_agrees_with_minimax() {
    let mut random = fastrand::Rng::with_seed(7);
    let specs = "1,1,1 2,2,2 1,9,3 3,3,3 3,4,3 2,6,3 4,4,3 4,4,4 4,5,4 5,5,4 6,6,4 7,7,5 9,9,5 3,4,3,2,1 1,7,3,2,2 4,4,4,2,1 \
                 3,4,4,1,3 5,5,5,3,2 6,6,5,2,1 connect6:8 freestyle:8 standard:1x11 standard:2x7 standard:6 standard:8 \
                 caro-overline:1x11 caro-overline:2x7 caro-overline:9
                 caro:1x11 caro:2x7 caro:7 caro:9 renju:1x11 renju:2x7 renju:6 renju:7 renju:9";
    let mut seen = std::collections::HashMap::new();
    for spec in specs.split_whitespace() {
        for round in 0..25 {
            let position = random_position(rules(spec), 3 + round % 8, &mut random);
            let (naive, mut minimax) = (Naive::of(&position), Minimax::default());
            let solution = proven(&position, |options| options.all = true);
            let expected = value_for(solution.turn, minimax.outcome(&naive));
            let context = format!("{spec} {:?} {} {}", naive.rows(), naive.turn, naive.left);
            assert_eq!(
                (solution.value, solution.at_least, solution.at_most),
                (expected, expected, expected),
                "{context}"
            );
            assert!(solution.options.iter().map(|option| option.0).eq(position.legal_moves()));
            for &(cell, value) in &solution.options {
                assert_eq!(
                    value,
                    value_for(solution.turn, minimax.outcome(&naive.after(cell))),
                    "{context} {cell}"
                );
            }
            assert_eq!(solution.variation.is_empty(), position.turn().is_none());
            let end = solution.variation.iter().fold(naive, |board, &cell| {
                let next = board.after(cell);
                assert_eq!(
                    value_for(solution.turn, minimax.outcome(&next)),
                    expected,
                    "{context} {:?}",
                    solution.variation
                );
                next
            });
            assert!(expected == Value::Draw || end.outcome != Outcome::Pending, "{context}");
            *seen.entry(expected).or_insert(0) += 1;
        }
    }
    assert!(seen.len() == 3 && seen.values().all(|&count| count > 40), "{seen:?}");
}

/// The exact search needs a small part of these nodes. The rest would go to a win that is not there.
#[test]
fn the_search_for_quiet_wins_leaves_a_drawn_board_to_the_exact_one() {
    let solution = proven(&Position::new(rules("7,9,5")), |options| {
        options.limits.threads = 1;
        options.limits.nodes = Some(600_000);
    });
    assert_eq!(solution.value, Value::Draw);
}

/// These are too large for minimax, so the checker is the judge.
#[test]
fn proofs_of_open_positions_verify() {
    let mut random = fastrand::Rng::with_seed(8);
    for (spec, empties) in [
        ("5,5,4", 21),
        ("4,7,4", 22),
        ("6,7,5", 38),
        ("7,7,5", 40),
        ("9,9,6", 55),
        ("12,12,9", 125),
        ("standard:6", 24),
        ("caro:6", 24),
        ("renju:6", 14),
        ("5,5,4,2,1", 20),
    ] {
        for threads in [1, 1, 1, 3] {
            let position = random_position(rules(spec), empties, &mut random);
            assert_ne!(
                proven(&position, |options| options.limits.threads = threads).value,
                Value::Unknown
            );
        }
    }
}

/// Each needs a shortcut of its own: hinges, long lines, bundles, and pairs with no foul.
#[test]
fn large_draws_take_few_nodes() {
    for (spec, nodes) in [
        ("7,8,5", 100_000),
        ("5,11,5", 100_000),
        ("11,11,7", 10_000),
        ("connect6:6", 1000),
        ("renju:5", 1000),
    ] {
        let solution = proven(&Position::new(rules(spec)), |options| {
            (options.limits.threads, options.limits.nodes) = (1, Some(nodes));
        });
        assert_eq!(solution.value, Value::Draw, "{spec}");
    }
}

#[test]
fn the_move_of_a_draw_is_listed_as_one_whatever_the_limit() {
    let solution = proven(&Position::new(rules("7,7,5")), |options| {
        (options.all, options.limits.threads, options.limits.nodes) = (true, 1, Some(3000));
    });
    assert!(solution.options.iter().any(|option| option.1 == Value::Unknown));
    assert!(solution.options.contains(&(solution.best_move().unwrap(), Value::Draw)));
}

#[test]
fn a_pairing_does_not_stop_two_stones_a_turn() {
    assert_eq!(proven(&Position::new(rules("1,7,3,2,2")), |_| {}).value, Value::Win);
}

#[test]
fn limits_give_unknown_with_bounds_and_a_tiny_table_is_only_slower() {
    let mut options = SolveOptions::default();
    options.limits.nodes = Some(1);
    let solution = solve(&Position::new(rules("9,9,5")), &options).unwrap();
    assert_eq!(
        (solution.value, solution.at_least, solution.at_most),
        (Value::Unknown, Value::Draw, Value::Win)
    );
    (options.limits.nodes, options.limits.memory_mib) = (None, 0);
    assert_eq!(solve(&Position::new(rules("5,5,4")), &options).unwrap().value, Value::Draw);
}

#[test]
fn an_unknown_value_names_the_limit_that_was_reached() {
    let stopped_by = |spec: &str, limit: fn(&mut Limits)| {
        let mut options = SolveOptions::default();
        limit(&mut options.limits);
        let solution = solve(&Position::new(rules(spec)), &options).unwrap();
        assert_eq!(solution.value == Value::Unknown, solution.stopped_by.is_some());
        solution.stopped_by
    };
    let stop = |limits: &mut Limits| limits.watch.insert(Arc::default()).stop();

    assert_eq!(stopped_by("3,3,3", |_| {}), None);
    assert_eq!(stopped_by("9,9,5", |limits| limits.nodes = Some(1)), Some(StopReason::Nodes));
    assert_eq!(
        stopped_by("9,9,5", |limits| limits.time = Some(Duration::ZERO)),
        Some(StopReason::Time)
    );
    assert_eq!(stopped_by("9,9,5", stop), Some(StopReason::Requested));
    assert_eq!(
        stopped_by("32,32,20,4,1", |limits| (limits.memory_mib, limits.nodes) = (1, Some(50_000))),
        Some(StopReason::Memory)
    );
}

#[test]
fn the_reference_positions() {
    for row in table("solved.tsv") {
        let mut position = Position::new(rules(&row[0]));
        cells(position.rules(), &row[1]).into_iter().for_each(|cell| position.play(cell).unwrap());
        let solution = proven(&position, |options| options.all = true);
        let best: Vec<_> = solution
            .options
            .iter()
            .filter(|option| option.1 == solution.value)
            .map(|option| option.0)
            .collect();
        let mut expected = cells(position.rules(), &row[3]);
        expected.sort();
        assert_eq!((solution.value.as_str(), &best), (&row[2][..], &expected), "{row:?}");
        assert!(best.contains(&solution.best_move().unwrap()));
    }
}

#[test]
fn the_published_boards_either_way_round() {
    for row in table("published.tsv") {
        let sides: Vec<&str> = row[0].split(',').collect();
        for spec in std::collections::BTreeSet::from([
            row[0].clone(),
            [sides[1], sides[0], sides[2]].join(","),
        ]) {
            assert_eq!(
                proven(&Position::new(rules(&spec)), |options| options.limits.threads = 2)
                    .value
                    .as_str(),
                row[1],
                "{spec}"
            );
        }
    }
}

fn naive_count(board: &Naive, rows: &mut [[u128; 4]]) {
    let Some((row, deeper)) = rows.split_first_mut().filter(|_| board.outcome == Outcome::Pending)
    else {
        return;
    };
    for next in board.empties().into_iter().map(|cell| board.after(cell)) {
        let ends = [Outcome::Win(Player::A), Outcome::Win(Player::B), Outcome::Draw]
            .map(|outcome| u128::from(next.outcome == outcome));
        *row = [row[0] + 1, row[1] + ends[0], row[2] + ends[1], row[3] + ends[2]];
        naive_count(&next, deeper);
    }
}

fn counted(position: &Position, depth: usize, memory: usize) -> Vec<[u128; 4]> {
    count(position, depth, memory)
        .unwrap()
        .iter()
        .map(|count| [count.sequences, count.a_wins, count.b_wins, count.draws])
        .collect()
}

#[test]
fn counts_match_plain_enumeration_in_any_memory() {
    let mut random = fastrand::Rng::with_seed(9);
    for spec in
        ["3,3,3", "2,4,3,2,1", "9,9,4", "renju:7", "renju:9", "caro:8", "standard:17"].repeat(3)
    {
        let position = random_position(rules(spec), 8, &mut random);
        let mut expected = [[0; 4]; 4];
        naive_count(&Naive::of(&position), &mut expected);
        assert_eq!(counted(&position, 4, 1), expected, "{spec}");
        assert_eq!(counted(&position, 4, 0), expected, "{spec}");
    }
}

#[test]
fn the_reference_counts() {
    for rows in table("perft.tsv").chunk_by(|one, other| one[0] == other[0]) {
        let expected: Vec<[u128; 4]> = rows
            .iter()
            .map(|row| [2, 3, 4, 5].map(|column| row[column].parse().unwrap()))
            .collect();
        assert_eq!(
            counted(&Position::new(rules(&rows[0][0])), rows.len(), 1024),
            expected,
            "{}",
            rows[0][0]
        );
    }
}
