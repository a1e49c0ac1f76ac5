//! Files, folders, archives and pipes as one sequence of text chunks.

use super::chunk::{Chunk, Piece};
use super::own_output::OwnOutput;
use super::sniff;
use crate::formats::cursor::Context;
use crate::formats::{self, detect, lines, renlib};
use crate::notice::{Notice, NoticeKind};
use crate::options::{Format, ReadOptions};
use crate::record::source::Source;
use crate::record::{RECORD_LIMIT, too_large};
use inarow_base::decode;
use inarow_game::Error;
use inarow_game::prelude::*;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

/// Small enough to stay in a core's cache while it is judged.
const CHUNK: usize = 128 << 10;
/// How many layers of `.gz` and `.zip` are unpacked.
const MOST_LAYERS: u32 = 3;
/// A zip file is read from its end, so one that arrives through a pipe must fit in memory.
const PIPED_ZIP_LIMIT: u64 = 256 << 20;

/// Something to read records from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file, a `.gz` or `.zip` file, or a folder, which is read recursively in sorted order.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// The content of a file.
    Bytes(Vec<u8>),
    /// What somebody typed as one argument. It has no title, and holds at least the empty game.
    Argument {
        /// The source that its records name.
        name: String,
        /// The games.
        text: String,
    },
}

/// Bytes read from disk, and bytes to read.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub done: AtomicU64,
    pub total: AtomicU64,
}

/// The pieces of some inputs, read and unpacked a little ahead on a thread of their own.
pub(crate) struct Inputs {
    pieces: Box<dyn Iterator<Item = Piece> + Send>,
    pub progress: Arc<Progress>,
}

impl Inputs {
    pub fn open(inputs: Vec<Input>, options: ReadOptions) -> Inputs {
        let progress = Arc::new(Progress::default());
        if let [Input::Argument { .. }] = inputs[..] {
            let mut pieces = Vec::new();
            let mut send = |piece| {
                pieces.push(piece);
                Ok(())
            };
            let _ = Cutter { options, send: &mut send, progress: &progress }.inputs(inputs);
            return Inputs { pieces: Box::new(pieces.into_iter()), progress };
        }
        let (sender, receiver) = mpsc::sync_channel(8);
        let shared = Arc::clone(&progress);
        std::thread::spawn(move || {
            let mut send = |piece| sender.send(piece).map_err(|_| Gone);
            let _ = Cutter { options, send: &mut send, progress: &shared }.inputs(inputs);
        });
        Inputs { pieces: Box::new(receiver.into_iter()), progress }
    }
}

impl Iterator for Inputs {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        self.pieces.next()
    }
}

/// Nobody wants more pieces.
struct Gone;

enum Listed {
    Named(Input),
    /// A file in a folder, which is read only to its present length: a pipe of the user's may be
    /// adding our output to it.
    Found {
        path: PathBuf,
        length: u64,
    },
    Unread(Piece),
}

fn also_output(path: &Path, is_found: bool) -> Listed {
    let message = "the output goes to this file";
    if !is_found {
        return Listed::Unread(unreadable(path, &io::Error::other(message)));
    }
    Listed::Unread(Piece::Notice(Notice {
        kind: NoticeKind::PassedOver,
        source: path.display().to_string(),
        line: 1,
        message: format!("not read, as {message}"),
        hint: None,
    }))
}

struct Cutter<'a> {
    options: ReadOptions,
    send: &'a mut dyn FnMut(Piece) -> Result<(), Gone>,
    progress: &'a Progress,
}

impl Cutter<'_> {
    fn inputs(&mut self, inputs: Vec<Input>) -> Result<(), Gone> {
        let own_output =
            if self.options.spares_output { OwnOutput::find() } else { OwnOutput::default() };
        // Everything is listed before anything is read, and so before any output is written.
        let mut listed = Vec::new();
        for input in inputs {
            match input {
                Input::Path(path) => self.list(&path, &own_output, &mut listed),
                Input::Stdin if own_output.is_stdin() => {
                    listed.push(also_output(Path::new("-"), false))
                }
                named => listed.push(Listed::Named(named)),
            }
        }
        for entry in listed {
            let unnamed = Source::new("-".into(), false);
            match entry {
                Listed::Unread(piece) => (self.send)(piece)?,
                Listed::Found { path, length } => self.file(&path, Some(length))?,
                Listed::Named(Input::Path(path)) => self.file(&path, None)?,
                Listed::Named(Input::Stdin) => self.unpack(unnamed, &mut io::stdin().lock(), 0)?,
                Listed::Named(Input::Bytes(bytes)) => self.unpack(unnamed, &mut &bytes[..], 0)?,
                Listed::Named(Input::Argument { name, text }) => self.argument(name, text)?,
            }
        }
        Ok(())
    }

    /// Lists a file, or the files under a folder.
    fn list(&self, root: &Path, own_output: &OwnOutput, listed: &mut Vec<Listed>) {
        let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_visible) {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    listed.extend(
                        error
                            .into_io_error()
                            .map(|error| Listed::Unread(unreadable(&path, &error))),
                    );
                    continue;
                }
            };
            let is_regular = entry.file_type().is_file();
            let is_found = entry.depth() > 0;
            let length = entry.metadata().map_or(0, |data| data.len());
            self.progress.total.fetch_add(length, Relaxed);
            listed.push(if is_regular && own_output.is_file(entry.path()) {
                also_output(entry.path(), is_found)
            } else if !is_found {
                Listed::Named(Input::Path(entry.into_path()))
            } else if is_regular {
                Listed::Found { path: entry.into_path(), length }
            } else {
                // A pipe or device is read only if it is named: it may never end.
                Listed::Unread(Piece::Skipped)
            });
        }
    }

    fn argument(&mut self, name: String, text: String) -> Result<(), Gone> {
        let (text, format) = match text.trim().is_empty() {
            true => (b"[]".to_vec(), Some(Format::Json)),
            false => (
                text.clone().into_bytes(),
                self.options.format.or_else(|| detect::format(text.as_bytes())),
            ),
        };
        let source = Arc::new(Source { is_decoded: true, ..Source::new(name, false) });
        let start = Some(Context::new(format, false));
        (self.send)(Piece::Chunk(Chunk {
            source,
            start,
            last: true,
            text,
            first_line: 1,
            damage: None,
        }))
    }

    /// Reads a named file, or one that was found with this length.
    fn file(&mut self, path: &Path, found: Option<u64>) -> Result<(), Gone> {
        let source = Source::new(path.display().to_string(), found.is_some());
        match File::open(path) {
            Err(error) => (self.send)(unreadable(path, &error)),
            Ok(file) => {
                let file = Counted { file, progress: self.progress };
                match path
                    .extension()
                    .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
                {
                    true => self.zip(source, io::BufReader::new(file), 0),
                    false => self.unpack(
                        source,
                        &mut io::BufReader::new(file.take(found.unwrap_or(u64::MAX))),
                        0,
                    ),
                }
            }
        }
    }

    fn unpack(&mut self, source: Source, reader: &mut dyn Read, layers: u32) -> Result<(), Gone> {
        let (magic, mut reader) = match decode::peek(reader) {
            Ok(peeked) => peeked,
            Err(error) => return self.refuse(source, damaged(&error)),
        };
        match magic[..] {
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4] if layers == MOST_LAYERS => self.refuse(
                source,
                Error::limit(format!("archives nest more than {MOST_LAYERS} deep")),
            ),
            [0x1f, 0x8b, ..] => {
                self.unpack(source, &mut flate2::read::MultiGzDecoder::new(reader), layers + 1)
            }
            // Office documents are zip files too.
            [b'P', b'K', 3, 4]
                if source.found && !source.name.to_ascii_lowercase().ends_with(".zip") =>
            {
                (self.send)(Piece::Skipped)
            }
            [b'P', b'K', 3, 4] => {
                let mut bytes = Vec::new();
                match (&mut reader).take(PIPED_ZIP_LIMIT + 1).read_to_end(&mut bytes) {
                    Err(error) => self.refuse(source, damaged(&error)),
                    Ok(length) if length as u64 > PIPED_ZIP_LIMIT => self.refuse(
                        source,
                        Error::limit("a zip archive over 256 MiB must be a .zip file of its own"),
                    ),
                    Ok(_) => self.zip(source, io::Cursor::new(bytes), layers),
                }
            }
            _ if renlib::claims(&magic, &source, self.options.format) => {
                self.library(source, &mut reader)
            }
            // A linker's library, whose name also ends in `.lib`.
            [b'!', b'<', b'a', b'r'] if !source.found => self
                .refuse(source, Error::syntax("this is a library of program code, not of games")),
            _ if source.found
                && (magic == b"!<ar" || self.options.format == Some(Format::RenLib)) =>
            {
                (self.send)(Piece::Skipped)
            }
            _ => match decode::utf8_reader(reader, self.options.named_encoding()) {
                Ok(mut text) => {
                    self.cut(Source { is_decoded: text.is_decoded, ..source }, &mut text.reader)
                }
                Err(error) => self.refuse(source, damaged(&error)),
            },
        }
    }

    /// Sends a RenLib file as one chunk. It is no text, so it is not decoded.
    fn library(&mut self, source: Source, reader: &mut dyn Read) -> Result<(), Gone> {
        let mut text = Vec::new();
        match reader.take(RECORD_LIMIT as u64 + 1).read_to_end(&mut text) {
            Err(error) => self.refuse(source, damaged(&error)),
            Ok(length) if length > RECORD_LIMIT => self.refuse(source, too_large(RECORD_LIMIT)),
            Ok(_) => (self.send)(Piece::Chunk(Chunk {
                source: Arc::new(source),
                start: Some(Context::new(Some(Format::RenLib), false)),
                last: true,
                text,
                first_line: 1,
                damage: None,
            })),
        }
    }

    fn zip(&mut self, source: Source, reader: impl Read + Seek, layers: u32) -> Result<(), Gone> {
        let mut archive = match zip::ZipArchive::new(reader) {
            Ok(archive) => archive,
            Err(error) => return self.refuse(source, damaged(&error)),
        };
        let mut names: Vec<String> =
            archive.file_names().filter(|name| !name.ends_with('/')).map(String::from).collect();
        names.sort_by(|a, b| a.split('/').cmp(b.split('/')));
        for name in names {
            let inner = Source::new(format!("{}/{name}", source.name), true);
            match archive.by_name(&name) {
                _ if name.split('/').any(|part| is_hidden(part) || part == "__MACOSX") => {}
                Ok(mut entry) => self.unpack(inner, &mut entry, layers + 1)?,
                Err(error) => self.refuse(inner, damaged(&error))?,
            }
        }
        Ok(())
    }

    /// Sends a source that is one invalid record.
    fn refuse(&mut self, source: Source, error: Error) -> Result<(), Gone> {
        let (source, start) = (Arc::new(source), Some(Context::new(None, false)));
        (self.send)(Piece::Chunk(Chunk {
            source,
            start,
            last: true,
            text: Vec::new(),
            first_line: 1,
            damage: Some(error),
        }))
    }

    fn cut(&mut self, source: Source, reader: &mut dyn Read) -> Result<(), Gone> {
        let mut filler = Filler { reader, ended: false, damage: None, block: 8 << 10 };
        let mut text = Vec::new();
        while !filler.ended && text.len() < 8 << 10 && !lines::starts_with_a_game(&text) {
            filler.fill(&mut text);
        }
        let carriage_returns_only = !text.contains(&b'\n') && text.contains(&b'\r');
        let mend_line_ends = |text: &mut [u8]| {
            if carriage_returns_only {
                text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
            }
        };
        mend_line_ends(&mut text);
        if source.found
            && filler.damage.is_none()
            && !sniff::holds_games(&source.name, &text, filler.ended, &self.options)
        {
            return (self.send)(Piece::Skipped);
        } else if sniff::is_binary(&text) {
            return self.refuse(
                source,
                Error::syntax("this is binary data, not a game record in UTF-8 or UTF-16"),
            );
        }
        let context = Context::new(self.options.format.or_else(|| detect::format(&text)), true);
        let (source, mut start, mut first_line) = (Arc::new(source), Some(context.clone()), 1);
        loop {
            let end = if filler.ended {
                text.len()
            } else {
                formats::likely_end(context.format, &text, &self.options)
            };
            let rest = text.split_off(end);
            let lines = memchr::memchr_iter(b'\n', &text).count() as u64;
            let (source, start, damage) = (Arc::clone(&source), start.take(), filler.damage.take());
            (self.send)(Piece::Chunk(Chunk {
                source,
                start,
                last: filler.ended,
                text,
                first_line,
                damage,
            }))?;
            if filler.ended {
                return Ok(());
            }
            (text, first_line) = (rest, first_line + lines);
            filler.fill(&mut text);
            mend_line_ends(&mut text);
        }
    }
}

struct Filler<'a> {
    reader: &'a mut dyn Read,
    ended: bool,
    damage: Option<Error>,
    /// Grows up to `CHUNK`, so that a small file costs little.
    block: usize,
}

impl Filler<'_> {
    /// Appends what one read gives: waiting for more would stall a live pipe.
    fn fill(&mut self, text: &mut Vec<u8>) {
        let before = text.len();
        text.resize(before + self.block, 0);
        let read = self.reader.read(&mut text[before..]);
        text.truncate(before + *read.as_ref().unwrap_or(&0));
        match read {
            Ok(0) => self.ended = true,
            Ok(length) => self.block = self.block.max(2 * length).min(CHUNK),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.ended, self.damage) = (true, Some(damaged(&error))),
        }
    }
}

struct Counted<'a> {
    file: File,
    progress: &'a Progress,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.progress.done.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}

impl Seek for Counted<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && !matches!(name, "." | "..")
}

fn is_visible(entry: &walkdir::DirEntry) -> bool {
    entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())
}

fn unreadable(path: &Path, error: &io::Error) -> Piece {
    Piece::Unreadable(io::Error::new(
        error.kind(),
        format!("cannot read {}: {error}", path.display()),
    ))
}

fn damaged(error: &dyn std::fmt::Display) -> Error {
    Error::syntax(format!("the file is damaged or cut off: {error}"))
}
