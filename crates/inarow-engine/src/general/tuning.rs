//! The weights and margins of the general search, tuned by self-play with six in a row and two stones a turn.
//!
//! Depths are in sixteenths of a stone.

/// What a live window adds to a position, by its distance from being a threat. The last stands for
/// all greater distances.
pub const VALUES: [i32; 5] = [460, 156, 74, 18, 1];
/// What it adds to the appeal of each of its cells, likewise.
pub const APPEALS: [i32; 6] = [560, 280, 136, 46, 7, 1];
/// evaluation = (OWN_WORTH * the mover's values - OTHER_WORTH * the other's) / WORTH_DIVISOR.
pub const OWN_WORTH: i32 = 24;
pub const OTHER_WORTH: i32 = 8;
/// Under gravity both have LASTING_WORTH, and a timely threat adds TIMELY_THREAT to a side's values.
pub const LASTING_WORTH: i32 = 24;
pub const TIMELY_THREAT: i32 = 1200;
/// Fitted so that the chance of a score is the share of points that self-play then brings.
pub const WORTH_DIVISOR: i32 = 144;

/// The depth that a stone costs if it makes a threat.
pub const THREAT_COST: i32 = 16;
/// The depth that comes back when a whole turn goes to blocks, so that such sequences are followed far.
pub const FORCED_REFUND: i32 = 4;
/// However cheap its stones, no line has more than this many for each stone of depth.
pub const STONES_PER_DEPTH: usize = 5;

/// Futility pruning: evaluation - FUTILITY * stones of depth >= beta.
pub const FUTILITY: i32 = 18;
/// moves tried = WIDTH_BASE + 2 * stones of depth.
pub const WIDTH_BASE: i32 = 3;
/// How many are tried once the depth is used up, to finish a turn or to block.
pub const LEAF_WIDTH: usize = 2;
/// Late move reduction = log2(the move's place, from 1) * (REDUCTION_BASE + stones of depth).
pub const REDUCTION_BASE: i32 = 10;
