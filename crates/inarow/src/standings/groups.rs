//! Which players can be rated against each other.
//!
//! Ratings have a most likely value only among players who cannot be divided into two sets, of which
//! one took no points from the other (Zermelo, 1929). Those are the strongly connected components
//! of the graph "took points from", which Kosaraju's algorithm finds.

use super::ratings::Pairing;

/// The groups of `players`, each of whom is in just one.
pub fn groups(players: usize, pairings: &[Pairing]) -> Vec<Vec<usize>> {
    let (mut took_from, mut gave_to) = (vec![Vec::new(); players], vec![Vec::new(); players]);
    for &Pairing { one, other, games, points } in pairings {
        for (taker, giver, taken) in [(one, other, points), (other, one, games - points)] {
            if taken > 0.0 {
                took_from[taker].push(giver);
                gave_to[giver].push(taker);
            }
        }
    }

    let mut seen = vec![false; players];
    let order: Vec<usize> =
        (0..players).flat_map(|player| reached(player, &mut took_from, &mut seen)).collect();
    seen.fill(false);
    let groups = order.into_iter().rev().map(|player| reached(player, &mut gave_to, &mut seen));
    groups.filter(|group| !group.is_empty()).collect()
}

/// The unseen players that `edges` lead to from `start`, in postorder. It uses the edges up.
fn reached(start: usize, edges: &mut [Vec<usize>], seen: &mut [bool]) -> Vec<usize> {
    let (mut path, mut finished) = (Vec::new(), Vec::new());
    let mut enter = |player: usize, path: &mut Vec<usize>| {
        if !std::mem::replace(&mut seen[player], true) {
            path.push(player);
        }
    };
    enter(start, &mut path);
    while let Some(&player) = path.last() {
        match edges[player].pop() {
            Some(next) => enter(next, &mut path),
            None => finished.extend(path.pop()),
        }
    }
    finished
}
