//! A won search as a variation and as the steps of a proof.

use super::graph::{Edge, Graph, NodeId, ROOT};
use crate::threat::role::Role;
use crate::threat::vcf::search::Vcf;
use crate::threat::win::Win;
use hashbrown::HashMap;
use inarow_game::Cell;
use inarow_game::geometry::{Point, cell, points_in};
use inarow_proof::{Kind, Step, Steps, Token};

/// What each move adds to the length of a variation.
const MOVE_LENGTH: u32 = 2;
/// A counter-four only puts off the end, and a reader learns nothing from it. This takes back a little
/// more than it and its block have added, so that a variation shows a real defence instead.
const COUNTER_FOUR_DISCOUNT: u32 = 2 * MOVE_LENGTH + 1;

/// The win at the root of `graph`, which is on the board of `vcf` with `role` to move.
pub fn win(graph: &Graph, vcf: &mut Vcf, role: Role, steps: &Steps) -> Win {
    let mut variation = Variation { graph, vcf, lengths: HashMap::new(), line: Vec::new() };
    variation.extend(ROOT, role);
    let line = variation.line;

    if !steps.is_recording() {
        return Win { step: Step::END, line };
    }
    let mut writer = ProofWriter { graph, vcf, steps, written: HashMap::new() };
    Win { step: writer.step(ROOT, role), line }
}

/// Follows the attacker's win against the longest defence.
struct Variation<'a, 'b> {
    graph: &'a Graph,
    vcf: &'a mut Vcf<'b>,
    lengths: HashMap<NodeId, u32>,
    line: Vec<Cell>,
}

impl Variation<'_, '_> {
    /// Adds the moves from `node` on, which is on the board.
    fn extend(&mut self, node: NodeId, role: Role) {
        if let Some(edge) = self.best_edge(node, role) {
            self.line.push(cell(edge.point));
            let undo = self.vcf.board.play(edge.point, role.player(self.vcf.attacker));
            self.extend(edge.child, role.other());
            self.vcf.board.undo(edge.point, &undo);
        } else if let (Role::Attacker, Some(sequence)) = (role, self.graph[node].sequence) {
            self.vcf.sequences.extend_line(sequence, &mut self.line);
        } else {
            self.line.extend(self.last_foul(node).map(cell));
        }
    }

    /// The defender has no edge, so every defence is a foul. The game ends with the most natural one.
    fn last_foul(&self, node: NodeId) -> Option<Point> {
        let Vcf { board, attacker, sequences, .. } = &*self.vcf;
        let first_attack = self.graph[node].sequence.map(|threat| sequences[threat].attack);
        board.five_point(*attacker).or(first_attack).or(points_in(board.empty_points()).next())
    }

    /// The attacker's win, or the longest defence.
    fn best_edge(&mut self, node: NodeId, role: Role) -> Option<Edge> {
        let graph = self.graph;
        let best = match role {
            Role::Attacker => graph.winning_edge_of(node),
            Role::Defender => {
                let defences = graph.edges_of(node).iter();
                defences.max_by_key(|edge| self.length(edge.child, Role::Attacker))
            }
        };
        best.copied()
    }

    /// How long the variation from `node` is, up to its final fours.
    fn length(&mut self, node: NodeId, role: Role) -> u32 {
        if let Some(&length) = self.lengths.get(&node) {
            return length;
        }

        let mut length = match self.best_edge(node, role) {
            Some(edge) => MOVE_LENGTH + self.length(edge.child, role.other()),
            None => 0,
        };
        let blocks_counter_four = role == Role::Attacker && self.graph.edges_of(node).len() == 1;
        if blocks_counter_four {
            length = length.saturating_sub(COUNTER_FOUR_DISCOUNT);
        }

        self.lengths.insert(node, length);
        length
    }
}

/// Writes one step for each node of the proof. Each method needs its node to be on the board.
struct ProofWriter<'a, 'b> {
    graph: &'a Graph,
    vcf: &'a mut Vcf<'b>,
    steps: &'a Steps,
    written: HashMap<NodeId, Step>,
}

impl ProofWriter<'_, '_> {
    fn step(&mut self, node: NodeId, role: Role) -> Step {
        if let Some(&step) = self.written.get(&node) {
            return step;
        }
        let step = match role {
            Role::Attacker => self.attack_step(node),
            Role::Defender => self.defence_step(node),
        };
        self.written.insert(node, step);
        step
    }

    fn attack_step(&mut self, node: NodeId) -> Step {
        if let Some(by_fours) = self.sequence_step(node) {
            return by_fours;
        }

        let mut tokens = Vec::new();
        if let Some(edge) = self.graph.winning_edge_of(node) {
            tokens.extend(self.move_and_step(edge, Role::Attacker));
        }
        self.steps.add(Kind::Play, &tokens)
    }

    /// A `four` step names its five point first. An `each` step ends with its default, the threat.
    fn defence_step(&mut self, node: NodeId) -> Step {
        let default = self.sequence_step(node);
        let five = self.vcf.board.five_point(self.vcf.attacker);

        let mut tokens = Vec::new();
        tokens.extend(five.map(|five| Token::Cell(cell(five))));
        for edge in self.graph.edges_of(node) {
            tokens.extend(self.move_and_step(edge, Role::Defender));
        }
        tokens.extend(default.map(Token::Step));

        let kind = if five.is_some() { Kind::Four } else { Kind::Each };
        self.steps.add(kind, &tokens)
    }

    fn sequence_step(&self, node: NodeId) -> Option<Step> {
        let sequence = self.graph[node].sequence?;
        Some(self.vcf.sequences.proof(sequence, self.steps))
    }

    /// The move that `role` makes along `edge`, and the step that holds after it.
    fn move_and_step(&mut self, edge: &Edge, role: Role) -> [Token; 2] {
        let undo = self.vcf.board.play(edge.point, role.player(self.vcf.attacker));
        let step = self.step(edge.child, role.other());
        self.vcf.board.undo(edge.point, &undo);
        [Token::Cell(cell(edge.point)), Token::Step(step)]
    }
}
