//! Which game a file is read as. That is `judge`'s choice, wherever `judge` makes one.

use anyhow::Context;
use inarow::{Input, Outcome, ReadOptions, Reader, Record, Rules};
use std::cmp::Reverse;

/// So many records of the input decide.
const SAMPLE: usize = 50;
/// For moves that fit neither tic-tac-toe nor the board on show.
const LAST_RESORT: &str = "freestyle";
/// One of these is taken only if more games are valid, and more end on the board.
const OTHER_GAMES: [&str; 3] = ["connect6", "freestyle:19", "connect4"];
/// No file states this game.
const PROBE: &str = "31,29,7";

pub struct Reading {
    pub options: ReadOptions,
    /// The game that was guessed for records that state none.
    guess: Option<Rules>,
}

/// How well some records fit the game that they were read as.
struct Fit {
    valid: usize,
    ended: usize,
}

impl Fit {
    fn of(records: &[Record]) -> Fit {
        let positions = records.iter().filter_map(|record| record.position().ok());
        let outcomes: Vec<Outcome> = positions.map(|last| last.outcome()).collect();
        let ended = outcomes.iter().filter(|&&outcome| outcome != Outcome::Pending).count();
        Fit { valid: outcomes.len(), ended }
    }
}

impl Reading {
    /// For an input that states its game.
    pub fn stated() -> Reading {
        Reading { options: ReadOptions::default(), guess: None }
    }

    /// `board` is the game on show. Moves that are pasted are meant for it.
    pub fn of(
        inputs: &[Input],
        mut options: ReadOptions,
        board: Rules,
        is_pasted: bool,
    ) -> anyhow::Result<Reading> {
        let sample = |game: Option<Rules>, count: usize| -> Vec<Record> {
            let mut options = options;
            options.game = game;
            Reader::new(inputs.into(), options).flatten().take(count).collect()
        };
        let probe: Rules = PROBE.parse()?;
        let states_nothing = || {
            sample(None, 1).iter().all(|record| record.rules() == Rules::default())
                && sample(Some(probe), 1).iter().all(|record| record.rules() == probe)
        };
        if options.game.is_some() || !states_nothing() {
            return Ok(Reading { options, guess: None });
        }

        let mut candidates = [Rules::default(), board, LAST_RESORT.parse()?];
        if is_pasted {
            candidates.swap(0, 1);
        }
        let fit = |game: Rules| Fit::of(&sample(Some(game), SAMPLE));
        let fits = candidates.into_iter().map(|game| (game, fit(game)));
        let (mut game, mut best) =
            fits.min_by_key(|(_, fit)| Reverse(fit.valid)).context("there is no game to try")?;
        for other in OTHER_GAMES {
            let other = other.parse()?;
            let fit = fit(other);
            if fit.valid > best.valid && fit.ended > best.ended {
                (game, best) = (other, fit);
            }
        }
        // With no game named, tic-tac-toe does not spread to the records of other formats.
        options.game = Some(game).filter(|&game| game != Rules::default());
        Ok(Reading { options, guess: Some(game).filter(|&game| !is_pasted || game != board) })
    }

    /// Whether nobody has stated the rule of `record`.
    pub fn assumes(&self, record: &Record) -> bool {
        let name = |rules: Rules| rules.to_string().split(':').next().map(String::from);
        record.rule_is_assumed() || self.guess.is_some_and(|it| name(it) == name(record.rules()))
    }

    /// Whether `record` would state a rule that was only guessed.
    pub fn guesses(&self, record: &Record) -> bool {
        !record.rule_is_assumed() && self.assumes(record)
    }
}
