//! `inarow match`, with levels, `pbrain-inarow`, and scripts that misbehave.

use crate::common::{Run, inarow};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

const PBRAIN: &str = env!("CARGO_BIN_EXE_pbrain-inarow");

/// `options` has spaces between its words.
fn play(engines: &[&str], options: &str, stdin: &str) -> Run {
    inarow(&[&["match"], engines, &options.split_whitespace().collect::<Vec<_>>()].concat(), stdin)
}

fn games(run: &Run) -> Vec<Value> {
    let games = inarow(&["convert", "--to", "json"], &run.out);
    assert_eq!(games.code, 0, "{}", games.err);
    games.json()
}

/// The players, the result on the board and the recorded one, of each game.
fn results(run: &Run) -> Vec<String> {
    let judged = inarow(&["judge", "--json"], &run.out).json();
    let words =
        |game: &Value| ["black", "white", "result", "recorded"].map(|key| game[key].to_string());
    judged.iter().map(|game| words(game).join(" ").replace('"', "")).collect()
}

/// An engine in `sh`. `cases` come before its usual answers, which leave out the moves.
fn script(cases: &str) -> String {
    format!(
        "sh -c 'while read -r line; do case $line in {cases} START*) echo OK;; END) exit;; esac; done'"
    )
}

#[test]
fn each_pair_plays_each_opening_from_both_sides() {
    let options = "--openings - --names x,y,x --threads 1 --nodes 5000";
    let run = play(&["level:5"; 3], options, "a1 a2\nb2\n");
    let round = ["x y", "y x", "x x #2", "x #2 x", "y x #2", "x #2 y"];
    let both = ["A A", "Draw Draw"].map(|result| round.map(|pair| format!("{pair} {result}")));
    assert_eq!((results(&run), run.code), (both.concat(), 0));
    assert_eq!(run.err, inarow(&["standings"], &run.out).out);
}

#[test]
fn a_seed_gives_the_same_games_however_many_run_at_once() {
    for game in ["connect4", "connect6:9", "renju"] {
        let played = |options: &str| {
            let usual = "--games 3 --random-openings --nodes 50 --draw-after 14";
            let run =
                play(&["level:3", "level:2.5"], &format!("--game {game} {usual} {options}"), "");
            let mut moves: Vec<_> =
                games(&run).iter().map(|game| game["moves"].to_string()).collect();
            moves.sort();
            moves
        };
        let games = played("--threads 1");
        assert_eq!((games.len(), &games), (3, &played("--threads 3")));
        assert_ne!(games, played("--seed 1"));
    }
}

#[test]
fn pbrain_plays_every_rule_from_any_opening() {
    let book = r#"{"game":"renju","moves":[]}
{"game":"caro:9x12","moves":"e5"}
{"game":"standard:9","a":[[4,2],[4,3],[4,4],[4,5]],"b":[[0,0],[0,2],[0,4],[0,6]]}
"#;
    let options = "--openings - --nodes 100 --draw-after 9 --names p,l --threads 1 --tolerance 60";
    let run = play(&[PBRAIN, "level:3"], options, book);
    let unfinished = ["p l Pending Draw", "l p Pending Draw"];
    assert_eq!(results(&run), [unfinished, unfinished, ["p l A A", "l p A A"]].concat());
    assert_eq!(run.out.matches("TAG[termination:length]").count(), 4);
}

#[test]
fn pbrain_plays_the_games_that_the_protocol_lacks() {
    // In each, the side to move wins within its turn.
    let book = r#"{"game":"tictactoe","moves":"a1 b1 a2 b2"}
{"game":"connect4","moves":"717271"}
{"game":"connect6:9","moves":"a1 e3 e4 a3 a5 e5 e6 a7 a9"}
{"game":"connect6:9","moves":"e2 a1 a3 e3 e4 a5 a7 e5 i1 a9 i9 e6"}
"#;
    let run = play(
        &[PBRAIN; 2],
        "--openings - --nodes 2000 --names p,q --threads 1 --tolerance 60",
        book,
    );
    let both = |result| [format!("p q {result} {result}"), format!("q p {result} {result}")];
    assert_eq!(results(&run), ["A", "A", "B", "A"].map(both).concat());
}

#[test]
fn the_sequential_test_ends_the_match() {
    for (engines, verdict) in
        [(["level:5", "level:1"], "passed"), (["level:1", "level:5"], "failed")]
    {
        let run = play(&engines, "--sprt 0,100 --nodes 5000", "");
        assert!(run.err.contains(&format!("The test {verdict}")), "{}", run.err);
    }
    let run = play(&["level:5", "level:5"], "--games 40 --nodes 5000 --sprt 0,1", "");
    assert!(run.err.contains("scores 50.0%") && run.err.contains("undecided"), "{}", run.err);
}

#[test]
#[cfg(unix)]
fn a_failure_loses_that_game_and_no_more() {
    let moving = |answer| script(&format!("BEGIN|DONE|TURN*) {answer};;"));
    for (engine, termination, told) in [
        ("true".into(), "crash", "crashed"),
        (moving("exit 3"), "crash", "crashed"),
        (moving("echo 0,0"), "illegal", "is already taken"),
        (moving("echo 15,0"), "illegal", "off the 15×15 board"),
        (moving("echo -1,-1"), "illegal", "-1,-1 is off the board"),
        (moving("sleep 1000"), "time", "did not answer in time"),
        (script("ABOUT) echo ERROR lost; echo name=x;;"), "time", "in time, after: ERROR lost"),
        (moving("yes MESSAGE 7,7"), "time", "did not answer in time"),
        (script("ABOUT|START*) echo ERROR too small;;"), "refusal", "ERROR too small"),
        (script("ABOUT) echo name=x;; *rule*) echo ERROR no such rule;;"), "refusal", "such rule"),
    ] {
        let time = if termination == "time" { "0.2 --tolerance 0" } else { "60" };
        let options = format!("--game freestyle --games 2 --names it,l --time {time}");
        let run = play(&[&engine, "level:1"], &options, "");
        let mut results = results(&run);
        results.sort();
        assert_eq!(
            (results, run.code),
            (vec!["it l Pending B".into(), "l it Pending A".into()], 0)
        );
        assert_eq!(run.out.matches(&format!("termination:{termination}")).count(), 2, "{engine}");
        assert!(run.err.contains(told), "{}", run.err);
    }
}

#[test]
#[cfg(unix)]
fn a_command_gets_the_lines_that_the_manual_lists_and_no_shell() {
    // Like Rapfi, it drops a line that comes right after its move.
    let engine = r#"sh -c 'n=0; while read -r line; do echo "$1$line" >&2; case $line in
        ABOUT) echo name=x;; START*|GAME*) echo OK;; END) exit;;
        DONE|TURN*) echo MESSAGE 1,1; echo " $n, 0"; n=$((n+1)); read -r line;; esac; done' sh $HOME>"#;
    let heard = |options: &str, book| {
        let options = format!("{options} --games 1 --openings - --tolerance 60 --names it,l");
        let run = play(&[engine, "level:2"], &options, book);
        let lines = run.err.lines().filter_map(|line| line.strip_prefix("$HOME>"));
        lines.filter(|&line| line != "ABOUT").collect::<Vec<_>>().join("; ")
    };
    let lines = heard("--game renju --time 0.25,9 --nodes 7 --memory 1 --draw-after 5", "h8 i9");
    let start = "START 15; INFO rule 4; INFO timeout_turn 250; INFO timeout_match 0; \
        INFO max_memory 1048576; INFO thread_num 1; INFO max_node 7; INFO time_left 2147483647; \
        BOARD; 7,7,1; 8,6,2; DONE; INFO time_left 2147483647; TURN ";
    assert!(lines.starts_with(start), "{lines}");

    let lines = heard("--game connect6 --draw-after 5", "j10 a1 a2");
    assert!(lines.starts_with("GAME connect6:19; INFO timeout_turn 1000;"), "{lines}");
    assert!(lines.contains("BOARD; 9,9,1; 0,18,2; 0,17,2; 0,0,1; DONE"), "{lines}");
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_finished_games_and_blames_nobody() {
    // It loses as Black, and thinks for ever as White.
    let engine = script("BEGIN) exit;; DONE) echo thinking >&2; sleep 1000;;");
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.args([
        "match",
        &engine,
        "level:1",
        "--game",
        "renju",
        "--time",
        "999",
        "--threads",
        "1",
    ]);
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    assert!(messages.by_ref().lines().any(|line| line.unwrap() == "thinking"));

    // As a terminal does, to the whole group.
    let signal = format!("kill -s INT -- -{}", child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    // This ends only once the engine's own child has let go of the pipe.
    let rest = std::io::read_to_string(messages).unwrap();
    let output = child.wait_with_output().unwrap();
    let games = String::from_utf8(output.stdout).unwrap();
    assert_eq!((games.lines().count(), output.status.code()), (1, Some(130)));
    assert!(rest.contains("level:1") && !rest.contains("crashed"), "{rest}");
}

#[test]
fn levels_and_programs_keep_to_each_protocol() {
    for protocol in
        ["pro", "long-pro", "swap", "swap2", "rif", "yamaguchi", "soosyrv8", "taraguchi10"]
    {
        let options =
            format!("--protocol {protocol} --games 2 --nodes 100 --draw-after 8 --tolerance 60");
        let run = play(&[PBRAIN, "level:2"], &options, "");
        assert_eq!(run.out.matches("termination:length").count(), 2, "{}", run.err);
        // Converting judges them by the protocol that they state.
        assert!(games(&run).iter().all(|game| game["protocol"] == protocol));
    }
}

#[test]
#[cfg(unix)]
fn points_follow_the_answers_to_swap2board() {
    // Each crashes when it is asked for a move after the opening.
    let bot = |answer: &str| script(&format!("BOARD) exit;; DONE) echo {answer};;"));
    let result = |first: &str, second: &str| {
        let options = "--protocol swap2 --openings - --games 1 --names one,two --time 60";
        results(&play(&[&bot(first), &bot(second)], options, "h8 h9 h10")).remove(0)
    };
    assert_eq!(result("", "SWAP"), "two one Pending A");
    assert_eq!(result("", "0,0"), "one two Pending B");
    assert_eq!(result("SWAP", "0,0 1,1"), "one two Pending A");
    assert_eq!(result("2,2", "0,0 1,1"), "two one Pending B");
    assert_eq!(result("", "0,0 1,1 2,2"), "one two Pending A");
    assert_eq!(result("", "UNKNOWN"), "one two Pending A");
}

#[test]
fn a_proof_plays_the_winning_side_from_its_position() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("won.proof").display().to_string();
    assert_eq!(inarow(&["solve", "-g", "4,4,3", "--moves", "b2 a4", "--proof", &path], "").code, 0);
    let engines = ["level:5", &format!("proof:{path}")];

    let run = play(&engines, "--games 4 --names l,p --nodes 1000", "");
    assert_eq!(results(&run), ["p l A A"; 4]);
    assert!(run.err.contains("l scores 0.0%"), "{}", run.err);
    for options in ["--game renju", "--protocol swap2", "--game 4,4,3 --openings -"] {
        assert_eq!(play(&engines, options, "a1").code, 2);
    }
}

#[test]
fn a_match_that_cannot_be_played_is_refused() {
    let levels = ["level:1", "level:2"];
    let gomocup_only = script("ABOUT|GAME*) echo UNKNOWN;;");
    let refused = |engines: &[&str], options, stdin, told| {
        let run = play(engines, options, stdin);
        assert_eq!((&run.out[..], run.code), ("", 2), "{options}");
        assert!(run.err.contains(told), "{}", run.err);
    };
    refused(&["level:1"], "", "", "two engines or more");
    refused(&["level:1", "level:6"], "", "", "a level is from 1 to 5");
    refused(&["level:1", "level:2.2"], "", "", "in halves");
    refused(&["level:1", "'bot"], "", "", "a quote is not closed");
    refused(&["level:1", "./no-such-bot"], "", "", "./no-such-bot: it cannot be started");
    refused(&["level:1"; 3], "--sprt", "", "compares two engines");
    refused(&levels, "--sprt 5,5", "", "a lower and a higher Elo");
    refused(&levels, "--time 1,2,3", "", "--time has 3 values for 2 engines");
    refused(&levels, "--game freestyle:33", "", "32");
    refused(&levels, "--openings -", "a1 a1", "<stdin>:1: game 1: move 2");
    refused(&levels, "--openings -", "a1\na1 b1 a2 b2 a3", "opening 2: the game is over");
    refused(&levels, "--protocol pro --openings -", "a1", "opening 1: move 1");
    refused(&levels, "--protocol pro --random-openings", "", "would break the opening protocol");
    refused(&["level:1", "proof:no-such-file"], "", "", "no-such-file");
    if cfg!(unix) {
        refused(&["level:1", &gomocup_only], "", "", "does not play tictactoe:3");
    }
}
