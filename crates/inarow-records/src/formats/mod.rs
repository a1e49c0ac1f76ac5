//! A module for each format, which turns text into a [`Record`].

mod ccgc;
mod csv;
pub(crate) mod cursor;
pub(crate) mod detect;
pub mod diagram;
pub(crate) mod json;
pub(crate) mod lines;
mod offsets;
mod playok;
pub(crate) mod psq;
pub(crate) mod remark;
pub(crate) mod renlib;
mod rif;
pub(crate) mod sgf;
pub(crate) mod stated;
mod text;
mod typography;

use crate::options::{Format, ReadOptions};
use crate::record::{RECORD_LIMIT, Record};
use cursor::{Cursor, Starved};

/// Reads the next record, or stops at its start.
#[inline]
pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    match cursor.context.format {
        Some(Format::Csv) => csv::read(cursor, record),
        Some(Format::Psq) => psq::read(cursor, record),
        Some(Format::Sgf) => sgf::read(cursor, record),
        Some(Format::RenLib) => renlib::read(cursor, record),
        Some(Format::Rif) => rif::read(cursor, record),
        Some(Format::PlayOk) => playok::read(cursor, record),
        Some(Format::Ccgc) => ccgc::read(cursor, record),
        _ => lines::read(cursor, record),
    }
}

/// The most bytes that one record may take, after unpacking.
pub(crate) fn record_limit(format: Option<Format>) -> usize {
    if format == Some(Format::Sgf) { sgf::GAME_LIMIT } else { RECORD_LIMIT }
}

/// Where the last whole record of `text` probably ends. A wrong guess only costs time, but SGF
/// must not be cut between a `)` and a node.
pub(crate) fn likely_end(format: Option<Format>, text: &[u8], options: &ReadOptions) -> usize {
    match format {
        Some(Format::Sgf) => sgf::likely_end(text),
        Some(Format::Rif) => rif::likely_end(text),
        Some(Format::PlayOk) => playok::likely_end(text),
        _ => lines::likely_end(text, &options.rules()),
    }
}
