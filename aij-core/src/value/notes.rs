//! What a shared cons remembers between calls: its hash, or else its annotations.
//!
//! The note is `NIL`, the hash as a fixnum, or a list of `(tag epoch . annotation)`, newest first,
//! that owns a count. An annotation is mutable, so a call *takes* it and gives it back when it ends.
//! Calls that overlap each make their own, and the list then has *duplicates* of a tag. These
//! expire when no call has taken them for [`DUPLICATE_LIFETIME_EPOCHS`].

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use smallvec::SmallVec;

use super::word::{self, Word};
use super::{Ref, Value, shared};
use crate::Symbol;

const DUPLICATE_LIFETIME_EPOCHS: i64 = 4;

/// Locked while any list of annotations is read or replaced.
static LISTS: Mutex<Lists> = Mutex::new(Lists { epoch: 0, with_duplicates: BTreeMap::new() });

struct Lists {
    /// How many times [`expire_duplicate_annotations`] has run.
    epoch: i64,
    /// The conses that may have duplicates, by identity.
    with_duplicates: BTreeMap<u64, Value>,
}

fn lock_lists() -> MutexGuard<'static, Lists> {
    LISTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a new epoch, and frees the duplicates that have expired. Returns whether any remain.
pub(crate) fn expire_duplicate_annotations() -> bool {
    let mut garbage = Vec::new();
    let mut lists = lock_lists();
    lists.epoch += 1;
    let oldest_epoch = lists.epoch - DUPLICATE_LIFETIME_EPOCHS;
    for (identity, cons) in std::mem::take(&mut lists.with_duplicates) {
        let mut has_duplicates = false;
        garbage.push(cons.as_ref().replace_annotations(&mut lists, |list| {
            let mut tags = SmallVec::<_, 4>::new();
            let unexpired = list.iter().filter(|entry| {
                let tag = entry.car().identity();
                if !tags.contains(&tag) {
                    tags.push(tag);
                    return true;
                }
                let is_recent = entry.cdr().car().as_fixnum() >= Some(oldest_epoch);
                has_duplicates |= is_recent;
                is_recent
            });
            Value::list(unexpired.cloned())
        }));
        if has_duplicates {
            lists.with_duplicates.insert(identity, cons);
        } else {
            garbage.push(cons);
        }
    }
    let any_remain = !lists.with_duplicates.is_empty();
    // Freeing a large table need not block other threads.
    drop((lists, garbage));
    any_remain
}

impl<'a> Ref<'a> {
    #[inline]
    fn note(self) -> Option<&'a AtomicU64> {
        // SAFETY: the tag says that this is a shared cons, and it lives for `'a`.
        word::is_shared_cons(self.word()).then(|| unsafe { shared::note(self.word()) })
    }

    #[inline]
    pub(crate) fn remembered_hash(self) -> Option<u64> {
        let note = self.note()?.load(Relaxed);
        (note & 1 == 0).then_some(note >> 1)
    }

    /// Returns whether this is a shared cons with room for `hash`, which is below 2^62.
    #[inline]
    pub(crate) fn remember_hash(self, hash: u64) -> bool {
        let fill = |note: &AtomicU64| note.compare_exchange(word::NIL, hash << 1, Relaxed, Relaxed);
        self.note().is_some_and(|note| fill(note).is_ok())
    }

    #[inline]
    pub(crate) fn has_annotations(self) -> bool {
        self.note().is_some_and(|note| word::is_cons(note.load(Relaxed)))
    }

    /// Takes the newest annotation with this tag, if one waits here.
    pub(crate) fn take_annotation(self, tag: Symbol) -> Option<Value> {
        if !self.has_annotations() {
            return None;
        }
        let mut taken = None;
        self.replace_annotations(&mut lock_lists(), |list| {
            let mut rest = list.iter();
            let has_other_tag = |entry: &&Value| entry.car().as_symbol() != Some(tag);
            let newer_count = rest.take_while(has_other_tag).count();
            taken = rest.nth(newer_count).map(|entry| entry.cdr().cdr().clone());
            Value::list_with_tail(list.iter().take(newer_count).cloned(), rest.rest().clone())
        });
        taken
    }

    /// Leaves an annotation here for a later call. It must not lead back to this cons. Returns
    /// whether that makes a duplicate, for which [`expire_duplicate_annotations`] must be run.
    pub(crate) fn leave_annotation(self, tag: Symbol, annotation: Value) -> bool {
        let mut lists = lock_lists();
        let entry = Value::cons(tag.into(), Value::cons(lists.epoch.into(), annotation));
        let mut is_duplicate = false;
        self.replace_annotations(&mut lists, |list| {
            is_duplicate = list.iter().any(|other| other.car().as_symbol() == Some(tag));
            Value::cons(entry, list.clone())
        });
        if is_duplicate {
            lists.with_duplicates.entry(self.identity()).or_insert_with(|| self.to_value());
        }
        is_duplicate
    }

    /// Returns the list that was replaced.
    fn replace_annotations(
        self,
        _locked: &mut Lists,
        replacement: impl FnOnce(&Value) -> Value,
    ) -> Value {
        let Some(note) = self.note() else { return Value::NIL };
        let found: Word = note.load(Relaxed);
        // SAFETY: the note owns a count of its list, and only the holder of the lock can take that.
        let list =
            unsafe { Value::from_word(if word::is_cons(found) { found } else { word::NIL }) };
        note.store(replacement(&list).into_word(), Relaxed);
        list
    }
}
