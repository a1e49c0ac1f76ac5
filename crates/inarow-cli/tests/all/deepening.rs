//! `analyse --sgf`: notes in the user's own tree, from which a later run goes on.

use crate::common::inarow;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// A quiet leaf with a comment of the user's, a won one, and one more in a second game.
const LIBRARY: &str = "(;SZ[15]RU[freestyle]XY[kept];B[hh]C[Mine]\
    (;W[ig]C[Also mine])(;W[aa];B[ih];W[ac];B[jh];W[ae]))\n(;SZ[15]RU[renju];B[hh])";

fn analyse(sgf: &str, args: &[&str]) -> String {
    let run =
        inarow(&[&["analyse", "--sgf", "--lines", "1", "--threads", "1"], args].concat(), sgf);
    assert_eq!((run.code, &run.err[..]), (0, ""));
    run.out
}

fn notes(sgf: &str, effort: &str) -> usize {
    sgf.matches(&format!("(inarow analyse, {effort})")).count()
}

#[test]
fn each_leaf_gets_a_note_and_only_more_effort_replaces_it() {
    let first = analyse(LIBRARY, &["--variations", "--nodes", "2000"]);
    assert_eq!(notes(&first, "2000 nodes"), 3, "{first}");
    assert!(first.contains("XY[kept]") && first.contains("C[Mine]"), "{first}");
    assert!(first.contains("C[Also mine\nBlack ") && first.contains("C[Black win: "), "{first}");
    assert_eq!(first.matches(';').count(), LIBRARY.matches(';').count());

    assert_eq!(analyse(&first, &["--variations", "--nodes", "2000"]), first);
    assert_eq!(analyse(&first, &["--variations", "--nodes", "500"]), first);
    let deeper = analyse(&first, &["--variations", "--nodes", "4000"]);
    assert_eq!((notes(&deeper, "2000 nodes"), notes(&deeper, "4000 nodes")), (1, 2), "{deeper}");
    assert!(deeper.contains("C[Also mine\nBlack "), "{deeper}");
}

#[test]
fn a_limit_of_time_is_compared_with_one_of_nodes() {
    let timed = analyse(LIBRARY, &["--variations", "--time", "0.02"]);
    assert_eq!(analyse(&timed, &["--variations", "--nodes", "100"]), timed);
    let deeper = analyse(&timed, &["--variations", "--nodes", "30000"]);
    assert!(notes(&deeper, "30000 nodes") > 0, "{deeper}");
}

#[test]
fn without_variations_the_note_is_on_the_main_line() {
    let end = analyse(LIBRARY, &["--nodes", "500"]);
    assert!(notes(&end, "500 nodes") == 2 && end.contains("Also mine\nBlack "), "{end}");
    let early = analyse(LIBRARY, &["--nodes", "500", "--at", "1"]);
    assert!(notes(&early, "500 nodes") == 2 && early.contains("C[Mine\nWhite "), "{early}");
}

#[test]
fn an_illegal_line_is_named_and_kept() {
    let sgf = "(;SZ[15]RU[renju];B[hh](;W[hh])(;B[aa])(;W[ig]))";
    let run = inarow(&["analyse", "--sgf", "--variations", "--nodes", "500", "--lines", "1"], sgf);
    assert!(run.code == 1 && run.err.contains("the line h8 h8"), "{run:?}");
    assert!(run.err.contains("the line h8 a15") && run.out.contains("W[hh]"), "{run:?}");
    assert_eq!(notes(&run.out, "500 nodes"), 1, "{run:?}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_writes_every_tree() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_inarow"))
        .args(["analyse", "--sgf", "--variations", "--time", "1000", "--lines", "1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // Once the first game is written, the signal is heard.
    let input = format!("(;SZ[3]RU[tictactoe];B[aa];W[ba];B[ab];W[bb])\n{LIBRARY}");
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("X win: a1"));
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());

    let rest: String = lines.collect();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (rest.matches(';').count(), notes(&rest, "1000 s")),
        (LIBRARY.matches(';').count(), 0)
    );
}
