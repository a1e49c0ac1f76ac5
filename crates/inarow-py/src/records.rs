//! Records: reading, writing and exploring them.

use crate::errors::{advice, explained, parse, raise, rules};
use crate::game::{Game, Pair, game_json, moves};
use crate::shared::Shared;
use inarow::{Encoding, Exploration, Format, NoticeKind, ReadOptions, json};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A record whole, with its tree.
#[pyclass(frozen)]
pub struct Record(pub inarow::Record);

/// The fields of Python's `Record`.
#[derive(IntoPyObject)]
struct Fields {
    game: String,
    moves: Vec<Option<Pair>>,
    result: &'static str,
    reason: Option<&'static str>,
    recorded: Option<&'static str>,
    tags: Vec<(String, String)>,
    error: Option<String>,
    /// The record, if it can be replayed under its stated or assumed rule.
    json: Option<String>,
}

#[pymethods]
impl Record {
    /// From what `write` gave.
    #[new]
    fn new(text: Vec<u8>, format: &str) -> PyResult<Record> {
        let mut options = ReadOptions::default();
        options.format = parse(Some(format))?;
        let record = inarow::Reader::from_bytes(text, options).next();
        Ok(Record(record.ok_or_else(|| PyValueError::new_err("the text holds no record"))??))
    }

    #[staticmethod]
    fn of(game: Game) -> Record {
        Record((&game.0).into())
    }

    #[getter]
    fn source(&self) -> &str {
        self.0.source()
    }

    #[getter]
    fn index(&self) -> u64 {
        self.0.index()
    }

    #[getter]
    fn line(&self) -> u64 {
        self.0.line()
    }

    /// As JSON.
    #[getter]
    fn id(&self) -> Option<&str> {
        self.0.id()
    }

    fn fields(&self) -> Fields {
        let record = &self.0;
        let (rules, result, reason, error) = match record.position() {
            Ok(last) => {
                (last.rules(), last.outcome().as_str(), last.reason().map(|it| it.as_str()), None)
            }
            Err(error) => {
                (record.rules(), "Invalid", Some(error.kind().as_str()), Some(explained(&error)))
            }
        };
        Fields {
            game: rules.to_string(),
            moves: moves(record.moves()),
            result,
            reason,
            recorded: record.recorded().map(|recorded| recorded.as_str()),
            tags: record.tags(),
            error,
            json: record.game().ok().map(|game| game_json(&game)),
        }
    }

    /// The spec of its game. An invalid record is an error.
    fn valid_game(&self) -> PyResult<String> {
        Ok(self.0.position().map_err(raise)?.rules().to_string())
    }

    /// The text, and what the format leaves out.
    fn write(&self, format: &str) -> PyResult<(Vec<u8>, Vec<&'static str>)> {
        let (format, mut text): (Format, _) = (format.parse().map_err(raise)?, Vec::new());
        self.0.write(format, &mut text).map_err(raise)?;
        Ok((text, self.left_out(format)))
    }
}

impl Record {
    fn left_out(&self, format: Format) -> Vec<&'static str> {
        let mut left_out = self.0.left_out(format);
        match format {
            Format::Text if self.0.rules() != Default::default() => {
                left_out.push("the rule and size");
            }
            Format::RenLib if !self.0.rule_is_assumed() => left_out.push("the rule"),
            _ => {}
        }
        left_out
    }
}

/// A RenLib file, which merges all its records into one tree.
#[pyclass]
pub struct Library {
    library: inarow::Library,
    encoding: Option<Encoding>,
}

#[pymethods]
impl Library {
    #[new]
    fn new(encoding: Option<&str>) -> PyResult<Library> {
        Ok(Library { library: Default::default(), encoding: parse(encoding)? })
    }

    /// Returns what the format leaves out.
    fn add(&mut self, record: &Record) -> PyResult<Vec<&'static str>> {
        self.library.add(&record.0).map_err(raise)?;
        Ok(record.left_out(Format::RenLib))
    }

    fn write(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.library.write(self.encoding, &mut file);
        file
    }
}

/// Its message, and its source if it tells of text that no record holds.
type Notice = (String, Option<String>);

#[pyclass(frozen)]
pub struct Reader(Shared<inarow::Reader>);

#[pymethods]
impl Reader {
    #[new]
    fn new(
        path: std::path::PathBuf,
        game: Option<&str>,
        force_game: Option<&str>,
        format: Option<&str>,
        encoding: Option<&str>,
        flags: (bool, bool),
        protocol: Option<&str>,
    ) -> PyResult<Reader> {
        let mut options = ReadOptions::default();
        (options.game, options.force_game, options.format) =
            (game.map(rules).transpose()?, force_game.map(rules).transpose()?, parse(format)?);
        options.encoding = parse(encoding)?;
        options.protocol = parse(protocol)?;
        (options.variations, options.zero_based) = flags;
        Ok(Reader(Shared::new(inarow::Reader::open(path, options))))
    }

    /// The next record, and the notices before it.
    fn next(&self, py: Python) -> PyResult<(Option<Record>, Vec<Notice>)> {
        py.detach(|| {
            let mut reader = self.0.lock()?;
            let record = reader.next().transpose()?.map(Record);
            let told = |notice: inarow::Notice| {
                let message = format!("{notice}{}", advice(notice.hint));
                (message, (notice.kind == NoticeKind::PassedOver).then_some(notice.source))
            };
            Ok((record, reader.take_notices().into_iter().map(told).collect()))
        })
    }
}

/// Gathers the games that reach a position.
#[pyclass]
pub struct Explorer {
    explorer: inarow::Explorer,
    matches: Vec<inarow::Match>,
}

#[pymethods]
impl Explorer {
    #[new]
    fn new(game: Game) -> Explorer {
        Explorer { explorer: inarow::Explorer::new(game.0.position()), matches: Vec::new() }
    }

    /// Says whether the record is a game on the position's board. An invalid one is an error.
    fn add(&mut self, record: &Record, source: String, index: u64) -> PyResult<bool> {
        let outcome = record.0.position().map_err(raise)?.outcome();
        if let Some(mut found) = self.explorer.find(&record.0, outcome) {
            (found.source, found.index) = (source, index);
            self.matches.push(found);
        }
        Ok(self.explorer.covers(record.0.rules()))
    }

    /// As JSON.
    fn finish(&mut self) -> Vec<u8> {
        let mut line = Vec::new();
        json::write_line(&mut line, &self.matches.drain(..).collect::<Exploration>());
        line
    }
}
