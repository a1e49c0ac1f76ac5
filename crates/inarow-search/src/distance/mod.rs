//! The exact length of a win, in a game without gravity.

mod race;
mod tally;

use crate::control::{Control, Stopped};
use crate::question::Solution;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::{Cell, Position, Value};
use race::Race;
use std::collections::BTreeMap;

/// The solver's tables are still there, so a race has one part in this many of the memory.
const MEMORY_PARTS: usize = 8;

/// Adds the distances to a `solution` of `position`, until a limit is reached.
pub(crate) fn add(position: &Position, solution: &mut Solution, control: &Control, bytes: usize) {
    solution.distances = vec![None; solution.options.len()];
    control.allow(u64::MAX);
    if try_to_add(position, solution, control, bytes / MEMORY_PARTS).is_err() {
        solution.stopped_by = Some(control.stop_reason());
    }
}

fn try_to_add(
    position: &Position,
    solution: &mut Solution,
    control: &Control,
    bytes: usize,
) -> Result<(), Stopped> {
    let race = |position: Position, value| match value {
        Value::Win => Some(Race::new(position, solution.turn, control, bytes)),
        Value::Loss => Some(Race::new(position, solution.turn.other(), control, bytes)),
        _ => None,
    };

    if let Some(mut race) = race(position.clone(), solution.value) {
        let distance = race.distance()?;
        solution.variation = race.variation(distance)?;
        solution.distance = Some(distance);
    }

    let (rules, symmetries) = (position.rules(), keeping(position));
    let mut by_image = BTreeMap::<Cell, u32>::new();
    for (&(cell, value), distance) in solution.options.iter().zip(&mut solution.distances) {
        let image = first_image(&symmetries, &rules, cell);
        if !by_image.contains_key(&image)
            && let Some(mut race) = race(position.after(cell), value)
        {
            by_image.insert(image, 1 + race.distance()?);
        }
        *distance = by_image.get(&image).copied();
    }
    Ok(())
}
