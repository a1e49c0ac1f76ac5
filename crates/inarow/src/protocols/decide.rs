//! What the engine does in an opening: whoever cuts the cake cuts it evenly, and whoever chooses
//! takes the larger piece.

use super::balance::{Balancer, share};
use crate::analysis::{AnalyseOptions, Line, analyse_with};
use inarow_base::limits::LimitsExt;
use inarow_base::portable;
use inarow_engine::Engine;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Player, Position};
use inarow_records::{Action, Decision, Protocol, ProtocolGame};
use inarow_search::{Limits, check_size};
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(1);
const EVEN: f64 = 0.5;
/// Where Black will not get its best fifth move, a position is even if that move scores this much.
const OFFERS_COST: i64 = 100;
/// The engine names no more offers than this, and looks no further down the fifth moves to swap.
const MOST_OFFERS: u32 = 10;
/// So many fourth moves are tried to see what a number of offers leaves Black.
const FOURTH_MOVES: u32 = 3;

/// The engine's next actions, all of them for the [seat](ProtocolGame::seat) on turn and in one
/// budget: an opening's three stones, say, or all the offers. None if the game is over.
///
/// After the opening that is the move of [`Engine::choose`]. In it, the engine has full strength at
/// any level, and `seed` varies the stones.
///
/// ```
/// use inarow::{Engine, Limits, Protocol, ProtocolGame, decide};
///
/// let mut game = ProtocolGame::new("renju".parse()?, Protocol::Soosyrv8)?;
/// let (mut engine, mut limits) = (Engine::new(Engine::FULL_STRENGTH, 0), Limits::default());
/// limits.nodes = Some(1000);
/// while game.is_in_opening() {
///     for action in decide(&mut engine, &game, &limits, 7)? {
///         game.act(action)?;
///     }
/// }
/// assert_eq!(game.game().moves().len(), 5);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn decide(
    engine: &mut Engine,
    game: &ProtocolGame,
    limits: &Limits,
    seed: u64,
) -> Result<Vec<Action>, Error> {
    let position = game.game().position();
    check_size(&position.rules())?;
    let Some(protocol) = game.protocol().filter(|_| game.is_in_opening()) else {
        return Ok(engine.choose(position, limits)?.map(place).into_iter().collect());
    };
    let random = fastrand::Rng::with_seed(seed.wrapping_add(position.stones()));
    let mut decider = Decider { engine, protocol, game: game.clone(), random, done: Vec::new() };
    decider.take_turn(&limits.or_time(USUAL_TIME))?;
    Ok(decider.done)
}

fn place(cell: Cell) -> Action {
    Action::Move(cell.into())
}

struct Decider<'a> {
    engine: &'a mut Engine,
    protocol: Protocol,
    /// With what is `done`.
    game: ProtocolGame,
    random: fastrand::Rng,
    done: Vec<Action>,
}

impl Decider<'_> {
    fn take_turn(&mut self, limits: &Limits) -> Result<(), Error> {
        let position = self.position();
        match self.game.decision() {
            Some(Decision::Move) => self.place_stones(limits),
            Some(Decision::Count { most }) => self.name_count(most, limits),
            Some(Decision::Offer { left }) => {
                let mut cells = position.distinct_moves();
                let allowed = self.allowed();
                cells.retain(|cell| allowed.contains(cell));
                let best = self.lines(&position, &cells, left, limits)?;
                best.iter().try_for_each(|line| self.act(Action::Offer(line.cell)))
            }
            Some(Decision::Select) => {
                let offers = self.allowed();
                let lines = self.lines(&position, &offers, offers.len() as u32, limits)?;
                lines.last().map_or(Ok(()), |worst| self.act(place(worst.cell)))
            }
            // To keep Black is to leave the last choice to the opponent, and to swap is to have it.
            Some(Decision::SwapOrOffer) => {
                let is_good = self.chance_of_last(&position, MOST_OFFERS, limits)? > EVEN;
                self.act(if is_good { Action::Count(MOST_OFFERS) } else { Action::Swap })
            }
            // Adding two stones gives the choice away too, so it never does.
            _ => {
                let is_black_better = self.chance_of_black(limits)? > EVEN;
                let is_black = self.game.seat() == Some(self.game.holder(Player::A));
                self.act(if is_black == is_black_better { Action::Keep } else { Action::Swap })
            }
        }
    }

    fn place_stones(&mut self, limits: &Limits) -> Result<(), Error> {
        use Protocol::{LongPro, Pro, Rif, Soosyrv8, Swap, Swap2, Taraguchi10, Yamaguchi};
        let seat = self.game.seat();
        while self.game.seat() == seat && self.game.decision() == Some(Decision::Move) {
            // The scores are for the colour of the stone.
            let wanted = match (self.protocol, self.game.game().moves().len() + 1) {
                (Pro | LongPro, 2 | 3) | (Rif | Yamaguchi | Taraguchi10, 4) => {
                    let best = self.lines(&self.position(), &self.allowed(), 1, limits)?;
                    return best.first().map_or(Ok(()), |line| self.act(place(line.cell)));
                }
                (_, 1 | 2) | (Swap2, 4) => {
                    let cell = self.random_cell();
                    self.act(place(cell))?;
                    continue;
                }
                (Swap | Swap2, _) | (_, 5) => 0,
                (Soosyrv8, 4) => -OFFERS_COST,
                _ => OFFERS_COST,
            };
            return self.place_near(wanted, limits);
        }
        Ok(())
    }

    /// The first stone goes to the middle half of the board, and a later one next to the last.
    fn random_cell(&mut self) -> Cell {
        let (rules, last) = (self.position().rules(), self.game.game().moves().last().copied());
        let is_inner = |at: u32, side: u32| (side / 4..side - side / 4).contains(&at);
        let is_near = |cell: &Cell| match last.and_then(|mv| mv.cell()) {
            Some(last) => cell.row.abs_diff(last.row).max(cell.col.abs_diff(last.col)) == 1,
            None => is_inner(cell.row, rules.rows()) && is_inner(cell.col, rules.cols()),
        };
        let mut cells = self.allowed();
        portable::shuffle(&mut self.random, &mut cells);
        cells.iter().copied().find(is_near).unwrap_or(cells[0])
    }

    /// Places the stone whose score is nearest to `wanted`. So that openings differ, a third stone
    /// comes from a random half of the cells.
    fn place_near(&mut self, wanted: i64, limits: &Limits) -> Result<(), Error> {
        let (position, mut cells) = (self.position(), self.allowed());
        if position.stones() == 2 {
            portable::shuffle(&mut self.random, &mut cells);
            cells.truncate(cells.len().div_ceil(2));
        }
        let options = among(&position, &cells, limits);
        let cell = Balancer { engine: self.engine, options }.one_move(&position, wanted)?;
        self.act(place(cell.unwrap_or(cells[0])))
    }

    /// Names the number that leaves Black nearest to even. Before move 4, that is taken to be the best.
    fn name_count(&mut self, most: u32, limits: &Limits) -> Result<(), Error> {
        let (mut position, mut limits) = (self.position(), limits.clone());
        if position.mover() == Player::B {
            limits = share(&limits, 1, 2);
            let fourth = self.lines(&position, &position.distinct_moves(), 1, &limits)?;
            position.play(fourth[0].cell)?;
        }
        let count = most.min(MOST_OFFERS);
        let fifths = self.lines(&position, &position.distinct_moves(), count, &limits)?;
        let bias = |(_, line): &(u32, &Line)| (line.chance - EVEN).abs();
        let evenest = (1..).zip(&fifths).min_by(|one, other| bias(one).total_cmp(&bias(other)));
        self.act(Action::Count(evenest.map_or(1, |(count, _)| count)))
    }

    /// Black's expected points, given that White selects the worst of any offers that are due.
    fn chance_of_black(&mut self, limits: &Limits) -> Result<f64, Error> {
        let (position, offers) = (self.position(), self.game.offer_count());
        if position.mover() == Player::A {
            return self.chance_of_last(&position, offers.unwrap_or(1).min(MOST_OFFERS), limits);
        }
        let Some(offers) = offers.filter(|&offers| offers > 1) else {
            return Ok(1.0 - self.chance_of_last(&position, 1, limits)?);
        };
        let part = share(limits, 1, FOURTH_MOVES + 1);
        let mut least: f64 = 1.0;
        for fourth in self.lines(&position, &position.distinct_moves(), FOURTH_MOVES, &part)? {
            let after = position.after(fourth.cell);
            least = least.min(self.chance_of_last(&after, offers.min(MOST_OFFERS), &part)?);
        }
        Ok(least)
    }

    /// The mover's chance with the last of its `count` best moves, of which no two are mirror images.
    fn chance_of_last(
        &mut self,
        position: &Position,
        count: u32,
        limits: &Limits,
    ) -> Result<f64, Error> {
        let lines = self.lines(position, &position.distinct_moves(), count, limits)?;
        Ok(lines.last().map_or(EVEN, |line| line.chance))
    }

    /// The best `count` of `cells`, best first.
    fn lines(
        &mut self,
        position: &Position,
        cells: &[Cell],
        count: u32,
        limits: &Limits,
    ) -> Result<Vec<Line>, Error> {
        let options = AnalyseOptions { lines: count as usize, ..among(position, cells, limits) };
        Ok(analyse_with(self.engine, position, &options, |_| {})?.lines)
    }

    /// The cells that may be played or offered now.
    fn allowed(&self) -> Vec<Cell> {
        let cell = |action| match action {
            Action::Move(mv) => mv.cell(),
            Action::Offer(cell) => Some(cell),
            _ => None,
        };
        self.game.legal_actions().into_iter().filter_map(cell).collect()
    }

    fn position(&self) -> Position {
        self.game.game().position().clone()
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        self.game.act(action).map(|()| self.done.push(action))
    }
}

fn among(position: &Position, cells: &[Cell], limits: &Limits) -> AnalyseOptions {
    let excluded = position.legal_moves().filter(|cell| !cells.contains(cell)).collect();
    AnalyseOptions { limits: limits.clone(), excluded, ..AnalyseOptions::default() }
}
