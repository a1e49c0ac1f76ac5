//! Opening protocols in each command.

use crate::common::{inarow, shared};
use serde_json::{Value, json};

#[test]
fn judge_refuses_a_breach_and_tells_who_opened() {
    let games = "h8 a1 j10\nh8 a1 k11\n{\"protocol\":\"swap\",\"moves\":\"a1 a2 a3\",\"choices\":\"swap\"}\n";
    let run = inarow(&["judge", "--protocol", "pro", "--json"], games);
    let facts = |it: &Value| json!([it["game"], it["result"], it["reason"], it["opener"]]);
    assert_eq!(
        json!(run.json().iter().map(facts).collect::<Vec<_>>()),
        json!([
            ["standard:15", "Invalid", "opening", null],
            ["standard:15", "Pending", null, "black"],
            ["standard:15", "Pending", null, "white"]
        ])
    );
    assert!(run.code == 1 && run.err.contains("as the record states `swap`"), "{run:?}");
}

#[test]
fn track_follows_an_opening_whether_or_not_it_hears_the_choices() {
    let conversation = [
        (r#"{"id":0,"game":"renju","move":"a1"}"#, json!({"decision": null, "opener": null})),
        (r#"{"id":0,"choice":"swap"}"#, json!({"reason": "out-of-sync"})),
        (r#"{"id":1,"protocol":"rif"}"#, json!({"decision": "move", "seat": "first"})),
        (r#"{"id":1,"move":"a1"}"#, json!({"reason": "opening"})),
        (r#"{"id":1,"move":"h8","protocol":"pro"}"#, json!({"reason": "out-of-sync"})),
        (r#"{"id":1,"move":"h8"}"#, json!({"stones": 1, "turn": "B", "seat": "first"})),
        (r#"{"id":1,"move":"h8"}"#, json!({"reason": "occupied"})),
        (r#"{"id":1,"choice":"swap"}"#, json!({"reason": "opening"})),
        (r#"{"id":1,"set":{"moves":"h8 h9 h10"}}"#, json!({"decision": "swap", "seat": "second"})),
        (r#"{"id":0,"close":true}"#, json!({"closed": true})),
        (r#"{"id":1,"choice":"swap"}"#, json!({"opener": "white", "seat": "first"})),
        (r#"{"id":1,"move":"h7"}"#, json!({"decision": "offer", "seat": "second"})),
        (r#"{"id":1,"choice":[7, 6]}"#, json!({"offers": [[7, 6]]})),
        (r#"{"id":1,"choice":"i8"}"#, json!({"reason": "opening"})),
        (r#"{"id":1,"move":"g8"}"#, json!({"reason": "opening"})),
        (r#"{"id":1,"choice":"i9"}"#, json!({"decision": "select", "seat": "first"})),
        (r#"{"id":1,"move":"g8"}"#, json!({"stones": 5, "decision": null, "opener": "white"})),
        (r#"{"id":2,"protocol":"swap2","set":"a1 a2 a3"}"#, json!({"decision": "swap-or-add"})),
        (r#"{"id":2,"move":"a4"}"#, json!({"stones": 4, "decision": null, "opener": null})),
        (r#"{"id":1,"close":true}"#, json!({"closed": true})),
        (r#"{"id":3,"move":"a1"}"#, json!({"stones": 1, "decision": null})),
    ];
    let events: Vec<&str> = conversation.iter().map(|(event, _)| *event).collect();
    let replies = inarow(&["track"], events.join("\n")).json();
    assert_eq!(replies.len(), events.len());
    for ((event, expected), reply) in conversation.iter().zip(replies) {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&reply[key], value, "{event}: {reply}");
        }
    }
    let run = inarow(&["track", "--protocol", "pro"], r#"{"id":1,"move":"a1"}"#);
    assert_eq!(run.json()[0]["reason"], "opening");
}

#[test]
fn two_people_play_an_opening_and_go_on_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf").display().to_string();
    let typed =
        format!("a1\nh8\nh9\nh10\nh7\nblack\nh7\n9\n2\nswap\nundo\nkeep\ng8\ni8\nsave {path}\n");
    let out = inarow(&["play", "--protocol", "soosyrv8", "-o", "person"], typed).out;
    for said in ["in the centre, h8, not a1", "no place for h7", "not 9", "i8 mirrors g8"] {
        assert!(out.contains(said), "{said}: {out}");
    }
    assert_eq!(inarow(&["judge", "--json", &path], "").json()[0]["choices"], "swap 2 keep g8");

    // The person is Black, whoever has opened.
    let out = inarow(&["play", "--nodes", "1000", &path], "i9\n").out;
    assert!(out.contains("offer 1 more") && out.contains("move 6 was"), "{out}");
}

#[test]
fn the_engine_plays_itself_under_each_protocol() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json").display().to_string();
    for protocol in
        ["pro", "long-pro", "swap", "swap2", "rif", "yamaguchi", "soosyrv8", "taraguchi10"]
    {
        let args = ["play", "--protocol", protocol, "--game=renju:9", "--level=1", "--nodes=500"];
        inarow(&[&args[..], &["-x", "engine", "-o", "engine"]].concat(), format!("save {path}\n"));
        let game = &inarow(&["judge", "--json", &path], "").json()[0];
        assert_eq!((&game["protocol"], &game["error"]), (&json!(protocol), &Value::Null));
        assert!(game["result"] != "Pending" && game["opener"].is_string(), "{game}");
    }
}

#[test]
fn review_blames_nobody_for_the_stones_of_an_opening() {
    let review = |args: &[&str], game: &str| {
        let run = inarow(&[&["review", "--json", "--nodes", "1000"], args].concat(), game);
        let found = run.json().remove(0);
        let plies: Vec<_> =
            found["mistakes"].as_array().unwrap().iter().map(|it| &it["ply"]).collect();
        json!([plies, found["opening"]["length"], found["opening"]["chooser"]])
    };
    // Move 2 loses, and move 5 gives the win away.
    let game = |rest: &str| format!(r#"{{"game":"tictactoe","moves":"b2 b3 a1 c3 c1"{rest}}}"#);
    assert_eq!(review(&[], &game(""))[0][0], 2);
    let swapped = game(r#","protocol":"swap2","choices":"swap""#);
    assert_eq!(review(&[], &swapped), json!([[5, 5], 3, "A"]));
    assert_eq!(review(&["--at", "4"], &swapped), json!([[], 3, "A"]));
    assert_eq!(review(&["--protocol", "swap2"], &game("")), json!([[], 5, null]));
    assert_eq!(review(&[], &game(r#","tags":{"opening_rule":"Swap"}"#)), json!([[5, 5], 3, null]));
}

#[test]
#[ignore = "needs ../shared"]
fn the_playok_archive_is_swap2_in_each_format() {
    let path = shared("records/playok/archive.txt");
    let facts = |text: &[u8]| -> Vec<Value> {
        let run = inarow(&["judge", "--protocol", "swap2", "--json"], text);
        assert_eq!((run.code, &run.err[..]), (0, ""));
        let keys = ["result", "black", "protocol", "choices", "opener"];
        run.json().iter().map(|game| json!(keys.map(|key| &game[key]))).collect()
    };
    let text = std::fs::read(path).unwrap();
    let games = facts(&text);
    assert_eq!((games.len(), games.iter().filter(|it| it[4] == "white").count()), (100, 52));
    for format in ["json", "sgf", "psq"] {
        assert_eq!(facts(inarow(&["convert", "--to", format], &text).out.as_bytes()), games);
    }
}

#[test]
fn a_variation_is_not_held_to_the_choices_of_the_main_line() {
    let study = "(;RU[renju]TAG[choices:keep i8 j10][protocol:rif];B[hh]\
        (;W[hg];B[ig](;W[gi](;B[ih])(;B[jf])(;B[aa]))(;W[jf];B[ih]))(;W[aa]))";
    let judged = inarow(&["judge", "--variations", "--json"], study);
    let lines: Vec<_> =
        judged.json().iter().map(|it| json!([it["result"], it["choices"]])).collect();
    let (kept, free) = (json!(["Pending", "keep i8 j10"]), json!(["Pending", null]));
    assert_eq!(lines, [kept.clone(), kept, free.clone(), free, json!(["Invalid", null])]);

    let converted = inarow(&["convert", "--variations", "--to", "sgf"], study).out;
    assert_eq!(inarow(&["judge"], converted).out, "Pending\n".repeat(4) + "Invalid\n");
    let wrong = study.replace("keep i8", "keep g8");
    assert!(inarow(&["judge", "--variations"], wrong).out.starts_with("Invalid\n"));
}
