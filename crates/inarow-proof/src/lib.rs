//! Certificates of a position's value. `docs/proofs.md` defines the format.
//!
//! The searches write through `steps`. The checker (`parse`, `check`, `blocking`) uses the referee
//! and nothing of the searches.

mod blocking;
mod check;
mod parse;
mod steps;

pub use steps::Steps;

use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Player, Position, Value};

const HEADER: &str = "inarow-proof";
const VERSION: u32 = 1;

/// The number of a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step(pub u32);

impl Step {
    /// No step: the game is over.
    pub const END: Step = Step(0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Cell(Cell),
    Step(Step),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Play,
    Each,
    Four,
    Block,
    Steal,
    Breaker,
    Pairs,
    Split,
    Zones,
}

/// That a player can, or cannot, force a win.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub attacker: Player,
    pub wins: bool,
    /// The step that shows it.
    pub step: Step,
}

impl Claim {
    pub fn wins(attacker: Player, step: Step) -> Claim {
        Claim { attacker, wins: true, step }
    }
}

const KINDS: [(Kind, &str); 9] = [
    (Kind::Play, "play"),
    (Kind::Each, "each"),
    (Kind::Four, "four"),
    (Kind::Block, "block"),
    (Kind::Steal, "steal"),
    (Kind::Breaker, "breaker"),
    (Kind::Pairs, "pairs"),
    (Kind::Split, "split"),
    (Kind::Zones, "zones"),
];

/// What a valid certificate proves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The position, with its rules.
    pub position: Position,
    /// The side that `value` is for.
    pub turn: Player,
    /// A win, a draw or a loss.
    pub value: Value,
    /// How many steps the certificate has.
    pub steps: usize,
}

/// Checks a certificate from [`solve`](crate::solve), with no search. The error names the first
/// step that fails.
pub fn verify(certificate: impl std::io::Read) -> Result<Verified, Error> {
    let proof = parse::read(certificate)?;
    // The checker recurses once or twice per move.
    inarow_base::threads::with_stack(1, 256 << 20, || check::check(&proof)).remove(0)?;
    Ok(Verified {
        steps: proof.len(),
        turn: proof.turn,
        position: proof.position,
        value: proof.value,
    })
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Proof, message)
}
