//! From yes-or-no questions to values, variations and certificates.
//!
//! The open questions take turns, with twice the nodes each round, so that a hard one never hides an
//! easy one. The table keeps what was solved, so little is done twice.

use crate::control::Control;
use crate::exact;
use crate::exact::{Answer, Job, Prover};
use crate::limits::Limits;
use crate::limits::LimitsExt;
use crate::question::{Solution, SolveOptions, Threats};
use crate::threat::{ThreatSearch, Win};
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Outcome, Player, Position, Value};
use inarow_proof::{Kind, Step, Steps};

const FIRST_ROUND: u64 = 512;
/// With more empty cells than this, threat search goes before each exact attempt.
const THREATS_ABOVE: u64 = 40;

/// What is known of one position.
pub struct Inquiry {
    pub position: Position,
    /// Whether A, and B, can force a win.
    answers: [Option<Answer>; 2],
    /// For each player: how many of the two threat searches have ended without a win.
    hunted: [u8; 2],
    /// The moves of a win by threats, if that is what was found.
    line: Option<Vec<Cell>>,
}

impl Inquiry {
    pub fn new(position: Position) -> Inquiry {
        let settled = |player| Answer {
            wins: position.outcome() == Outcome::Win(player),
            best: None,
            step: Step::END,
        };
        let answers =
            [Player::A, Player::B].map(|player| position.turn().is_none().then(|| settled(player)));
        Inquiry { position, answers, hunted: [0; 2], line: None }
    }

    /// Whether `player` can force a win, if that is known.
    pub fn wins(&self, player: Player) -> Option<bool> {
        let own = |player: Player| self.answers[player.index()].map(|answer| answer.wins);
        if own(player.other()) == Some(true) { Some(false) } else { own(player) }
    }

    /// The least and the most that `player` can get.
    pub fn bounds(&self, player: Player) -> (Value, Value) {
        let least = |player: Player| match (self.wins(player), self.wins(player.other())) {
            (Some(true), _) => Value::Win,
            (_, Some(false)) => Value::Draw,
            _ => Value::Loss,
        };
        (least(player), least(player.other()).opposite())
    }

    pub fn value(&self, player: Player) -> Value {
        let (least, most) = self.bounds(player);
        if least == most { least } else { Value::Unknown }
    }

    /// A move that gets the side to move its lower bound.
    pub fn best(&self) -> Option<Cell> {
        let mover = self.position.turn()?;
        let answer = self.answers[mover.index()]
            .filter(|answer| answer.wins)
            .or(self.answers[mover.other().index()])?;
        // An answer names no move where any will do.
        answer
            .best
            .filter(|&cell| self.position.is_legal(cell))
            .or_else(|| self.position.central_move())
    }
}

pub struct Solver {
    pub control: Control,
    steps: Steps,
    prover: Box<dyn Prover>,
    threads: usize,
    table_bytes: usize,
}

impl Solver {
    /// A solver for `root` and the positions that follow from it.
    pub fn new(root: &Position, limits: &Limits, proof: bool) -> Solver {
        let control = Control::new(limits);
        let (steps, table_bytes) = Steps::within(limits.bytes(), proof);
        Solver { control, steps, prover: exact::prover(root), threads: limits.threads, table_bytes }
    }

    /// Spends about `nodes` on whether `attacker` wins, unless that is known.
    pub fn ask(&mut self, inquiry: &mut Inquiry, attacker: Player, nodes: u64) {
        if inquiry.wins(attacker).is_some() {
            return;
        }
        let position = &inquiry.position;
        let empties = position.rules().area() - position.stones();
        if empties > THREATS_ABOVE
            && let hunted @ ..2 = inquiry.hunted[attacker.index()]
        {
            // An exact node takes about as long as 30 of threat search on 7×7, and 3,000 on 15×15, where it
            // is also less likely to achieve anything.
            self.control.allow(nodes.saturating_mul((empties / 16).pow(4).min(1 << 18)) / 16);
            let hunt = ThreatSearch {
                position,
                attacker,
                control: &self.control,
                steps: &self.steps,
                bytes: self.table_bytes / 4,
            };
            match if hunted == 0 {
                hunt.find_likely(Threats::Vct)
            } else {
                hunt.find_after_any_move()
            } {
                Ok(Some(Win { step, line })) => {
                    inquiry.answers[attacker.index()] =
                        Some(Answer { wins: true, best: line.first().copied(), step });
                    inquiry.line = Some(line);
                    return;
                }
                found => inquiry.hunted[attacker.index()] += u8::from(found.is_ok()),
            }
        }
        let job = Job {
            control: &self.control,
            steps: &self.steps,
            threads: self.threads,
            table_bytes: self.table_bytes / 4 * 3,
        };
        inquiry.answers[attacker.index()] =
            self.prover.attempt(&inquiry.position, attacker, nodes, &job).ok();
    }

    /// Works on whether `attacker` wins until that is known, time is up or a round exceeds `most` nodes.
    pub fn decide(&mut self, inquiry: &mut Inquiry, attacker: Player, most: u64) -> Option<bool> {
        let mut nodes = FIRST_ROUND;
        while inquiry.wins(attacker).is_none() && nodes <= most && !self.control.is_over() {
            self.ask(inquiry, attacker, nodes);
            nodes = nodes.saturating_mul(2);
        }
        inquiry.wins(attacker)
    }

    /// Spends about `nodes` on each open question. True once the value is known.
    pub fn advance(&mut self, inquiry: &mut Inquiry, nodes: u64) -> bool {
        let mover = inquiry.position.mover();
        // Strategy stealing: if B could win, A could play anywhere and then use B's strategy. A's
        // first stone can be any, so long as A has no win to lose.
        if Theorems::strategy_stealing(&inquiry.position) && inquiry.answers[1].is_none() {
            inquiry.answers[1] =
                Some(Answer { wins: false, best: None, step: self.steps.add(Kind::Steal, &[]) });
        }
        for attacker in [mover, mover.other()] {
            if nodes == FIRST_ROUND || !self.control.is_over() {
                self.ask(inquiry, attacker, nodes);
            }
        }
        inquiry.value(mover) != Value::Unknown
    }

    /// Works on all of `inquiries` until they are settled, time is up or a round exceeds `most` nodes.
    pub fn settle(&mut self, inquiries: &mut [Inquiry], most: u64) {
        let mut nodes = FIRST_ROUND;
        loop {
            let mut settled = true;
            for (index, inquiry) in inquiries.iter_mut().enumerate() {
                if index == 0 || !self.control.is_over() {
                    settled &= self.advance(inquiry, nodes);
                }
            }
            if settled || self.control.is_over() || nodes >= most {
                return;
            }
            nodes = nodes.saturating_mul(2);
        }
    }

    /// Follows best play from a solved position, for as long as each move is quick to find.
    pub fn variation(&mut self, root: &Inquiry) -> Vec<Cell> {
        if let Some(line) = &root.line {
            return line.clone();
        }
        let mover = root.position.mover();
        let winner =
            [Player::A, Player::B].into_iter().find(|&player| root.wins(player) == Some(true));
        let (mut position, mut moves, mut next) = (root.position.clone(), Vec::new(), root.best());
        let quota = self.control.nodes() + self.control.nodes() / 16 + 4 * FIRST_ROUND;
        while let Some(cell) = next {
            moves.push(cell);
            let going = position.play(cell).is_ok()
                && root.value(mover) != Value::Unknown
                && !self.control.is_over();
            let Some(turn) = position
                .turn()
                .filter(|_| going && (winner.is_some() || self.control.nodes() < quota))
            else {
                break;
            };
            // In a draw, a move keeps the value if the other side still cannot win.
            let (mut inquiry, attacker) =
                (Inquiry::new(position.clone()), winner.unwrap_or(turn.other()));
            self.decide(
                &mut inquiry,
                attacker,
                if winner.is_some() { 16 * quota } else { quota / 16 + FIRST_ROUND },
            );
            if let Some(line) = inquiry.line {
                return [moves, line].concat();
            }
            next = inquiry.best();
        }
        moves
    }

    fn certificate(&self, root: &Inquiry) -> Option<String> {
        let decisive = root.answers.iter().flatten().any(|answer| answer.wins);
        let claims = [Player::A, Player::B]
            .into_iter()
            .zip(root.answers)
            .filter_map(|(player, answer)| Some((player, answer?)));
        let claims = claims
            .filter(|(_, answer)| answer.wins == decisive)
            .map(|(player, answer)| (player, answer.wins, answer.step));
        self.steps.write(
            &root.position,
            root.value(root.position.mover()),
            &claims.collect::<Vec<_>>(),
        )
    }
}

pub(super) fn solve(position: &Position, options: &SolveOptions) -> Solution {
    let (rules, turn) = (position.rules(), position.mover());
    let mut solver = Solver::new(position, &options.limits, options.proof);
    // Moves that are mirror images of each other share an inquiry.
    let keeps = |symmetry: &Symmetry| {
        options.all
            && rules
                .cells()
                .all(|cell| position.get(cell) == position.get(symmetry.apply(&rules, cell)))
    };
    let symmetries: Vec<Symmetry> = Symmetry::all(&rules).filter(keeps).collect();
    let first_image = |cell: Cell| {
        symmetries.iter().map(|symmetry| symmetry.apply(&rules, cell)).fold(cell, Cell::min)
    };
    let moves: Vec<Cell> = if options.all { position.legal_moves().collect() } else { Vec::new() };
    let distinct: Vec<Cell> =
        moves.iter().copied().filter(|&cell| first_image(cell) == cell).collect();
    let positions =
        std::iter::once(position.clone()).chain(distinct.iter().map(|&cell| position.after(cell)));
    let mut inquiries: Vec<Inquiry> = positions.map(Inquiry::new).collect();
    solver.settle(&mut inquiries, u64::MAX);

    let root = &inquiries[0];
    let option = |cell: Cell| {
        Some((cell, inquiries[1 + distinct.binary_search(&first_image(cell)).ok()?].value(turn)))
    };
    let (value, (at_least, at_most)) = (root.value(turn), root.bounds(turn));
    // Strategy stealing shows that A cannot lose, but not by which move.
    let variation = if value == Value::Unknown
        && (at_least == Value::Loss || Theorems::strategy_stealing(position))
    {
        Vec::new()
    } else {
        solver.variation(root)
    };
    let proof = (value != Value::Unknown).then(|| solver.certificate(root)).flatten();
    let (nodes, time) = (solver.control.nodes(), solver.control.started.elapsed());
    Solution {
        turn,
        value,
        at_least,
        at_most,
        variation,
        options: moves.into_iter().filter_map(option).collect(),
        proof,
        unique: None,
        nodes,
        time,
    }
}
