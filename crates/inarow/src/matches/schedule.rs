//! Who plays whom and when, several games at once.

use super::entrant::Entrant;
use super::game::Referee;
use super::openings::{Openings, random_opening};
use super::options::MatchOptions;
use super::score::Score;
use inarow_base::limits::Watch;
use inarow_base::platform::threads::{self, lock};
use inarow_game::prelude::*;
use inarow_game::{Error, Game, Outcome, Player, Rules};
use inarow_records::{ProtocolGame, Record, RecordEdit};
use inarow_search::check_size;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

const USUAL_GAMES: u64 = 10;
const MOST_THREADS: usize = 256;
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Lets each pair of `entrants` play, with colours swapped on each opening. `report` gets each game
/// as it ends, and the [`Score`] so far of the first entrant against the second.
///
/// A program that crashes, is late or makes an illegal move loses that game. The record's tag
/// `termination` then names the cause, and `info` tells it. A program that cannot be started is an error.
///
/// ```
/// use inarow::{MatchOptions, Standings, play_match};
///
/// let entrants = ["level:5".parse()?, "level:1".parse()?];
/// let mut standings = Standings::default();
/// play_match(&entrants, &MatchOptions::default(), |record, _| _ = standings.add(&record))?;
/// let best = &standings.table()[0];
/// assert_eq!((&best.player[..], best.games, best.losses), ("level:5", 10, 0));
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn play_match(
    entrants: &[Entrant],
    options: &MatchOptions,
    report: impl FnMut(Record, &Score) + Send,
) -> Result<Score, Error> {
    check(entrants, options)?;
    let entrants = named_apart(entrants);
    let outer = options.watch.clone();
    let watch = Watch::with_check(move || outer.as_ref().is_some_and(|it| it.is_stopped()));
    let watch = Arc::new(watch);

    let fixtures = Mutex::new(fixtures(entrants.len(), options));
    let score = Score { sprt: options.sprt, ..Score::default() };
    let scorer =
        Mutex::new(Scorer { first: &entrants[0].name, score, unpaired: HashMap::new(), report });
    let work = || {
        let next = || lock(&fixtures).next().filter(|_| !watch.is_stopped());
        while let Some(fixture) = next() {
            let opening =
                fixture.opening.get_or_init(|| opening(&entrants, options, fixture.round));
            let entrants = seated(fixture.sides.map(|side| &entrants[side]));
            let referee = Referee { entrants, options, watch: &watch, seed: fixture.seed };
            let played = opening.clone().and_then(|opening| referee.play(opening));
            if let Some(record) = played.inspect_err(|_| watch.stop())?
                && lock(&scorer).add(&fixture, record).passed().is_some()
            {
                watch.stop();
            }
        }
        Ok(())
    };
    let ended = threads::with_stack(options.threads.clamp(1, MOST_THREADS), STACK_BYTES, work);
    ended.into_iter().collect::<Result<(), Error>>()?;
    Ok(lock(&scorer).score)
}

fn check(entrants: &[Entrant], options: &MatchOptions) -> Result<(), Error> {
    let require = |holds: bool, what| if holds { Ok(()) } else { Err(Error::limit(what)) };
    require(entrants.len() >= 2, "a match needs two engines or more")?;
    require(entrants.iter().all(|it| !it.name.trim().is_empty()), "an engine's name is empty")?;
    if let Some([low, high]) = options.sprt {
        require(entrants.len() == 2, "the sequential test compares two engines")?;
        let is_sound = -1000.0 <= low && low < high && high <= 1000.0;
        require(is_sound, "the sequential test needs a lower and a higher Elo, within ±1000")?;
    }
    if options.protocol.is_some() {
        require(
            entrants.iter().all(|it| it.strategy().is_none()),
            "a proof plays no opening protocol",
        )?;
        let is_random = matches!(options.openings, Openings::Random(_));
        require(!is_random, "random openings would break the opening protocol")?;
    }
    match &options.openings {
        Openings::Empty(rules) | Openings::Random(rules) => check_size(rules),
        Openings::Book(games) => {
            require(!games.is_empty(), "there are no openings")?;
            (1..).zip(games).try_for_each(|(number, game)| {
                let is_open = game.position().turn().is_some();
                require(is_open, "the game is over")
                    .and(check_size(&game.position().rules()))
                    .and(under_protocol(game.clone(), options).map(drop))
                    .map_err(|error| error.within(format_args!("opening {number}")))
            })
        }
    }
}

/// Standings go by name, so a name that comes again gets a number.
fn named_apart(entrants: &[Entrant]) -> Vec<Entrant> {
    let (mut entrants, mut taken) = (entrants.to_vec(), HashSet::new());
    for entrant in &mut entrants {
        // This much of it survives SGF.
        let name = entrant.name.split_whitespace().collect::<Vec<_>>().join(" ");
        let numbered = (2..).map(|number| format!("{name} #{number}"));
        let mut names = std::iter::once(name.clone()).chain(numbered);
        entrant.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
    entrants
}

/// A game to be played.
struct Fixture {
    /// The opening's number, from 0.
    round: u64,
    /// The entrants in the first and the second seat.
    sides: [usize; 2],
    /// All games of the round share it, and the first to start works it out.
    opening: Arc<OnceLock<Result<ProtocolGame, Error>>>,
    seed: u64,
}

/// Round by round, so that a match that is stopped is still about even.
fn fixtures(entrants: usize, options: &MatchOptions) -> impl Iterator<Item = Fixture> + use<> {
    let games = options.games.unwrap_or(match &options.openings {
        Openings::Book(games) => 2 * games.len() as u64,
        _ if options.sprt.is_some() => u64::MAX,
        _ => USUAL_GAMES,
    });
    let sides = move |round: u64| {
        let pairs = (1..entrants).flat_map(|other| (0..other).map(move |one| [one, other]));
        let count = (games - 2 * round).min(2) as usize;
        pairs.flat_map(move |[one, other]| [[one, other], [other, one]].into_iter().take(count))
    };
    let rounds = (0..games.div_ceil(2)).flat_map(move |round| {
        let opening = Arc::new(OnceLock::new());
        sides(round).map(move |sides| (round, sides, Arc::clone(&opening)))
    });
    let mut random = fastrand::Rng::with_seed(options.seed);
    rounds.map(move |(round, sides, opening)| Fixture {
        round,
        sides,
        opening,
        seed: random.u64(..),
    })
}

/// A proof has only a side that it plays.
fn seated([first, second]: [&Entrant; 2]) -> [&Entrant; 2] {
    let plays = |entrant: &Entrant, side| entrant.strategy().is_none_or(|it| it.plays(side));
    if plays(first, Player::A) && plays(second, Player::B) {
        [first, second]
    } else {
        [second, first]
    }
}

fn opening(
    entrants: &[Entrant],
    options: &MatchOptions,
    round: u64,
) -> Result<ProtocolGame, Error> {
    let game = match &options.openings {
        Openings::Empty(rules) => {
            let proven = entrants.iter().find_map(Entrant::strategy).map(|it| it.position());
            let start = proven.filter(|it| [it.rules(), Rules::default()].contains(rules));
            start.map_or(Game::new(*rules), |position| position.clone().into())
        }
        // Seeds that are near each other must not share their openings.
        Openings::Random(rules) => random_opening(*rules, options.seed.rotate_left(32) ^ round)?,
        Openings::Book(games) => games[(round % games.len() as u64) as usize].clone(),
    };
    under_protocol(game, options)
}

fn under_protocol(game: Game, options: &MatchOptions) -> Result<ProtocolGame, Error> {
    match options.protocol {
        Some(protocol) => ProtocolGame::resume(game, protocol, ""),
        None => Ok(game.into()),
    }
}

struct Scorer<'a, Report> {
    /// The name of the first entrant.
    first: &'a str,
    score: Score,
    /// For each round of which one game has ended, the first entrant's half points in it.
    unpaired: HashMap<u64, usize>,
    report: Report,
}

impl<Report: FnMut(Record, &Score)> Scorer<'_, Report> {
    fn add(&mut self, fixture: &Fixture, mut record: Record) -> Score {
        // A test that has ended stays so.
        if matches!(fixture.sides, [0, 1] | [1, 0]) && self.score.passed().is_none() {
            let is_black = record.tag("black").is_some_and(|name| name == self.first);
            let halves = match record.recorded() {
                Some(Outcome::Win(winner)) => 2 * usize::from(is_black == (winner == Player::A)),
                _ => 1,
            };
            match self.unpaired.remove(&fixture.round) {
                Some(earlier) => self.score.pairs[earlier + halves] += 1,
                None => _ = self.unpaired.insert(fixture.round, halves),
            }
        }
        record.set_tag("round", &(fixture.round + 1).to_string());
        (self.report)(record, &self.score);
        self.score
    }
}
