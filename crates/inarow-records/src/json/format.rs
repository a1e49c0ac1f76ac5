//! The one JSON writer: serde_json, with strings that a terminal shows and does not obey.

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, Write};

/// Whether `text` stands in a JSON string as it is.
#[inline]
pub(crate) fn is_plain(text: &[u8]) -> bool {
    text.iter().fold(true, |plain, &byte| {
        plain & (b' '..0x7f).contains(&byte) & (byte != b'"') & (byte != b'\\')
    })
}

/// Also escapes the control characters beyond ASCII's first 32, and Unicode's line breaks.
struct Printable;

impl Formatter for Printable {
    #[inline]
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().fold(true, |plain, byte| plain & (byte < 0x7f)) {
            out.write_all(text.as_bytes())
        } else {
            write_escaped(out, text)
        }
    }
}

#[cold]
fn write_escaped<W: Write + ?Sized>(out: &mut W, text: &str) -> io::Result<()> {
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
            write!(out, "\\u{:04x}", u32::from(c))?;
        } else {
            write!(out, "{c}")?;
        }
    }
    Ok(())
}

#[inline]
pub(crate) fn append(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    let written = value.serialize(&mut Serializer::with_formatter(out, Printable));
    written.expect("the value has a JSON form");
}
