//! Compares each tenth of the range of the engine's chances with the points that it then scores
//! against itself.

use inarow::{Engine, Game, Limits, Outcome, Player, Rules, random_opening};
use inarow_base::budget::Budget;
use inarow_engine::{EngineExt, EstimateOptions};
use std::error::Error;

const USAGE: &str = "usage: calibrate GAMES COUNT NODES SEED, with spaces between the GAMES";
/// A game that has this many stones is a draw.
const MOST_STONES: u64 = 150;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [games, count, nodes, seed] = &arguments[..] else { return Err(USAGE.into()) };
    let games: Vec<Rules> = games.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;

    let mut tenths: [Vec<(f64, f64)>; 10] = Default::default();
    for (seed, rules) in (seed.parse()?..).zip(games.into_iter().cycle()).take(count.parse()?) {
        let mut game = random_opening(rules, seed)?;
        for (mover, chance) in play_out(&mut game, nodes.parse()?)? {
            let points = match game.position().outcome() {
                Outcome::Win(winner) => f64::from(winner == mover),
                _ => 0.5,
            };
            tenths[((chance * 10.0) as usize).min(9)].push((chance, points));
        }
    }

    println!("positions  expected  scored");
    for tenth in tenths {
        let count = tenth.len();
        let expected = tenth.iter().map(|(chance, _)| chance).sum::<f64>() / count as f64;
        let scored = tenth.iter().map(|(_, points)| points).sum::<f64>() / count as f64;
        println!("{count:9}  {expected:8.3}  {scored:6.3}");
    }
    Ok(())
}

/// Returns the mover and the chance of each move.
fn play_out(game: &mut Game, nodes: u64) -> Result<Vec<(Player, f64)>, inarow::Error> {
    let (mut engine, options) = (Engine::new(Engine::FULL_STRENGTH, 0), EstimateOptions::default());
    let mut claims = Vec::new();
    while let Some(mover) = game.position().turn()
        && game.position().stones() < MOST_STONES
    {
        let budget = Budget::new(&Limits::default()).with_nodes(nodes);
        let line =
            engine.estimate(game.position(), &options, &budget, |_| {})?.lines.swap_remove(0);
        claims.push((mover, line.chance));
        game.play(line.cell)?;
    }
    Ok(claims)
}
