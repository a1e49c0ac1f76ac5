//! A proof that is open for play.

use super::book::Book;
use super::chapters::Chapters;
use super::follower::{Follower, Outlook};
use crate::budget::BudgetExt;
use crate::check::claims::Checker;
use crate::check::flaw::{Checked, Halt};
use crate::folder::{self, TOP};
use crate::format::Claim;
use crate::parse;
use crate::proof::{Proof, invalid, lost};
use inarow_base::budget::Budget;
use inarow_base::limits::Limits;
use inarow_base::threads::lock;
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Move, Player, Position, Value};
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// A proof of up to so many steps is checked when it is opened, which takes a second or two.
const MOST_CHECKED_STEPS: usize = 250_000;

/// The strategies of a proof, for any number of games and threads.
pub struct Playbook {
    shared: Shared,
    /// For A and for B, if the proof names that side's moves.
    sides: [Option<Mutex<Box<dyn Side>>>; 2],
}

struct Shared {
    chapters: Chapters,
}

impl Playbook {
    /// Reads a certificate within `limits`. Their memory and threads also serve later, for its zones.
    pub fn read(certificate: impl Read, limits: &Limits) -> Result<Playbook, Error> {
        let budget = Budget::new(limits);
        let proof = parse::read(certificate, &budget)?;
        proof.require_whole()?;
        Playbook::new(Chapters::new(proof, None)?, &budget)
    }

    /// Likewise reads the top of a proof in parts. The parts are read as games reach them.
    pub fn open_folder(folder: &Path, limits: &Limits) -> Result<Playbook, Error> {
        let budget = Budget::new(limits);
        // The working directory may change while it plays.
        let folder = std::path::absolute(folder);
        let folder = folder.map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?;
        let chapters = folder::read(&folder, TOP, &budget).and_then(|top| {
            top.require_value()?;
            Chapters::new(top, Some(folder))
        });
        Playbook::new(chapters.map_err(|error| error.within(TOP))?, &budget)
    }

    fn new(chapters: Chapters, budget: &Budget) -> Result<Playbook, Error> {
        let shared = Shared { chapters };
        let open = match shared.top().header.position.rules().area() {
            ..=64 => Trail::<1>::open,
            65..=256 => Trail::<4>::open,
            _ => Trail::<16>::open,
        };
        let mut sides = [None, None];
        for &claim in &shared.top().claims {
            sides[claim.prover().index()] = open(&shared, claim, budget)?.map(Mutex::new);
        }
        Ok(Playbook { shared, sides })
    }

    /// Where the proof starts.
    pub fn position(&self) -> &Position {
        &self.shared.top().header.position
    }

    /// The side that wins, unless the proof is of a draw.
    pub fn winner(&self) -> Option<Player> {
        let proof = self.shared.top();
        (proof.header.value != Value::Draw).then(|| proof.claims[0].prover())
    }

    /// Whether the proof names the moves of `side`.
    pub fn plays(&self, side: Player) -> bool {
        self.sides[side.index()].is_some()
    }

    /// Whether the whole proof has been checked.
    pub fn is_verified(&self) -> bool {
        self.shared.is_checked() && self.shared.top().needs.step_count() == 0
    }

    /// How the strategy of `side`, which it [plays](Playbook::plays), stands after `moves` from the
    /// proof's position. An error comes with how many of them were followed.
    pub fn outlook(&self, side: Player, moves: &[Move]) -> Result<Outlook, (usize, Error)> {
        let side = self.sides[side.index()].as_ref().expect("the proof plays that side");
        lock(side).outlook(&self.shared, moves)
    }
}

impl Shared {
    fn top(&self) -> &Proof {
        &self.chapters.top.proof
    }

    fn is_checked(&self) -> bool {
        self.top().steps.count() <= MOST_CHECKED_STEPS
    }

    fn book<'a, const N: usize>(
        &'a self,
        checker: &'a mut Checker<N>,
        budget: &'a Budget,
    ) -> Book<'a, N> {
        let (rules, chapters) = (self.top().header.position.rules(), &self.chapters);
        checker.memory.turn_to(chapters.top.number);
        Book { rules, chapters, chapter: Arc::clone(&chapters.top), checker, budget }
    }

    fn error(&self, halt: Halt) -> Error {
        match (self.top().steps.check_whole(), halt) {
            (Err(error), _) => lost(error),
            (_, Halt::Flaw(flaw)) => invalid(flaw.to_string()),
            (_, Halt::Limit(error)) => error,
            (_, Halt::Busy | Halt::Pause) => unreachable!("they end within the checker's rounds"),
        }
    }
}

/// A [`Trail`] with sets of any width.
trait Side: Send {
    fn outlook(&mut self, shared: &Shared, moves: &[Move]) -> Result<Outlook, (usize, Error)>;
}

/// The last game that one side followed. The next mostly begins alike.
struct Trail<const N: usize> {
    checker: Checker<N>,
    limits: Limits,
    moves: Vec<Move>,
    /// At the start, and after each move.
    followers: Vec<Follower<N>>,
}

impl<const N: usize> Trail<N> {
    fn open(
        shared: &Shared,
        claim: Claim,
        budget: &Budget,
    ) -> Result<Option<Box<dyn Side>>, Error> {
        let proof = shared.top();
        let bytes = budget.bytes_for_results(proof.steps.bytes()) / proof.claims.len();
        let mut checker = Checker::<N>::new(bytes, budget);
        if shared.is_checked() {
            checker.check_claim(proof, claim, budget)?;
        }

        let first = Follower::new(&mut shared.book(&mut checker, budget), claim);
        let first = first.map_err(|halt| shared.error(halt))?;
        if first.steals() {
            return Ok(None);
        }
        let mut limits = Limits::default();
        (limits.memory_mib, limits.threads) = (budget.bytes >> 20, budget.threads);
        Ok(Some(Box::new(Trail { checker, limits, moves: Vec::new(), followers: vec![first] })))
    }

    fn follow(&mut self, shared: &Shared, moves: &[Move]) -> Checked<Outlook> {
        let budget = Budget::new(&self.limits);
        let mut book = shared.book(&mut self.checker, &budget);
        let common = self.moves.iter().zip(moves).take_while(|(one, other)| one == other).count();
        if common < moves.len() {
            self.moves.truncate(common);
            self.followers.truncate(common + 1);
        }
        for &mv in &moves[common..] {
            let mut follower = self.followers[self.moves.len()].clone();
            follower.play(&mut book, mv)?;
            self.moves.push(mv);
            self.followers.push(follower);
        }
        self.followers[moves.len()].outlook(&mut book)
    }
}

impl<const N: usize> Side for Trail<N> {
    fn outlook(&mut self, shared: &Shared, moves: &[Move]) -> Result<Outlook, (usize, Error)> {
        let outlook = self.follow(shared, moves);
        outlook.map_err(|halt| (self.moves.len().min(moves.len()), shared.error(halt)))
    }
}
