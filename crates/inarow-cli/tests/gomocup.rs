//! `pbrain-inarow`, driven as a manager would.

use std::io::{Seek, Write};
use std::process::Command;

/// The answers to `commands`, in which `;` ends a line. Unless they say otherwise, a move gets no
/// time, which is the same on every machine.
fn answers(commands: &str) -> Vec<String> {
    let mut input = tempfile::tempfile().unwrap();
    write!(input, "INFO timeout_turn 0\n{}", commands.replace(';', "\r\n")).unwrap();
    input.rewind().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_pbrain-inarow")).stdin(input).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

/// The first word of each answer, with `move` for a move.
fn kinds(commands: &str) -> String {
    let kind = |line: &String| match line.starts_with(|first: char| first.is_ascii_digit()) {
        true => "move".to_owned(),
        false => line.split(' ').next().unwrap().to_owned(),
    };
    answers(commands).iter().map(kind).collect::<Vec<_>>().join(" ")
}

fn reply(rule: u32, own: &str, theirs: &str) -> String {
    let lines = |cells: &str, owner| -> String {
        cells.split(' ').map(|cell| format!("{cell},{owner};")).collect()
    };
    let (own, theirs) = (lines(own, 1), lines(theirs, 2));
    answers(&format!("START 15;INFO rule {rule};BOARD;{theirs}{own}DONE")).remove(1)
}

#[test]
fn a_session_in_either_case_stops_at_end() {
    assert!(answers("ABOUT")[0].starts_with(r#"name="inarow", version=""#));
    assert_eq!(
        kinds("info max_memory 1;start 20;;begin;turn 0,0;RESTART;TURN 0,0;END;BEGIN"),
        "OK move move OK move"
    );
}

#[test]
fn bad_input_is_answered_and_changes_nothing() {
    assert_eq!(kinds("BEGIN;RESTART;START 4;START 33;START x;RECTSTART 9"), ["ERROR"; 6].join(" "));
    let bad = "TURN 0,0;TURN 15,0;TURN -2,1;TURN 1;TAKEBACK 14,14;BEGIN;\
               BOARD;1,1,1;1,1,2;DONE;BOARD;1,1,3;DONE;BOARD;×;DONE";
    assert_eq!(
        kinds(&format!(
            "START 15;TURN 0,0;{bad};{};SWAP2BOARD;DONE;TAKEBACK 0,0",
            "é".repeat(9999)
        )),
        format!("OK move {} UNKNOWN UNKNOWN OK", ["ERROR"; 9].join(" "))
    );
}

#[test]
fn an_unknown_rule_is_refused_when_a_move_is_asked_for() {
    assert_eq!(kinds("INFO rule 8;START 15;TURN 7,7;INFO rule 9;TURN 7,7"), "OK ERROR move");
}

#[test]
fn rectstart_takes_the_width_first() {
    assert_eq!(kinds("RECTSTART 20,6;TURN 5,19;TURN 19,5"), "OK ERROR move");
}

#[test]
fn taken_back_cells_are_free() {
    assert_eq!(kinds("START 15;BEGIN;TAKEBACK 7,7;TURN 7,7"), "OK move OK move");
}

#[test]
fn the_rule_and_the_colour_decide_whether_six_win() {
    let (six, four) = ("0,0 1,0 2,0 4,0 5,0", "0,9 1,9 2,9 3,9 14,14");
    assert_eq!(reply(0, six, four), "3,0");
    for rule in [1, 4, 9] {
        assert_eq!(reply(rule, six, four), "4,9");
    }
    assert_eq!(reply(4, six, &format!("{four} 14,0")), "3,0");
}

#[test]
fn play_goes_on_after_a_five_or_a_foul() {
    let five = "0,0 1,0 2,0 3,0 4,0";
    for (rule, own, theirs) in [
        (0, "0,2 1,2 2,2 3,2", five),
        (0, "0,2 1,2 2,2 3,2 4,2", five),
        (4, "0,2 2,2 4,2 6,2 8,2", "0,0 1,0 2,0 4,0 5,0 3,0"),
    ] {
        let cell = reply(rule, own, theirs);
        assert!(!cell.starts_with("ERROR"), "{cell}");
        assert!(own.split(' ').chain(theirs.split(' ')).all(|taken| taken != cell));
    }
}

/// An engine that overlooked `time_left` would think for hours.
#[test]
fn the_match_clock_shortens_a_long_turn() {
    let clock = "INFO timeout_turn 2000000000;INFO timeout_match 2000000000;START 15";
    assert_eq!(
        kinds(&format!("{clock};INFO time_left 900;TURN 7,7;INFO time_left -5;TURN 0,0")),
        "OK move move"
    );
}
