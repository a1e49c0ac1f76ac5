//! Renju's forbidden points against the naive referee and the reference positions.

mod naive;

use inarow::{Cell, Player, Position};
use naive::{Naive, cells, point, rules, shared_table};

fn fouls(position: &Position) -> Vec<(Cell, &'static str)> {
    let reason = |cell| {
        let mut next = position.clone();
        next.play(cell).unwrap();
        (cell, next.reason().unwrap().as_str())
    };
    position.forbidden().into_iter().map(reason).collect()
}

#[test]
fn crowded_random_positions() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut found = 0;
    for spec in ["renju:7", "renju:11", "renju", "renju:9x33"].repeat(100) {
        let mut all = Naive::new(rules(spec)).all();
        random.shuffle(&mut all);
        let (black, white) =
            (all.len() * random.usize(15..35) / 100, all.len() * random.usize(..10) / 100);
        let Ok(position) = Position::setup(
            rules(spec),
            &all[..black],
            &all[black..black + white],
            Some((Player::A, 1)),
        ) else {
            continue;
        };
        let naive = Naive::of(&position);
        let open = naive.empties().into_iter().filter(|_| position.turn().is_some());
        let expected: Vec<_> =
            open.filter_map(|cell| Some((cell, naive.foul(point(cell))?))).collect();
        assert_eq!(fouls(&position), expected, "{:#?}", naive.rows());
        assert!(position.legal_moves().all(|cell| naive.foul(point(cell)).is_none()));
        found += expected.len();
    }
    assert!(found > 1000, "only {found} fouls were met");
}

#[test]
fn the_reference_positions() {
    let rules = rules("renju");
    for row in shared_table("cases/renju-fouls.tsv") {
        let position = Position::setup(
            rules,
            &cells(rules, &row[1]),
            &cells(rules, &row[2]),
            Some((Player::A, 1)),
        )
        .unwrap();
        let named = row[3].split_whitespace().filter_map(|foul| foul.split_once(':'));
        let mut expected: Vec<_> =
            named.map(|(cell, reason)| (rules.cell(cell).unwrap(), reason)).collect();
        expected.sort();
        assert_eq!(fouls(&position), expected, "{}", row[0]);
    }
}
