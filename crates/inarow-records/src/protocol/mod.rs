//! Opening protocols, as one layer over the referee.
//!
//! The referee knows colours, and a protocol knows people. A swap changes who holds a colour, and
//! never the stones, so the moves of a game stay what they are. All else is in its choices.
//!
//! | Module | Job |
//! |---|---|
//! | `script` | Each protocol as a list of steps |
//! | `action` | What people can be asked, and what they can do |
//! | `stage` | How far an opening has got, and what may follow |
//! | `choices` | The choices as text, and how they interleave with the moves |
//! | `game`, `recorded` | A game that is played under a protocol, and one that was |

pub(crate) mod action;
pub(crate) mod choices;
pub(crate) mod game;
mod recorded;
pub(crate) mod script;
pub(crate) mod stage;
