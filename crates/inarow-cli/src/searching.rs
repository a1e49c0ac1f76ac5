//! What the searching commands share: their limits, Ctrl-C, and files that are written whole.

use anyhow::Context;
use inarow::{Limits, Watch};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
pub struct MemoryArgs {
    /// The most memory to use, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
}

impl MemoryArgs {
    pub fn mib(&self) -> usize {
        self.memory as usize
    }

    pub fn limits(&self, time: Option<Duration>, threads: usize, watch: &Arc<Watch>) -> Limits {
        let mut limits = Limits::default();
        (limits.time, limits.memory_mib, limits.threads, limits.watch) =
            (time, self.mib(), threads, Some(Arc::clone(watch)));
        limits
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds, such as 0.5 or 60")
}

/// A watch that Ctrl-C stops, so that the command can report what it knows. If it has not ended
/// soon after, it is waiting for input and has nothing to report.
pub fn watch_for_interrupt() -> Arc<Watch> {
    let watch = Arc::new(Watch::default());
    let stopped = Arc::clone(&watch);
    let _ = ctrlc::set_handler(move || {
        stopped.stop();
        std::thread::sleep(Duration::from_secs(3));
        std::process::exit(crate::status::Status::Interrupted as i32);
    });
    watch
}

/// Fails now if [`write_whole`] would not be able to create `path`.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(
        path.as_os_str() != "-",
        "standard output holds the results: name a file instead of -"
    );
    anyhow::ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    if is_special(path) { Ok(()) } else { draft(path).map(drop) }
}

/// A device or pipe, which must be written in place.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| !data.is_file())
}

fn draft(path: &Path) -> anyhow::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .map_or(PathBuf::from("."), Path::to_owned);
    let create = |path: &Path| std::fs::File::create_new(path);
    tempfile::Builder::new()
        .prefix(".inarow")
        .make_in(folder, create)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file whole or not at all, compressed if its name ends in `.gz`.
pub fn write_whole(path: &Path, content: &[u8]) -> anyhow::Result<()> {
    let write = || -> anyhow::Result<()> {
        if is_special(path) {
            return Ok(std::fs::write(path, content)?);
        }
        let mut file = draft(path)?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            let mut packer =
                flate2::write::GzEncoder::new(&mut file, flate2::Compression::default());
            packer.write_all(content)?;
            packer.finish()?;
        } else {
            file.write_all(content)?;
        }
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
