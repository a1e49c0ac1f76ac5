//! The steps of a review, and how they share its budget.

use super::findings::Review;
use super::history::History;
use super::opened::Opened;
use super::opinions::Opinions;
use super::reviewer::Reviewer;
use inarow_base::budget::Budget;
use inarow_base::limits::LimitsExt;
use inarow_game::{Error, Game, Position};
use inarow_records::ProtocolGame;
use inarow_search::solver::is_solvable;
use inarow_search::{Limits, check_size};
use std::time::Duration;

/// The budget of a game: this much, or so much for each move if that is more.
const GAME_TIME: Duration = Duration::from_millis(4500);
const MOVE_TIME: Duration = Duration::from_millis(35);
/// Where most positions can be solved, that is worth waiting for.
const SOLVABLE_GAME_TIME: Duration = Duration::from_secs(10);

/// How much of the game's budget is gone, in percent, when each stage has to end. One that has
/// nothing left to do leaves its time to the next, and many games need no last checks.
const GLANCES_END: u32 = 9;
const QUICK_PROOFS_END: u32 = 16;
const LOOKS_END: u32 = 28;
const CHECKS_END: u32 = 47;
const LAST_CHECKS_END: u32 = 97;

/// Finds the mistakes and the doubtful moves of a game on a board up to 32×32.
///
/// `limits.time` and `limits.nodes` are for each question about a move. Without either, the game
/// has one budget, which goes where it turned: at most 4.5 s, or 10 s under gravity or on a board of at
/// most 64 cells, or 35 ms a move if that is more.
///
/// ```
/// use inarow::{Game, Limits, Rules, review};
///
/// let mut game = Game::new(Rules::default());
/// game.play((1, 1))?;
/// game.play((0, 1))?;
/// let mistake = &review(&game, &Limits::default())?.mistakes[0];
/// assert_eq!((mistake.ply, mistake.better.len()), (2, 4));
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn review(game: &Game, limits: &Limits) -> Result<Review, Error> {
    review_protocol_game(&game.clone().into(), limits)
}

/// Like [`review`], but it judges people: the stones of the [opening](Review::opening) are no
/// mistakes of the side that has their colour.
pub fn review_protocol_game(game: &ProtocolGame, limits: &Limits) -> Result<Review, Error> {
    let (opening, unjudged, game) = (Opened::of(game), game.opening_length(), game.game());
    let rules = game.position().rules();
    check_size(&rules)?;
    let least = if is_solvable(&Position::new(rules)) { SOLVABLE_GAME_TIME } else { GAME_TIME };
    let mut for_game = limits.clone();
    for_game.time = (!limits.has_end()).then(|| least.max(MOVE_TIME * game.moves().len() as u32));
    for_game.nodes = None;
    // The engine's table and the solver's are there at once.
    let mut budget = Budget::new(&for_game);
    budget.bytes /= 2;

    let history = History::of(game, unjudged, budget.bytes);
    let mut reviewer = Reviewer { opinions: Opinions::new(&history), history, limits };

    // Step 1. A glance at the large positions shows where wins are likely.
    reviewer.glance(false, &budget.until(GLANCES_END));
    // Step 2. The proofs that come quickly, and a glance at the small positions that remain.
    let stage = budget.until(QUICK_PROOFS_END);
    while reviewer.ask(reviewer.quick_questions(false), &stage) {}
    reviewer.glance(true, &budget.until(LOOKS_END));
    // Step 3. Closer looks at the moves that seem to have cost most.
    reviewer.look_at_costly_moves(&budget.until(LOOKS_END));
    // Step 4. The better moves are checked, and the win is traced back.
    reviewer.check(&budget.until(CHECKS_END), false);
    // Step 5. Those of the mistakes are checked further, and the small positions are solved.
    reviewer.check(&budget.until(LAST_CHECKS_END), true);
    // Step 6. The verdicts.
    Ok(Review { opening, ..reviewer.conclude(&budget) })
}
