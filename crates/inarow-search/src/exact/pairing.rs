//! Proofs without search that Breaker stops every line, though Maker moves first.
//!
//! If Breaker answers either cell of a pair with the other, no line through both is completed. What
//! the pairs leave is safe if its potential is low: by Erdős and Selfridge, Breaker, moving, stops all
//! lines if the sum of 2^-length is below 1. Maker's first move adds the weight of one cell to that.

use super::lines::PerCell;
use inarow_base::bits::Bits;

const ONE: u64 = 1 << 32;
const MOST_TRIES: usize = 300;
const MOST_LINES: usize = 512;

/// Looks for pairs that make `lines` safe. Appends their cells, and returns the zone.
#[inline(always)]
pub(super) fn find<const N: usize>(lines: &[Bits<N>], pairs: &mut Vec<u32>) -> Option<Bits<N>> {
    match lines.len() {
        ..=64 => Search::<N, 1>::run(lines, pairs),
        65..=128 => Search::<N, 2>::run(lines, pairs),
        129..=MOST_LINES if N > 1 => Search::<N, 8>::run(lines, pairs),
        _ => has_low_potential(lines.iter().copied()).then(|| super::lines::union(lines)),
    }
}

#[inline(always)]
fn has_low_potential<const N: usize>(lines: impl Iterator<Item = Bits<N>>) -> bool {
    let (mut sum, mut heaviest, mut weights) = (0, 0, PerCell::<u64, N>::new(0));
    for line in lines {
        let weight = ONE >> line.len();
        sum += weight;
        for cell in line {
            weights[cell] += weight;
            heaviest = heaviest.max(weights[cell]);
        }
    }
    sum + heaviest < ONE
}

struct Search<'a, const N: usize, const M: usize> {
    lines: &'a [Bits<N>],
    /// The numbers of the lines through each cell.
    through: PerCell<Bits<M>, N>,
}

/// The lines that no pair covers yet, and the cells that no pair uses.
#[derive(Clone, Copy)]
struct State<const N: usize, const M: usize> {
    open: Bits<M>,
    free: Bits<N>,
}

enum Scan<const N: usize> {
    Safe(Bits<N>),
    Hopeless,
    /// Pairs were added that lose nothing.
    Advanced,
    Shortest(Bits<N>),
}

impl<'a, const N: usize, const M: usize> Search<'a, N, M> {
    /// Covers the shortest line first, trying only its two best pairs: a pairing that is missed
    /// costs less than a thorough search for one.
    #[inline(always)]
    fn run(lines: &'a [Bits<N>], pairs: &mut Vec<u32>) -> Option<Bits<N>> {
        let mut search = Search::<N, M> { lines, through: PerCell::new(Bits::NONE) };
        for (number, &line) in lines.iter().enumerate() {
            line.for_each(|cell| search.through[cell].add(number));
        }
        let all = super::lines::union(lines);
        let mut state = State { open: (0..lines.len()).collect(), free: all };
        let (mut choices, mut depth) = ([(state, 0, [0; 2]); 32], 0);
        for _ in 0..MOST_TRIES + lines.len() {
            match search.scan(&mut state, pairs) {
                Scan::Safe(rest) => return Some((all - state.free) | rest),
                Scan::Advanced => {}
                Scan::Shortest(line) => {
                    let (best, second) = search.best_pairs(&state, line);
                    if let Some(second) = second.filter(|_| depth < choices.len()) {
                        choices[depth] = (state, pairs.len(), second);
                        depth += 1;
                    }
                    search.pair(&mut state, best, pairs);
                }
                Scan::Hopeless => {
                    depth = depth.checked_sub(1)?;
                    let (earlier, length, second) = choices[depth];
                    state = earlier;
                    pairs.truncate(length);
                    search.pair(&mut state, second, pairs);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn pair(&self, state: &mut State<N, M>, [u, v]: [u16; 2], pairs: &mut Vec<u32>) {
        state.open -= self.through[u.into()] & self.through[v.into()];
        state.free = state.free.without(u.into()).without(v.into());
        pairs.extend([u32::from(u), v.into()]);
    }

    #[inline(always)]
    fn scan(&self, state: &mut State<N, M>, pairs: &mut Vec<u32>) -> Scan<N> {
        let (mut once, mut twice, mut potential) = (Bits::NONE, Bits::NONE, 0);
        let (mut shortest, mut needed, mut last) = (u32::MAX, 0, Bits::NONE);
        for number in state.open {
            let line = self.lines[number] & state.free;
            let length = line.len();
            twice |= once & line;
            once |= line;
            potential += ONE >> length;
            shortest = shortest.min(length << 16 | number as u32);
            // Lines come in order along each row and diagonal. Those that share at most one cell need
            // different pairs.
            let apart = (line & last).len() < 2;
            needed += u32::from(apart);
            last = if apart { line } else { line & last };
        }
        let free = state.free;
        if potential < ONE / 8 * 7
            && has_low_potential(state.open.map(|number| self.lines[number] & free))
        {
            return Scan::Safe(once);
        } else if shortest >> 16 < 2 || 2 * needed > once.len() {
            return Scan::Hopeless;
        }
        let private = once - twice;
        let before = pairs.len();
        if shortest >> 16 == 2 || private.len() >= 2 {
            for number in state.open {
                let line = self.lines[number] & state.free;
                let mut cells = if line.len() == 2 { line } else { line & private };
                if cells.len() >= 2
                    && state.open.has(number)
                    && let (Some(u), Some(v)) = (cells.next(), cells.next())
                {
                    self.pair(state, [u as u16, v as u16], pairs);
                }
            }
        }
        if pairs.len() > before {
            Scan::Advanced
        } else {
            Scan::Shortest(self.lines[shortest as usize & 0xffff] & free)
        }
    }

    /// The two pairs of `line` that cover the most lines and weaken the fewest; only one if it weakens none.
    #[inline(always)]
    fn best_pairs(&self, state: &State<N, M>, line: Bits<N>) -> ([u16; 2], Option<[u16; 2]>) {
        let (mut best, mut second) = (0, 0);
        let mut rest = line;
        while let Some(u) = rest.next() {
            let through_u = self.through[u] & state.open;
            for v in rest {
                let through_v = self.through[v] & state.open;
                if through_u == through_v {
                    return ([u as u16, v as u16], None);
                }
                let score =
                    1024 + 4 * (through_u & through_v).len() - through_u.len() - through_v.len();
                let entry = score << 20 | (u as u32) << 10 | v as u32;
                (best, second) = (best.max(entry), second.max(best.min(entry)));
            }
        }
        let cells = |entry: u32| [(entry >> 10) as u16 & 1023, entry as u16 & 1023];
        (cells(best), (second != 0).then(|| cells(second)))
    }
}
