//! Keeps unrelated fours from multiplying: n of them make 3ⁿ positions, even with transpositions merged.
//!
//! The fours are split into clusters, and each is searched without the others. If no cluster's
//! search came near another's, every sequence of fours is an interleaving of sequences that were
//! searched, so there is no win. Clusters that came near each other are merged and searched again.

use super::board::{Board, FOUR};
use super::vcf::{ANY_DEPTH, Fours, Plan};
use crate::control::Stopped;
use inarow_game::geometry::{Point, Points, cell, point};
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Player, Position, Reason, Rules};

/// All that one cluster's search touched.
pub(super) struct Footprint {
    rules: Rules,
    /// The first moves of the other clusters.
    banned: Points,
    attacks: Points,
    defences: Points,
    /// Cells on which another cluster's stone might have let the search go further.
    obstacles: Points,
}

/// The cells within five steps of `centre` along a line.
fn star(rules: &Rules, centre: Point) -> Points {
    let cells =
        (0..4).flat_map(|direction| (-5..=5).map(move |steps| cell(centre).step(direction, steps)));
    cells.filter(|&cell| rules.contains(cell)).map(|cell| point(cell).into()).collect()
}

impl Footprint {
    /// Notes a four, and tells whether this cluster may play it.
    pub fn attack(&mut self, point: Point, foul: Option<Reason>) -> bool {
        if self.banned.has(point.into()) {
            return false;
        }
        self.attacks.add(point.into());
        match foul {
            Some(Reason::DoubleThree) => self.obstacles = inarow_base::bits::Bits([!0; 16]),
            Some(_) => self.obstacles |= star(&self.rules, point),
            None => {}
        }
        true
    }

    pub fn defend(&mut self, point: Point) {
        self.defences.add(point.into());
    }

    /// Notes a counter-four. A stone on its five point undoes it; so may one that lengthens or closes it.
    pub fn depends_on(&mut self, point: Point) {
        self.obstacles |= if Theorems::of(&self.rules).lines_decide() {
            Points::one(point.into())
        } else {
            star(&self.rules, point)
        };
    }
}

/// Searches cluster by cluster. `None` if the fours turn out to be all connected.
pub(super) fn search(
    fours: &mut Fours,
    position: &Position,
) -> Result<Option<Option<Plan>>, Stopped> {
    let (rules, attacker) = (position.rules(), fours.attacker);
    let mut all = Points::NONE;
    fours.board.gather(FOUR, attacker, None, &mut all);
    let windows: Vec<Points> = inarow_game::windows::live(position, attacker)
        .map(|cells| cells.map(|cell| point(cell).into()).collect())
        .collect();
    let blank = |first: Points| Footprint {
        rules,
        banned: all - first,
        attacks: first,
        defences: Points::NONE,
        obstacles: Points::NONE,
    };
    let mut clusters: Vec<(Footprint, bool)> =
        all.map(|first| (blank(Points::one(first)), false)).collect();
    while clusters.len() > 1 && fours.board.five(attacker.other()).is_none() {
        if let Some((one, other)) =
            neighbours(&clusters, &windows, &fours.board, position, attacker)
        {
            let (absorbed, _) = clusters.remove(other);
            let (cluster, searched) = &mut clusters[one];
            (cluster.banned, cluster.attacks, *searched) =
                (cluster.banned & absorbed.banned, cluster.attacks | absorbed.attacks, false);
            continue;
        }
        let Some((cluster, searched)) = clusters.iter_mut().find(|(_, searched)| !searched) else {
            return Ok(Some(None));
        };
        fours.forget();
        fours.footprint = Some(Box::new(std::mem::replace(cluster, blank(all))));
        let found = fours.find(ANY_DEPTH);
        fours
            .footprint
            .take()
            .into_iter()
            .for_each(|footprint| (*cluster, *searched) = (*footprint, true));
        fours.forget();
        if let Some(plan) = found? {
            return Ok(Some(Some(plan)));
        }
    }
    Ok(None)
}

/// Two clusters, the earlier first, that could help each other.
fn neighbours(
    clusters: &[(Footprint, bool)],
    windows: &[Points],
    board: &Board,
    position: &Position,
    attacker: Player,
) -> Option<(usize, usize)> {
    let two = |touches: &dyn Fn(&Footprint) -> bool| {
        let mut touching = clusters
            .iter()
            .enumerate()
            .filter(|(_, (cluster, _))| touches(cluster))
            .map(|(index, _)| index);
        touching.next().zip(touching.next())
    };
    let (attacks, defences) =
        clusters.iter().fold((Points::NONE, Points::NONE), |all, (cluster, _)| {
            (all.0 | cluster.attacks, all.1 | cluster.defences)
        });
    // A window in which the stones of several clusters could add up to a four.
    let shared_window = || {
        windows
            .iter()
            .filter(|&&window| (window - attacks).len() <= 2)
            .find_map(|&window| two(&|cluster| cluster.attacks.meets(window)))
    };
    let obstacle = || {
        let lifts = |(one, _): &(Footprint, bool)| {
            two(&|other| {
                std::ptr::eq(one, other) || one.obstacles.meets(other.attacks | other.defences)
            })
        };
        clusters.iter().find_map(lifts)
    };
    // Black's forced stones could add up to a forbidden point.
    let shared_foul = || {
        let black = |near: inarow_game::Cell| {
            board.rules.contains(near)
                && (position.get(near) == Some(Player::A) || defences.has(point(near).into()))
        };
        let crowd = |block: usize, direction| {
            (-4..=4)
                .filter(|&steps| steps != 0 && black(cell(block as Point).step(direction, steps)))
                .count()
        };
        let suspect =
            |block| (0..4).map(|direction| crowd(block, direction) / 2).sum::<usize>() >= 2;
        (board.rules.has_fouls(attacker.other()) && { defences }.any(suspect)).then_some((0, 1))
    };
    shared_window().or_else(obstacle).or_else(shared_foul)
}
