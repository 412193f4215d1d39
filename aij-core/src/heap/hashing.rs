//! Hashes of values, and honses: conses that are made once for each pair of fields.
//!
//! A hons is a shared cons, so it never moves and it remembers its hash. Keys made of honses are
//! hashed in constant time, and equal ones are usually one object.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::annotations::WeakTable;
use super::{Heap, Made};
use crate::compare::{SEEDED, digest_atom};
use crate::value::word;
use crate::{Ref, Symbol, Value};

/// About what a hons takes, with its place in the table.
const HONS_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Hashes {
    /// Those of large conses that cannot remember their own, as fixnums.
    pub(super) known: WeakTable,
    /// The honses, with their hashes. They live until the call ends.
    honses: HashTable<(u64, Value)>,
    pub(super) hons_bytes: usize,
}

impl Hashes {
    #[inline]
    pub(super) fn clear(&mut self) {
        if self.hons_bytes > 0 || self.known.has_memory() {
            *self = Self::default();
        }
    }
}

impl Heap {
    /// A natural below 2^56 that equal values have in common, in this process.
    ///
    /// A key that is built on earlier keys, as the nodes of a graph are, costs only for its new parts.
    #[inline]
    pub(crate) fn hash(&self, value: Ref) -> u64 {
        let Some((car, cdr)) = value.as_cons() else { return of_atom(value) };
        let of_pair = || Some(of_cons(at_once(car)?, at_once(cdr)?));
        value.remembered_hash().or_else(of_pair).unwrap_or_else(|| self.hash_by_walking(value))
    }

    fn hash_by_walking(&self, mut value: Ref) -> u64 {
        const WORTH_KEEPING: usize = 16;
        let known = &mut self.hashes.borrow_mut().known;
        // Each cons on the way to `value`, with the hash and cost of its car once that is done.
        let mut path = SmallVec::<(Ref, Option<(u64, usize)>), 8>::new();
        loop {
            let in_table = || Some(known.get((Symbol::NIL, value.word()))? >> 1);
            let Some(mut hash) = at_once(value).or_else(in_table) else {
                path.push((value, None));
                value = value.car();
                continue;
            };
            let mut cost = 1;
            while let Some(&(cons, Some((car_hash, car_cost)))) = path.last() {
                (hash, cost) = (of_cons(car_hash, hash), car_cost + cost);
                if cons.remember_hash(hash) {
                    cost = 1;
                } else if cost >= WORTH_KEEPING {
                    known.set((Symbol::NIL, cons.word()), hash << 1);
                    cost = 1;
                }
                path.pop();
            }
            let Some((cons, car)) = path.last_mut() else { return hash };
            (*car, value) = (Some((hash, cost)), cons.cdr());
        }
    }

    /// A cons that is a hons, unless its fields have many conses that are not, or honses have taken
    /// a quarter of the limit.
    pub(crate) fn hons<'h>(&'h self, car: Ref<'h>, cdr: Ref<'h>) -> Made<'h> {
        const MOST_NEW_CONSES: usize = 64;
        let hons = self.hons_within(car, cdr, &mut { MOST_NEW_CONSES });
        hons.map_or_else(|| self.cons(car, cdr), Ok)
    }

    fn hons_within<'h>(&'h self, car: Ref<'h>, cdr: Ref<'h>, room: &mut usize) -> Option<Ref<'h>> {
        *room = room.checked_sub(1)?;
        let mut shared = |field: Ref<'h>| match word::is_local_cons(field.word()) {
            true => self.hons_within(field.car(), field.cdr(), room),
            false => Some(field),
        };
        let (car, cdr) = (shared(car)?, shared(cdr)?);
        let hash = of_cons(self.hash(car), self.hash(cdr));
        let is_same = |x: Ref, y: Ref| x.word() == y.word() || word::is_box(x.word()) && x == y;
        let matches = |(other, hons): &(u64, Value)| {
            *other == hash && is_same(car, hons.as_ref().car()) && is_same(cdr, hons.as_ref().cdr())
        };
        let Hashes { honses, hons_bytes, .. } = &mut *self.hashes.borrow_mut();
        let word = if let Some((_, hons)) = honses.find(spread(hash), matches) {
            hons.as_ref().word()
        } else if *hons_bytes < self.limit / 4 {
            let [(car, car_bytes), (cdr, cdr_bytes)] = [car, cdr].map(Ref::to_value_measured);
            *hons_bytes += HONS_BYTES + car_bytes + cdr_bytes;
            let hons = Value::cons(car, cdr);
            hons.as_ref().remember_hash(hash);
            let entry = honses.insert_unique(spread(hash), (hash, hons), |each| spread(each.0));
            entry.get().1.as_ref().word()
        } else {
            return None;
        };
        // SAFETY: the table keeps the hons alive until the heap is cleared.
        Some(unsafe { Ref::from_word(word) })
    }
}

/// The hash, if it needs no walk.
#[inline]
fn at_once(value: Ref) -> Option<u64> {
    if value.as_cons().is_some() { value.remembered_hash() } else { Some(of_atom(value)) }
}

#[inline]
fn of_atom(atom: Ref) -> u64 {
    digest_atom(&SEEDED, atom) >> 8
}

#[inline]
fn of_cons(car: u64, cdr: u64) -> u64 {
    SEEDED.hash_one((car, cdr)) >> 8
}

/// The table wants the top bits filled too.
#[inline]
fn spread(hash: u64) -> u64 {
    hash ^ hash << 8
}
