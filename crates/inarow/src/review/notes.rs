//! A review as a coach's notes, with diagrams.

use super::findings::Review;
use super::remarks::Remark;
use crate::draw;
use inarow_game::Game;
use std::fmt::Write;

impl Review {
    /// A coach's notes on `game`, which must be the one reviewed: first the mistakes and then the
    /// doubts, each with a diagram of its variation. `colour` adds a terminal's colours.
    pub fn notes(&self, game: &Game, colour: bool) -> String {
        let mut out = self.summary(game).join(" ") + "\n";
        out.extend(self.details(game).into_iter().map(|line| line + "\n"));

        let mistakes = self.mistakes.iter().map(|mistake| (self.on_mistake(game, mistake), ""));
        let doubts = self.doubts.iter().map(|doubt| {
            let kind = if doubt.loses() { " (a doubt)" } else { " (a doubt, not proven)" };
            (self.on_doubt(game, doubt), kind)
        });
        let (turning_point, mut last_ply) = (self.turning_point(), None);
        for (Remark { ply, player, text, branch_point, variation }, kind) in mistakes.chain(doubts)
        {
            if last_ply.replace(ply) != Some(ply) {
                let turned =
                    if Some(ply) == turning_point { ", where the game turned" } else { "" };
                let _ = writeln!(out, "\nMove {ply}, by {player}{turned}{kind}");
            }
            let _ = writeln!(out, "{text}");
            out += &draw::text_with_variation(&game.at(branch_point), variation, colour);
        }
        out
    }
}
