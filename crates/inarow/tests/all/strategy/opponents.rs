//! Proofs to play by, and ways to play against them.

use crate::naive::{DIRECTIONS, along, point};
use fastrand::Rng;
use inarow::{Cell, Engine, ErrorKind, Game, Limits, Move, Outcome, Player, Position};
use inarow::{SolveOptions, Strategy, solve};
use std::collections::HashSet;

pub fn game(spec: &str, moves: &str) -> Game {
    let mut game = Game::new(spec.parse().unwrap());
    for name in moves.split_whitespace() {
        let cell = || game.position().cell(name).unwrap().into();
        game.play(if name == "pass" { Move::Pass } else { cell() }).unwrap();
    }
    game
}

pub fn proof_of(position: &Position) -> String {
    let mut options = SolveOptions::default();
    options.proof = true;
    solve(position, &options).unwrap().proof.unwrap()
}

pub fn strategy(spec: &str, moves: &str) -> Strategy {
    Strategy::read(proof_of(game(spec, moves).position()).as_bytes()).unwrap()
}

/// A proof from `game | a | b | turn | value` and lines that are separated by `; `.
pub fn written(header: &str, body: &str) -> String {
    let keys = ["game", "a", "b", "turn", "value"].iter().zip(header.split('|'));
    let header: String = keys.map(|(key, text)| format!("{key} {}\n", text.trim())).collect();
    format!("inarow-proof 3\n{header}{}\nend\n", body.replace("; ", "\n"))
}

pub fn sides(strategy: &Strategy) -> impl Iterator<Item = Player> {
    [Player::A, Player::B].into_iter().filter(|&side| strategy.plays(side))
}

/// Plays a pass unless the proof does not cover it, which only a rule beyond "k or more" excuses.
fn try_pass(strategy: &Strategy, side: Player, game: &mut Game) -> bool {
    if game.play(Move::Pass).is_err() {
        return false;
    }
    let Err(error) = strategy.covers(side, game) else { return true };
    let rules = game.position().rules().to_string();
    let may_refuse = ["standard", "renju", "caro"].iter().any(|name| rules.starts_with(name));
    assert!(may_refuse && error.kind() == ErrorKind::Unreachable, "{error}");
    game.undo();
    false
}

/// Plays the strategy's stone. The length of a win must fall, and is returned.
fn answer(strategy: &Strategy, game: &mut Game, most: u32) -> u32 {
    let length = strategy.winner().map_or(most, |_| strategy.length(game).unwrap());
    assert!((1..=most).contains(&length), "{length} stones, after a promise of {most}");
    game.play(strategy.choose(game).unwrap()).unwrap();
    length - 1
}

fn check_end(strategy: &Strategy, side: Player, game: &Game) {
    let outcome = game.position().outcome();
    let is_enough = outcome == Outcome::Draw && strategy.winner().is_none();
    assert!(outcome == Outcome::Win(side) || is_enough, "{side} got {outcome}: {game:?}");
}

/// Tries every move, foul and pass in each position that the proof leads to.
pub fn try_everything(proof: &str) {
    let strategy = Strategy::read(proof.as_bytes()).unwrap_or_else(|it| panic!("{it}\n{proof}"));
    for side in sides(&strategy) {
        let mut game = Game::from(strategy.position().clone());
        visit(&strategy, side, &mut game, u32::MAX, &mut HashSet::new());
    }
}

fn visit(
    strategy: &Strategy,
    side: Player,
    game: &mut Game,
    most: u32,
    seen: &mut HashSet<Position>,
) {
    let Some(mover) = game.position().turn() else { return check_end(strategy, side, game) };
    if mover == side {
        let most = answer(strategy, game, most);
        visit(strategy, side, game, most, seen);
        game.undo();
    } else if seen.insert(game.position().clone()) {
        let position = game.position();
        for cell in position.legal_moves().chain(position.forbidden()).collect::<Vec<_>>() {
            game.play(cell).unwrap();
            visit(strategy, side, game, most, seen);
            game.undo();
        }
        if try_pass(strategy, side, game) {
            visit(strategy, side, game, most, seen);
            game.undo();
        }
    }
}

#[derive(Clone, Copy)]
pub enum Opponent {
    /// It also passes.
    Random,
    /// It goes for the fullest lines: its own against a draw, and the strategy's against a win. That
    /// finds a gap in a pairing far sooner than good play does.
    Greedy,
    Engine(u8),
}

/// Plays one game to its end, which must be as promised.
pub fn play_out(strategy: &Strategy, side: Player, opponent: Opponent, rng: &mut Rng) {
    let mut game = Game::from(strategy.position().clone());
    let mut most = u32::MAX;
    while let Some(mover) = game.position().turn() {
        let cell = match opponent {
            _ if mover == side => {
                most = answer(strategy, &mut game, most);
                continue;
            }
            Opponent::Random if rng.u8(..8) == 0 && try_pass(strategy, side, &mut game) => continue,
            Opponent::Random => rng.choice(game.position().legal_moves().collect::<Vec<_>>()),
            Opponent::Greedy => greedy(game.position(), strategy.winner().unwrap_or(mover), rng),
            Opponent::Engine(level) => {
                let mut limits = Limits::default();
                (limits.nodes, limits.memory_mib) = (Some(1000), 1);
                Engine::new(level, rng.u64(..)).choose(game.position(), &limits).unwrap()
            }
        };
        game.play(cell.unwrap()).unwrap();
    }
    check_end(strategy, side, &game);
}

/// The best of some moves, by the stones of `player` in a line through each that is still open.
fn greedy(position: &Position, player: Player, rng: &mut Rng) -> Option<Cell> {
    let (rules, k) = (position.rules(), position.rules().k() as i32);
    let stones = |first, direction| {
        (0..k).try_fold(0, |stones, steps| {
            let (row, col) = along(first, direction, steps);
            let cell = Cell::new(row.try_into().ok()?, col.try_into().ok()?);
            let owner = rules.contains(cell).then(|| position.get(cell))?;
            (owner != Some(player.other())).then_some(stones + u32::from(owner.is_some()))
        })
    };
    let mut cells: Vec<Cell> = position.legal_moves().collect();
    rng.shuffle(&mut cells);
    cells.into_iter().max_by_key(|&cell| {
        let lines = DIRECTIONS.into_iter().flat_map(|direction| {
            (0..k).filter_map(move |back| stones(along(point(cell), direction, -back), direction))
        });
        lines.max()
    })
}
