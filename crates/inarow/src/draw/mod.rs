//! Positions drawn for people.
//!
//! ```
//! use inarow::{Game, Rules, draw};
//!
//! let mut game = Game::new(Rules::default());
//! game.play((1, 1))?;
//! assert!(draw::text(&game, false).contains("2  . (X) ."));
//! assert!(draw::svg(&[draw::Figure::new(&game, None)]).starts_with("<svg"));
//! # Ok::<(), inarow::Error>(())
//! ```

mod canvas;
mod svg;
mod text;
mod view;

pub(crate) use canvas::colours;
pub use svg::{Annotations, Figure, svg};
pub(crate) use svg::{diagram, escape};
pub use text::text;
pub(crate) use text::text_with_variation;
