//! `inarow standings`: who did best?

use crate::input::InputArgs;
use crate::scan::{Scanned, scan};
use crate::status::Status;
use crate::{report, table};
use inarow::scan::{Job, Page};
use inarow::{Counted, Outcome, Record, Standing, Standings, json};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

/// Rank the players of an archive, with points and Elo
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow standings tournament.sgf
  inarow standings --game renju --cross games/")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Add who scored what against whom
    #[arg(long)]
    cross: bool,

    /// Print one JSON object per player
    #[arg(long)]
    json: bool,
}

/// A cross table as text has a column for each player.
const MOST_COLUMNS: usize = 1000;

/// A result on the board, and the recorded one that differs.
type Note = crate::scan::Note<(Outcome, Outcome)>;

#[derive(Default)]
pub struct Tally {
    standings: Standings,
    without_result: u64,
    without_players: u64,
}

impl Job for Args {
    type Tally = Tally;
    type Note = Note;

    fn visit(&self, record: &Record, page: &mut Page<Note>, tally: &mut Tally) {
        match tally.standings.add(record) {
            Ok(Counted::Contradicted { result, recorded }) => {
                page.note(record, Note::Found((result, recorded)));
            }
            Ok(Counted::NoResult) => tally.without_result += 1,
            Ok(Counted::NoPlayers) => tally.without_players += 1,
            Ok(_) => {}
            Err(error) => page.note(record, Note::Invalid(error)),
        }
    }

    fn merge(total: &mut Tally, part: Tally) {
        total.standings.merge(part.standings);
        total.without_result += part.without_result;
        total.without_players += part.without_players;
    }
}

/// What a player scored against one opponent.
#[derive(Serialize)]
struct Encounter {
    points: f64,
    games: u64,
}

/// By player, and then by opponent.
type Cross<'a> = HashMap<&'a str, BTreeMap<&'a str, Encounter>>;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<&'a BTreeMap<&'a str, Encounter>>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let Scanned { tally, status, findings } = scan(&args.input, args)?;
    for (at, (result, recorded)) in findings {
        let place = report::place(&at.source, at.line, at.index);
        report::say(format_args!(
            "{place}: recorded {recorded}, but the board says {result}, which counts"
        ));
    }
    tell_uncounted(tally.without_result, "with no result");
    tell_uncounted(tally.without_players, "without the names of two players");

    let rows = tally.standings.table();
    let mut cross = Cross::new();
    if args.cross {
        anyhow::ensure!(
            args.json || rows.len() <= MOST_COLUMNS,
            "a cross table of over {MOST_COLUMNS} players needs --json"
        );
        for (player, opponent, points, games) in tally.standings.cross() {
            cross.entry(player).or_default().insert(opponent, Encounter { points, games });
        }
    }

    let mut out = Vec::new();
    if args.json {
        for standing in &rows {
            json::write_line(
                &mut out,
                &Line { standing, against: cross.get(&standing.player[..]) },
            );
        }
    } else if !rows.is_empty() {
        write!(out, "{}", table::aligned(&table::cells(&rows)))?;
        if args.cross {
            write!(out, "\n{}", table::aligned(&cross_cells(&rows, &cross)))?;
        }
    }
    io::stdout().write_all(&out)?;
    Ok(status)
}

fn tell_uncounted(games: u64, why: &str) {
    match games {
        0 => {}
        1 => report::say(format_args!("passed over 1 game {why}")),
        _ => report::say(format_args!("passed over {games} games {why}")),
    }
}

/// The ranks and names of the standings, and a column for each rank.
fn cross_cells(rows: &[Standing], cross: &Cross) -> Vec<Vec<String>> {
    let mut lines = table::cells(rows);
    lines.iter_mut().for_each(|line| line.truncate(2));
    lines[0].extend((1..=rows.len()).map(|rank| rank.to_string()));
    for (line, row) in lines[1..].iter_mut().zip(rows) {
        let against = &cross[&row.player[..]];
        line.extend(rows.iter().map(|opponent| match against.get(&opponent.player[..]) {
            Some(Encounter { points, games }) => format!("{points}/{games}"),
            None => "-".into(),
        }));
    }
    lines
}
