//! Steps packed into 16-bit words. A search proves millions of steps, most of which no claim needs.
//!
//! A step is a head and then its tokens, and a [`Step`] is the offset of its head:
//!
//! ```text
//! head   kkkk nnnn nnnn nnnn                       its kind, and how many tokens follow
//! cell   1000 00rr rrrc cccc                       a row and a column
//! step   0sss ssss ssss ssss  ssss ssss ssss ssss  another step's offset
//! ```
//!
//! The longest step has three tokens for each of 1,024 cells, so the count fits.

use crate::format::{Kind, Step, Token};
use inarow_game::Cell;

const COUNT_BITS: u32 = 12;
const IS_CELL: u16 = 1 << 15;
const COLUMN_BITS: u32 = 5;

/// Offsets have 31 bits. This leaves room for a longest step, of two words a token, below that.
pub(crate) const MOST_WORDS: usize = (1 << 31) - (2 << COUNT_BITS);

#[derive(Default)]
pub(crate) struct Words(Vec<u16>);

impl Words {
    /// No steps yet. The word at offset 0 is left unused, as that offset is [`Step::END`].
    pub fn new() -> Words {
        Words(vec![0])
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, kind: Kind, tokens: &[Token]) -> Step {
        let step = Step(self.0.len() as u32);
        self.0.push((kind as u16) << COUNT_BITS | tokens.len() as u16);
        for token in tokens {
            match *token {
                Token::Cell(cell) => {
                    self.0.push(IS_CELL | (cell.row << COLUMN_BITS | cell.col) as u16);
                }
                Token::Step(Step(offset)) => {
                    self.0.extend([(offset >> u16::BITS) as u16, offset as u16]);
                }
            }
        }
        step
    }

    pub fn kind(&self, Step(offset): Step) -> Kind {
        Kind::ALL[usize::from(self.0[offset as usize] >> COUNT_BITS)]
    }

    pub fn tokens(&self, Step(offset): Step) -> impl Iterator<Item = Token> {
        let count = self.0[offset as usize] % (1 << COUNT_BITS);
        let mut words = self.0[offset as usize + 1..].iter().copied();
        (0..count).map_while(move |_| next_token(&mut words))
    }
}

fn next_token(words: &mut impl Iterator<Item = u16>) -> Option<Token> {
    let word = words.next()?;
    if word & IS_CELL != 0 {
        let place = u32::from(word - IS_CELL);
        return Some(Token::Cell(Cell::new(place >> COLUMN_BITS, place % (1 << COLUMN_BITS))));
    }
    let low = words.next()?;
    Some(Token::Step(Step(u32::from(word) << u16::BITS | u32::from(low))))
}
