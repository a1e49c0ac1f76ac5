//! The memory of a large table.

use std::alloc::{Layout, handle_alloc_error};

/// The unit of memory.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// A system that refuses so little has no memory left for anything.
const LEAST_LINES: usize = 1024;

/// Zeroed memory, in whole cache lines. It is in huge pages where the system has them.
pub struct Pages {
    #[cfg(not(target_family = "wasm"))]
    memory: memmap2::MmapMut,
    #[cfg(target_family = "wasm")]
    memory: Box<[CacheLine]>,
}

impl Pages {
    /// As much of `bytes` as the system grants: a smaller table only slows a search, but one with no
    /// table might never end. So if it grants next to nothing, this fails as any allocation does.
    pub fn up_to(bytes: usize) -> Pages {
        let mut lines = (bytes / size_of::<CacheLine>()).max(1);
        loop {
            match Pages::exactly(lines) {
                Some(pages) => return pages,
                None if lines > LEAST_LINES => lines /= 2,
                None => handle_alloc_error(Layout::new::<[CacheLine; LEAST_LINES]>()),
            }
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn exactly(lines: usize) -> Option<Pages> {
        let memory = memmap2::MmapMut::map_anon(lines * size_of::<CacheLine>()).ok()?;
        // Small pages are only slower.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Some(Pages { memory })
    }

    #[cfg(target_family = "wasm")]
    fn exactly(lines: usize) -> Option<Pages> {
        Some(Pages { memory: bytemuck::try_zeroed_slice_box(lines).ok()? })
    }

    /// How many bytes were granted.
    pub fn size(&self) -> usize {
        size_of_val(&self.memory[..])
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.memory[..])
    }
}

/// Asks for huge pages for `memory`, before its first use. With small ones, nearly every look at a large
/// table also misses the processor's cache of addresses.
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the pages lie within `memory`, and this advice leaves their contents as they are.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE)
        };
    }
}

#[test]
fn a_table_that_is_refused_gets_less() {
    // No system has the addresses for this.
    let mut pages = Pages::up_to(usize::MAX);
    assert!(pages.size() >= 1 << 20);
    let bytes = pages.bytes_mut();
    assert_eq!((bytes.as_ptr().addr() % 64, bytes[0], bytes[bytes.len() - 1]), (0, 0, 0));
}
