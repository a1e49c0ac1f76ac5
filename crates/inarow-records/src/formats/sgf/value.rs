//! Where a value ends.
//!
//! People leave brackets unescaped, and in GBK, Big5 and Shift JIS a character may end in the byte
//! of `]` or `\`, under a label that is often wrong. So a `]` is judged by what follows it too:
//!
//! - It is text if no structure follows, unless reading on would swallow a property.
//! - An escape after a byte beyond ASCII is decided on the decoded text. But only UTF-8 shows
//!   whether its label is right, so in any other encoding a whole property after it overrules that.

use encoding_rs::{Encoding, UTF_8};
use inarow_base::decode;

/// The `]` of a value that is plain ASCII and plainly followed by structure, as nearly all are.
#[inline(always)]
pub(super) fn plain_end(text: &[u8], start: usize) -> Option<usize> {
    let is_special = |&byte: &u8| byte >= 0x80 || (b'['..=b']').contains(&byte);
    let end = start + text[start..].iter().position(is_special)?;
    match text[end..] {
        [b']', b';' | b'(' | b')' | b'[', ..]
        | [b']', b'A'..=b'Z', b'[', ..]
        | [b']', b'A'..=b'Z', b'A'..=b'Z', b'[', ..] => Some(end),
        [b']', ref rest @ ..] => {
            matches!(rest.trim_ascii_start(), [b';' | b'(' | b')', ..]).then_some(end)
        }
        _ => None,
    }
}

/// What the text before a `]` says of it.
#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Escaped,
    Closing,
    /// Closing, unless it pairs with a `[` in the text or the label is wrong.
    LikelyClosing,
    /// Escaped or the end of a character, unless the label is wrong.
    LikelyText,
}

pub(super) struct Values<'a> {
    pub text: &'a [u8],
    /// Whether the source ends with this text.
    pub last: bool,
    pub encoding: &'static Encoding,
}

impl Values<'_> {
    /// The `]` of the value at `start`; `None` if the text ends before that is known. Only a value
    /// that `is_prose` may hold a bare `]`.
    pub fn end(&self, start: usize, is_prose: bool) -> Option<usize> {
        let find = |from: usize| memchr::memchr(b']', &self.text[from..]).map(|at| from + at);
        let mut from = start;
        let mut at = find(from)?;
        loop {
            let next = find(at + 1);
            let is_end = match self.bracket(&self.text[from..=at]) {
                Bracket::Escaped => false,
                Bracket::Closing if !is_prose => true,
                bracket => self.is_end(bracket, at, next)?,
            };
            if is_end {
                return Some(at);
            }
            (from, at) = (at + 1, next?);
        }
    }

    /// Judges the `]` that ends `stretch`, which starts with a whole character.
    fn bracket(&self, stretch: &[u8]) -> Bracket {
        let (before, backslashes) = split_backslashes(&stretch[..stretch.len() - 1]);
        if before.last().is_some_and(|byte| !byte.is_ascii()) {
            let decoded = decode::text(stretch, self.encoding);
            let is_damaged = decode::is_damaged(&decoded);
            let is_text = decoded
                .strip_suffix(']')
                .is_none_or(|before| split_backslashes(before.as_bytes()).1 % 2 == 1);
            if is_damaged || self.encoding != UTF_8 {
                let is_trusted = is_text && !is_damaged;
                return if is_trusted { Bracket::LikelyText } else { Bracket::LikelyClosing };
            }
        }

        if backslashes % 2 == 1 {
            Bracket::Escaped
        } else if before.contains(&b'[') {
            Bracket::LikelyClosing
        } else {
            Bracket::Closing
        }
    }

    /// Judges the `]` at `at` by what follows it, up to the `next` one.
    fn is_end(&self, bracket: Bracket, at: usize, next: Option<usize>) -> Option<bool> {
        let after = &self.text[at + 1..next.unwrap_or(self.text.len())];
        let is_gap = |byte: &&u8| b";() \t\r\n\xc2\xa0".contains(byte);
        let (gap, rest) = after.split_at(after.iter().take_while(is_gap).count());
        let has_sign = gap.iter().any(|byte| b";()".contains(byte));
        if bracket == Bracket::Closing && has_sign {
            return Some(true);
        } else if next.is_none() {
            return self.last.then_some(true);
        }

        let has_backslash = self.text[at - 1] == b'\\';
        let may_be_escaped =
            bracket == Bracket::LikelyText || has_backslash && bracket != Bracket::Closing;
        // A property with an escaped bracket may be SGF that a comment quotes.
        let is_quoted = after.ends_with(b"\\");

        // After the last line of a game, the next bracket belongs to something else.
        let ends_line = gap.contains(&b')') && gap.contains(&b'\n') && !has_backslash;
        if ends_line && rest.contains(&b'[') && !is_quoted {
            return Some(true);
        }

        Some(match opening_name(rest).filter(|name| !(name.is_empty() && has_sign)) {
            Some(name) if is_quoted && may_be_escaped => {
                let is_move = matches!(name, b"B" | b"W");
                let is_escape_doubted = bracket == Bracket::LikelyClosing || gap.contains(&b'(');
                is_escape_doubted && !is_move
            }
            Some(name) => bracket != Bracket::LikelyText || !is_odd(name),
            None => !is_quoted && opens_property(after, bracket == Bracket::Closing),
        })
    }
}

/// `text` without the backslashes at its end, and their number.
fn split_backslashes(text: &[u8]) -> (&[u8], usize) {
    let count = text.iter().rev().take_while(|&&byte| byte == b'\\').count();
    (&text[..text.len() - count], count)
}

/// The name of the property that `text` starts with, which is empty for a further value.
fn opening_name(text: &[u8]) -> Option<&[u8]> {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let (name, rest) = text.split_at(length);
    let is_word = length > 2 && !name[0].is_ascii_uppercase();
    let rest = if is_word { rest } else { rest.trim_ascii_start() };
    rest.starts_with(b"[").then_some(name)
}

/// Whether a name is neither a move nor in the usual case.
fn is_odd(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_uppercase()) && !matches!(name, b"b" | b"w")
}

/// Whether a move or a node opens a value anywhere in `text`, or with `any_name` a name in capitals.
fn opens_property(text: &[u8], any_name: bool) -> bool {
    memchr::memchr_iter(b'[', text).any(|open| {
        let before = text[..open].trim_ascii_end();
        let length = before.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (before, name) = before.split_at(before.len() - length);
        let counts = matches!(name, b"B" | b"W")
            || before.ends_with(b";")
            || any_name && name.iter().all(u8::is_ascii_uppercase);
        length > 0 && counts
    })
}
