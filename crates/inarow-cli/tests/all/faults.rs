//! Files that were once lost or misread in silence. Each in `faults/` stands for a kind.

use crate::common::inarow;

/// The file, the command, its exit code, and the pieces of its output and then of its messages, in
/// order. A command without pieces of messages must give none. Plain `judge` gives no more than its pieces.
type Case = (&'static str, &'static str, i32, &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("text-then-sgf.txt", "judge -g renju", 0, &["Pending\nPending\n"], &[]),
    ("psq-then-sgf.txt", "judge -g renju", 0, &["Pending\nPending\n"], &[]),
    ("title.txt", "judge -g renju", 0, &["Pending\n"], &[":1: passed over `8h 9i`"]),
    ("game-typo.csv", "judge", 1, &["Invalid\nInvalid\n"], &["`gomoku` has two", "unknown game `renjuu`"]),
    ("rule-key.jsonl", "convert --to json", 0, &[r#""game":"renju:15","black":"42","recorded":"A""#], &[]),
    ("underscores.txt", "judge -g freestyle", 0, &["A\n"], &[]),
    ("uci-connect4.data", "judge", 1, &["Invalid\n"], &["is not a diagram row"]),
    ("uci-connect4.data", "convert --to json -g 6,7,4", 0, &[r#""...O...","...X...","..OOO..","..XXX..""#], &[]),
    ("numeric-names.csv", "convert --to psq", 0, &["Black: \"1042\"", "White: \"2077\""], &[]),
    ("playok.txt", "judge -g standard --json", 0, &[r#""result":"A""#, r#""recorded":"A""#, r#""black":"second""#], &[]),
    ("comment-in-game.rif", "convert --to json", 0, &[r#"{"id":5,"#], &[]),
    ("declared-encoding.rif", "convert --to json", 0, &["Иван X"], &[]),
    ("wide-commas.txt", "judge -g renju", 0, &["A\n"], &[]),
    ("address.txt", "judge -g connect4", 0, &["A\nPending\n"], &[]),
    ("emoji.txt", "judge -g connect4", 0, &["A\nPending\n"], &[]),
    ("digit-board.txt", "judge -g connect4", 1, &["Invalid\n"], &["one board of numbers", "--from diagram"]),
    ("digit-board.txt", "judge -g connect4 --from diagram", 0, &["Draw\n"], &[]),
    ("digit-board.txt", "judge -g connect4 --from text", 0, &["A\nA\nA\nA\nA\nA\n"], &[]),
    ("rule-ids.csv", "judge -g renju", 0, &["B\nB\nPending\n"], &["the rule number `1`"]),
    ("rule-ids.csv", "convert --to json -g renju", 0, &[r#""recorded":"B""#, r#""recorded":"B""#, r#""recorded":"A""#], &["`1`"]),
    ("rule-ids.csv", "judge", 1, &["Invalid\nInvalid\nPending\n"], &["RenjuNet's", "--game"]),
    ("variant.csv", "judge", 0, &["Pending\n"], &[]),
    ("size-keys.jsonl", "judge", 0, &["Pending\n"], &[]),
    ("soosyrv.sgf", "judge", 1, &["Invalid\n"], &["move 10", "lost by a foul"]),
    ("go-score.sgf", "judge", 1, &["Invalid\n"], &["a game of Go"]),
    ("winners.csv", "convert --to json", 0, &[r#""recorded":"A""#, r#""recorded":"B""#, r#""recorded":"B""#], &[]),
    ("cell-error.csv", "judge", 1, &["Invalid\nPending\n"], &["`#NAME?` is not a move"]),
    ("same-name.zip", "judge --json", 0, &[r#""result":"A""#, r#""result":"Pending""#], &[]),
    ("from-zero.rec", "convert --to json -g freestyle", 0, &["freestyle:20", "[[0,0],[10,10]]"], &["move times"]),
    ("old-comment.lib", "convert --to sgf -g renju", 0, &["C[Black wins]"], &[]),
    ("contest-utf8.txt", "convert --to json -g renju", 0, &["[[7,7],[7,8]]"], &["--encoding"]),
    ("contest-utf8.txt", "convert --to json -g renju --encoding utf-8", 0, &[r#""black":"甲","white":"乙""#], &["`未结束`"]),
    ("playok.txt", "convert --to sgf", 0, &["[protocol:swap2][choices:swap][opener:white]"], &[]),
    ("episode.json", "judge --json", 0, &["connect4:6x7", r#""result":"A""#, r#""recorded":"A","black":"first""#], &[]),
    ("observation.json", "judge -g connect4", 0, &["A\n"], &[]),
    ("observation.json", "judge --from connectx", 0, &["A\n"], &[]),
    ("openspiel.txt", "judge", 0, &["B\n"], &[]),
    ("game.sav", "judge -g renju", 0, &["A\n"], &[]),
    ("game.pos", "judge -g renju", 0, &["A\n"], &[]),
    ("game.sav", "convert --to text -g renju", 0, &["h8 h9 i8 i9 j8 j9 k8 k9 l8"], &[]),
    ("game.pos", "convert --to text -g renju --from pos", 0, &["h8 h9 i8 i9 j8 j9 k8 k9 l8"], &[]),
    ("markdown.txt", "judge -g connect4", 0, &["A\n"], &[]),
    ("ends.arff", "judge", 0, &["A\n"], &[]),
    ("padded.txt.gz", "judge", 0, &["A\n"], &[]),
    ("scores.txt", "judge -g connect4", 0, &["Pending\n"], &[]),
    ("uci-header.csv", "judge -g connect4", 0, &["Pending\n"], &[]),
    ("open-end.lib", "judge", 0, &["Pending\n"], &[]),
    ("timeout.psq", "judge", 0, &["Pending\n"], &[]),
    ("sgf-in-comment.sgf", "judge", 0, &["Pending\n"], &[]),
];

fn holds_in_order(text: &str, pieces: &[&str]) -> bool {
    pieces.iter().try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[test]
fn each_file_is_read_rightly_or_reported() {
    for &(file, command, code, output, messages) in CASES {
        let path = format!("{}/tests/faults/{file}", env!("CARGO_MANIFEST_DIR"));
        let args: Vec<&str> = command.split(' ').chain([&path[..]]).collect();
        let run = inarow(&args, "");
        let is_plain = command.starts_with("judge") && !command.contains("--json");
        let is_right = run.code == code
            && (!is_plain || run.out == output.concat())
            && holds_in_order(&run.out, output)
            && holds_in_order(&run.err, messages)
            && run.err.is_empty() == messages.is_empty();
        assert!(is_right, "{command} {file}: {run:?}");
    }
}
