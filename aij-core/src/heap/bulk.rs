//! The elements of an array as machine integers, for copying many at once.

use num_traits::ToPrimitive;

use super::{Array, Heap};
use crate::{Element, EvalError, Ref, View};

/// A mutable array that a heap has claimed.
#[derive(Clone, Copy)]
pub struct Integers<'h>(Array<'h>, Element);

impl Heap {
    /// Claims `array`, which must have elements of this kind.
    pub fn integers<'h>(
        &'h self,
        element: Element,
        array: Ref<'h>,
    ) -> Result<Integers<'h>, EvalError> {
        Ok(Integers(self.array(element, array)?, element))
    }
}

impl Integers<'_> {
    /// How many elements it has.
    pub fn length(self) -> usize {
        self.0.len()
    }

    /// The element at `index`, if it is an integer of at most 128 bits.
    ///
    /// # Panics
    /// If the index is out of bounds.
    #[inline]
    pub fn get(self, index: usize) -> Option<i128> {
        match self.1.code() {
            1.. => Some(self.0.raw.get(index).into()),
            ..0 => Some((self.0.raw.get(index) as i64).into()),
            0 => match self.0.get(index).ok()?.view() {
                View::Fixnum(n) => Some(n.into()),
                View::Bignum(n) => n.to_i128(),
                _ => None,
            },
        }
    }

    /// Stores `n` at `index`, or fails if the array cannot hold it.
    ///
    /// # Panics
    /// If the index is out of bounds.
    #[inline]
    pub fn set(self, index: usize, n: i128) -> Result<(), EvalError> {
        if self.1.range().is_some_and(|range| range.has(n)) {
            self.0.store(index..index + 1, |_| n as u64);
            return Ok(());
        }
        self.0.fill(index..index + 1, self.0.heap.integer(n)?)
    }
}
