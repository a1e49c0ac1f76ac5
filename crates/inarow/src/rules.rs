//! What a game is: its board, its winning line and its stones per turn.

use crate::error::quote;
use crate::{Cell, Error, ErrorKind, Move, Player};
use std::fmt;
use std::str::FromStr;

const MAX_SIDE: u32 = 1_000_000;

/// The family of a game, which fixes its name and what counts as a winning line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    TicTacToe,
    Freestyle,
    Standard,
    Renju,
    Caro,
    Connect6,
    Custom,
}

/// The rules of one game, parsed from a spec such as `renju`, `freestyle:20`, `7,7,5` or `6,6,5,2,1`.
///
/// ```
/// use inarow::{Cell, Rules};
///
/// let rules: Rules = "7,7,5".parse()?;
/// assert_eq!((rules.rows(), rules.cols(), rules.k()), (7, 7, 5));
/// assert_eq!(rules.cell("a7")?, Cell::new(0, 0));
/// assert_eq!(Rules::default().to_string(), "tictactoe:3");
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    rows: u32,
    cols: u32,
    k: u32,
    per_turn: u16,
    first_turn: u16,
    variant: Variant,
}

impl Default for Rules {
    /// Tic-tac-toe on 3×3.
    fn default() -> Rules {
        Rules::CLASSIC
    }
}

impl Rules {
    pub(crate) const CLASSIC: Rules = Rules::named(Variant::TicTacToe);

    /// A named game on its usual board.
    pub(crate) const fn named(variant: Variant) -> Rules {
        let (side, k, per_turn) = match variant {
            Variant::TicTacToe | Variant::Custom => (3, 3, 1),
            Variant::Connect6 => (19, 6, 2),
            _ => (15, 5, 1),
        };
        Rules { rows: side, cols: side, k, per_turn, first_turn: 1, variant }
    }

    /// The game with this rule number in the Gomocup protocol.
    #[doc(hidden)]
    pub fn of_gomocup(rule: u32) -> Option<Rules> {
        let known = [
            (0, Variant::Freestyle),
            (1, Variant::Standard),
            (4, Variant::Renju),
            (9, Variant::Caro),
        ];
        known.iter().find(|(number, _)| *number == rule).map(|&(_, variant)| Rules::named(variant))
    }

    /// The same rule on another board.
    pub(crate) fn resized(self, rows: u64, cols: u64) -> Result<Rules, Error> {
        let (rows, cols) = (bounded(rows, MAX_SIDE, "a side")?, bounded(cols, MAX_SIDE, "a side")?);
        match self.variant {
            Variant::TicTacToe if rows != cols => {
                Err(Error::syntax("tictactoe is square: use tictactoe:N, or ROWS,COLS,K"))
            }
            Variant::TicTacToe => Ok(Rules { rows, cols, k: rows, ..self }),
            _ => Ok(Rules { rows, cols, ..self }),
        }
    }

    /// Another five-in-a-row rule on the same board.
    pub(crate) fn with_variant(self, variant: Variant) -> Rules {
        Rules { variant, ..self }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// The length of a winning line.
    #[inline]
    pub fn k(&self) -> u32 {
        self.k
    }

    /// The stones in each turn but the first.
    #[inline]
    pub fn stones_per_turn(&self) -> u32 {
        self.per_turn.into()
    }

    /// The stones in A's first turn.
    #[inline]
    pub fn first_turn_stones(&self) -> u32 {
        self.first_turn.into()
    }

    #[inline]
    pub(crate) fn variant(&self) -> Variant {
        self.variant
    }

    #[inline]
    pub(crate) fn area(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Every cell, in row-major order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }

    /// The place of `cell` in row-major order.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.cols as usize + cell.col as usize
    }

    /// The cell at a place in row-major order.
    #[inline]
    pub(crate) fn cell_at(&self, index: usize) -> Cell {
        Cell::new((index / self.cols as usize) as u32, (index % self.cols as usize) as u32)
    }

    /// Whether every run of `k` or more wins, for both sides.
    #[inline]
    pub(crate) fn is_k_or_more(&self) -> bool {
        !matches!(self.variant, Variant::Standard | Variant::Renju | Variant::Caro)
    }

    /// Whether `player` wins with a whole run of `length` stones. `closed` tells whether the
    /// opponent holds the cells at both of its ends.
    #[inline]
    pub(crate) fn run_wins(
        &self,
        player: Player,
        length: u32,
        closed: impl FnOnce() -> bool,
    ) -> bool {
        match (self.variant, player) {
            (Variant::Standard, _) | (Variant::Renju, Player::A) => length == self.k,
            (Variant::Caro, _) => length == self.k && !closed(),
            _ => length >= self.k,
        }
    }

    /// Whether any turn has several stones.
    #[inline]
    pub(crate) fn has_long_turns(&self) -> bool {
        self.per_turn.max(self.first_turn) > 1
    }

    /// Whether some moves of `player` are forbidden.
    #[inline]
    pub(crate) fn has_fouls(&self, player: Player) -> bool {
        self.variant == Variant::Renju && player == Player::A
    }

    /// Reads the name of a cell on this board: columns `a`…`z`, `aa`…, rows from 1 at the bottom.
    pub fn cell(&self, name: &str) -> Result<Cell, Error> {
        crate::record::text::only_cell(self, name.as_bytes())
    }

    /// The name of a cell on this board, such as `h8`. A cell off the board reads `[row,col]`.
    pub fn name(&self, cell: Cell) -> String {
        match self.contains(cell) {
            true => format!("{}{}", column_name(cell.col), self.rows - cell.row),
            false => cell.to_string(),
        }
    }

    /// The error for a cell, spelt as `written`, that is not on this board.
    #[cold]
    pub(crate) fn off_board(&self, written: impl fmt::Display) -> Error {
        let size = format!("{}×{}", self.rows, self.cols);
        Error::new(
            ErrorKind::OffBoard,
            format!("{written} is off the {size} board{}", self.size_hint()),
        )
    }

    /// Advice for input that does not fit the default board.
    pub(crate) fn size_hint(&self) -> &'static str {
        if *self == Rules::default() { "; for another board, name it with --game" } else { "" }
    }
}

/// `a`…`z`, `aa`…, as in a spreadsheet.
pub(crate) fn column_name(col: u32) -> String {
    let letter = char::from(b'a' + (col % 26) as u8);
    if col < 26 { letter.into() } else { format!("{}{letter}", column_name(col / 26 - 1)) }
}

fn bounded(value: u64, most: u32, what: &str) -> Result<u32, Error> {
    match value {
        0 => Err(Error::syntax(format!("{what} must be at least 1"))),
        _ if value > most.into() => Err(Error::limit(format!("{what} can be at most {most}"))),
        _ => Ok(value as u32),
    }
}

/// The numbers between `separators`, saturating; `None` if anything else is there.
pub(crate) fn numbers(text: &str, separators: &[char]) -> Option<Vec<u64>> {
    let number = |digits: &str| {
        (!digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u64::MAX))
    };
    text.splitn(6, separators).map(|part| number(part.trim())).collect()
}

const NAMES: [(&str, Variant); 6] = [
    ("tictactoe", Variant::TicTacToe),
    ("freestyle", Variant::Freestyle),
    ("standard", Variant::Standard),
    ("renju", Variant::Renju),
    ("caro", Variant::Caro),
    ("connect6", Variant::Connect6),
];

impl FromStr for Rules {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Rules, Error> {
        let unknown = || {
            let names = NAMES.map(|(name, _)| name).join(", ");
            let spec = quote(spec.as_bytes());
            Error::syntax(format!("unknown game {spec}: use {names}, NAME:N or ROWS,COLS,K[,P,Q]"))
        };
        if let Some(numbers) = numbers(spec, &[',']) {
            let (rows, cols, k, per_turn, first_turn) = match numbers[..] {
                [rows, cols, k] => (rows, cols, k, 1, 1),
                [rows, cols, k, p, q] => (rows, cols, k, p, q),
                _ => return Err(unknown()),
            };
            let turn =
                |stones| bounded(stones, u16::MAX.into(), "the stones in a turn").map(|n| n as u16);
            let k = bounded(k, MAX_SIDE, "K")?;
            let (per_turn, first_turn) = (turn(per_turn)?, turn(first_turn)?);
            return Rules { k, per_turn, first_turn, ..Rules::named(Variant::Custom) }
                .resized(rows, cols);
        }
        let (name, size) =
            spec.split_once(':').map_or((spec, None), |(name, size)| (name, Some(size)));
        let name = name.trim().to_ascii_lowercase().replace('-', "");
        if name == "gomoku" {
            return Err(Error::syntax(
                "`gomoku` has two meanings: use freestyle (five or more in a row wins) or standard (exactly five)",
            ));
        }
        let &(_, variant) = NAMES.iter().find(|(known, _)| *known == name).ok_or_else(unknown)?;
        let rules = Rules::named(variant);
        match size.map(|size| numbers(size, &['x', 'X', '×'])).as_ref().map(Option::as_deref) {
            None => Ok(rules),
            Some(Some(&[side])) => rules.resized(side, side),
            Some(Some(&[rows, cols])) => rules.resized(rows, cols),
            Some(_) => Err(unknown()),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules { rows, cols, k, per_turn, first_turn, variant } = *self;
        match NAMES.iter().find(|(_, known)| *known == variant) {
            Some((name, _)) if rows == cols => write!(f, "{name}:{rows}"),
            Some((name, _)) => write!(f, "{name}:{rows}x{cols}"),
            None if (per_turn, first_turn) == (1, 1) => write!(f, "{rows},{cols},{k}"),
            None => write!(f, "{rows},{cols},{k},{per_turn},{first_turn}"),
        }
    }
}

/// Who places the next stone, and how many that side still has this turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub player: Player,
    pub left: u16,
}

impl Turn {
    #[inline]
    pub fn first(rules: &Rules) -> Turn {
        Turn { player: Player::A, left: rules.first_turn }
    }

    #[inline]
    pub fn whole(rules: &Rules, player: Player) -> Turn {
        Turn { player, left: rules.per_turn }
    }

    #[inline]
    pub fn after(self, mv: Move, rules: &Rules) -> Turn {
        if mv == Move::Pass { self.after_pass(rules) } else { self.after_stone(rules) }
    }

    #[inline]
    pub fn after_stone(self, rules: &Rules) -> Turn {
        if self.left > 1 { Turn { left: self.left - 1, ..self } } else { self.after_pass(rules) }
    }

    #[inline]
    pub fn after_pass(self, rules: &Rules) -> Turn {
        Turn::whole(rules, self.player.other())
    }

    /// The turn that play without passes is in once A has `a` stones and B has `b`, if it gets there.
    pub fn from_counts(rules: &Rules, a: u64, b: u64) -> Option<Turn> {
        let (per_turn, first_turn) = (u64::from(rules.per_turn), u64::from(rules.first_turn));
        let Some(later) = (a + b).checked_sub(first_turn) else {
            return (b == 0).then(|| Turn { player: Player::A, left: (first_turn - a) as u16 });
        };
        let (turns, placed) = (later / per_turn, later % per_turn);
        let player = if turns % 2 == 0 { Player::B } else { Player::A };
        let due_b = turns.div_ceil(2) * per_turn + if player == Player::B { placed } else { 0 };
        (b == due_b).then_some(Turn { player, left: (per_turn - placed) as u16 })
    }
}
