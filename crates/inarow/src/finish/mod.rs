//! The two-marks problem: can one player complete a line with so many more stones?

mod answers;
mod board;
mod large;

pub use answers::{Answers, Verdict};
pub use board::Finisher;

use inarow_game::{Error, Player, Rules};
use inarow_records::formats::diagram;

/// Puts exactly `stones` more marks of `player` on a diagram so that the player has a line.
///
/// The board need not be reachable. Returns the first such board, comparing the chosen cells in
/// row-major order, or `None` if there is none. The rule must be "k or more".
///
/// ```
/// use inarow::{Player, Rules, finish};
///
/// let board = finish(Rules::default(), &["...", "OO.", "..."], Player::B, 2)?;
/// assert_eq!(board.unwrap(), ["O..", "OOO", "..."]);
/// assert_eq!(finish(Rules::default(), &["X.X", ".X.", "..."], Player::B, 2)?, None);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn finish(
    rules: Rules,
    rows: &[&str],
    player: Player,
    stones: u64,
) -> Result<Option<Vec<String>>, Error> {
    let finisher = Finisher::new(rules, player, stones)?;
    let mut board = diagram::from_rows(&rules, rows.iter().map(|row| row.as_bytes()))?;
    let found = finisher.complete(&mut board);
    let rows =
        board.chunks(rules.cols() as usize).map(|row| String::from_utf8_lossy(row).into_owned());
    Ok(found.then(|| rows.collect()))
}
