//! The checker, as users call it.

use crate::check::claims;
use crate::folder::{self, TOP};
use crate::format::Claim;
use crate::needs::Need;
use crate::parse;
use crate::proof::{Header, Proof};
use inarow_base::budget::Budget;
use inarow_base::limits::Limits;
use inarow_game::prelude::*;
use inarow_game::{Error, Player, Position, Value};
use std::collections::hash_map::{Entry, HashMap};
use std::io::Read;
use std::path::Path;

/// What a valid certificate proves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The position, with its rules.
    pub position: Position,
    /// The side that `value` is for.
    pub turn: Player,
    /// The stones left in that side's turn, as the certificate states them.
    pub left: u32,
    /// A win, a draw or a loss.
    pub value: Value,
    /// How many steps the certificate has, with all its parts.
    pub steps: usize,
}

/// Checks a certificate from `solve`, with no search. The error names the first step that fails.
/// It uses one thread and up to 1024 MiB; `verify_with` takes other limits.
///
/// ```
/// # mod inarow { pub use inarow_game::*; pub use inarow_proof::*; }
/// use inarow::{Value, verify};
///
/// let fork = "inarow-proof 1
///     game tictactoe:3
///     a a1 a2 b1
///     b b2 c2
///     turn B 1
///     value loss
///     play c1 0
///     block a3 1
///     wins A 2
///     end";
/// assert_eq!(verify(fork.as_bytes())?.value, Value::Loss);
/// assert!(verify(fork.replace("play c1", "play c3").as_bytes()).is_err());
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn verify(certificate: impl Read) -> Result<Verified, Error> {
    verify_within(certificate, &Budget::new(&Limits::default()))
}

/// Like [`verify`], within `budget`.
pub fn verify_within(certificate: impl Read, budget: &Budget) -> Result<Verified, Error> {
    let proof = parse::read(certificate, budget)?;
    proof.require_whole()?;
    claims::check(&proof, budget)?;
    Ok(verified(proof))
}

fn verified(proof: Proof) -> Verified {
    let Header { position, turn, left, value } = proof.header;
    Verified { position, turn, left, value, steps: proof.steps.count() }
}

/// What one file of a proof in parts shows, provided that its `needs` are met.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The position, with its rules.
    pub position: Position,
    /// What it leaves to other files.
    pub needs: Vec<Need>,
    /// How many steps it has itself.
    pub steps: usize,
    claims: Vec<Claim>,
}

impl Part {
    /// Whether it claims that `side` can force a win, or that it cannot; `None` for neither.
    pub fn wins(&self, side: Player) -> Option<bool> {
        let tells = |claim: &&Claim| claim.attacker == side || claim.wins;
        self.claims.iter().find(tells).map(|claim| claim.wins && claim.attacker == side)
    }

    fn checked(proof: Proof, budget: &Budget) -> Result<Part, Error> {
        claims::check(&proof, budget)?;
        let (needs, steps) = (proof.needs.reached(), proof.steps.count());
        Ok(Part { position: proof.header.position, needs, steps, claims: proof.claims })
    }
}

/// Checks one file of a proof in parts, and none that it names.
pub fn verify_part(certificate: impl Read, budget: &Budget) -> Result<Part, Error> {
    Part::checked(parse::read(certificate, budget)?, budget)
}

/// Checks the top of a proof in parts, each part that is needed, and that they fit. It holds the
/// steps of one file at a time. An error names the file.
pub fn verify_folder(folder: &Path, budget: &Budget) -> Result<Verified, Error> {
    let check_top = || {
        let top = folder::read(folder, TOP, budget)?;
        top.require_value()?;
        claims::check(&top, budget)?;
        Ok((top.needs.reached(), verified(top)))
    };
    let (needs, mut verified) = check_top().map_err(|error: Error| error.within(TOP))?;

    // Each need that is not met yet, with the file that has it.
    let mut open: Vec<_> = needs.into_iter().map(|need| (TOP.to_string(), need)).collect();
    let mut checked: HashMap<String, Part> = HashMap::new();
    while let Some((namer, need)) = open.pop() {
        budget.describe(|| format!("{} parts checked", checked.len()));
        let mut meet = || {
            let part = match checked.entry(need.name.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let proof = folder::read(folder, &need.name, budget)?;
                    let mut part = Part::checked(proof, budget)?;
                    for next in part.needs.drain(..) {
                        folder::check_progress(&part.position, &next)?;
                        open.push((need.name.clone(), next));
                    }
                    verified.steps += part.steps;
                    place.insert(part)
                }
            };
            folder::fit(&need, &part.position, &part.claims)
        };
        meet().map_err(|error| error.within(format_args!("part {} of {namer}", need.name)))?;
    }
    Ok(verified)
}
