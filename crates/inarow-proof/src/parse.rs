//! Reads a certificate. Only its form is checked here.

use crate::format::{Claim, HEADER, Kind, STOPPED, Step, Token, VERSION, WINS};
use crate::proof::{Proof, invalid};
use flate2::read::MultiGzDecoder;
use inarow_base::decode;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Player, Position, Rules, Value};
use std::io::{self, BufRead, BufReader, Read};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The checker's widest sets have 1,024 bits.
const MAX_SIDE: u32 = 32;
/// Far above the 20 KiB of a step that names every cell three times.
const LINE_LIMIT: u64 = 1 << 20;
/// A small compressed file could otherwise ask for any amount of memory.
const WORD_LIMIT: usize = 1 << 29;
/// A draw takes two, and any other value one.
const MOST_CLAIMS: usize = 2;

/// Reads a certificate, which may be compressed. An error says on which line it is.
pub(crate) fn read(certificate: impl Read) -> Result<Proof, Error> {
    let text = decompressed_text(certificate)
        .map_err(|error| invalid(format!("the proof cannot be read: {error}")))?;
    let mut lines = Lines { reader: BufReader::new(text), buffer: String::new(), number: 0 };
    read_proof(&mut lines).map_err(|error| error.within(format_args!("line {}", lines.number)))
}

fn decompressed_text<'a>(certificate: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (start, bytes) = decode::peek(certificate)?;
    let text = if start.starts_with(&GZIP_MAGIC) {
        decode::utf8_reader(MultiGzDecoder::new(bytes), None)?
    } else {
        decode::utf8_reader(bytes, None)?
    };
    Ok(text.reader)
}

/// A line that is not blank.
struct Line<'a> {
    /// Its first word, in lower case.
    keyword: String,
    rest: &'a str,
}

struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    buffer: String,
    /// The number of the line that was read last.
    number: usize,
}

impl Lines<'_> {
    /// The next line that is not blank; `None` at the end.
    fn next(&mut self) -> Result<Option<Line<'_>>, Error> {
        loop {
            self.buffer.clear();
            self.number += 1;
            let length = (self.reader.by_ref().take(LINE_LIMIT))
                .read_line(&mut self.buffer)
                .map_err(|error| invalid(format!("cannot be read: {error}")))?;

            if length == 0 {
                return Ok(None);
            }
            if length as u64 == LINE_LIMIT {
                return Err(Error::limit("the line is longer than 1 MiB"));
            }
            if !self.buffer.trim().is_empty() {
                break;
            }
        }

        let line = self.buffer.trim();
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        Ok(Some(Line { keyword: keyword.to_ascii_lowercase(), rest: rest.trim() }))
    }

    /// The rest of the next line, which must start with `keyword`.
    fn expect(&mut self, keyword: &str) -> Result<&str, Error> {
        match self.next()? {
            Some(line) if line.keyword == keyword => Ok(line.rest),
            _ => Err(invalid(format!("expected `{keyword}`"))),
        }
    }
}

fn read_proof(lines: &mut Lines) -> Result<Proof, Error> {
    let mut proof = read_header(lines)?;

    loop {
        let line =
            lines.next()?.ok_or_else(|| invalid("the proof is cut off: `end` is missing"))?;
        let added = match line.keyword.as_str() {
            "end" if line.rest.is_empty() => break,
            WINS | STOPPED => add_claim(&mut proof, &line),
            _ => add_step(&mut proof, &line),
        };
        added.map_err(|error| error.within(format_args!("step {}", proof.step_count() + 1)))?;
    }

    if lines.next()?.is_some() {
        return Err(invalid("text follows `end`"));
    }
    Ok(proof)
}

fn read_header(lines: &mut Lines) -> Result<Proof, Error> {
    check_version(lines.expect(HEADER)?)?;

    let rules: Rules = lines.expect("game")?.parse()?;
    if rules.rows().max(rules.cols()) > MAX_SIDE {
        return Err(Error::limit(format!("proofs take boards up to {MAX_SIDE}×{MAX_SIDE}")));
    }

    let a = parse_cells(&rules, lines.expect("a")?)?;
    let b = parse_cells(&rules, lines.expect("b")?)?;
    let (turn, stones_left) = parse_turn(lines.expect("turn")?)?;
    let position = Position::setup(rules, &a, &b, Some((turn, stones_left)))?;

    let value = parse_value(lines.expect("value")?)?;
    Ok(Proof::new(position, turn, value))
}

fn check_version(version: &str) -> Result<(), Error> {
    if version == VERSION.to_string() {
        return Ok(());
    }
    let version = quote(version.as_bytes());
    Err(invalid(format!("the format's version is {version}, and this release reads {VERSION}")))
}

fn parse_cells(rules: &Rules, text: &str) -> Result<Vec<Cell>, Error> {
    text.split_whitespace().map(|name| rules.cell(name)).collect()
}

fn parse_turn(text: &str) -> Result<(Player, u32), Error> {
    let (player, left) = side_and_rest(text)?;
    let left = left.parse().map_err(|_| invalid("expected a side and its stones left"))?;
    Ok((player, left))
}

fn parse_value(text: &str) -> Result<Value, Error> {
    [Value::Win, Value::Draw, Value::Loss]
        .into_iter()
        .find(|value| value.as_str().eq_ignore_ascii_case(text))
        .ok_or_else(|| invalid("expected win, draw or loss"))
}

fn side_and_rest(text: &str) -> Result<(Player, &str), Error> {
    let (player, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    Ok((player.parse()?, rest.trim()))
}

fn add_claim(proof: &mut Proof, line: &Line) -> Result<(), Error> {
    let (attacker, step) = side_and_rest(line.rest)?;
    let step = parse_reference(proof, step)?;
    if proof.claims.len() == MOST_CLAIMS {
        return Err(invalid("there are more than two claims"));
    }
    proof.claims.push(Claim { attacker, wins: line.keyword == WINS, step });
    Ok(())
}

fn add_step(proof: &mut Proof, line: &Line) -> Result<(), Error> {
    let Some(kind) = Kind::named(&line.keyword) else {
        return Err(invalid(format!("{} is no kind of step", quote(line.keyword.as_bytes()))));
    };

    let rules = proof.position.rules();
    for word in line.rest.split_ascii_whitespace() {
        let token = if word.starts_with(|first: char| first.is_ascii_digit()) {
            Token::Step(parse_reference(proof, word)?)
        } else {
            Token::Cell(rules.cell(word)?)
        };
        proof.push_token(token);
    }

    // Each step's kind is a word too.
    if proof.token_count() + proof.step_count() >= WORD_LIMIT {
        return Err(Error::limit("the proof has more than 2^29 words"));
    }
    proof.push_step(kind);
    Ok(())
}

fn parse_reference(proof: &mut Proof, word: &str) -> Result<Step, Error> {
    match word.parse() {
        Ok(number) => proof.refer_to(number),
        Err(_) => Err(invalid(format!("{} is not a step number", quote(word.as_bytes())))),
    }
}
