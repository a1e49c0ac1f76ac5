//! A position as bits, and what can be said of it with no search.

use super::rack::Rack;
use super::word::Word;
use inarow_game::prelude::*;
use inarow_game::{Player, Position};

/// For the side to move: 0 in a draw, and in a win 1 more than the stones that the winner would
/// still have to play if the game went on to a full board. A loss is the negative.
pub type Score = i32;

/// The score of a win with the stone that is played when `left` cells are empty.
#[inline(always)]
pub fn win_with(left: u32) -> Score {
    left.div_ceil(2) as Score
}

/// `own` belongs to the side to move. A *threat* is an empty cell that would win, playable or not.
#[derive(Clone, Copy)]
pub struct Node<W> {
    pub own: W,
    pub other: W,
    pub own_threats: W,
    pub other_threats: W,
    /// The empty cells.
    pub left: u32,
}

/// The cells at which columns end for the player who follows up, and what that then gets.
pub struct FollowUp<W> {
    pub tops: W,
    /// The most that the side to move can score.
    pub most: Score,
}

impl<W: Word> Node<W> {
    pub fn of(rack: &impl Rack<Word = W>, position: &Position) -> Node<W> {
        let stones = |player: Player| {
            let mut stones = W::NONE;
            position.each_stone(player, |cell| stones = stones | W::bit(rack.index(cell)));
            stones
        };
        Node::new(rack, stones(position.mover()), stones(position.mover().other()))
    }

    pub fn new(rack: &impl Rack<Word = W>, own: W, other: W) -> Node<W> {
        let empty = rack.shape().cells & !(own | other);
        let [own_threats, other_threats] = [own, other].map(|side| rack.completing(side) & empty);
        Node { own, other, own_threats, other_threats, left: empty.count() }
    }

    #[inline(always)]
    pub fn empty(&self, rack: &impl Rack<Word = W>) -> W {
        rack.shape().cells & !(self.own | self.other)
    }

    /// The place above the stones of each column: its playable cell, or its lid.
    #[inline(always)]
    pub fn surface(&self, rack: &impl Rack<Word = W>) -> W {
        let stones = self.own | self.other;
        (stones.up(1) | rack.shape().bottom) & !stones
    }

    #[inline(always)]
    pub fn playable(&self, rack: &impl Rack<Word = W>) -> W {
        self.surface(rack) & rack.shape().cells
    }

    /// The moves after which the opponent cannot win at once, for a side that cannot do so itself.
    #[inline(always)]
    pub fn safe_moves(&self, rack: &impl Rack<Word = W>) -> W {
        let playable = self.playable(rack);
        let blocks = playable & self.other_threats;
        let moves = if blocks.is_empty() { playable } else { blocks };
        if blocks.rest().is_empty() { moves & !self.other_threats.down(1) } else { W::NONE }
    }

    /// The position after a `stone` that does not win.
    #[inline(always)]
    pub fn after(&self, rack: &impl Rack<Word = W>, stone: W) -> Node<W> {
        let moved = self.own | stone;
        Node {
            own: self.other,
            other: moved,
            own_threats: self.other_threats & !stone,
            other_threats: rack.completing(moved) & self.empty(rack) & !stone,
            left: self.left - 1,
        }
    }

    /// What the other side gets by answering in the same column, if that stops the side to move.
    /// The step `follow` in `docs/proofs.md` has the argument.
    #[inline(always)]
    pub fn follow_up(&self, rack: &impl Rack<Word = W>) -> Option<FollowUp<W>> {
        let playable = self.playable(rack);
        let threats = self.other_threats & !playable;

        // The cells must come in pairs. If one is left over, a column has to end at a threat.
        let mut answers = rack.shape().like_top;
        if self.left % 2 == 1 {
            let odd_threats = threats & !answers;
            if odd_threats.is_empty() {
                return None;
            }
            answers = answers ^ rack.column(odd_threats.first());
        }
        let in_play = rack.up_to(threats & answers) & self.empty(rack);
        let sure = in_play & answers & !playable;
        if rack.has_window(self.own | in_play & !sure) {
            return None;
        }

        let tops = threats & sure;
        let most = if tops.is_empty() {
            -Score::from(rack.has_window(self.other | sure))
        } else {
            // The side to move plays below a threat only when nothing else is left.
            let waiting = in_play.count() - 2 * tops.count();
            -win_with(self.left - waiting - 1)
        };
        Some(FollowUp { tops, most })
    }

    /// The same game without what cannot matter to it. Many positions have one essence.
    ///
    /// The game ends by a cell that is a threat of both sides, or the second of two in a column of one
    /// side, so all above that is out of play. A stone matters only in a window that can be filled,
    /// and not before a threat in it has been. A column with no cell in such a window only serves to
    /// wait, so it counts as full: the number of empty cells tells how long the sides can wait.
    #[inline(always)]
    pub fn essence(&self, rack: &impl Rack<Word = W>) -> Essence<W> {
        let (own, other) = (self.own_threats, self.other_threats);
        let ends = own & (other | own.up(1)) | other & other.up(1);
        let in_play = rack.up_to(ends) & self.empty(rack);
        let own_windows = rack.in_windows(self.own | in_play & !own);
        let other_windows = rack.in_windows(self.other | in_play & !other);

        let live = (own_windows | other_windows | own | other) & in_play;
        let idle_lids = rack.up_to(live) & rack.shape().lids;
        let idle_cells = idle_lids.minus(idle_lids.down(rack.shape().rows));
        Essence {
            own: self.own & own_windows,
            other: self.other & other_windows,
            own_threats: own & in_play,
            other_threats: other & in_play,
            surface: self.surface(rack) & !idle_cells | idle_lids,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Essence<W> {
    pub own: W,
    pub other: W,
    pub own_threats: W,
    pub other_threats: W,
    pub surface: W,
}

impl<W: Word> Essence<W> {
    /// All of it in two words, if no threat is playable: the lowest bit that both have in a column is
    /// its surface, with stones below and threats above.
    #[inline(always)]
    pub fn packed(&self) -> [W; 2] {
        [self.own | self.own_threats | self.surface, self.other | self.other_threats | self.surface]
    }
}
