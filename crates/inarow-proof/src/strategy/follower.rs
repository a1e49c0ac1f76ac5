//! Follows the steps about positions through one game.
//!
//! The board that the steps are about is *imagined*. Beyond a renaming of its cells, the real one may
//! differ in ways that the proof allows for:
//!
//! - The doubter has stones outside a zone, where it is imagined to have passed or played elsewhere.
//! - The prover has spare stones, which it placed when the proof asked for none, or for one it had.
//! - Under "k or more", the doubter lacks stones, which it is imagined to have placed when it passed.

use super::book::Book;
use super::chapters::Chapter;
use super::lengths::WinKind;
use super::renaming::{Renaming, image_of};
use super::replies::Replies;
use crate::check::board::Board;
use crate::check::family::{self, Set, set_of};
use crate::check::flaw::{Checked, Halt, flaw, require, unanswered};
use crate::check::follow;
use crate::form::{self, Branch};
use crate::format::{Claim, Kind, Step, Token};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Move, Position};
use std::sync::Arc;

/// What a strategy does in a position, and what it promises.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// Its stone, if it is to move.
    pub answer: Option<Cell>,
    /// For a win: the most stones that it still places, and the kind of win that is left.
    pub length: u32,
    pub kind: WinKind,
    /// The doubter's moves after which no lesser kind is left, but for mirror images, if the proof
    /// lists them all.
    pub hard_moves: Option<Vec<Cell>>,
    /// The step that it has reached. After moves that share one, it goes on alike. It is
    /// [`Step::END`] once it fills a line, or only replies.
    pub step: Step,
    /// Tells the file of that step from the proof's others.
    pub file: u64,
}

#[derive(Clone)]
enum Plan<const N: usize> {
    /// It holds on the imagined board, where the game goes on.
    Step(Step, Kind, Vec<Token>),
    Replies(Replies<N>),
}

#[derive(Clone)]
pub(super) struct Follower<const N: usize> {
    real: Position,
    board: Board<N>,
    renaming: Renaming,
    /// The file of the plan's steps.
    chapter: Arc<Chapter>,
    plan: Plan<N>,
    /// The doubter's stones of this turn that are not on the imagined board yet, with `None` for each
    /// that it has passed. They wait for the one that a `block` wants first.
    waiting: Vec<Option<Cell>>,
}

impl<const N: usize> Follower<N> {
    pub fn new(book: &mut Book<N>, claim: Claim) -> Checked<Self> {
        let position = &book.chapter.proof.header.position;
        let mut follower = Follower {
            real: position.clone(),
            board: Board::new(position, claim),
            renaming: Renaming::new(book.rules),
            chapter: Arc::clone(&book.chapter),
            plan: Plan::Replies(Replies::default()),
            waiting: Vec::new(),
        };
        follower.reach(book, claim.step)?;
        Ok(follower)
    }

    /// Whether the proof only argues that a strategy exists.
    pub fn steals(&self) -> bool {
        matches!(self.plan, Plan::Step(_, Kind::Steal, _))
    }

    pub fn outlook(&self, book: &mut Book<N>) -> Checked<Outlook> {
        book.turn_to(&self.chapter);
        let (step, stones, kind) = match &self.plan {
            &Plan::Step(step, ..) => {
                let length = book.length(step);
                (step, length.stones.into(), length.kind)
            }
            Plan::Replies(replies) => match replies.stones_to_fill() {
                Some(stones) if !book.rules.has_gravity() => (Step::END, stones, WinKind::Fours),
                _ => (Step::END, usize::MAX, WinKind::Quiet),
            },
        };
        let length = self.stones_left().min(stones) as u32;
        let hard_moves = self.hard_moves(book, kind);
        let file = self.chapter.number;
        let mut outlook = Outlook { answer: None, length, kind, hard_moves, step, file };
        if self.prover_moves() {
            let answer = self.clone().answer(book)?;
            outlook.answer = Some(answer);
            if self.real.wins_at(answer, self.board.claim.prover()) {
                (outlook.length, outlook.kind) = (1, WinKind::Fours);
            }
        }
        Ok(outlook)
    }

    fn hard_moves(&self, book: &Book<N>, kind: WinKind) -> Option<Vec<Cell>> {
        let Plan::Step(_, Kind::Threats, tokens) = &self.plan else { return None };
        let is_hard = |step| book.length(step).kind == kind;
        let listed = form::branches(&tokens[form::leading_steps(tokens).count()..]);
        let hard = listed.filter(|branch| is_hard(branch.step));
        let cells = hard.map(|branch| self.renaming.real(book.rules.index(branch.cell)));
        let are_all = !form::leading_steps(tokens).any(is_hard);
        are_all.then(|| cells.filter(|&cell| self.real.is_legal(cell)).collect())
    }

    /// No more stones of the prover fit on the board.
    fn stones_left(&self) -> usize {
        let empty = self.real.empty_count() as usize;
        match self.real.turn() {
            None => 0,
            // Elsewhere the doubter may pass.
            _ if self.board.rules.has_gravity() => (empty + usize::from(self.prover_moves())) / 2,
            _ => empty,
        }
    }

    fn prover_moves(&self) -> bool {
        self.real.turn() == Some(self.board.claim.prover())
    }

    /// Plays a legal move. One of the prover must be the strategy's.
    pub fn play(&mut self, book: &mut Book<N>, mv: Move) -> Checked {
        book.turn_to(&self.chapter);
        if self.prover_moves() {
            let answer = self.answer(book)?;
            if mv != answer.into() {
                return Err(not_covered(format!("the proof plays {}", book.rules.name(answer))));
            }
            return self.real.play(mv).map_err(Halt::Limit);
        }

        let stones = if mv == Move::Pass { self.real.stones_left() as usize } else { 1 };
        self.real.play(mv).map_err(Halt::Limit)?;
        self.waiting.extend(std::iter::repeat_n(mv.cell(), stones));
        while self.real.turn().is_some() && !self.waiting.is_empty() && self.meet(book)? {}
        Ok(())
    }

    /// The prover's real stone. It is placed on the imagined board only.
    fn answer(&mut self, book: &mut Book<N>) -> Checked<Cell> {
        let place = match &mut self.plan {
            Plan::Replies(replies) => {
                let place = replies.answer();
                require(place.is_some() || !self.board.claim.wins, "the game is not won")?;
                place
            }
            &mut Plan::Step(step, kind, ref tokens) => {
                let branch = form::branches(tokens).next();
                let branch = branch.filter(|_| kind == Kind::Play && self.board.prover_moves());
                let branch = branch.ok_or_else(|| wrong_side().in_step(step))?;
                self.imagine(book, branch).map_err(|halt| halt.in_step(step))?;
                Some(book.rules.index(branch.cell))
            }
        };

        // A proof may take a longer way than it must.
        let real = &self.real;
        let wins = |&cell: &Cell| real.wins_at(cell, real.mover());
        let asked = place.map(|it| self.renaming.real(it)).filter(|&cell| real.is_playable(cell));
        let cell = asked.filter(wins).or_else(|| real.playable_cells().find(wins));
        cell.or(asked).or_else(|| real.central_move()).ok_or_else(|| flaw("no move is left"))
    }

    /// Goes on with a stone of the side to move. Where lines decide, one on a taken cell is a pass.
    fn imagine(&mut self, book: &mut Book<N>, Branch { cell, step }: Branch) -> Checked {
        if self.board.theorems.lines_decide() && !self.board.is_empty(cell) {
            self.board.pass();
        } else {
            self.board.place(cell)?;
        }
        self.reach(book, step).map_err(|halt| halt.after_move(book.rules.name(cell)))
    }

    /// Makes `step` the plan.
    fn reach(&mut self, book: &mut Book<N>, step: Step) -> Checked {
        let rules = &self.real.rules();
        let board = &mut self.board;
        self.plan = Plan::Replies(Replies::default());
        if board.is_over() {
            return board.check_outcome();
        } else if !board.claim.wins && board.attacker_has_no_line() {
            return Ok(());
        }

        let (kind, tokens) = book.read(step)?;
        let replies = match (kind, &tokens[..]) {
            (Kind::Breaker, &[ref first @ .., Token::Step(next)]) => {
                let first = first.first().and_then(|token| token.cell());
                let family = board.family(board.claim.attacker);
                board.require_blocking().and_then(|()| Replies::blocking(book, first, next, family))
            }
            (Kind::Part, _) => {
                board.claim = book.enter(step, board)?;
                self.chapter = Arc::clone(&book.chapter);
                return self.reach(book, self.board.claim.step);
            }
            (Kind::Bundles, _) => Ok(Replies::bundles(rules, &tokens, board.empty_cells())),
            (Kind::Safe, _) => Ok(Replies::safe(rules, &tokens)),
            (Kind::Follow, _) => follow::check(board, &follow::all_windows(rules), &tokens)
                .map(|(sure, others)| Replies::following(rules, sure, others)),
            _ => {
                if kind == Kind::Threats {
                    board.claim = Claim::wins(board.claim.prover(), step);
                }
                self.plan = Plan::Step(step, kind, tokens);
                return Ok(());
            }
        };
        self.plan = Plan::Replies(replies.map_err(|halt| halt.in_step(step))?);
        Ok(())
    }

    /// Takes in one of the waiting stones, and says whether it could.
    fn meet(&mut self, book: &mut Book<N>) -> Checked<bool> {
        let imagined = |cell| self.renaming.imagined(cell);
        let places: Vec<Option<usize>> = self.waiting.iter().map(|it| it.map(imagined)).collect();
        match &mut self.plan {
            Plan::Replies(replies) => {
                match places[0] {
                    Some(place) => replies.meet(book, &mut self.renaming, place)?,
                    None if replies.allows_pass() => {}
                    None => return Err(pass_not_covered()),
                }
                self.waiting.remove(0);
                Ok(true)
            }
            &mut Plan::Step(step, kind, ref tokens) => {
                let tokens = tokens.clone();
                self.meet_step(book, kind, &tokens, &places).map_err(|halt| halt.in_step(step))
            }
        }
    }

    fn meet_step(
        &mut self,
        book: &mut Book<N>,
        kind: Kind,
        tokens: &[Token],
        places: &[Option<usize>],
    ) -> Checked<bool> {
        // The doubter gains nothing by a stone that it was imagined to have.
        let place = places[0].filter(|&place| self.board.empty_cells().has(place));
        match (kind, tokens) {
            _ if self.board.prover_moves() => return Err(wrong_side()),
            (Kind::Block, _) => return self.meet_block(book, tokens, places),
            (Kind::Each, _) => self.meet_each(book, tokens, place)?,
            (Kind::Threats, _) => self.meet_threats(book, tokens, place)?,
            (Kind::Four, &[Token::Cell(threat), ref listed @ ..]) => {
                self.meet_four(book, threat, listed, place)?;
            }
            _ => return Err(wrong_side()),
        }
        self.waiting.remove(0);
        Ok(true)
    }

    /// `block (C N)...`: the stone that takes a listed cell counts as the first of its turn.
    fn meet_block(
        &mut self,
        book: &mut Book<N>,
        tokens: &[Token],
        places: &[Option<usize>],
    ) -> Checked<bool> {
        let branch =
            |(index, place): (usize, &Option<_>)| Some((index, self.listed(tokens, (*place)?)?));
        if let Some((index, branch)) = places.iter().enumerate().find_map(branch) {
            self.waiting.remove(index);
            self.imagine(book, branch)?;
            return Ok(true);
        }
        if self.prover_moves() {
            let cells = set_of(&book.rules, form::branches(tokens).map(|branch| branch.cell));
            let turn = self.real.current_turn();
            let line = self.board.lines_within_reach(turn).find(|line| line.within(cells));
            let line = line.ok_or_else(|| flaw("the listed cells complete no line"))?;
            self.plan = Plan::Replies(Replies::filling(line));
            self.waiting.clear();
        }
        Ok(false)
    }

    /// `four T (C N)...`.
    fn meet_four(
        &mut self,
        book: &mut Book<N>,
        threat: Cell,
        listed: &[Token],
        place: Option<usize>,
    ) -> Checked {
        self.board.check_four(threat)?;
        let is_defence =
            |&place: &usize| self.board.defences(threat).any(|it| book.rules.index(it) == place);
        let Some(defence) = place.filter(is_defence) else {
            self.plan = Plan::Replies(Replies::filling(set_of(&book.rules, [threat])));
            return Ok(());
        };
        let unlisted = Branch { cell: book.rules.cell_at(defence), step: Step::END };
        self.imagine(book, self.listed(listed, defence).unwrap_or(unlisted))
    }

    /// `threats D... (C N)...`: a move that is not listed loses to the shortest threat that it does
    /// not touch.
    fn meet_threats(
        &mut self,
        book: &mut Book<N>,
        tokens: &[Token],
        place: Option<usize>,
    ) -> Checked {
        let mut threats: Vec<Step> = form::leading_steps(tokens).collect();
        let listed = &tokens[threats.len()..];
        if let Some(branch) = place.and_then(|place| self.listed(listed, place)) {
            return self.imagine(book, branch);
        }

        threats.sort_by_key(|&threat| book.length(threat).stones);
        for threat in threats {
            if !place.map_or(Ok(false), |it| Ok(book.threat_zone(&self.board, threat)?.has(it)))? {
                self.board.pass();
                return self.reach(book, threat);
            }
        }

        let Some(place) = place else {
            let any = form::branches(listed).next().filter(|_| self.board.theorems.lines_decide());
            return self.imagine(book, any.ok_or_else(pass_not_covered)?);
        };
        let image = |it| Some((it, self.listed(listed, image_of(&book.rules, it, place))?));
        let mirrored = self.board.symmetries().find_map(image);
        let (symmetry, branch) = mirrored.ok_or_else(|| self.unanswered(place))?;
        self.renaming.mirror(symmetry, self.board.empty_cells());
        self.imagine(book, branch)
    }

    /// `each (C N)... [D]`.
    fn meet_each(&mut self, book: &mut Book<N>, tokens: &[Token], place: Option<usize>) -> Checked {
        if let Some(branch) = place.and_then(|place| self.listed(tokens, place)) {
            return self.imagine(book, branch);
        }

        let families = self.board.families();
        let live = self.board.cells_to_answer(&families);
        let place = match (place, live.first()) {
            (Some(place), _) if live.has(place) => place,
            // A pass, and a stone on no line, are no better than any other move.
            (place, Some(other)) if self.board.theorems.lines_decide() => {
                self.renaming.swap(place.unwrap_or(other), other);
                return self.meet_each(book, tokens, Some(other));
            }
            _ => return Err(pass_not_covered()),
        };

        let default = form::odd_step(tokens);
        let mut alike = vec![place];
        if default.is_none() {
            alike.extend(self.board.dominators(place, live.without(place), &families));
            for symmetry in family::symmetries(&book.rules, &families) {
                let image =
                    |&it| Some((it, self.listed(tokens, image_of(&book.rules, symmetry, it))?));
                if let Some((other, branch)) = alike.iter().find_map(image) {
                    self.renaming.swap(place, other);
                    self.renaming.mirror(symmetry, live);
                    return self.imagine(book, branch);
                }
            }
        }

        for branch in form::branches(tokens) {
            let zone: Set<N> = book.branch_zone(&self.board, branch)?;
            if let Some(&other) = alike.iter().find(|&&it| !zone.has(it)) {
                self.renaming.swap(place, other);
                return self.imagine(book, branch);
            }
        }
        let step = default.unwrap_or(Step::END);
        self.imagine(book, Branch { cell: book.rules.cell_at(place), step })
    }

    fn listed(&self, tokens: &[Token], place: usize) -> Option<Branch> {
        form::branches(tokens).find(|branch| self.board.rules.index(branch.cell) == place)
    }

    fn unanswered(&self, place: usize) -> Halt {
        unanswered(self.board.rules.name(self.board.rules.cell_at(place)))
    }
}

fn wrong_side() -> Halt {
    flaw("the wrong side is to move")
}

fn not_covered(message: impl Into<String>) -> Halt {
    Halt::Limit(Error::new(ErrorKind::Unreachable, message))
}

/// Under the other rules a side may be the better for a stone fewer.
fn pass_not_covered() -> Halt {
    not_covered("the proof does not cover a pass here")
}
