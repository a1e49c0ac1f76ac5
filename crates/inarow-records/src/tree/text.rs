//! SGF's escapes. They apply to decoded text, as a byte of a character may look like a backslash.

use encoding_rs::Encoding;
use inarow_base::decode;

/// The text of a value. Every kind of line end becomes `\n`, and an escaped one vanishes.
pub(crate) fn read(value: &[u8], encoding: &'static Encoding) -> String {
    let decoded = decode::text(value, encoding);
    let mut text = String::with_capacity(decoded.len());
    let mut chars = decoded.chars().peekable();
    while let Some(first) = chars.next() {
        let is_escaped = first == '\\';
        match if is_escaped { chars.next() } else { Some(first) } {
            Some(end @ ('\n' | '\r')) => {
                chars.next_if_eq(if end == '\n' { &'\r' } else { &'\n' });
                text.extend((!is_escaped).then_some('\n'));
            }
            other => text.extend(other),
        }
    }
    text
}

/// The text of a value that SGF defines to be one line, such as a name or a label.
pub(crate) fn read_line(value: &[u8], encoding: &'static Encoding) -> String {
    read(value, encoding).replace(['\n', '\t'], " ")
}

/// `text` as a value in UTF-8, less the characters that a terminal would obey.
pub(crate) fn escaped(text: &str) -> String {
    let mut value = String::with_capacity(text.len());
    for c in text.chars().filter(|&c| !c.is_control() || matches!(c, '\n' | '\t')) {
        // An escaped `[` cannot be taken for the start of another game.
        if matches!(c, '\\' | ']' | '[') {
            value.push('\\');
        }
        value.push(c);
    }
    value
}

/// The two parts of a value such as `hh:A`.
pub(crate) fn split(value: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut is_escaped = false;
    let colon = value.iter().position(|&byte| {
        let found = byte == b':' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        found
    })?;
    Some((&value[..colon], &value[colon + 1..]))
}
