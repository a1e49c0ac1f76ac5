//! Checks the steps about positions, by playing them through the referee.

use crate::blocking::{Family, Set, minimal};
use crate::parse::Proof;
use crate::{Kind, Step, Token, invalid};
use hashbrown::{HashMap, HashSet};
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::theorems::Theorems;
use inarow_game::turn::Turn;
use inarow_game::{Cell, Error, Move, Outcome, Player, Position, Rules, Value, windows};

/// Why a proof fails, and at which step once that is known.
pub(super) struct Flaw(Option<Step>, String);

pub(super) fn require(holds: bool, why: &str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw(why)) }
}

pub(super) fn flaw(why: impl Into<String>) -> Flaw {
    Flaw(None, why.into())
}

impl Flaw {
    pub fn at(self, step: Step) -> Flaw {
        Flaw(self.0.or(Some(step).filter(|&step| step != Step::END)), self.1)
    }
}

pub(super) fn check(proof: &Proof) -> Result<(), Error> {
    let needed = match proof.value {
        Value::Win => vec![(proof.turn, true)],
        Value::Loss => vec![(proof.turn.other(), true)],
        _ => vec![(Player::A, false), (Player::B, false)],
    };
    if !proof.claims.iter().map(|&(player, wins, _)| (player, wins)).eq(needed) {
        return Err(invalid(format!(
            "the claims do not amount to a {} for {}",
            proof.value, proof.turn
        )));
    }
    match proof.position.rules().area() {
        ..=64 => Checker::<1>::run(proof),
        65..=256 => Checker::<4>::run(proof),
        _ => Checker::<16>::run(proof),
    }
    .map_err(|Flaw(step, why)| {
        invalid(step.map_or(format!("the claim fails: {why}"), |Step(number)| {
            format!("step {number} fails: {why}")
        }))
    })
}

pub(super) struct Checker<'a, const N: usize> {
    pub proof: &'a Proof,
    pub rules: Rules,
    position: Position,
    attacker: Player,
    /// Whether the claim is that the attacker wins, or that it cannot.
    wins: bool,
    /// Whether a default is being replayed.
    replaying: bool,
    /// Shared steps, with the exact states in which they held.
    held: HashSet<(Step, Turn, [Family<N>; 2])>,
    pub zones: HashMap<(Step, Family<N>), Set<N>>,
    /// Work left. A few shared steps can stand for a vast tree, which must not hang the checker.
    fuel: u64,
}

type Replies = Vec<(Cell, Step)>;

impl<const N: usize> Checker<'_, N> {
    fn run(proof: &Proof) -> Result<(), Flaw> {
        let rules = proof.position.rules();
        proof.claims.iter().try_for_each(|&(attacker, wins, step)| {
            let fuel = 64 * rules.area() * (proof.tokens.len() as u64 + 64);
            let (position, held, zones) = (proof.position.clone(), HashSet::new(), HashMap::new());
            Checker::<N> {
                proof,
                rules,
                position,
                attacker,
                wins,
                replaying: false,
                held,
                zones,
                fuel,
            }
            .holds(step)
            .map(drop)
        })
    }

    pub fn burn(&mut self) -> Result<(), Flaw> {
        self.fuel = self
            .fuel
            .checked_sub(1)
            .ok_or_else(|| flaw("steps are reused in more positions than the format allows"))?;
        Ok(())
    }

    fn lines(&self, player: Player) -> Family<N> {
        minimal(
            windows::live(&self.position, player)
                .map(|cells| cells.map(|cell| self.rules.index(cell)).collect())
                .collect(),
        )
    }

    /// All that the value depends on: under "k or more" the live lines, and otherwise the stones.
    fn state(&self) -> [Family<N>; 2] {
        [Player::A, Player::B].map(|player| match Theorems::of(&self.rules).lines_decide() {
            true => self.lines(player),
            false => vec![
                self.position
                    .stones_of(player)
                    .into_iter()
                    .map(|cell| self.rules.index(cell))
                    .collect(),
            ],
        })
    }

    /// Checks that `step` proves the claim here. Returns the zone of a defender that only blocks.
    fn holds(&mut self, step: Step) -> Result<Option<Set<N>>, Flaw> {
        self.burn()?;
        let Some(mover) = self.position.turn() else {
            let outcome = self.position.outcome();
            return ((outcome == Outcome::Win(self.attacker)) == self.wins)
                .then_some(None)
                .ok_or_else(|| flaw(format!("the game ends as {outcome}")));
        };
        let (kind, tokens, shared) =
            self.proof.step(step).ok_or_else(|| flaw("the game is not over"))?;
        let remembered =
            shared && !self.replaying && matches!(kind, Kind::Each | Kind::Four | Kind::Block);
        let key = remembered.then(|| (step, self.position.current_turn(), self.state()));
        if key.as_ref().is_some_and(|key| self.held.contains(key)) {
            return Ok(None);
        }
        let zone = self
            .apply(kind, tokens, (mover == self.attacker) == self.wins)
            .map_err(|flaw| flaw.at(step))?;
        self.held.extend(key);
        Ok(zone)
    }

    /// `proving` tells whether the side that the claim favours is to move.
    fn apply(
        &mut self,
        kind: Kind,
        tokens: &[Token],
        proving: bool,
    ) -> Result<Option<Set<N>>, Flaw> {
        match (kind, tokens, proving) {
            (Kind::Play, &[Token::Cell(cell), Token::Step(next)], true) => {
                self.after(cell, next).map(drop)
            }
            (Kind::Each, [listed @ .., Token::Step(default)], false) if listed.len() % 2 == 0 => {
                self.each(&replies(listed)?, Some(*default))
            }
            (Kind::Each, listed, false) => self.each(&replies(listed)?, None),
            (Kind::Four, [Token::Cell(point), listed @ ..], false) => {
                self.four(*point, &replies(listed)?)
            }
            (Kind::Block, listed, false) => self.block(&replies(listed)?),
            (Kind::Steal, [], _) => require(
                !self.wins
                    && self.attacker == Player::B
                    && Theorems::strategy_stealing(&self.position),
                "strategy stealing does not apply",
            ),
            (Kind::Breaker, &[Token::Step(next)], _) => self.breaker(None, next).map(drop),
            (Kind::Breaker, &[Token::Cell(cell), Token::Step(next)], true) => {
                return self.breaker(Some(cell), next).map(Some);
            }
            _ => Err(flaw("this step has the wrong form, or the wrong side is to move")),
        }
        .map(|()| None)
    }

    fn after(&mut self, cell: Cell, step: Step) -> Result<Option<Set<N>>, Flaw> {
        let before = self.position.state();
        self.position.play(cell).map_err(|error| flaw(error.to_string()))?;
        let zone = self.holds(step);
        self.position.undo(Move::Place(cell), before);
        zone.map_err(|Flaw(step, why)| {
            Flaw(
                step,
                if step.is_some() {
                    why
                } else {
                    format!("after {}, {why}", self.rules.name(cell))
                },
            )
        })
    }

    fn each(&mut self, listed: &Replies, default: Option<Step>) -> Result<(), Flaw> {
        require(!self.replaying, "a default must not lead to another `each`")?;
        let rules = self.rules;
        let mut open: Set<N> = self.position.empty_cells().map(|cell| rules.index(cell)).collect();
        let mut answered = Set::<N>::NONE;
        for &(cell, step) in listed {
            // A defender that wins within a zone does so whichever cell outside it was played.
            open &= self.after(cell, step)?.unwrap_or(open);
            answered.add(rules.index(cell));
        }
        open -= answered;
        if let Some(default) = default {
            self.replaying = true;
            let replayed =
                open.try_for_each(|index| self.after(rules.cell_at(index), default).map(drop));
            self.replaying = false;
            return replayed;
        }
        let state = self.state();
        for symmetry in self.symmetries(&state) {
            open -= self.image(symmetry, answered);
        }
        let settled =
            self.position.empty_cells().map(|cell| rules.index(cell)).collect::<Set<N>>() - open;
        for index in open {
            // A move is no better than one on all of its lines, for both sides, that has been met.
            let dominators = state
                .iter()
                .flatten()
                .filter(|line| line.has(index))
                .fold(settled, |common, &line| common & line);
            if !Theorems::of(&rules).lines_decide() || dominators.is_empty() {
                self.after(rules.cell_at(index), Step::END).map_err(|_| {
                    flaw(format!("the move {} is not answered", rules.name(rules.cell_at(index))))
                })?;
            }
        }
        Ok(())
    }

    /// The waiting side would win at `point`, so all but the moves that prevent that lose at once.
    fn four(&mut self, point: Cell, listed: &Replies) -> Result<(), Flaw> {
        let (position, mover) = (&self.position, self.position.mover());
        require(
            self.rules.stones_per_turn() == 1 && position.stones_left() == 1,
            "`four` needs one stone a turn",
        )?;
        require(
            position.get(point).is_none() && position.wins_at(point, mover.other()),
            "there is no threat to win at that point",
        )?;
        require(
            !position.empty_cells().any(|cell| position.wins_at(cell, mover)),
            "the side to move can win at once",
        )?;
        self.position.defences(point).into_iter().try_for_each(|cell| {
            self.after(
                cell,
                listed.iter().find(|reply| reply.0 == cell).map_or(Step::END, |reply| reply.1),
            )
            .map(drop)
        })
    }

    /// The waiting side would complete the listed cells next turn. So a stone of this turn must
    /// take one of them, and since the order within a turn does not matter, let that be the next.
    fn block(&mut self, listed: &Replies) -> Result<(), Flaw> {
        let (position, mover) = (&self.position, self.position.mover());
        require(Theorems::of(&self.rules).lines_decide(), "`block` needs a \"k or more\" rule")?;
        let is_listed = |cell: Cell| listed.iter().any(|reply| reply.0 == cell);
        let threat = windows::live(position, mover.other()).any(|mut cells| {
            cells.clone().count() as u32 <= self.rules.stones_per_turn() && cells.all(is_listed)
        });
        require(threat, "the listed cells complete no line")?;
        require(
            windows::live(position, mover)
                .all(|cells| cells.count() as u32 > position.stones_left()),
            "the side to move can win at once",
        )?;
        listed.iter().try_for_each(|&(cell, step)| self.after(cell, step).map(drop))
    }

    /// From here on the defender only blocks, first at `cell`.
    fn breaker(&mut self, cell: Option<Cell>, next: Step) -> Result<Set<N>, Flaw> {
        let mut lines = self.lines(self.attacker);
        require(
            !self.wins && !self.rules.has_fouls(self.attacker.other()),
            "blocking proves nothing here",
        )?;
        require(
            lines.is_empty()
                || self.rules.stones_per_turn() == 1 && self.position.stones_left() == 1,
            "blocking needs one stone a turn",
        )?;
        require(cell.is_none_or(|cell| self.position.get(cell).is_none()), "the cell is taken")?;
        let first: Set<N> = cell.into_iter().map(|cell| self.rules.index(cell)).collect();
        lines.retain(|line| !line.meets(first));
        Ok(self.stops(next, lines)? | first)
    }

    /// The symmetries of the board that map each family to itself.
    pub fn symmetries(&self, families: &[Family<N>]) -> Vec<Symmetry> {
        let keeps = |&symmetry: &Symmetry| {
            families.iter().all(|sets| {
                sets.iter().all(|&set| sets.binary_search(&self.image(symmetry, set)).is_ok())
            })
        };
        Symmetry::all(&self.rules).filter(keeps).collect()
    }

    pub fn image(&self, symmetry: Symmetry, set: Set<N>) -> Set<N> {
        set.map(|index| self.rules.index(symmetry.apply(&self.rules, self.rules.cell_at(index))))
            .collect()
    }
}

pub(super) fn replies(tokens: &[Token]) -> Result<Replies, Flaw> {
    let reply = |pair: &[Token]| match *pair {
        [Token::Cell(cell), Token::Step(step)] => Ok((cell, step)),
        _ => Err(flaw("expected cells, each followed by a step")),
    };
    tokens.chunks(2).map(reply).collect()
}
