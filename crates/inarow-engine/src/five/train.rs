//! Trains the evaluation by self-play from random openings.
//!
//! The value learns a blend of the later search results of the game, and the urgencies learn the move
//! that the search chose.

use super::board::{NO_MOVE, SIZE, index};
use super::network::{
    DENY, FEATURE_SCALE, FEATURES, TAKE, Tables, VALUE_UNIT, Weights, cell_layers, head_layers, row,
};
use super::shapes::{BLENDS, SHAPES, blends};
use super::{DECIDED, Search};
use fastrand::Rng;
use inarow_base::simd::{Level, Simd, dispatch};
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Position, Rules};
use inarow_search::Limits;
use inarow_search::control::Control;
use inarow_search::network::learning::{Adam, chance, file_of, random_rows, through_matrix};
use inarow_search::network::{Row, learning};

const GAMES: [&str; 3] = ["freestyle", "standard", "renju"];
const NEW_PER_ROUND: usize = 2000;
const KEPT: usize = 500_000;
const BATCH: usize = 256;
const BATCHES_PER_ROUND: usize = 80;
const RATE: f32 = 0.004;
/// The nodes for a move, in the first round and in the last.
const NODES: (f32, f32) = (200.0, 3600.0);
/// How much of a position's target is the next position's.
const FORESIGHT: f32 = 0.7;
/// Longer games are drawn.
const MOST_STONES: u64 = 120;

struct Sample {
    /// For each cell in line with a stone: the blends of the mover and the other, and whether it is playable.
    cells: Vec<(u16, u16, bool)>,
    bias: usize,
    /// The chance that the mover wins, unless the search never evaluates such a position.
    target: Option<f32>,
    /// The chosen move among `cells`, unless there was no real choice.
    chosen: Option<usize>,
}

/// Trains for `rounds` rounds, and returns the content of `weights.bin`. `report` gets each round's
/// number and mean loss.
pub fn train(rounds: usize, report: impl Fn(usize, f32)) -> Vec<u8> {
    let mut random = Rng::with_seed(rounds as u64);
    let mut weights: Weights = random_rows(&mut random);
    let (mut optimiser, mut samples) = (Adam::new(weights.len()), Vec::new());
    for round in 0..rounds {
        let (progress, tables) = (round as f32 / rounds as f32, Tables::new(&weights));
        let nodes = (NODES.0 + (NODES.1 - NODES.0) * progress) as u64;
        let gather = |mut random: Rng| {
            std::iter::repeat_with(|| play(&tables, nodes, &mut random))
                .flatten()
                .take(NEW_PER_ROUND / 2)
                .collect::<Vec<_>>()
        };
        let (one, other) = (random.fork(), random.fork());
        std::thread::scope(|scope| {
            let second = scope.spawn(|| gather(other));
            samples.extend(gather(one));
            samples.extend(second.join().into_iter().flatten());
        });
        samples.drain(..samples.len().saturating_sub(KEPT.min((round + 4) * NEW_PER_ROUND / 2)));
        let mut loss = 0.0;
        for _ in 0..BATCHES_PER_ROUND {
            let batch: Vec<&Sample> =
                (0..BATCH).map(|_| &samples[random.usize(..samples.len())]).collect();
            loss += dispatch!(Level::new(), simd => learn(simd, &batch, &weights, &mut optimiser.gradient));
            optimiser.step(&mut weights, RATE * (1.02 - progress));
        }
        report(round, loss / (BATCH * BATCHES_PER_ROUND) as f32);
    }
    file_of(&weights)
}

fn think(search: &mut Search, position: &Position, nodes: u64) -> (Cell, i32) {
    let control = Control::new(&Limits::default());
    control.allow(nodes);
    search.deepen(&position.legal_moves().collect::<Vec<_>>(), &control)
}

/// A few random stones that leave both sides a chance.
fn opening(tables: &Tables, random: &mut Rng) -> Position {
    let rules: Rules = random.choice(GAMES).and_then(|game| game.parse().ok()).unwrap_or_default();
    let candidates = (0..8).map(|_| {
        let (mut position, (row, col)) =
            (Position::new(rules), (random.u32(0..9), random.u32(0..9)));
        for _ in 0..random.u32(2..9) {
            let _ = position.play(Cell::new(row + random.u32(..7), col + random.u32(..7)));
        }
        position
    });
    let imbalance = |position: &Position| match position.turn() {
        Some(_) => think(&mut Search::new(position, tables, 1 << 12), position, 200).1.abs(),
        None => i32::MAX,
    };
    candidates.min_by_key(imbalance).unwrap_or_else(|| Position::new(rules))
}

/// The samples of one game.
fn play(tables: &Tables, nodes: u64, random: &mut Rng) -> Vec<Sample> {
    let (mut position, mut samples) = (opening(tables, random), Vec::new());
    while position.turn().is_some() && position.stones() < MOST_STONES {
        let mut search = Search::new(&position, tables, 1 << 16);
        let (cell, value) = think(&mut search, &position, nodes);
        let (sample, is_quiet) = sample(&mut search, (value > -DECIDED).then_some(cell));
        samples.push((sample, is_quiet, chance(value as f32 / VALUE_UNIT)));
        position = position.after(cell);
    }
    // For the side that would move next.
    let mut target = match position.outcome() {
        Outcome::Win(winner) => f32::from(winner == position.mover()),
        _ => 0.5,
    };
    let blend = |(sample, is_quiet, found): (Sample, bool, f32)| {
        target = FORESIGHT * (1.0 - target) + (1.0 - FORESIGHT) * found;
        Sample { target: is_quiet.then_some(target), ..sample }
    };
    samples
        .into_iter()
        .rev()
        .map(blend)
        .filter(|sample| sample.target.is_some() || sample.chosen.is_some())
        .collect()
}

/// The position at the root of `search`, and whether the search would evaluate it.
fn sample(search: &mut Search, chosen: Option<Cell>) -> (Sample, bool) {
    let (mover, control) = (search.mover, Control::new(&Limits::default()));
    let is_settled = search.board.totals.iter().any(|totals| totals.fives > 0)
        || search.wins_by_fours(mover, &mut control.meter(64));
    let board = &search.board;
    let places: Vec<usize> = (0..SIZE)
        .filter(|&at| board.cells.crosses[at].iter().any(|cross| cross.blend() != 0))
        .collect();
    let blend = |at: usize, side: usize| board.cells.crosses[at][side].blend() as u16;
    let playable = |at: usize| board.cells.urgencies[mover][at] != NO_MOVE;
    let cells =
        places.iter().map(|&at| (blend(at, mover), blend(at, 1 - mover), playable(at))).collect();
    let chosen = chosen
        .map(index)
        .filter(|&at| !is_settled && playable(at))
        .and_then(|at| places.binary_search(&at).ok());
    let is_quiet = !is_settled && board.totals[1 - mover].open_fours == 0;
    (Sample { cells, bias: board.bias(mover), target: None, chosen }, is_quiet)
}

/// Adds the gradient of the loss of `batch`, and returns that loss.
#[inline(always)]
fn learn<S: Simd>(simd: S, batch: &[&Sample], weights: &Weights, gradient: &mut [Row]) -> f32 {
    let shapes: Vec<[usize; 4]> = blends().collect();
    let mut used = vec![false; 2 * BLENDS];
    for &(own, other, _) in batch.iter().flat_map(|sample| &sample.cells) {
        (used[usize::from(own)], used[usize::from(other)]) = (true, true);
    }
    let used: Vec<usize> = (1..2 * BLENDS).filter(|&blend| used[blend]).collect();
    let (mut hidden, mut outputs, mut errors) =
        (Vec::new(), vec![Row::ZERO; 2 * BLENDS], vec![Row::ZERO; 2 * BLENDS]);
    for &blend in &used {
        let layers = cell_layers(simd, weights, blend / BLENDS, shapes[blend % BLENDS]);
        hidden.push(layers.0);
        outputs[blend] = layers.1;
    }
    let mut loss = 0.0;
    for sample in batch {
        loss += learn_value(simd, sample, &outputs, &mut errors, weights, gradient);
        loss += learn_urgency(sample, &outputs, &mut errors);
    }
    for (&blend, hidden) in used.iter().zip(&hidden) {
        let error = through_matrix(
            errors[blend].load(simd),
            hidden,
            &weights[row::MIX..],
            &mut gradient[row::MIX..],
        );
        for shape in shapes[blend % BLENDS] {
            gradient[row::SHAPE + blend / BLENDS * SHAPES + shape] +=
                error.load(simd).where_active(hidden.load(simd));
        }
    }
    loss
}

#[inline(always)]
fn learn_value<S: Simd>(
    simd: S,
    sample: &Sample,
    outputs: &[Row],
    errors: &mut [Row],
    weights: &Weights,
    gradient: &mut [Row],
) -> f32 {
    let Some(target) = sample.target else { return 0.0 };
    let (mut own_sum, mut other_sum, mut sums) =
        (Row::ZERO.load(simd), Row::ZERO.load(simd), Row::ZERO);
    for &(own, other, _) in &sample.cells {
        (own_sum, other_sum) =
            (own_sum + &outputs[usize::from(own)], other_sum + &outputs[usize::from(other)]);
    }
    sums.0[..FEATURES].copy_from_slice(&(own_sum * FEATURE_SCALE).store().0[..FEATURES]);
    sums.0[FEATURES..].copy_from_slice(&(other_sum * FEATURE_SCALE).store().0[..FEATURES]);
    let (hidden, odds) = head_layers(simd, weights, sample.bias, &sums);
    let miss = chance(odds) - target;
    gradient[row::OUT] += hidden * miss;
    let error = (weights[row::OUT].load(simd) * miss).where_active(hidden);
    gradient[row::BIAS + sample.bias] += error;
    let error = through_matrix(error, &sums, &weights[row::HEAD..], &mut gradient[row::HEAD..]);
    let (mut own_error, mut other_error) = (Row::ZERO, Row::ZERO);
    own_error.0[..FEATURES].copy_from_slice(&error.0[..FEATURES]);
    other_error.0[..FEATURES].copy_from_slice(&error.0[FEATURES..]);
    for &(own, other, _) in &sample.cells {
        errors[usize::from(own)] += own_error.load(simd) * FEATURE_SCALE;
        errors[usize::from(other)] += other_error.load(simd) * FEATURE_SCALE;
    }
    learning::loss(target, chance(odds))
}

/// The cross-entropy of the chosen move, which weighs less than the value's loss.
fn learn_urgency(sample: &Sample, outputs: &[Row], errors: &mut [Row]) -> f32 {
    const WEIGHT: f32 = 0.1;
    let Some(chosen) = sample.chosen else { return 0.0 };
    let liking = |&(own, other, playable): &(u16, u16, bool)| {
        let urgency = outputs[usize::from(own)].0[TAKE] + outputs[usize::from(other)].0[DENY];
        f32::from(playable) * urgency.clamp(-40.0, 40.0).exp()
    };
    let likings: Vec<f32> = sample.cells.iter().map(liking).collect();
    let total: f32 = likings.iter().sum();
    for (place, (&(own, other, _), liking)) in sample.cells.iter().zip(&likings).enumerate() {
        let error = WEIGHT * (liking / total - f32::from(place == chosen));
        errors[usize::from(own)].0[TAKE] += error;
        errors[usize::from(other)].0[DENY] += error;
    }
    -WEIGHT * (likings[chosen] / total).ln()
}
