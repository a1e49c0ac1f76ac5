//! Threat search against brute force. A `win` has a proof to check, but a `none`, a length and a
//! `unique` have only this. The oracles follow the definitions of `docs/threats.md` word for word.

mod clusters;
mod long_turns;
mod one_stone;
mod positions;
mod problems;
mod puzzles;

use inarow::{Cell, Position, Solution, SolveOptions, Threats, Value, solve};
use std::collections::BTreeMap;

fn search(position: &Position, threats: Threats) -> Solution {
    let mut options = SolveOptions::default();
    options.threats = Some(threats);
    solve(position, &options).unwrap()
}

/// The first moves that `--all` calls wins. It must settle every move.
fn first_moves(position: &Position, threats: Threats) -> Vec<Cell> {
    let mut options = SolveOptions::default();
    (options.threats, options.all) = (Some(threats), true);
    let found = solve(position, &options).unwrap().options;
    assert!(found.iter().map(|option| option.0).eq(position.legal_moves()));
    assert!(found.iter().all(|option| matches!(option.1, Value::Win | Value::None)));
    found.iter().filter(|option| option.1 == Value::Win).map(|option| option.0).collect()
}

fn shortest(position: &Position) -> Solution {
    let mut options = SolveOptions::default();
    options.shortest = true;
    solve(position, &options).unwrap()
}

/// Whether a brief search finds a shortest VCF of at least `stones` stones of both sides, that is
/// `unique` or not.
fn has_shortest(position: &Position, stones: usize, unique: bool) -> bool {
    let mut options = SolveOptions::default();
    options.shortest = true;
    options.limits.nodes = Some(300);
    let found = solve(position, &options).unwrap();
    found.variation.len() >= stones && found.unique == Some(unique)
}

fn verdict(wins: bool) -> Value {
    if wins { Value::Win } else { Value::None }
}

/// Counts the kinds of case that a test has met, so that it cannot pass on trivial ones alone.
#[derive(Debug, Default)]
struct Coverage(BTreeMap<&'static str, u32>);

impl Coverage {
    fn note(&mut self, kind: &'static str, is_met: bool) {
        *self.0.entry(kind).or_default() += u32::from(is_met);
    }

    #[track_caller]
    fn require(&self, least_of_each: u32, context: &str) {
        let is_enough = !self.0.is_empty() && self.0.values().all(|&count| count >= least_of_each);
        assert!(is_enough, "too few cases of some kind in {context}: {:?}", self.0);
    }
}
