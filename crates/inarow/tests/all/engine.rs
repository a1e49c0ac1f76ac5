//! The engine: perfect on small boards, and legal everywhere.

use crate::naive::{cells, random_position, rules, table};
use inarow::{Cell, Engine, Limits, Outcome, Player, Position};

/// More nodes than any search of these tests needs.
const AMPLE: u64 = 1 << 40;

fn choice(position: &Position, level: impl Into<f64>, seed: u64, nodes: u64) -> Cell {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    let cell = Engine::new(level, seed).choose(position, &limits).unwrap().unwrap();
    assert!(position.legal_moves().any(|legal| legal == cell), "{position:?}");
    cell
}

fn after(position: &Position, cell: Cell) -> Position {
    let mut next = position.clone();
    next.play(cell).unwrap();
    next
}

/// Plays the engine as `side` against the `replies` in each position, and checks every ending.
fn play_out(
    position: &Position,
    side: Player,
    replies: &mut dyn FnMut(&Position) -> Vec<Cell>,
    accepts: &dyn Fn(Outcome) -> bool,
) {
    let moves = match position.turn() {
        None => return assert!(accepts(position.outcome()), "{position:?}"),
        Some(turn) if turn == side => {
            vec![choice(position, Engine::FULL_STRENGTH, 0, AMPLE)]
        }
        Some(_) => replies(position),
    };
    moves.into_iter().for_each(|cell| play_out(&after(position, cell), side, replies, accepts));
}

#[test]
fn it_never_loses_tic_tac_toe() {
    for side in [Player::A, Player::B] {
        let mut every_move = |position: &Position| position.legal_moves().collect();
        play_out(&Position::new(rules("tictactoe")), side, &mut every_move, &|outcome| {
            outcome != Outcome::Win(side.other())
        });
    }
}

#[test]
fn it_converts_the_reference_wins() {
    let mut random = fastrand::Rng::with_seed(15);
    for row in table("solved.tsv").iter().filter(|row| row[2] == "win") {
        let start = cells(rules(&row[0]), &row[1])
            .into_iter()
            .fold(Position::new(rules(&row[0])), |position, cell| after(&position, cell));
        let mut defences = |position: &Position| {
            let stubborn = choice(position, 3, 0, AMPLE);
            vec![stubborn, random.choice(position.legal_moves().collect::<Vec<_>>()).unwrap()]
        };
        let side = start.turn().unwrap();
        play_out(&start, side, &mut defences, &|outcome| outcome == Outcome::Win(side));
    }
}

#[test]
fn every_level_plays_legally_under_every_rule_with_or_without_a_budget() {
    let mut random = fastrand::Rng::with_seed(16);
    for spec in [
        "1,1,1",
        "1,32,5",
        "32,3,5",
        "9,9,4",
        "9,9,12",
        "freestyle:32",
        "standard:10",
        "renju:10",
        "caro:10",
        "caro-overline:10",
        "connect6:10",
        "9,9,5,3,2",
    ] {
        let area = (rules(spec).rows() * rules(spec).cols()) as usize;
        for level in [1.0, 2.5, 3.0, 4.5, 5.0] {
            let mut position = random_position(
                rules(spec),
                area.saturating_sub(random.usize(..30)).max(1),
                &mut random,
            );
            for round in 0..12 {
                if position.turn().is_some() {
                    position = after(&position, choice(&position, level, round, round % 2 * 2000));
                }
            }
        }
    }
}

#[test]
fn a_forbidden_block_is_not_played_and_a_seed_repeats() {
    let rules = rules("renju");
    let position = cells(rules, "h8 g6 f6 g5 f7 g4 h7 g3 g2 a1")
        .into_iter()
        .fold(Position::new(rules), |position, cell| after(&position, cell));
    assert!(position.forbidden().contains(&rules.cell("g7").unwrap()));
    for level in 1..=Engine::FULL_STRENGTH {
        assert_ne!(choice(&position, level, 1, 20_000), rules.cell("g7").unwrap());
    }
    let quiet = after(&Position::new(rules), Cell::new(7, 7));
    for level in 1..Engine::FULL_STRENGTH {
        assert_eq!(choice(&quiet, level, 9, AMPLE), choice(&quiet, level, 9, AMPLE));
    }
}

#[test]
fn a_level_that_searches_varies_its_opening_only_among_moves_that_it_has_searched() {
    let mut position = Position::new(rules("connect4"));
    cells(rules("connect4"), "d1 d2 e1").into_iter().for_each(|cell| position.play(cell).unwrap());
    let blocks = cells(rules("connect4"), "c1 f1");
    assert!((0..12).all(|seed| blocks.contains(&choice(&position, 3.5, seed, AMPLE))));
}

#[test]
fn a_higher_level_beats_a_lower_one_at_five_in_a_row() {
    let mut wins = 0;
    for spec in ["freestyle", "standard", "renju", "caro"] {
        for strong in [Player::A, Player::B] {
            let start = cells(rules(spec), "d3 f4 e6");
            let mut position = start
                .into_iter()
                .fold(Position::new(rules(spec)), |position, cell| after(&position, cell));
            while let Some(turn) = position.turn() {
                let level = if turn == strong { 4 } else { 2 };
                position = after(&position, choice(&position, level, 0, AMPLE));
            }
            wins += u32::from(position.outcome() == Outcome::Win(strong));
        }
    }
    assert!(wins >= 7, "{wins}");
}

/// Only the middle column wins, and solving that takes millions of nodes.
#[test]
fn connect_four_opens_well_with_no_time_to_solve() {
    let start = Position::new(rules("connect4"));
    assert_eq!(choice(&start, Engine::FULL_STRENGTH, 0, 20_000), Cell::new(5, 3));
}
