//! Works out what the guide should have said of a move: by a short search, or else one move on.

use crate::exact::cover::Matching;
use crate::exact::guide::layout::Weights;
use crate::exact::move_picker::{COVERED, LEAST_SEARCHED, LOST, RatedMove, THOROUGH};
use crate::exact::numbering::Numbering;
use crate::exact::windows::Windows;
use crate::exact::worker::{Attempt, Worker};
use crate::exact::{lines, maker_breaker};
use inarow_base::bits::Bits;
use inarow_base::budget::{Budget, Stopped};
use inarow_base::busy::BusyMoves;
use inarow_base::limits::Limits;
use inarow_base::portable::sigmoid;
use inarow_base::table::Table;
use inarow_game::{Player, Position, Rules};
use inarow_proof::Steps;

/// A cover is sought more widely than in a search, so that the guide can learn of those it misses.
const COVERABLE: f32 = 3.5;
/// The nodes of a short search, and about how many it takes for each step of its proof.
const SHORT_SEARCH: u64 = 96;
const NODES_PER_STEP: f32 = 5.0;
/// So many of Maker's next moves get a short search, if they look at least so dangerous.
const MOST_CHECKED: usize = 3;
const DANGEROUS: f32 = -1.5;
/// An answer that looks less dangerous gets none if its proof looks larger than this.
const TOO_LARGE: f32 = 3.5;

/// The table and the meter of a short search.
const ENTRIES: usize = 256;
const STRIDE: u64 = 8;

#[derive(Clone, Copy)]
pub struct Label {
    /// The logarithm of the size of the proof, unless the move is known to lose.
    pub size: Option<f32>,
    pub chance_of_loss: f32,
}

impl Label {
    const LOST: Label = Label { size: None, chance_of_loss: 1.0 };

    fn holding(size: f32) -> Label {
        Label { size: Some(size), chance_of_loss: 0.0 }
    }
}

/// A move of Maker, as an estimate sees it.
#[derive(Clone, Copy)]
pub struct Part {
    pub cell: usize,
    /// The size of the proof after it, and after the moves that it is a sample of.
    pub size: f32,
    /// That of Breaker's safest answer.
    pub risk: f32,
}

/// Searches the positions of one board.
pub struct Labeller<'a, const N: usize> {
    empty: Position,
    numbering: Numbering,
    pub windows: Windows<N>,
    weights: &'a Weights,
}

impl<'a, const N: usize> Labeller<'a, N> {
    pub fn new(rules: Rules, weights: &'a Weights) -> Self {
        let empty = Position::new(rules);
        let numbering = Numbering::new(&empty);
        Labeller { windows: Windows::new(&empty, &numbering), empty, numbering, weights }
    }

    /// Runs `work` on a worker that has no limit.
    pub fn run<T>(&self, work: impl FnOnce(&mut Worker<N>) -> Result<T, Stopped>) -> T {
        self.run_within(u64::MAX, work).expect("there are no limits")
    }

    /// Each worker has a new table, so that no label depends on those before it.
    fn run_within<T>(
        &self,
        nodes: u64,
        work: impl FnOnce(&mut Worker<N>) -> Result<T, Stopped>,
    ) -> Option<T> {
        let attempt = Attempt {
            position: &self.empty,
            attacker: Player::A,
            numbering: &self.numbering,
            windows: &self.windows,
            table: &Table::new(ENTRIES),
            weights: self.weights,
            busy: BusyMoves::new(1),
            budget: &Budget::new(&Limits::default()),
            steps: &Steps::off(),
            checkpoint: None,
            threads: 1,
            nodes,
            stride: STRIDE,
            path_bytes: usize::MAX,
        };
        attempt.budget.allow(nodes);
        work(&mut Worker::new(&attempt)).ok()
    }

    /// The label of `answer` in `lines`, which have this `matching`.
    pub fn label(&self, lines: &[Bits<N>], answer: RatedMove, matching: &Matching<N>) -> Label {
        let mut child = lines.to_vec();
        lines::block(&mut child, answer.cell);
        let find_cover = |Worker { picker, .. }: &mut Worker<N>| {
            picker.finder.find(&child, matching, THOROUGH.patience, &mut picker.meter)
        };
        if answer.size < COVERABLE && self.run(find_cover) {
            return Label::holding(COVERED);
        }

        if answer.size > TOO_LARGE && answer.risk < DANGEROUS {
            return self.estimate(child, matching);
        }

        let searched = self.run_within(SHORT_SEARCH, |worker| {
            let verdict = maker_breaker::maker_to_move(worker, &mut child.clone(), matching)?;
            Ok((!verdict.attacker_wins).then(|| size_of_search(worker.nodes())))
        });
        match searched {
            Some(Some(size)) => Label::holding(size.ln().max(LEAST_SEARCHED)),
            Some(None) => Label::LOST,
            None => self.estimate(child, matching),
        }
    }

    /// Maker's moves in `child`, which this reduces.
    pub fn parts(&self, child: &mut Vec<Bits<N>>, matching: &Matching<N>) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut note = |cell, size, risk| parts.push(Part { cell, size, risk });
        self.run(|worker| worker.picker.estimate(child, matching, &mut note));
        parts
    }

    /// The label that Maker's moves in `child` add up to.
    fn estimate(&self, mut child: Vec<Bits<N>>, matching: &Matching<N>) -> Label {
        let mut parts = self.parts(&mut child, matching);
        parts.sort_by(|one, other| other.risk.total_cmp(&one.risk));

        // The guide errs most about sharp positions, and those are quick to search.
        for part in parts.iter_mut().take(MOST_CHECKED).filter(|part| part.risk > DANGEROUS) {
            let mut next = child.clone();
            lines::take(&mut next, part.cell);
            let searched = self.run_within(SHORT_SEARCH, |worker| {
                let verdict = maker_breaker::breaker_to_move(worker, &next)?;
                Ok((!verdict.attacker_wins).then(|| size_of_search(worker.nodes())))
            });
            match searched {
                Some(Some(size)) => (part.size, part.risk) = (size, f32::MIN),
                Some(None) => return Label::LOST,
                None => part.size = part.size.max(size_of_search(SHORT_SEARCH)),
            }
        }

        let size = parts.iter().map(|part| part.size).sum::<f32>() + 1.0;
        Label {
            size: Some(size.ln().clamp(LEAST_SEARCHED, LOST)),
            chance_of_loss: parts.iter().map(|part| sigmoid(part.risk)).fold(0.0, f32::max),
        }
    }
}

fn size_of_search(nodes: u64) -> f32 {
    1.0 + nodes as f32 / NODES_PER_STEP
}
