//! Records written out again, in the formats that `convert` offers.

use crate::formats::{psq, remark, sgf};
use crate::json::scan::Value;
use crate::json::write_line;
use crate::options::Format;
use crate::record::Record;
use crate::record::tags::{self, outcome_name};
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::serial::Play;
use inarow_game::turn::Turn;
use inarow_game::{Cell, Error, Move, Outcome, Player, Rules};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::fmt::Write;

impl Record {
    /// Appends the record as JSON, text, PSQ or SGF, or says why `format` cannot hold it. Illegal
    /// moves are written as they are, and an assumed rule is not written.
    pub fn write(&self, format: Format, out: &mut Vec<u8>) -> Result<(), Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        let text = match format {
            Format::Json => {
                json(self, out);
                return Ok(());
            }
            Format::Text => text(self)?,
            Format::Psq => psq(self)?,
            Format::Sgf => {
                let mut writer = SgfWriter::new(self)?;
                self.moves.iter().for_each(|&mv| writer.play(mv));
                writer.finish()
            }
            _ => return Err(Error::limit("records can be written as json, text, psq or sgf")),
        };
        out.extend(text.as_bytes());
        Ok(())
    }
}

#[derive(Serialize)]
struct JsonRecord<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<Rules>,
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

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

fn json(record: &Record, out: &mut Vec<u8>) {
    let usual = |name: &str| Some((name.into(), record.tag(name)?));
    let mut tags = record.tags();
    tags.retain(|(name, _)| !tags::USUAL.contains(&name.as_str()));
    let rows = record.board.chunks(record.rules.cols() as usize);
    let [a, b] = &record.setup;
    let object = JsonRecord {
        id: record.id().map(|id| Value(id.as_bytes())),
        game: (!record.assumed).then_some(record.rules),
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

fn cannot_hold(format: &str, what: &str) -> Error {
    Error::limit(format!("{format} cannot hold {what}; json can"))
}

fn check_on_board(record: &Record) -> Result<(), Error> {
    let outside = |(played, mv): (usize, &Move)| {
        Some((played, mv.cell().filter(|&cell| !record.rules.contains(cell))?))
    };
    record
        .moves
        .iter()
        .enumerate()
        .find_map(outside)
        .map_or(Ok(()), |(played, cell)| Err(record.rules.off_board(cell).at_move(played)))
}

fn check_plain(record: &Record, format: &str) -> Result<(), Error> {
    let usual_start =
        record.turn.is_none_or(|turn| turn == (Player::A, record.rules.first_turn_stones()));
    if !usual_start || record.setup_stones(&record.rules).iter().any(|stones| !stones.is_empty()) {
        return Err(cannot_hold(format, "a setup or a diagram"));
    }
    check_on_board(record)
}

fn text(record: &Record) -> Result<String, Error> {
    check_plain(record, "text")?;
    let names: Vec<String> = record
        .moves
        .iter()
        .map(|mv| mv.cell().map_or("pass".into(), |cell| record.rules.name(cell)))
        .collect();
    // A blank line would be no game at all.
    Ok(if names.is_empty() { "[]".into() } else { names.join(" ") } + "\n")
}

fn psq(record: &Record) -> Result<String, Error> {
    check_plain(record, "psq")?;
    let mut out =
        format!("Piskvorky {}x{}, 11:11, 0\r\n", record.rules.cols(), record.rules.rows());
    for mv in &record.moves {
        let cell = mv.cell().ok_or_else(|| cannot_hold("psq", "a pass"))?;
        let _ = write!(out, "{},{},0\r\n", cell.col + 1, cell.row + 1);
    }
    for (tag, unnamed) in [("black", "Black"), ("white", "White")] {
        // A name must not read as a move, a header or any other line.
        let name = record
            .tags
            .text(tag)
            .unwrap_or(unnamed.into())
            .replace(|c: char| c.is_control() || ",;:".contains(c), " ");
        let line = name.trim().as_bytes();
        let safe = name.trim().starts_with(char::is_alphabetic)
            && !psq::is_header(line)
            && !remark::is_remark(line);
        let _ = write!(out, "{}{}\r\n", if safe { "" } else { "_" }, name.trim());
    }
    out += "-1\r\n";
    if !record.assumed {
        let _ = write!(out, "Rule: {}\r\n", record.rules);
    }
    if let Some(recorded) = record.recorded {
        let _ = write!(out, "Result: {}\r\n", outcome_name(recorded));
    }
    Ok(out)
}

/// Writes one SGF game, move by move.
pub struct SgfWriter {
    out: String,
    rules: Rules,
    turn: Turn,
}

impl SgfWriter {
    /// Writes the root node: the game, its tags and its setup.
    pub fn new(record: &Record) -> Result<SgfWriter, Error> {
        let rules = record.rules;
        if rules.rows().max(rules.cols()) > sgf::MAX_SIDE {
            return Err(cannot_hold("sgf", "a board of over 52 a side"));
        }
        check_on_board(record)?;
        let size = if rules.rows() == rules.cols() {
            rules.rows().to_string()
        } else {
            format!("{}:{}", rules.cols(), rules.rows())
        };
        let kind = if rules.variant() == Variant::Connect6 { 511 } else { 4 };
        let out =
            format!("(;FF[4]GM[{kind}]CA[UTF-8]AP[inarow:{}]SZ[{size}]", env!("CARGO_PKG_VERSION"));
        let mut writer = SgfWriter { out, rules, turn: Turn::first(&rules) };
        if !record.assumed {
            let spec = rules.to_string();
            writer.text("RU", spec.split(':').next().unwrap_or(&spec));
        }
        for (tag, name) in sgf::TAGS {
            record.tags.text(tag).inspect(|text| writer.text(name, text));
        }
        match record.recorded {
            Some(Outcome::Win(winner)) => writer.text("RE", ["B+", "W+"][winner.index()]),
            Some(_) => writer.text("RE", "0"),
            None => {}
        }
        if record.has_setup() {
            writer.setup(record)?;
        }
        Ok(writer)
    }

    fn setup(&mut self, record: &Record) -> Result<(), Error> {
        let (start, stones) = (record.start(self.rules)?, record.setup_stones(&self.rules));
        for (name, stones) in
            ["AB", "AW"].into_iter().zip(&stones).filter(|(_, stones)| !stones.is_empty())
        {
            self.out += name;
            stones.iter().for_each(|&cell| self.point(Some(cell)));
        }
        self.turn = start.current_turn();
        let read_back = sgf::first_turn(
            &self.rules,
            stones.map(|stones| stones.len() as u64),
            self.turn.player,
        );
        if start.turn().is_some() && read_back != self.turn {
            return Err(cannot_hold("sgf", "a setup in mid-turn"));
        }
        self.text("PL", ["B", "W"][self.turn.player.index()]);
        Ok(())
    }

    fn point(&mut self, cell: Option<Cell>) {
        let letter = |index: u32| {
            char::from(if index < 26 { b'a' + index as u8 } else { b'A' + index as u8 - 26 })
        };
        self.out.push('[');
        self.out.extend(cell.into_iter().flat_map(|cell| [letter(cell.col), letter(cell.row)]));
        self.out.push(']');
    }

    /// Adds a property with a text value to the current node.
    pub fn text(&mut self, name: &str, text: &str) {
        let text: String = text.chars().filter(|&c| !c.is_control() || c == '\n').collect();
        // An escaped `[` cannot be taken for the start of another game.
        let _ = write!(
            self.out,
            "{name}[{}]",
            text.replace('\\', "\\\\").replace(']', "\\]").replace('[', "\\[")
        );
    }

    pub fn play(&mut self, mv: Move) {
        self.out += [";B", ";W"][self.turn.player.index()];
        self.point(mv.cell());
        self.turn = self.turn.after(mv, &self.rules);
    }

    /// A variation from the current node, with a comment on its first move.
    pub fn side_line(&self, moves: impl Iterator<Item = Move>, comment: &str) -> String {
        let mut side = SgfWriter { out: "\n(".into(), ..*self };
        for (index, mv) in moves.enumerate() {
            side.play(mv);
            if index == 0 {
                side.text("C", comment);
            }
        }
        side.out + ")"
    }

    /// Goes on with the main line as the first of several variations. At its end that is an empty node.
    pub fn open_branch(&mut self, at_end: bool) {
        self.out += if at_end { "(;" } else { "(" };
    }

    pub fn close_branch(&mut self, side_lines: &str) {
        self.out.extend([")", side_lines]);
    }

    pub fn finish(self) -> String {
        self.out + ")\n"
    }
}
