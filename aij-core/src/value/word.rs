//! The tagged 64-bit word, and every offset that the runtime and compiled code share.
//!
//! | Low bits | Meaning | The rest |
//! |---|---|---|
//! | `0` | fixnum | a signed 63-bit integer |
//! | `0001` | cons in a call's heap | address of the car |
//! | `1001` | shared cons | address of the car |
//! | `011` | boxed atom | address of its header |
//! | `101` | symbol | its index |
//! | `111` | character or marker | a character's code, from bit 8 |

use crate::Symbol;

pub(crate) type Word = u64;

pub(crate) const TAG_MASK: Word = 7;
pub(crate) const CONS_TAG: Word = 1;
pub(crate) const BOX_TAG: Word = 3;
pub(crate) const SYMBOL_TAG: Word = 5;
pub(crate) const CHARACTER_TAG: Word = 7;
pub(crate) const SHARED_CONS_BIT: Word = 8;
pub(crate) const SYMBOL_SHIFT: u32 = 3;
pub(crate) const CHARACTER_SHIFT: u32 = 8;

/// Stands in a field of a new cons until compiled code fills it.
pub(crate) const HOLE: Word = 0x0f;
/// Stands in the car of a cons that has been copied; its cdr is then the copy.
pub(crate) const FORWARDED: Word = 0x17;

pub(crate) const NIL: Word = symbol(Symbol::NIL);
pub(crate) const T: Word = symbol(Symbol::T);

pub(crate) const FIXNUM_MIN: i64 = i64::MIN >> 1;
pub(crate) const FIXNUM_MAX: i64 = i64::MAX >> 1;

/// The size of a cons in a call's heap.
pub(crate) const CONS_BYTES: usize = 16;

pub(crate) const fn fixnum(n: i64) -> Option<Word> {
    if FIXNUM_MIN <= n && n <= FIXNUM_MAX { Some((n << 1) as Word) } else { None }
}

pub(crate) const fn symbol(symbol: Symbol) -> Word {
    (symbol.index() as Word) << SYMBOL_SHIFT | SYMBOL_TAG
}

pub(crate) const fn character(code: u8) -> Word {
    (code as Word) << CHARACTER_SHIFT | CHARACTER_TAG
}

pub(crate) const fn is_cons(word: Word) -> bool {
    word & TAG_MASK == CONS_TAG
}

pub(crate) const fn is_local_cons(word: Word) -> bool {
    word & (TAG_MASK | SHARED_CONS_BIT) == CONS_TAG
}

pub(crate) const fn is_shared_cons(word: Word) -> bool {
    word & (TAG_MASK | SHARED_CONS_BIT) == CONS_TAG | SHARED_CONS_BIT
}

pub(crate) const fn is_box(word: Word) -> bool {
    word & TAG_MASK == BOX_TAG
}

/// The car and cdr of a cons, in either space.
pub(crate) const fn fields(cons: Word) -> *mut [Word; 2] {
    (cons - CONS_TAG) as *mut _
}
