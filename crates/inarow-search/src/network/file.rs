//! Reads a network's weights while the program is compiled.

use super::vector::{Row, WIDTH};

/// The rows in a file of little-endian `f32`.
pub const fn read_rows<const ROWS: usize>(file: &[u8]) -> [Row; ROWS] {
    let (words, _) = file.as_chunks::<4>();
    let mut rows = [Row::ZERO; ROWS];

    // A `const fn` cannot use `for`.
    let mut index = 0;
    while index < ROWS * WIDTH {
        rows[index / WIDTH].0[index % WIDTH] = f32::from_le_bytes(words[index]);
        index += 1;
    }
    rows
}
