//! A review's findings in words. The moves of a variation are numbered as the game's would be.

use super::findings::{Doubt, Mistake, MistakeKind, Review};
use super::words::{Words, percent, ranges};
use inarow_game::prelude::*;
use inarow_game::{Cell, Game, Outcome, Player, Position, Reason};
use serde::Serialize;

/// Beyond this chance the engine takes the game for decided.
const DECIDED: f64 = 0.9;
/// A reader wants no more better moves than this.
const MOST_BETTER: usize = 4;
/// The engine's lines are shown this far, as their ends are guesses.
const DOUBT_MOVES: usize = 6;

/// What a [`Remark`] says of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    /// The player had a win, and now the opponent has one: both kinds of [`Mistake`] at once.
    WinToLoss,
    /// As [`MistakeKind::MissedWin`].
    MissedWin,
    /// As [`MistakeKind::AllowedWin`].
    AllowedWin,
    /// A [`Doubt`].
    Doubt,
}

/// All that a review says about one move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The move's number, from 1.
    pub ply: usize,
    /// Who played it.
    pub player: Player,
    /// What was wrong with it.
    pub kind: RemarkKind,
    /// Whether the move is proven to have changed the game's value.
    pub proven: bool,
    /// A coach's sentences.
    pub text: String,
    /// What should have been played, best first.
    pub better: Vec<Cell>,
    /// The win that was missed, or else the one that was allowed, or else the engine's line.
    pub variation: Vec<Cell>,
    /// How many moves of the game come before the variation.
    pub branch_point: usize,
}

impl Review {
    /// A remark for each move with a mistake or a doubt, in the order of play. `game` must be the
    /// one reviewed.
    pub fn remarks(&self, game: &Game) -> Vec<Remark> {
        let by_move = self.mistakes.chunk_by(|one, other| one.ply == other.ply);
        let mut remarks: Vec<_> =
            by_move.map(|mistakes| self.on_mistakes(game, mistakes)).collect();
        remarks.extend(self.doubts.iter().map(|doubt| self.on_doubt(game, doubt)));
        remarks.sort_by_key(|remark| remark.ply);
        remarks
    }

    /// One sentence on where the game [turned](Review::turned), if it did.
    pub fn turning_point(&self, game: &Game) -> Option<String> {
        let (ply, words) = (self.turned?, Words::of(self, game));
        let remark = self.remarks(game).into_iter().find(|remark| remark.ply == ply)?;
        let (side, played) = (words.side(remark.player), words.played(game.moves()[ply - 1]));
        let effect = match remark.kind {
            RemarkKind::WinToLoss => " and turned a win into a loss".into(),
            RemarkKind::MissedWin => " and missed a win".into(),
            RemarkKind::AllowedWin => " and allowed a forced win".into(),
            RemarkKind::Doubt => {
                let [before, after] =
                    [ply - 1, ply].map(|at| percent(self.chance(at, remark.player)));
                format!(
                    ": by the engine's estimate, {side}'s chances fell from {before} to {after}"
                )
            }
        };
        Some(format!("The game turned at move {ply}, where {side} played {played}{effect}."))
    }

    /// What there is to say of the [opening](Review::opening), if the game has one.
    pub fn on_opening(&self, game: &Game) -> Option<String> {
        let (opening, words) = (self.opening.as_ref()?, Words::of(self, game));
        let (title, length) = (opening.protocol.title(), opening.length);
        let by =
            opening.opener.map_or(String::new(), |it| format!(" by {}", words.side_in_full(it)));
        let moves = if length == 1 { "move 1 is".into() } else { format!("moves 1-{length} are") };
        let mut text = format!("Opened{by} under {title}, so {moves} not judged.");
        if let Some(chooser) = opening.chooser {
            let verdict = match self.chance(length, chooser) {
                0.0 => "which is proven to lose".into(),
                1.0 => "which is proven to win".into(),
                chance => format!("with chances of {} by the engine's estimate", percent(chance)),
            };
            text += &format!(" {} chose that side, {verdict}.", words.side_in_full(chooser));
        }
        (length > 0).then_some(text)
    }

    /// How the game ended, a sentence at a time.
    pub(super) fn summary(&self, game: &Game) -> Vec<String> {
        let mut sentences = vec![result(game, self.winner, &Words::of(self, game))];
        if let Some(ply) = self.won_from {
            sentences.push(format!("The win is proven from move {ply} on."));
        }
        if self.mistakes.is_empty() {
            let is_clean = self.doubts.is_empty() && self.unresolved.is_empty();
            let verb = if is_clean { "found" } else { "proven" };
            let place = if self.opening.is_some() { " after the opening" } else { "" };
            sentences.push(format!("No mistake was {verb}{place}."));
        }
        sentences
    }

    /// More about the game as a whole, a line each.
    pub(super) fn details(&self, game: &Game) -> Vec<String> {
        let win = self.untold_win().map(|(ply, line)| Words::of(self, game).line(ply, line));
        let mut unresolved = self.unresolved.clone();
        unresolved.retain(|&ply| self.doubts.iter().all(|doubt| doubt.ply != ply));
        let unresolved = (!unresolved.is_empty()).then(|| ranges(&unresolved));
        let lines = [
            self.on_opening(game),
            self.turning_point(game),
            win.map(|line| format!("The winning line: {line}.")),
            unresolved
                .map(|it| format!("The search ended before it could judge these moves: {it}.")),
        ];
        lines.into_iter().flatten().collect()
    }

    /// The winning line and its first ply, unless it is a mistake's variation.
    pub(super) fn untold_win(&self) -> Option<(usize, &[Cell])> {
        let is_told = |line: &[Cell]| self.mistakes.iter().any(|mistake| mistake.variation == line);
        self.won_from.zip(self.win.as_deref()).filter(|&(_, line)| !is_told(line))
    }

    /// The remark on a move's one mistake, or on its missed win and its allowed one.
    fn on_mistakes(&self, game: &Game, mistakes: &[Mistake]) -> Remark {
        let (first, words) = (&mistakes[0], Words::of(self, game));
        let Mistake { ply, player, exact, .. } = *first;
        let kind = match (first.kind, mistakes.len()) {
            (MistakeKind::MissedWin, 2) => RemarkKind::WinToLoss,
            (MistakeKind::MissedWin, _) => RemarkKind::MissedWin,
            (MistakeKind::AllowedWin, _) => RemarkKind::AllowedWin,
        };
        let is_whole = end_of(game, first).turn().is_none();
        let effect = match (kind, &first.variation[..], exact) {
            (RemarkKind::WinToLoss, ..) => "turns a win into a loss",
            (RemarkKind::MissedWin, _, true) => "throws away a win",
            (RemarkKind::MissedWin, ..) => "lets the attack slip",
            (_, [], _) if is_whole => "loses on the spot",
            (_, [_], _) if is_whole => "overlooks the threat",
            (_, _, true) => "loses a game that could be held",
            _ => "loses",
        };

        let mut sentences = vec![format!("{} {effect}.", words.subject(first.played))];
        for mistake in mistakes {
            sentences.extend(the_win(game, mistake, &words));
            sentences.extend(foul(game, mistake, &words));
        }
        sentences.extend(better(first, &words));
        if kind == RemarkKind::AllowedWin && game.at(ply - 1).position().may_draw_by_pass() {
            sentences.push("A pass would have drawn the game.".into());
        }
        if kind == RemarkKind::MissedWin && !exact && self.chance(ply, player) >= DECIDED {
            sentences.push(format!("The engine still expects {} to win.", words.side(player)));
        }
        Remark {
            ply,
            player,
            kind,
            proven: exact,
            text: sentences.join(" "),
            better: first.better.clone(),
            variation: first.variation.clone(),
            branch_point: first.branch_point(),
        }
    }

    fn on_doubt(&self, game: &Game, doubt: &Doubt) -> Remark {
        let (Doubt { ply, player, before, after, .. }, words) = (doubt, Words::of(self, game));
        let variation = doubt.variation[..doubt.variation.len().min(DOUBT_MOVES)].to_vec();
        let (played, side) = (words.subject(doubt.played), words.side(*player));
        let (line, [from, to]) = (words.line(*ply, &variation), [*before, *after].map(percent));
        // Only a proof gives a chance of 0 or 1.
        let text = if *before == 1.0 {
            format!(
                "{played} is doubtful: by the engine's estimate, it leaves {side} a chance of {to}. {side} could have forced a win with {line}."
            )
        } else if *after == 0.0 {
            format!(
                "{played} is proven to lose, and no other move is proven to hold. By the engine's estimate, {side}'s chances were {from}. It prefers {line}."
            )
        } else {
            format!(
                "{played} is doubtful: by the engine's estimate, {side}'s chances fall from {from} to {to}. It prefers {line}."
            )
        };
        Remark {
            ply: *ply,
            player: *player,
            kind: RemarkKind::Doubt,
            proven: false,
            text,
            better: doubt.better.clone(),
            variation,
            branch_point: ply - 1,
        }
    }
}

fn result(game: &Game, winner: Option<Player>, words: &Words) -> String {
    let position = game.position();
    let moves = match game.moves().len() {
        1 => "1 move".into(),
        count => format!("{count} moves"),
    };
    match (position.outcome(), position.reason(), winner) {
        (Outcome::Win(winner), Some(Reason::Line), _) => {
            format!("{} won in {moves}.", words.side_in_full(winner))
        }
        (Outcome::Win(winner), Some(foul), _) => {
            let loser = words.side(winner.other());
            format!("{} won in {moves}, by {loser}'s {foul}.", words.side_in_full(winner))
        }
        (Outcome::Draw, ..) => format!("Drawn after {moves}."),
        (_, _, Some(winner)) => {
            format!("Unfinished after {moves}, but {} can force a win.", words.side_in_full(winner))
        }
        _ => format!("Unfinished after {moves}."),
    }
}

/// Where a mistake's variation leads. A limit may have cut it short of the game's end.
fn end_of(game: &Game, mistake: &Mistake) -> Position {
    let start = game.at(mistake.branch_point()).position().clone();
    mistake.variation.iter().fold(start, |position, &cell| position.after(cell))
}

/// Tells the line of the win that was missed or allowed, if there is one.
fn the_win(game: &Game, mistake: &Mistake, words: &Words) -> Option<String> {
    let (side, opponent) = (words.side(mistake.player), words.side(mistake.player.other()));
    let line = words.line(mistake.branch_point() + 1, &mistake.variation);
    let is_whole = end_of(game, mistake).turn().is_none();
    Some(match (mistake.kind, &mistake.variation[..]) {
        (_, []) => return None,
        (MistakeKind::MissedWin, &[cell]) if is_whole => {
            format!("{side} could have won on the spot with {}.", words.cell(cell))
        }
        (MistakeKind::MissedWin, _) => format!("{side} could have forced a win with {line}."),
        (MistakeKind::AllowedWin, &[cell]) if is_whole => {
            format!("{opponent} can now win with {}.", words.cell(cell))
        }
        (MistakeKind::AllowedWin, _) => format!("{opponent} now forces a win: {line}."),
    })
}

/// Explains a variation that ends in a foul.
fn foul(game: &Game, mistake: &Mistake, words: &Words) -> Option<String> {
    let end = end_of(game, mistake);
    let Outcome::Win(winner) = end.outcome() else { return None };
    let foul = end.reason().filter(|&reason| reason != Reason::Line)?;
    let (loser, cell) = (words.side(winner.other()), words.cell(*mistake.variation.last()?));
    Some(format!("There {loser} is forced to {cell}, a forbidden {foul}."))
}

fn better(mistake: &Mistake, words: &Words) -> Option<String> {
    let (opening, moves) = match mistake.kind {
        // Its variation has named the first.
        MistakeKind::MissedWin => ("Also winning was", mistake.better.get(1..)?),
        MistakeKind::AllowedWin => ("Better was", &mistake.better[..]),
    };
    Some(format!("{opening} {}.", words.choice(&moves[..moves.len().min(MOST_BETTER)])?))
}
