//! The Maker–Breaker game: Maker tries to complete a line, and Breaker only blocks.
//!
//! With one stone a turn, a win for Breaker shows that the attacker cannot win the real game. A win
//! for Maker shows nothing, as the defender may have threats of its own, so it gets no proof.
//!
//! Every result has a zone. A move outside the zone that refuted one of its siblings is refuted by
//! the same strategy, so only moves in the intersection of all zones so far are tried.

use super::lines::{Survey, cell_of};
use super::{Found, NO_MOVE, OPEN, Worker, lines, pairing};
use crate::control::Stopped;
use crate::table::Key;
use inarow_base::accelerated;
use inarow_base::bits::Bits;
use inarow_proof::{Kind, Step};

/// What a line of each length adds to its cells in the order of moves. Breaker's weights are much
/// flatter than the potential's halving, because a pairing pays nearly as much for a long line as for
/// a short one.
const BREAKER_WEIGHTS: [u32; 8] = [0, 4096, 100, 54, 38, 32, 24, 20];
const MAKER_WEIGHTS: [u32; 8] = [0, 4096, 128, 96, 56, 32, 16, 8];
/// How many of Breaker's moves get the quick tests before any is searched.
const GLANCES: usize = 8;
const LONGEST_CHAIN: u32 = 6;

/// Whether a position is searched, or only given the quick tests.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    Glance,
    Search,
}

fn maker_wins<const N: usize>(zone: Bits<N>, best: usize) -> Found<N> {
    Found { wins: true, zoned: true, zone, best: best as u16, step: Step::END }
}

fn breaker_wins<const N: usize>(zone: Bits<N>, step: Step) -> Found<N> {
    Found { wins: false, zoned: true, zone, best: NO_MOVE, step }
}

/// Solves `lines` with Maker to move, and uses them up. A glance may give `None`.
pub(super) fn maker_first<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &mut Vec<Bits<N>>,
    effort: Effort,
) -> Result<Option<Found<N>>, Stopped> {
    accelerated!({
        worker.tick()?;
        if let Some(found) = immediate_win(lines) {
            return Ok(Some(found));
        }
        let start = worker.tokens.len();
        let (paired, given) = match worker.pair_off(lines) {
            Ok(cells) => cells,
            Err(found) => {
                worker.tokens.truncate(start);
                return Ok(Some(found));
            }
        };
        // Each side's move takes a copy of the lines.
        let taken = worker.take_room(lines.len())? + worker.take_room(lines.len())?;
        let found = worker.parts(lines, effort)?;
        worker.room += taken;
        Ok(match found {
            Some(found) if !found.wins && paired.is_empty() && !lines.is_empty() => Some(found),
            Some(found) if !found.wins => {
                if found.step != Step::END {
                    worker.note_step(found.step);
                }
                Some(breaker_wins(found.zone | paired, worker.close(Kind::Pairs, start)))
            }
            _ => {
                worker.tokens.truncate(start);
                found.map(|found| Found {
                    zone: found.zone | given.0,
                    best: given.1.unwrap_or(found.best),
                    ..found
                })
            }
        })
    })
}

/// Solves `lines` with Breaker to move. If Breaker wins, `best` is the move and `step` follows it.
pub(super) fn breaker_first<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
) -> Result<Found<N>, Stopped> {
    accelerated!({
        let mut order = worker.orders.pop().unwrap_or_default();
        let mut must = lines::union(lines);
        let mut threats = lines.iter().filter(|line| line.len() == 1);
        match (threats.next(), threats.next()) {
            (Some(&one), Some(&other)) => {
                return Ok(maker_wins(one | other, one.first().unwrap_or(0)));
            }
            (Some(&one), None) => {
                order.clear();
                order.extend(one.map(|cell| cell as u32));
            }
            _ => {
                let mut survey = Survey::new();
                survey.add(lines, &BREAKER_WEIGHTS);
                survey.order_undominated(must, &mut order);
            }
        }
        let mut child = worker.sets.pop().unwrap_or_default();
        let mut result = maker_wins(Bits::NONE, order.last().map_or(0, |&entry| cell_of(entry)));
        let glances = if order.len() > 1 { GLANCES } else { 0 };
        'search: for (effort, most) in [(Effort::Glance, glances), (Effort::Search, usize::MAX)] {
            let mut undecided = 0;
            for cell in order.iter().rev().map(|&entry| cell_of(entry)) {
                if undecided == most {
                    break;
                } else if !must.has(cell) {
                    continue;
                }
                child.clear();
                child.extend_from_slice(lines);
                lines::block(&mut child, cell);
                match maker_first(worker, &mut child, effort)? {
                    None => undecided += 1,
                    Some(found) if found.wins => {
                        must = (must & found.zone).without(cell);
                        result.zone |= found.zone.with(cell);
                    }
                    Some(found) => {
                        result = Found {
                            best: cell as u16,
                            ..breaker_wins(found.zone.with(cell), found.step)
                        };
                        break 'search;
                    }
                }
            }
        }
        worker.sets.push(child);
        worker.orders.push(order);
        Ok(result)
    })
}

/// A line of one cell, or two lines of two that share one.
#[inline(always)]
fn immediate_win<const N: usize>(lines: &[Bits<N>]) -> Option<Found<N>> {
    let (mut once, mut twice, mut single) = (Bits::NONE, Bits::NONE, Bits::NONE);
    for &line in lines {
        let pair = if line.len() == 2 { line } else { Bits::NONE };
        single |= if line.len() == 1 { line } else { Bits::NONE };
        twice |= once & pair;
        once |= pair;
    }
    if let Some(cell) = single.first() {
        return Some(maker_wins(Bits::one(cell), cell));
    }
    let cell = twice.first()?;
    let fork = lines.iter().filter(|line| line.len() == 2 && line.has(cell)).take(2);
    Some(maker_wins(fork.fold(Bits::NONE, |zone, &line| zone | line), cell))
}

/// A win by threats of which each is made possible by the one before: its first move and its zone.
fn chain<const N: usize>(
    lines: &[Bits<N>],
    own: Bits<N>,
    blocked: Bits<N>,
    last: Bits<N>,
    depth: u32,
) -> Option<(usize, Bits<N>)> {
    let threats = || lines.iter().filter(|line| (**line - own).len() == 2 && !line.meets(blocked));
    for &line in threats().filter(|line| line.meets(last)) {
        let rest = line - own;
        if let Some(&other) = threats().find(|&&other| other.meets(rest) && other - own != rest) {
            return Some(((other & rest).first()?, line | other));
        }
    }
    for &line in threats().filter(|line| depth > 0 && line.meets(last)) {
        for cell in line - own {
            if let Some((_, zone)) = chain(
                lines,
                own.with(cell),
                blocked | (line - own).without(cell),
                Bits::one(cell),
                depth - 1,
            ) {
                return Some((cell, zone | line));
            }
        }
    }
    None
}

/// The cells that Maker's forced exchanges used, and the first of its moves.
type Given<const N: usize> = (Bits<N>, Option<u16>);

impl<const N: usize> Worker<'_, N> {
    /// Removes the pairs that cost Breaker nothing, and returns their cells; or finds Maker's win.
    ///
    /// Two cells on just the same lines are such a pair. So is a line of two with a cell on no other
    /// line: Maker can take the other cell with a threat, and the block does nothing else.
    #[inline(always)]
    fn pair_off(&mut self, lines: &mut Vec<Bits<N>>) -> Result<(Bits<N>, Given<N>), Found<N>> {
        let (mut paired, mut given) = (Bits::NONE, (Bits::NONE, None));
        loop {
            let mut common = lines::PerCell::<_, N>::new(Bits([!0; N]));
            let mut cells = Bits::NONE;
            for &line in lines.iter() {
                cells |= line;
                line.for_each(|cell| common[cell] &= line);
            }
            let (mut twins, mut exchange) = (Bits::NONE, None);
            for cell in cells {
                let others = common[cell].without(cell);
                if others.is_empty() || common[cell].meets(twins) {
                    continue;
                } else if let Some(twin) = { others }.find(|&other| common[other].has(cell)) {
                    twins = twins.with(cell).with(twin);
                    self.note_cell(cell);
                    self.note_cell(twin);
                } else if others.len() == 1 && lines.contains(&common[cell]) {
                    exchange = others.first().map(|other| (other, cell));
                }
            }
            if !twins.is_empty() {
                lines::keep(lines, |line| !line.meets(twins));
                paired |= twins;
            } else if let Some((taken, answer)) = exchange {
                self.note_cell(taken);
                self.note_cell(answer);
                lines::block(lines, answer);
                lines::take(lines, taken);
                paired = paired.with(taken).with(answer);
                given = (given.0.with(taken).with(answer), given.1.or(Some(taken as u16)));
                if let Some(found) = immediate_win(lines) {
                    return Err(Found {
                        zone: found.zone | given.0,
                        best: given.1.unwrap_or(found.best),
                        ..found
                    });
                }
            } else {
                return Ok((paired, given));
            }
        }
    }

    /// Groups of lines that share no cell are separate games: Breaker answers in the one that Maker chose.
    #[inline(always)]
    fn parts(&mut self, lines: &[Bits<N>], effort: Effort) -> Result<Option<Found<N>>, Stopped> {
        let mut rest = lines::union(lines);
        let (start, mut zone, mut undecided) = (self.tokens.len(), Bits::NONE, false);
        while let Some(cell) = rest.first() {
            let (mut part, mut before) = (Bits::one(cell), Bits::NONE);
            while part != before && part != rest {
                before = part;
                part = lines
                    .iter()
                    .fold(part, |part, &line| if line.meets(part) { part | line } else { part });
            }
            if part == lines::union(lines) {
                return connected(self, lines, effort);
            }
            let mut own = self.sets.pop().unwrap_or_default();
            own.clear();
            own.extend(lines.iter().filter(|line| line.meets(part)));
            let found = connected(self, &own, effort)?;
            self.sets.push(own);
            match found {
                Some(found) if found.wins => {
                    self.tokens.truncate(start);
                    return Ok(Some(found));
                }
                Some(found) => {
                    zone |= found.zone;
                    self.note_cell(cell);
                    self.note_step(found.step);
                }
                None => undecided = true,
            }
            rest -= part;
        }
        if undecided || lines.is_empty() {
            self.tokens.truncate(start);
            return Ok((!undecided).then(|| breaker_wins(zone, Step::END)));
        }
        Ok(Some(breaker_wins(zone, self.close(Kind::Split, start))))
    }

    #[inline(always)]
    fn glance(&mut self, lines: &[Bits<N>]) -> Option<Found<N>> {
        if let Some((first, zone)) =
            chain(lines, Bits::NONE, Bits::NONE, Bits([!0; N]), LONGEST_CHAIN)
        {
            return Some(maker_wins(zone, first));
        }
        let mut pairs = self.orders.pop().unwrap_or_default();
        pairs.clear();
        let found = pairing::find(lines, &mut pairs).map(|zone| {
            let start = self.tokens.len();
            pairs.iter().for_each(|&cell| self.note_cell(cell as usize));
            breaker_wins(zone, self.close(Kind::Pairs, start))
        });
        self.orders.push(pairs);
        found
    }

    /// Tries Maker's moves until one wins or the zones of the answers have no cell in common.
    #[inline(always)]
    fn try_moves(&mut self, lines: &[Bits<N>], key: Key) -> Result<Found<N>, Stopped> {
        let cells = lines::union(lines);
        let (mut order, mut child) =
            (self.orders.pop().unwrap_or_default(), self.sets.pop().unwrap_or_default());
        let mut survey = Survey::new();
        survey.add(lines, &MAKER_WEIGHTS);
        survey.order_undominated(cells, &mut order);
        let symmetries = self.symmetries(cells, &[lines]);
        let (start, mut must, mut zone) = (self.tokens.len(), cells, Bits::NONE);
        let mut won = None;
        'search: for patient in [true, false] {
            for cell in order.iter().rev().map(|&entry| cell_of(entry)) {
                let mark =
                    must.has(cell).then(|| self.busy.enter(key, cell, patient && must != cells));
                let Some(_mark) = mark.flatten() else { continue };
                child.clear();
                child.extend_from_slice(lines);
                lines::take(&mut child, cell);
                let found = breaker_first(self, &child)?;
                if found.wins {
                    won = Some(maker_wins(found.zone.with(cell), cell));
                    break 'search;
                }
                self.note_cell(cell);
                self.note_cell(found.best.into());
                self.note_step(found.step);
                for answer in inarow_base::bits::ones(symmetries)
                    .map(|symmetry| self.image(symmetry as usize, found.zone))
                    .chain([found.zone])
                {
                    (must, zone) = (must & answer, zone | answer);
                }
            }
        }
        self.sets.push(child);
        self.orders.push(order);
        if let Some(won) = won {
            self.tokens.truncate(start);
            return Ok(won);
        }
        // A dominated move is met as its dominator would be, with the two cells swapped.
        let mut stand_ins = Bits::NONE;
        for cell in must {
            let options = survey.common[cell] - must;
            stand_ins |= (options & (zone | stand_ins)).chain(options).take(1).collect();
        }
        stand_ins.for_each(|cell| self.note_cell(cell));
        Ok(breaker_wins(zone | stand_ins, self.close(Kind::Zones, start)))
    }
}

fn connected<const N: usize>(
    worker: &mut Worker<'_, N>,
    lines: &[Bits<N>],
    effort: Effort,
) -> Result<Option<Found<N>>, Stopped> {
    accelerated!({
        let (key, before, table) = (lines::key(lines, 0), worker.meter.nodes, &worker.exact.table);
        let glanced = match table.get(key) {
            Some((OPEN, _)) => None,
            Some(entry) => return Ok(Some(Found::unpack(entry))),
            None => worker.glance(lines),
        };
        let found = match glanced {
            None if effort == Effort::Glance => {
                table.put(key, OPEN, Bits::NONE, 0);
                return Ok(None);
            }
            None => {
                worker.path.push(key);
                let found = worker.try_moves(lines, key)?;
                worker.path.pop();
                found
            }
            Some(found) => found,
        };
        table.put(key, found.pack(), found.zone, worker.meter.nodes - before);
        Ok(Some(found))
    })
}
