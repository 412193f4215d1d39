//! Replaces arithmetic by cheaper arithmetic, where the operands' types allow.

use smallvec::SmallVec;

use super::Context;
use crate::ir::{Expr, Function, Kind, Op, Range, Type, WordOp};
use crate::{Kinds, Native, Value, View};

/// Rewrites one operation, whose operands have their types. Returns whether it did.
pub(super) fn by_types(expr: &mut Expr) -> bool {
    use Native::*;
    if unwrap(expr) {
        return true;
    }
    let Kind::Op(Op::Native(native), operands, origin) = &mut expr.kind else { return false };
    let op = |op: Op, operands| Expr::op(op, operands, *origin);
    let is_integer = |x: &Expr| x.ty.is(Kinds::INTEGER);
    let reduced = match (*native, &mut operands[..]) {
        (Add | Subtract, [x, y]) if x.ty.is(Kinds::NUMBER) && small(y) == Some(0) => x.take(),
        (Multiply, [x, y]) if x.ty.is(Kinds::NUMBER) && small(y) == Some(1) => x.take(),
        (Logior | Logxor | Ash, [x, y]) if is_integer(x) && small(y) == Some(0) => x.take(),
        (Numerator | Realpart, [x]) if is_integer(x) => x.take(),
        (Subtract, [x, y]) if let Some(n) = small(y) => {
            op(Add.into(), vec![x.take(), Expr::constant(-n)])
        }
        (Logand, [x, y]) if small(y).is_some_and(|mask| keeps_all_of(mask, x.ty)) => x.take(),
        (Mod, [x, y])
            if small(y).is_some_and(|m| m > 0 && x.ty.is_within(Range::new(0, m - 1))) =>
        {
            x.take()
        }
        (Mod, [x, y])
            if is_integer(x)
                && let Some(bits) = log2(y) =>
        {
            let mask = (num_bigint::BigInt::from(1) << bits) - 1;
            op(Logand.into(), vec![x.take(), Expr::constant(mask)])
        }
        (Floor, [x, y])
            if is_integer(x)
                && let Some(bits) = log2(y) =>
        {
            op(Ash.into(), vec![x.take(), Expr::constant(-i128::from(bits))])
        }
        // A callee was fused before its operands were known.
        (fused, [x, y, third])
            if let Some([first, second]) = fused.steps()
                && (second == Mod && log2(third).is_some()
                    || Op::from(first).result_on(&[x.ty, y.ty]).is_word()) =>
        {
            op(second.into(), vec![op(first.into(), vec![x.take(), y.take()]), third.take()])
        }
        (Expt, [base, n]) if small(base) == Some(2) && n.ty.ifixed().low >= 0 => {
            op(Ash.into(), vec![Expr::constant(1), n.take()])
        }
        (UnsignedByteP, [bits, x]) if let Some(bits @ 0..=64) = small(bits) => {
            op(Op::Within(Range::new(0, (1 << bits) - 1)), vec![x.take()])
        }
        (SignedByteP, [bits, x]) if let Some(bits @ 1..=64) = small(bits) => {
            op(Op::Within(Range::new(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)), vec![x.take()])
        }
        _ => return false,
    };
    *expr = Expr { ty: reduced.ty.meet(expr.ty), kind: reduced.kind };
    true
}

/// Makes a wrapping operation exact again if it turns out never to wrap, which sharpens its type.
fn unwrap(expr: &mut Expr) -> bool {
    let Kind::Op(op, operands, _) = &mut expr.kind else { return false };
    let Op::Wrapping(word_op) = *op else { return false };
    let exact = Op::from(word_op.exact());
    let ty = exact.result(operands);
    let never_wraps =
        ty.is_within(Range::UNSIGNED_WORD) && operands.iter().all(|x| x.ty.is(Kinds::INTEGER));
    if never_wraps {
        (*op, expr.ty) = (exact, ty);
    }
    never_wraps
}

/// Avoids the large intermediate results of arithmetic that is masked, reduced or divided straight away.
///
/// This comes last: it hides operations from other passes, and they may yet prove them small.
pub(super) fn fuse(function: &mut Function, context: &Context) -> bool {
    use Native::*;
    let has_shortcuts = context.module.options().has_shortcuts;
    let mut changed = false;
    function.body.rewrite(&mut |expr| {
        // After inlining, more of such an operation's operands may be able to wrap.
        if let Kind::Op(Op::Wrapping(op), operands, _) = &mut expr.kind {
            changed |= wrap_operands(*op, operands);
        }
        let Kind::Op(Op::Native(native), operands, _) = &mut expr.kind else { return };
        match (*native, &mut operands[..]) {
            (Logand, [x, mask] | [mask, x]) if mask.ty.is_within(Range::UNSIGNED_WORD) => {
                changed |= wrap(x);
            }
            (second, [x, third])
                if (second == Mod || has_shortcuts)
                    && let Some(fused) = fusion(x, second) =>
            {
                *operands = x.children_mut().chain([third]).map(Expr::take).collect();
                (*native, changed) = (fused, true);
            }
            (Ash, [x, count])
                if has_shortcuts
                    && x.ty.is(Kinds::INTEGER)
                    && let Some(count @ -61..0) = small(count)
                    && let Some(fused) = fusion(x, Floor) =>
            {
                let divisor = Expr::constant(1_i64 << -count);
                *operands = x.children_mut().map(Expr::take).chain([divisor]).collect();
                (*native, changed) = (fused, true);
            }
            (Multiply, [_, y]) if has_shortcuts => {
                if let Some(divisor) = reciprocal_of(y) {
                    (*y, *native, changed) = (divisor, Divide, true);
                }
            }
            (Hons, _) if !has_shortcuts => (*native, changed) = (Cons, true),
            _ => {}
        }
    });
    changed
}

/// The native that does `first`, whose result may be large, and then `second`.
fn fusion(first: &Expr, second: Native) -> Option<Native> {
    let steps = [first.as_native().filter(|_| !first.ty.is_word())?.0, second];
    Native::FUSED.into_iter().find(|fused| fused.1 == steps).map(|fused| fused.0)
}

/// Takes `y` out of `(/ y)`.
fn reciprocal_of(expr: &mut Expr) -> Option<Expr> {
    match &mut expr.kind {
        Kind::Op(Op::Native(Native::Reciprocal), operands, _) => Some(operands[0].take()),
        Kind::Const(value) => match value.view() {
            View::Ratio(ratio) if *ratio.numer() == 1.into() => {
                Some(Expr::constant(ratio.denom().clone()))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Makes `expr`, of whose `ifix` only the low 64 bits matter, compute no others.
fn wrap(expr: &mut Expr) -> bool {
    if expr.ty.is_word() {
        return false;
    }
    let changed = match &mut expr.kind {
        Kind::Op(op, operands, _) => {
            let types: SmallVec<Type, 2> = operands.iter().map(|operand| operand.ty).collect();
            let Some(word_op) = op.on_words(&types) else { return false };
            *op = Op::Wrapping(word_op);
            wrap_operands(word_op, operands);
            expr.ty = Range::UNSIGNED_WORD.into();
            return true;
        }
        Kind::If(parts) => wrap(&mut parts[1]) | wrap(&mut parts[2]),
        Kind::Let(_, parts) => wrap(&mut parts[1]),
        _ => false,
    };
    if changed {
        expr.ty = expr.type_of_tails();
    }
    changed
}

fn wrap_operands(op: WordOp, operands: &mut [Expr]) -> bool {
    wrap(&mut operands[0]) | (op != WordOp::ShiftLeft && wrap(&mut operands[1]))
}

fn small(expr: &Expr) -> Option<i128> {
    expr.as_constant().and_then(|_| expr.ty.as_integer())
}

/// The exponent, if `expr` is a constant power of two.
fn log2(expr: &Expr) -> Option<u64> {
    match expr.as_constant().map(Value::view)? {
        View::Fixnum(n) if n > 0 && n.count_ones() == 1 => Some(n.trailing_zeros().into()),
        View::Bignum(n) if n.sign() == num_bigint::Sign::Plus => {
            n.trailing_zeros().filter(|zeros| zeros + 1 == n.bits())
        }
        _ => None,
    }
}

fn keeps_all_of(mask: i128, ty: Type) -> bool {
    let is_all_ones = mask & (mask + 1) == 0;
    is_all_ones && ty.is_within(if mask < 0 { Range::ALL } else { Range::new(0, mask) })
}
