//! The step `threats`: the checker's zones are those of the manual, and keep their promise.

mod definition;
mod prover;
mod search;

use crate::naive::{Minimax, Naive, cells, point, rules};
use crate::strategy::try_everything;
use definition::{Cells, Definition, MANUAL, Part, Win, is_foul, waiting, with_stones};
use fastrand::Rng;
use inarow::{Cell, Player, Rules, verify};
use prover::{Prover, crowded_position, random_side};
use std::collections::HashMap;

const FIVES: [&str; 5] = ["freestyle:8", "standard:8", "renju:8", "caro:8", "caro-overline:8"];
const OTHERS: [&str; 5] = ["3,4,3", "5,5,4", "4,9,4", "4,5,4,2,1", "connect6:7"];

/// Calls `test` with `count` won positions of each game, the winner to move, and a proof of each.
fn with_wins(seed: u64, count: usize, mut test: impl FnMut(&Naive, &Win, &mut Prover)) {
    let mut rng = Rng::with_seed(seed);
    for game in FIVES.into_iter().chain(OTHERS) {
        let mut found = 0;
        while found < count {
            let board = crowded_position(rules(game), &mut rng);
            let mut prover = Prover { minimax: Minimax::default(), rng: &mut rng };
            if prover.wins(&board, board.turn) {
                test(&board, &prover.attack(&board), &mut prover);
                found += 1;
            }
        }
    }
}

/// Wins of A that random positions seldom have.
fn rare_wins() -> [(Naive, Win); 5] {
    let board = |game, a: &str, b: &str| {
        let empty = Naive { left: rules(game).stones_per_turn(), ..Naive::new(rules(game)) };
        let with_a = with_stones(&empty, &cells(empty.rules, a), Player::A);
        with_stones(&with_a, &cells(empty.rules, b), Player::B)
    };
    let cell = |name| rules("freestyle").cell(name).unwrap();
    let play = |name, next| Win::Play(cell(name), Box::new(next));
    let open_four = |one, other| Win::Four(cell(one), vec![(cell(one), play(other, Win::Over))]);

    // With a1, a stone on g1 closes B's row.
    let a = "a1 c8 d8 e8 f8 c12 d12 e12 f12";
    let closing = vec![play("g1", open_four("b8", "g8")), play("g1", open_four("b12", "g12"))];
    let threats = Win::Threats(closing.clone(), vec![(cell("g1"), play("b8", Win::Over))]);
    let threes = vec![play("f8", open_four("b8", "g8")), play("f12", open_four("b12", "g12"))];

    // A lacks the cells in rows 5 and 6 of three columns. B's line of three is in an outer zone alone.
    let (in_a, in_c, in_e) = (["a5", "a6"], ["c5", "c6"], ["e5", "e6"]);
    let block = |line: [&'static str; 2], [one, other]: [&'static str; 2]| {
        Win::Block(line.map(|name| (cell(name), play(one, play(other, Win::Over)))).into())
    };
    let answers = [(in_a, in_c), (in_c, in_a)]
        .map(|(blocked, other)| blocked.map(|name| (cell(name), block(other, in_e))));
    let columns = "a1 a2 a3 a4 c1 c2 c3 c4 e1 e2";
    [
        (
            board("connect6:15", columns, "o1 o2 o3"),
            play("e3", play("e4", Win::Threats(vec![block(in_a, in_c)], answers.concat()))),
        ),
        (
            board("freestyle", "c8 d8 e8 c12 d12 e12", "a1 b1"),
            play("o15", Win::Threats(threes, vec![])),
        ),
        (board("caro", a, "b1 c1 d1 e1"), closing[0].clone()),
        (board("caro", a, "b1 c1 d1"), play("o15", threats)),
        // The three along row 8 is false, as i8 makes a five.
        (board("renju", "g8 j8 h7 h9 i9 i10 i11 i12", ""), play("h8", open_four("i8", "i13"))),
    ]
}

/// The steps of a certificate. Those that read the same are shared.
struct Steps {
    rules: Rules,
    text: String,
    numbers: HashMap<String, usize>,
}

impl Steps {
    fn add(&mut self, win: &Win) -> usize {
        let name = |cell: &Cell| self.rules.name(*cell);
        let (mut line, threats, answers) = match win {
            Win::Over => return 0,
            Win::Play(cell, next) => (format!("play {}", name(cell)), vec![&**next], &[][..]),
            Win::Four(threat, answers) => (format!("four {}", name(threat)), vec![], &answers[..]),
            Win::Block(answers) => ("block".into(), vec![], &answers[..]),
            Win::Threats(threats, answers) => {
                ("threats".into(), threats.iter().collect(), &answers[..])
            }
        };
        for threat in threats {
            line += &format!(" {}", self.add(threat));
        }
        for (cell, next) in answers {
            let next = self.add(next);
            line += &format!(" {} {next}", self.rules.name(*cell));
        }

        let number = self.numbers.len() + 1;
        *self.numbers.entry(line).or_insert_with_key(|line| {
            self.text += &format!("{line}\n");
            number
        })
    }
}

fn certificate(board: &Naive, prover: Player, win: &Win) -> String {
    let Naive { rules, turn, left, .. } = *board;
    let stones = |player| -> String {
        let own = board.all().into_iter().filter(|&at| board.at(point(at)) == Some(Some(player)));
        own.map(|cell| format!(" {}", rules.name(cell))).collect()
    };
    let (a, b) = (stones(Player::A), stones(Player::B));
    let value = if turn == prover { "win" } else { "loss" };

    let mut steps = Steps { rules, text: String::new(), numbers: HashMap::new() };
    let root = steps.add(win);
    let header =
        format!("inarow-proof 4\ngame {rules}\na{a}\nb{b}\nturn {turn} {left}\nvalue {value}");
    format!("{header}\n{}wins {prover} {root}\nend\n", steps.text)
}

/// The move that the checker misses in a `threats` step that has `threat` and lists `cells`.
fn unanswered(board: &Naive, threat: &Win, cells: &Cells) -> Option<Cell> {
    let answers = cells.iter().map(|&cell| (cell, Win::Over)).collect();
    let proof =
        certificate(&waiting(board), board.turn, &Win::Threats(vec![threat.clone()], answers));
    let error = verify(proof.as_bytes()).err()?.to_string();
    let (_, name) = error.strip_suffix(" is not answered")?.rsplit_once(' ')?;
    Some(board.rules.cell(name).unwrap())
}

fn is_symmetric(board: &Naive) -> bool {
    let (last_row, last_col) = (board.rules.rows() as i32 - 1, board.rules.cols() as i32 - 1);
    (1..8).any(|image| {
        board.all().into_iter().map(point).all(|(row, col)| {
            let down = if image & 1 == 0 { row } else { last_row - row };
            let right = if image & 2 == 0 { col } else { last_col - col };
            board.at((row, col))
                == board.at(if image & 4 == 0 { (down, right) } else { (right, down) })
        })
    })
}

#[test]
fn a_proof_that_leaves_any_part_out_of_a_zone_is_refused() {
    use Part::*;
    let mut untried = vec![
        WinningCell,
        EndsOfWin,
        InnerLinesOfWin,
        OuterLinesOfWin,
        PlayedCell,
        InnerShutLines,
        OuterShutLines,
        ApparentThrees,
        CellOfFour,
        EndsOfFour,
        InnerLinesOfFour,
        OuterLinesOfFour,
        CellsOfBlock,
        InnerLinesOfBlock,
        OuterLinesOfBlock,
        OuterZoneOfThreat,
        BoardAroundThreat,
        Foul,
    ];

    let mut try_forgeries = |board: &Naive, win: &Win| {
        let proof = certificate(board, board.turn, win);
        verify(proof.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{proof}"));

        let inner = &MANUAL.zones(win, board).inner & &Cells::from_iter(board.empties());
        assert_eq!(unanswered(board, win, &inner), None, "the zone is too large:\n{proof}");
        if is_symmetric(board) {
            return;
        }

        let needed: Cells =
            inner.iter().copied().filter(|&at| !is_foul(&waiting(board), at)).collect();
        for &cell in &needed {
            let missed = unanswered(board, win, &(&inner - &[cell].into()));
            assert_eq!(missed, Some(cell), "the zone is too small:\n{proof}");
        }
        untried.retain(|&part| {
            needed.is_subset(&Definition { without: Some(part) }.zones(win, board).inner)
        });
    };
    with_wins(1, 150, |board, win, _| try_forgeries(board, win));
    rare_wins().iter().for_each(|(board, win)| try_forgeries(board, win));
    assert_eq!(untried, [], "no zone had a cell from one of these parts alone");
}

/// Checks the promise of `win` and of all the steps within it, and counts the harmless sets.
fn check_promise(board: &Naive, side: Player, win: &Win, prover: &mut Prover) -> usize {
    let mut count = match win {
        Win::Over => return 0,
        Win::Play(cell, next) => check_promise(&board.after(*cell), side, next, prover),
        Win::Four(_, answers) | Win::Block(answers) | Win::Threats(_, answers) => (answers.iter())
            .map(|(cell, next)| check_promise(&board.after(*cell), side, next, prover))
            .sum(),
    };

    let zones = MANUAL.zones(win, board);
    let outside = &Cells::from_iter(board.empties()) - &zones.inner;
    for &one in &outside {
        for &other in outside.range(one..) {
            if one == other || !(zones.outer.contains(&one) && zones.outer.contains(&other)) {
                let crowded = with_stones(board, &[one, other], side.other());
                assert!(
                    !crowded.has_line(side.other()) && prover.wins(&crowded, side),
                    "{one} and {other} do harm:\n{}",
                    certificate(board, side, win)
                );
                count += 1;
            }
        }
    }
    count
}

#[test]
fn a_win_survives_stones_outside_its_zones() {
    let mut harmless_sets = 0;
    with_wins(2, 200, |board, win, prover| {
        harmless_sets += check_promise(board, board.turn, win, prover);
    });
    assert!(harmless_sets > 10_000, "{harmless_sets}");
}

#[test]
fn no_proof_verifies_in_a_like_position_that_is_not_won() {
    let (mut accepted, mut refused) = (0, 0);
    with_wins(3, 100, |board, win, prover| {
        // If it is still lost after a pass, the proof can start with `threats`.
        let (side, waiting) = (board.turn, waiting(board));
        let (board, win) = match prover.wins(&waiting, side) {
            true => (&waiting, &prover.meet_moves(&waiting)),
            false => (board, win),
        };

        for _ in 0..12 {
            let rng = &mut *prover.rng;
            let mut changed = board.clone();
            if board.rules.rows() == 8 && rng.bool() {
                let game = Naive::new(rules(rng.choice(FIVES).unwrap()));
                (changed.rules, changed.name) = (game.rules, game.name);
            }
            for _ in 0..rng.u8(1..=3) {
                let stone = Some(random_side(rng)).filter(|_| rng.u8(..4) != 0);
                changed.set(point(rng.choice(board.all()).unwrap()), stone);
            }

            let proof = certificate(&changed, side, win);
            if verify(proof.as_bytes()).is_err() {
                refused += 1;
            } else if !changed.has_line(side) {
                accepted += 1;
                let mut judge = Prover { minimax: Minimax::default(), rng };
                let is_won = !changed.has_line(side.other()) && judge.wins(&changed, side);
                assert!(is_won, "a false proof was accepted:\n{proof}");
            }
        }
    });
    assert!(accepted > 1000 && refused > 1000, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_random_proof_wins_against_every_defence() {
    let play = |board: &Naive, win: &Win| try_everything(&certificate(board, board.turn, win));
    with_wins(5, 30, |board, win, _| play(board, win));
}
