//! Ratings beside a naive fit, and their margins beside the formula and a simulation.

use inarow::{ReadOptions, Reader, Standing, Standings};

/// Black, White and Black's points.
type Played = (usize, usize, f64);

fn standings(games: &[Played]) -> Standings {
    let sgf = |&(black, white, points): &Played| {
        let result = ["W+", "0", "B+"][(2.0 * points) as usize];
        format!("(;RU[renju]PB[{black}]PW[{white}]RE[{result}])\n")
    };
    let mut standings = Standings::default();
    let text: String = games.iter().map(sgf).collect();
    for record in Reader::from_bytes(text, ReadOptions::default()) {
        standings.add(&record.unwrap()).unwrap();
    }
    standings
}

fn by_player(games: &[Played]) -> Vec<Standing> {
    let mut table = standings(games).table();
    table.sort_by_key(|row| row.player.parse::<usize>().unwrap());
    table
}

fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-lead / 400.0))
}

/// Zermelo's iteration.
fn naive_elo(players: usize, games: &[Played]) -> Vec<f64> {
    let mut odds = vec![1.0; players];
    for _ in 0..3000 {
        let (mut points, mut weights) = (vec![0.0; players], vec![0.0; players]);
        for &(black, white, scored) in games {
            for (player, scored) in [(black, scored), (white, 1.0 - scored)] {
                points[player] += scored;
                weights[player] += 1.0 / (odds[black] + odds[white]);
            }
        }
        odds = points.iter().zip(weights).map(|(points, weight)| points / weight).collect();
    }
    let mean = odds.iter().map(|odds: &f64| odds.log10()).sum::<f64>() / players as f64;
    odds.iter().map(|odds| 400.0 * (odds.log10() - mean)).collect()
}

#[test]
fn ratings_agree_with_a_naive_fit() {
    let mut random = fastrand::Rng::with_seed(28);
    for players in [2, 3, 7, 20] {
        // A chain of draws makes them one group. Neighbours meet most.
        let mut games: Vec<Played> = (1..players).map(|next| (next - 1, next, 0.5)).collect();
        for _ in 0..15 * players {
            let black = random.usize(..players);
            let white = (black + random.usize(1..players.min(4))) % players;
            let wins = random.f64() < expected(90.0 * (black as f64 - white as f64));
            games.push((black, white, if random.u8(..5) == 0 { 0.5 } else { wins.into() }));
        }
        for (row, elo) in by_player(&games).iter().zip(naive_elo(players, &games)) {
            assert!((row.elo.unwrap() - elo).abs() < 0.1, "{row:?} should have {elo}");
        }
    }
}

#[test]
fn a_long_chain_of_lopsided_pairings_is_rated() {
    let pairing = |next| [(next, next - 1, 1.0); 9].into_iter().chain([(next, next - 1, 0.0)]);
    let table = by_player(&(1..101).flat_map(pairing).collect::<Vec<_>>());
    for (player, row) in table.iter().enumerate() {
        let elo = (player as f64 - 50.0) * 400.0 * 9f64.log10();
        assert!((row.elo.unwrap() - elo).abs() < 0.1, "{row:?} should have {elo}");
    }
}

#[test]
fn a_margin_holds_the_true_rating_nineteen_times_in_twenty() {
    // 50 of 100: the lead's standard error is 1/5 in log-odds, and each player has half of that.
    let even = by_player(&[[(0, 1, 1.0), (1, 0, 1.0)]; 50].concat());
    assert_eq!((even[0].elo, even[0].margin), (Some(0.0), Some(34.0)));

    let (mut random, truth) = (fastrand::Rng::with_seed(5), [-150.0, -50.0, 50.0, 150.0]);
    let mut misses = 0;
    for _ in 0..150 {
        let pairings = [[(0, 1); 40], [(1, 2); 40], [(2, 3); 40]].concat().into_iter();
        let play = |(one, other)| (one, other, f64::from(random.f64() < expected(-100.0)));
        let rows = by_player(&pairings.map(play).collect::<Vec<_>>()).into_iter().zip(truth);
        misses +=
            rows.filter(|(row, elo)| Some((row.elo.unwrap() - elo).abs()) > row.margin).count();
    }
    assert!((15..=45).contains(&misses), "{misses} of 600");
}

#[test]
fn only_players_who_took_points_both_ways_share_a_group() {
    let circle = [(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)];
    let below = [(0, 3, 1.0), (3, 4, 0.5), (3, 4, 1.0)];
    let (unbeaten, between) = ([(5, 0, 1.0)], [(2, 6, 1.0), (6, 4, 1.0)]);
    let table = by_player(&[&circle[..], &below, &unbeaten, &between].concat());
    let rated: Vec<_> = table.iter().map(|row| row.group.zip(row.elo)).collect();
    let (level, none) = (Some((1, 0.0)), None);
    assert_eq!(rated, [level, level, level, Some((2, 95.4)), Some((2, -95.4)), none, none]);
}

#[test]
fn merged_parts_give_the_table_of_the_whole() {
    let games = [(0, 1, 1.0), (2, 1, 0.5), (2, 0, 1.0), (1, 0, 1.0), (1, 2, 0.0)];
    let mut merged = standings(&games[..2]);
    merged.merge(standings(&games[2..]));
    assert_eq!(merged.table(), standings(&games).table());
    assert!(merged.cross().any(|entry| entry == ("2", "1", 1.5, 2)));
}
