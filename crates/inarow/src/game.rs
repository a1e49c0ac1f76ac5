//! A game: a position with the moves that led to it.

use crate::position::State;
use crate::{Error, Move, Position, Rules};

/// A position that remembers its moves, so that they can be listed and taken back.
///
/// ```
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
    pub(crate) history: Vec<State>,
}

impl Game {
    /// A game from the empty board.
    pub fn new(rules: Rules) -> Game {
        Position::new(rules).into()
    }

    /// Plays a move for the side to move. A refused move changes nothing.
    pub fn play(&mut self, mv: impl Into<Move>) -> Result<(), Error> {
        self.record(mv.into(), Position::play)
    }

    pub(crate) fn record(
        &mut self,
        mv: Move,
        play: fn(&mut Position, Move) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = self.position.state;
        play(&mut self.position, mv)?;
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

impl From<Position> for Game {
    /// A game that starts from `position`.
    fn from(position: Position) -> Game {
        Game { position, moves: Vec::new(), history: Vec::new() }
    }
}
