//! inarow as WebAssembly, on one thread. All that is more than numbers crosses as JSON.

mod fault;
mod game;
mod memory;
mod page;
mod searches;
mod stopping;
