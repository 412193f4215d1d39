//! Atoms too large for a word: bignums, ratios, complex rationals, strings and arrays.
//!
//! A box never moves. It is counted like a shared cons; the heap that makes one holds its first
//! count, and gives that up when a collection finds the box unreachable.

use std::alloc::{self, Layout};
use std::mem::offset_of;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

use num_bigint::{BigInt, Sign};

use super::array::{ARRAY_DIGEST, RawArray};
use super::word::{BOX_TAG, Word};
use super::{BigRational, Complex, View, accounting};

/// Ordered so that `integerp`, `rationalp` and `acl2-numberp` are one comparison each.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum BoxKind {
    /// A bignum from 2^62 to 2^64 - 1: [`Header::summary`] is all of it.
    Word,
    /// Likewise, from -2^63 to -2^62 - 1.
    NegativeWord,
    Bignum,
    Ratio,
    Complex,
    String,
    Array,
}

/// Who knows of a box. A collection raises the age of each box it reaches.
pub(crate) mod age {
    pub(crate) const YOUNG: u8 = 0;
    pub(crate) const OLD: u8 = 1;
    pub(crate) const MARKED: u8 = 2;
    /// A `Value` may refer to it, so no collector may change its age.
    pub(crate) const SHARED: u8 = 3;
}

#[repr(C)]
pub(crate) struct Header {
    pub(crate) count: AtomicUsize,
    pub(crate) kind: BoxKind,
    pub(crate) age: AtomicU8,
    /// The mark of a shared box, for the heap that made it. Only that heap clears it. Any collector
    /// sets it, which at worst keeps the box for one more collection.
    pub(crate) is_reached: AtomicBool,
    /// A quick hash of part of the value, by which compiled code tells most unequal boxes apart.
    /// For an array, see [`ARRAY_DIGEST`].
    pub(crate) digest: AtomicU32,
    /// What compiled code reads: a string's or an array's length, or the low 64 bits of a bignum in two's
    /// complement.
    pub(super) summary: u64,
}

pub(crate) const KIND_OFFSET: i32 = offset_of!(Header, kind) as i32 - BOX_TAG as i32;
pub(crate) const DIGEST_OFFSET: i32 = offset_of!(Header, digest) as i32 - BOX_TAG as i32;
pub(crate) const SUMMARY_OFFSET: i32 = offset_of!(Header, summary) as i32 - BOX_TAG as i32;
pub(crate) const BYTES_OFFSET: i32 = size_of::<Header>() as i32 - BOX_TAG as i32;

#[repr(C)]
struct Boxed<T> {
    header: Header,
    payload: T,
}

impl Header {
    pub(super) fn new(kind: BoxKind, age: u8, digest: u32, summary: u64) -> Self {
        let digest = if kind == BoxKind::Array { digest } else { digest & !ARRAY_DIGEST };
        let (count, is_reached) = (AtomicUsize::new(1), AtomicBool::new(true));
        Self { count, kind, age: age.into(), is_reached, digest: digest.into(), summary }
    }
}

#[inline]
fn new<T>(mut header: Header, payload: T) -> Word {
    let is_shared = *header.age.get_mut() == age::SHARED;
    let word = Box::into_raw(Box::new(Boxed { header, payload })) as Word + BOX_TAG;
    if is_shared {
        // SAFETY: the box is new.
        accounting::record_allocation(unsafe { size(word) });
    }
    word
}

/// `n` must not be a fixnum.
#[inline]
pub(crate) fn bignum(n: BigInt, age: u8) -> Word {
    let mut digits = n.iter_u64_digits();
    let low = digits.next().unwrap_or(0);
    let (kind, summary) = match n.sign() {
        Sign::Minus if digits.len() == 0 && low <= 1 << 63 => {
            (BoxKind::NegativeWord, low.wrapping_neg())
        }
        Sign::Minus => (BoxKind::Bignum, low.wrapping_neg()),
        _ if digits.len() == 0 => (BoxKind::Word, low),
        _ => (BoxKind::Bignum, low),
    };
    new(Header::new(kind, age, (low ^ low >> 32) as u32, summary), n)
}

pub(crate) fn ratio(ratio: BigRational, age: u8) -> Word {
    new(Header::new(BoxKind::Ratio, age, 0, 0), ratio)
}

pub(crate) fn complex(complex: Complex, age: u8) -> Word {
    new(Header::new(BoxKind::Complex, age, 0, 0), complex)
}

pub(crate) fn string(bytes: &[u8], age: u8) -> Word {
    let layout = string_layout(bytes.len());
    if age == age::SHARED {
        accounting::record_allocation(layout.size());
    }
    let ends = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            u64::from_le_bytes(first) ^ u64::from_be_bytes(last).rotate_left(5)
        }
        _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let digest = ((ends ^ bytes.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    // SAFETY: the layout has room for a header and then the bytes.
    unsafe {
        let header = alloc::alloc(layout).cast::<Header>();
        if header.is_null() {
            alloc::handle_alloc_error(layout);
        }
        header.write(Header::new(BoxKind::String, age, digest, bytes.len() as u64));
        ptr::copy_nonoverlapping(bytes.as_ptr(), header.add(1).cast(), bytes.len());
        header as Word + BOX_TAG
    }
}

fn string_layout(length: usize) -> Layout {
    Layout::from_size_align(size_of::<Header>() + length, align_of::<Header>())
        .expect("a string that is in memory has a valid size")
}

/// # Safety
/// `word` is a box that lives for `'a`.
#[inline]
pub(crate) unsafe fn header<'a>(word: Word) -> &'a Header {
    // SAFETY: every box starts with a header.
    unsafe { &*((word - BOX_TAG) as *const Header) }
}

fn boxed<T>(word: Word) -> *mut Boxed<T> {
    (word - BOX_TAG) as *mut _
}

/// # Safety
/// `word` is a box that lives for `'a`.
#[inline]
pub(crate) unsafe fn view<'a, T>(word: Word) -> View<'a, T> {
    // SAFETY: each constructor above pairs its kind with this payload.
    unsafe {
        let header = header(word);
        match header.kind {
            BoxKind::Word | BoxKind::NegativeWord | BoxKind::Bignum => {
                View::Bignum(&(*boxed(word)).payload)
            }
            BoxKind::Array => View::Array(word),
            BoxKind::Ratio => View::Ratio(&(*boxed(word)).payload),
            BoxKind::Complex => View::Complex(&(*boxed(word)).payload),
            BoxKind::String => {
                let bytes = boxed::<()>(word).cast::<Header>().add(1).cast();
                View::String(std::slice::from_raw_parts(bytes, header.summary as usize))
            }
        }
    }
}

/// About how many bytes the box holds.
///
/// # Safety
/// `word` is a live box.
#[inline]
pub(crate) unsafe fn size(word: Word) -> usize {
    let integer = |n: &BigInt| size_of::<BigInt>() + n.iter_u64_digits().len() * 8;
    let rational = |r: &BigRational| integer(r.numer()) + integer(r.denom());
    // SAFETY: the caller's promise.
    let payload = match unsafe { view::<()>(word) } {
        View::Bignum(n) => integer(n),
        View::Ratio(r) => rational(r),
        View::Complex(c) => rational(&c.real) + rational(&c.imaginary),
        View::String(bytes) => bytes.len(),
        _ => {
            // SAFETY: only the header is read.
            let array = unsafe { RawArray::of_box(word) };
            array.map_or(0, RawArray::count_bytes)
        }
    };
    size_of::<Header>() + payload
}

/// Frees a box, and gives `owned` each count that it held.
///
/// # Safety
/// `word` is a box that nothing refers to any more.
#[inline]
pub(crate) unsafe fn free(word: Word, owned: impl FnMut(Word)) {
    // SAFETY: each kind is freed as its constructor above allocated it.
    unsafe {
        let &Header { kind, summary, .. } = header(word);
        match kind {
            BoxKind::Word | BoxKind::NegativeWord | BoxKind::Bignum => {
                drop(Box::from_raw(boxed::<BigInt>(word)))
            }
            BoxKind::Array => RawArray::of_box(word).expect("it is one").free(owned),
            BoxKind::Ratio => drop(Box::from_raw(boxed::<BigRational>(word))),
            BoxKind::Complex => drop(Box::from_raw(boxed::<Complex>(word))),
            BoxKind::String => {
                alloc::dealloc(boxed::<()>(word).cast(), string_layout(summary as usize));
            }
        }
    }
}
