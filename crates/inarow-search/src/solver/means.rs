//! What all of a solver's searches use.

use super::problem::Problem;
use crate::checkpoint::Checkpoint;
use crate::control::{Control, Resources};
use inarow_proof::Steps;

pub struct Means {
    pub control: Control,
    pub steps: Steps,
    pub checkpoint: Option<Checkpoint>,
    pub threads: usize,
}

impl Means {
    pub fn resources(&self, bytes: usize) -> Resources<'_> {
        let Means { control, steps, checkpoint, threads } = self;
        Resources { control, steps, checkpoint: checkpoint.as_ref(), threads: *threads, bytes }
    }

    pub fn is_over(&self) -> bool {
        self.resources(0).is_over()
    }

    pub fn save(&self, problem: &Problem) {
        if let Some((checkpoint, number)) = self.checkpoint.as_ref().zip(problem.number) {
            checkpoint.note_state(number, &problem.progress, &self.steps);
        }
    }
}
