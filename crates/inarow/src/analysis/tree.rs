//! Analyses as comments in a record's own tree. Each says what it was allowed to spend, so the tree
//! is all that a later run needs to go on.

use super::report::{AnalyseOptions, Analysis, Line};
use super::stages;
use crate::draw::colours;
use inarow_base::limits::{Limits, LimitsExt};
use inarow_engine::Engine;
use inarow_game::prelude::*;
use inarow_game::{Error, Move, Position, Value};
use inarow_records::{Format, Node, Record, Tree};
use inarow_search::check_size;
use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

/// The effort and a bracket follow it, and end each line of a note. It is not that of a review.
const SIGNATURE: &str = " (inarow analyse, ";
/// A note has no more of a variation.
const SHOWN_MOVES: usize = 12;
/// To compare a limit of time with one of nodes.
const NODES_PER_SECOND: f64 = 1e6;

/// Which positions of a tree are analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Places {
    /// The end of the main line.
    End,
    /// That after so many moves of the main line, or its end if it is shorter.
    At(usize),
    /// The end of every line.
    Leaves,
}

/// What [`analyse_tree`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeAnalysis {
    /// The record, with the notes in its tree.
    pub record: Record,
    /// How many positions are still to do, because the watch was stopped.
    pub left: usize,
    /// Why each line that is not legal has no note.
    pub faults: Vec<Error>,
}

/// Writes the best moves, with their chances or proven values, into the comments of a record's tree.
/// The rest of the tree stays as it is. The limits are for each position, and `progress` is told how many
/// positions are done, and of how many.
///
/// A position is passed over if its note has a win, or came from limits that were no smaller. So a run
/// that its [`Watch`](crate::Watch) has stopped can be resumed, and one with more time goes deeper.
///
/// ```
/// use inarow::{AnalyseOptions, Places, ReadOptions, Reader, analyse_tree};
///
/// let sgf = "(;SZ[3]RU[tictactoe];B[bb](;W[aa])(;W[ba]))";
/// let record = Reader::from_bytes(sgf, ReadOptions::default()).next().unwrap()?;
/// let done = analyse_tree(&record, Places::Leaves, &AnalyseOptions::default(), |_, _| {})?;
/// let tree = done.record.tree()?;
/// assert!(tree.comment(tree.nodes().last().unwrap()).unwrap().starts_with("X win:"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn analyse_tree(
    record: &Record,
    places: Places,
    options: &AnalyseOptions,
    mut progress: impl FnMut(usize, usize),
) -> Result<TreeAnalysis, Error> {
    check_size(&record.rules())?;
    // A tree that is cut off must not come back as if it were whole.
    record.write(Format::Sgf, &mut Vec::new())?;
    let mut tree = record.tree()?;
    let limits = options.limits.or_time(Duration::from_secs(1));
    let effort = Effort::of(&limits);
    let is_stopped = || limits.watch.as_ref().is_some_and(|watch| watch.is_stopped());
    let options = AnalyseOptions { limits: limits.clone(), defences: false, ..options.clone() };

    let mut nodes = nodes_of(&tree, places);
    nodes.retain(|&node| !Note::read(&tree, node).is_some_and(|note| note.makes_needless(effort)));
    let mut engine = Engine::new(Engine::FULL_STRENGTH, 0);
    // A library reaches many positions in several orders.
    let mut known: HashMap<Position, Vec<String>> = HashMap::new();
    let (mut done, mut faults) = (0, Vec::new());
    for &node in nodes.iter().take_while(|_| !is_stopped()) {
        progress(done, nodes.len());
        match record.game_at(&tree, node) {
            Err(error) => faults.push(error.within(name_of_line(record, &tree, node))),
            Ok(game) if game.position().turn().is_none() => {}
            Ok(game) => {
                let position = game.position();
                if !known.contains_key(position) {
                    let analysis = stages::analyse(&mut engine, position, &options, &mut |_| {})?;
                    if is_stopped() {
                        break;
                    }
                    known.insert(position.clone(), sentences(position, &analysis));
                }
                Note { lines: known[position].clone(), effort }.write(&mut tree, node);
            }
        }
        done += 1;
    }

    let mut record = record.clone();
    record.set_tree(tree);
    Ok(TreeAnalysis { record, left: nodes.len() - done, faults })
}

fn nodes_of(tree: &Tree, places: Places) -> Vec<Node> {
    let mut moves = tree.main_line().filter(|&node| tree.played(node).is_some());
    let before_moves = tree.main_line().take_while(|&node| tree.played(node).is_none());
    let at = match places {
        Places::Leaves => {
            return tree.nodes().filter(|&node| tree.children(node).next().is_none()).collect();
        }
        Places::At(0) => before_moves.last(),
        Places::At(count) => moves.nth(count - 1),
        Places::End => None,
    };
    at.or(tree.main_line().last()).into_iter().collect()
}

fn name_of_line(record: &Record, tree: &Tree, node: Node) -> String {
    let rules = record.rules();
    let name = |mv: Move| match mv.cell() {
        Some(cell) if rules.contains(cell) => rules.name(cell),
        Some(_) => "?".into(),
        None => "pass".into(),
    };
    format!("the line {}", tree.moves(node).into_iter().map(name).collect::<Vec<_>>().join(" "))
}

/// Such as `Black 62%: h8 i9`, for the side to move.
fn sentences(position: &Position, analysis: &Analysis) -> Vec<String> {
    let rules = position.rules();
    let sentence = |line: &Line| {
        let moves = line.variation.iter().take(SHOWN_MOVES).map(|&cell| rules.name(cell));
        let side = colours(rules)[analysis.turn.index()];
        format!("{side} {}: {}", line.worth(), moves.collect::<Vec<_>>().join(" "))
    };
    analysis.lines.iter().map(sentence).collect()
}

/// The limits of an analysis. One that is not set is boundless.
#[derive(Clone, Copy)]
struct Effort {
    seconds: f64,
    nodes: f64,
}

impl Effort {
    fn of(limits: &Limits) -> Effort {
        Effort {
            seconds: limits.time.map_or(f64::INFINITY, |time| time.as_secs_f64()),
            nodes: limits.nodes.map_or(f64::INFINITY, |nodes| nodes as f64),
        }
    }

    fn in_nodes(self) -> f64 {
        self.nodes.min(self.seconds * NODES_PER_SECOND)
    }

    fn parse(text: &str) -> Option<Effort> {
        let mut effort = Effort { seconds: f64::INFINITY, nodes: f64::INFINITY };
        for part in text.split(", ") {
            match part.split_once(' ')? {
                (number, "s") => effort.seconds = number.parse().ok()?,
                (number, "nodes") => effort.nodes = number.parse().ok()?,
                _ => return None,
            }
        }
        Some(effort)
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [(self.seconds, "s"), (self.nodes, "nodes")].into_iter();
        let parts = limits.filter(|(most, _)| most.is_finite());
        f.write_str(
            &parts.map(|(most, unit)| format!("{most} {unit}")).collect::<Vec<_>>().join(", "),
        )
    }
}

/// The lines of a comment that an analysis wrote.
struct Note {
    lines: Vec<String>,
    effort: Effort,
}

/// The text of a note's line, and its effort.
fn signed(line: &str) -> Option<(&str, Effort)> {
    let (text, effort) = line.trim_end().strip_suffix(')')?.rsplit_once(SIGNATURE)?;
    Some((text, Effort::parse(effort)?))
}

impl Note {
    fn read(tree: &Tree, node: Node) -> Option<Note> {
        let comment = tree.comment(node)?;
        let (_, effort) = comment.lines().find_map(signed)?;
        let lines = comment.lines().filter_map(signed).map(|(text, _)| text.into()).collect();
        Some(Note { lines, effort })
    }

    /// That of the best move, if it is proven.
    fn value(&self) -> Option<Value> {
        let best = self.lines.first()?;
        [Value::Win, Value::Draw, Value::Loss]
            .into_iter()
            .find(|it| best.contains(&format!(" {it}:")))
    }

    fn makes_needless(&self, effort: Effort) -> bool {
        self.value() == Some(Value::Win) || self.effort.in_nodes() >= effort.in_nodes()
    }

    /// It replaces an earlier note, but an estimate does not replace a proof.
    fn write(mut self, tree: &mut Tree, node: Node) {
        if let Some(earlier) = Note::read(tree, node) {
            if earlier.value().is_some() && self.value().is_none() {
                self.lines = earlier.lines;
            }
            let comment = tree.comment(node).unwrap_or_default();
            let others: Vec<&str> = comment.lines().filter(|line| signed(line).is_none()).collect();
            tree.set_comment(node, &others.join("\n"));
        }
        let lines = self.lines.iter().map(|line| format!("{line}{SIGNATURE}{})", self.effort));
        tree.add_comment(node, &lines.collect::<Vec<_>>().join("\n"));
    }
}
