//! Types: a set of kinds of value, and a range for the integers among them.

use num_bigint::Sign;
use num_traits::ToPrimitive;

use crate::value::word::{FIXNUM_MAX, FIXNUM_MIN};
use crate::{Element, Kinds, Value, View};

/// The integers from `low` to `high`. Either may be [`Range::INFINITY`] or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    /// The least.
    pub low: i128,
    /// The greatest.
    pub high: i128,
}

/// Bounds beyond this are loosened. It is so far below infinity that saturating sums and products
/// of an infinite bound stay beyond it.
const LARGEST_BOUND: i128 = 1 << 100;

impl Range {
    /// The bound of a range that has none.
    pub const INFINITY: i128 = i128::MAX;
    /// Every integer.
    pub const ALL: Self = Self { low: -Self::INFINITY, high: Self::INFINITY };
    /// No integer.
    pub const EMPTY: Self = Self { low: 1, high: 0 };
    /// The fixnums.
    pub const FIXNUM: Self = Self { low: FIXNUM_MIN as i128, high: FIXNUM_MAX as i128 };
    /// What a signed machine word holds.
    pub const SIGNED_WORD: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };
    /// What an unsigned machine word holds.
    pub const UNSIGNED_WORD: Self = Self { low: 0, high: u64::MAX as i128 };

    /// A range that has at least the integers from `low` to `high`.
    pub fn new(low: i128, high: i128) -> Self {
        if low > high {
            return Self::EMPTY;
        }
        Self {
            low: if low < -LARGEST_BOUND { -Self::INFINITY } else { low.min(LARGEST_BOUND) },
            high: if high > LARGEST_BOUND { Self::INFINITY } else { high.max(-LARGEST_BOUND) },
        }
    }

    /// The smallest range that has all these.
    pub fn spanning<const N: usize>(points: [i128; N]) -> Self {
        points.into_iter().fold(Self::EMPTY, |range, point| range.join(Self::new(point, point)))
    }

    /// Whether it has no integer.
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it has `n`.
    pub fn has(self, n: i128) -> bool {
        self.low <= n && n <= self.high
    }

    /// Whether `other` has all that this has.
    pub fn is_within(self, other: Self) -> bool {
        self.is_empty() || other.low <= self.low && self.high <= other.high
    }

    /// Whether a machine word, signed or unsigned, holds all of it.
    pub fn is_word(self) -> bool {
        self.is_within(Self::UNSIGNED_WORD) || self.is_within(Self::SIGNED_WORD)
    }

    /// The smallest range that has both.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    /// What both have.
    #[must_use]
    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The smallest range that has what this has and `other` has not.
    #[must_use]
    pub fn without(self, other: Self) -> Self {
        match (other.has(self.low), other.has(self.high)) {
            (true, true) => Self::EMPTY,
            (true, false) => Self::new(other.high + 1, self.high),
            (false, true) => Self::new(self.low, other.low - 1),
            (false, false) => self,
        }
    }
}

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    kinds: Kinds,
    /// Empty exactly when `kinds` has no integers.
    range: Range,
    /// What is known of it if it is an array.
    claim: Option<Claim>,
}

/// That the running call has claimed an array. That stays true, and no array changes its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// What the array holds.
    pub element: Element,
    /// It is at least this long.
    pub least_length: u32,
}

impl Type {
    /// Nothing is known.
    pub const ANY: Self = Self { kinds: Kinds::ANY, range: Range::ALL, claim: None };
    /// There is no value: control does not get past here.
    pub const NEVER: Self = Self { kinds: Kinds::NEVER, range: Range::EMPTY, claim: None };

    /// Values of these kinds, whose integers are in `range`.
    pub fn new(kinds: Kinds, range: Range) -> Self {
        if kinds.contains(Kinds::INTEGER) && !range.is_empty() {
            Self { kinds, range, claim: None }
        } else {
            Self { kinds: kinds - Kinds::INTEGER, range: Range::EMPTY, claim: None }
        }
    }

    /// The type of a constant.
    pub fn of(value: &Value) -> Self {
        let view = value.view();
        let n = match view {
            View::Fixnum(n) => n.into(),
            View::Bignum(n) if n.sign() == Sign::Minus => n.to_i128().unwrap_or(i128::MIN),
            View::Bignum(n) => n.to_i128().unwrap_or(i128::MAX),
            _ => return view.kind().into(),
        };
        Range::new(n, n).into()
    }

    /// The kinds that the value can be of.
    pub fn kinds(self) -> Kinds {
        self.kinds
    }

    /// Where the value is, if it is an integer.
    pub fn range(self) -> Range {
        self.range
    }

    /// The claim, if the value is an array that is known to have one.
    pub fn claim(self) -> Option<Claim> {
        self.claim.filter(|_| self.is(Kinds::ARRAY))
    }

    fn with_claim(self, claim: Option<Claim>) -> Self {
        Self { claim: claim.filter(|_| self.may_be(Kinds::ARRAY)), ..self }
    }

    /// Whether the value is of one of these kinds.
    pub fn is(self, kinds: Kinds) -> bool {
        kinds.contains(self.kinds)
    }

    /// Whether the value can be of one of these kinds.
    pub fn may_be(self, kinds: Kinds) -> bool {
        self.kinds.intersects(kinds)
    }

    /// Whether there is no value.
    pub fn is_never(self) -> bool {
        self.kinds.is_empty()
    }

    /// Whether the value is an integer in `range`.
    pub fn is_within(self, range: Range) -> bool {
        self.is(Kinds::INTEGER) && self.range.is_within(range)
    }

    /// Whether the value is a fixnum.
    pub fn is_fixnum(self) -> bool {
        self.is_within(Range::FIXNUM)
    }

    /// Whether the value is an integer that a machine word holds.
    pub fn is_word(self) -> bool {
        self.is(Kinds::INTEGER) && self.range.is_word()
    }

    /// The value, if it is one known integer.
    pub fn as_integer(self) -> Option<i128> {
        let Range { low, high } = self.range;
        (self.kinds == Kinds::INTEGER && low == high).then_some(low)
    }

    /// The value, if the type has only one.
    pub fn as_constant(self) -> Option<Value> {
        match self.kinds {
            Kinds::NIL => Some(Value::NIL),
            Kinds::T => Some(Value::T),
            _ => self.as_integer().map(Value::from),
        }
    }

    /// Where `(ifix value)` is.
    pub fn ifixed(self) -> Range {
        if self.is(Kinds::INTEGER) { self.range } else { self.range.join(Range::new(0, 0)) }
    }

    /// Where `(fix value)` is, if that is always an integer.
    pub fn fixed(self) -> Option<Range> {
        (!self.may_be(Kinds::RATIO | Kinds::COMPLEX)).then(|| self.ifixed())
    }

    /// The type of a value that has one of the two.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        let claim = match (self.claim, other.claim) {
            (claim, _) if !other.may_be(Kinds::ARRAY) => claim,
            (_, claim) if !self.may_be(Kinds::ARRAY) => claim,
            (Some(x), Some(y)) if x.element == y.element => {
                Some(if x.least_length < y.least_length { x } else { y })
            }
            _ => None,
        };
        Self { kinds: self.kinds | other.kinds, range: self.range.join(other.range), claim }
    }

    /// The type of a value that has both.
    #[must_use]
    pub fn meet(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let claims = self.claim.into_iter().chain(other.claim);
        Self::new(self.kinds & other.kinds, self.range.meet(other.range))
            .with_claim(claims.max_by_key(|claim| claim.least_length))
    }

    /// The type of a value that has this type but is none of the values of `other`.
    #[must_use]
    pub fn without(self, other: Self) -> Self {
        let kinds = self.kinds - (other.kinds - Kinds::INTEGER);
        Self::new(kinds, self.range.without(other.range)).with_claim(self.claim)
    }
}

impl From<Kinds> for Type {
    fn from(kinds: Kinds) -> Self {
        Self::new(kinds, Range::ALL)
    }
}

impl From<Range> for Type {
    fn from(range: Range) -> Self {
        Self::new(Kinds::INTEGER, range)
    }
}

impl From<Claim> for Type {
    fn from(claim: Claim) -> Self {
        Self::from(Kinds::ARRAY).with_claim(Some(claim))
    }
}
