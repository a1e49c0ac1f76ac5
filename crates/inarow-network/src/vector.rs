//! A network's vectors, in the widest registers that the processor has.
//!
//! Every operation works lane by lane or in a fixed order, so all machines get the same result.

use inarow_base::simd::{f32x16, prelude::*};
use std::ops::{Add, AddAssign, Deref, DerefMut, Mul};

/// The numbers in a block, which is the widest register. A vector has `B` blocks.
pub const LANES: usize = 16;

/// A vector in memory, aligned to a cache line. It dereferences to all its numbers.
#[repr(align(64))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<const B: usize>(pub [[f32; LANES]; B]);

impl<const B: usize> Row<B> {
    pub const WIDTH: usize = B * LANES;
    pub const ZERO: Self = Row([[0.0; LANES]; B]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S, B> {
        let mut blocks = [f32x16::splat(simd, 0.0); B];
        for (block, numbers) in blocks.iter_mut().zip(&self.0) {
            *block = f32x16::from_slice(simd, numbers);
        }
        Vector(blocks)
    }
}

impl<const B: usize> Deref for Row<B> {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        self.0.as_flattened()
    }
}

impl<const B: usize> DerefMut for Row<B> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }
}

impl<S: Simd, const B: usize> AddAssign<Vector<S, B>> for Row<B> {
    #[inline(always)]
    fn add_assign(&mut self, term: Vector<S, B>) {
        *self = (term + &*self).store();
    }
}

/// The transpose of the matrix in the first of `rows`.
pub(crate) fn transposed<const B: usize>(rows: &[Row<B>]) -> Vec<Row<B>> {
    let column = |lane: usize| {
        let mut column = Row::ZERO;
        column.iter_mut().zip(rows).for_each(|(place, row)| *place = row[lane]);
        column
    };
    (0..Row::<B>::WIDTH).map(column).collect()
}

/// A vector in registers.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd, const B: usize>([f32x16<S>; B]);

/// The `vector` with each `block` replaced by `new`. A closure might not be inlined, and would then
/// lose the processor's features.
macro_rules! each_block {
    ($vector:expr, |$index:pat_param, $block:ident| $new:expr) => {{
        let mut result = $vector;
        for ($index, place) in result.0.iter_mut().enumerate() {
            let $block = *place;
            *place = $new;
        }
        result
    }};
}

impl<S: Simd, const B: usize> Vector<S, B> {
    #[inline(always)]
    pub fn store(self) -> Row<B> {
        let mut row = Row::ZERO;
        for (block, numbers) in self.0.iter().zip(&mut row.0) {
            block.store_slice(numbers);
        }
        row
    }

    /// Zero in place of each negative number.
    #[inline(always)]
    pub fn relu(self) -> Self {
        each_block!(self, |_, block| block.max(0.0))
    }

    #[inline(always)]
    pub(crate) fn min(self, most: f32) -> Self {
        each_block!(self, |_, block| block.min(most))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        each_block!(self, |index, block| block.max(other.0[index]))
    }

    /// Zero wherever `other` is not below `bar`.
    #[inline(always)]
    pub(crate) fn where_below(self, other: Self, bar: Self) -> Self {
        let zero = f32x16::splat(self.0[0].simd, 0.0);
        each_block!(self, |index, block| other.0[index].simd_lt(bar.0[index]).select(block, zero))
    }

    /// Zero wherever `other` is not strictly between 0 and `most`.
    #[inline(always)]
    pub(crate) fn where_between(self, other: Self, most: f32) -> Self {
        let zero = f32x16::splat(self.0[0].simd, 0.0);
        each_block!(self, |index, block| {
            (other.0[index].simd_gt(0.0) & other.0[index].simd_lt(most)).select(block, zero)
        })
    }

    #[inline(always)]
    pub fn dot(self, row: &Row<B>) -> f32 {
        let simd = self.0[0].simd;
        let products = self * row;
        let mut sum = products.0[0];
        for &block in &products.0[1..] {
            sum += block;
        }

        // Add the halves, until one number is left.
        let (low, high) = simd.split_f32x16(sum);
        let (low, high) = simd.split_f32x8(low + high);
        let sums = low + high;
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// This plus `input` times the matrix in the first of `rows`.
    #[inline(always)]
    pub fn plus_product(self, input: &Row<B>, rows: &[Row<B>]) -> Self {
        let simd = self.0[0].simd;
        let (row_pairs, _) = rows[..Row::<B>::WIDTH].as_chunks::<2>();
        let (factor_pairs, _) = input.as_chunks::<2>();

        // Two sums, so that neither waits for the other.
        let mut even = self;
        let mut odd = Row::ZERO.load(simd);
        if cfg!(target_family = "wasm") {
            // Its narrow registers hold only one of the sums.
            for (rows, factors) in row_pairs.iter().zip(factor_pairs) {
                even = even + rows[0].load(simd) * factors[0];
            }
            for (rows, factors) in row_pairs.iter().zip(factor_pairs) {
                odd = odd + rows[1].load(simd) * factors[1];
            }
        } else {
            for (rows, factors) in row_pairs.iter().zip(factor_pairs) {
                even = even + rows[0].load(simd) * factors[0];
                odd = odd + rows[1].load(simd) * factors[1];
            }
        }
        even + odd
    }
}

macro_rules! lane_by_lane {
    ($trait:ident $method:ident) => {
        impl<S: Simd, const B: usize> $trait for Vector<S, B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_block!(self, |index, block| block.$method(other.0[index]))
            }
        }

        impl<S: Simd, const B: usize> $trait<&Row<B>> for Vector<S, B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: &Row<B>) -> Self {
                self.$method(other.load(self.0[0].simd))
            }
        }
    };
}
lane_by_lane!(Add add);
lane_by_lane!(Mul mul);

impl<S: Simd, const B: usize> Mul<f32> for Vector<S, B> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        each_block!(self, |_, block| block * factor)
    }
}
