//! The steps that a search has proved, kept outside its evicting table, and their text.

use crate::{Claim, HEADER, KINDS, Kind, Step, Token, VERSION};
use hashbrown::HashMap;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position, Value};
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

/// A step is a word with its kind and length, then its tokens: a cell in one word, with the top bit
/// set, or another step's offset in two.
pub struct Steps {
    words: Mutex<Vec<u16>>,
    most_words: usize,
}

const CELL: u16 = 1 << 15;

impl Steps {
    pub fn off() -> Steps {
        Steps { words: Mutex::default(), most_words: 0 }
    }

    /// The steps for a search that may use `bytes`, and the bytes that this leaves for its tables.
    /// Writing a proof out takes about as much again as its steps do.
    pub fn within(bytes: usize, recording: bool) -> (Steps, usize) {
        let most_words = (bytes / 8).clamp(1, (1 << 31) - (1 << 13));
        if recording {
            (Steps { words: Mutex::new(vec![0]), most_words }, bytes / 2)
        } else {
            (Steps::off(), bytes)
        }
    }

    #[inline(always)]
    pub fn is_recording(&self) -> bool {
        self.most_words > 0
    }

    #[inline(always)]
    pub fn add(&self, kind: Kind, tokens: &[Token]) -> Step {
        if self.is_recording() { self.append(kind, tokens) } else { Step::END }
    }

    fn append(&self, kind: Kind, tokens: &[Token]) -> Step {
        let mut words = self.words.lock().unwrap_or_else(PoisonError::into_inner);
        let start = words.len();
        if start >= self.most_words {
            return Step::END;
        }
        words.push((kind as u16) << 12 | tokens.len() as u16);
        for token in tokens {
            match *token {
                Token::Cell(cell) => words.push(CELL | (cell.row << 5 | cell.col) as u16),
                Token::Step(Step(offset)) => words.extend([(offset >> 16) as u16, offset as u16]),
            }
        }
        Step(start as u32)
    }

    /// The certificate of `value`, with only the steps that `claims` need; `None` if any were lost.
    pub fn write(&self, position: &Position, value: Value, claims: &[Claim]) -> Option<String> {
        let words = self.words.lock().unwrap_or_else(PoisonError::into_inner);
        if words.len() >= self.most_words {
            return None;
        }
        let (rules, turn) = (position.rules(), position.current_turn());
        let names: Vec<String> =
            rules.cells().map(|cell| format!(" {}", rules.name(cell))).collect();
        let stones = |player| {
            position
                .stones_of(player)
                .iter()
                .map(|&cell| &names[rules.index(cell)][..])
                .collect::<String>()
        };
        let (a, b) = (stones(Player::A), stones(Player::B));
        let mut text = format!(
            "{HEADER} {VERSION}\ngame {rules}\na{a}\nb{b}\nturn {} {}\nvalue {value}\n",
            turn.player, turn.left
        );
        let mut numbers: HashMap<Step, u32> = HashMap::from([(Step::END, 0)]);
        // Many positions end with the very same move.
        let mut endings = HashMap::new();
        let mut count = 0;
        let mut open: Vec<Step> = claims.iter().map(|claim| claim.step).collect();
        while let Some(&step) = open.last() {
            let waiting = open.len();
            if !numbers.contains_key(&step) {
                open.extend(
                    tokens(&words, step)
                        .filter_map(
                            |token| if let Token::Step(next) = token { Some(next) } else { None },
                        )
                        .filter(|next| !numbers.contains_key(next)),
                );
            }
            if open.len() > waiting || numbers.contains_key(&open.pop()?) {
                continue;
            }
            let mut line = String::from(KINDS[usize::from(words[step.0 as usize] >> 12)].1);
            for token in tokens(&words, step) {
                match token {
                    Token::Cell(cell) => line += &names[rules.index(cell)],
                    Token::Step(next) => write!(line, " {}", numbers[&next]).ok()?,
                }
            }
            let mut append = || {
                count += 1;
                text.extend([&line, "\n"]);
                count
            };
            let number = if line.ends_with(" 0") && line.starts_with("play") {
                *endings.entry(line.clone()).or_insert_with(append)
            } else {
                append()
            };
            numbers.insert(step, number);
        }
        for Claim { attacker: player, wins, step } in claims {
            writeln!(text, "{} {player} {}", if *wins { "wins" } else { "stopped" }, numbers[step])
                .ok()?;
        }
        Some(text + "end\n")
    }
}

fn tokens(words: &[u16], step: Step) -> impl Iterator<Item = Token> {
    let mut rest = words[step.0 as usize + 1..].iter().map(|&word| u32::from(word));
    (0..words[step.0 as usize] & 0xfff).filter_map(move |_| match rest.next()? {
        word if word >= CELL.into() => Some(Token::Cell(Cell::new(word >> 5 & 31, word & 31))),
        high => Some(Token::Step(Step(high << 16 | rest.next()?))),
    })
}
