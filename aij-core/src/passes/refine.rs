//! What the outcome of a test says about its operands.

use crate::ir::{Op, Range, Type};
use crate::{Kinds, Native};

/// The types of the first two operands if `op` gives `outcome`. A [`Type::NEVER`] among them means
/// that it cannot.
pub(super) fn operands(op: Op, [x, y]: [Type; 2], outcome: bool) -> [Type; 2] {
    match (op, op.recognized(), outcome) {
        (_, Some(recognized), true) => [x.meet(recognized), y],
        (_, Some(recognized), false) => [x.without(recognized), y],
        (Op::Native(Native::Equal), _, true) => [x.meet(y); 2],
        (Op::Native(Native::Equal), _, false) => [differing(x, y), differing(y, x)],
        (Op::Native(Native::Less), _, true) => ordered(x, y, 1),
        (Op::Native(Native::Less), _, false) => {
            let [y, x] = ordered(y, x, 0);
            [x, y]
        }
        _ => [x, y],
    }
}

fn differing(x: Type, other: Type) -> Type {
    let is_one_value = other.is(Kinds::NIL) || other.is(Kinds::T) || other.as_integer().is_some();
    if is_one_value { x.without(other) } else { x }
}

/// The types of two values when the second is at least `gap` above the first.
fn ordered(x: Type, y: Type, gap: i128) -> [Type; 2] {
    let below = |y: Range| Range::new(-Range::INFINITY, y.high.saturating_sub(gap));
    let above = |x: Range| Range::new(x.low.saturating_add(gap), Range::INFINITY);
    [y.fixed().map_or(x, |y| bounded(x, below(y))), x.fixed().map_or(y, |x| bounded(y, above(x)))]
}

/// `<` takes whatever is not a number for 0.
fn bounded(x: Type, range: Range) -> Type {
    x.meet(Type::new(if range.has(0) { Kinds::ANY } else { Kinds::NUMBER }, range))
}
