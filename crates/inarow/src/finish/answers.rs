//! Someone's answers to the two-marks problem: `NO`, or `YES` and a board, for each case.

use super::board::Finisher;
use inarow_base::decode;
use inarow_base::text::quote;
use inarow_game::Error;
use inarow_game::Rules;
use inarow_records::Record;
use inarow_records::formats::diagram;
use inarow_records::record::RECORD_LIMIT;
use std::io::{self, BufRead, BufReader, Read};

/// What a checker says of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is right.
    Right,
    /// It is well formed, and wrong for this reason.
    Wrong(String),
    /// It is no answer, for this reason.
    Unreadable(String),
}

/// Reads answers as contest checkers do: by words, in any letter case and layout.
pub struct Answers<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
}

impl<'a> Answers<'a> {
    /// Reads the answers from `reader` as they are needed.
    pub fn new(reader: impl Read + 'a) -> io::Result<Answers<'a>> {
        Ok(Answers { reader: BufReader::new(decode::utf8_reader(reader, None)?.reader) })
    }

    /// Judges the next answer, which is for the board of `record`. An error is a fault of the record.
    pub fn check(&mut self, finisher: &Finisher, record: &Record) -> Result<Verdict, Error> {
        let finisher = finisher.for_rules(record.rules())?;
        let board = finisher.load(record)?;
        Ok(match self.next_answer(&record.rules()) {
            Ok(answer) => finisher
                .check(&board, answer.as_deref())
                .map_or_else(Verdict::Wrong, |()| Verdict::Right),
            Err(why) => Verdict::Unreadable(why),
        })
    }

    /// Checks that nothing follows the last answer.
    pub fn check_end(&mut self) -> Verdict {
        match self.word() {
            Ok(word) if word.is_empty() => Verdict::Right,
            Ok(word) => Verdict::Unreadable(format!("{} follows the last answer", quote(&word))),
            Err(why) => Verdict::Unreadable(why),
        }
    }

    /// The next word, or nothing at the end.
    fn word(&mut self) -> Result<Vec<u8>, String> {
        let mut word = Vec::new();
        loop {
            let buffer = self.reader.fill_buf().map_err(|error| error.to_string())?;
            let space =
                if word.is_empty() { buffer.len() - buffer.trim_ascii_start().len() } else { 0 };
            let length =
                buffer[space..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
            word.extend_from_slice(&buffer[space..space + length]);
            let ended = buffer.is_empty() || space + length < buffer.len();
            self.reader.consume(space + length);
            if ended || word.len() > RECORD_LIMIT {
                return Ok(word);
            }
        }
    }

    /// The next answer: `None` for NO, or the board after YES.
    fn next_answer(&mut self, rules: &Rules) -> Result<Option<Vec<u8>>, String> {
        match &self.word()?.to_ascii_uppercase()[..] {
            b"NO" => return Ok(None),
            b"YES" => {}
            b"" => return Err("the answers end here".into()),
            word => return Err(format!("expected YES or NO, found {}", quote(word))),
        }
        let mut rows = vec![Vec::new(); rules.rows() as usize];
        for row in &mut rows {
            while row.len() < rules.cols() as usize {
                match self.word()? {
                    word if word.is_empty() => return Err("the board after YES is cut off".into()),
                    word => row.extend(word),
                }
            }
        }
        diagram::from_rows(rules, rows.iter().map(Vec::as_slice))
            .map(Some)
            .map_err(|error| error.to_string())
    }
}
