//! Lines of JSON as the command prints them.

pub(crate) use super::format::append;
use crate::record::Record;
use inarow_game::Rules;
use serde::Serialize;

/// Appends `value` as a line of JSON that is safe to print on a terminal.
///
/// # Panics
///
/// If `value` has no JSON form, as a map whose keys are cells has not.
pub fn write_line(out: &mut Vec<u8>, value: &impl Serialize) {
    append(out, value);
    out.push(b'\n');
}

/// Like [`write_line`], for an object about `record`: its `source`, `index`, `id` and `game`, and
/// then `fields`, which must be a struct or a map.
pub fn write_report(out: &mut Vec<u8>, record: &Record, fields: &impl Serialize) {
    let mut heads = Heads::default();
    heads.before_index(out, record.source());
    append(out, &record.index());
    heads.after_index(out, record.id(), record.rules(), fields);
}

/// Ends an object that already has a member with `fields`, and ends the line.
#[inline]
pub(crate) fn end_object(out: &mut Vec<u8>, fields: &impl Serialize) {
    let start = out.len();
    write_line(out, fields);
    match out[start..] {
        [b'{', b'}', ..] => _ = out.remove(start),
        [b'{', ..] => out[start] = b',',
        _ => panic!("the fields of a report are a struct or a map"),
    }
}

/// Writes the keys that start every report, in two parts, because a scan learns the index late.
#[derive(Default)]
pub(crate) struct Heads {
    /// The last game, and its JSON.
    game: Option<(Rules, Vec<u8>)>,
}

impl Heads {
    pub fn before_index(&self, out: &mut Vec<u8>, source: &str) {
        out.extend_from_slice(br#"{"source":"#);
        append(out, source);
        out.extend_from_slice(br#","index":"#);
    }

    pub fn after_index(
        &mut self,
        out: &mut Vec<u8>,
        id: Option<&str>,
        rules: Rules,
        fields: &impl Serialize,
    ) {
        self.game.take_if(|(known, _)| *known != rules);
        let (_, game) = self.game.get_or_insert_with(|| {
            let mut json = Vec::new();
            append(&mut json, &rules);
            (rules, json)
        });
        out.extend_from_slice(br#","id":"#);
        out.extend_from_slice(id.unwrap_or("null").as_bytes());
        out.extend_from_slice(br#","game":"#);
        out.extend_from_slice(game);
        end_object(out, fields);
    }
}
