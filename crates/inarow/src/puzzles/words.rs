//! What every form of a puzzle says about it. Names from a record are printable, but not escaped.

use super::puzzle::{Kind, Puzzle};
use crate::draw::colours;
use inarow_base::text::printable;
use inarow_game::prelude::*;
use inarow_game::{Cell, Move, Player};

impl Puzzle {
    /// Such as `Black to play and win in 4 moves`.
    pub fn task(&self) -> String {
        let unit = if self.position.rules().stones_per_turn() > 1 { "turn" } else { "move" };
        let plural = if self.length == 1 { "" } else { "s" };
        let winner = self.colour(self.position.mover());
        format!("{winner} to play and win in {} {unit}{plural}", self.length)
    }

    /// Such as `h8`, `h8 and i9`, or `column 4`.
    pub(super) fn key(&self) -> String {
        self.turn(self.first_move().iter().map(|&cell| cell.into()))
    }

    /// The solution with its numbers, such as `1.h8 2.i9`, or under gravity `Columns 4 5`.
    pub(super) fn line(&self) -> String {
        let rules = self.position.rules();
        let word = |(number, &cell): (u32, &Cell)| match rules.has_gravity() {
            true => (cell.col + 1).to_string(),
            false => format!("{number}.{}", rules.name(cell)),
        };
        let words = (1..).zip(&self.solution).map(word).collect::<Vec<_>>().join(" ");
        if rules.has_gravity() { format!("Columns {words}") } else { words }
    }

    /// Sentences on how it is won.
    pub(super) fn explanation(&self) -> Vec<String> {
        let has_fours = self.position.rules().k() == 5;
        let method = match self.kind {
            Kind::Vcf if has_fours => Some("A win by continuous fours (VCF)."),
            Kind::Vcf => Some("Every move forces the reply (VCF)."),
            Kind::Vct => Some("A win by continuous threats (VCT)."),
            Kind::Quiet => Some("It takes a quiet move."),
            Kind::Exact => None,
        };
        let method = method.filter(|_| self.length > 1).map(String::from);
        method.into_iter().chain(self.forbidden_block()).collect()
    }

    /// Why the loser does not stop the last stone, if that would be a foul.
    fn forbidden_block(&self) -> Option<String> {
        let (game, &last) = (self.solved(), self.solution.last()?);
        let before = game.at(game.moves().len().checked_sub(2)?);
        let loser = self.position.mover().other();
        (before.position().turn() == Some(loser) && before.position().is_forbidden(last)).then(
            || {
                let (loser, cell) = (self.colour(loser), self.position.rules().name(last));
                format!("{loser} cannot block at {cell}, which is forbidden.")
            },
        )
    }

    /// What the player did instead, if the win was missed.
    pub(super) fn miss(&self) -> Option<String> {
        let player = self.colour(self.position.mover());
        let played = self.turn(self.played.iter().copied());
        self.missed.then(|| format!("In the game, {player} missed it and played {played}."))
    }

    /// Such as `Ann – Bob, cup.sgf, game 3, move 21`.
    pub(super) fn origin(&self) -> String {
        let players = self.black.as_ref().zip(self.white.as_ref());
        let file = self.source.rsplit(['/', '\\']).next().filter(|name| !name.starts_with('-'));
        let parts = [
            players.map(|(black, white)| format!("{black} – {white}")),
            file.filter(|name| !name.is_empty()).map(String::from),
            Some(format!("game {}, move {}", self.index + 1, self.ply)),
        ];
        printable(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    fn colour(&self, player: Player) -> &'static str {
        colours(self.position.rules())[player.index()]
    }

    fn turn(&self, moves: impl Iterator<Item = Move>) -> String {
        let rules = self.position.rules();
        let name = |mv: Move| match mv.cell() {
            None => "a pass".into(),
            Some(cell) if rules.has_gravity() => format!("column {}", cell.col + 1),
            Some(cell) => rules.name(cell),
        };
        moves.map(name).collect::<Vec<_>>().join(" and ")
    }
}
