//! Trains the guide of the threat search: `train_guide ROUNDS FILE [--resume]`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rounds, file, resume) = match &arguments[..] {
        [rounds, file] => (rounds, file, false),
        [rounds, file, flag] if flag == "--resume" => (rounds, file, true),
        _ => return Err("usage: train_guide ROUNDS FILE [--resume]".into()),
    };
    let report = |round, loss| eprintln!("round {round}: loss {loss:.4}");
    Ok(std::fs::write(file, inarow::internal::train_guide(rounds.parse()?, resume, report))?)
}
