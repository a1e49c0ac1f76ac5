//! Someone's answers to the two-marks problem: `NO`, or `YES` and a board, for each case.

use super::{RECORD_LIMIT, diagram};
use inarow_base::decode;
use inarow_base::text::quote;
use inarow_game::Rules;
use std::io::{self, BufRead, BufReader, Read};

/// Reads answers as contest checkers do: by words, in any letter case and layout.
pub struct Answers<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
}

impl<'a> Answers<'a> {
    pub fn new(reader: impl Read + 'a) -> io::Result<Answers<'a>> {
        Ok(Answers { reader: BufReader::new(decode::utf8_reader(reader)?) })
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
    pub fn next_answer(&mut self, rules: &Rules) -> Result<Option<Vec<u8>>, String> {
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

    pub fn expect_end(&mut self) -> Result<(), String> {
        let word = self.word()?;
        if word.is_empty() {
            Ok(())
        } else {
            Err(format!("{} follows the last answer", quote(&word)))
        }
    }
}
