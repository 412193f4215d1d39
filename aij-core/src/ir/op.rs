//! Operations, and the types of their results.

use super::{Claim, Expr, Range, Type};
use crate::{Effect, Element, Kinds, Native};

/// An operation on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// A native.
    Native(Native),
    /// Whether the operand is an integer in this range, which a machine word holds.
    Within(Range),
    /// The result on the `ifix` of each operand, modulo 2^64.
    Wrapping(WordOp),
    /// A cons whose other field is the operand, and whose given field is a hole, to be filled once.
    OpenCons(Field),
    /// The hole in this field of an open cons. A hole is not a value: it can only be filled.
    Hole(Field),
    /// Fills a hole with a value. Its own value is `NIL`.
    Fill,
    /// What the cdr of an open cons has been filled with.
    Filled,
}

/// Arithmetic whose low bits depend only on the low bits of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum WordOp {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// By a count from 0 to 63.
    ShiftLeft,
}

/// A field of a cons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Field {
    Car,
    Cdr,
}

impl WordOp {
    /// The native whose low bits it gives.
    pub fn exact(self) -> Native {
        match self {
            Self::Add => Native::Add,
            Self::Subtract => Native::Subtract,
            Self::Multiply => Native::Multiply,
            Self::And => Native::Logand,
            Self::Or => Native::Logior,
            Self::Xor => Native::Logxor,
            Self::ShiftLeft => Native::Ash,
        }
    }
}

impl Native {
    /// Each fused operation, with its first step and the one that takes that and a third operand.
    pub(crate) const FUSED: [(Self, [Self; 2]); 5] = [
        (Self::AddMod, [Self::Add, Self::Mod]),
        (Self::SubtractMod, [Self::Subtract, Self::Mod]),
        (Self::MultiplyMod, [Self::Multiply, Self::Mod]),
        (Self::MultiplyFloor, [Self::Multiply, Self::Floor]),
        (Self::MultiplyTruncate, [Self::Multiply, Self::Truncate]),
    ];

    /// If it is a fused operation, its two steps.
    pub fn steps(self) -> Option<[Self; 2]> {
        Self::FUSED.into_iter().find(|&(fused, _)| fused == self).map(|(_, steps)| steps)
    }
}

/// An operation on an array of a known kind.
pub(crate) struct Access<'e> {
    pub(crate) array: &'e Expr,
    /// What holds of the array once the operation has succeeded.
    pub(crate) claim: Claim,
}

impl Expr {
    pub(crate) fn as_access(&self) -> Option<Access<'_>> {
        use Native::*;
        let (ArrayLength | ArrayGet | ArraySet, [kind, array, rest @ ..]) = self.as_native()?
        else {
            return None;
        };
        let index = rest.first().and_then(|index| index.ty.as_integer());
        let least_length = index.and_then(|n| u32::try_from(n + 1).ok()).unwrap_or(0);
        let element = Element::from_code(kind.ty.as_integer()?)?;
        Some(Access { array, claim: Claim { element, least_length } })
    }

    /// Whether this reads an array, and the types show that it cannot fail.
    pub(super) fn is_safe_read(&self) -> bool {
        let Some(Access { array, claim: needed }) = self.as_access() else { return false };
        let Some(known) = array.ty.claim().filter(|known| known.element == needed.element) else {
            return false;
        };
        match self.as_native() {
            Some((Native::ArrayGet, [.., index])) => index.ty.is_within(known.indices()),
            other => other.is_some_and(|(native, _)| native == Native::ArrayLength),
        }
    }
}

impl Claim {
    /// The indices that the array is sure to have.
    pub fn indices(self) -> Range {
        Range::new(0, i128::from(self.least_length) - 1)
    }
}

impl From<Native> for Op {
    fn from(native: Native) -> Self {
        Self::Native(native)
    }
}

/// No list, string or integer in memory is longer.
const LENGTHS: Range = Range { low: 0, high: 1 << 56 };

impl Op {
    /// Whether it can be dropped or evaluated later.
    pub fn is_pure(self) -> bool {
        match self {
            Self::Native(native) => native.effect() == Effect::None,
            Self::Within(_) | Self::Wrapping(_) | Self::OpenCons(_) | Self::Hole(_) => true,
            Self::Fill | Self::Filled => false,
        }
    }

    /// The values that it is true of, if it is a test for exactly one type.
    pub fn recognized(self) -> Option<Type> {
        let kinds = match self {
            Self::Within(range) => return Some(range.into()),
            Self::Native(Native::Consp) => Kinds::CONS,
            Self::Native(Native::Integerp) => Kinds::INTEGER,
            Self::Native(Native::Rationalp) => Kinds::RATIONAL,
            Self::Native(Native::ComplexRationalp) => Kinds::COMPLEX,
            Self::Native(Native::Acl2Numberp) => Kinds::NUMBER,
            Self::Native(Native::Characterp) => Kinds::CHARACTER,
            Self::Native(Native::Stringp) => Kinds::STRING,
            Self::Native(Native::Symbolp) => Kinds::SYMBOL,
            _ => return None,
        };
        Some(kinds.into())
    }

    /// The word operation that gives the low bits of its result on integers of these types.
    pub fn on_words(self, operands: &[Type]) -> Option<WordOp> {
        let integers = operands.iter().all(|operand| operand.fixed().is_some());
        match self {
            Self::Wrapping(op) => Some(op),
            Self::Native(Native::Add) if integers => Some(WordOp::Add),
            Self::Native(Native::Subtract) if integers => Some(WordOp::Subtract),
            Self::Native(Native::Multiply) if integers => Some(WordOp::Multiply),
            Self::Native(Native::Logand) => Some(WordOp::And),
            Self::Native(Native::Logior) => Some(WordOp::Or),
            Self::Native(Native::Logxor) => Some(WordOp::Xor),
            Self::Native(Native::Ash) if operands[1].is_within(Range::new(0, 63)) => {
                Some(WordOp::ShiftLeft)
            }
            _ => None,
        }
    }

    /// The type of its result on these operands.
    pub fn result(self, operands: &[Expr]) -> Type {
        let types: smallvec::SmallVec<Type, 3> = operands.iter().map(|each| each.ty).collect();
        self.result_on(&types)
    }

    /// The type of its result on operands of these types.
    pub fn result_on(self, operands: &[Type]) -> Type {
        match self {
            _ if operands.iter().any(|operand| operand.is_never()) => Type::NEVER,
            Self::Native(native) if native.effect() == Effect::Prints => Kinds::NIL.into(),
            Self::Native(native) => native_result(native, operands).meet(native.result_kinds()),
            Self::Within(_) => Kinds::BOOLEAN.into(),
            Self::Wrapping(_) => Range::UNSIGNED_WORD.into(),
            Self::OpenCons(_) | Self::Hole(_) => Kinds::CONS.into(),
            Self::Fill => Kinds::NIL.into(),
            Self::Filled => Type::ANY,
        }
    }
}

fn native_result(native: Native, operands: &[Type]) -> Type {
    use Native::*;
    match (native, operands) {
        (Car | Cdr, [x]) if !x.may_be(Kinds::CONS) => Kinds::NIL.into(),
        (Add, &[x, y]) => arithmetic(x, y, |x, y| {
            Range::new(x.low.saturating_add(y.low), x.high.saturating_add(y.high))
        }),
        (Subtract, &[x, y]) => arithmetic(x, y, |x, y| {
            Range::new(x.low.saturating_sub(y.high), x.high.saturating_sub(y.low))
        }),
        (Multiply, &[x, y]) => arithmetic(x, y, |x, y| corners(x, y, i128::saturating_mul)),
        (Floor | Truncate | NonnegativeIntegerQuotient, [x, y]) => match (x.fixed(), y.fixed()) {
            (Some(x), Some(y)) if y.low > 0 => {
                let quotient = |n| if is_infinite(n) { n } else { i128::div_euclid(n, y.low) };
                Range::new(quotient(x.low).min(0), quotient(x.high).max(0)).into()
            }
            (Some(x), Some(_)) if native != NonnegativeIntegerQuotient => {
                Range::spanning([x.low, x.high, -x.low, -x.high]).into()
            }
            _ => Type::ANY,
        },
        (Mod | Rem, &[x, y]) => {
            let kinds = arithmetic(x, y, |_, _| Range::ALL).kinds();
            let range = match (x.fixed(), y.fixed()) {
                (Some(x), Some(y)) if x.low >= 0 && y.low > 0 => {
                    Range::new(0, x.high.min(y.high - 1))
                }
                (Some(x), Some(y)) if x.low >= 0 && y.low >= 0 => Range::new(0, x.high),
                (_, Some(y)) if y.low > 0 && native == Mod => Range::new(0, y.high - 1),
                (_, Some(y)) if y.low > 0 => Range::new(1 - y.high, y.high - 1),
                _ => Range::ALL,
            };
            Type::new(kinds, range)
        }
        (_, &[x, y, third]) if let Some([first, second]) = native.steps() => {
            native_result(second, &[native_result(first, &[x, y]), third])
        }
        (Divide, [x, y]) if !x.join(*y).may_be(Kinds::COMPLEX) => Kinds::RATIONAL.into(),
        (Reciprocal, [x]) if !x.may_be(Kinds::COMPLEX) => Kinds::RATIONAL.into(),
        (MakeArray, [kind, length, _]) | (ArrayResize, [kind, _, length, _])
            if let Some(element) = kind.as_integer().and_then(Element::from_code) =>
        {
            let least_length = length.range().low.clamp(0, u32::MAX.into()) as u32;
            Claim { element, least_length }.into()
        }
        (Logand, [x, y]) => {
            let (x, y) = (x.ifixed(), y.ifixed());
            let naturals = [x, y].into_iter().filter(|range| range.low >= 0);
            let high = naturals.map(|range| range.high).min();
            high.map_or_else(|| bit_hull(x.join(y)), |high| Range::new(0, high)).into()
        }
        (Logior | Logxor, [x, y]) => bit_hull(x.ifixed().join(y.ifixed())).into(),
        (Ash, [x, count]) => corners(x.ifixed(), count.ifixed(), shift).into(),
        (Expt, [base, power]) if base.is(Kinds::INTEGER) && power.ifixed().low >= 0 => {
            Range::new(if base.range().low > 0 { 1 } else { -Range::INFINITY }, Range::INFINITY)
                .into()
        }
        (IntegerLength | Logcount, [x]) if x.ifixed().is_word() => Range::new(0, 64).into(),
        (Len | Length | IntegerLength | Logcount | ArrayLength | Hash, _) => LENGTHS.into(),
        (ArrayGet, [kind, ..]) => {
            let element = kind.as_integer().and_then(Element::from_code);
            element.and_then(Element::range).map_or(Type::ANY, Type::from)
        }
        (CharCode, _) => Range::new(0, 255).into(),
        (Denominator, _) => Range::new(1, Range::INFINITY).into(),
        _ => Type::ANY,
    }
}

fn arithmetic(x: Type, y: Type, on_integers: impl Fn(Range, Range) -> Range) -> Type {
    match (x.fixed(), y.fixed()) {
        (Some(x), Some(y)) => on_integers(x, y).into(),
        _ if x.join(y).may_be(Kinds::COMPLEX) => Kinds::NUMBER.into(),
        _ => Kinds::RATIONAL.into(),
    }
}

/// The range of a function that is monotonic in each argument.
fn corners(x: Range, y: Range, f: impl Fn(i128, i128) -> i128) -> Range {
    Range::spanning([f(x.low, y.low), f(x.low, y.high), f(x.high, y.low), f(x.high, y.high)])
}

fn is_infinite(bound: i128) -> bool {
    bound.abs() == Range::INFINITY
}

fn shift(bound: i128, count: i128) -> i128 {
    match count {
        _ if is_infinite(bound) => bound,
        ..0 => bound >> (-count).min(127),
        _ => bound.saturating_mul(1 << count.min(126)),
    }
}

/// The integers that need no more bits than those of `range`, and are negative only if some are.
fn bit_hull(range: Range) -> Range {
    let magnitude = range.high.max(!range.low).max(0);
    let high = (u128::MAX.checked_shr(magnitude.leading_zeros()).unwrap_or(0)) as i128;
    Range::new(if range.low < 0 { !high } else { 0 }, high)
}
