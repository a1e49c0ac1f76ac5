//! Files that the user opens and saves.

use super::request::{Request, explained, playable};
use super::view::plain_record;
use crate::report::players;
use anyhow::ensure;
use inarow::draw;
use inarow::{Format, ReadOptions, Reader, Record};
use serde_json::{Value, json};

/// A database holds too many games for one reply.
const PAGE_GAMES: usize = 200;
const PAGE_BYTES: usize = 4 << 20;

/// Lists the games from number `from` whose players match `find`.
pub fn open(request: &Request) -> anyhow::Result<Value> {
    let mut options = ReadOptions::default();
    options.game = request.parameter("game")?;
    let find = request.query.get("find").map_or(String::new(), |find| find.to_lowercase());
    let records = Reader::from_bytes(request.body.clone(), options);
    let (mut games, mut bytes) = (Vec::new(), 0);
    for (index, record) in records.enumerate().skip(request.parameter("from")?.unwrap_or(0)) {
        ensure!(!request.watch.is_stopped(), "the file takes too long to read");
        let record = record?;
        let mut names = ["black", "white"].into_iter().filter_map(|tag| record.tag(tag));
        if !find.is_empty() && !names.any(|name| name.to_lowercase().contains(&find)) {
            continue;
        } else if games.len() == PAGE_GAMES || bytes > PAGE_BYTES {
            return Ok(json!({ "games": games, "next": index }));
        }
        let entry = entry(index, &record);
        bytes += entry.to_string().len();
        games.push(entry);
    }
    Ok(json!({ "games": games, "next": null }))
}

fn entry(index: usize, record: &Record) -> Value {
    match playable(record).and_then(|game| plain_record(record, &game)) {
        Ok(plain) => {
            json!({ "index": index, "record": plain, "assumed": record.rule_is_assumed() })
        }
        Err(error) => json!({ "index": index, "error": explained(&error) }),
    }
}

pub fn sgf(request: &Request) -> anyhow::Result<Value> {
    let mut text = Vec::new();
    request.record()?.0.write(Format::Sgf, &mut text)?;
    Ok(json!({ "text": String::from_utf8(text)? }))
}

pub fn svg(request: &Request) -> anyhow::Result<Value> {
    let (record, game) = request.record()?;
    let figure = draw::Figure::new(&request.rewound(&game)?, players(&record).as_deref());
    Ok(json!({ "text": draw::svg(&[figure]) }))
}
