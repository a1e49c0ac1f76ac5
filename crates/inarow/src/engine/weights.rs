//! The weights of the five-in-a-row evaluation.
//!
//! They are a least-squares fit of `tanh(value / 600)` to the engine's own later search results, over
//! quiet positions of self-play from random openings under freestyle, standard and Renju.

/// What each pair of shapes on an empty cell adds, for the side to move and then for the other. The
/// pair `(low, high)` is at `high * (high + 1) / 2 + low`.
pub(super) const PAIRS: [[i16; 66]; 2] = [
    [
        0, 0, 1, 1, 1, 2, 1, 0, 1, 4, 1, 3, 3, 5, 20, 2, 3, 5, 10, 23, 40, 4, 1, 6, 10, 24, 37, 26,
        19, 19, 29, 37, 89, 141, 89, 77, 20, 9, 31, 22, 112, 163, 100, 71, 146, 21, 23, 35, 39,
        111, 160, 126, 137, 134, 118, 33, 33, 34, 45, 68, 79, 79, 183, 206, 183, 267,
    ],
    [
        0, 0, 0, 1, 1, 2, 1, 0, 2, 3, 1, 2, 3, 4, 15, 3, 2, 4, 9, 16, 28, 3, 3, 5, 9, 17, 27, 21,
        16, 16, 18, 22, 34, 41, 34, 60, 13, 7, 26, 26, 18, 28, 13, 8, -1, 19, 20, 25, 30, 56, 65,
        66, 137, 103, 80, 23, 23, 23, 31, 46, 54, 54, 125, 140, 125, 181,
    ],
];
