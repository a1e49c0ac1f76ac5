//! A replay where a turn has two stones, as in Connect6. It goes a stone at a time.
//!
//! A line that its owner can fill in a turn takes the place of a four. The order within a turn does not
//! matter, so the stone that blocks such a line is taken to be the next.

use super::cache::Proven;
use super::hints::branch_tokens;
use super::replay::{NO_HINT, Replay};
use super::zone::Zone;
use inarow_game::geometry::{Point, Points, points_in};
use inarow_proof::{Kind, Step};

impl Replay<'_> {
    /// Proves the position along `hint`, whichever side is to move.
    pub fn follow(&mut self, hint: Step, zone: &mut Zone) -> Option<Proven> {
        if self.attacker_moves() {
            return self.by_filling(zone).or_else(|| {
                let (attack, next) = self.hints.attack(hint)?;
                self.place(attack, next, hint, zone)
            });
        }

        let board = &self.vcf.board;
        if board.line_in_reach(self.turn.player, self.turn.left.into()).is_some() {
            None
        } else if let Some(line) = board.line_in_reach(self.vcf.attacker, 2) {
            self.meet_line(line, hint, zone)
        } else {
            self.meet_replies(hint, zone)
        }
    }

    /// The attacker's win in this very turn.
    pub fn by_filling(&mut self, zone: &mut Zone) -> Option<Proven> {
        let line = self.vcf.board.line_in_reach(self.vcf.attacker, self.turn.left.into());
        let line = line.filter(|_| self.attacker_moves())?;
        zone.inner |= line;
        let over = Proven { step: Step::END, size: 0 };
        Some(points_in(line).fold(over, |next, point| self.hints.record_play(point, next, NO_HINT)))
    }

    /// Plays a stone of the attacker that does not win, and goes on along `next`.
    pub fn place(
        &mut self,
        attack: Point,
        next: Step,
        hint: Step,
        zone: &mut Zone,
    ) -> Option<Proven> {
        self.is_stopped |= self.vcf.meter.tick().is_err();
        if !self.vcf.board.is_empty(attack) || self.is_stopped {
            return None;
        }
        zone.inner.add(attack.into());
        let proven = self.follow_after(attack, next, NO_HINT, zone)?;
        Some(self.hints.record_play(attack, proven, hint))
    }

    /// The defender must take a cell of `line` in this turn.
    fn meet_line(&mut self, line: Points, hint: Step, zone: &mut Zone) -> Option<Proven> {
        zone.add_block(&self.vcf.board, line, self.turn);
        let mut tokens = Vec::with_capacity(4);
        let (mut size, mut sibling) = (1u32, NO_HINT);
        for block in points_in(line) {
            let next = self.hints.after(hint, block);
            let proven = self.follow_after(block, next, sibling, zone)?;
            tokens.extend(branch_tokens((block, proven.step)));
            (size, sibling) = (size.saturating_add(proven.size), proven.step);
        }
        Some(self.hints.record(Kind::Block, &tokens, size, hint))
    }

    /// The proof after a stone on `point`: along `hint`, and with none along `sibling` or by a repair.
    fn follow_after(
        &mut self,
        point: Point,
        hint: Step,
        sibling: Step,
        zone: &mut Zone,
    ) -> Option<Proven> {
        let undo = self.put(point);
        let proven = if hint == NO_HINT {
            let hints = [sibling, NO_HINT].into_iter().skip(usize::from(sibling == NO_HINT));
            self.attack_or_repair(hints, NO_HINT, zone)
        } else {
            self.follow(hint, zone)
        };
        self.take(point, &undo);
        proven
    }
}
