//! Lines and bytes that belong to no game, in any format.

/// Blank lines and empty spreadsheet rows.
pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| b" \t\r,;\x1a".contains(byte))
}

/// Comments and code fences.
pub(crate) fn is_comment(line: &[u8]) -> bool {
    ["#", "//", "```"].iter().any(|sign| line.starts_with(sign.as_bytes()))
}

/// Blank lines, comments, and the line in which Excel names its separator.
pub(crate) fn is_remark(line: &[u8]) -> bool {
    is_blank(line) || is_comment(line) || starts_with_word(line, "sep=")
}

pub(crate) fn starts_with_word(line: &[u8], word: &str) -> bool {
    line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

pub(crate) fn is_control(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x0c | 0x1b)
}
