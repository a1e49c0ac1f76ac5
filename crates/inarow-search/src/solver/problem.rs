//! A position, and what is proven about it so far.

use super::question::{Goal, Scope};
use crate::checkpoint::{SavedProblem, SavedSearches, SavedStage};
use crate::context::Context;
use crate::distance::Style;
use crate::exact::Decision;
use crate::gravity::{self, Bounds};
use crate::quiet::Tree;
use crate::threat::{Kind, Win};
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Player, Position, Value};
use inarow_proof::Step;

const PLAYERS: [Player; 2] = [Player::A, Player::B];

/// How a threat search has fared without finding a win.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    /// So many nodes were too few. It starts from nothing each time, so it needs more.
    Nodes(u64),
    /// It filled its memory, or is not sound under these rules.
    Unable,
    NoWin,
}

/// The answer to a question about the length of a win.
#[derive(Clone, Debug)]
pub enum ShortWin {
    /// A win in a stricter style takes so many turns. Another may be shorter.
    AtMost(u32),
    /// No win is shorter. `line` has the longest defence, and `style` is the strictest that wins as soon.
    Exactly { turns: u32, style: Style, line: Vec<Cell> },
    /// There is none so short. If any style was asked for and the defender is to move, `defence` is
    /// the rest of a turn that shows it.
    None { defence: Vec<Cell> },
}

pub struct Problem {
    pub position: Position,
    /// On the score of the side to move, which is positive for a win. Only under gravity does it
    /// go beyond ±1.
    pub(super) bounds: Bounds,
    /// A move that gets the lower bound, or in a lost position one that resists.
    pub(super) best: Option<Cell>,
    /// The moves of a win to its end, if a search has given them. They start with `best`.
    pub(super) line: Vec<Cell>,
    /// The stones until the win, without gravity.
    pub(super) distance: Option<u32>,
    /// The last question about a length that was answered.
    pub(super) short_win: Option<(Goal, ShortWin)>,
    /// For that win, or for the shortest by fours: whether no other first move wins as soon.
    pub is_unique: Option<bool>,
    /// What a search has proven, with its step, about a win of A and of B.
    pub(super) proven: [Option<Decision>; 2],

    // The state of each search, where it has one for A and for B.
    pub(super) threats: [[Failure; Kind::COUNT]; 2],
    pub(super) trees: [Option<Box<Tree>>; 2],
    /// The engine's odds for the side to move, and the work that they took.
    pub(super) odds: Option<(f32, u64)>,
    /// How far the quiet search has gone beyond its share of the work.
    pub(super) overrun: u64,
    /// Under gravity, the nodes spent on looking for a quick end.
    pub(super) quick_nodes: u64,
    /// Its number in the checkpoint, if it is saved.
    pub(super) number: Option<usize>,
}

impl Problem {
    pub(super) fn new(position: Position) -> Problem {
        let mut bounds = match position.outcome() {
            _ if position.rules().has_gravity() => gravity::first_bounds(&position),
            Outcome::Pending => Bounds { least: -1, most: 1 },
            Outcome::Win(winner) => {
                Bounds::exactly(if winner == position.mover() { 1 } else { -1 })
            }
            _ => Bounds::exactly(0),
        };
        if position.turn().is_some() && position.may_draw_by_pass() {
            bounds.least = 0;
        }
        Problem {
            position,
            bounds,
            best: None,
            line: Vec::new(),
            distance: None,
            short_win: None,
            is_unique: None,
            proven: [None; 2],
            threats: [[Failure::Nodes(0); Kind::COUNT]; 2],
            trees: [None, None],
            odds: None,
            overrun: 0,
            quick_nodes: 0,
            number: None,
        }
    }

    /// The least and the most that `player` can get.
    pub fn bounds(&self, player: Player) -> (Value, Value) {
        let Bounds { least, most } = self.score_of(player);
        let value =
            |score: i32| [Value::Loss, Value::Draw, Value::Win][(score.signum() + 1) as usize];
        (value(least), value(most))
    }

    /// The value for `player`, which is unknown until the bounds meet.
    pub fn value(&self, player: Player) -> Value {
        let (least, most) = self.bounds(player);
        if least == most { least } else { Value::Unknown }
    }

    pub fn is_solved(&self) -> bool {
        self.bounds.least.signum() == self.bounds.most.signum()
    }

    /// Whether `player` can force a win, if that is known.
    pub fn wins(&self, player: Player) -> Option<bool> {
        self.score_of(player).deciding(1).map(|score| score >= 1)
    }

    pub fn winner(&self) -> Option<Player> {
        PLAYERS.into_iter().find(|&player| self.wins(player) == Some(true))
    }

    /// Whether `player` is shown to have no win, or else none by the threats of `scope`.
    pub fn has_no_win(&self, player: Player, scope: Scope) -> bool {
        let failures = &self.threats[player.index()];
        let has_no_threats = || failures[scope.first_threats() as usize] == Failure::NoWin;
        self.wins(player).map_or_else(has_no_threats, |wins| !wins)
    }

    /// A guess at the nodes that would still prove a win of `player`, if the quiet search has begun one.
    pub fn nodes_to_win(&self, player: Player) -> Option<f32> {
        self.trees[player.index()].as_ref().map(|tree| tree.cost()).filter(|&cost| cost > 0.0)
    }

    /// A move that gets the side to move its lower bound.
    pub fn best(&self) -> Option<Cell> {
        self.best
    }

    /// Connect Four's score, once that is known.
    pub fn score(&self) -> Option<i32> {
        self.bounds.exact().filter(|_| self.position.rules().has_gravity())
    }

    /// The stones until the win, if there is one and they are known.
    pub fn distance(&self) -> Option<u32> {
        self.winner()?;
        match self.score() {
            _ if self.position.turn().is_none() => Some(0),
            Some(score) => Some(gravity::distance(&self.position, score)),
            None => self.distance,
        }
    }

    /// The answer to the last question about a length that got one.
    pub fn short_win(&self) -> Option<&ShortWin> {
        self.short_win.as_ref().map(|(_, answer)| answer)
    }

    pub(super) fn score_of(&self, player: Player) -> Bounds {
        if player == self.position.mover() { self.bounds } else { self.bounds.opposite() }
    }

    pub(super) fn is_answered(&self, goal: Goal) -> bool {
        match goal {
            Goal::Win(player) => self.wins(player).is_some(),
            Goal::Value => self.is_solved(),
            Goal::Distance => self.bounds == Bounds::exactly(0) || self.distance().is_some(),
            Goal::Length { .. } => self.short_win.as_ref().is_some_and(|it| it.0 == goal),
            Goal::OnlyMove => self.is_unique.is_some(),
            // Where a pass draws, no stone may.
            Goal::Move => {
                self.best.is_some()
                    || self.position.turn().is_none()
                    || self.position.may_draw_by_pass() && self.winner().is_none()
            }
        }
    }

    /// Whether a search for a win of `attacker` would help with `goal`.
    pub(super) fn needs(&self, goal: Goal, attacker: Player) -> bool {
        match goal {
            Goal::Win(player) => player == attacker && self.wins(attacker).is_none(),
            Goal::Value | Goal::Distance => self.wins(attacker).is_none(),
            Goal::Length { .. } | Goal::OnlyMove => false,
            // In a draw, a move keeps the value if the other side still cannot win.
            Goal::Move => {
                !self.is_answered(goal)
                    && attacker == self.winner().unwrap_or(self.position.mover().other())
            }
        }
    }

    /// The side to move, and then the other.
    pub(super) fn sides(&self) -> [Player; 2] {
        [self.position.mover(), self.position.mover().other()]
    }

    /// Takes in more `bounds`. A move that got a lower bound need not get a higher one.
    pub(super) fn tighten(&mut self, bounds: Bounds) {
        if bounds.least > self.bounds.least {
            self.best = None;
        }
        self.bounds = self.bounds.and(bounds);
    }

    /// Takes in whether `attacker` wins.
    pub(super) fn record(&mut self, attacker: Player, proven: Decision) {
        self.proven[attacker.index()] = Some(proven);
        let attacker_moves = attacker == self.position.mover();
        if !attacker_moves && self.position.may_draw_by_pass() {
            return;
        }
        let (least, most) = if proven.wins { (1, 1) } else { (-1, 0) };
        let bounds = Bounds { least, most };
        self.tighten(if attacker_moves { bounds } else { bounds.opposite() });

        if self.best.is_none() && (proven.wins || !attacker_moves) {
            // A search names no move where any will do, and may name a foul where all moves lose.
            let named = proven.best.filter(|&cell| self.position.is_legal(cell));
            self.best = named.or_else(|| self.position.central_move());
        }
    }

    pub(super) fn record_win(&mut self, winner: Player, Win { step, line }: Win) {
        self.record(winner, Decision { wins: true, best: line.first().copied(), step });
        self.set_line(line);
    }

    pub(super) fn set_line(&mut self, line: Vec<Cell>) {
        self.best = line.first().copied();
        self.line = line;
    }

    pub(super) fn tree(&mut self, attacker: Player) -> &mut Tree {
        let attacker_moves = attacker == self.position.mover();
        self.trees[attacker.index()].get_or_insert_with(|| Box::new(Tree::new(attacker_moves)))
    }

    /// Hands it to the checkpoint, if it belongs in one.
    pub(super) fn save(&mut self, context: &Context) {
        let Some((checkpoint, number)) = context.checkpoint.zip(self.number) else { return };
        let blank = PLAYERS.map(|player| Tree::new(player == self.position.mover()));
        let searches = PLAYERS.map(|player| {
            let of = |kind: Kind| self.threats[player.index()][kind as usize];
            let (stage, failed_nodes) = match [Kind::Likely, Kind::AfterAnyMove].map(of) {
                [Failure::Nodes(nodes), _] => (SavedStage::Likely, nodes),
                [Failure::Unable, _] => (SavedStage::Likely, 0),
                [_, Failure::Nodes(nodes)] => (SavedStage::AfterAnyMove, nodes),
                [_, Failure::Unable] => (SavedStage::AfterAnyMove, 0),
                _ => (SavedStage::Exhausted, 0),
            };
            SavedSearches {
                stage,
                failed_nodes,
                tree: self.trees[player.index()].as_deref().unwrap_or(&blank[player.index()]),
            }
        });
        let proven = self.proven.map(|it| it.map(|it| (it.wins, it.best, it.step)));
        let line = (!self.line.is_empty()).then(|| self.line.clone());
        checkpoint.note_problem(number, &SavedProblem { proven, searches, line }, context.steps);
    }

    pub(super) fn restore(&mut self, saved: SavedProblem<Tree>) {
        for (player, SavedSearches { stage, failed_nodes, tree }) in
            PLAYERS.into_iter().zip(saved.searches)
        {
            // A win with no step was inferred from the root's, and will be again.
            if let Some((wins, best, step)) = saved.proven[player.index()]
                && (step != Step::END || !wins)
            {
                self.record(player, Decision { wins, best, step });
            }
            let (likely, after_any_move) = match stage {
                SavedStage::Likely => (Failure::Nodes(failed_nodes), Failure::Nodes(0)),
                SavedStage::AfterAnyMove => (Failure::NoWin, Failure::Nodes(failed_nodes)),
                SavedStage::Exhausted => (Failure::NoWin, Failure::NoWin),
            };
            self.threats[player.index()][Kind::Likely as usize] = likely;
            self.threats[player.index()][Kind::AfterAnyMove as usize] = after_any_move;
            *self.tree(player) = tree;
        }
        if let Some(line) = saved.line {
            self.set_line(line);
        }
    }
}

impl Scope {
    /// The threat search that it starts with.
    pub(super) fn first_threats(self) -> Kind {
        match self {
            Scope::Fours => Kind::Fours,
            Scope::ShortestFours => Kind::ShortestFours,
            Scope::Threats => Kind::All,
            _ => Kind::Likely,
        }
    }
}
