//! Wins by continuous threats, with one stone a turn: a best-first search of the AND/OR graph.
//!
//! A threat is a move after which the attacker, moving again, would win by continuous fours. That
//! plan is replayed after each reply that could matter, and the replies that break it are searched.

mod cost;
mod guess;
#[cfg(feature = "training")]
mod lessons;
mod moves;
mod proof;

use super::Win;
use super::guide::{Guide, Weights};
use super::vcf::{Fours, Link, Plan};
use crate::control::Stopped;
use crate::table::Key;
use cost::{LOST, WON, log};
use guess::Kin;
use hashbrown::HashMap;
use inarow_base::accelerated;
use inarow_base::simd::{Level, dispatch};
use inarow_game::Player;
use inarow_game::geometry::Point;
use inarow_proof::Steps;
use moves::Glance;

const UNVISITED: u32 = u32::MAX;

/// What each attack adds to the cost, so that of two like lines the shorter is tried.
const TOLL: f32 = 0.02;
/// The defences of one position mostly stand or fall together, so all but the hardest count only in part.
const OTHER_DEFENCES: f32 = 0.33;
/// How strongly the work spent on a move turns the search to the others, for defences and for attacks.
const RESTLESSNESS: [f32; 2] = [0.55, 0.4];
/// A move is worked on until its work has grown by one part in this many.
const STINT: u32 = 6;

#[derive(Clone, Copy)]
struct Edge {
    point: Point,
    /// What the guide is told of the move.
    hint: u8,
    /// The guide's logarithmic odds, in quarters.
    odds: i8,
    /// The cost of the position that it leads to, until that is visited.
    guess: f32,
    node: u32,
}

impl Edge {
    fn new(point: Point, hint: u8) -> Edge {
        Edge { point, hint, odds: 0, guess: TOLL, node: UNVISITED }
    }
}

#[derive(Clone, Copy)]
struct Node {
    cost: f32,
    /// How many positions were added below this one.
    work: u32,
    /// Where its edges start and end. Those that had a guess are in the order of their points.
    edges: (u32, u32),
    /// For the attacker, a win by fours. For the defender, what wins after all replies without an edge.
    plan: Option<Plan>,
    /// A similar position that was searched earlier.
    model: u32,
    #[cfg(feature = "training")]
    hint: u8,
}

/// Which threats a search sees.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Whether every move is tried as a threat, and not only the likely ones.
    pub wide: bool,
    /// The nodes that each search for fours may take.
    pub patience: u64,
    /// Whether the attacker's first move may be any, threat or not.
    pub quiet_start: bool,
}

impl Scope {
    pub const LIKELY: Scope = Scope { wide: false, patience: 36, quiet_start: false };
}

pub(super) struct Vct<'a, 'b> {
    fours: &'a mut Fours<'b>,
    guide: Guide<'a>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    known: HashMap<Key, u32>,
    scope: Scope,
    bytes: usize,
}

impl<'a, 'b> Vct<'a, 'b> {
    pub fn new(fours: &'a mut Fours<'b>, weights: &'a Weights, scope: Scope, bytes: usize) -> Self {
        // Short searches for fours gain more from a table that stays in the cache than from a large one.
        let table = usize::try_from(scope.patience).unwrap_or(usize::MAX).saturating_mul(32 << 10);
        fours.bytes = table.min(bytes / 4);
        let (guide, bytes) =
            (Guide::new(weights, &fours.board, fours.attacker), bytes - fours.bytes);
        let (nodes, edges, known) = Default::default();
        Vct { fours, guide, nodes, edges, known, scope, bytes }
    }

    /// Searches the board with `mover` to move.
    pub fn search(&mut self, mover: Player, steps: &Steps) -> Result<Option<Win>, Stopped> {
        let attacks = mover == self.fours.attacker;
        let root = visit(self, attacks, Kin::NONE)?;
        while self.is_open(root) {
            deepen(self, root, UNVISITED, attacks, u32::MAX)?;
        }
        Ok((self.nodes[root as usize].cost == WON).then(|| self.win(root, attacks, steps)))
    }

    #[inline(always)]
    fn mover(&self, attacks: bool) -> Player {
        if attacks { self.fours.attacker } else { self.fours.attacker.other() }
    }

    #[inline(always)]
    fn is_open(&self, node: u32) -> bool {
        !matches!(self.nodes[node as usize].cost, WON | LOST)
    }

    #[inline(always)]
    fn edges(&self, node: u32) -> &[Edge] {
        let (first, end) = self.nodes[node as usize].edges;
        &self.edges[first as usize..end as usize]
    }

    /// The cost after `edge`, and the work that went into it.
    #[inline(always)]
    fn standing(&self, edge: &Edge) -> (f32, u32) {
        self.nodes.get(edge.node as usize).map_or((edge.guess, 0), |node| (node.cost, node.work))
    }

    fn is_full(&self) -> bool {
        // While the map grows, it holds its old slots too.
        let used = (size_of::<Node>() + 4 * size_of::<(Key, u32)>()) * self.nodes.len()
            + size_of::<Edge>() * self.edges.len()
            + size_of::<Link>() * self.fours.links.len();
        used > self.bytes || self.edges.len().max(self.fours.links.len()) > i32::MAX as usize
    }

    /// A node's cost from its children's, and the edge to work on.
    #[inline(always)]
    fn survey(&self, node: u32, attacks: bool) -> (f32, usize) {
        let (mut best, mut least_score) = (0, LOST);
        let (mut extreme, mut sum) = (if attacks { LOST } else { WON }, 0.0);
        for (index, edge) in self.edges(node).iter().enumerate() {
            let (cost, work) = self.standing(edge);
            let wear = RESTLESSNESS[usize::from(attacks)] * log(1.0 + work as f32);
            let score = match attacks {
                true => wear + cost,
                false if cost == WON => LOST,
                false => wear - log(cost),
            };
            (least_score, best) =
                if score < least_score { (score, index) } else { (least_score, best) };
            extreme = if attacks { extreme.min(cost) } else { extreme.max(cost) };
            sum += cost;
        }
        let cost = match extreme {
            WON | LOST => extreme,
            _ if attacks => extreme + TOLL,
            _ => (extreme + OTHER_DEFENCES * (sum - extreme)).min(1e9),
        };
        (cost, self.nodes[node as usize].edges.0 as usize + best)
    }
}

/// The node of the position on the board.
fn visit(search: &mut Vct, attacks: bool, kin: Kin) -> Result<u32, Stopped> {
    accelerated!({
        let key = search.fours.board.key;
        if let Some(&node) = search.known.get(&key) {
            return Ok(node);
        } else if search.is_full() {
            return Err(Stopped);
        }
        let (number, first) = (search.nodes.len() as u32, search.edges.len());
        let Scope { wide, quiet_start, .. } = search.scope;
        let glance = match attacks {
            true => search.add_attacks(wide || quiet_start && number == 0)?,
            false => {
                search.add_defences(number == 0 || quiet_start && kin.grandparent == UNVISITED)?
            }
        };
        let (settled, plan, hint) = match glance {
            Glance::Won(plan) => (Some(WON), Some(plan), 0),
            Glance::Lost => (Some(LOST), None, 0),
            Glance::Open { plan, hint } => (None, plan, hint),
        };
        if search.edges.len() > first + 1 {
            dispatch!(Level::new(), simd => search.guess(simd, first, attacks, hint, kin));
        }
        search.nodes.push(Node {
            cost: LOST,
            work: 1,
            edges: (first as u32, search.edges.len() as u32),
            plan,
            model: kin.model,
            #[cfg(feature = "training")]
            hint,
        });
        search.nodes[number as usize].cost =
            settled.unwrap_or_else(|| search.survey(number, attacks).0);
        search.known.insert(key, number);
        Ok(number)
    })
}

/// Adds about `budget` positions below `node`, unless that settles it sooner. Returns how many.
fn deepen(
    search: &mut Vct,
    node: u32,
    parent: u32,
    attacks: bool,
    budget: u32,
) -> Result<u32, Stopped> {
    accelerated!({
        let mut spent = 0;
        while search.is_open(node) {
            let (cost, best) = search.survey(node, attacks);
            search.nodes[node as usize].cost = cost;
            if spent >= budget || !search.is_open(node) {
                break;
            }
            search.fours.meter.tick()?;
            let (edge, mover) = (search.edges[best], search.mover(attacks));
            let undo = search.fours.board.play(edge.point, mover);
            let added = match edge.node {
                UNVISITED => visit(search, !attacks, search.kin(node, attacks, edge.point, parent))
                    .and_then(|child| {
                        search.edges[best].node = child;
                        // A forced move has no guess, so it is followed at once.
                        let forced = matches!(search.edges(child), [Edge { node: UNVISITED, .. }]);
                        if forced { deepen(search, child, node, !attacks, 1) } else { Ok(1) }
                    }),
                child => {
                    let stint = 1 + search.nodes[child as usize].work / STINT;
                    deepen(search, child, node, !attacks, stint.min(budget - spent))
                }
            };
            search.fours.board.undo(edge.point, &undo);
            spent = spent.saturating_add(added?.max(1));
        }
        let work = &mut search.nodes[node as usize].work;
        *work = work.saturating_add(spent);
        Ok(spent)
    })
}
