//! Trains one of the networks from nothing, and writes its weights to FILE after each round. Or
//! fills Connect Four's opening table.

use inarow_base::platform::write_whole;
use inarow_engine::nnue::{Family, Kind, train_network};
use inarow_network::train;
use inarow_search::{exact, gravity, opening_solver, threat};

const USAGE: &str = "usage: train vct|breaker|connect4 ROUNDS FILE
       train five|six|ease ROUNDS FILE DIRECTORY THREADS
       train openings FILE";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [table, file] = &arguments[..]
        && table == "openings"
    {
        return Ok(opening_solver::solve_openings(file.as_ref())?);
    }
    let [network, rounds, file, rest @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let rounds = rounds.parse()?;
    let report = &mut |line: &str, weights: &[u8]| {
        eprintln!("{line}");
        write_whole(file.as_ref(), weights)
    };
    match (network.as_str(), rest) {
        ("vct", []) => train(threat::GuideModel, rounds, report)?,
        ("breaker", []) => train(exact::GuideModel, rounds, report)?,
        ("connect4", []) => train(gravity::GuideModel::default(), rounds, report)?,
        (name @ ("five" | "six" | "ease"), [directory, threads]) => {
            let kind = match name {
                "five" => Kind::Odds(Family::Five),
                "six" => Kind::Odds(Family::Six),
                _ => Kind::Ease,
            };
            train_network(kind, rounds, directory.as_ref(), threads.parse()?, report)?;
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
