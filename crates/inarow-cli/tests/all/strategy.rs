//! `play --strategy`, `analyse --strategy` and `convert PROOF`.

use crate::common::inarow;
use std::path::Path;

fn prove(folder: &Path, game: &str, moves: &str) -> String {
    let path = folder.join(format!("{game}.proof.gz").replace(':', "")).display().to_string();
    let run = inarow(&["solve", "--game", game, "--moves", moves, "--proof", &path], "");
    assert_eq!(run.code, 0, "{run:?}");
    path
}

#[test]
fn play_takes_the_winners_side_from_the_proofs_position() {
    let folder = tempfile::tempdir().unwrap();
    let proof = prove(folder.path(), "freestyle", "h8 a1 i8 a3 j8 a5");
    let run = inarow(&["play", "--strategy", &proof], "undo\nhint\no1\n");
    assert!(run.out.contains("X plays by the proof, and wins"), "{run:?}");
    assert!(run.out.contains("no move to take back") && run.out.contains("A (X) wins"), "{run:?}");

    let run = inarow(&["play", "--strategy", &proof, "--moves", "h8 a1 i8 a3 j8 a5"], "o1\n");
    assert!(run.out.contains("A (X) wins"), "{run:?}");
    for (args, why) in [
        (["--moves", "h8"], "does not pass through"),
        (["--game", "renju"], "the proof is of freestyle:15"),
        (["-o", "engine"], ""),
        (["-x", "person"], "cannot play O"),
    ] {
        let run =
            inarow(&[&["play", "--strategy", &proof, "--nodes", "99"], &args[..]].concat(), "");
        assert!(run.err.contains(why) && (run.code == 0) == why.is_empty(), "{run:?}");
    }
}

#[test]
fn a_draw_by_stealing_is_played_only_as_the_second_player() {
    let proof = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/proofs/tictactoe-v1.proof");
    let run = inarow(&["play", "--strategy", proof], "a1\n");
    assert!(run.out.contains("no moves for X") && run.out.contains("move 2 was b2"), "{run:?}");
    let run = inarow(&["play", "--strategy", proof, "-x", "engine"], "");
    assert!(run.code != 0 && run.err.contains("the second player's"), "{run:?}");
}

#[test]
fn a_pass_that_the_proof_does_not_cover_is_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let proof = prove(folder.path(), "renju:5", "");
    let run = inarow(&["play", "--strategy", &proof, "-x", "engine"], "pass\n");
    assert!(run.code == 0 && run.out.contains("does not cover a pass"), "{run:?}");
    assert!(!run.out.contains("move 2 was"), "{run:?}");
}

#[test]
fn analyse_searches_only_where_the_proof_does_not_cover() {
    let folder = tempfile::tempdir().unwrap();
    let proof = prove(folder.path(), "3,4,3", "b2 a1");
    let analyse = |games: &str| inarow(&["analyse", "--json", "--strategy", &proof], games);
    for games in ["", "b2 a1\n", r#"{"a":["b2"],"b":["a1"]}"#] {
        let run = analyse(games);
        let found = &run.json()[0];
        assert_eq!((&found["nodes"], &found["lines"][0]["value"]), (&0.into(), &"win".into()));
        assert_eq!((run.code, &run.err[..]), (0, ""));
    }
    let run = analyse("a2 a1\n");
    assert!(run.code == 0 && run.err.contains("analysed without the proof"), "{run:?}");
    assert_ne!(run.json()[0]["nodes"], 0);
}

#[test]
fn convert_knows_a_proof_by_its_content() {
    let folder = tempfile::tempdir().unwrap();
    let proof = prove(folder.path(), "3,4,3", "");
    let named = inarow(&["convert", "--to", "sgf", &proof], "");
    let piped = inarow(&["convert", "--to", "sgf"], std::fs::read(&proof).unwrap());
    assert!(named.code == 0 && named.out.contains("C[VCF]") && named.out == piped.out, "{piped:?}");

    let draw = prove(folder.path(), "3,3,3", "");
    for (args, why) in [(&[&draw[..]][..], "a draw"), (&[&proof, &draw], "the only input")] {
        let run = inarow(&[&["convert", "--to", "sgf"], args].concat(), "");
        assert!(run.code != 0 && run.out.is_empty() && run.err.contains(why), "{run:?}");
    }
}
