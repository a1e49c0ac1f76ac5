//! A proof that the user has opened: its move, and the defences against it.

use crate::archive::Archive;
use crate::request::Request;
use crate::words::worded;
use anyhow::Context;
use inarow::{Defence, Error, ErrorKind, Game, Strategy};
use serde_json::{Value, json};

/// What the proof says of a position, or why it does not cover that.
pub fn follow(request: &Request) -> anyhow::Result<Value> {
    let archive = Archive::named_by(request)?;
    let strategy = archive.strategy.as_ref().context("no proof is open")?;
    let game = request.game()?;
    match advice(strategy, &game) {
        Err(error) if error.kind() == ErrorKind::Unreachable => {
            Ok(json!({ "uncovered": worded(&error, game.position().rules()) }))
        }
        advice => advice.context("the proof is not valid"),
    }
}

fn advice(strategy: &Strategy, game: &Game) -> Result<Value, Error> {
    let rules = game.position().rules();
    let Some(mover) = game.position().turn() else { return Ok(json!({})) };
    if strategy.plays(mover) {
        let length = strategy.winner().map(|_| strategy.length(game)).transpose()?;
        return Ok(json!({ "move": rules.name(strategy.choose(game)?), "length": length }));
    }

    strategy.covers(mover.other(), game)?;
    let defences = strategy.winner().map(|_| strategy.defences(game)).transpose()?;
    let described = |it: Defence| json!({ "move": rules.name(it.cell), "length": it.length });
    Ok(json!({ "defences": defences.into_iter().flatten().map(described).collect::<Value>() }))
}
