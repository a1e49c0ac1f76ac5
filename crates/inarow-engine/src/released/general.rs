//! Alpha-beta search for any length of line and any number of stones a turn. A position is worth
//! its live lines, each five times as much as one that lacks a stone more.

use crate::released::Chooser;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Cell, Move, Outcome, Player, Position};
use inarow_search::control::{Control, Meter, Stopped};

const WIN: i64 = 1 << 40;
/// How many moves are searched at the root, and below it.
const WIDTH: [usize; 2] = [20, 8];

pub(super) struct Search {
    position: Position,
    /// For each player and line: the stones that it lacks, and the opponent's stones on it.
    lines: [Vec<(u32, u32)>; 2],
    /// For each player and cell: the lines through it.
    through: [Vec<Vec<usize>>; 2],
}

fn weight((lacks, blockers): (u32, u32)) -> i64 {
    if blockers > 0 { 0 } else { [78_125, 15_625, 3125, 625, 125, 25, 5, 1][lacks.min(7) as usize] }
}

impl Search {
    pub fn new(position: &Position) -> Search {
        let rules = position.rules();
        let mut search = Search {
            position: position.clone(),
            lines: Default::default(),
            through: [(); 2].map(|()| vec![Vec::new(); rules.area() as usize]),
        };
        for player in [Player::A, Player::B] {
            for (line, cells) in inarow_game::windows::live(position, player).enumerate() {
                let lacks = cells
                    .inspect(|&cell| search.through[player.index()][rules.index(cell)].push(line))
                    .count();
                search.lines[player.index()].push((lacks as u32, 0));
            }
        }
        search
    }

    fn mark(&mut self, cell: Cell, player: Player, sign: i32) {
        let (index, own, other) =
            (self.position.rules().index(cell), player.index(), player.other().index());
        self.through[own][index].iter().for_each(|&line| {
            self.lines[own][line].0 = self.lines[own][line].0.wrapping_add_signed(-sign)
        });
        self.through[other][index].iter().for_each(|&line| {
            self.lines[other][line].1 = self.lines[other][line].1.wrapping_add_signed(sign)
        });
    }

    /// Sorts the best to the front, and keeps `width` of them.
    fn narrow(&self, moves: &mut Vec<Cell>, width: usize) {
        let (mover, rules) = (self.position.mover().index(), self.position.rules());
        let gain = |cell: Cell, side: usize| {
            self.through[side][rules.index(cell)]
                .iter()
                .map(|&line| weight(self.lines[side][line]))
                .sum::<i64>()
        };
        moves.sort_by_cached_key(|&cell| -(5 * gain(cell, mover) + 4 * gain(cell, 1 - mover)));
        moves.truncate(width);
    }

    /// The value of playing `cell`, for the side that plays it.
    fn after(
        &mut self,
        cell: Cell,
        depth: u32,
        (alpha, beta): (i64, i64),
        meter: &mut Meter,
    ) -> Result<i64, Stopped> {
        let before = self.position.state();
        let mover = before.turn.player;
        self.position.play(cell).map_err(|_| Stopped)?;
        self.mark(cell, mover, 1);
        let value = match self.position.outcome() {
            Outcome::Win(winner) => {
                Ok((WIN + i64::from(depth)) * if winner == mover { 1 } else { -1 })
            }
            Outcome::Draw => Ok(0),
            _ if self.position.turn() == Some(mover) => self.search(depth, (alpha, beta), meter),
            _ => self.search(depth, (-beta, -alpha), meter).map(|value| -value),
        };
        self.mark(cell, mover, -1);
        self.position.undo(Move::Place(cell), before);
        value
    }

    fn search(
        &mut self,
        depth: u32,
        (mut alpha, beta): (i64, i64),
        meter: &mut Meter,
    ) -> Result<i64, Stopped> {
        meter.tick()?;
        let (mover, left) = (self.position.mover().index(), self.position.stones_left());
        if Theorems::of(&self.position.rules()).lines_decide()
            && self.lines[mover].iter().any(|&(lacks, blockers)| blockers == 0 && lacks <= left)
        {
            return Ok(WIN + i64::from(depth));
        } else if depth == 0 {
            let total = |side: usize| self.lines[side].iter().copied().map(weight).sum::<i64>();
            return Ok(5 * total(mover) - 4 * total(1 - mover));
        }
        let mut moves = self.position.empty_cells().collect();
        self.narrow(&mut moves, WIDTH[1]);
        for cell in moves {
            alpha = alpha.max(self.after(cell, depth - 1, (alpha, beta), meter)?);
            if alpha >= beta {
                break;
            }
        }
        Ok(alpha)
    }
}

impl Chooser for Search {
    fn best(&mut self, moves: &[Cell], control: &Control) -> Cell {
        let (mut moves, mut meter) = (moves.to_vec(), control.meter(16));
        self.narrow(&mut moves, WIDTH[0]);
        let rules = self.position.rules();
        // Only whole turns are compared.
        let depths = (self.position.stones_left() - 1
            ..(rules.area() - self.position.stones()) as u32)
            .step_by(rules.stones_per_turn() as usize);
        for depth in depths {
            let mut alpha = -2 * WIN;
            for index in 0..moves.len() {
                let Ok(value) = self.after(moves[index], depth, (alpha, 2 * WIN), &mut meter)
                else {
                    return moves[0];
                };
                if value > alpha {
                    alpha = value;
                    moves[..=index].rotate_right(1);
                }
            }
            if alpha.abs() >= WIN {
                break;
            }
        }
        moves[0]
    }
}
