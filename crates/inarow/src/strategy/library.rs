//! A win as a tree that players can study.

use super::player::Strategy;
use inarow_game::prelude::*;
use inarow_game::symmetry::{first_image, keeping};
use inarow_game::{Cell, Error, Game, Player, Position};
use inarow_proof::{Outlook, Step, WinKind};
use inarow_records::{Format, Node, Record, Tree};
use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

/// The defences that lose to threats are listed too if the library then has no more moves than this.
const MOST_MOVES_IN_DETAIL: usize = 20_000;
/// No line is made longer once a library has so many moves. The page opens 500,000.
const MOST_MOVES: usize = 400_000;

/// A win, written by [`Strategy::library`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WinLibrary {
    /// The file.
    pub bytes: Vec<u8>,
    /// How many moves it has, of both sides.
    pub moves: usize,
    /// How many of its lines end early, because it has reached 400,000 moves.
    pub cut_lines: usize,
}

impl Strategy {
    /// A win as SGF or as a RenLib library: the winner's moves, and the defences that need an answer of
    /// their own, longest first, down to where a win by threats remains. The first comment says what
    /// is left out.
    pub fn library(&self, format: Format) -> Result<WinLibrary, Error> {
        if !matches!(format, Format::Sgf | Format::RenLib) {
            return Err(Error::limit("a proof can be written as sgf or renlib"));
        }
        let winner = self.require_winner()?;
        let set_up = Game::from(self.position().clone());
        let start = match format {
            Format::RenLib => as_moves(self.position()).unwrap_or(set_up),
            _ => set_up,
        };
        let mut record = Record::from(&start);
        // What the format cannot hold is refused before the work.
        record.write(format, &mut Vec::new())?;

        let mut writer = Writer::new(self, winner, &start, &record, true)?;
        if !writer.grow(MOST_MOVES_IN_DETAIL)? {
            writer = Writer::new(self, winner, &start, &record, false)?;
            writer.grow(MOST_MOVES)?;
        }
        let (moves, cut_lines) = (writer.moves, writer.waiting.len());
        record.set_tree(writer.finish());

        let mut bytes = Vec::new();
        record.write(format, &mut bytes)?;
        Ok(WinLibrary { bytes, moves, cut_lines })
    }
}

/// RenLib has no setup, so the stones are played: from the centre outwards, as far as the rules allow.
fn as_moves(position: &Position) -> Option<Game> {
    let rules = position.rules();
    let off_centre = |cell: &Cell| {
        cell.row.abs_diff(rules.rows() / 2).pow(2) + cell.col.abs_diff(rules.cols() / 2).pow(2)
    };
    let mut game = Game::new(rules);
    while game.position().stones() < position.stones() {
        let now = game.position();
        let stones = position.stones_of(now.turn()?).into_iter();
        let next = stones.filter(|&cell| now.is_legal(cell)).min_by_key(off_centre)?;
        game.play(next).ok()?;
    }
    (game.position() == position).then_some(game)
}

struct Writer<'a> {
    strategy: &'a Strategy,
    winner: Player,
    /// That of the whole win. A line ends where a lesser kind remains.
    kind: WinKind,
    /// Whether the defences after which one does are listed, with the first move of that win.
    is_detailed: bool,
    tree: Tree,
    moves: usize,
    start: &'a Game,
    /// The node of the proof's position.
    first: Node,
    /// The nodes whose defences are still to come, the shallowest first.
    waiting: VecDeque<Node>,
}

impl<'a> Writer<'a> {
    fn new(
        strategy: &'a Strategy,
        winner: Player,
        start: &'a Game,
        record: &Record,
        is_detailed: bool,
    ) -> Result<Self, Error> {
        let tree = record.tree()?;
        let first = tree.main_line().last().unwrap_or(tree.root());
        let kind = strategy.outlook(winner, start)?.kind;
        let (moves, waiting) = (start.moves().len(), VecDeque::new());
        let mut writer =
            Writer { strategy, winner, kind, is_detailed, tree, moves, start, first, waiting };
        writer.answer(first, &mut start.clone(), true)?;
        Ok(writer)
    }

    /// Adds defences until there are `most` moves, and says whether all are there.
    fn grow(&mut self, most: usize) -> Result<bool, Error> {
        while self.moves < most {
            let Some(node) = self.waiting.pop_front() else { break };
            self.defend(node)?;
        }
        Ok(self.waiting.is_empty())
    }

    fn add(&mut self, node: Node, game: &mut Game, cell: Cell) -> Result<Node, Error> {
        self.moves += 1;
        game.play(cell)?;
        self.tree.play(node, cell)
    }

    /// Adds the winner's turn if it is to move, and returns the last node. If the line `goes_on`, that
    /// waits for its defences.
    fn answer(&mut self, mut node: Node, game: &mut Game, goes_on: bool) -> Result<Node, Error> {
        while game.position().turn() == Some(self.winner) {
            node = self.add(node, game, self.strategy.choose(game)?)?;
        }
        if goes_on && game.position().turn().is_some() {
            let outlook = self.strategy.outlook(self.winner, game)?;
            if outlook.step == Step::END {
                self.tree.add_comment(node, "Wins by answering in the same column.");
            } else if self.is_detailed || outlook.hard_moves.is_none_or(|it| !it.is_empty()) {
                self.waiting.push_back(node);
            }
        }
        Ok(node)
    }

    /// Adds one defence for each way in which the proof goes on.
    fn defend(&mut self, node: Node) -> Result<(), Error> {
        let mut game = Game::from(self.start.start());
        self.tree.moves(node).into_iter().try_for_each(|mv| game.play(mv))?;

        let moves = self.moves_to_try(&game)?;
        let most_named = game.position().empty_count() as usize / 2;
        let mut groups: Vec<(Outlook, Vec<Cell>)> = Vec::new();
        for (cell, outlook) in self.strategy.outlooks_after(&game, moves)? {
            let loses_at_once = outlook.length <= 1 || outlook.step == Step::END;
            if loses_at_once || outlook.kind < self.kind && !self.is_detailed {
                continue;
            }
            let is_alike = |it: &Outlook| {
                (it.file, it.step, it.answer) == (outlook.file, outlook.step, outlook.answer)
            };
            match groups.iter_mut().find(|(other, _)| is_alike(other)) {
                Some((_, cells)) => cells.push(cell),
                None => groups.push((outlook, vec![cell])),
            }
        }

        let rules = game.position().rules();
        for (outlook, mut cells) in groups {
            let mut game = game.clone();
            let defence = self.add(node, &mut game, cells.remove(0))?;
            let goes_on = outlook.kind >= self.kind || outlook.answer.is_none();
            let answer = self.answer(defence, &mut game, goes_on)?;
            if !goes_on {
                let name = if outlook.kind == WinKind::Fours { "VCF" } else { "VCT" };
                self.tree.add_comment(answer, name);
            } else if cells.len() > most_named {
                self.tree
                    .add_comment(defence, "Likewise: every other move that does not lose sooner");
            } else if !cells.is_empty() {
                cells.sort_unstable_by_key(|cell| (cell.col, Reverse(cell.row)));
                let names: Vec<String> = cells.into_iter().map(|cell| rules.name(cell)).collect();
                self.tree.add_comment(defence, &format!("Likewise: {}", names.join(" ")));
            }
        }
        Ok(())
    }

    /// No two are mirror images.
    fn moves_to_try(&self, game: &Game) -> Result<Vec<Cell>, Error> {
        let position = game.position();
        let hard = self.strategy.outlook(self.winner, game)?.hard_moves;
        let Some(mut cells) = hard.filter(|_| !self.is_detailed) else {
            return Ok(position.distinct_moves());
        };
        let (symmetries, mut images) = (keeping(position), HashSet::new());
        cells.retain(|&cell| images.insert(first_image(&symmetries, &position.rules(), cell)));
        Ok(cells)
    }

    fn finish(mut self) -> Tree {
        // RenLib has no other place for the rule.
        let rules = self.start.position().rules();
        let loses_to = match self.kind {
            _ if rules.has_gravity() => "at once",
            WinKind::Quiet => "to threats",
            WinKind::Threats => "to fours",
            WinKind::Fours => "at once",
        };
        let side = ["The first player", "The second player"][self.winner.index()];
        let legend = format!(
            "{side} wins in {rules}. The longest defence comes first. One that is not here mirrors one that is, \
            is named in a comment as being answered likewise, or loses {loses_to}."
        );
        self.tree.add_comment(self.first, &legend);
        for node in self.waiting {
            self.tree.add_comment(node, "The library is cut off here.");
        }
        self.tree
    }
}
