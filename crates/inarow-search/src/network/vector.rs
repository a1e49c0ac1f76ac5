//! A network's vectors, in the widest registers that the processor has.
//!
//! Every operation works lane by lane or in a fixed order, so all machines get the same result.

use inarow_base::simd::{f32x16, prelude::*};
use std::ops::{Add, AddAssign, Mul};

/// The numbers in a vector: two of the widest registers.
pub const WIDTH: usize = 32;
const HALF: usize = WIDTH / 2;

/// A vector in memory, aligned to a cache line.
#[repr(align(64))]
#[derive(Clone, Copy)]
pub struct Row(pub [f32; WIDTH]);

impl Row {
    pub const ZERO: Row = Row([0.0; WIDTH]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector(f32x16::from_slice(simd, &self.0[..HALF]), f32x16::from_slice(simd, &self.0[HALF..]))
    }
}

impl<S: Simd> AddAssign<Vector<S>> for Row {
    #[inline(always)]
    fn add_assign(&mut self, term: Vector<S>) {
        *self = (term + &*self).store();
    }
}

/// A vector in registers.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd>(f32x16<S>, f32x16<S>);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn store(self) -> Row {
        let mut row = Row::ZERO;
        self.0.store_slice(&mut row.0[..HALF]);
        self.1.store_slice(&mut row.0[HALF..]);
        row
    }

    /// Zero in place of each negative number.
    #[inline(always)]
    pub fn relu(self) -> Self {
        Vector(self.0.max(0.0), self.1.max(0.0))
    }

    /// Zero wherever `output`, which came out of [`Vector::relu`], is.
    #[cfg(feature = "training")]
    #[inline(always)]
    pub fn where_active(self, output: Self) -> Self {
        let zero = f32x16::splat(self.0.simd, 0.0);
        Vector(
            output.0.simd_gt(zero).select(self.0, zero),
            output.1.simd_gt(zero).select(self.1, zero),
        )
    }

    #[inline(always)]
    pub fn dot(self, row: &Row) -> f32 {
        let simd = self.0.simd;
        let product = self * row;

        // Add the halves, until one number is left.
        let (low, high) = simd.split_f32x16(product.0 + product.1);
        let (low, high) = simd.split_f32x8(low + high);
        let sums = low + high;
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// This plus `input` times the matrix in the first of `rows`.
    #[inline(always)]
    pub fn plus_product(self, input: &Row, rows: &[Row]) -> Self {
        let simd = self.0.simd;
        let (row_pairs, _) = rows[..WIDTH].as_chunks::<2>();
        let (factor_pairs, _) = input.0.as_chunks::<2>();

        // Two sums, so that neither waits for the other.
        let mut even = self;
        let mut odd = Row::ZERO.load(simd);
        for (rows, factors) in row_pairs.iter().zip(factor_pairs) {
            even = even + rows[0].load(simd) * factors[0];
            odd = odd + rows[1].load(simd) * factors[1];
        }
        even + odd
    }
}

macro_rules! lane_by_lane {
    ($trait:ident $method:ident) => {
        impl<S: Simd> $trait for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Vector(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<S: Simd> $trait<&Row> for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: &Row) -> Self {
                self.$method(other.load(self.0.simd))
            }
        }
    };
}
lane_by_lane!(Add add);
lane_by_lane!(Mul mul);

impl<S: Simd> Mul<f32> for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Vector(self.0 * factor, self.1 * factor)
    }
}
