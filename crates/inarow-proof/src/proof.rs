//! A certificate that has been read, but not yet checked.

use crate::format::{Claim, Kind, Step, Token};
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Player, Position, Value};

/// The error for a certificate that is malformed, or proves nothing.
pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Proof, message)
}

/// Here a [`Step`] is a number in the text, from 1.
pub(crate) struct Proof {
    pub position: Position,
    /// The side that `value` is for.
    pub turn: Player,
    pub value: Value,
    pub claims: Vec<Claim>,
    steps: Vec<StoredStep>,
    /// The tokens of all the steps, one after another.
    tokens: Vec<Token>,
}

struct StoredStep {
    kind: Kind,
    /// Where its tokens end. They start where those of the step before end.
    end: u32,
    /// How many steps and claims refer to it, up to 255.
    references: u8,
}

/// What a step says.
pub(crate) struct Statement<'a> {
    pub kind: Kind,
    pub tokens: &'a [Token],
    /// Whether it has several references, so that a result may be worth remembering.
    pub is_shared: bool,
}

impl Proof {
    /// A proof with no steps and no claims.
    pub fn new(position: Position, turn: Player, value: Value) -> Proof {
        Proof { position, turn, value, claims: Vec::new(), steps: Vec::new(), tokens: Vec::new() }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// What `step` says; `None` for [`Step::END`].
    pub fn statement(&self, Step(number): Step) -> Option<Statement<'_>> {
        let (step, earlier) = self.steps[..number as usize].split_last()?;
        let start = earlier.last().map_or(0, |previous| previous.end);
        let tokens = &self.tokens[start as usize..step.end as usize];
        Some(Statement { kind: step.kind, tokens, is_shared: step.references > 1 })
    }

    /// Counts a reference to the step of this number. It must exist already, so there are no
    /// cycles.
    pub fn refer_to(&mut self, number: u32) -> Result<Step, Error> {
        let Some(steps) = self.steps.get_mut(..number as usize) else {
            return Err(invalid(format!("step {number} does not come earlier")));
        };
        if let Some(step) = steps.last_mut() {
            step.references = step.references.saturating_add(1);
        }
        Ok(Step(number))
    }

    pub fn push_token(&mut self, token: Token) {
        self.tokens.push(token);
    }

    /// Makes a step of the tokens that were pushed since the last.
    pub fn push_step(&mut self, kind: Kind) {
        self.steps.push(StoredStep { kind, end: self.tokens.len() as u32, references: 0 });
    }
}
