//! The nodes of a record's tree.

use crate::errors::raise;
use crate::game::{Game, Pair, moves, written_move};
use crate::records::Record;
use inarow::{Cell, Hint, Mark, Tree};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MARKS: [(&str, Mark); 4] = [
    ("circle", Mark::Circle),
    ("cross", Mark::Cross),
    ("square", Mark::Square),
    ("triangle", Mark::Triangle),
];

/// The tree is locked only while the GIL is held.
#[pyclass(frozen)]
#[derive(Clone)]
pub struct Node {
    record: Arc<inarow::Record>,
    tree: Arc<Mutex<Tree>>,
    is_edited: Arc<AtomicBool>,
    node: inarow::Node,
}

impl Node {
    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tree, for an edit or to be written, which a node that was removed would silently miss.
    fn own_tree(&self) -> PyResult<MutexGuard<'_, Tree>> {
        let tree = self.tree();
        let top = std::iter::successors(Some(self.node), |&node| tree.parent(node)).last();
        if top != Some(tree.root()) {
            return Err(PyValueError::new_err("this node was removed from its tree"));
        }
        Ok(tree)
    }

    fn edit(&self) -> PyResult<MutexGuard<'_, Tree>> {
        self.is_edited.store(true, Relaxed);
        self.own_tree()
    }

    fn at(&self, node: inarow::Node) -> Node {
        Node { node, ..self.clone() }
    }

    fn with_tree(&self, tree: Tree) -> inarow::Record {
        let mut record = (*self.record).clone();
        record.set_tree(tree);
        record
    }

    /// The cell that JSON names.
    fn cell(&self, name: &str) -> PyResult<Cell> {
        let mv = inarow::read_move(&self.record.rules(), name).map_err(raise)?;
        mv.cell().ok_or_else(|| PyValueError::new_err("a pass is no cell"))
    }
}

#[pymethods]
impl Node {
    /// The root of a new tree.
    #[new]
    fn new(record: &Record) -> PyResult<Node> {
        let tree = record.0.tree().map_err(raise)?;
        Ok(Node {
            node: tree.root(),
            record: Arc::new(record.0.clone()),
            tree: Arc::new(tree.into()),
            is_edited: Arc::default(),
        })
    }

    fn __eq__(&self, other: &Node) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree) && self.node == other.node
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.node.hash(&mut hasher);
        hasher.finish()
    }

    fn parent(&self) -> Option<Node> {
        self.tree().parent(self.node).map(|node| self.at(node))
    }

    fn children(&self) -> Vec<Node> {
        self.tree().children(self.node).map(|node| self.at(node)).collect()
    }

    /// Who moves, and where.
    fn played(&self) -> Option<(String, Option<Pair>)> {
        self.tree().played(self.node).map(|(player, mv)| (player.to_string(), moves(&[mv])[0]))
    }

    fn is_edited(&self) -> bool {
        self.is_edited.load(Relaxed)
    }

    /// Raises if the record states no rule, and its result depends on that.
    fn check_rule(&self) -> PyResult<()> {
        match self.record.position() {
            Err(error) if error.hint() == Some(Hint::Rule) => Err(raise(error)),
            _ => Ok(()),
        }
    }

    fn game(&self) -> PyResult<Game> {
        Ok(Game(self.record.game_at(&*self.own_tree()?, self.node).map_err(raise)?))
    }

    /// The move is JSON.
    fn play(&self, mv: &str) -> PyResult<Node> {
        let mut game = self.game()?.0;
        let mv = written_move(game.position(), mv).map_err(raise)?;
        game.play(mv).map_err(raise)?;
        Ok(self.at(self.edit()?.play(self.node, mv).map_err(raise)?))
    }

    fn promote(&self) -> PyResult<()> {
        self.edit()?.promote(self.node);
        Ok(())
    }

    fn remove(&self) {
        self.is_edited.store(true, Relaxed);
        self.tree().remove(self.node);
    }

    fn comment(&self) -> String {
        self.tree().comment(self.node).unwrap_or_default()
    }

    fn set_comment(&self, comment: &str) -> PyResult<()> {
        self.edit()?.set_comment(self.node, comment);
        Ok(())
    }

    fn marks(&self) -> Vec<(Pair, &'static str)> {
        let named = |(cell, mark): (Cell, Mark)| {
            Some(((cell.row, cell.col), MARKS.iter().find(|(_, known)| *known == mark)?.0))
        };
        self.tree().marks(self.node).into_iter().filter_map(named).collect()
    }

    fn set_mark(&self, cell: &str, mark: Option<&str>) -> PyResult<()> {
        let unknown = || PyValueError::new_err("a mark is circle, cross, square, triangle or None");
        let find = |name| {
            MARKS.iter().find(|(known, _)| *known == name).map(|it| it.1).ok_or_else(unknown)
        };
        let (cell, mark) = (self.cell(cell)?, mark.map(find).transpose()?);
        self.edit()?.set_mark(self.node, cell, mark).map_err(raise)
    }

    fn labels(&self) -> Vec<(Pair, String)> {
        self.tree()
            .labels(self.node)
            .into_iter()
            .map(|(at, text)| ((at.row, at.col), text))
            .collect()
    }

    fn set_label(&self, cell: &str, label: &str) -> PyResult<()> {
        let cell = self.cell(cell)?;
        self.edit()?.set_label(self.node, cell, label).map_err(raise)
    }

    fn properties(&self) -> Vec<(String, String)> {
        self.tree().properties(self.node)
    }

    /// The whole tree as it is now.
    fn record(&self) -> PyResult<Record> {
        let tree = self.own_tree()?.clone();
        Ok(Record(self.with_tree(tree)))
    }
}
