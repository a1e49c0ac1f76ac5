//! SGF collections. Only each game's main line is kept, and the tree is scanned without recursion.

use super::cursor::{Cursor, Starved};
use super::stated::Stated;
use crate::options::ReadOptions;
use crate::record::Record;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::turn::Turn;
use inarow_game::{Cell, Error, ErrorKind, Move, Outcome, Player, Rules, notation};

/// Points are one letter each way: `a` to `z`, then `A` to `Z`.
pub(crate) const MAX_SIDE: u32 = 52;
const MAX_DEPTH: usize = 10_000;

/// The tags that have a property of their own.
pub(crate) const TAGS: [(&str, &str); 19] = [
    ("black", "PB"),
    ("white", "PW"),
    ("event", "EV"),
    ("date", "DT"),
    ("round", "RO"),
    ("place", "PC"),
    ("name", "GN"),
    ("opening", "ON"),
    ("black_rank", "BR"),
    ("white_rank", "WR"),
    ("black_team", "BT"),
    ("white_team", "WT"),
    ("time_limit", "TM"),
    ("overtime", "OT"),
    ("info", "GC"),
    ("source", "SO"),
    ("annotator", "AN"),
    ("copyright", "CP"),
    ("user", "US"),
];

/// Whether a game tree, or a variation, opens at the start of `text`.
pub(crate) fn opens_tree(text: &[u8]) -> bool {
    let Some(rest) = text.strip_prefix(b"(").map(<[u8]>::trim_ascii_start) else { return false };
    let letters = rest.iter().take(8).take_while(|byte| byte.is_ascii_uppercase()).count();
    rest.starts_with(b";") || letters > 0 && rest.get(letters) == Some(&b'[')
}

/// Properties that only a root node has.
const ROOT: [&[u8]; 6] = [b"FF[", b"GM[", b"SZ[", b"CA[", b"AP[", b"RU["];
/// Properties that describe a game, which a variation seldom does.
const GAME_INFO: [&[u8]; 7] = [b"PB[", b"PW[", b"EV[", b"DT[", b"GN[", b"RE[", b"PC["];

/// Whether `text` starts with a node whose first property is one of `names`.
fn opens_node(text: &[u8], names: &[&[u8]]) -> bool {
    let node = text.trim_ascii_start().strip_prefix(b";").map(<[u8]>::trim_ascii_start);
    node.is_some_and(|node| names.iter().any(|name| node.starts_with(name)))
}

/// Whether `text` starts with a tree whose first property belongs to a root node.
fn opens_game(text: &[u8]) -> bool {
    text.strip_prefix(b"(").is_some_and(|tree| opens_node(tree, &ROOT))
}

/// Whether `text` starts with all that is left of a game that was cut off after its `(`.
fn is_lone(text: &[u8]) -> bool {
    text.strip_prefix(b"(")
        .map(<[u8]>::trim_ascii_start)
        .is_some_and(|rest| rest.is_empty() || opens_game(rest))
}

/// The line break before the next line that opens a tree.
fn next_tree(text: &[u8], from: usize) -> Option<usize> {
    memchr::memmem::find(&text[from..], b"\n(;").map(|length| from + length)
}

pub(crate) fn likely_end(text: &[u8]) -> usize {
    let mut opens = memchr::memrchr_iter(b'(', text).filter(|&at| at > 0);
    let at_line_start = opens.clone().find(|&at| text[at - 1] == b'\n');
    opens.find(|&at| opens_game(&text[at..])).or(at_line_start).unwrap_or_else(|| {
        // Only what follows a `)` shows whether it ends the game, so a chunk must not end there.
        let tail = text.iter().rev().take(1024);
        text.len() - tail.take_while(|&&byte| byte == b')' || byte.is_ascii_whitespace()).count()
    })
}

pub(crate) fn read(cursor: &mut Cursor, record: &mut Record) -> Result<(), Starved> {
    let text = cursor.text;
    // Text between games is allowed, but a move in it belongs to a game that has lost its start.
    let headless = loop {
        let Some(found) = memchr::memchr2(b'(', b'[', &text[cursor.at..]) else {
            cursor.at = cursor.at.max(text.len().saturating_sub(4));
            return Err(Starved);
        };
        let at = cursor.at + found;
        if text.len() - at < 16 && !cursor.last && !text[at..].contains(&b')') {
            return Err(Starved);
        } else if opens_game(&text[at..])
            || !cursor.context.skipping && (opens_tree(&text[at..]) || is_lone(&text[at..]))
        {
            (cursor.at, cursor.context.skipping) = (at, false);
            break false;
        } else if !cursor.context.skipping
            && [b";B[", b";W["].iter().any(|node| text[..=at].ends_with(*node))
        {
            cursor.at = at - 2;
            break true;
        }
        cursor.at = at + 1;
    };
    record.offset = cursor.at;
    record.movers.clear();
    let bound = cursor.context.is_riddled().then(|| next_tree(text, cursor.at)).flatten();
    let mut game = Tree {
        text: bound.map_or(text, |end| &text[..end]),
        overruns: &mut cursor.context.overruns,
        at: cursor.at + 1,
        last: cursor.last,
        record,
        stated: Stated::default(),
        given_side: cursor.options.rules().rows().max(cursor.options.rules().cols()),
        first: None,
        capitals: false,
    };
    if headless {
        game.fault(Error::syntax("these moves belong to no game: an opening `(` is missing"));
    }
    cursor.context.skipping = !game.scan()?;
    cursor.at = game.at;
    let finished = game.finish(cursor.options);
    record.note(finished);
    Ok(())
}

/// One game being read.
struct Tree<'a> {
    text: &'a [u8],
    overruns: &'a mut u32,
    at: usize,
    last: bool,
    record: &'a mut Record,
    stated: Stated,
    /// The longer side of the board that the options give.
    given_side: u32,
    /// Who `PL` says moves first.
    first: Option<Player>,
    /// Whether a point had capitals, which on a small board are just another case.
    capitals: bool,
}

impl<'a> Tree<'a> {
    #[cold]
    fn fault(&mut self, error: Error) {
        if self.record.error.is_none() {
            (self.record.error, self.record.offset) =
                (Some(error), self.at.min(self.text.len() - 1));
        }
    }

    /// Goes on at `resume`, or at an earlier game that passed for a variation of the one from `start`.
    #[cold]
    fn cut_off(&mut self, start: usize, resume: usize) -> Result<bool, Starved> {
        self.record.error = Some(Error::syntax("the game is cut off: a bracket is never closed"));
        let swallowed = memchr::memmem::find_iter(&self.text[start..resume], b"\n(;")
            .map(|length| start + length)
            .find(|&at| opens_node(&self.text[at + 2..], &GAME_INFO));
        *self.overruns = self.overruns.saturating_add(swallowed.is_some().into());
        self.at = swallowed.unwrap_or(resume);
        Ok(true)
    }

    /// Scans to the end of the game. False if it gave up somewhere inside.
    fn scan(&mut self) -> Result<bool, Starved> {
        let (text, start) = (self.text, self.at - 1);
        // The main line is everything before the first `)`.
        let (mut depth, mut main_line, mut name) = (1, true, [0; 3]);
        loop {
            if let Some(
                &[b';', colour @ (b'B' | b'W'), b'[', col @ b'a'..=b's', row @ b'a'..=b's', b']'],
            ) = text[self.at..].first_chunk()
            {
                if main_line && self.record.error.is_none() {
                    self.push(
                        colour,
                        Move::Place(Cell::new((row - b'a').into(), (col - b'a').into())),
                    );
                }
                (self.at, name) = (self.at + 6, [0, 0, colour]);
                continue;
            }
            let Some(&byte) = text.get(self.at) else { return self.ran_out(start) };
            match byte {
                b'[' => {
                    let Some(end) = value_end(text, self.at + 1) else {
                        return self.ran_out(start);
                    };
                    let value = &text[self.at + 1..end];
                    // A value that was cut off runs on to the first `]` of the next game.
                    if let Some(next) =
                        (value.len() > 5).then(|| memchr::memrchr(b'(', value)).flatten()
                        && opens_game(&value[next..])
                        && !value[next..].contains(&b']')
                    {
                        return self.cut_off(start, self.at + 1 + next);
                    } else if main_line && name != *b"\0\0C" && self.record.error.is_none() {
                        self.property(name, value).unwrap_or_else(|error| self.fault(error));
                    }
                    self.at = end;
                }
                b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' => {
                    if byte == b'C' && text.get(self.at + 1) == Some(&b'[') {
                        name = *b"\0\0C";
                    } else {
                        let word = &text[self.at..][..text[self.at..]
                            .iter()
                            .take_while(|byte| byte.is_ascii_alphanumeric())
                            .count()];
                        let after = text[self.at + word.len()..].trim_ascii_start();
                        if after.first().is_some_and(|&next| next != b'[') {
                            self.fault(Error::syntax(format!(
                                "the property {} has no value in brackets",
                                quote(word)
                            )));
                        }
                        name = property_name(word);
                        self.at += word.len() - 1;
                    }
                }
                b'(' if opens_game(&text[self.at..]) => return self.cut_off(start, self.at),
                b'(' if depth == MAX_DEPTH => {
                    self.record.error =
                        Some(Error::limit(format!("variations nest more than {MAX_DEPTH} deep")));
                    return Ok(false);
                }
                b'(' => depth += 1,
                b')' if depth > 1 => (depth, main_line) = (depth - 1, false),
                // A root node after it starts a game that has lost its `(`.
                b')' if opens_node(&text[self.at + 1..], &[b""])
                    && !opens_node(&text[self.at + 1..], &ROOT) =>
                {
                    self.fault(Error::syntax("moves follow the `)` that ends the game"))
                }
                b')' => {
                    self.at += 1;
                    return Ok(true);
                }
                b';' => name = [0; 3],
                b' ' | b'\t' | b'\r' | b'\n' | 0xc2 | 0xa0 => {}
                _ if self.record.error.is_some() => {}
                _ => self
                    .fault(Error::syntax(format!("unexpected {} outside a value", quote(&[byte])))),
            }
            self.at += 1;
        }
    }

    /// At the end of the source, the games after one with no root properties looked like its variations.
    fn ran_out(&mut self, start: usize) -> Result<bool, Starved> {
        if !self.last {
            return Err(Starved);
        }
        *self.overruns = self.overruns.saturating_add(1);
        let next = next_tree(self.text, start).filter(|_| !opens_game(&self.text[start..]));
        self.cut_off(start, next.unwrap_or(self.text.len()))
    }

    #[inline]
    fn push(&mut self, colour: u8, mv: Move) {
        self.record.moves.push(mv);
        self.record.movers.push(if colour == b'B' { Player::A } else { Player::B });
    }

    fn property(&mut self, name: [u8; 3], value: &[u8]) -> Result<(), Error> {
        let value = value.trim_ascii();
        let words = || String::from_utf8_lossy(&value[..value.len().min(64)]).to_ascii_lowercase();
        match &name {
            b"\0\0B" | b"\0\0W" => {
                self.turn(name[2], value).map_err(|error| self.record.at_next_move(error))?
            }
            b"\0AB" | b"\0AW" => self.add_stones(usize::from(name[2] == b'W'), value)?,
            b"\0AE" => return Err(Error::syntax("AE removes stones, which no game of ours does")),
            b"\0PL" if self.record.moves.is_empty() => {
                self.first =
                    Some(if matches!(&words()[..], "w" | "2") { Player::B } else { Player::A })
            }
            b"QPR" => {
                for point in value.split(|&byte| byte == b',') {
                    self.turn(b"BW"[self.record.moves.len() % 2], point.trim_ascii())?;
                }
            }
            b"\0SZ" => match inarow_base::text::numbers(&words(), &[':']).as_deref() {
                Some(&[side]) => self.stated.size = Some((side, side)),
                Some(&[cols, rows]) => self.stated.size = Some((rows, cols)),
                _ => return Err(Error::syntax(format!("SZ {} is not a board size", quote(value)))),
            },
            b"\0GM" if value == b"511" => self.stated.connect6(),
            b"\0RU" => self.stated.rule_named(&words()),
            b"\0RE" => {
                self.record.recorded = match words().as_bytes() {
                    [b'b'] | [b'b', b'+', ..] => Some(Outcome::Win(Player::A)),
                    [b'w'] | [b'w', b'+', ..] => Some(Outcome::Win(Player::B)),
                    b"0" | b"d" | b"draw" | b"jigo" => Some(Outcome::Draw),
                    _ => None,
                }
            }
            b"\0CA" => self.record.tags.encoding = encoding_rs::Encoding::for_label(value),
            [0, 0, 0] => {
                return Err(Error::syntax(format!(
                    "the value {} belongs to no property",
                    quote(value)
                )));
            }
            [0, name @ ..] => {
                if let Some((tag, _)) = TAGS.iter().find(|(_, known)| known.as_bytes() == name) {
                    self.tag(tag, value);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn tag(&mut self, tag: &str, value: &[u8]) {
        let mut escaped = false;
        let double_byte = std::str::from_utf8(value).is_err();
        let kept = value.iter().filter(|&&byte| {
            escaped = byte == b'\\' && !escaped && !double_byte;
            !escaped
        });
        self.record.tags.set(tag, &kept.copied().collect::<Vec<u8>>());
    }

    /// One move value: a point, two points, Little Golem's cells, or a pass.
    fn turn(&mut self, colour: u8, value: &[u8]) -> Result<(), Error> {
        let small =
            self.stated.size.map_or(self.given_side.into(), |(rows, cols)| rows.max(cols)) <= 19;
        if value.is_empty() || value.eq_ignore_ascii_case(b"pass") || value == b"tt" && small {
            self.push(colour, Move::Pass);
        } else if value.iter().any(u8::is_ascii_digit) {
            let (rows, cols) = self.stated.size.unwrap_or((19, 19));
            let (board, before) =
                (Variant::Connect6.rules().resized(rows, cols)?, self.record.moves.len());
            for mv in notation::moves(&board, value) {
                self.push(colour, mv?);
            }
            if self.record.moves.len() > before + 1 || self.stated.size.is_none() {
                self.stated.connect6();
            }
        } else if value.len() == 4 {
            let points = [self.point(&value[..2])?, self.point(&value[2..])?];
            points.into_iter().for_each(|cell| self.push(colour, Move::Place(cell)));
            self.stated.connect6();
        } else if !value.eq_ignore_ascii_case(b"resign") {
            let cell = self.point(value)?;
            // A second value of one property, as in `W[jh][mk]`.
            if self.text[..self.at].trim_ascii_end().ends_with(b"]") {
                self.stated.connect6();
            }
            self.push(colour, Move::Place(cell));
        }
        Ok(())
    }

    fn point(&mut self, value: &[u8]) -> Result<Cell, Error> {
        let index = |letter: u8| {
            u32::from(letter.to_ascii_lowercase() - b'a')
                + if letter.is_ascii_uppercase() { 26 } else { 0 }
        };
        match *value {
            [col, row] if col.is_ascii_alphabetic() && row.is_ascii_alphabetic() => {
                self.capitals |= col.is_ascii_uppercase() || row.is_ascii_uppercase();
                Ok(Cell::new(index(row), index(col)))
            }
            _ => Err(Error::syntax(format!("{} is not a point", quote(value)))),
        }
    }

    /// A point, or a rectangle such as `aa:cc`.
    fn add_stones(&mut self, side: usize, value: &[u8]) -> Result<(), Error> {
        if !self.record.moves.is_empty() {
            return Err(Error::syntax("setup stones come after the first move"));
        } else if self.record.setup[side].len() > MAX_SIDE.pow(2) as usize {
            return Err(Error::new(ErrorKind::Occupied, "there are more setup stones than points"));
        } else if value.is_empty() {
            return Ok(());
        }
        let (from, to) = value
            .iter()
            .position(|&byte| byte == b':')
            .map_or((value, value), |at| (&value[..at], &value[at + 1..]));
        let (from, to) = (self.point(from)?, self.point(to)?);
        for row in from.row.min(to.row)..=from.row.max(to.row) {
            self.record.setup[side].extend(
                (from.col.min(to.col)..=from.col.max(to.col)).map(|col| Cell::new(row, col)),
            );
        }
        Ok(())
    }

    /// Settles the rules, and checks the colours of the moves against them.
    fn finish(self, options: &ReadOptions) -> Result<(), Error> {
        let record = self.record;
        self.stated.apply(record, options, 15)?;
        let rules = record.rules;
        if self.capitals && rules.rows().max(rules.cols()) <= 26 {
            let placed = record
                .moves
                .iter_mut()
                .filter_map(|mv| if let Move::Place(cell) = mv { Some(cell) } else { None });
            placed
                .chain(record.setup.iter_mut().flatten())
                .for_each(|cell| *cell = Cell::new(cell.row % 26, cell.col % 26));
        }
        let counts = record.setup.each_ref().map(|stones| stones.len() as u64);
        let mut turn = Turn::first(&rules);
        if let Some(player) =
            self.first.or(record.movers.first().copied().filter(|_| counts != [0, 0]))
        {
            turn = first_turn(&rules, counts, player);
            record.turn = Some((player, turn.left.into()));
        }
        for (played, (mv, &mover)) in record.moves.iter().zip(&record.movers).enumerate() {
            if mover != turn.player {
                record.moves.truncate(played);
                let colour = |player: Player| ["black", "white"][player.index()];
                let message =
                    format!("{} plays, but it is {}'s turn", colour(mover), colour(turn.player));
                record.error =
                    record.error.take().filter(|error| error.kind() != ErrorKind::OffBoard);
                return Err(Error::new(ErrorKind::OutOfTurn, message).at_move(played));
            }
            turn = turn.after(*mv, &rules);
        }
        Ok(())
    }
}

/// The turn of `player` after a setup. SGF cannot say how much of it is left, but the counts may.
pub(crate) fn first_turn(rules: &Rules, [a, b]: [u64; 2], player: Player) -> Turn {
    Turn::from_counts(rules, a, b)
        .filter(|turn| turn.player == player)
        .unwrap_or(Turn::whole(rules, player))
}

/// A property's name, right-aligned. Old files pad names with lower case, as in `AddBlack`.
fn property_name(word: &[u8]) -> [u8; 3] {
    let padded = word.len() > 2 && word.iter().any(u8::is_ascii_uppercase);
    let mut name = [0; 3];
    for byte in word.iter().filter(|byte| !(padded && byte.is_ascii_lowercase())) {
        if name[0] != 0 {
            return *b"???";
        }
        name = [name[1], name[2], byte.to_ascii_uppercase()];
    }
    name
}

/// Where the value that starts at `from` has its `]`.
#[inline]
fn value_end(text: &[u8], from: usize) -> Option<usize> {
    let mut at = from;
    loop {
        match *text.get(at)? {
            b']' => return Some(at),
            b'\\' => at += 2,
            0x80.. => return foreign_value_end(text, at),
            _ => at += 1,
        }
    }
}

/// In GBK, Big5 and Shift JIS the second byte of a character may look like `\` or `]`. Files lie
/// about their encoding, so such a byte is judged by what follows it.
fn foreign_value_end(text: &[u8], mut at: usize) -> Option<usize> {
    let structure_follows = |at: usize| {
        let rest = text[at..].trim_ascii_start();
        let letters = rest.iter().take(4).take_while(|byte| byte.is_ascii_uppercase()).count();
        rest.get(letters).is_none_or(|next| *next == b'[' || letters == 0 && b";()".contains(next))
    };
    loop {
        let length = text[at..].iter().take_while(|byte| !byte.is_ascii()).count();
        let dangling = length % 2 == 1 && std::str::from_utf8(&text[at..at + length]).is_err();
        at += length;
        at += match text[at..] {
            [] => return None,
            [b']', ..] if !dangling || structure_follows(at + 1) => return Some(at),
            [b'\\', b']', ..] if dangling && structure_follows(at + 2) => return Some(at + 1),
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}
