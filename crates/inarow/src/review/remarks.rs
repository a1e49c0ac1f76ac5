//! A review's findings in words. The moves of a variation are numbered as the game's would be.

use super::findings::{Doubt, Mistake, MistakeKind, Review};
use inarow_game::prelude::*;
use inarow_game::{Cell, Game, Move, Outcome, Player, Reason, Rules};

/// Beyond this chance the engine takes the game for decided.
const DECIDED: f64 = 0.9;
/// From this chance on a player is still in the game.
const STILL_OPEN: f64 = 0.35;
/// A reader wants no more better moves than this.
const MOST_BETTER: usize = 4;
/// The engine's lines are shown this far, as their ends are guesses.
const DOUBT_MOVES: usize = 6;

/// What is said about one move.
pub struct Remark<'a> {
    pub ply: usize,
    pub player: Player,
    pub text: String,
    /// How many moves of the game come before the variation.
    pub branch_point: usize,
    pub variation: &'a [Cell],
}

impl Review {
    /// How the game ended, a sentence at a time.
    pub(super) fn summary(&self, game: &Game) -> Vec<String> {
        let mut sentences = vec![result(game, self.winner)];
        if let Some(ply) = self.won_from {
            sentences.push(format!("The win is proven from move {ply} on."));
        }
        if self.mistakes.is_empty() {
            let verb = if self.doubts.is_empty() { "found" } else { "proven" };
            sentences.push(format!("No mistake was {verb}."));
        }
        sentences
    }

    /// More about the game as a whole, a line each.
    pub(super) fn details(&self, game: &Game) -> Vec<String> {
        let rules = game.position().rules();
        let win = self.untold_win();
        let lines = [
            self.turning_point().map(|ply| format!("The game turned at move {ply}.")),
            win.map(|(ply, line)| format!("The winning line: {}.", numbered(&rules, ply, line))),
            (!self.unresolved.is_empty()).then(|| {
                format!(
                    "The search ended before it could judge these moves: {}.",
                    ranges(&self.unresolved)
                )
            }),
        ];
        lines.into_iter().flatten().collect()
    }

    /// The winning line and its first ply, unless it is a mistake's variation.
    pub(super) fn untold_win(&self) -> Option<(usize, &[Cell])> {
        let is_told = |line: &[Cell]| self.mistakes.iter().any(|mistake| mistake.variation == line);
        self.won_from.zip(self.win.as_deref()).filter(|&(_, line)| !is_told(line))
    }

    /// The loser's last bad move in a game that was still open, or else the costliest.
    pub(super) fn turning_point(&self) -> Option<usize> {
        let loser = self.winner?.other();
        let mistakes = self.mistakes.iter().map(|mistake| (mistake.ply, mistake.player));
        let doubts = self.doubts.iter().map(|doubt| (doubt.ply, doubt.player));
        let plies =
            mistakes.chain(doubts).filter(|&(_, player)| player == loser).map(|(ply, _)| ply);

        let was_open = |&ply: &usize| self.chance(ply - 1, loser) >= STILL_OPEN;
        let cost = |&ply: &usize| self.cost(ply, loser);
        let costliest = || plies.clone().max_by(|one, other| cost(one).total_cmp(&cost(other)));
        plies.clone().filter(was_open).max().or_else(costliest)
    }

    pub(super) fn on_mistake<'a>(&self, game: &Game, mistake: &'a Mistake) -> Remark<'a> {
        let rules = game.position().rules();
        let Mistake { ply, player, ref variation, .. } = *mistake;
        // A missed win replaces the move, and an allowed one follows it.
        let branch_point = ply - usize::from(mistake.kind == MistakeKind::MissedWin);

        let line = numbered(&rules, branch_point + 1, variation);
        let sentences = [
            Some(verdict(&rules, mistake, &line)),
            foul(game, branch_point, variation),
            better(&rules, mistake),
            self.caveat(mistake),
        ];
        let text = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Remark { ply, player, text, branch_point, variation }
    }

    pub(super) fn on_doubt<'a>(&self, game: &Game, doubt: &'a Doubt) -> Remark<'a> {
        let rules = game.position().rules();
        let Doubt { ply, player, before, after, .. } = *doubt;
        let variation = &doubt.variation[..doubt.variation.len().min(DOUBT_MOVES)];
        let (played, before) = (name(&rules, doubt.played), percent(before));
        let verdict = if doubt.loses() {
            format!(
                "{played} is proven to lose, and no other move is proven to hold. By the engine's estimate, {player}'s chances were {before}."
            )
        } else {
            format!(
                "{played} is doubtful: by the engine's estimate, {player}'s chances fall from {before} to {}.",
                percent(after)
            )
        };
        let text = format!("{verdict} It prefers {}.", numbered(&rules, ply, variation));
        Remark { ply, player, text, branch_point: ply - 1, variation }
    }

    /// Says so if a mistake that only threats show has probably not changed the result.
    fn caveat(&self, &Mistake { ply, player, kind, exact, .. }: &Mistake) -> Option<String> {
        match kind {
            _ if exact => None,
            MistakeKind::MissedWin => (self.chance(ply, player) >= DECIDED)
                .then(|| format!("The engine still expects {player} to win.")),
            MistakeKind::AllowedWin => (self.chance(ply - 1, player.other()) >= DECIDED)
                .then(|| format!("The engine expects {player} to lose even so.")),
        }
    }
}

fn result(game: &Game, winner: Option<Player>) -> String {
    let position = game.position();
    let moves = match game.moves().len() {
        1 => "1 move".into(),
        count => format!("{count} moves"),
    };
    match (position.outcome(), position.reason(), winner) {
        (Outcome::Win(winner), Some(Reason::Line), _) => format!("{winner} won in {moves}."),
        (Outcome::Win(winner), Some(foul), _) => {
            format!("{winner} won in {moves}, by {}'s {foul}.", winner.other())
        }
        (Outcome::Draw, ..) => format!("Drawn after {moves}."),
        (_, _, Some(winner)) => format!("Unfinished after {moves}, but {winner} can force a win."),
        _ => format!("Unfinished after {moves}."),
    }
}

fn verdict(rules: &Rules, mistake: &Mistake, line: &str) -> String {
    let Mistake { player, variation, exact, .. } = mistake;
    let (played, opponent) = (name(rules, mistake.played), player.other());
    match (mistake.kind, &variation[..], exact) {
        (MistakeKind::MissedWin, &[cell], _) => {
            format!(
                "{player} could have won on the spot at {}, but played {played}.",
                rules.name(cell)
            )
        }
        (MistakeKind::MissedWin, _, true) => {
            format!("{played} throws away a win. {player} could have forced it with {line}.")
        }
        (MistakeKind::MissedWin, ..) => {
            format!("{played} lets the attack slip. {player} could have forced a win with {line}.")
        }
        (MistakeKind::AllowedWin, [], _) => {
            format!("{played} loses on the spot, and there was a way to play on.")
        }
        (MistakeKind::AllowedWin, &[cell], _) => {
            format!("{played} overlooks the threat: {opponent} can win at {}.", rules.name(cell))
        }
        (MistakeKind::AllowedWin, _, true) => {
            format!(
                "{played} loses a game that could be held. {opponent} now forces a win: {line}."
            )
        }
        (MistakeKind::AllowedWin, ..) => {
            format!("{played} gives {opponent} a win by threats: {line}.")
        }
    }
}

/// Explains a variation that ends in a foul.
fn foul(game: &Game, branch_point: usize, variation: &[Cell]) -> Option<String> {
    let start = game.at(branch_point).position().clone();
    let end = variation.iter().fold(start, |position, &cell| position.after(cell));
    let foul =
        end.reason().filter(|&reason| reason != Reason::Line && end.outcome() != Outcome::Draw)?;
    Some(format!(
        "There A is forced to {}, a forbidden {foul}.",
        end.rules().name(*variation.last()?)
    ))
}

fn better(rules: &Rules, mistake: &Mistake) -> Option<String> {
    let (opening, moves) = match mistake.kind {
        // Its variation has named the first.
        MistakeKind::MissedWin => ("Also winning was", mistake.better.get(1..)?),
        MistakeKind::AllowedWin => ("Better was", &mistake.better[..]),
    };
    let names: Vec<String> = moves.iter().take(MOST_BETTER).map(|&cell| rules.name(cell)).collect();
    Some(match names.split_last()? {
        (only, []) => format!("{opening} {only}."),
        (last, others) => format!("{opening} {} or {last}.", others.join(", ")),
    })
}

fn name(rules: &Rules, played: Move) -> String {
    played.cell().map_or("Passing".into(), |cell| rules.name(cell))
}

/// Such as `12.h8 13.i9`.
fn numbered(rules: &Rules, first: usize, cells: &[Cell]) -> String {
    let moves = (first..).zip(cells).map(|(ply, &cell)| format!("{ply}.{}", rules.name(cell)));
    moves.collect::<Vec<_>>().join(" ")
}

/// No estimate is shown as a certainty.
fn percent(chance: f64) -> String {
    format!("{:.0}%", if chance == 1.0 { 100.0 } else { (100.0 * chance).clamp(1.0, 99.0) })
}

/// Runs of numbers, such as `3, 7-9`.
fn ranges(numbers: &[usize]) -> String {
    let run = |run: &[usize]| {
        if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}
