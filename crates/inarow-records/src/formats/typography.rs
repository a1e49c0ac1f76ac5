//! Signs that are typed in place of ASCII.

use inarow_base::decode::text;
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
        '−' | '–' => '-',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
    };
    text(line).chars().map(ascii).collect::<String>().into_bytes().into()
}
