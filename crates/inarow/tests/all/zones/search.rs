//! The search for wins that need quiet moves agrees with minimax, whatever it is advised.

use super::prover::crowded_position;
use super::{FIVES, OTHERS};
use crate::naive::{Minimax, Naive, point, rules};
use fastrand::Rng;
use inarow::{Cell, Limits, Outcome, Player, Position, Rules, Value, verify};
use inarow_base::budget::{Budget, Meter};
use inarow_engine::EngineAdvisers;
use inarow_game::geometry::Point;
use inarow_search::Output;
use inarow_search::quiet::{Advice, Adviser, Advisers};
use inarow_search::solver::{Id, Question, Scope, Solver};

/// Enough for careless advice to try every move, while the engine would think long about each.
const FUTILE_WORK: u64 = 50_000;

/// Gives any move at any cost.
struct Careless(Rng);

impl Adviser for Careless {
    fn easiest(&mut self, _: &Position, moves: &[Point], _: Meter) -> Advice {
        Advice { point: moves[self.0.usize(..moves.len())], cost: (self.0.f32() * 16.0).exp() }
    }

    fn surest(&mut self, position: &Position, moves: &[Point], meter: Meter) -> Option<Advice> {
        Some(self.easiest(position, moves, meter))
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
    let turn = Some((board.turn, board.left));
    Position::setup(board.rules, &stones(Player::A), &stones(Player::B), turn).unwrap()
}

/// Runs the search, checks what it gives, and says whether the proof has a `threats` step.
fn check(
    board: &Naive,
    outcome: Outcome,
    attacker: Player,
    advisers: Box<dyn Advisers>,
    limits: &Limits,
) -> bool {
    let (position, mut minimax) = (position_of(board), Minimax::default());
    let won = Outcome::Win(attacker);
    let rows = board.rows().join("\n");
    let place = format!("{}, {} to move, a win of {attacker}\n{rows}", board.rules, board.turn);

    let budget = &Budget::new(limits);
    let mut solver = Solver::new(&position, Some(advisers), budget.bytes);
    solver.record_steps();
    let work = if outcome == won { u64::MAX } else { FUTILE_WORK };
    solver.answer(&[Question::win(Id::ROOT, attacker, Scope::Quiet).up_to(work)], budget);
    let wins = solver[Id::ROOT].wins(attacker) == Some(true);
    assert_eq!(wins, outcome == won, "{place}");
    if !wins {
        return false;
    }

    let mut played = board.clone();
    for cell in solver.variation(Id::ROOT, Scope::Quiet, budget) {
        played.play(cell);
        assert_eq!(minimax.outcome(&played), won, "{place}");
    }
    assert_eq!(played.outcome, won, "{place}");

    let claims = solver.claims(budget).unwrap().unwrap();
    let proof = solver.certify(&claims, Output::Text).unwrap().unwrap();
    let verified = verify(proof.as_bytes()).unwrap_or_else(|error| panic!("{error}: {place}"));
    let value = if attacker == board.turn { Value::Win } else { Value::Loss };
    assert_eq!((verified.position, verified.value), (position, value));
    proof.contains("\nthreats")
}

/// A position that the side to move loses, though it faces no four. Few random ones are such, and
/// none that minimax can judge where a turn has two stones: there any loss will do.
fn quiet_loss(rules: Rules, rng: &mut Rng) -> Naive {
    loop {
        let mut board = crowded_position(rules, rng);
        let (winner, stones) = (board.turn.other(), rules.stones_per_turn());
        board.left = rng.u32(1..=stones);
        let is_quiet = board.gaps(winner, 1).is_empty() && board.gaps(winner, 2).len() >= 3;
        let is_promising =
            (is_quiet || stones == 2) && board.gaps(board.turn, board.left as usize).is_empty();
        if is_promising && Minimax::default().outcome(&board) == Outcome::Win(winner) {
            return board;
        }
    }
}

/// The position before one of the last mover's stones, unless the game is over there.
fn earlier(board: &Naive, rng: &mut Rng) -> Option<Naive> {
    let mut earlier = board.clone();
    if board.left < board.rules.stones_per_turn() {
        earlier.left += 1;
    } else {
        (earlier.turn, earlier.left) = (board.turn.other(), 1);
    }
    let mut own = board.all();
    own.retain(|&at| board.at(point(at)) == Some(Some(earlier.turn)));
    earlier.set(point(rng.choice(own)?), None);
    (!earlier.has_line(earlier.turn)).then_some(earlier)
}

#[test]
fn the_search_agrees_with_minimax_on_good_advice_and_on_bad() {
    const ROUNDS: usize = 3;
    let mut rng = Rng::with_seed(1);
    for game in FIVES.into_iter().chain(OTHERS) {
        let mut with_threats = 0;
        for _ in 0..ROUNDS {
            let lost = quiet_loss(rules(game), &mut rng);
            let mut boards = vec![crowded_position(rules(game), &mut rng)];
            boards.extend((0..2).filter_map(|_| earlier(&lost, &mut rng)));
            boards.push(lost);

            for board in &boards {
                let mut limits = Limits::default();
                (limits.threads, limits.memory_mib) = (rng.usize(1..=2), [1, 64][rng.usize(..2)]);
                let outcome = Minimax::default().outcome(board);
                for attacker in [Player::A, Player::B] {
                    let all: [Box<dyn Advisers>; 2] =
                        [Box::new(EngineAdvisers::default()), Box::new(Careless(rng.fork()))];
                    for advisers in all {
                        with_threats +=
                            usize::from(check(board, outcome, attacker, advisers, &limits));
                    }
                }
            }
        }
        assert!(with_threats >= 2 * ROUNDS || rules(game).stones_per_turn() == 2, "{game}");
    }
}
