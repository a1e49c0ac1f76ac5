//! `inarow standings`.

use crate::common::{inarow, shared};
use serde_json::json;

#[test]
fn the_board_decides_and_what_does_not_count_is_told() {
    let games = r#"{"black":"Ann","white":"Bo","moves":"a1 b1 a2 b2 a3","result":"0-1"}
{"black":"Bo","white":"Ann","moves":"a1","result":"1/2-1/2"}
{"black":"Bo","white":"Ann","moves":"a1"}
{"black":"Bo","white":"Bo","moves":"a1","result":"1-0"}
{"moves":"a1 b1 a2 b2 a3"}
{"black":"Bo","white":"Ann","moves":"a1 a1","result":"1-0"}
"#;
    let run = inarow(&["standings", "--json", "--cross"], games);
    let ann = json!({"player": "Ann", "games": 2, "wins": 1, "draws": 1, "losses": 0, "points": 1.5,
        "elo": 95.4, "margin": 278.0, "group": 1, "against": {"Bo": {"points": 1.5, "games": 2}}});
    assert_eq!((&run.json()[0], run.json().len(), run.code), (&ann, 2, 1));
    for said in [
        "<stdin>:1: game 1: recorded B, but the board says A",
        "passed over 1 game with no result",
        "passed over 2 games without the names of two players",
        "<stdin>:6: game 6: move 2",
    ] {
        assert!(run.err.contains(said), "{}", run.err);
    }
}

#[test]
fn points_go_to_the_person_who_ended_with_the_colour() {
    let playok = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/playok.txt");
    let best = &inarow(&["standings", "--json", playok], "").json()[0];
    assert_eq!(
        (&best["player"], &best["wins"], &best["elo"]),
        (&json!("chooser"), &json!(1), &json!(null))
    );
}

#[test]
fn spaces_around_a_name_do_not_count_and_a_question_mark_is_nobody() {
    let games = r#"{"black":"Ann ","white":"Bo","moves":"a1","result":"1-0"}
{"black":"\u00a0Bo","white":"Ann","moves":"a1","result":"0-1"}
{"black":"?","white":"Ann","moves":"a1","result":"1-0"}
{"black":"Bo","white":" ","moves":"a1","result":"1-0"}
"#;
    let run = inarow(&["standings", "--json"], games);
    let rows: Vec<_> = run.json().iter().map(|row| json!([row["player"], row["games"]])).collect();
    assert_eq!(rows, [json!(["Ann", 2]), json!(["Bo", 2])]);
    assert!(run.err.contains("passed over 2 games without the names"), "{}", run.err);
}

#[test]
fn names_stay_text_and_in_line() {
    let games = "(;RU[renju]CA[UTF-8]PB[山口]PW[\x1b[2J]RE[0])";
    let run = inarow(&["standings"], games);
    let names: Vec<_> =
        run.out.lines().map(|line| line.split("      1  ").next().unwrap()).collect();
    assert_eq!(names[1..], ["1  \\u{1b}[2J", "2  山口     "]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_playok_archive_has_the_points_that_its_seats_state() {
    let path = shared("records/playok/archive.txt");
    let text = std::fs::read_to_string(&path).unwrap();
    let tag = |name: &str| -> Vec<&str> {
        let start = format!("[{name} \"");
        text.lines().filter_map(|line| line.strip_prefix(&start)?.strip_suffix("\"]")).collect()
    };
    let run = inarow(&["standings", "--json", path.to_str().unwrap()], "");
    assert_eq!((&run.err[..], run.code), ("", 0));
    for row in run.json() {
        let wins = |seat, result| {
            let games = tag(seat).into_iter().zip(tag("Result"));
            games.filter(|&(name, stated)| row["player"] == name && stated == result).count()
        };
        assert_eq!(row["wins"], wins("Black", "1-0") + wins("White", "0-1"));
    }
}
