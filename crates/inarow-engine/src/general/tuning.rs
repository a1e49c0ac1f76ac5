//! The weights and margins of the general search, tuned by self-play at Connect6.
//!
//! Depths are in sixteenths of a stone.

/// What a live window adds to a position, by its distance from being a threat. The last stands for
/// all greater distances.
pub const VALUES: [i32; 5] = [460, 156, 74, 18, 1];
/// What it adds to the appeal of each of its cells, likewise.
pub const APPEALS: [i32; 6] = [560, 280, 136, 46, 7, 1];
/// What those count for the side to move, and for the other, which gets to use them later.
pub const OWN_WORTH: i32 = 24;
pub const OTHER_WORTH: i32 = 8;
/// What they count for either side under gravity, and what a threat in the right row adds to them.
pub const LASTING_WORTH: i32 = 24;
pub const TIMELY_THREAT: i32 = 1200;
/// Turns their difference into a score whose chance is what self-play then brings.
pub const WORTH_DIVISOR: i32 = 144;

/// The depth that a stone costs if it makes a threat.
pub const THREAT_COST: i32 = 16;
/// The depth that comes back when a whole turn goes to blocks, so that such sequences are followed far.
pub const FORCED_REFUND: i32 = 4;
/// However cheap its stones, no line has more than this many for each stone of depth.
pub const STONES_PER_DEPTH: usize = 5;

/// How far the evaluation may be expected to fall for each stone of depth.
pub const FUTILITY: i32 = 18;
/// How many moves are tried at no depth. Each stone of depth adds two.
pub const WIDTH_BASE: i32 = 3;
/// How many are tried once the depth is used up, to finish a turn or to block.
pub const LEAF_WIDTH: usize = 2;
/// The depth that a later move loses each time its place in the order doubles, at no depth.
pub const REDUCTION_BASE: i32 = 10;
