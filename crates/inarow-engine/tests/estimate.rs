//! The engine's estimates: their shape under every rule, and their limits.

use inarow_base::budget::Budget;
use inarow_engine::{Engine, EngineExt, Estimate, EstimateOptions, ForcedEnd};
use inarow_game::{Cell, Position, Rules};
use inarow_search::{Limits, Watch};
use std::sync::Arc;

const QUIET: &str = "h8 i9 j8 i8 i7 g9";

fn position(spec: &str, moves: &str) -> Position {
    let rules: Rules = spec.parse().unwrap();
    let mut position = Position::new(rules);
    for name in moves.split_whitespace() {
        position.play(rules.cell(name).unwrap()).unwrap();
    }
    position
}

fn asking(lines: usize) -> EstimateOptions {
    EstimateOptions { lines, ..EstimateOptions::default() }
}

fn budget(nodes: u64) -> Budget<'static> {
    Budget::new(&Limits::default()).with_nodes(nodes)
}

fn engine() -> Engine {
    Engine::new(Engine::FULL_STRENGTH, 0)
}

fn estimate(position: &Position, options: &EstimateOptions, nodes: u64) -> Estimate {
    engine().estimate(position, options, &budget(nodes), |_| {}).unwrap()
}

fn check_lines(position: &Position, estimate: &Estimate, asked: usize) {
    assert_eq!(estimate.lines.len(), position.legal_moves().count().min(asked), "{position:?}");
    assert!(estimate.lines.is_sorted_by(|one, next| one.chance >= next.chance), "{estimate:?}");

    for (rank, line) in estimate.lines.iter().enumerate() {
        assert!((0.0..=1.0).contains(&line.chance));
        assert_eq!(line.variation[0], line.cell);
        assert!(estimate.lines[..rank].iter().all(|better| better.cell != line.cell));

        let mut position = position.clone();
        for &cell in &line.variation {
            assert!(position.legal_moves().any(|legal| legal == cell), "{position:?} {line:?}");
            position.play(cell).unwrap();
        }
    }
}

#[test]
fn every_position_of_a_random_game_gets_distinct_legal_lines() {
    let mut random = fastrand::Rng::with_seed(1);
    let fives = ["freestyle:7", "standard:7", "renju:7", "renju:10", "caro:7", "1,32,5", "4,4,5"];
    let others = ["tictactoe", "1,1,1", "7,7,4", "connect6:9", "9,9,5,3,2", "4,4,9", "6,6,3,9,9"];
    let mut engine = engine();
    for spec in fives.into_iter().chain(others).flat_map(|spec| [spec; 3]) {
        let mut position = position(spec, "");
        loop {
            let options = asking([1, 3, 2000][random.usize(..3)]);
            let mut budget = budget(random.u64(..4000));
            budget.threads = random.usize(1..3);
            let estimate = engine.estimate(&position, &options, &budget, |_| {}).unwrap();
            check_lines(&position, &estimate, options.lines);

            let Some(cell) = random.choice(position.legal_moves().collect::<Vec<_>>()) else {
                break;
            };
            position.play(cell).unwrap();
        }
    }
}

#[test]
fn forced_ends_are_seen_under_the_true_rules() {
    let first = |spec: &str, moves: &str| {
        estimate(&position(spec, moves), &asking(1), 5000).lines.remove(0)
    };
    let open_three = "h8 a1 i8 a3 j8 a5";
    assert_eq!(first("freestyle", open_three).forced, Some(ForcedEnd::Win(3)));
    assert_eq!(first("renju", &format!("{open_three} k8")).forced, Some(ForcedEnd::Loss(2)));
    assert_eq!(first("connect6", "j10 a1 a3 k10 l10 a5 a7 m10 s1 c1 c3").chance, 1.0);

    // The gap makes six.
    let overline = "d8 c8 e8 j8 f8 a5 h8 a1 i8 o1";
    assert_eq!(first("freestyle", overline).forced, Some(ForcedEnd::Win(1)));
    assert_ne!(first("standard", overline).forced, Some(ForcedEnd::Win(1)));

    // White's stone on k8 closes the five that f8 would make.
    let closable = "g8 e8 h8 a1 i8 a3 j8";
    assert_eq!(first("standard", closable).forced, Some(ForcedEnd::Loss(2)));
    assert_eq!(first("caro", closable).forced, None);
}

#[test]
fn only_the_legal_ones_of_the_given_moves_are_ranked() {
    let position = position("standard", QUIET);
    let cell = |name| position.rules().cell(name).unwrap();
    let mut options = asking(5);
    options.moves = Some(vec![cell("a1"), cell("h8"), cell("h9"), cell("h9"), Cell::new(99, 99)]);
    let ranked: Vec<Cell> =
        estimate(&position, &options, 5000).lines.iter().map(|line| line.cell).collect();
    assert_eq!(ranked, [cell("h9"), cell("a1")]);

    options.moves = Some(Vec::new());
    assert!(estimate(&position, &options, 5000).lines.is_empty());
}

#[test]
fn nodes_are_kept_to_and_repeat() {
    for spec in ["renju", "connect6", "freestyle:32", "connect6:32"] {
        let position = position(spec, QUIET);
        let [one, again] = [(); 2].map(|()| estimate(&position, &asking(2), 10_000));
        assert!(one.nodes <= 10_500, "{one:?}");
        assert_eq!((one.lines, one.nodes), (again.lines, again.nodes));
    }
}

#[test]
fn a_watch_stops_the_search_and_counts_its_nodes() {
    let watch = Arc::new(Watch::default());
    let mut limits = Limits::default();
    limits.watch = Some(Arc::clone(&watch));
    let stop_at_three = |so_far: &Estimate| {
        if so_far.depth == 3 {
            watch.stop();
        }
    };
    let estimate = engine()
        .estimate(&position("caro", QUIET), &asking(1), &Budget::new(&limits), stop_at_three)
        .unwrap();
    assert_eq!((estimate.depth, estimate.nodes), (3, watch.nodes()));
}

#[test]
fn what_was_learnt_shortens_the_next_search_until_it_is_forgotten() {
    let options = EstimateOptions { depth: Some(9), ..asking(1) };
    // One search may well grow, as the table leads it to deeper lines.
    let (mut firsts, mut seconds) = (0, 0);
    for spec in ["freestyle", "standard", "renju", "caro", "connect6"] {
        let position = position(spec, QUIET);
        let nodes = |engine: &mut Engine| {
            engine.estimate(&position, &options, &budget(u64::MAX), |_| {}).unwrap().nodes
        };

        let mut engine = engine();
        let first = nodes(&mut engine);
        firsts += first;
        seconds += nodes(&mut engine);
        engine.forget();
        assert_eq!(nodes(&mut engine), first);
    }
    assert!(seconds < firsts, "{seconds} {firsts}");
}

#[test]
fn an_engine_can_be_shared_and_copied() {
    fn is_plain<T: Clone + std::fmt::Debug + Send + Sync + std::panic::UnwindSafe>(_: T) {}
    is_plain(engine());
    assert!(
        engine().estimate(&position("freestyle:33", ""), &asking(1), &budget(1), |_| {}).is_err()
    );
}
