//! The length of a puzzle, its only move, its line and the trainer's replies, against plain minimax.

use super::Coverage;
use super::positions::{edge_cases, family, position_of, record};
use crate::naive::{Key, Naive, random_position, rules};
use inarow::puzzles::{Finder, Kind, Options, Puzzle, Reply, reply};
use inarow::{Cell, Game, Limits, Outcome, Player, Position, Record};
use std::collections::{BTreeSet, HashMap};

/// For the search that only chooses the positions to check.
const CHOOSING_NODES: u64 = 10_000;

/// Both sides try every stone on every cell.
struct Oracle {
    attacker: Player,
    known: HashMap<(Key, u32), bool>,
}

impl Oracle {
    /// Whether the attacker wins in so many `turns`, of which one in hand counts.
    fn wins(&mut self, board: &Naive, turns: u32) -> bool {
        let attacks = board.turn == self.attacker;
        if board.outcome != Outcome::Pending || attacks && turns == 0 {
            return board.outcome == Outcome::Win(self.attacker);
        } else if let Some(&known) = self.known.get(&(board.key(), turns)) {
            return known;
        }
        let left = turns - u32::from(attacks && board.left == 1);
        let mut wins = board.playable().into_iter().map(|cell| self.wins(&board.after(cell), left));
        let wins = if attacks { wins.any(|wins| wins) } else { wins.all(|wins| wins) };
        self.known.insert((board.key(), turns), wins);
        wins
    }

    fn length(&mut self, board: &Naive, most: u32) -> Option<u32> {
        (0..=most).find(|&turns| self.wins(board, turns))
    }

    /// Whether each stone of `line` keeps the length of the win, and the last one ends it.
    fn is_best_play(&mut self, board: &Naive, line: &[Cell], mut turns: u32) -> bool {
        let mut board = board.clone();
        for &cell in line {
            if self.length(&board, turns) != Some(turns) || !board.playable().contains(&cell) {
                return false;
            }
            turns -= u32::from(board.turn == self.attacker && board.left == 1);
            board.play(cell);
        }
        board.outcome == Outcome::Win(self.attacker)
    }
}

/// Each way to play out the turn, with the board after it.
fn turns(board: &Naive) -> Vec<(BTreeSet<Cell>, Naive)> {
    let mut all = Vec::new();
    for cell in board.playable() {
        let next = board.after(cell);
        let is_over = board.left == 1 || next.outcome != Outcome::Pending;
        for (mut stones, end) in if is_over { vec![(BTreeSet::new(), next)] } else { turns(&next) }
        {
            if stones.first().is_none_or(|&other| cell < other) {
                stones.insert(cell);
                all.push((stones, end));
            }
        }
    }
    all
}

fn puzzle_in(position: &Position, least: u32, most: u32, nodes: u64) -> Option<Puzzle> {
    let mut options = Options::default();
    (options.min_length, options.max_length) = (least, most);
    options.limits.nodes = Some(nodes);
    let mut finder = Finder::new(options).unwrap();
    finder.add(&Record::from(&Game::from(position.clone()))).unwrap();
    finder.puzzles().pop()
}

/// There must be a puzzle exactly if one turn wins soonest, in 2 to `most` turns. Returns that length.
fn check(board: &Naive, most: u32, coverage: &mut Coverage) -> Option<u32> {
    if board.outcome != Outcome::Pending || board.left != board.rules.stones_per_turn() {
        return None;
    }
    let context = record(board);
    let mut oracle = Oracle { attacker: board.turn, known: HashMap::new() };
    let found = puzzle_in(&position_of(board), 2, most, u64::MAX);
    coverage.note("no puzzle", found.is_none());
    let Some(length) = oracle.length(board, most).filter(|&length| length > 1) else {
        assert_eq!(found, None, "{context}");
        return None;
    };

    let mut winning = Vec::new();
    for (stones, next) in turns(board).into_iter().filter(|it| it.1.outcome == Outcome::Pending) {
        let rest = oracle.length(&next, length - 1);
        match reply(&position_of(&next), length - 1, &Limits::default()).unwrap() {
            Reply::Loses(line) => {
                assert!(oracle.is_best_play(&next, &line, rest.unwrap()), "{context} {stones:?}");
                winning.push(stones);
            }
            Reply::Refutes(defence) => {
                let end = defence.iter().fold(next, |board, &cell| board.after(cell));
                assert!(end.turn == board.turn || end.outcome != Outcome::Pending, "{context}");
                assert!(rest.is_none() && !oracle.wins(&end, length - 1), "{context} {stones:?}");
            }
            unknown => panic!("{unknown:?}"),
        }
    }

    coverage.note("a puzzle", winning.len() == 1);
    assert_eq!(found.is_some(), winning.len() == 1, "{context}");
    if let Some(puzzle) = found {
        assert_eq!(puzzle.length, length, "{context}");
        assert_eq!(BTreeSet::from_iter(puzzle.first_move().to_vec()), winning[0], "{context}");
        assert!(oracle.is_best_play(board, &puzzle.solution, length), "{context}");
        check_kind(board, &puzzle);
    }
    Some(length)
}

fn check_kind(board: &Naive, puzzle: &Puzzle) {
    assert_eq!(puzzle.kind == Kind::Exact, board.rules.has_gravity());
    if puzzle.kind != Kind::Exact && board.left == 1 {
        let mut oracle = super::one_stone::Oracle::default();
        let by_fours = oracle.wins_by_fours(board, Some(puzzle.length as usize - 1));
        assert_eq!(puzzle.kind == Kind::Vcf, by_fours, "{}", record(board));
        assert!(puzzle.kind != Kind::Vct || oracle.wins_by_threats(board), "{}", record(board));
    }
}

#[test]
fn puzzles_of_random_games_are_those_of_brute_force() {
    let mut random = fastrand::Rng::with_seed(41);
    for (spec, empties, most) in [
        ("tictactoe", 6, 7),
        ("4,4,3", 11, 4),
        ("5,5,4", 11, 4),
        ("connect4:5x5", 15, 5),
        ("connect4", 20, 4),
        ("5,5,4,2,1", 10, 3),
    ] {
        let mut coverage = Coverage::default();
        for round in 0..30 {
            let position = random_position(rules(spec), empties + round % 2, &mut random);
            check(&Naive::of(&position), most, &mut coverage);
        }
        coverage.require(1, spec);
    }
}

#[test]
fn puzzles_that_barely_hold_are_those_of_brute_force() {
    let mut random = fastrand::Rng::with_seed(42);
    for spec in ["6,6,4", "standard:8", "caro:8", "caro-overline:8", "renju:8"] {
        let mut coverage = Coverage::default();
        let is_forcing = |puzzle: Puzzle| puzzle.kind == Kind::Vcf;
        for by_fours in [true, false] {
            let is_wanted = |it: &Position| {
                puzzle_in(it, 3, 4, CHOOSING_NODES).map(is_forcing) == Some(by_fours)
            };
            for board in edge_cases(spec, 1, 12, &mut random, is_wanted) {
                check(&board, 4, &mut coverage);
            }
        }
        coverage.require(2, spec);
    }
}

#[test]
fn long_wins_with_two_stones_a_turn_are_those_of_brute_force() {
    let mut coverage = Coverage::default();
    for rows in [
        "OOOO.XXO XXOOX.OO XOOO...O OOOOX.OO XXOX..XX OO.XXX.. X.XOOOXO ...OOOXX",
        "OO.OOXXX X.X..O.X OOO.O.OX .XX.X.OO O.O.XOOX XXX.OOOO OXXXOOXO .OOOOXXO",
    ] {
        let mut board = Naive { left: 2, ..Naive::new(rules("connect6:8")) };
        let owner = |mark| [Player::A, Player::B].get("XO".find(mark)?).copied();
        board.cells = rows.replace(' ', "").chars().map(owner).collect();
        assert_eq!(check(&board, 3, &mut coverage), Some(3));
        check(&family(&board)[1], 3, &mut coverage);
    }
    coverage.require(2, "connect6:8");
}
