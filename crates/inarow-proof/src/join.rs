//! Makes one text of a proof in parts.

use crate::folder::{self, TOP};
use crate::format::{Claim, Kind, Step, Token};
use crate::proof::{Proof, lost};
use crate::shelf::Overflow;
use crate::steps::Steps;
use crate::write::Certificate;
use inarow_base::budget::Budget;
use inarow_game::prelude::*;
use inarow_game::{Error, Player};
use std::collections::HashMap;
use std::path::Path;

/// The certificate in which each `part` step has given way to the steps of its file. It checks nothing.
/// It is valid if the folder is, and no `threats` step leads to a part, which may have steps that are not
/// allowed there.
pub fn join(folder: &Path, budget: &Budget) -> Result<String, Error> {
    let steps = Steps::new(budget.bytes, Overflow::Spill);
    let mut joiner = Joiner { folder, budget, steps: &steps, copied: HashMap::new() };
    let top = folder::read(folder, TOP, budget)?;
    let copy = |&claim: &Claim| Ok(Claim { step: joiner.copy(&top, claim.prover())?, ..claim });
    let claims: Vec<Claim> = top.claims.iter().map(copy).collect::<Result<_, Error>>()?;

    let (position, value) = (&top.header.position, top.header.value);
    let certificate = Certificate { position, value, claims: &claims, steps: &steps, parts: &[] };
    let mut text = Vec::new();
    certificate.write(&mut text, budget.bytes).map_err(lost)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

struct Joiner<'a> {
    folder: &'a Path,
    budget: &'a Budget<'a>,
    steps: &'a Steps,
    /// The new step for each name and prover.
    copied: HashMap<(String, usize), Step>,
}

impl Joiner<'_> {
    /// Adds the steps of a file, and gives the new one for the claim of `prover`.
    fn copy(&mut self, proof: &Proof, prover: Player) -> Result<Step, Error> {
        // Only the steps of a file's other claim lead to a part that has none for this prover.
        let Some(claim) = proof.claims.iter().find(|claim| claim.prover() == prover) else {
            return Ok(Step::END);
        };
        let mut reader = proof.steps.reader(self.budget.bytes);
        let mut new_steps = vec![Step::END];
        for step in (1..=claim.step.0).map(Step) {
            let Some((kind, tokens)) = reader.read(step) else { break };
            let renumber = |token| match token {
                Token::Step(Step(number)) => Token::Step(new_steps[number as usize]),
                cell => cell,
            };
            new_steps.push(match kind {
                Kind::Part => self.copy_part(proof.needs.name(step), prover)?,
                _ => self.steps.add(kind, &tokens.map(renumber).collect::<Vec<_>>()),
            });
        }
        proof.steps.check_whole().map_err(lost)?;
        Ok(new_steps[claim.step.0 as usize])
    }

    fn copy_part(&mut self, name: &str, prover: Player) -> Result<Step, Error> {
        let key = (name.to_string(), prover.index());
        if let Some(&step) = self.copied.get(&key) {
            return Ok(step);
        }
        let part = folder::read(self.folder, name, self.budget);
        let step = self.copy(&part.map_err(|error| error.within(name))?, prover)?;
        self.copied.insert(key, step);
        Ok(step)
    }
}
