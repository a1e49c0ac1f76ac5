//! The files that the user has opened. They stay in memory, so that a step in them is quick.

use crate::line;
use crate::reading::Reading;
use crate::request::{MOST_TIME, Refusal, Request};
use crate::words::advice;
use anyhow::{Context, bail, ensure};
use inarow::{Error, ErrorKind, Input, Notice, NoticeKind, Outcome, ReadOptions, Reader, Record};
use inarow::{Format, Game, Player, Strategy};
use serde::Deserialize;
use serde_json::{Value, json};
use siphasher::sip128::SipHasher13;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MOST_GAMES: usize = 500_000;
const MOST_MOVES: usize = 30_000_000;
const MOST_UNPACKED_MIB: u32 = 128;
/// Half of it holds the steps of a proof, which for Gomoku take 110 MiB.
const PROOF_MIB: usize = 512;
/// The archives of so many pages are kept.
const MOST_ARCHIVES: usize = 2;
/// As many as the page has room for.
const MOST_NOTICES: usize = 5;

pub struct Archive {
    id: String,
    pub reading: Reading,
    pub games: Vec<Entry>,
    /// If the file is a proof. Its position is then the one game.
    pub strategy: Option<Strategy>,
}

pub struct Entry {
    pub record: Record,
    /// As `judge` has it.
    pub outcome: Result<Outcome, Error>,
}

impl Entry {
    /// Its tree as SGF, also if that is cut off or has an illegal move.
    pub fn sgf(&self) -> anyhow::Result<Vec<u8>> {
        line::sgf_of(&self.record).or_else(|_| {
            let mut mended = self.record.clone();
            mended.set_tree(self.record.tree()?);
            line::sgf_of(&mended)
        })
    }

    /// Whether its file has more of it than could be read.
    pub fn is_damaged(&self) -> bool {
        let is_loss = |error: &Error| matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Limit);
        self.outcome.as_ref().is_err_and(|error| is_loss(error) || self.record.tree().is_err())
    }
}

/// The body starts with a line that lists these, and goes on with their bytes.
#[derive(Deserialize)]
struct Upload {
    name: String,
    size: usize,
}

fn kept() -> MutexGuard<'static, VecDeque<Arc<Archive>>> {
    static ARCHIVES: Mutex<VecDeque<Arc<Archive>>> = Mutex::new(VecDeque::new());
    ARCHIVES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Archive {
    pub fn named_by(request: &Request) -> anyhow::Result<Arc<Archive>> {
        let is_named = |archive: &&Arc<Archive>| request.query.get("archive") == Some(&archive.id);
        Ok(kept().iter().find(is_named).cloned().ok_or(Refusal::Gone)?)
    }
}

fn inputs(body: &[u8]) -> anyhow::Result<Vec<Input>> {
    let list = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut rest = body.get(list.len() + 1..).unwrap_or_default();
    let file = |Upload { name, size }| {
        let bytes = rest.split_off(..size).context("a file is cut off")?.into();
        Ok(Input::File { name, bytes })
    };
    serde_json::from_slice::<Vec<Upload>>(list)?.into_iter().map(file).collect()
}

/// The same files, read in the same way, have the same id wherever they are opened.
fn id_of(request: &Request) -> String {
    let (low, high) = SipHasher13::new().hash(json!(request.query).to_string().as_bytes()).as_u64();
    format!("{:032x}", SipHasher13::new_with_keys(low, high).hash(&request.body).as_u128())
}

pub fn open(request: &Request) -> anyhow::Result<Value> {
    let inputs = inputs(&request.body)?;
    if let Some(Input::File { name, bytes }) = inputs.iter().find(|input| is_proof(input)) {
        ensure!(inputs.len() == 1, "{name} is a proof, which must be opened alone");
        return open_proof(request, name, bytes)
            .with_context(|| format!("{name} is no proof that can be used"));
    }

    let mut options = ReadOptions::default();
    (options.game, options.encoding) = (request.parameter("game")?, request.parameter("encoding")?);
    options.max_unpacked_mib = Some(MOST_UNPACKED_MIB);
    let board = request.parameter("board")?.unwrap_or_default();
    let is_pasted = request.parameter("pasted")?.unwrap_or(false);
    let reading = Reading::of(&inputs, options, board, is_pasted)?;

    let mut reader = Reader::new(inputs, reading.options);
    let (mut games, mut moves, mut notices) = (Vec::new(), 0, Vec::new());
    let mut is_cut = false;
    for record in reader.by_ref() {
        is_cut = games.len() == MOST_GAMES || moves > MOST_MOVES || request.watch.is_stopped();
        if is_cut {
            notices.push(format!("Only the first {} games are open.", games.len()));
            break;
        }
        let record = record?;
        moves += record.moves().len();
        games.push(Entry { outcome: record.position().map(|last| last.outcome()), record });
    }

    let told = reader.take_notices().into_iter().filter(|it| it.kind != NoticeKind::Variations);
    notices.extend(told.take(MOST_NOTICES).map(|notice| sentence(&notice)));
    if games.is_empty() {
        bail!("{}", notices.pop().unwrap_or("no game was found in it".into()));
    } else if let Some(first) =
        games.iter().map(illegibility).reduce(|first, it| it.and(first)).flatten()
    {
        bail!("{} is no record that can be read: {first}", games[0].record.source());
    } else if reader.skipped() > 0 {
        notices.push(format!("Files that hold no games: {}.", reader.skipped()));
    }

    let id = id_of(request);
    let reply = json!({ "id": id, "games": games.len(), "isCut": is_cut, "notices": notices });
    keep(Archive { id, reading, games, strategy: None });
    Ok(reply)
}

fn is_proof(input: &Input) -> bool {
    matches!(input, Input::File { bytes, .. } if Strategy::recognises(&bytes[..]))
}

fn open_proof(request: &Request, name: &str, bytes: &[u8]) -> anyhow::Result<Value> {
    let mut limits = request.limits(MOST_TIME);
    limits.memory_mib = PROOF_MIB;
    let strategy = Strategy::read_with(bytes, &limits)?;

    let sides: Vec<Player> =
        [Player::A, Player::B].into_iter().filter(|&it| strategy.plays(it)).collect();
    let proof = json!({ "winner": strategy.winner(), "sides": sides, "isVerified": strategy.is_verified() });
    let id = id_of(request);
    let reply = json!({ "id": id, "games": 1, "notices": [], "proof": proof });

    // Read back, the position has the file's name.
    let (start, mut text) = (strategy.position(), Vec::new());
    Record::from(&Game::from(start.clone())).write(Format::Json, &mut text)?;
    let input = Input::File { name: name.into(), bytes: text };
    let record =
        Reader::new(vec![input], ReadOptions::default()).next().context("it has no position")??;
    let entry = Entry { record, outcome: Ok(start.outcome()) };
    keep(Archive { id, reading: Reading::stated(), games: vec![entry], strategy: Some(strategy) });
    Ok(reply)
}

fn keep(archive: Archive) {
    let mut kept = kept();
    kept.retain(|other| other.id != archive.id);
    kept.push_front(Arc::new(archive));
    kept.truncate(MOST_ARCHIVES);
}

/// Why not even the first move of a game can be read, if it cannot.
fn illegibility(Entry { record, outcome }: &Entry) -> Option<&Error> {
    let is_legible = !record.moves().is_empty() || record.has_variations();
    outcome.as_ref().err().filter(|error| !is_legible && error.kind() == ErrorKind::Syntax)
}

fn sentence(Notice { source, line, message, hint, .. }: &Notice) -> String {
    format!("{source}, line {line}: {message}{}.", advice(*hint))
}
