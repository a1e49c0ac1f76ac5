//! A record as a line of JSON.

use crate::formats::stated::UNSTATED_RULE;
use crate::json::scan::Value;
use crate::json::write_line;
use crate::record::{Record, tags};
use inarow_game::serial::Play;
use inarow_game::{Outcome, Rules};
use serde::{Serialize, Serializer};
use std::borrow::Cow;

#[derive(Serialize)]
struct JsonRecord<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<Rules>,
    #[serde(flatten)]
    unstated: Option<Unstated>,
    #[serde(flatten, serialize_with = "as_map")]
    usual_tags: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    tags: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded: Option<Outcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    board: Vec<Cow<'a, str>>,
    #[serde(flatten)]
    play: Play<'a>,
}

/// What stands in place of `game` if the rule is assumed.
#[derive(Serialize)]
struct Unstated {
    rule: &'static str,
    size: String,
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

pub(super) fn write(record: &Record, out: &mut Vec<u8>) {
    let usual = |name: &str| Some((name.into(), record.tag(name)?));
    let mut tags = record.tags();
    tags.retain(|(name, _)| !tags::USUAL.contains(&name.as_str()));
    let rows = record.board.chunks(record.rules.cols() as usize);
    let [a, b] = &record.setup;
    let object = JsonRecord {
        id: record.id().map(|id| Value(id.as_bytes())),
        game: (!record.assumed).then_some(record.rules),
        unstated: record.assumed.then(|| Unstated {
            rule: UNSTATED_RULE,
            size: format!("{}x{}", record.rules.rows(), record.rules.cols()),
        }),
        usual_tags: tags::USUAL.into_iter().filter_map(usual).collect(),
        tags,
        recorded: record.recorded,
        board: rows.map(String::from_utf8_lossy).collect(),
        play: Play {
            a: a.into(),
            b: b.into(),
            turn: record.turn.map(|(player, _)| player),
            left: record.turn.map(|(_, left)| left),
            moves: record.moves().into(),
        },
    };
    write_line(out, &object);
}
