//! Steps to which no more are added, so that threads read those in memory with no lock.

use crate::format::{Kind, Step};
use crate::page::{PAGE_STEPS, Page, Tokens};
use crate::steps::{Reader, Steps};
use std::io;
use std::sync::Arc;

pub(crate) struct Finished {
    steps: Steps,
    /// How many pages are in the temporary file, and the later ones.
    spilled: usize,
    pages: Vec<Arc<Page>>,
}

impl Finished {
    pub fn new(steps: Steps) -> Finished {
        let (spilled, pages) = steps.pages_in_memory();
        Finished { steps, spilled, pages }
    }

    pub fn count(&self) -> usize {
        self.steps.count()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|page| page.bytes()).sum()
    }

    /// Fails if a step could not be read back.
    pub fn check_whole(&self) -> io::Result<()> {
        self.steps.check_whole()
    }

    /// A way for one thread to read them. It keeps about `bytes` of the temporary file at hand.
    pub fn reader(&self, bytes: usize) -> FinishedReader<'_> {
        let from_file = self.steps.reader_within(if self.spilled == 0 { 0 } else { bytes });
        FinishedReader { spilled: self.spilled, pages: &self.pages, from_file }
    }
}

pub(crate) struct FinishedReader<'a> {
    spilled: usize,
    pages: &'a [Arc<Page>],
    from_file: Reader<'a>,
}

impl FinishedReader<'_> {
    /// What `step`, which must exist, says; `None` for [`Step::END`], and for a step that is lost.
    #[inline(always)]
    pub fn read(&mut self, step: Step) -> Option<(Kind, Tokens<'_>)> {
        let place = (step.0 as usize).checked_sub(1)?;
        match (place / PAGE_STEPS).checked_sub(self.spilled) {
            Some(page) => Some(self.pages[page].step(place % PAGE_STEPS)),
            None => self.from_file.read(step),
        }
    }
}
