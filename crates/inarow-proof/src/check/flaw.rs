//! Why a proof fails, and why else the check of a step may end early.

use super::family::Set;
use crate::format::Step;
use inarow_game::prelude::*;
use inarow_game::{Error, Rules};
use std::fmt;

pub(crate) type Checked<T = ()> = Result<T, Halt>;

/// Why a step is not known to hold.
pub(crate) enum Halt {
    /// It does not.
    Flaw(Box<Flaw>),
    /// Another thread is at work on it, so this one should do something else first.
    Busy,
    /// The threads' round is over.
    Pause,
    /// A limit is reached, or the user has asked to stop.
    Limit(Error),
}

pub(crate) struct Flaw {
    /// The innermost step that was being checked, once that is known.
    step: Option<Step>,
    reason: String,
    /// The last cell on the way there that was taken. That is no flaw, but is the likely cause.
    taken: Option<String>,
}

#[cold]
pub(crate) fn flaw(reason: impl Into<String>) -> Halt {
    Halt::Flaw(Box::new(Flaw { step: None, reason: reason.into(), taken: None }))
}

/// The flaw of a step that leaves the move of this name without an answer.
pub(crate) fn unanswered(name: impl fmt::Display) -> Halt {
    flaw(format!("the move {name} is not answered"))
}

/// The flaw of a step that gives the cell of this name a part that it cannot have.
pub(crate) fn unusable(name: impl fmt::Display) -> Halt {
    flaw(format!("{name} is on no line that is left to block, or is used twice"))
}

/// The flaw of a step in which `line` has none of the `means` that would stop it.
#[cold]
pub(crate) fn uncovered<const N: usize>(rules: &Rules, line: Set<N>, means: &str) -> Halt {
    let names: Vec<String> = line.map(|place| rules.name(rules.cell_at(place))).collect();
    flaw(format!("the line that needs {} has no {means}", names.join(" ")))
}

#[inline(always)]
pub(crate) fn require(condition: bool, otherwise: &str) -> Checked {
    if condition { Ok(()) } else { Err(flaw(otherwise)) }
}

impl Halt {
    /// Blames `step`, unless a step within it is to blame.
    #[cold]
    pub fn in_step(mut self, step: Step) -> Halt {
        if let Halt::Flaw(flaw) = &mut self {
            flaw.step.get_or_insert(step);
        }
        self
    }

    /// Says after which move a flaw arose, unless a step after that move is to blame.
    #[cold]
    pub fn after_move(mut self, name: impl fmt::Display) -> Halt {
        if let Halt::Flaw(flaw) = &mut self
            && flaw.step.is_none()
        {
            flaw.reason = format!("after {name}, {}", flaw.reason);
        }
        self
    }

    /// Notes that the cell of this name was taken, so that a stone there counted as a pass.
    #[cold]
    pub fn after_taken(mut self, name: String) -> Halt {
        if let Halt::Flaw(flaw) = &mut self {
            flaw.taken.get_or_insert(name);
        }
        self
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(Step(number)) => write!(f, "step {number} fails: {}", self.reason)?,
            None => write!(f, "the claim fails: {}", self.reason)?,
        }
        match &self.taken {
            Some(name) => write!(f, "; {name} was already taken when it was played"),
            None => Ok(()),
        }
    }
}
