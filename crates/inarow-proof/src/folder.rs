//! A proof in parts: its files, and when one fits where another names it.

use crate::format::Claim;
use crate::needs::Need;
use crate::parse;
use crate::proof::{Proof, invalid};
use crate::write::Certificate;
use flate2::Compression;
use flate2::write::GzEncoder;
use inarow_base::budget::Budget;
use inarow_base::platform::draft_for;
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Position};
use std::fs::File;
use std::io;
use std::path::Path;

/// The file with which a proof in parts begins.
pub const TOP: &str = "top.proof";

/// Reads a file of `folder`, whose `name` is that of a part or of the top.
pub(crate) fn read(folder: &Path, name: &str, budget: &Budget) -> Result<Proof, Error> {
    let path = folder.join(name);
    let failure = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => invalid("it is missing"),
        _ => Error::new(ErrorKind::Io, error.to_string()),
    };
    // A link could lead out of the folder, and a pipe could make the check hang.
    if !path.symlink_metadata().map_err(failure)?.is_file() {
        return Err(invalid("it is not a plain file"));
    }
    parse::read(File::open(&path).map_err(failure)?, budget)
}

/// Writes a file of `folder`, which is whole and on the disk when this returns. The top is plain text, and
/// replaces an earlier one. A part is compressed, and never changes, as other parts may rely on its needs.
pub fn write_file(
    folder: &Path,
    name: &str,
    certificate: &Certificate,
    bytes: usize,
) -> Result<(), Error> {
    let path = folder.join(name);
    let write = || -> io::Result<()> {
        let (mut file, draft) = draft_for(&path)?;
        if name == TOP {
            certificate.write(&mut file, bytes)?;
            file.sync_all()?;
            return Ok(draft.persist(&path)?);
        }
        let mut packer = GzEncoder::new(file, Compression::default());
        certificate.write(&mut packer, bytes)?;
        packer.finish()?.sync_all()?;
        match draft.persist_noclobber(&path) {
            Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            placed => Ok(placed?),
        }
    };
    write().map_err(|error| {
        Error::new(ErrorKind::Io, format!("cannot write {}: {error}", path.display()))
    })
}

/// The claim by which a part about `position` meets `need`.
pub(crate) fn fit(need: &Need, position: &Position, claims: &[Claim]) -> Result<Claim, Error> {
    if need.position != *position {
        return Err(invalid("it is for another position"));
    }
    let serves = |claim: &&Claim| claim.prover() == need.prover && (claim.wins || !need.wins);
    claims.iter().find(serves).copied().ok_or_else(|| {
        invalid(match need.wins {
            true => format!("it does not claim that {} wins", need.prover),
            false => format!("it does not claim that {} is stopped", need.prover.other()),
        })
    })
}

/// Fails unless a part about `position` may have this `need`. The rule leaves no way to a circle.
pub(crate) fn check_progress(position: &Position, need: &Need) -> Result<(), Error> {
    if need.position.empty_count() >= position.empty_count() {
        return Err(invalid(format!("it names the part {} before a stone is played", need.name)));
    }
    Ok(())
}
