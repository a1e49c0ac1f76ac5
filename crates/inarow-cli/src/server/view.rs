//! All that the page needs to draw a position, so that it needs no rules.

use super::request::Request;
use inarow::{Cell, Format, Game, Move, Player, Position, Record, Rules};
use serde_json::{Map, Value, json};

pub fn position(request: &Request) -> anyhow::Result<Value> {
    let (record, whole) = request.record()?;
    let game = request.rewound(&whole)?;
    let position = game.position();
    let rules = position.rules();
    let (forbidden, line) = (position.forbidden(), position.winning_line().unwrap_or_default());
    let point = |cell: Cell| {
        json!({
            "name": rules.name(cell),
            "stone": position.get(cell),
            "ply": game.moves().iter().position(|mv| mv.cell() == Some(cell)).map(|at| at + 1),
            "forbidden": forbidden.contains(&cell),
            "winning": line.contains(&cell),
        })
    };
    let row = |row| (0..rules.cols()).map(|col| point(Cell::new(row, col))).collect::<Vec<_>>();
    let landing = |col| position.landing(col).map(|cell| rules.name(cell));
    let mover = |mv: &Move| whole.position().get(mv.cell()?);
    Ok(json!({
        "record": plain_record(&record, &whole)?,
        "at": game.moves().len(),
        "movers": whole.moves().iter().map(mover).collect::<Vec<_>>(),
        "rows": (0..rules.rows()).map(row).collect::<Vec<_>>(),
        "turn": position.turn(),
        "left": position.stones_left(),
        "result": position.outcome().as_str(),
        "reason": position.reason().map(|reason| reason.as_str()),
        "small": is_small(position),
        "landings": rules.has_gravity().then(|| (0..rules.cols()).map(landing).collect::<Vec<_>>()),
    }))
}

/// Whether the page offers the value of every cell.
fn is_small(position: &Position) -> bool {
    position.rules().area() - position.stones() <= 64
}

/// The record in the one shape that the page edits: cells by name, and no diagram.
pub fn plain_record(record: &Record, game: &Game) -> anyhow::Result<Value> {
    let mut written = Vec::new();
    record.write(Format::Json, &mut written)?;
    let mut fields: Map<String, Value> = serde_json::from_slice(&written)?;
    fields.retain(|key, value| {
        value.is_string() && !["turn", "id", "rule", "size"].contains(&&key[..])
    });
    fields.append(&mut serde_json::from_value(json!(game))?);
    let (mut plain, start) = (Value::Object(fields), game.start());
    let rules = start.rules();
    plain["a"] = names(rules, &start.stones_of(Player::A));
    plain["b"] = names(rules, &start.stones_of(Player::B));
    plain["moves"] = game.moves().iter().map(|&mv| move_name(rules, mv)).collect();
    Ok(plain)
}

pub fn names(rules: Rules, cells: &[Cell]) -> Value {
    cells.iter().map(|&cell| rules.name(cell)).collect()
}

fn move_name(rules: Rules, mv: Move) -> String {
    mv.cell().map_or("pass".into(), |cell| rules.name(cell))
}
