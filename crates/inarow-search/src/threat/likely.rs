//! A short search of the likely threats, for a caller that runs many on one board.

use super::guide::weights::WEIGHTS;
use super::role::Role;
use super::vcf::search::Vcf;
use super::vct::cost::WON;
use super::vct::graph::ROOT;
use super::vct::proof;
use super::vct::search::{Scope, Vct};
use inarow_proof::{Step, Steps};

/// A position of the graph takes about this many nodes.
const NODES_PER_POSITION: u64 = 16;

pub enum Likely<T> {
    Win(T),
    /// None of the likely threats wins.
    NoWin,
    /// A limit came first.
    Unsettled,
}

impl<T> Likely<T> {
    pub fn win(self) -> Option<T> {
        match self {
            Likely::Win(win) => Some(win),
            _ => None,
        }
    }
}

/// Searches the board of `vcf`, with the attacker to move, for about `nodes`.
pub fn likely_threats(vcf: &mut Vcf, nodes: u64, bytes: usize, steps: &Steps) -> Likely<Step> {
    let limit = vcf.meter.nodes.saturating_add(nodes);
    vcf.sequences.clear();
    let mut vct = Vct::new(vcf, &WEIGHTS, Scope::LIKELY, bytes);
    loop {
        let positions = 1 + limit.saturating_sub(vct.vcf.meter.nodes) / NODES_PER_POSITION;
        if vct.grow(Role::Attacker, positions.try_into().unwrap_or(u32::MAX)).is_err() {
            return Likely::Unsettled;
        } else if vct.graph[ROOT].cost == WON {
            return Likely::Win(proof::root_step(&vct.graph, vct.vcf, Role::Attacker, steps));
        } else if vct.graph.is_settled(ROOT) {
            return Likely::NoWin;
        } else if vct.vcf.meter.nodes >= limit {
            return Likely::Unsettled;
        }
    }
}
