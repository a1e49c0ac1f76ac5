//! Trains one of the two networks from nothing: `train guide|engine ROUNDS FILE`.

use inarow_engine::five::train::train as train_engine;
use inarow_search::threat::train_guide;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let report = |round, loss| eprintln!("round {round}: loss {loss:.4}");
    let (weights, file) = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["guide", rounds, file] => (train_guide(rounds.parse()?, report), *file),
        ["engine", rounds, file] => (train_engine(rounds.parse()?, report), *file),
        _ => return Err("usage: train guide|engine ROUNDS FILE".into()),
    };
    Ok(std::fs::write(file, weights)?)
}
