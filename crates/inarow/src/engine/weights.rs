//! The weights of the five-in-a-row evaluation.
//!
//! They are a least-squares fit of `tanh(value / 2400)` to the engine's own later search results, over
//! quiet positions of self-play from random openings under freestyle, standard and Renju.

/// What each pair of shapes on an empty cell adds, for the side to move and then for the other. The
/// pair `(low, high)` is at `high * (high + 1) / 2 + low`.
pub(super) const PAIRS: [[i16; 66]; 2] = [
    [
        0, -2, 7, 4, 4, 7, 3, -1, 7, 14, 5, 10, 15, 27, 76, 8, 11, 22, 42, 99, 150, 15, 10, 29, 42,
        95, 152, 112, 73, 67, 108, 119, 329, 499, 320, 124, 53, 33, 117, 86, 411, 697, 395, 88,
        177, 83, 95, 146, 166, 392, 541, 410, 161, 126, 118, 33, 33, 34, 45, 68, 79, 79, 183, 206,
        183, 267,
    ],
    [
        0, -2, 7, 4, 4, 6, 2, -1, 8, 7, 6, 6, 15, 18, 54, 12, 9, 17, 39, 70, 109, 13, 14, 25, 39,
        75, 109, 77, 76, 61, 90, 93, 144, 178, 155, 196, 65, 9, 108, 101, 67, 163, 80, 22, -2, 81,
        85, 124, 155, 269, 296, 311, 458, 252, 80, 23, 23, 23, 31, 46, 54, 54, 125, 140, 125, 181,
    ],
];
