//! What is noted on the nodes of a tree: comments, marks, labels and other properties.

use super::nodes::{Node, Tree};
use super::property::{self, Key, Property};
use super::{point, text};
use encoding_rs::{Encoding, UTF_8};
use inarow_game::{Cell, Error};

/// A sign that is drawn on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// SGF's `CR`.
    Circle,
    /// SGF's `MA`, and RenLib's mark.
    Cross,
    /// SGF's `SQ`.
    Square,
    /// SGF's `TR`.
    Triangle,
}

const MARKS: [(Mark, &Key); 4] = [
    (Mark::Circle, b"CR  "),
    (Mark::Cross, b"MA  "),
    (Mark::Square, b"SQ  "),
    (Mark::Triangle, b"TR  "),
];
const COMMENT: &Key = b"C   ";
const LABEL: &Key = b"LB  ";
const CHARSET: &Key = b"CA  ";

fn mark_of(key: Key) -> Option<Mark> {
    MARKS.iter().find(|(_, known)| **known == key).map(|&(mark, _)| mark)
}

/// Text that is not ASCII turns the whole tree into UTF-8 when it is added.
impl Tree {
    /// The comment on the position at `node`.
    pub fn comment(&self, node: Node) -> Option<String> {
        let parts = self.values_of(node, COMMENT).map(|value| text::read(value, self.encoding));
        Some(parts.collect::<Vec<_>>().join("\n")).filter(|comment| !comment.is_empty())
    }

    /// Replaces the comment. An empty one removes it.
    pub fn set_comment(&mut self, node: Node, comment: &str) {
        self.prepare(node, comment);
        self.discard(node, |property| property.key == *COMMENT);
        if !comment.is_empty() {
            self.add(node, COMMENT, text::escaped(comment));
        }
    }

    /// Adds the lines of `lines` that the comment lacks, and leaves what it has untouched.
    pub fn add_comment(&mut self, node: Node, lines: &str) {
        let comment = self.comment(node).unwrap_or_default();
        let is_new = |line: &&str| !comment.lines().any(|known| known.trim() == line.trim());
        let added = lines.lines().filter(is_new).collect::<Vec<_>>().join("\n");
        if added.is_empty() {
            return;
        }

        self.prepare(node, &added);
        let separator = match self.values_of(node, COMMENT).last() {
            None | Some([]) => "",
            // Under a wrong label the end of a character may escape the first line break.
            Some([.., b'\\']) => "\n\n",
            Some(_) => "\n",
        };
        self.append(node, COMMENT, &(separator.to_owned() + &text::escaped(&added)));
    }

    /// The signs on the board at `node`.
    pub fn marks(&self, node: Node) -> Vec<(Cell, Mark)> {
        let marked = |property: Property| {
            let mark = mark_of(property.key)?;
            let area = point::read_area(property.value.trim_ascii()).ok()?;
            Some(area.map(move |cell| (self.cell(cell), mark)))
        };
        self.spelt(node).into_iter().filter_map(marked).flatten().collect()
    }

    /// Puts a sign on `cell` in place of any other, or with `None` clears it.
    pub fn set_mark(&mut self, node: Node, cell: Cell, mark: Option<Mark>) -> Result<(), Error> {
        self.check_on_board(cell)?;
        self.prepare(node, "");
        let mut marks = self.marks(node);
        marks.retain(|&(marked, _)| marked != cell);
        marks.extend(mark.map(|mark| (cell, mark)));

        self.discard(node, |property| mark_of(property.key).is_some());
        for (kind, key) in MARKS {
            for &(cell, _) in marks.iter().filter(|(_, mark)| *mark == kind) {
                self.add(node, key, point::letters(cell));
            }
        }
        Ok(())
    }

    /// The texts on the board at `node`.
    pub fn labels(&self, node: Node) -> Vec<(Cell, String)> {
        let read = |(cell, label)| (cell, text::read_line(label, self.encoding));
        self.values_of(node, LABEL).filter_map(|value| self.label(value)).map(read).collect()
    }

    /// Puts a text on `cell` in place of any other. An empty one clears it.
    pub fn set_label(&mut self, node: Node, cell: Cell, label: &str) -> Result<(), Error> {
        self.check_on_board(cell)?;
        self.prepare(node, label);
        let is_elsewhere = |value: &&[u8]| self.label(value).is_none_or(|(at, _)| at != cell);
        let others: Vec<Vec<u8>> =
            self.values_of(node, LABEL).filter(is_elsewhere).map(Vec::from).collect();

        self.discard(node, |property| property.key == *LABEL);
        others.iter().for_each(|value| self.add(node, LABEL, value));
        if !label.is_empty() {
            self.add_label(node, cell, label);
        }
        Ok(())
    }

    /// Every SGF property of `node` but its move, known to us or not, as a name and a text for each
    /// value. The root has the tags and the setup.
    pub fn properties(&self, node: Node) -> Vec<(String, String)> {
        let mut all = Vec::new();
        let mut name = String::new();
        for property in self.spelt(node) {
            if !property.name.is_empty() {
                name = property::capitals(property.name).map(char::from).collect();
            } else if property.key != *b"????" {
                name = String::from_utf8_lossy(property.key.trim_ascii()).into();
            }
            if !property::holds_moves(property.key) {
                all.push((name.clone(), text::read(property.value, self.encoding)));
            }
        }
        all
    }

    /// Takes the property `name`, of up to four letters, from `node`. Its move stays.
    pub fn remove_property(&mut self, node: Node, name: &str) {
        let key = property::key(name.as_bytes());
        if key != *b"????" && !property::holds_moves(key) {
            self.discard(node, |property| property.key == key);
        }
    }

    /// Takes the tag `name` from the values of `TAG` on the main line.
    pub(crate) fn remove_tag(&mut self, name: &str) {
        let is_named = |value: &[u8]| text::split(value).is_some_and(|it| it.0 == name.as_bytes());
        for node in self.main_line().collect::<Vec<_>>() {
            self.discard(node, |property| property.key == *b"TAG " && is_named(property.value));
        }
    }

    /// Turns all text into UTF-8, and says so in `CA`. What does not decode becomes U+FFFD.
    pub fn recode(&mut self) {
        let old = std::mem::replace(&mut self.encoding, UTF_8);
        self.values.replace(|Property { key, value, .. }| {
            if key == *CHARSET {
                return (Encoding::for_label(value) != Some(UTF_8)).then(|| b"UTF-8".into());
            }
            let is_ready = value.is_ascii() || old == UTF_8 && str::from_utf8(value).is_ok();
            (!is_ready).then(|| text::escaped(&text::read(value, old)).into())
        });
        if !self.values.contains(*CHARSET) {
            self.add(self.root(), CHARSET, "UTF-8");
        }
        self.is_labelled_utf8 = true;
    }

    pub(crate) fn add_label(&mut self, node: Node, cell: Cell, label: &str) {
        let value = [&point::letters(cell)[..], b":", text::escaped(label).as_bytes()].concat();
        self.add(node, LABEL, value);
    }

    fn label<'a>(&self, value: &'a [u8]) -> Option<(Cell, &'a [u8])> {
        let (at, label) = text::split(value)?;
        Some((self.cell(point::read(at.trim_ascii()).ok()?), label))
    }

    fn values_of(&self, node: Node, key: &Key) -> impl Iterator<Item = &[u8]> {
        let all = self.spelt(node).into_iter();
        all.filter(move |property| property.key == *key).map(|property| property.value)
    }

    /// Sees to it that `text` on `node` will be read back as that text on that node.
    fn prepare(&mut self, node: Node, text: &str) {
        if node != self.root() {
            self.separate(node);
        }
        if !text.is_ascii() && !self.is_labelled_utf8 {
            self.recode();
        }
    }
}
