//! `pbrain-inarow`, driven as a manager would.

use std::io::{BufRead, BufReader, Seek, Write};
use std::process::{Command, Stdio};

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
            "START 15;TURN 0,0;{bad};SWAP2BOARD;1,1;DONE;{};TAKEBACK 0,0",
            "é".repeat(9999)
        )),
        format!("OK move {} UNKNOWN OK", ["ERROR"; 10].join(" "))
    );
}

#[test]
fn an_unknown_rule_is_refused_when_a_move_is_asked_for() {
    assert_eq!(kinds("INFO rule 2;START 15;TURN 7,7;INFO rule 9;TURN 7,7"), "OK ERROR move");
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
    assert_eq!([reply(0, six, four), reply(8, six, four)], ["3,0", "3,0"]);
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
    assert_eq!(kinds(&format!("{clock};INFO time_left 300;start 15 15;board;done")), "OK OK move");
}

#[test]
fn help_and_version_read_no_input() {
    for (flag, text) in [("--help", "Usage: pbrain-inarow"), ("-V", env!("CARGO_PKG_VERSION"))] {
        let output = Command::new(env!("CARGO_BIN_EXE_pbrain-inarow")).arg(flag).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains(text));
    }
}

/// How Yixin-Board begins, with no limit on the time.
const YIXIN: &str = "info show_detail 3;yxshowinfo;start 15;\
                     info timeout_turn 2000000;info timeout_match 100000000";
/// Black is to move, and has a double three at 7,7.
const FORK: &str = "yxboard;7,5,1;0,0,2;7,6,1;0,14,2;5,7,1;14,0,2;6,7,1;14,14,2;done";

fn values<'a>(answers: &'a [String], prefix: &str) -> Vec<&'a str> {
    answers.iter().filter_map(|line| line.strip_prefix(prefix)).collect()
}

#[test]
fn each_depth_is_reported_with_a_block_for_each_line() {
    let said = answers(&format!("{YIXIN};info max_depth 3;yxboard;7,7,2;done;yxdraw;yxnbest 2"));
    assert_eq!(values(&said, "MESSAGE INFO "), ["MAX_THREAD_NUM 256", "MAX_HASH_SIZE 30"]);
    assert_eq!(values(&said, "INFO DEPTH ")[..6], ["1", "1", "2", "2", "3", "3"]);

    let keys: Vec<_> =
        values(&said, "INFO ").iter().map(|line| line.split(' ').next().unwrap()).collect();
    let block = "PV NUMPV DEPTH SELDEPTH NODES TOTALNODES TOTALTIME SPEED EVAL WINRATE BESTLINE PV";
    assert!(keys.chunks(12).all(|keys| keys.join(" ") == block), "{said:?}");
    assert_eq!(values(&said, "MESSAGE REALTIME BEST ").pop(), said.last().map(String::as_str));
    assert!(!said.iter().any(|line| line.starts_with("UNKNOWN") || line.starts_with("ERROR")));
}

#[test]
fn proven_ends_are_reported_as_such() {
    let three = "yxboard;5,7,1;0,0,2;6,7,1;0,14,2;7,7,1;14,0,2;done";
    let said = answers(&format!("{YIXIN};info max_node 9999;{three};yxnbest 1"));
    assert_eq!(values(&said, "INFO EVAL ").pop(), Some("+M3"));

    let four = "yxboard;0,0,2;9,9,1;1,0,2;9,12,1;2,0,2;12,9,1;3,0,2;done";
    let said =
        answers(&format!("{YIXIN};info max_node 100000;info max_depth 2;{four};yxsearchdefend"));
    let lost = values(&said, "MESSAGE REALTIME LOST ");
    assert_eq!((lost.len(), lost.contains(&"4,0"), &said[said.len() - 1][..]), (217, false, "4,0"));
}

#[test]
fn forbidden_points_are_listed_only_for_black_in_renju() {
    let forbidden = |rule, more| {
        answers(&format!("{YIXIN};info rule {rule};{FORK};{more};yxshowforbid")).pop().unwrap()
    };
    assert_eq!([forbidden(2, ""), forbidden(4, "")], ["FORBID 0707.", "FORBID 0707."]);
    assert_eq!([forbidden(0, ""), forbidden(2, "takeback 14,14")], ["FORBID .", "FORBID ."]);
}

#[test]
fn blocked_moves_are_not_played_until_they_are_allowed_again() {
    let four = "start 15;board;0,0,1;1,0,1;2,0,1;3,0,1;9,9,2;9,12,2;12,9,2;12,12,2;done";
    let played = |blocks| answers(&format!("info max_depth 2;{blocks};{four}")).pop().unwrap();
    assert_ne!(played("yxblock;4,0;99,99;done"), "4,0");
    assert_eq!(played("yxblock;4,0;done;yxblockundo;4,0;done"), "4,0");
    assert_eq!(played("yxblock;4,0;done;yxblockreset"), "4,0");
}

#[test]
fn yixin_board_writes_the_row_first() {
    assert_eq!(
        kinds("yxshowinfo;start 20 6;turn 19,5;turn 5,19"),
        "MESSAGE MESSAGE MESSAGE OK ERROR move"
    );
}

#[test]
fn a_node_limit_gives_the_same_move_on_any_machine() {
    let game = "info timeout_turn 2000000000;info max_node 5000;start 15;turn 7,7;turn 0,0";
    assert_eq!(answers(game), answers(game));
}

#[test]
fn swap2_takes_the_better_side() {
    let answer = |stones| {
        let limits = "info timeout_turn 2000000000;info max_node 20000;info rule 1";
        answers(&format!("{limits};start 15;swap2board;{stones};done")).remove(1)
    };
    assert_eq!(answer("").split(' ').count(), 3);
    assert_eq!([answer("7,7;0,0;8,8"), answer("7,7,1;0,0,2;8,8,1;14,0,2;8,6,1")], ["SWAP", "SWAP"]);
    for stones in ["0,0;7,7;14,14", "0,0;7,7;14,14;8,8;0,14"] {
        assert_eq!(answer(stones).split([' ', ',']).flat_map(str::parse::<u8>).count(), 2);
    }
}

/// The answers to a step of Yixin-Board's openings, with `N` for each number.
fn opening_step(rule: u32, commands: &str) -> String {
    let setup =
        format!("info timeout_turn 2000000000;info max_node 3000;info rule {rule};start 15 15");
    let said = answers(&format!("{setup};{commands};yxshowforbid"));
    let word = |word: &str| if word.parse::<u8>().is_ok() { "N".into() } else { word.to_owned() };
    let line = |line: &String| line.split(' ').skip(1).map(word).collect::<Vec<_>>().join(" ");
    said[1..said.len() - 1].iter().map(line).collect::<Vec<_>>().join(";")
}

#[test]
fn yixin_board_gets_an_answer_to_each_step_of_swap2() {
    for (commands, expected) in [
        ("yxswap2step1", "SWAP2 MOVE1 N N;SWAP2 MOVE2 N N;SWAP2 MOVE3 N N"),
        ("yxboard;7,7,2;0,0,1;8,8,2;done;yxswap2step2", "SWAP2 SWAP1 YES"),
        ("yxboard;0,0,2;7,7,1;14,14,2;done;yxswap2step2", "SWAP2 SWAP1 NO"),
        ("yxboard;7,7,2;0,0,1;8,8,2;14,0,1;8,7,2;done;yxswap2step3", "SWAP2 SWAP2 YES"),
        ("yxboard;0,0,2;7,7,1;14,14,2;8,8,1;0,14,2;done;yxswap2step3", "SWAP2 SWAP2 NO"),
        ("yxswap2step2", "step N of Swap2 needs N stones"),
    ] {
        assert_eq!(opening_step(1, commands), expected);
    }
}

#[test]
fn yixin_board_gets_an_answer_to_each_step_of_soosyrv() {
    let offers =
        ["REFRESH", "N N", "N N", "DONE"].map(|it| format!("SOOSORV MOVE5 {it}")).join(";");
    for (commands, expected) in [
        ("1", "SOOSORV MOVE1 N N;SOOSORV MOVE2 N N;SOOSORV MOVE3 N N"),
        ("2;7,7;7,6;8,6;done", "SOOSORV SWAP1 "),
        ("3;7,7;7,6;8,6;done", "SOOSORV MOVE4 N N N"),
        ("4 1;7,7;7,6;8,6;0,0;done", "SOOSORV SWAP2 NO"),
        ("5 2;7,7;7,6;8,6;0,0;done", &offers),
        // The first two offers are mirror images.
        ("6;7,7;7,6;7,5;7,8;6,7;8,7;0,0;done", "SOOSORV MOVE5C N N"),
        ("4;7,7;7,6;8,6;0,0;done", "step N of Soosyrv-8 needs the number"),
        ("6;7,7;7,6;8,6;0,0;done", "step N of Soosyrv-8 needs N stones, and the offers"),
        ("2;0,0;7,6;8,6;done", "move 1: Soosyrv-8 wants"),
    ] {
        let said = opening_step(4, &format!("yxsoosorvstep{commands}"));
        assert!(said.starts_with(expected), "{commands}: {said}");
    }
}

#[test]
fn balancing_finds_a_move_of_the_wanted_worth() {
    let after = |request| {
        let setup = "info max_node 20000;start 15;yxboard;7,7,1;7,8,2;8,8,1;0,0,2;done";
        let said = answers(&format!("{YIXIN};{setup};{request};yxnbest 1"));
        values(&said, "INFO WINRATE ").pop().unwrap().parse::<f64>().unwrap()
    };
    // After one move the chances are the other side's, and after two the same side's.
    assert!(after("yxbalanceone 600") < after("yxbalanceone -600"));
    assert!(after("yxbalancetwo 600") > after("yxbalancetwo -600"));
}

/// What the engine says after `command`, which is sent once a search without a limit has reported.
fn after_interrupting(command: &str) -> Vec<String> {
    let mut brain = Command::new(env!("CARGO_BIN_EXE_pbrain-inarow"));
    let mut brain = brain.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = brain.stdin.take().unwrap();
    let mut said = BufReader::new(brain.stdout.take().unwrap()).lines().map(Result::unwrap);

    let search = format!("{YIXIN};yxboard;7,7,2;done;yxnbest 9;");
    input.write_all(search.replace(';', "\n").as_bytes()).unwrap();
    let is_well_begun = |line: &String| {
        line.strip_prefix("INFO TOTALTIME ").is_some_and(|time| time.parse::<u64>().unwrap() > 30)
    };
    said.find(is_well_begun).unwrap();
    input.write_all(command.replace(';', "\n").as_bytes()).unwrap();

    let answers = said.filter(|line| !line.starts_with("INFO") && !line.starts_with("MESSAGE"));
    let answers = answers.collect();
    assert!(brain.wait().unwrap().success());
    answers
}

#[test]
fn input_is_read_during_a_search() {
    assert_eq!(after_interrupting("END;"), Vec::<String>::new());
    let said = after_interrupting("yxstop;yxstop;about;end;");
    assert!(said.len() == 2 && said[0].contains(',') && said[1].starts_with("name="), "{said:?}");
    assert_eq!(after_interrupting("yxnbest 1;yxstop;end;").len(), 2);
    let said = after_interrupting("INFO timeout_turn 0;about;yxnbest 1;end;");
    assert!(said.len() == 3 && said[0].contains(','), "{said:?}");
    // The end of a script also ends a search that would have none.
    assert!(kinds(&format!("{YIXIN};turn 7,7")).ends_with(" move"));
}
