//! Users' text made safe to show, and the numbers in it.

/// A short excerpt of the user's text that is safe to print on a terminal.
pub fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 32;
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN)]);
    let shown: String = start.chars().take(SHOWN).collect();
    let rest = if shown.len() < start.len() { "…" } else { "" };
    format!("`{}{rest}`", printable(&shown))
}

/// Spells out the characters that a terminal would obey instead of showing.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// The numbers between `separators`, saturating; `None` if anything else is there.
pub fn numbers(text: &str, separators: &[char]) -> Option<Vec<u64>> {
    let number = |digits: &str| {
        (!digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u64::MAX))
    };
    text.splitn(6, separators).map(|part| number(part.trim())).collect()
}
