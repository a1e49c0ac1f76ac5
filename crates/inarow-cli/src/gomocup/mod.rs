//! The engine behind the Gomocup protocol and Yixin-Board's extensions, for `pbrain-inarow`.

mod board;
mod brain;
mod command;
mod inbox;
mod openings;
mod ponder;
mod reports;
mod settings;

use brain::Brain;
use inarow::printable;
use inbox::Inbox;
use std::ffi::OsString;
use std::io::{self, Write};

const HELP: &str = "\
The engine of inarow, for programs that speak the Gomocup protocol or that of Yixin-Board

Usage: pbrain-inarow

Add it as an engine in Piskvork, c-gomoku-cli or Yixin-Board. It reads commands from standard input:
  START 15         An empty board of that size
  INFO rule 4      0 freestyle, 1 standard, 4 Renju, 8 Caro with overlines, 9 Caro
  INFO KEY N       A limit: timeout_turn in ms, thread_num, max_node, max_depth or max_memory
  INFO pondering 1 It thinks on the opponent's time too
  BEGIN, TURN X,Y  The engine moves: first, or in reply. Cells count from 0
  YXNBEST N        It reports the N best moves, and plays the best
  SWAP2BOARD       It opens by Swap2, or takes a colour. The stones follow, and DONE
  YXSTOP           It ends the search, and moves
  END              It exits

Options:
  -h, --help     Print help
  -V, --version  Print version";

/// Runs the command line `args`, the program's name first.
pub fn main(args: impl IntoIterator<Item = OsString>) {
    let args: Vec<OsString> = args.into_iter().skip(1).collect();
    let has = |flags: [&str; 2]| args.iter().any(|arg| flags.iter().any(|&flag| arg == flag));
    // If the pipes fail, the manager has gone and there is nobody to tell.
    let _ = if has(["-h", "--help"]) {
        writeln!(io::stdout(), "{HELP}")
    } else if has(["-V", "--version"]) {
        writeln!(io::stdout(), "pbrain-inarow {}", env!("CARGO_PKG_VERSION"))
    } else {
        run()
    };
}

/// Answers the commands on standard input, until `END` or its end.
fn run() -> io::Result<()> {
    let inbox = Inbox::reading(io::stdin())?;
    let mut brain = Brain::new(&inbox);
    while let Some(command) = inbox.next() {
        let answer = brain.answer(&command);
        if inbox.is_abandoned() {
            break;
        }
        match answer {
            Ok(None) => {}
            Ok(Some(text)) => writeln!(io::stdout(), "{text}")?,
            Err(error) => writeln!(io::stdout(), "ERROR {}", printable(&error.to_string()))?,
        }
        brain.ponder();
    }
    Ok(())
}
