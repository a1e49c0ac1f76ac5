//! Counts games by player, and ranks the players.

use super::groups::groups;
use super::ratings::{Pairing, ratings};
use compact_str::CompactString;
use hashbrown::HashMap;
use inarow_game::{Error, Outcome, Player};
use inarow_records::Record;
use serde::Serialize;
use std::cmp::Reverse;

/// Points and ratings by player.
///
/// ```
/// use inarow::{ReadOptions, Reader, Standings};
///
/// let games = "(;PB[Ann]PW[Bo]RE[B+R])(;PB[Bo]PW[Ann]RE[0])";
/// let mut standings = Standings::default();
/// for record in Reader::from_bytes(games, ReadOptions::default()) {
///     standings.add(&record?)?;
/// }
/// let best = &standings.table()[0];
/// assert_eq!((&best.player[..], best.points, best.elo), ("Ann", 1.5, Some(95.4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Standings {
    /// A short name lies in the table itself, which spares a cache miss among many players.
    numbers: HashMap<CompactString, u32>,
    /// For two players, the lower number first: that one's wins, draws and losses.
    results: HashMap<(u32, u32), [u64; 3]>,
}

/// What [`Standings::add`] made of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Counted {
    /// It counts: by the board, or if that decides nothing by its recorded result.
    Yes,
    /// It counts by the board, which contradicts its recorded result.
    Contradicted {
        /// The result on the board.
        result: Outcome,
        /// The result that the record states.
        recorded: Outcome,
    },
    /// It does not count, as it is unfinished and states no result.
    NoResult,
    /// It does not count, as it does not name two different players.
    NoPlayers,
}

/// One player's row. It is serialized as `standings --json` prints it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The name.
    pub player: String,
    /// The games that count.
    pub games: u64,
    /// Those won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those lost.
    pub losses: u64,
    /// 1 for a win and ½ for a draw.
    pub points: f64,
    /// The most likely rating, to a tenth, where the mean of the group is 0. A player who won or
    /// lost every game has none.
    pub elo: Option<f64>,
    /// How far the rating's 95% interval reaches to each side.
    pub margin: Option<f64>,
    /// Only ratings of one group can be compared. The largest is 1.
    pub group: Option<usize>,
}

impl Standings {
    /// Counts a game for the people who ended with its colours. An invalid one is an error.
    pub fn add(&mut self, record: &Record) -> Result<Counted, Error> {
        let result = record.position()?.outcome();
        let players = name(record, "black").zip(name(record, "white"));
        let Some((black, white)) = players.filter(|(black, white)| black != white) else {
            return Ok(Counted::NoPlayers);
        };
        let (outcome, counted) = match (result, record.recorded()) {
            (Outcome::Pending, recorded) => (recorded.unwrap_or(result), Counted::Yes),
            (_, Some(recorded)) if recorded != result => {
                (result, Counted::Contradicted { result, recorded })
            }
            _ => (result, Counted::Yes),
        };
        let results = match outcome {
            Outcome::Win(Player::A) => [1, 0, 0],
            Outcome::Draw => [0, 1, 0],
            Outcome::Win(Player::B) => [0, 0, 1],
            Outcome::Pending => return Ok(Counted::NoResult),
        };
        let players = (self.number(black), self.number(white));
        self.count(players, results);
        Ok(counted)
    }

    /// Adds the games that `other` has counted.
    pub fn merge(&mut self, other: Standings) {
        let mut numbers = vec![0; other.numbers.len()];
        for (name, number) in other.numbers {
            numbers[number as usize] = self.number(name);
        }
        for ((one, opponent), results) in other.results {
            self.count((numbers[one as usize], numbers[opponent as usize]), results);
        }
    }

    /// A row for each player: most points first, then by Elo, then by name.
    pub fn table(&self) -> Vec<Standing> {
        let mut rows = vec![Standing::default(); self.numbers.len()];
        for (name, &number) in &self.numbers {
            rows[number as usize].player = name.to_string();
        }
        let mut pairings = Vec::with_capacity(self.results.len());
        for (&(one, other), &results) in &self.results {
            let (one, other) = (one as usize, other as usize);
            rows[one].add(results);
            rows[other].add(reversed(results));
            let games = results.iter().sum::<u64>() as f64;
            pairings.push(Pairing { one, other, games, points: points(results) });
        }
        rate(&mut rows, &pairings);

        let rank = |row: &Standing| (row.points, row.elo, Reverse(row.games));
        rows.sort_by(|one, other| {
            let order = rank(other).partial_cmp(&rank(one)).filter(|order| order.is_ne());
            order.unwrap_or_else(|| one.player.cmp(&other.player))
        });
        rows
    }

    /// The cross table: each opponent of each player, with the player's points and their games.
    pub fn cross(&self) -> impl Iterator<Item = (&str, &str, f64, u64)> {
        let mut names = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(name, &number)| names[number as usize] = name);
        self.results.iter().flat_map(move |(&(one, other), &results)| {
            let (one, other) = (names[one as usize], names[other as usize]);
            let games = results.iter().sum();
            [(one, other, points(results), games), (other, one, points(reversed(results)), games)]
        })
    }

    fn number(&mut self, name: CompactString) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(name).or_insert(next)
    }

    fn count(&mut self, (one, other): (u32, u32), results: [u64; 3]) {
        let results = if one < other { results } else { reversed(results) };
        let known = self.results.entry((one.min(other), one.max(other))).or_default();
        known.iter_mut().zip(results).for_each(|(known, more)| *known += more);
    }
}

impl Standing {
    fn add(&mut self, results @ [wins, draws, losses]: [u64; 3]) {
        self.games += wins + draws + losses;
        self.wins += wins;
        self.draws += draws;
        self.losses += losses;
        self.points += points(results);
    }
}

/// PGN and its like write `?` for a player who is not known.
fn name(record: &Record, colour: &str) -> Option<CompactString> {
    let tag = record.tag(colour)?;
    Some(tag.trim()).filter(|name| !matches!(*name, "" | "?")).map(Into::into)
}

fn reversed([wins, draws, losses]: [u64; 3]) -> [u64; 3] {
    [losses, draws, wins]
}

fn points([wins, draws, _]: [u64; 3]) -> f64 {
    wins as f64 + draws as f64 / 2.0
}

/// Rates each group by the games within it.
fn rate(rows: &mut [Standing], pairings: &[Pairing]) {
    let mut groups = groups(rows.len(), pairings);
    groups.retain(|group| group.len() > 1);
    groups.sort_by_cached_key(|group| {
        (Reverse(group.len()), group.iter().map(|&player| &rows[player].player).min().cloned())
    });

    // Each player's group, and the place in it.
    let mut places = vec![None; rows.len()];
    for (number, group) in groups.iter().enumerate() {
        for (place, &player) in group.iter().enumerate() {
            places[player] = Some((number, place));
        }
    }
    let mut within = vec![Vec::new(); groups.len()];
    for pairing in pairings {
        if let (Some((number, one)), Some((others, other))) =
            (places[pairing.one], places[pairing.other])
            && number == others
        {
            within[number].push(Pairing { one, other, ..*pairing });
        }
    }

    // Adding 0 turns -0 into 0.
    let to_tenths = |elo: f64| Some((10.0 * elo).round() / 10.0 + 0.0);
    for (number, (group, pairings)) in (1..).zip(groups.iter().zip(within)) {
        for (&player, (elo, margin)) in group.iter().zip(ratings(group.len(), &pairings)) {
            let row = &mut rows[player];
            (row.elo, row.margin, row.group) = (to_tenths(elo), to_tenths(margin), Some(number));
        }
    }
}
