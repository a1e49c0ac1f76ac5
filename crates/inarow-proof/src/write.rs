//! Streams the text of a certificate: each step that its claims need, once.

use crate::format::{BOUND_VERSION, Claim, HEADER, Kind, STOPPED, Step, Token, WINS};
use crate::steps::{Reader, Steps};
use hashbrown::HashMap;
use inarow_base::bits::ones;
use inarow_base::table::Key;
use inarow_game::prelude::*;
use inarow_game::{Player, Position, Rules, Value};
use std::io::{self, BufWriter, Write};

const BUFFER_BYTES: usize = 1 << 16;
/// Reading the steps back takes one part in this many of the memory, up to a limit.
const READER_PARTS: usize = 4;
const MOST_READER_BYTES: usize = 4 << 20;
/// What a written step takes in the map of texts, while that is half empty and growing, with room to
/// note a few duplicates.
const DUPLICATES_PER_KNOWN_STEP: usize = 2;
const BYTES_PER_KNOWN_STEP: usize = 3 * size_of::<(Key, u32)>() + 8 * DUPLICATES_PER_KNOWN_STEP;

/// What a certificate says, and the steps that show it.
pub struct Certificate<'a> {
    pub position: &'a Position,
    /// It is unknown for a part that shows only that one side is stopped.
    pub value: Value,
    pub claims: &'a [Claim],
    pub steps: &'a Steps,
    /// The name of each `part` step.
    pub parts: &'a [(Step, String)],
}

impl Certificate<'_> {
    /// Writes the text. It has no step twice, as long as `bytes` can hold a key for each.
    pub fn write(&self, out: &mut dyn Write, bytes: usize) -> io::Result<()> {
        let mut reader = self.steps.reader_within((bytes / READER_PARTS).min(MOST_READER_BYTES));
        let needed =
            Needed::by(self.claims, &self.position.rules(), self.steps.count(), &mut reader);
        self.steps.check_whole()?;

        let rules = self.position.rules();
        let names: Vec<String> = rules.cells().map(|at| format!(" {}", rules.name(at))).collect();
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        let least_version = if self.value == Value::Unknown { BOUND_VERSION } else { 0 };
        self.write_header(&mut out, needed.version.max(least_version))?;

        let mut numbers = Numbers::new(&needed, bytes);
        let mut line = Vec::new();
        for step in needed.steps() {
            let Some((kind, tokens)) = reader.read(step) else { break };
            line.clear();
            line.extend(kind.name().as_bytes());
            for token in tokens {
                match token {
                    Token::Cell(cell) => line.extend(names[rules.index(cell)].as_bytes()),
                    Token::Step(next) => write!(line, " {}", numbers.of(next))?,
                }
            }
            if let Some((_, name)) = self.parts.iter().find(|(part, _)| *part == step) {
                write!(line, " {name}")?;
            }
            line.push(b'\n');
            if numbers.add(&line) {
                out.write_all(&line)?;
            }
        }
        self.steps.check_whole()?;

        for claim in self.claims {
            let word = if claim.wins { WINS } else { STOPPED };
            writeln!(out, "{word} {} {}", claim.attacker, numbers.of(claim.step))?;
        }
        writeln!(out, "end")?;
        out.flush()
    }

    fn write_header(&self, out: &mut impl Write, version: u32) -> io::Result<()> {
        let rules = self.position.rules();
        writeln!(out, "{HEADER} {version}\ngame {rules}")?;
        for (key, player) in [('a', Player::A), ('b', Player::B)] {
            write!(out, "{key}")?;
            for cell in self.position.stones_of(player) {
                write!(out, " {}", rules.name(cell))?;
            }
            writeln!(out)?;
        }

        let turn = self.position.current_turn();
        writeln!(out, "turn {} {}\nvalue {}", turn.player, turn.left, self.value)
    }
}

/// The steps that some claims lead to. A search proves many more.
struct Needed {
    /// A bit for each step, and one for [`Step::END`].
    words: Vec<u64>,
    /// How many bits are set before each word.
    before: Vec<u32>,
    /// The first version of the format that has all their kinds.
    version: u32,
}

impl Needed {
    /// A step refers only to earlier ones, so one pass from the last finds all.
    fn by(claims: &[Claim], rules: &Rules, count: usize, reader: &mut Reader) -> Needed {
        let mut words = vec![0u64; count / 64 + 1];
        let mark = |words: &mut [u64], Step(number)| {
            words[number as usize / 64] |= 1 << (number % 64);
        };
        mark(&mut words, Step::END);
        claims.iter().for_each(|claim| mark(&mut words, claim.step));

        let mut version = Kind::Play.version(rules);
        for number in (1..=count).rev() {
            if words[number / 64] >> (number % 64) & 1 != 0
                && let Some((kind, tokens)) = reader.read(Step(number as u32))
            {
                version = version.max(kind.version(rules));
                tokens.filter_map(Token::step).for_each(|next| mark(&mut words, next));
            }
        }

        let count_before = |sum: &mut u32, word: &u64| {
            *sum += word.count_ones();
            Some(*sum - word.count_ones())
        };
        Needed { before: words.iter().scan(0, count_before).collect(), words, version }
    }

    /// In order, without [`Step::END`].
    fn steps(&self) -> impl Iterator<Item = Step> {
        let of_word =
            |(index, &word): (u32, &u64)| ones(word).map(move |bit| Step(64 * index + bit));
        (0..).zip(&self.words).flat_map(of_word).skip(1)
    }

    /// How many come before `step`, with [`Step::END`].
    fn rank(&self, Step(number): Step) -> usize {
        let index = number as usize / 64;
        let lower = self.words[index] & ((1 << (number % 64)) - 1);
        (self.before[index] + lower.count_ones()) as usize
    }
}

/// The numbers that the needed steps have in the text. Steps that read the same share one.
///
/// Only the duplicates take memory: any other step's number is its rank less the duplicates before it.
struct Numbers<'a> {
    needed: &'a Needed,
    /// By rank: a bit for each step that is a duplicate, and how many there are before each word.
    is_duplicate: Vec<(u64, u32)>,
    /// The number that each duplicate shares.
    shared: Vec<u32>,
    by_text: HashMap<Key, u32>,
    most_texts: usize,
    written: u32,
}

impl<'a> Numbers<'a> {
    fn new(needed: &'a Needed, bytes: usize) -> Self {
        Numbers {
            needed,
            is_duplicate: vec![(0, 0)],
            shared: Vec::new(),
            by_text: HashMap::new(),
            most_texts: bytes / BYTES_PER_KNOWN_STEP,
            written: 0,
        }
    }

    fn of(&self, step: Step) -> u32 {
        let rank = self.needed.rank(step);
        let ((word, before), bit) = (self.is_duplicate[rank / 64], 1 << (rank % 64));
        let duplicates = before + (word & (bit - 1)).count_ones();
        if word & bit != 0 { self.shared[duplicates as usize] } else { rank as u32 - duplicates }
    }

    /// Numbers the next needed step, and says whether it is to be written.
    fn add(&mut self, text: &[u8]) -> bool {
        let (key, rank) = (Key::of_bytes(text), 1 + self.written as usize + self.shared.len());
        self.is_duplicate.resize(rank / 64 + 1, (0, self.shared.len() as u32));
        if self.shared.len() < DUPLICATES_PER_KNOWN_STEP * self.most_texts
            && let Some(&number) = self.by_text.get(&key)
        {
            self.is_duplicate[rank / 64].0 |= 1 << (rank % 64);
            self.shared.push(number);
            return false;
        }
        self.written += 1;
        if self.by_text.len() < self.most_texts {
            self.by_text.insert(key, self.written);
        }
        true
    }
}
