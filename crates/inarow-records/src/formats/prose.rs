//! Whether a line that is no game was meant as one.

use super::{diagram, remark};
use inarow_game::{Rules, notation};

const LONGEST_TITLE: usize = 1000;

/// Other words of two letters could be SGF's points.
const SHORT_WORDS: [&str; 10] = ["at", "by", "in", "is", "my", "no", "of", "on", "to", "vs"];

/// What a line of text seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seems {
    Prose,
    /// Prose with cells or pairs of numbers in it.
    ProseWithMoves,
    /// Neither words nor cells, such as `8h 9i`.
    Jumble,
    Game,
}

pub(crate) fn seems(line: &[u8], rules: &Rules) -> Seems {
    let words = tokens(line).filter(|token| is_word(token)).count();
    let cells = notation::count_cells(line, rules);
    let starts_with_cell =
        tokens(line).next().is_some_and(|first| notation::holds_cell(first, rules));
    let is_lone_word =
        line.iter().all(u8::is_ascii_lowercase) && !matches!(line, b"moves" | b"games");

    if line.iter().copied().any(remark::is_control)
        || diagram::is_mostly_marks(line)
        || cells + usize::from(starts_with_cell) > words
    {
        Seems::Game
    } else if tokens(line).next().is_none() {
        // A ruler, or all that is left of a record.
        if line.iter().any(|byte| b"([{".contains(byte)) { Seems::Game } else { Seems::Prose }
    } else if words == 0
        || is_lone_word
        || tokens(line).filter(|token| is_turned_cell(token)).count() > 1
    {
        Seems::Jumble
    } else if cells > 0 || holds_record_signs(line) || states_rule(line) {
        Seems::ProseWithMoves
    } else {
        Seems::Prose
    }
}

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .filter(|token| !token.is_empty())
}

fn is_word(token: &[u8]) -> bool {
    let is_spelt = token.len() > 2
        && token.iter().all(u8::is_ascii_alphabetic)
        && token.iter().any(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase()));
    is_spelt
        || !token.is_ascii() && !token.iter().any(u8::is_ascii_digit)
        || token.iter().filter(|byte| !byte.is_ascii()).count() > 3
        || SHORT_WORDS.iter().any(|word| token.eq_ignore_ascii_case(word.as_bytes()))
}

/// A heading such as `Rule: renju`, which no list of moves can have, and which the user must not
/// think was obeyed.
fn states_rule(line: &[u8]) -> bool {
    let name = line.split(|byte| b":=".contains(byte)).next().unwrap_or_default();
    name.len() < line.len()
        && ["rule", "rules", "variant"]
            .iter()
            .any(|word| name.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}

/// `8h` for `h8`.
fn is_turned_cell(token: &[u8]) -> bool {
    matches!(token, [b'1'..=b'9', last] | [b'1'..=b'9', b'0'..=b'9', last] if last.is_ascii_alphabetic())
}

/// Pairs of numbers, and pieces of JSON, SGF or XML.
fn holds_record_signs(line: &[u8]) -> bool {
    line.windows(3).any(|signs| {
        matches!(
            signs,
            [b'0'..=b'9', b',', b'0'..=b'9']
                | [b'[' | b'(', b'0'..=b'9', b',']
                | [b'[' | b'{', b'[' | b'"', _]
                | [b';' | b'A'..=b'Z', b'A'..=b'Z', b'[']
                | [b'<', b'/', b'g' | b'm']
        )
    })
}

/// Whether a first line can be a title: it has letters, and no cell or bracket.
pub(crate) fn is_title(line: &[u8], rules: &Rules) -> bool {
    line.len() <= LONGEST_TITLE
        && line.iter().any(|&byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        && !line.iter().any(|&byte| b"[]{}".contains(&byte) || remark::is_control(byte))
        && !notation::holds_cell(line, rules)
        && !diagram::is_mostly_marks(line)
}

/// Whether a line is prose that somebody wrote with care, and no stray word.
pub(crate) fn is_sentence(line: &[u8], rules: &Rules) -> bool {
    line.first().is_some_and(|first| first.is_ascii_uppercase() || !first.is_ascii())
        && (line.contains(&b' ') || line.ends_with(b":") || !line.is_ascii())
        && seems(line, rules) == Seems::Prose
}
