//! Text and PSQ, which hold only a game that is played from the empty board.

use crate::formats::psq;
use crate::json::format;
use crate::protocol::choices;
use crate::record::Record;
use inarow_game::prelude::*;
use inarow_game::{Error, Outcome, Player};
use std::fmt::Write;

fn cannot_hold(format: &str, what: &str) -> Error {
    Error::limit(format!("{format} cannot hold {what}; json can"))
}

fn check_plain(record: &Record, format: &str) -> Result<(), Error> {
    let usual_start =
        record.turn.is_none_or(|turn| turn == (Player::A, record.rules.first_turn_stones()));
    if !usual_start || record.setup_stones(&record.rules).iter().any(|stones| !stones.is_empty()) {
        return Err(cannot_hold(format, "a setup or a diagram"));
    }
    record.check_on_board()
}

pub(super) fn text(record: &Record) -> Result<String, Error> {
    check_plain(record, "text")?;
    let names: Vec<String> = record
        .moves
        .iter()
        .map(|mv| mv.cell().map_or("pass".into(), |cell| record.rules.name(cell)))
        .collect();
    // A blank line would be no game at all.
    Ok(if names.is_empty() { "[]".into() } else { names.join(" ") } + "\n")
}

pub(super) fn psq(record: &Record) -> Result<String, Error> {
    check_plain(record, "psq")?;
    let mut out =
        format!("Piskvorky {}x{}, 11:11, 0\r\n", record.rules.cols(), record.rules.rows());
    for mv in &record.moves {
        let cell = mv.cell().ok_or_else(|| cannot_hold("psq", "a pass"))?;
        let _ = write!(out, "{},{},0\r\n", cell.col + 1, cell.row + 1);
    }

    // The usual lines are told apart by their order, so white's needs black's before it.
    let names = ["black", "white"].map(|side| record.tag(side));
    let usual =
        names.iter().map_while(|name| name.as_ref().filter(|name| psq::is_plain_name(name)));
    let usual: Vec<&String> = usual.collect();
    usual.iter().for_each(|name| out.extend([name, "\r\n"]));
    out += "-1\r\n";
    let opening = choices::TAGS.map(|tag| record.tag(tag));
    let unusual = psq::NAME_LABELS.iter().zip(&names).skip(usual.len());
    for (label, name) in unusual.chain(psq::OPENING_LABELS.iter().zip(&opening)) {
        if let Some(name) = name {
            let mut quoted = Vec::new();
            format::append(&mut quoted, name);
            let _ = write!(out, "{label} {}\r\n", String::from_utf8_lossy(&quoted));
        }
    }

    if !record.assumed {
        let _ = write!(out, "Rule: {}\r\n", record.rules);
    }
    if let Some(recorded) = record.recorded {
        let winner = match recorded {
            Outcome::Win(winner) => ["black", "white"][winner.index()],
            _ => "draw",
        };
        let _ = write!(out, "Result: {winner}\r\n");
    }
    Ok(out)
}
