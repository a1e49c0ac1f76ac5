//! Does one job of `bench/suites/interfaces.py` through the library. That file has the protocol.

use anyhow::{Context, Result, bail};
use cpu_time::ProcessTime;
use inarow::scan::{self, Page, Place, Sink};
use inarow::{
    AnalyseOptions, Engine, Exploration, Explorer, Format, Game, Limits, Player, Position,
    ReadOptions, Reader, Record, Rules, SolveOptions, Solver,
};
use serde::Deserialize;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

#[derive(Deserialize)]
struct Job {
    feature: String,
    game: Rules,
    path: PathBuf,
    effort: u64,
    rounds: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    moves: Vec<(u32, u32)>,
    board: Vec<String>,
}

type Answers = Result<Vec<String>>;

fn main() -> Result<()> {
    let job: Job = serde_json::from_str(&std::env::args().nth(1).context("give a job")?)?;
    let inputs: Vec<Input> = match job.path.extension() {
        Some(ending) if ending == "jsonl" => {
            let text = fs::read_to_string(&job.path)?;
            text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?
        }
        _ => Vec::new(),
    };
    let (mut seconds, mut answers) = (f64::INFINITY, Vec::new());
    for _ in 0..job.rounds {
        let start = ProcessTime::now();
        answers = job.run(&inputs)?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    println!("{}", serde_json::json!({ "seconds": seconds, "answers": answers }));
    Ok(())
}

impl Job {
    fn run(&self, inputs: &[Input]) -> Answers {
        let mut limits = Limits::default();
        limits.nodes = Some(self.effort);
        let each = |call: &dyn Fn(&Input) -> Result<String>| inputs.iter().map(call).collect();
        match &self.feature[..] {
            "judge" => each(&|input| Ok(self.position(input)?.outcome().as_str().into())),
            "finish" => each(&|input| {
                let rows: Vec<&str> = input.board.iter().map(String::as_str).collect();
                let found = inarow::finish(self.game, &rows, Player::B, self.effort)?;
                Ok(if found.is_some() { "YES" } else { "NO" }.into())
            }),
            "play" => each(&|input| self.play(input)),
            "solve" => self.solve(inputs),
            "analyse" => each(&|input| {
                let mut options = AnalyseOptions::default();
                options.limits = limits.clone();
                Ok(inarow::analyse(&self.position(input)?, &options)?.nodes.to_string())
            }),
            "engine" => each(&|input| {
                let cell = Engine::new(5, 0).choose(&self.position(input)?, &limits)?;
                Ok(self.game.name(cell.context("the game is over")?))
            }),
            "review" => each(&|input| {
                let mut game = Game::new(self.game);
                input.moves.iter().try_for_each(|&cell| game.play(cell))?;
                Ok(inarow::review(&game, &limits)?.mistakes.len().to_string())
            }),
            "count" => each(&|input| {
                let counts = inarow::count(&self.position(input)?, self.effort as usize, 1024)?;
                Ok(counts.last().context("no depth")?.sequences.to_string())
            }),
            "verify" => Ok(vec![inarow::verify(File::open(&self.path)?)?.value.to_string()]),
            "read" => self.read(),
            "explore" => self.explore(),
            "convert" => self.convert(),
            other => bail!("no feature {other}"),
        }
    }

    fn position(&self, input: &Input) -> Result<Position> {
        let mut position = Position::new(self.game);
        input.moves.iter().try_for_each(|&cell| position.play(cell))?;
        Ok(position)
    }

    fn play(&self, input: &Input) -> Result<String> {
        let mut game = Game::new(self.game);
        for &cell in &input.moves {
            std::hint::black_box(Vec::from_iter(game.position().legal_moves()));
            game.play(cell)?;
        }
        Ok(game.position().outcome().as_str().into())
    }

    fn solve(&self, inputs: &[Input]) -> Answers {
        let (mut solver, mut options) = (Solver::default(), SolveOptions::default());
        options.distance = true;
        let score = |input| {
            let score = solver.solve(&self.position(input)?, &options)?.score;
            Ok(score.context("no score")?.to_string())
        };
        inputs.iter().map(score).collect()
    }

    fn reader(&self) -> Reader {
        let mut options = ReadOptions::default();
        options.game = Some(self.game);
        Reader::open(&self.path, options)
    }

    fn read(&self) -> Answers {
        let mut results = Results(Vec::new());
        self.reader().run(1, &Judge, &mut results)?;
        Ok(results.0)
    }

    fn explore(&self) -> Answers {
        let (explorer, mut matches) = (Explorer::new(&Position::new(self.game)), Vec::new());
        for record in self.reader() {
            let record = record?;
            matches.extend(explorer.find(&record, record.position()?.outcome()));
        }
        Ok(vec![Exploration::from_iter(matches).results.games.to_string()])
    }

    fn convert(&self) -> Answers {
        let mut out = BufWriter::new(File::create(self.path.with_extension("sgf"))?);
        let (mut written, mut text) = (0, Vec::new());
        for record in self.reader() {
            text.clear();
            record?.write(Format::Sgf, &mut text)?;
            out.write_all(&text)?;
            written += 1;
        }
        out.flush()?;
        Ok(vec![written.to_string()])
    }
}

struct Judge;

impl scan::Job for Judge {
    type Tally = ();
    type Note = ();

    fn visit(&self, record: &Record, page: &mut Page<()>, (): &mut ()) {
        page.line(record.judge().map_or("Invalid", |position| position.outcome().as_str()));
    }

    fn merge((): &mut (), (): ()) {}
}

struct Results(Vec<String>);

impl Sink<()> for Results {
    fn write(&mut self, output: &[u8], _: Vec<(Place, ())>) -> io::Result<()> {
        self.0.extend(String::from_utf8_lossy(output).lines().map(String::from));
        Ok(())
    }

    fn unreadable(&mut self, error: io::Error) {
        self.0.push(error.to_string());
    }
}
