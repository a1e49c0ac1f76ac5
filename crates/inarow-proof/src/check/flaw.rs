//! Why a proof fails.

use crate::format::Step;
use std::fmt;

pub(super) struct Flaw {
    /// The innermost step that was being checked, once that is known.
    step: Option<Step>,
    reason: String,
}

impl Flaw {
    pub fn new(reason: impl Into<String>) -> Flaw {
        Flaw { step: None, reason: reason.into() }
    }

    /// The flaw of a step that leaves the move of this name without an answer.
    pub fn unanswered(name: impl fmt::Display) -> Flaw {
        Flaw::new(format!("the move {name} is not answered"))
    }

    /// Blames `step`, unless a step within it is to blame.
    pub fn in_step(self, step: Step) -> Flaw {
        Flaw { step: self.step.or(Some(step)), ..self }
    }

    /// Says after which move the flaw arose, unless a step after that move is to blame.
    pub fn after_move(self, name: impl fmt::Display) -> Flaw {
        match self.step {
            Some(_) => self,
            None => Flaw::new(format!("after {name}, {}", self.reason)),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(Step(number)) => write!(f, "step {number} fails: {}", self.reason),
            None => write!(f, "the claim fails: {}", self.reason),
        }
    }
}

pub(super) fn require(condition: bool, otherwise: &str) -> Result<(), Flaw> {
    if condition { Ok(()) } else { Err(Flaw::new(otherwise)) }
}
