//! `inarow judge`: who won?

use crate::Status;
use crate::input::InputArgs;
use crate::scan::{Job, Page, scan};
use inarow::internal::{Object, Refusal, Stream, printable};
use inarow::{Outcome, Player, Position, Reason, Record};
use std::io::{self, Write};

/// Say who won each game: A, B, Draw, Pending or Invalid
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '[[0,0],[2,0],[1,1],[2,1],[2,2]]' | inarow judge
  inarow judge --game renju --moves 'h8 i9 j10' --json
  inarow judge --summary archive.zip")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Print one JSON object per game, with the reason and the winning line
    #[arg(long)]
    json: bool,

    /// Print totals, and the games whose recorded result contradicts the board
    #[arg(long)]
    summary: bool,
}

const RESULTS: [&str; 5] = ["A", "B", "Draw", "Pending", "Invalid"];

#[derive(Default)]
pub struct Totals {
    /// The number of games with each result and reason.
    counts: Vec<((&'static str, Option<&'static str>), u64)>,
    contradictions: Vec<Contradiction>,
}

/// A game that the board decides one way and its file another.
struct Contradiction {
    source: String,
    index: u64,
    result: Outcome,
    recorded: Outcome,
}

impl Totals {
    fn add(&mut self, key: (&'static str, Option<&'static str>), games: u64) {
        match self.counts.iter_mut().find(|(known, _)| *known == key) {
            Some((_, count)) => *count += games,
            None => self.counts.push((key, games)),
        }
    }

    fn count(&self, wanted: impl Fn(&str, Option<&str>) -> bool) -> u64 {
        self.counts
            .iter()
            .filter(|((result, reason), _)| wanted(result, *reason))
            .map(|(_, count)| count)
            .sum()
    }

    fn write_text(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let games = self.count(|_, _| true);
        let width = games.to_string().len();
        for result in RESULTS {
            let own = self.counts.iter().filter(|((known, _), _)| *known == result);
            let reasons: Vec<String> = own
                .filter_map(|((_, reason), count)| Some(format!("{} {count}", (*reason)?)))
                .collect();
            let reasons = if reasons.is_empty() {
                String::new()
            } else {
                format!("  ({})", reasons.join(", "))
            };
            writeln!(out, "{result:8} {:width$}{reasons}", self.count(|known, _| known == result))?;
        }
        writeln!(out, "{:8} {games}", "Total")?;
        if !self.contradictions.is_empty() {
            writeln!(
                out,
                "\nRecorded results that the board contradicts: {}",
                self.contradictions.len()
            )?;
        }
        for Contradiction { source, index, result, recorded } in &self.contradictions {
            writeln!(
                out,
                "{}: game {}: recorded {recorded}, but the board says {result}",
                printable(source),
                index + 1
            )?;
        }
        Ok(())
    }

    fn write_json(&self, out: &mut Vec<u8>) {
        let mut summary = Object::new(out);
        summary.field("games", self.count(|_, _| true));
        let mut results = Object::new(summary.key("results"));
        for result in RESULTS {
            results.field(result, self.count(|known, _| known == result));
        }
        results.end();
        let names: std::collections::BTreeSet<&str> =
            self.counts.iter().filter_map(|((_, reason), _)| *reason).collect();
        let mut reasons = Object::new(summary.key("reasons"));
        for reason in names {
            reasons.field(reason, self.count(|_, known| known == Some(reason)));
        }
        reasons.end();
        summary.objects("contradictions", &self.contradictions, |object, game| {
            object.field("source", &game.source).field("index", game.index);
            object.field("result", game.result.as_str()).field("recorded", game.recorded.as_str());
        });
        summary.end_line();
    }
}

impl Job for Args {
    type Tally = Totals;

    #[inline]
    fn visit(&self, record: &Record, page: &mut Page, totals: &mut Totals, stream: &mut Stream) {
        match record.judge() {
            Ok(position) if !self.summary && !self.json && !page.has_prefix() => {
                let (text, length) = match position.outcome() {
                    Outcome::Win(Player::A) => (b"A\n      ", 2),
                    Outcome::Win(Player::B) => (b"B\n      ", 2),
                    Outcome::Draw => (b"Draw\n   ", 5),
                    Outcome::Pending => (b"Pending\n", 8),
                };
                page.short(text, length);
            }
            judged => self.report(judged, record, page, totals, stream),
        }
    }

    fn merge(total: &mut Totals, part: Totals, base: u64) {
        let numbered = |game: Contradiction| Contradiction { index: base + game.index, ..game };
        total.contradictions.extend(part.contradictions.into_iter().map(numbered));
        for (key, games) in part.counts {
            total.add(key, games);
        }
    }
}

impl Args {
    #[inline(never)]
    fn report(
        &self,
        judged: Result<Position, Refusal>,
        record: &Record,
        page: &mut Page,
        totals: &mut Totals,
        stream: &mut Stream,
    ) {
        let (result, reason) = match &judged {
            Ok(position) => (position.outcome().as_str(), position.reason().map(Reason::as_str)),
            Err(refusal) => {
                page.invalid(record, stream, &refusal.error);
                ("Invalid", Some(refusal.error.kind().as_str()))
            }
        };
        if self.summary {
            totals.add((result, reason), 1);
            let decided = judged
                .ok()
                .map(|position| position.outcome())
                .filter(|&result| result != Outcome::Pending);
            if let Some((result, recorded)) =
                decided.zip(record.recorded()).filter(|(result, recorded)| result != recorded)
            {
                let source = stream.source().map_or_else(String::new, |source| source.name.clone());
                totals.contradictions.push(Contradiction {
                    source,
                    index: record.index(),
                    result,
                    recorded,
                });
            }
        } else if self.json {
            let (position, refusal) = (judged.as_ref().ok(), judged.as_ref().err());
            page.object(record, position.map_or(record.rules(), Position::rules))
                .field("result", result)
                .field("reason", reason)
                .field("stones", position.map(Position::stones).or_else(|| refusal?.stones))
                .field("line", position.and_then(Position::winning_line))
                .field("recorded", record.recorded().map(Outcome::as_str))
                .field("error", refusal.map(|refusal| refusal.error.to_string()))
                .end_line();
        } else {
            page.line(result.as_bytes());
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (mut totals, status) = scan(&args.input, args)?;
    if args.summary {
        totals.counts.sort();
        let mut out = Vec::new();
        if args.json {
            totals.write_json(&mut out)
        } else {
            totals.write_text(&mut out)?
        }
        io::stdout().write_all(&out)?;
    }
    Ok(status)
}
