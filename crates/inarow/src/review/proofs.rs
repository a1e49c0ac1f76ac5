//! What is proven about each position of a game, and which questions are still worth asking.
//!
//! The open questions take turns, with more time each round. One that the engine or a neighbouring
//! position expects to be a win gets far more than the others: that is where the game turned.

use super::allowance::Allowance;
use super::findings::seen_by;
use super::history::History;
use super::opinions::Opinions;
use super::prover::{Answer, Prover, by_threats, is_exact};
use crate::chance;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Value};
use inarow_search::Limits;
use inarow_search::control::Control;
use std::time::Duration;

/// The time for a question in the first round, which settles most.
const FIRST_ROUND: Duration = Duration::from_millis(1);
const ROUND_GROWTH: u32 = 4;
/// A win is likely from this chance on, and then gets so many times as long.
const LIKELY_WIN: f64 = 0.75;
const LIKELY_WIN_FACTOR: u32 = 16;
/// Whether a lost game could be held is the question that matters most, and it has several moves to try.
const RESCUE_FACTOR: u32 = 8;
/// On a large board, so many of the engine's choices are tried as better moves.
const CANDIDATES: usize = 4;
/// A win with quiet moves is sought only where the engine gives it this chance.
const LIKELY_QUIET_WIN: f64 = 0.85;
/// Before such a win few moves lose to threats, so a better one needs this chance too.
const LEAST_RESCUE_CHANCE: f64 = 0.25;

#[derive(Clone, Default)]
struct Question {
    answer: Answer,
    /// The last round in which it was asked.
    round: u32,
}

/// The search for a move that would not have lost, where the one that was played did.
#[derive(Clone, Default)]
struct Rescue {
    /// The moves to try, once the engine has chosen them.
    candidates: Option<Vec<Cell>>,
    /// Best first. It is empty if every move loses, and `None` while that is open.
    moves: Option<Vec<Cell>>,
    round: u32,
}

pub struct Proofs<'a> {
    history: &'a History<'a>,
    prover: Prover,
    /// For each position: whether A, and B, can force a win.
    questions: Vec<[Question; 2]>,
    rescues: Vec<Rescue>,
    /// The round at hand, from 1.
    round: u32,
}

impl<'a> Proofs<'a> {
    pub fn new(history: &'a History<'a>, limits: &Limits) -> Proofs<'a> {
        let count = history.positions.len();
        let mut proofs = Proofs {
            history,
            prover: Prover::new(&history.positions, limits),
            questions: vec![Default::default(); count],
            rescues: vec![Rescue::default(); count],
            round: 1,
        };
        for (index, position) in history.positions.iter().enumerate() {
            for player in [Player::A, Player::B].into_iter().filter(|_| position.turn().is_none()) {
                proofs.record(
                    index,
                    player,
                    by_threats(position, player, &Control::new(limits), 0),
                );
            }
        }
        proofs
    }

    pub fn answer(&self, index: usize, player: Player) -> &Answer {
        &self.questions[index][player.index()].answer
    }

    /// Whether the value of a position is proven.
    pub fn is_solved(&self, index: usize) -> bool {
        let is_proven =
            |question: &Question| matches!(question.answer, Answer::Wins(_) | Answer::Cannot);
        self.questions[index].iter().all(is_proven)
    }

    /// The line by which `player` wins in a position.
    pub fn win(&self, index: usize, player: Player) -> Option<&[Cell]> {
        match &self.questions.get(index)?[player.index()].answer {
            Answer::Wins(line) => Some(line),
            _ => None,
        }
    }

    /// Who wins at the end, and the first position of the unbroken run in which that is proven.
    pub fn final_win(&self) -> Option<(Player, usize)> {
        [Player::A, Player::B].into_iter().find_map(|player| {
            let is_won = |&index: &usize| self.win(index, player).is_some();
            Some((player, (0..self.questions.len()).rev().take_while(is_won).last()?))
        })
    }

    /// The moves that would have left the opponent no win, where the one that was played did.
    pub fn rescue(&self, index: usize) -> &[Cell] {
        self.rescues[index].moves.as_deref().unwrap_or_default()
    }

    /// Whether something that bears on the move played in a position is still unknown.
    pub fn is_unresolved(&self, index: usize) -> bool {
        let mover = self.history.mover(index);
        self.is_open(index, mover)
            || self.is_open(index + 1, mover.other())
            || self.win(index, mover).is_some() && self.is_open(index + 1, mover)
            || self.needs_rescue(index)
    }

    /// A's expected points in each position: what is proven, and else the engine's opinion.
    pub fn chances(&self, opinions: &Opinions) -> Vec<f64> {
        let mut chances = Vec::new();
        for index in (0..self.questions.len()).rev() {
            let estimate =
                chance::estimated(opinions.with_hindsight(index, chances.last().copied()));
            chances.push(match [Player::A, Player::B].map(|player| self.answer(index, player)) {
                [Answer::Wins(_), _] => 1.0,
                [_, Answer::Wins(_)] => 0.0,
                [Answer::Cannot, Answer::Cannot] => 0.5,
                [Answer::Cannot, _] => estimate.min(0.5),
                [_, Answer::Cannot] => estimate.max(0.5),
                _ => estimate,
            });
        }
        chances.reverse();
        chances
    }

    /// Runs rounds until no question is open, or the stage is over.
    pub fn work(&mut self, opinions: &mut Opinions, allowance: &Allowance) {
        loop {
            let chances = self.chances(opinions);
            // An answer can raise a question about a position that was already passed.
            while self.ask_what_is_due(&chances, opinions, allowance) {}

            let is_settled = (0..self.questions.len()).all(|index| {
                !self.is_open(index, Player::A)
                    && !self.is_open(index, Player::B)
                    && !self.needs_rescue(index)
            });
            // A search that fills its memory stays open however long it may take.
            let has_more_time = ROUND_GROWTH.checked_pow(self.round).is_some();
            if is_settled || allowance.is_spent() || !allowance.allows_retries() || !has_more_time {
                return;
            }
            self.round += 1;
        }
    }

    /// Proves the final win in ever earlier positions, as far as quiet moves do.
    pub fn trace_win_back(&mut self, opinions: &Opinions, allowance: &Allowance) {
        let chances = self.chances(opinions);
        let mut is_traced = false;
        while let Some((winner, first_won @ 1..)) = self.final_win() {
            let index = first_won - 1;
            let position = &self.history.positions[index];
            let is_likely = seen_by(winner, chances[index]) >= LIKELY_QUIET_WIN
                && *self.answer(index, winner) != Answer::Cannot
                && !is_exact(position);

            let limits = allowance.question(Duration::MAX);
            let is_asked = is_likely && !allowance.is_spent();
            if let Some(line) =
                is_asked.then(|| self.prover.quiet_win(position, winner, &limits)).flatten()
            {
                self.record(index, winner, Answer::Wins(line));
                is_traced = true;
                continue;
            }

            if is_traced && self.needs_rescue(index) {
                let alternative = opinions.of(index).alternative.iter();
                let hopeful = alternative.filter(|line| line.chance >= LEAST_RESCUE_CHANCE);
                let moves: Vec<Cell> = hopeful.map(|line| line.cell).collect();
                let sifted =
                    self.prover.sift(position, &moves, Value::Draw, &allowance.variation());
                self.rescues[index].moves = Some(sifted.passed);
            }
            return;
        }
    }

    /// The moves that keep the win in a position, with the first of its line at their head.
    pub fn winning_moves(
        &mut self,
        index: usize,
        opinions: &mut Opinions,
        allowance: &Allowance,
    ) -> Vec<Cell> {
        let line = self.win(index, self.history.mover(index)).unwrap_or_default();
        let mut moves: Vec<Cell> = line.iter().copied().take(1).collect();
        if !allowance.is_spent() {
            let mut others = self.candidates(index, opinions, allowance);
            others.retain(|cell| !moves.contains(cell));
            let position = &self.history.positions[index];
            let limits = allowance.question(self.time(is_exact(position)));
            moves.extend(self.prover.sift(position, &others, Value::Win, &limits).passed);
        }
        moves
    }

    /// Goes through the game backwards, as a move to a won position wins. Tells if it asked anything.
    fn ask_what_is_due(
        &mut self,
        chances: &[f64],
        opinions: &mut Opinions,
        allowance: &Allowance,
    ) -> bool {
        let mut has_asked = false;
        for index in (0..self.questions.len()).rev() {
            let mover = self.history.mover(index);
            for player in [mover, mover.other()] {
                let is_due = self.questions[index][player.index()].round < self.round;
                if is_due && self.is_open(index, player) && !allowance.is_spent() {
                    self.ask(index, player, seen_by(player, chances[index]), allowance);
                    has_asked = true;
                }
            }
            let is_due = self.rescues[index].round < self.round;
            if is_due && self.needs_rescue(index) && !allowance.is_spent() {
                self.seek_rescue(index, opinions, allowance);
                has_asked = true;
            }
        }
        has_asked
    }

    /// Whether a question is unanswered, and matters. Threats of the side that is not to move
    /// matter only beside a win of theirs, and at the end.
    fn is_open(&self, index: usize, player: Player) -> bool {
        *self.answer(index, player) == Answer::Open
            && (player == self.history.mover(index)
                || index == self.history.moves.len()
                || is_exact(&self.history.positions[index])
                || self.is_beside_win(index, player))
    }

    fn is_beside_win(&self, index: usize, player: Player) -> bool {
        [index.saturating_sub(1), index + 1].iter().any(|&near| self.win(near, player).is_some())
    }

    fn needs_rescue(&self, index: usize) -> bool {
        let mover = self.history.mover(index);
        self.win(index + 1, mover.other()).is_some()
            && self.win(index, mover.other()).is_none()
            && self.win(index, mover).is_none()
            && self.rescues[index].moves.is_none()
    }

    fn time(&self, is_likely: bool) -> Duration {
        let factor = if is_likely { LIKELY_WIN_FACTOR } else { 1 };
        FIRST_ROUND * factor * ROUND_GROWTH.pow(self.round - 1)
    }

    fn ask(&mut self, index: usize, player: Player, chance: f64, allowance: &Allowance) {
        let position = &self.history.positions[index];
        let is_likely = chance >= LIKELY_WIN || self.is_beside_win(index, player);
        let limits = allowance.question(self.time(is_likely));

        self.questions[index][player.index()].round = self.round;
        let answer = self.prover.ask(position, player, &limits, || allowance.variation());
        self.record(index, player, answer);
    }

    /// Finds the moves that hold. If every move loses, so does the position.
    fn seek_rescue(&mut self, index: usize, opinions: &mut Opinions, allowance: &Allowance) {
        let position = &self.history.positions[index];
        let candidates = match self.rescues[index].candidates.take() {
            Some(candidates) => candidates,
            None => self.candidates(index, opinions, allowance),
        };
        let limits = allowance.question(self.time(true) * RESCUE_FACTOR);
        let mut sifted = self.prover.sift(position, &candidates, Value::Draw, &limits);
        if sifted.passed.is_empty() && sifted.unsettled.is_empty() {
            let mut rest = self.history.alternatives(index);
            rest.retain(|cell| !candidates.contains(cell));
            sifted = self.prover.sift(position, &rest, Value::Draw, &limits);
            sifted.passed = opinions.rank(index, &sifted.passed, CANDIDATES, allowance);
        }

        let opponent = self.history.mover(index).other();
        let is_lost = sifted.passed.is_empty() && sifted.unsettled.is_empty();
        let is_settled = is_lost || !sifted.passed.is_empty();
        let moves = is_settled.then_some(sifted.passed);
        self.rescues[index] = Rescue { candidates: Some(candidates), moves, round: self.round };
        if is_lost && let Some(line) = self.win_through_played_move(index, opponent) {
            self.record(index, opponent, Answer::Wins(line));
        }
    }

    /// The moves worth trying in place of the one played, best first: all that can be solved.
    fn candidates(
        &self,
        index: usize,
        opinions: &mut Opinions,
        allowance: &Allowance,
    ) -> Vec<Cell> {
        let moves = self.history.alternatives(index);
        let count = if is_exact(&self.history.positions[index]) { moves.len() } else { CANDIDATES };
        opinions.rank(index, &moves, count, allowance)
    }

    fn win_through_played_move(&self, index: usize, player: Player) -> Option<Vec<Cell>> {
        Some([&[self.history.played(index)?], self.win(index + 1, player)?].concat())
    }

    /// Notes an answer, and what follows from a win for the positions around it.
    fn record(&mut self, index: usize, player: Player, answer: Answer) {
        self.set(index, player, answer);

        // The winner's own moves lead back from it.
        for earlier in (0..index).rev() {
            let is_news =
                self.history.mover(earlier) == player && self.win(earlier, player).is_none();
            match self.win_through_played_move(earlier, player) {
                Some(line) if is_news => self.set(earlier, player, Answer::Wins(line)),
                _ => break,
            }
        }
        // It lasts while the game follows its line.
        for later in index + 1..self.questions.len() {
            match self.win(later - 1, player) {
                Some([first, rest @ ..])
                    if !rest.is_empty()
                        && Some(*first) == self.history.played(later - 1)
                        && self.win(later, player).is_none() =>
                {
                    self.set(later, player, Answer::Wins(rest.to_vec()));
                }
                _ => break,
            }
        }
    }

    fn set(&mut self, index: usize, player: Player, answer: Answer) {
        if matches!(answer, Answer::Wins(_)) {
            self.questions[index][player.other().index()].answer = Answer::Cannot;
        }
        self.questions[index][player.index()].answer = answer;
    }
}
