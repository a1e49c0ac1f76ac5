//! Trains the guide on the search's own results, from random positions alone.
//!
//! Each round searches some positions, and then moves the guess for each move that was tried towards
//! what the search found after it. The positions wander along the border between won and not won.

use super::super::board::{Board, Point, cell};
use super::super::vcf::Fours;
use super::super::vct::{Scope, Threats};
use super::vector::{Row, Vector, WIDTH};
use super::{
    Choice, Field, Guide, Layers, Outlook, PAIRS, POOL_SCALE, ROWS, WEIGHTS, Weights, row,
    side_start,
};
use crate::search::Control;
use crate::{Cell, Limits, Player, Position, Rules};
use fastrand::Rng;
use fearless_simd::{Level, Simd, dispatch};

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

/// Trains for `rounds` rounds, and returns the content of `weights.bin`. With `resume` it starts from
/// the present weights. `report` gets each round's number and mean loss.
pub fn train(rounds: usize, resume: bool, report: impl Fn(usize, f32)) -> Vec<u8> {
    let mut random = Rng::with_seed(rounds as u64);
    let mut weights = Box::new(if resume { WEIGHTS.clone() } else { untrained(&mut random) });
    let mut optimiser = Adam::new();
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
            optimiser.step(&mut weights, RATE * (1.02 - progress));
        }
        report(round, loss / (BATCH * BATCHES_PER_ROUND) as f32);
    }
    numbers(&mut weights).flat_map(|weight| weight.to_le_bytes()).collect()
}

fn numbers(weights: &mut Weights) -> impl Iterator<Item = &mut f32> {
    weights.0.iter_mut().flat_map(|row| &mut row.0)
}

fn untrained(random: &mut Rng) -> Weights {
    let mut weights = Weights([Row::ZERO; ROWS]);
    numbers(&mut weights).for_each(|weight| *weight = (random.f32() - 0.5) * 0.3);
    clear_empty_shapes(&mut weights);
    weights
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
    let mut search = Threats::new(&mut fours, weights, Scope::LIKELY, 1 << 30);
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

/// Takes `error` back through the matrix at `start`, and adds to that matrix's gradient.
#[inline(always)]
fn through_matrix<S: Simd>(
    error: Vector<S>,
    input: &Row,
    start: usize,
    weights: &Weights,
    gradient: &mut Weights,
) -> Row {
    let mut earlier = Row::ZERO;
    for lane in 0..WIDTH {
        gradient.0[start + lane] += error * input.0[lane];
        earlier.0[lane] = error.dot(&weights.0[start + lane]);
    }
    earlier
}

/// Adds the gradient of the cross-entropy of `sample`, and returns its excess over the least possible.
#[inline(always)]
fn learn<S: Simd>(
    simd: S,
    sample: &Sample,
    weights: &Weights,
    scratch: &mut Scratch,
    gradient: &mut Weights,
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
        let (chance, point) = (1.0 / (1.0 + (-odds).exp()), usize::from(choice.point));
        let surprise = |real: f32, guess: f32| real * ((real + 1e-6) / (guess + 1e-6)).ln();
        loss += surprise(*target, chance) + surprise(1.0 - target, 1.0 - chance);
        gradient.0[side + row::OUT] += hidden * (chance - target);
        let error = (outlook.rows[row::OUT].load(simd) * (chance - target)).where_active(hidden);
        context_error = context_error + error;
        gradient.0[side + row::HINT + usize::from(choice.hint)] += error;
        let gated_error =
            through_matrix(error, &gated, side + row::MIX, weights, gradient).load(simd);
        gradient.0[side + row::OWN_GATE] += gated_error * &field.vectors[point];
        cell_errors[point] += gated_error * &outlook.rows[row::OWN_GATE];
        for (direction, line) in lines.iter().enumerate() {
            let pair = usize::from(field.pairs[point][direction]);
            gradient.0[side + row::OWN + pair] += error;
            gradient.0[side + row::GATE + pair] += gated_error * line;
            for near in choice.neighbours(direction) {
                cell_errors[near] += gated_error * &outlook.rows[row::GATE + pair];
            }
        }
    }
    let error =
        through_matrix(context_error, &outlook.pooled, side + row::CONTEXT, weights, gradient);
    let error = error.load(simd).where_active(outlook.pooled.load(simd));
    gradient.0[side + row::POOL_BIAS + sample.bias] += error;
    let total_error = through_matrix(error, &field.total, row::POOL, weights, gradient).load(simd);
    for &(point, pairs) in &sample.pairs {
        let point = usize::from(point);
        let error = (total_error * POOL_SCALE + &cell_errors[point])
            .where_active(field.vectors[point].load(simd));
        for pair in pairs {
            gradient.0[row::CELL + sample.fouls * PAIRS + usize::from(pair)] += error;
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

/// The optimiser of Kingma and Ba.
struct Adam {
    gradient: Box<Weights>,
    mean: Box<Weights>,
    square: Box<Weights>,
}

impl Adam {
    fn new() -> Adam {
        let filled = |number| Box::new(Weights([Row([number; WIDTH]); ROWS]));
        // A large first square stands in for the usual warm-up.
        Adam { gradient: filled(0.0), mean: filled(0.0), square: filled(1.0) }
    }

    fn step(&mut self, weights: &mut Weights, rate: f32) {
        for row in 0..ROWS {
            let (mean, square) = (&mut self.mean.0[row].0, &mut self.square.0[row].0);
            for (lane, weight) in weights.0[row].0.iter_mut().enumerate() {
                // The tiny term keeps unused weights away from subnormal numbers, which are slow.
                let gradient = std::mem::take(&mut self.gradient.0[row].0[lane]) + 1e-12;
                mean[lane] += 0.1 * (gradient - mean[lane]);
                square[lane] += 0.002 * (gradient * gradient - square[lane]);
                *weight -= rate * (mean[lane] / (square[lane].sqrt() + 1e-3) + 0.005 * *weight);
            }
        }
        clear_empty_shapes(weights);
    }
}
