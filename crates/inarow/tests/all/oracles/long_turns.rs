//! VCF, VCT and the shortest VCF, with several stones a turn.

use super::positions::{edge_cases, family, position_of, record, stored};
use super::{Coverage, first_moves, has_shortest, search, shortest, verdict};
use crate::naive::{Key, Naive, cells, rules};
use inarow::{Cell, Outcome, Player, Position, Threats};
use std::collections::HashMap;

/// What the attacker may still spend.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Allowance {
    /// Turns before the last; `None` for any number.
    turns: Option<u32>,
    /// Turns that leave a threat but are not forcing.
    unforcing: u32,
}

const VCF: Allowance = Allowance { turns: None, unforcing: 0 };
const VCT: Allowance = Allowance { turns: None, unforcing: 1 };

/// With more empty cells, it takes too long to settle every first stone.
const MOST_LISTED_CELLS: usize = 9;

/// Exhaustive search, in which both sides try every stone on every cell.
struct Oracle {
    attacker: Player,
    known: HashMap<(Key, Allowance), bool>,
}

/// Whether some `stones` cells meet all of `threats`.
fn can_block(threats: &[Vec<Cell>], stones: u32) -> bool {
    let blocks = |cell: &Cell| {
        let rest: Vec<_> = threats.iter().filter(|gaps| !gaps.contains(cell)).cloned().collect();
        can_block(&rest, stones - 1)
    };
    threats.is_empty() || stones > 0 && threats.iter().flatten().any(blocks)
}

/// Whether the side to move can complete a line this turn.
fn can_finish(board: &Naive) -> bool {
    !board.gaps(board.turn, board.left as usize).is_empty()
}

impl Oracle {
    fn new(board: &Naive) -> Oracle {
        Oracle { attacker: board.turn, known: HashMap::new() }
    }

    /// The gaps of the lines that the attacker could complete in a whole turn.
    fn threats(&self, board: &Naive) -> Vec<Vec<Cell>> {
        board.gaps(self.attacker, board.rules.stones_per_turn() as usize)
    }

    fn wins(&mut self, board: &Naive, allowance: Allowance) -> bool {
        if board.outcome != Outcome::Pending {
            return board.outcome == Outcome::Win(self.attacker);
        }
        let key = (board.key(), allowance);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }

        let mut cells = board.empties().into_iter();
        let wins = if can_finish(board) {
            board.turn == self.attacker
        } else if board.turn == self.attacker {
            allowance.turns != Some(0) && cells.any(|cell| self.stone_wins(board, cell, allowance))
        } else {
            !can_block(&self.threats(board), board.left)
                || cells.all(|cell| self.wins(&board.after(cell), allowance))
        };
        self.known.insert(key, wins);
        wins
    }

    /// Whether the attacker wins by a stone on `cell`. A turn is paid for at its last stone.
    fn stone_wins(&mut self, board: &Naive, cell: Cell, allowance: Allowance) -> bool {
        let next = board.after(cell);
        if next.outcome != Outcome::Pending || next.turn == self.attacker {
            return self.wins(&next, allowance);
        }

        let threats = self.threats(&next);
        if threats.is_empty() || allowance.turns == Some(0) {
            return false;
        }
        let is_forcing = !can_block(&threats, next.left - 1);
        let Some(unforcing) = allowance.unforcing.checked_sub(u32::from(!is_forcing)) else {
            return false;
        };
        self.wins(&next, Allowance { turns: allowance.turns.map(|turns| turns - 1), unforcing })
    }
}

/// Compares both searches with brute force, and returns whether there is a VCF and a VCT.
fn check_verdicts(board: &Naive) -> (bool, bool) {
    let mut oracle = Oracle::new(board);
    let by_fours = oracle.wins(board, VCF);
    let by_threats = by_fours || oracle.wins(board, VCT);
    for (threats, wins) in [(Threats::Vcf, by_fours), (Threats::Vct, by_threats)] {
        let found = search(&position_of(board), threats);
        assert_eq!(found.value, verdict(wins), "{threats:?} {}", record(board));
    }
    let is_quick = board.empties().len() <= MOST_LISTED_CELLS;
    for (threats, allowance) in
        [(Threats::Vcf, VCF), (Threats::Vct, VCT)].into_iter().filter(|_| is_quick)
    {
        let mut firsts = board.empties();
        firsts.retain(|&cell| oracle.stone_wins(board, cell, allowance));
        let listed = first_moves(&position_of(board), threats);
        assert_eq!(listed, firsts, "{threats:?} {}", record(board));
    }
    (by_fours, by_threats)
}

#[test]
fn vct_wins_exactly_where_brute_force_does() {
    let mut founders = stored("barely-won.tsv");
    founders.retain(|(_, founder)| founder.rules.stones_per_turn() > 1);
    let mut coverage = Coverage::default();
    for board in founders.iter().flat_map(|(_, founder)| family(founder)) {
        let (by_fours, by_threats) = check_verdicts(&board);
        coverage.note("a VCT but no VCF", by_threats && !by_fours);
        coverage.note("none", !by_threats);
    }
    coverage.require(4, "several stones a turn");
}

/// The turns that the attacker ends in `variation` before the one that wins.
fn turns_before_the_last(board: &Naive, variation: &[Cell]) -> u32 {
    let mut current = board.clone();
    let mut turns = 0;
    for &cell in variation {
        let ends_turn = current.turn == board.turn && current.left == 1;
        current.play(cell);
        turns += u32::from(ends_turn && current.outcome == Outcome::Pending);
    }
    assert_eq!(current.outcome, Outcome::Win(board.turn), "{}", record(board));
    turns
}

/// The fewest turns before the last that a VCF needs, and the stones that can start it.
fn shortest_vcf(board: &Naive) -> Option<(u32, Vec<Cell>)> {
    let mut oracle = Oracle::new(board);
    if !oracle.wins(board, VCF) {
        return None;
    }
    let within = |turns| Allowance { turns: Some(turns), ..VCF };
    let fewest = (0..).find(|&turns| oracle.wins(board, within(turns)))?;

    let mut firsts = board.empties();
    firsts.retain(|&cell| board.after(cell).outcome == Outcome::Win(board.turn));
    if firsts.is_empty() {
        firsts = board.empties();
        firsts.retain(|&cell| oracle.stone_wins(board, cell, within(fewest)));
    }
    Some((fewest, firsts))
}

/// Checks the verdict, length, first stone and `unique` of the shortest VCF. Returns its turns before
/// the last and whether it is unique.
fn check_shortest(board: &Naive) -> Option<(u32, bool)> {
    let found = shortest(&position_of(board));
    let expected = shortest_vcf(board);
    assert_eq!(found.value, verdict(expected.is_some()), "{}", record(board));
    let unique = expected.as_ref().map(|(_, firsts)| firsts.len() == 1);
    assert_eq!(found.unique, unique, "{}", record(board));

    let (turns, firsts) = expected?;
    assert_eq!(turns_before_the_last(board, &found.variation), turns, "{}", record(board));
    assert!(firsts.contains(&found.variation[0]), "{}", record(board));
    Some((turns, unique?))
}

#[test]
fn vcf_and_the_shortest_vcf_are_those_of_brute_force() {
    let mut random = fastrand::Rng::with_seed(34);
    let mut coverage = Coverage::default();
    for (spec, stones, unique) in [
        ("6,6,5,2,1", 1, false),
        ("6,6,5,2,1", 4, false),
        ("6,6,5,2,1", 8, false),
        ("6,6,5,2,1", 8, true),
        ("connect6:8", 4, false),
        ("connect6:8", 7, false),
        ("8,8,7,3,2", 6, false),
        ("7,7,5,1,3", 4, false),
    ] {
        let is_wanted = |position: &Position| {
            let most_stones = position.stones_left().max(position.rules().stones_per_turn());
            most_stones > 1 && has_shortest(position, stones, unique)
        };
        for board in edge_cases(spec, 6, 13, &mut random, is_wanted) {
            check_verdicts(&board);
            let found = check_shortest(&board);

            let is_last_stone = board.left == 1;
            coverage.note("none", found.is_none());
            coverage.note("in this turn", matches!(found, Some((0, _))));
            coverage.note("long and unique", matches!(found, Some((2.., true))));
            coverage.note("not unique", is_last_stone && matches!(found, Some((1.., false))));
            coverage.note("from several stones", !is_last_stone && matches!(found, Some((1.., _))));
        }
    }
    coverage.require(3, "several stones a turn");
}

#[test]
fn a_stone_that_only_blocks_can_be_part_of_a_forcing_turn() {
    let rules = rules("connect6:9");
    let a = cells(rules, "c5 d5 f5 e3 e4 e6");
    let b = cells(rules, "a1 b1 e1 f1");
    let position = Position::setup(rules, &a, &b, Some((Player::A, 2))).unwrap();
    assert_eq!(check_shortest(&Naive::of(&position)), Some((1, false)));
}
