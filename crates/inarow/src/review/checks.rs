//! The solver tries to refute each move that the review would call better.

use super::reviewer::{CLOSEST_LOOK, LIKELY_PRIORITY, Reviewer};
use inarow_base::budget::Budget;
use inarow_search::solver::{Question, Scope, is_small};

/// The priority of the check of a mistake's better move. A doubt's counts as a likely win.
const MISTAKE_PRIORITY: u64 = 4 * LIKELY_PRIORITY;
/// The final win is traced back to where the engine gives it this chance.
const LIKELY_QUIET_WIN: f64 = 0.85;
/// The least look at a move that is named. The better move of a mistake gets a far closer one, as the
/// engine and the threat search see some refutations that the quiet search is slow to find.
const CHECKED_LOOK: u32 = 2;
const LAST_LOOK: u32 = CLOSEST_LOOK + 1;
/// No check takes more than this, and that of a move with `SAFE_CHANCE`, or a doubt's last, far less.
const MOST_CHECK_NODES: u64 = 6_000_000;
const SAFE_CHECK_NODES: u64 = 500_000;
const SAFE_CHANCE: f64 = 0.6;
/// From this chance on, a move is better proven to win than checked for a loss.
const SURE_WIN: f64 = 0.99;
/// A move is suspect while the solver expects to refute it with fewer nodes than this.
const SUSPECT_NODES: f32 = 2e7;

impl Reviewer<'_> {
    /// Tries to refute each move that would be called better, and looks for another whenever one is.
    /// If all lose, so does the position, and the question moves on to the loser's move before. The
    /// last checks leave out most doubts, and the quick questions of large positions.
    pub fn check(&mut self, stage: &Budget, is_last: bool) {
        while !stage.is_over() {
            if let Some((index, closeness)) = self.look_that_is_due(is_last) {
                self.look(index, closeness, stage);
                continue;
            }
            let questions = [self.checks(is_last), self.quick_questions(is_last)].concat();
            if !self.ask(questions, stage) {
                return;
            }
        }
    }

    /// The last position whose alternative is refuted, or has had too short a look to be named, and how
    /// close the next is to be.
    fn look_that_is_due(&self, is_last: bool) -> Option<(usize, u32)> {
        let (history, verdicts) = (&self.history, self.verdicts());
        (history.unjudged..history.ids.len())
            .rev()
            .filter(|&index| !history[index].is_solved())
            .find_map(|index| {
                let closeness = self.opinions.of[index].closeness;
                let is_named = index < history.moves.len() && verdicts.needs_check(index);
                let is_unsafe = || verdicts.chance(index, history.mover(index)) < SAFE_CHANCE;
                if self.opinions.is_refuted(history, index) || is_named && closeness == 0 {
                    Some((index, closeness.clamp(CHECKED_LOOK, CLOSEST_LOOK)))
                } else {
                    let is_due = is_last && is_named && !verdicts.is_doubtful(index) && is_unsafe();
                    (is_due && closeness < LAST_LOOK).then_some((index, LAST_LOOK))
                }
            })
    }

    fn checks(&mut self, is_last: bool) -> Vec<Question> {
        let (history, verdicts, mut questions) = (&self.history, self.verdicts(), Vec::new());
        if let Some((winner, first_won)) = history.final_win()
            && first_won > history.unjudged
            && verdicts.chance(first_won - 1, winner) >= LIKELY_QUIET_WIN
            && !is_last
        {
            let question = Question::win(history.ids[first_won - 1], winner, Scope::Wins);
            questions.push(question.priority(LIKELY_PRIORITY));
        }

        let named = history.choices().filter(|&index| verdicts.needs_check(index));
        let priority = |index: usize| match verdicts.is_doubtful(index) {
            // Where the move that was played loses, the others are likeliest to lose too.
            true if is_last
                && !is_small(&history[index].position)
                && !history.allows_win(index) =>
            {
                None
            }
            true => Some((index, LIKELY_PRIORITY)),
            false => Some((index, MISTAKE_PRIORITY)),
        };
        for (index, priority) in named.filter_map(priority).collect::<Vec<_>>() {
            let is_doubt = priority != MISTAKE_PRIORITY && !is_small(&self.history[index].position);
            let nodes = (is_last && is_doubt).then_some(SAFE_CHECK_NODES);
            let question = self.check_of(index);
            questions.extend(question.map(|it| it.within(nodes, None).priority(priority)));
        }
        questions
    }

    /// The question by which the alternative in a position is checked.
    fn check_of(&mut self, index: usize) -> Option<Question> {
        let (id, mover) = (self.history.ids[index], self.history.mover(index));
        let line = self.opinions.alternative(&self.history, index)?;
        let (attacker, nodes) = match line.chance {
            SURE_WIN.. => (mover, MOST_CHECK_NODES),
            SAFE_CHANCE.. => (mover.other(), SAFE_CHECK_NODES),
            _ => (mover.other(), MOST_CHECK_NODES),
        };
        let question =
            Question::win(self.history.solver.after(id, line.cell), attacker, Scope::Wins);
        Some(question.within(Some(nodes), None).within(self.limits.nodes, self.limits.time))
    }

    /// Whether a longer check might well refute the alternative in a position: the solver is near to
    /// that, or has refuted another move there and had too little time left for this one.
    pub fn is_suspect(&mut self, index: usize) -> bool {
        let is_unfinished = self.check_of(index).is_some_and(|it| self.history.solver.is_open(&it));
        let (history, opponent) = (&self.history, self.history.mover(index).other());
        let line = self.opinions.alternative(history, index);
        let after = line.and_then(|line| history.solver.known_after(history.ids[index], line.cell));
        let nodes = after.and_then(|after| after.nodes_to_win(opponent));
        nodes.is_some_and(|nodes| nodes < SUSPECT_NODES)
            || is_unfinished && self.opinions.of[index].refuted > 0
    }
}
