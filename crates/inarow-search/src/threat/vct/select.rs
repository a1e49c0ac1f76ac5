//! Backs costs up from a node's children, and selects the child to work on.
//!
//! The constants only steer the search. A node is won or lost by its children's verdicts alone.

use super::cost::{self, LOST, WON, log};
use super::graph::{Edge, Graph, NodeId, Progress};
use crate::threat::role::Role;

/// How strongly the work spent on an attack turns the search to the others. A cost is only an
/// estimate, and one that has not led to a proof after much work is likely to be too low.
const ATTACK_EXPLORATION: f32 = 0.4;
/// The same for defences. One refutation saves the work on all the others, so each should get a look.
const DEFENCE_EXPLORATION: f32 = 0.55;

/// The defences of one position mostly stand or fall together, so all but the hardest count only in part.
const WEIGHT_OF_EASIER_DEFENCES: f32 = 0.33;

pub struct Selection {
    /// The node's cost.
    pub cost: f32,
    /// The place in the graph of the edge to work on. It means nothing if the cost is settled.
    pub edge: usize,
}

#[inline(always)]
pub fn select(graph: &Graph, node: NodeId, role: Role) -> Selection {
    let edges = graph.edges_of(node);
    let (cost, best) = match role {
        Role::Attacker => select_attack(graph, edges),
        Role::Defender => select_defence(graph, edges),
    };
    Selection { cost, edge: graph[node].edge_range().start + best }
}

/// An OR node: the cheapest attack sets the cost, and is preferred. With no attack, it is lost.
#[inline(always)]
fn select_attack(graph: &Graph, edges: &[Edge]) -> (f32, usize) {
    let mut best = LowestScore::NONE;
    let mut cheapest = LOST;
    for (index, edge) in edges.iter().enumerate() {
        let Progress { cost, work } = graph.progress(edge);
        best.offer(index, ATTACK_EXPLORATION * log_of_work(work) + cost);
        cheapest = cheapest.min(cost);
    }

    if cost::is_settled(cheapest) {
        return (cheapest, best.index);
    }
    (cheapest + cost::PER_ATTACK, best.index)
}

/// An AND node: the costs add up, and the hardest defence is preferred, as it is the most likely to
/// refute the attack. With no defence, it is won.
#[inline(always)]
fn select_defence(graph: &Graph, edges: &[Edge]) -> (f32, usize) {
    let mut best = LowestScore::NONE;
    let mut hardest = WON;
    let mut sum = 0.0;
    for (index, edge) in edges.iter().enumerate() {
        let Progress { cost, work } = graph.progress(edge);
        if cost != WON {
            best.offer(index, DEFENCE_EXPLORATION * log_of_work(work) - log(cost));
        }
        hardest = hardest.max(cost);
        sum += cost;
    }

    if cost::is_settled(hardest) {
        return (hardest, best.index);
    }
    let total = hardest + WEIGHT_OF_EASIER_DEFENCES * (sum - hardest);
    (total.min(cost::GREATEST_ESTIMATE), best.index)
}

#[inline(always)]
fn log_of_work(work: u32) -> f32 {
    log(1.0 + work as f32)
}

/// The first edge with the lowest score so far.
struct LowestScore {
    index: usize,
    score: f32,
}

impl LowestScore {
    const NONE: LowestScore = LowestScore { index: 0, score: f32::INFINITY };

    #[inline(always)]
    fn offer(&mut self, index: usize, score: f32) {
        if score < self.score {
            *self = LowestScore { index, score };
        }
    }
}
