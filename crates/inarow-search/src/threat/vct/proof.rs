//! A won search as a variation and as the steps of a proof.

use super::cost::WON;
use super::{Edge, Vct};
use crate::threat::Win;
use hashbrown::HashMap;
use inarow_game::Cell;
use inarow_game::geometry::{Point, cell};
use inarow_proof::{Kind, Step, Steps, Token};

impl Vct<'_, '_> {
    pub(super) fn win(&mut self, root: u32, attacks: bool, steps: &Steps) -> Win {
        let mut line = Vec::new();
        self.line(root, attacks, &mut HashMap::new(), &mut line);
        let step = match steps.is_recording() {
            true => self.step(root, attacks, steps, &mut HashMap::new()),
            false => Step::END,
        };
        Win { step, line }
    }

    /// The edge that a proven node follows: the attacker's win, or the longest defence.
    fn choice(&self, node: u32, attacks: bool, lengths: &mut HashMap<u32, u32>) -> Option<Edge> {
        match attacks {
            true => self.edges(node).iter().copied().find(|edge| self.standing(edge).0 == WON),
            false => self
                .edges(node)
                .iter()
                .copied()
                .max_by_key(|edge| self.length(edge.node, true, lengths)),
        }
    }

    fn length(&self, node: u32, attacks: bool, lengths: &mut HashMap<u32, u32>) -> u32 {
        if let Some(&length) = lengths.get(&node) {
            return length;
        }
        // Counter-fours only put off the end, so they count for little.
        let discount = if attacks && self.edges(node).len() == 1 { 5 } else { 0 };
        let length = self.choice(node, attacks, lengths).map_or(0, |edge| {
            (self.length(edge.node, !attacks, lengths) + 2).saturating_sub(discount)
        });
        lengths.insert(node, length);
        length
    }

    fn line(
        &mut self,
        node: u32,
        attacks: bool,
        lengths: &mut HashMap<u32, u32>,
        line: &mut Vec<Cell>,
    ) {
        let (attacker, plan) = (self.fours.attacker, self.nodes[node as usize].plan);
        if let Some(edge) = self.choice(node, attacks, lengths) {
            line.push(cell(edge.point));
            let undo = self.fours.board.play(edge.point, self.mover(attacks));
            self.line(edge.node, !attacks, lengths, line);
            self.fours.board.undo(edge.point, &undo);
        } else if let Some(plan) = plan.filter(|_| attacks) {
            self.fours.line(plan, line);
        } else {
            // Every defence is a foul, and the game ends with one.
            let board = &mut self.fours.board;
            let first =
                board.five(attacker).or(plan.map(|plan| self.fours.links[plan as usize].attack));
            line.extend(first.or(board.empties().first().map(|point| point as Point)).map(cell));
        }
    }

    fn step(
        &mut self,
        node: u32,
        attacks: bool,
        steps: &Steps,
        done: &mut HashMap<u32, Step>,
    ) -> Step {
        if let Some(&step) = done.get(&node) {
            return step;
        }
        let (attacker, plan) = (self.fours.attacker, self.nodes[node as usize].plan);
        let default = plan.map(|plan| self.fours.step(plan, steps));
        let five = self.fours.board.five(attacker).filter(|_| !attacks);
        let edges: Vec<Edge> = if attacks {
            self.choice(node, true, &mut HashMap::new()).into_iter().collect()
        } else {
            self.edges(node).into()
        };
        let mut tokens: Vec<Token> = five.map(|five| Token::Cell(cell(five))).into_iter().collect();
        for edge in edges {
            let undo = self.fours.board.play(edge.point, self.mover(attacks));
            tokens.extend([
                Token::Cell(cell(edge.point)),
                Token::Step(self.step(edge.node, !attacks, steps, done)),
            ]);
            self.fours.board.undo(edge.point, &undo);
        }
        let step = match (attacks, default) {
            (true, Some(step)) => step,
            (true, None) => steps.add(Kind::Play, &tokens),
            (false, _) => {
                tokens.extend(default.map(Token::Step));
                steps.add(if five.is_some() { Kind::Four } else { Kind::Each }, &tokens)
            }
        };
        done.insert(node, step);
        step
    }
}
