//! The evaluation: a small network over the shapes on the empty cells.
//!
//! Its first layers turn a cell's four shapes into features and a liking for the move there, and are
//! worked out once for all blends. The last turns each player's sum of features into the odds of a win.

use super::shapes::{BLEND_ROOM, SHAPES, blends, boxed};
use inarow_base::simd::{Level, Simd, dispatch};
use inarow_search::network::{Row, Vector, WIDTH, read_rows};
use std::sync::LazyLock;

pub(super) const FEATURES: usize = WIDTH / 2;
/// The lanes after the features: how good the cell is for its player to take, and for the other.
pub(super) const TAKE: usize = FEATURES;
pub(super) const DENY: usize = FEATURES + 1;
/// Keeps the sums over a board about as large as the weights.
pub(super) const FEATURE_SCALE: f32 = 1.0 / 8.0;
/// A factor of e in the odds of a win, and in the chance that a move is best.
pub(super) const VALUE_UNIT: f32 = 300.0;
pub(super) const URGENCY_UNIT: f32 = 128.0;

/// Where each part of the weights starts.
pub(super) mod row {
    use super::{SHAPES, WIDTH};

    /// For a player without fouls, then for one with them.
    pub const SHAPE: usize = 0;
    pub const MIX: usize = SHAPE + 2 * SHAPES;
    /// If nobody has fouls, if the side to move has, and if the other has.
    pub const BIAS: usize = MIX + WIDTH;
    pub const HEAD: usize = BIAS + 3;
    pub const OUT: usize = HEAD + WIDTH;
}

pub(super) type Weights = [Row; row::OUT + 1];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Features(pub [f32; FEATURES]);

/// The network in the form that the search uses.
pub(crate) struct Tables {
    pub(super) features: Box<[Features; BLEND_ROOM]>,
    /// To take the cell, and to deny it.
    pub(super) urgencies: Box<[[i16; 2]; BLEND_ROOM]>,
    pub(super) weights: Box<Weights>,
}

/// The hidden layer and the output for one blend.
#[inline(always)]
pub(super) fn cell_layers<S: Simd>(
    simd: S,
    weights: &Weights,
    fouls: usize,
    shapes: [usize; 4],
) -> (Row, Row) {
    let row = |line: usize| &weights[row::SHAPE + fouls * SHAPES + shapes[line]];
    let hidden = (row(0).load(simd) + row(1) + row(2) + row(3)).relu().store();
    (hidden, Row::ZERO.load(simd).plus_product(&hidden, &weights[row::MIX..]).store())
}

/// The hidden layer, and the logarithm of the odds that the side to move wins. Its features come first in `sums`.
#[inline(always)]
pub(super) fn head_layers<S: Simd>(
    simd: S,
    weights: &Weights,
    bias: usize,
    sums: &Row,
) -> (Vector<S>, f32) {
    let hidden =
        weights[row::BIAS + bias].load(simd).plus_product(sums, &weights[row::HEAD..]).relu();
    (hidden, hidden.dot(&weights[row::OUT]))
}

impl Tables {
    pub fn trained() -> &'static Tables {
        static TRAINED: LazyLock<Tables> =
            LazyLock::new(|| Tables::new(&read_rows(include_bytes!("weights.bin"))));
        &TRAINED
    }

    pub(super) fn new(weights: &Weights) -> Tables {
        let mut outputs = vec![Row::ZERO; BLEND_ROOM];
        let all = (0..2).flat_map(|fouls| blends().map(move |shapes| (fouls, shapes)));
        for (output, (fouls, shapes)) in outputs.iter_mut().zip(all).skip(1) {
            *output = dispatch!(Level::new(), simd => cell_layers(simd, weights, fouls, shapes).1);
        }
        let urgency = |blend: usize, lane: usize| {
            (outputs[blend].0[lane].clamp(-30.0, 30.0) * URGENCY_UNIT) as i16
        };
        Tables {
            features: boxed(|blend| {
                Features(std::array::from_fn(|lane| outputs[blend].0[lane] * FEATURE_SCALE))
            }),
            urgencies: boxed(|blend| [urgency(blend, TAKE), urgency(blend, DENY)]),
            weights: Box::new(*weights),
        }
    }
}
