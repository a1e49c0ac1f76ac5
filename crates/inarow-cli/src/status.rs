//! Exit codes.

/// How a command that could run has ended. The value is the exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Done = 0,
    Invalid = 1,
    Unreadable = 2,
    /// Of `finish --testlib` alone.
    JuryFault = 3,
    Interrupted = 130,
}
