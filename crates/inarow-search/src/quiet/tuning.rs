//! The constants of the search, each with the formula that it stands in. None can change a verdict.
//!
//! *Work* is time spent, *cost* an estimate of the work still needed, and *effort* the work allowed to
//! one search of the adviser. All three are counted in nodes of threat search. The *size* of a proof
//! is counted in steps.

/// work of a piece of advice = ADVICE_WORK + ADVISER_NODE * the adviser's nodes.
pub const ADVISER_NODE: u64 = 3;
pub const ADVICE_WORK: u64 = 100;
/// If the easiest win costs >= UNCLEAR_COST, the surest is sought too, with SUREST_SHARE * the effort.
pub const UNCLEAR_COST: f32 = 2_000_000.0;
pub const SUREST_SHARE: f32 = 0.5;

// Proving an easy position: `replay`.

/// nodes of a search for fours <= VCF_NODES. The adviser finds the longer wins.
pub const VCF_NODES: u64 = 12;
/// The adviser's move is tried depth first if its cost <= EASY_COST.
pub const EASY_COST: f32 = 35_000.0;
/// work allowed for that = ADVISED_BASE + ADVISED_FACTOR * cost.
pub const ADVISED_BASE: f32 = 4000.0;
pub const ADVISED_FACTOR: f32 = 2.0;
/// effort = REPAIR_EFFORT, wherever a replay has no hint that works.
pub const REPAIR_EFFORT: f32 = 300.0;
/// work allowed for replaying a hint = its base + WORK_PER_STEP * size. A twin is likelier to fit than a
/// sibling. More is worse: a proof that needs many repairs grows, and every later replay pays for that.
pub const SIBLING_BASE: u64 = 200;
pub const TWIN_BASE: u64 = 1500;
pub const WORK_PER_STEP: u64 = 3;

// Going through the replies of an AND node: `sweep`.

/// A sibling is replayed if its size <= SMALL_SIBLING, and a twin if its size <= SMALL_TWIN.
pub const SMALL_SIBLING: u32 = 2000;
pub const SMALL_TWIN: u32 = 60_000;
/// A job takes no further reply once its work >= MOST_SWEEP_WORK. Another job goes on from there.
pub const MOST_SWEEP_WORK: u64 = 1_000_000;
/// siblings tried on a reply <= RECENT_SIBLINGS: those that fitted, or were found, last.
pub const RECENT_SIBLINGS: usize = 2;
/// effort in the search for a threat = PASS_SHARE * the node's estimate, clamped to these limits.
pub const PASS_SHARE: f32 = 0.02;
pub const LEAST_PASS_EFFORT: f32 = 4000.0;
pub const MOST_PASS_EFFORT: f32 = 100_000.0;
/// That move is tried if its cost <= PASS_COST. This is above EASY_COST, as a threat answers many
/// replies.
pub const PASS_COST: f32 = 50_000.0;
/// work allowed for a threat against a defender that gives up one stone of two.
pub const HALF_PASS_WORK: u64 = 2_000_000;
/// A reply's proof is tried as a threat if the untried replies outside its zone >= LEAST_COVERED.
pub const LEAST_COVERED: usize = 4;

// Finding the moves of an OR node: `expand`.

/// effort = FIRST_EFFORT * EFFORT_GROWTH^n <= MOST_EFFORT, after n raises. The limit keeps each job
/// short, as a checkpoint waits for it.
pub const FIRST_EFFORT: f32 = 4000.0;
pub const EFFORT_GROWTH: f32 = 4.0;
pub const MOST_EFFORT: f32 = 16_384_000.0;
/// target effort = max(EFFORT_SCALE * c^EFFORT_POWER, OVERRUN_SHARE * overrun), where c is the least
/// selection cost of the node's moves. So a dear node gets a longer search, but a smaller share of
/// its cost. overrun = c - UNVISITED_FACTOR * the least estimate, and at most the node's work: how far
/// the adviser has proved wrong here.
pub const EFFORT_SCALE: f32 = 1.2;
pub const EFFORT_POWER: f32 = 0.75;
pub const OVERRUN_SHARE: f32 = 0.07;
/// cost that an OR node adds to its parent <= CAP_SCALE * effort^(1 / EFFORT_POWER). That inverts the
/// target effort: a cost counts only as far as a search long enough for it has confirmed it.
pub const CAP_SCALE: f32 = 4.0;
/// cost of a move that leaves n times the distinct replies = max(n - SYMMETRY_SLACK, 1) * the adviser's
/// estimate. One mirror counts for little, as the estimates of good and fair moves lie too close together.
pub const SYMMETRY_SLACK: f32 = 0.8;
/// moves taken from the twin and the LATEST_SIBLINGS <= HINTED_MOVES. The smallest proofs go first.
pub const LATEST_SIBLINGS: usize = 6;
pub const HINTED_MOVES: usize = 2;
/// effort for the estimate of such a move = HINT_SHARE * the node's effort.
pub const HINT_SHARE: f32 = 0.25;
/// cost of such a move = HINT_DISCOUNT * the adviser's estimate, as much of its proof can be replayed.
pub const HINT_DISCOUNT: f32 = 0.4;
/// While a node has visited no move, it first replays each whole hint whose
/// size < min(REPLAY_SHARE * cost, REPLAY_FACTOR * effort, MOST_EFFORT / WORK_PER_STEP).
pub const REPLAY_SHARE: f32 = 0.15;
pub const REPLAY_FACTOR: f32 = 8.0;

// Selecting the most-proving node: `node` and `tree`.

/// selection cost of a visited move = cost + SUNK_SHARE * the work on its unproven hard replies.
pub const SUNK_SHARE: f32 = 0.5;
/// selection cost of an unvisited move = UNVISITED_FACTOR * cost.
pub const UNVISITED_FACTOR: f32 = 1.5;
/// priority of a hard reply = cost + work, times STARTED_FACTOR once one of its moves is visited.
pub const STARTED_FACTOR: f32 = 4.0;
