//! `analyse` against plain minimax, and against the searches that it rests on.

use crate::naive::{Minimax, Naive, cells, random_position, rules};
use inarow::{
    AnalyseOptions, Analysis, Cell, Outcome, Position, SolveOptions, Threats, Value, analyse, solve,
};

fn analysed(position: &Position, nodes: u64, set: impl FnOnce(&mut AnalyseOptions)) -> Analysis {
    let mut options = AnalyseOptions::default();
    options.limits.nodes = Some(nodes);
    options.limits.memory_mib = 16;
    set(&mut options);
    analyse(position, &options).unwrap()
}

fn played(spec: &str, moves: &str) -> Position {
    let mut position = Position::new(rules(spec));
    cells(rules(spec), moves).into_iter().for_each(|cell| position.play(cell).unwrap());
    position
}

#[test]
fn a_draw_has_a_chance_where_a_network_knows_it_and_nothing_is_proven() {
    let draw = |spec, moves| analysed(&played(spec, moves), 2000, |_| {}).draw;
    let [caro, freestyle] = ["caro", "freestyle"].map(|spec| draw(spec, "h8 i9").unwrap());
    assert!(0.0 < freestyle && freestyle + 0.2 < caro && caro < 1.0, "{freestyle} {caro}");
    assert!(draw("freestyle", "h8 g8 i8 g9 j8 i9 k8").is_some(), "a four is blocked first");
    let won = draw("freestyle", "h8 a1 i8 a3 j8 a5");
    assert_eq!([won, draw("15,15,6", "h8"), draw("renju:6", "c3")], [None; 3]);
}

#[test]
fn proven_values_are_those_of_minimax_and_the_best_moves_come_first() {
    let mut random = fastrand::Rng::with_seed(1);
    for spec in ["3,3,3", "4,4,3", "4,4,4,2,1", "standard:6", "renju:6", "caro:6"].repeat(12) {
        let position = random_position(rules(spec), 7, &mut random);
        let (board, mut minimax) = (Naive::of(&position), Minimax::default());
        let mut points = |board: &Naive, mover| match minimax.outcome(board) {
            Outcome::Win(winner) => f64::from(winner == mover),
            _ => 0.5,
        };
        let mut all: Vec<f64> =
            position.legal_moves().map(|cell| points(&board.after(cell), board.turn)).collect();
        all.sort_by(|one, other| other.total_cmp(one));

        let lines = analysed(&position, 1_000_000, |_| {}).lines;
        assert_eq!(
            lines.iter().map(|line| line.chance).collect::<Vec<_>>(),
            all[..all.len().min(3)]
        );
        for line in lines {
            assert!(line.value.is_some() && line.variation[0] == line.cell);
            let mut later = board.clone();
            for cell in line.variation {
                later.play(cell);
                assert_eq!(points(&later, board.turn), line.chance, "{spec} {:?}", board.rows());
            }
        }
    }
}

#[test]
fn an_estimate_is_no_value_and_is_the_same_on_every_run() {
    for (spec, moves) in [("renju", "h8 i9 j8"), ("connect6", "j10 i9"), ("caro:32", "p16")] {
        let position = played(spec, moves);
        let [one, other] =
            [(); 2].map(|()| analysed(&position, 10_000, |options| options.lines = 4));
        assert_eq!((&one.lines, one.nodes), (&other.lines, other.nodes));
        assert_eq!(one.lines.len(), 4);
        assert!(one.lines.is_sorted_by(|better, worse| better.chance >= worse.chance));
        assert!(
            one.lines
                .iter()
                .all(|line| line.value.is_none() && line.chance > 0.0 && line.chance < 1.0)
        );
    }
}

#[test]
fn wins_and_losses_by_threats_are_proven_on_a_large_board() {
    let attack = played("freestyle", "h8 a1 i8 a3 j8 a5");
    let best = &analysed(&attack, 100_000, |_| {}).lines[0];
    let mut end = attack.clone();
    best.variation.iter().for_each(|&cell| end.play(cell).unwrap());
    assert_eq!(
        (best.value, end.outcome()),
        (Some(Value::Win), Outcome::Win(attack.turn().unwrap()))
    );

    let others = analysed(&attack, 100_000, |options| options.excluded = vec![best.cell]).lines;
    assert!(others.iter().all(|line| line.cell != best.cell));

    let lost = analysed(&played("freestyle", "h8 a1 i8 a3 j8 a5 k8"), 100_000, |_| {});
    assert_eq!(
        lost.lines.iter().map(|line| line.value).collect::<Vec<_>>(),
        [Some(Value::Loss); 3]
    );
    assert!(analysed(&end, 100, |_| {}).lines.is_empty());
}

#[test]
fn defences_are_the_moves_that_leave_no_win_by_threats() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut mixed, mut complete) = (0, 0);
    for spec in ["6,6,4", "renju:7", "caro:7", "standard:7"].repeat(10) {
        let position = random_position(rules(spec), 18, &mut random);
        let holds = |&cell: &Cell| {
            let (mut after, mut options) = (position.clone(), SolveOptions::default());
            after.play(cell).unwrap();
            options.threats = Some(Threats::Vct);
            solve(&after, &options).unwrap().value == Value::None
        };
        let expected: Vec<Cell> = position.legal_moves().filter(holds).collect();
        mixed += usize::from((1..position.legal_moves().count()).contains(&expected.len()));

        let threads = random.usize(1..4);
        let ask = |options: &mut AnalyseOptions| {
            options.defences = true;
            options.depth = Some(1);
            options.limits.threads = threads;
        };
        for nodes in [300, 100_000] {
            let found = analysed(&position, nodes, ask);
            let (proven, open) = (found.defences.unwrap(), found.unsettled.unwrap());
            assert!(proven.iter().all(|cell| expected.contains(cell)));
            assert!(expected.iter().all(|cell| proven.contains(cell) != open.contains(cell)));
            complete += usize::from(nodes > 300 && open.is_empty());
        }
    }
    assert!(complete > 25, "{complete}");
    assert!(mixed > 5, "{mixed}");
}

#[test]
fn a_move_that_cannot_be_solved_hides_none_that_loses_at_once() {
    let rules = rules("renju");
    let (a, b) = (crate::naive::cells(rules, "h8 h7 h6"), crate::naive::cells(rules, "a15 a13"));
    let position = Position::setup(rules, &a, &b, None).unwrap();
    let lines = analysed(&position, 100_000, |options| options.lines = 6).lines;
    assert!(lines[2..].iter().all(|line| line.value == Some(Value::Loss)), "{lines:?}");
}

#[test]
fn a_win_at_once_comes_before_a_slower_one() {
    let cases = [
        ("freestyle", "h8 g8 i8 a1 j8 a3 k8 a5 h9 o1 i9 o3 j9 o5"),
        ("connect4", "d1 c1 e1 c2 f1 a1 d2 a2 e2 a3"),
    ];
    for (spec, moves) in cases {
        let position = played(spec, moves);
        for (lines, nodes) in [(1, 1), (1, 100_000), (5, 100_000)] {
            let best = &analysed(&position, nodes, |options| options.lines = lines).lines[0];
            let mut after = position.clone();
            after.play(best.cell).unwrap();
            assert_eq!((after.turn(), best.value), (None, Some(Value::Win)), "{spec}");
        }
    }
}

#[test]
fn the_first_line_is_no_move_that_a_short_search_refutes_while_another_holds() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut with_losing_moves = 0;
    for _ in 0..12 {
        let position = random_position(rules("9,9,5"), 60, &mut random);
        let loses = |cell: Cell| {
            let (mut after, mut options) = (position.clone(), SolveOptions::default());
            after.play(cell).unwrap();
            options.limits.nodes = Some(2000);
            solve(&after, &options).unwrap().value == Value::Win
        };
        let shallow = |options: &mut AnalyseOptions| (options.lines, options.depth) = (1, Some(1));
        let Some(best) = analysed(&position, 300_000, shallow).lines.pop() else { continue };
        with_losing_moves += usize::from(position.legal_moves().any(loses));
        assert!(!loses(best.cell) || best.value == Some(Value::Loss), "{position:?} {best:?}");
    }
    assert!(with_losing_moves > 2, "{with_losing_moves}");
}
