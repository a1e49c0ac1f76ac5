//! The weights of the evaluation, and its layers.
//!
//! Everything is seen twice: the *view* of the side to move comes first, and then that of the other.
//!
//! 1. Each line through an empty cell has a vector: those of the two sides' spans on it, plus that of
//!    their shapes. A cell adds up its four lines and the [combination](super::combinations) of the view's
//!    shapes on them, and clips the sum.
//! 2. In each of a few rounds, every window of the view's [graph](super::graph) adds up its empty
//!    cells, puts that through two layers, and adds the result to those cells. So a cell learns what
//!    can follow a threat there.
//! 3. Four vectors are pooled: the sum over all cells before the rounds, and after them the sum and the
//!    maximum over the graph's cells, and the maximum over its windows. A [head](super::head) of two
//!    layers turns those into the odds of a win, their *error* (how far a short search is expected to
//!    move them), and the chance of a draw.
//! 4. The first of those layers also gives a *query*, and the dot product of that with a cell's vector
//!    is the policy: how likely the move there is to be best.
//!
//! A second, *quick* head has only the sums before the rounds. It takes a sixth of the time, and does
//! where a position is clearly too good or too bad.
//!
//! Both give the odds of a position in which the side to move has no win by fours, as the search looks
//! for those itself.

use super::board::Board;
use super::code::{MOST_K, SPANS};
use super::combinations::COMBINATIONS;
use super::head::{Head, HeadRows, ROLES};
use super::integers::{BLOCKS, Lanes, Matrix, Row, UNIT, WIDTH};
use super::patterns::{Family, Feature, Patterns, RuleTraits};
use super::shapes::SHAPES;
use inarow_game::Rules;
use inarow_network::Format;
use std::array::from_fn;
use std::sync::OnceLock;

pub const FORMAT: Format<BLOCKS> = Format { version: 5, rows: row::COUNT, scale: 1024 };

pub const ROUNDS: usize = 2;
/// One for each round and view.
const STEPS: usize = 2 * ROUNDS;
/// The ways in which a window's places can be empty.
const MASKS: usize = 1 << MOST_K;
/// Windows that lack one, two, three or four stones have matrices of their own.
const KINDS: usize = MOST_K - 2;
/// The four pooled vectors of each view.
pub const POOLS: usize = 8;
/// The vectors in the first layer of the full head.
pub const BREADTH: usize = 2;
/// The sums over a board and over a graph are divided by these, to be about as large as the weights.
pub const BOARD_DIVISOR: u32 = 16;
pub const GRAPH_DIVISOR: u32 = 8;

/// Where each part of the weights starts. A matrix has a row for each of its inputs.
pub mod row {
    use super::{
        BREADTH, COMBINATIONS, HeadRows, KINDS, MASKS, POOLS, ROLES, SHAPES, SPANS, STEPS, WIDTH,
    };

    pub const OWN_SPAN: usize = 0;
    pub const OTHER_SPAN: usize = OWN_SPAN + SPANS;
    pub const SHAPES_BY_ROLE: usize = OTHER_SPAN + SPANS;
    /// For a side without fouls, and then for one with them.
    pub const COMBINATION: usize = SHAPES_BY_ROLE + ROLES * SHAPES * SHAPES;
    /// These three are by step. Each kind of window has two matrices.
    pub const WINDOW_BIAS_BY_MASK: usize = COMBINATION + 2 * COMBINATIONS;
    pub const WINDOW_BIAS_BY_ROLE: usize = WINDOW_BIAS_BY_MASK + STEPS * MASKS;
    pub const WINDOW: usize = WINDOW_BIAS_BY_ROLE + STEPS * ROLES;
    pub const HEAD: HeadRows = HeadRows::new(WINDOW + STEPS * KINDS * 2 * WIDTH, POOLS, BREADTH);
    pub const QUICK_HEAD: HeadRows = HeadRows::new(HEAD.end, 2, 1);
    /// These two are by view.
    pub const QUERY_BIAS: usize = QUICK_HEAD.end;
    pub const QUERY: usize = QUERY_BIAS + 2;
    pub const COUNT: usize = QUERY + 2 * WIDTH;
}

/// Freestyle or Connect6, standard, Caro, Renju's Black or Renju's White.
pub fn role(traits: RuleTraits, side: usize) -> usize {
    if traits.fouls {
        3 + side
    } else if traits.closable {
        2
    } else {
        usize::from(traits.exact)
    }
}

/// The role of the side to move. In Connect6 it has another for its second stone.
#[inline(always)]
pub fn movers_role(board: &Board) -> usize {
    role(board.patterns.traits, board.mover()) + usize::from(board.is_mid_turn())
}

/// The rows whose sum is the vector of a line, as `side` sees it.
#[inline(always)]
pub fn line_rows(feature: Feature, traits: RuleTraits, side: usize) -> [usize; 3] {
    let shapes = usize::from(feature.shapes[side]) * SHAPES + usize::from(feature.shapes[1 - side]);
    [
        row::OWN_SPAN + usize::from(feature.spans[side]),
        row::OTHER_SPAN + usize::from(feature.spans[1 - side]),
        row::SHAPES_BY_ROLE + role(traits, side) * SHAPES * SHAPES + shapes,
    ]
}

/// The row of the first combination of `side`.
pub fn combination_rows(traits: RuleTraits, side: usize) -> usize {
    row::COMBINATION + COMBINATIONS * usize::from(traits.fouls && side == 0)
}

/// The rows whose sum is the bias of a window of `k` cells with these `empty` places. They are the
/// same in a mirror.
pub fn window_bias_rows(step: usize, role: usize, k: u32, empty: u8) -> [usize; 2] {
    let mask = empty.min(empty.reverse_bits() >> (u8::BITS - k));
    [
        row::WINDOW_BIAS_BY_MASK + step * MASKS + usize::from(mask),
        row::WINDOW_BIAS_BY_ROLE + step * ROLES + role,
    ]
}

#[inline(always)]
pub fn kind(empty: u8) -> usize {
    (empty.count_ones() as usize).wrapping_sub(1) % KINDS
}

/// The first rows of the matrices into a window's vector, and out of it.
pub fn window_matrices(step: usize, kind: usize) -> [usize; 2] {
    [0, 1].map(|layer| row::WINDOW + ((step * KINDS + kind) * 2 + layer) * WIDTH)
}

/// A vector for each side.
#[derive(Clone, Copy, Default)]
#[repr(align(128))]
pub struct Views(pub [Lanes; 2]);

/// The weights of one step, in integers.
pub struct Step {
    pub biases: [[Lanes; MASKS]; ROLES],
    pub matrices: [[Matrix; 2]; KINDS],
}

/// The networks that have these layers.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The odds of a win.
    Odds(Family),
    /// The [ease](crate::ease) of a win by five in a row.
    Ease,
}

impl Kind {
    pub fn family(self) -> Family {
        if let Kind::Odds(family) = self { family } else { Family::Five }
    }
}

pub struct Network {
    pub(super) kind: Kind,
    pub(super) weights: Vec<Row>,
    pub(super) steps: Vec<Step>,
    pub(super) head: Head<POOLS, BREADTH>,
    pub(super) quick_head: Head<2, 1>,
    pub(super) query_biases: [Lanes; 2],
    pub(super) queries: [Matrix; 2],
    /// The vectors of all their rows.
    combinations: Vec<Lanes>,
    /// For each rule, the vector of each of its features.
    lines: [OnceLock<Vec<Views>>; RuleTraits::COUNT],
}

impl Network {
    /// The network that is built in.
    pub fn trained(kind: Kind) -> &'static Network {
        static TRAINED: [OnceLock<Network>; 3] = [const { OnceLock::new() }; 3];
        let (network, file): (_, &[u8]) = match kind {
            Kind::Odds(Family::Five) => (&TRAINED[0], include_bytes!("five.bin")),
            Kind::Odds(Family::Six) => (&TRAINED[1], include_bytes!("six.bin")),
            Kind::Ease => (&TRAINED[2], include_bytes!("ease.bin")),
        };
        network.get_or_init(|| Network::new(kind, read(file)))
    }

    pub(super) fn new(kind: Kind, weights: Vec<Row>) -> Network {
        let step = |step: usize| {
            let bias = |role: usize, empty: usize| {
                let rows = window_bias_rows(step, role, kind.family().k(), empty as u8);
                Lanes::of(&rows.map(|at| &weights[at]), UNIT)
            };
            let matrices = |kind| window_matrices(step, kind).map(|at| Matrix::of(&weights[at..]));
            Step {
                biases: from_fn(|role| from_fn(|empty| bias(role, empty))),
                matrices: from_fn(matrices),
            }
        };
        Network {
            kind,
            steps: (0..STEPS).map(step).collect(),
            head: Head::new(&weights, row::HEAD, kind == Kind::Ease),
            quick_head: Head::new(&weights, row::QUICK_HEAD, kind == Kind::Ease),
            query_biases: from_fn(|view| Lanes::of(&[&weights[row::QUERY_BIAS + view]], UNIT)),
            queries: from_fn(|view| Matrix::of(&weights[row::QUERY + view * WIDTH..])),
            combinations: (row::COMBINATION..row::WINDOW_BIAS_BY_MASK)
                .map(|at| Lanes::of(&[&weights[at]], UNIT))
                .collect(),
            lines: Default::default(),
            weights,
        }
    }

    /// For each side, the vector of each combination.
    pub(super) fn combinations(&self, rules: &Rules) -> [&[Lanes]; 2] {
        let first = |side| combination_rows(RuleTraits::of(rules), side) - row::COMBINATION;
        [0, 1].map(|side| &self.combinations[first(side)..][..COMBINATIONS])
    }

    /// The vector of each feature of the rule.
    pub(super) fn lines(&self, rules: &Rules) -> &[Views] {
        let patterns = Patterns::of(rules);
        let view = |feature, side| {
            Lanes::of(&line_rows(feature, patterns.traits, side).map(|at| &self.weights[at]), UNIT)
        };
        self.lines[patterns.traits.index()].get_or_init(|| {
            let features = patterns.features[1..].iter();
            let views = features.map(|&feature| Views([view(feature, 0), view(feature, 1)]));
            // A line without stones counts for nothing, so the size of the board does not matter.
            std::iter::once(Views::default()).chain(views).collect()
        })
    }
}

/// The weights in a file.
pub fn read(file: &[u8]) -> Vec<Row> {
    let mut weights = vec![Row::ZERO; row::COUNT];
    FORMAT.read_into(file, &mut weights);
    weights
}
