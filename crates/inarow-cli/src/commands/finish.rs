//! `inarow finish`: the two-marks problem, and a checker for other people's answers.

use crate::input::InputArgs;
use crate::report;
use crate::scan::{Note, scan};
use crate::status::Status;
use anyhow::Context;
use inarow::finish::{Answers, Finisher, Verdict};
use inarow::scan::{Job, Page};
use inarow::{Player, Record};
use serde::Serialize;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Say whether O can complete a line with two more marks, and how
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  printf '2\\nX.X\\n.X.\\n...\\n...\\nOO.\\n...\\n' | inarow finish
  inarow finish --game 4,4,4 --stones 3 --player X boards.txt
  inarow finish problem.txt --check answers.txt")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// How many marks to add
    #[arg(long, value_name = "N", default_value_t = 2)]
    stones: u64,

    /// Who adds them: X (A) or O (B)
    #[arg(long, default_value = "O")]
    player: Player,

    /// Judge the answers in this file instead: exit 0 if all are right, 1 if not, 2 if the problem is bad
    #[arg(long, value_name = "ANSWERS", conflicts_with = "json")]
    check: Option<PathBuf>,

    /// Print one JSON object per board
    #[arg(long)]
    json: bool,
}

struct Question {
    finisher: Finisher,
    json: bool,
}

#[derive(Serialize)]
struct Finished<'a> {
    result: &'static str,
    board: Option<Vec<&'a str>>,
    reason: Option<&'static str>,
    error: Option<String>,
}

impl Job for Question {
    type Tally = ();
    type Note = Note;

    #[inline(never)]
    fn visit(&self, record: &Record, page: &mut Page<Note>, (): &mut ()) {
        let found = self.finisher.finish(record);
        let (result, board) = match &found {
            Ok(Some(board)) => ("YES", Some(board)),
            Ok(None) => ("NO", None),
            Err(_) => ("Invalid", None),
        };
        if self.json {
            let error = found.as_ref().err();
            let fields = Finished {
                result,
                board: board.map(|board| board.lines().collect()),
                reason: error.map(|error| error.kind().as_str()),
                error: error.map(report::explained),
            };
            page.report(record, record.rules(), &fields);
        } else {
            page.line(result);
            board.into_iter().flat_map(|board| board.lines()).for_each(|row| page.line(row));
        }
        if let Err(error) = found {
            page.note(record, Note::Invalid(error));
        }
    }

    fn merge((): &mut (), (): ()) {}

    fn is_repeatable(&self) -> bool {
        !self.json
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let finisher = Finisher::new(args.input.options().rules(), args.player, args.stones)?;
    match &args.check {
        Some(path) => check(&args.input, &finisher, path),
        None => Ok(scan(&args.input, &Question { finisher, json: args.json })?.status),
    }
}

fn complaint(verdict: Verdict) -> Option<String> {
    match verdict {
        Verdict::Wrong(why) | Verdict::Unreadable(why) => Some(why),
        _ => None,
    }
}

fn check(input: &InputArgs, finisher: &Finisher, path: &Path) -> anyhow::Result<Status> {
    let unreadable = || format!("cannot read {}", path.display());
    let file: Box<dyn Read> = match path.as_os_str() == "-" {
        true if input.reads_stdin() => {
            anyhow::bail!("the problem and the answers cannot both be standard input")
        }
        true => Box::new(io::stdin()),
        false => Box::new(std::fs::File::open(path).with_context(unreadable)?),
    };
    let mut answers = Answers::new(file).with_context(unreadable)?;
    let (mut cases, mut wrong) = (0, None);
    // The problem is read to its end even after a wrong answer: a bad problem is the graver fault.
    let problem = input.each_record(|record| {
        cases += 1;
        match answers.check(finisher, &record) {
            Ok(verdict) if wrong.is_none() => {
                wrong = complaint(verdict).map(|why| format!("case {cases}: {why}"))
            }
            Ok(_) => {}
            Err(error) => return Ok(report::invalid(&record, &error)),
        }
        Ok(Status::Done)
    })?;
    anyhow::ensure!(
        problem == Status::Done && cases > 0,
        "the problem file is bad, so the answers were not judged"
    );
    match wrong
        .or_else(|| complaint(answers.check_end()).map(|why| format!("after case {cases}: {why}")))
    {
        Some(why) => {
            report::say(format_args!("wrong answer, {why}"));
            Ok(Status::Invalid)
        }
        None => {
            writeln!(
                io::stdout(),
                "OK: {cases} {} right",
                if cases == 1 { "answer is" } else { "answers are" }
            )?;
            Ok(Status::Done)
        }
    }
}
