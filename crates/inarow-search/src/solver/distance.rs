//! The search for the length of a win, as one of the solver's searches.

use super::problem::{Problem, ShortWin};
use super::question::{Goal, Id, Question};
use super::schedule::Method;
use super::search::Search;
use crate::context::Context;
use crate::distance::{MateTable, Mates, Style};
use inarow_base::budget::{Budget, Stopped};
use inarow_game::prelude::*;

#[derive(Default)]
pub struct Distance(MateTable);

impl Distance {
    fn answer(
        &mut self,
        problem: &mut Problem,
        question: &Question,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let position = &problem.position.clone();
        match question.goal {
            Goal::Length { attacker, most, style } => {
                let mut mates = Mates::new(position, attacker, &mut self.0, budget);
                let found = match mates.length(most, style)? {
                    Some(turns) if style != Style::Any => ShortWin::AtMost(turns),
                    Some(turns) => {
                        let style = mates.style(turns)?;
                        ShortWin::Exactly { turns, style, line: mates.line_in_turns(turns)? }
                    }
                    None if style != Style::Any => ShortWin::None { defence: Vec::new() },
                    None => ShortWin::None { defence: mates.refutation(most)? },
                };
                problem.short_win = Some((question.goal, found));
            }
            Goal::OnlyMove => {
                if let Some(ShortWin::Exactly { turns, line, .. }) = problem.short_win() {
                    let first = &line[..line.len().min(position.stones_left() as usize)];
                    let mut mates = Mates::new(position, position.mover(), &mut self.0, budget);
                    problem.is_unique = Some(!mates.has_other_win(first, *turns)?);
                }
            }
            _ => {
                let Some(winner) = problem.winner() else { return Ok(()) };
                let mut mates = Mates::new(position, winner, &mut self.0, budget);
                let distance = mates.distance()?;
                if question.id == Id::ROOT {
                    problem.set_line(mates.line_in_stones(distance)?);
                }
                problem.distance = Some(distance);
            }
        }
        Ok(())
    }
}

impl Search for Distance {
    fn method(&self) -> Method {
        Method::Distance
    }

    fn can_help(&self, problem: &Problem, question: &Question) -> bool {
        match question.goal {
            // Under gravity the score gives the distance.
            Goal::Distance => problem.winner().is_some() && !problem.position.rules().has_gravity(),
            Goal::Length { .. } => true,
            Goal::OnlyMove => matches!(problem.short_win(), Some(ShortWin::Exactly { .. })),
            _ => false,
        }
    }

    /// No other search shares its questions, so it runs to its end whatever the effort.
    fn attempt(&mut self, problem: &mut Problem, question: &Question, _: u64, context: &Context) {
        // If it is stopped, the question stays open.
        let _ = self.answer(problem, question, context.budget);
    }

    fn move_on(&mut self, _: usize) {
        self.0 = MateTable::default();
    }
}
