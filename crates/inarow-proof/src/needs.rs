//! What a file leaves to its parts.

use crate::format::{Claim, Step};
use inarow_base::threads::lock;
use inarow_game::prelude::*;
use inarow_game::{Player, Position};
use std::collections::BTreeMap;
use std::sync::Mutex;

const LONGEST_NAME: usize = 64;

/// What one file of a proof relies on another to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Need {
    /// The other file's name in the folder.
    pub name: String,
    /// The position that it must be about.
    pub position: Position,
    /// The side that it must favour.
    pub prover: Player,
    /// Whether that side must win, and not merely stop the other.
    pub wins: bool,
}

/// Whether `name` is that of a file in the folder itself, and the same file on every system.
pub(crate) fn is_part_name(name: &str) -> bool {
    let is_plain = |sign: char| sign.is_ascii_lowercase() || sign.is_ascii_digit();
    name.len() <= LONGEST_NAME
        && name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && name.chars().all(|sign| is_plain(sign) || matches!(sign, '.' | '-' | '_'))
}

/// The `part` steps of a file, and where the checker has reached them.
#[derive(Default)]
pub(crate) struct Needs {
    /// By the number of the step.
    names: BTreeMap<u32, String>,
    /// By name and prover.
    reached: Mutex<BTreeMap<(String, usize), Need>>,
}

impl Needs {
    pub fn add_step(&mut self, step: Step, name: &str) {
        self.names.insert(step.0, name.into());
    }

    pub fn step_count(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, step: Step) -> &str {
        &self.names[&step.0]
    }

    /// What the `part` step needs, if it is reached in `position`.
    pub fn of(&self, step: Step, position: &Position, claim: Claim) -> Need {
        let name = self.name(step).to_string();
        Need { name, position: position.clone(), prover: claim.prover(), wins: claim.wins }
    }

    /// Notes that a `part` step is reached. A part has one position, so it fails for a second.
    pub fn reach(&self, step: Step, position: &Position, claim: Claim) -> Result<(), String> {
        let need = self.of(step, position, claim);
        let mut reached = lock(&self.reached);
        let known = reached.entry((need.name.clone(), need.prover.index())).or_insert(need);
        if known.position != *position {
            return Err(format!("the part {} is needed for two positions", known.name));
        }
        known.wins |= claim.wins;
        Ok(())
    }

    pub fn reached(&self) -> Vec<Need> {
        lock(&self.reached).values().cloned().collect()
    }
}
