//! The places where a player could still get `k` in a row.

use crate::referee::Run;
use crate::{Cell, Player, Position};

/// For each `k` cells in a row that hold no stone of the opponent and are not all taken: the empty
/// ones. They come in order along each row, column and diagonal.
pub(crate) fn live(
    position: &Position,
    player: Player,
) -> impl Iterator<Item = impl Iterator<Item = Cell> + Clone> {
    let rules = position.rules();
    let owners: std::rc::Rc<[Option<Player>]> =
        rules.cells().map(|cell| position.get(cell)).collect();
    let edges = (0..4).flat_map(move |direction| {
        rules
            .cells()
            .filter(move |cell| !rules.contains(cell.step(direction, -1)))
            .map(move |start| (start, direction))
    });
    let windows = edges.flat_map(move |(edge, direction)| {
        let all = (0..).map(move |steps| Run {
            start: edge.step(direction, steps),
            direction,
            length: rules.k(),
        });
        all.take_while(move |run| rules.contains(run.cell(run.length as i32 - 1)))
    });
    windows.filter_map(move |run| {
        let owners = owners.clone();
        let blocked = run.cells().any(|cell| owners[rules.index(cell)] == Some(player.other()));
        let empties = run.cells().filter(move |&cell| owners[rules.index(cell)].is_none());
        (!blocked && empties.clone().next().is_some()).then_some(empties)
    })
}
