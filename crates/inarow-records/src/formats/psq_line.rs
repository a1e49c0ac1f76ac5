//! The kinds of line in a PSQ file.

use super::remark::starts_with_word;

pub(super) const SIGNATURE: &str = "piskvorky";

pub(super) fn unquoted(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    line.strip_prefix(b"\"").unwrap_or(line)
}

pub(crate) fn is_header(line: &[u8]) -> bool {
    let line = unquoted(line);
    starts_with_word(line, SIGNATURE)
        && match &line[SIGNATURE.len()..] {
            [] => true,
            [b' ' | b'\t', size @ ..] => size.trim_ascii_start()[0].is_ascii_digit(),
            _ => false,
        }
}

/// Whether a line ends as a header does: `15x15, 11:11, 0`.
pub(super) fn ends_like_header(line: &[u8]) -> bool {
    let mut signs =
        line.iter().rev().filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace());
    b",:,x".iter().all(|sign| signs.next() == Some(sign))
}

/// The two or three numbers of a move line, and how many they are.
pub(super) fn numbers_of_move(line: &[u8]) -> Option<([u64; 2], usize)> {
    let mut numbers = [0u64; 3];
    let mut count = 0;
    for word in line.split(|byte| b",; \t\r\"".contains(byte)).filter(|word| !word.is_empty()) {
        // Clocks do run backwards, so a time may be negative.
        let digits = if count == 2 { word.strip_prefix(b"-").unwrap_or(word) } else { word };
        let add = |value: u64, byte: &u8| {
            byte.is_ascii_digit()
                .then(|| value.saturating_mul(10).saturating_add((byte - b'0').into()))
        };
        *numbers.get_mut(count)? = digits.iter().try_fold(0, add)?;
        count += 1;
    }
    (count > 1).then_some(([numbers[0], numbers[1]], count))
}

/// Whether a line starts with `x,y,time`. Another file may follow on it.
pub(super) fn starts_with_move(line: &[u8]) -> bool {
    let numbers = line.split(u8::is_ascii_alphabetic).next().unwrap_or_default();
    numbers_of_move(numbers).is_some_and(|(_, fields)| fields == 3)
}
