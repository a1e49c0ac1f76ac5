//! A slow, plain referee that shares no code with the real one, and helpers for the tests.
#![allow(dead_code)]

use inarow::{Cell, Outcome, Player, Position, Rules};
use std::path::PathBuf;

pub const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];
pub type Point = (i32, i32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Naive {
    pub rules: Rules,
    pub name: String,
    pub cells: Vec<Option<Player>>,
    pub turn: Player,
    pub left: u32,
    pub outcome: Outcome,
}

pub fn rules(spec: &str) -> Rules {
    spec.parse().unwrap()
}

pub fn point(cell: Cell) -> Point {
    (cell.row as i32, cell.col as i32)
}

pub fn along((row, col): Point, (down, right): Point, steps: i32) -> Point {
    (row + down * steps, col + right * steps)
}

impl Naive {
    pub fn new(rules: Rules) -> Naive {
        let name = rules.to_string().split(':').next().unwrap().to_string();
        let cells = vec![None; (rules.rows() * rules.cols()) as usize];
        Naive {
            rules,
            name,
            cells,
            turn: Player::A,
            left: rules.first_turn_stones(),
            outcome: Outcome::Pending,
        }
    }

    pub fn of(position: &Position) -> Naive {
        let mut naive = Naive::new(position.rules());
        naive.cells = naive.all().into_iter().map(|cell| position.get(cell)).collect();
        (naive.turn, naive.left) = (position.turn().unwrap_or(Player::A), position.stones_left());
        naive.outcome = position.outcome();
        naive
    }

    pub fn all(&self) -> Vec<Cell> {
        (0..self.rules.rows())
            .flat_map(|row| (0..self.rules.cols()).map(move |col| Cell::new(row, col)))
            .collect()
    }

    pub fn empties(&self) -> Vec<Cell> {
        self.all().into_iter().filter(|&cell| self.at(point(cell)) == Some(None)).collect()
    }

    /// `None` off the board.
    pub fn at(&self, (row, col): Point) -> Option<Option<Player>> {
        let (rows, cols) = (self.rules.rows() as i32, self.rules.cols() as i32);
        ((0..rows).contains(&row) && (0..cols).contains(&col))
            .then(|| self.cells[(row * cols + col) as usize])
    }

    pub fn set(&mut self, (row, col): Point, stone: Option<Player>) {
        self.cells[(row * self.rules.cols() as i32 + col) as usize] = stone;
    }

    /// The steps from `at` to the two ends of the run of `player` through it.
    pub fn run(&self, at: Point, direction: Point, player: Player) -> (i32, i32) {
        let reach = |sign: i32| {
            (1..)
                .take_while(|&n| self.at(along(at, direction, sign * n)) == Some(Some(player)))
                .count() as i32
        };
        (-reach(-1), reach(1))
    }

    /// Whether a stone of `player` on `at` is, or would be, part of a winning line.
    pub fn wins_at(&self, at: Point, player: Player) -> bool {
        DIRECTIONS.into_iter().any(|direction| {
            let (first, last) = self.run(at, direction, player);
            last - first + 1 >= self.rules.k() as i32
        })
    }

    pub fn has_line(&self, player: Player) -> bool {
        self.all()
            .into_iter()
            .map(point)
            .any(|at| self.at(at) == Some(Some(player)) && self.wins_at(at, player))
    }

    pub fn play(&mut self, cell: Cell) {
        let at = point(cell);
        assert!(
            self.outcome == Outcome::Pending && self.at(at) == Some(None),
            "{cell} is not playable"
        );
        if self.wins_at(at, self.turn) {
            self.outcome = Outcome::Win(self.turn);
        }
        self.set(at, Some(self.turn));
        if self.outcome == Outcome::Pending && self.cells.iter().all(Option::is_some) {
            self.outcome = Outcome::Draw;
        }
        self.left -= 1;
        if self.left == 0 {
            (self.turn, self.left) = (self.turn.other(), self.rules.stones_per_turn());
        }
    }

    pub fn after(&self, cell: Cell) -> Naive {
        let mut next = self.clone();
        next.play(cell);
        next
    }

    pub fn rows(&self) -> Vec<String> {
        let mark = |cell: &Option<Player>| {
            cell.map_or('.', |player| if player == Player::A { 'X' } else { 'O' })
        };
        self.cells
            .chunks(self.rules.cols() as usize)
            .map(|row| row.iter().map(mark).collect())
            .collect()
    }
}

/// Every way to fill a board with X, O and empty cells.
pub fn all_boards(rules: Rules) -> impl Iterator<Item = Naive> {
    let area = rules.rows() * rules.cols();
    (0..3u32.pow(area)).map(move |code| {
        let cells = (0..area).map(|place| {
            [None, Some(Player::A), Some(Player::B)][(code / 3u32.pow(place) % 3) as usize]
        });
        Naive { cells: cells.collect(), ..Naive::new(rules) }
    })
}

/// The rows of a table in the reference data beside the repository, if that is there.
pub fn shared_table(path: &str) -> Vec<Vec<String>> {
    let path: PathBuf = [env!("CARGO_MANIFEST_DIR"), "../../../shared", path].iter().collect();
    let Ok(text) = std::fs::read_to_string(&path) else {
        eprintln!("skipped: {} is not there", path.display());
        return Vec::new();
    };
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

pub fn cells(rules: Rules, names: &str) -> Vec<Cell> {
    names
        .split_whitespace()
        .filter(|&name| name != "-")
        .map(|name| rules.cell(name).unwrap())
        .collect()
}
