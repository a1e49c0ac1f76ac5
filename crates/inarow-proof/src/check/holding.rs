//! Checks the pairings for a defender that faces several stones a turn, or that has fouls.

use super::board::Board;
use super::family::{Set, set_of};
use super::flaw::{Checked, flaw, require, uncovered};
use crate::format::Token;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, windows};

/// `bundles C...`: no turn fills a bundle, and the defender takes a cell of each that is touched.
pub(super) fn check_bundles<const N: usize>(board: &Board<N>, tokens: &[Token]) -> Checked {
    let defender = board.claim.attacker.other();
    board.require_blocking()?;

    let (stones, turn) = (board.rules.stones_per_turn(), board.position.current_turn());
    require(turn.player == defender || u32::from(turn.left) <= stones, "the turn is too long")?;
    check_lines(board, tokens, stones as usize + 1).map(|_| ())
}

/// Checks that each line of the attacker holds one of the sets of `size` cells that `tokens` list.
/// Returns all the cells.
fn check_lines<const N: usize>(board: &Board<N>, tokens: &[Token], size: usize) -> Checked<Set<N>> {
    let cells_of =
        |tokens: &[Token]| set_of(&board.rules, tokens.iter().filter_map(|it| it.cell()));
    let listed: Set<N> = cells_of(tokens);
    require(listed.len() as usize == tokens.len(), "a cell is used twice")?;
    require(tokens.len().is_multiple_of(size), "the last bundle is too small")?;

    // A line has only empty cells, so a set with a stone serves none.
    let sets: Vec<Set<N>> = tokens.chunks(size).map(cells_of).collect();
    for line in windows::live(&board.position, board.claim.attacker) {
        let line = set_of(&board.rules, line);
        if !sets.iter().any(|set| set.within(line)) {
            return Err(uncovered(&board.rules, line, "pair or bundle"));
        }
    }
    Ok(listed)
}

/// `safe (C C)...`: A answers in pairs, opens them in order when it must move first, and never fouls.
/// The work is reported to `spend`, which may end the check.
pub(super) fn check_safe<const N: usize>(
    board: &Board<N>,
    tokens: &[Token],
    mut spend: impl FnMut(usize) -> Checked,
) -> Checked {
    let stops_b = !board.claim.wins && board.claim.attacker == Player::B;
    require(stops_b && board.theorems.foul_shapes(), "`safe` is for stopping B in Renju")?;
    let (listed, empty) = (check_lines(board, tokens, 2)?, board.empty_cells());
    require(listed.within(empty), "a listed cell is taken")?;
    require((empty - listed).len() <= 1, "more than one empty cell is in no pair")?;

    let places: Vec<usize> =
        tokens.iter().filter_map(|it| it.cell()).map(|it| board.rules.index(it)).collect();
    let plan = Plan { pairs: places.as_chunks().0, spare: empty - listed };
    let mut possible: Vec<Shape<N>> = Vec::new();
    for one in shapes(board) {
        spend(possible.len() + plan.pairs.len())?;
        if !plan.allows(one.taken, one.empty, one.taken) {
            continue;
        }
        let is_foul_with = |other: &Shape<N>| {
            let at = one.taken & other.taken;
            one.is_second_to(other)
                && !at.is_empty()
                && plan.allows(one.taken | other.taken, one.empty | other.empty, at)
        };
        if one.kind == Kind::Overline || possible.iter().any(is_foul_with) {
            let names: Vec<_> =
                one.taken.map(|it| board.rules.name(board.rules.cell_at(it))).collect();
            return Err(flaw(format!("the pairs may ask for a foul, with {}", names.join(" "))));
        }
        possible.push(one);
    }
    Ok(())
}

const FIVE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Three,
    /// With the place of its empty cell along its row.
    Four(usize),
    Overline,
}

/// Empty cells that A would have to take, and others that would have to stay empty.
struct Shape<const N: usize> {
    kind: Kind,
    direction: usize,
    taken: Set<N>,
    empty: Set<N>,
}

impl<const N: usize> Shape<N> {
    /// Whether they would count as two threes or two fours. One row has one three at most, and two
    /// ways to five that are five cells apart are one straight four.
    fn is_second_to(&self, other: &Shape<N>) -> bool {
        let cross = self.direction != other.direction;
        match (self.kind, other.kind) {
            (Kind::Three, Kind::Three) => cross,
            (Kind::Four(one), Kind::Four(other)) => {
                cross || ![0, FIVE].contains(&one.abs_diff(other))
            }
            _ => false,
        }
    }
}

fn shapes<const N: usize>(board: &Board<N>) -> Vec<Shape<N>> {
    let is_live =
        |cells: &&[Cell]| cells.iter().all(|&it| board.position.get(it) != Some(Player::B));
    let empty_of =
        |cells: &[Cell]| set_of(&board.rules, cells.iter().copied()) & board.empty_cells();

    let mut shapes = Vec::new();
    for line in windows::whole_lines(board.rules) {
        let cells: Vec<Cell> = line.cells().collect();
        let shape = |kind, all: Set<N>, empty| Shape {
            kind,
            direction: line.direction,
            taken: all - empty,
            empty,
        };
        for (start, five) in cells.windows(FIVE).enumerate().filter(|(_, five)| is_live(five)) {
            let gaps = (start..start + FIVE).filter(|&gap| board.is_empty(cells[gap]));
            shapes.extend(
                gaps.map(|gap| shape(Kind::Four(gap), empty_of(five), empty_of(&[cells[gap]]))),
            );
        }
        for six in cells.windows(FIVE + 1).filter(is_live) {
            let (all, ends) = (empty_of(six), empty_of(&[six[0], six[FIVE]]));
            shapes.push(shape(Kind::Overline, all, Set::NONE));
            let gaps = (all - ends).filter(|_| ends.len() == 2);
            shapes.extend(gaps.map(|gap| shape(Kind::Three, all, ends.with(gap))));
        }
    }
    shapes
}

/// A's strategy.
struct Plan<'a, const N: usize> {
    /// Each with the cell that A opens it at first.
    pairs: &'a [[usize; 2]],
    spare: Set<N>,
}

impl<const N: usize> Plan<'_, N> {
    /// Whether A may come to hold `taken` while `empty` is so, by a stone on one of the cells `at`.
    fn allows(&self, taken: Set<N>, empty: Set<N>, at: Set<N>) -> bool {
        let mut pairs = self.pairs.iter().map(|&[one, other]| Set::one(one).with(other));
        if taken.meets(empty | self.spare) || pairs.clone().any(|pair| pair.within(taken)) {
            return false;
        }
        // A's stone beside an empty mate is in the open pair.
        let half_filled = pairs.clone().filter(|pair| pair.meets(taken) && pair.meets(empty));
        let must_be_open = half_filled.fold(Set::NONE, |cells, pair| cells | pair);
        if must_be_open.is_empty() && !at.is_empty() {
            return true;
        }

        // Pairs are opened once B has the spare cell, each when all before it are filled.
        let mut filled = self.spare;
        !self.spare.is_empty()
            && self.pairs.iter().zip(&mut pairs).any(|(&[opened, left_to_b], pair)| {
                let arises = must_be_open.within(pair)
                    && !taken.has(left_to_b)
                    && !empty.meets(filled.with(opened))
                    && !at.within(filled);
                filled |= pair;
                arises
            })
    }
}
