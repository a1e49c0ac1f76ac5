//! The jobs of a search on many machines, which Python's `solve_split` drives. It is not promised to users.
//!
//! A job asks whether one side wins in one position. `worker` answers it or says which moves are left
//! to other jobs, in a `report`. `parts` writes what it has shown into the proof's folder, and checks that.
#![allow(missing_docs)]

mod parts;
mod report;
mod worker;

pub use inarow_proof::TOP;
pub use parts::{Parts, join, part_name, write_top};
pub use report::{Approach, Report};
pub use worker::{Task, Worker};
