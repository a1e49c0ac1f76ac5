//! The first costs of a position's moves: the guide's guesses, corrected from similar positions.
//!
//! An idle threat or a counter-four changes little, so without the corrections each would start the
//! same search over again. Nothing here can change a verdict.

use super::cost;
use super::graph::{Graph, NO_NODE, NodeId};
use crate::threat::guide::evaluator::PositionEvaluator;
use crate::threat::role::Role;
use inarow_base::simd::Simd;
use inarow_game::geometry::Point;

/// The share of the guide's error in the twin that carries over to a defence. What stopped a threat
/// there mostly stops it here.
const DEFENCE_SHARE_FROM_TWIN: f32 = 0.8;
/// The same for an attack, which the stones that differ may have been played to stop.
const ATTACK_SHARE_FROM_TWIN: f32 = 0.55;
/// An attack also learns from the attacker's previous turn, which is a whole exchange away.
const ATTACK_SHARE_FROM_GRANDPARENT: f32 = 0.3;

/// No error counts for more than this logit, odds of 9 to 1, or one settled move would drown the guide.
const LARGEST_ERROR: f32 = 2.2;
/// The logits of defences are scaled down, as the guide is trusted a little less about them.
const TRUST_IN_DEFENCES: f32 = 0.8;

/// An edge keeps the guide's logit in quarters, so that a byte spans all that have any effect.
const RAW_LOGIT_SCALE: f32 = 4.0;

/// Searched positions that are like a new one, with the same side to move. Either may be [`NO_NODE`].
#[derive(Clone, Copy)]
pub struct Similar {
    /// The most alike that is known.
    pub twin: NodeId,
    /// The position two moves earlier.
    pub grandparent: NodeId,
}

impl Similar {
    pub const NONE: Similar = Similar { twin: NO_NODE, grandparent: NO_NODE };

    /// For the position after `role` plays `point` at `node`, which was reached from `parent`.
    #[inline(always)]
    pub fn after(graph: &Graph, node: NodeId, parent: NodeId, role: Role, point: Point) -> Similar {
        let twin = if let Some(child) = same_move_in_twin(graph, node, point) {
            child
        } else if graph.edges_of(node).len() == 1 {
            // A four and its block leave the rest of the board as it was.
            parent
        } else if role == Role::Defender {
            // The defences to one threat mostly lose to the same attack.
            most_searched_child(graph, node).unwrap_or(parent)
        } else {
            // Each threat has defences of its own.
            NO_NODE
        };
        Similar { twin, grandparent: parent }
    }
}

#[inline(always)]
fn same_move_in_twin(graph: &Graph, node: NodeId, point: Point) -> Option<NodeId> {
    let twin = graph[node].twin;
    if twin == NO_NODE {
        return None;
    }
    graph.visited_edges_of(twin).find(|edge| edge.point == point).map(|edge| edge.child)
}

/// Among the children that have a choice of moves.
#[inline(always)]
fn most_searched_child(graph: &Graph, node: NodeId) -> Option<NodeId> {
    graph
        .visited_edges_of(node)
        .map(|edge| edge.child)
        .filter(|&child| graph.edges_of(child).len() > 1)
        .max_by_key(|&child| graph[child].work)
}

/// Gives the edges from `first` on their estimates. Until the last step, those hold logits.
#[inline(always)]
pub fn estimate_edges<S: Simd>(
    graph: &mut Graph,
    first: usize,
    evaluator: &PositionEvaluator<S>,
    role: Role,
    similar: Similar,
) {
    // Step 1. Ask the guide.
    for edge in &mut graph.edges[first..] {
        edge.estimate = evaluator.logit(edge.point, edge.hint);
        edge.raw_logit = (RAW_LOGIT_SCALE * edge.estimate) as i8;
    }

    // Step 2. Correct it by what the search has found in similar positions.
    let (share_from_twin, trust) = match role {
        Role::Attacker => (ATTACK_SHARE_FROM_TWIN, 1.0),
        Role::Defender => (DEFENCE_SHARE_FROM_TWIN, TRUST_IN_DEFENCES),
    };
    correct(graph, first, similar.twin, share_from_twin);
    if role == Role::Attacker && similar.grandparent != similar.twin {
        correct(graph, first, similar.grandparent, ATTACK_SHARE_FROM_GRANDPARENT);
    }

    // Step 3. Turn the logits into costs.
    for edge in &mut graph.edges[first..] {
        edge.estimate = cost::from_logit(edge.estimate * trust);
    }
}

/// Where the guide erred about a move at `source`, it is likely to err about the same move here.
#[inline(always)]
fn correct(graph: &mut Graph, first: usize, source: NodeId, share: f32) {
    // The guide is not asked about an only move.
    if source == NO_NODE || graph.edges_of(source).len() < 2 {
        return;
    }

    // Both lists are in the order of their points, so one pass pairs them up.
    let mut here = first;
    for there in graph[source].edge_range() {
        let known = graph.edges[there];
        while graph.edges.get(here).is_some_and(|edge| edge.point < known.point) {
            here += 1;
        }

        if graph.edges.get(here).is_some_and(|edge| edge.point == known.point) {
            let found = cost::to_logit(graph.progress(&known).cost);
            let guessed = f32::from(known.raw_logit) / RAW_LOGIT_SCALE;
            let error = (found - guessed).clamp(-LARGEST_ERROR, LARGEST_ERROR);
            graph.edges[here].estimate += share * error;
        }
    }
}
