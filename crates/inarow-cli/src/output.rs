//! Files that are written whole or not at all: a draft beside the file is renamed over it.

use crate::status::Status;
use anyhow::{Context, ensure};
use flate2::{Compression, write::GzEncoder};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

/// Linux's own limit.
const MOST_LINKS: usize = 40;

/// The draft being written. Dropping it deletes the file.
static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

fn draft() -> MutexGuard<'static, Option<TempPath>> {
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process, and leaves no draft behind.
pub fn abandon_and_exit(status: Status) -> ! {
    let mut draft = draft();
    *draft = None;
    std::process::exit(status as i32)
}

/// Fails now if [`write_whole`] would not be able to create `path`.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    ensure!(path.as_os_str() != "-", "standard output holds the results: name a file instead of -");
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    if is_special(path) {
        return Ok(());
    }
    let begun = link_target(path).and_then(|target| begin_draft(&target));
    *draft() = None;
    begun.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file, compressed if its name ends in `.gz`. A symbolic link is followed, and a file that
/// is replaced keeps its permissions.
pub fn write_whole(path: &Path, content: &[u8]) -> anyhow::Result<()> {
    let written = if is_special(path) { fs::write(path, content) } else { replace(path, content) };
    *draft() = None;
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = link_target(path)?;
    let mut file = begin_draft(&target)?;
    if let Ok(earlier) = target.metadata() {
        keep_owner(&file, &earlier);
        file.set_permissions(earlier.permissions())?;
    }

    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        let mut packer = GzEncoder::new(&mut file, Compression::default());
        packer.write_all(content)?;
        packer.finish()?;
    } else {
        file.write_all(content)?;
    }
    drop(file);
    draft().take().map_or(Ok(()), |draft| Ok(draft.persist(&target)?))
}

/// Only a privileged user may give a file away, so a failure is no fault.
#[cfg(unix)]
fn keep_owner(file: &File, earlier: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(earlier.uid()), Some(earlier.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

/// A device or pipe, which must be written in place.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| !data.is_file())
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

fn begin_draft(target: &Path) -> io::Result<File> {
    let folder = target.parent().unwrap_or(target);
    // Held from before the file exists, so that `abandon_and_exit` cannot miss it.
    let mut draft = draft();
    let (file, path) = tempfile::Builder::new()
        .prefix(".inarow")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    *draft = Some(path);
    Ok(file)
}
