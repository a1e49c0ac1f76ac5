//! The checker must refuse damaged and forged proofs, and keep accepting old ones.

mod common;

use common::inarow;
use fastrand::Rng;
use inarow::{Cell, Outcome, Player, Position, Rules, SolveOptions, Value, solve, verify};
use inarow::{Error, ErrorKind, Limits, Verified, VerifyOptions, verify_with};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// Never regenerate this: every release must accept it.
const STORED: &str = include_str!("proofs/tictactoe-v1.proof");
const VALUES: [Value; 3] = [Value::Loss, Value::Draw, Value::Win];
const HEADER_LINES: usize = 6;
/// Games in groups that share a board.
const GAMES: [&[&str]; 4] = [
    &["3,4,3", "3,4,4", "3,4,3,1,2"],
    &["4,4,4", "4,4,3", "4,4,4,2,1"],
    &["freestyle:6", "standard:6", "renju:6", "caro:6", "caro-overline:6", "6,6,5,2,1"],
    &["4,5,4+gravity", "4,5,3+gravity", "4,5,4"],
];

#[track_caller]
fn assert_refused(proof: &str, why: &str) {
    let error = verify(proof.as_bytes()).err().unwrap_or_else(|| panic!("accepted:\n{proof}"));
    assert!(error.to_string().contains(why), "expected `{why}`, got `{error}`:\n{proof}");
}

/// A proof from `game | a | b | turn | value` and lines that are separated by `; `.
fn written(header: &str, body: &str) -> String {
    let keys = ["game", "a", "b", "turn", "value"].iter().zip(header.split('|'));
    let header: String = keys.map(|(key, text)| format!("{key} {}\n", text.trim())).collect();
    format!("inarow-proof 1\n{header}{}\nend\n", body.replace("; ", "\n"))
}

/// The same in version 2.
fn written_2(header: &str, body: &str) -> String {
    written(header, body).replacen("inarow-proof 1", "inarow-proof 2", 1)
}

fn verify_limited(proof: &str, limit: impl FnOnce(&mut Limits)) -> Result<Verified, Error> {
    let mut options = VerifyOptions::default();
    limit(&mut options.limits);
    verify_with(proof.as_bytes(), &options)
}

fn cells(rules: Rules) -> impl Iterator<Item = Cell> {
    (0..rules.rows()).flat_map(move |row| (0..rules.cols()).map(move |col| Cell::new(row, col)))
}

fn empty_cells(position: &Position) -> Vec<Cell> {
    cells(position.rules()).filter(|&cell| position.get(cell).is_none()).collect()
}

fn playable_cells(position: &Position) -> Vec<Cell> {
    if position.rules().has_gravity() {
        position.legal_moves().collect()
    } else {
        empty_cells(position)
    }
}

fn after(position: &Position, cell: Cell) -> Position {
    let mut next = position.clone();
    next.play(cell).unwrap();
    next
}

/// Plain minimax, which shares nothing with the search or the checker but the referee.
fn minimax(position: &Position, seen: &mut HashMap<Vec<Option<Player>>, Outcome>) -> Outcome {
    let Some(mover) = position.turn() else { return position.outcome() };
    let key: Vec<_> = cells(position.rules()).map(|cell| position.get(cell)).collect();
    if let Some(&outcome) = seen.get(&key) {
        return outcome;
    }
    let mut best = Outcome::Win(mover.other());
    for cell in playable_cells(position) {
        let outcome = minimax(&after(position, cell), seen);
        if outcome != Outcome::Win(mover.other()) {
            best = outcome;
        }
        if best == Outcome::Win(mover) {
            break;
        }
    }
    seen.insert(key, best);
    best
}

fn true_value(position: &Position, side: Player) -> Value {
    match minimax(position, &mut HashMap::new()) {
        Outcome::Win(winner) if winner == side => Value::Win,
        Outcome::Win(_) => Value::Loss,
        _ => Value::Draw,
    }
}

/// Proofs of a win, a draw and a loss, as far as random late positions of `game` have them.
fn real_proofs(game: &str, rng: &mut Rng) -> Vec<(Value, String)> {
    let mut options = SolveOptions::default();
    options.proof = true;
    let mut longest: HashMap<Value, String> = HashMap::new();
    for _ in 0..60 {
        let mut position = Position::new(game.parse().unwrap());
        while empty_cells(&position).len() > 9 {
            let moves = playable_cells(&position).into_iter().map(|cell| after(&position, cell));
            let open: Vec<_> = moves.filter(|next| next.turn().is_some()).collect();
            let Some(next) = rng.choice(open) else { break };
            position = next;
        }
        let solution = solve(&position, &options).unwrap();
        let (proof, kept) = (solution.proof.unwrap(), longest.entry(solution.value).or_default());
        if proof.len() > kept.len() {
            *kept = proof;
        }
    }
    VALUES.into_iter().filter_map(|value| Some((value, longest.remove(&value)?))).collect()
}

/// Changes the value, and the claims with it, so that only the steps can give the lie away.
fn claiming(proof: &str, value: Value, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = proof.lines().map(String::from).collect();
    let is_claim = |line: &String| line.starts_with("wins") || line.starts_with("stopped");
    let claims = lines.split_off(lines.iter().position(is_claim).unwrap());
    let roots: Vec<_> = claims.iter().filter_map(|line| line.split(' ').nth(2)).collect();
    let turn: Player = lines[4].split(' ').nth(1).unwrap().parse().unwrap();
    let mut root = || rng.choice(&roots).unwrap();
    lines[5] = format!("value {value}");
    lines.push(match value {
        Value::Win => format!("wins {turn} {}", root()),
        Value::Loss => format!("wins {} {}", turn.other(), root()),
        _ => format!("stopped A {}\nstopped B {}", root(), root()),
    });
    lines.join("\n") + "\nend\n"
}

/// One random change to the game, the position or a step.
fn mutate(proof: &str, games: &[&str], rng: &mut Rng) -> String {
    let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
    let mut lines: Vec<Vec<String>> = proof.lines().map(words).collect();
    let board: Rules = games[0].parse().unwrap();
    let cell = board.name(rng.choice(cells(board).collect::<Vec<_>>()).unwrap()).to_string();
    let (side, at) = (rng.usize(2..4), rng.usize(HEADER_LINES..lines.len() - 1));
    let (stone, word) = (rng.usize(..lines[side].len()), rng.usize(..lines[at].len()));
    match rng.u8(..9) {
        0 => lines[1][1] = rng.choice(games).unwrap().to_string(),
        1 => lines[4][1] = if lines[4][1] == "A" { "B" } else { "A" }.into(),
        2 => lines[4][2] = rng.u8(1..=2).to_string(),
        3 if stone > 0 => {
            let stone = lines[side].remove(stone);
            lines[5 - side].extend(rng.bool().then_some(stone));
        }
        4 => lines[side].push(cell),
        5 if word > 0 => {
            let end = lines[at].len().min(word + rng.usize(1..=3));
            lines[at].drain(word..end);
        }
        6 => {
            let kinds = "play each four block steal breaker pairs zones follow".split(' ');
            lines[at][0] = rng.choice(kinds.collect::<Vec<_>>()).unwrap().into();
        }
        _ if lines[at][word].parse::<u32>().is_ok() => {
            lines[at][word] = rng.usize(..=at - HEADER_LINES).to_string();
        }
        _ => lines[at][word] = cell,
    }
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

#[test]
fn no_mutant_verifies_with_a_wrong_value() {
    let mut rng = Rng::with_seed(1);
    let (mut accepted, mut refused, mut values) = (0, 0, Vec::new());
    for (games, game) in GAMES.iter().flat_map(|&games| games.iter().map(move |game| (games, game)))
    {
        for (value, proof) in real_proofs(game, &mut rng) {
            assert_eq!(verify(proof.as_bytes()).unwrap().value, value);
            values.push(value);
            for _ in 0..250 {
                let claimed = if rng.bool() { value } else { rng.choice(VALUES).unwrap() };
                let mut mutant = if claimed == value {
                    proof.clone()
                } else {
                    claiming(&proof, claimed, &mut rng)
                };
                for _ in 0..rng.u8(1..=2) {
                    mutant = mutate(&mutant, games, &mut rng);
                }
                let Ok(verified) = verify(mutant.as_bytes()) else {
                    refused += 1;
                    continue;
                };
                accepted += 1;
                let truth = true_value(&verified.position, verified.turn);
                assert_eq!(verified.value, truth, "a false proof was accepted:\n{mutant}");
            }
        }
    }
    assert!(VALUES.iter().all(|value| values.contains(value)));
    assert!(accepted > 100 && refused > accepted, "{accepted} accepted, {refused} refused");
}

#[test]
fn real_proofs_fail_with_another_value_a_cycle_or_a_cut() {
    let mut rng = Rng::with_seed(2);
    for (value, proof) in GAMES.concat().iter().flat_map(|game| real_proofs(game, &mut rng)) {
        for other in VALUES.into_iter().filter(|&other| other != value) {
            let renamed = proof.replace(&format!("value {value}"), &format!("value {other}"));
            assert_refused(&renamed, "do not amount to");
            assert_refused(&claiming(&proof, other, &mut Rng::with_seed(3)), "fails");
        }
        let mut lines: Vec<&str> = proof.lines().collect();
        lines.insert(HEADER_LINES, "play a1 1");
        assert_refused(&lines.join("\n"), "does not come earlier");
        for length in 0..proof.trim_end().len() {
            assert_refused(&proof[..length], "");
        }
    }
}

#[test]
fn the_stored_proof_of_version_1_verifies() {
    for text in [STORED.to_owned(), STORED.replace('\n', "\r\n\r\n")] {
        let verified = verify(text.as_bytes()).unwrap();
        assert_eq!((verified.value, verified.turn, verified.steps), (Value::Draw, Player::A, 49));
    }
}

#[test]
fn damage_to_the_stored_proof_is_located() {
    for (from, to, why) in [
        ("each b2 48 c1 19 b1 5", "each c1 19 b1 5", "step 49 fails: the move b2 is not answered"),
        ("zones c1 a1 3 c3 c1 2 a3", "zones c1 a1 3", "step 4 fails"),
        ("play c1 47", "play b2 47", "b2 was already taken"),
        ("pairs a2 a1 a3 b3", "pairs a2 b3 a3 a1", "step 2 fails"),
        ("game tictactoe:3", "game 3,4,3", "fails"),
        ("turn A 1", "turn B 1", "step 49 fails"),
        ("play c1 47", "play c1 49", "step 49 does not come earlier"),
        ("play c1 47", "play d1 47", "step 48"),
        ("stopped B 1", "stopped A 49", "do not amount to"),
        ("inarow-proof 1", "inarow-proof 999", "version"),
        ("end", "end\nsteal", "text follows"),
    ] {
        assert!(STORED.contains(from));
        assert_refused(&STORED.replace(from, to), why);
    }
}

const CARO: &str = "caro:7 | b1 c1 d1 e1 a3 a4 a5 a6 | a1 | B 1 | loss";
const FORK: &str = "3,3,3 | a1 a2 b1 | b2 c2 | B 1 | loss";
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
        ("1,3,2 | | | A 1", "zones b1 b1 1", "used twice"),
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
        (lost, "block l5 4; play k5 7; threats 3 8", "may lead only to"),
        (lost, "each l5 4 l5 4; play k5 7; threats 3 6 b1 8", "may lead only to"),
        (&countering("a1 a2 a3 a4"), "threats 3 6", "can win at once"),
        (&countering("a1 a2 a3"), "threats 3 6", "a5 is not answered"),
        (&format!("freestyle | {THREES} | a1 | A 1 | win"), "threats 3 6", "wrong side"),
        (&format!("15,15,5,2,1 | {THREES} | a1 | B 1 | loss"), "threats 3 6", "one stone a turn"),
        (&format!("15,15,5,1,2 | {THREES} | a1 | B 2 | loss"), "threats 3 6", "one stone a turn"),
    ] {
        let last = 7 + steps.matches(';').count();
        assert_refused(&written_2(header, &format!("{THREES_WIN}; {steps}; wins A {last}")), why);
    }

    let body = format!("{THREES_WIN}; threats 3 6; wins A 7");
    assert_refused(&written(lost, &body), "line 13: step 7: `threats` needs version 2");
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

/// A row with four cells that are on no line, and four on which A wins.
const DAWDLING: &str =
    "1,26,3 | a1 d1 g1 j1 m1 p1 q1 t1 u1 x1 y1 | b1 e1 h1 k1 n1 s1 w1 | B 1 | loss";

#[test]
fn a_verdict_depends_on_neither_order_nor_memory() {
    // Step 5 is reached with B on c1, and with B on f1, which gives the same families. It is long
    // enough to be remembered by those.
    let long = "l1 4 ".repeat(100);
    for order in ["c1 6 f1 6", "f1 6 c1 6"] {
        for unreached in ["", "; play a1 3; play a1 5"] {
            let proof = |third: &str| {
                let body = format!(
                    "play o1 0; play r1 0; {third}; play a1 3; each {long}o1 2 1; play i1 5; \
                    each {order} o1 2 1{unreached}; wins A 7"
                );
                written_2(DAWDLING, &body)
            };
            // A stone on a taken cell is a pass, but not within `threats`.
            assert!(verify(proof("each f1 1 o1 2 1").as_bytes()).is_ok());
            assert!(verify(proof("threats 1 2").as_bytes()).is_ok());
            assert_refused(&proof("threats 1 2 f1 1"), "f1 [0,5] is already taken");
        }
    }
}

#[test]
fn every_step_must_be_well_formed_and_come_before_the_claims() {
    let with = |step: &str| written_2(FORK, &format!("play c1 0; block a3 1; {step}; wins A 2"));
    for step in ["each", "each 1", "four a1", "block", "pairs", "zones", "zones a1", "threats"] {
        assert!(verify(with(step).as_bytes()).is_ok(), "{step}");
    }
    let malformed = "play, play a1, play 1 a1, play a1 1 a2 1, each a1, each 1 1, four, four 1, \
        four a1 a2, block 1, steal 1, breaker, breaker a1, breaker 1 1, pairs a1, pairs 1, \
        pairs a1 1, split, split a1 1, split a1 1 a2, zones 1, zones a1 1, zones a1 a2 a3 1, \
        threats a1, threats 0, threats a1 1 1";
    for step in malformed.split(", ") {
        assert_refused(&with(step), "line 9: step 3: ");
    }
    let late = written(FORK, "play c1 0; block a3 1; wins A 2; steal");
    assert_refused(&late, "line 10: step 3: a step must not follow a claim");

    let shouted = written(FORK, "play c1 0; block a3 1; wins A 2").to_uppercase();
    assert!(verify(shouted.replace(' ', " \t").as_bytes()).is_ok());
}

#[test]
fn a_proof_beyond_a_limit_is_refused() {
    let pass_on = |number: usize| match number % 2 {
        0 => format!("; play a1 {number}"),
        _ => format!("; each a1 {number} o1 2 1"),
    };
    let chain = |last: usize| {
        let steps: String = (3..last).map(pass_on).collect();
        let body = format!("play o1 0; play r1 0; play o1 0{steps}; wins A {last}");
        written(DAWDLING, &body)
    };
    assert!(verify(chain(4098).as_bytes()).is_ok());

    // Each level answers two moves in the same way, so the positions double.
    let mut doubling = String::from("play a1 0; play a3 0; threats 1 2");
    let cells: Vec<_> =
        "fhjlnprt".chars().flat_map(|col| [6, 10, 14, 18].map(|row| (col, row))).collect();
    for (level, (col, row)) in cells.into_iter().enumerate() {
        let (below, next) = (3 + 2 * level, 4 + 2 * level);
        let replies = format!("{col}{} {next} {col}{} {next}", row + 1, row + 2);
        doubling += &format!("; play {col}{row} {below}; threats 1 2 {replies}");
    }
    let fours = "20,20,5 | b1 c1 d1 e1 b3 c3 d3 e3 | | B 1 | loss";

    for (proof, why) in [
        (chain(4100), "more than 4096 deep"),
        (written_2(fours, &format!("{doubling}; wins A 67")), "reused in too many positions"),
        (written(FORK, &format!("zones{}", " a1".repeat(4097))), "more than 4096 cells"),
        (written(FORK, &" ".repeat(1 << 20)), "longer than 1 MiB"),
        (written("freestyle:33 | | | A 1 | win", ""), "up to 32×32"),
    ] {
        let error = verify(proof.as_bytes()).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(why), "{error}");
    }
}

/// The proof of a draw that is too long for 1 MiB.
fn long_proof() -> String {
    let mut options = SolveOptions::default();
    options.proof = true;
    solve(&Position::new("5,10,5".parse().unwrap()), &options).unwrap().proof.unwrap()
}

#[test]
fn memory_and_threads_change_neither_a_verdict_nor_its_message() {
    let (proof, mut rng) = (long_proof(), Rng::with_seed(4));
    let mut proofs: Vec<_> = (0..4).map(|_| mutate(&proof, &["5,10,5"], &mut rng)).collect();
    proofs.push(proof);

    let verdicts = |memory_mib, threads| -> Vec<_> {
        let limit =
            |limits: &mut Limits| (limits.memory_mib, limits.threads) = (memory_mib, threads);
        proofs.iter().map(|proof| verify_limited(proof, limit).map(|it| it.value)).collect()
    };
    let usual = verdicts(1024, 1);
    assert!(usual.contains(&Ok(Value::Draw)) && usual.iter().any(Result::is_err), "{usual:?}");
    assert_eq!(verdicts(1, 1), usual);
    assert_eq!(verdicts(1, 4), usual);

    let stopped = verify_limited(&proofs[4], |limits| limits.nodes = Some(1000)).unwrap_err();
    assert_eq!(stopped.kind(), ErrorKind::Limit);
}

#[test]
fn steps_beyond_the_memory_need_a_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("padded.proof");
    let padding = "play c1 0; ".repeat(100_000);
    std::fs::write(&path, written(FORK, &format!("{padding}block a3 1; wins A 100001"))).unwrap();

    let run = |memory: &str, temporary: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        command.args(["verify", "--threads", "2", "--memory", memory]).arg(&path);
        let output = command.env("TMPDIR", folder.path().join(temporary)).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run("1", "."), (0, String::new()));
    assert_eq!(run("64", "absent"), (0, String::new()));
    let (code, message) = run("1", "absent");
    assert!(code == 2 && message.contains("cannot be kept in"), "{message}");
}

#[test]
fn progress_is_reported_until_the_end() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.args(["verify", "--progress"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(STORED.as_bytes()).unwrap();

    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    let line = messages.next().unwrap().unwrap();
    assert!(line.ends_with("B read, 0 visits to steps"), "{line}");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_game_that_is_over_keeps_the_turn_of_its_header() {
    let run =
        inarow(&["verify", "--json"], written("3,3,3 | a1 a2 a3 | c2 c3 | B 1 | loss", "wins A 0"));
    let checked = &run.json()[0];
    assert_eq!((checked["turn"].as_str(), checked["left"].as_u64()), (Some("B"), Some(1)));
}

#[test]
fn the_commands_write_and_check_proofs() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).display().to_string();
    for (name, game, moves, value) in [
        ("win", "4,4,3", "", "win"),
        ("draw.gz", "4,4,4", "", "draw"),
        ("loss", "3,3,3", "b2 b3 a1", "loss"),
    ] {
        assert_eq!(
            inarow(&["solve", "-g", game, "--moves", moves, "--proof", &path(name)], "").code,
            0
        );
        let run = inarow(&["verify", "--json", &path(name)], "");
        assert_eq!((run.code, run.json()[0]["value"].as_str()), (0, Some(value)), "{run:?}");
    }
    assert_eq!(inarow(&["verify"], STORED).code, 0);
    let run = inarow(&["verify", "-"], STORED.replace("each b2 48", "each"));
    assert!(run.code == 1 && run.out.is_empty() && run.err.contains("step 49"), "{run:?}");
    assert_eq!(inarow(&["verify", &path("absent")], "").code, 2);
    assert_eq!(inarow(&["solve", "--proof", &path("absent/proof")], "").code, 2);
    assert_eq!(inarow(&["solve", "--proof", &path("two")], "a1\nb2\n").code, 2);

    let run = inarow(&["solve", "-g", "renju", "--nodes", "1000", "--proof", &path("none")], "");
    assert!(run.out.starts_with("unknown") && run.err.contains("no proof"), "{run:?}");
    assert!(!folder.path().join("none").exists());
}
