//! From a record to its tree and back, and each line of a tree as a record.

use crate::formats::sgf;
use crate::options::ReadOptions;
use crate::protocol::choices;
use crate::record::Record;
use crate::record::extras::{Extra, Origin};
use crate::tree::nodes::Form;
use crate::tree::property::Property;
use crate::tree::{Node, Tree};
use inarow_game::prelude::*;
use inarow_game::turn::Turn;
use inarow_game::{Error, Game};
use std::sync::Arc;

/// The most nodes and values on all the lines of one tree together. Lines share their starts, so a
/// small file can stand for a vast number. The largest real libraries have a tenth of this.
const MOST_ON_LINES: u64 = 2_000_000_000;

impl Record {
    /// The whole game: its variations, comments, marks and labels, and every other SGF property. A
    /// record of another format is one line, with its tags and setup at the root.
    ///
    /// It is built anew by each call. Illegal moves are no obstacle, but a record that cannot be
    /// read is, and so is one that SGF cannot hold, such as a board of over 52 a side. Of an SGF game
    /// that is cut off, it has all that is there.
    pub fn tree(&self) -> Result<Tree, Error> {
        self.shared_tree().map(Arc::unwrap_or_clone)
    }

    /// Takes back an edited [tree](Record::tree), whose main line becomes the record's moves. If an
    /// opening kept to its [protocol](Record::protocol) and now does not, the tags `choices`, `opener`
    /// and `protocol` go in that order, until the rest fit.
    pub fn set_tree(&mut self, mut tree: Tree) {
        sgf::root::state_game(&mut tree, self);
        let mut edited = Record {
            source: self.source.take(),
            id: std::mem::take(&mut self.id),
            index: self.index,
            line: self.line,
            ..Record::default()
        };
        sgf::read_nodes(&tree, tree.main_line(), &ReadOptions::default(), &mut edited);
        if self.tags.has_protocol && self.stage().is_ok() {
            edited.forget_misfits(&["choices", "opener", "protocol"]);
            edited.discard_forgotten(&mut tree);
        }

        if tree.main_line().any(|node| tree.next_sibling(node).is_some()) {
            edited.extras.note(Extra::Variations);
        }
        for extra in [Extra::Times, Extra::Fields, Extra::Undecodable] {
            if self.extras.has(extra) {
                edited.extras.note(extra);
            }
        }
        edited.extras.origin = Origin::Tree(Arc::new(tree));
        *self = edited;
    }

    /// Removes the tags `names` in turn, until the opening has no breach.
    fn forget_misfits(&mut self, names: &[&str]) {
        for name in names {
            if self.stage().is_err() {
                self.tags.set(name, b"");
            }
        }
    }

    /// Takes from `tree` the tags of the opening that this record has lost.
    fn discard_forgotten(&self, tree: &mut Tree) {
        for name in choices::TAGS.into_iter().filter(|name| self.tags.bytes(name) == Some(b"")) {
            tree.remove_tag(name);
        }
    }

    /// The game up to `node` of `tree`, which is this record's [tree](Record::tree), or an edit of it.
    pub fn game_at(&self, tree: &Tree, node: Node) -> Result<Game, Error> {
        let sets_up = |node| {
            let is_setup = |it: &Property| matches!(&it.key, b"AB  " | b"AW  " | b"AE  " | b"PL  ");
            node != tree.root() && tree.spelt(node).iter().any(is_setup)
        };
        let main_start = tree.main_line().take_while(|&node| tree.played(node).is_none());
        if !tree.ancestry(node).chain(main_start).any(sets_up) {
            let mut played: Vec<_> = tree.ancestry(node).filter_map(|it| tree.played(it)).collect();
            let mut game = Game::from(self.first_position()?);
            while let Some((player, mv)) = played.pop() {
                if game.position().turn() != Some(player) || game.play(mv).is_err() {
                    return self.read_line(tree, node);
                }
            }
            return Ok(game);
        }
        self.read_line(tree, node)
    }

    /// The reader works out a start of the line's own, and what is wrong with a move.
    fn read_line(&self, tree: &Tree, node: Node) -> Result<Game, Error> {
        let mut line = self.clone();
        // With no `PL`, the first move tells whose turn it is.
        let mut below = std::iter::successors(Some(node), |&node| tree.children(node).next());
        let has_moves = |&node: &Node| tree.ancestry(node).any(|it| tree.played(it).is_some());
        line.set_tree(tree.line(below.find(has_moves).unwrap_or(node)));
        Ok(line.game()?.at(tree.moves(node).len()))
    }

    /// The tree, unless that is only the start of a game, which must not be written as if it were all.
    pub(crate) fn whole_tree(&self) -> Result<Arc<Tree>, Error> {
        self.error.clone().filter(|_| self.extras.has(Extra::CutOff)).map_or(Ok(()), Err)?;
        self.shared_tree()
    }

    pub(crate) fn shared_tree(&self) -> Result<Arc<Tree>, Error> {
        let mut tree = match &self.extras.origin {
            Origin::Moves => return self.tree_of_moves().map(Arc::new),
            Origin::Tree(tree) => return Ok(Arc::clone(tree)),
            Origin::Line(tree, leaf) => {
                let mut line = tree.line(*leaf);
                self.discard_forgotten(&mut line);
                line
            }
            Origin::Sgf { .. } => self.parsed_tree()?,
        };
        sgf::root::state_game(&mut tree, self);
        Ok(Arc::new(tree))
    }

    fn empty_tree(&self) -> Result<Tree, Error> {
        let start = self.start(self.rules).map(|start| start.current_turn());
        Tree::new(self.rules, start.unwrap_or(Turn::first(&self.rules)))
    }

    fn tree_of_moves(&self) -> Result<Tree, Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        let mut tree = self.empty_tree()?;
        self.check_on_board()?;
        sgf::root::describe(&mut tree, self)?;

        let mut turn = self.start(self.rules)?.current_turn();
        let mut node = tree.root();
        for &mv in &self.moves {
            node = tree.push(node);
            tree.set_move(node, (turn.player, mv), Form::Plain);
            turn = turn.after(mv, &self.rules);
        }
        tree.link();
        Ok(tree)
    }

    /// The tree as the file has it, which may not state the game that the user gave.
    fn parsed_tree(&self) -> Result<Tree, Error> {
        let Origin::Sgf { is_decoded, given_side } = self.extras.origin else { return self.tree() };
        let mut tree = self.empty_tree()?;
        tree.encoding = self.tags.sgf_encoding.unwrap_or(tree.encoding);
        let mut tree = sgf::parse(tree, &self.extras.sgf, given_side)?;
        if is_decoded {
            tree.recode();
        }
        Ok(tree)
    }
}

/// The lines of a tree that are still to be read.
pub(crate) struct Lines {
    tree: Arc<Tree>,
    /// From the root to the first node of the next line that is not on the line before.
    path: Vec<Node>,
    /// Where the tree is in the text.
    offset: usize,
    has_undecodable_text: bool,
    is_past_main_line: bool,
}

impl Lines {
    pub fn of(record: &Record) -> Result<Lines, Error> {
        let tree = match &record.extras.origin {
            Origin::Tree(tree) => Arc::clone(tree),
            _ => Arc::new(record.parsed_tree()?),
        };
        if weight_of_lines(&tree) > MOST_ON_LINES {
            let billions = MOST_ON_LINES / 1_000_000_000;
            return Err(Error::limit(format!(
                "the lines have over {billions} billion nodes in all"
            )));
        }
        let has_undecodable_text = record.extras.has(Extra::Undecodable);
        let (path, offset) = (vec![tree.root()], record.offset);
        Ok(Lines { path, tree, offset, has_undecodable_text, is_past_main_line: false })
    }

    /// Reads the next line into a record that was reset. False if that was the last.
    pub fn read(&mut self, options: &ReadOptions, record: &mut Record) -> bool {
        let leaf = descend(&self.tree, &mut self.path);
        record.offset = self.offset;
        sgf::read_nodes(&self.tree, self.path.iter().copied(), options, record);
        // The choices were made in the main line.
        if std::mem::replace(&mut self.is_past_main_line, true) && record.tags.has_protocol {
            record.forget_misfits(&["choices", "opener"]);
        }
        record.extras.origin = Origin::Line(Arc::clone(&self.tree), leaf);
        if self.has_undecodable_text {
            record.extras.note(Extra::Undecodable);
        }

        while let Some(node) = self.path.pop() {
            if let Some(sibling) = self.tree.next_sibling(node) {
                self.path.push(sibling);
                return true;
            }
        }
        false
    }
}

/// Extends `path` by first children, and returns the leaf.
fn descend(tree: &Tree, path: &mut Vec<Node>) -> Node {
    let mut last = path[path.len() - 1];
    while let Some(child) = tree.children(last).next() {
        path.push(child);
        last = child;
    }
    last
}

/// The nodes and values of each line, added up.
fn weight_of_lines(tree: &Tree) -> u64 {
    // Each node on the way to the current one, with the weight of the line down to it.
    let mut path: Vec<(Node, u64)> = Vec::new();
    let mut total = 0;
    for node in tree.nodes() {
        while path.pop_if(|(above, _)| Some(*above) != tree.parent(node)).is_some() {}
        let weight = path.last().map_or(0, |&(_, above)| above) + 1 + tree.spelt(node).len() as u64;
        path.push((node, weight));
        if tree.children(node).next().is_none() {
            total += weight;
        }
    }
    total
}
