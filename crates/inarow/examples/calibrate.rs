//! Compares each tenth of the range of the engine's chances with the points that it then scores
//! against itself, and each tenth of its chances of a draw with the draws.

use inarow::{Engine, Game, Limits, Outcome, Player, Rules, random_opening};
use inarow_base::budget::Budget;
use inarow_engine::{EngineExt, EstimateOptions, draw_chance};
use std::error::Error;

const USAGE: &str = "usage: calibrate GAMES COUNT NODES SEED, with spaces between the GAMES";
/// A game that has this many stones is a draw.
const MOST_STONES: u64 = 150;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [games, count, nodes, seed] = &arguments[..] else { return Err(USAGE.into()) };
    let games: Vec<Rules> = games.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;

    let [mut of_points, mut of_draws]: [Tenths; 2] = Default::default();
    for (seed, rules) in (seed.parse()?..).zip(games.into_iter().cycle()).take(count.parse()?) {
        let mut game = random_opening(rules, seed)?;
        for Claim { mover, chance, draw } in play_out(&mut game, nodes.parse()?)? {
            let points = match game.position().outcome() {
                Outcome::Win(winner) => f64::from(winner == mover),
                _ => 0.5,
            };
            of_points.add(chance, points);
            draw.inspect(|&draw| of_draws.add(draw, f64::from(points == 0.5)));
        }
    }
    of_points.print("scored");
    of_draws.print("drawn");
    Ok(())
}

/// What was expected, and what came of it.
#[derive(Default)]
struct Tenths([Vec<(f64, f64)>; 10]);

impl Tenths {
    fn add(&mut self, expected: f64, outcome: f64) {
        self.0[((expected * 10.0) as usize).min(9)].push((expected, outcome));
    }

    fn print(&self, title: &str) {
        println!("positions  expected  {title:>6}");
        for tenth in self.0.iter().filter(|tenth| !tenth.is_empty()) {
            let count = tenth.len();
            let expected = tenth.iter().map(|(chance, _)| chance).sum::<f64>() / count as f64;
            let outcome = tenth.iter().map(|(_, outcome)| outcome).sum::<f64>() / count as f64;
            println!("{count:9}  {expected:8.3}  {outcome:6.3}");
        }
    }
}

struct Claim {
    mover: Player,
    chance: f64,
    draw: Option<f64>,
}

/// Returns the claim at each move.
fn play_out(game: &mut Game, nodes: u64) -> Result<Vec<Claim>, inarow::Error> {
    let (mut engine, options) = (Engine::new(Engine::FULL_STRENGTH, 0), EstimateOptions::default());
    let mut claims = Vec::new();
    while let Some(mover) = game.position().turn()
        && game.position().stones() < MOST_STONES
    {
        let budget = Budget::new(&Limits::default()).with_nodes(nodes);
        let line =
            engine.estimate(game.position(), &options, &budget, |_| {})?.lines.swap_remove(0);
        let draw = draw_chance(game.position(), &line.variation, line.chance);
        claims.push(Claim { mover, chance: line.chance, draw });
        game.play(line.cell)?;
    }
    Ok(claims)
}
