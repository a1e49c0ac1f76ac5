//! A game of an archive as the tree that the page holds.

use crate::archive::{Archive, Entry};
use crate::line::{self, Setup, check_board, move_name};
use crate::notes::Notes;
use crate::request::Request;
use crate::words::{explained, worded};
use anyhow::{Context, bail, ensure};
use inarow::{ErrorKind, Format, Node, Player, Position, Record, Rules, Tree};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::collections::HashMap;

const MOST_NODES: usize = 500_000;

/// The nodes come in the order of [`Tree::nodes`], and are known by their places in it.
#[derive(Default, Serialize)]
struct StudyNode {
    parent: usize,
    #[serde(flatten)]
    played: Option<Played>,
    #[serde(flatten)]
    notes: Notes,
    #[serde(skip_serializing_if = "Option::is_none")]
    setup: Option<Setup>,
    /// Why the position cannot be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

#[derive(Serialize)]
struct Played {
    #[serde(rename = "move")]
    name: String,
    mover: Player,
}

pub fn study(request: &Request) -> anyhow::Result<Value> {
    let archive = Archive::named_by(request)?;
    let number: usize = request.parameter("number")?.unwrap_or(0);
    let entry = archive.games.get(number).context("there is no such game")?;
    match base(&archive, entry) {
        // One game that cannot be shown must not close the way to the others.
        Err(error) if archive.games.len() > 1 => Ok(json!({
            "game": Rules::default(),
            "nodes": [StudyNode { fault: Some(explained(&error)), ..StudyNode::default() }],
            "tags": {},
            "file": entry.record.source(),
            "damaged": true,
        })),
        base => base,
    }
}

fn base(archive: &Archive, entry: &Entry) -> anyhow::Result<Value> {
    let Entry { record, outcome } = entry;
    // Of the rules that a file may have meant, `judge` takes one that allows the game.
    let rules = record.position().map_or(record.rules(), |last| last.rules());
    check_board(rules)?;
    let error = outcome.as_ref().err();
    if let Some(error) = error.filter(|error| error.kind() == ErrorKind::Limit) {
        return Err(error.clone().into());
    }

    let tree = record.tree().ok();
    let nodes = match &tree {
        Some(tree) => nodes_of_tree(tree, rules)?,
        None => nodes_of_line(record)?,
    };
    let is_assumed = archive.reading.assumes(record);
    // A guess must not come back as the file's own word.
    let sgf = entry.sgf().ok().filter(|_| !archive.reading.guesses(record));

    let tags: Map<_, _> = record.tags().into_iter().map(|(name, it)| (name, it.into())).collect();
    let result = tree.and_then(|tree| value_of(&tree, tree.root(), "RE"));
    let is_ambiguous = error.is_some_and(|it| it.kind() == ErrorKind::Ambiguous) && is_assumed;
    let told = error.map(|error| worded(error, rules));
    Ok(json!({
        "game": rules,
        "assumed": is_assumed,
        "nodes": nodes,
        "sgf": sgf.map(|sgf| sgf.into_iter().map(char::from).collect::<String>()),
        "tags": tags,
        "opened": record.protocol_game().ok().and_then(|it| Some((it.protocol()?, it.choices()))),
        "recorded": record.recorded(),
        "ending": result.as_deref().and_then(ending),
        "file": record.source(),
        "damaged": entry.is_damaged(),
        "ambiguity": told.as_ref().filter(|_| is_ambiguous),
        "error": told.as_ref().filter(|_| !is_ambiguous),
    }))
}

fn value_of(tree: &Tree, node: Node, name: &str) -> Option<String> {
    tree.properties(node).into_iter().find(|(known, _)| known == name).map(|(_, value)| value)
}

/// How a game was won, by SGF's `RE`.
fn ending(result: &str) -> Option<&'static str> {
    match result.split_once('+')?.1.trim().chars().next()?.to_ascii_uppercase() {
        'R' => Some("by resignation"),
        'T' => Some("on time"),
        'F' => Some("by forfeit"),
        _ => None,
    }
}

fn nodes_of_tree(tree: &Tree, rules: Rules) -> anyhow::Result<Vec<StudyNode>> {
    let mut places = HashMap::new();
    let mut nodes = Vec::new();
    for node in tree.nodes() {
        ensure!(nodes.len() < MOST_NODES, "the page holds trees of up to {MOST_NODES} moves");
        places.insert(node, nodes.len());
        let played = tree.played(node);
        let start = start_at(tree, node, rules);
        nodes.push(StudyNode {
            parent: tree.parent(node).map_or(0, |parent| places[&parent]),
            played: played.map(|(mover, mv)| Played { name: move_name(rules, mv), mover }),
            notes: Notes::of(tree, node, rules),
            setup: start.as_ref().ok().and_then(|start| Setup::of(start.as_ref()?)),
            fault: start.err().map(|error| format!("{error}")),
        });
    }
    Ok(nodes)
}

/// The position that `node` and those above it set up, if it adds to that.
fn start_at(tree: &Tree, node: Node, rules: Rules) -> anyhow::Result<Option<Position>> {
    let setup_of = |node: Node| {
        let mut properties = tree.properties(node);
        properties.retain(|(name, _)| matches!(&name[..], "AB" | "AW" | "AE" | "PL"));
        properties
    };
    let own = setup_of(node);
    if own.is_empty() {
        return Ok(None);
    }
    let path: Vec<Node> = std::iter::successors(Some(node), |&node| tree.parent(node)).collect();
    if path[1..].iter().any(|&above| tree.played(above).is_some()) {
        let changes_stones = own.iter().any(|(name, _)| name != "PL");
        ensure!(!changes_stones, "the file sets up stones here, after the first move");
        return Ok(None);
    }

    // The reader knows what they mean. Without `PL`, the first move tells whose turn it is.
    let mut line = std::iter::successors(Some(node), |&node| tree.children(node).next());
    let mover = line.find_map(|node| tree.played(node)).map(|(mover, _)| mover);
    let turn = mover.map(|it| ("PL".to_owned(), if it == Player::A { "B" } else { "W" }.into()));
    let properties = turn.into_iter().chain(path.into_iter().rev().flat_map(setup_of));
    let written: String = properties.map(|(name, value)| format!("{name}[{value}]")).collect();
    match line::read(format!("(;{written})"), Format::Sgf, Some(rules))?.assumed_position() {
        Ok(start) => Ok(Some(start)),
        Err(error) => bail!(worded(&error, rules)),
    }
}

/// For a record that is damaged, or that SGF cannot hold: its legal moves.
fn nodes_of_line(record: &Record) -> anyhow::Result<Vec<StudyNode>> {
    let game = line::legal_part(record)?;
    let mut nodes = vec![StudyNode { setup: Setup::of(&game.start()), ..StudyNode::default() }];
    for (parent, (&mv, mover)) in game.moves().iter().zip(line::movers(&game)).enumerate() {
        let played = Played { name: move_name(record.rules(), mv), mover };
        nodes.push(StudyNode { parent, played: Some(played), ..StudyNode::default() });
    }
    if game.moves().is_empty() {
        record.assumed_position()?;
    }
    Ok(nodes)
}
