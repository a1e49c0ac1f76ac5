//! Opens the proof that a command is to follow.

use crate::report;
use anyhow::anyhow;
use inarow::{Error, ErrorKind, Limits, Strategy};
use std::io;
use std::path::Path;

/// Reads the file or folder, or standard input for `-`, and says if the proof is not checked now.
pub fn open(path: &Path, limits: &Limits) -> anyhow::Result<Strategy> {
    let read = match path.to_str() {
        Some("-") => Strategy::read_with(io::stdin().lock(), limits),
        _ => Strategy::open_with(path, limits),
    };
    let strategy = read.map_err(failure)?;
    if !strategy.is_verified() {
        let name = path.to_string_lossy();
        let why = if path.is_dir() { "in parts" } else { "too large to check now" };
        report::say(format_args!(
            "{} is {why}, and is taken at its word; `inarow verify` checks it",
            report::source_name(&name)
        ));
    }
    Ok(strategy)
}

/// Whether the error says only that the proof does not cover a game.
pub fn is_uncovered(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unreachable | ErrorKind::OutOfTurn | ErrorKind::AfterEnd)
}

pub fn failure(error: Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::Io => anyhow!("cannot read {error}"),
        _ if is_uncovered(&error) => anyhow!("the proof does not cover this game: {error}"),
        _ => anyhow!("cannot use the proof: {error}"),
    }
}
