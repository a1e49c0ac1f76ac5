//! How long the win from each step may take, and what kind of win it is. No position is needed.

use crate::format::{Kind, Step, Token};
use crate::page::Tokens;
use crate::proof::Proof;
use inarow_game::Rules;

/// What a win needs. Each kind includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WinKind {
    /// Each move threatens to win at once.
    #[default]
    Fours,
    /// Each move threatens a win by fours.
    Threats,
    Quiet,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Length {
    /// The most stones that the winner still places.
    pub stones: u16,
    pub kind: WinKind,
}

/// For each step, [`Step::END`] included.
pub(super) struct Lengths(Vec<Length>);

impl Lengths {
    pub fn new(proof: &Proof) -> Lengths {
        let rules = proof.header.position.rules();
        let mut reader = proof.steps.reader(0);
        let mut lengths = Lengths(Vec::with_capacity(proof.steps.count() + 1));
        for number in 0..=proof.steps.count() as u32 {
            let step = reader.read(Step(number));
            let length = step.map(|(kind, tokens)| lengths.of_next(&rules, kind, tokens));
            lengths.0.push(length.unwrap_or_default());
        }
        lengths
    }

    pub fn of(&self, step: Step) -> Length {
        self.0[step.0 as usize]
    }

    /// That of a step which refers only to known ones.
    fn of_next(&self, rules: &Rules, kind: Kind, tokens: Tokens) -> Length {
        let (mut stones, mut win_kind) = match kind {
            Kind::Play => (0, WinKind::Fours),
            Kind::Four => (1, WinKind::Fours),
            Kind::Block => (rules.stones_per_turn() as u16, WinKind::Fours),
            Kind::Threats if self.threatens_fours(tokens.clone()) => (0, WinKind::Threats),
            Kind::Threats | Kind::Each => (0, WinKind::Quiet),
            // It may go on until the board is full. So may a part, for all that is known unread.
            _ => (rules.area() as u16, WinKind::Quiet),
        };
        for later in tokens.filter_map(Token::step).map(|step| self.of(step)) {
            stones = stones.max(later.stones);
            win_kind = win_kind.max(later.kind);
        }
        Length { stones: stones.saturating_add((kind == Kind::Play).into()), kind: win_kind }
    }

    /// Whether a `threats` step has a win by fours as a threat. To keep its zones small, it may instead
    /// list every move, and answer most of them so.
    fn threatens_fours(&self, tokens: Tokens) -> bool {
        let is_fours = |step: &Step| self.of(*step).kind == WinKind::Fours;
        let steps = || tokens.clone().filter_map(Token::step);
        tokens.clone().map_while(Token::step).any(|threat| is_fours(&threat))
            || 2 * steps().filter(is_fours).count() > steps().count()
    }
}
