//! `inarow verify`: check a proof.

use crate::{Status, report};
use anyhow::Context;
use inarow::internal::{Object, draw_text};
use inarow::{Player, Verified};
use std::io::{self, Write};
use std::path::PathBuf;

/// Check a proof from `inarow solve --proof`, with no search
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  inarow solve --game 4,4,3 --proof 443.proof && inarow verify 443.proof")]
pub struct Args {
    /// The proof, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let source = args.file.display().to_string();
    anyhow::ensure!(!args.file.is_dir(), "cannot read {source}: it is a folder");
    let checked = match &source[..] {
        "-" => inarow::verify(io::stdin().lock()),
        _ => inarow::verify(
            std::fs::File::open(&args.file).with_context(|| format!("cannot read {source}"))?,
        ),
    };
    let mut out = Vec::new();
    if args.json {
        let proof = checked.as_ref().ok();
        let stones = |player| proof.map(|proof| proof.position.stones_of(player));
        Object::new(&mut out)
            .field("source", &source)
            .field("game", proof.map(|proof| proof.position.rules()))
            .field("a", stones(Player::A))
            .field("b", stones(Player::B))
            .field("turn", proof.map(|proof| proof.turn))
            .field("left", proof.map(|proof| u64::from(proof.position.stones_left())))
            .field("value", proof.map(|proof| proof.value.as_str()))
            .field("steps", proof.map(|proof| proof.steps as u64))
            .field("error", checked.as_ref().err().map(ToString::to_string))
            .end_line();
    } else if let Ok(Verified { position, turn, value, steps, .. }) = &checked {
        write!(out, "{}", draw_text(&position.clone().into(), report::wants_colour()))?;
        writeln!(out, "verified: a {value} for {turn}, in {steps} steps")?;
    }
    io::stdout().write_all(&out)?;
    Ok(checked.map_or_else(
        |error| {
            report::say(format_args!("{source}: not a valid proof: {error}"));
            Status::Invalid
        },
        |_| Status::Done,
    ))
}
