//! A position: stones, turn and result, with no history.

use crate::cell::{Cell, Move, Player};
use crate::cell::{CellExt, PlayerExt};
use crate::error::{Cause, Error, ErrorExt, ErrorKind};
use crate::geometry::point;
use crate::grid::{Grid, Store, Tiny, with_store};
use crate::outcome::{Outcome, Reason};
use crate::referee;
use crate::rules::Rules;
use crate::rules::RulesExt;
use crate::turn::Turn;
use inarow_base::accelerated;
use inarow_base::table::Key;
use std::hash::{Hash, Hasher};

/// The stones on a board, the side to move and the result. A [`Game`](crate::Game) adds the history.
///
/// ```
/// # mod inarow { pub use inarow_game::*; }
/// use inarow::{ErrorKind, Outcome, Player, Position, Rules};
///
/// let mut position = Position::new(Rules::default());
/// for cell in [(0, 0), (2, 0), (1, 1), (2, 1), (2, 2)] {
///     position.play(cell)?;
/// }
/// assert_eq!(position.outcome(), Outcome::Win(Player::A));
/// assert_eq!(position.play((0, 1)).unwrap_err().kind(), ErrorKind::AfterEnd);
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) rules: Rules,
    pub(crate) grid: Grid,
    pub(crate) state: State,
}

/// Everything about a position but its rules and stones.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub stones: u32,
    pub turn: Turn,
    pub outcome: Outcome,
    pub reason: Option<Reason>,
    /// The stone that decided the game, once one has.
    pub decider: Cell,
    /// Whether the last move was a pass, in a game that a second one draws.
    pub may_draw_by_pass: bool,
}

impl Position {
    /// The empty board.
    #[inline]
    pub fn new(rules: Rules) -> Position {
        Position::empty(rules, Grid::new(&rules))
    }

    #[inline]
    fn empty(rules: Rules, grid: Grid) -> Position {
        let turn = Turn::first(&rules);
        let state = State {
            stones: 0,
            turn,
            outcome: Outcome::Pending,
            reason: None,
            decider: Cell::default(),
            may_draw_by_pass: false,
        };
        Position { rules, grid, state }
    }

    /// Plays a move for the side to move. A refused move changes nothing.
    #[inline]
    pub fn play(&mut self, mv: impl Into<Move>) -> Result<(), Error> {
        match self.state.outcome {
            Outcome::Pending => self.play_recorded(mv.into()),
            _ => Err(self.state.after_end(&self.rules, mv.into())),
        }
    }

    /// The same stones with the other side to move, to ask what that side threatens. Unlike a
    /// [pass](Move::Pass), this never ends the game. It is `None` once the game is over, and under gravity.
    pub fn null_move(&self) -> Option<Position> {
        let turn = self.state.turn.after_pass(&self.rules);
        let state = State { turn, may_draw_by_pass: false, ..self.state };
        (self.turn().is_some() && !self.rules.has_gravity())
            .then(|| Position { state, ..self.clone() })
    }

    /// All that tells positions apart but their stones.
    fn summary(&self) -> impl Eq + Hash + use<> {
        (self.rules, self.stones(), self.turn(), self.stones_left(), self.outcome(), self.reason())
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The result so far.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        self.state.outcome
    }

    /// Why the game ended, if it has.
    #[inline]
    pub fn reason(&self) -> Option<Reason> {
        self.state.reason
    }

    /// The side to move, while the game goes on.
    #[inline]
    pub fn turn(&self) -> Option<Player> {
        (self.state.outcome == Outcome::Pending).then_some(self.state.turn.player)
    }

    /// The stones that the side to move still has this turn; 0 once the game is over.
    #[inline]
    pub fn stones_left(&self) -> u32 {
        self.turn().map_or(0, |_| self.state.turn.left.into())
    }

    /// How many stones are on the board.
    #[inline]
    pub fn stones(&self) -> u64 {
        self.state.stones.into()
    }

    /// The stones of one player, in row-major order.
    pub fn stones_of(&self, player: Player) -> Vec<Cell> {
        self.grid.stones(&self.rules, player)
    }

    /// Whose stone is on `cell`.
    pub fn get(&self, cell: Cell) -> Option<Player> {
        let holds = |&player: &Player| with_store!(&self.grid, store => store.holds(&self.rules, cell, player));
        [Player::A, Player::B].into_iter().find(holds)
    }

    /// The cells of the winning line in row-major order, if a line decided the game. Of several
    /// lines made at once, it is the first of row, column, falling and rising diagonal.
    pub fn winning_line(&self) -> Option<Vec<Cell>> {
        let (Outcome::Win(winner), Some(Reason::Line)) = (self.state.outcome, self.state.reason)
        else {
            return None;
        };
        let run = with_store!(&self.grid, store => referee::winning_run(store, &self.rules, self.state.decider, winner));
        run.map(|run| run.cells().collect())
    }

    /// The cells where the side to move can play, in row-major order. Forbidden points are left
    /// out unless nothing else remains.
    pub fn legal_moves(&self) -> impl Iterator<Item = Cell> + '_ {
        let has_fouls = self.turn().is_some_and(|player| self.rules.has_fouls(player));
        let skips_fouls = has_fouls && self.playable_cells().any(|cell| !self.is_forbidden(cell));
        self.turn()
            .into_iter()
            .flat_map(|_| self.playable_cells())
            .filter(move |&cell| !skips_fouls || !self.is_forbidden(cell))
    }

    /// Where a stone that is dropped into column `col` comes to rest. It is `None` if the column is
    /// full or off the board, or the game has no [gravity](Rules::has_gravity).
    pub fn landing(&self, col: u32) -> Option<Cell> {
        if !self.rules.has_gravity() || col >= self.rules.cols() {
            return None;
        }
        // The stones of a column lie together, so its first can be found by halving.
        let (mut empty_rows, mut first_taken) = (0, self.rules.rows());
        while empty_rows < first_taken {
            let row = empty_rows.midpoint(first_taken);
            match self.get(Cell::new(row, col)) {
                Some(_) => first_taken = row,
                None => empty_rows = row + 1,
            }
        }
        Some(Cell::new(empty_rows.checked_sub(1)?, col))
    }

    /// The cells where the side to move would lose by a foul, in row-major order. Only A in Renju has any.
    pub fn forbidden(&self) -> Vec<Cell> {
        if !self.turn().is_some_and(|player| self.rules.has_fouls(player)) {
            return Vec::new();
        }
        // Every foul lies within two steps of a black stone, along a line.
        let around = |stone: Cell| {
            (0..4)
                .flat_map(move |direction| [-2, -1, 1, 2].map(|steps| stone.step(direction, steps)))
        };
        let near = self.stones_of(Player::A).into_iter().flat_map(around);
        let mut cells: Vec<Cell> =
            near.filter(|&cell| self.rules.contains(cell) && self.get(cell).is_none()).collect();
        cells.sort_unstable();
        cells.dedup();
        cells.retain(|&cell| self.is_forbidden(cell));
        cells
    }
}

/// What the crates of this workspace need beyond the public API.
#[easy_ext::ext(PositionExt)]
pub impl Position {
    /// The empty board in the smallest store.
    fn new_compact(rules: Rules) -> Position {
        Position::empty(rules, Grid::compact(&rules))
    }

    /// The position that a store of the caller's own holds, and that [`State::play`] has brought to `state`.
    fn from_parts(
        rules: Rules,
        stones: impl Iterator<Item = (Cell, Player)>,
        state: State,
    ) -> Position {
        let mut grid = Grid::new(&rules);
        with_store!(&mut grid, mut store => stones.for_each(|(cell, player)| store.put(&rules, cell, player)));
        Position { rules, grid, state }
    }

    /// What [`PositionExt::undo`] needs to come back here.
    #[inline]
    fn state(&self) -> State {
        self.state
    }

    /// The turn that is being played, or in a finished game would come next.
    #[inline]
    fn current_turn(&self) -> Turn {
        self.state.turn
    }

    /// Whether a pass would draw the game now, so that the side to move cannot be made to lose.
    #[inline]
    fn may_draw_by_pass(&self) -> bool {
        self.state.may_draw_by_pass
    }

    /// The side of [`PositionExt::current_turn`].
    #[inline]
    fn mover(&self) -> Player {
        self.state.turn.player
    }

    /// How many cells are empty.
    #[inline]
    fn empty_count(&self) -> u64 {
        self.rules.area() - self.stones()
    }

    /// Visits the stones of `player`, in row-major order.
    #[inline]
    fn each_stone(&self, player: Player, visit: impl FnMut(Cell)) {
        self.grid.each_stone(&self.rules, player, visit);
    }

    /// The sum of the keys of all stones, on a board up to 32×32.
    fn stones_key(&self) -> Key {
        let mut key = Key::default();
        for player in [Player::A, Player::B] {
            self.each_stone(player, |cell| key = key.plus(Key::stone(point(cell), player.index())));
        }
        key
    }

    /// Visits the [legal moves](Position::legal_moves), a word of cells at a time where it can.
    #[inline]
    fn each_legal_move(&self, visit: impl FnMut(Cell)) {
        let rules = &self.rules;
        let is_plain = self.turn().is_some_and(|player| !rules.has_fouls(player));
        match &self.grid {
            Grid::Tiny(tiny) if is_plain => tiny.playable(rules).for_each(visit),
            Grid::Lines(lines) if is_plain && !rules.has_gravity() => {
                lines.empty(rules).for_each(visit);
            }
            _ => self.legal_moves().for_each(visit),
        }
    }

    /// Like [`Position::play`], but the winner may finish the turn, as Connect6 sites write it.
    #[inline]
    fn play_recorded(&mut self, mv: Move) -> Result<(), Error> {
        with_store!(&mut self.grid, mut store => self.state.play(store, &self.rules, mv))
    }

    /// The end of a legal game of tic-tac-toe without passes, the game that comes by the million.
    /// Only its last move can decide it, so only that goes through the referee.
    #[inline(always)]
    fn of_classic_game(moves: &[Move]) -> Option<Position> {
        let rules = Rules::CLASSIC;
        let (&last, earlier) = moves.split_last().filter(|_| moves.len() as u64 <= rules.area())?;
        let mut store = Tiny::of_quiet_moves(&rules, earlier)?;
        let mut state = Position::new(rules).state;
        state.stones = earlier.len() as u32;
        state.turn = Turn::whole(&rules, [Player::A, Player::B][earlier.len() % 2]);
        state.play(&mut store, &rules, last).ok()?;
        Some(Position { rules, grid: Grid::Tiny(store), state })
    }

    /// Plays recorded moves up to the first illegal one, whose number the error gives.
    fn replay(&mut self, moves: &[Move]) -> Result<(), Error> {
        // Most of the work is shifts by a variable, which BMI2 does in one step.
        accelerated!(
            with_store!(&mut self.grid, mut store => self.state.replay(store, &self.rules, moves))
        )
    }

    /// Takes back `mv`, the last move, which was played in the state `before`.
    fn undo(&mut self, mv: Move, before: State) {
        if let Move::Place(cell) = mv {
            with_store!(&mut self.grid, mut store => store.take(&self.rules, cell, before.turn.player));
        }
        self.state = before;
    }

    /// Gives up one stone of the turn. [`PositionExt::undo`] takes that back as a pass.
    fn skip_stone(&mut self) {
        self.state.turn = self.state.turn.after_stone(&self.rules);
    }

    /// The same position in the smallest store.
    fn compacted(&self) -> Position {
        let mut grid = Grid::compact(&self.rules);
        for player in [Player::A, Player::B] {
            for cell in self.stones_of(player) {
                with_store!(&mut grid, mut store => store.put(&self.rules, cell, player));
            }
        }
        Position { rules: self.rules, grid, state: self.state }
    }

    /// Whether the empty `cell` is a foul for the side to move.
    fn is_forbidden(&self, cell: Cell) -> bool {
        self.rules.has_fouls(self.state.turn.player)
            && with_store!(&self.grid, store => crate::renju::foul_on(store, &self.rules, cell))
                .is_some()
    }

    /// Whether `cell` is empty, and a stone would stay there.
    #[inline]
    fn is_playable(&self, cell: Cell) -> bool {
        self.get(cell).is_none()
            && !with_store!(&self.grid, store => referee::floats(store, &self.rules, cell))
    }

    /// Whether `cell` is playable, and no foul unless all empty cells are.
    fn is_legal(&self, cell: Cell) -> bool {
        self.is_playable(cell)
            && (!self.is_forbidden(cell) || self.empty_cells().all(|cell| self.is_forbidden(cell)))
    }

    /// The legal move nearest to the centre.
    fn central_move(&self) -> Option<Cell> {
        let off_centre = |at: u32, size: u32| u64::from((2 * at + 1).abs_diff(size)).pow(2);
        self.legal_moves().min_by_key(|cell| {
            off_centre(cell.row, self.rules.rows()) + off_centre(cell.col, self.rules.cols())
        })
    }

    /// The position after a stone on `cell`, which must be playable.
    fn after(&self, cell: Cell) -> Position {
        let mut next = self.clone();
        let played = next.play(cell);
        debug_assert_eq!(played, Ok(()));
        next
    }

    /// Whether a stone of `player` on the empty `cell` would make a winning line.
    #[inline]
    fn wins_at(&self, cell: Cell, player: Player) -> bool {
        with_store!(&self.grid, store => referee::completes(store, &self.rules, cell, player))
    }

    /// The cells on which a stone of the side to move keeps the other side from winning at `point`:
    /// that point, and in Caro a cell that closes the line. No other stone has any effect on a line.
    fn defences(&self, point: Cell) -> Vec<Cell> {
        let mut defences = vec![point];
        if self.rules.has_closable_lines() {
            let (rules, mover, mut trial) =
                (&self.rules, self.state.turn.player, self.grid.clone());
            let near = (0..4)
                .flat_map(|direction| (-5..=5).map(move |steps| point.step(direction, steps)));
            defences.extend(
                near.filter(|&cell| {
                    cell != point && rules.contains(cell) && self.get(cell).is_none()
                })
                .filter(|&cell| {
                    with_store!(&mut trial, mut store => {
                        store.put(rules, cell, mover);
                        let stopped = !referee::completes(store, rules, point, mover.other());
                        store.take(rules, cell, mover);
                        stopped
                    })
                }),
            );
        }
        defences
    }

    /// The cells that can take a stone, if only as a foul, in row-major order.
    fn playable_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.rules.cells().filter(|&cell| self.is_playable(cell))
    }

    /// The empty cells, in row-major order.
    fn empty_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.rules.cells().filter(|&cell| self.get(cell).is_none())
    }
}

/// Positions are equal if their rules, stones, turn and result are, whatever moves led to them,
/// a last pass included.
impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.summary() == other.summary()
            && [Player::A, Player::B]
                .iter()
                .all(|&player| self.stones_of(player) == other.stones_of(player))
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.summary().hash(hasher);
        for player in [Player::A, Player::B] {
            self.each_stone(player, |cell| (player, cell).hash(hasher));
        }
    }
}

impl State {
    #[inline(always)]
    fn replay(
        &mut self,
        store: &mut impl Store,
        rules: &Rules,
        moves: &[Move],
    ) -> Result<(), Error> {
        // A local copy can stay in registers.
        let mut state = *self;
        for (index, &mv) in moves.iter().enumerate() {
            if let Err(error) = state.play(store, rules, mv) {
                *self = state;
                return Err(error.at_move(index));
            }
        }
        *self = state;
        Ok(())
    }

    /// Plays a recorded move on the stones in `store`.
    #[inline(always)]
    pub fn play(&mut self, store: &mut impl Store, rules: &Rules, mv: Move) -> Result<(), Error> {
        let player = self.turn.player;
        let pending = self.outcome == Outcome::Pending;
        if !pending && (self.outcome != Outcome::Win(player) || self.reason != Some(Reason::Line)) {
            return Err(self.after_end(rules, mv));
        }
        let Move::Place(cell) = mv else {
            if rules.has_gravity() {
                return Err(Error::syntax("there is no pass under gravity"));
            }
            if self.may_draw_by_pass {
                (self.outcome, self.reason) = (Outcome::Draw, Some(Reason::Passes));
            }
            self.may_draw_by_pass = pending && rules.passes_draw() && !self.may_draw_by_pass;
            self.turn = self.turn.after_pass(rules);
            return Ok(());
        };
        if !rules.contains(cell) {
            return Err(rules.off_board(cell));
        }
        if store.is_taken(rules, cell) {
            return Err(occupied(rules, cell));
        }
        if referee::floats(store, rules, cell) {
            return Err(floating(rules, cell));
        }
        self.stones += 1;
        self.may_draw_by_pass = false;
        if pending {
            if let Some(reason) = referee::decides(store, rules, cell, player) {
                let winner = if reason == Reason::Line { player } else { player.other() };
                (self.outcome, self.reason, self.decider) =
                    (Outcome::Win(winner), Some(reason), cell);
            } else if u64::from(self.stones) == rules.area() {
                (self.outcome, self.reason) = (Outcome::Draw, Some(Reason::Full));
            }
        }
        store.put(rules, cell, player);
        self.turn = self.turn.after_stone(rules);
        Ok(())
    }

    #[cold]
    fn after_end(self, rules: &Rules, mv: Move) -> Error {
        let cell = mv.cell();
        let name = cell.filter(|&cell| rules.contains(cell)).map(|cell| rules.name(cell));
        let reason = self.reason.unwrap_or(Reason::Full);
        Error::of(
            ErrorKind::AfterEnd,
            Cause::AfterEnd { cell, name, outcome: self.outcome, reason },
        )
    }
}

#[cold]
pub fn occupied(rules: &Rules, cell: Cell) -> Error {
    let is_full_column = rules.has_gravity() && cell.row == 0;
    Error::of(ErrorKind::Occupied, Cause::Occupied { cell, name: rules.name(cell), is_full_column })
}

#[cold]
pub(crate) fn floating(rules: &Rules, cell: Cell) -> Error {
    Error::of(ErrorKind::Floating, Cause::Floating { cell, name: rules.name(cell) })
}
