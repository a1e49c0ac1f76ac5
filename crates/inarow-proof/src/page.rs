//! A run of steps, packed into 16-bit words. A step is its kind and then its tokens:
//!
//! ```text
//! cell   1000 00rr rrrc cccc                       a row and a column
//! step   0sss ssss ssss ssss  ssss ssss ssss ssss  another step's number
//! ```

use crate::format::{Kind, Step, Token};
use bytemuck::{cast_slice, cast_slice_mut};
use inarow_game::Cell;
use std::io::{self, Read, Write};

/// The steps of a full page.
pub(crate) const PAGE_STEPS: usize = 256;
/// A step's number has 31 bits.
pub(crate) const MOST_STEPS: usize = (1 << 31) - 1;

const IS_CELL: u16 = 1 << 15;
const COLUMN_BITS: u32 = 5;

#[derive(Clone, Default)]
pub(crate) struct Page {
    /// Where each step's words end.
    ends: Vec<u32>,
    words: Vec<u16>,
}

impl Page {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.words[..])
    }

    pub fn push(&mut self, kind: Kind, tokens: &[Token]) {
        self.words.push(kind as u16);
        for token in tokens {
            match *token {
                Token::Cell(cell) => {
                    self.words.push(IS_CELL | (cell.row << COLUMN_BITS | cell.col) as u16);
                }
                Token::Step(Step(number)) => {
                    self.words.extend([(number >> u16::BITS) as u16, number as u16]);
                }
            }
        }
        self.ends.push(self.words.len() as u32);
    }

    /// A copy with no spare room. This page is left empty, and keeps its room.
    pub fn take(&mut self) -> Page {
        let copy = self.clone();
        self.ends.clear();
        self.words.clear();
        copy
    }

    #[inline(always)]
    pub fn step(&self, index: usize) -> (Kind, Tokens<'_>) {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]) as usize;
        let words = &self.words[start..self.ends[index] as usize];
        (Kind::ALL[usize::from(words[0])], Tokens(&words[1..]))
    }

    /// Writes a full page as it lies in memory, for this process alone.
    pub fn write(&self, file: &mut impl Write) -> io::Result<()> {
        file.write_all(&[cast_slice::<_, u8>(&self.ends), cast_slice(&self.words)].concat())
    }

    pub fn read(file: &mut impl Read) -> io::Result<Page> {
        let mut ends = vec![0u32; PAGE_STEPS];
        file.read_exact(cast_slice_mut(&mut ends))?;
        let mut words = vec![0u16; ends[PAGE_STEPS - 1] as usize];
        file.read_exact(cast_slice_mut(&mut words))?;
        Ok(Page { ends, words })
    }
}

/// The tokens of one step.
#[derive(Clone)]
pub struct Tokens<'a>(&'a [u16]);

impl Tokens<'_> {
    /// No more than this many are left.
    pub(crate) fn most_left(&self) -> usize {
        self.0.len()
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let word = *self.0.split_off_first()?;
        if word & IS_CELL != 0 {
            let place = u32::from(word - IS_CELL);
            return Some(Token::Cell(Cell::new(place >> COLUMN_BITS, place % (1 << COLUMN_BITS))));
        }
        let low = *self.0.split_off_first()?;
        Some(Token::Step(Step(u32::from(word) << u16::BITS | u32::from(low))))
    }
}
