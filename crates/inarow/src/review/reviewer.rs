//! Goes through a game backwards, and asks of each position who can force a win.

use super::findings::{Mistake, MistakeKind, Review};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Game, Move, Outcome, Player, Position};
use inarow_proof::Steps;
use inarow_search::control::Control;
use inarow_search::limits::LimitsExt;
use inarow_search::limits::check_size;
use inarow_search::solver::{Problem, Solver};
use inarow_search::threat::ThreatSearch;
use inarow_search::{Limits, Threats};
use std::time::Duration;

/// Positions with so few empty cells are solved exactly. A review asks many questions, so this is
/// where most take milliseconds, well below what one long search can do.
const EXACT_UP_TO: u64 = 36;
/// Few exact questions are hard, and they are the ones that matter.
const EXACT_TIME: Duration = Duration::from_secs(1);
/// Most wins by threats show within this, and most quiet positions use all of it.
const THREAT_TIME: Duration = Duration::from_millis(50);

/// Whether one player can force a win in one position.
#[derive(Clone)]
enum Chance {
    Wins(Vec<Cell>),
    Cannot,
    NoThreats,
    OutOfTime,
}

struct Reviewer<'a> {
    limits: &'a Limits,
    /// For the position at hand and the one after it: each player's chance, once it has been sought.
    before: [Option<Chance>; 2],
    after: [Option<Chance>; 2],
    /// Shared by the positions that are solved exactly.
    solver: Option<Solver>,
}

/// Finds the mistakes of a game on a board up to 32×32.
///
/// `limits.time` and `limits.nodes` are for each question about a move. Without either, the time is
/// 1 s where at most 36 cells are
/// empty, which are searched exactly, and 0.05 s elsewhere, where only threats are.
///
/// ```
/// use inarow::{Game, Limits, Rules, review};
///
/// let mut game = Game::new(Rules::default());
/// game.play((1, 1))?;
/// game.play((0, 1))?;
/// assert_eq!(review(&game, &Limits::default())?.mistakes[0].ply, 2);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn review(game: &Game, limits: &Limits) -> Result<Review, Error> {
    check_size(&game.position().rules())?;
    let mut earlier = game.clone();
    let mut root = game.clone();
    while empties(root.position()) < EXACT_UP_TO && root.undo().is_some() {}
    let solver = (empties(root.position()) <= EXACT_UP_TO)
        .then(|| Solver::new(root.position(), limits, false));
    let mut reviewer = Reviewer { limits, before: [None, None], after: [None, None], solver };
    let mut review = Review::default();
    let mut after = game.position().clone();
    let mover = after.mover();
    review.winner = [mover, mover.other()]
        .into_iter()
        .find(|&player| matches!(reviewer.chance(&after, player, true), Chance::Wins(_)));
    let mut unbroken = review.winner;
    review.won_from = unbroken.filter(|_| after.turn().is_some()).map(|_| game.moves().len() + 1);
    // Backwards, because a move to a won position wins.
    while let Some(played) = earlier.undo() {
        let (before, ply) = (earlier.position(), earlier.moves().len() + 1);
        if before.turn().is_some() {
            reviewer.judge(before, played, &after, ply, &mut review);
        }
        unbroken = unbroken
            .filter(|&winner| matches!(reviewer.chance(before, winner, false), Chance::Wins(_)));
        review.won_from = unbroken.map(|_| ply).or(review.won_from);
        (after, reviewer.after) = (before.clone(), std::mem::take(&mut reviewer.before));
    }
    review.mistakes.reverse();
    review.unresolved.reverse();
    Ok(review)
}

fn empties(position: &Position) -> u64 {
    position.rules().area() - position.stones()
}

impl Reviewer<'_> {
    fn judge(
        &mut self,
        before: &Position,
        played: Move,
        after: &Position,
        ply: usize,
        review: &mut Review,
    ) {
        let (player, opponent) = (before.mover(), before.mover().other());
        let mut note = |kind, variation, exact| {
            review.mistakes.push(Mistake { ply, player, kind, played, variation, exact })
        };
        if let (Some(Chance::Wins(line)), Move::Place(cell)) = (&self.after[player.index()], played)
        {
            self.before[player.index()] = Some(Chance::Wins([&[cell], &line[..]].concat()));
            return;
        }
        let (had, mut resolved) = (self.chance(before, player, false), true);
        // A foul is a mistake unless the game is shown to have been lost already.
        let fouled = after.outcome() == Outcome::Win(opponent);
        match self.chance(after, opponent, true) {
            Chance::Wins(line) => match self.chance(before, opponent, false) {
                Chance::Wins(_) => {}
                Chance::Cannot => note(MistakeKind::AllowedWin, line, true),
                Chance::NoThreats => note(MistakeKind::AllowedWin, line, false),
                Chance::OutOfTime if fouled => note(MistakeKind::AllowedWin, line, false),
                Chance::OutOfTime => resolved = false,
            },
            Chance::OutOfTime => resolved = false,
            _ => {}
        }
        match had {
            Chance::Wins(line) => match self.chance(after, player, true) {
                Chance::Wins(_) => {}
                Chance::Cannot => note(MistakeKind::MissedWin, line, true),
                Chance::NoThreats => note(MistakeKind::MissedWin, line, false),
                Chance::OutOfTime => resolved = false,
            },
            Chance::OutOfTime => resolved = false,
            _ => {}
        }
        let judged = resolved || review.mistakes.last().is_some_and(|mistake| mistake.ply == ply);
        review.unresolved.extend((!judged).then_some(ply));
    }

    /// The chance of `player` in `position`, which is the one after the move or the one before it.
    fn chance(&mut self, position: &Position, player: Player, is_after: bool) -> Chance {
        let known = if is_after { &self.after } else { &self.before };
        let chance = match known {
            _ if matches!(known[player.other().index()], Some(Chance::Wins(_))) => Chance::Cannot,
            _ => known[player.index()].clone().unwrap_or_else(|| self.search(position, player)),
        };
        (if is_after { &mut self.after } else { &mut self.before })[player.index()]
            .insert(chance)
            .clone()
    }

    fn search(&mut self, position: &Position, attacker: Player) -> Chance {
        if position.turn().is_none() {
            return if position.outcome() == Outcome::Win(attacker) {
                Chance::Wins(Vec::new())
            } else {
                Chance::Cannot
            };
        }
        let timed = |usual| Control::new(&self.limits.or_time(usual));
        if let Some(solver) = self.solver.as_mut().filter(|_| empties(position) <= EXACT_UP_TO) {
            solver.control = timed(EXACT_TIME);
            let mut problem = Problem::new(position.clone());
            return match solver.decide(&mut problem, attacker, u64::MAX) {
                Some(true) => Chance::Wins(solver.variation(&problem)),
                Some(false) => Chance::Cannot,
                None => Chance::OutOfTime,
            };
        }
        let (control, bytes) = (timed(THREAT_TIME), self.limits.bytes());
        match (ThreatSearch { position, attacker, control: &control, steps: &Steps::off(), bytes })
            .find_likely(Threats::Vct)
        {
            Ok(Some(win)) => Chance::Wins(win.line),
            Ok(None) => Chance::NoThreats,
            Err(_) => Chance::OutOfTime,
        }
    }
}
