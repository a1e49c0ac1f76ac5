//! Strict JSON output.

use super::{Scanner, Value};
use inarow_base::decode;
use inarow_game::prelude::*;
use inarow_game::{Cell, Move};
use std::io::Write;

/// Something that has a JSON form.
pub trait Json {
    fn write(&self, out: &mut Vec<u8>);
}

/// An object being appended to a buffer.
pub struct Object<'a> {
    out: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> Object<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Object<'a> {
        Object { out, separator: b'{' }
    }

    /// Writes a key, and lends the buffer for its value.
    #[inline]
    pub fn key(&mut self, key: &str) -> &mut Vec<u8> {
        self.out.extend_from_slice(&[std::mem::replace(&mut self.separator, b','), b'"']);
        self.out.extend_from_slice(key.as_bytes());
        self.out.extend_from_slice(b"\":");
        self.out
    }

    #[inline]
    pub fn field(&mut self, key: &str, value: impl Json) -> &mut Self {
        value.write(self.key(key));
        self
    }

    /// A value that is JSON already, or `null`.
    #[inline]
    pub fn raw(&mut self, key: &str, json: Option<&str>) -> &mut Self {
        self.key(key).extend_from_slice(json.unwrap_or("null").as_bytes());
        self
    }

    /// A list of objects, each filled by `fill`.
    pub fn objects<T>(
        &mut self,
        key: &str,
        items: &[T],
        fill: impl Fn(&mut Object, &T),
    ) -> &mut Self {
        list(self.key(key), items, |item, out| {
            let mut object = Object::new(out);
            fill(&mut object, item);
            object.end();
        });
        self
    }

    #[inline]
    pub fn end(&mut self) {
        self.out.extend_from_slice(if self.separator == b'{' { b"{}" } else { b"}" });
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.end();
        self.out.push(b'\n');
    }
}

fn list<T>(out: &mut Vec<u8>, items: impl IntoIterator<Item = T>, write: impl Fn(T, &mut Vec<u8>)) {
    out.push(b'[');
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out);
    }
    out.push(b']');
}

#[inline]
fn is_plain(text: &[u8]) -> bool {
    text.iter().fold(true, |plain, &byte| {
        plain & (b' '..0x7f).contains(&byte) & (byte != b'"') & (byte != b'\\')
    })
}

impl Json for str {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        out.push(b'"');
        if is_plain(self.as_bytes()) {
            out.extend_from_slice(self.as_bytes());
        } else {
            for c in self.chars() {
                let _ = match c {
                    '"' | '\\' => write!(out, "\\{c}"),
                    _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => {
                        write!(out, "\\u{:04x}", c as u32)
                    }
                    _ => write!(out, "{c}"),
                };
            }
        }
        out.push(b'"');
    }
}

impl Json for String {
    fn write(&self, out: &mut Vec<u8>) {
        self.as_str().write(out);
    }
}

impl Json for u64 {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        match *self {
            digit @ 0..10 => out.push(b'0' + digit as u8),
            number => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
    }
}

macro_rules! json_as_displayed {
    ($format:literal: $($type:ty),*) => {$(
        impl Json for $type {
            fn write(&self, out: &mut Vec<u8>) {
                let _ = write!(out, $format, self);
            }
        }
    )*};
}
json_as_displayed!("{}": bool, u128, f64);
json_as_displayed!("\"{}\"": inarow_game::Rules);

impl Json for inarow_game::Player {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&[b'"', b'A' + self.index() as u8, b'"']);
    }
}

impl Json for Cell {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        list(out, [self.row, self.col], |number, out| u64::from(number).write(out));
    }
}

impl Json for Move {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Move::Place(cell) => cell.write(out),
            Move::Pass => "pass".write(out),
        }
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut Vec<u8>) {
        list(out, self, |item, out| item.write(out));
    }
}

impl<T: Json> Json for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self[..].write(out);
    }
}

impl<T: Json> Json for Option<T> {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.extend_from_slice(b"null"),
        }
    }
}

impl<T: Json + ?Sized> Json for &T {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        (**self).write(out);
    }
}

/// The strict spelling of a loosely written value, the same for all ways to escape a string.
impl Json for Value<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        if self.0[0] == b'"' && is_plain(&self.0[1..self.0.len() - 1]) || is_number(self.0) {
            out.extend_from_slice(self.0);
        } else if self.is_list() {
            list(out, self.items(), |item, out| item.write(out));
        } else if self.is_object() {
            let mut separator = "";
            out.push(b'{');
            let _ = Scanner::new(self.0).members(0, |key, value| {
                out.extend(std::mem::replace(&mut separator, ",").as_bytes());
                key.write(out);
                out.push(b':');
                value.write(out);
            });
            out.push(b'}');
        } else if self.is_null() || self.boolean().is_some() {
            self.boolean().write(out);
        } else {
            decode::text(&self.text()).write(out);
        }
    }
}

/// Whether `text` is a number by JSON's grammar.
pub(crate) fn is_number(text: &[u8]) -> bool {
    fn after_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let text = text.strip_prefix(b"-").unwrap_or(text);
    let rest = text.strip_prefix(b"0").or_else(|| after_digits(text));
    match rest.and_then(|rest| rest.strip_prefix(b".").map_or(Some(rest), after_digits)) {
        Some([b'e' | b'E', b'+' | b'-', rest @ ..] | [b'e' | b'E', rest @ ..]) => {
            after_digits(rest) == Some(&[])
        }
        rest => rest == Some(&[]),
    }
}
