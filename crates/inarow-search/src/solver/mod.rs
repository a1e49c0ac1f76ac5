//! From yes-or-no questions to values, variations and certificates.
//!
//! The solver asks of each player whether it can force a win. The open questions take turns, with
//! twice the nodes each round, so that a hard one never hides an easy one. The table keeps what was
//! solved, so little is done twice. On a large board, each round first seeks a win by threats, and
//! then one with quiet moves.

mod problem;
mod schedule;

pub use problem::Problem;

use crate::checkpoint::Checkpoint;
use crate::control::{Control, Resources};
use crate::exact::{self, Answer, Prover};
use crate::limits::{Limits, LimitsExt};
use crate::output::Output;
use crate::question::Threats;
use crate::quiet::{Advisers, QuietSearch};
use crate::threat::ThreatSearch;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Error, Player, Position};
use inarow_proof::{Certificate, Kind, Steps};
use problem::ThreatStage;
use schedule::{Bytes, FIRST_ROUND, THREATS_ABOVE, rounds};
use std::path::Path;

/// Finding the variation of a draw may add one part in this many to the nodes of the solution. So
/// may the longest round for any one of its moves.
const DRAWN_VARIATION_PARTS: u64 = 16;
/// What it may add in any case, so that a tiny game is played out to its end.
const LEAST_VARIATION_NODES: u64 = 4 * FIRST_ROUND;
/// A win is worth showing to its end, so a move of it may take this many times the whole solution.
const WON_VARIATION_FACTOR: u64 = 16;

/// Solves a root position and those that follow from it, with one table for all.
pub struct Solver {
    means: Means,
    prover: Box<dyn Prover>,
    quiet: Option<QuietSearch>,
    bytes: Bytes,
}

/// What all searches use.
struct Means {
    control: Control,
    steps: Steps,
    checkpoint: Option<Checkpoint>,
    threads: usize,
}

impl Means {
    fn resources(&self, bytes: usize) -> Resources<'_> {
        let Means { control, steps, checkpoint, threads } = self;
        Resources { control, steps, checkpoint: checkpoint.as_ref(), threads: *threads, bytes }
    }

    fn is_over(&self) -> bool {
        self.control.is_over() || self.checkpoint.as_ref().is_some_and(Checkpoint::has_failed)
    }

    fn save(&self, problem: &Problem) {
        if let Some((checkpoint, number)) = self.checkpoint.as_ref().zip(problem.number) {
            checkpoint.note_state(number, &problem.progress, &self.steps);
        }
    }
}

impl Solver {
    /// A solver for `root`. With `advisers` it also seeks wins that need quiet moves, and with `proof`
    /// it records the steps for a certificate.
    pub fn new(
        root: &Position,
        limits: &Limits,
        advisers: Option<Box<dyn Advisers>>,
        proof: bool,
    ) -> Solver {
        let control = Control::new(limits);
        let (steps, bytes) = Steps::within(limits.bytes(), proof);
        let has_zones =
            Theorems::of(&root.rules()).threat_zones() && root.rules().stones_per_turn() == 1;
        let quiet = advisers.filter(|_| has_zones).map(QuietSearch::new);
        Solver {
            means: Means { control, steps, checkpoint: None, threads: limits.threads },
            prover: exact::prover(root),
            bytes: Bytes::shared(bytes, root, quiet.is_some()),
            quiet,
        }
    }

    /// The limits, and the count of nodes.
    pub fn control(&self) -> &Control {
        &self.means.control
    }

    /// Starts the clock and the count of nodes again, with other limits.
    pub fn restart(&mut self, limits: &Limits) {
        self.means.control = Control::new(limits);
    }

    /// Takes up the work on `problems` that is saved at `path`, and from now on saves it there. The
    /// solver must be new, and record steps.
    pub(crate) fn resume(
        &mut self,
        path: &Path,
        question: String,
        problems: &mut [Problem],
    ) -> Result<(), Error> {
        let resources = self.means.resources(self.bytes.exact);
        let restore = |verdicts: &[_]| self.prover.restore(verdicts, &resources);
        let checkpoint = Checkpoint::open(path, question, resources.steps, restore)?;
        for (number, problem) in problems.iter_mut().enumerate() {
            problem.number = Some(number);
            if let Some(progress) = checkpoint.state(number)? {
                problem.progress = progress;
            }
        }
        self.means.checkpoint = Some(checkpoint);
        Ok(())
    }

    /// Saves the last of the work, if there is a checkpoint.
    pub(crate) fn close_checkpoint(&mut self) -> Result<(), Error> {
        self.means
            .checkpoint
            .take()
            .map_or(Ok(()), |checkpoint| checkpoint.close(&self.means.steps))
    }

    /// Works on whether `attacker` wins until that is known, a limit is reached, or a round would
    /// exceed `most_nodes`.
    pub fn decide(
        &mut self,
        problem: &mut Problem,
        attacker: Player,
        most_nodes: u64,
    ) -> Option<bool> {
        for nodes in rounds().take_while(|&nodes| nodes <= most_nodes) {
            if problem.wins(attacker).is_some() || self.means.is_over() {
                break;
            }
            self.run_round(problem, &[attacker], nodes);
        }
        problem.wins(attacker)
    }

    /// Works on all of `problems` until their values are known, a limit is reached, or a round has
    /// had `most_nodes`. However tight the limits, the first problem gets its first round.
    pub fn settle(&mut self, problems: &mut [Problem], most_nodes: u64) {
        for nodes in rounds() {
            for (index, problem) in problems.iter_mut().enumerate() {
                if index == 0 || !self.means.is_over() {
                    let mover = problem.position.mover();
                    self.steal_strategy(problem);
                    self.run_round(problem, &[mover, mover.other()], nodes);
                }
            }

            let all_solved = problems.iter().all(Problem::is_solved);
            if all_solved || self.means.is_over() || nodes >= most_nodes {
                return;
            }
        }
    }

    /// Follows best play from `root`, for as long as each move is quick to find. While the value
    /// is unknown, it gives one move at most.
    pub fn variation(&mut self, root: &Problem) -> Vec<Cell> {
        if let Some(line) = &root.progress.winning_line {
            return line.clone();
        }

        let spent = self.control().nodes();
        let quota = spent + spent / DRAWN_VARIATION_PARTS + LEAST_VARIATION_NODES;
        let mut position = root.position.clone();
        let mut moves = Vec::new();
        let mut next = root.best();

        while let Some(cell) = next {
            moves.push(cell);
            if position.play(cell).is_err() || !root.is_solved() || self.means.is_over() {
                break;
            }
            let Some(mover) = position.turn() else { break };

            let mut problem = Problem::new(position.clone());
            if let Some(winner) = root.winner() {
                self.decide(&mut problem, winner, WON_VARIATION_FACTOR * quota);
            } else if self.control().nodes() < quota {
                // In a draw, a move keeps the value if the other side still cannot win.
                let most_nodes = quota / DRAWN_VARIATION_PARTS + FIRST_ROUND;
                self.decide(&mut problem, mover.other(), most_nodes);
            }

            if let Some(line) = problem.progress.winning_line {
                moves.extend(line);
                break;
            }
            next = problem.best();
        }
        moves
    }

    /// Writes the certificate of the value of `root`, if that is known. The tables make room for it.
    pub fn certify(self, root: &Problem, output: Output) -> Result<Option<String>, Error> {
        if !root.is_solved() {
            return Ok(None);
        }
        let Solver { means: Means { steps, .. }, bytes, prover, quiet } = self;
        drop((prover, quiet));

        let position = &root.position;
        let value = root.value(position.mover());
        let certificate = Certificate { position, value, claims: &root.claims(), steps: &steps };
        output.write(&certificate, bytes.exact + bytes.threats + bytes.quiet)
    }

    /// Gives the quiet search about `work` on a win of `attacker`, whatever the odds. Says whether it
    /// has one.
    pub fn pursue(&mut self, problem: &mut Problem, attacker: Player, work: u64) -> bool {
        let quiet = self.quiet.as_mut().filter(|_| problem.position.stones_left() == 1);
        let Some(quiet) = quiet else { return problem.wins(attacker) == Some(true) };
        let resources = self.means.resources(self.bytes.quiet);
        let end = quiet.work.saturating_add(work);

        while problem.wins(attacker).is_none() && quiet.work < end && !self.means.is_over() {
            let tree = &mut problem.progress.pursuits[attacker.index()].tree;
            if tree.is_settled() {
                break;
            }
            let work = end - quiet.work;
            if let Some(win) = quiet.attempt(&problem.position, attacker, tree, work, &resources) {
                problem.record_win(attacker, win);
            }
            self.means.save(problem);
        }
        problem.wins(attacker) == Some(true)
    }

    /// Spends about `nodes` exact nodes on the question of each of `attackers` that is open, after
    /// the searches for their wins.
    fn run_round(&mut self, problem: &mut Problem, attackers: &[Player], nodes: u64) {
        let is_due = |solver: &Solver, problem: &Problem, attacker| {
            (nodes == FIRST_ROUND || !solver.means.is_over()) && problem.wins(attacker).is_none()
        };
        let searches = [Solver::try_threats, Solver::try_quiet_moves, Solver::try_exactly];
        for search in searches {
            for &attacker in attackers {
                if is_due(self, problem, attacker) {
                    search(self, problem, attacker, nodes);
                    self.means.save(problem);
                }
            }
        }
    }

    /// The nodes of threat search for a round, if it has any, and whether the quiet search runs too.
    fn threat_nodes(&self, position: &Position, exact_nodes: u64) -> Option<(u64, bool)> {
        let nodes = schedule::threat_nodes(exact_nodes, position.empty_count());
        let is_advised = self.quiet.is_some() && schedule::is_advised(position, exact_nodes);
        let applies = Theorems::of(&position.rules()).local_threats();
        (applies && position.empty_count() > THREATS_ABOVE).then_some((nodes, is_advised))
    }

    /// Runs the next stage of threat search. One that is cut short runs again in the next round.
    fn try_threats(&mut self, problem: &mut Problem, attacker: Player, exact_nodes: u64) {
        let position = &problem.position;
        let Some((nodes, is_advised)) = self.threat_nodes(position, exact_nodes) else { return };
        let nodes = if is_advised { schedule::plain_threat_nodes(nodes) } else { nodes };
        let pursuit = &mut problem.progress.pursuits[attacker.index()];
        if nodes <= pursuit.failed_nodes {
            return;
        }

        let Means { control, steps, .. } = &self.means;
        control.describe(|| format!("seeking a win of {attacker} by threats"));
        control.allow(nodes);
        let search = ThreatSearch { position, attacker, control, steps, bytes: self.bytes.threats };
        let (result, next_stage) = match pursuit.stage {
            ThreatStage::Likely => (search.find_likely(Threats::Vct), ThreatStage::AfterAnyMove),
            ThreatStage::AfterAnyMove => (search.find_after_any_move(), ThreatStage::Exhausted),
            ThreatStage::Exhausted => return,
        };
        match result {
            Ok(Some(win)) => problem.record_win(attacker, win),
            Ok(None) => (pursuit.stage, pursuit.failed_nodes) = (next_stage, 0),
            Err(_) if control.is_over() => {}
            Err(_) => pursuit.failed_nodes = nodes,
        }
    }

    fn try_quiet_moves(&mut self, problem: &mut Problem, attacker: Player, exact_nodes: u64) {
        let position = &problem.position;
        let Some((nodes, true)) = self.threat_nodes(position, exact_nodes) else { return };
        let Some(quiet) = self.quiet.as_mut().filter(|_| !self.means.is_over()) else { return };

        let work = schedule::odds_work(nodes);
        let odds = match problem.odds {
            Some((odds, earlier_work)) if earlier_work >= work => odds,
            _ => quiet.odds(position, work, &self.means.resources(self.bytes.quiet)),
        };
        problem.odds = Some((odds, work));
        let odds = if attacker == position.mover() { odds } else { odds.recip() };
        let work = schedule::quiet_work(nodes, odds, position, attacker);
        self.pursue(problem, attacker, work);
    }

    fn try_exactly(&mut self, problem: &mut Problem, attacker: Player, nodes: u64) {
        self.means.control.describe(|| format!("searching exactly whether {attacker} wins"));
        let resources = self.means.resources(self.bytes.exact);
        let answer = self.prover.attempt(&problem.position, attacker, nodes, &resources);
        problem.progress.answers[attacker.index()] = answer.ok();
    }

    /// If B could win, A could play anywhere and then follow B's strategy. Both cannot win.
    fn steal_strategy(&self, problem: &mut Problem) {
        if Theorems::strategy_stealing(&problem.position) && problem.answer(Player::B).is_none() {
            let step = self.means.steps.add(Kind::Steal, &[]);
            let answer = Answer { wins: false, best: None, step };
            problem.progress.answers[Player::B.index()] = Some(answer);
        }
    }
}
