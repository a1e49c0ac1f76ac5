//! Where a certificate goes.

use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind};
use inarow_proof::Certificate;
use std::io::{self, Write};

/// Finding the duplicates among the steps may take one part in this many of the memory.
const DUPLICATE_PARTS: usize = 2;

pub enum Output<'a> {
    Nowhere,
    /// Into the solution, unless it outgrows the memory.
    Text,
    Stream(&'a mut dyn Write),
}

impl Output<'_> {
    pub(crate) fn is_wanted(&self) -> bool {
        !matches!(self, Output::Nowhere)
    }

    /// Returns the text, if that is what was asked for.
    pub(crate) fn write(
        self,
        certificate: &Certificate,
        bytes: usize,
    ) -> Result<Option<String>, Error> {
        match self {
            Output::Nowhere => Ok(None),
            Output::Text => {
                let mut text = Bounded { text: Vec::new(), most_bytes: bytes };
                let written = certificate.write(&mut text, bytes / DUPLICATE_PARTS);
                Ok(written.ok().and_then(|()| String::from_utf8(text.text).ok()))
            }
            Output::Stream(out) => match certificate.write(out, bytes / DUPLICATE_PARTS) {
                Ok(()) => Ok(None),
                Err(error) => Err(Error::new(ErrorKind::Io, error.to_string())),
            },
        }
    }
}

struct Bounded {
    text: Vec<u8>,
    most_bytes: usize,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.text.len() + bytes.len() > self.most_bytes {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
