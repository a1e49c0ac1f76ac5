//! Games under gravity of up to 64 cells, as bitboards in blocks, so that every loop vectorises.
//!
//! Bit `row * cols + col` is a cell, so the lowest bits are the top row, and tell the open columns.

use super::small::LANES;
use super::view::View;
use inarow_base::simd::{Level, dispatch, prelude::*, u8x16, u8x32};
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position, Rules};
use std::array::from_fn;

/// A game's flags.
const DONE: u8 = 1;
const WON: u8 = 2;
const B_TO_MOVE: u8 = 4;

/// The planes of one game are written in so many vectors of so many bytes, at most.
const PARTS: usize = 4;
const PART_BYTES: usize = 32;

/// The bits of each byte.
static SPREAD: [[bool; 8]; 256] = {
    let mut table = [[false; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = (index / 8) >> (index % 8) & 1 != 0;
        index += 1;
    }
    table
};

#[derive(Clone, Debug)]
pub(super) struct Shape {
    area: usize,
    cols: u32,
    k: u32,
    top_row: u64,
    bottom_row: u64,
    first_column: u64,
    /// For each direction in which a window fits: the step between its bits, and all the first bits.
    windows: Vec<(u32, u64)>,
    /// The blocks that the games start from, in rotation.
    starts: Vec<Block>,
}

/// The lanes of the last block that hold no game play along unseen.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Block {
    mover: [u64; LANES],
    other: [u64; LANES],
    flags: [u8; LANES],
}

impl Shape {
    /// For `size` games from `starts`, if their rules suit.
    pub fn of(starts: &[Position], size: usize) -> Option<Shape> {
        let rules = starts[0].rules();
        if !rules.has_gravity() || rules.area() > 64 || rules.cols() == 64 {
            return None;
        }
        let (cols, k) = (rules.cols(), rules.k());
        let windows = [(0, 1), (1, -1), (1, 0), (1, 1)].map(|(down, right): (u32, i32)| {
            let fits = |first: Cell| {
                let col = first.col.wrapping_add_signed(right * (k as i32 - 1));
                rules.contains(Cell::new(first.row + down * (k - 1), col))
            };
            ((down * cols).wrapping_add_signed(right), bits(&rules, fits))
        });
        Some(Shape {
            area: rules.area() as usize,
            cols,
            k,
            top_row: bits(&rules, |cell| cell.row == 0),
            bottom_row: bits(&rules, |cell| cell.row == rules.rows() - 1),
            first_column: bits(&rules, |cell| cell.col == 0),
            windows: windows.into_iter().filter(|&(_, firsts)| firsts != 0).collect(),
            starts: start_blocks(starts, size),
        })
    }

    /// The block of this number, as it starts.
    pub fn start(&self, number: usize) -> &Block {
        &self.starts[number % self.starts.len()]
    }
}

fn bits(rules: &Rules, has: impl Fn(Cell) -> bool) -> u64 {
    rules.cells().filter(|&cell| has(cell)).fold(0, |bits, cell| bits | 1 << rules.index(cell))
}

/// After as many blocks as there are `starts`, they repeat.
fn start_blocks(starts: &[Position], size: usize) -> Vec<Block> {
    let words = |start: &Position| {
        let stones = |player| bits(&start.rules(), |cell| start.get(cell) == Some(player));
        let flags = if start.mover() == Player::B { B_TO_MOVE } else { 0 };
        (stones(start.mover()), stones(start.mover().other()), flags)
    };
    let starts: Vec<_> = starts.iter().map(words).collect();
    let block = |first: usize| {
        let start = |lane: usize| starts[(first + lane) % starts.len()];
        Block {
            mover: from_fn(|lane| start(lane).0),
            other: from_fn(|lane| start(lane).1),
            flags: from_fn(|lane| start(lane).2),
        }
    };
    (0..size).step_by(LANES).take(starts.len()).map(block).collect()
}

/// All ones if `holds`.
#[inline(always)]
fn mask(holds: bool) -> u64 {
    0u64.wrapping_sub(holds.into())
}

impl Block {
    /// The legal actions, as bits.
    #[inline(always)]
    fn legal(&self, lane: usize, shape: &Shape) -> u64 {
        shape.top_row
            & (mask(self.flags[lane] & DONE != 0) | !(self.mover[lane] | self.other[lane]))
    }

    pub fn random_action(&self, lane: usize, shape: &Shape, random: &mut fastrand::Rng) -> i64 {
        let legal = self.legal(lane, shape);
        let choice = random.usize(..legal.count_ones() as usize);
        inarow_base::bits::ones(legal).nth(choice).unwrap_or(0).into()
    }
}

/// The actions of one block, which for the last are padded in `spare`.
#[inline(always)]
fn whole<'a>(actions: &'a [i64], spare: &'a mut [i64; LANES]) -> &'a [i64; LANES] {
    actions.first_chunk().unwrap_or_else(|| {
        spare[..actions.len()].copy_from_slice(actions);
        spare
    })
}

/// The first game that refuses its action.
pub(super) fn first_refusal(shape: &Shape, blocks: &[Block], actions: &[i64]) -> Option<usize> {
    dispatch!(Level::new(), _simd => {
        let mut spare = [0; LANES];
        for (number, (block, given)) in blocks.iter().zip(actions.chunks(LANES)).enumerate() {
            let actions = whole(given, &mut spare);
            let refused = |lane: usize| {
                // No board here has a column 63.
                let is_legal = block.legal(lane, shape) >> (actions[lane] as u64).min(63) & 1 != 0;
                (block.flags[lane] & DONE == 0) & !is_legal
            };
            if (0..LANES).fold(0, |any, lane| any | mask(refused(lane))) != 0
                && let Some(lane) = (0..given.len()).find(|&lane| refused(lane))
            {
                return Some(number * LANES + lane);
            }
        }
        None
    })
}

/// Plays `actions`, which are legal. The first of `blocks` has the number `first`.
pub(super) fn step(shape: &Shape, first: usize, blocks: &mut [Block], actions: &[i64]) {
    dispatch!(Level::new(), _simd => {
        let mut spare = [0; LANES];
        for ((block, actions), number) in blocks.iter_mut().zip(actions.chunks(LANES)).zip(first..) {
            step_block(shape, block, whole(actions, &mut spare), shape.start(number));
        }
    });
}

#[inline(always)]
fn step_block(shape: &Shape, block: &mut Block, actions: &[i64; LANES], start: &Block) {
    let mut moved = [0; LANES];
    for lane in 0..LANES {
        let taken = block.mover[lane] | block.other[lane];
        let playable = (taken >> shape.cols | shape.bottom_row) & !taken;
        moved[lane] = block.mover[lane] | playable & shape.first_column << (actions[lane] & 63);
    }

    let mut lines = [0; LANES];
    for &(step, firsts) in &shape.windows {
        // Runs grow to twice their length, and the last step makes up the rest.
        let (mut runs, mut length) = (moved, 1);
        while 2 * length < shape.k {
            runs.iter_mut().for_each(|run| *run &= *run >> (length * step));
            length *= 2;
        }
        let rest = (shape.k - length) * step;
        lines.iter_mut().zip(&runs).for_each(|(lines, run)| *lines |= run & run >> rest & firsts);
    }

    for lane in 0..LANES {
        let is_full = !(moved[lane] | block.other[lane]) & shape.top_row == 0;
        let end = (u8::from(lines[lane] != 0) * (WON | DONE)) | (u8::from(is_full) * DONE);
        let flags = !block.flags[lane] & B_TO_MOVE | end;

        // A finished game takes its start, and any other swaps its sides.
        let restart = mask(block.flags[lane] & DONE != 0);
        block.mover[lane] = start.mover[lane] & restart | block.other[lane] & !restart;
        block.other[lane] = start.other[lane] & restart | moved[lane] & !restart;
        block.flags[lane] = start.flags[lane] & restart as u8 | flags & !restart as u8;
    }
}

/// Each array in a pass of its own: the memory keeps up best with one stream of writes.
pub(super) fn observe(shape: &Shape, blocks: &[Block], view: View) {
    dispatch!(Level::new(), simd => {
        write_planes(simd, shape, blocks, bytemuck::cast_slice_mut(view.observation));
        write_legal(shape, blocks, view.legal);
        write_each(view.reward, blocks, |flags| {
            // The winner has just moved, so it is A if B is to move.
            let for_a = i32::from(flags & WON != 0) * (2 * i32::from(flags & B_TO_MOVE != 0) - 1);
            [for_a as f32, -for_a as f32]
        });
        write_each(view.done, blocks, |flags| flags & DONE != 0);
        write_each(view.turn, blocks, |flags| i8::from(flags & B_TO_MOVE != 0));
    });
    view.left.fill(1);
}

/// Gives each game `length` items of `out`. `write` may fill all `ROOM`, as the next game overwrites
/// the excess.
#[inline(always)]
fn write_overlapping<T: Copy + Default, const ROOM: usize>(
    mut out: &mut [T],
    blocks: &[Block],
    length: usize,
    write: impl Fn(&Block, usize, &mut [T; ROOM]),
) {
    for block in blocks {
        for lane in 0..LANES {
            if let Some(room) = out.first_chunk_mut() {
                write(block, lane, room);
            } else if let Some(last) = out.get_mut(..length) {
                let mut spare = [T::default(); ROOM];
                write(block, lane, &mut spare);
                last.copy_from_slice(&spare[..length]);
            } else {
                return;
            }
            out = &mut out[length..];
        }
    }
}

#[inline(always)]
fn write_planes<S: Simd>(simd: S, shape: &Shape, blocks: &[Block], out: &mut [u8]) {
    // Byte i of a game's planes is the bit i / 2 of side i % 2.
    let by_byte = |value: fn(usize) -> usize| -> [[u8; PART_BYTES]; PARTS] {
        from_fn(|part| from_fn(|at| value(part * PART_BYTES + at) as u8))
    };
    let (bytes, bits) = (by_byte(|at| at % 2 * 8 + at / 16), by_byte(|at| 1 << (at / 2 % 8)));
    let length = 2 * shape.area;

    write_overlapping::<u8, { PARTS * PART_BYTES }>(
        out,
        blocks,
        length,
        #[inline(always)]
        |block, lane, room| {
            let sides = [block.mover[lane].to_le(), block.other[lane].to_le()];
            let sides = u8x32::block_splat(u8x16::from_slice(simd, bytemuck::cast_slice(&sides)));
            for (part, out) in room.as_chunks_mut::<PART_BYTES>().0.iter_mut().enumerate() {
                if part * PART_BYTES < length {
                    let spread =
                        sides.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &bytes[part]));
                    (spread & u8x32::from_slice(simd, &bits[part])).min(1).store_slice(out);
                }
            }
        },
    );
}

#[inline(always)]
fn write_legal(shape: &Shape, blocks: &[Block], out: &mut [bool]) {
    let cols = shape.cols as usize;
    if cols <= 8 {
        return write_overlapping(out, blocks, cols, |block, lane, room| {
            *room = SPREAD[block.legal(lane, shape) as usize % 256];
        });
    }
    write_overlapping::<bool, 64>(out, blocks, cols, |block, lane, room| {
        let bytes = block.legal(lane, shape).to_le_bytes();
        room.copy_from_slice(bytes.map(|byte| SPREAD[usize::from(byte)]).as_flattened());
    });
}

#[inline(always)]
fn write_each<T>(out: &mut [T], blocks: &[Block], item: impl Fn(u8) -> T) {
    for (out, block) in out.chunks_mut(LANES).zip(blocks) {
        for (out, &flags) in out.iter_mut().zip(&block.flags) {
            *out = item(flags);
        }
    }
}
