//! Reviews against minimax and the naive referee.

use crate::naive::{Minimax, Naive, cells, rules};
use inarow::{
    Cell, Engine, Game, Limits, MistakeKind, Outcome, Player, Record, RemarkKind, Review, Rules,
    SolveOptions, Threats, Value, review, solve,
};

fn with_nodes(nodes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    limits
}

fn game_of(spec: &str, moves: &str) -> Game {
    let mut game = Game::new(rules(spec));
    cells(rules(spec), moves).into_iter().for_each(|cell| game.play(cell).unwrap());
    game
}

fn points(outcome: Outcome, player: Player) -> f64 {
    match outcome {
        Outcome::Win(winner) => f64::from(winner == player),
        _ => 0.5,
    }
}

#[test]
fn reviews_of_small_games_match_minimax() {
    let mut random = fastrand::Rng::with_seed(13);
    for spec in ["3,3,3", "3,4,3", "3,4,3,2,1"] {
        let mut minimax = Minimax::default();
        for _ in 0..40 {
            let (mut game, mut board) = (Game::new(rules(spec)), Naive::new(rules(spec)));
            let (mut values, mut expected) = (vec![minimax.outcome(&board)], Vec::new());
            while board.outcome == Outcome::Pending {
                let (cell, player) = (random.choice(board.empties()).unwrap(), board.turn);
                let before = values[values.len() - 1];
                let mut better = board.empties();
                better.retain(|&other| minimax.outcome(&board.after(other)) == before);

                game.play(cell).unwrap();
                board.play(cell);
                let after = minimax.outcome(&board);
                for (kind, applies) in [
                    (MistakeKind::MissedWin, before == Outcome::Win(player)),
                    (MistakeKind::AllowedWin, after == Outcome::Win(player.other())),
                ] {
                    if applies && before != after {
                        expected.push((values.len(), kind, true, better.clone()));
                    }
                }
                values.push(after);
            }

            let mut review = review(&game, &with_nodes(u64::MAX)).unwrap();
            let found = review.mistakes.drain(..).map(|mut mistake| {
                mistake.better.sort();
                (mistake.ply, mistake.kind, mistake.exact, mistake.better)
            });
            assert_eq!(found.collect::<Vec<_>>(), expected);

            let won_from =
                values.iter().rposition(|&value| value != board.outcome).map_or(1, |last| last + 2);
            assert_eq!(review.won_from, (board.outcome != Outcome::Draw).then_some(won_from));
            let chances: Vec<f64> = values.iter().map(|&value| points(value, Player::A)).collect();
            assert_eq!(
                (review.chances, review.unresolved, review.doubts),
                (chances, vec![], vec![])
            );
        }
    }
}

/// A game between two weak engines, which make mistakes of every kind.
fn weak_game(rules: Rules, seed: u64) -> Game {
    let mut engines = [Engine::new(1 + (seed % 2) as u8, seed), Engine::new(1, seed + 99)];
    let mut game = Game::new(rules);
    while let Some(turn) = game.position().turn() {
        let engine = &mut engines[usize::from(turn == Player::A)];
        game.play(engine.choose(game.position(), &with_nodes(100)).unwrap().unwrap()).unwrap();
    }
    game
}

fn outcome_after(game: &Game, moves: usize, line: &[Cell]) -> Outcome {
    line.iter().fold(Naive::of(game.at(moves).position()), |board, &cell| board.after(cell)).outcome
}

fn assert_chances_fit(game: &Game, review: &Review) {
    assert_eq!(review.chances.len(), game.moves().len() + 1);
    let for_player = |moves: usize, player| match player {
        Player::A => review.chances[moves],
        Player::B => 1.0 - review.chances[moves],
    };
    for doubt in &review.doubts {
        assert!(
            doubt.before > doubt.after
                && review.mistakes.iter().all(|other| other.ply != doubt.ply)
        );
        assert!((doubt.before - for_player(doubt.ply - 1, doubt.player)).abs() < 1e-9);
        assert!((doubt.after - for_player(doubt.ply, doubt.player)).abs() < 1e-9);
        assert_ne!(doubt.played.cell(), Some(doubt.better[0]));
        assert!(
            game.at(doubt.ply - 1).position().legal_moves().any(|cell| cell == doubt.better[0])
        );
    }
    if let Some((winner, ply)) = review.winner.zip(review.won_from) {
        assert!((ply - 1..review.chances.len()).all(|moves| for_player(moves, winner) == 1.0));
        assert!(ply == 1 || for_player(ply - 2, winner) < 1.0);
        assert_eq!(
            outcome_after(game, ply - 1, review.win.as_ref().unwrap()),
            Outcome::Win(winner)
        );
    }
}

#[test]
fn on_large_boards_lines_win_and_better_moves_are_better() {
    let (mut kinds, mut doubts) = (Vec::new(), 0);
    let specs = ["freestyle:11", "renju:11", "caro:11", "9,9,4", "connect6:11"];
    let games = (0..).zip(specs.repeat(2)).map(|(seed, spec)| weak_game(rules(spec), seed));
    // Even weak engines seldom leave an open three unused.
    let mut unused = Game::new(rules("freestyle:11"));
    for name in "e6 a1 f6 k1 g6 a11 k11 h6".split(' ') {
        unused.play(unused.position().cell(name).unwrap()).unwrap();
    }
    for game in games.chain([unused]) {
        let review = review(&game, &with_nodes(2000)).unwrap();
        assert_chances_fit(&game, &review);
        doubts += review.doubts.len();

        for mistake in &review.mistakes {
            let (start, winner) = match mistake.kind {
                MistakeKind::MissedWin => (mistake.ply - 1, mistake.player),
                _ => (mistake.ply, mistake.player.other()),
            };
            assert_eq!(outcome_after(&game, start, &mistake.variation), Outcome::Win(winner));
            assert!(!mistake.better.is_empty(), "{mistake:?}");
            for &cell in &mistake.better {
                assert_ne!(mistake.played.cell(), Some(cell));
                let mut after = game.at(mistake.ply - 1);
                after.play(cell).unwrap();
                if after.position().turn() == Some(mistake.player.other()) {
                    let mut options = SolveOptions::default();
                    (options.threats, options.limits) = (Some(Threats::Vcf), with_nodes(2000));
                    assert_ne!(solve(after.position(), &options).unwrap().value, Value::Win);
                }
            }
            kinds.push(mistake.kind);
        }
    }
    assert!(doubts > 0);
    assert!(
        kinds.contains(&MistakeKind::MissedWin) && kinds.contains(&MistakeKind::AllowedWin),
        "{kinds:?}"
    );
}

#[test]
fn a_quiet_blunder_is_a_doubt_in_the_notes_and_in_the_tree() {
    let game = game_of("freestyle", "a1 h8 o15 i9 h9 a15");
    let review = review(&game, &with_nodes(3000)).unwrap();
    assert_eq!((review.doubts[0].ply, review.doubts[0].player), (1, Player::A));

    let better = game.position().rules().name(review.doubts[0].better[0]);
    let notes = review.notes(&game, false);
    assert!(notes.contains("Move 1, by Black (a doubt, not proven)\na1 is doubtful"), "{notes}");
    assert!(notes.contains(&format!("It prefers 1.{better} 2.")), "{notes}");

    let once = review.annotate(&Record::from(&game)).unwrap();
    let sgf = review.sgf(&Record::from(&game)).unwrap();
    assert!(sgf.contains("a1 is doubtful") && sgf.contains("LB["), "{sgf}");
    assert_eq!((review.sgf(&once).unwrap(), &once.game().unwrap()), (sgf, &game));

    let of_the_start = inarow::review(&game.at(0), &with_nodes(3000)).unwrap().sgf(&once).unwrap();
    assert!(of_the_start.contains("after 0 moves") && !of_the_start.contains("doubtful"));
}

#[test]
fn notes_come_in_the_order_of_play_and_name_the_players_or_the_colours() {
    // O gives a win away, and X then turns it into a loss.
    let game = game_of("tictactoe", "b2 b3 a1 c3 c1 a3");
    let mut review = review(&game, &with_nodes(u64::MAX)).unwrap();
    let kinds: Vec<_> =
        review.remarks(&game).iter().map(|it| (it.ply, it.kind, it.proven)).collect();
    assert_eq!(kinds, [(2, RemarkKind::AllowedWin, true), (5, RemarkKind::WinToLoss, true)]);
    assert_eq!(review.turned, Some(5));
    assert_eq!(
        review.turning_point(&game).unwrap(),
        "The game turned at move 5, where X played c1 and turned a win into a loss."
    );

    (review.black, review.white) = (Some("Ann\x1b".into()), Some("Bob".into()));
    let notes = review.notes(&game, false);
    assert!(notes.starts_with("Bob (O) won in 6 moves.") && !notes.contains('\x1b'), "{notes}");
    assert!(notes.contains("Bob can now win with a3."), "{notes}");
}

#[test]
fn under_gravity_the_notes_name_columns_and_a_long_line_is_cut() {
    let game = game_of("connect4", "d1 d2 e1 c1 d3 d4 e2 c2 a1");
    let notes = review(&game, &with_nodes(200_000)).unwrap().notes(&game, false);
    assert!(notes.contains("Move 9, by Red") && notes.contains("\nColumn 1 "), "{notes}");
    assert!(notes.contains("with columns 5 ") && notes.contains(" more."), "{notes}");
}

#[test]
fn a_game_in_which_every_defence_loses_was_lost_earlier() {
    // White ignores the three with move 8, but both blocks lose to the other twos.
    let game = game_of("freestyle", "h8 a1 i8 a3 h9 o1 j8 o3 k8 g8 l8");
    let review = review(&game, &with_nodes(100_000)).unwrap();
    assert!(review.won_from.is_some_and(|ply| ply <= 7) && review.turned < Some(8), "{review:?}");
    assert!(review.remarks(&game).iter().all(|remark| remark.ply < 8), "{review:?}");
}

#[test]
fn the_winner_may_finish_the_turn() {
    let text = r#"{"game": "connect6", "moves": "j10 a1 a3 k10 l10 a5 a7 m10 n10 c1 c3 o10 s19"}"#;
    let mut records = inarow::Reader::from_bytes(text, inarow::ReadOptions::default());
    let game = records.next().unwrap().unwrap().game().unwrap();
    let review = review(&game, &with_nodes(2000)).unwrap();
    assert_eq!((review.winner, &review.chances[12..]), (Some(Player::A), &[1.0, 1.0][..]));
}
