//! The puzzles of a game, and the defence against someone who tries one.

use crate::line::{move_name, names};
use crate::request::{MOST_TIME, Request};
use anyhow::Context;
use inarow::Record;
use inarow::puzzles::{self, Finder, Options, Puzzle, Reply};
use serde_json::{Value, json};
use siphasher::sip::SipHasher13;
use std::hash::{Hash, Hasher};

/// Whoever has solved a puzzle has seen its sequels, so those are left out unless they were missed.
pub fn find(request: &Request) -> anyhow::Result<Value> {
    let mut options = Options::default();
    options.limits = request.limits(MOST_TIME);
    // With no time, each proof has its usual nodes. The watch ends a request that takes too long.
    options.limits.time = None;
    let mut finder = Finder::new(options)?;
    finder.add(&Record::from(&request.game()?))?;
    Ok(finder.puzzles().iter().filter(|it| it.missed || !it.sequel).map(described).collect())
}

fn described(puzzle: &Puzzle) -> Value {
    let (rules, mut pattern) = (puzzle.position.rules(), SipHasher13::new());
    puzzle.pattern().hash(&mut pattern);
    json!({
        "ply": puzzle.ply,
        "task": puzzle.task(),
        "length": puzzle.length,
        "solution": names(rules, &puzzle.solution),
        "missed": puzzle.missed,
        "played": puzzle.played.iter().map(|&mv| move_name(rules, mv)).collect::<Vec<_>>(),
        "pattern": pattern.finish().to_string(),
    })
}

/// The defender's turn, where the attacker has `left` more.
pub fn reply(request: &Request) -> anyhow::Result<Value> {
    let (game, left) =
        (request.game()?, request.parameter("left")?.context("left: it is missing")?);
    let position = game.position();
    let (verdict, mut moves) =
        match puzzles::reply(position, left, &request.limits(request.time()?))? {
            Reply::Loses(line) => ("loses", line),
            Reply::Refutes(defence) => ("refutes", defence),
            Reply::Unknown(_) => ("unknown", Vec::new()),
        };
    moves.truncate(position.stones_left() as usize);
    Ok(json!({ "verdict": verdict, "moves": names(position.rules(), &moves) }))
}
