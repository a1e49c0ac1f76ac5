//! Writes the text of a certificate.

use crate::format::{Claim, HEADER, Kind, STOPPED, Step, Token, VERSION, WINS};
use crate::words::Words;
use hashbrown::HashMap;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Position, Rules, Value};
use std::fmt::{self, Write};

pub(crate) fn certificate(
    words: &Words,
    position: &Position,
    value: Value,
    claims: &[Claim],
) -> Result<String, fmt::Error> {
    let mut writer = Writer::new(words, position.rules());
    writer.write_header(position, value)?;
    writer.write_needed_steps(claims)?;
    for &claim in claims {
        writer.write_claim(claim)?;
    }
    Ok(writer.text + "end\n")
}

struct Writer<'a> {
    words: &'a Words,
    rules: Rules,
    /// Each cell's name after a space, in row-major order.
    names: Vec<String>,
    text: String,
    /// How many steps the text has.
    count: u32,
    /// The number in the text of each recorded step that has one.
    numbers: HashMap<Step, u32>,
    /// The number of the step that ends the game at each cell. Many positions share one.
    final_moves: HashMap<Cell, u32>,
}

impl<'a> Writer<'a> {
    fn new(words: &'a Words, rules: Rules) -> Self {
        Writer {
            words,
            rules,
            names: rules.cells().map(|cell| format!(" {}", rules.name(cell))).collect(),
            text: String::new(),
            count: 0,
            numbers: HashMap::from([(Step::END, 0)]),
            final_moves: HashMap::new(),
        }
    }

    fn write_header(&mut self, position: &Position, value: Value) -> fmt::Result {
        writeln!(self.text, "{HEADER} {VERSION}")?;
        writeln!(self.text, "game {}", self.rules)?;
        for (key, player) in [('a', Player::A), ('b', Player::B)] {
            self.text.push(key);
            position.each_stone(player, |cell| self.write_cell(cell));
            self.text.push('\n');
        }

        let turn = position.current_turn();
        writeln!(self.text, "turn {} {}", turn.player, turn.left)?;
        writeln!(self.text, "value {value}")
    }

    /// Writes each step that `claims` lead to, after all those that it refers to. The stack is its
    /// own, so a long game cannot overflow the caller's.
    fn write_needed_steps(&mut self, claims: &[Claim]) -> fmt::Result {
        let mut stack: Vec<Step> = claims.iter().map(|claim| claim.step).collect();
        while let Some(&step) = stack.last() {
            if self.numbers.contains_key(&step) {
                stack.pop();
                continue;
            }

            let depth = stack.len();
            stack.extend(self.unwritten_references(step));
            if stack.len() == depth {
                stack.pop();
                let number = self.write_or_share(step)?;
                self.numbers.insert(step, number);
            }
        }
        Ok(())
    }

    fn unwritten_references(&self, step: Step) -> impl Iterator<Item = Step> {
        self.words.tokens(step).filter_map(|token| match token {
            Token::Step(next) if !self.numbers.contains_key(&next) => Some(next),
            _ => None,
        })
    }

    /// Returns the step's number in the text.
    fn write_or_share(&mut self, step: Step) -> Result<u32, fmt::Error> {
        let Some(cell) = self.final_move(step) else { return self.write_step(step) };
        if let Some(&number) = self.final_moves.get(&cell) {
            return Ok(number);
        }

        let number = self.write_step(step)?;
        self.final_moves.insert(cell, number);
        Ok(number)
    }

    /// The cell of a `play` that ends the game.
    fn final_move(&self, step: Step) -> Option<Cell> {
        let mut tokens = self.words.tokens(step);
        match (self.words.kind(step), tokens.next()?, tokens.next()?) {
            (Kind::Play, Token::Cell(cell), Token::Step(Step::END)) => Some(cell),
            _ => None,
        }
    }

    fn write_step(&mut self, step: Step) -> Result<u32, fmt::Error> {
        let words = self.words;
        self.text += words.kind(step).name();
        for token in words.tokens(step) {
            match token {
                Token::Cell(cell) => self.write_cell(cell),
                Token::Step(next) => write!(self.text, " {}", self.numbers[&next])?,
            }
        }
        self.text.push('\n');

        self.count += 1;
        Ok(self.count)
    }

    fn write_cell(&mut self, cell: Cell) {
        self.text += &self.names[self.rules.index(cell)];
    }

    fn write_claim(&mut self, claim: Claim) -> fmt::Result {
        let word = if claim.wins { WINS } else { STOPPED };
        writeln!(self.text, "{word} {} {}", claim.attacker, self.numbers[&claim.step])
    }
}
