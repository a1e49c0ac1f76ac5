//! The `inarow` command. This library is no API: it lets other packages run the same command.
#![doc(hidden)]

mod checker;
mod commands;
pub mod gomocup;
mod input;
mod interrupt;
pub mod output;
mod progress;
mod report;
mod scan;
mod searching;
mod server;
mod status;
mod strategy;
mod table;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{
    analyse, convert, count, explore, finish, judge, matches, play, puzzles, review, serve, show,
    solve, standings, track, verify,
};
use status::Status;
use std::ffi::OsString;
use std::io::{self, Write};

/// Who won, and who can force a win, in any k-in-a-row game.
#[derive(Parser)]
#[command(name = "inarow", bin_name = "inarow", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  echo '[[0,0],[2,0],[1,1],[2,1],[2,2]]' | inarow judge
  inarow judge --game renju --summary tournament.zip
  inarow show --game renju --moves 'h8 i9 j10'
  inarow solve --game 7,7,5

Exit status: 0 all done; 1 a record was invalid or a check failed; 2 could not run.";

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Judge(judge::Args),
    Finish(finish::Args),
    Track(track::Args),
    Show(show::Args),
    Convert(convert::Args),
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Args),
    Solve(solve::Args),
    Verify(verify::Args),
    Review(review::Args),
    Puzzles(puzzles::Args),
    Explore(explore::Args),
    Standings(standings::Args),
    Match(matches::Args),
    Count(count::Args),
    Serve(serve::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  inarow completions bash > ~/.local/share/bash-completion/completions/inarow"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command line `args`, the program's name first, and returns the exit code.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<OsString> = args.into_iter().collect();
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            // A contest would read the usual code as a fault of the contestant.
            let is_checker = error.use_stderr() && args.iter().any(|arg| arg == "--testlib");
            return if is_checker { Status::JuryFault as u8 } else { error.exit_code() as u8 };
        }
    };
    let ran = match cli.command {
        Command::Play(args) => play::run(&args),
        Command::Judge(args) => judge::run(&args),
        Command::Finish(args) => finish::run(&args),
        Command::Track(args) => track::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Analyse(args) => analyse::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Count(args) => count::run(&args),
        Command::Review(args) => review::run(&args),
        Command::Puzzles(args) => puzzles::run(&args),
        Command::Explore(args) => explore::run(&args),
        Command::Standings(args) => standings::run(&args),
        Command::Match(args) => matches::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    match ran.and_then(|status| Ok(io::stdout().flush().map(|()| status)?)) {
        Ok(status) => status as u8,
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            0
        }
        Err(error) => {
            report::say(format_args!("{error:#}"));
            Status::Unreadable as u8
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "inarow", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
