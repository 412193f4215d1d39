//! Annotations: values that a call attaches to conses, such as a fast alist's hash table.
//!
//! They are caches. Any may be forgotten at any time, and none keeps its cons alive. One whose tag
//! is a keyword ends with the call. Any other is *lasting*: it stays with a cons that outlives the
//! call, and the next call to ask for it takes it from there.

use std::cell::Cell;
use std::mem::offset_of;

use hashbrown::HashMap;

use super::Heap;
use super::collect::Collector;
use crate::value::word::{self, Word};
use crate::{Ref, Symbol, Value};

/// A tag, and the cons that it is on.
type Key = (Symbol, Word);

/// A table whose keys are conses, and which drops those that die.
#[derive(Default)]
pub(super) struct WeakTable {
    /// The entries made since the last collection. A minor one need look at no others.
    young: HashMap<Key, Word>,
    old: HashMap<Key, Word>,
}

/// A recent annotation, which hides the table's. Compiled code reads it.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Recent {
    /// 0 if the entry is empty, and then the value is `NIL`.
    cons: Word,
    value: Word,
    tag: Symbol,
    /// Whether the table may differ.
    is_changed: bool,
}

impl Recent {
    /// How many a heap has.
    pub(crate) const COUNT: usize = 64;
    pub(crate) const CONS_OFFSET: usize = offset_of!(Self, cons);
    pub(crate) const VALUE_OFFSET: usize = offset_of!(Self, value);
    pub(crate) const TAG_OFFSET: usize = offset_of!(Self, tag);
    const EMPTY: Self = Self { cons: 0, value: word::NIL, tag: Symbol::NIL, is_changed: false };

    pub(super) fn none() -> [Cell<Self>; Self::COUNT] {
        [const { Cell::new(Self::EMPTY) }; Self::COUNT]
    }
}

#[derive(Default)]
pub(super) struct Annotations {
    table: WeakTable,
    /// Whether there may be any, here or among the recent ones.
    is_used: bool,
    /// Whether lasting annotations are taken from shared conses and left with them. That needs one
    /// heap for a whole call, or a table could be taken by another between two steps of an update.
    pub(super) can_last: bool,
    /// A count of each value that has been taken from the shared space or settled there.
    pub(super) held: Vec<Value>,
}

impl Heap {
    /// What is attached to `cons` under `tag`, or `NIL`.
    #[inline]
    pub(crate) fn annotation<'h>(&'h self, tag: Symbol, cons: Ref<'h>) -> Ref<'h> {
        let recent = self.recent(tag, cons).get();
        let is_recent = recent.cons == cons.word() && recent.tag == tag;
        let word = if is_recent { recent.value } else { self.find_annotation(tag, cons) };
        // SAFETY: a collection keeps alive, and updates, each annotation that it does not drop.
        unsafe { Ref::from_word(word) }
    }

    /// Attaches `value` to `cons`; `NIL` detaches. An atom takes no annotation.
    #[inline]
    pub(crate) fn annotate<'h>(&'h self, tag: Symbol, cons: Ref<'h>, value: Ref<'h>) {
        if word::is_cons(cons.word()) {
            let value = self.extend_lifetime(value);
            let recent = Recent { cons: cons.word(), value: value.word(), tag, is_changed: true };
            self.make_recent(recent, cons);
        }
    }

    /// Compiled code chooses the entry in the same way.
    #[inline]
    fn recent(&self, tag: Symbol, cons: Ref) -> &Cell<Recent> {
        let mixed = cons.word() as usize / word::CONS_BYTES + tag.index() as usize;
        &self.recent[mixed % Recent::COUNT]
    }

    #[inline]
    fn make_recent(&self, new: Recent, cons: Ref) {
        let old = self.recent(new.tag, cons).replace(new);
        if (old.cons, old.tag) != (new.cons, new.tag) {
            let mut annotations = self.annotations.borrow_mut();
            annotations.is_used = true;
            annotations.table.absorb(old);
        }
    }

    fn find_annotation(&self, tag: Symbol, cons: Ref) -> Word {
        if !word::is_cons(cons.word()) {
            return word::NIL;
        }
        let mut annotations = self.annotations.borrow_mut();
        let mut found = Recent { cons: cons.word(), tag, ..Recent::EMPTY };
        if let Some(value) = annotations.table.get((tag, cons.word())) {
            found.value = value;
        } else if annotations.can_last
            && let Some(taken) = cons.take_annotation(tag)
        {
            (found.value, found.is_changed) = (taken.as_ref().word(), true);
            annotations.held.push(taken);
        }
        drop(annotations);
        self.make_recent(found, cons);
        found.value
    }

    /// Moves the recent annotations to the table. Returns whether there may be any annotation.
    #[inline]
    pub(super) fn gather_annotations(&self) -> bool {
        let mut annotations = self.annotations.borrow_mut();
        if annotations.is_used {
            self.recent.iter().for_each(|old| annotations.table.absorb(old.replace(Recent::EMPTY)));
        }
        annotations.is_used
    }
}

impl Annotations {
    /// The lasting ones, once they are gathered, each with its tag and cons.
    pub(super) fn lasting(&self) -> impl Iterator<Item = (Key, Word)> {
        let all = self.table.young.iter().chain(&self.table.old);
        all.map(|(&key, &value)| (key, value))
            .filter(|((tag, _), _)| self.can_last && !tag.is_keyword())
    }

    pub(super) fn clear(&mut self) {
        *self = Self { can_last: self.can_last, ..Self::default() };
    }

    /// # Safety
    /// They are gathered, and `collector` has visited every root.
    pub(super) unsafe fn collect(&mut self, collector: &mut Collector, is_major: bool) {
        // SAFETY: the caller's promise.
        unsafe { self.table.collect(collector, is_major) }
    }
}

impl WeakTable {
    #[inline]
    pub(super) fn has_memory(&self) -> bool {
        self.young.capacity() + self.old.capacity() > 0
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.young.is_empty() && self.old.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<Word> {
        self.young.get(&key).or_else(|| self.old.get(&key)).copied()
    }

    /// `NIL` removes the entry.
    pub(super) fn set(&mut self, key: Key, value: Word) {
        if !self.old.is_empty() {
            self.old.remove(&key);
        }
        if value == word::NIL {
            self.young.remove(&key);
        } else {
            self.young.insert(key, value);
        }
    }

    #[inline]
    fn absorb(&mut self, recent: Recent) {
        if recent.is_changed && (recent.value != word::NIL || !self.is_empty()) {
            self.set((recent.tag, recent.cons), recent.value);
        }
    }

    /// Keeps the entries of the conses that have survived.
    ///
    /// # Safety
    /// `collector` has visited every root.
    pub(super) unsafe fn collect(&mut self, collector: &mut Collector, is_major: bool) {
        /// A value can keep other keys alive. Chains longer than this are cut.
        const ROUNDS: usize = 3;
        let mut waiting: Vec<_> = self.young.drain().collect();
        if is_major {
            waiting.extend(self.old.drain());
        }
        for _ in 0..ROUNDS {
            // SAFETY: the keys and values were alive when the collection began.
            waiting.retain_mut(|((tag, cons), value)| unsafe {
                let Some(moved) = collector.survivor(*cons) else { return true };
                collector.visit_root(value);
                collector.finish();
                self.old.insert((*tag, moved), *value);
                false
            });
        }
    }
}
