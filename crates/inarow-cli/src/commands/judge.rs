//! `inarow judge`: who won?

use crate::input::{InputArgs, ProtocolArgs};
use crate::report;
use crate::scan::{Scanned, scan};
use crate::status::Status;
use inarow::scan::{Job, Page, Place};
use inarow::{Outcome, Position, Reason, Record, Refusal, json, printable};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Say who won each game: A, B, Draw, Pending or Invalid
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '[[0,0],[2,0],[1,1],[2,1],[2,2]]' | inarow judge
  inarow judge --game renju --moves 'h8 i9 j10' --json
  inarow judge --protocol swap2 tournament/
  inarow judge --summary archive.zip")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    protocol: ProtocolArgs,

    /// Print one JSON object per game, with the reason and the winning line
    #[arg(long)]
    json: bool,

    /// Print totals, and the games whose recorded result contradicts the board
    #[arg(long)]
    summary: bool,
}

const RESULTS: [&str; 5] = ["A", "B", "Draw", "Pending", "Invalid"];

/// A result and its reason.
type Verdict = (&'static str, Option<&'static str>);

/// A game that the board decides one way and its file another.
pub struct Contradiction {
    result: Outcome,
    recorded: Outcome,
}

type Note = crate::scan::Note<Contradiction>;

/// The number of games with each verdict.
#[derive(Default)]
pub struct Totals(Vec<(Verdict, u64)>);

#[derive(Serialize)]
struct Summary<'a> {
    games: u64,
    #[serde(serialize_with = "in_usual_order")]
    results: BTreeMap<&'static str, u64>,
    reasons: BTreeMap<&'static str, u64>,
    contradictions: Vec<Contradicted<'a>>,
}

#[derive(Serialize)]
struct Contradicted<'a> {
    source: &'a str,
    index: u64,
    result: Outcome,
    recorded: Outcome,
}

fn in_usual_order<S: Serializer>(
    results: &BTreeMap<&str, u64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(RESULTS.map(|result| (result, results[result])))
}

impl Totals {
    fn add(&mut self, verdict: Verdict, games: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == verdict) {
            Some((_, count)) => *count += games,
            None => self.0.push((verdict, games)),
        }
    }

    fn summary<'a>(&self, contradictions: &'a [(Place, Contradiction)]) -> Summary<'a> {
        let contradicted = |(place, game): &'a (Place, Contradiction)| Contradicted {
            source: &place.source,
            index: place.index,
            result: game.result,
            recorded: game.recorded,
        };
        let mut summary = Summary {
            games: 0,
            results: RESULTS.map(|result| (result, 0)).into(),
            reasons: BTreeMap::new(),
            contradictions: contradictions.iter().map(contradicted).collect(),
        };
        for &((result, reason), games) in &self.0 {
            summary.games += games;
            *summary.results.entry(result).or_default() += games;
            if let Some(reason) = reason {
                *summary.reasons.entry(reason).or_default() += games;
            }
        }
        summary
    }

    /// The reasons for one result, such as `  (line 3, overline 1)`.
    fn reasons_for(&self, result: &str) -> String {
        let own = self.0.iter().filter(|((known, _), _)| *known == result);
        let mut reasons: Vec<String> =
            own.filter_map(|&((_, reason), games)| Some(format!("{} {games}", reason?))).collect();
        reasons.sort();
        if reasons.is_empty() { String::new() } else { format!("  ({})", reasons.join(", ")) }
    }

    fn write_text(&self, summary: &Summary, out: &mut Vec<u8>) -> io::Result<()> {
        let width = summary.games.to_string().len();
        for result in RESULTS {
            writeln!(
                out,
                "{result:8} {:width$}{}",
                summary.results[result],
                self.reasons_for(result)
            )?;
        }
        writeln!(out, "{:8} {}", "Total", summary.games)?;

        let count = summary.contradictions.len();
        if count > 0 {
            writeln!(out, "\nRecorded results that the board contradicts: {count}")?;
        }
        for Contradicted { source, index, result, recorded } in &summary.contradictions {
            let game = format_args!("{}: game {}", printable(source), index + 1);
            writeln!(out, "{game}: recorded {recorded}, but the board says {result}")?;
        }
        Ok(())
    }
}

impl Job for Args {
    type Tally = Totals;
    type Note = Note;

    #[inline]
    fn visit(&self, record: &Record, page: &mut Page<Note>, totals: &mut Totals) {
        match record.judge() {
            Ok(position) if !self.summary && !self.json => page.outcome(position.outcome()),
            judged => self.report(judged, record, page, totals),
        }
    }

    fn merge(total: &mut Totals, part: Totals) {
        for (verdict, games) in part.0 {
            total.add(verdict, games);
        }
    }
}

impl Args {
    #[inline(never)]
    fn report(
        &self,
        judged: Result<Position, Refusal>,
        record: &Record,
        page: &mut Page<Note>,
        totals: &mut Totals,
    ) {
        let (result, reason) = match &judged {
            Ok(position) => (position.outcome().as_str(), position.reason().map(Reason::as_str)),
            Err(refusal) => ("Invalid", Some(refusal.error.kind().as_str())),
        };
        let (position, refusal) = (judged.as_ref().ok(), judged.as_ref().err());

        if self.summary {
            totals.add((result, reason), 1);
            if let Some(result) = position.map(Position::outcome)
                && let Some(recorded) = record.recorded()
                && result != Outcome::Pending
                && result != recorded
            {
                page.note(record, Note::Found(Contradiction { result, recorded }));
            }
        } else if self.json {
            page.report(record, position.map_or(record.rules(), Position::rules), |object| {
                let object = object
                    .word("result", result)
                    .word("reason", reason)
                    .field("stones", &position.map(Position::stones).or_else(|| refusal?.stones))
                    .field("line", &position.and_then(Position::winning_line))
                    .word("recorded", record.recorded().map(Outcome::as_str))
                    .field("black", &record.tag("black"))
                    .field("white", &record.tag("white"))
                    .field("error", &refusal.map(|refusal| report::explained(&refusal.error)));
                match record.protocol() {
                    Some(protocol) => object
                        .word("protocol", protocol.as_str())
                        .field("choices", &record.tag("choices"))
                        .word(
                            "opener",
                            record.opener().map(|side| ["black", "white"][side as usize]),
                        ),
                    None => object,
                }
            });
        } else {
            page.line(result);
        }

        if let Err(refusal) = judged {
            page.note(record, Note::Invalid(refusal.error));
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let Scanned { tally: totals, status, findings: contradictions } =
        scan(&args.input.under(args.protocol), args)?;
    if args.summary {
        let summary = totals.summary(&contradictions);
        let mut out = Vec::new();
        if args.json {
            json::write_line(&mut out, &summary);
        } else {
            totals.write_text(&summary, &mut out)?;
        }
        io::stdout().write_all(&out)?;
    }
    Ok(status)
}
