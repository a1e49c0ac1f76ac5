use super::opponents::*;
use crate::naive::{random_position, rules};
use fastrand::Rng;
use inarow::Strategy;
use std::collections::BTreeSet;

const VERSION_1: &str = include_str!("../../../../inarow-cli/tests/proofs/tictactoe-v1.proof");

/// What the solver seldom or never writes.
fn written_proofs() -> Vec<String> {
    let odd_threat = "connect4:4x4 | a2 b1 c2 b4 | a1 b2 c1 a3 b3 c3 a4 | A 1 | loss";
    let draw = |steps: &str| {
        let count = steps.split("; ").count();
        format!("{steps}; breaker {count}; steal; stopped A {}; stopped B {}", count + 1, count + 2)
    };
    vec![
        VERSION_1.into(),
        // Parts, weights, and pairs that leave lines to another step.
        written("3,5,5 | | | A 1 | draw", &draw("pairs; split a1 1 a2 1 a3 1")),
        written("2,5,4 | | | A 1 | draw", &draw("pairs; pairs b1 c1 1")),
        // An answer to every move that its cover can trade a cell for.
        written("2,3,3 | | | A 1 | draw", &draw("cover a2 c2; cover a1 b1; zones c1 c1 1 a2 a2 2")),
        // A stone on a taken cell, which is a pass.
        written(
            "2,4,3 | b1 c1 b2 c2 | | A 1 | win",
            "play a1 0; play d1 0; each a1 2 1; play b1 3; wins A 4",
        ),
        // Mirror images, a row that is closed at its end, and a foul.
        written(
            "1,7,2 | d1 | | B 1 | loss",
            "play c1 0; play e1 0; threats a1 1 b1 1 c1 2; wins A 3",
        ),
        written(
            "caro:7 | b1 c1 d1 e1 a3 a4 a5 a6 | a1 | B 1 | loss",
            "play a7 0; four f1 f1 1 g1 1; wins A 2",
        ),
        written(
            "renju | e8 f8 g8 i8 j8 h3 | h4 h5 h6 h7 | A 1 | loss",
            "play h8 0; threats 1; wins B 2",
        ),
        written(odd_threat, "follow d3; wins B 1"),
    ]
}

#[test]
fn written_proofs_hold_against_everything() {
    written_proofs().iter().for_each(|proof| try_everything(proof));
}

#[test]
fn proofs_of_late_positions_hold_against_everything() {
    let mut rng = Rng::with_seed(1);
    let games = "3,4,3 4,4,4 4,5,4 3,4,3,1,2 4,4,4,2,1 5,5,5,3,1 freestyle:6 standard:6 renju:6 caro:6 \
        caro-overline:6 4,5,4+gravity 4,5,3+gravity";
    for spec in games.split(' ') {
        for empties in (5..10).cycle().take(20) {
            try_everything(&proof_of(&random_position(rules(spec), empties, &mut rng)));
        }
    }
}

#[test]
fn ten_thousand_games_over_every_kind_of_step() {
    let solved = [
        ("3,4,3", ""),
        ("4,7,4", ""),
        ("5,5,4", ""),
        ("5,6,4", ""),
        ("6,9,5", ""),
        ("7,7,5", ""),
        ("caro:6", ""),
        ("standard:7", ""),
        ("renju:5", ""),
        ("renju:6", "c3 d4 c4 d3 b2 c2 e5 b4"),
        ("4,4,4,2,1", ""),
        ("5,5,4,2,1", ""),
        ("connect4:5x5", ""),
        ("freestyle:9", "e5 a1 f5 a9 e6 i1"),
        ("renju:9", "e5 a1 f5 a9 e6 i1"),
        ("connect6", "j10 a1 a3 k11 k9 s1 s3 l10 i11"),
    ];
    let mut proofs = written_proofs();
    proofs.extend(solved.map(|(spec, moves)| proof_of(game(spec, moves).position())));
    let steps = proofs.iter().flat_map(|proof| proof.lines().skip(6));
    let words: BTreeSet<&str> = steps.filter_map(|line| line.split(' ').next()).collect();
    let all = "block breaker bundles cover each end follow four pairs play safe split steal stopped \
        threats wins zones";
    assert_eq!(words, all.split(' ').collect());

    let mut rng = Rng::with_seed(2);
    for proof in &proofs {
        let strategy = Strategy::read(proof.as_bytes()).unwrap();
        let sides: Vec<_> = sides(&strategy).collect();
        for number in 0..10_000 / proofs.len() {
            let opponent = match number % 20 {
                0 => Opponent::Engine(3),
                1..5 => Opponent::Engine(2),
                5..10 => Opponent::Greedy,
                _ => Opponent::Random,
            };
            play_out(&strategy, *rng.choice(&sides).unwrap(), opponent, &mut rng);
        }
    }
    assert_eq!(10_000 % proofs.len(), 0);
}
