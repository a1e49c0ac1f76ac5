//! The margins of the search.
//!
//! Depths are in sixteenths of a move, and `plies` below is depth / 16. A score of 200 is a factor of e
//! in the odds of a win. A move's *surprisal* is -128 * ln(its chance by the policy). Change a margin
//! only if a match confirms it.

/// The depth that a move costs, and less for an answer to a threat, which has few rivals: by family.
pub const QUIET_COST: i32 = 16;
pub const ANSWER_COSTS: [i32; 2] = [10, 4];
/// How far beyond the last depth a threat is still answered before the position is evaluated.
pub const LEAF_ANSWERS: i32 = 24;

/// A search for fours gives up after this many, since a crowded board has millions.
pub const MOST_FOURS: i32 = 44;

/// The quick head is believed to within GLANCE_BASE + GLANCE_ERROR percent of its error.
pub const GLANCE_BASE: i32 = 10;
pub const GLANCE_ERROR: i32 = 90;

/// Futility pruning: evaluation - FUTILITY * plies >= beta.
pub const FUTILITY: i32 = 32;
/// Razoring: evaluation + RAZOR_BASE + RAZOR_ERROR percent of its error + RAZOR_PER_PLY * plies <= alpha.
pub const RAZOR_BASE: i32 = 24;
pub const RAZOR_ERROR: i32 = 50;
pub const RAZOR_PER_PLY: i32 = 100;

/// depth += ERROR_DEPTH * (error / USUAL_ERROR - 1), but at most MOST_ERROR_GAIN.
pub const ERROR_DEPTH: i32 = 5;
pub const USUAL_ERROR: i32 = 200;
pub const MOST_ERROR_GAIN: i32 = 6;
/// depth -= DISTANCE_DEPTH * |evaluation - beta| / (error + LEAST_ERROR), but at most MOST_DISTANCE_LOSS.
pub const DISTANCE_DEPTH: i32 = 5;
pub const LEAST_ERROR: i32 = 30;
pub const MOST_DISTANCE_LOSS: i32 = 24;

/// From NULL_MOVE_DEPTH on, a pass is searched to depth * 3 / 4 - NULL_MOVE_REDUCTION.
pub const NULL_MOVE_DEPTH: i32 = 32;
pub const NULL_MOVE_REDUCTION: i32 = 58;
/// Internal iterative reduction: from this depth on, a node without a move in the table loses a move
/// of depth.
pub const NO_TABLE_MOVE_DEPTH: i32 = 64;

/// From SINGULAR_DEPTH on, the table's move is extended if all others score less than its
/// score - SINGULAR_MARGIN * plies.
pub const SINGULAR_DEPTH: i32 = 112;
pub const SINGULAR_MARGIN: i32 = 10;
pub const SINGULAR_EXTENSION: i32 = 16;

/// A move is tried if its surprisal <= WIDTH_BASE + WIDTH_PER_PLY * plies, plus WIDTH_WHEN_LOST while
/// all moves so far have lost.
pub const WIDTH_BASE: i32 = 180;
pub const WIDTH_PER_PLY: i32 = 94;
pub const WIDTH_WHEN_LOST: i32 = 260;
/// Less for the answers to a threat, as they are few and so all seem likely: by family.
pub const ANSWER_NARROWING: [i32; 2] = [120, 40];
/// More again at the root, where a move that the policy overlooks costs most.
pub const WIDTH_AT_ROOT: i32 = 300;

/// Late move reduction = surprisal / 128 * (REDUCTION_BASE + REDUCTION_GROWTH * plies / 16).
pub const REDUCTION_BASE: i32 = 11;
pub const REDUCTION_GROWTH: i32 = 4;
/// Less is lost on the principal variation, and more where the first move should have been enough.
pub const PV_RELIEF: i32 = 5;
pub const CUT_REDUCTION: i32 = 18;

/// surprisal -= COUNTERMOVE_BONUS if the move has refuted the last move before, and up to
/// HISTORY_BONUS by its score in the history.
pub const COUNTERMOVE_BONUS: i32 = 250;
pub const HISTORY_BONUS: i32 = 150;

/// From this depth on, threads keep out of each other's way.
pub const SHARED_DEPTH: i32 = 40;
