//! A game between two people, who may exchange their colours as it opens.

use super::action::{Action, Decision, Seat};
use super::choices::{self, Entry};
use super::script::{Protocol, TARAGUCHI_OFFERS};
use super::stage::Stage;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, ErrorKind, Game, Move, Player, Rules};

/// A [`Game`] under an opening [`Protocol`]. It knows whose turn it is to decide what, and who holds
/// which colour. One that is made `from` a `Game` has no protocol, so one loop can play both.
///
/// ```
/// # mod inarow { pub use inarow_game::*; pub use inarow_records::*; }
/// use inarow::{Action, Decision, Player, Protocol, ProtocolGame, Seat};
///
/// let mut game = ProtocolGame::new("standard".parse()?, Protocol::Swap2)?;
/// for stone in ["h8", "i9", "l7"] {
///     game.act(game.action(stone)?)?;
/// }
/// assert_eq!((game.seat(), game.decision()), (Some(Seat::Second), Some(Decision::SwapOrAdd)));
/// game.act(Action::Swap)?;
/// assert_eq!((game.seat(), game.colour(Seat::First)), (Some(Seat::First), Player::B));
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProtocolGame {
    game: Game,
    pub(super) stage: Option<Stage>,
    /// The steps of the opening.
    entries: Vec<Entry>,
}

impl From<Game> for ProtocolGame {
    fn from(game: Game) -> ProtocolGame {
        ProtocolGame { game, stage: None, entries: Vec::new() }
    }
}

impl ProtocolGame {
    /// A game from the empty board, unless the protocol has no meaning under `rules`.
    pub fn new(rules: Rules, protocol: Protocol) -> Result<ProtocolGame, Error> {
        let stage = Some(Stage::new(protocol, rules)?);
        Ok(ProtocolGame { game: Game::new(rules), stage, entries: Vec::new() })
    }

    /// The game that has these moves, from the empty board, and these [choices](Self::choices). A
    /// swap that they do not tell counts as not taken.
    pub fn resume(game: Game, protocol: Protocol, choices: &str) -> Result<ProtocolGame, Error> {
        let mut stage = Stage::new(protocol, game.position().rules())?;
        if game.start() != *Game::new(stage.rules).position() {
            return Err(Error::limit(format!("{} starts from the empty board", protocol.title())));
        }
        let mut entries = Vec::new();
        choices::follow(&mut stage, game.moves(), choices, |entry| entries.push(entry))?;
        Ok(ProtocolGame { game, stage: Some(stage), entries })
    }

    /// The moves and the position.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// `None` for a free opening.
    pub fn protocol(&self) -> Option<Protocol> {
        self.stage.as_ref().map(|stage| stage.protocol)
    }

    /// Whether the protocol has steps left.
    pub fn is_in_opening(&self) -> bool {
        self.opening().is_some()
    }

    /// Who decides now; `None` once the game is over.
    pub fn seat(&self) -> Option<Seat> {
        self.due().map(|(seat, _)| seat)
    }

    /// What is to be decided; `None` once the game is over.
    pub fn decision(&self) -> Option<Decision> {
        self.due().map(|(_, decision)| decision)
    }

    /// That in words, such as `keep White, or swap to Black`; `None` after the opening.
    pub fn prompt(&self) -> Option<String> {
        self.opening()?.prompt()
    }

    /// Who holds a colour now.
    pub fn holder(&self, player: Player) -> Seat {
        let unswapped = [Seat::First, Seat::Second][player.index()];
        self.stage.as_ref().map_or(unswapped, |stage| stage.holder(player))
    }

    /// The colour that a person holds now.
    pub fn colour(&self, seat: Seat) -> Player {
        if self.holder(Player::A) == seat { Player::A } else { Player::B }
    }

    /// Who did what, from the start. So it tells who placed each stone.
    pub fn actions(&self) -> Vec<(Seat, Action)> {
        let opened = self.stage.as_ref().map_or(0, |stage| stage.moves.len());
        let (mut earlier, mut actions) = (self.game.clone(), Vec::new());
        while earlier.moves().len() > opened
            && let Some(mv) = earlier.undo()
        {
            // A winner may finish the turn, when nobody is to move.
            let owner = mv.cell().and_then(|cell| self.game.position().get(cell));
            let seat = self.holder(owner.unwrap_or(earlier.position().mover()));
            actions.push((seat, Action::Move(mv)));
        }
        actions.extend(self.entries.iter().rev().filter_map(|&(seat, it)| Some((seat, it?))));
        actions.reverse();
        actions
    }

    /// How many of the moves belong to the opening. Those were not free, or not for the placer's
    /// own colour. If Swap2's choices are not told, the fourth and fifth count too.
    pub fn opening_length(&self) -> usize {
        match &self.stage {
            Some(stage) if stage.protocol == Protocol::Swap2 && !stage.knows_swaps => {
                self.game.moves().len().min(5)
            }
            stage => stage.as_ref().map_or(0, |stage| stage.moves.len()),
        }
    }

    /// How many offers there are to be, once that is settled.
    pub fn offer_count(&self) -> Option<u32> {
        self.stage.as_ref()?.count
    }

    /// The cells that were offered for move 5.
    pub fn offers(&self) -> &[Cell] {
        self.stage.as_ref().map_or(&[], |stage| &stage.offers)
    }

    /// All actions but the moves, as a record keeps them: `swap 3 keep g7 h6 i6`.
    pub fn choices(&self) -> String {
        choices::text(&self.rules(), &self.entries)
    }

    /// What may be done now, but for a pass.
    pub fn legal_actions(&self) -> Vec<Action> {
        let cells = self.game.position().legal_moves();
        let mut actions = match self.decision() {
            None => Vec::new(),
            Some(Decision::Swap) => vec![Action::Keep, Action::Swap],
            Some(Decision::SwapOrAdd) => vec![Action::Keep, Action::Swap, Action::Add],
            Some(Decision::SwapOrOffer) => {
                vec![Action::Keep, Action::Swap, Action::Count(TARAGUCHI_OFFERS)]
            }
            Some(Decision::Count { most }) => (1..=most).map(Action::Count).collect(),
            Some(Decision::Offer { .. }) => cells.map(Action::Offer).collect(),
            Some(_) => cells.map(|cell| Action::Move(cell.into())).collect(),
        };
        if let Some(stage) = self.opening() {
            actions.retain(|&action| stage.clone().take(action).is_ok());
        }
        actions
    }

    /// Reads an action's [name](Action::name). A cell is an offer where one is due, and `black` or
    /// `white` takes that colour. The action need not be legal.
    pub fn action(&self, name: &str) -> Result<Action, Error> {
        let (name, position) = (name.trim().to_ascii_lowercase(), self.game.position());
        let colour =
            [("black", Player::A), ("white", Player::B)].into_iter().find(|it| it.0 == name);
        if let Some((_, colour)) = colour {
            let is_held = self.seat() == Some(self.holder(colour));
            return Ok(if is_held { Action::Keep } else { Action::Swap });
        } else if name == "pass" {
            return Ok(Action::Move(Move::Pass));
        }
        let choice = Action::of_choice(&self.rules(), name.as_bytes());
        match (choice, self.opening().is_none_or(Stage::wants_move)) {
            (choice, false) | (choice @ Ok(Action::Swap | Action::Keep | Action::Add), _) => choice,
            (Ok(Action::Offer(cell)), true) => Ok(Action::Move(cell.into())),
            (_, true) => position.cell(&name).map(|cell| Action::Move(cell.into())),
        }
    }

    /// Acts for the person on turn. A refused action changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        let seat = self.opening().and(self.seat());
        if let Action::Move(mv) = action {
            self.game.play(mv)?;
        } else if seat.is_none() {
            let message = format!("{} has no place outside an opening", action.name(&self.rules()));
            return Err(Error::new(ErrorKind::Opening, message));
        }
        let Some((seat, stage)) = seat.zip(self.stage.as_mut()) else { return Ok(()) };
        let taken = stage.take(action);
        match (&taken, action) {
            (Ok(()), _) => self.entries.push((seat, Some(action))),
            (Err(_), Action::Move(_)) => _ = self.game.undo(),
            (Err(_), _) => {}
        }
        taken
    }

    /// Takes back the last action and returns it; `None` at the start.
    pub fn undo(&mut self) -> Option<Action> {
        let moves = self.game.moves().len();
        let Some(stage) = self.stage.as_mut().filter(|stage| stage.moves.len() == moves) else {
            return self.game.undo().map(Action::Move);
        };
        let action = std::iter::from_fn(|| self.entries.pop()).find_map(|(_, action)| action)?;
        if let Action::Move(_) = action {
            self.game.undo();
        }
        // The choices that went untold before it are open again.
        while self.entries.pop_if(|(_, action)| action.is_none()).is_some() {}
        *stage = Stage::new(stage.protocol, stage.rules).ok()?;
        for &(_, action) in &self.entries {
            match action {
                Some(action) => stage.take(action).ok()?,
                None => stage.skip().ok()?,
            }
        }
        Some(action)
    }

    /// The game as it stood after `moves` moves and the choices that followed them.
    pub fn at(&self, moves: usize) -> ProtocolGame {
        let mut earlier = self.clone();
        while earlier.game.moves().len() > moves && earlier.undo().is_some() {}
        earlier
    }

    fn rules(&self) -> Rules {
        self.game.position().rules()
    }

    fn opening(&self) -> Option<&Stage> {
        self.stage.as_ref().filter(|it| !it.is_over() && self.game.position().turn().is_some())
    }

    fn due(&self) -> Option<(Seat, Decision)> {
        let mover = self.holder(self.game.position().turn()?);
        self.opening().and_then(Stage::due).or(Some((mover, Decision::Move)))
    }
}
