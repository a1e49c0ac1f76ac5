//! Gathers the puzzles of many games, each once, and puts them in order.

use super::options::Options;
use super::puzzle::{Pattern, Puzzle};
use super::search::{Findings, Found, search};
use inarow_base::threads;
use inarow_game::Error;
use inarow_game::prelude::*;
use inarow_records::Record;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// The memory for one game. It is the same for any number of threads, and so are the puzzles.
const GAME_MIB: usize = 64;

/// Finds the puzzles in the main lines of records.
#[derive(Debug)]
pub struct Finder {
    /// With the limits of one game.
    options: Options,
    threads: usize,
    found: Vec<Found>,
    /// Places in `found`.
    known: HashMap<Pattern, usize>,
    unproven: u64,
}

impl Finder {
    /// Refuses lengths that no puzzle has.
    pub fn new(mut options: Options) -> Result<Finder, Error> {
        let Options { min_length: least, max_length: most, ref mut limits } = options;
        if least == 0 || least > most {
            return Err(Error::syntax(format!(
                "the least length is {least}, but must be from 1 to the greatest, {most}"
            )));
        }
        let threads = limits.threads.min(limits.memory_mib / GAME_MIB).max(1);
        limits.memory_mib = limits.memory_mib.min(GAME_MIB);
        limits.threads = 1;
        Ok(Finder { options, threads, found: Vec::new(), known: HashMap::new(), unproven: 0 })
    }

    /// Searches one record. An invalid one, or one on a board above 32×32, is an error and adds nothing.
    pub fn add(&mut self, record: &Record) -> Result<(), Error> {
        search(record, &self.options).map(|findings| self.keep(findings))
    }

    /// Searches several records at once, and tells how each went, in their order. It begins no more
    /// once the watch of the limits is stopped.
    pub fn add_each(
        &mut self,
        records: &[Record],
        mut tell: impl FnMut(&Record, Result<(), Error>),
    ) {
        let options = &self.options.clone();
        let is_stopped = || options.limits.watch.as_ref().is_some_and(|watch| watch.is_stopped());
        let Ok(()) = threads::in_order(
            self.threads.min(records.len()),
            records.iter().take_while(|_| !is_stopped()),
            |record| (record, search(record, options)),
            |(record, findings)| {
                tell(record, findings.map(|findings| self.keep(findings)));
                Ok::<(), std::convert::Infallible>(())
            },
        );
    }

    /// The puzzles so far. First come the wins that were missed, led by those of players who then did
    /// not win, and last those that continue another puzzle. Within each group, every game gives one
    /// puzzle before any gives another, and the shorter come first.
    pub fn puzzles(&self) -> Vec<Puzzle> {
        let mut found: Vec<&Found> = self.found.iter().collect();
        found.sort_by_key(|found| (group(found), found.rank, found.puzzle.length));
        found.into_iter().map(|found| found.puzzle.clone()).collect()
    }

    /// How many positions have a short win, but were left out because a proof reached a limit.
    pub fn unproven(&self) -> u64 {
        self.unproven
    }

    fn keep(&mut self, findings: Findings) {
        self.unproven += findings.unproven;
        // The positions of one game look alike, and so are kept apart.
        let mut counts = HashMap::new();
        for mut found in findings.found {
            found.rank = *counts.entry(group(&found)).and_modify(|count| *count += 1).or_insert(0);
            match self.known.entry(found.puzzle.pattern()) {
                Entry::Occupied(place) => {
                    let kept = &mut self.found[*place.get()];
                    if group(&found) < group(kept) {
                        *kept = found;
                    }
                }
                Entry::Vacant(place) => {
                    place.insert(self.found.len());
                    self.found.push(found);
                }
            }
        }
    }
}

fn group(found: &Found) -> (bool, bool) {
    let missed = found.puzzle.missed;
    (!missed, if missed { found.was_won } else { found.puzzle.sequel })
}
