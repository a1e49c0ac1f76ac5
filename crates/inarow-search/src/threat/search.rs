//! Chooses the threat search that fits a position, and runs it in stages, the cheapest first.

use super::board::state::Board;
use super::guide::weights::WEIGHTS;
use super::turns::{Depth, LongTurnSearch};
use super::vcf::clusters::{self, Verdict};
use super::vcf::dead_ends::ANY_DEPTH;
use super::vcf::search::{Found, Vcf};
use super::vct::search::{Scope, Vct};
use super::win::Win;
use inarow_base::budget::{Budget, Stopped};
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Player, Position};
use inarow_proof::Steps;

/// The nodes between two looks at the limits. A node of VCF is so quick that a look at the clock
/// would show in its time.
const VCF_POLL_INTERVAL: u64 = 256;
/// The same with several stones a turn, where each node scans the whole board.
const LONG_TURN_POLL_INTERVAL: u64 = 16;

/// The nodes that a VCF gets before it is split into clusters. Splitting lists every window of the
/// board and may search a cluster several times, which only a large search repays.
const NODES_BEFORE_CLUSTERS: u64 = 4000;

/// The nodes for each VCF in the first pass of VCT over every cell. It is far above the usual
/// VCF, so that one pass may be enough.
const FIRST_WIDE_VCF_NODES: u64 = 1000;
/// Each further pass starts from nothing, so the depth grows steeply to keep the passes few.
const VCF_NODES_GROWTH: u64 = 16;

/// With several stones a turn, wins of at most so many forcing turns are sought first. A depth-first
/// search with no limit would lose itself in long failures.
const SHORT_FORCING_WINS: [u32; 4] = [1, 2, 3, 5];
/// The same for wins with a turn that is not forcing. A spare stone has a reply on every cell, so
/// the limit is lower.
const SHORT_LOOSE_WIN: u32 = 3;

/// One threat search on an unfinished position.
///
/// `Ok(None)` says that there is no win of the kind sought. `Err(Stopped)` says nothing: a limit was
/// reached, or threats prove nothing under these rules.
pub struct ThreatSearch<'a> {
    pub position: &'a Position,
    pub attacker: Player,
    pub budget: &'a Budget<'a>,
    pub steps: &'a Steps,
}

/// Which wins a search looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// By fours. The attacker must be the side to move.
    Fours,
    /// The same, for `find_shortest`.
    ShortestFours,
    /// By the likely threats, so a failure rules nothing out.
    Likely,
    /// By any one move of the attacker, and then the likely threats.
    AfterAnyMove,
    /// By all threats that the manual defines.
    All,
}

impl Kind {
    pub const COUNT: usize = 5;
}

/// Whether the rules allow the search. Each one here answers a threat only where it stands. That
/// of long turns also reorders the stones of a turn, and takes any full window for a win.
pub fn is_sound(position: &Position) -> bool {
    let theorems = Theorems::of(&position.rules());
    theorems.local_threats() && (theorems.lines_decide() || !has_long_turns(position))
}

/// Whether this turn or a later one has several stones.
pub fn has_long_turns(position: &Position) -> bool {
    position.rules().stones_per_turn() > 1 || position.stones_left() > 1
}

impl<'a> ThreatSearch<'a> {
    pub fn find(&self, kind: Kind) -> Result<Option<Win>, Stopped> {
        let has_long_turns = has_long_turns(self.position);
        match kind {
            _ if !is_sound(self.position) => Err(Stopped),
            Kind::AfterAnyMove if has_long_turns || self.position.mover() != self.attacker => {
                Ok(None)
            }
            Kind::AfterAnyMove => self
                .vct_pass(&mut self.new_vcf(), Scope { quiet_first_move: true, ..Scope::LIKELY }),
            _ if has_long_turns => self.by_long_turns(kind),
            Kind::Fours | Kind::ShortestFours => self.by_fours(),
            Kind::Likely | Kind::All => self.by_threats(kind),
        }
    }

    #[inline(always)]
    pub(super) fn new_vcf(&self) -> Vcf<'a> {
        let meter = self.budget.meter(VCF_POLL_INTERVAL);
        Vcf::new(Board::new(self.position), self.attacker, meter, self.budget.bytes)
    }

    pub(super) fn new_long_turn_search(&self) -> LongTurnSearch<'a> {
        let meter = self.budget.meter(LONG_TURN_POLL_INTERVAL);
        LongTurnSearch::new(
            Board::new(self.position),
            self.attacker,
            meter,
            self.steps,
            self.budget.bytes,
        )
    }

    fn by_fours(&self) -> Result<Option<Win>, Stopped> {
        let mut vcf = self.new_vcf();
        let found = self.find_sequence(&mut vcf)?;
        Ok(found.map(|sequence| vcf.sequences.win(sequence, self.steps)))
    }

    fn find_sequence(&self, vcf: &mut Vcf) -> Found {
        // Step 1. A short search settles nearly every position.
        vcf.node_limit = NODES_BEFORE_CLUSTERS;
        let found = vcf.find(ANY_DEPTH)?;
        if found.is_some() || !vcf.truncated {
            return Ok(found);
        }

        // Step 2. Search unrelated fours apart or, if there are none, all together.
        vcf.node_limit = u64::MAX;
        vcf.truncated = false;
        match clusters::search(vcf, self.position)? {
            Verdict::Win(sequence) => Ok(Some(sequence)),
            Verdict::NoWin => Ok(None),
            Verdict::Inseparable => vcf.find(ANY_DEPTH),
        }
    }

    fn by_threats(&self, kind: Kind) -> Result<Option<Win>, Stopped> {
        // The passes share one search for fours, and so its dead ends.
        let mut vcf = self.new_vcf();

        // Step 1. The likely threats, which hold most wins.
        let found = self.vct_pass(&mut vcf, Scope::LIKELY)?;
        if found.is_some() || kind == Kind::Likely {
            return Ok(found);
        }

        // Step 2. Every cell. A VCF that was cut off may hide a threat or a win, so a failure counts
        // only in a pass that cut off none.
        let mut scope = Scope { wide: true, vcf_nodes: FIRST_WIDE_VCF_NODES, ..Scope::LIKELY };
        loop {
            let found = self.vct_pass(&mut vcf, scope)?;
            if found.is_some() || !vcf.truncated {
                return Ok(found);
            }
            scope.vcf_nodes = scope.vcf_nodes.saturating_mul(VCF_NODES_GROWTH);
        }
    }

    fn vct_pass(&self, vcf: &mut Vcf, scope: Scope) -> Result<Option<Win>, Stopped> {
        vcf.truncated = false;
        vcf.sequences.clear();
        Vct::new(vcf, &WEIGHTS, scope, self.budget.bytes).search(self.position.mover(), self.steps)
    }

    fn by_long_turns(&self, kind: Kind) -> Result<Option<Win>, Stopped> {
        let loose_turns = u32::from(matches!(kind, Kind::Likely | Kind::All));
        let forcing = |turns| Depth { turns, loose_turns: 0, wide: false };

        // Only the last stage has to be complete. The others are there to find a win sooner.
        let stages = SHORT_FORCING_WINS.map(forcing).into_iter().chain([
            Depth { turns: SHORT_LOOSE_WIN, loose_turns, wide: false },
            forcing(ANY_DEPTH),
            Depth { turns: ANY_DEPTH, loose_turns, wide: kind != Kind::Likely },
        ]);

        let mut search = self.new_long_turn_search();
        for depth in stages {
            if let Some(win) = search.search(self.position.current_turn(), depth)? {
                return Ok(Some(win));
            }
        }
        Ok(None)
    }
}
