//! Proofs in parts: forged folders, a comparison with minimax, and play by them.

use super::helpers::*;
use crate::common::inarow;
use inarow::{Error, Game, Outcome, Player, Position, SolveOptions, Strategy, Value, Verified};
use inarow::{VerifyOptions, solve, verify_folder, verify_part};
use std::collections::HashMap;
use std::fs;
use tempfile::TempDir;

/// The fork after B has blocked at a3.
const BLOCKED: &str = "3,3,3 | a1 a2 b1 | a3 b2 c2 | A 1 | win";

fn written_4(header: &str, body: &str) -> String {
    written(header, body).replacen("inarow-proof 1", "inarow-proof 4", 1)
}

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn verified(folder: &TempDir) -> Result<Verified, Error> {
    verify_folder(folder, &VerifyOptions::default())
}

#[track_caller]
fn assert_folder_refused(files: &[(&str, &str)], why: &str) {
    let error = verified(&folder_of(files)).expect_err("accepted").to_string();
    assert!(error.contains(why), "expected `{why}`, got `{error}`");
}

fn top() -> String {
    written_4(FORK, "part p; block a3 1; wins A 2")
}

#[test]
fn a_folder_verifies_and_its_files_alone_do_not() {
    let folder =
        folder_of(&[("top.proof", &top()), ("p", &written(BLOCKED, "play c1 0; wins A 1"))]);
    let path = |name| folder.path().join(name).display().to_string();
    assert!(inarow(&["verify", &path("")], "").out.ends_with("a loss for B, in 3 steps\n"));

    let alone = inarow(&["verify", &path("top.proof")], "");
    assert!(alone.code == 1 && alone.err.contains("give their folder"), "{alone:?}");
    assert!(Strategy::read(top().as_bytes()).is_err());
    let part = inarow(&["verify", "--part", &path("top.proof")], "").out;
    assert!(part.contains("needs p\n") && part.ends_with("if the parts that it needs hold\n"));
    assert!(inarow(&["convert", &path(""), "--to", "sgf"], "").out.starts_with("(;"));
}

#[test]
fn a_part_that_is_missing_damaged_or_misplaced_is_named() {
    let refuse = |part: &str, why: &str| {
        let files = [("top.proof", &top()[..]), ("p", part)];
        assert_folder_refused(&files, &format!("part p of top.proof: {why}"));
    };
    assert_folder_refused(&[], "top.proof: it is missing");
    assert_folder_refused(&[("top.proof", &top())], "part p of top.proof: it is missing");
    refuse(&written(BLOCKED, "play c3 0; wins A 1"), "step 1 fails");
    refuse(&written(BLOCKED, "play c1 0; wins A 1").replace("end\n", ""), "line 9");

    let elsewhere = "it is for another position";
    refuse(&written(&BLOCKED.replace("a3", "b3"), "play c1 0; wins A 1"), elsewhere);
    refuse(
        &written("3,3,3,1,2 | a1 a2 b1 | a3 b2 c2 | A 1 | win", "play c1 0; wins A 1"),
        elsewhere,
    );
    let other_turn = BLOCKED.replace("A 1", "B 1");
    refuse(&written(&other_turn, "play c1 0; wins B 1"), elsewhere);

    // A wins, so B is stopped, but that is less than the top needs.
    let bound = written_4(&BLOCKED.replace("win", "unknown"), "play c1 0; stopped B 1");
    refuse(&bound, "it does not claim that A wins");
    assert_folder_refused(&[("top.proof", &bound)], "it states no value");
    assert_refused(&bound, "it states no value");
    assert_refused(&bound.replace("proof 4", "proof 3"), "expected win, draw or loss");
    refuse(&bound.replace("stopped B", "wins A"), "the value `unknown` takes one claim");
}

#[test]
fn a_name_does_not_lead_out_of_the_folder() {
    for name in
        ["../p", "/p", "a/p", "a\\p", "c:p", "..", ".p", "p.", "P", "", "p q", &"p".repeat(65)]
    {
        let top = top().replace("part p", &format!("part {name}"));
        assert_folder_refused(&[("top.proof", &top)], "cannot be the name of a part");
    }
    assert_folder_refused(
        &[("top.proof", &top().replace("proof 4", "proof 3"))],
        "needs version 4",
    );

    #[cfg(unix)]
    {
        let outside = folder_of(&[("p", &written(BLOCKED, "play c1 0; wins A 1"))]);
        let folder = folder_of(&[("top.proof", &top())]);
        std::os::unix::fs::symlink(outside.path().join("p"), folder.path().join("p")).unwrap();
        assert!(verified(&folder).unwrap_err().to_string().contains("not a plain file"));
    }
}

#[test]
fn parts_cannot_prove_each_other() {
    let header = "3,3,3 | b2 | a1 | A 1 | win";
    let hand_on = |name| written_4(header, &format!("part {name}; wins A 1"));
    // Passes could lead back to the same position.
    let by_passes = written_4("1,5,2 | a1 | b1 | A 1 | win", "part p; play a1 1; wins A 2");
    let circles = [
        vec![("top.proof", hand_on("top.proof"))],
        vec![("top.proof", hand_on("p")), ("p", hand_on("q")), ("q", hand_on("p"))],
        vec![("top.proof", by_passes.replace("wins A 2", "wins A 1")), ("p", by_passes)],
    ];
    for circle in circles {
        let files: Vec<_> = circle.iter().map(|(name, text)| (*name, &text[..])).collect();
        assert_folder_refused(&files, "before a stone is played");
        let folder = folder_of(&files);
        let played =
            Strategy::open(&folder).and_then(|it| it.choose(&it.position().clone().into()));
        assert!(played.unwrap_err().to_string().contains("before a stone is played"));
    }
}

#[test]
fn a_part_serves_in_one_position_and_has_no_zone() {
    let refuse = |header, body, why| {
        let error = verify_part(written_4(header, body).as_bytes(), &VerifyOptions::default());
        assert!(error.unwrap_err().to_string().contains(why), "{body}");
    };
    let lost = "3,3,3 | b2 | | B 1 | loss";
    refuse(lost, "part p; each a1 1 a2 1; wins A 2", "needed for two positions");
    refuse(lost, "part p; part p; each a1 1 a2 2; wins A 3", "needed for two positions");
    refuse(lost, "part p; each 1; wins A 2", "must not lead to a `part`");
    refuse(lost, "part p; play a1 1; threats 2; wins A 3", "must not lead to a `part`");
    refuse("3,3,3 | | | A 1 | unknown", "part p; breaker 1; stopped A 2", "about blocking");

    // Within `threats` the prover must win, whatever the claim.
    let body = "part p; part q; threats a1 1 a2 2; stopped B 3";
    let part = written_4("3,3,3 | b2 | | B 1 | unknown", body);
    let needs = verify_part(part.as_bytes(), &VerifyOptions::default()).unwrap().needs;
    assert!(needs.len() == 2 && needs.iter().all(|need| need.wins && need.prover == Player::A));
}

/// Writes proofs that are cut into a file for each position, and may rest on a lie.
struct Cutter {
    folder: TempDir,
    outcomes: HashMap<Vec<Option<Player>>, Outcome>,
    names: HashMap<String, String>,
    /// The parts where the solver's proofs begin.
    leaves: Vec<String>,
}

impl Cutter {
    fn new() -> Cutter {
        let folder = tempfile::tempdir().unwrap();
        Cutter { folder, outcomes: HashMap::new(), names: HashMap::new(), leaves: Vec::new() }
    }

    fn header(position: &Position, value: Value) -> String {
        let rules = position.rules();
        let [a, b] = [Player::A, Player::B].map(|side| {
            let names: Vec<_> = position.stones_of(side).iter().map(|&it| rules.name(it)).collect();
            names.join(" ")
        });
        let (turn, left) = (position.turn().unwrap(), position.stones_left());
        format!("{rules} | {a} | {b} | {turn} {left} | {value}")
    }

    /// A top that states `value`, true or not.
    fn top(&mut self, position: &Position, value: Value, depth: u32) {
        let turn = position.turn().unwrap();
        let body = if value == Value::Draw {
            let [a, b] = [Player::A, Player::B].map(|it| self.part(position, it, false, depth));
            format!("part {a}; part {b}; stopped A 1; stopped B 2")
        } else {
            let winner = if value == Value::Win { turn } else { turn.other() };
            format!("part {}; wins {winner} 1", self.part(position, winner, true, depth))
        };
        let text = written_4(&Cutter::header(position, value), &body);
        fs::write(self.folder.path().join("top.proof"), text).unwrap();
    }

    /// The name of a part which claims that `attacker` `wins` or not. At `depth` 0 it tells the truth.
    fn part(&mut self, position: &Position, attacker: Player, wins: bool, depth: u32) -> String {
        let turn = position.turn().unwrap();
        let value = match wins {
            false => Value::Unknown,
            true if turn == attacker => Value::Win,
            true => Value::Loss,
        };
        let claim = format!("{} {attacker}", if wins { "wins" } else { "stopped" });
        let header = Cutter::header(position, value);
        if let Some(name) = self.names.get(&format!("{header} {claim}")) {
            return name.clone();
        }
        let name = format!("p{}", self.names.len());
        self.names.insert(format!("{header} {claim}"), name.clone());

        let text = if depth == 0 {
            self.leaves.push(name.clone());
            let mut options = SolveOptions::default();
            options.proof = true;
            solve(position, &options).unwrap().proof.unwrap()
        } else {
            let prover_moves = (turn == attacker) == wins;
            let mut cells = playable_cells(position);
            if prover_moves {
                cells.sort_by_key(|&cell| {
                    let outcome = minimax(&after(position, cell), &mut self.outcomes);
                    (outcome == Outcome::Win(attacker)) != wins
                });
                cells.truncate(1);
            }
            let (mut parts, mut branches) = (Vec::new(), String::new());
            for cell in cells {
                let next = after(position, cell);
                if next.turn().is_some() {
                    parts.push(format!("part {}; ", self.part(&next, attacker, wins, depth - 1)));
                }
                let step = if next.turn().is_some() { parts.len() } else { 0 };
                branches += &format!(" {} {step}", position.rules().name(cell));
            }
            let (kind, last) = (if prover_moves { "play" } else { "each" }, parts.len() + 1);
            written_4(&header, &format!("{}{kind}{branches}; {claim} {last}", parts.concat()))
        };
        fs::write(self.folder.path().join(&name), text).unwrap();
        name
    }
}

/// Early positions of small games of each kind.
fn positions() -> Vec<Position> {
    let mut positions = Vec::new();
    for spec in ["3,3,3", "3,4,3", "connect4:4x4", "3,3,3,2,1"] {
        let mut position = Position::new(spec.parse().unwrap());
        for ply in 0..7 {
            let cells = playable_cells(&position);
            position = after(&position, cells[(ply * ply + 4) % cells.len()]);
            if position.turn().is_none() {
                break;
            } else if empty_cells(&position).len() <= 10 {
                positions.push(position.clone());
            }
        }
    }
    positions
}

#[test]
fn a_folder_verifies_exactly_if_minimax_agrees() {
    for (index, position) in positions().iter().enumerate() {
        for value in [Value::Win, Value::Draw, Value::Loss] {
            let mut cutter = Cutter::new();
            cutter.top(position, value, 1 + index as u32 % 3);
            let is_true = value == true_value(position, position.turn().unwrap());
            assert_eq!(verified(&cutter.folder).is_ok(), is_true, "{value} in {position:?}");
        }
    }
}

/// Every line of the other side must end as `side` was promised.
fn play_all(strategy: &Strategy, side: Player, game: &Game) -> Result<(), Error> {
    let Some(turn) = game.position().turn() else {
        let outcome = game.position().outcome();
        assert!(
            outcome == Outcome::Win(side)
                || outcome == Outcome::Draw && strategy.winner().is_none()
        );
        return Ok(());
    };
    let cells =
        if turn == side { vec![strategy.choose(game)?] } else { playable_cells(game.position()) };
    cells.into_iter().try_for_each(|cell| {
        let mut next = game.clone();
        next.play(cell)?;
        play_all(strategy, side, &next)
    })
}

#[test]
fn a_strategy_reads_the_parts_that_it_reaches() {
    let mut missed = 0;
    for position in positions() {
        let mut cutter = Cutter::new();
        cutter.top(&position, true_value(&position, position.turn().unwrap()), 3);
        let play = || {
            let strategy = Strategy::open(&cutter.folder).unwrap();
            assert!(!strategy.is_verified());
            let mut sides = [Player::A, Player::B].into_iter().filter(|&it| strategy.plays(it));
            sides.try_for_each(|side| play_all(&strategy, side, &position.clone().into()))
        };
        play().unwrap();

        let Some(leaf) = cutter.leaves.last() else { continue };
        fs::remove_file(cutter.folder.path().join(leaf)).unwrap();
        if let Err(error) = play() {
            assert!(error.to_string().contains(&format!("part {leaf} of")), "{error}");
            missed += 1;
        }
    }
    assert!(missed > 5);
}
