//! Walks down a game as a search would, and notes what the guide should have guessed.

use super::labels::{Label, Labeller, Part};
use crate::exact::cover::Matching;
use crate::exact::guide::input::Input;
use crate::exact::guide::layout::Weights;
use crate::exact::lines;
use crate::exact::move_picker::{self, BreakerMoves, COVERED, RatedMove};
use fastrand::Rng;
use inarow_base::bits::Bits;
use inarow_base::portable::sigmoid;
use inarow_game::{Rules, windows};
use std::ops::Range;

/// Each k, as often as it is to be drawn, with the potentials of its boards: from those that need
/// little search to those beyond reach.
const BOARDS: [(u32, Range<f32>); 8] = {
    const FIVE: (u32, Range<f32>) = (5, 2.1..4.0);
    [(4, 1.0..3.2), FIVE, FIVE, FIVE, FIVE, FIVE, FIVE, (6, 1.5..3.4)]
};
const LONGEST_SIDE: u32 = 16;
/// The words of a set of cells.
const WORDS: usize = 2;
/// A game starts with up to so many random stones of each side.
const MOST_OPENING_STONES: usize = 2;
/// How often a game goes on by a move that loses, where it has one.
const LOSING_CHANCE: f32 = 0.1;

pub struct Example {
    pub input: Input,
    /// Some places, each with its label. The guide's favourite is the first.
    pub labels: Vec<(usize, Label)>,
}

/// The examples of one game.
pub fn gather(weights: &Weights, random: &mut Rng) -> Vec<Example> {
    let rules = random_board(random);
    walk::<WORDS>(rules, weights, random)
}

fn random_board(random: &mut Rng) -> Rules {
    let (k, potentials) = BOARDS[random.usize(..BOARDS.len())].clone();
    loop {
        let (rows, cols) = (random.u32(k..=LONGEST_SIDE), random.u32(k..=LONGEST_SIDE));
        let rules: Rules = format!("{rows},{cols},{k}").parse().expect("it is a spec");
        let potential = windows::all(rules).count() as f32 / (1 << k) as f32;
        if rules.area() as usize <= 64 * WORDS && potentials.contains(&potential) {
            return rules;
        }
    }
}

/// The lines of a random opening, with Breaker to move.
fn opening<const N: usize>(
    rules: Rules,
    mut lines: Vec<Bits<N>>,
    random: &mut Rng,
) -> Vec<Bits<N>> {
    for _ in 0..random.usize(0..=MOST_OPENING_STONES) {
        lines::block(&mut lines, random.usize(..rules.area() as usize));
    }
    for _ in 0..random.usize(1..=MOST_OPENING_STONES) {
        let line: Vec<usize> = lines[random.usize(..lines.len())].collect();
        lines::take(&mut lines, line[random.usize(..line.len())]);
    }
    lines
}

fn walk<const N: usize>(rules: Rules, weights: &Weights, random: &mut Rng) -> Vec<Example> {
    let labeller = Labeller::<N>::new(rules, weights);
    let [all_lines, _] = labeller.windows.lines([Bits::NONE; 2]);
    let mut lines = opening(rules, all_lines, random);
    let mut earlier = Matching::default();
    let mut options = BreakerMoves::default();
    let mut examples = Vec::new();

    while move_picker::is_guided(&lines) && lines.iter().filter(|line| line.len() == 1).count() < 2
    {
        let input = labeller.run(|worker| {
            worker.picker.rank(&lines, &earlier, &mut options)?;
            Ok(worker.picker.input.clone())
        });
        let label = |answer: RatedMove| {
            let place = input.cells.partition_point(|&it| usize::from(it) < answer.cell);
            (place, labeller.label(&lines, answer, &options.matching))
        };
        let labels: Vec<_> = sample(&options.answers, random).into_iter().map(label).collect();
        let next = draw_answer(&labels, random).map(|place| input.cells[place]);
        examples.push(Example { input, labels });

        let Some(answer) = next else { break };
        lines::block(&mut lines, answer.into());
        let parts = labeller.parts(&mut lines, &options.matching);
        let Some(attack) = draw_attack(&parts, random) else { break };
        lines::take(&mut lines, attack);
        std::mem::swap(&mut earlier, &mut options.matching);
    }
    examples
}

/// The best answer, one or two of the next few, and perhaps any other.
fn sample(answers: &[RatedMove], random: &mut Rng) -> Vec<RatedMove> {
    let mut any = || random.usize(..answers.len().max(1));
    let mut ranks = vec![0, any().min(any())];
    ranks.extend([random.usize(1..3), random.usize(1..5)]);
    ranks.sort_unstable();
    ranks.dedup();
    ranks.into_iter().filter_map(|rank| answers.get(rank).copied()).collect()
}

/// The place of the move that the game goes on by. Half the time that is the one that a search would
/// keep, so that the guide meets its own mistakes.
fn draw_answer(labels: &[(usize, Label)], random: &mut Rng) -> Option<usize> {
    if labels.first()?.1.size == Some(COVERED) && random.bool() {
        return None;
    }
    if random.f32() < LOSING_CHANCE
        && let Some(&(place, _)) = labels.iter().find(|(_, label)| label.size.is_none())
    {
        return Some(place);
    }

    let sizes = labels.iter().filter_map(|&(place, label)| Some((place, label.size?)));
    let mut searched = sizes.filter(|&(_, size)| size > COVERED);
    let drawn = if random.bool() {
        searched.next()
    } else {
        searched.min_by(|one, other| one.1.total_cmp(&other.1))
    };
    drawn.map(|(place, _)| place)
}

/// A move of Maker, drawn by the size of its part of the proof, by the root of that, or by its danger.
fn draw_attack(parts: &[Part], random: &mut Rng) -> Option<usize> {
    let weights: [fn(&Part) -> f32; 3] =
        [|part| part.size, |part| part.size.sqrt(), |part| sigmoid(part.risk)];
    let weight = weights[random.usize(..weights.len())];
    let mut left = random.f32() * parts.iter().map(weight).sum::<f32>();
    let is_drawn = |part: &&Part| {
        left -= weight(part);
        left <= 0.0
    };
    parts.iter().find(is_drawn).or(parts.first()).map(|part| part.cell)
}
