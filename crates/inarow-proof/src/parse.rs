//! Reads a certificate. Only its form is checked here.

use crate::budget::BudgetExt;
use crate::finished::Finished;
use crate::form;
use crate::format::{
    BOUND_VERSION, Claim, HEADER, Kind, NEWEST_VERSION, STOPPED, Step, Token, WINS,
};
use crate::needs::{Needs, is_part_name};
use crate::page::MOST_STEPS;
use crate::proof::{Header, Proof, invalid, lost};
use crate::shelf::Overflow;
use crate::steps::Steps;
use flate2::read::MultiGzDecoder;
use inarow_base::budget::Budget;
use inarow_base::decode::peek;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Player, Position, Rules, Value};
use std::io::{self, BufRead, BufReader, Read};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const SNIFFED_BYTES: u64 = 256;
const BUFFER_BYTES: usize = 1 << 16;
/// How many lines are read between two looks at whether to stop.
const LINES_PER_POLL: u64 = 4096;

/// The checker's widest sets have 1,024 bits.
const MAX_SIDE: u32 = 32;
/// Far above the 20 KiB of a step that names every cell three times.
const LINE_LIMIT: u64 = 1 << 20;
/// Four words for each cell of the largest board. It bounds the size of a page of steps.
const STEP_TOKEN_LIMIT: usize = 4096;
/// It bounds the temporary file.
const TOKEN_LIMIT: u64 = 1 << 34;
/// The names of the parts stay in memory, with their positions.
const MOST_PARTS: usize = 4096;
/// A draw takes two, and any other value one.
const MOST_CLAIMS: usize = 2;

/// Reads a certificate, which may be compressed. An error says on which line it is.
pub(crate) fn read(certificate: impl Read, budget: &Budget) -> Result<Proof, Error> {
    let text = decompressed_text(certificate)
        .map_err(|error| invalid(format!("the proof cannot be read: {error}")))?;
    let reader = BufReader::with_capacity(BUFFER_BYTES, text);
    let mut lines = Lines { reader, budget, buffer: String::new(), number: 0 };
    read_proof(&mut lines).map_err(|error| error.within(format_args!("line {}", lines.number)))
}

/// Whether `start`, which may be compressed and cut off, begins as a certificate does.
pub fn is_certificate(start: impl Read) -> bool {
    let mut text = Vec::new();
    // What was read before an error is enough.
    let _ = decompressed_text(start).and_then(|it| it.take(SNIFFED_BYTES).read_to_end(&mut text));
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).trim_ascii_start();
    text.get(..HEADER.len()).is_some_and(|word| word.eq_ignore_ascii_case(HEADER.as_bytes()))
}

fn decompressed_text<'a>(certificate: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (start, bytes) = peek(certificate)?;
    Ok(if start.starts_with(&GZIP_MAGIC) {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    })
}

/// A line that is not blank.
struct Line<'a> {
    /// Its first word.
    keyword: &'a str,
    rest: &'a str,
}

impl Line<'_> {
    fn is(&self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword)
    }
}

struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    budget: &'a Budget<'a>,
    buffer: String,
    /// The number of the line that was read last.
    number: u64,
}

impl Lines<'_> {
    /// The next line that is not blank; `None` at the end.
    fn next(&mut self) -> Result<Option<Line<'_>>, Error> {
        loop {
            self.buffer.clear();
            self.number += 1;
            if self.number.is_multiple_of(LINES_PER_POLL) {
                self.budget.report(0)?;
            }
            let length = (self.reader.by_ref().take(LINE_LIMIT))
                .read_line(&mut self.buffer)
                .map_err(|error| invalid(format!("cannot be read: {error}")))?;

            if length == 0 {
                return Ok(None);
            }
            if length as u64 == LINE_LIMIT {
                return Err(Error::limit("the line is longer than 1 MiB"));
            }
            check_signs(&self.buffer)?;
            if !self.buffer.trim().is_empty() {
                break;
            }
        }

        let line = self.buffer.trim();
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        Ok(Some(Line { keyword, rest: rest.trim() }))
    }

    /// The rest of the next line, which must start with `keyword`.
    fn expect(&mut self, keyword: &str) -> Result<&str, Error> {
        match self.next()? {
            Some(line) if line.is(keyword) => Ok(line.rest),
            _ => Err(invalid(format!("expected `{keyword}`"))),
        }
    }
}

/// Another checker must see the same words, so no sign is left to a library's idea of a space.
fn check_signs(line: &str) -> Result<(), Error> {
    let line = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
    let is_allowed = |sign: &char| matches!(sign, ' '..='~' | '\t');
    // With no early exit, this looks at many bytes at once.
    if line.bytes().fold(true, |so_far, byte| so_far & is_allowed(&byte.into())) {
        return Ok(());
    }
    let code = line.chars().find(|sign| !is_allowed(sign)).map_or(0, u32::from);
    let name = if code == 0xfeff { ", a byte-order mark" } else { "" };
    Err(invalid(format!("a proof is plain ASCII, but this has U+{code:04X}{name}")))
}

fn read_proof(lines: &mut Lines) -> Result<Proof, Error> {
    let version = parse_version(lines.expect(HEADER)?)?;
    let header = read_header(lines, version)?;
    let mut body = Body::new(version, header.position.rules(), lines.budget.bytes_for_steps());

    loop {
        let line =
            lines.next()?.ok_or_else(|| invalid("the proof is cut off: `end` is missing"))?;
        if line.is("end") && line.rest.is_empty() {
            break;
        } else if line.is(WINS) || line.is(STOPPED) {
            body.add_claim(&line)?;
        } else {
            let number = body.step_count + 1;
            body.add_step(&line).map_err(|error| error.within(format_args!("step {number}")))?;
        }
    }

    if lines.next()?.is_some() {
        return Err(invalid("text follows `end`"));
    }
    let Body { steps, claims, token_count, needs, .. } = body;
    Ok(Proof { header, claims, steps: Finished::new(steps), token_count, needs })
}

fn read_header(lines: &mut Lines, version: u32) -> Result<Header, Error> {
    let rules: Rules = parse_game(lines.expect("game")?)?;
    if rules.rows().max(rules.cols()) > MAX_SIDE {
        return Err(Error::limit(format!("proofs take boards up to {MAX_SIDE}×{MAX_SIDE}")));
    }

    let a = parse_cells(&rules, lines.expect("a")?)?;
    let b = parse_cells(&rules, lines.expect("b")?)?;
    let (turn, left) = parse_turn(lines.expect("turn")?)?;
    let position = Position::setup(rules, &a, &b, Some((turn, left)))?;

    let value = parse_value(lines.expect("value")?, version)?;
    Ok(Header { position, turn, left, value })
}

fn parse_version(text: &str) -> Result<u32, Error> {
    (1..=NEWEST_VERSION).find(|version| version.to_string() == text).ok_or_else(|| {
        let version = quote(text.as_bytes());
        invalid(format!(
            "the format's version is {version}, and this release reads 1 to {NEWEST_VERSION}"
        ))
    })
}

/// A spec as the manual spells it, with none of the slips that `--game` forgives.
fn parse_game(spec: &str) -> Result<Rules, Error> {
    let rules: Rules = spec.parse()?;
    let (name, usual) = (spec.split(':').next().unwrap_or_default(), rules.to_string());
    let is_named_right = rules.preset().is_none()
        || usual.split(':').next().is_some_and(|usual| usual.eq_ignore_ascii_case(name));
    let has_zero = spec.split(|sign: char| !sign.is_ascii_digit()).any(|it| it.starts_with('0'));
    if !is_named_right || has_zero || spec.contains([' ', '\t']) {
        return Err(invalid(format!("write the game as {usual}")));
    }
    Ok(rules)
}

fn parse_cells(rules: &Rules, text: &str) -> Result<Vec<Cell>, Error> {
    text.split_ascii_whitespace().map(|name| parse_cell(rules, name)).collect()
}

fn parse_cell(rules: &Rules, word: &str) -> Result<Cell, Error> {
    match rules.cell(word) {
        Ok(cell) if rules.name(cell).eq_ignore_ascii_case(word) => Ok(cell),
        Err(error) if error.kind() == ErrorKind::OffBoard => Err(error),
        _ => Err(invalid(format!("{} is not a cell such as h8", quote(word.as_bytes())))),
    }
}

/// Digits alone, with no leading zero.
fn parse_number(word: &str) -> Option<u32> {
    word.parse().ok().filter(|_| word == "0" || !word.starts_with(['0', '+']))
}

fn parse_turn(text: &str) -> Result<(Player, u32), Error> {
    let (player, left) = side_and_rest(text)?;
    let left = parse_number(left).ok_or_else(|| invalid("expected a side and its stones left"))?;
    Ok((player, left))
}

fn parse_value(text: &str, version: u32) -> Result<Value, Error> {
    [Value::Win, Value::Draw, Value::Loss]
        .into_iter()
        .chain((version >= BOUND_VERSION).then_some(Value::Unknown))
        .find(|value| value.as_str().eq_ignore_ascii_case(text))
        .ok_or_else(|| invalid("expected win, draw or loss"))
}

fn side_and_rest(text: &str) -> Result<(Player, &str), Error> {
    let (player, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    match player {
        "A" | "a" => Ok((Player::A, rest.trim())),
        "B" | "b" => Ok((Player::B, rest.trim())),
        _ => Err(invalid(format!("{} is not a side: use A or B", quote(player.as_bytes())))),
    }
}

/// The steps and the claims that have been read so far.
struct Body {
    version: u32,
    rules: Rules,
    steps: Steps,
    step_count: u32,
    token_count: u64,
    claims: Vec<Claim>,
    /// Those of the step that is being read.
    tokens: Vec<Token>,
    needs: Needs,
    /// A bit for each step that is a `part` or leads to one, up to the last of those.
    leads_to_part: Vec<u64>,
}

impl Body {
    fn new(version: u32, rules: Rules, bytes: usize) -> Body {
        Body {
            version,
            rules,
            steps: Steps::new(bytes, Overflow::Spill),
            step_count: 0,
            token_count: 0,
            claims: Vec::new(),
            tokens: Vec::new(),
            needs: Needs::default(),
            leads_to_part: Vec::new(),
        }
    }

    fn add_claim(&mut self, line: &Line) -> Result<(), Error> {
        let (attacker, step) = side_and_rest(line.rest)?;
        let step = self.parse_reference(step)?;
        if self.claims.len() == MOST_CLAIMS {
            return Err(invalid("there are more than two claims"));
        }
        self.claims.push(Claim { attacker, wins: line.is(WINS), step });
        Ok(())
    }

    fn add_step(&mut self, line: &Line) -> Result<(), Error> {
        let kind = self.parse_kind(line.keyword)?;
        if !self.claims.is_empty() {
            return Err(invalid("a step must not follow a claim"));
        }

        self.tokens.clear();
        if kind == Kind::Part {
            self.add_part(line.rest)?;
        } else {
            for word in line.rest.split_ascii_whitespace() {
                self.tokens.push(self.parse_token(word)?);
            }
        }
        self.token_count += self.tokens.len() as u64;
        self.check_limits()?;
        form::check(kind, &self.tokens).map_err(invalid)?;

        self.step_count += 1;
        if self.needs.step_count() > 0 {
            self.follow_parts(kind)?;
        }
        if self.steps.add(kind, &self.tokens) == Step::END {
            self.steps.check_whole().map_err(lost)?;
        }
        Ok(())
    }

    fn add_part(&mut self, name: &str) -> Result<(), Error> {
        if !is_part_name(name) {
            return Err(invalid(format!(
                "{} cannot be the name of a part",
                quote(name.as_bytes())
            )));
        } else if self.needs.step_count() == MOST_PARTS {
            return Err(Error::limit(format!("a file names more than {MOST_PARTS} parts")));
        }
        self.needs.add_step(Step(self.step_count + 1), name);
        Ok(())
    }

    /// Notes whether the last step leads to a part. A part has one position and no zones, so it can
    /// serve in no default and in no threat.
    fn follow_parts(&mut self, kind: Kind) -> Result<(), Error> {
        let leads_to_part = |Step(number): Step| {
            let word = self.leads_to_part.get(number as usize / 64);
            word.is_some_and(|word| word >> (number % 64) & 1 != 0)
        };
        if form::defaults_and_threats(kind, &self.tokens).any(leads_to_part) {
            return Err(invalid("a default or a threat must not lead to a `part`"));
        }
        if kind == Kind::Part || self.tokens.iter().filter_map(|it| it.step()).any(leads_to_part) {
            let number = self.step_count as usize;
            self.leads_to_part.resize(number / 64 + 1, 0);
            self.leads_to_part[number / 64] |= 1 << (number % 64);
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<(), Error> {
        if self.tokens.len() > STEP_TOKEN_LIMIT {
            Err(Error::limit(format!("it has more than {STEP_TOKEN_LIMIT} cells and numbers")))
        } else if self.token_count > TOKEN_LIMIT {
            Err(Error::limit("the proof has more than 2^34 cells and numbers"))
        } else if self.step_count as usize == MOST_STEPS {
            Err(Error::limit("the proof has 2^31 steps or more"))
        } else {
            Ok(())
        }
    }

    fn parse_kind(&self, word: &str) -> Result<Kind, Error> {
        match Kind::named(word) {
            Some(kind) if kind.version(&self.rules) <= self.version => Ok(kind),
            Some(kind) => {
                let version = kind.version(&self.rules);
                Err(invalid(format!("`{}` needs version {version}", kind.name())))
            }
            None => Err(invalid(format!("{} is no kind of step", quote(word.as_bytes())))),
        }
    }

    fn parse_token(&self, word: &str) -> Result<Token, Error> {
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            return self.parse_reference(word).map(Token::Step);
        }
        self.short_cell(word).map_or_else(|| parse_cell(&self.rules, word), Ok).map(Token::Cell)
    }

    /// A cell of one small letter and one or two digits. Most of a large proof is such words.
    fn short_cell(&self, word: &str) -> Option<Cell> {
        let (letter, number) = match *word.as_bytes() {
            [letter @ b'a'..=b'z', ones @ b'1'..=b'9'] => (letter, ones - b'0'),
            [letter @ b'a'..=b'z', tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
                (letter, 10 * (tens - b'0') + (ones - b'0'))
            }
            _ => return None,
        };
        let row = self.rules.rows().checked_sub(number.into())?;
        Some(Cell::new(row, (letter - b'a').into())).filter(|&cell| self.rules.contains(cell))
    }

    /// The step of this number. It must exist already, so there are no cycles.
    fn parse_reference(&self, word: &str) -> Result<Step, Error> {
        match parse_number(word) {
            Some(number) if number <= self.step_count => Ok(Step(number)),
            Some(number) => Err(invalid(format!("step {number} does not come earlier"))),
            None => Err(invalid(format!("{} is not a step number", quote(word.as_bytes())))),
        }
    }
}

#[test]
fn short_cells_are_read_as_the_rules_read_them() {
    for game in ["3,3,3", "freestyle", "9,32,5", "32,9,5"] {
        let body = Body::new(NEWEST_VERSION, game.parse().unwrap(), 0);
        for word in ('a'..='z').flat_map(|letter| (0..100).map(move |n| format!("{letter}{n}"))) {
            assert_eq!(body.short_cell(&word), body.rules.cell(&word).ok(), "{word} in {game}");
        }
    }
}
