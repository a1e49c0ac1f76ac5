//! Games of at most 16 cells and one stone a turn, in four words each, with loops that vectorise.

use super::View;
use crate::{Player, Position, Rules};
use multiversion::multiversion;

const DONE: u32 = 1 << 16;
const WON: u32 = 1 << 17;
const B_TO_MOVE: u32 = 1 << 18;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    area: usize,
    /// Every winning line, padded to a multiple of eight with one that is never complete.
    lines: Vec<[u32; 8]>,
}

impl Shape {
    pub fn of(rules: &Rules) -> Option<Shape> {
        (rules.area() <= 16 && rules.is_k_or_more() && !rules.has_long_turns()).then(|| {
            let windows = crate::windows::live(&Position::new(*rules), Player::A)
                .map(|cells| cells.fold(0, |line, cell| line | 1 << rules.index(cell)))
                .collect::<Vec<u32>>();
            let padded = |lines: &[u32]| {
                std::array::from_fn(|index| lines.get(index).copied().unwrap_or(u32::MAX))
            };
            Shape { area: rules.area() as usize, lines: windows.chunks(8).map(padded).collect() }
        })
    }

    #[inline(always)]
    fn full(&self) -> u32 {
        (1 << self.area) - 1
    }
}

/// The stones of the side to move with the flags above them, the other side's stones, and both at
/// the start.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Small {
    mover: u32,
    other: u32,
    start: [u32; 2],
}

impl Small {
    pub fn new(position: &Position) -> Small {
        let (rules, turn) = (position.rules(), position.state.turn.player);
        let stones = |player| {
            position
                .stones_of(player)
                .into_iter()
                .fold(0, |stones, cell| stones | 1 << rules.index(cell))
        };
        let (mover, other) =
            (stones(turn) | if turn == Player::B { B_TO_MOVE } else { 0 }, stones(turn.other()));
        Small { mover, other, start: [mover, other] }
    }

    pub fn reset(&mut self) {
        [self.mover, self.other] = self.start;
    }

    /// The legal actions, as bits.
    #[inline(always)]
    fn legal(&self, full: u32) -> u32 {
        full & if self.mover & DONE != 0 { full } else { !(self.mover | self.other) }
    }

    pub fn random_action(&self, shape: &Shape, random: &mut fastrand::Rng) -> i64 {
        let legal = self.legal(shape.full());
        crate::bits::ones(legal.into())
            .nth(random.usize(..legal.count_ones() as usize))
            .unwrap_or(0)
            .into()
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn first_refused(shape: &Shape, games: &[Small], actions: &[i64]) -> Option<usize> {
    let full = shape.full();
    let refused = |(game, &action): (&Small, &i64)| {
        (game.mover & DONE == 0)
            & ((action as u64 > 15) | (game.legal(full) >> (action & 15) & 1 == 0))
    };
    let any = games.iter().zip(actions).fold(0, |any, pair| any | u32::from(refused(pair)));
    if any == 0 { None } else { games.iter().zip(actions).position(refused) }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn step(shape: &Shape, games: &mut [Small], actions: &[i64]) {
    let full = shape.full();
    for (games, actions) in games.chunks_mut(256).zip(actions.chunks(256)) {
        let (mut stones, mut won) = ([0; 256], [0; 256]);
        for ((game, action), stones) in games.iter().zip(actions).zip(&mut stones) {
            *stones = game.mover & 0xffff | 1 << (action & 15);
        }
        for lines in &shape.lines {
            for (won, stones) in won.iter_mut().zip(&stones) {
                *won |= lines.iter().fold(0, |won, line| won | u32::from(line & !stones == 0));
            }
        }
        for ((game, stones), won) in games.iter_mut().zip(stones).zip(won) {
            let flags = (!game.mover & B_TO_MOVE)
                | (won * (WON | DONE))
                | (u32::from(stones | game.other == full) * DONE);
            let restart = 0u32.wrapping_sub(game.mover >> 16 & 1);
            (game.mover, game.other) = (
                game.start[0] & restart | (game.other | flags) & !restart,
                game.start[1] & restart | stones & !restart,
            );
        }
    }
}

/// Writes `area` items for each game. A full row of 16 is written each time, and the next game
/// overwrites the excess: a write of fixed size is one instruction.
#[inline(always)]
fn write_rows<T: Copy>(
    out: &mut [T],
    area: usize,
    games: &[Small],
    row: impl Fn(&Small) -> [T; 16],
) {
    for (index, game) in games.iter().enumerate().take(if out.is_empty() { 0 } else { games.len() })
    {
        let rest = &mut out[index * area..];
        match rest.first_chunk_mut() {
            Some(whole) => *whole = row(game),
            None => rest[..area].copy_from_slice(&row(game)[..area]),
        }
    }
}

/// For each byte, its bits as eight bytes.
static SPREAD: [[bool; 8]; 256] = {
    let mut table = [[false; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = (index / 8) >> (index % 8) & 1 != 0;
        index += 1;
    }
    table
};

#[inline(always)]
fn spread(bits: u32) -> [bool; 16] {
    let mut row = [false; 16];
    row[..8].copy_from_slice(&SPREAD[bits as usize % 256]);
    row[8..].copy_from_slice(&SPREAD[(bits >> 8) as usize % 256]);
    row
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn observe(shape: &Shape, games: &[Small], view: View) {
    let full = shape.full();
    write_rows(view.observation, shape.area, games, |game| {
        let (mover, other) =
            (bytemuck::cast(spread(game.mover)), bytemuck::cast(spread(game.other)));
        bytemuck::cast([
            wide::u8x16::unpack_low(mover, other),
            wide::u8x16::unpack_high(mover, other),
        ])
    });
    write_rows(view.legal, shape.area, games, |game| spread(game.legal(full)));
    for (reward, game) in view.reward.iter_mut().zip(games) {
        // The winner has just moved, so it is A if B is to move.
        let for_a = (game.mover >> 17 & 1) as i32 * ((game.mover >> 17 & 2) as i32 - 1);
        *reward = [for_a as f32, -for_a as f32];
    }
    for (done, game) in view.done.iter_mut().zip(games) {
        *done = game.mover & DONE != 0;
    }
    for (turn, game) in view.turn.iter_mut().zip(games) {
        *turn = i8::from(game.mover & B_TO_MOVE != 0);
    }
    view.left.fill(1);
}
