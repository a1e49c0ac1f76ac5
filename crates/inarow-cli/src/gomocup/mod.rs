//! The engine behind the Gomocup protocol and Yixin-Board's extensions, for `pbrain-inarow`.

mod balance;
mod board;
mod brain;
mod command;
mod inbox;
mod reports;
mod settings;

use brain::Brain;
use inarow::printable;
use inbox::Inbox;
use std::io::{self, Write};

/// Answers the commands on standard input, until `END` or its end.
pub fn run() -> io::Result<()> {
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
    }
    Ok(())
}
