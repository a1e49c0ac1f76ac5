//! `inarow track`: the referee for a game server.

use crate::input::GameArgs;
use crate::{Status, report};
use inarow::internal::{RECORD_LIMIT, Tracker, utf8_reader};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

/// Referee many live games: one JSON event per line in, one reply per line out
#[derive(clap::Args)]
#[command(after_help = r#"Events:
  {"id":"g1","move":[1,1]}                 play; a new id starts a game
  {"id":7,"game":"7,7,5","move":"d4"}      start another kind of game
  {"id":7,"set":{"moves":"d4 c3"}}         replace a game: takebacks and restarts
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

    /// Replies are JSON with or without this flag
    #[arg(long, hide = true)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut tracker = Tracker::new(args.game.options());
    let mut status = Status::Done;
    for path in &args.paths {
        if path.as_os_str() == "-" {
            follow(&mut tracker, io::stdin().lock())?;
            continue;
        }
        match std::fs::File::open(path) {
            Ok(file) => follow(&mut tracker, file)?,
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

/// Answers all the lines that have arrived, writes the replies, and only then waits for more.
fn follow(tracker: &mut Tracker, input: impl Read) -> io::Result<()> {
    let mut input = BufReader::with_capacity(128 << 10, utf8_reader(input)?);
    let (mut begun, mut replies) = (Vec::new(), Vec::new());
    loop {
        let text = input.fill_buf()?;
        let ends = memchr::memchr_iter(b'\n', text).chain(text.is_empty().then_some(0));
        let mut start = 0;
        for end in ends {
            let line = &text[start..end];
            if begun.is_empty() {
                tracker.answer(line, &mut replies);
            } else if begun.len() + line.len() > RECORD_LIMIT {
                Tracker::refuse_long_line(&mut replies);
            } else {
                begun.extend_from_slice(line);
                tracker.answer(&begun, &mut replies);
            }
            (begun, start) = (Vec::new(), end + 1);
        }
        io::stdout().write_all(&replies)?;
        io::stdout().flush()?;
        replies.clear();
        let length = text.len();
        if length == 0 {
            return Ok(());
        } else if begun.len() <= RECORD_LIMIT {
            begun.extend_from_slice(&text[start..]);
        }
        input.consume(length);
    }
}
