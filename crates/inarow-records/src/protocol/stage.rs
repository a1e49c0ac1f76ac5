//! How far an opening has got, and what may follow. Whether a move is legal is the referee's affair.

use super::action::{Action, Decision, Seat};
use super::script::{ADDED, MOST_MOVES, OFFERS, Protocol, Step, TARAGUCHI_OFFERS, Zone};
use arrayvec::ArrayVec;
use inarow_game::prelude::*;
use inarow_game::symmetry::Symmetry;
use inarow_game::{Cell, Error, ErrorKind, Move, Player, Rules};

/// The first so many moves must be stones.
const STONES_BEFORE_PASS: usize = 3;
pub(crate) const COLOURS: [&str; 2] = ["black", "white"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub protocol: Protocol,
    pub rules: Rules,
    /// The steps still to come.
    rest: &'static [Step],
    /// Those of the opening so far.
    pub moves: ArrayVec<Move, MOST_MOVES>,
    /// How many offers are due, if that is known.
    pub count: Option<u32>,
    pub offers: Vec<Cell>,
    black: Seat,
    /// False once a chance to swap has gone untold. It then counts as not taken.
    pub knows_swaps: bool,
}

impl Stage {
    pub fn new(protocol: Protocol, rules: Rules) -> Result<Stage, Error> {
        protocol.check_fit(&rules)?;
        Ok(Stage {
            protocol,
            rules,
            rest: protocol.script(),
            moves: ArrayVec::new(),
            count: (protocol == Protocol::Rif).then_some(2),
            offers: Vec::new(),
            black: Seat::First,
            knows_swaps: true,
        })
    }

    pub fn is_over(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn holder(&self, player: Player) -> Seat {
        if player == Player::A { self.black } else { self.black.other() }
    }

    /// The colour that the opener holds, if all swaps were told.
    pub fn opener(&self) -> Option<Player> {
        self.knows_swaps.then_some(if self.black == Seat::First { Player::A } else { Player::B })
    }

    /// Who has to decide what, unless the opening is over.
    pub fn due(&self) -> Option<(Seat, Decision)> {
        let count = || Decision::Count { most: self.protocol.most_offers(&self.rules) };
        let (player, decision) = match (*self.rest.first()?, self.count) {
            (Step::Stone(player, _), _) => (player, Decision::Move),
            (Step::Swap(player), _) => (player, Decision::Swap),
            (Step::SwapOrAdd, _) => (Player::B, Decision::SwapOrAdd),
            (Step::SwapOrOffer, _) => (Player::A, Decision::SwapOrOffer),
            (Step::Count(player), _) => (player, count()),
            // A game may go on from a record that does not tell the number.
            (Step::Offer, None) => (Player::A, count()),
            (Step::Offer, Some(count)) => {
                (Player::A, Decision::Offer { left: count - self.offers.len() as u32 })
            }
            (Step::Select, _) if self.offers.is_empty() => (Player::B, Decision::Move),
            (Step::Select, _) => (Player::B, Decision::Select),
        };
        Some((self.holder(player), decision))
    }

    /// What is due, as a command without its full stop.
    pub fn prompt(&self) -> Option<String> {
        let (seat, decision) = self.due()?;
        let (own, other) = if seat == self.black { ("Black", "White") } else { ("White", "Black") };
        let number = self.moves.len() + 1;
        Some(match decision {
            Decision::Move => {
                let (colour, zone) = (COLOURS[self.moves.len() % 2], self.zone());
                format!("place move {number}, a {colour} stone, {}", zone.in_words(&self.rules))
            }
            Decision::Swap => {
                let offers = self.count.map_or(String::new(), |count| {
                    format!("; Black is to offer {}", fifth_moves(count))
                });
                format!("keep {own}, or swap to {other}{offers}")
            }
            Decision::SwapOrAdd => format!("keep {own}, swap to {other}, or add two stones"),
            Decision::SwapOrOffer => {
                format!("keep {own}, swap to {other}, or offer {}", fifth_moves(TARAGUCHI_OFFERS))
            }
            Decision::Count { most } => {
                format!("name how many fifth moves Black is to offer, from 1 to {most}")
            }
            Decision::Offer { left } if self.offers.is_empty() => {
                format!("offer {}", fifth_moves(left))
            }
            Decision::Offer { left } => format!("offer {left} more for move 5"),
            Decision::Select => format!("choose move 5 from {}", self.names_of_offers()),
        })
    }

    /// Whether a move is due, or nothing at all.
    pub fn wants_move(&self) -> bool {
        self.takes(Action::Move(Move::Pass))
    }

    /// Whether `action` is of the kind that is due.
    pub fn takes(&self, action: Action) -> bool {
        match (self.rest.first(), action) {
            (None | Some(Step::Stone(..) | Step::Select), Action::Move(_)) => true,
            (Some(Step::Select), Action::Offer(_)) => self.count.is_none(),
            (Some(Step::Offer), Action::Count(_)) => self.count.is_none(),
            (Some(&step), _) => is_answer(step, action),
            (None, _) => false,
        }
    }

    /// Whether `choice` has a place before the next move, if others go untold.
    pub fn awaits(&self, choice: Action) -> bool {
        let is_choice = |step: &&Step| !matches!(step, Step::Stone(..) | Step::Select);
        self.takes(choice)
            || self.rest.iter().take_while(is_choice).any(|&step| is_answer(step, choice))
    }

    /// Passes over the choice that is due, which nobody has told.
    pub fn skip(&mut self) -> Result<(), Error> {
        let Some((&step, rest)) = self.rest.split_first().filter(|_| !self.wants_move()) else {
            return Err(self.misplaced("`?`"));
        };
        if let Some(count) = self.count.filter(|_| step == Step::Offer && !self.offers.is_empty()) {
            let offers = self.offers.len();
            return Err(self.breach(format!("{count} offers, and the game has {offers}")));
        }
        self.knows_swaps &= matches!(step, Step::Count(_) | Step::Offer);
        // After an untold choice between Taraguchi's two ways, move 5 may be anywhere.
        self.rest = if step == Step::SwapOrOffer { &[Step::Select] } else { rest };
        Ok(())
    }

    /// Like [`Stage::take`], after passing over the choices that nobody has told.
    pub fn take_told(&mut self, action: Action) -> Result<(), Error> {
        let mut next = self.clone();
        while !next.takes(action) && (matches!(action, Action::Move(_)) || next.awaits(action)) {
            next.skip()?;
        }
        next.take(action).map(|()| *self = next)
    }

    /// A refused action changes nothing.
    pub fn take(&mut self, action: Action) -> Result<(), Error> {
        if !self.takes(action) {
            return Err(self.misplaced(&action.name(&self.rules)));
        }
        let Some((&step, mut rest)) = self.rest.split_first() else { return Ok(()) };
        match action {
            Action::Move(mv) => {
                self.check_move(mv)?;
                self.moves.push(mv);
            }
            Action::Swap => self.black = self.black.other(),
            Action::Keep => {}
            Action::Add => rest = ADDED,
            Action::Count(count) => {
                self.check_count(count)?;
                self.count = Some(count);
                rest = if matches!(step, Step::Count(_)) { rest } else { OFFERS };
            }
            Action::Offer(cell) => {
                self.check_offer(cell)?;
                self.offers.push(cell);
                if step == Step::SwapOrOffer {
                    self.count = Some(TARAGUCHI_OFFERS);
                }
                let is_last = self.count.is_none_or(|count| count as usize == self.offers.len());
                rest = &OFFERS[usize::from(is_last)..];
            }
        }
        self.rest = rest;
        Ok(())
    }

    fn zone(&self) -> Zone {
        if let [Step::Stone(_, zone), ..] = self.rest { *zone } else { Zone::Anywhere }
    }

    fn check_move(&self, mv: Move) -> Result<(), Error> {
        let is_selection = self.rest[0] == Step::Select && !self.offers.is_empty();
        let is_right = match mv.cell() {
            _ if is_selection => mv.cell().is_some_and(|cell| self.offers.contains(&cell)),
            Some(cell) => self.zone().holds(&self.rules, cell),
            None => self.moves.len() >= STONES_BEFORE_PASS && self.zone() == Zone::Anywhere,
        };
        if is_right {
            return Ok(());
        }
        let wanted = match self.zone() {
            _ if is_selection => format!("one of the offers {}", self.names_of_offers()),
            Zone::Anywhere => "a stone".into(),
            zone => format!("a stone {}", zone.in_words(&self.rules)),
        };
        let played = mv.cell().map_or("a pass".into(), |cell| self.rules.name(cell));
        Err(self.breach(format!("{wanted}, not {played}")))
    }

    fn check_count(&self, count: u32) -> Result<(), Error> {
        let most = self.protocol.most_offers(&self.rules);
        match self.rest[0] {
            Step::SwapOrOffer if count == TARAGUCHI_OFFERS => Ok(()),
            Step::SwapOrOffer => {
                Err(self.breach(format!("{TARAGUCHI_OFFERS} offers, not {count}")))
            }
            _ if (1..=most).contains(&count) => Ok(()),
            _ => Err(self.breach(format!("from 1 to {most} offers, not {count}"))),
        }
    }

    fn check_offer(&self, cell: Cell) -> Result<(), Error> {
        if !self.rules.contains(cell) {
            return Err(self.breach(format!("offers on the board, and {cell} is off it")));
        }
        let (name, most) = (self.rules.name(cell), self.protocol.most_offers(&self.rules));
        let wanted = if self.moves.contains(&cell.into()) {
            format!("empty cells as offers, and {name} is taken")
        } else if self.offers.contains(&cell) {
            format!("different offers, and {name} comes twice")
        } else if let Some(image) = self.images(cell).find(|image| self.offers.contains(image)) {
            format!("offers that are not symmetric, and {name} mirrors {}", self.rules.name(image))
        } else if self.offers.len() == most as usize {
            format!("at most {most} offers")
        } else {
            return Ok(());
        };
        Err(self.breach(wanted))
    }

    /// What `cell` becomes under each symmetry of the board that keeps the stones and their colours.
    fn images(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let keeps = |symmetry: &Symmetry| {
            (0..2).all(|colour| {
                let stones =
                    || self.moves.iter().skip(colour).step_by(2).filter_map(|mv| mv.cell());
                stones().all(|stone| stones().any(|it| it == symmetry.apply(&self.rules, stone)))
            })
        };
        Symmetry::all(&self.rules).filter(keeps).map(move |it| it.apply(&self.rules, cell))
    }

    fn names_of_offers(&self) -> String {
        self.offers.iter().map(|&cell| self.rules.name(cell)).collect::<Vec<_>>().join(" ")
    }

    fn breach(&self, wanted: String) -> Error {
        Error::new(ErrorKind::Opening, format!("{} wants {wanted}", self.protocol.title()))
    }

    fn misplaced(&self, what: &str) -> Error {
        let title = self.protocol.title();
        let message = match self.prompt() {
            Some(due) => format!("{title} has no place for {what} here: {due}"),
            None => format!("{title} has no place for {what}: the opening is over"),
        };
        Error::new(ErrorKind::Opening, message)
    }
}

fn is_answer(step: Step, choice: Action) -> bool {
    matches!(
        (step, choice),
        (Step::Swap(_) | Step::SwapOrAdd | Step::SwapOrOffer, Action::Swap | Action::Keep)
            | (Step::SwapOrAdd, Action::Add)
            | (Step::Count(_) | Step::SwapOrOffer, Action::Count(_))
            | (Step::Offer | Step::SwapOrOffer, Action::Offer(_))
    )
}

fn fifth_moves(count: u32) -> String {
    format!("{count} fifth move{}", if count == 1 { "" } else { "s" })
}
