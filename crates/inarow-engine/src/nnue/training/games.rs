//! Games of self-play, and their text: a line each, with the rules and then a word for each move.

use crate::score::{Score, is_decided};
use inarow_game::Rules;
use inarow_game::geometry::Point;
use std::fmt;

/// What the search made of a position.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub best: Point,
    pub score: i16,
}

#[derive(Clone, Copy)]
pub struct Turn {
    pub played: Point,
    /// The stones of the opening have none.
    pub verdict: Option<Verdict>,
}

impl Turn {
    pub fn score(self) -> Option<Score> {
        self.verdict.map(|verdict| verdict.score.into())
    }

    fn parse(word: &str) -> Option<Turn> {
        let mut parts = word.split(',');
        let played = parts.next()?.parse().ok()?;
        let verdict = match parts.next().zip(parts.next()) {
            Some((best, score)) => {
                Some(Verdict { best: best.parse().ok()?, score: score.parse().ok()? })
            }
            None => None,
        };
        Some(Turn { played, verdict })
    }
}

pub struct Game {
    pub rules: Rules,
    pub turns: Vec<Turn>,
}

impl Game {
    pub fn parse(line: &str) -> Option<Game> {
        let mut words = line.split(' ');
        let rules = words.next()?.parse().ok()?;
        Some(Game { rules, turns: words.map(Turn::parse).collect::<Option<_>>()? })
    }

    /// Whether the board was full, or the game too long, before a win was in sight.
    pub fn is_drawn(&self) -> bool {
        !self.turns.last().and_then(|turn| turn.score()).is_some_and(is_decided)
    }

    /// How many positions were searched.
    pub fn positions(&self) -> usize {
        self.turns.iter().filter(|turn| turn.verdict.is_some()).count()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rules)?;
        for turn in &self.turns {
            write!(f, " {}", turn.played)?;
            if let Some(Verdict { best, score }) = turn.verdict {
                write!(f, ",{best},{score}")?;
            }
        }
        Ok(())
    }
}
