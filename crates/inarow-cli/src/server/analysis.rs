//! The requests that search.

use super::request::Request;
use super::view::names;
use inarow::{Engine, SolveOptions, Threats, find_win, solve};
use serde_json::{Map, Value, json};
use std::time::Duration;

const LEAST_PER_QUESTION: Duration = Duration::from_millis(50);

pub fn engine_move(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    let level = request.parameter("level")?.unwrap_or(Engine::FULL_STRENGTH);
    let mut engine = Engine::new(level, request.parameter("seed")?.unwrap_or(0));
    let cell = engine.choose(game.position(), &request.limits(request.time()?))?;
    Ok(json!({ "move": cell.map(|cell| game.position().rules().name(cell)) }))
}

pub fn values(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    let mut options = SolveOptions::default();
    (options.all, options.limits) = (true, request.limits(request.time()?));
    let (solution, rules) = (solve(game.position(), &options)?, game.position().rules());
    let values: Map<_, _> = (solution.options.iter())
        .map(|&(cell, value)| (rules.name(cell), value.as_str().into()))
        .collect();
    Ok(json!({ "values": values }))
}

pub fn forced_win(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    let (solution, kind) = find_win(game.position(), &request.limits(request.time()?))?;
    let search = match kind {
        Some(Threats::Vcf) => "vcf",
        Some(_) => "vct",
        None => "exact",
    };
    let variation = names(game.position().rules(), &solution.variation);
    Ok(json!({ "value": solution.value, "search": search, "variation": variation }))
}

pub fn review(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    // Most questions about a move end at once, so a hard one may take a whole move's share.
    let share = request.time()? / game.moves().len().max(1) as u32;
    let review = inarow::review(&game, &request.limits(share.max(LEAST_PER_QUESTION)))?;
    Ok(json!(review))
}
