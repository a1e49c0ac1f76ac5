//! Whether a file is worth reading, told from its first bytes.

use super::chunker::mend_line_ends;
use super::stream::Stream;
use crate::formats::cursor::Context;
use crate::formats::prose::is_sentence;
use crate::formats::remark::is_control;
use crate::options::{Format, ReadOptions};
use crate::record::Record;
use inarow_game::prelude::*;
use inarow_game::{ErrorKind, Rules, notation};

/// Whether `head` is no text at all. A short input is left to the readers, which refuse only
/// the lines that are damaged.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let controls = |block: &[u8]| block.iter().filter(|&&byte| is_control(byte)).count();
    let sample = &head[..head.len().min(16 << 10)];
    sample.len() >= 512 && controls(sample) * 16 > sample.len()
}

/// Whether a line is a list of moves with a little else, and not prose that names some.
fn is_mostly_cells(line: &[u8]) -> bool {
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
    let cells = notation::count_cells(line, &Rules::CLASSIC);
    cells > 2 && 2 * cells > words
}

/// Whether a file met in a folder or an archive is a game file, sound or damaged.
pub(super) fn holds_games(name: &str, head: &[u8], whole: bool, options: &ReadOptions) -> bool {
    let name = name.to_ascii_lowercase();
    let extension =
        name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension);
    if matches!(extension, "sgf" | "psq" | "rec" | "rif" | "jsonl" | "ndjson") {
        return true;
    } else if is_binary(head) {
        return false;
    }
    let mut head = head.to_vec();
    mend_line_ends(&mut head, 0);
    let head = &head[..];
    let mut stream = Stream::of_text(head, whole, Context::new(options.format, true), *options);
    let mut record = Record::default();
    let (mut games, mut damaged, mut others) = (0, 0, 0);
    let mut first_record = head.len();
    while games + damaged + others < 16 && stream.next(&mut record) {
        first_record = first_record.min(record.offset);
        let line =
            head.get(record.offset..).and_then(|rest| rest.split(|&byte| byte == b'\n').next());
        match record.error.as_ref().map(|error| error.kind()) {
            Some(ErrorKind::Syntax) if line.is_some_and(is_mostly_cells) => damaged += 1,
            Some(ErrorKind::Syntax | ErrorKind::Limit) => others += 1,
            _ => games += 1,
        }
    }
    // The reader passes over the sentences before the first record, but only one is a title.
    let preamble = head[..first_record].split(|&byte| byte == b'\n');
    let is_xml = stream.context().format == Some(Format::Rif);
    if matches!(stream.context().format, None | Some(Format::Diagram)) {
        others +=
            preamble.filter(|line| is_sentence(line.trim_ascii(), &Rules::CLASSIC)).skip(1).count();
    }
    let data = matches!(extension, "txt" | "json" | "csv" | "data" | "in" | "");
    let cut_short =
        data && (head.starts_with(b"[[") || memchr::memmem::find(head, b"\"moves\"").is_some());
    games > damaged + others
        || data && damaged > others
        || data && games > 0
        || cut_short
        || games + damaged + others == 0
            && !whole
            && (!is_xml || memchr::memmem::find(head, b"<database").is_some())
}
