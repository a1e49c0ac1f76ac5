//! The parts of a record that could state its game or its result, and that were not used.

use compact_str::CompactString;
use inarow_base::text::quote;
use inarow_game::Hint;

/// So many are kept of one record, and so many keys are named of one file.
pub(crate) const MOST_UNUSED: usize = 100;
/// A message shows less than this of a text.
const LONGEST_TEXT: usize = 128;

/// Why a part of a record was not used, or was read in one of two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Why {
    Key,
    Column,
    Comment,
    Text,
    Unnamed,
    Rule,
    /// A number where the game is also named.
    OverruledNumber,
    RenjuNetNumber,
    /// The text is the protocol that the record states.
    Protocol,
    Result,
    SecondResult,
    LoneB,
    Seat,
    FirstPlayer,
    Score,
    Go,
    Colours,
    NoRow,
    NoLabels,
    NoSequel,
    /// The text is the whole message.
    Size,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unused {
    pub why: Why,
    pub text: CompactString,
}

impl Unused {
    pub fn new(why: Why, text: &[u8]) -> Unused {
        let kept = if why == Why::Size { text } else { &text[..text.len().min(LONGEST_TEXT)] };
        Unused { why, text: CompactString::from_utf8_lossy(kept) }
    }

    /// Each key and column is named, since any could matter. Of the rest, one of a kind will do.
    pub fn is_name(&self) -> bool {
        matches!(self.why, Why::Key | Why::Column)
    }

    pub fn quoted(&self) -> String {
        quote(self.text.as_bytes())
    }

    /// `text` is the quoted text, or those of several of this kind.
    pub fn message(&self, text: &str) -> String {
        match self.why {
            Why::Key => format!("passed over keys that we do not know: {text}"),
            Why::Column => format!("passed over columns that are unknown or repeated: {text}"),
            Why::Comment => format!("passed over comments within records, such as {text}"),
            Why::Text => format!("passed over text within records, such as {text}"),
            Why::Unnamed => format!("passed over a column with no name, which holds {text}"),
            Why::Rule => format!("passed over {text}, which is no rule that we know"),
            Why::OverruledNumber => {
                format!("passed over the rule number {text}, as the game is named")
            }
            Why::RenjuNetNumber => {
                format!("passed over the rule number {text}, which is RenjuNet's and not Gomocup's")
            }
            Why::Protocol => format!("passed over the protocol given, as the record states {text}"),
            Why::Result => format!("passed over {text}, which is no result that we know"),
            Why::SecondResult => {
                format!("passed over the result {text}, as another is stated first")
            }
            Why::LoneB => format!("passed over the result {text}, which may be black or player B"),
            Why::Seat => format!("passed over the result {text}, which names a seat and no colour"),
            Why::FirstPlayer => format!("passed over {text} as who moves first"),
            Why::Score => {
                format!("passed over {text} as a score; write all moves run together, or all apart")
            }
            Why::Go => format!(
                "{text} stands for Go or another game, but this one is read as five in a row"
            ),
            Why::Colours => "either colour may have started, and red is taken for A".into(),
            Why::NoRow => format!("read {text} as a game of its own, not as a row of the table"),
            Why::NoLabels => format!("read {text} as a game, not as the labels of a diagram"),
            Why::NoSequel => format!("read {text} as a game of its own; a game takes one line"),
            Why::Size => self.text.to_string(),
        }
    }

    pub fn hint(&self) -> Option<Hint> {
        (self.why == Why::RenjuNetNumber).then_some(Hint::Rule)
    }
}
