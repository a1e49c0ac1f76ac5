//! Games of at most 16 cells and one stone a turn, as bitboards in blocks, so that every loop vectorises.

use super::View;
use crate::{Player, Position, Rules};
use multiversion::multiversion;
use wide::u8x16;

/// The games in a block.
pub(super) const LANES: usize = 64;

const DONE: u16 = 1;
const WON: u16 = 2;
const B_TO_MOVE: u16 = 4;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    area: usize,
    full: u16,
    lines: Vec<u16>,
}

impl Shape {
    pub fn of(rules: &Rules) -> Option<Shape> {
        (rules.area() <= 16 && rules.is_k_or_more() && !rules.has_long_turns()).then(|| {
            let empty = Position::new(*rules);
            let lines = crate::windows::live(&empty, Player::A)
                .map(|cells| cells.fold(0, |line, cell| line | 1 << rules.index(cell)));
            Shape {
                area: rules.area() as usize,
                full: u16::MAX >> (16 - rules.area()),
                lines: lines.collect(),
            }
        })
    }
}

type Lanes = [u16; LANES];

#[derive(Clone, Copy, Debug)]
struct State {
    mover: Lanes,
    other: Lanes,
    flags: Lanes,
}

/// The lanes of the last block that hold no game play along unseen.
#[derive(Clone, Debug)]
pub(super) struct Block {
    now: State,
    start: State,
}

/// All ones if `holds`.
#[inline(always)]
fn mask(holds: bool) -> u16 {
    0u16.wrapping_sub(holds.into())
}

impl Block {
    pub fn all(starts: &[Position], size: usize) -> Vec<Block> {
        let words = |position: &Position| {
            let (rules, turn) = (position.rules(), position.state.turn.player);
            let stones = |player| {
                position
                    .stones_of(player)
                    .into_iter()
                    .fold(0, |stones, cell| stones | 1 << rules.index(cell))
            };
            [stones(turn), stones(turn.other()), B_TO_MOVE & mask(turn == Player::B)]
        };
        let starts: Vec<[u16; 3]> = starts.iter().map(words).collect();
        let block = |first: usize| {
            let [mover, other, flags] = [0, 1, 2].map(|word| {
                std::array::from_fn(|lane| starts[(first + lane) % starts.len()][word])
            });
            Block { now: State { mover, other, flags }, start: State { mover, other, flags } }
        };
        (0..size).step_by(LANES).map(block).collect()
    }

    pub fn reset(&mut self) {
        self.now = self.start;
    }

    /// The legal actions, as bits.
    #[inline(always)]
    fn legal(&self, lane: usize, full: u16) -> u16 {
        full & (mask(self.now.flags[lane] & DONE != 0)
            | !(self.now.mover[lane] | self.now.other[lane]))
    }

    pub fn random_action(&self, lane: usize, shape: &Shape, random: &mut fastrand::Rng) -> i64 {
        let legal = self.legal(lane, shape.full);
        crate::bits::ones(legal.into())
            .nth(random.usize(..legal.count_ones() as usize))
            .unwrap_or(0)
            .into()
    }
}

/// Each action as a bit, or none if it is out of range.
#[inline(always)]
fn stones(actions: &[i64]) -> Lanes {
    let mut stones = [0; LANES];
    for (stone, &action) in stones.iter_mut().zip(actions) {
        *stone = 1u64.unbounded_shl((action as u64).min(64) as u32) as u16;
    }
    stones
}

/// The actions as bits, or the first game that refuses its action.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn check(shape: &Shape, blocks: &[Block], actions: &[i64]) -> Result<Vec<Lanes>, usize> {
    let mut moves = Vec::with_capacity(blocks.len());
    for (block, actions) in blocks.iter().zip(actions.chunks(LANES)) {
        let stones = stones(actions);
        let refused = |lane: usize| {
            (block.now.flags[lane] & DONE == 0)
                & (block.legal(lane, shape.full) & stones[lane] == 0)
        };
        if (0..LANES).fold(0, |any, lane| any | mask(refused(lane))) != 0
            && let Some(lane) = (0..actions.len()).find(|&lane| refused(lane))
        {
            return Err(moves.len() * LANES + lane);
        }
        moves.push(stones);
    }
    Ok(moves)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn step(shape: &Shape, blocks: &mut [Block], moves: &[Lanes]) {
    for (Block { now, start }, stones) in blocks.iter_mut().zip(moves) {
        let (mut moved, mut won) = (now.mover, [0; LANES]);
        moved.iter_mut().zip(stones).for_each(|(moved, stone)| *moved |= stone);
        for line in &shape.lines {
            won.iter_mut().zip(&moved).for_each(|(won, moved)| *won |= mask(line & !moved == 0));
        }
        for lane in 0..LANES {
            let (restart, full) = (
                mask(now.flags[lane] & DONE != 0),
                mask(moved[lane] | now.other[lane] == shape.full),
            );
            let flags = !now.flags[lane] & B_TO_MOVE | won[lane] & (WON | DONE) | full & DONE;
            now.mover[lane] = start.mover[lane] & restart | now.other[lane] & !restart;
            now.other[lane] = start.other[lane] & restart | moved[lane] & !restart;
            now.flags[lane] = start.flags[lane] & restart | flags & !restart;
        }
    }
}

/// Writes `area` items for each game. A full row of 16 is written each time, and the next game
/// overwrites the excess: a write of fixed size is one instruction.
#[inline(always)]
fn write_rows<T: Copy>(
    out: &mut [T],
    area: usize,
    blocks: &[Block],
    row: impl Fn(&Block, usize) -> [T; 16],
) {
    for (number, block) in blocks.iter().enumerate() {
        let rest = out.get_mut(number * LANES * area..).unwrap_or_default();
        if rest.len() >= LANES * area + 16 {
            for lane in 0..LANES {
                rest[lane * area..][..16].copy_from_slice(&row(block, lane));
            }
        } else {
            rest.chunks_mut(area)
                .zip(0..LANES)
                .for_each(|(out, lane)| out.copy_from_slice(&row(block, lane)[..area]));
        }
    }
}

/// For nine bits, the same as bytes.
static SPREAD: [[bool; 16]; 512] = {
    let mut table = [[false; 16]; 512];
    let mut index = 0;
    while index < 512 * 16 {
        table[index / 16][index % 16] = (index / 16) >> (index % 16) & 1 != 0;
        index += 1;
    }
    table
};

#[inline(always)]
fn spread(bits: u16, area: usize) -> [bool; 16] {
    let mut row = SPREAD[usize::from(bits % 512)];
    if area > 9 {
        row[8..].copy_from_slice(&SPREAD[usize::from(bits / 256)][..8]);
    }
    row
}

#[inline(always)]
fn write_boards(area: usize, full: u16, blocks: &[Block], view: &mut View) {
    write_rows(view.observation, area, blocks, |block, lane| {
        let (mover, other) = (
            bytemuck::cast(spread(block.now.mover[lane], area)),
            bytemuck::cast(spread(block.now.other[lane], area)),
        );
        bytemuck::cast([u8x16::unpack_low(mover, other), u8x16::unpack_high(mover, other)])
    });
    write_rows(view.legal, area, blocks, |block, lane| spread(block.legal(lane, full), area));
}

#[inline(always)]
fn write_each<T>(out: &mut [T], blocks: &[Block], item: impl Fn(u16) -> T) {
    for (out, block) in out.chunks_mut(LANES).zip(blocks) {
        out.iter_mut().zip(&block.now.flags).for_each(|(out, &flags)| *out = item(flags));
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn observe(shape: &Shape, blocks: &[Block], mut view: View) {
    match shape.area {
        // As a constant it unrolls the loops and drops their bounds checks.
        9 => write_boards(9, shape.full, blocks, &mut view),
        area => write_boards(area, shape.full, blocks, &mut view),
    }
    write_each(view.reward, blocks, |flags| {
        // The winner has just moved, so it is A if B is to move.
        let for_a = i32::from(flags & WON) / 2 * (i32::from(flags & B_TO_MOVE) / 2 - 1);
        [for_a as f32, -for_a as f32]
    });
    write_each(view.done, blocks, |flags| flags & DONE != 0);
    write_each(view.turn, blocks, |flags| i8::from(flags & B_TO_MOVE != 0));
    view.left.fill(1);
}
