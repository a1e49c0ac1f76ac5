//! The network's vectors and matrices in 16 bits, as the search holds them.

use inarow_base::simd::{i16x32, i32x16, prelude::*};

/// The blocks of 16 numbers in a vector.
pub const BLOCKS: usize = 2;
pub type Row = inarow_network::Row<BLOCKS>;
pub const WIDTH: usize = Row::WIDTH;

/// The vector of a cell or a window is clipped between 0 and this.
pub const CLIP: f32 = 4.0;
/// A vector is held times this.
pub const UNIT: f32 = 128.0;
/// A matrix is held times 2 to the power of this.
const MATRIX_BITS: u32 = 10;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [i16; WIDTH]);

impl Lanes {
    /// The sum of `rows`, times `unit`.
    pub fn of(rows: &[&Row], unit: f32) -> Lanes {
        let sum = |lane: usize| rows.iter().map(|row| row[lane]).sum::<f32>();
        Lanes(std::array::from_fn(|lane| nearest(sum(lane) * unit)))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, vector: i16x32<S>) {
        vector.store_slice(&mut self.0);
    }
}

/// The nearest integer. Unlike `round`, it needs no call on processors without SSE 4.
fn nearest(number: f32) -> i16 {
    (number + 0.5f32.copysign(number)) as i16
}

#[inline(always)]
pub fn clipped<S: Simd>(vector: i16x32<S>) -> i16x32<S> {
    vector.max(0).min((CLIP * UNIT) as i16)
}

/// A sum of vectors that may outgrow 16 bits.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Total([[i32; WIDTH / 2]; 2]);

impl Total {
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, vector: i16x32<S>) {
        let (low, high) = vector.widen();
        (i32x16::from_slice(vector.simd, &self.0[0]) + low).store_slice(&mut self.0[0]);
        (i32x16::from_slice(vector.simd, &self.0[1]) + high).store_slice(&mut self.0[1]);
    }

    /// It divided by 2 to the power of `bits`, and rounded.
    #[inline(always)]
    pub fn shifted<S: Simd>(&self, simd: S, bits: u32) -> i16x32<S> {
        let low = i32x16::from_slice(simd, &self.0[0]) + (1 << (bits - 1));
        let high = i32x16::from_slice(simd, &self.0[1]) + (1 << (bits - 1));
        (low >> bits).saturating_narrow(high >> bits)
    }
}

/// For each pair of inputs and each half of the outputs, the two weights of one output after another.
/// One instruction multiplies all such pairs, and adds each up.
pub struct Matrix([[Lanes; 2]; WIDTH / 2]);

impl Matrix {
    /// The matrix in the first of `rows`.
    pub fn of(rows: &[Row]) -> Matrix {
        let weight =
            |input: usize, output: usize| nearest(rows[input][output] * (1 << MATRIX_BITS) as f32);
        let lanes = |pair: usize, half: usize| {
            Lanes(std::array::from_fn(|at| weight(2 * pair + at % 2, half * WIDTH / 2 + at / 2)))
        };
        Matrix(std::array::from_fn(|pair| [lanes(pair, 0), lanes(pair, 1)]))
    }

    #[inline(always)]
    pub fn times<S: Simd>(&self, simd: S, input: &Lanes) -> i16x32<S> {
        let mut low = i32x16::splat(simd, 1 << (MATRIX_BITS - 1));
        let mut high = low;
        for (weights, &[even, odd]) in self.0.iter().zip(input.0.as_chunks().0) {
            let pair = i32::from(even as u16) | i32::from(odd) << 16;
            let pairs: i16x32<S> = i32x16::splat(simd, pair).bitcast();
            low += weights[0].load(simd).pairwise_dot_product(pairs);
            high += weights[1].load(simd).pairwise_dot_product(pairs);
        }
        (low >> MATRIX_BITS).saturating_narrow(high >> MATRIX_BITS)
    }
}
