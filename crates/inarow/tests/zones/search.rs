//! The search for wins that need quiet moves agrees with minimax, whatever it is advised.

use crate::naive::{Minimax, Naive, point, rules};
use crate::prover::crowded_position;
use crate::{FIVES, OTHERS};
use fastrand::Rng;
use inarow::{Cell, Limits, Outcome, Player, Position, Rules, Value, verify};
use inarow_engine::EngineAdvisers;
use inarow_game::geometry::Point;
use inarow_search::Output;
use inarow_search::control::Meter;
use inarow_search::quiet::{Advice, Adviser, Advisers};
use inarow_search::solver::{Problem, Solver};

/// Gives any move at any cost.
struct Careless(Rng);

impl Adviser for Careless {
    fn best(&mut self, _: &Position, moves: &[Point], _: Meter) -> Advice {
        Advice { point: moves[self.0.usize(..moves.len())], cost: (self.0.f32() * 16.0).exp() }
    }

    fn sort(&mut self, _: &Position, moves: &mut [Point]) {
        self.0.shuffle(moves);
    }

    fn odds(&mut self, _: &Position, _: &[Point], _: Meter) -> f32 {
        1.0
    }
}

impl Advisers for Careless {
    fn lend(&mut self, _: Rules, threads: usize, _: u64, _: usize) -> Vec<Box<dyn Adviser + '_>> {
        (0..threads).map(|_| Box::new(Careless(self.0.fork())) as Box<dyn Adviser>).collect()
    }
}

fn position_of(board: &Naive) -> Position {
    let stones = |player| -> Vec<Cell> {
        board.all().into_iter().filter(|&at| board.at(point(at)) == Some(Some(player))).collect()
    };
    let turn = Some((board.turn, 1));
    Position::setup(board.rules, &stones(Player::A), &stones(Player::B), turn).unwrap()
}

/// Runs the search to its end, checks what it gives, and says whether the proof has a `threats` step.
fn check(board: &Naive, attacker: Player, advisers: Box<dyn Advisers>, limits: &Limits) -> bool {
    let (position, mut minimax) = (position_of(board), Minimax::default());
    let won = Outcome::Win(attacker);
    let rows = board.rows().join("\n");
    let place = format!("{}, {} to move, a win of {attacker}\n{rows}", board.rules, board.turn);

    let mut solver = Solver::new(&position, limits, Some(advisers), true);
    let mut problem = Problem::new(position.clone());
    let wins = solver.pursue(&mut problem, attacker, u64::MAX);
    assert_eq!(wins, minimax.outcome(board) == won, "{place}");
    if !wins {
        return false;
    }

    let mut played = board.clone();
    for cell in solver.variation(&problem) {
        played.play(cell);
        assert_eq!(minimax.outcome(&played), won, "{place}");
    }
    assert_eq!(played.outcome, won, "{place}");

    let proof = solver.certify(&problem, Output::Text).unwrap().unwrap();
    let verified = verify(proof.as_bytes()).unwrap_or_else(|error| panic!("{error}: {place}"));
    let value = if attacker == board.turn { Value::Win } else { Value::Loss };
    assert_eq!((verified.position, verified.value), (position, value));
    proof.contains("\nthreats")
}

fn agrees_with_minimax(seed: u64, count: usize, advisers: impl Fn(&mut Rng) -> Box<dyn Advisers>) {
    let mut rng = Rng::with_seed(seed);
    for game in FIVES.into_iter().chain(OTHERS) {
        let mut with_threats = 0;
        for _ in 0..count {
            let board = crowded_position(rules(game), &mut rng);
            let mut limits = Limits::default();
            (limits.threads, limits.memory_mib) = (rng.usize(1..=2), [1, 64][rng.usize(..2)]);
            for attacker in [Player::A, Player::B] {
                with_threats += usize::from(check(&board, attacker, advisers(&mut rng), &limits));
            }
        }
        assert!(with_threats > 0, "{game}");
    }
}

#[test]
fn with_the_engine() {
    agrees_with_minimax(1, 60, |_| Box::new(EngineAdvisers::default()));
}

#[test]
fn with_careless_advice() {
    agrees_with_minimax(2, 150, |rng| Box::new(Careless(rng.fork())));
}
