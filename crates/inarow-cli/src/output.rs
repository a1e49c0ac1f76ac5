//! Files that are written whole or not at all: a draft beside the file is renamed over it.

use crate::status::Status;
use anyhow::{Context, ensure};
use flate2::{Compression, write::GzEncoder};
use inarow_base::platform::{TempPath, draft_for};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Linux's own limit.
const MOST_LINKS: usize = 40;

/// The drafts being written. Dropping one deletes its file.
static DRAFTS: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<TempPath>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process, and leaves no draft behind.
pub(crate) fn abandon_and_exit(status: Status) -> ! {
    let mut drafts = drafts();
    drafts.clear();
    std::process::exit(status as i32)
}

/// Names one of [`DRAFTS`], which is deleted with it.
struct Draft(PathBuf);

impl Draft {
    fn begin(target: &Path) -> io::Result<(File, Draft)> {
        // Held from before the file exists, so that `abandon_and_exit` cannot miss it.
        let mut drafts = drafts();
        let (file, path) = draft_for(target)?;
        let draft = Draft(path.to_path_buf());
        drafts.push(path);
        Ok((file, draft))
    }

    fn take(&self, drafts: &mut Vec<TempPath>) -> Option<TempPath> {
        drafts.extract_if(.., |path| **path == *self.0).next()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.take(&mut drafts());
    }
}

/// Fails now if a [`WholeFile`] would not be able to create `path`.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    ensure!(path.as_os_str() != "-", "standard output holds the results: name a file instead of -");
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!is_folder, "cannot write {}: it is a folder", path.display());
    if is_special(path) {
        return Ok(());
    }
    let begun = link_target(path).and_then(|target| Draft::begin(&target));
    begun.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file as [`WholeFile`] does.
pub fn write_whole(path: &Path, content: &[u8]) -> anyhow::Result<()> {
    let mut file = WholeFile::new(path);
    file.write_all(content)?;
    Ok(file.finish()?)
}

/// A file that is begun at the first write, and takes its place only when it is finished. It is
/// compressed if its name ends in `.gz`. A symbolic link is followed, and a file that is replaced keeps
/// its permissions. Its errors name it.
pub struct WholeFile<'a> {
    path: &'a Path,
    sink: Option<Sink>,
    draft: Option<Draft>,
}

enum Sink {
    Plain(File),
    Packed(Box<GzEncoder<File>>),
}

impl<'a> WholeFile<'a> {
    pub fn new(path: &'a Path) -> WholeFile<'a> {
        WholeFile { path, sink: None, draft: None }
    }

    pub fn is_empty(&self) -> bool {
        self.sink.is_none()
    }

    pub fn finish(mut self) -> io::Result<()> {
        let finished = self.sink.take().map_or_else(|| self.begin(), Ok).and_then(|sink| {
            if let Sink::Packed(packer) = sink {
                packer.finish()?;
            }
            let mut drafts = drafts();
            match self.draft.as_ref().and_then(|draft| draft.take(&mut drafts)) {
                Some(draft) => Ok(draft.persist(link_target(self.path)?)?),
                None => Ok(()),
            }
        });
        finished.map_err(|error| self.named(&error))
    }

    fn begin(&mut self) -> io::Result<Sink> {
        if is_special(self.path) {
            return File::create(self.path).map(Sink::Plain);
        }
        let (file, draft) = Draft::begin(&link_target(self.path)?)?;
        self.draft = Some(draft);

        let is_packed =
            self.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        Ok(if is_packed {
            Sink::Packed(Box::new(GzEncoder::new(file, Compression::default())))
        } else {
            Sink::Plain(file)
        })
    }

    fn write_unnamed(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sink = self.sink.take().map_or_else(|| self.begin(), Ok)?;
        match self.sink.insert(sink) {
            Sink::Plain(file) => file.write(bytes),
            Sink::Packed(packer) => packer.write(bytes),
        }
    }

    fn named(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))
    }
}

impl Write for WholeFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_unnamed(bytes).map_err(|error| self.named(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A device or pipe, which must be written in place.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| !data.is_file())
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    let place = |path| {
        let target = link_target(path).ok()?;
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    };
    place(one).is_some_and(|found| Some(found) == place(other))
}

/// The file that `path` leads to, which need not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
