//! A puzzle as data.

use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::{Cell, Error, Game, Move, Outcome, Player, Position, Rules};
use serde::{Deserialize, Serialize};

/// The plainest way in which a puzzle is won within its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// By continuous fours.
    Vcf,
    /// By continuous threats.
    Vct,
    /// Against some defence, it takes a move that is neither.
    Quiet,
    /// The game has gravity, where those terms do not apply.
    Exact,
}

/// A position in which one move wins sooner than any other. Serde stores it as `inarow puzzles --json`
/// prints it, without the `id`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
#[non_exhaustive]
pub struct Puzzle {
    /// The side to move wins.
    pub position: Position,
    /// The winning line against the longest defence, a stone at a time.
    pub solution: Vec<Cell>,
    /// The winner's moves in it. No other first move wins in as few.
    pub length: u32,
    /// How it is won.
    pub kind: Kind,
    /// What the player did in this turn of the game. It is empty if the record ends here.
    pub played: Vec<Move>,
    /// Whether that was not the solution's first move.
    pub missed: bool,
    /// Whether the player came to it by solving another puzzle.
    pub sequel: bool,
    /// The record's [source](crate::Record::source).
    pub source: String,
    /// The record's [index](crate::Record::index).
    pub index: u64,
    /// The record's [id](crate::Record::id).
    pub id: Option<String>,
    /// The number that the solution's first stone has in the game, from 1.
    pub ply: usize,
    /// The name of A in the record.
    pub black: Option<String>,
    /// The name of B in the record.
    pub white: Option<String>,
}

/// What a puzzle shares with its duplicates and mirror images, and with no other puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    rules: Rules,
    /// The side to move, unless the rules are the same for both.
    mover: Option<Player>,
    /// Those of that side and of the other, in the least of their mirror images.
    stones: [Vec<Cell>; 2],
}

impl Puzzle {
    /// Tells duplicates, as when the puzzles of several searches are joined.
    pub fn pattern(&self) -> Pattern {
        let (rules, mover) = (self.position.rules(), self.position.mover());
        let image = |symmetry: Symmetry| {
            [mover, mover.other()].map(|player| {
                let mut stones = self.position.stones_of(player);
                stones.iter_mut().for_each(|cell| *cell = symmetry.apply(&rules, *cell));
                stones.sort_unstable();
                stones
            })
        };
        let stones = Symmetry::all(&rules).map(image).min().unwrap_or_default();
        Pattern { rules, mover: rules.has_fouls(Player::A).then_some(mover), stones }
    }

    /// The stones of the solution's first move.
    pub fn first_move(&self) -> &[Cell] {
        &self.solution[..self.solution.len().min(self.position.stones_left() as usize)]
    }

    /// The solution, played from the position.
    pub(super) fn solved(&self) -> Game {
        let mut game = Game::from(self.position.clone());
        let _ = self.solution.iter().try_for_each(|&cell| game.play(cell));
        game
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    source: String,
    index: u64,
    ply: usize,
    game: Rules,
    a: Vec<Cell>,
    b: Vec<Cell>,
    turn: Player,
    solution: Vec<Cell>,
    length: u32,
    kind: Kind,
    played: Vec<Move>,
    missed: bool,
    sequel: bool,
    black: Option<String>,
    white: Option<String>,
}

impl From<Puzzle> for Written {
    fn from(puzzle: Puzzle) -> Written {
        Written {
            source: puzzle.source,
            index: puzzle.index,
            ply: puzzle.ply,
            game: puzzle.position.rules(),
            a: puzzle.position.stones_of(Player::A),
            b: puzzle.position.stones_of(Player::B),
            turn: puzzle.position.mover(),
            solution: puzzle.solution,
            length: puzzle.length,
            kind: puzzle.kind,
            played: puzzle.played,
            missed: puzzle.missed,
            sequel: puzzle.sequel,
            black: puzzle.black,
            white: puzzle.white,
        }
    }
}

impl TryFrom<Written> for Puzzle {
    type Error = Error;

    fn try_from(written: Written) -> Result<Puzzle, Error> {
        let turn = (written.turn, written.game.stones_per_turn());
        let puzzle = Puzzle {
            position: Position::setup(written.game, &written.a, &written.b, Some(turn))?,
            solution: written.solution,
            length: written.length,
            kind: written.kind,
            played: written.played,
            missed: written.missed,
            sequel: written.sequel,
            source: written.source,
            index: written.index,
            id: None,
            ply: written.ply,
            black: written.black,
            white: written.white,
        };
        if puzzle.solved().position().outcome() != Outcome::Win(written.turn) {
            return Err(Error::syntax("the solution of a puzzle does not win"));
        }
        Ok(puzzle)
    }
}
