//! The search's loop over the moves of a node: their order, and how deep each is searched.

use super::moves::{self, Moves};
use super::node::Node;
use super::search::NetworkSearch;
use super::tuning::*;
use crate::context::Context;
use crate::ease::Toll;
use crate::memory::History;
use crate::score::{DECIDED, INFINITE, Score, Window, win_at};
use inarow_base::accelerated;
use inarow_base::budget::Stopped;
use inarow_game::geometry::Point;

/// The search of one node's moves, as far as it has come.
pub struct Progress {
    node: Node,
    /// Alpha rises with the best score.
    window: Window,
    /// The depth that an unreduced move is searched to.
    pub next_depth: i32,
    pub score: Score,
    /// The last move that raised alpha.
    pub best: Option<Point>,
    pub tried: usize,
}

impl NetworkSearch<'_> {
    pub(super) fn start(&self, node: Node, window: Window) -> Progress {
        let is_threatened = self.is_threatened();
        let answer_cost = ANSWER_COSTS[self.board.family() as usize];
        let next_depth = node.depth - if is_threatened { answer_cost } else { QUIET_COST };
        Progress { node, window, next_depth, score: -INFINITE, best: None, tried: 0 }
    }

    /// Tries the moves of a node below the root, all but `skipped`.
    pub(super) fn try_others(
        &mut self,
        context: &mut Context,
        progress: &mut Progress,
        skipped: Option<Point>,
    ) -> Result<(), Stopped> {
        let node = progress.node;
        let mover = self.board.mover();
        let is_threatened = self.is_threatened();

        let mut moves = self.spare_lists.pop().unwrap_or_default();
        moves::generate(&self.board, &mut moves);
        if moves.len() > 1 {
            let rate = |moves: &mut _| self.evaluator.rate(&self.board, moves);
            context.history.cache.rate(self.board.key(), &mut moves, rate);
        }
        let reply = node.last.and_then(|last| context.history.countermove(mover, last));
        accelerated! {
            let most = if is_threatened { i32::MAX } else { node.width() + WIDTH_WHEN_LOST };
            moves::to_surprisals(&mut moves, most);
            for (point, surprisal) in &mut moves {
                *surprisal -= context.history.score(mover, *point) * HISTORY_BONUS / History::MOST;
                *surprisal -= if Some(*point) == reply { COUNTERMOVE_BONUS } else { 0 };
            }
        }
        self.try_list(context, progress, &mut moves, skipped)?;
        self.put_away(moves);

        // With no move at all, the threat wins, or else the board is dead.
        if progress.tried == 0 {
            progress.score = if is_threatened { -win_at(node.ply + 4) } else { 0 };
        }
        Ok(())
    }

    /// Tries `moves` by rising surprisal until one reaches beta or the rest are too unlikely. Those that
    /// another thread is searching come last.
    pub(super) fn try_list(
        &mut self,
        context: &mut Context,
        progress: &mut Progress,
        moves: &mut Moves,
        skipped: Option<Point>,
    ) -> Result<(), Stopped> {
        let node = progress.node;
        let mover = self.board.mover();
        let is_threatened = self.is_threatened();
        let busy = &context.table.busy;
        let narrowing = ANSWER_NARROWING[self.board.family() as usize];
        let width = node.width() - if is_threatened { narrowing } else { 0 };
        let mut deferred = Moves::new();

        for index in 0..moves.len() {
            if progress.score >= progress.window.beta {
                break;
            }
            let Some((point, surprisal)) = moves::pick(&mut moves[index..]) else { break };
            let is_lost = progress.score <= -DECIDED;
            let widest = width + if is_lost { WIDTH_WHEN_LOST } else { 0 };
            if progress.tried > 0 && surprisal > widest && !(is_lost && is_threatened) {
                break;
            } else if Some(point) == skipped {
                continue;
            }

            let is_shared = node.depth >= SHARED_DEPTH && progress.tried > 0;
            let mark = is_shared.then(|| busy.enter(self.board.key(), point.into(), true));
            if let Some(None) = mark {
                deferred.push((point, surprisal));
                continue;
            }

            self.try_move(context, progress, point, surprisal, 0)?;
            if progress.score >= progress.window.beta {
                let malus = -node.history_bonus();
                for &(failed, _) in &moves[..index] {
                    context.history.reward(mover, failed, malus);
                }
            }
        }

        for (point, surprisal) in deferred {
            if progress.score < progress.window.beta {
                self.try_move(context, progress, point, surprisal, 0)?;
            }
        }
        Ok(())
    }

    /// Searches one move, unless it is forbidden, and adds its score to `progress`.
    pub(super) fn try_move(
        &mut self,
        context: &mut Context,
        progress: &mut Progress,
        point: Point,
        surprisal: i32,
        extension: i32,
    ) -> Result<(), Stopped> {
        if self.board.is_forbidden(point) {
            return Ok(());
        }
        let node = progress.node;
        let mut child = node.child(Some(point), progress.next_depth + extension);
        let reduction = (progress.tried > 0).then(|| node.reduction(progress.window, surprisal));

        let key = self.board.key_after(point);
        context.history.cache.prefetch(key);
        if child.depth > 0 {
            context.table.prefetch(key);
        }
        self.board.play(point);
        child.expects_cut ^= self.board.is_mid_turn();
        let toll = if self.takes_tolls { moves::toll(&self.board) } else { Toll::NONE };
        let score = self.search_child(context, child, toll.before(progress.window), reduction);
        self.board.undo();
        let score = toll.after(score?);

        progress.tried += 1;
        progress.score = progress.score.max(score);
        if score > progress.window.alpha {
            progress.best = Some(point);
            if progress.window.is_open() || node.ply == 0 {
                context.improve(node.ply, point, score);
            }
            progress.window.alpha = score.min(progress.window.beta - 1);
        }

        if score >= progress.window.beta {
            let mover = self.board.mover();
            context.history.reward(mover, point, node.history_bonus());
            node.last.inspect(|&last| context.history.set_countermove(mover, last, point));
        }
        Ok(())
    }

    /// The score of the move just played. All but a node's first move have a reduction, and must
    /// beat alpha in a null window, first with it and then without, before they get the whole window.
    fn search_child(
        &mut self,
        context: &mut Context,
        child: Node,
        window: Window,
        reduction: Option<i32>,
    ) -> Result<Score, Stopped> {
        if let Some(reduction) = reduction {
            let null_window = Window::above(window.alpha);
            let expects_cut = !self.board.is_mid_turn();
            let reduced = Node { depth: child.depth - reduction, expects_cut, ..child };
            let mut score = self.search_for_last(context, reduced, null_window)?;
            if score > window.alpha && reduction > 0 && child.depth > 0 && score < DECIDED {
                score = self.search_for_last(context, child, null_window)?;
            }
            if score <= window.alpha || !window.is_open() {
                return Ok(score);
            }
        }
        let expects_cut = child.expects_cut && !window.is_open();
        self.search_for_last(context, Node { expects_cut, ..child }, window)
    }

    /// A search whose window and score are those of the side that placed the last stone.
    #[inline(always)]
    fn search_for_last(
        &mut self,
        context: &mut Context,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        if self.board.is_mid_turn() {
            self.search(context, node, window)
        } else {
            Ok(-self.search(context, node, -window)?)
        }
    }

    pub(super) fn put_away(&mut self, mut list: Moves) {
        list.clear();
        self.spare_lists.push(list);
    }
}
