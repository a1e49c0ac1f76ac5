//! A win as a library.

use super::opponents::*;
use inarow::{
    Format, Game, Position, ReadOptions, Reader, Record, SolveOptions, Strategy, Threats,
};
use inarow::{Value, solve};

const QUIET: &str = "f13 f14 j14 j11 h12 g11 h11 h10";

fn read(strategy: &Strategy, format: Format) -> Record {
    let library = strategy.library(format).unwrap();
    assert_eq!(library.cut_lines, 0);
    let record = Reader::from_bytes(library.bytes, ReadOptions::default()).next().unwrap().unwrap();
    assert_eq!(record.tree().unwrap().nodes().count(), library.moves + 1);
    record
}

fn wins_by_threats(position: &Position) -> bool {
    let mut options = SolveOptions::default();
    options.threats = Some(Threats::Vct);
    solve(position, &options).unwrap().value == Value::Win
}

#[test]
fn each_line_follows_the_strategy_down_to_a_win_by_threats() {
    let strategy = strategy("freestyle", QUIET);
    let winner = strategy.winner();
    let mut sizes = Vec::new();
    for (format, setup) in [(Format::Sgf, 0), (Format::RenLib, 8)] {
        let record = read(&strategy, format);
        let tree = record.tree().unwrap();
        for node in tree.nodes().filter(|&node| tree.moves(node).len() >= setup) {
            let mut game = Game::from(record.first_position().unwrap());
            tree.moves(node).into_iter().for_each(|mv| game.play(mv).unwrap());
            let next: Vec<_> = tree.children(node).map(|it| tree.played(it).unwrap().1).collect();
            if game.position().turn() == winner {
                assert_eq!(next, [strategy.choose(&game).unwrap().into()]);
            } else if next.is_empty() && format == Format::Sgf {
                game.undo();
                assert!(wins_by_threats(game.position()), "{:?}", game.moves());
            } else if !next.is_empty() {
                assert_eq!(next[0], strategy.defences(&game).unwrap()[0].cell.into());
            }
        }
        sizes.push(tree.nodes().count() - setup);
    }
    assert!(sizes[0] > 10 && sizes[0] == sizes[1], "{sizes:?}");
}

#[test]
fn every_defence_is_in_the_library_or_accounted_for() {
    let strategy = strategy("5,6,4", "");
    let tree = read(&strategy, Format::Sgf).tree().unwrap();
    for node in tree.nodes() {
        let mut game = Game::from(strategy.position().clone());
        tree.moves(node).into_iter().for_each(|mv| game.play(mv).unwrap());
        let is_end = tree.comment(node).is_some_and(|it| it.starts_with("VC"));
        let Some(defences) = strategy.defences(&game).ok().filter(|_| !is_end) else { continue };

        let rules = game.position().rules();
        let mut named = Vec::new();
        for child in tree.children(node) {
            named.extend(tree.played(child).unwrap().1.cell());
            let comment = tree.comment(child).unwrap_or_default();
            named.extend(comment.split(' ').filter_map(|word| rules.cell(word).ok()));
        }
        if tree
            .children(node)
            .any(|it| tree.comment(it).is_some_and(|it| it.contains("every other")))
        {
            continue;
        }
        let distinct = game.position().distinct_moves();
        for defence in defences.iter().filter(|it| distinct.contains(&it.cell)) {
            game.play(defence.cell).unwrap();
            assert!(named.contains(&defence.cell) || wins_by_threats(game.position()));
            game.undo();
        }
    }
}

#[test]
fn only_a_win_is_a_library_and_only_where_the_format_holds_it() {
    let refusal = |spec, format| strategy(spec, "").library(format).unwrap_err().to_string();
    assert!(refusal("3,3,3", Format::Sgf).contains("draw"));
    assert!(refusal("3,4,3", Format::RenLib).contains("15×15"));
    assert!(refusal("3,4,3", Format::Json).contains("sgf or renlib"));
}
