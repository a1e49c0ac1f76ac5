//! A review put into words: as a coach's notes, or as comments in an SGF file.

use super::findings::{Mistake, MistakeKind, Review};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Game, Move, Outcome, Reason, Rules};
use inarow_records::Record;
use inarow_records::write::SgfWriter;
use std::fmt::Write;

fn names(rules: &Rules, cells: &[Cell]) -> String {
    cells.iter().map(|&cell| rules.name(cell)).collect::<Vec<_>>().join(" ")
}

/// How many moves come before the variation: a missed win replaces the move, and an allowed one follows it.
fn branch_point(mistake: &Mistake) -> usize {
    mistake.ply - usize::from(mistake.kind == MistakeKind::MissedWin)
}

/// What was wrong with a move, and the foul if its variation ends in one.
fn remark(game: &Game, mistake: &Mistake) -> String {
    let (rules, start) = (game.position().rules(), game.at(branch_point(mistake)));
    let end = mistake.variation.iter().fold(start.position().clone(), |end, &cell| end.after(cell));
    match (verdict(&rules, mistake), mistake.variation.last(), end.reason()) {
        (verdict, Some(&last), Some(foul)) if foul != Reason::Line => {
            format!("{verdict} There A is forced to {}, a forbidden {foul}.", rules.name(last))
        }
        (verdict, ..) => verdict,
    }
}

fn verdict(rules: &Rules, mistake: &Mistake) -> String {
    let Mistake { player, variation, exact, .. } = mistake;
    let (played, opponent) =
        (mistake.played.cell().map_or("Passing".into(), |cell| rules.name(cell)), player.other());
    let line = names(rules, variation);
    match (mistake.kind, variation.len(), exact) {
        (MistakeKind::MissedWin, 1, _) => {
            format!("{player} could have won on the spot at {line}, but played {played}.")
        }
        (MistakeKind::MissedWin, _, true) => {
            format!("{played} throws away a win. {player} could have forced it with {line}.")
        }
        (MistakeKind::MissedWin, ..) => {
            format!("{played} lets the attack slip. {player} could have forced a win with {line}.")
        }
        (MistakeKind::AllowedWin, 0, _) => {
            format!("{played} loses on the spot, and there was a way to play on.")
        }
        (MistakeKind::AllowedWin, 1, _) => {
            format!("{played} overlooks the threat: {opponent} can win at {line}.")
        }
        (MistakeKind::AllowedWin, _, true) => format!(
            "{played} loses a game that could be held. {opponent} now forces a win: {line}."
        ),
        (MistakeKind::AllowedWin, ..) => format!(
            "{played} gives {opponent} a win by threats, which another move would have stopped: {line}."
        ),
    }
}

/// Runs of numbers, such as `3, 7-9`.
fn ranges(numbers: &[usize]) -> String {
    let run = |run: &[usize]| {
        if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}

fn summary(game: &Game, review: &Review) -> String {
    let (position, moves) = (game.position(), game.moves().len());
    let mut out = match (position.outcome(), position.reason(), review.winner) {
        (Outcome::Win(winner), Some(Reason::Line), _) => format!("{winner} won in {moves} moves."),
        (Outcome::Win(winner), Some(foul), _) => {
            format!("{winner} won in {moves} moves, by {}'s {foul}.", winner.other())
        }
        (Outcome::Draw, ..) => format!("Drawn after {moves} moves."),
        (_, _, Some(winner)) => {
            format!("Unfinished after {moves} moves, but {winner} can force a win.")
        }
        _ => format!("Unfinished after {moves} moves."),
    };
    if let Some(ply) = review.won_from {
        let _ = write!(out, " The win is proven from move {ply} on.");
    }
    if review.mistakes.is_empty() {
        out += " No mistake was found.";
    }
    if !review.unresolved.is_empty() {
        let _ = write!(
            out,
            "\nThere was not enough time to judge these moves: {}.",
            ranges(&review.unresolved)
        );
    }
    out
}

impl Review {
    /// A coach's notes on `game`, which must be the one reviewed, with a diagram for each mistake.
    /// `colour` adds a terminal's colours.
    pub fn notes(&self, game: &Game, colour: bool) -> String {
        let mut out = summary(game, self) + "\n";
        for mistakes in self.mistakes.chunk_by(|one, other| one.ply == other.ply) {
            let _ = writeln!(out, "\nMove {}, by {}", mistakes[0].ply, mistakes[0].player);
            out.extend(mistakes.iter().map(|mistake| remark(game, mistake) + "\n"));
            out += &crate::draw::text(&game.at(mistakes[0].ply), colour);
        }
        out
    }

    /// `record`, which must be the one reviewed, as SGF with each win that was missed or allowed as a
    /// commented variation.
    pub fn sgf(&self, record: &Record) -> Result<String, Error> {
        let game = &record.game()?;
        let mut writer = SgfWriter::new(record)?;
        writer.text("C", &summary(game, self));
        // The main line comes first, so the side lines close it from the inside out.
        let mut side_lines = Vec::new();
        for played in 0..=game.moves().len() {
            let branches_here = |mistake: &&Mistake| branch_point(mistake) == played;
            let differs = |mistake: &Mistake| {
                !mistake
                    .variation
                    .iter()
                    .map(|&cell| Move::Place(cell))
                    .eq(game.moves()[played..].iter().copied())
            };
            let mut branches: Vec<&Mistake> = self
                .mistakes
                .iter()
                .filter(branches_here)
                .filter(|mistake| differs(mistake))
                .collect();
            branches.dedup_by(|one, other| one.variation == other.variation);
            let side_line = |mistake: &&Mistake| {
                writer.side_line(
                    mistake.variation.iter().map(|&cell| Move::Place(cell)),
                    &remark(game, mistake),
                )
            };
            let text: String = branches.iter().map(side_line).collect();
            if !text.is_empty() {
                side_lines.push(text);
                writer.open_branch(played == game.moves().len());
            }
            if let Some(&mv) = game.moves().get(played) {
                writer.play(mv);
                let remarks: Vec<String> = self
                    .mistakes
                    .iter()
                    .filter(|mistake| mistake.ply == played + 1)
                    .map(|mistake| remark(game, mistake))
                    .collect();
                if !remarks.is_empty() {
                    writer.text("C", &remarks.join("\n"));
                }
            }
        }
        side_lines.iter().rev().for_each(|text| writer.close_branch(text));
        Ok(writer.finish())
    }
}
