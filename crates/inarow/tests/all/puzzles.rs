//! Which puzzles are kept, their order and their forms. `oracles/puzzles.rs` checks that they are sound.

use inarow::puzzles::{Finder, Kind, Options, Puzzle, Reply, reply, sheet, text};
use inarow::{
    Limits, Move, Position, ReadOptions, Reader, Record, SolveOptions, StopReason, solve,
};

/// X has only one fork, at c1, and misses it.
const MISSED: &str = "a1 b2 c3 a3 b1";
const FOUND: &str = "a1 b2 c3 a3 c1 b1";
const FOURS: &str = include_str!("../../../../examples/fours.json");

fn records(text: &str) -> Vec<Record> {
    Reader::from_bytes(text.to_owned(), ReadOptions::default()).map(Result::unwrap).collect()
}

fn finder(text: &str, change: impl FnOnce(&mut Options)) -> Finder {
    let mut options = Options::default();
    change(&mut options);
    let mut finder = Finder::new(options).unwrap();
    finder.add_each(&records(text), |_, added| added.unwrap());
    finder
}

fn puzzles(text: &str) -> Vec<Puzzle> {
    finder(text, |_| {}).puzzles()
}

fn names(puzzle: &Puzzle) -> String {
    let names: Vec<_> =
        puzzle.solution.iter().map(|&it| puzzle.position.rules().name(it)).collect();
    names.join(" ")
}

#[test]
fn of_mirror_images_and_swapped_colours_the_missed_one_is_kept() {
    let swapped = r#"{"a": "b2 a3", "b": "a1 c3", "turn": "B"}"#;
    let found = puzzles(&format!("{FOUND}\n{swapped}\nc1 b2 a3 c3 b1\n{MISSED}\n"));
    let fifth: Vec<_> = found.iter().filter(|it| it.position.stones() == 4).collect();
    assert_eq!(fifth.len(), 1);
    assert_eq!((fifth[0].index, fifth[0].ply, fifth[0].missed), (2, 5, true));
    assert!(found.is_sorted_by_key(|puzzle| !puzzle.missed));
}

#[test]
fn a_puzzle_that_continues_another_comes_last() {
    let played = FOURS.replace('}', &format!(r#", "moves": "{}"}}"#, names(&puzzles(FOURS)[0])));
    let found = finder(&played, |options| options.min_length = 1).puzzles();
    let places: Vec<_> = found.iter().map(|it| (it.ply, it.length, it.sequel)).collect();
    assert_eq!(places, [(1, 3, false), (5, 1, true)]);
}

/// Only h8 wins by fours. But l4 makes two threes, and wins as soon unless that is a foul.
#[test]
fn a_win_by_fours_is_no_puzzle_if_a_three_wins_as_soon() {
    let renju = FOURS.replace("h10", "h10 j4 k4 l5 l6");
    assert_eq!(puzzles(&renju)[0].length, 3);

    let freestyle = renju.replace("renju", "freestyle");
    let mut options = SolveOptions::default();
    options.shortest = true;
    let by_fours = solve(&records(&freestyle)[0].position().unwrap(), &options).unwrap();
    assert_eq!((by_fours.unique, puzzles(&freestyle).len()), (Some(true), 0));
}

#[test]
fn every_game_gives_a_puzzle_before_any_gives_another() {
    let twice = r#"{"game": "connect4", "moves": "2 2 3 3 7 7 7"}"#;
    let longer = FOURS.replace('}', r#", "moves": "a1"}"#);
    let found = puzzles(&format!("{twice}\n{longer}"));
    let missed: Vec<_> =
        found.iter().filter(|it| it.missed).map(|it| (it.index, it.length)).collect();
    assert_eq!(missed, [(0, 2), (1, 3), (0, 2)]);
}

#[test]
fn a_forbidden_block_is_explained() {
    let found = puzzles(include_str!("../../../../examples/foul.json"));
    assert_eq!((found[0].length, found[0].kind), (2, Kind::Vcf));
    assert!(text(&found, false).contains("Black cannot block at h8, which is forbidden."));
}

#[test]
fn a_proof_that_reaches_its_limit_gives_no_puzzle() {
    assert_eq!(puzzles(FOURS).len(), 1);
    let hurried = finder(FOURS, |options| options.limits.nodes = Some(300));
    assert_eq!((hurried.puzzles().len(), hurried.unproven()), (0, 1));

    let (mut limits, empty) = (Limits::default(), Position::new("renju".parse().unwrap()));
    limits.nodes = Some(1000);
    assert_eq!(reply(&empty, u32::MAX, &limits), Ok(Reply::Unknown(StopReason::Nodes)));
}

#[test]
fn threads_change_nothing() {
    let games = [MISSED, FOUND, "b2 b3 a1 c3 a3", "a1 a2 b2 c3 c1"].join("\n");
    assert_eq!(finder(&games, |options| options.limits.threads = 3).puzzles(), puzzles(&games));
}

#[test]
fn sgf_and_json_read_back() {
    let puzzle = &puzzles(MISSED)[0];
    let record = &records(&puzzle.sgf(1).unwrap())[0];
    assert_eq!(record.first_position().unwrap(), puzzle.position);
    assert!(record.moves().iter().copied().eq(puzzle.solution.iter().map(|&it| Move::from(it))));
    let tree = record.tree().unwrap();
    let wrong = tree.children(tree.root()).nth(1).unwrap();
    assert_eq!(tree.moves(wrong), puzzle.played);

    let json = serde_json::to_string(puzzle).unwrap();
    assert_eq!(records(&json)[0].position().unwrap(), puzzle.position);
    assert_eq!(&serde_json::from_str::<Puzzle>(&json).unwrap(), puzzle);
    let forged = json.replace(r#""solution":["#, r#""solution":[[9,9],"#);
    assert!(serde_json::from_str::<Puzzle>(&forged).is_err());
}

#[test]
fn names_stay_text() {
    let names = r#""black": "<script>]\u001b", "white": "A & B""#;
    let found = puzzles(&format!(r#"{{"moves": "{MISSED}", {names}}}"#));
    assert!(sheet(&found).contains("&lt;script&gt;") && !sheet(&found).contains("<script"));
    assert!(!text(&found, false).contains('\u{1b}'));
    let tree = records(&found[0].sgf(1).unwrap())[0].tree().unwrap();
    assert!(tree.comment(tree.root()).unwrap().contains("<script>]"));
}

#[test]
fn lengths_that_no_puzzle_has_are_refused() {
    for lengths in [(0, 3), (4, 3)] {
        let mut options = Options::default();
        (options.min_length, options.max_length) = lengths;
        assert!(Finder::new(options).is_err());
    }
}
