//! What a threat search finds.

use inarow_game::Cell;
use inarow_proof::{Kind, Step, Steps, Token};

/// A forced win for the attacker.
#[derive(Clone, Debug)]
pub struct Win {
    /// The step that proves it, if steps are being recorded.
    pub step: Step,
    /// The moves against a stubborn defence, up to the stone that decides the game.
    pub line: Vec<Cell>,
}

impl Win {
    /// The attacker has won already.
    pub(super) const OVER: Win = Win { step: Step::END, line: Vec::new() };

    /// The win that starts with the attacker's stone on `cell`, and goes on as this one.
    pub(super) fn preceded_by(mut self, cell: Cell, steps: &Steps) -> Win {
        self.step = steps.add(Kind::Play, &[Token::Cell(cell), Token::Step(self.step)]);
        self.line.insert(0, cell);
        self
    }
}
