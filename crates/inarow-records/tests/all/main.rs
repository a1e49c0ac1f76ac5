//! The tests are one program, which builds in a fraction of the time of one for each file.

mod accounting;
mod connect4;
mod helpers;
mod packed;
mod protocols;
mod renlib;
mod round_trip;
mod samples;
mod sgf_text;
mod sites;
mod stated;
mod trees;
