//! How the effort is shared out. Work, efforts and costs are counted in nodes of threat search, and
//! sizes in steps.

/// A node of the adviser takes as long as this many.
pub const ADVISER_NODE: u64 = 2;

pub const ADVICE_WORK: u64 = 100;
pub const ADVISED_BASE: f32 = 4000.0;
pub const ADVISED_FACTOR: f32 = 4.0;
pub const REPAIR_EFFORT: f32 = 1000.0;
pub const REPAIR_COST: f32 = 25000.0;
pub const EASY_COST: f32 = 25000.0;
pub const PASS_COST: f32 = 60000.0;
pub const PASS_VCT: f32 = 0.0;
pub const CREDIBLE: f32 = 4.0;
pub const SUSPECT: f32 = 1.0;
pub const TWIN_BASE: u64 = 1500;
pub const TWIN_PER_STEP: u64 = 4;
pub const SMALL_TWIN: u32 = 2000;
pub const DEFER: f32 = 1.0;

// An easy position.

/// The search for fours.
pub const VCF_NODES: u64 = 36;
/// The search for threats where a hint has failed.
pub const REPAIR_NODES: u64 = 0;
/// Playing through a hint may take this much, and so much more for each of its steps.
pub const REPLAY_BASE: u64 = 1500;
pub const REPLAY_PER_STEP: u64 = 4;

// The sweep over the defender's replies.

/// The largest hint that is tried on a reply before it counts as hard.
pub const SMALL_HINT: u32 = 2000;
/// How many proofs of earlier replies are tried.
pub const RECENT_HINTS: usize = 3;
/// The search for threats after a reply.
pub const REPLY_NODES: u64 = 0;
/// The search for threats after a pass gets this share of the position's cost, within limits.
pub const PASS_SHARE: f32 = 0.02;
pub const LEAST_PASS_NODES: f32 = 8000.0;
pub const MOST_PASS_NODES: f32 = 1e6;
/// The proof of a reply is tried as a threat if it may answer at least this many others.
pub const LEAST_COVERED: usize = 4;

// Thinking of the attacker's moves.

/// Each thought about a position has this many times the effort of the one before.
pub const EFFORT_GROWTH: f32 = 4.0;
pub const FIRST_EFFORT: f32 = 2000.0;
/// No job may take long, as a checkpoint waits for it.
pub const MOST_EFFORT: f32 = 8_192_000.0;
/// A position deserves the scale times that power of its burden: more if it is costly, though a
/// smaller share.
pub const EFFORT_SCALE: f32 = 3.0;
pub const EFFORT_POWER: f32 = 0.75;
/// It deserves at least this share of what it has turned out to cost beyond the adviser's guess.
pub const OVERRUN_SHARE: f32 = 0.15;
/// The search for threats gets this share of an effort, where the cost is below the limit.
pub const THREATS_SHARE: f32 = 0.0;
pub const MOST_THREATS_COST: f32 = 1e6;
/// How many first moves are taken from the proofs of like positions.
pub const HINTED_MOVES: usize = 3;
/// The share of an effort with which the adviser looks at each of them.
pub const HINT_SHARE: f32 = 0.25;
/// What is left of the cost of a move that comes with a hint.
pub const HINT_DISCOUNT: f32 = 0.3;
/// A hint is played through if its size is below this share of the position's cost.
pub const REPLAY_SHARE: f32 = 0.25;

// The choice of a job.

/// The share of its work so far that counts against a move.
pub const SUNK_SHARE: f32 = 0.5;
/// How many times its cost counts against a move that only the adviser has looked at.
pub const UNTRIED_FACTOR: f32 = 2.0;
/// How much more urgent a reply is once it is begun.
pub const STARTED_FACTOR: f32 = 4.0;
