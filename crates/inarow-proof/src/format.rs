//! The vocabulary of a certificate, which its writer and its reader share.

use inarow_game::{Cell, Player, Rules};
use serde::{Deserialize, Serialize};

/// The first word of a certificate. The version follows it.
pub(crate) const HEADER: &str = "inarow-proof";
pub(crate) const NEWEST_VERSION: u32 = 4;

/// The first version in which a file may show one bound, and so have the value `unknown`.
pub(crate) const BOUND_VERSION: u32 = 4;

/// The first words of the two kinds of claim.
pub(crate) const WINS: &str = "wins";
pub(crate) const STOPPED: &str = "stopped";

/// A reference to a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Step(pub u32);

impl Step {
    /// No step: the game is over.
    pub const END: Step = Step(0);
}

/// An argument of a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Cell(Cell),
    Step(Step),
}

impl Token {
    pub(crate) fn cell(self) -> Option<Cell> {
        match self {
            Token::Cell(cell) => Some(cell),
            Token::Step(_) => None,
        }
    }

    pub fn step(self) -> Option<Step> {
        match self {
            Token::Cell(_) => None,
            Token::Step(step) => Some(step),
        }
    }
}

/// How a step argues. The *prover* is the side that the claim favours, and the *doubter* the other.
/// Checkpoints number the kinds in this order, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// The prover plays a cell.
    Play,
    /// Every move of the doubter is answered.
    Each,
    /// The prover threatens to win at a cell, and each defence is answered.
    Four,
    /// The prover threatens to fill a line, and each stone on it is answered.
    Block,
    /// B cannot win from the empty board, by strategy stealing.
    Steal,
    /// The defender can block every line. One of the next three kinds, or `Cover`, shows how.
    Breaker,
    /// It answers each cell of a pair with the other.
    Pairs,
    /// It blocks groups of lines that share no cell one by one.
    Split,
    /// It has answers whose zones leave no move over.
    Zones,
    /// The prover threatens to win in some ways, and each move inside all their zones is answered.
    Threats,
    /// Under gravity, the prover answers each move in the same column.
    Follow,
    /// The defender blocks every line by pairs and hinges.
    Cover,
    /// The defender answers in sets of cells that no turn can fill.
    Bundles,
    /// Renju's first player answers in pairs that never ask it for a foul.
    Safe,
    /// Another file shows the claim from here on.
    Part,
}

impl Kind {
    /// In the order of declaration.
    pub(crate) const ALL: [Kind; 15] = [
        Kind::Play,
        Kind::Each,
        Kind::Four,
        Kind::Block,
        Kind::Steal,
        Kind::Breaker,
        Kind::Pairs,
        Kind::Split,
        Kind::Zones,
        Kind::Threats,
        Kind::Follow,
        Kind::Cover,
        Kind::Bundles,
        Kind::Safe,
        Kind::Part,
    ];

    /// The word that starts such a step.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Kind::Play => "play",
            Kind::Each => "each",
            Kind::Four => "four",
            Kind::Block => "block",
            Kind::Steal => "steal",
            Kind::Breaker => "breaker",
            Kind::Pairs => "pairs",
            Kind::Split => "split",
            Kind::Zones => "zones",
            Kind::Threats => "threats",
            Kind::Follow => "follow",
            Kind::Cover => "cover",
            Kind::Bundles => "bundles",
            Kind::Safe => "safe",
            Kind::Part => "part",
        }
    }

    /// The first version of the format that has it for this game.
    pub(crate) fn version(self, rules: &Rules) -> u32 {
        match self {
            Kind::Threats if rules.stones_per_turn() > 1 => 4,
            Kind::Part => 4,
            Kind::Cover | Kind::Bundles | Kind::Safe => 3,
            Kind::Threats | Kind::Follow => 2,
            _ => 1,
        }
    }

    pub(crate) fn named(name: &str) -> Option<Kind> {
        Kind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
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
    /// The claim that `attacker` can force a win.
    pub fn wins(attacker: Player, step: Step) -> Claim {
        Claim { attacker, wins: true, step }
    }

    /// The side that the claim favours.
    pub fn prover(self) -> Player {
        if self.wins { self.attacker } else { self.attacker.other() }
    }
}
