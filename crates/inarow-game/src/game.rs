//! A game: a position with the moves that led to it.

use crate::cell::Move;
use crate::error::Error;
use crate::position::PositionExt;
use crate::position::{Position, State};
use crate::rules::Rules;
use std::hash::{Hash, Hasher};

/// Growing from less would take a fifth of the time of a short game.
const FIRST_CAPACITY: usize = 16;

/// A position that remembers its moves, so that they can be listed and taken back.
///
/// ```
/// # mod inarow { pub use inarow_game::*; }
/// use inarow::{Game, Player, Rules};
///
/// let rules: Rules = "7,7,5".parse()?;
/// let mut game = Game::new(rules);
/// game.play(rules.cell("d4")?)?;
/// game.play((0, 0))?;
/// game.undo();
/// assert_eq!(game.moves().len(), 1);
/// assert_eq!(game.position().turn(), Some(Player::B));
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    moves: Vec<Move>,
    /// The state before each move.
    history: Vec<State>,
}

impl Game {
    /// A game from the empty board.
    pub fn new(rules: Rules) -> Game {
        Position::new(rules).into()
    }

    /// Plays a move for the side to move. A refused move changes nothing.
    pub fn play(&mut self, mv: impl Into<Move>) -> Result<(), Error> {
        self.push(mv.into(), Position::play)
    }

    fn push(
        &mut self,
        mv: Move,
        play: fn(&mut Position, Move) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = self.position.state;
        play(&mut self.position, mv)?;
        if self.moves.capacity() == 0 {
            self.moves.reserve(FIRST_CAPACITY);
            self.history.reserve(FIRST_CAPACITY);
        }
        self.moves.push(mv);
        self.history.push(before);
        Ok(())
    }

    /// Takes back the last move and returns it; `None` at the start.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.position.undo(mv, self.history.pop()?);
        Some(mv)
    }

    /// The game as it stood after `moves` moves, or all of it if it is shorter.
    pub fn at(&self, moves: usize) -> Game {
        let mut earlier = self.clone();
        while earlier.moves.len() > moves {
            earlier.undo();
        }
        earlier
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played since the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position that the game started from.
    pub fn start(&self) -> Position {
        let mut start = self.position.clone();
        for (&mv, &before) in self.moves.iter().zip(&self.history).rev() {
            start.undo(mv, before);
        }
        start
    }
}

/// What the crates of this workspace need beyond the public API.
#[easy_ext::ext(GameExt)]
pub impl Game {
    /// Like [`Game::play`], but the winner may finish the turn, as Connect6 sites write it.
    fn play_recorded(&mut self, mv: Move) -> Result<(), Error> {
        self.push(mv, Position::play_recorded)
    }
}

/// Games are equal if they have the same moves from the same start.
impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.moves == other.moves && self.start() == other.start()
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.start(), &self.moves).hash(hasher);
    }
}

impl From<Position> for Game {
    /// A game that starts from `position`. A pass that led there is forgotten.
    fn from(mut position: Position) -> Game {
        position.state.may_draw_by_pass = false;
        Game { position, moves: Vec::new(), history: Vec::new() }
    }
}
