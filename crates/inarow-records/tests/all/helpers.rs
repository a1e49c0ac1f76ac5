//! Shared by the tests of trees and of the writers.

use inarow_game::Move;
use inarow_records::{Format, ReadOptions, Reader, Record};

/// Options as words such as `game=renju variations`.
pub fn options(words: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    for word in words.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("game", spec) => options.game = Some(spec.parse().unwrap()),
            ("force", spec) => options.force_game = Some(spec.parse().unwrap()),
            ("protocol", name) => options.protocol = Some(name.parse().unwrap()),
            ("from", name) => options.format = Some(name.parse().unwrap()),
            ("encoding", label) => options.encoding = Some(label.parse().unwrap()),
            ("unpacked", mib) => options.max_unpacked_mib = Some(mib.parse().unwrap()),
            ("variations", _) => options.variations = true,
            ("zero-based", _) => options.zero_based = true,
            _ => panic!("{word}"),
        }
    }
    options
}

pub fn read(bytes: impl AsRef<[u8]>, words: &str) -> Vec<Record> {
    Reader::from_bytes(bytes.as_ref(), options(words)).map(Result::unwrap).collect()
}

#[track_caller]
pub fn only(bytes: impl AsRef<[u8]>, words: &str) -> Record {
    let mut records = read(&bytes, words);
    assert_eq!(records.len(), 1, "{:.300}", bytes.as_ref().escape_ascii().to_string());
    records.remove(0)
}

#[track_caller]
pub fn written(record: &Record, format: Format) -> Vec<u8> {
    let mut out = Vec::new();
    record.write(format, &mut out).unwrap();
    out
}

/// The record as SGF, without the line breaks of the layout.
#[track_caller]
pub fn sgf(record: &Record) -> String {
    let text = String::from_utf8(written(record, Format::Sgf)).unwrap();
    text.trim_end().replace("\n (", "(")
}

/// The names of the moves, or the kind of the fault.
pub fn moves(record: &Record) -> String {
    let name = |mv: &Move| mv.cell().map_or("pass".into(), |cell| record.rules().name(cell));
    match record.position() {
        Ok(_) => record.moves().iter().map(name).collect::<Vec<_>>().join(" "),
        Err(error) => error.kind().to_string(),
    }
}

pub fn lines(bytes: impl AsRef<[u8]>, words: &str) -> Vec<String> {
    read(bytes, &format!("{words} variations")).iter().map(moves).collect()
}
