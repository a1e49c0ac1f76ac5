//! One thread's boards.

use super::adviser::Advice;
use super::cache::Proven;
use super::hints::branch_tokens;
use super::metered::safe_moves;
use super::node::{NO_STONE, Replies};
use super::replay::Replay;
use super::tree::StepBuilder;
use inarow_base::table::Key;
use inarow_game::geometry::{Point, Points, cell, point};
use inarow_game::prelude::*;
use inarow_game::symmetry::keeping;
use inarow_game::{Move, Position};
use inarow_proof::{Kind, Step, Token};

/// Between jobs, its boards show the root.
pub struct Worker<'a> {
    pub replay: Replay<'a>,
    pub position: Position,
}

impl Worker<'_> {
    /// Runs `work` with `moves` on the boards. None of them may end the game but by filling the board.
    pub fn after<T>(&mut self, moves: &[Point], work: &mut dyn FnMut(&mut Self) -> T) -> T {
        let Some((&first, rest)) = moves.split_first() else { return work(self) };
        if first == NO_STONE {
            return self.after(rest, work);
        }
        let before = self.position.state();
        let undo = self.replay.put(first);
        let played = self.position.play(cell(first));
        debug_assert_eq!(played, Ok(()));

        let result = self.after(rest, work);
        self.position.undo(Move::Place(cell(first)), before);
        self.replay.take(first, &undo);
        result
    }

    pub fn safe_moves(&mut self) -> Vec<Point> {
        safe_moves(&mut self.replay.vcf.board, self.position.mover())
    }

    /// Keeps the first of the moves that mirror each other, and says whether any can.
    pub fn drop_mirror_images(&self, moves: &mut Vec<Point>) -> bool {
        let rules = self.position.rules();
        let symmetries = keeping(&self.position);
        if symmetries.len() == 1 {
            return false;
        }
        let mut images = Points::NONE;
        moves.retain(|&kept| {
            let is_new = !images.has(kept.into());
            for symmetry in &symmetries {
                images.add(point(symmetry.apply(&rules, cell(kept))).into());
            }
            is_new
        });
        true
    }

    pub fn advise(&mut self, moves: &[Point], effort: f32) -> Advice {
        let advice = self.replay.adviser.best(&self.position, moves, effort);
        self.replay.is_stopped |= self.replay.vcf.meter.is_over();
        advice
    }

    /// The step that answers the easy replies and the `hard` ones.
    pub fn record_defence(&mut self, replies: &Replies, hard: &[(Point, Proven)]) -> Proven {
        let mut listed = [&replies.easy[..], hard].concat();
        if let [(NO_STONE, proven)] = listed[..] {
            return proven;
        }
        listed.sort_by_key(|&(reply, _)| reply);

        let (kind, mut tokens) = match replies.five {
            Some(_) if self.replay.has_two_stones_a_turn() => (Kind::Block, vec![]),
            Some(five) => (Kind::Four, vec![Token::Cell(cell(five))]),
            None => (Kind::Threats, vec![]),
        };
        tokens.extend(replies.threats.iter().map(|threat| Token::Step(threat.step)));
        for &(reply, proven) in &listed {
            tokens.extend(branch_tokens((reply, proven.step)));
        }

        let parts = replies.threats.iter().chain(listed.iter().map(|(_, proven)| proven));
        let size = parts.fold(1u32, |size, part| size.saturating_add(part.size));
        self.replay.hints.record(kind, &tokens, size, Step::END)
    }

    /// Gives the cache the proof after `path`. Its zone is not known.
    fn remember_after(&self, path: &[Point], proven: Proven) -> Proven {
        let board = &self.replay.vcf.board;
        let (mut stones, mut turn) = (board.key, self.replay.turn);
        for &point in path.iter().filter(|&&point| point != NO_STONE) {
            stones = stones.plus(Key::stone(point, turn.player.index()));
            turn = turn.after_stone(&board.rules);
        }
        self.replay.hints.cache.put(self.replay.key_in(stones, turn), proven, Points::ALL);
        proven
    }
}

impl StepBuilder for Worker<'_> {
    fn attack(&mut self, path: &[Point], attack: Point, next: Proven) -> Proven {
        if attack == NO_STONE {
            return next;
        }
        let proven = self.replay.hints.record_play(attack, next, Step::END);
        self.remember_after(path, proven)
    }

    fn defence(&mut self, path: &[Point], replies: &Replies, hard: &[(Point, Proven)]) -> Proven {
        let proven = self.record_defence(replies, hard);
        self.remember_after(path, proven)
    }
}
