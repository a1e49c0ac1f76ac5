//! The tests are one program, which builds in a fraction of the time of one for each file.

mod analysis;
mod batch;
mod distance;
mod engine;
mod finish;
mod fuzzed;
mod layers;
mod limits;
mod naive;
mod opening_table;
mod oracles;
mod protocols;
mod puzzles;
mod referee;
mod renju;
mod review;
mod signature;
mod solve;
mod standings;
mod states;
mod strategy;
mod threats;
mod values;
mod zones;
