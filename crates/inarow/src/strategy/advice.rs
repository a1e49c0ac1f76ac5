//! An analysis whose first lines come from a proof.

use super::player::Strategy;
use crate::analysis::{AnalyseOptions, Analysis, Line, analyse};
use inarow_base::limits::LimitsExt;
use inarow_base::platform::Instant;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Game, Player, Position, Value};
use std::collections::HashSet;
use std::time::Duration;

/// How many positions are tried in the search for an order of moves.
const MOST_TRIED: usize = 10_000;

impl Strategy {
    /// Like [`analyse`](crate::analyse), in a position that the proof covers, by the moves of `game` or
    /// by another order of them. The proof's move is the first line, and against a win the lines are
    /// the longest [defences](Strategy::defences).
    ///
    /// It searches only for further lines, for `defences`, and to tell whether a move that keeps a draw
    /// wins. If that stays open, the line has no value, and a chance of at least a half.
    pub fn analyse(&self, game: &Game, options: &AnalyseOptions) -> Result<Analysis, Error> {
        let started = Instant::now();
        let position = game.position();
        let side = self.winner().unwrap_or(position.mover());
        let game = &self.covering(side, game)?;

        let mut lines = self.lines(game, options)?;
        let is_open = lines.iter().any(|line| line.value.is_none());
        let mut rest = options.clone();
        rest.excluded.extend(lines.iter().map(|line| line.cell));
        let has_more = position.legal_moves().any(|cell| !rest.excluded.contains(&cell));
        let needs_rest = options.defences || has_more && lines.len() < options.lines;
        if is_open && needs_rest {
            rest.limits = rest.limits.or_time(Duration::from_secs(1));
            rest.limits.time = rest.limits.time.map(|time| time / 2);
            rest.limits.nodes = rest.limits.nodes.map(|nodes| nodes.div_ceil(2));
        }

        let mut analysis = Analysis {
            turn: position.mover(),
            lines: Vec::new(),
            draw: None,
            depth: 0,
            nodes: 0,
            time: Duration::ZERO,
            defences: None,
            unsettled: None,
        };
        if needs_rest {
            analysis = analyse(position, &rest)?;
        }
        if is_open {
            let excluded = position.legal_moves().filter(|&it| it != lines[0].cell).collect();
            let own = analyse(position, &AnalyseOptions { excluded, defences: false, ..rest })?;
            (analysis.depth, analysis.nodes) =
                (analysis.depth.max(own.depth), analysis.nodes + own.nodes);
            if let Some(line) = own.lines.into_iter().next() {
                lines[0] = Line { chance: line.chance.max(0.5), ..line };
            }
        }
        lines.append(&mut analysis.lines);
        lines.truncate(options.lines.max(1));
        Ok(Analysis { lines, draw: None, time: started.elapsed(), ..analysis })
    }

    /// The lines that the proof gives. One that keeps a draw has no value if it might win.
    fn lines(&self, game: &Game, options: &AnalyseOptions) -> Result<Vec<Line>, Error> {
        let mover = game.position().mover();
        let (mut cells, chance, value) = match self.winner() {
            Some(winner) if winner == mover => (vec![self.choose(game)?], 1.0, Some(Value::Win)),
            Some(_) => {
                (self.defences(game)?.iter().map(|it| it.cell).collect(), 0.0, Some(Value::Loss))
            }
            None => {
                let other_holds = self.covers(mover.other(), game).is_ok();
                (vec![self.choose(game)?], 0.5, other_holds.then_some(Value::Draw))
            }
        };
        cells.retain(|cell| !options.excluded.contains(cell));
        cells.truncate(options.lines.max(1));

        let line = |cell: Cell| {
            let mut variation = vec![cell];
            if self.winner().is_some() {
                let mut after = game.clone();
                after.play(cell)?;
                variation.extend(self.variation(&after)?);
            }
            Ok(Line { cell, chance, value, variation })
        };
        cells.into_iter().map(line).collect()
    }

    /// `game`, or another with its position that the strategy of `side` covers.
    fn covering(&self, side: Player, game: &Game) -> Result<Game, Error> {
        let target = game.position();
        if target.may_draw_by_pass() && side != target.mover() {
            return Err(Error::new(ErrorKind::Unreachable, "a pass would draw the game"));
        }
        let may_reorder = target.rules() == self.position().rules();
        match self.covers(side, game) {
            Err(error) if error.kind() == ErrorKind::Unreachable && may_reorder => {
                let mut other = Game::from(self.position().clone());
                let is_found = self.leads_to(side, &mut other, target, &mut HashSet::new());
                if is_found { Ok(other) } else { Err(error) }
            }
            covered => covered.map(|()| game.clone()),
        }
    }

    /// Whether the stones of `target` can be added to `game`, by the strategy's own moves. If so, they are.
    fn leads_to(
        &self,
        side: Player,
        game: &mut Game,
        target: &Position,
        tried: &mut HashSet<Position>,
    ) -> bool {
        let position = game.position();
        if position.stones() >= target.stones() {
            return position == target;
        }
        let is_new = tried.len() < MOST_TRIED && tried.insert(position.clone());
        let Some(mover) = position.turn().filter(|_| is_new) else { return false };

        let mut cells = target.stones_of(mover);
        if mover == side {
            let answer = self.choose(game).ok();
            cells.retain(|&cell| Some(cell) == answer);
        }
        for cell in cells {
            if game.play(cell).is_ok() {
                if self.leads_to(side, game, target, tried) {
                    return true;
                }
                game.undo();
            }
        }
        false
    }
}
