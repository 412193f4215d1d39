//! The heap of one call.
//!
//! A call allocates by bumping a pointer, and collects by copying. Its result is copied to the
//! shared space and the rest is dropped at once, so threads never wait for each other.
//!
//! Allocation never collects: when the nursery's budget is spent, the heap lends more and asks for
//! a collection, which compiled code grants at its next safepoint. So natives need no roots.
#![allow(unsafe_code)]

mod annotations;
mod arrays;
mod bulk;
mod collect;
mod copy;
mod ending;
mod hashing;
mod space;
mod sparse;

use std::cell::{Cell, RefCell};
use std::mem::offset_of;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use once_cell::sync::Lazy;

use crate::value;
use crate::value::boxed::{self, age};
use crate::value::word::{self, CONS_BYTES, CONS_TAG, Word};
use crate::{BigRational, Complex, EvalError, Failure, Limits, Ref};
use annotations::Annotations;
pub(crate) use annotations::Recent;
pub(crate) use arrays::{Array, misuse};
use arrays::{Arrays, Stamp};
pub use bulk::Integers;
use collect::OldGeneration;
use hashing::Hashes;
use space::Space;

/// Bytes of conses between collections, to begin with.
const NURSERY_BUDGET: usize = 4 << 20;
/// Bytes of boxes between collections. It is small so that `malloc` reuses memory that is cached.
const BOX_BUDGET: usize = 256 << 10;
/// What the nursery lends at a time once its budget is spent.
const LOAN: usize = 32 << 10;
/// The memory that each space keeps when it is trimmed.
const RETAINED: usize = NURSERY_BUDGET + (2 << 20);

/// Whether `AIJ_GC_STRESS` is set: then every allocation collects, and freed conses are poisoned.
pub(crate) fn is_stressed() -> bool {
    static STRESSED: Lazy<bool> = Lazy::new(|| std::env::var_os("AIJ_GC_STRESS").is_some());
    *STRESSED
}

/// Where a call, and each native, makes its values.
///
/// ```
/// use aij_core::{Heap, Ref};
///
/// let pair = Heap::scoped(|heap| Ok(heap.cons(heap.integer(1)?, Ref::NIL)?.to_value()))?;
/// assert_eq!(pair.car().as_fixnum(), Some(1));
/// # Ok::<(), aij_core::EvalError>(())
/// ```
pub struct Heap {
    /// Where the next cons goes.
    next: Cell<usize>,
    /// How far `next` may go without a call of [`Heap::make_room`].
    end: Cell<usize>,
    stamp: Stamp,
    wants_collection: Cell<bool>,
    nursery: Space,
    nursery_budget: usize,
    young_boxes: RefCell<Vec<Word>>,
    young_box_bytes: Cell<usize>,
    box_budget: usize,
    arrays: RefCell<Arrays>,
    annotations: RefCell<Annotations>,
    recent: [Cell<Recent>; Recent::COUNT],
    hashes: RefCell<Hashes>,
    /// Made by the first collection.
    old: Option<OldGeneration>,
    /// The limit that was asked for, and the one that the address space allowed.
    requested_limit: usize,
    limit: usize,
    stressed: bool,
    /// Whether it serves [`Heap::scoped`], and not compiled code from the start of a call to its end.
    is_scoped: bool,
}

type Made<'h> = Result<Ref<'h>, EvalError>;

impl Heap {
    pub(crate) const NEXT_OFFSET: usize = offset_of!(Heap, next);
    pub(crate) const END_OFFSET: usize = offset_of!(Heap, end);
    pub(crate) const STAMP_OFFSET: usize = offset_of!(Heap, stamp);
    pub(crate) const RECENT_OFFSET: usize = offset_of!(Heap, recent);

    /// Runs `work` with an empty heap, which is never collected.
    pub fn scoped<T>(work: impl FnOnce(&Heap) -> Result<T, EvalError>) -> Result<T, EvalError> {
        Self::scoped_within(Limits::current().heap, work)
    }

    pub(crate) fn scoped_within<T>(
        limit: usize,
        work: impl FnOnce(&Heap) -> Result<T, EvalError>,
    ) -> Result<T, EvalError> {
        thread_local!(static SPARE: Cell<Option<Box<Heap>>> = const { Cell::new(None) });
        let spare = SPARE.try_with(Cell::take).ok().flatten();
        let mut heap = match spare.filter(|heap| heap.requested_limit == limit) {
            Some(heap) => heap,
            None => Box::new(Self::new(limit)?),
        };
        let result = work(&heap);
        heap.clear();
        heap.trim();
        // A thread that is ending has no use for the spare.
        let _ = SPARE.try_with(|spare| spare.set(Some(heap)));
        result
    }

    /// A heap that serves each call from its start to its end.
    pub(crate) fn for_calls(limit: usize) -> Result<Self, EvalError> {
        let mut heap = Self::new(limit)?;
        heap.is_scoped = false;
        heap.annotations.get_mut().can_last = true;
        Ok(heap)
    }

    fn new(limit: usize) -> Result<Self, EvalError> {
        let nursery = Space::reserve(limit).ok_or(Failure::HeapExhausted(0))?;
        let mut heap = Self {
            next: Cell::new(nursery.start()),
            end: Cell::new(0),
            wants_collection: Cell::new(false),
            nursery_budget: 0,
            young_boxes: RefCell::default(),
            young_box_bytes: Cell::new(0),
            box_budget: 0,
            stamp: Stamp::new(),
            arrays: RefCell::default(),
            annotations: RefCell::default(),
            recent: Recent::none(),
            hashes: RefCell::default(),
            old: None,
            requested_limit: limit,
            limit: nursery.capacity(),
            nursery,
            stressed: is_stressed(),
            is_scoped: true,
        };
        heap.trim();
        Ok(heap)
    }

    /// A new cons.
    #[inline]
    pub fn cons<'h>(&'h self, car: Ref<'h>, cdr: Ref<'h>) -> Made<'h> {
        if self.next.get() + CONS_BYTES > self.end.get() {
            self.make_room(CONS_BYTES)?;
        }
        let cons = self.next.replace(self.next.get() + CONS_BYTES) as Word + CONS_TAG;
        // SAFETY: the cell is inside the nursery, and only `&mut self` can move or free it.
        unsafe {
            word::fields(cons).write([car.word(), cdr.word()]);
            Ok(Ref::from_word(cons))
        }
    }

    /// The elements consed in front of `tail`.
    #[inline]
    pub fn list<'h>(
        &'h self,
        elements: impl IntoIterator<Item = Ref<'h>>,
        tail: Ref<'h>,
    ) -> Made<'h> {
        let mut list = tail.word();
        let mut end = &raw mut list;
        // SAFETY: `end` is `list`, or the cdr of a cons that nothing else can see yet.
        unsafe {
            for element in elements {
                let cons = self.cons(element, tail)?.word();
                *end = cons;
                end = &raw mut (*word::fields(cons))[1];
            }
            Ok(Ref::from_word(list))
        }
    }

    /// An integer, from any of Rust's integer types.
    #[inline]
    pub fn integer(&self, n: impl ToPrimitive + Into<BigInt>) -> Made<'_> {
        match n.to_i64().and_then(Ref::fixnum) {
            Some(fixnum) => Ok(fixnum),
            None => self.adopt(boxed::bignum(n.into(), age::YOUNG)),
        }
    }

    /// A rational, which is in lowest terms with a positive denominator.
    #[inline]
    pub fn rational(&self, ratio: BigRational) -> Made<'_> {
        self.adopt(value::rational_word(ratio, age::YOUNG))
    }

    /// A number, from its parts.
    pub fn number(&self, complex: Complex) -> Made<'_> {
        self.adopt(value::number_word(complex, age::YOUNG))
    }

    /// A string.
    pub fn string(&self, bytes: &[u8]) -> Made<'_> {
        self.check_room(bytes.len())?;
        self.adopt(boxed::string(bytes, age::YOUNG))
    }

    /// Fails if `bytes` more would be past the limit. Ask before computing something large.
    #[inline]
    pub fn check_room(&self, bytes: usize) -> Result<(), EvalError> {
        if self.young_box_bytes.get().saturating_add(bytes) > self.limit {
            return Err(self.exhausted());
        }
        Ok(())
    }

    /// Takes charge of a fixnum or a new box.
    #[inline]
    fn adopt(&self, word: Word) -> Made<'_> {
        if word::is_box(word) {
            self.young_boxes.borrow_mut().push(word);
            // SAFETY: the box is new.
            if self.charge_box_bytes(unsafe { boxed::size(word) }) {
                self.check_room(0)?;
            }
        }
        // SAFETY: only `&mut self` can free the box.
        Ok(unsafe { Ref::from_word(word) })
    }

    /// Counts `bytes` against the budget for boxes. If that is exceeded, requests a collection and
    /// returns `true`.
    #[inline]
    fn charge_box_bytes(&self, bytes: usize) -> bool {
        let total = self.young_box_bytes.get() + bytes;
        self.young_box_bytes.set(total);
        let is_over_budget = total > self.box_budget;
        if is_over_budget {
            self.wants_collection.set(true);
        }
        is_over_budget
    }

    /// Whether the boxes made since the last collection exceed the limit.
    #[inline]
    pub(crate) fn is_over_limit(&self) -> bool {
        self.young_box_bytes.get() > self.limit
    }

    /// Makes sure that `bytes` of conses fit, past the budget if need be.
    #[cold]
    pub(crate) fn make_room(&self, bytes: usize) -> Result<(), EvalError> {
        let needed = self.next.get() + bytes;
        if needed > self.end.get() {
            let last = self.nursery.start() + self.nursery.capacity();
            if needed > last {
                return Err(self.exhausted());
            }
            self.end.set(if self.stressed { needed } else { last.min(needed + LOAN) });
            self.wants_collection.set(true);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn wants_collection(&self) -> bool {
        self.wants_collection.get()
    }

    #[cold]
    fn exhausted(&self) -> EvalError {
        Failure::HeapExhausted(self.limit).into()
    }

    /// Whether what is in the heap, or has been since it was cleared, needs more than a trimmed one.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        let collected = self.old.as_ref().map_or(0, OldGeneration::peak);
        collected.max(self.next.get() - self.nursery.start()) > RETAINED
    }

    /// Makes an empty heap small again.
    #[inline]
    pub(crate) fn trim(&mut self) {
        self.restart_nursery(NURSERY_BUDGET, BOX_BUDGET);
        self.nursery.trim(RETAINED);
        if let Some(old) = &mut self.old {
            old.trim(RETAINED);
        }
    }

    #[inline]
    fn restart_nursery(&mut self, nursery_budget: usize, box_budget: usize) {
        self.nursery_budget = nursery_budget.min(self.limit / 4) & !(CONS_BYTES - 1);
        self.box_budget = box_budget.min(self.limit / 4);
        self.nursery.note_filled(self.next.get());
        if self.stressed {
            (self.nursery_budget, self.box_budget) = (0, 0);
        }
        self.next.set(self.nursery.start());
        self.end.set(self.nursery.start() + self.nursery_budget);
        self.young_box_bytes.set(0);
        self.wants_collection.set(false);
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.clear();
    }
}
