//! Every byte is accounted for, in any mixture of files and however it arrives.

use super::chunker::Chunker;
use super::stream::Stream;
use crate::formats::cursor::Context;
use crate::options::ReadOptions;
use crate::record::Record;
use crate::record::source::Source;
use fastrand::Rng;
use inarow_base::decode::BOM;
use std::io::{self, Read};

const ROUNDS: usize = 4000;

/// A sound file of each kind. No two games are alike, so that none can stand in for another.
const FILES: [&str; 22] = [
    "a1 b1 a2\nb2 c3\n",
    "a1,b3,c1\nc2,b2,a3,a1\n",
    "1. b1 b2 2. c1\n",
    "[[0,0],[1,1]]\n[[0,1],[2,2],[1,0]]\n",
    "{\"id\":1,\"game\":\"renju\",\"moves\":\"h8 h9\"}\n{\"moves\":\"c1 c2\",\"winner\":\"white\"}\n",
    "[\n  {\"moves\": [[2,0],[2,1]]},\n  [[1,2],\n   [0,2]]\n]\n",
    "Boards from the club\nXO.\n...\n...\n\nX..\n.O.\n..X\n",
    "2\n.X.\n...\n...\n..X\nO..\n...\n",
    " X | O |  \n---+---+---\n   | X |  \n---+---+---\n   |   | O\n",
    "x,o,b,b,x,b,o,b,x,positive\nx,x,o,o,o,x,x,o,x,negative\n",
    "id,game,moves,winner\n1,renju,\"h8,j9\",black\n2,,b3 a3,white\n",
    "black;white;moves\nAnn;Bo;a2 b2\nBo;Ann;a2 c2 c3\n",
    "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,12\none.exe\ntwo.exe\n-1\n",
    "Piskvorky 20x20, 11:11, 0\n1,1,0\nAnn\nBo\n-1\n0,Renju\n",
    "Piskvorky 15x15, 11:11, 0\n2,2,0\n17\n42\n-1\nRule: caro:15\nResult: white\n",
    "AI1000\nBenjamin\n10,10,0\n11,10,3\n",
    "(;FF[4]SZ[15]RU[renju];B[hh];W[hi])\n(;PB[Ann];B[aa](;W[bb]))\n",
    "(\n;GM[4]SZ[15]C[see\nh8 i9\n]\n;B[dd]\n;W[ee]\n)\n",
    "<?xml version=\"1.0\"?>\n<database>\n<rules><rule id=\"1\" category=\"1\">\nh8 is first\n</rule></rules>\n\
     <games>\n<game id=\"5\" rule=\"1\" bresult=\"1\">\n<move>h8 g7</move>\n</game>\n\
     <game id=\"6\"><move>h8 g9</move></game>\n</games>\n</database>\n",
    "[Event \"?\"]\n[Site \"PlayOK\"]\n[Result \"0-1\"]\n[GameType \"61,15\"]\n\n1. h8 a1 2. h9 black 3.\na3 0-1\n",
    "{[C6][one B][two W][先手胜][2025.12.27][cup];B(J,10);W(I,11)MARK[1];W(I,9)}\n",
    "Example 1\n\nInput: moves = [[2,2],[0,0]]\n\nOutput: \"B\"\n\nNobody has won yet.\n",
];

/// Gives its text in reads of random lengths up to `most`.
struct Dribble<'a> {
    text: &'a [u8],
    most: usize,
    random: Rng,
}

impl Read for Dribble<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.random.usize(1..=self.most).min(buffer.len());
        self.text.read(&mut buffer[..length])
    }
}

/// What a user sees of an input.
#[derive(Debug, Default, PartialEq)]
struct Seen {
    games: Vec<String>,
    /// The place and the message of each invalid record and each notice.
    complaints: Vec<String>,
    lines: Vec<u64>,
}

fn read_in_pieces(text: &[u8], most: usize, options: ReadOptions) -> Seen {
    let mut reader = Dribble { text, most, random: Rng::with_seed(text.len() as u64) };
    let mut stream = Stream::new(Context::default(), options);
    let (mut record, mut seen) = (Record::default(), Seen::default());
    for chunk in Chunker::new(&mut reader, Source::new("-".into(), false), &options) {
        stream.load(chunk);
        let mut has_record = true;
        while has_record {
            has_record = stream.next(&mut record);
            seen.complaints
                .extend(stream.take_notices().iter().map(|(_, notice)| notice.to_string()));
            if has_record {
                seen.add(&record, stream.line(&record));
            }
        }
    }
    seen
}

impl Seen {
    fn add(&mut self, record: &Record, line: u64) {
        self.lines.push(line);
        let Record { id, rules, board, moves, recorded, .. } = record;
        match record.position() {
            Ok(_) => {
                let (board, black) = (board.escape_ascii(), record.tag("black"));
                let moves: Vec<String> = moves
                    .iter()
                    .map(|mv| format!("{:?}", mv.cell().map(|cell| (cell.row, cell.col))))
                    .collect();
                self.games.push(format!(
                    "{id} {rules} {board} {} {recorded:?} {black:?}",
                    moves.concat()
                ));
            }
            Err(error) => self.complaints.push(format!("{line}: {}", error.kind())),
        }
    }
}

fn read(text: &[u8]) -> Seen {
    read_in_pieces(text, usize::MAX, ReadOptions::default())
}

fn games_one_by_one(files: &[&str]) -> Vec<String> {
    files.iter().flat_map(|file| read(file.as_bytes()).games).collect()
}

/// The file with other line ends, or a byte-order mark.
fn saved(file: &str, random: &mut Rng) -> Vec<u8> {
    let mark = if random.u8(..4) == 0 { BOM } else { b"" };
    let line_end = ["\n", "\n", "\r\n"][random.usize(..3)];
    [mark, file.replace('\n', line_end).as_bytes()].concat()
}

fn damaged(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut text = sample.to_vec();
    for _ in 0..random.usize(1..4) {
        let (at, from) = (random.usize(..=text.len()), random.usize(..sample.len()));
        let end = text.len().min(at + random.usize(..12));
        match random.u8(..5) {
            0 => text.truncate(at),
            1 => drop(text.drain(at..end)),
            2 => text.insert(at, random.choice(*b"\n\r\0\"()[]<>;,\\/# \xc2\xb0").unwrap()),
            3 => text.insert(at, sample[from]),
            _ => drop(text.splice(at..at, sample[from..].iter().take(random.usize(..40)).copied())),
        }
    }
    text
}

fn some_files(random: &mut Rng) -> Vec<&'static str> {
    (0..random.usize(2..7)).map(|_| FILES[random.usize(..FILES.len())]).collect()
}

/// Collects the cases that fail, to show several at once.
#[derive(Default)]
struct Failures(Vec<String>);

impl Failures {
    fn check(&mut self, holds: bool, text: &[u8], seen: &impl std::fmt::Debug) {
        if !holds {
            self.0.push(format!("{}\n=> {seen:?}", text.escape_ascii()));
        }
    }

    fn assert_none(mut self) {
        let count = self.0.len();
        self.0.sort_by_key(String::len);
        self.0.truncate(10);
        assert!(count == 0, "{count} failures, such as:\n\n{}", self.0.join("\n\n"));
    }
}

#[test]
fn each_file_alone_is_sound() {
    for file in FILES {
        let seen = read(file.as_bytes());
        assert!(!seen.games.is_empty() && seen.complaints.is_empty(), "{file}: {seen:?}");
    }
}

#[test]
fn joined_files_give_the_games_of_each() {
    let (mut random, mut failures) = (Rng::with_seed(1), Failures::default());
    for _ in 0..ROUNDS {
        let files = some_files(&mut random);
        let text: Vec<u8> = files.iter().flat_map(|file| saved(file, &mut random)).collect();
        let seen = read(&text);
        // Only where a diagram without a count follows one with a count is there no telling.
        let is_quiet =
            seen.complaints.iter().all(|complaint| complaint.contains("a game of its own"))
                || files.contains(&FILES[7]);
        failures.check(seen.games == games_one_by_one(&files) && is_quiet, &text, &seen);
    }
    failures.assert_none();
}

#[test]
fn a_file_may_lack_its_last_line_end() {
    let mut failures = Failures::default();
    let ends_in_number =
        |file: &str| file.ends_with(|c: char| c.is_ascii_digit()) && !file.ends_with("-1");
    for first in FILES.map(str::trim_end) {
        for second in FILES {
            for mark in [&b""[..], BOM] {
                let text = [first.as_bytes(), mark, second.as_bytes()].concat();
                let seen = read(&text);
                // Moves run into moves, and digits into digits, without a trace of where.
                let runs_on = mark.is_empty()
                    && ends_in_number(first)
                    && (FILES[..3].contains(&second) || second.starts_with('2'));
                // Prose and a drawn grid have no fixed end, so there a complaint must do.
                let is_loose = [FILES[8], FILES[21]]
                    .iter()
                    .any(|file| file.starts_with(first) || *file == second);
                let is_told = mark.is_empty() && is_loose && !seen.complaints.is_empty();
                let expected = games_one_by_one(&[first, second]);
                let spoils_a_name = first.ends_with("yet.") && seen.games.len() == expected.len();
                failures.check(
                    runs_on || is_told || spoils_a_name || seen.games == expected,
                    &text,
                    &seen,
                );
            }
        }
    }
    failures.assert_none();
}

#[test]
fn a_damaged_file_costs_no_other_its_games_in_silence() {
    let (mut random, mut failures) = (Rng::with_seed(2), Failures::default());
    let mut costly = 0;
    for _ in 0..ROUNDS {
        let [before, victim, after] = [(); 3].map(|()| FILES[random.usize(..FILES.len())]);
        let text =
            [before.as_bytes(), &damaged(victim.as_bytes(), &mut random), b"\n", after.as_bytes()]
                .concat();
        let seen = read(&text);
        let is_kept = seen.games.starts_with(&games_one_by_one(&[before]))
            && seen.games.ends_with(&games_one_by_one(&[after]));
        costly += usize::from(!is_kept);
        failures.check(is_kept || !seen.complaints.is_empty(), &text, &seen);
    }
    failures.assert_none();
    assert!(costly < ROUNDS / 20, "damage spread to another file {costly} times");
}

#[test]
fn nothing_depends_on_where_reads_end() {
    let (mut random, mut failures) = (Rng::with_seed(3), Failures::default());
    let formats =
        ["json", "text", "diagram", "offsets", "csv", "psq", "sgf", "rif", "playok", "ccgc"];
    for round in 0..ROUNDS {
        let joined: Vec<u8> =
            some_files(&mut random).iter().flat_map(|file| saved(file, &mut random)).collect();
        let text = damaged(&joined, &mut random);
        let format =
            formats.get(random.usize(..4 * formats.len())).and_then(|name| name.parse().ok());
        let options = ReadOptions { format, ..ReadOptions::default() };
        let whole = read_in_pieces(&text, usize::MAX, options);
        let divided = read_in_pieces(&text, [1, 8, 100][round % 3], options);
        failures.check(whole == divided, &text, &(format, &whole.complaints, &divided.complaints));
    }
    failures.assert_none();
}
