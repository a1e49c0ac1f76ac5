//! VCF, VCT and the shortest VCF, with one stone a turn.

use super::positions::{edge_cases, family, position_of, record, stored};
use super::{Coverage, first_moves, has_shortest, search, shortest, verdict};
use crate::naive::{DIRECTIONS, Key, Naive, along, point};
use inarow::{Cell, Outcome, Player, Threats};
use std::collections::{BTreeSet, HashMap};

/// Exhaustive search for one attacker, who is to move in every position that it is asked about.
#[derive(Default)]
pub struct Oracle {
    wins_by_fours: HashMap<(Key, Option<usize>), bool>,
    wins_by_threats: HashMap<Key, bool>,
}

/// The cells on which `player` would win, among the gaps of some lines.
fn winning_cells(board: &Naive, player: Player, gaps: Vec<Vec<Cell>>) -> Vec<Cell> {
    gaps.into_iter().flatten().filter(|&cell| board.wins_at(point(cell), player)).collect()
}

fn fives(board: &Naive, player: Player) -> Vec<Cell> {
    winning_cells(board, player, board.gaps(player, 1))
}

/// Every four is among these.
fn possible_fours(board: &Naive) -> BTreeSet<Cell> {
    board.gaps(board.turn, 2).into_iter().flatten().collect()
}

/// The empty cells that could matter to a line through `centre`. A stone elsewhere cannot stop it.
fn cells_in_line_with(board: &Naive, centre: Cell) -> BTreeSet<Cell> {
    let k = board.rules.k() as i32;
    let line = |direction| (-k..=k).map(move |steps| along(point(centre), direction, steps));
    let empty = DIRECTIONS.into_iter().flat_map(line).filter(|&at| board.at(at) == Some(None));
    empty.map(|(row, col)| Cell::new(row as u32, col as u32)).collect()
}

/// Whether the attacker has won after the defender's `reply`, or `goes_on_to_win`.
fn is_won_after(board: &Naive, reply: Cell, goes_on_to_win: impl FnOnce(&Naive) -> bool) -> bool {
    let answered = board.after(reply);
    match answered.outcome {
        Outcome::Pending => goes_on_to_win(&answered),
        outcome => outcome == Outcome::Win(board.turn.other()),
    }
}

impl Oracle {
    /// Whether there is a VCF of at most `most` fours, or with `None` of any length.
    pub fn wins_by_fours(&mut self, board: &Naive, most: Option<usize>) -> bool {
        let key = (board.key(), most);
        if let Some(&known) = self.wins_by_fours.get(&key) {
            return known;
        }
        let wins = !fives(board, board.turn).is_empty()
            || possible_fours(board).into_iter().any(|cell| self.four_wins(board, cell, most));
        self.wins_by_fours.insert(key, wins);
        wins
    }

    /// Whether `four` is a four, and starts such a VCF.
    fn four_wins(&mut self, board: &Naive, four: Cell, most: Option<usize>) -> bool {
        if most == Some(0) {
            return false;
        }
        let (attacker, defender) = (board.turn, board.turn.other());
        let mut next = board.after(four);
        let threats = winning_cells(&next, attacker, next.gaps_through(point(four), attacker, 1));
        if next.outcome != Outcome::Pending
            || threats.is_empty()
            || !fives(&next, defender).is_empty()
        {
            return false;
        }

        cells_in_line_with(&next, threats[0]).into_iter().all(|reply| {
            next.set(point(reply), Some(defender));
            let stands = |&five: &Cell| five != reply && next.wins_at(point(five), attacker);
            let is_ignored = threats.iter().any(stands);
            next.set(point(reply), None);
            is_ignored
                || is_won_after(&next, reply, |board| {
                    self.wins_by_fours(board, most.map(|most| most - 1))
                })
        })
    }

    /// The fours of the shortest VCF, and the moves that can start it.
    fn shortest_vcf(&mut self, board: &Naive) -> Option<(usize, BTreeSet<Cell>)> {
        if !self.wins_by_fours(board, None) {
            return None;
        }
        let fewest = (0..).find(|&most| self.wins_by_fours(board, Some(most)))?;
        if fewest == 0 {
            return Some((0, fives(board, board.turn).into_iter().collect()));
        }
        let mut firsts = possible_fours(board);
        firsts.retain(|&cell| self.four_wins(board, cell, Some(fewest)));
        Some((fewest, firsts))
    }

    /// Whether the attacker's last move, which led to `next`, was a threat. After a four, the VCF
    /// that would follow a pass is a single stone.
    fn is_threat(&mut self, next: &Naive) -> bool {
        self.wins_by_fours(&Naive { turn: next.turn.other(), ..next.clone() }, None)
    }

    pub fn wins_by_threats(&mut self, board: &Naive) -> bool {
        if let Some(&known) = self.wins_by_threats.get(&board.key()) {
            return known;
        }
        let wins = self.wins_by_fours(board, None)
            || board.empties().into_iter().any(|cell| self.threat_wins(board, cell));
        self.wins_by_threats.insert(board.key(), wins);
        wins
    }

    /// Every move that starts a win by such `threats`.
    fn first_moves(&mut self, board: &Naive, threats: Threats) -> Vec<Cell> {
        let has_five = !fives(board, board.turn).is_empty();
        let mut cells = board.empties();
        cells.retain(|&cell| match board.after(cell).outcome {
            Outcome::Pending if threats == Threats::Vct => self.threat_wins(board, cell),
            // A five point that is left standing makes any move a four.
            Outcome::Pending if has_five => {
                let next = board.after(cell);
                let fails = |reply| is_won_after(&next, reply, |it| self.wins_by_fours(it, None));
                !fives(&next, board.turn).is_empty() && next.empties().into_iter().all(fails)
            }
            Outcome::Pending => self.four_wins(board, cell, None),
            outcome => outcome == Outcome::Win(board.turn),
        });
        cells
    }

    fn threat_wins(&mut self, board: &Naive, cell: Cell) -> bool {
        let next = board.after(cell);
        if next.outcome != Outcome::Pending || !self.is_threat(&next) {
            return false;
        }
        let fails = |reply| is_won_after(&next, reply, |board| self.wins_by_threats(board));
        next.empties().into_iter().all(fails)
    }
}

/// Checks the verdict, length, first move and `unique` of the shortest VCF. Returns its fours and
/// whether it is unique.
pub fn check_shortest(board: &Naive) -> Option<(usize, bool)> {
    let found = shortest(&position_of(board));
    let expected = Oracle::default().shortest_vcf(board);
    assert_eq!(found.value, verdict(expected.is_some()), "{}", record(board));
    let unique = expected.as_ref().map(|(_, firsts)| firsts.len() == 1);
    assert_eq!(found.unique, unique, "{}", record(board));

    let (fewest, firsts) = expected?;
    assert_eq!(found.variation.len() / 2, fewest, "{}", record(board));
    assert!(firsts.contains(&found.variation[0]), "{}", record(board));
    Some((fewest, unique?))
}

#[test]
fn vct_wins_exactly_where_brute_force_does() {
    let mut founders = stored("barely-won.tsv");
    founders.retain(|(_, founder)| founder.rules.stones_per_turn() == 1);
    for founders in founders.chunk_by(|one, other| one.1.rules == other.1.rules) {
        let mut coverage = Coverage::default();
        for board in founders.iter().flat_map(|(_, founder)| family(founder)) {
            let mut oracle = Oracle::default();
            let wins = oracle.wins_by_threats(&board);
            let found = search(&position_of(&board), Threats::Vct);
            assert_eq!(found.value, verdict(wins), "{}", record(&board));

            coverage.note("a VCT but no VCF", wins && !oracle.wins_by_fours(&board, None));
            coverage.note("none, after many threats", !wins && oracle.wins_by_threats.len() > 20);
        }
        coverage.require(3, &founders[0].1.rules.to_string());
    }
}

#[test]
fn the_shortest_vcf_is_that_of_brute_force() {
    let mut random = fastrand::Rng::with_seed(31);
    for spec in ["6,6,4", "freestyle:8", "standard:8", "caro:8", "caro-overline:8", "renju:8"] {
        let mut coverage = Coverage::default();
        for (stones, unique) in [(1, false), (5, false), (5, true), (9, true)] {
            let is_wanted = |position: &_| has_shortest(position, stones, unique);
            for board in edge_cases(spec, 8, 16, &mut random, is_wanted) {
                let found = check_shortest(&board);
                coverage.note("none", found.is_none());
                coverage.note("at once", matches!(found, Some((0, _))));
                coverage.note("long and unique", matches!(found, Some((2.., true))));
                coverage.note("long and not unique", matches!(found, Some((2.., false))));
            }
        }
        coverage.require(5, spec);
    }
}

#[test]
fn the_first_moves_of_wins_by_threats_are_those_of_brute_force() {
    let mut random = fastrand::Rng::with_seed(32);
    let mut boards: Vec<Naive> = stored("barely-won.tsv").into_iter().map(|it| it.1).collect();
    boards.retain(|board| board.rules.stones_per_turn() == 1 && board.empties().len() <= 10);
    for spec in ["6,6,4", "standard:8", "caro:8", "renju:8"] {
        for stones in [1, 5] {
            let is_wanted = |position: &_| has_shortest(position, stones, false);
            boards.extend(edge_cases(spec, 2, 9, &mut random, is_wanted));
        }
    }

    let mut coverage = Coverage::default();
    for board in boards {
        let [by_fours, by_threats] = [Threats::Vcf, Threats::Vct].map(|threats| {
            let listed = first_moves(&position_of(&board), threats);
            let expected = Oracle::default().first_moves(&board, threats);
            assert_eq!(listed, expected, "{threats:?} {}", record(&board));
            listed.len()
        });
        coverage.note("several fours", by_fours > 1);
        coverage.note("a threat that is no four", by_threats > by_fours);
    }
    coverage.require(10, "first moves");
}
