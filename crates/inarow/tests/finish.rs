//! `finish` against trying every combination of cells.

mod naive;

use inarow::{Cell, Player, Rules, finish};
use naive::{Naive, all_boards, point, rules};

fn first_combination(
    board: &mut Naive,
    cells: &[Cell],
    player: Player,
    stones: u64,
) -> Option<Vec<String>> {
    if stones == 0 {
        return board.has_line(player).then(|| board.rows());
    }
    (0..cells.len()).find_map(|index| {
        board.set(point(cells[index]), Some(player));
        let found = first_combination(board, &cells[index + 1..], player, stones - 1);
        board.set(point(cells[index]), None);
        found
    })
}

fn agrees(mut board: Naive, player: Player, stones: u64) -> bool {
    let (rows, empties) = (board.rows(), board.empties());
    let found =
        finish(board.rules, &rows.iter().map(String::as_str).collect::<Vec<_>>(), player, stones)
            .unwrap();
    assert_eq!(
        found,
        first_combination(&mut board, &empties, player, stones),
        "{rows:?} {player} {stones}"
    );
    found.is_some()
}

#[test]
fn every_three_by_three_board() {
    assert_eq!(
        all_boards(Rules::default()).filter(|board| agrees(board.clone(), Player::B, 2)).count(),
        14_069
    );
}

#[test]
fn random_boards_players_and_numbers_of_stones() {
    let mut random = fastrand::Rng::with_seed(2);
    for spec in
        ["1,1,1", "1,12,4", "4,5,4", "8,8,5", "8,8,2", "9,8,6", "2,40,6", "70,1,5", "9,9,12"]
    {
        for _ in 0..150 {
            let mut board = Naive::new(rules(spec));
            let emptiness = 10.0 / (board.cells.len() as f32 + 5.0);
            let mut stone = || {
                (random.f32() > emptiness)
                    .then(|| if random.bool() { Player::A } else { Player::B })
            };
            board.cells.fill_with(&mut stone);
            agrees(board, if random.bool() { Player::A } else { Player::B }, random.u64(0..5));
        }
    }
}
