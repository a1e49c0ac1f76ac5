//! `inarow track`: the referee for a game server.

use crate::input::{GameArgs, ProtocolArgs};
use crate::report;
use crate::status::Status;
use inarow::Tracker;
use std::io::{self};
use std::path::PathBuf;

/// Referee many live games: one JSON event per line in, one reply per line out
#[derive(clap::Args)]
#[command(after_help = r#"Events:
  {"id":"g1","move":[1,1]}                 play; a new id starts a game
  {"id":7,"game":"7,7,5","move":"d4"}      start another kind of game
  {"id":7,"set":{"moves":"d4 c3"}}         replace a game: takebacks and restarts
  {"id":8,"protocol":"swap2","move":"h8"}  start a game under an opening protocol
  {"id":8,"choice":"swap"}                 swap, keep, add, a number of offers, or an offer
  {"id":7}                                 ask for the state
  {"id":"g1","close":true}                 forget a game

Example:
  echo '{"id":"g1","move":[1,1]}' | inarow track"#)]
pub struct Args {
    /// Files of events, or - for standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    game: GameArgs,

    #[command(flatten)]
    protocol: ProtocolArgs,

    /// Replies are JSON with or without this flag
    #[arg(long, hide = true)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut tracker = Tracker::new(args.game.under(args.protocol).options());
    let mut status = Status::Done;
    for path in &args.paths {
        if path.as_os_str() == "-" {
            tracker.follow(io::stdin().lock(), io::stdout())?;
            continue;
        }
        match std::fs::File::open(path) {
            Ok(file) => tracker.follow(file, io::stdout())?,
            Err(error) => {
                status = report::unreadable(&io::Error::other(format!(
                    "cannot read {}: {error}",
                    path.display()
                )))
            }
        }
    }
    Ok(status)
}
