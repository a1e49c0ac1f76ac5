//! Files that the user opens and saves.

use super::request::{Request, explained, playable};
use super::view::plain_record;
use crate::report::players;
use anyhow::ensure;
use inarow::draw;
use inarow::{Format, Notice, ReadOptions, Reader, Record};
use serde_json::{Value, json};

/// A database holds too many games for one reply.
const PAGE_GAMES: usize = 200;
const PAGE_BYTES: usize = 4 << 20;
/// As many as the page has room for.
const MOST_NOTICES: usize = 5;

/// Lists the games from number `from` whose players match `find`.
pub fn open(request: &Request) -> anyhow::Result<Value> {
    let mut options = ReadOptions::default();
    options.game = request.parameter("game")?;
    let find = request.query.get("find").map_or(String::new(), |find| find.to_lowercase());
    let mut reader = Reader::from_bytes(request.body.clone(), options);
    let (mut games, mut bytes, mut next) = (Vec::new(), 0, None);
    for (index, record) in reader.by_ref().enumerate().skip(request.parameter("from")?.unwrap_or(0))
    {
        ensure!(!request.watch.is_stopped(), "the file takes too long to read");
        let record = record?;
        let mut names = ["black", "white"].into_iter().filter_map(|tag| record.tag(tag));
        if !find.is_empty() && !names.any(|name| name.to_lowercase().contains(&find)) {
            continue;
        } else if games.len() == PAGE_GAMES || bytes > PAGE_BYTES {
            next = Some(index);
            break;
        }
        let entry = entry(index, &record);
        bytes += entry.to_string().len();
        games.push(entry);
    }

    let told = |notice: &Notice| format!("Line {}: {}.", notice.line, notice.message);
    let notices: Vec<String> = reader.take_notices().iter().take(MOST_NOTICES).map(told).collect();
    Ok(json!({ "games": games, "next": next, "notices": notices }))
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
