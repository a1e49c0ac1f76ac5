//! The steps `cover`, `bundles` and `safe`: forged ones, and accepted ones against plain search.

use super::helpers::*;
use fastrand::Rng;
use inarow::{Cell, Outcome, Player, Position, Rules, SolveOptions, solve, verify};
use std::collections::HashMap;

/// Why the last of `steps` does not stop A, unless it does. B's claim comes second and has no step.
fn flaw(position: &str, steps: &str) -> Option<String> {
    let body = format!("{steps}; stopped A {}; stopped B 0", steps.split("; ").count());
    let error = verify(written_3(&format!("{position} | draw"), &body).as_bytes()).err()?;
    Some(error.to_string()).filter(|error| !error.contains("the game is not over"))
}

#[track_caller]
fn assert_flaw(position: &str, steps: &str, why: &str) {
    let flaw = flaw(position, steps).unwrap_or_else(|| panic!("accepted: {steps}"));
    assert!(flaw.contains(why), "{steps}: expected `{why}`, got `{flaw}`");
}

fn names(rules: Rules, cells: &[Cell]) -> String {
    cells.iter().map(|&cell| rules.name(cell) + " ").collect()
}

const HINGED: &str = "4,5,4 | | c3 | A 1";
const PAIRS: &str = "b4 c4 c1 d1 a3 a2 d4 d3 e3 e2";
/// Two paths from b2 to c2, through b1 and through b3.
const HINGE: &str = "0 b2 c2 b2 b1 b2 b3 b3 c2 a4 a4 b1 c2 e4 e4";

#[test]
fn each_condition_on_a_cover_is_checked() {
    assert_eq!(flaw(HINGED, &format!("cover {PAIRS} {HINGE}; breaker 1")), None);
    for (from, to, why) in [
        ("e3 e2", "", "the line that needs e4 e3 e2 e1 has no pair, hinge or block"),
        ("e3 e2", "e3", "expected `cover"),
        ("e4 e4", "e4", "expected `cover"),
        ("e3 e2", "e3 e4", "used twice"),
        ("e3 e2", "e3 b3", "used twice"),
        ("e3 e2", "e3 c3", "on no line that is left"),
        ("0 b2 c2", "0 b2 b2", "used twice"),
        ("0 b2 c2", "0 c2 b2", "do not form paths"),
        ("b3 c2 a4", "b3 d2 a4", "do not form paths"),
        ("b3 c2 a4", "c2 b3 a4", "do not form paths"),
        // Two paths through one cell, and a circle beside the paths.
        ("b2 b3 b3 c2", "b2 b1 b1 c2", "used twice"),
        ("e4 e4", "e4 e4 a1 e1 e1 a1", "do not form paths"),
        ("e4 e4", "e4 e4 a1 a1 e1 e1", "has no link"),
    ] {
        let cover = format!("cover {PAIRS} {HINGE}").replace(from, to);
        assert_flaw(HINGED, &format!("{cover}; breaker 1"), why);
    }
    let cover = format!("cover {PAIRS} {HINGE}; stopped A 1; stopped B 0");
    assert_refused(&written_3(&format!("{HINGED} | draw"), &cover), "about positions");
    assert_refused(&written_2(&format!("{HINGED} | draw"), &cover), "version");
}

#[test]
fn a_cover_meets_only_the_moves_that_it_can_trade_a_cell_for() {
    // The answer c1 leaves the upper row, which has a cell to spare unless A holds b2.
    let (roomy, tight) = ("2,3,3 | | | A 1", "2,3,3 | b2 | | A 1");
    let answers = "cover a2 c2; cover a1 b1; zones c1 c1 1";
    assert_eq!(flaw(roomy, &format!("{answers} a2 a2 2; breaker 3")), None);
    assert_flaw(tight, &format!("{answers}; breaker 3"), "a2 is not answered");
    assert_flaw("1,3,2 | | | A 1", "cover; zones b1 b1 1; breaker 2", "b1 is not answered");
    assert_flaw(roomy, "cover; zones c1 c1 1; breaker 2", "no pair, hinge or block");
    assert_flaw(roomy, "pairs a2 c2; zones c1 c1 1; breaker 2", "needs a `cover`");
}

/// Whether Maker, moving, fills one of `lines` though Breaker only blocks.
fn maker_wins(mut lines: Vec<u32>, seen: &mut HashMap<Vec<u32>, bool>) -> bool {
    if lines.iter().any(|line| line.count_ones() < 2) {
        return true;
    }
    lines.sort_unstable();
    if let Some(&wins) = seen.get(&lines) {
        return wins;
    }
    let all = lines.iter().fold(0, |all, line| all | line);
    let bits = || (0..32).map(|place| 1 << place).filter(|bit| all & bit != 0);
    let wins = bits().any(|attack| {
        bits().filter(|&answer| answer != attack).all(|answer| {
            let open = lines.iter().filter(|&line| line & answer == 0);
            maker_wins(open.map(|line| line & !attack).collect(), seen)
        })
    });
    seen.insert(lines, wins);
    wins
}

/// The empty cells of each four in a row that has no stone of B.
fn lines_of_a(position: &Position) -> Vec<u32> {
    let rules = position.rules();
    let window = |(start, (down, right)): (Cell, (i32, i32))| {
        (0..4).try_fold(0, |line, steps| {
            let row = start.row.checked_add_signed(down * steps)?;
            let cell = Cell::new(row, start.col.checked_add_signed(right * steps)?);
            let owner = rules.contains(cell).then(|| position.get(cell))?;
            let bit = u32::from(owner.is_none()) << (cell.row * rules.cols() + cell.col);
            (owner != Some(Player::B)).then_some(line | bit)
        })
    };
    let starts =
        cells(rules).flat_map(|cell| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|it| (cell, it)));
    starts.filter_map(window).collect()
}

/// A proof of blocking is tried in positions that are a little harder, where it is often false.
#[test]
fn covers_are_accepted_only_where_breaker_wins() {
    let (mut rng, mut seen) = (Rng::with_seed(4), HashMap::new());
    let (mut accepted, mut false_ones, mut hinged) = (0, 0, 0);
    let mut options = SolveOptions::default();
    (options.proof, options.limits.threads) = (true, 1);
    for round in 0..300 {
        let rules: Rules = ["4,6,4", "5,5,4"][round % 2].parse().unwrap();
        let mut stones = rng.choose_multiple(cells(rules), 9);
        rng.shuffle(&mut stones);
        let (a, b) = stones.split_at(5);
        let Ok(position) = Position::setup(rules, a, b, Some((Player::A, 1))) else { continue };
        let proof = solve(&position, &options).unwrap().proof.unwrap();

        let lines: Vec<&str> = proof.lines().skip(6).collect();
        let root = lines.iter().find_map(|line| line.strip_prefix("stopped A ")?.parse().ok());
        let Some(root) = root.filter(|&root: &usize| root > 0) else { continue };
        if !lines[root - 1].starts_with("breaker") {
            continue;
        }
        let steps = lines[..root].join("; ");
        hinged += usize::from(lines.iter().any(|it| it.starts_with("cover") && it.contains(" 0 ")));

        for extra in empty_cells(&position) {
            let a = [a, &[extra]].concat();
            let Ok(harder) = Position::setup(rules, &a, b, Some((Player::A, 1))) else { continue };
            let header = format!("{rules} | {} | {} | A 1", names(rules, &a), names(rules, b));
            let is_accepted = harder.turn().is_some() && flaw(&header, &steps).is_none();
            let is_false = maker_wins(lines_of_a(&harder), &mut seen);
            assert!(!(is_accepted && is_false), "{header}: {steps}");
            accepted += usize::from(is_accepted);
            false_ones += usize::from(is_false);
        }
    }
    assert!(accepted > 20 && false_ones > 20 && hinged > 2, "{accepted} {false_ones} {hinged}");
}

#[test]
fn each_condition_on_bundles_is_checked() {
    let start = "1,7,5,2,1 | | | A 1";
    assert_eq!(flaw(start, "bundles c1 d1 e1"), None);
    assert_eq!(flaw("1,7,5,2,3 | g1 | | B 2", "bundles c1 d1 e1"), None);
    for (position, step, why) in [
        (start, "bundles c1 d1", "too small"),
        (start, "bundles c1 d1 d1", "used twice"),
        (start, "bundles b1 c1 d1", "no pair or bundle"),
        (start, "bundles c1 d1 0", "expected `bundles"),
        ("1,7,5,2,1 | c1 | | A 2", "bundles c1 d1 e1", "no pair or bundle"),
        ("1,7,5,2,3 | | | A 3", "bundles c1 d1 e1", "too long"),
        ("1,7,5+gravity | | | A 1", "bundles c1 d1", "proves nothing"),
    ] {
        assert_flaw(position, step, why);
    }
    let both = "bundles c1 d1; stopped A 1; stopped B 1";
    assert_refused(&written_3("renju:1x7 | | | A 1 | draw", both), "proves nothing");
    assert_refused(&written_3(&format!("{start} | win"), "bundles; wins A 1"), "proves nothing");
}

/// The proof of a Renju draw whose `safe` step has these `pairs`, with B to move.
fn with_safe(stones: &str, stopping_a: &str, pairs: &str) -> String {
    let last = stopping_a.split("; ").count();
    let body = format!("{stopping_a}; safe {pairs}; stopped A {last}; stopped B {}", last + 1);
    written_3(&format!("{stones} | B 1 | draw"), &body)
}

#[test]
fn each_condition_on_safe_pairs_is_checked() {
    let (row, blocked) = ("renju:1x7 | a1 |", "pairs c1 d1; breaker 1");
    verify(with_safe(row, blocked, "c1 d1 b1 e1 f1 g1").as_bytes()).unwrap();
    for (stones, pairs, why) in [
        (row, "c1 d1 b1 e1", "in no pair"),
        (row, "c1 d1 b1 e1 f1 a1", "is taken"),
        (row, "c1 d1 b1 e1 f1 f1", "used twice"),
        (row, "c1 d1 b1", "expected `safe"),
        (row, "c1 a1", "no pair or bundle"),
        ("standard:1x7 | a1 |", "c1 d1 b1 e1 f1 g1", "in Renju"),
    ] {
        assert_refused(&with_safe(stones, blocked, pairs), why);
    }

    // With d1 and e1, opening c1 would make two fours in the one row.
    let (row, blocked) = ("renju:2x9 | a1 g1 d2 g2 | h1 b2 c2 e2 i2", "pairs c1 f1; breaker 1");
    assert_refused(&with_safe(row, blocked, "f2 d1 h2 e1 c1 f1 b1 i1"), "may ask for a foul");
    verify(with_safe(row, blocked, "c1 f1 d1 e1 f2 h2 b1 i1").as_bytes()).unwrap();
}

/// Whether B, moving, can beat the strategy of a `safe` step. With `rng` it plays one random game.
fn beats(position: &Position, pairs: &[[Cell; 2]], mut rng: Option<&mut Rng>) -> bool {
    let mut moves = empty_cells(position);
    if let Some(rng) = rng.as_deref_mut() {
        moves = rng.choice(moves).into_iter().collect();
    }
    moves.into_iter().any(|cell| {
        let mut next = after(position, cell);
        let is_empty = |cell: &Cell| next.get(*cell).is_none();
        let mate =
            pairs.iter().filter(|pair| pair.contains(&cell)).flatten().copied().find(is_empty);
        let answer = mate.or(pairs.iter().map(|pair| pair[0]).find(is_empty));
        if let Some(answer) = answer.filter(|_| next.turn().is_some()) {
            next.play(answer).unwrap();
        }
        match next.outcome() {
            Outcome::Pending => beats(&next, pairs, rng.as_deref_mut()),
            outcome => outcome == Outcome::Win(Player::B),
        }
    })
}

#[test]
fn safe_pairs_are_accepted_only_where_no_foul_can_come() {
    let (mut rng, mut accepted, mut fouls) = (Rng::with_seed(5), 0, 0);
    let mut options = SolveOptions::default();
    (options.proof, options.limits.threads) = (true, 1);
    for round in 0..3000 {
        let rules: Rules = ["renju:6", "renju:7", "renju:2x9"][round % 3].parse().unwrap();
        let mut all: Vec<Cell> = cells(rules).collect();
        rng.shuffle(&mut all);
        let (empty, stones) = all.split_at(6 + round % 4);
        let (a, b) = stones.split_at(stones.len() * 5 / 9);
        let Ok(position) = Position::setup(rules, a, b, Some((Player::B, 1))) else { continue };
        if position.turn().is_none() {
            continue;
        }

        // The claim about A comes first, so it needs a real proof.
        let proof = solve(&position, &options).unwrap().proof.unwrap();
        let Some((steps, claims)) = proof.split_once("stopped A ") else { continue };
        let (steps, root) =
            (steps.lines().skip(6).collect::<Vec<_>>(), claims.lines().next().unwrap());
        let pairs = empty.as_chunks::<2>().0;
        let safe = format!("safe {}", names(rules, pairs.as_flattened()));
        let body = [&steps[..], &[&safe]].concat().join("; ");
        let body = format!("{body}; stopped A {root}; stopped B {}", steps.len() + 1);
        let header = format!("{rules} | {} | {} | B 1 | draw", names(rules, a), names(rules, b));

        let is_beaten = beats(&position, pairs, None);
        match verify(written_3(&header, &body).as_bytes()) {
            Ok(_) => {
                assert!(!is_beaten, "{header}: {safe}");
                accepted += 1;
            }
            Err(error) => fouls += usize::from(is_beaten && error.to_string().contains("a foul")),
        }
    }
    assert!(accepted > 50 && fouls > 5, "{accepted} {fouls}");
}

#[test]
fn the_pairs_that_draw_renju_on_six_by_six_hold_in_play() {
    let mut options = SolveOptions::default();
    (options.proof, options.limits.threads) = (true, 1);
    let rules: Rules = "renju:6".parse().unwrap();
    let proof = solve(&Position::new(rules), &options).unwrap().proof.unwrap();
    verify(proof.as_bytes()).unwrap();

    let cells_of = |kind: &str| -> Vec<Cell> {
        let words = proof.lines().find_map(|line| line.strip_prefix(kind)).unwrap().split(' ');
        words.filter_map(|word| cells(rules).find(|&cell| rules.name(cell) == word)).collect()
    };
    let (start, pairs) = (after(&Position::new(rules), cells_of("play ")[0]), cells_of("safe "));
    let mut rng = Rng::with_seed(6);
    assert!((0..20_000).all(|_| !beats(&start, pairs.as_chunks().0, Some(&mut rng))));
}
