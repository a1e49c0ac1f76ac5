//! The real game, in which both sides' lines count, for every rule and any number of stones a turn.
//!
//! Under "k or more" the live lines are the whole position, and an extra stone never hurts. Under the
//! other rules lines only bound what is possible, and the referee decides.

use super::breaker::{Effort, breaker_first, maker_first};
use super::lines::{Survey, cell_of};
use super::{Found, NO_MOVE, Worker, lines};
use crate::control::Stopped;
use crate::table::Key;
use inarow_base::accelerated;
use inarow_base::bits::Bits;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::turn::Turn;
use inarow_game::{Move, Outcome, Player};
use inarow_proof::{Kind, Step};

/// What a line of each length adds to its cells in the order of moves: the attacker's lines, and the
/// defender's as the attacker and the defender see them. Where blocking alone fails, threats come first.
const ATTACK_WEIGHTS: [u32; 8] = [0, 4096, 224, 128, 64, 32, 8, 4];
const GUARD_WEIGHTS: [u32; 8] = [0, 4096, 256, 64, 32, 16, 8, 4];
const COUNTER_WEIGHTS: [u32; 8] = [0, 4096, 512, 64, 32, 16, 8, 4];

type Lines<'a, const N: usize> = [&'a [Bits<N>]; 2];

/// Solves the unfinished position with these `lines` of A and B, `free` cells and `turn`.
pub(super) fn search<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: Lines<'_, N>,
    free: Bits<N>,
    turn: Turn,
) -> Result<Found<N>, Stopped> {
    accelerated!({
        worker.tick()?;
        let attacks = turn.player == worker.attacker;
        if let Some(cells) = worker.completion(lines[turn.player.index()], free, turn) {
            let step =
                cells.fold(Step::END, |next, cell| worker.link(Kind::Play, Some(cell), next));
            return Ok(plain(attacks, cells.last().unwrap_or(0), step));
        } else if lines[worker.attacker.index()].is_empty()
            && !worker.exact.rules.has_fouls(worker.attacker.other())
        {
            let safe = worker.close(Kind::Pairs, worker.tokens.len());
            return Ok(plain(false, NO_MOVE.into(), worker.link(Kind::Breaker, None, safe)));
        }
        let (key, before) = (worker.key(lines, turn), worker.meter.nodes);
        if let Some(entry) = worker.exact.table.get(key) {
            return Ok(Found::unpack(entry));
        }
        worker.path.push(key);
        let taken = worker.take_room(lines[0].len() + lines[1].len())?;
        let found = worker.expand(lines, free, turn, key)?;
        worker.room += taken;
        worker.path.pop();
        worker.exact.table.put(key, found.pack(), found.zone, worker.meter.nodes - before);
        Ok(found)
    })
}

fn plain<const N: usize>(wins: bool, best: usize, step: Step) -> Found<N> {
    Found { wins, zoned: false, zone: Bits::NONE, best: best as u16, step }
}

impl<const N: usize> Worker<'_, N> {
    /// The cells with which the side of `turn` would win in that turn.
    #[inline(always)]
    fn completion(&self, lines: &[Bits<N>], free: Bits<N>, turn: Turn) -> Option<Bits<N>> {
        let shortest = lines
            .iter()
            .copied()
            .filter(|line| line.len() <= turn.left.into())
            .min_by_key(Bits::len)?;
        if Theorems::of(&self.exact.rules).lines_decide() {
            return Some(shortest);
        }
        (lines::union(lines) & free)
            .find(|&cell| self.position.wins_at(self.exact.cells[cell], turn.player))
            .map(Bits::one)
    }

    fn stones(&self, player: Player) -> Bits<N> {
        (0..self.exact.cells.len())
            .filter(|&index| self.position.get(self.exact.cells[index]) == Some(player))
            .collect()
    }

    #[inline(always)]
    fn key(&self, lines: Lines<N>, turn: Turn) -> Key {
        let question = Key::of(
            &[u64::from(turn.left) << 2
                | (turn.player.index() << 1 | self.attacker.index()) as u64],
            3,
        );
        match Theorems::of(&self.exact.rules).lines_decide() {
            true => question.plus(lines::key(lines[0], 1)).plus(lines::key(lines[1], 2)),
            false => question
                .plus(lines::key(&[self.stones(Player::A)], 1))
                .plus(lines::key(&[self.stones(Player::B)], 2)),
        }
    }

    /// Asks whether blocking alone stops the attacker. That needs one stone a turn, and a defender
    /// that may play anywhere. If not, the result hints at a good move.
    #[inline(always)]
    fn ask_breaker(&mut self, lines: &[Bits<N>], turn: Turn) -> Result<Option<Found<N>>, Stopped> {
        let rules = self.exact.rules;
        if rules.stones_per_turn() > 1 || turn.left > 1 || rules.has_fouls(self.attacker.other()) {
            return Ok(None);
        }
        let (found, first) = if turn.player == self.attacker {
            let mut copy = self.sets.pop().unwrap_or_default();
            copy.clear();
            copy.extend_from_slice(lines);
            let found = maker_first(self, &mut copy, Effort::Search)?;
            self.sets.push(copy);
            (found, None)
        } else {
            let found = breaker_first(self, lines)?;
            (Some(found), Some(found.best.into()))
        };
        Ok(found.map(|found| match found.wins {
            true => found,
            false => Found {
                zoned: first.is_some(),
                step: self.link(Kind::Breaker, first, found.step),
                ..found
            },
        }))
    }

    /// The moves that deal with `threat`, a line that the opponent would complete next turn.
    /// The stones of a turn can come in any order, so the one that blocks may as well be the first.
    fn blocks(&mut self, threat: Bits<N>, free: Bits<N>) -> Bits<N> {
        let Some(point) =
            threat.first().filter(|_| !Theorems::of(&self.exact.rules).lines_decide())
        else {
            return threat;
        };
        let defences = self.position.defences(self.exact.cells[point]);
        free.filter(|&cell| defences.contains(&self.exact.cells[cell])).collect()
    }

    #[inline(always)]
    fn expand(
        &mut self,
        lines: Lines<N>,
        free: Bits<N>,
        turn: Turn,
        key: Key,
    ) -> Result<Found<N>, Stopped> {
        let (rules, mover) = (self.exact.rules, turn.player);
        let (attacks, pure) = (mover == self.attacker, Theorems::of(&rules).lines_decide());
        let threat =
            self.completion(lines[mover.other().index()], free, Turn::whole(&rules, mover.other()));
        let hint = if attacks && threat.is_some() {
            None
        } else {
            self.ask_breaker(lines[self.attacker.index()], turn)?
        };
        if let Some(found) = hint.filter(|found| !found.wins) {
            return Ok(found);
        }
        let (start, mut order) = (self.tokens.len(), self.orders.pop().unwrap_or_default());
        let mut symmetries = 0;
        if let Some(threat) = threat {
            order.clear();
            order.extend(self.blocks(threat, free).map(|cell| cell as u32));
            if !pure {
                threat.for_each(|cell| self.note_cell(cell));
            }
        } else {
            let mut survey = Survey::new();
            survey.add(lines[self.attacker.index()], &ATTACK_WEIGHTS);
            survey.add(
                lines[self.attacker.other().index()],
                if attacks { &GUARD_WEIGHTS } else { &COUNTER_WEIGHTS },
            );
            if let Some(hint) = hint.filter(|_| attacks) {
                survey.weight[hint.best.into()] += 100_000;
            }
            if pure {
                let cells = lines::union(lines[0]) | lines::union(lines[1]);
                survey.order_undominated(cells, &mut order);
                symmetries = self.symmetries(cells, &lines);
            } else {
                survey.order(free, &mut order);
            }
        }
        let (mut must, mut hardest) =
            (free, (0, order.last().map_or(NO_MOVE.into(), |&entry| cell_of(entry))));
        // Threads part ways only once a few moves have failed, so that all are likely to be needed. Behind
        // an attacker that blocking does not stop they stay together, as they split that search instead.
        let (mut met, settled) = (0, if attacks && hint.is_some() { usize::MAX } else { 3 });
        for patient in [true, false] {
            for cell in order.iter().rev().map(|&entry| cell_of(entry)) {
                let mark =
                    must.has(cell).then(|| self.busy.enter(key, cell, patient && met >= settled));
                let Some(_mark) = mark.flatten() else { continue };
                let before = self.meter.nodes;
                let found = self.after(lines, free, turn, cell)?;
                if found.wins == attacks {
                    self.tokens.truncate(start);
                    self.orders.push(order);
                    return Ok(plain(attacks, cell, self.link(Kind::Play, Some(cell), found.step)));
                }
                self.note_cell(cell);
                self.note_step(found.step);
                met += 1;
                hardest = hardest.max((self.meter.nodes - before, cell));
                must = inarow_base::bits::ones(symmetries)
                    .fold(must.without(cell), |must, symmetry| {
                        must - self.image(symmetry as usize, Bits::one(cell))
                    });
                if found.zoned && attacks && threat.is_none() {
                    must &= found.zone;
                }
            }
        }
        self.orders.push(order);
        let kind = match threat {
            Some(_) if pure => Kind::Block,
            Some(_) => Kind::Four,
            None => Kind::Each,
        };
        Ok(plain(!attacks, hardest.1, self.close(kind, start)))
    }

    /// Solves the position after the mover plays `cell`, which completes no line.
    #[inline(always)]
    fn after(
        &mut self,
        lines: Lines<N>,
        free: Bits<N>,
        turn: Turn,
        cell: usize,
    ) -> Result<Found<N>, Stopped> {
        let (rules, before, mv) =
            (self.exact.rules, self.position.state(), Move::Place(self.exact.cells[cell]));
        let refereed = !Theorems::of(&rules).lines_decide() && self.position.play(mv).is_ok();
        let found = match self.position.outcome() {
            Outcome::Pending => {
                let mut next = lines.map(|lines| {
                    let mut copy = self.sets.pop().unwrap_or_default();
                    copy.clear();
                    copy.extend_from_slice(lines);
                    copy
                });
                if refereed {
                    // A line of k stones may not have won, and then the lines that contained it count again.
                    next = [Player::A, Player::B]
                        .map(|player| self.exact.live_lines(&self.position, player));
                } else {
                    lines::take(&mut next[turn.player.index()], cell);
                    lines::block(&mut next[turn.player.other().index()], cell);
                }
                let found = search(
                    self,
                    [&next[0], &next[1]],
                    free.without(cell),
                    turn.after_stone(&rules),
                )?;
                self.sets.extend(next);
                found
            }
            outcome => plain(outcome == Outcome::Win(self.attacker), cell, Step::END),
        };
        if refereed {
            self.position.undo(mv, before);
        }
        Ok(found)
    }
}
