//! From the value of a proof to its claims.

use super::context::Context;
use super::positions::PositionChecker;
use crate::format::Claim;
use crate::proof::{Proof, invalid};
use inarow_game::{Error, Player, Value};

/// Checks that the claims amount to the value, and that each holds.
pub(crate) fn check(proof: &Proof) -> Result<(), Error> {
    if !claims_give_value(proof) {
        let Proof { value, turn, .. } = proof;
        return Err(invalid(format!("the claims do not amount to a {value} for {turn}")));
    }

    // Sets of cells have as few words as the board allows.
    let check_claim = match proof.position.rules().area() {
        ..=64 => check_claim::<1>,
        65..=256 => check_claim::<4>,
        _ => check_claim::<16>,
    };
    proof.claims.iter().try_for_each(|&claim| check_claim(proof, claim))
}

fn claims_give_value(proof: &Proof) -> bool {
    let wins = |claim: Claim, player| claim.wins && claim.attacker == player;
    let is_stopped = |claim: Claim, player| !claim.wins && claim.attacker == player;

    match (proof.value, &proof.claims[..]) {
        (Value::Win, &[claim]) => wins(claim, proof.turn),
        (Value::Loss, &[claim]) => wins(claim, proof.turn.other()),
        (Value::Draw, &[first, second]) => {
            is_stopped(first, Player::A) && is_stopped(second, Player::B)
        }
        _ => false,
    }
}

fn check_claim<const N: usize>(proof: &Proof, claim: Claim) -> Result<(), Error> {
    let context = Context::new(proof);
    match PositionChecker::<N>::new(&context, claim).check(claim.step) {
        Ok(_) => Ok(()),
        Err(flaw) => Err(invalid(flaw.to_string())),
    }
}
