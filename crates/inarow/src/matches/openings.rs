//! Where the games of a match start.

use fastrand::Rng;
use inarow_base::budget::Budget;
use inarow_base::limits::Limits;
use inarow_base::portable;
use inarow_engine::{Engine, EngineExt, EstimateOptions};
use inarow_game::{Cell, Error, Game, Rules};
use inarow_search::check_size;

/// A short search weeds out most openings, and a longer one the rest.
const NODES: [u64; 2] = [100, 3000];
/// How far from a half the chance of the side to move may be.
const IMBALANCE: f64 = 0.2;
/// Some games have no even openings.
const MOST_TRIES: usize = 200;
/// The stones lie in a square of this side.
const SIDE: u32 = 7;

/// Where the games of a match start. Each pair of engines plays an opening twice, once with each colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Openings {
    /// The empty board, or if a proof plays, the position that it proves. The default rules then
    /// stand for those of the proof.
    Empty(Rules),
    /// A new [`random_opening`] each time.
    Random(Rules),
    /// These games in turn, each under its own rules.
    Book(Vec<Game>),
}

/// Three to seven random stones, or on a small board fewer, that a short search takes for even. If
/// it finds no such opening, it gives an uneven one. The same `seed` gives the same opening.
pub fn random_opening(rules: Rules, seed: u64) -> Result<Game, Error> {
    check_size(&rules)?;
    let mut random = Rng::with_seed(seed);
    let mut opening = Game::new(rules);
    for _ in 0..MOST_TRIES {
        if let Some(game) = scatter(rules, &mut random) {
            opening = game;
            if is_even(&opening)? {
                break;
            }
        }
    }
    Ok(opening)
}

/// Whole turns of random stones near each other, unless they end the game.
fn scatter(rules: Rules, random: &mut Rng) -> Option<Game> {
    let top = random.u32(0..=rules.rows().saturating_sub(SIDE));
    let left = random.u32(0..=rules.cols().saturating_sub(SIDE));
    let is_near = |cell: &Cell| {
        (left..left + SIDE).contains(&cell.col)
            && (rules.has_gravity() || (top..top + SIDE).contains(&cell.row))
    };
    let stones = random.u64((rules.area() / 9).min(3)..=(rules.area() / 6).min(7));

    let mut game = Game::new(rules);
    while game.position().stones() < stones {
        for _ in 0..game.position().stones_left().max(1) {
            let cells: Vec<Cell> = game.position().legal_moves().filter(is_near).collect();
            game.play(*portable::choice(random, &cells)?).ok()?;
        }
    }
    game.position().turn().map(|_| game)
}

fn is_even(game: &Game) -> Result<bool, Error> {
    let mut engine = Engine::new(Engine::FULL_STRENGTH, 0);
    for nodes in NODES {
        let budget = Budget::new(&Limits::default()).with_nodes(nodes);
        let estimate =
            engine.estimate(game.position(), &EstimateOptions::default(), &budget, |_| {})?;
        if estimate.lines.first().is_none_or(|line| (line.chance - 0.5).abs() > IMBALANCE) {
            return Ok(false);
        }
    }
    Ok(true)
}
