//! All that the page needs to draw a position, so that it needs no rules.

use crate::line::{Line, Played, move_name};
use crate::opening;
use crate::request::Request;
use crate::words::sides;
use inarow::{Cell, Opening, Player, Position};
use serde_json::{Value, json};

/// With more empty cells, the page does not offer the value of each.
const MOST_VALUED_CELLS: u64 = 64;

pub fn position(request: &Request) -> anyhow::Result<Value> {
    let asked: Line = request.json()?;
    let Played { game, movers, fault } = asked.play()?;
    let position = game.position();
    let rules = position.rules();
    let (forbidden, line) = (forbidden(position), position.winning_line().unwrap_or_default());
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
    let [a, b] = sides(rules);
    Ok(json!({
        "game": rules,
        "sides": { "A": a, "B": b },
        "moves": game.moves().iter().map(|&mv| move_name(rules, mv)).collect::<Vec<_>>(),
        "movers": movers,
        "fault": fault,
        "rows": (0..rules.rows()).map(row).collect::<Vec<_>>(),
        "turn": position.turn(),
        "left": position.stones_left(),
        "perTurn": rules.stones_per_turn(),
        "result": position.outcome().as_str(),
        "reason": position.reason().map(|reason| reason.as_str()),
        "opening": Opening::of(&game).map(|opening| opening.to_string()),
        "protocol": opening::view(&asked.under_protocol(&game)),
        "small": rules.area() - position.stones() <= MOST_VALUED_CELLS,
        "landings": rules.has_gravity().then(|| (0..rules.cols()).map(landing).collect::<Vec<_>>()),
    }))
}

/// Black's forbidden points, which White aims at too.
fn forbidden(position: &Position) -> Vec<Cell> {
    match position.turn() {
        Some(Player::B) => position.null_move().map_or(Vec::new(), |it| it.forbidden()),
        _ => position.forbidden(),
    }
}
