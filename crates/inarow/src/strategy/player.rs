//! Plays by a proof, in games that may start before it does.

use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Game, Move, Player, Position};
use inarow_proof::{Outlook, Playbook, TOP, is_certificate};
use inarow_search::Limits;
use std::cmp::Reverse;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A proof that plays: it answers every move, with no search, and gets what the proof promises.
///
/// ```
/// use inarow::{Game, Outcome, Player, Position, SolveOptions, Strategy, solve};
///
/// let mut options = SolveOptions::default();
/// options.proof = true;
/// let start = Position::new("3,4,3".parse()?);
/// let strategy = Strategy::read(solve(&start, &options)?.proof.unwrap().as_bytes())?;
///
/// let mut game = Game::from(start);
/// while let Some(side) = game.position().turn() {
///     let cell = match side {
///         Player::A => strategy.choose(&game)?,
///         Player::B => strategy.defences(&game)?[0].cell,
///     };
///     game.play(cell)?;
/// }
/// assert_eq!(game.position().outcome(), Outcome::Win(Player::A));
/// # Ok::<(), inarow::Error>(())
/// ```
///
/// A game must start at the proof's [position](Strategy::position) or pass through it, and from
/// there have the strategy's own moves. These errors say that the proof does not cover a game:
///
/// | Kind | Meaning |
/// |---|---|
/// | [`Unreachable`](ErrorKind::Unreachable) | The game does not lead there so, or has a pass that the proof does not answer |
/// | [`OutOfTurn`](ErrorKind::OutOfTurn) | The proof has nothing of the kind for the side to move |
/// | [`AfterEnd`](ErrorKind::AfterEnd) | The game is over |
pub struct Strategy(Playbook);

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strategy").field("position", self.position()).finish_non_exhaustive()
    }
}

/// A move against a win, and how long it holds out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defence {
    /// The move.
    pub cell: Cell,
    /// The winner's next stone, unless the loser's turn goes on or the game is over.
    pub answer: Option<Cell>,
    /// The most stones that the winner then needs, by this proof. A shorter win may exist.
    pub length: u32,
}

impl Strategy {
    /// Like [`Strategy::read`], from a file or from the folder of a proof in parts. An error names it.
    pub fn open(path: impl AsRef<Path>) -> Result<Strategy, Error> {
        Strategy::open_with(path, &Limits::default())
    }

    /// Like [`Strategy::read_with`], from a file or a folder. An error names it.
    pub fn open_with(path: impl AsRef<Path>, limits: &Limits) -> Result<Strategy, Error> {
        let path = path.as_ref();
        let strategy = if path.is_dir() {
            Playbook::open_folder(path, limits).map(Strategy)
        } else {
            let file =
                File::open(path).map_err(|error| Error::new(ErrorKind::Io, error.to_string()));
            file.and_then(|file| Strategy::read_with(file, limits))
        };
        strategy.map_err(|error| error.within(path.display()))
    }

    /// Reads a certificate of any version, which may be compressed, and [checks](Strategy::is_verified)
    /// it unless it is large. It uses one thread and up to 1024 MiB.
    pub fn read(certificate: impl Read) -> Result<Strategy, Error> {
        Strategy::read_with(certificate, &Limits::default())
    }

    /// Like [`Strategy::read`], within `limits`. Their memory and threads hold for the play too.
    pub fn read_with(certificate: impl Read, limits: &Limits) -> Result<Strategy, Error> {
        Playbook::read(certificate, limits).map(Strategy)
    }

    /// Whether a file that begins with `start` is a proof, and not a record of games.
    pub fn recognises(start: impl Read) -> bool {
        is_certificate(start)
    }

    /// Whether `path` is a proof, or the folder of a proof in parts.
    pub fn recognises_path(path: &Path) -> bool {
        let file = if path.is_dir() { &path.join(TOP) } else { path };
        file.is_file() && File::open(file).is_ok_and(is_certificate)
    }

    /// Where the proof starts.
    pub fn position(&self) -> &Position {
        self.0.position()
    }

    /// The side that wins; `None` for a draw.
    pub fn winner(&self) -> Option<Player> {
        self.0.winner()
    }

    /// Whether it has moves for `side`. A win has the winner's. A draw has those of B, and those of A
    /// unless it argues by strategy stealing, which names no move.
    pub fn plays(&self, side: Player) -> bool {
        self.0.plays(side)
    }

    /// Whether the proof was checked when it was read, as one of up to 250,000 steps is. A larger one,
    /// or one in parts, is taken at its word until a game meets a flaw: check it once with
    /// [`verify`](crate::verify()) or [`verify_folder`](crate::verify_folder).
    pub fn is_verified(&self) -> bool {
        self.0.is_verified()
    }

    /// Fails unless it can go on playing `side` in `game`, whoever is to move.
    pub fn covers(&self, side: Player, game: &Game) -> Result<(), Error> {
        self.outlook(side, game).map(|_| ())
    }

    /// The proof's stone for the side to move. The same game always gets the same answer.
    pub fn choose(&self, game: &Game) -> Result<Cell, Error> {
        let outlook = self.outlook(mover(game)?, game)?;
        Ok(outlook.answer.expect("its side is to move"))
    }

    /// The most stones that the winner still needs, by this proof.
    pub fn length(&self, game: &Game) -> Result<u32, Error> {
        Ok(self.outlook(self.require_winner()?, game)?.length)
    }

    /// Every legal move of the side that loses, which must be to move. Those that hold out longest
    /// come first, and of these the nearest to the last move.
    pub fn defences(&self, game: &Game) -> Result<Vec<Defence>, Error> {
        let winner = self.require_winner()?;
        if mover(game)? == winner {
            return Err(Error::new(ErrorKind::OutOfTurn, "the side to move is the winner"));
        }
        let outlooks = self.outlooks_after(game, game.position().legal_moves().collect())?;
        let defence = |(cell, Outlook { answer, length, .. })| Defence { cell, answer, length };
        Ok(outlooks.into_iter().map(defence).collect())
    }

    /// The rest of a won game, against the defence that holds out longest.
    pub fn variation(&self, game: &Game) -> Result<Vec<Cell>, Error> {
        let winner = self.require_winner()?;
        self.covers(winner, game)?;
        let (mut game, mut cells) = (game.clone(), Vec::new());
        while let Some(side) = game.position().turn() {
            let cell =
                if side == winner { self.choose(&game)? } else { self.defences(&game)?[0].cell };
            game.play(cell)?;
            cells.push(cell);
        }
        Ok(cells)
    }

    pub(super) fn require_winner(&self) -> Result<Player, Error> {
        self.winner()
            .ok_or_else(|| Error::new(ErrorKind::OutOfTurn, "the proof is of a draw, not of a win"))
    }

    pub(super) fn outlook(&self, side: Player, game: &Game) -> Result<Outlook, Error> {
        self.require_side(side)?;
        let before = self.moves_before(game)?;
        self.follow(side, game.moves(), before)
    }

    /// How a win stands after each of the loser's `cells`, in the order of [`Strategy::defences`].
    pub(super) fn outlooks_after(
        &self,
        game: &Game,
        cells: Vec<Cell>,
    ) -> Result<Vec<(Cell, Outlook)>, Error> {
        let (winner, before) = (self.require_winner()?, self.moves_before(game)?);
        let mut moves = game.moves().to_vec();
        let mut outlooks = Vec::new();
        for cell in cells {
            moves.push(cell.into());
            outlooks.push((cell, self.follow(winner, &moves, before)?));
            moves.pop();
        }

        let rules = game.position().rules();
        let last = moves.last().and_then(|mv| mv.cell());
        let near = last.unwrap_or(Cell::new(rules.rows() / 2, rules.cols() / 2));
        let distance =
            |cell: Cell| cell.row.abs_diff(near.row).pow(2) + cell.col.abs_diff(near.col).pow(2);
        outlooks.sort_by_key(|(cell, outlook)| (Reverse(outlook.length), distance(*cell)));
        Ok(outlooks)
    }

    fn follow(&self, side: Player, moves: &[Move], before: usize) -> Result<Outlook, Error> {
        self.0.outlook(side, &moves[before..]).map_err(|(followed, error)| match error.kind() {
            ErrorKind::Unreachable => error.at_move(before + followed),
            _ => error,
        })
    }

    fn require_side(&self, side: Player) -> Result<(), Error> {
        let why = match self.winner() {
            _ if self.plays(side) => return Ok(()),
            Some(_) => "that side loses, and the proof has only the winner's moves",
            None => {
                "this draw's strategy is the second player's, as \
                the first's rests on strategy stealing, which names no move"
            }
        };
        Err(Error::new(ErrorKind::OutOfTurn, why))
    }

    /// How many moves of `game` come before the proof's position.
    fn moves_before(&self, game: &Game) -> Result<usize, Error> {
        let (rules, its_rules) = (self.position().rules(), game.position().rules());
        if rules != its_rules {
            return Err(unreachable(format!(
                "the proof is of {rules}, and the game is {its_rules}"
            )));
        }
        let mut position = game.start();
        let mut moves = game.moves().iter();
        while position != *self.position() {
            let mv = moves.next();
            let mv = mv.ok_or_else(|| {
                unreachable("the game does not pass through the proof's position")
            })?;
            position.play_recorded(*mv)?;
        }
        Ok(game.moves().len() - moves.len())
    }
}

fn mover(game: &Game) -> Result<Player, Error> {
    game.position().turn().ok_or_else(|| Error::new(ErrorKind::AfterEnd, "the game is over"))
}

fn unreachable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unreachable, message)
}
