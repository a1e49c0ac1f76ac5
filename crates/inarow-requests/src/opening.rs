//! What the page needs to play an opening protocol, so that it needs to know none.

use crate::line::{Line, names};
use crate::request::Request;
use crate::words::sides;
use anyhow::Context;
use inarow::{Action, Decision, Player, ProtocolGame, Seat};
use serde_json::{Value, json};

/// The page knows a person by the colour held at the start.
fn person(seat: Seat) -> Player {
    if seat == Seat::First { Player::A } else { Player::B }
}

/// `null` without a protocol.
pub fn view(game: &ProtocolGame) -> Value {
    let Some(protocol) = game.protocol() else { return Value::Null };
    let mut earlier = game.clone();
    let mut steps = Vec::new();
    for (seat, action) in game.actions().into_iter().rev() {
        steps.push(step(&earlier, seat, action));
        earlier.undo();
    }
    steps.reverse();
    json!({
        "title": protocol.title(),
        "opener": game.colour(Seat::First),
        "person": game.seat().map(person),
        "steps": steps,
        "due": game.prompt().map(|prompt| due(game, prompt)),
    })
}

/// An action, given the game after it. A choice carries all the choices up to it.
fn step(after: &ProtocolGame, seat: Seat, action: Action) -> Value {
    let rules = after.game().position().rules();
    let colour = sides(rules)[after.colour(seat) as usize];
    let told = match action {
        Action::Move(_) => return json!({ "person": person(seat), "move": action.name(&rules) }),
        Action::Swap => format!("swapped to {colour}"),
        Action::Keep => format!("kept {colour}"),
        Action::Add => "chose to add two stones".into(),
        Action::Count(1) => "named 1 offer".into(),
        Action::Count(count) => format!("named {count} offers"),
        _ => format!("offered {}", action.name(&rules)),
    };
    let is_offer = matches!(action, Action::Offer(_));
    json!({ "person": person(seat), "choices": after.choices(), "told": told, "isOffer": is_offer })
}

fn due(game: &ProtocolGame, prompt: String) -> Value {
    let rules = game.game().position().rules();
    let (mut cells, mut buttons) = (Vec::new(), Vec::new());
    let own = game.seat().map_or(Player::A, |seat| game.colour(seat));
    let [own, other] = [own, own.other()].map(|side| sides(rules)[side as usize]);
    for action in game.legal_actions() {
        let label = match action {
            Action::Move(mv) => {
                cells.extend(mv.cell());
                continue;
            }
            Action::Offer(cell) => {
                cells.push(cell);
                continue;
            }
            Action::Keep => format!("Keep {own}"),
            Action::Swap => format!("Swap to {other}"),
            Action::Add => "Add two stones".into(),
            _ if game.decision() == Some(Decision::SwapOrOffer) => "Offer ten".into(),
            _ => action.name(&rules),
        };
        buttons.push(json!({ "label": label, "word": action.name(&rules) }));
    }
    let offers = names(rules, game.offers());
    json!({ "prompt": prompt, "cells": names(rules, &cells), "buttons": buttons, "offers": offers })
}

/// The step that the parameter `word` would be, or why it is refused.
pub fn act(request: &Request) -> anyhow::Result<Value> {
    let mut game = request.json::<Line>()?.opened()?;
    let action = game.action(request.query.get("word").map_or("", String::as_str))?;
    take(&mut game, action)
}

/// Acts for the person on turn, and returns that step.
pub fn take(game: &mut ProtocolGame, action: Action) -> anyhow::Result<Value> {
    let seat = game.seat().context("the game is over")?;
    game.act(action)?;
    Ok(step(game, seat, action))
}
