//! Keeps a program from reading what it is writing, which would not end until the disk is full.

use same_file::Handle;
use std::path::Path;

/// The regular files that standard output and standard error go to.
#[derive(Default)]
pub(super) struct OwnOutput(Vec<Handle>);

impl OwnOutput {
    pub fn find() -> OwnOutput {
        let is_file =
            |handle: &Handle| handle.as_file().metadata().is_ok_and(|data| data.is_file());
        OwnOutput(
            [Handle::stdout(), Handle::stderr()].into_iter().flatten().filter(is_file).collect(),
        )
    }

    /// `path` must be a regular file, as opening a pipe would wait.
    pub fn is_file(&self, path: &Path) -> bool {
        !self.0.is_empty() && Handle::from_path(path).is_ok_and(|file| self.0.contains(&file))
    }

    pub fn is_stdin(&self) -> bool {
        Handle::stdin().is_ok_and(|stdin| self.0.contains(&stdin))
    }
}
