//! Words as sets.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// The indices of the set bits of `word`, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros();
            word &= word - 1;
            bit
        })
    })
}

/// A set of the numbers below `64 * N`. As an iterator it yields them, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    pub const NONE: Self = Bits([0; N]);
    pub const ALL: Self = Bits([!0; N]);

    #[inline(always)]
    pub fn one(index: usize) -> Self {
        Self::NONE.with(index)
    }

    #[inline(always)]
    pub fn with(mut self, index: usize) -> Self {
        self.add(index);
        self
    }

    #[inline(always)]
    pub fn without(mut self, index: usize) -> Self {
        self.remove(index);
        self
    }

    #[inline(always)]
    pub fn add(&mut self, index: usize) {
        self.0[index / 64 % N] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.0[index / 64 % N] &= !(1 << (index % 64));
    }

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.0[index / 64 % N] >> (index % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline(always)]
    pub fn first(mut self) -> Option<usize> {
        self.next()
    }
}

impl<const N: usize> Iterator for Bits<N> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        for (place, word) in self.0.iter_mut().enumerate() {
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(64 * place + bit);
            }
        }
        None
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices.into_iter().fold(Self::NONE, Self::with)
    }
}

macro_rules! set_operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, |$a:ident, $b:ident| $word:expr) => {
        impl<const N: usize> $assign_trait for Bits<N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                for place in 0..N {
                    let ($a, $b) = (self.0[place], other.0[place]);
                    self.0[place] = $word;
                }
            }
        }

        impl<const N: usize> $trait for Bits<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    };
}
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
