//! Proves an easy position depth first, by replaying a hint: Kawano's simulation. Each move is checked
//! anew, and each zone worked out. Where the hint fails or there is none, it is repaired by a move of
//! the adviser.
//!
//! `None` means only that this found no proof within its limit of work.

use super::adviser::Advice;
use super::cache::Proven;
use super::hints::{HintedReplies, Hints, branch_tokens, from_vcf};
use super::metered::MeteredAdviser;
use super::tuning::*;
use super::zone::Zone;
use crate::threat::board::state::{Shape, Undo};
use crate::threat::vcf::dead_ends::ANY_DEPTH;
use crate::threat::vcf::search::Vcf;
use hashbrown::HashSet;
use inarow_base::accelerated;
use inarow_base::table::Key;
use inarow_game::geometry::{Point, Points, cell, points_in};
use inarow_game::turn::Turn;
use inarow_proof::{Kind, Step, Token};

/// The most threats of a hint that are followed.
const MOST_THREATS: usize = 16;
/// As a hint, the step of a finished game suggests nothing, so a repair has to find the move.
pub const NO_HINT: Step = Step::END;

/// Part of the key of a position in which the attacker is to move.
const ATTACKER_TO_MOVE: Key = Key(0x3c6e_f372_fe94_f82b, 0xa54f_f53a_5f1d_36f1);
const TWO_STONES_LEFT: Key = Key(0x510e_527f_ade6_82d1, 0x9b05_688c_2b3e_6c1f);

pub struct Replay<'a> {
    /// The search for fours, whose board and meter this one uses too.
    pub vcf: Vcf<'a>,
    pub turn: Turn,
    pub hints: Hints<'a>,
    pub adviser: MeteredAdviser<'a>,
    /// Beyond this work, no repair and no quiet position that the cache lacks is begun.
    work_limit: u64,
    /// Whether the whole search has to end.
    pub is_stopped: bool,
    /// The tokens of the steps that are being put together, as a stack.
    tokens: Vec<Token>,
    spare_replies: Vec<HintedReplies>,
    /// The AND positions that this job has met. A transposition adds its size to a proof only once.
    pub seen: HashSet<Key>,
}

impl<'a> Replay<'a> {
    pub fn new(
        vcf: Vcf<'a>,
        turn: Turn,
        hints: Hints<'a>,
        adviser: MeteredAdviser<'a>,
    ) -> Replay<'a> {
        Replay {
            vcf,
            turn,
            hints,
            adviser,
            work_limit: u64::MAX,
            is_stopped: false,
            tokens: Vec::new(),
            spare_replies: Vec::new(),
            seen: HashSet::new(),
        }
    }

    /// All the work of this thread so far.
    #[inline(always)]
    pub fn work(&self) -> u64 {
        self.vcf.meter.nodes + self.adviser.work
    }

    #[inline(always)]
    pub fn attacker_moves(&self) -> bool {
        self.turn.player == self.vcf.attacker
    }

    #[inline(always)]
    pub fn has_two_stones_a_turn(&self) -> bool {
        self.vcf.board.rules.stones_per_turn() == 2
    }

    /// Plays a stone of the side to move.
    #[inline(always)]
    pub fn put(&mut self, point: Point) -> (Undo, Turn) {
        let turn = self.turn;
        self.turn = turn.after_stone(&self.vcf.board.rules);
        (self.vcf.board.play(point, turn.player), turn)
    }

    #[inline(always)]
    pub fn take(&mut self, point: Point, (undo, turn): &(Undo, Turn)) {
        self.vcf.board.undo(point, undo);
        self.turn = *turn;
    }

    /// Runs `work` once the defender has given up a stone.
    pub fn after_pass<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let turn = self.turn;
        self.turn = turn.after_stone(&self.vcf.board.rules);
        let result = work(self);
        self.turn = turn;
        result
    }

    fn key(&self) -> Key {
        self.key_in(self.vcf.board.key, self.turn)
    }

    /// The key of a position whose `stones` have that key.
    pub fn key_in(&self, stones: Key, turn: Turn) -> Key {
        let key =
            if turn.player == self.vcf.attacker { stones.plus(ATTACKER_TO_MOVE) } else { stones };
        if turn.left == 2 { key.plus(TWO_STONES_LEFT) } else { key }
    }

    /// The cache's win for the attacker.
    pub fn known_win(&self) -> Option<Proven> {
        self.hints.cache.get(self.key()).map(|(proven, _)| proven)
    }

    /// Gives the cache such a win.
    pub fn remember(&self, proven: Proven) {
        self.hints.cache.put(self.key(), proven, Points::ALL);
    }

    /// A win for the attacker, who is to move unless in a turn of two stones, along `hint` and within about `work`. It adds the cells
    /// that it needs to `zone`.
    pub fn by_hint(&mut self, hint: Step, work: u64, zone: &mut Zone) -> Option<Proven> {
        self.work_limit = self.work().saturating_add(work);
        self.try_hint(hint, zone)
    }

    /// Likewise along the proof after another reply.
    pub fn by_sibling(&mut self, sibling: Proven, zone: &mut Zone) -> Option<Proven> {
        self.by_hint(sibling.step, SIBLING_BASE + WORK_PER_STEP * u64::from(sibling.size), zone)
    }

    /// Likewise along a twin, which is allowed more work.
    pub fn by_twin(&mut self, twin: Proven, zone: &mut Zone) -> Option<Proven> {
        self.by_hint(twin.step, TWIN_BASE + WORK_PER_STEP * u64::from(twin.size), zone)
    }

    /// A win by fours, as far as a search of [`VCF_NODES`] sees.
    pub fn by_fours(&mut self, zone: &mut Zone) -> Option<Proven> {
        if self.has_two_stones_a_turn() {
            return self.by_filling(zone);
        }
        self.vcf.sequences.clear();
        let mut find = |depth| {
            self.vcf.node_limit = self.vcf.meter.nodes + VCF_NODES;
            let found = self.vcf.find(depth);
            self.is_stopped |= found.is_err();
            found.ok()?
        };
        // The shortest have the smallest zones.
        let sequence = find(1).or_else(|| find(ANY_DEPTH))?;
        let step = self.vcf.sequences.proof(sequence, self.hints.vcf_steps);
        self.try_hint(from_vcf(step), zone)
    }

    /// Likewise from the adviser's move on.
    pub fn by_advice(&mut self, advice: Advice, zone: &mut Zone) -> Option<Proven> {
        self.work_limit = self.work() + (ADVISED_BASE + ADVISED_FACTOR * advice.cost) as u64;
        self.try_move(advice.point, NO_HINT, zone)
    }

    /// The adviser's move for the attacker, if it sees with that `effort` a win of at most `most_cost`.
    pub fn cheap_move(&mut self, effort: f32, most_cost: f32) -> Option<Advice> {
        let advice = self.adviser.best_on(&mut self.vcf.board, self.turn, effort);
        self.is_stopped |= self.vcf.meter.is_over();
        advice.filter(|advice| advice.cost <= most_cost)
    }

    /// Leaves `zone` as it was if the hint fails.
    pub fn try_hint(&mut self, hint: Step, zone: &mut Zone) -> Option<Proven> {
        let mut grown = *zone;
        let proven = if self.has_two_stones_a_turn() {
            self.follow(hint, &mut grown)?
        } else {
            self.attack(hint, None, &mut grown)?
        };
        *zone = grown;
        Some(proven)
    }

    /// Likewise for a move that is no five, and the hint for what follows.
    fn try_move(&mut self, attack: Point, next: Step, zone: &mut Zone) -> Option<Proven> {
        let mut grown = *zone;
        let proven = if self.has_two_stones_a_turn() {
            self.place(attack, next, NO_HINT, &mut grown)?
        } else {
            self.play(attack, next, NO_HINT, None, &mut grown)?
        };
        *zone = grown;
        Some(proven)
    }

    /// A win by fours, which is smaller than most and has a smaller zone; or else by the first of `hints`
    /// that wins; or else by advice. `before` is the hint for the position before the last reply.
    pub fn attack_or_repair(
        &mut self,
        hints: impl IntoIterator<Item = Step>,
        before: Step,
        zone: &mut Zone,
    ) -> Option<Proven> {
        let by_fours = if self.attacker_moves() { self.by_fours(zone) } else { None };
        let found =
            by_fours.or_else(|| hints.into_iter().find_map(|hint| self.try_hint(hint, zone)));
        if found.is_some() || self.is_spent() || !self.attacker_moves() {
            return found;
        }
        // A counter-four is blocked, and the step that met it goes on.
        if let Some(block) = self.vcf.board.five_point(self.vcf.attacker.other())
            && !self.has_two_stones_a_turn()
        {
            return self.try_move(block, before, zone);
        }
        let advice = self.cheap_move(REPAIR_EFFORT, EASY_COST)?;
        self.try_move(advice.point, NO_HINT, zone)
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        self.is_stopped || self.work() > self.work_limit
    }

    /// The attacker is to move. `block` is the defender's last move, if that stopped a four.
    fn attack(&mut self, hint: Step, block: Option<Point>, zone: &mut Zone) -> Option<Proven> {
        accelerated!({
            let attacker = self.vcf.attacker;
            let hinted = self.hints.attack(hint);
            let Some(five) = self.vcf.board.five_point(attacker) else {
                let (attack, next) = hinted?;
                return self.play(attack, next, hint, block, zone);
            };

            zone.add_five(&self.vcf.board, attacker, five);
            Some(self.hints.record_play(five, Proven { step: Step::END, size: 0 }, hint))
        })
    }

    /// Plays a move of the attacker that is no five, and goes on along `next`.
    #[inline(always)]
    fn play(
        &mut self,
        attack: Point,
        next: Step,
        hint: Step,
        block: Option<Point>,
        zone: &mut Zone,
    ) -> Option<Proven> {
        let Vcf { board, attacker, meter, .. } = &mut self.vcf;
        self.is_stopped |= meter.tick().is_err();
        if !board.is_empty(attack) || board.is_foul(attack, *attacker) {
            return None;
        }
        zone.add_attack(board, *attacker, attack);

        let undo = self.put(attack);
        let Vcf { board, attacker, .. } = &self.vcf;
        let proven = if board.can_make(Shape::Five, attacker.other()) {
            None
        } else if let Some(five) = board.five_point(*attacker) {
            self.meet_blocks(five, next, block, zone)
        } else {
            self.meet_replies(next, zone)
        };
        self.take(attack, &undo);
        Some(self.hints.record_play(attack, proven?, hint))
    }

    /// The defender faces a five at `five`, and has none itself.
    #[inline(always)]
    fn meet_blocks(
        &mut self,
        five: Point,
        hint: Step,
        last_block: Option<Point>,
        zone: &mut Zone,
    ) -> Option<Proven> {
        let attacker = self.vcf.attacker;
        zone.add_five(&self.vcf.board, attacker, five);
        zone.add_counter_lines(&self.vcf.board, attacker.other(), last_block);

        let mut tokens = [Token::Cell(cell(five)); 5];
        let mut count = 1;
        let mut size = 1u32;
        for block in self.vcf.board.blocks(five, attacker) {
            if self.vcf.board.is_foul(block, attacker.other()) {
                *zone = Zone::WHOLE_BOARD;
                continue;
            }
            let next = self.hints.after(hint, block);
            let undo = self.put(block);
            let proven = if next == Step::END {
                self.attack_or_repair([NO_HINT], NO_HINT, zone)
            } else {
                self.attack(next, Some(block), zone)
            };
            self.take(block, &undo);

            let proven = proven?;
            tokens[count..count + 2].copy_from_slice(&branch_tokens((block, proven.step)));
            count += 2;
            size = size.saturating_add(proven.size);
        }
        Some(self.hints.record(Kind::Four, &tokens[..count], size, hint))
    }

    /// The defender is to move, and neither side can fill a line in its turn.
    #[inline(never)]
    pub fn meet_replies(&mut self, hint: Step, zone: &mut Zone) -> Option<Proven> {
        let key = self.key();
        let (proven, inner) = match self.hints.cache.get(key) {
            Some((proven, inner)) if self.seen.contains(&key) => {
                (Proven { size: 1, ..proven }, inner)
            }
            Some(known) => known,
            None if self.is_spent() => return None,
            None => {
                let mut hinted = self.spare_replies.pop().unwrap_or_default();
                self.hints.read_replies(hint, &mut hinted);
                let start = self.tokens.len();
                let mut own_zone = Zone::INNER_ONLY;
                let size = self.push_replies(hint, &hinted, &mut own_zone);
                self.spare_replies.push(hinted);

                let mut tokens = std::mem::take(&mut self.tokens);
                let proven =
                    size.map(|size| self.hints.record(Kind::Threats, &tokens[start..], size, hint));
                tokens.truncate(start);
                self.tokens = tokens;
                self.hints.cache.put(key, proven?, own_zone.inner);
                (proven?, own_zone.inner)
            }
        };
        self.seen.insert(key);
        zone.inner |= inner;
        zone.outer = None;
        Some(proven)
    }

    /// Pushes the tokens of a `threats` step, and returns its size.
    fn push_replies(&mut self, hint: Step, hinted: &HintedReplies, zone: &mut Zone) -> Option<u32> {
        let defender = self.vcf.attacker.other();
        let mut open = self.vcf.board.empty_points();
        let mut size = 1u32;
        if open.is_empty() {
            return None;
        }
        let lists_all = !hinted.branches.is_empty() && !self.has_two_stones_a_turn();
        let is_unhinted = hinted.threats.is_empty() && !lists_all;
        // With no hint, or only one that fails, the repair below searches for a threat.
        let hinted_threats = if is_unhinted { &[NO_HINT] } else { &hinted.threats[..] };

        // Step 1. What wins after a pass wins after every reply outside its zone.
        let mut threats = [Step::END; MOST_THREATS];
        let mut count = 0;
        for &threat in hinted_threats.iter().take(MOST_THREATS) {
            let mut threat_zone = Zone::BOTH_SETS;
            let proven = if hinted_threats.len() == 1 {
                self.after_pass(|it| it.attack_or_repair([threat], NO_HINT, &mut threat_zone))?
            } else if let Some(proven) = self.after_pass(|it| it.try_hint(threat, &mut threat_zone))
            {
                proven
            } else {
                continue;
            };
            threats[count] = proven.step;
            count += 1;
            if !open.within(threat_zone.inner) {
                open &= threat_zone.inner;
                zone.add_threat(&threat_zone);
                self.tokens.push(Token::Step(proven.step));
                size = size.saturating_add(proven.size);
            }
        }

        // Step 2. The other replies. Those that the hint does not list mostly lose to a threat still.
        for reply in points_in(open) {
            if self.vcf.board.is_foul(reply, defender) {
                *zone = Zone::WHOLE_BOARD;
                continue;
            }
            let hints = hinted.after(reply).into_iter().chain(threats[..count].iter().copied());
            let undo = self.put(reply);
            let proven = self.attack_or_repair(hints, hint, zone);
            self.take(reply, &undo);

            let proven = proven?;
            self.tokens.extend(branch_tokens((reply, proven.step)));
            size = size.saturating_add(proven.size);
        }
        Some(size)
    }
}
