//! The files of a proof that are open for play. A part is read when a game reaches it.

use super::lengths::Lengths;
use crate::budget::BudgetExt;
use crate::check::claims::check_value;
use crate::folder;
use crate::format::Claim;
use crate::needs::Need;
use crate::proof::{Proof, invalid};
use inarow_base::budget::Budget;
use inarow_base::threads::lock;
use inarow_game::Error;
use inarow_game::prelude::*;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// The most parts that stay open, however small they are.
const MOST_OPEN: usize = 256;

/// One file.
pub(super) struct Chapter {
    /// It tells this file's steps from those of the others. The top has 0.
    pub number: u64,
    pub name: String,
    pub proof: Proof,
    pub lengths: Lengths,
}

impl Chapter {
    fn new(number: u64, name: &str, proof: Proof) -> Result<Arc<Chapter>, Error> {
        check_value(&proof)?;
        Ok(Arc::new(Chapter { number, name: name.into(), lengths: Lengths::new(&proof), proof }))
    }
}

pub(super) struct Chapters {
    pub top: Arc<Chapter>,
    /// Where the parts are, if there may be any.
    folder: Option<PathBuf>,
    parts: Mutex<OpenParts>,
}

#[derive(Default)]
struct OpenParts {
    /// The one that was used last comes last.
    recent: VecDeque<Arc<Chapter>>,
    ever_read: u64,
}

impl Chapters {
    pub fn new(top: Proof, folder: Option<PathBuf>) -> Result<Chapters, Error> {
        Ok(Chapters { top: Chapter::new(0, folder::TOP, top)?, folder, parts: Mutex::default() })
    }

    /// The part that meets a `need` of `namer`, and its claim that does.
    pub fn meet(
        &self,
        namer: &Chapter,
        need: &Need,
        budget: &Budget,
    ) -> Result<(Arc<Chapter>, Claim), Error> {
        if namer.number > 0 {
            let progress = folder::check_progress(&namer.proof.header.position, need);
            progress.map_err(|error| error.within(format_args!("part {}", namer.name)))?;
        }
        let met = self.part(&need.name, budget).and_then(|part| {
            let claim = folder::fit(need, &part.proof.header.position, &part.proof.claims)?;
            Ok((part, claim))
        });
        met.map_err(|error| error.within(format_args!("part {} of {}", need.name, namer.name)))
    }

    fn part(&self, name: &str, budget: &Budget) -> Result<Arc<Chapter>, Error> {
        let mut parts = lock(&self.parts);
        let place = parts.recent.iter().position(|part| part.name == name);
        let part = match place.and_then(|place| parts.recent.remove(place)) {
            Some(part) => part,
            None => {
                let folder = self.folder.as_ref().ok_or_else(|| invalid("it is missing"))?;
                parts.ever_read += 1;
                Chapter::new(parts.ever_read, name, folder::read(folder, name, budget)?)?
            }
        };
        parts.recent.push_back(Arc::clone(&part));

        let mut bytes: usize = parts.recent.iter().map(|part| part.proof.steps.bytes()).sum();
        while (bytes > budget.bytes_for_steps() || parts.recent.len() > MOST_OPEN)
            && let Some(oldest) = parts.recent.pop_front()
        {
            bytes -= oldest.proof.steps.bytes();
        }
        Ok(part)
    }
}
