//! Wins by continuous threats, with one stone a turn: depth-first proof-number search.
//!
//! A threat is a move after which the attacker, moving again, would win by continuous fours. That
//! plan is replayed after each reply that could matter, and the replies that break it are searched.

use super::Win;
use super::board::{Board, FIVE, FOUR, Point, Points, THREE, cell};
use super::vcf::{ANY_DEPTH, Fours, Link, Plan};
use crate::proof::{Kind, Step, Steps, Token};
use crate::search::Stopped;
use crate::{Cell, Player};
use hashbrown::HashMap;
use multiversion::multiversion;

const INFINITE: u32 = 1 << 30;
const UNVISITED: u32 = u32::MAX;

/// How hard it looks for the side to move to get its way, and for the other side.
type Numbers = (u32, u32);
const WON: Numbers = (0, INFINITE);
const LOST: Numbers = (INFINITE, 0);

#[derive(Clone, Copy)]
struct Edge {
    point: Point,
    /// The numbers of the position that it leads to, until that is visited.
    guess: (u8, u8),
    node: u32,
}

#[derive(Clone, Copy)]
struct Node {
    numbers: Numbers,
    edges: (u32, u32),
    /// For the attacker, a win by fours. For the defender, what wins after all replies without an edge.
    plan: Option<Plan>,
}

/// How a search weighs its options.
pub(super) struct Style {
    /// Whether the defences add up, or only the hardest counts. Sums count transposed work many times.
    sums: bool,
    /// The guess for a defence, and for a counter-four.
    defence: [u8; 2],
    /// The price of a threat, and of a forced block. It keeps the search from following one long line
    /// of idle threats.
    toll: [u32; 2],
    /// The search stays with a move until it looks 1/`slack` worse than the next.
    slack: u32,
}

/// Finds most wins soonest.
pub(super) const BROAD: Style = Style { sums: true, defence: [1, 2], toll: [24, 13], slack: 4 };
/// Finds long wins against many defences.
pub(super) const DEEP: Style = Style { sums: false, defence: [8, 8], toll: [8, 2], slack: 2 };

/// Which threats a search sees.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Whether every move is tried as a threat, and not only the likely ones.
    pub wide: bool,
    /// The most fours in the win that a threat threatens.
    pub depth: u32,
    /// The nodes that each search for fours may take.
    pub patience: u64,
    pub style: &'static Style,
    /// The count of nodes at which the search gives up as if it had failed.
    pub ceiling: u64,
}

pub(super) struct Threats<'a, 'b> {
    fours: &'a mut Fours<'b>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    known: HashMap<(u64, u64), u32>,
    scope: Scope,
    bytes: usize,
    /// For each side and each move of the other: the answer that last succeeded.
    answers: [Vec<Point>; 2],
}

impl<'a, 'b> Threats<'a, 'b> {
    pub fn new(fours: &'a mut Fours<'b>, scope: Scope, bytes: usize) -> Self {
        Threats {
            fours,
            nodes: Vec::new(),
            edges: Vec::new(),
            known: HashMap::new(),
            scope,
            bytes,
            answers: [(); 2].map(|()| vec![Point::MAX; 1024]),
        }
    }

    /// Searches the board with `mover` to move. A defender at the root need not be under threat.
    pub fn search(&mut self, mover: Player, steps: &Steps) -> Result<Option<Win>, Stopped> {
        let attacks = mover == self.fours.attacker;
        let root = self.visit(attacks, true)?;
        deepen(self, root, attacks, (INFINITE, INFINITE))?;
        self.fours.truncated |= self.fours.meter.nodes > self.scope.ceiling;
        if self.nodes[root as usize].numbers != if attacks { WON } else { LOST } {
            return Ok(None);
        }
        let mut line = Vec::new();
        self.line(root, attacks, &mut HashMap::new(), &mut line);
        let step = if steps.is_recording() {
            self.step(root, attacks, steps, &mut HashMap::new())
        } else {
            Step::END
        };
        Ok(Some(Win { step, line }))
    }

    /// The node of the position on the board.
    #[inline(always)]
    fn visit(&mut self, attacks: bool, is_root: bool) -> Result<u32, Stopped> {
        let key = (self.fours.board.key.0, self.fours.board.key.1);
        if let Some(&node) = self.known.get(&key) {
            return Ok(node);
        }
        // Growing vectors and maps may hold twice what they use.
        if 2 * (48 * self.nodes.len()
            + 8 * self.edges.len()
            + size_of::<Link>() * self.fours.links.len())
            > self.bytes
        {
            return Err(Stopped);
        }
        let first = self.edges.len() as u32;
        let (settled, plan) =
            if attacks { self.expand_attack()? } else { self.expand_defence(is_root)? };
        let mut node = Node { numbers: LOST, edges: (first, self.edges.len() as u32), plan };
        node.numbers = settled.unwrap_or_else(|| self.survey(&node, attacks).0);
        self.nodes.push(node);
        self.known.insert(key, self.nodes.len() as u32 - 1);
        Ok(self.nodes.len() as u32 - 1)
    }

    #[inline(always)]
    fn find_fours(&mut self, depth: u32) -> Result<Option<Plan>, Stopped> {
        self.fours.ceiling = self.fours.meter.nodes.saturating_add(self.scope.patience);
        self.fours.find(depth)
    }

    #[inline(always)]
    fn expand_attack(&mut self) -> Result<(Option<Numbers>, Option<Plan>), Stopped> {
        let attacker = self.fours.attacker;
        let threat = self.fours.board.five(attacker.other());
        self.fours.near_misses = threat.is_none().then_some(Points::NONE);
        let found = self.find_fours(ANY_DEPTH);
        let mut moves = self.fours.near_misses.take().unwrap_or(Points::NONE);
        if let Some(plan) = found? {
            return Ok((Some(WON), Some(plan)));
        }
        let board = &mut self.fours.board;
        match threat {
            Some(threat) => {
                moves = [Some(threat), board.closer(threat, attacker.other())]
                    .into_iter()
                    .flatten()
                    .map(usize::from)
                    .collect()
            }
            None if self.scope.wide => moves = board.empties(),
            None => {
                board.gather(THREE, attacker, None, &mut moves);
                board.each_point(FOUR, attacker, |point, _| moves.add(point.into()));
            }
        }
        for point in moves.map(|point| point as Point) {
            if board.is_empty(point) && board.foul(point, attacker).is_none() {
                let cost = if threat.is_some() { 1 } else { attack_cost(board, point, attacker) };
                self.edges.push(Edge { point, guess: (1, cost), node: UNVISITED });
            }
        }
        Ok((None, None))
    }

    #[inline(always)]
    fn expand_defence(
        &mut self,
        is_root: bool,
    ) -> Result<(Option<Numbers>, Option<Plan>), Stopped> {
        let (attacker, defender) = (self.fours.attacker, self.fours.attacker.other());
        if self.fours.board.can_make(FIVE, defender) {
            return Ok((Some(WON), None));
        }
        let (mut replies, mut plan) = (Points::NONE, None);
        if let Some(five) = self.fours.board.five(attacker) {
            replies = [Some(five), self.fours.board.closer(five, attacker)]
                .into_iter()
                .flatten()
                .map(usize::from)
                .collect();
        } else {
            plan = self.find_fours(self.scope.depth)?;
            match plan {
                Some(plan) => {
                    self.fours
                        .board
                        .each_point(FOUR, defender, |point, _| replies.add(point.into()));
                    self.disturbances(plan, &mut replies);
                }
                None if is_root => replies = self.fours.board.empties(),
                None => return Ok((Some(WON), None)),
            }
        }
        let obvious = plan.map(|plan| self.cells_of(plan)).unwrap_or(Points::NONE);
        for point in replies.map(|point| point as Point) {
            let board = &mut self.fours.board;
            if !board.is_empty(point) || board.foul(point, defender).is_some() {
                continue;
            }
            if let Some(plan) = plan.filter(|_| !obvious.has(point.into())) {
                let undo = board.play(point, defender);
                let harmless = self.fours.replays(plan);
                self.fours.board.undo(point, &undo);
                if harmless {
                    continue;
                }
            }
            let board = &self.fours.board;
            let calming = board.makes(THREE, point, attacker)
                + 2 * board.makes(FOUR, point, attacker)
                + board.makes(THREE, point, defender);
            let guess = (
                self.scope.style.defence[usize::from(board.makes(FOUR, point, defender) > 0)],
                8u32.saturating_sub(calming).max(1) as u8,
            );
            self.edges.push(Edge { point, guess, node: UNVISITED });
        }
        Ok((None, plan))
    }

    /// The attacker's own moves in the first line of `plan`.
    fn cells_of(&self, plan: Plan) -> Points {
        let links = std::iter::successors(Some(self.fours.links[plan as usize]), |link| {
            Some(self.fours.links[link.defences[0]?.1? as usize])
        });
        links.map(|link| link.attack.into()).collect()
    }

    /// Adds every cell on which a stone of the defender might break `plan`. It can do so only by taking
    /// a cell that the plan uses, by making a four with the forced stones, by closing a line in Caro,
    /// or by changing what is forbidden. Renju's rule for threes reaches any distance.
    fn disturbances(&mut self, plan: Plan, points: &mut Points) {
        let (Link { attack, defences }, attacker) =
            (self.fours.links[plan as usize], self.fours.attacker);
        let board = &mut self.fours.board;
        let delicate = board.looks_foul(attack, attacker)
            && crate::renju::looks_like_double_three(board, cell(attack));
        if delicate
            || board.rules.variant() == crate::rules::Variant::Caro
            || matches!(defences[0], Some((_, None)))
        {
            *points |= board.empties();
            return;
        }
        points.add(attack.into());
        if let Some((block, Some(next))) = defences[0] {
            let (first, second) =
                (board.play(attack, attacker), board.play(block, attacker.other()));
            points.add(block.into());
            board.gather(FOUR, attacker.other(), Some(block), points);
            self.disturbances(next, points);
            self.fours.board.undo(block, &second);
            self.fours.board.undo(attack, &first);
        }
    }

    #[inline(always)]
    fn numbers(&self, edge: &Edge) -> Numbers {
        self.nodes
            .get(edge.node as usize)
            .map_or((edge.guess.0.into(), edge.guess.1.into()), |node| node.numbers)
    }

    /// A node's numbers from its children's, its best edge, and the number of the second best.
    #[inline(always)]
    fn survey(&self, node: &Node, attacks: bool) -> (Numbers, usize, u32) {
        let (mut least, mut second, mut best, mut most, mut open) = (INFINITE, INFINITE, 0, 0, 0);
        let mut sum = 0;
        for index in node.edges.0 as usize..node.edges.1 as usize {
            let (theirs, ours) = self.numbers(&self.edges[index]);
            second = second.min(least.max(ours));
            (least, best) = if ours < least { (ours, index) } else { (least, best) };
            sum = (sum + theirs).min(INFINITE);
            (most, open) = (most.max(theirs), open + u32::from(theirs > 0));
        }
        let style = self.scope.style;
        let total = if style.sums && !attacks { sum } else { most + open.saturating_sub(1) };
        let toll =
            if attacks { style.toll[usize::from(node.edges.1 - node.edges.0 == 1)] } else { 1 };
        let numbers = match (least, open) {
            (0, _) => WON,
            (_, 0) => LOST,
            _ => ((least + toll).min(INFINITE - 1), total.min(INFINITE - 1)),
        };
        (numbers, best, second)
    }

    /// What answered the move `last` elsewhere is tried first at the new `node`.
    #[inline(always)]
    fn favour(&mut self, node: u32, attacks: bool, last: Point) {
        let ((first, end), answer) = (
            self.nodes[node as usize].edges,
            self.answers[usize::from(attacks)][usize::from(last)],
        );
        if let Some(edge) = self.edges[first as usize..end as usize]
            .iter_mut()
            .find(|edge| edge.point == answer && edge.node == UNVISITED)
        {
            edge.guess.1 = (edge.guess.1 / 4 * if attacks { 1 } else { 3 }).max(1);
        }
    }

    fn edges(&self, node: u32) -> &[Edge] {
        let (first, end) = self.nodes[node as usize].edges;
        &self.edges[first as usize..end as usize]
    }

    /// The edge that a proven node follows: the attacker's win, or the longest defence.
    fn choice(&self, node: u32, attacks: bool, lengths: &mut HashMap<u32, u32>) -> Option<Edge> {
        match attacks {
            true => self.edges(node).iter().copied().find(|edge| self.numbers(edge) == LOST),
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
        let forced = attacks && self.edges(node).len() == 1;
        let length = self.choice(node, attacks, lengths).map_or(0, |edge| {
            (self.length(edge.node, !attacks, lengths) + 2).saturating_sub(if forced {
                5
            } else {
                0
            })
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
            let undo = self
                .fours
                .board
                .play(edge.point, if attacks { attacker } else { attacker.other() });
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
            let undo = self
                .fours
                .board
                .play(edge.point, if attacks { attacker } else { attacker.other() });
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

/// A guess at how much is left to prove after the attacker plays `point`: open threes are cheapest,
/// then fours, and each line that the stone also builds on makes it cheaper.
#[inline(always)]
fn attack_cost(board: &Board, point: Point, attacker: Player) -> u8 {
    let (mut gain, mut base) = (0, 140);
    for direction in 0..4 {
        match board.prospect(point, direction, attacker) {
            (1, _) => (gain, base) = (gain + 4, base.min(70)),
            (2, 2..) => (gain, base) = (gain + 10, 40),
            (2, _) => gain += 6,
            (3, 2..) => gain += 7,
            (3, _) => gain += 1,
            _ => {}
        }
    }
    (base * 16 / (16 + gain + gain * gain / 24u32)).max(1) as u8
}

/// Works below `node` until one of its numbers reaches its limit.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn deepen(search: &mut Threats, node: u32, attacks: bool, limits: Numbers) -> Result<(), Stopped> {
    let mover = if attacks { search.fours.attacker } else { search.fours.attacker.other() };
    while !matches!(search.nodes[node as usize].numbers, WON | LOST) {
        let (numbers, best, second) = search.survey(&search.nodes[node as usize], attacks);
        search.nodes[node as usize].numbers = numbers;
        if numbers.0 >= limits.0
            || numbers.1 >= limits.1
            || search.fours.meter.nodes > search.scope.ceiling
        {
            break;
        }
        search.fours.meter.tick()?;
        let edge = search.edges[best];
        let (theirs, ours) = search.numbers(&edge);
        // Staying a little past the second best saves most of the switching between branches.
        let below = (
            (limits.1 - numbers.1).saturating_add(theirs).min(INFINITE),
            (limits.0 - (numbers.0 - ours.min(numbers.0)))
                .min(second + 1 + second / search.scope.style.slack),
        );
        let undo = search.fours.board.play(edge.point, mover);
        let child =
            if edge.node == UNVISITED { search.visit(!attacks, false) } else { Ok(edge.node) };
        let done = child.and_then(|child| {
            search.edges[best].node = child;
            if edge.node == UNVISITED {
                search.favour(child, !attacks, edge.point);
            }
            deepen(search, child, !attacks, below)
        });
        search.fours.board.undo(edge.point, &undo);
        done?;
        let child = search.edges[best].node;
        if search.nodes[child as usize].numbers == WON {
            let answer = search
                .edges(child)
                .iter()
                .find(|edge| search.numbers(edge) == LOST)
                .map(|edge| edge.point);
            answer.inspect(|&answer| {
                search.answers[usize::from(!attacks)][usize::from(edge.point)] = answer
            });
        }
    }
    Ok(())
}
