//! Wins that need quiet moves, with one stone a turn or two. A win that it finds is a real one; a failure
//! says nothing about the game's value.
//!
//! # It is proof-number search, with estimated costs
//!
//! Like proof-number search (Allis, 1994), it grows an AND/OR tree best first. The attacker moves at OR
//! nodes and the defender at AND nodes. Each job goes down to a most-proving node, works there, and
//! backs the result up. It differs in these ways:
//!
//! | Proof-number search | Here |
//! |---|---|
//! | A proof number counts the leaves left to prove | A *cost* estimates the work left. It is likewise the least of an OR node's children, and the sum of an AND node's |
//! | A new leaf has the number 1 | It has the estimate of the *adviser*, which is the engine's alpha-beta search |
//! | Disproof numbers choose the child of an AND node | There are none. The dearest reply goes first, as the likeliest to refute the move |
//! | An OR node gets all its moves at once | It gets the adviser's best and a few hinted ones. As its cost grows it is *expanded* again, with a longer search |
//! | An AND node gets all its replies at once | A *sweep* proves the *easy* replies depth first, and only the *hard* ones become nodes |
//! | Solved subtrees stay, or go to a table | They shrink to a step of the proof, which later serves as a hint |
//!
//! Each move is one stone. Between the two stones of a turn stands a node of the other side, whose only
//! move is `NO_STONE`.
//!
//! # Why most replies are easy
//!
//! 1. A *threat* is a win that the attacker has if the defender passes. It wins too after every reply
//!    outside its relevance *zone*, so those replies need no search.
//! 2. A search for fours finds a short win.
//! 3. The proof of a similar position is replayed, and repaired where it fails: Kawano's simulation.
//!    Such a *hint* comes from a *sibling*, the position after another reply to the same move, or
//!    from a *twin*, the position that the same moves reach in the hint of an ancestor.
//! 4. The adviser sees a cheap win.
//!
//! A verdict rests on `replay`, `two_stones`, `sweep` and `zone`, which check every move on the board and answer every
//! reply; on the replies that `safe_moves` and `drop_mirror_images` leave; on the test in `tree` that none
//! is left; and on the cache's keys.
//! Costs, advice and hints choose what is tried, and may be wrong in any way.
//!
//! | Part | Job |
//! |---|---|
//! | `adviser`, `metered` | What the search asks of the engine, and the count of the work that this takes |
//! | `tuning` | The constants, each with its formula |
//! | `zone` | The cells on which an extra stone of the defender might break a proof |
//! | `cache` | The steps and positions that any thread has proven |
//! | `hints` | One thread's reading and writing of steps |
//! | `replay` | Proves an easy position depth first, from a hint or by advice |
//! | `two_stones` | What a replay does differently in a turn of two stones |
//! | `node` | OR and AND nodes, and their costs |
//! | `tree` | Selects the most-proving node, and backs a result up |
//! | `worker` | One thread's boards |
//! | `expand`, `sweep` | The two jobs: at an OR node, and at an AND node |
//! | `variation` | The main line of a proof |
//! | `attempt` | The threads at work on a tree, for a quota of work |
//! | `search` | The memory, and what lasts from one attempt to the next |

mod adviser;
mod attempt;
mod cache;
mod expand;
mod hints;
mod metered;
mod node;
mod replay;
mod search;
mod sweep;
mod tree;
mod tuning;
mod two_stones;
mod variation;
mod worker;
mod zone;

pub use adviser::{Advice, Adviser, Advisers};
pub(crate) use search::QuietSearch;
pub(crate) use tree::Tree;
