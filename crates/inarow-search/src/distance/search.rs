//! Can the attacker win within a horizon?
//!
//! Every reply of the defender is tried, and every move of the attacker that could matter. What makes
//! that quick is the order. A reply that ignores a threat falls to the threat, in a few nodes. A quiet
//! attack meets a counter-threat, which uses up the attacker's stones.

use super::horizon::Horizon;
use super::stones::Stones;
use hashbrown::HashMap;
use inarow_base::accelerated;
use inarow_base::budget::{Meter, Stopped};
use inarow_base::table::Key;
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, points_in};
use inarow_game::turn::Turn;

/// With fewer stones left to the attacker, a search costs about as much as a look at the table.
const LEAST_STORED_SHARE: u32 = 3;
/// With fewer, a stricter style has nearly the same moves, and is not worth trying first.
const LEAST_STAGED_SHARE: u32 = 4;
/// A refutation is tried first in the next position if it took no more nodes than sorting the moves would.
const CHEAP_NODES: u64 = 64;

/// Which turns the attacker may play. Each style includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// Those that threaten to win at once, and leave the defender no stone to spare.
    Fours,
    /// Those that threaten a win by fours within the horizon. With several stones a turn, those that
    /// threaten to win at once.
    Threats,
    Any,
    /// Any, with no fouls, or none at all. The defender can only block the attacker's windows, and
    /// only where that cannot be a foul. So a failure holds whatever the attacker has outside them.
    Unopposed,
}

/// The most stones that are too few to win, and the fewest that are enough.
#[derive(Clone, Copy)]
pub struct Known {
    too_few: u32,
    enough: u32,
}

/// By the stones, the turn, the attacker and its style.
pub type MateTable = HashMap<(Key, Turn, Player, Style), Known>;

/// What an entry takes in a map that is half empty and growing.
const ENTRY_BYTES: usize = 3 * size_of::<((Key, Turn, Player, Style), Known)>();

type Wins = Result<bool, Stopped>;

pub struct MateSearch<'a> {
    pub stones: Stones,
    pub attacker: Player,
    /// Whether the attacker can only win by a line, as the defender will not run out of sound moves.
    pub needs_line: bool,
    table: &'a mut MateTable,
    most_entries: usize,
    /// By the stones that are left, modulo its length: the move that last succeeded there.
    killers: [Option<Point>; 64],
    meter: Meter<'a>,
}

impl<'a> MateSearch<'a> {
    pub fn new(
        stones: Stones,
        attacker: Player,
        table: &'a mut MateTable,
        bytes: usize,
        meter: Meter<'a>,
    ) -> Self {
        let most_entries = bytes / ENTRY_BYTES;
        let killers = [None; 64];
        MateSearch { stones, attacker, needs_line: false, table, most_entries, killers, meter }
    }

    /// Nobody may have won yet.
    pub fn wins(&mut self, horizon: Horizon, style: Style) -> Wins {
        accelerated!({
            if horizon.stones == 0 || self.stones.playable.is_empty() {
                return Ok(false);
            }
            self.meter.tick()?;

            // Step 1. The side to move wins if it can fill a window.
            let (mover, rules) = (horizon.turn.player, self.stones.rules);
            let attacks = mover == self.attacker;
            let heeds_defender = style != Style::Unopposed;
            let at_once = if attacks { horizon.at_once() } else { horizon.turn.left.into() };
            if (attacks || heeds_defender) && self.stones.threat(mover, at_once).is_some() {
                return Ok(attacks);
            }

            // Step 2. Otherwise the attacker needs another turn, and a window that it can fill in time.
            let share = horizon.share(self.attacker, &rules);
            if self.needs_line
                && share < LEAST_STORED_SHARE
                && (attacks && share == at_once && self.stones.may_reorder(horizon.turn)
                    || self.stones.near(self.attacker, share).is_empty())
            {
                return Ok(false);
            }

            // Step 3. Search, unless the table knows.
            if share < LEAST_STORED_SHARE {
                return self.try_moves(horizon, share, style);
            }
            let key = (self.stones.board.key, horizon.turn, self.attacker, style);
            let unknown = Known { too_few: 0, enough: u32::MAX };
            let mut known = self.table.get(&key).copied().unwrap_or(unknown);
            if horizon.stones <= known.too_few || horizon.stones >= known.enough {
                return Ok(horizon.stones >= known.enough);
            }
            let wins = self.try_moves(horizon, share, style)?;

            *(if wins { &mut known.enough } else { &mut known.too_few }) = horizon.stones;
            if self.table.len() >= self.most_entries {
                self.table.clear();
            }
            self.table.insert(key, known);
            Ok(wins)
        })
    }

    /// The stone must not complete a line. A foul loses at once.
    #[inline(always)]
    pub fn wins_after(&mut self, point: Point, horizon: Horizon, style: Style) -> Wins {
        let mover = horizon.turn.player;
        if style != Style::Unopposed && self.stones.board.is_foul(point, mover) {
            return Ok(mover != self.attacker);
        }
        let undo = self.stones.play(point, mover);
        let wins = self.wins(horizon.after_stone(&self.stones.rules), style);
        self.stones.undo(point, &undo);
        wins
    }

    /// The attacker has `share` of the stones.
    #[inline(always)]
    fn try_moves(&mut self, horizon: Horizon, share: u32, style: Style) -> Wins {
        if horizon.turn.player == self.attacker {
            self.attack(horizon, share, style)
        } else {
            self.defend(horizon, share, style)
        }
    }

    #[inline(always)]
    fn attack(&mut self, horizon: Horizon, share: u32, style: Style) -> Wins {
        let (attacker, rules) = (self.attacker, self.stones.rules);
        let per_turn = rules.stones_per_turn();
        let may_reorder = self.stones.may_reorder(horizon.turn);

        // Step 1. A threat of the defender must be stopped.
        if style != Style::Unopposed
            && may_reorder
            && let Some(blocks) = self.stones.threat(attacker.other(), per_turn)
        {
            return self.wins_by_any(blocks, horizon, style);
        }

        // Step 2. A stricter style finds its wins far sooner.
        let stricter = match style {
            _ if share < LEAST_STAGED_SHARE || rules.has_gravity() => None,
            Style::Any => Some(Style::Threats),
            Style::Threats => Some(Style::Fours),
            _ => None,
        };
        if let Some(stricter) = stricter
            && self.wins(horizon, stricter)?
        {
            return Ok(true);
        }

        // Step 3. If this turn must leave a threat and there is none, some stone has to make one.
        let two_turns = horizon.at_once() + per_turn;
        let must_threaten = style == Style::Fours
            || style == Style::Threats && per_turn > 1
            || self.needs_line && share <= two_turns;
        let lacks_threat =
            must_threaten && may_reorder && self.stones.near(attacker, per_turn).is_empty();
        let reach = if lacks_threat { share.min(two_turns) } else { share };

        // Step 4. Try the stones in windows that can be filled in time, the fullest first.
        let mut untried = self.stones.playable;
        for gaps in [2, 3, reach.max(4)] {
            let moves = self.stones.near(attacker, gaps.min(reach)) & untried;
            if self.wins_by_any(moves, horizon, style)? {
                return Ok(true);
            }
            untried -= moves;
            if gaps >= reach {
                break;
            }
        }
        if lacks_threat || untried.is_empty() {
            return Ok(false);
        }

        // Step 5. Any other stone is idle: it can only hinder the defender, or change a foul. If the
        // defender holds without it and needs neither, that refutes them all.
        if self.needs_line && self.stones.theorems.local_threats() {
            let might_win = self.wins(horizon.after_stone(&rules), Style::Unopposed)?;
            if !might_win || style == Style::Unopposed {
                return Ok(might_win);
            }
        }
        self.wins_by_any(untried, horizon, style)
    }

    #[inline(always)]
    fn wins_by_any(&mut self, mut moves: Points, horizon: Horizon, style: Style) -> Wins {
        let killer = self.take_killer(&mut moves, horizon.stones);
        for point in killer.into_iter().chain(points_in(moves)) {
            if self.wins_after(point, horizon, style)? {
                *self.killer(horizon.stones) = Some(point);
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn defend(&mut self, horizon: Horizon, share: u32, style: Style) -> Wins {
        let (attacker, rules) = (self.attacker, self.stones.rules);
        let per_turn = rules.stones_per_turn();

        // Step 1. The attacker must have kept to its style.
        let threat = self.stones.threat(attacker, share.min(per_turn));
        let is_allowed = match style {
            _ if threat.is_some() => true,
            Style::Fours => false,
            Style::Threats if per_turn > 1 => u32::from(horizon.turn.left) < per_turn,
            Style::Threats => self.wins(horizon.after_pass(&rules), Style::Fours)?,
            _ => true,
        };
        if !is_allowed {
            return Ok(false);
        }

        // Step 2. A threat must be stopped.
        let blocks = threat.filter(|_| self.stones.may_reorder(horizon.turn));
        let mut untried = blocks.unwrap_or(self.stones.playable);
        if style == Style::Unopposed {
            let gaps = self.stones.near(attacker, share);
            if gaps.is_empty() {
                return Ok(false);
            }
            let is_safe =
                |&point: &usize| !self.stones.board.may_be_foul(point as Point, attacker.other());
            untried = (untried & gaps).filter(is_safe).collect();
        }
        if blocks.is_some() {
            for point in points_in(untried) {
                if !self.wins_after(point, horizon, style)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        self.wins_against_all(untried, horizon, share, style)
    }

    /// Tries what last refuted an attack, then the moves that threaten or stop most, and then the rest.
    #[inline(always)]
    fn wins_against_all(
        &mut self,
        mut untried: Points,
        horizon: Horizon,
        share: u32,
        style: Style,
    ) -> Wins {
        let mut likely: Option<std::vec::IntoIter<Point>> = None;
        let mut next = self.take_killer(&mut untried, horizon.stones);
        while let Some(point) = next.or_else(|| {
            let likely = likely.get_or_insert_with(|| self.likely_defences(horizon, share));
            let point = likely.find(|&point| untried.has(point.into()));
            point.or_else(|| points_in(untried).next())
        }) {
            untried.remove(point.into());
            let before = self.meter.nodes;
            if !self.wins_after(point, horizon, style)? {
                let is_cheap = self.meter.nodes - before <= CHEAP_NODES;
                *self.killer(horizon.stones) = is_cheap.then_some(point);
                return Ok(false);
            }
            // Near the horizon, to take the attacker's winning move is usually enough.
            next = None;
            if share < LEAST_STORED_SHARE {
                next = self.take_killer(&mut untried, horizon.stones - 1);
            }
        }
        Ok(true)
    }

    fn likely_defences(&self, horizon: Horizon, share: u32) -> std::vec::IntoIter<Point> {
        let Stones { rules, playable, .. } = self.stones;
        let gaps = share.min(rules.stones_per_turn() + 2);
        let [own, other] = [horizon.turn.player, self.attacker];
        let likely = self.stones.near(own, gaps) | self.stones.near(other, gaps);
        self.stones.sorted(likely & playable, own).into_iter()
    }

    #[inline(always)]
    fn killer(&mut self, stones: u32) -> &mut Option<Point> {
        &mut self.killers[stones as usize % self.killers.len()]
    }

    #[inline(always)]
    fn take_killer(&mut self, moves: &mut Points, stones: u32) -> Option<Point> {
        let killer = self.killer(stones).filter(|&point| moves.has(point.into()))?;
        moves.remove(killer.into());
        Some(killer)
    }
}
