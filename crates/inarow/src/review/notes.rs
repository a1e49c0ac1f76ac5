//! A review put into words: as a coach's notes, or as comments in an SGF file.

use super::findings::{Mistake, MistakeKind, Review};
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Game, Outcome, Reason, Rules};
use inarow_records::{Format, Node, Record, Tree};
use std::collections::HashSet;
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
    let position = game.position();
    let moves = match game.moves().len() {
        1 => "1 move".into(),
        count => format!("{count} moves"),
    };
    let mut out = match (position.outcome(), position.reason(), review.winner) {
        (Outcome::Win(winner), Some(Reason::Line), _) => format!("{winner} won in {moves}."),
        (Outcome::Win(winner), Some(foul), _) => {
            format!("{winner} won in {moves}, by {}'s {foul}.", winner.other())
        }
        (Outcome::Draw, ..) => format!("Drawn after {moves}."),
        (_, _, Some(winner)) => {
            format!("Unfinished after {moves}, but {winner} can force a win.")
        }
        _ => format!("Unfinished after {moves}."),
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

    /// `record`, which must be the one reviewed, with the notes added to its tree: each win that was
    /// missed or allowed is a commented variation. No move or note that the tree has is repeated.
    pub fn annotate(&self, record: &Record) -> Result<Record, Error> {
        let game = &record.game()?;
        let mut tree = record.tree()?;
        let positions = positions(&tree);
        let main_line: HashSet<Node> = tree.main_line().collect();

        // A line for each sentence, so that a later review adds only what it finds different.
        tree.add_comment(tree.root(), &summary(game, self).replace(". ", ".\n"));
        for mistake in &self.mistakes {
            let remark = remark(game, mistake);
            tree.add_comment(positions[mistake.ply], &remark);

            let mut node = positions[branch_point(mistake)];
            for &cell in &mistake.variation {
                let is_on_main_line = main_line.contains(&node);
                if is_on_main_line && tree.children(node).next().is_none() {
                    // The game must still end where it did.
                    tree.add_empty(node);
                }
                node = tree.play(node, cell)?;
                if is_on_main_line && !main_line.contains(&node) {
                    tree.add_comment(node, &remark);
                }
            }
        }

        let mut annotated = record.clone();
        annotated.set_tree(tree);
        Ok(annotated)
    }

    /// The [annotated](Review::annotate) record as SGF, with its text turned into UTF-8 if need be.
    pub fn sgf(&self, record: &Record) -> Result<String, Error> {
        let mut annotated = self.annotate(record)?;
        let mut tree = annotated.tree()?;
        tree.recode();
        annotated.set_tree(tree);

        let mut sgf = Vec::new();
        annotated.write(Format::Sgf, &mut sgf)?;
        Ok(String::from_utf8_lossy(&sgf).into())
    }
}

/// The node of the main line where the game starts, and then that of each move.
fn positions(tree: &Tree) -> Vec<Node> {
    let has_move = |node: &Node| tree.played(*node).is_some();
    let sets_up = |node: &Node| {
        tree.properties(*node).iter().any(|(name, _)| matches!(&name[..], "AB" | "AW" | "PL"))
    };
    let start = tree.main_line().take_while(|node| !has_move(node)).filter(sets_up).last();
    [start.unwrap_or(tree.root())].into_iter().chain(tree.main_line().filter(has_move)).collect()
}
