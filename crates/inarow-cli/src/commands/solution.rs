//! What `inarow solve` prints.

use crate::report;
use crate::searching::{names, pass_draws, phrase_for};
use inarow::{Cell, Error, Player, Position, Record, Solution, SolveOptions, Value};
use serde::Serialize;
use std::io::{self, Write};

const KEYS: [&str; 8] =
    ["turn", "value", "at_least", "at_most", "move", "variation", "nodes", "seconds"];

#[derive(Serialize)]
struct Solved<'a> {
    turn: Player,
    value: Value,
    at_least: Value,
    at_most: Value,
    r#move: Option<Cell>,
    variation: &'a [Cell],
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Option<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Option<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<Option<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<Vec<MoveValue>>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct MoveValue {
    r#move: Cell,
    value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Option<u32>>,
}

fn options(solution: &Solution) -> impl Iterator<Item = MoveValue> {
    solution.options.iter().enumerate().map(|(index, &(cell, value))| MoveValue {
        r#move: cell,
        value,
        distance: solution.distances.get(index).copied(),
    })
}

fn has_score(record: &Record, asked: &SolveOptions) -> bool {
    asked.distance && record.rules().has_gravity()
}

pub fn write_invalid_json(record: &Record, error: &Error, asked: &SolveOptions, out: &mut Vec<u8>) {
    let extra = [
        asked.distance.then_some("distance"),
        has_score(record, asked).then_some("score"),
        asked.shortest.then_some("unique"),
        asked.all.then_some("options"),
    ];
    let keys: Vec<&str> = KEYS.into_iter().chain(extra.into_iter().flatten()).collect();
    report::write_invalid(out, record, &keys, error)
}

pub fn write_json(record: &Record, solution: &Solution, asked: &SolveOptions, out: &mut Vec<u8>) {
    let fields = Solved {
        turn: solution.turn,
        value: solution.value,
        at_least: solution.at_least,
        at_most: solution.at_most,
        r#move: solution.best_move(),
        variation: &solution.variation,
        distance: asked.distance.then_some(solution.distance),
        score: has_score(record, asked).then_some(solution.score),
        unique: asked.shortest.then_some(solution.unique),
        options: asked.all.then(|| options(solution).collect()),
        nodes: solution.nodes,
        seconds: solution.time.as_nanos() as f64 / 1e9,
    };
    report::write_sound(out, record, fields);
}

pub fn write_text(
    position: &Position,
    solution: &Solution,
    asked: &SolveOptions,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let rules = position.rules();
    let (side, other) = (solution.turn, solution.turn.other());
    let meaning = match (solution.at_least, solution.at_most) {
        _ if solution.value == Value::None => format!("{side} has no win by such threats"),
        (Value::Win, _) => format!("{side} wins"),
        (_, Value::Loss) => format!("{other} wins"),
        (Value::Draw, Value::Draw) => "neither side can force a win".into(),
        (Value::Draw, _) => format!("{side} cannot lose"),
        (_, Value::Draw) => format!("{other} cannot lose"),
        _ => "nothing is proven".into(),
    };
    let state = if position.turn().is_none() {
        "the game is over".into()
    } else {
        format!("{side} to move")
    };
    writeln!(
        out,
        "{}: {meaning} ({rules}, {state}; {} nodes, {:.2} s)",
        solution.value,
        solution.nodes,
        solution.time.as_secs_f64()
    )?;
    if asked.shortest && solution.value == Value::None {
        writeln!(
            out,
            "  it may win in another way: --distance finds the shortest win of any kind"
        )?;
    }
    if asked.distance && matches!(solution.value, Value::Win | Value::Loss) {
        let distance = solution.distance.map_or("unknown".into(), |stones| stones.to_string());
        writeln!(out, "  distance: {distance}")?;
    }
    if let Some(score) = solution.score {
        writeln!(out, "  score: {score}")?;
    }
    if let Some(best) = solution.best_move() {
        writeln!(
            out,
            "  move: {}\n  variation: {}",
            rules.name(best),
            names(rules, &solution.variation)
        )?;
    }
    if pass_draws(position) && solution.value != Value::Win {
        writeln!(out, "  a pass draws the game")?;
    }
    if let Some(unique) = solution.unique {
        writeln!(
            out,
            "  {}",
            if unique {
                "no other first move wins as soon"
            } else {
                "another first move wins as soon"
            }
        )?;
    }
    for value in [Value::Win, Value::Draw, Value::Loss, Value::Unknown, Value::None] {
        let name = |option: MoveValue| match option.distance {
            Some(Some(stones)) => format!("{} ({stones})", rules.name(option.r#move)),
            Some(None) if matches!(value, Value::Win | Value::Loss) => {
                format!("{} (?)", rules.name(option.r#move))
            }
            _ => rules.name(option.r#move),
        };
        let moves: Vec<_> = options(solution).filter(|it| it.value == value).map(name).collect();
        let has_distances = asked.distance && matches!(value, Value::Win | Value::Loss);
        let phrase = phrase_for(moves.len(), solution.options.len()).filter(|_| !has_distances);
        let moves = phrase.unwrap_or_else(|| moves.join(" "));
        if !moves.is_empty() {
            writeln!(out, "  {value}: {moves}")?;
        }
    }
    Ok(())
}
