//! One job of a search on many machines: does the attacker win at the root?
//!
//! A job works for a *slice*, in nodes of threat search. If that gives no answer, it says which moves
//! are left to other jobs. Where all moves must fail, it keeps what it has proven in a step that leaves
//! the others to parts.

use super::exact::steal_strategy;
use super::question::{Goal, Id, Question, Scope};
use super::rounds::Solver;
use super::schedule::{self, FIRST_ROUND, Method};
use crate::context::Context;
use crate::exact::{Blocked, Prover};
use crate::quiet::Tree;
use inarow_base::budget::Budget;
use inarow_game::geometry::cell;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::{Cell, Player, Position};
use inarow_proof::{Kind, Step, Steps, Token};

/// A node of the game of blocking takes at least as long as so many of threat search.
const EFFORT_PER_BLOCKING_NODE: u64 = 50;
/// The cost of a reply that the quiet search has not tried. It tries the likeliest first.
const UNTRIED_COST: f32 = 50_000.0;
/// The quiet search has so many rounds, each twice as long as the one before, and the last a slice.
const QUIET_ROUNDS: u32 = 4;
/// It ends early if its estimate exceeds so many slices.
const SLICES_WORTH_TRYING: f32 = 2.0;
/// A move that keeps an answer may take one part in this many of a slice.
const MOVE_PARTS: u64 = 16;

/// A move that is left to another job.
#[derive(Clone, Copy, Debug)]
pub struct OpenMove {
    pub cell: Cell,
    /// A guess at that job's work and all that follows from it, in nodes of threat search.
    pub cost: Option<f32>,
}

/// Whether the attacker wins, provided that the same goes for the position after each open move.
pub struct Shown {
    pub wins: bool,
    pub step: Step,
    /// Each with its `part` step.
    pub open: Vec<(OpenMove, Step)>,
    /// With no open move: best play, as far as that is known.
    pub variation: Vec<Cell>,
}

pub enum Finding {
    Shown(Shown),
    /// Nothing is proven. These are the most promising moves of the side to move, best first.
    Moves(Vec<OpenMove>),
}

impl Solver {
    /// The steps that its findings refer to.
    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    /// Asks every search, for a `slice` or else for all of `budget`.
    pub fn decide(
        &mut self,
        attacker: Player,
        slice: Option<u64>,
        budget: &Budget,
    ) -> Option<Shown> {
        if attacker == Player::B {
            steal_strategy(&mut self.problems[Id::ROOT], &self.steps);
        }
        self.answer(&[Question::win(Id::ROOT, attacker, Scope::All).within(slice, None)], budget);
        self.shown(attacker, slice.unwrap_or(budget.nodes()), budget)
    }

    fn shown(&mut self, attacker: Player, slice: u64, budget: &Budget) -> Option<Shown> {
        let wins = self[Id::ROOT].wins(attacker)?;
        let step =
            if self.steps.is_recording() { self.step(attacker, budget).ok()?? } else { Step::END };

        let mut variation = Vec::new();
        if wins || attacker != self[Id::ROOT].position.mover() {
            let question = Question::new(Id::ROOT, Goal::Move, Scope::All);
            self.answer(&[question.within(Some(slice / MOVE_PARTS + 1), None)], budget);
            let root = &self[Id::ROOT];
            variation =
                if root.line.is_empty() { Vec::from_iter(root.best) } else { root.line.clone() };
        }
        Some(Shown { wins, step, open: Vec::new(), variation })
    }

    /// Seeks only a win with quiet moves, with the win of a like position as its `hint`. `None` if that
    /// search has no hope, or does not apply.
    pub fn seek_quiet_win(
        &mut self,
        attacker: Player,
        hint: Option<Step>,
        slice: u64,
        budget: &Budget,
    ) -> Option<Finding> {
        let root = &mut self.problems[Id::ROOT];
        let (position, attacker_moves) = (root.position.clone(), attacker == root.position.mover());
        if let Some(hint) = hint.filter(|_| attacker_moves) {
            root.trees[attacker.index()].get_or_insert_with(|| Box::new(Tree::with_hint(hint)));
        }
        for halvings in (0..QUIET_ROUNDS).rev() {
            let effort = (slice >> halvings).max(FIRST_ROUND);
            self.answer(&[Question::win(Id::ROOT, attacker, Scope::Quiet).up_to(effort)], budget);
            // A split loses the work below the open moves, so it comes as soon as it is foreseen.
            let cost = self[Id::ROOT].trees[attacker.index()].as_ref().map(|tree| tree.cost());
            if budget.is_over() || cost.is_none_or(|it| it > SLICES_WORTH_TRYING * slice as f32) {
                break;
            }
        }
        if let Some(shown) = self.shown(attacker, slice, budget) {
            return Some(Finding::Shown(shown));
        }

        let tree = self[Id::ROOT].trees[attacker.index()].as_ref().filter(|it| !it.is_settled())?;
        let rated = |(at, cost): (_, Option<f32>)| OpenMove {
            cell: cell(at),
            cost: cost.or(Some(UNTRIED_COST)),
        };
        let open: Vec<OpenMove> = tree.open_moves().into_iter().map(rated).collect();
        let goes_on = |it: &OpenMove| position.after(it.cell).turn().is_some();
        let Some((replies, hard)) = tree.answered().filter(|_| open.iter().all(goes_on)) else {
            return Some(Finding::Moves(open));
        };

        let (kind, mut tokens) = match replies.five {
            Some(_) if position.rules().stones_per_turn() > 1 => (Kind::Block, vec![]),
            Some(five) => (Kind::Four, vec![Token::Cell(cell(five))]),
            None => (Kind::Threats, vec![]),
        };
        tokens.extend(replies.threats.iter().map(|threat| Token::Step(threat.step)));
        for (reply, proven) in replies.easy.iter().chain(hard) {
            tokens.extend([Token::Cell(cell(*reply)), Token::Step(proven.step)]);
        }
        Some(leave_to_parts(&self.steps, true, kind, tokens, open))
    }

    /// Seeks only a defence that blocks every line. `None` if that is hopeless, or proves nothing.
    pub fn seek_blocking(
        &mut self,
        attacker: Player,
        slice: u64,
        budget: &Budget,
    ) -> Option<Finding> {
        let budget = &budget.rest().with_bytes(self.bytes_for(Method::Exact, Scope::All));
        let position = &self.problems[Id::ROOT].position;
        if schedule::is_wide_open(position) {
            return None;
        }
        let nodes = schedule::exact_nodes(position, slice).min(slice / EFFORT_PER_BLOCKING_NODE);
        let mut blocker = Blocker {
            prover: self.searches.iter_mut().find_map(|search| search.as_prover())?,
            position,
            attacker,
            nodes: nodes.max(1),
            context: &Context { budget, steps: &self.steps, checkpoint: None },
        };
        if attacker == position.mover() { blocker.meet_attacks() } else { blocker.answer() }
    }
}

/// Ends a step of this `kind` with a `part` for each `open` move.
fn leave_to_parts(
    steps: &Steps,
    wins: bool,
    kind: Kind,
    mut tokens: Vec<Token>,
    open: Vec<OpenMove>,
) -> Finding {
    let open: Vec<_> = open.into_iter().map(|it| (it, steps.add(Kind::Part, &[]))).collect();
    tokens.extend(open.iter().flat_map(|&(it, part)| [Token::Cell(it.cell), Token::Step(part)]));
    Finding::Shown(Shown { wins, step: steps.add(kind, &tokens), open, variation: Vec::new() })
}

/// A job in the game of blocking.
struct Blocker<'a> {
    prover: &'a mut dyn Prover,
    position: &'a Position,
    attacker: Player,
    /// Its slice, in nodes of that game.
    nodes: u64,
    context: &'a Context<'a>,
}

impl Blocker<'_> {
    /// With the defender to move: the defence, or else the answers to try.
    fn answer(&mut self) -> Option<Finding> {
        let answers = self.prover.rate_answers(self.position, true, self.context);
        let guess = answers.first().and_then(|&(_, nodes)| nodes);
        if guess.is_none_or(|nodes| nodes <= self.nodes as f32)
            && let Ok(blocked) =
                self.prover.block(self.position, self.attacker, self.nodes, self.context)
        {
            let Blocked { step, answer, .. } = blocked?;
            let variation = Vec::from_iter(answer);
            return Some(Finding::Shown(Shown { wins: false, step, open: Vec::new(), variation }));
        }
        Some(Finding::Moves(
            answers.into_iter().map(|(cell, nodes)| open_move(cell, nodes)).collect(),
        ))
    }

    /// With the attacker to move: an `each` that meets the easiest attacks, and leaves the others.
    fn meet_attacks(&mut self) -> Option<Finding> {
        let Context { budget, steps, .. } = *self.context;
        let (rules, symmetries) = (self.position.rules(), keeping(self.position));
        let first_of = |cell| first_image(&symmetries, &rules, cell);
        // Whether blocking applies at all, and has not been seen to fail.
        if let Ok(None) = self.prover.block(self.position, self.attacker, 1, self.context) {
            return None;
        }

        let mut attacks = Vec::new();
        for cell in self.position.distinct_moves() {
            let after = Some(self.position.after(cell)).filter(|it| it.turn().is_some())?;
            let answers = self.prover.rate_answers(&after, false, self.context);
            attacks.push((cell, answers.first().and_then(|&(_, nodes)| nodes), after));
        }
        let cost = |nodes: Option<f32>| nodes.unwrap_or(f32::INFINITY);
        attacks.sort_by(|one, other| cost(one.1).total_cmp(&cost(other.1)));

        // A move outside the zone of a defence is met by it too, and so is a mirror image of a listed one.
        let mut mustplay: Vec<Cell> = self.position.legal_moves().collect();
        let (end, mut tokens) = (budget.nodes() + self.nodes, Vec::new());
        for (cell, guess, after) in &attacks {
            let left = end.saturating_sub(budget.nodes());
            if left == 0 || guess.is_some_and(|nodes| nodes > left as f32) {
                break;
            } else if mustplay.iter().any(|&it| first_of(it) == *cell)
                && let Ok(blocked) = self.prover.block(after, self.attacker, left, self.context)
            {
                let Blocked { step, zone, .. } = blocked?;
                tokens.extend([Token::Cell(*cell), Token::Step(step)]);
                mustplay.retain(|&it| zone.contains(&it) && first_of(it) != *cell);
            }
        }

        attacks.retain(|(cell, ..)| mustplay.iter().any(|&it| first_of(it) == *cell));
        let open = attacks.into_iter().map(|(cell, nodes, _)| open_move(cell, nodes)).collect();
        Some(leave_to_parts(steps, false, Kind::Each, tokens, open))
    }
}

fn open_move(cell: Cell, nodes: Option<f32>) -> OpenMove {
    OpenMove { cell, cost: nodes.map(|nodes| nodes * EFFORT_PER_BLOCKING_NODE as f32) }
}
