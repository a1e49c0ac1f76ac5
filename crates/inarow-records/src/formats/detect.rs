//! What a file holds, told from its first bytes.

use super::cursor::Header;
use super::{ccgc, playok, psq, remark, sgf};
use crate::options::Format;
use inarow_game::prelude::*;
use inarow_game::{Rules, notation};

/// The format of a file that starts with `head`. `None` is any mix of JSON, text and diagrams,
/// which is told apart line by line.
pub(crate) fn format(head: &[u8]) -> Option<Format> {
    let mut at = 0;
    let mut names = 0;
    for line in head.split(|&byte| byte == b'\n').take(200) {
        let rest = head[at..].trim_ascii_start();
        at += line.len() + 1;
        let line = line.trim_ascii();
        if remark::is_remark(line) {
            continue;
        } else if sgf::opens_tree(rest) {
            return Some(Format::Sgf);
        } else if ["<?xml", "<!DOCTYPE", "<database", "<games", "<game ", "<!--"]
            .iter()
            .any(|tag| remark::starts_with_word(line, tag))
        {
            return Some(Format::Rif);
        } else if playok::opens(line) {
            return Some(Format::PlayOk);
        } else if ccgc::opens(line) {
            return Some(Format::Ccgc);
        } else if psq::is_header(line) {
            return Some(Format::Psq);
        } else if Header::parse(line).is_some_and(|header| header.width() > 1) {
            return Some(Format::Csv);
        } else if let Some((_, fields)) = psq::move_line(line) {
            // A `.rec` file has two names and no header.
            return (fields == 3 && names >= 2).then_some(Format::Psq);
        } else if matches!(line[0], b'[' | b'{')
            || notation::count_cells(line, &Rules::CLASSIC) > 2
            || names == 6
        {
            break;
        }
        names += 1;
    }
    None
}
