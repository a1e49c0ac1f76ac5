//! The requests that search.

use super::request::Request;
use super::view::{move_name, names, side};
use inarow::{Engine, Mistake, Position, SolveOptions, Threats, solve};
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

const LEAST_PER_QUESTION: Duration = Duration::from_millis(50);

/// Whether an exact search has a chance within seconds.
pub fn is_small(position: &Position) -> bool {
    let rules = position.rules();
    u64::from(rules.rows() * rules.cols()) - position.stones() <= 64
}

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

/// Tries the quickest kind of search first, which also finds the wins that are easiest to follow.
pub fn forced_win(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    let position = game.position();
    let deadline = Instant::now() + request.time()?;
    let mut searches = vec![(Some(Threats::Vcf), "vcf"), (Some(Threats::Vct), "vct")];
    searches.extend(is_small(position).then_some((None, "exact")));
    let mut reply = Value::Null;
    for (done, &(threats, name)) in searches.iter().enumerate() {
        let left = deadline.saturating_duration_since(Instant::now());
        let mut options = SolveOptions::default();
        options.limits = request.limits(left / (searches.len() - done) as u32);
        options.threats = threats;
        let solution = solve(position, &options)?;
        reply = json!({
            "value": solution.value.as_str(),
            "search": name,
            "variation": names(position.rules(), &solution.variation),
        });
        if solution.value == inarow::Value::Win {
            break;
        }
    }
    Ok(reply)
}

pub fn review(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    // Most questions about a move end at once, so a hard one may take a whole move's share.
    let share = request.time()? / game.moves().len().max(1) as u32;
    let review = inarow::review(&game, &request.limits(share.max(LEAST_PER_QUESTION)))?;
    let rules = game.position().rules();
    let mistake = |mistake: &Mistake| {
        json!({
            "ply": mistake.ply,
            "player": side(mistake.player),
            "kind": mistake.kind.as_str(),
            "played": move_name(rules, mistake.played),
            "variation": names(rules, &mistake.variation),
        })
    };
    Ok(json!({
        "mistakes": review.mistakes.iter().map(mistake).collect::<Vec<_>>(),
        "winner": review.winner.map(side),
        "won_from": review.won_from,
        "unresolved": review.unresolved,
    }))
}
