//! From the encodings that files are saved in to UTF-8.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, Cursor, Read};

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// Reads the first few bytes, which the reader returned still yields.
pub fn peek<'a>(mut reader: impl Read + 'a) -> io::Result<(Vec<u8>, impl Read + 'a)> {
    let mut head = Vec::with_capacity(4);
    // Byte by byte, and not beyond a short first line: the writer may be waiting for our reply.
    while head.len() < 4
        && (head.len() < 2 || head.contains(&0) || !head.ends_with(b"\n"))
        && (&mut reader).take(1).read_to_end(&mut head)? > 0
    {}
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

/// Drops a byte-order mark and converts UTF-16, marked or not. Other bytes pass unchanged.
pub fn utf8_reader<'a>(reader: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (head, mut reader) = peek(reader)?;
    let wide: &'static Encoding = match head[..] {
        [0xff, 0xfe, 0, 0] => return Ok(Box::new(reader)),
        [0xff, 0xfe, ..] | [1..128, 0, 1..128, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..128, 0, 1..128] => UTF_16BE,
        _ => {
            if head.starts_with(BOM) {
                reader.read_exact(&mut [0; 3])?;
            }
            return Ok(Box::new(reader));
        }
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(wide)).strip_bom(true).build(reader)))
}

/// Text whose encoding nothing states: UTF-8 if it is valid, else Windows' Western code page.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}
