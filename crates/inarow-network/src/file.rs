//! The file of a network's weights. All its numbers are little-endian.
//!
//! ```text
//! "inarow-w"                       8 bytes
//! version, rows, width, scale      four u32
//! the rows, one after another      f32 if scale is 0, and else each weight times scale as an i16
//! ```
//!
//! So that they compress well, the i16 are in zigzag form (0, -1, 1, -2, …), with all low bytes first.

use crate::vector::{LANES, Row};

const MAGIC: [u8; 8] = *b"inarow-w";

/// The header of the file of a network whose rows have `B` blocks.
#[derive(Clone, Copy)]
pub struct Format<const B: usize> {
    /// Raised whenever the network's inputs, or the meaning of its rows, change.
    pub version: u32,
    pub rows: usize,
    /// 0 keeps the weights exactly. A network that searches in integers needs no more than half the room.
    pub scale: u32,
}

impl<const B: usize> Format<B> {
    const fn header(self) -> [u32; 4] {
        [self.version, self.rows as u32, Row::<B>::WIDTH as u32, self.scale]
    }

    pub fn write(self, rows: &[Row<B>]) -> Vec<u8> {
        let mut file = MAGIC.to_vec();
        file.extend(self.header().into_iter().flat_map(u32::to_le_bytes));
        let weights = rows.iter().flat_map(|row| row.iter());
        if self.scale == 0 {
            file.extend(weights.flat_map(|weight| weight.to_le_bytes()));
        } else {
            let integers = weights.map(|weight| (weight * self.scale as f32).round() as i16);
            let zigzags = integers.map(|integer| ((integer << 1) ^ (integer >> 15)).to_le_bytes());
            file.extend(zigzags.clone().map(|[low, _]| low));
            file.extend(zigzags.map(|[_, high]| high));
        }
        file
    }

    /// The rows of a built-in file, read while the program is compiled.
    pub const fn read<const ROWS: usize>(self, file: &[u8]) -> [Row<B>; ROWS] {
        let mut rows = [Row::ZERO; ROWS];
        self.read_into(file, &mut rows);
        rows
    }

    /// Panics unless `file` has this format. An empty one leaves `rows` alone, so that a changed network
    /// compiles before it has been trained.
    pub const fn read_into(self, file: &[u8], rows: &mut [Row<B>]) {
        let Some((magic, file)) = file.split_first_chunk() else { return };
        assert!(
            u64::from_le_bytes(*magic) == u64::from_le_bytes(MAGIC),
            "this is no file of weights"
        );

        // A `const fn` cannot use `for`.
        let expected = self.header();
        let (header, body) = file.split_at(size_of_val(&expected));
        let mut index = 0;
        while index < expected.len() {
            let field = u32::from_le_bytes(header.as_chunks().0[index]);
            assert!(field == expected[index], "the weights are of another layout");
            index += 1;
        }

        let floats = body.as_chunks().0;
        let count = if self.scale == 0 { floats.len() } else { body.len() / 2 };
        assert!(count == rows.len() * B * LANES, "the weights are of another length");
        index = 0;
        while index < count {
            rows[index / LANES / B].0[index / LANES % B][index % LANES] = match self.scale {
                0 => f32::from_le_bytes(floats[index]),
                scale => {
                    let zigzag = u16::from_le_bytes([body[index], body[count + index]]);
                    ((zigzag >> 1) as i16 ^ -((zigzag & 1) as i16)) as f32 / scale as f32
                }
            };
            index += 1;
        }
    }
}
