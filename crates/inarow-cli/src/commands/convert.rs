//! `inarow convert`: rewrite records in another format.

use crate::input::InputArgs;
use crate::status::Status;
use crate::{report, strategy};
use inarow::{ErrorKind, Format, Library, Limits, Record, WinLibrary};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// Rewrite games as JSON, text, PSQ, SGF or a RenLib library, or a proof of a win as a library
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow convert --to sgf --game renju tournament/ > tournament.sgf
  inarow convert --to json games.rif > games.jsonl
  inarow convert --to renlib openings.sgf > openings.lib
  inarow convert --to renlib gomoku.proof > gomoku.lib")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = ["json", "text", "psq", "sgf", "renlib"])]
    to: String,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let format: Format = args.to.parse()?;
    let mut library = (format == Format::RenLib).then(Library::default);
    anyhow::ensure!(
        library.is_none() || !io::stdout().is_terminal(),
        "a library is no text: send the output to a file"
    );
    if let Some(path) = args.input.proof()? {
        return write_win(path, format, args);
    }

    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut text = Vec::new();
    let mut left_out = Vec::new();
    let status = args.input.each_tree(|record| {
        text.clear();
        let written = match &mut library {
            Some(library) => library.add(&record),
            None => record.write(format, &mut text),
        };
        if let Err(error) = written {
            let message = format_args!("not converted: {}", report::explained(&error));
            return Ok(report::fault(&record, message));
        } else if format == Format::Sgf {
            report::tame_for_terminal(&mut text);
        }
        out.write_all(&text)?;

        for what in losses(&record, format, args) {
            if !left_out.contains(&what) {
                left_out.push(what);
            }
        }
        Ok(check(&record, format))
    })?;
    if let Some(library) = library {
        library.write(args.input.options().encoding, &mut text);
        out.write_all(&text)?;
    }
    out.flush()?;

    if !left_out.is_empty() {
        let advice =
            if left_out.contains(&"variations") { "; --variations writes every line" } else { "" };
        let format = args.to.to_lowercase();
        report::say(format_args!(
            "left out what {format} cannot hold: {}{advice}",
            left_out.join(", ")
        ));
    }
    Ok(status)
}

fn write_win(proof: &Path, format: Format, args: &Args) -> anyhow::Result<Status> {
    let mut limits = Limits::default();
    limits.threads = args.input.threads();
    let library = match strategy::open(proof, &limits)?.library(format) {
        Ok(library) => library,
        Err(error) => {
            let name = proof.to_string_lossy();
            report::say(format_args!("{}: not converted: {error}", report::source_name(&name)));
            return Ok(Status::Invalid);
        }
    };
    io::stdout().write_all(&library.bytes)?;
    if library.cut_lines > 0 {
        let WinLibrary { moves, cut_lines, .. } = library;
        report::say(format_args!(
            "{cut_lines} lines are cut off, as the library has {moves} moves; \
            `play --strategy` follows them to the end"
        ));
    }
    Ok(Status::Done)
}

fn losses(record: &Record, format: Format, args: &Args) -> Vec<&'static str> {
    let mut losses = record.left_out(format);
    let states_rule = !record.rule_is_assumed() && record.rules() != args.input.options().rules();
    match format {
        Format::Text if states_rule => losses.push("the rule and size"),
        Format::RenLib if states_rule => losses.push("the rule"),
        _ => {}
    }
    losses
}

/// Says what is wrong with a record that was written all the same.
fn check(record: &Record, format: Format) -> Status {
    if record.rule_is_assumed() && format != Format::RenLib {
        let advice = "states no rule, so none is written; name the rule with --game";
        report::say_once("assumed rule", format_args!("{} {advice}", record.source()));
    }
    match record.position() {
        // The result depends on the rule, of which none was written.
        Err(error) if error.kind() == ErrorKind::Ambiguous && record.rule_is_assumed() => {
            Status::Done
        }
        Err(error) => report::fault(
            record,
            format_args!("converted, but invalid: {}", report::explained(&error)),
        ),
        Ok(_) => Status::Done,
    }
}
