//! `inarow convert`: rewrite records in another format.

use crate::input::InputArgs;
use crate::report;
use crate::status::Status;
use inarow::Format;
use std::io::{self, Write};

/// Rewrite games as JSON, text, PSQ or SGF, on standard output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  inarow convert --to sgf --game renju tournament/ > tournament.sgf
  inarow convert --to json games.rif > games.jsonl")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = ["json", "text", "psq", "sgf"])]
    to: String,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let format: Format = args.to.parse()?;
    let (mut out, mut text, mut warned) =
        (io::BufWriter::new(io::stdout().lock()), Vec::new(), false);
    let status = args.input.each_record_quietly(|record| {
        text.clear();
        if let Err(error) = record.write(format, &mut text) {
            let message = format_args!("not converted: {}", report::explained(&error));
return Ok(report::fault(&record, message));
        }
        out.write_all(&text)?;
        if record.rule_is_assumed() {
            if !std::mem::replace(&mut warned, true) {
                report::say(format_args!(
                    "{} states no rule, so none is written, and json and text then lack the size ({}×{}); name the rule with --game", record.source(), record.rules().rows(), record.rules().cols()
                ));
            }
        } else if let Err(error) = record.position() {
            let message = format_args!("converted, but invalid: {}", report::explained(&error));
return Ok(report::fault(&record, message));
        }
        Ok(Status::Done)
    })?;
    out.flush()?;
    Ok(status)
}
