//! The node counts and results of a fixed set of searches. A refactoring leaves them as they are.
//!
//! `UPDATE_SIGNATURE=1` rewrites `cases/signature.tsv`. The commit then says why it changed.

use inarow::{Cell, Engine, Game, Limits, Rules, SolveOptions, Watch, review, solve};
use std::sync::Arc;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/signature.tsv");

fn names(rules: Rules, cells: &[Cell]) -> String {
    cells.iter().map(|&cell| rules.name(cell)).collect::<Vec<_>>().join(" ")
}

/// FNV-1a, which unlike the standard hasher is the same in every release of Rust.
fn checksum(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn solved(search: &str, game: &Game, limits: Limits) -> String {
    let rules = game.position().rules();
    let mut options = SolveOptions::default();
    options.limits = limits;
    options.proof = true;
    match search {
        "exact" => {}
        "evicting" => (options.limits.memory_mib, options.proof) = (1, false),
        "all" => options.all = true,
        "shortest" => options.shortest = true,
        threats => options.threats = Some(threats.parse().unwrap()),
    }
    let solution = solve(game.position(), &options).unwrap();
    let details = format!("{:?} {:?} {:?}", solution.options, solution.unique, solution.proof);
    format!("{} {:08x} {}", solution.value, checksum(&details), names(rules, &solution.variation))
}

/// The nodes and the result of one search.
fn run(search: &str, game: &Game, most_nodes: u64) -> (u64, String) {
    let watch = Arc::new(Watch::default());
    let mut limits = Limits::default();
    limits.nodes = Some(most_nodes);
    limits.watch = Some(Arc::clone(&watch));
    let result = if let Some(level) = search.strip_prefix("level-") {
        let chosen = Engine::new(level.parse::<f64>().unwrap(), 1).choose(game.position(), &limits);
        names(game.position().rules(), chosen.unwrap().as_slice())
    } else if search == "review" {
        let review = review(game, &limits).unwrap();
        let plies: Vec<usize> = review.mistakes.iter().map(|mistake| mistake.ply).collect();
        format!("{plies:?} {:?} {:?}", review.won_from, review.unresolved)
    } else {
        solved(search, game, limits)
    };
    (watch.nodes(), result.trim().into())
}

/// A row with its last two columns worked out afresh.
fn repeated(row: &str) -> String {
    let [search, spec, moves, most_nodes, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
        panic!("a column is missing: {row}")
    };
    let rules: Rules = spec.parse().unwrap();
    let mut game = Game::new(rules);
    for name in moves.split(' ').filter(|&name| name != "-") {
        game.play(rules.cell(name).unwrap()).unwrap();
    }
    let (nodes, result) = run(search, &game, most_nodes.parse().unwrap());
    format!("{search}\t{spec}\t{moves}\t{most_nodes}\t{nodes}\t{result}")
}

#[test]
fn searches_visit_the_same_nodes_and_find_the_same_results() {
    let table = std::fs::read_to_string(PATH).unwrap();
    let rows: Vec<&str> = table.lines().collect();
    let fresh: Vec<String> = rows[1..].iter().map(|row| repeated(row)).collect();
    if std::env::var_os("UPDATE_SIGNATURE").is_some() {
        std::fs::write(PATH, format!("{}\n{}\n", rows[0], fresh.join("\n"))).unwrap();
    }
    let changes: Vec<String> = (rows[1..].iter().zip(&fresh))
        .filter(|(stored, fresh)| stored != fresh)
        .map(|(stored, fresh)| format!("- {stored}\n+ {fresh}"))
        .collect();
    assert!(changes.is_empty(), "the signature has changed:\n{}", changes.join("\n"));
}
