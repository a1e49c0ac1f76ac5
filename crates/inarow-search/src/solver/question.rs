//! What a solver can be asked.

use crate::distance::Style;
use inarow_game::Player;
use std::time::Duration;

/// Names one of a solver's positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub(super) usize);

impl Id {
    /// The position that the solver started with.
    pub const ROOT: Id = Id(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Win(Player),
    Value,
    Distance,
    Length {
        attacker: Player,
        most: u32,
        style: Style,
    },
    OnlyMove,
    /// A move that keeps a value that is known.
    Move,
}

/// How far the solver may go for an answer. Short of `All`, a question may end with none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Only wins by fours.
    Fours,
    /// Only the shortest of those.
    ShortestFours,
    /// Only wins by the likely threats.
    LikelyThreats,
    /// Only wins by threats, but all that the manual defines.
    Threats,
    /// Only the search for the length of a win.
    Length,
    /// Only the search for wins with quiet moves, on a board of any size.
    Quiet,
    /// What usually takes milliseconds: exact search in a small position, and else the likely threats.
    Quick,
    /// Every search for a win, and exact search where that has a chance within seconds.
    Wins,
    /// Every search that is sound.
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub(super) id: Id,
    pub(super) goal: Goal,
    pub(super) scope: Scope,
    pub(super) priority: u64,
    /// The most that all its rounds may take.
    pub(super) most_nodes: Option<u64>,
    pub(super) most_time: Option<Duration>,
    /// The effort of its last round.
    pub(super) most_effort: u64,
}

impl Question {
    pub(super) fn new(id: Id, goal: Goal, scope: Scope) -> Question {
        let (most_nodes, most_time) = (None, None);
        Question { id, goal, scope, priority: 1, most_nodes, most_time, most_effort: u64::MAX }
    }

    /// Can `player` force a win?
    pub fn win(id: Id, player: Player, scope: Scope) -> Question {
        Question::new(id, Goal::Win(player), scope)
    }

    /// Is it a win, a draw or a loss?
    pub fn value(id: Id, scope: Scope) -> Question {
        Question::new(id, Goal::Value, scope)
    }

    /// How long is the win?
    pub fn distance(id: Id) -> Question {
        Question::new(id, Goal::Distance, Scope::All)
    }

    /// In how few turns does `attacker` win in this `style`, if at `most` so many? The turn in hand counts.
    pub fn length(id: Id, attacker: Player, most: u32, style: Style) -> Question {
        Question::new(id, Goal::Length { attacker, most, style }, Scope::Length)
    }

    /// Does no other turn win as soon, in any style? The exact length of the mover's win must be known.
    pub fn only_move(id: Id) -> Question {
        Question::new(id, Goal::OnlyMove, Scope::Length)
    }

    /// The same, with `priority` times the usual share of the budget.
    pub fn priority(self, priority: u64) -> Question {
        Question { priority: priority.max(1), ..self }
    }

    /// The same, but given up after this much, with all that it has had so far.
    pub fn within(self, nodes: Option<u64>, time: Option<Duration>) -> Question {
        let most_nodes = self.most_nodes.into_iter().chain(nodes).min();
        let most_time = self.most_time.into_iter().chain(time).min();
        Question { most_nodes, most_time, ..self }
    }

    /// The same, but given up once a round would have more `effort`.
    pub fn up_to(self, effort: u64) -> Question {
        Question { most_effort: effort, ..self }
    }
}
