//! The page's requests, for `inarow serve` and for the Web Workers of the static site alike.
//!
//! The page holds the game, and each request carries its line. All that is kept here is a cache: a
//! request that needs something which is gone says so, and the page sends that again.

mod analysis;
mod archive;
mod games;
mod line;
mod notes;
mod opening;
mod proof;
mod puzzles;
mod reading;
mod request;
mod saving;
mod study;
mod view;
mod words;

pub use request::{Lane, MOST_TIME, Refusal, Request};

use serde_json::Value;

/// Every request that the page can make.
pub const HANDLERS: &[Handler] = &[
    Handler::new("position", Lane::Board, view::position),
    Handler::new("act", Lane::Board, opening::act),
    Handler::new("svg", Lane::Board, saving::svg),
    Handler::new("open", Lane::Files, archive::open),
    Handler::new("games", Lane::Files, games::list),
    Handler::new("explore", Lane::Files, games::explore),
    Handler::new("study", Lane::Files, study::study),
    Handler::new("proof", Lane::Files, proof::follow),
    Handler::new("sgf", Lane::Files, saving::sgf),
    Handler::new("move", Lane::Searches, analysis::engine_move),
    Handler::new("lines", Lane::Searches, analysis::lines),
    Handler::new("defences", Lane::Searches, analysis::defences),
    Handler::new("values", Lane::Searches, analysis::values),
    Handler::new("win", Lane::Searches, analysis::forced_win),
    Handler::new("review", Lane::Searches, analysis::review),
    Handler::new("puzzles", Lane::Searches, puzzles::find),
    Handler::new("reply", Lane::Searches, puzzles::reply),
];

type Job = fn(&Request) -> anyhow::Result<Value>;

pub struct Handler {
    pub name: &'static str,
    pub lane: Lane,
    job: Job,
}

impl Handler {
    const fn new(name: &'static str, lane: Lane, job: Job) -> Handler {
        Handler { name, lane, job }
    }

    pub fn answer(&self, request: &Request) -> Result<Value, Refusal> {
        if request.body.len() > self.lane.most_bytes() {
            return Err(Refusal::TooLarge(self.lane));
        }
        let invalid = |error| Refusal::Invalid(words::explained(&error));
        (self.job)(request).map_err(|error| error.downcast().unwrap_or_else(invalid))
    }
}
