//! What a search has found so far, in the words of Yixin-Board.

use inarow::balance::score;
use inarow::{Analysis, Cell, Line, Outcome, Position, Value};
use std::fmt::Write;

/// The bits of `show_detail`.
const REALTIME: u64 = 1;
const BLOCKS: u64 = 2;

/// Cells as `x,y x,y`.
pub fn points(cells: &[Cell]) -> String {
    cells.iter().map(|cell| format!("{},{}", cell.col, cell.row)).collect::<Vec<_>>().join(" ")
}

/// The lines that `detail` asks for, each with its newline.
pub fn report(position: &Position, analysis: &Analysis, detail: u64) -> String {
    let mut out = String::new();
    if detail & BLOCKS != 0 {
        (0..analysis.lines.len()).for_each(|rank| write_block(&mut out, position, analysis, rank));
    }
    if let Some(best) = analysis.lines.first().filter(|_| detail & REALTIME != 0) {
        let lost = analysis.lines.iter().filter(|line| line.value == Some(Value::Loss));
        let mut messages = vec!["REFRESH".to_owned()];
        messages.extend(lost.map(|line| format!("LOST {}", points(&[line.cell]))));
        messages.push(format!("BEST {}", points(&[best.cell])));
        messages.push(format!("VAL {}", score(best)));
        messages.push(format!("PV {}", points(&best.variation)));
        out.extend(messages.iter().map(|message| format!("MESSAGE REALTIME {message}\n")));
    }
    out
}

/// A line for the manager's log about each move.
pub fn summary(position: &Position, analysis: &Analysis) -> String {
    let message = |(rank, line): (usize, &Line)| {
        let (value, moves) = (evaluation(position, line), points(&line.variation));
        format!("MESSAGE ({rank}) depth {}, value {value}, line {moves}\n", analysis.depth)
    };
    (1..).zip(&analysis.lines).map(message).collect()
}

fn write_block(out: &mut String, position: &Position, analysis: &Analysis, rank: usize) {
    let line = &analysis.lines[rank];
    let speed = analysis.nodes as f64 / analysis.time.as_secs_f64().max(1e-6);
    for (key, value) in [
        ("PV", rank.to_string()),
        ("NUMPV", analysis.lines.len().to_string()),
        ("DEPTH", analysis.depth.to_string()),
        ("SELDEPTH", line.variation.len().max(analysis.depth as usize).to_string()),
        ("NODES", analysis.nodes.to_string()),
        ("TOTALNODES", analysis.nodes.to_string()),
        ("TOTALTIME", analysis.time.as_millis().to_string()),
        ("SPEED", format!("{speed:.0}")),
        ("EVAL", evaluation(position, line)),
        ("WINRATE", line.chance.to_string()),
        ("BESTLINE", points(&line.variation)),
        ("PV", "DONE".into()),
    ] {
        let _ = writeln!(out, "INFO {key} {value}");
    }
}

/// `+M5` or `-M5` for a proven end whose line is played out, and else the score.
fn evaluation(position: &Position, line: &Line) -> String {
    let mut end = position.clone();
    let is_played_out = line.variation.iter().all(|&cell| end.play(cell).is_ok())
        && end.outcome() != Outcome::Pending;
    match line.value {
        Some(Value::Win) if is_played_out => format!("+M{}", line.variation.len()),
        Some(Value::Loss) if is_played_out => format!("-M{}", line.variation.len()),
        _ => score(line).to_string(),
    }
}
