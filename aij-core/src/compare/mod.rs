//! Equality, order and hashing of values.
//!
//! All three are loops that cost time in proportion to the objects in a value, not to its leaves.
//! After Adams and Dybvig ("Efficient nondestructive equality checking for trees and graphs"), a
//! walk remembers only a sample of the conses it meets, so an unshared value pays almost nothing.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::{DefaultHashBuilder, HashMap};
use num_bigint::BigInt;
use once_cell::sync::Lazy;
use smallvec::SmallVec;

use crate::value::word;
use crate::{BigRational, Ref, Symbol, Value, View};

impl PartialEq for Ref<'_> {
    /// ACL2's `equal`.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (x, y) = (self.word(), other.word());
        x == y
            || word::is_cons(x) && word::is_cons(y) && equal_conses(*self, *other)
            || word::is_box(x) && word::is_box(y) && equal_atoms(*self, *other)
    }
}

impl Eq for Ref<'_> {}

impl Ord for Ref<'_> {
    /// ACL2's `lexorder`: rationals, other numbers, characters, strings, symbols, then conses.
    fn cmp(&self, other: &Self) -> Ordering {
        if word::is_cons(self.word()) {
            first_difference(*self, *other, order_leaves)
        } else {
            order_leaves(*self, *other)
        }
    }
}

impl PartialOrd for Ref<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Ref<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(digest(*self));
    }
}

impl PartialEq for Value {
    /// ACL2's `equal`.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_ref() == other.as_ref()
    }
}

impl Eq for Value {}

impl Ord for Value {
    /// ACL2's `lexorder`.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_ref().cmp(&other.as_ref())
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_ref().hash(state);
    }
}

impl Ord for Symbol {
    /// ACL2's `symbol<`: by name, then by the name of the package.
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        let by_package = || self.package().name().cmp(other.package().name());
        self.name().cmp(other.name()).then_with(by_package)
    }
}

impl PartialOrd for Symbol {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn equal_conses(x: Ref, y: Ref) -> bool {
    if x.remembered_hash().zip(y.remembered_hash()).is_some_and(|(x, y)| x != y) {
        return false;
    }
    let differ = |x: Ref, y: Ref| {
        let equal = word::is_box(x.word()) && word::is_box(y.word()) && equal_atoms(x, y);
        if equal { Ordering::Equal } else { Ordering::Less }
    };
    first_difference(x, y, differ).is_eq()
}

/// Each number has one form, so its parts decide. `BigRational`'s own `eq` would divide.
fn equal_atoms(x: Ref, y: Ref) -> bool {
    let same = |x: &BigRational, y: &BigRational| x.numer() == y.numer() && x.denom() == y.denom();
    match (x.view(), y.view()) {
        (View::String(x), View::String(y)) => x == y,
        (View::Bignum(x), View::Bignum(y)) => x == y,
        (View::Ratio(x), View::Ratio(y)) => same(x, y),
        (View::Complex(x), View::Complex(y)) => {
            same(&x.real, &y.real) && same(&x.imaginary, &y.imaginary)
        }
        _ => false,
    }
}

/// The order of two values that are not both conses.
fn order_leaves(x: Ref, y: Ref) -> Ordering {
    let rank = |view| match view {
        View::Fixnum(_) | View::Bignum(_) | View::Ratio(_) => 0,
        View::Complex(_) => 1,
        View::Character(_) => 2,
        View::String(_) => 3,
        View::Symbol(_) => 4,
        View::Array(_) => 5,
        View::<Ref>::Cons(..) => 6,
    };
    match (x.view(), y.view()) {
        (View::Fixnum(x), View::Fixnum(y)) => x.cmp(&y),
        (View::Character(x), View::Character(y)) => x.cmp(&y),
        (View::String(x), View::String(y)) => x.cmp(y),
        (View::Symbol(x), View::Symbol(y)) => x.cmp(&y),
        (View::Array(x), View::Array(y)) => x.cmp(&y),
        (left, right) => rank(left).cmp(&rank(right)).then_with(|| crate::number::compare(x, y)),
    }
}

/// What `leaves` says of the first parts, cars before cdrs, that it does not find equal. It is
/// asked only about two different objects that are not both conses.
#[inline(always)]
fn first_difference<'a>(
    mut x: Ref<'a>,
    mut y: Ref<'a>,
    leaves: impl Fn(Ref, Ref) -> Ordering,
) -> Ordering {
    let mut pending = SmallVec::<(Ref, Ref), 32>::new();
    let mut sampler = Sampler::new();
    let mut classes = None;
    loop {
        if x.identity() != y.identity() {
            if let (Some((x_car, x_cdr)), Some((y_car, y_cdr))) = (x.as_cons(), y.as_cons()) {
                if !(sampler.is_due() && sampler.note(unite(&mut classes, x, y))) {
                    if x_car.identity() == y_car.identity() {
                        (x, y) = (x_cdr, y_cdr);
                    } else {
                        if x_cdr.identity() != y_cdr.identity() {
                            pending.push((x_cdr, y_cdr));
                        }
                        (x, y) = (x_car, y_car);
                    }
                    continue;
                }
            } else if !(is_large_atom(x) && unite(&mut classes, x, y)) {
                let order = leaves(x, y);
                if order.is_ne() {
                    return order;
                }
            }
        }
        let Some(next) = pending.pop() else { return Ordering::Equal };
        (x, y) = next;
    }
}

/// Puts two objects in one class of a union-find forest, and says whether they were already.
///
/// A pair is united before it is compared. That is sound even for the order: a chain through
/// pairs still being compared would make some value larger than itself.
#[cold]
fn unite(parents: &mut Option<HashMap<u64, u64>>, x: Ref, y: Ref) -> bool {
    let parents = parents.get_or_insert_default();
    let [x, y] = [x, y].map(|object| {
        let mut node = object.identity();
        while let Some(&parent) = parents.get(&node) {
            let Some(&grandparent) = parents.get(&parent) else { return parent };
            parents.insert(node, grandparent);
            node = grandparent;
        }
        node
    });
    if x != y {
        parents.insert(x, y);
    }
    x == y
}

/// Whether looking `value` up in a table is cheaper than reading it again.
#[inline]
fn is_large_atom(value: Ref) -> bool {
    const BYTES: usize = 2048;
    let integer = |n: &BigInt| n.iter_u64_digits().len() > BYTES / 8;
    let ratio = |r: &BigRational| integer(r.numer()) || integer(r.denom());
    match value.view() {
        View::String(bytes) => bytes.len() > BYTES,
        View::Bignum(n) => integer(n),
        View::Ratio(r) => ratio(r),
        View::Complex(c) => ratio(&c.real) || ratio(&c.imaginary),
        _ => false,
    }
}

/// Chooses the conses to remember: none for a stretch, then all until some in a row are new.
///
/// Each round remembers new conses, so a walk takes a bounded number of steps for each cons.
struct Sampler {
    /// Conses left in this stretch.
    unrecorded: u32,
    /// The length of the next stretch, which is short while sharing is being found.
    stretch: u32,
    new_in_a_row: u32,
}

impl Sampler {
    const SHORTEST: u32 = 16;
    const LONGEST: u32 = 2048;
    const NEW_PER_ROUND: u32 = 4;

    #[inline]
    fn new() -> Self {
        Self { unrecorded: Self::LONGEST, stretch: Self::LONGEST, new_in_a_row: 0 }
    }

    #[inline]
    fn is_due(&mut self) -> bool {
        let due = self.unrecorded == 0;
        if !due {
            self.unrecorded -= 1;
        }
        due
    }

    /// Takes, and gives back, whether the cons that was due had been seen.
    #[inline]
    fn note(&mut self, seen: bool) -> bool {
        self.new_in_a_row += 1;
        if seen {
            (self.new_in_a_row, self.stretch) = (0, Self::SHORTEST);
        } else if self.new_in_a_row == Self::NEW_PER_ROUND {
            (self.new_in_a_row, self.unrecorded) = (0, self.stretch);
            self.stretch = Self::LONGEST.min(2 * self.stretch);
        }
        seen
    }
}

pub(crate) static SEEDED: Lazy<DefaultHashBuilder> = Lazy::new(DefaultHashBuilder::default);

/// A hash of the whole value, which differs between processes.
///
/// That of a cons is `scramble(car's) + STEP * cdr's` modulo a prime, so a list is summed from its
/// front. Modulo 2^64, some pairs of lists would collide whatever the seed.
fn digest(mut value: Ref) -> u64 {
    const STEP: u64 = 0x1e37_79b9_7f4a_7c15;
    enum Then<'a> {
        /// The digest is that of a car: go on with this cdr.
        Continue(Ref<'a>),
        /// The digest is that of the rest of the list, which is this object.
        Remember(u64),
    }
    let seeded = &*SEEDED;
    let mut pending = SmallVec::<(u64, u64, Then), 16>::new();
    let mut sampler = Sampler::new();
    let mut known: Option<HashMap<u64, u64>> = None;
    let (mut sum, mut weight) = (0u64, 1u64);
    loop {
        let cons = value.as_cons();
        let mut found = None;
        if if cons.is_some() { sampler.is_due() } else { is_large_atom(value) } {
            found = known.get_or_insert_default().get(&value.identity()).copied();
            if cons.is_some() {
                sampler.note(found.is_some());
            }
            if found.is_none() {
                pending.push((sum, weight, Then::Remember(value.identity())));
                (sum, weight) = (0, 1);
            }
        }
        let mut done = match (found, cons) {
            (Some(digest), _) => digest,
            (None, None) => digest_atom(seeded, value),
            (None, Some((car, cdr))) => {
                pending.push((sum, weight, Then::Continue(cdr)));
                (sum, weight, value) = (0, 1, car);
                continue;
            }
        };
        loop {
            done = multiply_add(weight, done, sum);
            let Some((outer_sum, outer_weight, then)) = pending.pop() else {
                // A table reads the top bits too.
                return done.wrapping_mul(STEP);
            };
            (sum, weight) = (outer_sum, outer_weight);
            match then {
                Then::Remember(object) => drop(known.get_or_insert_default().insert(object, done)),
                Then::Continue(cdr) => {
                    sum = multiply_add(weight, seeded.hash_one(done), sum);
                    (weight, value) = (multiply_add(weight, STEP, 0), cdr);
                    break;
                }
            }
        }
    }
}

/// `factor * other + addend`, modulo the prime 2^61 - 1. `factor` and `addend` are below that.
#[inline]
fn multiply_add(factor: u64, other: u64, addend: u64) -> u64 {
    const MODULUS: u64 = (1 << 61) - 1;
    let total = u128::from(factor) * u128::from(other) + u128::from(addend);
    let (high, low) = ((total >> 61) as u64, total as u64 & MODULUS);
    ((high & MODULUS) + (high >> 61) + low) % MODULUS
}

#[inline]
pub(crate) fn digest_atom(seeded: &DefaultHashBuilder, atom: Ref) -> u64 {
    if word::is_box(atom.word()) { digest_box(seeded, atom) } else { seeded.hash_one(atom.word()) }
}

fn digest_box(seeded: &DefaultHashBuilder, atom: Ref) -> u64 {
    fn parts(ratio: &BigRational) -> [&BigInt; 2] {
        [ratio.numer(), ratio.denom()]
    }
    match atom.view() {
        View::String(bytes) => seeded.hash_one(bytes),
        View::Bignum(n) => seeded.hash_one(n),
        View::Ratio(r) => seeded.hash_one(parts(r)),
        View::Complex(c) => seeded.hash_one([parts(&c.real), parts(&c.imaginary)]),
        _ => seeded.hash_one(atom.identity()),
    }
}
