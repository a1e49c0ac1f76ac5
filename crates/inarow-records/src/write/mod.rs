//! Records written out again, in the formats that `convert` offers.

mod json;
mod plain;
mod renlib;
mod sgf;

pub use renlib::Library;

use crate::options::Format;
use crate::protocol::choices;
use crate::record::Record;
use crate::record::extras::Extra;
use inarow_game::Error;
use inarow_game::prelude::*;

impl Record {
    /// Appends the record as JSON, text, PSQ, SGF or a [`Library`], or says why `format` cannot hold it. Illegal
    /// moves are written as they are, and an assumed rule is not written. Only SGF holds the whole
    /// [tree](Record::tree): see [`Record::left_out`].
    ///
    /// The output is UTF-8, except that SGF from an SGF file keeps the encoding of that file.
    pub fn write(&self, format: Format, out: &mut Vec<u8>) -> Result<(), Error> {
        if format == Format::Sgf {
            let start = out.len();
            return sgf::write(&*self.whole_tree()?, out).inspect_err(|_| out.truncate(start));
        } else if format == Format::RenLib {
            let mut library = Library::default();
            return library.add(self).map(|()| library.write(None, out));
        }
        self.error.clone().map_or(Ok(()), Err)?;
        match format {
            Format::Json => json::write(self, out),
            Format::Text => out.extend(plain::text(self)?.bytes()),
            Format::Psq => out.extend(plain::psq(self)?.bytes()),
            _ => {
                return Err(Error::limit(
                    "records can be written as json, text, psq, sgf or renlib",
                ));
            }
        }
        Ok(())
    }

    /// What the record has and [`Record::write`] leaves out of `format`, in words for the user, such
    /// as `variations`. Text and RenLib never hold the rule either.
    pub fn left_out(&self, format: Format) -> Vec<&'static str> {
        let (is_library, has) = (format == Format::RenLib, |extra| self.extras.has(extra));
        let lacks_tree = format != Format::Sgf && !is_library;
        let only_moves = format == Format::Text || is_library;
        let tags = if only_moves || format == Format::Psq { self.tags() } else { Vec::new() };
        let is_player = |(name, _): &(String, String)| name == "black" || name == "white";
        let is_opening = |(name, _): &(String, String)| choices::TAGS.contains(&name.as_str());
        let loses_marks = || self.shared_tree().is_ok_and(|tree| renlib::loses_marks(&tree));
        let losses = [
            ("variations", lacks_tree && has(Extra::Variations)),
            ("comments", lacks_tree && has(Extra::Comments)),
            ("marks and labels", lacks_tree && has(Extra::Markup)),
            ("marks but crosses on moves", is_library && loses_marks()),
            ("other SGF properties", format != Format::Sgf && has(Extra::Properties)),
            ("move times", has(Extra::Times)),
            ("unknown keys and columns", has(Extra::Fields)),
            ("ids", format != Format::Json && self.id().is_some()),
            ("players' names", only_moves && tags.iter().any(is_player)),
            ("opening protocols", only_moves && tags.iter().any(is_opening)),
            ("tags", !tags.iter().all(|tag| is_player(tag) || is_opening(tag))),
            ("recorded results", only_moves && self.recorded.is_some()),
        ];
        losses.into_iter().filter_map(|(what, is_lost)| is_lost.then_some(what)).collect()
    }
}
