//! A forged proof for each condition of each step.

use super::helpers::*;
use fastrand::Rng;
use inarow::{Cell, Player, Position, Rules, Value, verify};

const CARO: &str = "caro:7 | b1 c1 d1 e1 a3 a4 a5 a6 | a1 | B 1 | loss";
const THREE_ROWS: &str = "3,5,5 | | | A 1 | draw";

#[test]
fn small_true_proofs_verify() {
    for (header, body) in [
        (CARO, "play a7 0; four f1 f1 1 g1 1; wins A 2"),
        (FORK, "play a3 0; play c1 0; each a3 2 1; wins A 3"),
        (FORK, "play c1 0; block a3 1; wins A 2"),
        (THREE_ROWS, "pairs; split a1 1 a2 1 a3 1; breaker 2; steal; stopped A 3; stopped B 4"),
    ] {
        verify(written(header, body).as_bytes()).unwrap_or_else(|error| panic!("{body}: {error}"));
    }
}

#[test]
fn each_condition_on_a_move_is_checked() {
    let race = "3,3,3 | a1 a2 b1 | c2 c3 | B 1 | loss";
    let single = "3,3,3 | a1 a2 | c2 | B 1 | loss";
    let overline = |game| format!("{game} | a1 b1 c1 e1 f1 | | A 1 | win");
    let two_stones = "4,4,4,2,1 | a1 a2 a3 b1 c1 | | B 2 | loss";
    for (header, body, why) in [
        (single, "play a3 0; wins A 1", "wrong side"),
        ("3,3,3 | a1 a2 | c2 | A 1 | win", "play c2 0; wins A 1", "taken"),
        (
            "standard:7 | a1 a2 | c2 | A 1 | win",
            "each; play c2 1; wins A 2",
            "c2 [5,2] is already taken",
        ),
        ("1,4,3 | a1 | b1 | B 1 | loss", "each; wins A 1", "no line left"),
        ("3,3,3 | a1 a2 | c2 | A 1 | win", "each a3 0; wins A 1", "wrong side"),
        ("3,3,3 | a1 a2 a3 | c2 c3 | B 1 | win", "wins B 0", "the game ends as A"),
        (&overline("standard:7"), "play d1 0; wins A 1", "not over"),
        (&overline("renju:7"), "play d1 0; wins A 1", "the game ends as B"),
        (single, "play a3 0; each b1 1; wins A 2", "not answered"),
        (single, "play a3 0; each 1; wins A 2", "taken"),
        (FORK, "each; play c3 1; each 2; wins A 3", "another `each`"),
        (single, "four c3; wins A 1", "no threat"),
        (race, "play c1 0; four a3 a3 1; wins A 2", "can win at once"),
        (two_stones, "play d1 0; four a4 a4 1; wins A 2", "one stone a turn"),
        (CARO, "play a7 0; four f1 f1 1; wins A 2", "after g1"),
        (CARO, "play a7 0; block f1 1; wins A 2", "k or more"),
        (single, "play a3 0; block c3 1; wins A 2", "complete no line"),
        ("4,4,4,2,1 | a1 a2 | | B 2 | loss", "block a3 0; wins A 1", "complete no line"),
        (race, "play c1 0; block a3 1; wins A 2", "can win at once"),
        ("3,3,3 | | | A 1 | win", "steal; wins A 1", "stealing"),
        ("3,3,3 | | | A 1 | win", "pairs; breaker 1; wins A 2", "proves nothing"),
    ] {
        assert_refused(&written(header, body), why);
    }
}

#[test]
fn each_condition_on_blocking_is_checked() {
    let start = "3,3,3 | | | A 1";
    let stealing = "pairs; breaker 1; steal; stopped A 2; stopped B 3";
    for (position, body, why) in [
        ("3,4,3 | | | A 1", "steal; stopped A 1; stopped B 1", "stealing"),
        ("3,3,3 | | a1 b2 c2 b3 | A 1", stealing, "stealing"),
        ("4,4,4 | | | B 1", stealing, "stealing"),
        ("renju:5 | | | A 1", stealing, "stealing"),
        ("renju:5 | | | A 1", "pairs; breaker 1; stopped A 2; stopped B 2", "proves nothing"),
        ("4,4,4,2,1 | | | A 1", stealing, "one stone a turn"),
        ("4,4,4,1,2 | | | A 2", stealing, "one stone a turn"),
        ("3,3,3 | a1 a2 | | A 1", stealing, "completes a line"),
        ("3,3,3 | b2 | | B 1", "pairs; breaker b2 1; stopped A 2; stopped B 0", "taken"),
        ("standard:5 | b2 | | B 1", "pairs; breaker b2 1; stopped A 2; stopped B 0", "is taken"),
        (start, "pairs; breaker b2 1; stopped A 2; stopped B 0", "wrong side"),
        (start, "breaker 0; stopped A 1; stopped B 0", "nothing shows"),
    ] {
        assert_refused(&written(&format!("{position} | draw"), body), why);
    }
    for (position, step, why) in [
        (start, "pairs", "too strong"),
        // The potential is exactly 1, and A wins with b1.
        ("1,3,2 | | | A 1", "pairs", "too strong"),
        ("1,3,2 | | | A 1", "pairs a1 b1 b1 c1", "used twice"),
        ("1,3,2 | | | A 1", "pairs b1 b1", "used twice"),
        ("1,3,2 | | | A 1", "pairs a1 b1 1", "completes a line"),
        (start, "pairs a1 a2 a3", "expected `pairs"),
        (start, "split a1 1 b1 1", "all connected"),
        (start, "split a1 1", "two parts"),
        ("3,5,5 | | | A 1", "split a1 1 a2 1", "in no part"),
        (start, "zones", "not answered"),
        ("1,3,2 | | | A 1", "zones a1 b1 1", "b1 is not answered"),
        ("1,3,2 | | | A 1", "zones a1 b1 1 a1", "b1 is not answered"),
        ("1,3,2 | | | A 1", "zones a1 b1 1 b1", "used twice"),
        ("1,3,2 | | | A 1", "zones b1 b1 1", "needs a `cover`"),
        (start, "steal", "about blocking"),
    ] {
        let body = format!("pairs; {step}; breaker 2; steal; stopped A 3; stopped B 4");
        assert_refused(&written(&format!("{position} | draw"), &body), why);
    }
}

/// B's threat at d2 is in an even row, and A has no line in the odd ones.
const EVEN_THREAT: &str = "connect4:4x4 | a1 c1 a3 | b1 a2 b2 c2 | A 1 | loss";

#[test]
fn each_condition_on_following_up_is_checked() {
    let odd_threat = "connect4:4x4 | a2 b1 c2 b4 | a1 b2 c1 a3 b3 c3 a4 | A 1 | loss";
    let even = "connect4:4x4 | a1 c1 a3 b4 | b1 a2 b2 c2 b3 a4 | A 1 | loss";
    for (header, body) in [
        (even, "follow d2; wins B 1"),
        (even, "follow; wins B 1"),
        (odd_threat, "follow d3; wins B 1"),
    ] {
        verify(written_2(header, body).as_bytes())
            .unwrap_or_else(|error| panic!("{body}: {error}"));
    }

    let two_threats = "connect4:4x4 | a1 c1 | b1 a2 b2 c2 a3 b3 c3 | A 1 | loss";
    for (header, body, why) in [
        (even, "follow 0; wins B 1", "expected `follow C...`"),
        (&even.replace("connect4:4x4", "4,4,4"), "follow d2; wins B 1", "needs gravity"),
        (&even.replace("A 1 | loss", "B 1 | win"), "follow d2; wins B 1", "wrong side"),
        (even, "follow d1; wins B 1", "taken or playable"),
        (even, "follow a2; wins B 1", "taken or playable"),
        (even, "follow d4; wins B 1", "no threat"),
        (two_threats, "follow d2 d3; wins B 1", "share a column"),
        (EVEN_THREAT, "follow d2; wins B 1", "is odd"),
        (odd_threat, "follow; wins B 1", "may still fill a line"),
        ("connect4:4x4 | | | A 1 | loss", "follow; wins B 1", "may still fill a line"),
        ("connect4:2x3 | | | A 1 | loss", "follow; wins B 1", "fill no line"),
        (even, "play d2 0; each c3 1; wins B 2", "floats"),
        (even, "play d2 0; each d1 1; wins B 2", "c3 is not answered"),
        (even, "play d2 0; four d2; wins B 2", "proves nothing"),
        ("connect4:2x3 | | | A 1 | draw", "follow; steal; stopped A 1; stopped B 2", "stealing"),
        (
            "connect4:2x3 | | | A 1 | draw",
            "pairs; breaker 1; stopped A 2; stopped B 2",
            "proves nothing",
        ),
    ] {
        assert_refused(&written_2(header, body), why);
    }
    assert_refused(&written(even, "follow d2; wins B 1"), "version");
}

#[test]
fn following_up_is_accepted_only_where_it_works() {
    let (mut rng, mut accepted) = (Rng::with_seed(2), 0);
    for round in 0..900 {
        let rules: Rules =
            ["connect4:4x5", "connect4:5x5", "4,4,3+gravity"][round % 3].parse().unwrap();
        let mut position = Position::new(rules);
        while empty_cells(&position).len() > 6 + round % 7 {
            let moves = playable_cells(&position).into_iter().map(|cell| after(&position, cell));
            let open: Vec<_> = moves.filter(|next| next.turn().is_some()).collect();
            let Some(next) = rng.choice(open) else { break };
            position = next;
        }
        let names =
            |cells: Vec<Cell>| cells.iter().map(|&at| rules.name(at) + " ").collect::<String>();
        let [a, b] = [Player::A, Player::B].map(|player| names(position.stones_of(player)));
        let doubter = position.turn().unwrap();
        let header = format!("{rules} | {a} | {b} | {doubter} 1 | loss");

        for _ in 0..8 {
            let listed = rng.choose_multiple(empty_cells(&position), rng.clone().usize(..3));
            let body = format!("follow {}; wins {} 1", names(listed), doubter.other());
            if verify(written_2(&header, &body).as_bytes()).is_ok() {
                assert_eq!(true_value(&position, doubter), Value::Loss, "{header}: {body}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 30, "{accepted}");
}

/// A has two open threes. Steps 3 and 6 are their wins, with the inner zones g8 k8 l8 and g5 k5 l5.
const THREES: &str = "h8 i8 j8 h5 i5 j5";
const THREES_WIN: &str = "play g8 0; four l8 l8 1; play k8 2; play g5 0; four l5 l5 4; play k5 5";

#[test]
fn threats_leave_only_the_moves_inside_all_their_zones() {
    for game in ["freestyle", "standard", "renju", "caro", "caro-overline", "19,32,5"] {
        let header = format!("{game} | {THREES} | a1 | B 1 | loss");
        // In Caro the ends of both fives count too.
        for step in ["threats 3 6", "threats 3 f8 6 g8 6 k8 6 l8 6 m8 6"] {
            let proof = written_2(&header, &format!("{THREES_WIN}; {step}; wins A 7"));
            verify(proof.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{proof}"));
        }
    }
}

#[test]
fn each_condition_on_threats_is_checked() {
    let lost = &format!("freestyle | {THREES} | a1 | B 1 | loss");
    let countering = |b| format!("freestyle | {THREES} | {b} | B 1 | loss");
    for (header, steps, why) in [
        (lost, "threats", "a15 is not answered"),
        (lost, "threats 3", "g8 is not answered"),
        (lost, "threats 3 g8 6 k8 6", "l8 is not answered"),
        (lost, "threats 3 g8 6 k8 6 l8 3", "step 2 fails: there is no threat"),
        (lost, "threats 3 6 b1 0", "after b1, the game is not over"),
        (lost, "threats 3 6 a1 3", "already taken"),
        (lost, "threats 3 6 4", "step 4 fails: after g5, the game is not over"),
        (lost, "threats 3 5", "wrong side"),
        (lost, "threats 3 0", "must not be step 0"),
        (lost, "threats 3 g8 6 6", "expected `threats"),
        (lost, "threats 3 6; play a1 7; threats 3 6 8", "already taken"),
        (lost, "block l5 4; play k5 7; threats 3 8", "`block` needs two stones a turn"),
        (lost, "each l5 4 l5 4; play k5 7; threats 3 6 b1 8", "may lead only to"),
        (&countering("a1 a2 a3 a4"), "threats 3 6", "can win at once"),
        (&countering("a1 a2 a3"), "threats 3 6", "a5 is not answered"),
        (&format!("freestyle | {THREES} | a1 | A 1 | win"), "threats 3 6", "wrong side"),
        (&format!("15,15,5,2,1 | {THREES} | a1 | B 1 | loss"), "threats 3 6", "needs version 4"),
        (&format!("15,15,5,1,2 | {THREES} | a1 | B 2 | loss"), "threats 3 6", "one stone a turn"),
    ] {
        let last = 7 + steps.matches(';').count();
        assert_refused(&written_2(header, &format!("{THREES_WIN}; {steps}; wins A {last}")), why);
    }

    let body = format!("{THREES_WIN}; threats 3 6; wins A 7");
    assert_refused(&written(lost, &body), "line 13: step 7: `threats` needs version 2");
}

#[test]
fn each_condition_on_threats_in_turns_of_two_stones_is_checked() {
    let proof = |game: &str, b: &str, left: u32, steps: &str| {
        let header = format!("{game} | a1 a2 a3 a4 c1 c2 c3 c4 | {b} | B {left} | loss");
        let wins = "play a6 0; play a5 1; play c6 0; play c5 3";
        let body = format!("{wins}; {steps}; wins A {}", 5 + steps.matches(';').count());
        written(&header, &body).replacen("inarow-proof 1", "inarow-proof 4", 1)
    };
    // A needs a5 and a6, or c5 and c6. B can stop both, but not with one stone.
    for steps in ["threats 2 4", "block a5 4 a6 4; threats 2 a5 4 a6 4"] {
        verify(proof("connect6", "s1", 1, steps).as_bytes()).unwrap();
    }
    for (game, b, left, steps, why) in [
        ("connect6", "s1", 2, "threats 2 4", "wrong side"),
        ("connect6", "s1", 2, "threats 2 4; threats 5", "is not answered"),
        ("connect6", "s1", 2, "block a5 4 a6 4; threats 5", "is not answered"),
        ("connect6", "s1", 2, "block a5 4; threats 5", "complete no line"),
        ("connect6", "s1 s2 s3 s4 s5", 2, "block a5 4 a6 4; threats 5", "can win at once"),
        ("connect6", "s1 s2 s3 s4 s5", 1, "threats 2 4", "s6 is not answered"),
        ("connect6", "s1", 2, "four a5; threats 5", "one stone a turn"),
        ("19,19,6,3,1", "s1", 1, "threats 2 4", "one stone a turn, or two"),
    ] {
        assert_refused(&proof(game, b, left, steps), why);
    }
}

#[test]
fn threats_that_stop_a_player_must_still_win() {
    // B takes the other cell of A's last line, which stops A but does not win.
    let header = "3,3,3 | a3 c2 a1 b1 | a2 b2 c1 | A 1 | draw";
    let proof = |kind: &str| {
        let steps = format!("play c3 0; play b3 0; {kind} b3 1 c3 2");
        written_2(header, &format!("{steps}; stopped A 3; stopped B 3"))
    };
    assert!(verify(proof("each").as_bytes()).is_ok());
    assert_refused(&proof("threats"), "step 1 fails");
}

#[test]
fn a_row_that_the_prover_would_close_is_still_in_time() {
    // B wins at f1. After a pass, A would close that row at g1, and go on to win.
    let header = "caro | a1 c8 d8 e8 f8 c12 d12 e12 f12 | b1 c1 d1 e1 | B 1 | loss";
    let body = "play g8 0; four b8 b8 1; play g1 2; play g12 0; four b12 b12 4; play g1 5; \
        threats 3 6 g1 1; wins A 7";
    assert_refused(&written_2(header, body), "f1 is not answered");
}

#[test]
fn a_mirror_image_or_a_foul_needs_no_answer_but_allows_for_no_extra_stone() {
    // With d1, A can make two at c1 or e1. Step 3 answers only the left half.
    let halves = "play c1 0; play e1 0; threats a1 1 b1 1 c1 2";
    let mirrored = |stones| {
        written_2(&format!("1,7,2 | {stones} | B 1 | loss"), &format!("{halves}; wins A 3"))
    };
    assert!(verify(mirrored("d1 |").as_bytes()).is_ok());
    assert_refused(&mirrored("d1 | g1"), "e1 is not answered");
    let within = format!("{halves}; play d1 3; threats 4 c1 0 d1 0 e1 0; wins A 5");
    assert_refused(&written_2("1,7,2 | | | B 1 | loss", &within), "a1 is not answered");

    // A can stop B's five only with an overline.
    let foul = |b: &str, body: &str| {
        written_2(&format!("renju | e8 f8 g8 i8 j8 h3 | {b} | A 1 | loss"), body)
    };
    assert!(verify(foul("h4 h5 h6 h7", "play h8 0; threats 1; wins B 2").as_bytes()).is_ok());
    for step in ["four h8", "threats 1", "threats 1 h8 0"] {
        let body = format!("play h8 0; {step}; play h7 2; threats 3; wins B 4");
        assert_refused(&foul("h4 h5 h6", &body), "a15 is not answered");
    }
}
