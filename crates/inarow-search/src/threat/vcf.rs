//! Wins by continuous fours, with one stone a turn: a depth-first search that remembers its dead ends.

use super::board::{Board, FIVE, FOUR, THREE};
use super::clusters::Footprint;
use crate::control::{Meter, Stopped};
use crate::table::{Key, Table};
use inarow_base::accelerated;
use inarow_base::bits::Bits;
use inarow_game::geometry::{Point, Points, cell};
use inarow_game::{Cell, Player};
use inarow_proof::{Kind, Step, Steps, Token};

pub(super) const ANY_DEPTH: u32 = 1 << 16;

/// About how many dead ends stay in a core's cache.
const CACHED: u64 = 1 << 14;

/// The number of a [`Link`].
pub(super) type Plan = u32;

/// One move of a win, and what follows it.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub attack: Point,
    /// Each defence, the five point first, with the rest of the plan; with none if the defence is a
    /// foul. The winning stone has no defences.
    pub defences: [Option<(Point, Option<Plan>)>; 2],
}

pub(super) struct Fours<'a> {
    pub board: Board,
    pub attacker: Player,
    pub meter: Meter<'a>,
    pub links: Vec<Link>,
    /// The node count at which a search gives up as if it had failed.
    pub ceiling: u64,
    /// Whether a depth or a ceiling cut anything off.
    pub truncated: bool,
    /// If set, it gathers the moves that would open new fours somewhere in the search.
    pub near_misses: Option<Points>,
    pub footprint: Option<Box<Footprint>>,
    /// The most that the table of dead ends may grow to.
    pub bytes: usize,
    dead_ends: Table<0>,
    stored: u64,
    moves: Vec<u32>,
}

impl<'a> Fours<'a> {
    #[inline(always)]
    pub fn new(board: Board, attacker: Player, meter: Meter<'a>, bytes: usize) -> Fours<'a> {
        let (links, moves, dead_ends) =
            (Vec::with_capacity(16), Vec::with_capacity(64), Table::new(64));
        Fours {
            board,
            attacker,
            meter,
            links,
            ceiling: u64::MAX,
            truncated: false,
            near_misses: None,
            footprint: None,
            dead_ends,
            stored: 0,
            bytes,
            moves,
        }
    }

    pub fn forget(&mut self) {
        (self.dead_ends, self.stored) = (Table::new(64), 0);
    }

    /// A win in at most `depth` fours, with the attacker to move.
    pub fn find(&mut self, depth: u32) -> Result<Option<Plan>, Stopped> {
        attack(self, depth, None)
    }

    fn link(&mut self, attack: Point, defences: [Option<(Point, Option<Plan>)>; 2]) -> Plan {
        self.links.push(Link { attack, defences });
        self.links.len() as Plan - 1
    }

    /// Puts the fours on the stack of moves, the most promising last.
    #[inline(always)]
    fn push_fours(&mut self, last: Option<Point>) {
        let Fours { board, attacker, moves, .. } = self;
        let start = moves.len();
        if let Some(threat) = board.five(attacker.other()) {
            let blocks =
                [Some(threat), board.closer(threat, attacker.other())].into_iter().flatten();
            moves.extend(
                blocks.filter(|&point| board.makes(FOUR, point, *attacker) > 0).map(u32::from),
            );
            return;
        }
        board.each_point(FOUR, *attacker, |point, on_line| {
            let (fours, threes) =
                (board.makes(FOUR, point, *attacker), board.makes(THREE, point, *attacker));
            let distance = last.map_or(0, |last| {
                (point / 32).abs_diff(last / 32).max((point % 32).abs_diff(last % 32))
            });
            let score = 512 * u32::from(fours > 1 || on_line > 2)
                + 16 * threes
                + (32 - u32::from(distance));
            moves.push(score << 16 | u32::from(point));
        });
        moves[start..].sort_unstable();
    }

    /// The usual block of the four at `point`, and the key after both stones.
    #[inline(always)]
    fn exchange(&self, point: Point) -> Option<(Point, Key)> {
        let block = self.board.partner(point, self.attacker)?;
        let attacked = Board::key_after(self.board.key, point, self.attacker);
        Some((block, Board::key_after(attacked, block, self.attacker.other())))
    }

    /// Plays the four at `point` and goes on against each defence.
    #[inline(always)]
    pub fn try_four(&mut self, point: Point, depth: u32) -> Result<Option<Plan>, Stopped> {
        let (attacker, defender) = (self.attacker, self.attacker.other());
        let foul = self.board.foul(point, attacker);
        if self.footprint.as_mut().is_some_and(|footprint| !footprint.attack(point, foul))
            || foul.is_some()
        {
            return Ok(None);
        }
        // Most fours transpose to a dead end, which shows without playing them.
        if self.near_misses.is_none()
            && let Some((block, key)) = self.exchange(point)
            && self.is_dead_end(key, depth - 1)
            && !self.board.looks_foul(block, defender)
        {
            self.footprint.iter_mut().for_each(|footprint| footprint.defend(block));
            return Ok(None);
        }
        let undo = self.board.play(point, attacker);
        let found = match (self.board.five(attacker), self.board.can_make(FIVE, defender)) {
            (Some(five), false) => self.meet_defences(point, five, depth),
            _ => Ok(None),
        };
        self.board.undo(point, &undo);
        found
    }

    #[inline(always)]
    fn meet_defences(
        &mut self,
        attack_point: Point,
        five: Point,
        depth: u32,
    ) -> Result<Option<Plan>, Stopped> {
        let (defender, kept) = (self.attacker.other(), self.links.len());
        let mut defences = [None; 2];
        for (defence, point) in defences
            .iter_mut()
            .zip([Some(five), self.board.closer(five, self.attacker)].into_iter().flatten())
        {
            self.footprint.iter_mut().for_each(|footprint| footprint.defend(point));
            *defence = Some((point, None));
            if self.board.foul(point, defender).is_none() {
                let undo = self.board.play(point, defender);
                let found = attack(self, depth - 1, Some(attack_point));
                self.board.undo(point, &undo);
                let Some(plan) = found? else {
                    self.links.truncate(kept);
                    return Ok(None);
                };
                *defence = Some((point, Some(plan)));
            }
        }
        Ok(Some(self.link(attack_point, defences)))
    }

    #[inline(always)]
    fn is_dead_end(&mut self, key: Key, depth: u32) -> bool {
        let known = self
            .dead_ends
            .get(key)
            .map(|(searched, _)| searched as u32)
            .filter(|&searched| searched >= depth);
        self.truncated |= known.is_some_and(|searched| searched < ANY_DEPTH);
        known.is_some()
    }

    /// Whether `plan` still wins on the board as it is, with the attacker to move.
    pub fn replays(&mut self, plan: Plan) -> bool {
        let (Link { attack, defences }, attacker) = (self.links[plan as usize], self.attacker);
        let wins_at = |board: &Board, point| board.makes(FIVE, point, attacker) > 0;
        let Some((five, _)) = defences[0].filter(|_| !wins_at(&self.board, attack)) else {
            return wins_at(&self.board, attack);
        };
        if !self.board.is_empty(attack) || self.board.foul(attack, attacker).is_some() {
            return false;
        }
        let undo = self.board.play(attack, attacker);
        let forcing = wins_at(&self.board, five) && !self.board.can_make(FIVE, attacker.other());
        let holds = forcing
            && [Some(five), self.board.closer(five, attacker)].into_iter().flatten().all(|point| {
                let next = defences
                    .into_iter()
                    .flatten()
                    .find(|defence| defence.0 == point)
                    .and_then(|defence| defence.1);
                self.board.foul(point, attacker.other()).is_some()
                    || next.is_some_and(|next| {
                        let undo = self.board.play(point, attacker.other());
                        let holds = self.replays(next);
                        self.board.undo(point, &undo);
                        holds
                    })
            });
        self.board.undo(attack, &undo);
        holds
    }

    /// The defence to the first move of `plan` that holds out longest.
    fn longest_defence(&self, plan: Plan) -> Option<(Point, Option<Plan>)> {
        match self.links[plan as usize].defences {
            [Some(five), Some(closer)] if self.length(closer.1) > self.length(five.1) => {
                Some(closer)
            }
            [five, _] => five,
        }
    }

    fn length(&self, plan: Option<Plan>) -> u32 {
        let defences =
            plan.into_iter().flat_map(|plan| self.links[plan as usize].defences).flatten();
        defences.map(|(_, next)| 1 + self.length(next)).max().unwrap_or(0)
    }

    /// The moves of `plan` against the longest defence, up to the stone that decides.
    pub fn line(&self, plan: Plan, line: &mut Vec<Cell>) {
        line.push(cell(self.links[plan as usize].attack));
        if let Some((defence, next)) = self.longest_defence(plan) {
            line.push(cell(defence));
            next.inspect(|&next| self.line(next, line));
        }
    }

    pub fn step(&self, plan: Plan, steps: &Steps) -> Step {
        if !steps.is_recording() {
            return Step::END;
        }
        let Link { attack, defences } = self.links[plan as usize];
        let next = defences[0].map_or(Step::END, |(five, _)| {
            let replies = defences.into_iter().flatten().filter_map(|(point, next)| {
                Some([Token::Cell(cell(point)), Token::Step(self.step(next?, steps))])
            });
            steps.add(
                Kind::Four,
                &std::iter::once(Token::Cell(cell(five)))
                    .chain(replies.flatten())
                    .collect::<Vec<_>>(),
            )
        });
        steps.add(Kind::Play, &[Token::Cell(cell(attack)), Token::Step(next)])
    }
}

/// `last` is the attacker's previous four.
fn attack(search: &mut Fours, depth: u32, last: Option<Point>) -> Result<Option<Plan>, Stopped> {
    accelerated!({
        search.meter.tick()?;
        let (attacker, key) = (search.attacker, search.board.key);
        if let Some(five) = search.board.five(attacker) {
            return Ok(Some(search.link(five, [None; 2])));
        }
        if let (Some(points), Some(_)) = (&mut search.near_misses, last) {
            search.board.gather(THREE, attacker, last, points);
            search.board.five(attacker.other()).inspect(|&threat| points.add(threat.into()));
            if search.is_dead_end(key, depth) {
                return Ok(None);
            }
        }
        if let Some(footprint) = &mut search.footprint {
            search
                .board
                .each_point(FIVE, attacker.other(), |threat, _| footprint.depends_on(threat));
        }
        if !search.board.can_make(FOUR, attacker) {
            return Ok(None);
        } else if depth == 0 || search.meter.nodes > search.ceiling {
            search.truncated = true;
            return Ok(None);
        }
        let (start, before, truncated) =
            (search.moves.len(), search.meter.nodes, std::mem::take(&mut search.truncated));
        search.push_fours(last);
        // Asked for together, the table's cache misses overlap.
        if search.stored > CACHED && search.bytes > 64 * CACHED as usize {
            for &four in &search.moves[start..] {
                search.exchange(four as Point).inspect(|&(_, key)| search.dead_ends.touch(key));
            }
        }
        let mut found = Ok(None);
        for index in (start..search.moves.len()).rev() {
            if search.moves.get(index + 1) != Some(&search.moves[index]) {
                found = search.try_four(search.moves[index] as Point, depth);
            }
            if !matches!(found, Ok(None)) {
                break;
            }
        }
        search.moves.truncate(start);
        if matches!(found, Ok(None)) && search.meter.nodes <= search.ceiling {
            search.stored += 1;
            if search.stored.is_power_of_two() {
                search.dead_ends.reserve(2 * search.stored, search.bytes, || false);
            }
            search.dead_ends.put(
                key,
                if search.truncated { depth } else { ANY_DEPTH }.into(),
                Bits::NONE,
                search.meter.nodes - before,
            );
        }
        search.truncated |= truncated;
        found
    })
}
