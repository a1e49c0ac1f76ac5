//! `inarow finish`: the two-marks problem, and a checker for other people's answers.

use crate::input::InputArgs;
use crate::scan::{Job, Page, scan};
use crate::{Status, report};
use anyhow::Context;
use inarow::internal::{Answers, CLASSIC_BOARDS, Finisher, Stream};
use inarow::{Error, Player, Record};
use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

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

struct Question<'a> {
    args: &'a Args,
    usual: Finisher,
    /// The output for each 3×3 board met so far, padded with zeros: there are only 3⁹ of them.
    seen: Vec<[AtomicU64; 2]>,
}

impl Question<'_> {
    /// Puts the record's stones in `board`, and returns the finisher for its game.
    #[inline]
    fn load(&self, record: &Record, board: &mut Vec<u8>) -> Result<Cow<'_, Finisher>, Error> {
        let finisher = match record.rules() == self.usual.rules() {
            true => Cow::Borrowed(&self.usual),
            false => Cow::Owned(Finisher::new(record.rules(), self.args.player, self.args.stones)?),
        };
        finisher.load(record, board)?;
        Ok(finisher)
    }
}

impl Job for Question<'_> {
    type Tally = Vec<u8>;

    #[inline]
    fn visit(&self, record: &Record, page: &mut Page, board: &mut Vec<u8>, stream: &mut Stream) {
        let Some(number) =
            Finisher::classic_number(record).filter(|_| !self.args.json && !page.has_prefix())
        else {
            return self.answer(record, page, board, stream);
        };
        if !self.repeat(number, page) {
            let (start, mut text) = (page.out.len(), [0; 16]);
            self.answer(record, page, board, stream);
            text[..page.out.len() - start].copy_from_slice(&page.out[start..]);
            let [head, tail] = &self.seen[number];
            tail.store((u128::from_le_bytes(text) >> 64) as u64, Relaxed);
            head.store(u128::from_le_bytes(text) as u64, Release);
        }
        stream.skim_classic_boards(|number| self.repeat(number, page));
    }
}

impl Question<'_> {
    /// Writes the answer for a 3×3 board again, if it was met before.
    #[inline(always)]
    fn repeat(&self, number: usize, page: &mut Page) -> bool {
        let [head, tail] = &self.seen[number];
        let first = head.load(Acquire);
        if first != 0 {
            let text = u128::from(tail.load(Relaxed)) << 64 | u128::from(first);
            page.short(&text.to_le_bytes(), 16 - text.leading_zeros() as usize / 8);
        }
        first != 0
    }

    #[inline(never)]
    fn answer(&self, record: &Record, page: &mut Page, board: &mut Vec<u8>, stream: &mut Stream) {
        let found = self.load(record, board).map(|finisher| finisher.complete(board));
        let rows = board.chunks(record.rules().cols() as usize);
        let result = match &found {
            Ok(true) => "YES",
            Ok(false) => "NO",
            Err(error) => {
                page.invalid(record, stream, error);
                "Invalid"
            }
        };
        if self.args.json {
            let rows = (found == Ok(true)).then(|| {
                rows.map(|row| String::from_utf8_lossy(row).into_owned()).collect::<Vec<_>>()
            });
            let error = found.as_ref().err();
            page.object(record, record.rules())
                .field("result", result)
                .field("board", rows)
                .field("reason", error.map(|error| error.kind().as_str()))
                .field("error", error.map(Error::to_string))
                .end_line();
        } else {
            page.line(result.as_bytes());
            if let Ok(true) = found {
                rows.for_each(|row| page.line(row));
            }
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let usual = Finisher::new(args.input.options().rules(), args.player, args.stones)?;
    let question =
        Question { args, usual, seen: (0..CLASSIC_BOARDS).map(|_| Default::default()).collect() };
    match &args.check {
        Some(path) => check(&question, path),
        None => Ok(scan(&args.input, &question)?.1),
    }
}

fn check(question: &Question, path: &Path) -> anyhow::Result<Status> {
    let unreadable = || format!("cannot read {}", path.display());
    let file: Box<dyn Read> = match path.as_os_str() == "-" {
        true if question.args.input.reads_stdin() => {
            anyhow::bail!("the problem and the answers cannot both be standard input")
        }
        true => Box::new(io::stdin()),
        false => Box::new(std::fs::File::open(path).with_context(unreadable)?),
    };
    let mut answers = Answers::new(file).with_context(unreadable)?;
    let (mut cases, mut wrong, mut board) = (0, None, Vec::new());
    // The problem is read to its end even after a wrong answer: a bad problem is the graver fault.
    let problem = question.args.input.each_record(|record| {
        cases += 1;
        let finisher = match question.load(&record, &mut board) {
            Ok(finisher) => finisher,
            Err(error) => return Ok(report::invalid(&record, error)),
        };
        if wrong.is_none() {
            let checked = answers
                .next_answer(&record.rules())
                .and_then(|answer| finisher.check(&board, answer.as_deref()));
            wrong = checked.err().map(|why| format!("case {cases}: {why}"));
        }
        Ok(Status::Done)
    })?;
    anyhow::ensure!(
        problem == Status::Done && cases > 0,
        "the problem file is bad, so the answers were not judged"
    );
    match wrong
        .or_else(|| answers.expect_end().err().map(|why| format!("after case {cases}: {why}")))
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
