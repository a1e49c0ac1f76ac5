//! The properties of all the nodes of a tree, in one buffer.

use super::property::{Key, Property};
use std::iter::successors;

/// The properties of one node: the place of the last of them, which points to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct List(u32);

impl List {
    pub const EMPTY: List = List(u32::MAX);
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    earlier: List,
    key: Key,
    /// Where the name starts in the buffer, where the value does, and where that ends.
    bounds: [u32; 3],
}

/// What is removed keeps its room until the tree is dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    entries: Vec<Entry>,
    bytes: Vec<u8>,
}

impl Values {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push(&mut self, list: &mut List, property: Property) {
        let start = self.store(&[]);
        let bounds = [start, self.store(property.name), self.store(property.value)];
        self.entries.push(Entry { earlier: *list, key: property.key, bounds });
        *list = List(self.entries.len() as u32 - 1);
    }

    /// Returns the end of the buffer.
    fn store(&mut self, bytes: &[u8]) -> u32 {
        self.bytes.extend_from_slice(bytes);
        u32::try_from(self.bytes.len()).expect("a tree has less than 4 GiB of text")
    }

    /// The places of a list's entries, last first.
    fn places(&self, list: List) -> impl Iterator<Item = usize> {
        let present = |list: List| (list != List::EMPTY).then_some(list.0 as usize);
        successors(present(list), move |&place| present(self.entries[place].earlier))
    }

    fn property(&self, place: usize) -> Property<'_> {
        let Entry { key, bounds, .. } = self.entries[place];
        let [name, value, end] = bounds.map(|bound| bound as usize);
        Property { key, name: &self.bytes[name..value], value: &self.bytes[value..end] }
    }

    /// In the order of the file.
    #[inline]
    pub fn of(&self, list: List) -> Vec<Property<'_>> {
        if list == List::EMPTY {
            return Vec::new();
        }
        let mut all: Vec<_> = self.places(list).map(|place| self.property(place)).collect();
        all.reverse();
        all
    }

    pub fn remove(&mut self, list: &mut List, mut is_unwanted: impl FnMut(Property) -> bool) {
        let kept: Vec<usize> =
            self.places(*list).filter(|&place| !is_unwanted(self.property(place))).collect();
        *list = List::EMPTY;
        for place in kept.into_iter().rev() {
            self.entries[place].earlier = *list;
            *list = List(place as u32);
        }
    }

    /// Whether any node has, or had, this property.
    pub fn contains(&self, key: Key) -> bool {
        self.entries.iter().any(|entry| entry.key == key)
    }

    /// Replaces each value, in any node, for which `change` gives another.
    pub fn replace(&mut self, change: impl Fn(Property) -> Option<Vec<u8>>) {
        for place in 0..self.entries.len() {
            if let Some(value) = change(self.property(place)) {
                self.set(place, &value);
            }
        }
    }

    /// Adds `more` to the end of a list's last value of this property. False if there is none.
    pub fn extend_last(&mut self, list: List, key: Key, more: &[u8]) -> bool {
        let place = self.places(list).find(|&place| self.entries[place].key == key);
        place
            .inspect(|&place| self.set(place, &[self.property(place).value, more].concat()))
            .is_some()
    }

    fn set(&mut self, place: usize, value: &[u8]) {
        let name = self.property(place).name.to_vec();
        let start = self.store(&[]);
        self.entries[place].bounds = [start, self.store(&name), self.store(value)];
    }
}
