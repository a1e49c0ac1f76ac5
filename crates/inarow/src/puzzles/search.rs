//! The puzzles of one game, as questions to the solver.

use super::options::Options;
use super::puzzle::{Kind, Puzzle};
use inarow_base::budget::Budget;
use inarow_base::limits::LimitsExt;
use inarow_game::prelude::*;
use inarow_game::{Error, Game, Move, Outcome, Position};
use inarow_records::Record;
use inarow_search::solver::{Id, Question, Scope, ShortWin, Solver, Style, is_small};
use inarow_search::{Limits, check_size};

/// The nodes for each proof, unless the limits say otherwise.
const USUAL_NODES: u64 = 3_000_000;
/// A first look at a position gets one part in this many of those, and the search for a win by
/// threats that is short enough gets one in the second.
const GLANCE_PARTS: u64 = 300;
const THREAT_PARTS: u64 = 4;

/// A puzzle, and what the rest of its game says about it.
#[derive(Clone, Debug)]
pub struct Found {
    pub puzzle: Puzzle,
    /// Whether the player won the game on the board.
    pub was_won: bool,
    /// How many puzzles of its game come before it in its group, once the finder has it.
    pub rank: u32,
}

#[derive(Default)]
pub struct Findings {
    /// In the order of play.
    pub found: Vec<Found>,
    /// The positions with a short win whose proofs reached a limit.
    pub unproven: u64,
}

/// The game gets all the memory of `options`.
pub fn search(record: &Record, options: &Options) -> Result<Findings, Error> {
    let game = record.game()?;
    let rules = game.position().rules();
    check_size(&rules)?;

    let mut examiner = Examiner::new(&game.start(), options);
    let mut findings = Findings::default();
    let is_alone = game.moves().is_empty();
    // From the end, where the wins are shortest and show where to look for longer ones.
    let mut later_lengths = [None; 2];
    for (moves, position) in whole_turns(&game).into_iter().rev() {
        let (mover, id) = (position.mover(), examiner.solver.add(position));
        let later = later_lengths[mover.index()].take();
        let Some(Bound { turns, is_proven }) = examiner.bound(id, later, is_alone) else {
            continue;
        };

        let verdict = examiner.prove(id, turns);
        let known = match examiner.solver[id].short_win() {
            Some(&ShortWin::Exactly { turns, .. }) => Some(turns),
            _ => is_proven.then_some(turns),
        };
        later_lengths[mover.index()] = known;
        match verdict {
            Some(true) => findings.found.extend(examiner.found(id, record, &game, moves)),
            Some(false) => {}
            None => findings.unproven += u64::from(known.is_some()),
        }
    }
    findings.found.reverse();
    mark_sequels(&mut findings.found, 2 * rules.stones_per_turn() as usize);
    Ok(findings)
}

/// Each position in which a whole turn is to be played, after so many moves.
fn whole_turns(game: &Game) -> Vec<(usize, Position)> {
    let positions =
        (0..=game.moves().len()).map(|moves| (moves, game.at(moves).position().clone()));
    positions.filter(|(_, it)| it.stones_left() == it.rules().stones_per_turn()).collect()
}

/// A `round` is the stones of one turn of each side.
fn mark_sequels(found: &mut [Found], round: usize) {
    for index in 0..found.len() {
        let (earlier, rest) = found.split_at_mut(index);
        let Puzzle { ply, length, .. } = rest[0].puzzle;
        rest[0].puzzle.sequel = earlier.iter().any(|Found { puzzle, .. }| {
            let rounds = (ply - puzzle.ply) / round;
            !puzzle.missed
                && (ply - puzzle.ply).is_multiple_of(round)
                && rounds as u32 + length <= puzzle.length
        });
    }
}

/// The most turns that are worth searching in a position.
struct Bound {
    turns: u32,
    /// Whether there is a win in so many.
    is_proven: bool,
}

struct Examiner<'a> {
    solver: Solver,
    options: &'a Options,
    /// Those of each proof.
    limits: Limits,
}

impl<'a> Examiner<'a> {
    fn new(start: &Position, options: &'a Options) -> Examiner<'a> {
        let mut limits = Limits::clone(&options.limits);
        if !limits.has_end() {
            limits.nodes = Some(USUAL_NODES);
        }
        let solver = Solver::new(start, None, Budget::new(&limits).bytes);
        Examiner { solver, options, limits }
    }

    /// Gives a question one part in `parts` of a proof's limits. Tells whether it was answered.
    fn ask(&mut self, question: Question, parts: u64) -> bool {
        let Limits { nodes, time, .. } = self.limits;
        let budget = Budget::new(&self.limits)
            .with_nodes(nodes.map(|nodes| nodes.div_ceil(parts)))
            .with_time(time.map(|time| time / parts as u32));
        if !budget.is_over() {
            self.solver.answer(&[question], &budget);
        }
        self.solver.is_answered(&question)
    }

    /// To rule out every quiet win takes too long on a large board. So there a position needs a win by
    /// threats, or else one of `later` turns in its player's next position, unless it `is_alone` in its record.
    fn bound(&mut self, id: Id, later: Option<u32>, is_alone: bool) -> Option<Bound> {
        let position = &self.solver[id].position;
        let (mover, most) = (position.mover(), self.options.max_length);
        let (is_small, has_gravity) = (is_small(position), position.rules().has_gravity());
        if !has_gravity {
            self.ask(Question::win(id, mover, Scope::Quick), GLANCE_PARTS);
        }
        let wins = self.solver[id].wins(mover);
        if wins == Some(false) {
            return None;
        } else if is_small {
            return Some(Bound { turns: most, is_proven: false });
        }

        if wins == Some(true) {
            self.ask(Question::length(id, mover, most, Style::Threats), THREAT_PARTS);
        }
        match self.solver[id].short_win() {
            Some(&ShortWin::AtMost(turns)) => Some(Bound { turns, is_proven: true }),
            _ if is_alone => Some(Bound { turns: most, is_proven: false }),
            _ => Some(Bound { turns: later.filter(|&later| later < most)? + 1, is_proven: false }),
        }
    }

    /// Whether it is a puzzle of at `most` so many turns. `None` if a limit came first.
    fn prove(&mut self, id: Id, most: u32) -> Option<bool> {
        let mover = self.solver[id].position.mover();
        self.ask(Question::length(id, mover, most, Style::Any), 1).then_some(())?;
        match self.solver[id].short_win() {
            Some(&ShortWin::Exactly { turns, .. }) if turns >= self.options.min_length => {
                self.ask(Question::only_move(id), 1);
                self.solver[id].is_unique
            }
            _ => Some(false),
        }
    }

    /// The puzzle that is proven after so many `moves` of `game`.
    fn found(&self, id: Id, record: &Record, game: &Game, moves: usize) -> Option<Found> {
        let position = self.solver[id].position.clone();
        let ShortWin::Exactly { turns, style, line } = self.solver[id].short_win()? else {
            return None;
        };
        let kind = match style {
            _ if position.rules().has_gravity() => Kind::Exact,
            Style::Fours => Kind::Vcf,
            Style::Threats => Kind::Vct,
            _ => Kind::Quiet,
        };
        // A pass ends the turn.
        let rest = game.moves()[moves..].split_inclusive(|&mv| mv == Move::Pass).next();
        let played = rest.unwrap_or_default().iter().take(position.stones_left() as usize);
        let was_won = game.position().outcome() == Outcome::Win(position.mover());
        let mut puzzle = Puzzle {
            solution: line.clone(),
            length: *turns,
            kind,
            played: played.copied().collect(),
            missed: false,
            sequel: false,
            source: record.source().into(),
            index: record.index(),
            id: record.id().map(String::from),
            ply: moves + 1,
            black: record.tag("black"),
            white: record.tag("white"),
            position,
        };
        let is_right = |mv: &Move| mv.cell().is_some_and(|it| puzzle.first_move().contains(&it));
        puzzle.missed = !puzzle.played.iter().all(is_right);
        Some(Found { puzzle, was_won, rank: 0 })
    }
}
