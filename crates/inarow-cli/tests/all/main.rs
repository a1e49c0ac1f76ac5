//! The tests are one program, which builds in a fraction of the time of one for each file.

mod analyse;
mod checkpoints;
mod common;
mod docs;
mod explore;
mod faults;
mod files;
mod finish;
mod generated;
mod gomocup;
mod gravity;
mod judge;
mod matches;
mod nodes;
mod play;
mod pondering;
mod protocols;
mod puzzles;
mod records;
mod serve;
mod standings;
mod strategy;
mod streams;
mod track;
mod trees;
mod verify;
