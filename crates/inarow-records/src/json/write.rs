//! Lines of JSON as the command prints them.

pub(crate) use super::format::append;
use super::format::is_plain;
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
    let mut head = Head::of(record.source());
    out.extend_from_slice(head.before_index());
    append(out, &record.index());
    head.after_index(out, record.id(), record.rules());

    let start = out.len();
    write_line(out, fields);
    match out[start..] {
        [b'{', b'}', ..] => _ = out.remove(start),
        [b'{', ..] => out[start] = b',',
        _ => panic!("the fields of a report are a struct or a map"),
    }
}

/// An object that is written member by member, for output that comes by the million. serde_json
/// writes the values. Its search of each key for escapes made `judge --json` and `track` a fifth
/// slower, so the keys are copied as they are, and must need none.
pub struct Object<'a> {
    out: &'a mut Vec<u8>,
}

impl<'a> Object<'a> {
    /// Goes on with the object at the end of `out`, which already has a member.
    #[inline(always)]
    pub(crate) fn continued(out: &'a mut Vec<u8>) -> Object<'a> {
        Object { out }
    }

    /// Adds a member.
    #[inline(always)]
    pub fn field(self, key: &'static str, value: &impl Serialize) -> Self {
        let object = self.key(key);
        append(object.out, value);
        object
    }

    /// Adds a member that is `null` or, like a key, a word that needs no escapes.
    #[inline(always)]
    pub fn word(self, key: &'static str, word: impl Into<Option<&'static str>>) -> Self {
        let Some(word) = word.into() else { return self.field(key, &()) };
        debug_assert!(is_plain(word.as_bytes()));
        let object = self.key(key);
        object.out.push(b'"');
        object.out.extend_from_slice(word.as_bytes());
        object.out.push(b'"');
        object
    }

    #[inline(always)]
    fn key(self, key: &'static str) -> Self {
        debug_assert!(is_plain(key.as_bytes()));
        self.out.extend_from_slice(b",\"");
        self.out.extend_from_slice(key.as_bytes());
        self.out.extend_from_slice(b"\":");
        self
    }

    #[inline(always)]
    pub(crate) fn end_line(self) {
        self.out.extend_from_slice(b"}\n");
    }
}

/// The keys that start every report on one source. They come in two parts, because a scan learns
/// the index late.
#[derive(Default)]
pub(crate) struct Head {
    start: Vec<u8>,
    /// The last game, and its JSON.
    game: Option<(Rules, Vec<u8>)>,
}

impl Head {
    pub fn of(source: &str) -> Head {
        let mut start = br#"{"source":"#.to_vec();
        append(&mut start, source);
        start.extend_from_slice(br#","index":"#);
        Head { start, game: None }
    }

    #[inline]
    pub fn before_index(&self) -> &[u8] {
        &self.start
    }

    #[inline]
    pub fn after_index<'a>(
        &mut self,
        out: &'a mut Vec<u8>,
        id: Option<&str>,
        rules: Rules,
    ) -> Object<'a> {
        self.game.take_if(|(known, _)| *known != rules);
        let (_, game) = self.game.get_or_insert_with(|| {
            let mut json = br#","game":"#.to_vec();
            append(&mut json, &rules);
            (rules, json)
        });
        match id {
            None => out.extend_from_slice(br#","id":null"#),
            Some(id) => Object::continued(out).key("id").out.extend_from_slice(id.as_bytes()),
        }
        out.extend_from_slice(game);
        Object::continued(out)
    }
}
