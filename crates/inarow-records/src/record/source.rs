//! Where a record comes from.

/// One file, or one entry of an archive.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    /// Whether it was found in a folder or an archive, and not named.
    pub found: bool,
}
