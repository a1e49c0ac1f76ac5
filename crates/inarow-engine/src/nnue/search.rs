//! Principal variation search, one stone at a time. The network's policy decides how deep each move
//! is searched, and whether at all. The margins are in `tuning.rs`.

use super::board::Board;
use super::evaluator::{Evaluator, NAT};
use super::fours::Fours;
use super::moves::{self, Moves};
use super::network::{Kind, Network};
use super::node::{Node, depth_by_error};
use super::shapes::class;
use super::threat_counts::Urgency;
use super::tuning::*;
use crate::context::{Context, MAX_PLY, Search};
use crate::memory::{Entry, PLY};
use crate::score::{DECIDED, Evaluation, Score, Window, is_decided, win_at};
use inarow_base::budget::Stopped;
use inarow_base::table::Key;
use inarow_game::Position;
use inarow_game::geometry::{Point, Points};

/// Keeps eases apart from odds in a table that holds both.
fn salt(kind: Kind) -> Key {
    if kind == Kind::Ease { Key(0x1f83_d9ab_fb41_bd6b, 0x5be0_cd19_137e_2179) } else { Key(0, 0) }
}

#[derive(Clone)]
pub struct NetworkSearch<'a> {
    pub(super) board: Board,
    pub(super) evaluator: Evaluator<'a>,
    fours: Fours,
    /// Lists that are not in use, kept for their room.
    pub(super) spare_lists: Vec<Moves>,
    /// Whether its scores are eases.
    pub(super) takes_tolls: bool,
}

impl Search for NetworkSearch<'_> {
    fn root(
        &mut self,
        context: &mut Context,
        allowed: &[Point],
        first: Option<Point>,
        depth: i32,
        window: Window,
    ) -> Result<Score, Stopped> {
        context.enter(0)?;
        let mover = self.board.mover();
        if let Some(&five) = allowed.iter().find(|&&at| self.board.class(mover, at) == class::FIVE)
        {
            context.enter(1)?;
            context.improve(0, five, win_at(1));
            return Ok(win_at(1));
        }

        let node = Node { depth: depth * PLY, ply: 0, last: None, expects_cut: false };
        let mut progress = self.start(node, window);
        let mut moves = self.root_moves(allowed);
        if let Some(first) = first {
            self.try_move(context, &mut progress, first, 0, 0)?;
        }
        self.try_list(context, &mut progress, &mut moves, first)?;

        // Black may have to foul, when no other cell is left.
        if progress.tried == 0 {
            context.enter(1)?;
            progress.score = -win_at(1);
            context.improve(0, allowed[0], progress.score);
        }
        Ok(progress.score)
    }

    fn sort(&mut self, moves: &mut [Point]) {
        let mut rated = self.root_moves(moves);
        rated.sort_by_key(|&(_, surprisal)| surprisal);
        moves.iter_mut().zip(rated).for_each(|(place, (point, _))| *place = point);
    }
}

impl<'a> NetworkSearch<'a> {
    pub fn new(position: &Position, network: &'a Network) -> NetworkSearch<'a> {
        let mut board = Board::new(position);
        board.salt(salt(network.kind));
        NetworkSearch {
            board,
            evaluator: Evaluator::new(network, &position.rules()),
            fours: Fours::default(),
            spare_lists: Vec::new(),
            takes_tolls: network.kind == Kind::Ease,
        }
    }

    /// The key of `position` in the table, for a search by a network of that `kind`.
    pub fn key(position: &Position, kind: Kind) -> Key {
        Board::key_of(position).plus(salt(kind))
    }

    /// The network's chance of a draw after `variation`, once the fours there are blocked.
    pub fn draw(mut self, variation: impl Iterator<Item = Point>) -> f32 {
        variation.for_each(|point| self.board.play(point));
        loop {
            let mut blocks = Moves::new();
            moves::generate(&self.board, &mut blocks);
            match moves::urgency(&self.board) {
                Urgency::WinsIn(_) => return 0.0,
                Urgency::MustBlock => self.board.play(blocks[0].0),
                _ => return self.evaluator.draw(&self.board),
            }
        }
    }

    /// All of `allowed` with their surprisals. Those that no other node would try come last.
    pub(super) fn root_moves(&mut self, allowed: &[Point]) -> Moves {
        const UNGENERATED: i32 = 40 * NAT;
        let mut usual = Moves::new();
        moves::generate(&self.board, &mut usual);
        let usual: Points = usual.iter().map(|&(point, _)| usize::from(point)).collect();

        let mut moves: Moves = allowed.iter().map(|&point| (point, 0)).collect();
        self.evaluator.rate(&self.board, &mut moves);
        for (_, policy) in moves.iter_mut().filter(|(point, _)| !usual.has(usize::from(*point))) {
            *policy -= UNGENERATED;
        }
        moves::to_surprisals(&mut moves, i32::MAX);
        moves
    }

    /// The score of the position: exact inside `window`, and otherwise a bound beyond it.
    pub(super) fn search(
        &mut self,
        context: &mut Context,
        mut node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        context.enter(node.ply)?;

        // Step 1. Take a win, or block a four. Neither costs depth.
        let is_threatened = match moves::urgency(&self.board) {
            Urgency::WinsIn(stones) => return Ok(win_at(node.ply + stones)),
            _ if node.ply >= MAX_PLY => return Ok(0),
            Urgency::MustBlock => return self.block(context, node, window),
            Urgency::MustAnswer => true,
            Urgency::Free => false,
        };

        // Step 2. Stop if a win is known that is as quick as any from here.
        if window.alpha >= win_at(node.ply + 5) {
            return Ok(window.alpha);
        }

        // Step 3. At a leaf, trust the evaluation unless fours win. A threat is answered first.
        if node.depth <= if is_threatened { -LEAF_ANSWERS } else { 0 } {
            let score = self.evaluate(context, Some(window)).score;
            let win = if score < window.beta { self.win_by_fours(context, node) } else { None };
            return Ok(win.unwrap_or(score));
        }

        // Step 4. Use what an earlier search found, unless the variation is wanted.
        let key = self.board.key();
        let known = context.table.get(key, node.ply);
        if let Some(entry) = known
            && !window.is_open()
            && (entry.depth >= node.depth || entry.score >= DECIDED)
            && entry.settles(window)
        {
            return Ok(entry.score);
        }

        // Step 5. Futility: so far above beta that the depth left will not bring it down.
        let may_prune = !window.is_open() && !is_threatened && !is_decided(window.beta);
        let unpruned = node.unpruned(window);
        let evaluation = self.evaluate(context, may_prune.then_some(unpruned));
        let Evaluation { score, error } = evaluation;
        if may_prune && score >= unpruned.beta {
            return Ok(score);
        }

        // Step 6. Look for a win by fours, on the first visit.
        if known.is_none_or(|entry| entry.best.is_none() && entry.score >= DECIDED)
            && let Some(win) = self.win_by_fours(context, node)
        {
            context.table.put(key, node.ply, Entry::new(win, Window::FULL, node.depth, None));
            return Ok(win);
        }

        // Step 7. Razoring: so far below alpha that only those fours could have helped.
        if may_prune && score + error * RAZOR_ERROR / 100 <= unpruned.alpha {
            return Ok(score);
        }

        // Step 8. Null move: beta is reached even after a pass.
        if may_prune && score >= window.beta && self.holds_after_pass(context, node, window)? {
            return Ok(window.beta);
        }

        // Step 9. A node that no shallower search has cared about gets less depth.
        let first = known.and_then(|entry| entry.best);
        if first.is_none()
            && node.depth >= NO_TABLE_MOVE_DEPTH
            && (node.expects_cut || window.is_open())
        {
            node.depth -= PLY;
        }

        // Step 10. Try the table's move, deeper if no other comes near it. All moves get more depth
        // where the evaluation is in doubt.
        let mut progress = self.start(node, window);
        progress.next_depth += depth_by_error(evaluation, window);
        if let Some((entry, first)) = known.zip(first) {
            let mut extension = 0;
            if let Some(bar) = node.singular_beta(entry) {
                let rival = self.best_rival(context, node, first, bar)?;
                if rival < bar {
                    extension = SINGULAR_EXTENSION;
                } else if bar >= window.beta {
                    // Multi-cut: two moves reach beta.
                    return Ok(bar);
                }
            }
            self.try_move(context, &mut progress, first, 0, extension)?;
        }

        // Step 11. Try the other moves, the likeliest first.
        if progress.score < window.beta {
            self.try_others(context, &mut progress, first)?;
        }

        // Step 12. Remember the result.
        let entry = Entry::new(progress.score, window, node.depth, progress.best.or(first));
        context.table.put(key, node.ply, entry);
        Ok(progress.score)
    }

    #[inline(always)]
    pub(super) fn is_threatened(&self) -> bool {
        moves::urgency(&self.board) == Urgency::MustAnswer
    }

    /// The evaluation, or only a bound on it if a glance shows that it lies outside `window`.
    #[inline(always)]
    fn evaluate(&mut self, context: &mut Context, window: Option<Window>) -> Evaluation {
        let key = self.board.key();
        if let Some(known) = context.history.cache.evaluation(key) {
            return known;
        } else if let Some(Window { alpha, beta }) = window {
            let Evaluation { score, error } = self.evaluator.glance(&self.board);
            let margin = GLANCE_BASE + error * GLANCE_ERROR / 100;
            if score - margin >= beta {
                return Evaluation { score: score - margin, error: 0 };
            } else if score + margin <= alpha {
                return Evaluation { score: score + margin, error: 0 };
            }
        }
        let evaluation = self.evaluator.evaluate(&self.board);
        context.history.cache.set_evaluation(key, evaluation);
        evaluation
    }

    /// The score of a position in which the other side threatens five.
    fn block(
        &mut self,
        context: &mut Context,
        node: Node,
        mut window: Window,
    ) -> Result<Score, Stopped> {
        let mut blocks = self.spare_lists.pop().unwrap_or_default();
        moves::generate(&self.board, &mut blocks);

        let mut best = -win_at(node.ply + 2);
        for &(block, _) in &blocks {
            if best >= window.beta || self.board.is_forbidden(block) {
                continue;
            }
            self.board.play(block);
            let score = self.search(context, node.child(Some(block), node.depth), -window);
            self.board.undo();

            best = best.max(-score?);
            if best > window.alpha && window.is_open() {
                window.alpha = best.min(window.beta - 1);
                context.improve(node.ply, block, best);
            }
        }
        self.put_away(blocks);
        Ok(best)
    }

    fn win_by_fours(&mut self, context: &mut Context, node: Node) -> Option<Score> {
        let stones = self.fours.win(&mut self.board);
        // Each four brings its block.
        context.meter.nodes += 2 * self.fours.played;
        stones.map(|stones| win_at(node.ply + stones))
    }

    fn holds_after_pass(
        &mut self,
        context: &mut Context,
        node: Node,
        window: Window,
    ) -> Result<bool, Stopped> {
        if node.depth < NULL_MOVE_DEPTH || node.last.is_none() || self.board.is_mid_turn() {
            return Ok(false);
        }
        let depth = node.depth * 3 / 4 - NULL_MOVE_REDUCTION;
        self.board.pass();
        let score = self.search(context, node.child(None, depth), -window);
        self.board.pass();
        Ok(-score? >= window.beta)
    }

    /// Whether a move other than `first` reaches `bar` at half the depth, as a score on that side of it.
    fn best_rival(
        &mut self,
        context: &mut Context,
        node: Node,
        first: Point,
        bar: Score,
    ) -> Result<Score, Stopped> {
        let mut progress =
            self.start(Node { depth: node.depth / 2, ..node }, Window::above(bar - 1));
        self.try_others(context, &mut progress, Some(first))?;
        Ok(progress.score)
    }
}
