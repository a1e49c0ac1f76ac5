//! Who plays in a match.

use crate::strategy::Strategy;
use inarow_base::limits::Limits;
use inarow_base::text::quote;
use inarow_engine::parse_level;
use inarow_game::Error;
use inarow_game::prelude::*;
use std::ffi::OsString;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

/// As at Gomocup.
const USUAL_MEMORY_MIB: usize = 350;

/// An engine in a match. It is parsed from `level:N`, from `proof:FILE`, which reads the file, or
/// from a command that speaks the Gomocup protocol. The words of a command may be quoted as in a
/// shell, but no shell runs it.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Its name in the records: by default, the text that it was parsed from.
    pub name: String,
    /// What it may use for a move. By default that is 350 MiB, one thread, and with neither a time
    /// nor nodes a second. The watch is not used: see [`MatchOptions::watch`](crate::MatchOptions::watch).
    pub limits: Limits,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Level(f64),
    Proof(Arc<Strategy>),
    /// A program, and its arguments.
    Command(OsString, Vec<String>),
}

impl Entrant {
    pub(super) fn strategy(&self) -> Option<&Strategy> {
        match &self.kind {
            Kind::Proof(strategy) => Some(strategy),
            _ => None,
        }
    }
}

impl FromStr for Entrant {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Entrant, Error> {
        let kind = match spec.split_once(':') {
            Some(("level", number)) => parse_level(number).map(Kind::Level),
            Some(("proof", path)) => Ok(Kind::Proof(Arc::new(Strategy::open(path)?))),
            _ => command(spec),
        };
        let kind = kind.map_err(|error| error.within(quote(spec.as_bytes())))?;
        let mut limits = Limits::default();
        limits.memory_mib = USUAL_MEMORY_MIB;
        Ok(Entrant { name: spec.into(), limits, kind })
    }
}

fn command(text: &str) -> Result<Kind, Error> {
    // The path of a file needs no quotes, whatever spaces or backslashes it has.
    if Path::new(text).is_file() {
        return Ok(Kind::Command(Path::new(".").join(text).into(), Vec::new()));
    }
    let words = shlex::split(text).ok_or_else(|| Error::syntax("a quote is not closed"))?;
    let (program, arguments) = words
        .split_first()
        .ok_or_else(|| Error::syntax("an engine is level:N, proof:FILE or a command"))?;
    Ok(Kind::Command(program.into(), arguments.into()))
}
