//! Signs that are typed in place of ASCII.

use std::borrow::Cow;

/// Replaces what word processors and East Asian keyboards type for ASCII.
pub(crate) fn plain(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        return line.into();
    }
    let ascii = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{feff}' | '\u{200b}' => ' ',
        '、' => ',',
        '·' => '.',
        '×' | '✕' => 'X',
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '=',
        '“' | '”' | '‘' | '’' => '"',
        '−' | '–' | '—' => '-',
        '→' => '>',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
    };
    let mut plain = Vec::with_capacity(line.len());
    for chunk in line.utf8_chunks() {
        plain.extend(chunk.valid().chars().map(ascii).collect::<String>().bytes());
        plain.extend(chunk.invalid().iter().map(|&byte| lone_sign(byte)));
    }
    plain.into()
}

/// The same signs as Western versions of Windows save them, so that moves need no encoding named.
fn lone_sign(byte: u8) -> u8 {
    match byte {
        0x91..=0x94 => b'"',
        0x96 => b'-',
        0xa0 => b' ',
        0xb7 => b'.',
        0xd7 => b'X',
        _ => byte,
    }
}
