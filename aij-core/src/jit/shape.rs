//! Questions about IR expressions that decide how they are compiled.

use hashbrown::HashSet;

use super::graph::{is_wide_word, may_be_pointer};
use crate::Native::{self, *};
use crate::ir::{Expr, Kind, Loop, Op, Var};
use crate::value::word::Word;

/// Whether compiled code branches on this operation directly.
pub(super) fn is_test(op: Op) -> bool {
    op.recognized().is_some() || matches!(op, Op::Native(Equal | Less | Logbitp | Evenp))
}

/// Whether this expression, its parts aside, can take memory from the heap.
pub(super) fn allocates(expr: &Expr) -> bool {
    let on_fixnums =
        |operands: &[Expr]| operands.iter().chain([expr]).all(|each| each.ty.is_fixnum());
    // An unboxed word needs a box wherever a tagged value is wanted.
    is_wide_word(expr.ty) && expr.as_constant().is_none()
        || match &expr.kind {
            Kind::Op(op, ..) if is_test(*op) => false,
            Kind::Op(Op::Native(Car | Cdr | Len | Length | Char | CharCode | CodeChar), ..) => {
                false
            }
            Kind::Op(Op::Native(ArrayLength | ArrayGet | ArraySet), operands, _) => {
                operands[0].as_constant().is_none()
            }
            Kind::Op(Op::Hole(_) | Op::Fill | Op::Filled, ..) => false,
            Kind::Op(Op::Native(Annotation | Annotate | Hash), ..) => false,
            Kind::Op(_, operands, _) => !on_fixnums(operands),
            _ => false,
        }
}

/// What one pass through a loop can cost.
#[derive(Clone, Copy)]
pub(super) struct PassCost {
    pub(super) allocates: bool,
    /// Whether it is no more than to look at an element of an alist, or to copy it.
    pub(super) is_slight: bool,
}

pub(super) fn pass_cost(repeat: &Loop) -> PassCost {
    let (mut conses, mut makes_more, mut takes_long) = (0, false, false);
    repeat.body.walk(&mut |expr| match expr.kind {
        Kind::Op(Op::Native(Cons) | Op::OpenCons(_), ..) => conses += 1,
        Kind::Loop(_) | Kind::Op(Op::Native(Len | Length), ..) => takes_long = true,
        Kind::Call(callee, _) if !callee.fallback => takes_long = true,
        _ => makes_more |= allocates(expr),
    });
    PassCost {
        allocates: repeat.body.contains(&allocates),
        is_slight: conses <= 2 && !makes_more && !takes_long,
    }
}

/// Whether reaching `expr` means an error, or integers that were not expected.
pub(super) fn is_unlikely(expr: &Expr) -> bool {
    fn check(expr: &Expr, depth: usize) -> bool {
        match &expr.kind {
            Kind::Fail(..) | Kind::Op(Op::Native(Native::HardError), ..) => true,
            Kind::Call(callee, _) => callee.fallback,
            Kind::Let(..) | Kind::Op(..) if depth > 0 => {
                expr.children().any(|part| check(part, depth - 1))
            }
            _ => false,
        }
    }
    check(expr, 4)
}

/// Whether this is like `nfix`: a test of a variable's type, which gives the variable or a default.
pub(super) fn is_fixer(test: &Expr, then: &Expr, otherwise: &Expr) -> bool {
    let first_conjunct = if let Kind::If(parts) = &test.kind { &parts[0] } else { test };
    let Kind::Op(op, operands, _) = &first_conjunct.kind else { return false };
    op.recognized().is_some()
        && then.as_var().is_some_and(|var| operands[0].as_var() == Some(var))
        && otherwise.as_constant().is_some()
}

/// A guess at how often an arm is taken: most if it repeats a loop, least if it is an atom.
pub(super) fn weight(arm: &Expr) -> u8 {
    fn repeats(expr: &Expr, depth: usize) -> bool {
        matches!(expr.kind, Kind::Continue(..))
            || depth > 0 && expr.tails().iter().any(|tail| repeats(tail, depth - 1))
    }
    if repeats(arm, 8) { 2 } else { u8::from(!arm.is_atom()) }
}

/// Whether computing both arms costs less than a mispredicted branch, and is harmless.
pub(super) fn is_selection([test, then, otherwise]: &[Expr; 3]) -> bool {
    fn is_cheap(expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Const(_) | Kind::Var(_) => !is_wide_word(expr.ty),
            Kind::Op(Op::Native(native), operands, _) => {
                let is_one_instruction =
                    matches!(native, Add | Subtract | Logand | Logior | Logxor)
                        || *native == Ash && operands[1].as_constant().is_some();
                let is_cheap_fixnum = |operand: &Expr| operand.ty.is_fixnum() && is_cheap(operand);
                is_one_instruction && expr.ty.is_fixnum() && operands.iter().all(is_cheap_fixnum)
            }
            _ => false,
        }
    }
    let Kind::Op(Op::Native(Less | Equal | Logbitp | Evenp), operands, _) = &test.kind else {
        return false;
    };
    let is_small_index = |index: &Expr| index.ty.range().low >= 0;
    operands.iter().all(|operand| operand.ty.is_fixnum())
        && (test.as_native().is_some_and(|(native, _)| native != Logbitp)
            || is_small_index(&operands[0]))
        && [then, otherwise].into_iter().all(is_cheap)
        && then.size() + otherwise.size() <= 4
}

/// A chain of `If`s that compare one variable with constants that are not pointers.
pub(super) struct Cases<'e> {
    pub(super) subject: &'e Expr,
    pub(super) arms: Vec<(Vec<Word>, &'e Expr)>,
    pub(super) otherwise: &'e Expr,
}

/// `expr` as cases, if it has enough of them to pay for a table.
pub(super) fn cases(expr: &Expr) -> Option<Cases<'_>> {
    const FEWEST_KEYS: usize = 6;
    let (mut subject, mut arms, mut otherwise) = (None, Vec::new(), expr);
    let mut seen = HashSet::new();
    while let Kind::If(parts) = &otherwise.kind {
        let mut keys = Vec::new();
        if !collect_keys(&parts[0], &mut subject, &mut keys) {
            break;
        }
        keys.retain(|&key| seen.insert(key));
        arms.push((keys, &parts[1]));
        otherwise = &parts[2];
    }
    let (_, subject) = subject.filter(|_| seen.len() >= FEWEST_KEYS)?;
    Some(Cases { subject, arms, otherwise })
}

/// Whether `test` is a disjunction of comparisons of the subject with keys.
fn collect_keys<'e>(
    test: &'e Expr,
    subject: &mut Option<(Var, &'e Expr)>,
    keys: &mut Vec<Word>,
) -> bool {
    match (&test.kind, test.as_native()) {
        (_, Some((Equal, [x, key]))) if !may_be_pointer(key.ty) && !is_wide_word(x.ty) => {
            let Some((var, key)) = x.as_var().zip(key.as_constant()) else { return false };
            keys.push(key.as_ref().word());
            subject.get_or_insert((var, x)).0 == var
        }
        (Kind::If(parts), _) if parts[1].as_constant().is_some_and(|value| !value.is_nil()) => {
            collect_keys(&parts[0], subject, keys) && collect_keys(&parts[2], subject, keys)
        }
        _ => false,
    }
}
