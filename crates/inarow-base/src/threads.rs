//! The one way in which work is shared among threads.
//!
//! The threads last for one call. A standing pool, such as rayon's, does not survive the `fork` by
//! which Python starts its workers, and has one size of stack for all its users.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ScopedJoinHandle};

/// Locks `mutex` even after a panic, which reaches the caller when its thread is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Works on all of `parts` at once, the last on this thread, and returns the results in order.
pub fn each<P: Send, T: Send>(
    parts: impl IntoIterator<Item = P>,
    work: impl Fn(P) -> T + Sync,
) -> Vec<T> {
    let mut parts: Vec<P> = parts.into_iter().collect();
    let (last, work) = (parts.pop(), &work);
    thread::scope(|scope| {
        let others: Vec<_> =
            parts.into_iter().map(|part| scope.spawn(move || work(part))).collect();
        let own = last.map(work);
        others.into_iter().map(join).chain(own).collect()
    })
}

/// Runs a deep recursion on up to `count` threads with `stack` bytes each, or on this thread if the
/// system grants none. There is at least one result.
pub fn with_stack<T: Send>(count: usize, stack: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(stack).spawn_scoped(scope, &work).ok();
        let threads: Vec<_> = (0..count).filter_map(spawn).collect();
        if threads.is_empty() {
            return vec![work()];
        }
        threads.into_iter().map(join).collect()
    })
}

/// Works on `items` with `count` threads, and hands the results to `deliver` on this thread, in
/// order. It stops at the first error.
pub fn in_order<I: Send, T: Send, E>(
    count: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
    mut deliver: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let items = Mutex::new(items.enumerate());
    let (sender, results) = mpsc::sync_channel(count);
    thread::scope(|scope| {
        for sender in vec![sender; count.max(1)] {
            let (claimed, work) = (std::iter::from_fn(|| lock(&items).next()), &work);
            let mut done = claimed.map(move |(number, item)| (number, work(item)));
            scope.spawn(move || done.try_for_each(|result| sender.send(result)));
        }
        let (mut waiting, mut delivered) = (BTreeMap::new(), 0);
        for (number, result) in results {
            waiting.insert(number, result);
            while let Some(result) = waiting.remove(&delivered) {
                deliver(result)?;
                delivered += 1;
            }
        }
        Ok(())
    })
}
