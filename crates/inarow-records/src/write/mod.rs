//! Records written out again, in the formats that `convert` offers.

mod json;
mod plain;
mod sgf;

use crate::options::Format;
use crate::record::Record;
use crate::record::extras::Extra;
use inarow_game::Error;
use inarow_game::prelude::*;

impl Record {
    /// Appends the record as JSON, text, PSQ or SGF, or says why `format` cannot hold it. Illegal
    /// moves are written as they are, and an assumed rule is not written. Only SGF holds the whole
    /// [tree](Record::tree): see [`Record::left_out`].
    ///
    /// The output is UTF-8, except that SGF from an SGF file keeps the encoding of that file.
    pub fn write(&self, format: Format, out: &mut Vec<u8>) -> Result<(), Error> {
        if format == Format::Sgf {
            let start = out.len();
            return sgf::write(&*self.shared_tree()?, out).inspect_err(|_| out.truncate(start));
        }
        self.error.clone().map_or(Ok(()), Err)?;
        match format {
            Format::Json => json::write(self, out),
            Format::Text => out.extend(plain::text(self)?.bytes()),
            Format::Psq => out.extend(plain::psq(self)?.bytes()),
            _ => return Err(Error::limit("records can be written as json, text, psq or sgf")),
        }
        Ok(())
    }

    /// What the record has and [`Record::write`] leaves out of `format`, in words for the user, such
    /// as `variations`. Text never holds the rule either.
    pub fn left_out(&self, format: Format) -> Vec<&'static str> {
        let lacks_tree = |extra| format != Format::Sgf && self.extras.has(extra);
        let is_text = format == Format::Text;
        let tags = if is_text || format == Format::Psq { self.tags() } else { Vec::new() };
        let is_player = |(name, _): &(String, String)| name == "black" || name == "white";
        let losses = [
            ("variations", lacks_tree(Extra::Variations)),
            ("comments", lacks_tree(Extra::Comments)),
            ("marks and labels", lacks_tree(Extra::Markup)),
            ("other SGF properties", lacks_tree(Extra::Properties)),
            ("move times", self.extras.has(Extra::Times)),
            ("unknown keys and columns", self.extras.has(Extra::Fields)),
            ("ids", format != Format::Json && self.id().is_some()),
            ("players' names", is_text && tags.iter().any(is_player)),
            ("tags", !tags.iter().all(is_player)),
            ("recorded results", is_text && self.recorded.is_some()),
        ];
        losses.into_iter().filter_map(|(what, is_lost)| is_lost.then_some(what)).collect()
    }
}
