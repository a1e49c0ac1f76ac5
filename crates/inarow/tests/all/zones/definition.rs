//! The two zones of a win, worked out slowly and straight from `docs/proofs.md`.

use crate::naive::{DIRECTIONS, Naive, Point, along, point};
use inarow::{Cell, Outcome, Player};
use std::collections::BTreeSet;

pub type Cells = BTreeSet<Cell>;

/// A step, with the steps that it leads to.
#[derive(Clone)]
pub enum Win {
    /// Step 0.
    Over,
    Play(Cell, Box<Win>),
    Four(Cell, Vec<(Cell, Win)>),
    Block(Vec<(Cell, Win)>),
    Threats(Vec<Win>, Vec<(Cell, Win)>),
}

/// Each thing that the manual puts into a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    WinningCell,
    EndsOfWin,
    InnerLinesOfWin,
    OuterLinesOfWin,
    PlayedCell,
    InnerShutLines,
    OuterShutLines,
    ApparentThrees,
    CellOfFour,
    EndsOfFour,
    InnerLinesOfFour,
    OuterLinesOfFour,
    CellsOfBlock,
    InnerLinesOfBlock,
    OuterLinesOfBlock,
    OuterZoneOfThreat,
    BoardAroundThreat,
    Foul,
}

#[derive(Clone, Default)]
pub struct Zones {
    pub inner: Cells,
    pub outer: Cells,
}

/// The zones as a forger would have them, who leaves out a part.
#[derive(Clone, Copy)]
pub struct Definition {
    pub without: Option<Part>,
}

pub const MANUAL: Definition = Definition { without: None };

impl Definition {
    /// The zones of `win`, which holds on `board`.
    pub fn zones(self, win: &Win, board: &Naive) -> Zones {
        let whole = || Cells::from_iter(board.all());
        let mut zones = Zones::default();
        let (mut inner, mut outer) = (Vec::new(), Vec::new());
        let mut branches = Vec::new();

        match win {
            Win::Over => inner.push((Part::Foul, whole())),
            Win::Play(cell, _) if board.wins_at(point(*cell), board.turn) => {
                let doubter = board.turn.other();
                inner.push((Part::WinningCell, [*cell].into()));
                inner.push((Part::EndsOfWin, ends(board, *cell, board.turn)));
                inner.push((Part::InnerLinesOfWin, lines(board, doubter, 1)));
                outer.push((Part::OuterLinesOfWin, lines(board, doubter, 2)));
            }
            Win::Play(cell, next) => {
                inner.push((Part::PlayedCell, [*cell].into()));
                inner.push((Part::InnerShutLines, shut(board, *cell, 1)));
                outer.push((Part::OuterShutLines, shut(board, *cell, 2)));
                let has_fouls = board.name == "renju" && board.turn == Player::A;
                if has_fouls && apparent_threes(board, *cell) > 1 {
                    inner.push((Part::ApparentThrees, whole()));
                }
                branches.push((*cell, &**next));
            }
            Win::Four(threat, answers) => {
                inner.push((Part::CellOfFour, [*threat].into()));
                inner.push((Part::EndsOfFour, ends(board, *threat, board.turn.other())));
                inner.push((Part::InnerLinesOfFour, lines(board, board.turn, 2)));
                outer.push((Part::OuterLinesOfFour, lines(board, board.turn, 3)));
                branches.extend(answers.iter().map(|(cell, next)| (*cell, next)));
            }
            Win::Block(answers) => {
                let left = board.left as usize;
                inner.push((Part::CellsOfBlock, answers.iter().map(|(cell, _)| *cell).collect()));
                inner.push((Part::InnerLinesOfBlock, lines(board, board.turn, left + 1)));
                outer.push((Part::OuterLinesOfBlock, lines(board, board.turn, left + 2)));
                branches.extend(answers.iter().map(|(cell, next)| (*cell, next)));
            }
            Win::Threats(threats, answers) => {
                for threat in threats {
                    let Zones { inner: needed, outer: around } = self.zones(threat, &passed(board));
                    zones.inner.extend(needed);
                    inner.push((Part::OuterZoneOfThreat, around));
                    outer.push((Part::BoardAroundThreat, whole()));
                }
                branches.extend(answers.iter().map(|(cell, next)| (*cell, next)));
            }
        }

        for (cell, next) in branches {
            let branch = self.zones(next, &board.after(cell));
            zones.inner.extend(branch.inner);
            zones.outer.extend(branch.outer);
        }
        let kept = |parts: Vec<(Part, Cells)>| {
            parts.into_iter().filter(|(part, _)| Some(*part) != self.without).flat_map(|it| it.1)
        };
        zones.inner.extend(kept(inner));
        zones.outer.extend(kept(outer).chain(zones.inner.clone()));
        zones
    }
}

pub fn passed(board: &Naive) -> Naive {
    match board.left {
        1 => {
            Naive { turn: board.turn.other(), left: board.rules.stones_per_turn(), ..board.clone() }
        }
        left => Naive { left: left - 1, ..board.clone() },
    }
}

/// The position before a pass that has ended a turn.
pub fn waiting(board: &Naive) -> Naive {
    Naive { turn: board.turn.other(), left: 1, ..board.clone() }
}

pub fn with_stones(board: &Naive, cells: &[Cell], player: Player) -> Naive {
    let mut board = board.clone();
    cells.iter().for_each(|&cell| board.set(point(cell), Some(player)));
    board
}

pub fn is_foul(board: &Naive, cell: Cell) -> bool {
    board.after(cell).outcome == Outcome::Win(board.turn.other())
}

fn cell((row, col): Point) -> Cell {
    Cell::new(row as u32, col as u32)
}

/// The empty cells of the k from `first` on, if those are on the board and open to `player`.
fn line(board: &Naive, first: Point, direction: Point, player: Player) -> Option<Vec<Cell>> {
    let window = (0..board.rules.k() as i32).map(|steps| along(first, direction, steps));
    let is_open = |at| board.at(at).is_some_and(|stone| stone != Some(player.other()));
    let empty = window.clone().filter(|&at| board.at(at) == Some(None));
    window.clone().all(is_open).then(|| empty.map(cell).collect())
}

/// L(most).
fn lines(board: &Naive, player: Player, most: usize) -> Cells {
    let mut cells = Cells::new();
    for first in board.all().into_iter().map(point) {
        for direction in DIRECTIONS {
            let Some(line) = line(board, first, direction, player) else { continue };
            if line.len() > most {
                continue;
            }

            // Only its own row, column or diagonal may make the win.
            let filled = with_stones(board, &line, player);
            let mut alone = Naive::new(board.rules);
            for at in (-32..32).map(|steps| along(first, direction, steps)) {
                filled.at(at).into_iter().for_each(|stone| alone.set(at, stone));
            }
            if alone.wins_at(first, player) {
                cells.extend(line);
            }
        }
    }
    cells
}

/// In how many directions one more black stone would make a straight four with one on `played`.
fn apparent_threes(board: &Naive, played: Cell) -> usize {
    let board = with_stones(board, &[played], Player::A);
    let makes_straight_four = |direction, next: Point| {
        let board = with_stones(&board, &[cell(next)], Player::A);
        let (first, last) = board.run(point(played), direction, Player::A);
        let stone = |steps| board.at(along(point(played), direction, steps));
        last - first == 3
            && (first..=last).any(|steps| along(point(played), direction, steps) == next)
            && [first - 1, last + 1].map(stone) == [Some(None); 2]
            && ![first - 2, last + 2].map(stone).contains(&Some(Some(Player::A)))
    };
    let is_three = |&direction: &Point| {
        let near = (-3..=3).map(|steps| along(point(played), direction, steps));
        near.filter(|&at| board.at(at) == Some(None)).any(|at| makes_straight_four(direction, at))
    };
    DIRECTIONS.into_iter().filter(is_three).count()
}

/// Ends(target).
fn ends(board: &Naive, target: Cell, prover: Player) -> Cells {
    let mut cells = Cells::new();
    for direction in DIRECTIONS {
        let (first, last) = board.run(point(target), direction, prover);
        if board.name.starts_with("caro") && last - first + 1 >= board.rules.k() as i32 {
            let ends = [first - 1, last + 1].map(|steps| along(point(target), direction, steps));
            cells.extend(ends.into_iter().filter(|&at| board.at(at) == Some(None)).map(cell));
        }
    }
    cells
}

/// Shut(played, length).
fn shut(board: &Naive, played: Cell, length: usize) -> Cells {
    let ways = DIRECTIONS.into_iter().flat_map(|(down, right)| [(down, right), (-down, -right)]);
    let closed = ways.filter(|&way| {
        let far_end = along(point(played), way, board.rules.k() as i32 + 1);
        board.name.starts_with("caro") && board.at(far_end) == Some(Some(board.turn))
    });
    let lines =
        closed.filter_map(|way| line(board, along(point(played), way, 1), way, board.turn.other()));
    lines.filter(|line| line.len() == length).flatten().collect()
}
