//! `puzzles` as a command. The library's tests show that the puzzles are sound.

use crate::common::inarow;
use serde_json::json;

const GAMES: &str = r#"{"id": 7, "moves": "a1 b2 c3 a3 c1"}
{"moves": "b2 b2"}
{"id": "late", "game": "connect4", "moves": "2 2 3 3 7"}
"#;

#[test]
fn an_invalid_game_is_told_and_the_others_give_their_puzzles() {
    let run = inarow(&["puzzles", "--json"], GAMES);
    assert_eq!(run.code, 1);
    assert!(run.err.contains("game 2") && run.err.ends_with("found 2 puzzles, 1 missed in play\n"));
    let keys = ["id", "index", "ply", "length", "kind", "missed"];
    let found: Vec<_> = run.json().iter().map(|line| json!(keys.map(|key| &line[key]))).collect();
    assert_eq!(found, [json!(["late", 2, 5, 2, "exact", true]), json!([7, 0, 5, 2, "vcf", false])]);
    assert_eq!(inarow(&["puzzles", "--json", "--limit", "1"], GAMES).json(), run.json()[..1]);
}

#[test]
fn the_other_commands_read_the_puzzles() {
    let solved =
        inarow(&["solve", "--distance", "--json"], inarow(&["puzzles", "--json"], GAMES).out);
    assert!(solved.json().iter().map(|line| &line["distance"]).eq([3, 3].iter()), "{solved:?}");
    assert!(!solved.err.contains("passed over"), "{solved:?}");
    let added = inarow(&["judge"], r#"{"a":"a1","solution":[],"length":2,"clock":9}"#);
    assert!(added.err.ends_with("do not know: `clock`\n"), "{added:?}");
    let judged = inarow(&["judge"], inarow(&["puzzles", "--sgf"], GAMES).out);
    assert_eq!((&judged.out[..], judged.code), ("A\nA\n", 0));
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    for options in ["--json --html", "--min-length 5 --max-length 4", "--max-length 0"] {
        let args: Vec<_> = ["puzzles"].into_iter().chain(options.split(' ')).collect();
        let run = inarow(&args, GAMES);
        assert_eq!((run.code, &run.out[..]), (2, ""), "{options}");
    }
}
