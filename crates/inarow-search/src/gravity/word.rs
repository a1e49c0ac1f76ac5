//! Sets of cells as one number, of as many bits as the board needs.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};

pub trait Word:
    Copy
    + Ord
    + Send
    + Sync
    + UnwindSafe
    + RefUnwindSafe
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + 'static
{
    const BITS: u32;
    const NONE: Self;

    fn bit(index: u32) -> Self;
    /// Shifts towards the higher bits, by any number.
    fn up(self, bits: u32) -> Self;
    fn down(self, bits: u32) -> Self;
    /// Subtracts, and wraps round.
    fn minus(self, other: Self) -> Self;
    fn count(self) -> u32;
    /// The index of the lowest bit, of which there must be one.
    fn first(self) -> u32;
    /// Its 64-bit parts, lowest first.
    fn parts(self) -> impl Iterator<Item = u64>;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// All but the lowest bit.
    #[inline(always)]
    fn rest(self) -> Self {
        self & self.minus(Self::bit(0))
    }

    /// The indices of its bits, lowest first.
    #[inline(always)]
    fn indices(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let index = (!self.is_empty()).then(|| self.first());
            self = self.rest();
            index
        })
    }
}

macro_rules! integer_word {
    ($type:ty) => {
        impl Word for $type {
            const BITS: u32 = <$type>::BITS;
            const NONE: Self = 0;

            #[inline(always)]
            fn bit(index: u32) -> Self {
                1 << index
            }

            #[inline(always)]
            fn up(self, bits: u32) -> Self {
                self.unbounded_shl(bits)
            }

            #[inline(always)]
            fn down(self, bits: u32) -> Self {
                self.unbounded_shr(bits)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn parts(self) -> impl Iterator<Item = u64> {
                (0..<$type>::BITS / 64).map(move |part| (self >> (64 * part)) as u64)
            }
        }
    };
}
integer_word!(u64);
integer_word!(u128);

/// A number of `N` parts, lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Wide<N> {
    /// The 64 bits from `start`. All outside the number are 0.
    #[inline(always)]
    fn bits_from(&self, start: i64) -> u64 {
        let part = |place: i64| self.0.get(place as usize).copied().unwrap_or(0);
        let (place, offset) = (start >> 6, start & 63);
        ((u128::from(part(place + 1)) << 64 | u128::from(part(place))) >> offset) as u64
    }
}

impl<const N: usize> Word for Wide<N> {
    const BITS: u32 = 64 * N as u32;
    const NONE: Self = Wide([0; N]);

    fn bit(index: u32) -> Self {
        let mut word = Self::NONE;
        word.0[index as usize / 64] = 1 << (index % 64);
        word
    }

    fn up(self, bits: u32) -> Self {
        Wide(std::array::from_fn(|place| self.bits_from(64 * place as i64 - i64::from(bits))))
    }

    fn down(self, bits: u32) -> Self {
        Wide(std::array::from_fn(|place| self.bits_from(64 * place as i64 + i64::from(bits))))
    }

    fn minus(mut self, other: Self) -> Self {
        let mut borrow = false;
        for (part, other) in self.0.iter_mut().zip(other.0) {
            (*part, borrow) = part.borrowing_sub(other, borrow);
        }
        self
    }

    fn count(self) -> u32 {
        self.0.iter().map(|part| part.count_ones()).sum()
    }

    fn first(self) -> u32 {
        let place = self.0.iter().position(|&part| part != 0).unwrap_or(0);
        64 * place as u32 + self.0[place].trailing_zeros()
    }

    fn parts(self) -> impl Iterator<Item = u64> {
        self.0.into_iter()
    }
}

macro_rules! part_by_part {
    ($trait:ident $method:ident) => {
        impl<const N: usize> $trait for Wide<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Wide(std::array::from_fn(|place| self.0[place].$method(other.0[place])))
            }
        }
    };
}
part_by_part!(BitAnd bitand);
part_by_part!(BitOr bitor);
part_by_part!(BitXor bitxor);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Wide(self.0.map(Not::not))
    }
}
