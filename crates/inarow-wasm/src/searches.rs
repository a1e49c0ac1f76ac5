//! The library's searches. Each takes a record and its options, both as JSON.

use crate::fault::Fault;
use crate::game::only_record;
use crate::stopping;
use inarow::{AnalyseOptions, Engine, Game, Limits, SolveOptions, Verified, VerifyOptions};
use serde::Deserialize;
use serde_json::{Value, json};
use std::num::{NonZeroU64, NonZeroUsize};
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// WebAssembly can address 4 GiB, and the tables that a search has outgrown stay in it.
const MOST_MIB: usize = 2048;

/// Those of all the searches.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    time: Option<f64>,
    nodes: Option<NonZeroU64>,
    memory: Option<NonZeroUsize>,
    all: bool,
    threats: Option<String>,
    shortest: bool,
    distance: bool,
    proof: bool,
    lines: Option<NonZeroUsize>,
    defences: bool,
}

impl Options {
    fn parse(json: &str) -> Result<Options, Fault> {
        serde_json::from_str(json).map_err(|error| Fault::syntax(format!("options: {error}")))
    }

    fn limits(&self) -> Result<Limits, Fault> {
        let time = self.time.map(Duration::try_from_secs_f64).transpose();
        let mut limits = Limits::default();
        limits.time = time.map_err(|error| Fault::syntax(format!("time: {error}")))?;
        limits.nodes = self.nodes.map(u64::from);
        limits.memory_mib = self.memory.map_or(limits.memory_mib, usize::from).min(MOST_MIB);
        limits.watch = Some(stopping::watch());
        Ok(limits)
    }
}

fn question(record: String, options: &str) -> Result<(Game, Options), Fault> {
    Ok((only_record(record, None)?.game()?, Options::parse(options)?))
}

#[wasm_bindgen]
pub fn solve(record: String, options: &str) -> Result<String, Fault> {
    let (game, asked) = question(record, options)?;
    let mut options = SolveOptions::default();
    options.limits = asked.limits()?;
    options.threats = asked.threats.map(|name| name.parse()).transpose()?;
    (options.all, options.shortest) = (asked.all, asked.shortest);
    (options.distance, options.proof) = (asked.distance, asked.proof);

    let found = inarow::solve(game.position(), &options)?;
    let option = |(index, (cell, value))| json!({ "move": cell, "value": value, "distance": found.distances.get(index) });
    let options: Vec<Value> = found.options.iter().copied().enumerate().map(option).collect();
    let solution = json!({
        "turn": found.turn,
        "value": found.value,
        "atLeast": found.at_least,
        "atMost": found.at_most,
        "move": found.best_move(),
        "variation": found.variation,
        "options": options,
        "unique": found.unique,
        "distance": found.distance,
        "score": found.score,
        "stoppedBy": found.stopped_by.map(|reason| reason.as_str()),
        "nodes": found.nodes,
        "seconds": found.time.as_secs_f64(),
        "proof": found.proof,
    });
    Ok(solution.to_string())
}

#[wasm_bindgen]
pub fn analyse(record: String, options: &str) -> Result<String, Fault> {
    let (game, asked) = question(record, options)?;
    let mut options = AnalyseOptions::default();
    options.limits = asked.limits()?;
    options.lines = asked.lines.map_or(options.lines, usize::from);
    options.defences = asked.defences;
    Ok(serde_json::to_string(&inarow::analyse(game.position(), &options)?)?)
}

#[wasm_bindgen]
pub fn choose(record: String, options: &str, level: f64, seed: u64) -> Result<String, Fault> {
    let (game, asked) = question(record, options)?;
    Ok(json!(Engine::new(level, seed).choose(game.position(), &asked.limits()?)?).to_string())
}

#[wasm_bindgen]
pub fn verify(proof: &[u8], options: &str) -> Result<String, Fault> {
    let mut asked = VerifyOptions::default();
    asked.limits = Options::parse(options)?.limits()?;
    let Verified { position, turn, value, steps, .. } = inarow::verify_with(proof, &asked)?;
    let game = Game::from(position);
    Ok(json!({ "game": game, "turn": turn, "value": value, "steps": steps }).to_string())
}
