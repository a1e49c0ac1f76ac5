//! The real game, in which both sides' lines count, for every rule and any number of stones a turn.
//!
//! Where [`Theorems::lines_decide`] holds, the live lines are the whole position. Under the other
//! rules the referee plays every move and decides, and lines only serve the shortcuts that the rule
//! has. A rule with no theorem at all gets a plain search of every move, with a table.
//!
//! [`Theorems::lines_decide`]: inarow_game::theorems::Theorems::lines_decide

use super::cover::Matching;
use super::lines::{self, Salt};
use super::node::{Blocking, Node};
use super::numbering::Symmetries;
use super::ordering::{CellScores, MoveList, Weights};
use super::verdict::{Probe, Verdict, VerdictTable};
use super::worker::Worker;
use super::{maker_breaker, pairings};
use inarow_base::accelerated;
use inarow_base::bits::Bits;
use inarow_base::budget::Stopped;
use inarow_base::table::Key;
use inarow_game::prelude::*;
use inarow_game::turn::Turn;
use inarow_game::{Move, Outcome, Player};
use inarow_proof::{Kind, Step};

/// The attacker's lines, for either side to move. The weights about halve with each cell more.
const ATTACK_WEIGHTS: Weights = [0, 4096, 224, 128, 64, 32, 8, 4];
/// The defender's lines, as the attacker sees them. They matter less, unless they are about to
/// give threats.
const GUARD_WEIGHTS: Weights = [0, 4096, 256, 64, 32, 16, 8, 4];
/// The defender's lines, as the defender sees them. Blocking alone has failed, so threats come
/// first.
const COUNTER_WEIGHTS: Weights = [0, 4096, 512, 64, 32, 16, 8, 4];

/// Threads part ways only once this many moves have failed, so that all are likely to be needed.
const FAILURES_BEFORE_SPLIT: usize = 3;

/// Finds whether the attacker can force a win.
pub(super) fn search<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
) -> Result<Verdict<N>, Stopped> {
    accelerated!({
        worker.count_node()?;
        let nodes_before = worker.nodes();

        // Step 1. The side to move may win in this turn.
        if let Some(cells) = winning_cells(worker, node, node.turn) {
            return Ok(win_in_this_turn(worker, node.turn.player, cells));
        }

        // Step 2. The attacker may have no line left.
        if node.lines_of(worker.attacker).is_empty() && worker.theorems.blocking(worker.defender())
        {
            let nothing_to_block = worker.proof.list(Kind::Pairs, []);
            let step = worker.proof.link(Kind::Breaker, None, nothing_to_block);
            return Ok(Verdict::without_zone(false, step));
        }

        // Step 3. Probe the table.
        let key = key(worker, node);
        if let Probe::Solved(verdict) = worker.table.probe(key) {
            return Ok(verdict);
        }

        // Steps 4 to 8 look at the moves.
        let bytes = worker.reserve(1, node.lines[0].len() + node.lines[1].len())?;
        worker.path.push(key);
        let verdict = expand(worker, node, key)?;
        worker.path.pop();
        worker.release(bytes);

        // Step 9. Store the verdict.
        worker.store(key, verdict, nodes_before);
        Ok(verdict)
    })
}

#[inline(always)]
fn expand<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
    key: Key,
) -> Result<Verdict<N>, Stopped> {
    let attacker_moves = node.turn.player == worker.attacker;

    // Step 4. The other side may threaten to win in its next turn.
    let threat = find_threat(worker, node);

    // Step 5. The defender may hold by blocking alone. An attacker that must block has hardly any
    // choice, so the question can wait until it has.
    let mut maker_win = None;
    if !blocking_applies(worker, node.turn) {
        if let Some(defence) = pairings::find(worker, node) {
            return Ok(defence);
        }
    } else if node.blocking == Blocking::MayHold && !(attacker_moves && threat.is_some()) {
        let verdict = solve_by_blocking(worker, node)?;
        if !verdict.attacker_wins {
            return Ok(verdict);
        }
        maker_win = Some(verdict).filter(|_| attacker_moves);
    }

    // Step 6. The move with which Maker wins mostly wins the real game too.
    if let Some(cell) = maker_win.and_then(|win| win.best())
        && let Some(reply) = play(worker, node, cell, Blocking::Fails)?
        && reply.attacker_wins
    {
        let step = worker.proof.link(Kind::Play, Some(cell), reply.step);
        return Ok(Verdict::without_zone(true, step).with_best(cell));
    }

    // Step 7. List the moves: the defences against the threat, or else all that may matter.
    let mut moves = worker.picker.move_lists.take();
    let mut symmetries = Symmetries::NONE;
    if let Some(threat) = threat {
        moves.set_unscored(defences(worker, threat));
    } else {
        symmetries = order_moves(worker, node, &mut moves);
        if let Some(defence) = pairings::anneal(worker, node, &moves)? {
            return Ok(defence);
        }
    }

    // Step 8. Search them. Where Maker wins, one of the first moves is likely to, so the threads
    // stay together and split the search below it.
    let choice = Choice { moves, symmetries, threat, may_split: maker_win.is_none() };
    let verdict = search_moves(worker, node, key, &choice)?;
    worker.picker.move_lists.give_back(choice.moves);
    Ok(verdict)
}

/// Cells with which the side of `turn` would win in that turn. Under the referee it looks only for
/// one stone that wins.
#[inline(always)]
fn winning_cells<const N: usize>(
    worker: &Worker<'_, N>,
    node: &Node<'_, N>,
    turn: Turn,
) -> Option<Bits<N>> {
    let lines = node.lines_of(turn.player);
    let within_reach = lines.iter().copied().filter(|line| line.len() <= turn.left.into());
    let shortest = within_reach.min_by_key(Bits::len)?;

    if worker.theorems.lines_decide() {
        Some(shortest)
    } else if worker.theorems.local_threats() {
        // Every win fills a line, but not every full line wins.
        let wins =
            |&cell: &usize| worker.position.wins_at(worker.numbering.cell(cell), turn.player);
        lines::union(lines).find(wins).map(Bits::one)
    } else {
        None
    }
}

/// The verdict for a `mover` that wins by playing all of `cells`.
#[inline(always)]
fn win_in_this_turn<const N: usize>(
    worker: &mut Worker<'_, N>,
    mover: Player,
    cells: Bits<N>,
) -> Verdict<N> {
    // Steps are built from the end of the game, so the last of the cells is played first.
    let mut step = Step::END;
    for cell in cells {
        step = worker.proof.link(Kind::Play, Some(cell), step);
    }
    Verdict::without_zone(mover == worker.attacker, step).with_best(cells.last())
}

/// A key of all that the verdict depends on: who attacks, the turn, and the lines or the stones.
#[inline(always)]
fn key<const N: usize>(worker: &Worker<'_, N>, node: &Node<'_, N>) -> Key {
    // From the lowest bit: the attacker, the side to move, and its stones left.
    let sides = node.turn.player.index() << 1 | worker.attacker.index();
    let question = u64::from(node.turn.left) << 2 | sides as u64;

    let key_of = |player: Player, salt: Salt| {
        if worker.theorems.lines_decide() {
            lines::key(node.lines_of(player), salt)
        } else {
            lines::key(&[node.stones[player.index()]], salt)
        }
    };
    Key::of(&[question], Salt::Question as u64)
        .plus(key_of(Player::A, Salt::PlayerA))
        .plus(key_of(Player::B, Salt::PlayerB))
}

/// Cells with which the waiting side would win next turn, if the rule makes that force the next
/// stone.
#[inline(always)]
fn find_threat<const N: usize>(worker: &Worker<'_, N>, node: &Node<'_, N>) -> Option<Bits<N>> {
    let theorems = worker.theorems;
    if theorems.lines_decide() || (theorems.forced_defence() && node.turn.left == 1) {
        winning_cells(worker, node, node.turn.after_pass(&worker.rules))
    } else {
        None
    }
}

/// The moves that deal with `threat`. The mover cannot win in this turn, so all others lose.
fn defences<const N: usize>(worker: &Worker<'_, N>, threat: Bits<N>) -> Bits<N> {
    if worker.theorems.lines_decide() {
        // The stones of a turn can come in any order, so the one that blocks may as well be next.
        return threat;
    }
    let against = |cell| worker.position.defences(worker.numbering.cell(cell));
    worker.numbering.set_of(threat.flat_map(against))
}

/// Whether the sides alternate stone by stone from `turn` on, and a win for Breaker stops the
/// attacker.
#[inline(always)]
pub(super) fn blocking_applies<const N: usize>(worker: &Worker<'_, N>, turn: Turn) -> bool {
    worker.theorems.pairing(worker.defender()) && turn.left == 1
}

/// Solves the Maker–Breaker game on the attacker's lines. A win for Breaker comes back as a verdict
/// on the real game. A win for Maker only hints at a good move.
#[inline(always)]
pub(super) fn solve_by_blocking<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
) -> Result<Verdict<N>, Stopped> {
    let lines = node.lines_of(worker.attacker);
    if node.turn.player != worker.attacker {
        let mut verdict = maker_breaker::breaker_to_move(worker, lines)?;
        if !verdict.attacker_wins {
            verdict.step = worker.proof.link(Kind::Breaker, verdict.best(), verdict.step);
        }
        return Ok(verdict);
    }

    let mut copy = worker.picker.line_lists.copy_of(lines);
    let verdict = maker_breaker::maker_to_move(worker, &mut copy, &Matching::default())?;
    worker.picker.line_lists.give_back(copy);
    if verdict.attacker_wins {
        return Ok(verdict);
    }
    // In a proof, only a `breaker` step that starts with the defender's move has a zone.
    Ok(Verdict::without_zone(false, worker.proof.link(Kind::Breaker, None, verdict.step)))
}

/// Lists the moves of a node without a threat, and returns its symmetries.
#[inline(always)]
fn order_moves<const N: usize>(
    worker: &Worker<'_, N>,
    node: &Node<'_, N>,
    moves: &mut MoveList,
) -> Symmetries {
    let attacker_moves = node.turn.player == worker.attacker;
    let defender_weights = if attacker_moves { &GUARD_WEIGHTS } else { &COUNTER_WEIGHTS };

    let mut scores = CellScores::new();
    scores.add_lines(node.lines_of(worker.attacker), &ATTACK_WEIGHTS);
    scores.add_lines(node.lines_of(worker.defender()), defender_weights);

    if !worker.theorems.lines_decide() {
        // Any stone may matter, so the lines show neither domination nor symmetry.
        moves.set_scored(node.empty, &scores);
        return Symmetries::NONE;
    }

    // A stone on no line is a pass, which never helps.
    let cells = lines::union(node.lines[0]) | lines::union(node.lines[1]);
    moves.set_scored(scores.undominated(cells), &scores);
    worker.numbering.symmetries(cells, &node.lines)
}

/// The moves of a node, and what is known about them.
struct Choice<const N: usize> {
    moves: MoveList,
    symmetries: Symmetries,
    /// The threat that the moves defend against, if any.
    threat: Option<Bits<N>>,
    /// Whether threads may take different moves.
    may_split: bool,
}

/// Tries the moves until one gets the mover its way.
#[inline(always)]
fn search_moves<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
    key: Key,
    choice: &Choice<N>,
) -> Result<Verdict<N>, Stopped> {
    let attacker_moves = node.turn.player == worker.attacker;

    // If every move fails, a step of this kind lists them.
    let draft = worker.proof.begin();
    let kind = match choice.threat {
        None => Kind::Each,
        Some(_) if worker.theorems.lines_decide() => Kind::Block,
        Some(threat) => {
            worker.proof.push_cells(threat);
            Kind::Four
        }
    };

    let mut mustplay = node.empty;
    let mut mirrors_deferred = Bits::<N>::NONE;
    let mut failures = 0;
    // The move that took the most nodes to refute is the best resistance.
    let mut hardest = (0, choice.moves.best_first().next());

    // The second pass is for the moves that were left to other threads in the first.
    for first_pass in [true, false] {
        for cell in choice.moves.best_first() {
            if !mustplay.has(cell) || (first_pass && mirrors_deferred.has(cell)) {
                continue;
            }
            let may_defer = first_pass && choice.may_split && failures >= FAILURES_BEFORE_SPLIT;
            let Some(_mark) = worker.busy.enter(key, cell, may_defer) else {
                mirrors_deferred |= worker.numbering.mirrors(choice.symmetries, cell);
                continue;
            };
            mustplay.remove(cell);

            let nodes_before = worker.nodes();
            let Some(reply) = play(worker, node, cell, Blocking::MayHold)? else { continue };
            if reply.attacker_wins == attacker_moves {
                worker.proof.discard(draft);
                let step = worker.proof.link(Kind::Play, Some(cell), reply.step);
                return Ok(Verdict::without_zone(attacker_moves, step).with_best(cell));
            }
            worker.proof.push_cell(cell);
            worker.proof.push_step(reply.step);
            failures += 1;
            hardest = hardest.max((worker.nodes() - nodes_before, Some(cell)));

            // The mirror images of the move fail too.
            mustplay -= worker.numbering.mirrors(choice.symmetries, cell);
            // So does every attack outside the zone of a defence. Only `each` can say so in a
            // proof.
            if attacker_moves && kind == Kind::Each {
                mustplay &= reply.zone;
            }
        }
    }

    let (_, best) = hardest;
    let step = worker.proof.finish(draft, kind);
    Ok(Verdict::without_zone(!attacker_moves, step).with_best(best))
}

/// Solves the position after a stone on the empty `cell`. Gives `None` if the rule allows none
/// there.
#[inline(always)]
fn play<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
    cell: usize,
    blocking: Blocking,
) -> Result<Option<Verdict<N>>, Stopped> {
    if worker.theorems.lines_decide() {
        play_on_lines(worker, node, cell, blocking).map(Some)
    } else {
        play_with_referee(worker, node, cell, blocking)
    }
}

/// The stone completes no line, as step 1 would have seen that.
#[inline(always)]
fn play_on_lines<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
    cell: usize,
    blocking: Blocking,
) -> Result<Verdict<N>, Stopped> {
    let mover = node.turn.player;
    let mut lines = node.lines.map(|lines| worker.picker.line_lists.copy_of(lines));
    lines::take(&mut lines[mover.index()], cell);
    lines::block(&mut lines[mover.other().index()], cell);

    let verdict = search_child(worker, node, cell, &lines, blocking)?;
    for list in lines {
        worker.picker.line_lists.give_back(list);
    }
    Ok(verdict)
}

#[inline(always)]
fn play_with_referee<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
    cell: usize,
    blocking: Blocking,
) -> Result<Option<Verdict<N>>, Stopped> {
    let stone = Move::Place(worker.numbering.cell(cell));
    let before = worker.position.state();
    if worker.position.play(stone).is_err() {
        return Ok(None);
    }

    let verdict = match worker.position.outcome() {
        Outcome::Pending => {
            // A full line may not have won, and then the lines that contained it count again. So
            // they are found afresh.
            let lines = worker.windows.lines(node.stones_after(cell));
            search_child(worker, node, cell, &lines, blocking)?
        }
        outcome => Verdict::without_zone(outcome == Outcome::Win(worker.attacker), Step::END),
    };
    worker.position.undo(stone, before);
    Ok(Some(verdict))
}

/// Searches the child of `parent` that has a stone on `cell`, and these `lines`.
#[inline(always)]
fn search_child<const N: usize>(
    worker: &mut Worker<'_, N>,
    parent: &Node<'_, N>,
    cell: usize,
    lines: &[Vec<Bits<N>>; 2],
    blocking: Blocking,
) -> Result<Verdict<N>, Stopped> {
    let child = Node {
        lines: [&lines[0], &lines[1]],
        stones: parent.stones_after(cell),
        empty: parent.empty.without(cell),
        turn: parent.turn.after_stone(&worker.rules),
        blocking,
    };
    search(worker, &child)
}
