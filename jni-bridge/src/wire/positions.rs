//! A map from objects to their positions in a message.
//!
//! A call's conses lie side by side and any of them may be shared, so hashing each would be most of
//! the cost of a result. This hashes only on moving to another page of addresses.

use hashbrown::HashMap;

/// Objects are at least 16 bytes apart.
const OBJECT_SHIFT: u32 = 4;
const PAGE: usize = 32;

/// Position 0 is the root, which nothing repeats, so 0 stands for none.
#[derive(Default)]
pub(super) struct Positions {
    slots: Vec<u32>,
    /// Where each page's slots start.
    pages: HashMap<u64, usize>,
    last: Option<(u64, usize)>,
}

impl Positions {
    #[inline(always)]
    pub(super) fn get(&mut self, identity: u64) -> Option<usize> {
        let (page, offset) = split(identity);
        let position = self.find(page).map_or(0, |start| self.slots[start + offset]);
        (position != 0).then_some(position as usize)
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, identity: u64, position: usize) {
        let (page, offset) = split(identity);
        let start = self.find(page).unwrap_or_else(|| self.add(page));
        self.slots[start + offset] = position.try_into().expect("a message fits a Java array");
    }

    #[inline(always)]
    fn find(&mut self, page: u64) -> Option<usize> {
        if self.last.is_none_or(|(last, _)| last != page) {
            self.last = Some((page, *self.pages.get(&page)?));
        }
        self.last.map(|(_, start)| start)
    }

    fn add(&mut self, page: u64) -> usize {
        let start = self.slots.len();
        self.slots.resize(start + PAGE, 0);
        self.pages.insert(page, start);
        self.last = Some((page, start));
        start
    }
}

fn split(identity: u64) -> (u64, usize) {
    let object = identity >> OBJECT_SHIFT;
    (object / PAGE as u64, object as usize % PAGE)
}
