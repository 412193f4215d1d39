//! ACL2's values.
//!
//! A value is one tagged word. Its conses are in one of two spaces, laid out alike: the shared
//! space, where [`Value`] counts references, or the [`Heap`](crate::Heap) of a running call.
#![allow(unsafe_code)]

pub(crate) mod accounting;
pub(crate) mod array;
mod borrowed;
pub(crate) mod boxed;
mod notes;
pub(crate) mod shared;
pub(crate) mod sparse;
mod view;
pub(crate) mod word;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

pub use array::Element;
pub use borrowed::Ref;
pub(crate) use notes::expire_duplicate_annotations;
pub use view::{BigRational, Complex, Kinds, View};

use crate::Symbol;
use boxed::age;
use word::Word;

/// An ACL2 value: immutable, cheap to clone, and usable from any thread.
///
/// ```
/// use aij_core::{Value, View};
///
/// let list = Value::list([Value::from(1), Value::string("two")]);
/// assert!(matches!(list.car().view(), View::Fixnum(1)));
/// assert_eq!(list.iter().count(), 2);
/// ```
#[repr(transparent)]
pub struct Value(Word);

static NIL: Value = Value::NIL;

impl Value {
    /// The symbol `NIL`.
    pub const NIL: Self = Self(word::NIL);
    /// The symbol `T`.
    pub const T: Self = Self(word::T);

    /// # Safety
    /// `word` is in the shared space, and the caller hands over one count of it.
    #[inline]
    unsafe fn from_word(word: Word) -> Self {
        Self(word)
    }

    fn into_word(self) -> Word {
        std::mem::ManuallyDrop::new(self).0
    }

    /// A new cons.
    #[inline]
    pub fn cons(car: Value, cdr: Value) -> Self {
        accounting::record_allocation(shared::CONS_BYTES);
        Self(shared::cons(car.into_word(), cdr.into_word()))
    }

    /// A true list.
    pub fn list(elements: impl IntoIterator<Item = Value>) -> Self {
        Self::list_with_tail(elements, Self::NIL)
    }

    /// The elements consed in front of `tail`.
    pub fn list_with_tail(elements: impl IntoIterator<Item = Value>, tail: Value) -> Self {
        let (mut list, mut length) = (Self::NIL, 0);
        let mut end: *mut Word = &raw mut list.0;
        // SAFETY: `end` holds `NIL`, in `list` or in a cons that nothing else can see yet.
        unsafe {
            for element in elements {
                let cons = shared::cons(element.into_word(), word::NIL);
                *end = cons;
                end = &raw mut (*word::fields(cons))[1];
                length += 1;
            }
            *end = tail.into_word();
        }
        accounting::record_allocation(length * shared::CONS_BYTES);
        list
    }

    /// The string with these 8-bit characters.
    pub fn string(bytes: impl AsRef<[u8]>) -> Self {
        Self(boxed::string(bytes.as_ref(), age::SHARED))
    }

    /// The character with this code.
    #[inline]
    pub const fn character(code: u8) -> Self {
        Self(word::character(code))
    }

    /// This value, borrowed.
    #[inline]
    pub fn as_ref(&self) -> Ref<'_> {
        // SAFETY: `self` keeps the value alive, and shared objects never move.
        unsafe { Ref::from_word(self.0) }
    }

    /// What this value is.
    #[inline(always)]
    pub fn view(&self) -> View<'_, &Value> {
        // SAFETY: the fields of a shared cons are owned words, which is all that `Value` is.
        unsafe { borrowed::view(self.0, |field| &*field.cast::<Value>()) }
    }

    /// Whether this is the symbol `NIL`.
    #[inline]
    pub fn is_nil(&self) -> bool {
        self.as_ref().is_nil()
    }

    /// The integer, if this is a fixnum.
    #[inline]
    pub fn as_fixnum(&self) -> Option<i64> {
        self.as_ref().as_fixnum()
    }

    /// The symbol, if this is one.
    #[inline]
    pub fn as_symbol(&self) -> Option<Symbol> {
        self.as_ref().as_symbol()
    }

    /// The characters, if this is a string.
    #[inline]
    pub fn as_string(&self) -> Option<&[u8]> {
        self.as_ref().as_string()
    }

    /// The car and cdr, if this is a cons.
    #[inline]
    pub fn as_cons(&self) -> Option<(&Value, &Value)> {
        if let View::Cons(car, cdr) = self.view() { Some((car, cdr)) } else { None }
    }

    /// The car, or `NIL` for an atom.
    #[inline]
    pub fn car(&self) -> &Value {
        self.as_cons().map_or(&NIL, |(car, _)| car)
    }

    /// The cdr, or `NIL` for an atom.
    #[inline]
    pub fn cdr(&self) -> &Value {
        self.as_cons().map_or(&NIL, |(_, cdr)| cdr)
    }

    /// The elements of a list, whatever atom ends it.
    #[inline]
    pub fn iter(&self) -> Elements<'_> {
        Elements(self)
    }

    /// Whether this is a list that ends in `NIL`.
    pub fn is_true_list(&self) -> bool {
        let mut elements = self.iter();
        elements.by_ref().for_each(drop);
        elements.rest().is_nil()
    }

    /// See [`Ref::identity`].
    #[inline]
    pub fn identity(&self) -> u64 {
        self.0
    }
}

/// The elements of a list; see [`Value::iter`].
#[derive(Clone, Copy)]
pub struct Elements<'a>(&'a Value);

impl<'a> Elements<'a> {
    /// The part of the list that has not been visited.
    pub fn rest(&self) -> &'a Value {
        self.0
    }
}

impl<'a> Iterator for Elements<'a> {
    type Item = &'a Value;

    #[inline]
    fn next(&mut self) -> Option<&'a Value> {
        let (car, cdr) = self.0.as_cons()?;
        self.0 = cdr;
        Some(car)
    }
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: `self` is alive and shared.
        unsafe { shared::retain(self.0) };
        Self(self.0)
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `self` owns one count.
        unsafe { shared::release(self.0) }
    }
}

impl From<Symbol> for Value {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self(word::symbol(symbol))
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::T } else { Self::NIL }
    }
}

macro_rules! from_machine_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline]
            fn from(n: $integer) -> Self {
                n.to_i64().and_then(word::fixnum).map_or_else(|| BigInt::from(n).into(), Self)
            }
        }
    )*};
}
from_machine_integers!(i32, u32, i64, u64, usize, i128);

impl From<BigInt> for Value {
    fn from(n: BigInt) -> Self {
        Self(integer_word(n, age::SHARED))
    }
}

impl From<BigRational> for Value {
    /// `ratio` is in lowest terms, as `BigRational::new` and its arithmetic leave it.
    fn from(ratio: BigRational) -> Self {
        Self(rational_word(ratio, age::SHARED))
    }
}

impl From<Complex> for Value {
    fn from(complex: Complex) -> Self {
        Self(number_word(complex, age::SHARED))
    }
}

// These three choose each number's one form, for both spaces.

#[inline]
pub(crate) fn integer_word(n: BigInt, age: u8) -> Word {
    n.to_i64().and_then(word::fixnum).unwrap_or_else(|| boxed::bignum(n, age))
}

#[inline]
pub(crate) fn rational_word(ratio: BigRational, age: u8) -> Word {
    if ratio.is_integer() {
        integer_word(ratio.into_raw().0, age)
    } else {
        boxed::ratio(ratio, age)
    }
}

pub(crate) fn number_word(complex: Complex, age: u8) -> Word {
    if complex.imaginary.is_zero() {
        rational_word(complex.real, age)
    } else {
        boxed::complex(complex, age)
    }
}
