//! How the effort is shared out. Work, efforts and costs are counted in nodes of threat search, and
//! sizes in steps.

/// A node of the adviser takes as long as this many, and setting it up as long as that.
pub const ADVISER_NODE: u64 = 2;
pub const ADVICE_WORK: u64 = 100;

// An easy position.

/// The search for fours. The adviser finds the longer wins.
pub const VCF_NODES: u64 = 12;
/// A position is easy if the adviser sees a win of at most this cost.
pub const EASY_COST: f32 = 35_000.0;
/// Following its advice may take this much, and so many times the cost.
pub const ADVISED_BASE: f32 = 4000.0;
pub const ADVISED_FACTOR: f32 = 2.0;
/// The adviser's effort where a hint has failed, or there is none.
pub const REPAIR_EFFORT: f32 = 1000.0;
/// Playing through a sibling's proof may take this much, and so much more for each of its steps.
pub const SIBLING_BASE: u64 = 200;
pub const SIBLING_PER_STEP: u64 = 3;
/// The same for a twin, which is likelier to fit.
pub const TWIN_BASE: u64 = 4000;
pub const TWIN_PER_STEP: u64 = 8;

// The sweep over the defender's replies.

/// The largest proofs that are tried on a reply before it counts as hard.
pub const SMALL_SIBLING: u32 = 2000;
pub const SMALL_TWIN: u32 = 60_000;
/// A sweep reports after this much work, and goes on in another job.
pub const MOST_SWEEP_WORK: u64 = 1_000_000;
/// How many proofs of earlier replies are tried.
pub const RECENT_SIBLINGS: usize = 2;
/// The adviser's effort after a pass is this share of the position's cost, within limits.
pub const PASS_SHARE: f32 = 0.02;
pub const LEAST_PASS_EFFORT: f32 = 4000.0;
pub const MOST_PASS_EFFORT: f32 = 100_000.0;
/// A win after a pass answers many replies, so it may cost more than an easy one.
pub const PASS_COST: f32 = 50_000.0;
/// The proof of a reply is tried as a threat if it may answer at least this many others.
pub const LEAST_COVERED: usize = 4;

// Thinking of the attacker's moves.

/// Each thought about a position has this many times the effort of the one before.
pub const EFFORT_GROWTH: f32 = 4.0;
pub const FIRST_EFFORT: f32 = 4000.0;
/// No job may take long, as a checkpoint waits for it.
pub const MOST_EFFORT: f32 = 16_384_000.0;
/// A position deserves the scale times that power of its burden: more if it is costly, though a
/// smaller share.
pub const EFFORT_SCALE: f32 = 0.5;
pub const EFFORT_POWER: f32 = 0.75;
/// It deserves at least this share of what it has turned out to cost beyond the adviser's guess.
pub const OVERRUN_SHARE: f32 = 0.07;
/// A cost is believed up to this many times the effort, to the inverse of that power.
pub const CREDIBLE_SCALE: f32 = 4.0;
/// How many first moves are taken from the proofs of like positions.
pub const HINTED_MOVES: usize = 2;
/// The share of an effort with which the adviser looks at each of them.
pub const HINT_SHARE: f32 = 0.25;
/// What is left of the cost of a move that comes with a hint.
pub const HINT_DISCOUNT: f32 = 0.4;
/// A hint is played through if its size is below this share of the position's cost, and below so many
/// times the effort.
pub const REPLAY_SHARE: f32 = 0.15;
pub const REPLAY_FACTOR: f32 = 8.0;

// The choice of a job.

/// The share of the work on its open replies that counts against a move.
pub const SUNK_SHARE: f32 = 0.5;
/// How many times its cost counts against a move that only the adviser has looked at.
pub const UNTRIED_FACTOR: f32 = 1.5;
/// How much more urgent a reply is once it is begun.
pub const STARTED_FACTOR: f32 = 4.0;
