//! The fast board, the search for fours and the network in integers, each against a slow twin.

use super::board::Board;
use super::evaluator::{Evaluator, NAT};
use super::fours::Fours;
use super::graph::{Graph, NO_SLOT};
use super::head::{self, MOST_ERROR};
use super::moves::{self, Moves};
use super::network::{Kind, Network};
use super::patterns::Family;
use super::shapes::class;
use super::threat_counts::Urgency;
use super::training::layers::Layers;
use fastrand::Rng;
use inarow_base::portable::sigmoid;
use inarow_game::geometry::{Point, cell, point};
use inarow_game::prelude::*;
use inarow_game::{Cell, Move, Player, Position, Value, windows};
use inarow_network::Tape;
use inarow_search::{SolveOptions, Threats, solve};

const FIVES: &[&str] =
    &["freestyle:9", "standard:9", "renju:9", "caro:9", "caro-overline:9", "32,6,5", "6,32,5"];
const SIXES: &[&str] = &["connect6:9", "32,7,6,2,1", "7,32,6,2,2"];

/// Visits the positions of random games, with a board that has followed them and has taken back
/// a stone before each move. Nobody makes a row, so threats pile up.
fn each_position(
    specs: &[&str],
    games: usize,
    visit: impl FnMut(&Position, &mut Board, &mut Evaluator),
) {
    each_position_with(Kind::Odds, specs, games, visit);
}

fn each_position_with(
    kind: impl Fn(Family) -> Kind,
    specs: &[&str],
    games: usize,
    mut visit: impl FnMut(&Position, &mut Board, &mut Evaluator),
) {
    let mut random = Rng::with_seed(1);
    for spec in specs.iter().flat_map(|spec| std::iter::repeat_n(spec, games)) {
        let mut position = Position::new(spec.parse().unwrap());
        let mut board = Board::new(&position);
        let mut evaluator =
            Evaluator::new(Network::trained(kind(board.family())), &position.rules());
        while position.stones() < 56 {
            visit(&position, &mut board, &mut evaluator);

            let mut moves: Vec<Cell> = position.legal_moves().collect();
            moves.retain(|&cell| !position.wins_at(cell, position.mover()));
            let [tried, played] = [(); 2].map(|()| *random.choice(&moves).unwrap());
            board.play(point(tried));
            evaluator.evaluate(&board);
            board.undo();
            board.play(point(played));
            position = position.after(played);
        }
    }
}

fn can_make_five(position: &Position) -> bool {
    position.empty_cells().any(|cell| position.wins_at(cell, position.mover()))
}

fn passed(position: &Position) -> Position {
    let mut passed = position.clone();
    passed.play(Move::Pass).unwrap();
    passed
}

fn generated(board: &Board) -> Vec<Cell> {
    let mut moves = Moves::new();
    moves::generate(board, &mut moves);
    moves.iter().map(|&(point, _)| cell(point)).collect()
}

#[test]
fn fives_and_fouls_are_the_referees() {
    let mut false_double_threes = 0;
    each_position(&[FIVES, SIXES].concat(), 60, |position, board, _| {
        for cell in position.empty_cells() {
            let class = board.class(board.mover(), point(cell));
            let is_forbidden = position.is_forbidden(cell);
            assert_eq!(
                class == class::FIVE,
                position.wins_at(cell, position.mover()),
                "{position:?}"
            );
            assert_eq!(board.is_forbidden(point(cell)), is_forbidden, "{position:?} {cell:?}");
            false_double_threes += usize::from(class == class::SUSPECT && !is_forbidden);
        }
    });
    assert!(false_double_threes > 0);
}

#[test]
fn a_board_that_has_played_and_undone_is_as_a_fresh_one() {
    each_position(&[FIVES, SIXES].concat(), 2, |position, board, evaluator| {
        let fresh = Board::new(position);
        assert_eq!([fresh.key(), Board::key_of(position)], [board.key(); 2]);
        for side in 0..2 {
            assert_eq!(board.threat_counts(side), fresh.threat_counts(side));
            for point in position.rules().cells().map(point) {
                assert_eq!(board.class(side, point), fresh.class(side, point), "{position:?}");
            }
        }
        let afresh =
            Evaluator::new(Network::trained(Kind::Odds(board.family())), &position.rules())
                .evaluate(&fresh);
        assert_eq!(evaluator.evaluate(board), afresh, "{position:?}");
    });
}

#[test]
fn a_move_that_is_left_out_loses_to_the_threat() {
    let mut threats = [0; 2];
    each_position(FIVES, 8, |position, board, _| {
        let own = board.threat_counts(board.mover());
        let other = board.threat_counts(board.other());
        let faces_four = can_make_five(&passed(position));
        let faces_three = other.has_open_four() && !own.has_open_four();
        if can_make_five(position) || !(faces_four || faces_three) {
            return;
        }

        threats[usize::from(faces_four)] += 1;
        let generated = generated(board);
        for left_out in position.legal_moves().filter(|cell| !generated.contains(cell)) {
            let after = position.after(left_out);
            assert!(can_make_five(&after) || !faces_four && wins_by_fours(&after), "{after:?}");
        }
    });
    assert!(threats.iter().all(|&count| count > 50), "{threats:?}");
}

/// Whether the side to move could fill a window in this turn.
fn can_make_six(position: &Position) -> bool {
    let left = position.stones_left() as usize;
    windows::live(position, position.mover()).any(|empty| empty.count() <= left)
}

#[test]
fn in_connect6_a_turn_that_blocks_all_threats_starts_with_a_generated_move() {
    let mut cases = [0; 2];
    each_position(&SIXES[..1], 20, |position, board, _| {
        let urgency = moves::urgency(board);
        assert_eq!(matches!(urgency, Urgency::WinsIn(_)), can_make_six(position));
        if can_make_six(position) {
            return;
        }
        assert_eq!(urgency == Urgency::MustAnswer, can_make_six(&passed(position)));
        if urgency == Urgency::Free {
            return;
        }

        let live = windows::live(position, position.mover().other()).map(Vec::from_iter);
        let threats: Vec<Vec<Cell>> = live.filter(|empty| empty.len() <= 2).collect();
        let generated = generated(board);
        let mut used = Vec::new();
        for first in position.empty_cells() {
            let seconds = position.empty_cells().filter(|&it| !board.is_mid_turn() || it == first);
            for turn in seconds.map(|second| [first, second]) {
                if threats.iter().all(|threat| turn.iter().any(|cell| threat.contains(cell))) {
                    assert!(turn.iter().any(|cell| generated.contains(cell)), "{position:?}");
                    used.push(first);
                }
            }
        }
        assert!(generated.iter().all(|cell| used.contains(cell)), "{position:?}");
        cases[usize::from(generated.is_empty())] += 1;
    });
    assert!(cases.iter().all(|&count| count > 5), "{cases:?}");
}

#[test]
fn the_graph_has_the_live_windows_of_two_stones() {
    let mut graph = Graph::default();
    each_position(&[FIVES, SIXES].concat(), 1, |position, board, _| {
        for player in [Player::A, Player::B] {
            let live = windows::live(position, player).map(|empty| empty.map(point).collect());
            let mut slow: Vec<Vec<Point>> = live.collect();
            slow.retain(|empty| empty.len() + 2 <= position.rules().k() as usize);

            graph.fill(board, player.index());
            let points = |slots: &[u16]| {
                let slots = slots.iter().filter(|&&slot| slot != NO_SLOT);
                slots.map(|&slot| graph.points()[usize::from(slot) - 1]).collect()
            };
            let mut fast: Vec<Vec<Point>> =
                graph.links.iter().map(|it| points(&it.slots)).collect();
            slow.sort();
            fast.sort();
            assert_eq!(fast, slow, "{position:?}");
        }
    });
}

fn wins_by_fours(position: &Position) -> bool {
    let mut options = SolveOptions::default();
    options.threats = Some(Threats::Vcf);
    let budget = &inarow_base::budget::Budget::new(&options.limits);
    solve(position, &options, budget, || None, &mut None, inarow_search::Output::Nowhere)
        .unwrap()
        .value
        == Value::Win
}

#[test]
fn wins_by_fours_are_real_and_few_are_missed() {
    let mut found = 0;
    let mut missed = 0;
    each_position(FIVES, 30, |position, board, _| {
        let has_five = (0..2).any(|side| board.threat_counts(side).fives() > 0);
        if has_five || board.threat_counts(board.mover()).has_open_four() {
            return;
        }
        if Fours::default().win(board).is_some() {
            assert!(wins_by_fours(position), "{position:?}");
            found += 1;
        } else {
            missed += usize::from(wins_by_fours(position));
        }
    });
    assert!(found > 100 && missed * 4 < found, "{found} found, {missed} missed");
}

#[test]
fn each_network_in_integers_is_near_the_one_that_was_trained() {
    compare_with_the_tape(Kind::Odds(Family::Five), FIVES);
    compare_with_the_tape(Kind::Odds(Family::Six), SIXES);
    compare_with_the_tape(Kind::Ease, FIVES);
}

fn compare_with_the_tape(kind: Kind, specs: &[&str]) {
    // A logit of 0.3 in the odds, and of 0.1 in the ease, whose score is six times as steep.
    let most_error = if kind == Kind::Ease { 120 } else { 60 };
    let (mut errors, mut score_errors) = (Vec::new(), Vec::new());
    let tape = &mut Tape::new(&Network::trained(kind).weights);
    each_position_with(
        |_| kind,
        specs,
        1,
        |position, board, evaluator| {
            let layers = Layers::new(tape, board, position.empty_cells().map(point));
            let both =
                [(layers.full, evaluator.evaluate(board)), (layers.quick, evaluator.glance(board))];
            for (outputs, evaluation) in both {
                let (slow, fast) =
                    (head::score(outputs.odds.value, kind == Kind::Ease), evaluation.score);
                assert!((slow - fast).abs() < most_error, "{slow} {fast} {position:?}");
                score_errors.push((slow - fast).abs());
                let slow = sigmoid(outputs.error.value);
                assert!((slow - evaluation.error as f32 / MOST_ERROR).abs() < 0.15, "{position:?}");
            }

            assert!(
                (sigmoid(layers.full.draw.value) - evaluator.draw(board)).abs() < 0.1,
                "{position:?}"
            );

            let mut moves: Moves = position.empty_cells().map(|cell| (point(cell), 0)).collect();
            evaluator.rate(board, &mut moves);
            for (point, fast) in moves {
                let slow = layers.policy(tape, point).map_or(0.0, |logit| logit.value);
                let error = (slow - fast as f32 / NAT as f32).abs();
                assert!(error < 0.8 + 0.02 * slow.abs(), "{slow} {fast} {position:?}");
                errors.push(error);
            }
            tape.backward();
        },
    );
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    assert!(mean < 0.06, "{mean}");
    let mean = score_errors.iter().sum::<i32>() / score_errors.len() as i32;
    assert!(mean < most_error / 10, "{mean}");
}
