//! Each growth of the memory makes V8 collect all its garbage, and the allocator grows it by 64 KiB.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Pages that stay untouched cost nothing.
const ROOM_BYTES: usize = 32 << 20;

/// If the memory has had to grow since the last call, grows it by a large step.
pub fn make_room() {
    static PAGES: AtomicUsize = AtomicUsize::new(0);
    if PAGES.load(Relaxed) != pages() {
        let mut room = Vec::<u8>::new();
        // Where this is refused, the small steps go on.
        let _ = room.try_reserve_exact(ROOM_BYTES);
        std::hint::black_box(room);
        PAGES.store(pages(), Relaxed);
    }
}

fn pages() -> usize {
    cfg_select! {
        target_arch = "wasm32" => std::arch::wasm32::memory_size(0),
        _ => 0,
    }
}
