//! Lines and bytes that belong to no game, in any format.

use inarow_game::prelude::*;
use inarow_game::{Rules, notation};

/// Blank lines, empty spreadsheet rows, comments, code fences and the rest of a pasted example.
pub(crate) fn is_remark(line: &[u8]) -> bool {
    let line = line.strip_prefix(b"**").unwrap_or(line);
    line.iter().all(|byte| b" \t,;\x1a".contains(byte))
        || ["#", "//", "```", "sep=", "output:", "explanation:"]
            .iter()
            .any(|word| starts_with_word(line, word))
        || starts_with_word(line, "example ")
            && !line.contains(&b'[')
            && !notation::holds_cell(line, &Rules::CLASSIC)
}

pub(crate) fn starts_with_word(line: &[u8], word: &str) -> bool {
    line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

pub(crate) fn is_control(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x0c | 0x1b)
}
