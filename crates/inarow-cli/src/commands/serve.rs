//! `inarow serve`: the board in a browser.

use crate::server;
use crate::status::Status;
use anyhow::Context;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

/// Play and analyse on a board in the browser
#[derive(clap::Args)]
#[command(after_help = "\
It prints the address to open, which only this computer can reach. Ctrl-C ends it.

Examples:
  inarow serve
  inarow serve --port 0")]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8155)]
    port: u16,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .with_context(|| format!("cannot listen on port {} (try --port 0)", args.port))?;
    writeln!(io::stdout(), "http://{}/", listener.local_addr()?)?;
    server::serve(listener)?;
    Ok(Status::Done)
}
