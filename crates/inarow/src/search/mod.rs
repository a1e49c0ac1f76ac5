//! Who can force a win: the public interface of the searches.

mod control;
pub(crate) mod exact;
pub(crate) mod solver;
pub(crate) mod table;
pub(crate) mod threat;

pub use control::Watch;
pub(crate) use control::{Control, Meter, Stopped};

use crate::{Cell, Error, Position, Rules};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

const MAX_SIDE: u32 = 32;

pub(crate) fn check_size(rules: &Rules) -> Result<(), Error> {
    match rules.rows().max(rules.cols()) {
        ..=MAX_SIDE => Ok(()),
        _ => Err(Error::limit(format!(
            "searches take boards up to {MAX_SIDE}×{MAX_SIDE}, and {rules} is larger"
        ))),
    }
}

/// What a position or a move is worth to the side that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// The other side can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// This side can force a win.
    Win,
    /// A limit was reached first.
    Unknown,
    /// A search for [`Threats`] found that there is no win of that kind.
    None,
}

impl Value {
    /// The name used in JSON output.
    pub fn as_str(self) -> &'static str {
        match self {
            Value::Loss => "loss",
            Value::Draw => "draw",
            Value::Win => "win",
            Value::Unknown => "unknown",
            Value::None => "none",
        }
    }

    /// The same result for the other side.
    pub(crate) fn opposite(self) -> Value {
        match self {
            Value::Loss => Value::Win,
            Value::Win => Value::Loss,
            same => same,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// How much a search may use. By default: any time, any nodes, 1024 MiB and one thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The time for one position.
    pub time: Option<Duration>,
    /// About how many positions to visit for one position. Unlike a time, it gives the same result
    /// on every run with one thread.
    pub nodes: Option<u64>,
    /// The most memory for tables and proofs, in MiB. It is taken only as it is needed.
    pub memory_mib: usize,
    /// How many threads may search.
    pub threads: usize,
    /// Lets another thread follow the search and stop it.
    pub watch: Option<Arc<Watch>>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { time: None, nodes: None, memory_mib: 1024, threads: 1, watch: None }
    }
}

impl Limits {
    /// These limits, with `usual` as the time if they set neither a time nor nodes.
    pub(crate) fn or_time(&self, usual: Duration) -> Limits {
        let time = self.time.or(self.nodes.is_none().then_some(usual));
        Limits { time, ..self.clone() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.memory_mib.saturating_mul(1 << 20)
    }
}

/// A kind of win in which the defender is never free. `docs/threats.md` defines both for every rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threats {
    /// By continuous fours: each move threatens to win at once.
    Vcf,
    /// By continuous threats: fours, and moves that would leave a win by fours if the defender passed.
    Vct,
}

impl std::str::FromStr for Threats {
    type Err = Error;

    fn from_str(name: &str) -> Result<Threats, Error> {
        match &name.to_ascii_lowercase()[..] {
            "vcf" => Ok(Threats::Vcf),
            "vct" => Ok(Threats::Vct),
            _ => Err(Error::syntax("the kinds of threat search are vcf and vct")),
        }
    }
}

/// What [`solve`] is asked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Time, memory and threads.
    pub limits: Limits,
    /// Also find the value of every legal move.
    pub all: bool,
    /// Also write a certificate for [`verify`](crate::verify).
    pub proof: bool,
    /// Look only for a win of this kind, on one thread. It cannot be combined with `all`.
    pub threats: Option<Threats>,
    /// Look for the win by fours with the fewest moves.
    pub shortest: bool,
}

/// What [`solve`] found, for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The side that the values are for. In a finished game it is the side that would move next.
    pub turn: crate::Player,
    /// The value with best play by both sides.
    pub value: Value,
    /// The least that is proven.
    pub at_least: Value,
    /// The most that is still possible.
    pub at_most: Value,
    /// A continuation in which every move keeps the value; with an unknown value, a move that
    /// keeps `at_least`, if that is better than a loss.
    pub variation: Vec<Cell>,
    /// If asked for: every legal move, with its value for the side that plays it.
    pub options: Vec<(Cell, Value)>,
    /// If asked for: the certificate of a known value. It is `None` if it outgrew the memory limit.
    pub proof: Option<String>,
    /// For the shortest win by fours: whether no other first move wins as soon.
    pub unique: Option<bool>,
    /// How many positions were visited.
    pub nodes: u64,
    /// All the time spent.
    pub time: Duration,
}

impl Solution {
    /// The first move of the variation.
    pub fn best_move(&self) -> Option<Cell> {
        self.variation.first().copied()
    }
}

/// Finds the value of a position on a board up to 32×32. At a limit it says [`Value::Unknown`].
///
/// ```
/// use inarow::{Position, SolveOptions, Value, solve, verify};
///
/// let mut options = SolveOptions::default();
/// options.proof = true;
/// let solution = solve(&Position::new("4,4,3".parse()?), &options)?;
/// assert_eq!(solution.value, Value::Win);
/// assert_eq!(verify(solution.proof.unwrap().as_bytes())?.value, Value::Win);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn solve(position: &Position, options: &SolveOptions) -> Result<Solution, Error> {
    check_size(&position.rules())?;
    match (options.threats.or(options.shortest.then_some(Threats::Vcf)), options.all) {
        (None, _) => Ok(solver::solve(position, options)),
        (_, true) => Err(Error::syntax("a threat search gives no value for every move")),
        (Some(Threats::Vct), _) if options.shortest => {
            Err(Error::syntax("the shortest win is sought by vcf, not vct"))
        }
        (Some(kind), _) => Ok(threat::solve(position, kind, options)),
    }
}
