//! [`Ref`], a value borrowed from either space.

use std::marker::PhantomData;

use super::word::{self, Word};
use super::{Value, View, boxed, shared};
use crate::Symbol;

/// A value borrowed from a [`Value`] or from a [`Heap`](crate::Heap). Copying it is free.
///
/// Natives, comparison and printing are written on this type, so they serve both.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ref<'a> {
    word: Word,
    /// A heap belongs to one thread, so this is neither `Send` nor `Sync`.
    owner: PhantomData<(&'a Value, *const ())>,
}

impl<'a> Ref<'a> {
    /// The symbol `NIL`.
    pub const NIL: Self = Self::symbol(Symbol::NIL);
    /// The symbol `T`.
    pub const T: Self = Self::symbol(Symbol::T);

    /// # Safety
    /// `word` is a value that stays alive and in place for `'a`.
    #[inline]
    pub(crate) const unsafe fn from_word(word: Word) -> Self {
        Self { word, owner: PhantomData }
    }

    #[inline]
    pub(crate) const fn word(self) -> Word {
        self.word
    }

    /// The integer `n`, if it is a fixnum.
    #[inline]
    pub fn fixnum(n: i64) -> Option<Self> {
        word::fixnum(n).map(|word| Self { word, owner: PhantomData })
    }

    /// A symbol as a value.
    #[inline]
    pub const fn symbol(symbol: Symbol) -> Self {
        Self { word: word::symbol(symbol), owner: PhantomData }
    }

    /// The character with this code.
    #[inline]
    pub const fn character(code: u8) -> Self {
        Self { word: word::character(code), owner: PhantomData }
    }

    /// `T` or `NIL`.
    #[inline]
    pub const fn boolean(truth: bool) -> Self {
        if truth { Self::T } else { Self::NIL }
    }

    /// What this value is.
    #[inline(always)]
    pub fn view(self) -> View<'a, Ref<'a>> {
        // SAFETY: the fields of a cons live as long as it does.
        unsafe { view(self.word, |field| Self::from_word(*field)) }
    }

    /// Whether this is the symbol `NIL`.
    #[inline]
    pub fn is_nil(self) -> bool {
        self.word == word::NIL
    }

    /// The integer, if this is a fixnum.
    #[inline]
    pub fn as_fixnum(self) -> Option<i64> {
        (self.word & 1 == 0).then_some(self.word as i64 >> 1)
    }

    /// The symbol, if this is one.
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        if let View::Symbol(symbol) = self.view() { Some(symbol) } else { None }
    }

    /// The code, if this is a character.
    #[inline]
    pub fn as_character(self) -> Option<u8> {
        if let View::Character(code) = self.view() { Some(code) } else { None }
    }

    /// The characters, if this is a string.
    #[inline]
    pub fn as_string(self) -> Option<&'a [u8]> {
        if let View::String(bytes) = self.view() { Some(bytes) } else { None }
    }

    /// The car and cdr, if this is a cons.
    #[inline]
    pub fn as_cons(self) -> Option<(Self, Self)> {
        // SAFETY: the tag says that this is a cons, whose fields live as long as it does.
        word::is_cons(self.word).then(|| unsafe {
            let [car, cdr] = *word::fields(self.word);
            (Self::from_word(car), Self::from_word(cdr))
        })
    }

    /// The car, or `NIL` for an atom.
    #[inline]
    pub fn car(self) -> Self {
        self.as_cons().map_or(Self::NIL, |(car, _)| car)
    }

    /// The cdr, or `NIL` for an atom.
    #[inline]
    pub fn cdr(self) -> Self {
        self.as_cons().map_or(Self::NIL, |(_, cdr)| cdr)
    }

    /// The elements of a list, whatever atom ends it.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            let (car, cdr) = self.as_cons()?;
            self = cdr;
            Some(car)
        })
    }

    /// A number that two live values have in common only if they are one object, and so equal.
    /// Equal fixnums, characters and symbols are always one object.
    #[inline]
    pub fn identity(self) -> u64 {
        self.word
    }

    /// Whether a walk could meet this object by two paths, or a copy would lack its annotations.
    /// If not, its identity does not matter.
    #[inline]
    pub fn may_be_aliased(self) -> bool {
        if self.is_in_heap() || self.has_annotations() {
            return true;
        }
        // SAFETY: this is alive, and it is not in a heap.
        unsafe { shared::count(self.word) }
            .is_some_and(|count| count.load(std::sync::atomic::Ordering::Relaxed) > 1)
    }

    /// Whether this is a cons or a large atom that a heap made and no [`Value`] holds.
    #[inline]
    pub fn is_in_heap(self) -> bool {
        // SAFETY: the tag says that this is a box, and it is alive.
        let age = || unsafe { &boxed::header(self.word).age };
        word::is_local_cons(self.word)
            || word::is_box(self.word)
                && age().load(std::sync::atomic::Ordering::Relaxed) != boxed::age::SHARED
    }

    /// An owned value. Only conses that are in a heap are copied, and sharing is kept.
    #[inline]
    pub fn to_value(self) -> Value {
        self.to_value_measured().0
    }

    /// As [`to_value`](Self::to_value), with the bytes that the value took from a heap.
    #[inline]
    pub fn to_value_measured(self) -> (Value, usize) {
        // SAFETY: `Ref` cannot leave its thread, and both paths make the count that `Value` owns.
        unsafe {
            if self.is_in_heap() {
                let (word, bytes) = shared::export(self.word);
                (Value::from_word(word), bytes)
            } else {
                shared::retain(self.word);
                (Value::from_word(self.word), 0)
            }
        }
    }
}

/// # Safety
/// `word` is a value that lives for `'a`.
#[inline(always)]
pub(super) unsafe fn view<'a, T>(word: Word, field: impl Fn(*const Word) -> T) -> View<'a, T> {
    if word & 1 == 0 {
        return View::Fixnum(word as i64 >> 1);
    }
    match word & word::TAG_MASK {
        word::CONS_TAG => {
            let car = word::fields(word).cast::<Word>();
            View::Cons(field(car), field(car.wrapping_add(1)))
        }
        // SAFETY: the tag says that this is a box.
        word::BOX_TAG => unsafe { boxed::view(word) },
        word::SYMBOL_TAG => View::Symbol(Symbol::at((word >> word::SYMBOL_SHIFT) as u32)),
        _ => View::Character((word >> word::CHARACTER_SHIFT) as u8),
    }
}

impl From<i32> for Ref<'_> {
    #[inline]
    fn from(n: i32) -> Self {
        Self { word: (i64::from(n) << 1) as Word, owner: PhantomData }
    }
}
