//! The requests that search.

use crate::line::{Line, names};
use crate::opening;
use crate::request::Request;
use inarow::{AnalyseOptions, Analysis, Engine, Position, Remark, SolveOptions, Threats};
use inarow::{analyse_with, decide, find_win, solve};
use serde_json::{Map, Value, json};
use std::sync::Mutex;
use std::time::Duration;

const LEAST_PER_QUESTION: Duration = Duration::from_millis(50);
/// Up to this much time, a review spends its own budget, where the game turned.
const USUAL_REVIEW: Duration = Duration::from_secs(3);
const MOST_LINES: usize = 10;
/// A threat that takes longer to find is none that the page points out.
const THREAT_TIME: Duration = Duration::from_millis(300);

/// Runs `search` with the engine of the last request, whose table makes a deeper look quicker.
fn with_engine<T>(search: impl FnOnce(&mut Engine) -> T) -> T {
    static IDLE: Mutex<Option<Engine>> = Mutex::new(None);
    let idle = IDLE.lock().ok().and_then(|mut idle| idle.take());
    let mut engine = idle.unwrap_or_else(|| Engine::new(Engine::FULL_STRENGTH, 0));
    let found = search(&mut engine);
    if let Ok(mut idle) = IDLE.lock() {
        *idle = Some(engine);
    }
    found
}

fn analyse(position: &Position, options: &AnalyseOptions) -> anyhow::Result<Analysis> {
    Ok(with_engine(|engine| analyse_with(engine, position, options, |_| {}))?)
}

fn options(request: &Request, time: Duration, lines: usize) -> AnalyseOptions {
    let mut options = AnalyseOptions::default();
    (options.limits, options.lines) = (request.limits(time), lines);
    options
}

/// Its move, or in an opening its next few actions.
pub fn engine_move(request: &Request) -> anyhow::Result<Value> {
    let mut game = request.json::<Line>()?.opened()?;
    let level = request.parameter("level")?.unwrap_or(f64::from(Engine::FULL_STRENGTH));
    let (seed, limits) = (request.parameter("seed")?.unwrap_or(0), request.limits(request.time()?));
    let actions = decide(&mut Engine::new(level, seed), &game, &limits, seed)?;
    let steps = actions.into_iter().map(|action| opening::take(&mut game, action));
    Ok(json!({ "steps": steps.collect::<anyhow::Result<Vec<_>>>()? }))
}

pub fn lines(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    let count = request.parameter("lines")?.unwrap_or(1).min(MOST_LINES);
    let analysis = analyse(game.position(), &options(request, request.time()?, count))?;
    let line = |line: &inarow::Line| {
        let variation = names(game.position().rules(), &line.variation);
        json!({ "chance": line.chance, "value": line.value, "variation": variation })
    };
    Ok(
        json!({ "depth": analysis.depth, "lines": analysis.lines.iter().map(line).collect::<Vec<_>>() }),
    )
}

/// What the opponent threatens, and the moves that stop it. Under gravity nobody can pass, so there
/// are only the moves that do not lose, if some do.
pub fn defences(request: &Request) -> anyhow::Result<Value> {
    let game = request.game()?;
    let (position, rules) = (game.position(), game.position().rules());
    let mut threat = Vec::new();
    if let Some(passed) = position.null_move() {
        let mut asked = SolveOptions::default();
        (asked.limits, asked.threats) = (request.limits(THREAT_TIME), Some(Threats::Vct));
        let found = solve(&passed, &asked)?;
        if found.value != inarow::Value::Win {
            return Ok(Value::Null);
        }
        threat = found.variation;
    }

    let mut asked = options(request, request.time()?, 1);
    asked.defences = true;
    let Analysis { defences, unsettled, .. } = analyse(position, &asked)?;
    let [defences, unsettled] = [defences, unsettled].map(Option::unwrap_or_default);
    if threat.is_empty() && defences.len() + unsettled.len() == position.legal_moves().count() {
        return Ok(Value::Null);
    }
    let [threat, defences, unsettled] = [threat, defences, unsettled].map(|it| names(rules, &it));
    Ok(json!({ "threat": threat, "defences": defences, "unsettled": unsettled }))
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
    let (value, variation) = (solution.value, names(game.position().rules(), &solution.variation));
    Ok(json!({ "value": value, "search": search, "variation": variation }))
}

pub fn review(request: &Request) -> anyhow::Result<Value> {
    let opened = request.json::<Line>()?.opened()?;
    let (game, time) = (opened.game(), request.time()?);
    // Most questions about a move end at once, so a hard one may take a whole move's share.
    let share = time / game.moves().len().max(1) as u32;
    let mut limits = request.limits(share.max(LEAST_PER_QUESTION));
    limits.time = limits.time.filter(|_| time > USUAL_REVIEW);
    let review = inarow::review_protocol_game(&opened, &limits)?;

    let rules = game.position().rules();
    let fault = |it: Remark| {
        json!({
            "ply": it.ply,
            "kind": it.kind,
            "proven": it.proven,
            "better": names(rules, &it.better),
            "variation": names(rules, &it.variation),
            "branchPoint": it.branch_point,
        })
    };
    Ok(json!({
        "chances": review.chances,
        "faults": review.remarks(game).into_iter().map(fault).collect::<Vec<_>>(),
        "turned": review.turned,
        "turningPoint": review.turning_point(game),
        "opening": review.on_opening(game),
        "winner": review.winner,
        "wonFrom": review.won_from,
        "win": review.win.as_ref().map(|win| names(rules, win)),
        "unresolved": review.unresolved,
    }))
}
