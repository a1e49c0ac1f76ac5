//! The stones as the manager sent them. No rule is applied, since the manager is the referee.

use anyhow::{Context, bail, ensure};
use inarow::{Cell, Player, Position, Rules};
use std::collections::BTreeMap;

const PASS: [i64; 2] = [-1, -1];

#[derive(Clone)]
pub struct Board {
    rows: u32,
    cols: u32,
    stones: BTreeMap<Cell, Player>,
    next: Player,
    /// What `GAME` has named, in place of a size and a rule.
    game: Option<Rules>,
}

impl Board {
    pub fn new(width: i64, height: i64) -> anyhow::Result<Board> {
        ensure!(
            [width, height].iter().all(|side| (5..=32).contains(side)),
            "each side of the board must be from 5 to 32"
        );
        let (rows, cols) = (height as u32, width as u32);
        Ok(Board { rows, cols, stones: BTreeMap::new(), next: Player::A, game: None })
    }

    pub fn of_game(rules: Rules) -> anyhow::Result<Board> {
        let (rows, cols) = (rules.rows(), rules.cols());
        ensure!(rows.max(cols) <= 32, "each side of the board can be at most 32");
        Ok(Board { rows, cols, stones: BTreeMap::new(), next: Player::A, game: Some(rules) })
    }

    /// Whether each turn is one stone. Otherwise the counts of the stones tell who moves.
    fn alternates(&self) -> bool {
        self.game.is_none_or(|rules| rules.stones_per_turn().max(rules.first_turn_stones()) == 1)
    }

    pub fn emptied(&self) -> Board {
        Board { stones: BTreeMap::new(), next: Player::A, ..*self }
    }

    pub fn is_empty(&self) -> bool {
        self.stones.is_empty()
    }

    /// The board of the `x,y,owner` lines of `BOARD`, with the engine to move.
    pub fn with_stones(&self, lines: &[[i64; 3]]) -> anyhow::Result<Board> {
        let count = |owner| lines.iter().filter(|line| line[2] == owner).count();
        // Colours are never sent. The counts tell them in any order; failing that, Black is first.
        match count(2).checked_sub(count(1)).filter(|_| self.alternates()) {
            Some(0) => self.with_owners(lines, Player::A),
            Some(1) => self.with_owners(lines, Player::B),
            _ => self.with_stones_in_order(lines),
        }
    }

    /// The same where the first stone is known to be Black's.
    pub fn with_stones_in_order(&self, lines: &[[i64; 3]]) -> anyhow::Result<Board> {
        let is_black = lines.first().is_none_or(|line| line[2] == 1);
        self.with_owners(lines, if is_black { Player::A } else { Player::B })
    }

    fn with_owners(&self, lines: &[[i64; 3]], engine: Player) -> anyhow::Result<Board> {
        let mut board = self.emptied();
        for &[x, y, owner] in lines {
            board.next = match owner {
                1 => engine,
                2 => engine.other(),
                _ => bail!("the owner of {x},{y} must be 1 or 2"),
            };
            board.play([x, y])?;
        }
        board.next = engine;
        Ok(board)
    }

    /// The stones in an order in which they could have been played.
    pub fn stones_by_turns(&self) -> anyhow::Result<Vec<Cell>> {
        let [a, b] = self.stones_by_colour();
        ensure!(
            matches!(a.len().checked_sub(b.len()), Some(0 | 1)),
            "the colours do not alternate"
        );
        Ok((0..self.stones.len()).map(|ply| [&a, &b][ply % 2][ply / 2]).collect())
    }

    fn stones_by_colour(&self) -> [Vec<Cell>; 2] {
        [Player::A, Player::B].map(|player| {
            self.stones.iter().filter(|stone| *stone.1 == player).map(|stone| *stone.0).collect()
        })
    }

    pub fn cell(&self, [x, y]: [i64; 2]) -> anyhow::Result<Cell> {
        let inside = (0..self.cols.into()).contains(&x) && (0..self.rows.into()).contains(&y);
        ensure!(inside, "{x},{y} is off the board");
        Ok(Cell::new(y as u32, x as u32))
    }

    pub fn play(&mut self, point @ [x, y]: [i64; 2]) -> anyhow::Result<()> {
        if point != PASS {
            let cell = self.cell(point)?;
            ensure!(!self.stones.contains_key(&cell), "{x},{y} is occupied");
            self.stones.insert(cell, self.next);
        }
        self.pass_turn();
        Ok(())
    }

    pub fn place(&mut self, cell: Cell) -> anyhow::Result<()> {
        self.play([cell.col.into(), cell.row.into()])
    }

    pub fn take_back(&mut self, point @ [x, y]: [i64; 2]) -> anyhow::Result<()> {
        if point != PASS {
            self.stones.remove(&self.cell(point)?).with_context(|| format!("{x},{y} is empty"))?;
        }
        self.pass_turn();
        Ok(())
    }

    fn pass_turn(&mut self) {
        self.next = match self.game.filter(|_| !self.alternates()) {
            Some(rules) => {
                let later = (self.stones.len() as u32).checked_sub(rules.first_turn_stones());
                let turn = later.map_or(0, |stones| 1 + stones / rules.stones_per_turn());
                [Player::A, Player::B][turn as usize % 2]
            }
            None => self.next.other(),
        };
    }

    /// The game `rule` on a board of this size, unless `GAME` has named one.
    pub fn rules(&self, rule: Rules) -> anyhow::Result<Rules> {
        if let Some(rules) = self.game {
            return Ok(rules);
        }
        let spec = rule.to_string();
        let name = spec.split(':').next().unwrap_or_default();
        Ok(format!("{name}:{}x{}", self.rows, self.cols).parse()?)
    }

    /// `None` if both sides have a five.
    pub fn position(&self, rules: Rules) -> Option<Position> {
        let [a, b] = self.stones_by_colour();
        Position::setup(rules, &a, &b, self.alternates().then_some((self.next, 1))).ok()
    }

    /// An empty cell for a game that is already decided. A decided position has no forbidden
    /// points to ask for, so this takes the cell with the fewest own stones in line with it.
    pub fn spare_cell(&self, rules: Rules) -> Option<Cell> {
        let in_line = |cell: &Cell| {
            let own = self.stones.iter().filter(|stone| *stone.1 == self.next);
            own.map(|(stone, _)| (stone.row.abs_diff(cell.row), stone.col.abs_diff(cell.col)))
                .filter(|&(down, across)| down == 0 || across == 0 || down == across)
                .filter(|&(down, across)| down.max(across) < rules.k())
                .count()
        };
        (0..self.rows)
            .flat_map(|row| (0..self.cols).map(move |col| Cell::new(row, col)))
            .filter(|cell| !self.stones.contains_key(cell))
            .min_by_key(in_line)
    }
}
