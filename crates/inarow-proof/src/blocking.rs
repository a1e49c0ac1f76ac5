//! Checks the steps that show a defender can block every line, though the attacker moves first.
//!
//! Each step yields a zone: the cells that the defender's strategy may use. The strategy works even
//! if the attacker holds every cell outside its zone.

use crate::check::{Checker, Flaw, flaw, replies, require};
use crate::{Kind, Step, Token};
use inarow_base::bits::Bits;
use inarow_game::prelude::*;

/// Cells by their place in row-major order.
pub(super) type Set<const N: usize> = Bits<N>;
/// Lines, each as the cells that the attacker still needs: sorted, and none within another.
pub(super) type Family<const N: usize> = Vec<Set<N>>;

pub(super) fn minimal<const N: usize>(mut lines: Family<N>) -> Family<N> {
    lines.sort_unstable();
    lines.dedup();
    let longest = lines.iter().map(Set::len).max();
    let short: Family<N> =
        lines.iter().copied().filter(|line| Some(line.len()) < longest).collect();
    lines.retain(|&line| !short.iter().any(|&other| other != line && other.within(line)));
    lines
}

fn union<const N: usize>(lines: &Family<N>) -> Set<N> {
    lines.iter().fold(Set::NONE, |all, &line| all | line)
}

/// Erdős and Selfridge: the sum of 2^-length, plus the most that one move adds, is below 1.
fn has_low_potential<const N: usize>(lines: &Family<N>) -> bool {
    let weight = |line: &Set<N>| 1u64 << 32 >> line.len();
    let through = |cell| lines.iter().filter(|line| line.has(cell)).map(weight).sum::<u64>();
    lines.iter().map(weight).sum::<u64>() + union(lines).map(through).max().unwrap_or(0) < 1 << 32
}

impl<const N: usize> Checker<'_, N> {
    /// Checks that `step` stops all of `lines`, and returns its zone.
    pub(super) fn stops(&mut self, step: Step, lines: Family<N>) -> Result<Set<N>, Flaw> {
        self.burn()?;
        require(lines.iter().all(|line| line.len() > 1), "the attacker completes a line")?;
        let (kind, tokens, shared) =
            self.proof.step(step).ok_or_else(|| flaw("nothing shows how the lines are blocked"))?;
        let key = (step, lines);
        if let Some(&zone) = self.zones.get(&key) {
            return Ok(zone);
        }
        let zone = match kind {
            Kind::Pairs => self.pairs(tokens, key.1.clone()),
            Kind::Split => self.split(tokens, key.1.clone()),
            Kind::Zones => self.answers(tokens, &key.1),
            _ => Err(flaw("a step about blocking is needed here")),
        };
        let zone = zone.map_err(|flaw| flaw.at(step))?;
        self.zones.extend(shared.then_some((key, zone)));
        Ok(zone)
    }

    /// A cell among `cells`, so that every step uses some up.
    fn one_of(&self, token: Token, cells: Set<N>) -> Result<usize, Flaw> {
        match token {
            Token::Cell(cell) if cells.has(self.rules.index(cell)) => Ok(self.rules.index(cell)),
            Token::Cell(cell) => {
                Err(flaw(format!("{} is on no open line, or is used twice", self.rules.name(cell))))
            }
            Token::Step(_) => Err(flaw("expected a cell")),
        }
    }

    /// The defender answers each cell of a pair with the other. That stops the lines through both,
    /// and for the other lines the two cells count as the attacker's.
    fn pairs(&mut self, tokens: &[Token], mut lines: Family<N>) -> Result<Set<N>, Flaw> {
        let (listed, next) = match *tokens {
            [ref listed @ .., Token::Step(next)] if !listed.is_empty() => (listed, Some(next)),
            _ => (tokens, None),
        };
        require(listed.len() % 2 == 0, "a cell has no partner")?;
        let (cells, mut zone) = (union(&lines), Set::NONE);
        for pair in listed.chunks(2) {
            let one = self.one_of(pair[0], cells - zone)?;
            let pair = Set::one(one).with(self.one_of(pair[1], cells - zone.with(one))?);
            lines = lines
                .into_iter()
                .filter(|&line| !pair.within(line))
                .map(|line| line - pair)
                .collect();
            zone |= pair;
        }
        let lines = minimal(lines);
        Ok(zone
            | match next {
                Some(next) => self.stops(next, lines)?,
                None => require(
                    has_low_potential(&lines),
                    "the lines that the pairs leave are too strong",
                )
                .map(|()| union(&lines))?,
            })
    }

    /// Groups of lines that share no cell are blocked one by one.
    fn split(&mut self, tokens: &[Token], mut lines: Family<N>) -> Result<Set<N>, Flaw> {
        let mut zone = Set::NONE;
        require(tokens.len() > 2, "a split needs two parts")?;
        for (cell, step) in replies(tokens)? {
            let (mut part, mut before) =
                (Set::one(self.one_of(Token::Cell(cell), union(&lines))?), Set::NONE);
            while part != before {
                before = part;
                part = lines
                    .iter()
                    .filter(|line| line.meets(before))
                    .fold(part, |part, &line| part | line);
            }
            let own = lines.extract_if(.., |line| line.meets(part)).collect();
            require(!lines.is_empty() || !zone.is_empty(), "the lines are all connected")?;
            zone |= self.stops(step, own)?;
        }
        require(lines.is_empty(), "some lines are in no part").map(|()| zone)
    }

    /// Each answer also meets every move outside its zone, so the zones must have no cell in common,
    /// apart from cells that a stand-in dominates.
    fn answers(&mut self, mut tokens: &[Token], lines: &Family<N>) -> Result<Set<N>, Flaw> {
        let (cells, symmetries) = (union(lines), self.symmetries(std::slice::from_ref(lines)));
        let (mut open, mut zone) = (cells, Set::NONE);
        while let [attack, answer, Token::Step(next), rest @ ..] = tokens {
            let attack = self.one_of(*attack, cells)?;
            let answer = self.one_of(*answer, cells.without(attack))?;
            let after =
                lines.iter().filter(|line| !line.has(answer)).map(|line| line.without(attack));
            let used = self.stops(*next, minimal(after.collect()))?.with(answer);
            for image in symmetries.iter().map(|&symmetry| self.image(symmetry, used)) {
                (open, zone) = (open & image, zone | image);
            }
            tokens = rest;
        }
        let stand_ins = tokens
            .iter()
            .map(|&token| self.one_of(token, cells - open))
            .collect::<Result<Set<N>, _>>()?;
        match open.find(|&cell| {
            lines
                .iter()
                .filter(|line| line.has(cell))
                .fold(stand_ins, |common, &line| common & line)
                .is_empty()
        }) {
            Some(cell) => Err(flaw(format!(
                "the move {} is not answered",
                self.rules.name(self.rules.cell_at(cell))
            ))),
            None => Ok(zone | stand_ins),
        }
    }
}
