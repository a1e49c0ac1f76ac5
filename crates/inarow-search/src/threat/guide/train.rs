//! Trains the guide on the search's own results, from random positions alone.
//!
//! Each round searches some positions, and then moves the guess for each move that was tried towards
//! what the search found after it. The positions wander along the border between won and not won.

use super::{
    Choice, Field, Guide, Layers, Outlook, PAIRS, POOL_SCALE, ROWS, Weights, row, side_start,
};
use crate::control::Control;
use crate::limits::Limits;
use crate::network::learning::{Adam, chance, file_of, random_rows, through_matrix};
use crate::network::{Row, learning};
use crate::threat::board::Board;
use crate::threat::vcf::Fours;
use crate::threat::vct::{Scope, Vct};
use fastrand::Rng;
use inarow_base::simd::{Level, Simd, dispatch};
use inarow_game::geometry::{Point, cell};
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position, Rules};

const GAMES: [&str; 6] = ["renju", "renju", "renju", "renju", "freestyle", "standard"];
const NEW_PER_ROUND: usize = 10_000;
const KEPT: usize = 400_000;
const BATCH: usize = 64;
const BATCHES_PER_ROUND: usize = 320;
const RATE: f32 = 0.002;

/// One position of a search, and what was found after some of its moves.
struct Sample {
    pairs: Vec<(Point, [u8; 4])>,
    fouls: usize,
    attacks: bool,
    bias: usize,
    /// Each with the chance that the attacker wins.
    choices: Vec<(Choice, f32)>,
}

/// Trains for `rounds` rounds, and returns the content of `weights.bin`. `report` gets each
/// round's number and mean loss.
pub fn train(rounds: usize, report: impl Fn(usize, f32)) -> Vec<u8> {
    let mut random = Rng::with_seed(rounds as u64);
    let mut weights = Box::new(Weights(random_rows(&mut random)));
    clear_empty_shapes(&mut weights);
    let mut optimiser = Adam::new(ROWS);
    let mut scratch = Scratch { field: Field::new(15), cell_errors: vec![Row::ZERO; 15 * 32] };
    let (mut samples, mut walk) = (Vec::new(), Walk::new(&mut random));
    for round in 0..rounds {
        let progress = round as f32 / rounds as f32;
        let wanted = samples.len() + NEW_PER_ROUND;
        while samples.len() < wanted {
            let found = study(&walk.position(), &weights, &mut samples, &mut random);
            walk.step(found, &mut random);
        }
        samples.drain(..samples.len().saturating_sub(KEPT.min((round + 4) * NEW_PER_ROUND / 3)));
        let mut loss = 0.0;
        for _ in 0..BATCHES_PER_ROUND {
            for _ in 0..BATCH {
                let sample = &samples[random.usize(..samples.len())];
                let gradient = &mut optimiser.gradient;
                loss += dispatch!(Level::new(), simd => learn(simd, sample, &weights, &mut scratch, gradient));
            }
            optimiser.step(&mut weights.0, RATE * (1.02 - progress));
            clear_empty_shapes(&mut weights);
        }
        report(round, loss / (BATCH * BATCHES_PER_ROUND) as f32);
    }
    file_of(&weights.0)
}

/// A cell with no shapes must weigh nothing, so that the size of the board does not matter.
fn clear_empty_shapes(weights: &mut Weights) {
    (0..3).for_each(|fouls| weights.0[row::CELL + fouls * PAIRS] = Row::ZERO);
}

/// A position that is made harder for the attacker after each win, and easier after each failure.
struct Walk {
    rules: Rules,
    attacker: Player,
    /// The attacker's, then the defender's.
    stones: [Vec<Cell>; 2],
    steps_left: u32,
}

impl Walk {
    fn new(random: &mut Rng) -> Walk {
        let rules = random.choice(GAMES).and_then(|game| game.parse().ok()).unwrap_or_default();
        let attacker = if random.bool() { Player::A } else { Player::B };
        let first = Cell::new(random.u32(3..12), random.u32(3..12));
        let stones = [vec![first], Vec::new()];
        let mut walk = Walk { rules, attacker, stones, steps_left: 12 };
        let (most, spread) = (random.usize(8..60), random.i32(1..=2));
        (0..random.usize(4..most)).for_each(|count| walk.add_near(1 - count % 2, spread, random));
        walk
    }

    fn position(&self) -> Position {
        let stones = |player| &self.stones[usize::from(player != self.attacker)];
        Position::setup(self.rules, stones(Player::A), stones(Player::B), Some((self.attacker, 1)))
            .unwrap_or_else(|_| Position::new(self.rules))
    }

    fn add_near(&mut self, side: usize, spread: i32, random: &mut Rng) {
        let all = self.stones.concat();
        let near = random.choice(&all).map(|stone| {
            stone.step(random.usize(..4), random.i32(1..=spread) * (1 - 2 * random.i32(0..2)))
        });
        near.inspect(|&cell| self.add(side, cell));
    }

    /// Adds a stone, unless it would make a four.
    fn add(&mut self, side: usize, cell: Cell) {
        if self.rules.contains(cell) && !self.stones.concat().contains(&cell) {
            self.stones[side].push(cell);
            let position = self.position();
            let wins = |cell| [Player::A, Player::B].iter().any(|&own| position.wins_at(cell, own));
            if position.turn().is_none() || position.empty_cells().any(wins) {
                self.stones[side].pop();
            }
        }
    }

    /// `found` is the first move of a win, and whether it took any effort.
    fn step(&mut self, found: Option<(Cell, bool)>, random: &mut Rng) {
        let favoured = usize::from(found.is_some());
        let others = &mut self.stones[1 - favoured];
        match found {
            _ if others.len() > 3 && random.u32(..4) == 0 => {
                others.swap_remove(random.usize(..others.len()));
            }
            Some((first, _)) if random.u32(..3) > 0 => self.add(1, first),
            _ => self.add_near(favoured, 2, random),
        }
        self.steps_left -= u32::from(found.is_none_or(|(_, hard)| hard) || random.u32(..4) == 0);
        if self.steps_left == 0 {
            *self = Walk::new(random);
        }
    }
}

/// Searches `position`, and keeps some of the positions that the search worked on.
fn study(
    position: &Position,
    weights: &Weights,
    samples: &mut Vec<Sample>,
    random: &mut Rng,
) -> Option<(Cell, bool)> {
    let (attacker, control) = (position.turn()?, Control::new(&Limits::default()));
    let mut fours = Fours::new(Board::new(position), attacker, control.meter(1 << 20), 1 << 26);
    let mut guide = Guide::new(weights, &fours.board, attacker);
    let mut search = Vct::new(&mut fours, weights, Scope::LIKELY, 1 << 30);
    let work = if random.u32(..8) == 0 { 20_000 } else { 1500 };
    let first = search.first_move(work).ok()?;
    // Near the root the results say most, and a win is rarer than a failure.
    let share = if first.is_some() { 1.0 / 12.0 } else { 1.0 / 50.0 };
    search.lessons(&mut |board, lesson| {
        if random.f32() < share * lesson.work as f32 {
            dispatch!(Level::new(), simd => _ = guide.look(simd, board, lesson.attacks, lesson.hint));
            let cells = (0..).zip(guide.field.pairs.iter().copied());
            let choice = |&(point, hint, chance): &(Point, u8, f32)| {
                (Choice::new(board, attacker, point, hint), chance)
            };
            samples.push(Sample {
                pairs: cells.filter(|(_, pairs)| *pairs != [0; 4]).collect(),
                fouls: guide.fouls,
                attacks: lesson.attacks,
                bias: guide.bias(lesson.hint),
                choices: lesson.moves.iter().map(choice).collect(),
            });
        }
    });
    first.map(|(point, work)| (cell(point), work > 20))
}

/// Adds the gradient of the cross-entropy of `sample`, and returns its excess over the least possible.
#[inline(always)]
fn learn<S: Simd>(
    simd: S,
    sample: &Sample,
    weights: &Weights,
    scratch: &mut Scratch,
    gradient: &mut [Row],
) -> f32 {
    let Scratch { field, cell_errors } = scratch;
    for &(point, pairs) in &sample.pairs {
        (field.pairs[usize::from(point)], cell_errors[usize::from(point)]) = (pairs, Row::ZERO);
        field.embed(simd, weights, sample.fouls, point.into());
    }
    let (outlook, side) = (
        Outlook::new(simd, field, weights, sample.attacks, sample.bias),
        side_start(sample.attacks),
    );
    let (mut context_error, mut loss) = (Row::ZERO.load(simd), 0.0);
    for (choice, target) in &sample.choices {
        let Layers { lines, gated, hidden, odds } = outlook.layers(choice);
        let (chance, point) = (chance(odds), usize::from(choice.point));
        loss += learning::loss(*target, chance);
        gradient[side + row::OUT] += hidden * (chance - target);
        let error = (outlook.rows[row::OUT].load(simd) * (chance - target)).where_active(hidden);
        context_error = context_error + error;
        gradient[side + row::HINT + usize::from(choice.hint)] += error;
        let gated_error = through_matrix(
            error,
            &gated,
            &weights.0[side + row::MIX..],
            &mut gradient[side + row::MIX..],
        )
        .load(simd);
        gradient[side + row::OWN_GATE] += gated_error * &field.vectors[point];
        cell_errors[point] += gated_error * &outlook.rows[row::OWN_GATE];
        for (direction, line) in lines.iter().enumerate() {
            let pair = usize::from(field.pairs[point][direction]);
            gradient[side + row::OWN + pair] += error;
            gradient[side + row::GATE + pair] += gated_error * line;
            for near in choice.neighbours(direction) {
                cell_errors[near] += gated_error * &outlook.rows[row::GATE + pair];
            }
        }
    }
    let error = through_matrix(
        context_error,
        &outlook.pooled,
        &weights.0[side + row::CONTEXT..],
        &mut gradient[side + row::CONTEXT..],
    );
    let error = error.load(simd).where_active(outlook.pooled.load(simd));
    gradient[side + row::POOL_BIAS + sample.bias] += error;
    let total_error =
        through_matrix(error, &field.total, &weights.0[row::POOL..], &mut gradient[row::POOL..])
            .load(simd);
    for &(point, pairs) in &sample.pairs {
        let point = usize::from(point);
        let error = (total_error * POOL_SCALE + &cell_errors[point])
            .where_active(field.vectors[point].load(simd));
        for pair in pairs {
            gradient[row::CELL + sample.fouls * PAIRS + usize::from(pair)] += error;
        }
        (field.vectors[point], field.pairs[point]) = (Row::ZERO, [0; 4]);
    }
    field.total = Row::ZERO;
    loss
}

/// The field is blank between samples.
struct Scratch {
    field: Field,
    cell_errors: Vec<Row>,
}
