//! What the two small networks share: the guide of the threat search, and the engine's evaluation.
//! The weights of each are an array of rows.

#[cfg(feature = "training")]
pub mod learning;
mod vector;

pub use vector::{Row, Vector, WIDTH};

/// The rows in a file of little-endian `f32`.
pub const fn read_rows<const ROWS: usize>(file: &[u8]) -> [Row; ROWS] {
    let (words, _) = file.as_chunks::<4>();
    let (mut rows, mut index) = ([Row::ZERO; ROWS], 0);
    while index < ROWS * WIDTH {
        rows[index / WIDTH].0[index % WIDTH] = f32::from_le_bytes(words[index]);
        index += 1;
    }
    rows
}
