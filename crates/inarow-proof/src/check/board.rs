//! The position that a thread has reached. The referee decides what each stone does.

use super::family::{Family, Set, image, set_of};
use super::flaw::{Checked, flaw, require};
use super::lines::{Earlier, Lines, MOST_GAPS};
use crate::format::Claim;
use inarow_game::position::State;
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::theorems::Theorems;
use inarow_game::turn::Turn;
use inarow_game::{Cell, Move, Outcome, Player, Position, Rules, windows};

/// With the turn, all that the value of a position depends on: a family for A and one for B.
pub(crate) type Families<const N: usize> = [Family<N>; 2];

#[derive(Clone)]
pub(crate) struct Board<const N: usize> {
    pub rules: Rules,
    pub theorems: Theorems,
    pub claim: Claim,
    pub position: Position,
    /// Those of A and of B.
    pub stones: [Set<N>; 2],
    pub lines: Lines<N>,
    cells: Set<N>,
}

/// What it takes to undo a stone.
pub(crate) struct Placed {
    cell: Cell,
    state: State,
    lines: Earlier,
}

impl<const N: usize> Board<N> {
    pub fn new(position: &Position, claim: Claim) -> Self {
        let rules = position.rules();
        let stones_of = |player| position.stones_of(player).into_iter().map(|at| rules.index(at));
        Board {
            rules,
            theorems: Theorems::of(&rules),
            claim,
            position: position.clone(),
            stones: [Player::A, Player::B].map(|player| stones_of(player).collect()),
            lines: Lines::new(position, claim.prover().other()),
            cells: (0..rules.area() as usize).collect(),
        }
    }

    /// Fails unless a stone of the defender in each of the attacker's lines would show the claim.
    #[inline]
    pub fn require_blocking(&self) -> Checked {
        require(!self.claim.wins, "blocking proves nothing about a win")?;
        let may_block = self.theorems.blocking(self.claim.attacker.other());
        require(may_block, "blocking proves nothing for this defender under this rule")
    }

    #[inline(always)]
    pub fn empty_cells(&self) -> Set<N> {
        self.cells - self.stones[0] - self.stones[1]
    }

    /// The empty cells that can take a stone.
    #[inline]
    pub fn playable_cells(&self) -> Set<N> {
        if !self.rules.has_gravity() {
            return self.empty_cells();
        }
        let landings = (0..self.rules.cols()).filter_map(|col| self.position.landing(col));
        landings.map(|cell| self.rules.index(cell)).collect()
    }

    /// Whether `cell`, which is on the board, is empty.
    #[inline(always)]
    pub fn is_empty(&self, cell: Cell) -> bool {
        !self.stones.iter().any(|stones| stones.has(self.rules.index(cell)))
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.position.turn().is_none()
    }

    #[inline(always)]
    pub fn prover_moves(&self) -> bool {
        self.position.mover() == self.claim.prover()
    }

    /// Puts a stone of the side to move on `cell`, which must be empty.
    #[inline]
    pub fn place(&mut self, cell: Cell) -> Checked<Placed> {
        let state = self.position.state();
        self.position.play(cell).map_err(|error| flaw(error.to_string()))?;
        self.stones[state.turn.player.index()].add(self.rules.index(cell));
        Ok(Placed { cell, state, lines: self.lines.put(cell, state.turn.player) })
    }

    #[inline]
    pub fn undo(&mut self, Placed { cell, state, lines }: Placed) {
        self.position.undo(Move::Place(cell), state);
        self.stones[state.turn.player.index()].remove(self.rules.index(cell));
        self.lines.take(cell, state.turn.player, lines);
    }

    /// Gives up one stone of the side to move.
    pub fn pass(&mut self) -> State {
        let state = self.position.state();
        self.position.skip_stone();
        state
    }

    pub fn undo_pass(&mut self, state: State) {
        self.position.undo(Move::Pass, state);
    }

    /// Checks that the game, which is over, has ended as claimed.
    pub fn check_outcome(&self) -> Checked {
        let outcome = self.position.outcome();
        let attacker_has_won = outcome == Outcome::Win(self.claim.attacker);
        if attacker_has_won != self.claim.wins {
            return Err(flaw(format!("the game ends as {outcome}")));
        }
        Ok(())
    }

    /// Whether a stone on the empty `cell` ends the game as claimed.
    pub fn ends_as_claimed(&mut self, cell: Cell) -> Checked<bool> {
        let placed = self.place(cell)?;
        let ends = self.is_over() && self.check_outcome().is_ok();
        self.undo(placed);
        Ok(ends)
    }

    /// Whether this turn and all later ones have one stone, and a threat to win forces a defence.
    #[inline(always)]
    pub fn has_forced_defences(&self) -> bool {
        self.theorems.forced_defence() && self.position.stones_left() == 1
    }

    /// Whether a normal turn has two stones, this one no more, and their order does not matter.
    pub fn has_two_stones_a_turn(&self) -> bool {
        let has_two = self.rules.stones_per_turn() == 2 && self.position.stones_left() <= 2;
        has_two && self.theorems.lines_decide()
    }

    /// Checks that the doubter, which is to move, loses unless it takes one of `cells` in this turn.
    pub fn check_block(&mut self, cells: Set<N>) -> Checked {
        require(self.theorems.lines_decide(), "`block` needs a \"k or more\" rule")?;
        require(self.has_threat_within(cells), "the listed cells complete no line")?;

        let turn = self.position.current_turn();
        let doubter_wins = match usize::from(turn.left) {
            left @ ..MOST_GAPS => !self.lines.gaps(left)[0].is_empty(),
            _ => self.lines_within_reach(turn).next().is_some(),
        };
        require(!doubter_wins, "the side to move can win at once")
    }

    /// Whether the prover has a line within `cells` that a normal turn can fill.
    fn has_threat_within(&self, cells: Set<N>) -> bool {
        let (rules, k) = (&self.rules, self.rules.k() as i32);
        let empty = cells & self.empty_cells();
        let usable = empty | self.stones[self.claim.prover().index()];
        let is_threat = |cell: Cell, direction: usize, start: i32| {
            let mut window = (start..start + k).map(|steps| cell.step(direction, steps));
            let gaps = window.try_fold(0, |gaps, cell| {
                let place = rules.contains(cell).then(|| rules.index(cell))?;
                usable.has(place).then_some(gaps + u32::from(empty.has(place)))
            });
            gaps.is_some_and(|gaps| gaps <= rules.stones_per_turn())
        };
        empty.map(|place| rules.cell_at(place)).any(|cell| {
            (0..4).any(|direction| (1 - k..=0).any(|start| is_threat(cell, direction, start)))
        })
    }

    /// Checks that the doubter, which is to move, loses at `threat` unless it defends.
    #[inline(always)]
    pub fn check_four(&self, threat: Cell) -> Checked {
        require(self.theorems.local_threats(), "`four` proves nothing under this rule")?;
        require(self.has_forced_defences(), "`four` needs one stone a turn")?;

        let is_threat = self.is_empty(threat) && self.position.wins_at(threat, self.claim.prover());
        require(is_threat, "there is no threat to win at that point")?;
        require(!self.lines.doubter_can_win(), "the side to move can win at once")
    }

    /// The defences against a win at `threat`. Only closable lines have several, and need a list.
    #[inline(always)]
    pub fn defences(&self, threat: Cell) -> impl Iterator<Item = Cell> + use<N> {
        let all =
            if self.rules.has_closable_lines() { self.position.defences(threat) } else { vec![] };
        std::iter::once(threat).chain(all.into_iter().filter(move |&cell| cell != threat))
    }

    /// Whether lines decide, and the attacker has none.
    pub fn attacker_has_no_line(&self) -> bool {
        self.theorems.lines_decide() && self.lines_of(self.claim.attacker).next().is_none()
    }

    fn lines_of(&self, player: Player) -> impl Iterator<Item = Set<N>> {
        windows::live(&self.position, player).map(|cells| set_of(&self.rules, cells))
    }

    /// The lines that the side of `turn` has stones enough to fill in it.
    pub fn lines_within_reach(&self, turn: Turn) -> impl Iterator<Item = Set<N>> {
        self.lines_of(turn.player).filter(move |line| line.len() <= turn.left.into())
    }

    pub fn family(&self, player: Player) -> Family<N> {
        Family::minimal(self.lines_of(player).collect())
    }

    /// Each player's lines where those decide, and otherwise its stones, as a family of one set.
    pub fn families(&self) -> Families<N> {
        [Player::A, Player::B].map(|player| {
            if self.theorems.lines_decide() {
                self.family(player)
            } else {
                Family::minimal(vec![self.stones[player.index()]])
            }
        })
    }

    /// Where lines decide, a stone on no line is a pass, which is no better than any other move.
    pub fn cells_to_answer(&self, [a, b]: &Families<N>) -> Set<N> {
        if self.theorems.lines_decide() { a.cells() | b.cells() } else { self.empty_cells() }
    }

    /// The `candidates` that lie on all the lines through `place`, of both players. The prover may act
    /// as if one of those had been played, and swap the two cells from then on.
    pub fn dominators(&self, place: usize, candidates: Set<N>, [a, b]: &Families<N>) -> Set<N> {
        if self.theorems.lines_decide() {
            b.dominators(place, a.dominators(place, candidates))
        } else {
            Set::NONE
        }
    }

    /// The symmetries that keep each player's stones.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        Symmetry::all(&self.rules).filter(|&symmetry| {
            self.stones.iter().all(|&stones| image(&self.rules, symmetry, stones) == stones)
        })
    }
}
