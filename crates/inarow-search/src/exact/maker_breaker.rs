//! The Maker–Breaker game: Maker tries to complete a line, and Breaker only blocks.
//!
//! Where [`Theorems::pairing`] holds, a win for Breaker shows that the attacker cannot win the real
//! game. A win for Maker shows nothing, as the defender may have threats of its own, so it gets no
//! proof.
//!
//! Every verdict has a relevance zone. The strategy that refutes a move also refutes every move
//! outside its zone. So only the moves in all zones so far are still worth trying: the *mustplay*
//! region, as solvers of Hex call it.
//!
//! [`Theorems::pairing`]: inarow_game::theorems::Theorems::pairing

use super::lines::{self, Salt};
use super::ordering::{CellScores, MoveList, Weights};
use super::verdict::{Probe, Verdict, VerdictTable};
use super::worker::Worker;
use super::{forcing, pairing, reduction};
use crate::control::Stopped;
use inarow_base::accelerated;
use inarow_base::bits::Bits;
use inarow_base::table::Key;
use inarow_proof::{Kind, Step};

/// Maker's weights about halve with each cell more, as the potential does.
const MAKER_WEIGHTS: Weights = [0, 4096, 128, 96, 56, 32, 16, 8];
/// Breaker's are much flatter, because a pairing pays nearly as much for a long line as for a short
/// one.
const BREAKER_WEIGHTS: Weights = [0, 4096, 100, 54, 38, 32, 24, 20];

/// How many of Breaker's moves the static tests may fail to decide before any is searched. A move
/// further down the order seldom wins without search.
const MOST_STATIC_TRIES: usize = 8;

/// How far to go for a verdict.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// The table and the static tests, which may decide nothing.
    Static,
    /// Those and then a search, which always decides.
    Search,
}

/// Solves the game with Maker to move, and uses `lines` up.
pub(super) fn maker_to_move<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &mut Vec<Bits<N>>,
    effort: Effort,
) -> Result<Option<Verdict<N>>, Stopped> {
    accelerated!({
        worker.count_node()?;

        // Step 1. Maker may complete a line, or make a double threat.
        if let Some(win) = forcing::immediate_win(lines) {
            return Ok(Some(win));
        }

        // Step 2. Remove the pairs that cost neither side anything.
        let draft = worker.proof.begin();
        let reduction = reduction::reduce(lines, &mut worker.proof);

        // Step 3. Solve what is left. Maker's move and Breaker's answer each copy the lines.
        let mut reduced = reduction.win;
        if reduced.is_none() {
            let bytes = worker.reserve(2, lines.len())?;
            reduced = solve_reduced(worker, lines, effort)?;
            worker.release(bytes);
        }

        // Step 4. Put the pairs back: Maker's win starts with its exchanges, and Breaker's proof
        // with all the pairs.
        let Some(defence) = reduced.filter(|verdict| !verdict.attacker_wins) else {
            worker.proof.discard(draft);
            return Ok(reduced.map(|win| reduction.restore(win)));
        };
        if !lines.is_empty() {
            if reduction.paired.is_empty() {
                worker.proof.discard(draft);
                return Ok(Some(defence));
            }
            worker.proof.push_step(defence.step);
        }
        let step = worker.proof.finish(draft, Kind::Pairs);
        Ok(Some(Verdict::breaker_wins(defence.zone | reduction.paired, step)))
    })
}

#[inline(always)]
fn solve_reduced<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    effort: Effort,
) -> Result<Option<Verdict<N>>, Stopped> {
    let cells = lines::union(lines);
    let Some(first) = cells.first() else {
        return Ok(Some(Verdict::breaker_wins(Bits::NONE, Step::END)));
    };
    if lines::component(lines, first, cells) == cells {
        solve_connected(worker, lines, effort)
    } else {
        solve_components(worker, lines, effort)
    }
}

/// Groups of lines that share no cell are separate games. Maker wins if it wins any of them, and
/// otherwise Breaker answers in the one that Maker has just played in.
#[inline(always)]
fn solve_components<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    effort: Effort,
) -> Result<Option<Verdict<N>>, Stopped> {
    let draft = worker.proof.begin();
    let mut remaining = lines::union(lines);
    let mut zone = Bits::NONE;
    let mut all_decided = true;

    while let Some(cell) = remaining.first() {
        let component = lines::component(lines, cell, remaining);
        remaining -= component;

        let mut its_lines = worker.line_lists.copy_of(lines);
        lines::retain(&mut its_lines, |line| line.meets(component));
        let verdict = solve_connected(worker, &its_lines, effort)?;
        worker.line_lists.give_back(its_lines);

        match verdict {
            Some(win) if win.attacker_wins => {
                worker.proof.discard(draft);
                return Ok(Some(win));
            }
            Some(defence) => {
                zone |= defence.zone;
                worker.proof.push_cell(cell);
                worker.proof.push_step(defence.step);
            }
            None => all_decided = false,
        }
    }

    if !all_decided {
        worker.proof.discard(draft);
        return Ok(None);
    }
    let step = worker.proof.finish(draft, Kind::Split);
    Ok(Some(Verdict::breaker_wins(zone, step)))
}

/// Solves one reduced component with Maker to move. Only these go into the table, where each
/// stands for all the positions that reduce to it.
fn solve_connected<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    effort: Effort,
) -> Result<Option<Verdict<N>>, Stopped> {
    accelerated!({
        let nodes_before = worker.nodes();

        // Step 1. Probe the table, and try the static tests if it knows nothing.
        let key = lines::key(lines, Salt::Maker);
        let static_verdict = match worker.table.probe(key) {
            Probe::Solved(verdict) => return Ok(Some(verdict)),
            Probe::NeedsSearch => None,
            Probe::Missing => static_verdict(worker, lines),
        };

        // Step 2. Search, if that is wanted.
        let verdict = match static_verdict {
            Some(verdict) => verdict,
            None if effort == Effort::Static => {
                worker.table.store_needs_search(key);
                return Ok(None);
            }
            None => {
                worker.path.push(key);
                let verdict = search_maker_moves(worker, lines, key)?;
                worker.path.pop();
                verdict
            }
        };

        // Step 3. Store the verdict.
        worker.store(key, verdict, nodes_before);
        Ok(Some(verdict))
    })
}

/// A win for Maker by threats alone, or for Breaker by a pairing.
#[inline(always)]
fn static_verdict<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
) -> Option<Verdict<N>> {
    if let Some(win) = forcing::threat_sequence(lines) {
        return Some(win);
    }

    let zone = pairing::find(lines, &mut worker.pairs)?;
    let draft = worker.proof.begin();
    worker.proof.push_cells(worker.pairs.as_flattened().iter().map(|&cell| cell.into()));
    Some(Verdict::breaker_wins(zone, worker.proof.finish(draft, Kind::Pairs)))
}

/// Tries Maker's moves until one wins, or none is left in the mustplay region.
#[inline(always)]
fn search_maker_moves<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    key: Key,
) -> Result<Verdict<N>, Stopped> {
    // Step 1. Order the moves that are not dominated.
    let cells = lines::union(lines);
    let mut scores = CellScores::new();
    scores.add_lines(lines, &MAKER_WEIGHTS);
    let mut moves = worker.move_lists.take();
    moves.set_scored(scores.undominated(cells), &scores);
    let symmetries = worker.numbering.symmetries(cells, &[lines]);

    // Step 2. Try them. The second pass is for those that were left to other threads in the first.
    let draft = worker.proof.begin();
    let mut mustplay = cells;
    let mut zone = Bits::NONE;
    let mut win = None;
    'passes: for first_pass in [true, false] {
        for cell in moves.best_first() {
            if !mustplay.has(cell) {
                continue;
            }
            // All threads search the first move, as its zone may make most others needless.
            let may_defer = first_pass && mustplay != cells;
            let Some(_mark) = worker.busy.enter(key, cell, may_defer) else { continue };

            let reply = play_maker_move(worker, lines, cell)?;
            if reply.attacker_wins {
                win = Some(Verdict::maker_wins(reply.zone.with(cell)).with_best(cell));
                break 'passes;
            }
            worker.proof.push_cell(cell);
            worker.proof.push_cells(reply.best());
            worker.proof.push_step(reply.step);

            // The mirror images of Breaker's strategy refute as much as it does. No zone holds
            // the move that it answers, so that leaves the region too.
            for region in worker.numbering.images(symmetries, reply.zone).chain([reply.zone]) {
                mustplay &= region;
                zone |= region;
            }
        }
    }
    worker.move_lists.give_back(moves);

    if let Some(win) = win {
        worker.proof.discard(draft);
        return Ok(win);
    }

    // Step 3. Only dominated moves are left in the region. Name the cells that stand in for them.
    let stand_ins = choose_stand_ins(mustplay, zone, &scores);
    worker.proof.push_cells(stand_ins);
    let step = worker.proof.finish(draft, Kind::Zones);
    Ok(Verdict::breaker_wins(zone | stand_ins, step))
}

#[inline(always)]
fn play_maker_move<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    cell: usize,
) -> Result<Verdict<N>, Stopped> {
    let mut child = worker.line_lists.copy_of(lines);
    lines::take(&mut child, cell);
    let verdict = breaker_to_move(worker, &child)?;
    worker.line_lists.give_back(child);
    Ok(verdict)
}

/// For each of the `dominated` moves, a refuted move that dominates it. Breaker answers the one as
/// it would the other, with the two cells swapped. So stand-ins join the `zone`, and those that are
/// in it already are preferred.
#[inline(always)]
fn choose_stand_ins<const N: usize>(
    dominated: Bits<N>,
    zone: Bits<N>,
    scores: &CellScores<N>,
) -> Bits<N> {
    let mut stand_ins = Bits::NONE;
    for cell in dominated {
        let candidates = scores.dominators(cell) - dominated;
        let in_zone = candidates & (zone | stand_ins);
        if let Some(stand_in) = in_zone.first().or(candidates.first()) {
            stand_ins.add(stand_in);
        }
    }
    stand_ins
}

/// Solves the game with Breaker to move. If Breaker wins, the verdict has its move, and the step
/// for the position after that.
pub(super) fn breaker_to_move<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
) -> Result<Verdict<N>, Stopped> {
    accelerated!({
        // Step 1. Two threats cannot both be blocked.
        let mut threats = lines.iter().copied().filter(|line| line.len() == 1);
        let threat = threats.next();
        if let (Some(one), Some(other)) = (threat, threats.next()) {
            return Ok(Verdict::maker_wins(one | other));
        }

        // Step 2. One threat must be blocked. Without any, order the moves that are not dominated.
        let cells = lines::union(lines);
        let mut moves = worker.move_lists.take();
        if let Some(threat) = threat {
            moves.set_unscored(threat);
        } else {
            let mut scores = CellScores::new();
            scores.add_lines(lines, &BREAKER_WEIGHTS);
            moves.set_scored(scores.undominated(cells), &scores);
        }

        // Step 3. Given a choice, look for a move that wins without search.
        let mut refuted = Refutations { mustplay: cells, zone: Bits::NONE };
        let mut defence = None;
        if moves.len() > 1 {
            defence = find_defence(worker, lines, &moves, &mut refuted, Effort::Static)?;
        }

        // Step 4. Search the moves that are still open.
        if defence.is_none() {
            defence = find_defence(worker, lines, &moves, &mut refuted, Effort::Search)?;
        }
        worker.move_lists.give_back(moves);
        Ok(defence.unwrap_or(Verdict::maker_wins(refuted.zone)))
    })
}

/// What Maker's wins against some of Breaker's moves add up to.
struct Refutations<const N: usize> {
    /// The moves that none of them refutes.
    mustplay: Bits<N>,
    /// The cells that any of them needs.
    zone: Bits<N>,
}

/// Tries those of Breaker's `moves` that are not `refuted`, until one wins.
#[inline(always)]
fn find_defence<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    moves: &MoveList,
    refuted: &mut Refutations<N>,
    effort: Effort,
) -> Result<Option<Verdict<N>>, Stopped> {
    let mut undecided = 0;
    for cell in moves.best_first() {
        if undecided == MOST_STATIC_TRIES {
            break;
        }
        if !refuted.mustplay.has(cell) {
            continue;
        }

        let mut child = worker.line_lists.copy_of(lines);
        lines::block(&mut child, cell);
        let verdict = maker_to_move(worker, &mut child, effort)?;
        worker.line_lists.give_back(child);

        match verdict {
            Some(win) if win.attacker_wins => {
                refuted.mustplay &= win.zone.without(cell);
                refuted.zone |= win.zone.with(cell);
            }
            Some(defence) => {
                let zone = defence.zone.with(cell);
                return Ok(Some(Verdict::breaker_wins(zone, defence.step).with_best(cell)));
            }
            None => undecided += 1,
        }
    }
    Ok(None)
}
