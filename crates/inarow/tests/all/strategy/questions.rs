//! What a strategy says of a game, and which games it refuses.

use super::opponents::*;
use crate::naive::{Distances, Minimax, Naive};
use inarow::{AnalyseOptions, ErrorKind, Game, Outcome, Player, Position, Strategy, Value};

const FORK: &str = "3,3,3 | a1 a2 b1 | b2 c2 | B 1 | loss";

#[track_caller]
fn assert_refused(strategy: &Strategy, game: &Game, kind: ErrorKind, why: &str) {
    let error = strategy.choose(game).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(why), "{error}");
}

#[test]
fn a_game_must_lead_from_the_proof_by_its_own_moves() {
    let fork = written(FORK, "play c1 0; block a3 1; wins A 2");
    let strategy = Strategy::read(fork.as_bytes()).unwrap();
    let after = |moves: &str| game("3,3,3", &format!("a1 b2 a2 c2 b1 {moves}"));
    for (defence, answer) in [("a3", "c1"), ("c3", "a3"), ("pass", "a3")] {
        let game = after(defence);
        assert_eq!(strategy.choose(&game).unwrap(), game.position().cell(answer).unwrap());
    }
    assert_refused(&strategy, &after(""), ErrorKind::OutOfTurn, "only the winner's moves");
    assert_refused(&strategy, &after("a3 c1"), ErrorKind::AfterEnd, "over");
    assert_refused(
        &strategy,
        &after("a3 b3 c3"),
        ErrorKind::Unreachable,
        "move 7: the proof plays c1",
    );
    assert_refused(
        &strategy,
        &game("3,3,3", "a1 b2"),
        ErrorKind::Unreachable,
        "does not pass through",
    );
    assert_refused(&strategy, &game("3,4,3", ""), ErrorKind::Unreachable, "the game is 3,4,3");
}

#[test]
fn a_draw_by_stealing_is_the_second_players() {
    let strategy = strategy("3,3,3", "");
    assert_eq!(sides(&strategy).collect::<Vec<_>>(), [Player::B]);
    assert_refused(&strategy, &game("3,3,3", ""), ErrorKind::OutOfTurn, "the second player's");
    assert!(strategy.defences(&game("3,3,3", "")).is_err());
}

#[test]
fn a_small_forgery_is_refused_at_once_and_a_large_one_where_it_fails() {
    let forged = written(FORK, "play c3 0; block a3 1; wins A 2");
    assert_eq!(Strategy::read(forged.as_bytes()).err().unwrap().kind(), ErrorKind::Proof);

    let padded = forged.replace("wins", &("steal\n".repeat(250_000) + "wins"));
    let strategy = Strategy::read(padded.as_bytes()).unwrap();
    assert!(!strategy.is_verified());
    let game = game("3,3,3", "a1 b2 a2 c2 b1 a3");
    assert_refused(
        &strategy,
        &game,
        ErrorKind::Proof,
        "step 1 fails: after c3, the game is not over",
    );
}

#[test]
fn no_defence_holds_out_longer_than_it_is_said_to_and_the_first_is_the_longest() {
    let strategy = strategy("3,4,3", "");
    let mut game = game("3,4,3", "");
    game.play(strategy.choose(&game).unwrap()).unwrap();
    let defences = strategy.defences(&game).unwrap();
    assert_eq!(defences.len(), 11);
    assert!(defences.is_sorted_by(|one, other| one.length >= other.length));
    assert_eq!(defences[0].length, strategy.length(&game).unwrap());

    let mut minimax = Distances::default();
    for defence in defences {
        game.play(defence.cell).unwrap();
        assert_eq!(defence.answer, strategy.choose(&game).ok());
        let (_, shortest) = minimax.end(&Naive::of(game.position()));
        let line = strategy.variation(&game).unwrap().len() as u32;
        assert!(shortest <= line && line.div_ceil(2) <= defence.length, "{defence:?}");
        game.undo();
    }
}

#[test]
fn an_analysis_starts_with_the_proof_in_any_order_of_moves() {
    let strategy = strategy("5,6,4", "");
    let mut game = game("5,6,4", "");
    let mut options = AnalyseOptions::default();
    (options.lines, options.limits.nodes) = (1, Some(1000));
    for cell in strategy.variation(&game).unwrap() {
        let position = game.position();
        let [a, b] = [Player::A, Player::B].map(|side| position.stones_of(side));
        let diagram = Position::setup(position.rules(), &a, &b, None).unwrap();
        let value = if position.turn() == Some(Player::A) { Value::Win } else { Value::Loss };
        for asked in [game.clone(), diagram.into()] {
            let analysis = strategy.analyse(&asked, &options).unwrap();
            assert_eq!((analysis.lines[0].value, analysis.nodes), (Some(value), 0));
            let mut end = asked.clone();
            analysis.lines[0].variation.iter().for_each(|&cell| end.play(cell).unwrap());
            assert_eq!(end.position().outcome(), Outcome::Win(Player::A));
        }
        assert_eq!(strategy.analyse(&game, &options).unwrap().lines[0].cell, cell);
        game.play(cell).unwrap();
    }
}

#[test]
fn a_move_that_keeps_a_draw_has_its_true_value() {
    let strategy = strategy("3,3,3", "");
    let (mut minimax, mut values) = (Minimax::default(), Vec::new());
    let mut game = game("3,3,3", "a2");
    game.play(strategy.choose(&game).unwrap()).unwrap();
    for cell in game.position().legal_moves().collect::<Vec<_>>() {
        game.play(cell).unwrap();
        let lines = strategy.analyse(&game, &AnalyseOptions::default()).unwrap().lines;
        assert_eq!((lines.len(), lines[0].cell), (3, strategy.choose(&game).unwrap()));
        let outcome = minimax.outcome(&Naive::of(game.position()).after(lines[0].cell));
        let value = if outcome == Outcome::Draw { Value::Draw } else { Value::Win };
        assert_eq!(lines[0].value, Some(value));
        values.push(value);
        game.undo();
    }
    assert!(values.contains(&Value::Draw) && values.contains(&Value::Win));
}
