//! A puzzle as a problem in SGF.

use super::puzzle::Puzzle;
use inarow_game::Error;
use inarow_records::{Format, Record};

impl Puzzle {
    /// The puzzle with this `number` as one SGF game. The root has the stones and the task, and the
    /// main line is the solution. A move that missed it in the game is a variation.
    pub fn sgf(&self, number: usize) -> Result<String, Error> {
        let mut record = Record::from(&self.solved().at(0));
        let mut tree = record.tree()?;
        let root = tree.root();
        tree.set_comment(
            root,
            &format!("Puzzle {number}: {}.\nFrom {}.", self.task(), self.origin()),
        );

        let first = self.first_move().iter().try_fold(root, |node, &cell| tree.play(node, cell))?;
        let last = self.solution.iter().try_fold(root, |node, &cell| tree.play(node, cell))?;
        tree.add_comment(first, "No other move wins as soon.");
        tree.add_comment(last, &[vec!["Correct.".into()], self.explanation()].concat().join(" "));
        if let Some(miss) = self.miss() {
            let node = self.played.iter().try_fold(root, |node, &mv| tree.play(node, mv))?;
            tree.add_comment(node, &format!("Wrong. {miss}"));
        }

        record.set_tree(tree);
        let mut sgf = Vec::new();
        record.write(Format::Sgf, &mut sgf)?;
        Ok(String::from_utf8_lossy(&sgf).into())
    }
}
