//! Labels before a game, and the examples of a problem's statement: input, output and explanation.

use super::cursor::{Cursor, Preamble, Starved};
use super::remark::starts_with_word;
use super::{seam, typography};
use crate::record::tags::result_named;
use inarow_game::Outcome;

const LABELS: [&str; 5] = ["input", "moves", "game", "board", "example"];
const LONGEST_LABEL: usize = 24;
const VERDICTS: [&str; 6] = ["yes", "no", "a", "b", "draw", "pending"];

/// Drops spaces and Markdown's stars.
fn unpadded(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'*', rest @ ..] | [0xc2, 0xa0, rest @ ..] = text {
        text = rest;
    }
    text
}

/// The length of the label that starts `text`, such as `Input:`, `moves =` or `**Game 3:**`, and
/// what it leads us to expect if it belongs to an example.
pub(crate) fn label(text: &[u8]) -> Option<(usize, Option<Preamble>)> {
    let label = unpadded(text);
    let word = LABELS.into_iter().find(|word| starts_with_word(label, word))?;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b" _#*\xc2\xa0".contains(byte);
    let end = label.iter().take(LONGEST_LABEL).position(|byte| !is_part(byte))?;
    let preamble = match (word, label[end]) {
        ("example", b':') => Some(Preamble::Example),
        ("input", b':') | (_, b'=') => Some(Preamble::Input),
        (_, b':') => None,
        _ => return None,
    };
    Some((text.len() - unpadded(&label[end + 1..]).len(), preamble))
}

pub(crate) fn without_labels(mut line: &[u8]) -> &[u8] {
    while let Some((length, _)) = label(line) {
        line = &line[length..];
    }
    line
}

/// What follows a line that heads a part of an example, such as `Sample Input 1` or `Output: "A"`.
pub(crate) fn heading(line: &[u8], before: Preamble) -> Option<Preamble> {
    const MOST_WORDS: usize = 3;
    let line = unpadded(line);
    if let Some(value) = output(line) {
        let board_may_follow = value.is_empty() || starts_with_word(value, "yes");
        return Some(if board_may_follow { Preamble::Answer } else { Preamble::Explanation });
    } else if starts_with_word(line, "explanation:") {
        return Some(Preamble::Explanation);
    }

    let words = || line.split(|byte| b" \t*#:".contains(byte)).filter(|word| !word.is_empty());
    let is_plain = |word: &[u8]| {
        word.iter().all(u8::is_ascii_alphabetic) || word.iter().all(u8::is_ascii_digit)
    };
    let has = |wanted: &str| words().any(|word| word.eq_ignore_ascii_case(wanted.as_bytes()));
    if words().nth(MOST_WORDS).is_some() || !words().all(is_plain) {
        None
    } else if has("output")
        || before == Preamble::Explanation && (has("answer") || has("resulting"))
    {
        Some(Preamble::Answer)
    } else {
        let opens =
            has("example") || has("examples") || has("input") && line[0].is_ascii_uppercase();
        opens.then_some(Preamble::Example)
    }
}

/// What follows `Output:`.
fn output(line: &[u8]) -> Option<&[u8]> {
    const LABEL: &str = "output:";
    let line = unpadded(line);
    starts_with_word(line, LABEL).then(|| unpadded(&line[LABEL.len()..]).trim_ascii())
}

/// The first word of an answer, without its quotes.
fn first_word(answer: &[u8]) -> &[u8] {
    answer
        .split(|byte| b" \t\r\"'`*.".contains(byte))
        .find(|word| !word.is_empty())
        .unwrap_or_default()
}

/// Whether a line is only an answer, such as `YES` or `"Draw"`.
pub(crate) fn is_verdict(line: &[u8]) -> bool {
    !line.contains(&b' ')
        && VERDICTS.iter().any(|verdict| first_word(line).eq_ignore_ascii_case(verdict.as_bytes()))
}

/// The result that the `Output:` at `at` states, if one is there.
pub(crate) fn stated_result(cursor: &Cursor, at: usize) -> Result<Option<Outcome>, Starved> {
    let mut lines = seam::lines_ahead(cursor, at);
    let mut next = || Ok(typography::plain(lines.next().transpose()?.unwrap_or_default().1));
    Ok(match output(&next()?) {
        None => None,
        Some([]) => result_named(first_word(&next()?)),
        Some(answer) => result_named(first_word(answer)),
    })
}
