//! From yes-or-no questions to values, variations and certificates.
//!
//! The solver asks of each player whether it can force a win. The open questions take turns, with
//! twice the nodes each round, so that a hard one never hides an easy one. The table keeps what was
//! solved, so little is done twice.

use crate::control::Control;
use crate::exact::{self, Answer, Prover, Resources};
use crate::limits::{Limits, LimitsExt};
use crate::output::Output;
use crate::question::Threats;
use crate::threat::{ThreatSearch, Win};
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Error, Outcome, Player, Position, Value};
use inarow_proof::{Certificate, Claim, Kind, Step, Steps};

/// The nodes for each question in the first round: enough to solve a tiny game outright.
const FIRST_ROUND: u64 = 512;

/// With more empty cells than this, threat search goes before each exact attempt. With fewer, the
/// exact search finds such wins soon enough by itself.
const THREATS_ABOVE: u64 = 40;

/// Threat search gets one part in this many of the memory, and the exact search the rest.
const MEMORY_PARTS: usize = 4;

/// Finding the variation of a draw may add one part in this many to the nodes of the solution. So
/// may the longest round for any one of its moves.
const DRAWN_VARIATION_PARTS: u64 = 16;
/// What it may add in any case, so that a tiny game is played out to its end.
const LEAST_VARIATION_NODES: u64 = 4 * FIRST_ROUND;
/// A win is worth showing to its end, so a move of it may take this many times the whole solution.
const WON_VARIATION_FACTOR: u64 = 16;

/// The threat search that a player has yet to finish. The cheaper comes first.
#[derive(Clone, Copy)]
enum ThreatStage {
    Likely,
    AfterAnyMove,
    Exhausted,
}

/// A position to solve, and what is proven about it so far.
pub struct Problem {
    position: Position,
    /// Whether A, and B, can force a win.
    answers: [Option<Answer>; 2],
    threat_stages: [ThreatStage; 2],
    /// The moves of a win by threats, if that is what was found.
    threat_line: Option<Vec<Cell>>,
}

impl Problem {
    /// A problem of which nothing is known, unless the game is over.
    pub fn new(position: Position) -> Problem {
        let answer = |player| match position.outcome() {
            Outcome::Pending => None,
            outcome => {
                Some(Answer { wins: outcome == Outcome::Win(player), best: None, step: Step::END })
            }
        };
        Problem {
            answers: [Player::A, Player::B].map(answer),
            threat_stages: [ThreatStage::Likely; 2],
            threat_line: None,
            position,
        }
    }

    /// Whether `player` can force a win, if that is known.
    pub fn wins(&self, player: Player) -> Option<bool> {
        match self.winner() {
            Some(winner) => Some(winner == player),
            None => self.answer(player).map(|answer| answer.wins),
        }
    }

    /// The least and the most that `player` can get.
    pub fn bounds(&self, player: Player) -> (Value, Value) {
        (self.lower_bound(player), self.lower_bound(player.other()).opposite())
    }

    /// The value for `player`, which is unknown until the bounds meet.
    pub fn value(&self, player: Player) -> Value {
        let (least, most) = self.bounds(player);
        if least == most { least } else { Value::Unknown }
    }

    /// A move that gets the side to move its lower bound.
    pub fn best(&self) -> Option<Cell> {
        let mover = self.position.turn()?;
        let attack = self.answer(mover).filter(|answer| answer.wins);
        let answer = attack.or(self.answer(mover.other()))?;

        // An answer names no move where any will do, and may name a foul where all moves lose.
        let named = answer.best.filter(|&cell| self.position.is_legal(cell));
        named.or_else(|| self.position.central_move())
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.value(self.position.mover()) != Value::Unknown
    }

    fn answer(&self, attacker: Player) -> Option<Answer> {
        self.answers[attacker.index()]
    }

    fn winner(&self) -> Option<Player> {
        let wins = |&player: &Player| self.answer(player).is_some_and(|answer| answer.wins);
        [Player::A, Player::B].into_iter().find(wins)
    }

    fn lower_bound(&self, player: Player) -> Value {
        if self.wins(player) == Some(true) {
            Value::Win
        } else if self.wins(player.other()) == Some(false) {
            Value::Draw
        } else {
            Value::Loss
        }
    }

    /// What a certificate must show: that the winner wins, or that neither player does.
    fn claims(&self) -> Vec<Claim> {
        let claim = |attacker| {
            self.answer(attacker).map(|Answer { wins, step, .. }| Claim { attacker, wins, step })
        };
        match self.winner() {
            Some(winner) => claim(winner).into_iter().collect(),
            None => [Player::A, Player::B].into_iter().filter_map(claim).collect(),
        }
    }
}

/// Solves a root position and those that follow from it, with one table for all.
pub struct Solver {
    /// The limits, and the count of nodes. It may be replaced between problems.
    pub control: Control,
    steps: Steps,
    prover: Box<dyn Prover>,
    threads: usize,
    /// The memory that the steps of a proof leave.
    bytes: usize,
}

impl Solver {
    /// A solver for `root`. With `proof`, it records the steps for a certificate.
    pub fn new(root: &Position, limits: &Limits, proof: bool) -> Solver {
        let control = Control::new(limits);
        let (steps, bytes) = Steps::within(limits.bytes(), proof);
        Solver { control, steps, prover: exact::prover(root), threads: limits.threads, bytes }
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
            if problem.wins(attacker).is_some() || self.control.is_over() {
                break;
            }
            self.attempt(problem, attacker, nodes);
        }
        problem.wins(attacker)
    }

    /// Works on all of `problems` until their values are known, a limit is reached, or a round has
    /// had `most_nodes`. However tight the limits, the first problem gets its first round.
    pub fn settle(&mut self, problems: &mut [Problem], most_nodes: u64) {
        for nodes in rounds() {
            for (index, problem) in problems.iter_mut().enumerate() {
                if index == 0 || !self.control.is_over() {
                    self.run_round(problem, nodes);
                }
            }

            let all_solved = problems.iter().all(Problem::is_solved);
            if all_solved || self.control.is_over() || nodes >= most_nodes {
                return;
            }
        }
    }

    /// Follows best play from `root`, for as long as each move is quick to find. While the value
    /// is unknown, it gives one move at most.
    pub fn variation(&mut self, root: &Problem) -> Vec<Cell> {
        if let Some(line) = &root.threat_line {
            return line.clone();
        }

        let spent = self.control.nodes();
        let quota = spent + spent / DRAWN_VARIATION_PARTS + LEAST_VARIATION_NODES;
        let mut position = root.position.clone();
        let mut moves = Vec::new();
        let mut next = root.best();

        while let Some(cell) = next {
            moves.push(cell);
            if position.play(cell).is_err() || !root.is_solved() || self.control.is_over() {
                break;
            }
            let Some(mover) = position.turn() else { break };

            let mut problem = Problem::new(position.clone());
            if let Some(winner) = root.winner() {
                self.decide(&mut problem, winner, WON_VARIATION_FACTOR * quota);
            } else if self.control.nodes() < quota {
                // In a draw, a move keeps the value if the other side still cannot win.
                let most_nodes = quota / DRAWN_VARIATION_PARTS + FIRST_ROUND;
                self.decide(&mut problem, mover.other(), most_nodes);
            }

            if let Some(line) = problem.threat_line {
                moves.extend(line);
                break;
            }
            next = problem.best();
        }
        moves
    }

    /// Writes the certificate of the value of `root`, if that is known. The tables make room for it.
    pub(crate) fn certify(self, root: &Problem, output: Output) -> Result<Option<String>, Error> {
        if !root.is_solved() {
            return Ok(None);
        }
        let Solver { steps, bytes, prover, .. } = self;
        drop(prover);

        let position = &root.position;
        let value = root.value(position.mover());
        output.write(&Certificate { position, value, claims: &root.claims(), steps: &steps }, bytes)
    }

    /// Spends about `nodes` on each open question of `problem`.
    fn run_round(&mut self, problem: &mut Problem, nodes: u64) {
        // If B could win, A could play anywhere and then follow B's strategy. Both cannot win.
        if Theorems::strategy_stealing(&problem.position) && problem.answer(Player::B).is_none() {
            let step = self.steps.add(Kind::Steal, &[]);
            problem.answers[Player::B.index()] = Some(Answer { wins: false, best: None, step });
        }

        let mover = problem.position.mover();
        for attacker in [mover, mover.other()] {
            let may_search = nodes == FIRST_ROUND || !self.control.is_over();
            if may_search && problem.wins(attacker).is_none() {
                self.attempt(problem, attacker, nodes);
            }
        }
    }

    /// Spends about `nodes` exact nodes, after some of threat search, on whether `attacker` wins.
    fn attempt(&mut self, problem: &mut Problem, attacker: Player, nodes: u64) {
        if let Some(Win { step, line }) = self.find_win_by_threats(problem, attacker, nodes) {
            let best = line.first().copied();
            problem.answers[attacker.index()] = Some(Answer { wins: true, best, step });
            problem.threat_line = Some(line);
            return;
        }

        let resources = Resources {
            control: &self.control,
            steps: &self.steps,
            threads: self.threads,
            bytes: self.bytes / MEMORY_PARTS * (MEMORY_PARTS - 1),
        };
        let answer = self.prover.attempt(&problem.position, attacker, nodes, &resources);
        problem.answers[attacker.index()] = answer.ok();
    }

    /// Runs the next stage of threat search. One that is cut short runs again in the next round.
    fn find_win_by_threats(
        &self,
        problem: &mut Problem,
        attacker: Player,
        exact_nodes: u64,
    ) -> Option<Win> {
        let position = &problem.position;
        let empty_cells = position.empty_count();
        if empty_cells <= THREATS_ABOVE || !Theorems::of(&position.rules()).local_threats() {
            return None;
        }

        self.control.allow(threat_nodes(exact_nodes, empty_cells));
        let search = ThreatSearch {
            position,
            attacker,
            control: &self.control,
            steps: &self.steps,
            bytes: self.bytes / MEMORY_PARTS,
        };
        let stage = &mut problem.threat_stages[attacker.index()];
        let (result, next_stage) = match stage {
            ThreatStage::Likely => (search.find_likely(Threats::Vct), ThreatStage::AfterAnyMove),
            ThreatStage::AfterAnyMove => (search.find_after_any_move(), ThreatStage::Exhausted),
            ThreatStage::Exhausted => return None,
        };

        let win = result.ok()?;
        *stage = next_stage;
        win
    }
}

/// The nodes of each round. They double, up to a last round without a limit.
fn rounds() -> impl Iterator<Item = u64> {
    let doubling = std::iter::successors(Some(FIRST_ROUND), |nodes| nodes.checked_mul(2));
    doubling.chain([u64::MAX])
}

/// The nodes of threat search that go with `exact_nodes`.
///
/// An exact node takes about as long as 30 of threat search on 7×7, and as 3,000 on 15×15, where it
/// is also less likely to achieve anything. So the ratio grows with the fourth power of the empty
/// cells: it is 1 at 32 of them, 5 on 7×7 and 2,400 on 15×15.
fn threat_nodes(exact_nodes: u64, empty_cells: u64) -> u64 {
    /// The empty cells are counted in units of this many, and the ratio in sixteenths.
    const UNIT: u64 = 16;
    /// The ratio stops growing at about 19×19, so that the exact search still gets its turns.
    const MOST_SIXTEENTHS: u64 = 1 << 18;

    let sixteenths = (empty_cells / UNIT).pow(4).min(MOST_SIXTEENTHS);
    exact_nodes.saturating_mul(sixteenths) / 16
}
