//! Reads a certificate. Only its form is checked here.

use crate::{HEADER, KINDS, Kind, Step, Token, VERSION, invalid};
use inarow_base::decode;
use inarow_base::text::quote;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Player, Position, Rules, Value};
use std::io::{BufRead, BufReader, Read};

const LONGEST_LINE: u64 = 1 << 20;
const MOST_TOKENS: usize = 1 << 29;

pub(super) struct Proof {
    pub position: Position,
    pub turn: Player,
    pub value: Value,
    /// A player, whether that player wins, and the step that shows it.
    pub claims: Vec<(Player, bool, Step)>,
    /// Each step's kind, where its tokens end, and whether it is used more than once.
    steps: Vec<(Kind, u32, u8)>,
    pub tokens: Vec<Token>,
}

impl Proof {
    pub fn len(&self) -> usize {
        self.steps.len() - 1
    }

    /// A step's kind and tokens, and whether several steps refer to it.
    pub fn step(&self, Step(number): Step) -> Option<(Kind, &[Token], bool)> {
        let (start, (kind, end, uses)) =
            (self.steps[(number as usize).checked_sub(1)?].1, self.steps[number as usize]);
        Some((kind, &self.tokens[start as usize..end as usize], uses > 1))
    }

    fn reference(&mut self, word: &str) -> Result<Step, Error> {
        let number: u32 = word
            .parse()
            .map_err(|_| invalid(format!("{} is not a step number", quote(word.as_bytes()))))?;
        let step = self
            .steps
            .get_mut(number as usize)
            .ok_or_else(|| invalid(format!("step {number} does not come earlier")))?;
        step.2 = step.2.saturating_add(1);
        Ok(Step(number))
    }

    fn add(&mut self, word: &str, rest: &str) -> Result<(), Error> {
        if let "wins" | "stopped" = word {
            let (player, step) = rest.split_once(' ').unwrap_or((rest, ""));
            let claim = (player.parse()?, word == "wins", self.reference(step.trim())?);
            self.claims.push(claim);
            return if self.claims.len() > 2 {
                Err(invalid("there are more than two claims"))
            } else {
                Ok(())
            };
        }
        let known = KINDS.iter().find(|(_, name)| *name == word);
        let &(kind, _) = known
            .ok_or_else(|| invalid(format!("{} is no kind of step", quote(word.as_bytes()))))?;
        for word in rest.split_ascii_whitespace() {
            let token = match word.starts_with(|c: char| c.is_ascii_digit()) {
                true => Token::Step(self.reference(word)?),
                false => Token::Cell(self.position.rules().cell(word)?),
            };
            self.tokens.push(token);
        }
        self.steps.push((kind, self.tokens.len() as u32, 0));
        if self.tokens.len() + self.steps.len() > MOST_TOKENS {
            Err(Error::limit("the proof has more than 2^29 words"))
        } else {
            Ok(())
        }
    }
}

struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    number: usize,
}

impl Lines<'_> {
    /// The first word and the rest of the next line that is not blank; `None` at the end.
    fn next(&mut self) -> Result<Option<(String, String)>, Error> {
        let mut line = String::new();
        while line.trim().is_empty() {
            line.clear();
            self.number += 1;
            match (&mut self.reader).take(LONGEST_LINE).read_line(&mut line) {
                Ok(0) => return Ok(None),
                Ok(length) if length as u64 == LONGEST_LINE => {
                    return Err(Error::limit("the line is longer than 1 MiB"));
                }
                Ok(_) => {}
                Err(error) => return Err(invalid(format!("cannot be read: {error}"))),
            }
        }
        let (word, rest) = line.trim().split_once([' ', '\t']).unwrap_or((line.trim(), ""));
        Ok(Some((word.to_ascii_lowercase(), rest.trim().into())))
    }

    fn expect(&mut self, wanted: &str) -> Result<String, Error> {
        self.next()?
            .filter(|(word, _)| word == wanted)
            .map(|(_, rest)| rest)
            .ok_or_else(|| invalid(format!("expected `{wanted}`")))
    }

    fn proof(&mut self) -> Result<Proof, Error> {
        let version = self.expect(HEADER)?;
        if version != VERSION.to_string() {
            return Err(invalid(format!(
                "the format's version is {}, and this release reads {VERSION}",
                quote(version.as_bytes())
            )));
        }
        let rules: Rules = self.expect("game")?.parse()?;
        if rules.rows().max(rules.cols()) > 32 {
            return Err(Error::limit("proofs take boards up to 32×32"));
        }
        let mut stones = |key| {
            self.expect(key)?
                .split_whitespace()
                .map(|name| rules.cell(name))
                .collect::<Result<Vec<Cell>, _>>()
        };
        let (a, b, turn) = (stones("a")?, stones("b")?, self.expect("turn")?);
        let (player, left) = turn.split_once(' ').unwrap_or((&turn, ""));
        let (turn, left) = (
            player.parse()?,
            left.trim().parse().map_err(|_| invalid("expected a side and its stones left"))?,
        );
        let position = Position::setup(rules, &a, &b, Some((turn, left)))?;
        let named = self.expect("value")?;
        let value = [Value::Win, Value::Draw, Value::Loss]
            .into_iter()
            .find(|value| value.as_str().eq_ignore_ascii_case(&named));
        let value = value.ok_or_else(|| invalid("expected win, draw or loss"))?;
        let mut proof = Proof {
            position,
            turn,
            value,
            claims: Vec::new(),
            steps: vec![(Kind::Steal, 0, 0)],
            tokens: Vec::new(),
        };
        loop {
            match self.next()?.ok_or_else(|| invalid("the proof is cut off: `end` is missing"))? {
                (word, rest) if word == "end" && rest.is_empty() => {
                    return self.next()?.map_or(Ok(proof), |_| Err(invalid("text follows `end`")));
                }
                (word, rest) => proof
                    .add(&word, &rest)
                    .map_err(|error| error.within(format_args!("step {}", proof.steps.len())))?,
            }
        }
    }
}

pub(super) fn read(certificate: impl Read) -> Result<Proof, Error> {
    let unreadable = |error| invalid(format!("the proof cannot be read: {error}"));
    let (magic, reader) = decode::peek(certificate).map_err(unreadable)?;
    let text = match magic.starts_with(&[0x1f, 0x8b]) {
        true => decode::utf8_reader(flate2::read::MultiGzDecoder::new(reader), None),
        false => decode::utf8_reader(reader, None),
    };
    let mut lines = Lines { reader: BufReader::new(text.map_err(unreadable)?.reader), number: 0 };
    lines.proof().map_err(|error| error.within(format_args!("line {}", lines.number)))
}
