//! The folder in which the jobs keep what they have shown: a part for each position and claim.

use inarow_base::budget::Budget;
use inarow_base::table::Key;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Player, Position, Value};
use inarow_proof::{Certificate, Claim, Kind, Need, Overflow, Step, Steps, Token};
use inarow_proof::{TOP, verify_part, write_file};
use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Finding the duplicates among a part's steps may take one part in this many of the memory.
const DUPLICATE_PARTS: usize = 8;
/// The check runs beside the search's tables, with one part in this many of the memory.
pub(super) const CHECK_PARTS: usize = 4;
/// More than a step with a branch for every cell takes.
const LINK_BYTES: usize = 1 << 20;

/// The name of the part which claims that `attacker` `wins`, or does not. It is known before the part is
/// written, and the same for every order of the moves.
pub fn part_name(position: &Position, attacker: Player, wins: bool) -> String {
    let rules = position.rules();
    let mut text =
        format!("{rules} {} {} {attacker} {wins}", position.mover(), position.stones_left());
    for side in [Player::A, Player::B] {
        text += &format!(" {side}");
        text.extend(
            position.stones_of(side).into_iter().map(|cell| format!(" {}", rules.name(cell))),
        );
    }
    let Key(high, low) = Key::of_bytes(text.as_bytes());
    format!("{high:016x}{low:016x}.gz")
}

/// The parts about one question.
pub struct Parts<'a> {
    pub folder: &'a Path,
    pub position: &'a Position,
    pub attacker: Player,
}

impl Parts<'_> {
    /// Checks the part with this claim, if it is there, and gives the moves that it leaves to other parts.
    /// One that is damaged is deleted.
    pub(super) fn find(&self, wins: bool, budget: &Budget) -> Result<Option<Vec<Cell>>, Error> {
        let path = self.folder.join(part_name(self.position, self.attacker, wins));
        let failure = |error| Error::new(ErrorKind::Io, format!("{}: {error}", path.display()));
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(failure)?,
        };
        match self.check(file, wins, budget) {
            Ok(moves) => Ok(Some(moves)),
            // These say nothing against the part.
            Err(error) if matches!(error.kind(), ErrorKind::Io | ErrorKind::Limit) => {
                Err(error.within(path.display()))
            }
            Err(_) => fs::remove_file(&path).map(|()| None).map_err(failure),
        }
    }

    /// No limit of time stops it: the work that it checks would be lost.
    fn check(&self, file: File, wins: bool, budget: &Budget) -> Result<Vec<Cell>, Error> {
        let budget = Budget::new(&Default::default()).with_bytes(budget.bytes / CHECK_PARTS);
        let part = verify_part(file, &budget)?;
        let move_to = |need: &Need| {
            let mut new = need.position.stones_of(self.position.mover()).into_iter();
            let cell = new.find(|&cell| self.position.is_playable(cell))?;
            let is_child = self.position.after(cell) == need.position
                && need.name == part_name(&need.position, self.attacker, wins)
                && (need.prover == self.attacker, need.wins) == (wins, wins);
            is_child.then_some(cell)
        };
        let fits = part.position == *self.position && part.wins(self.attacker) == Some(wins);
        let moves = part.needs.iter().map(move_to).collect::<Option<_>>().filter(|_| fits);
        moves.ok_or_else(|| Error::new(ErrorKind::Proof, "it answers another question"))
    }

    /// Writes a part whose `step` leaves each `open` move to a `part` step. Then it checks what is on the
    /// disk, which another worker may have written first, and gives the moves that this leaves.
    pub(super) fn write(
        &self,
        steps: &Steps,
        (wins, step): (bool, Step),
        open: impl Iterator<Item = (Cell, Step)>,
        budget: &Budget,
    ) -> Result<Vec<Cell>, Error> {
        let Parts { folder, position, attacker } = *self;
        let named = |(cell, part)| (part, part_name(&position.after(cell), attacker, wins));
        let certificate = Certificate {
            position,
            value: if wins { value_of_win(position, attacker) } else { Value::Unknown },
            claims: &[Claim { attacker, wins, step }],
            steps,
            parts: &open.map(named).collect::<Vec<_>>(),
        };
        let name = part_name(position, attacker, wins);
        write_file(folder, &name, &certificate, budget.bytes / DUPLICATE_PARTS)?;

        let file = File::open(folder.join(&name));
        let file = file.map_err(|error| Error::new(ErrorKind::Io, error.to_string()));
        let checked = file.and_then(|file| self.check(file, wins, budget));
        checked.map_err(|error| error.within(format_args!("part {name}")))
    }

    /// Writes the part that only plays `moves`: the prover's one, or all of the doubter's. It gives the
    /// moves that the part on the disk leaves.
    pub fn link(&self, wins: bool, moves: &[Cell]) -> Result<Vec<Cell>, Error> {
        let budget = &Budget::new(&Default::default());
        if let Some(moves) = self.find(wins, budget)? {
            return Ok(moves);
        }
        let steps = Steps::new(LINK_BYTES, Overflow::Spill);
        let step_after = |cell| match self.position.after(cell).turn() {
            Some(_) => steps.add(Kind::Part, &[]),
            None => Step::END,
        };
        let open: Vec<_> = moves.iter().map(|&cell| (cell, step_after(cell))).collect();
        let tokens = open.iter().flat_map(|&(cell, next)| [Token::Cell(cell), Token::Step(next)]);
        let prover_moves = (self.position.mover() == self.attacker) == wins;
        let kind = if prover_moves { Kind::Play } else { Kind::Each };
        let step = steps.add(kind, &tokens.collect::<Vec<_>>());
        self.write(&steps, (wins, step), open.into_iter(), budget)
    }
}

/// Writes the top of the proof that `position` is won by `winner`, or else drawn.
pub fn write_top(folder: &Path, position: &Position, winner: Option<Player>) -> Result<(), Error> {
    let (steps, wins) = (Steps::new(LINK_BYTES, Overflow::Spill), winner.is_some());
    let attackers = winner.map_or(vec![Player::A, Player::B], |winner| vec![winner]);
    let claim = |attacker| Claim { attacker, wins, step: steps.add(Kind::Part, &[]) };
    let claims: Vec<Claim> = attackers.into_iter().map(claim).collect();
    let named = |claim: &Claim| (claim.step, part_name(position, claim.attacker, wins));
    let certificate = Certificate {
        position,
        value: winner.map_or(Value::Draw, |winner| value_of_win(position, winner)),
        claims: &claims,
        steps: &steps,
        parts: &claims.iter().map(named).collect::<Vec<_>>(),
    };
    write_file(folder, TOP, &certificate, LINK_BYTES)
}

/// The proof in `folder` as one text.
pub fn join(folder: &Path) -> Result<String, Error> {
    inarow_proof::join(folder, &Budget::new(&Default::default()))
}

fn value_of_win(position: &Position, winner: Player) -> Value {
    if position.mover() == winner { Value::Win } else { Value::Loss }
}
