//! Makes a function test on entry that its integers are small, and hand others to its fallback.
//!
//! Guards are not trusted, since a false one must not corrupt memory. They only suggest the range
//! to test for; after the test, inference knows it for a fact.

use hashbrown::HashMap;

use super::{Context, infer, inline, tidy};
use crate::ir::{Expr, Function, FunctionId, Kind, Op, Range, Type, Var, lower_test};
use crate::term::{Subterm, TermView};
use crate::{Kinds, Native, Symbol, Value};

/// Sums of a few such integers are still fixnums, and need no check.
const SMALL: Range = Range { low: -(1 << 60), high: (1 << 60) - 1 };

/// The places of the parameters worth testing, each with its range.
pub(super) fn expected_ranges(function: &Function, context: &mut Context) -> Vec<(usize, Range)> {
    if !is_worthwhile(function, context) {
        return Vec::new();
    }
    let expected = |(index, usage): (usize, Usage)| {
        if usage.as_number == 0 || usage.as_other {
            return None;
        }
        let declared = declared_type(function, index, context);
        let is_for_integers = declared.may_be(Kinds::CONS) || !declared.may_be(Kinds::RATIO);
        let range = match declared.range() {
            range
                if range.is_empty()
                    || !is_for_integers
                    || usage.passed_on.low > Range::FIXNUM.high =>
            {
                return None;
            }
            range if range.is_word() => range,
            _ if usage.passed_on.is_word() && !usage.passed_on.is_within(SMALL) => usage.passed_on,
            range if range.low >= 0 => Range::new(0, SMALL.high),
            _ => SMALL,
        };
        Some((index, range))
    };
    usages(function).into_iter().enumerate().filter_map(expected).collect()
}

fn is_worthwhile(function: &Function, context: &Context) -> bool {
    let options = context.module.options();
    // A function that is inlined learns its arguments' types from the caller.
    let stays_whole =
        || function.body.size() > options.inline_size || function.body.calls(function.id);
    options.speculate && !function.id.fallback && stays_whole()
}

/// Tests the numbers that a recursive function takes out of conses, too. As long as it has done
/// nothing but compute and check, its fallback can start again from its parameters.
pub(super) fn guard_elements(function: &mut Function, context: &Context) -> bool {
    const MAX_TESTS: usize = 8;
    let is_allowed = context.module.options().speculate_on_elements;
    if !is_allowed || !is_worthwhile(function, context) || !function.body.calls(function.id) {
        return false;
    }
    let (fallback, origin) = (fallback(function), function.id.instance.name);
    let aliases = Aliases::find(&function.body);
    let mut test_count = 0;
    let mut pending = vec![(&mut function.body, Vec::new())];
    while let Some((expr, mut tested)) = pending.pop() {
        let (first, can_restart) = match &expr.kind {
            Kind::If(parts) => (&parts[0], parts[0].is_small_and_restartable()),
            Kind::Let(_, parts) => (&parts[0], parts[0].is_small_and_restartable()),
            _ => (&*expr, false),
        };
        let mut elements = Vec::new();
        aliases.find_numeric_elements(first, &mut Vec::new(), &mut elements);
        let mut inner = expr;
        for (path, range) in elements {
            if test_count < MAX_TESTS && !tested.contains(&path) {
                // Built anew, since the types at its use may follow from a check that comes later.
                let step = |pair, &field| Expr::op(field, vec![pair], origin);
                let element = path.fields.iter().fold(function.vars.read(path.root), step);
                tested.push(path);
                test_count += 1;
                let test = Expr::op(Op::Within(range), vec![element], origin);
                *inner = Expr::branch(test, inner.take(), fallback.clone());
                inner = &mut inner.tails_mut()[0];
            }
        }
        if can_restart {
            pending.extend(inner.tails_mut().iter_mut().map(|tail| (tail, tested.clone())));
        }
    }
    test_count > 0
}

/// A chain of `car` and `cdr` from a variable.
#[derive(Clone, PartialEq)]
struct AccessPath {
    root: Var,
    fields: Vec<Native>,
}

/// The variables that are bound to short access paths.
#[derive(Default)]
struct Aliases(HashMap<Var, AccessPath>);

impl Aliases {
    const MAX_PATH_LENGTH: usize = 8;

    fn find(body: &Expr) -> Self {
        let mut aliases = Self::default();
        body.walk(&mut |expr| {
            if let Kind::Let(vars, parts) = &expr.kind
                && let ([var], Some(path)) = (&vars[..], aliases.get_path(&parts[0]))
                && path.fields.len() <= Self::MAX_PATH_LENGTH
            {
                aliases.0.insert(*var, path);
            }
        });
        aliases
    }

    fn get_path(&self, expr: &Expr) -> Option<AccessPath> {
        if let Some((field @ (Native::Car | Native::Cdr), [pair])) = expr.as_native() {
            let mut path = self.get_path(pair)?;
            path.fields.push(field);
            return Some(path);
        }
        let root = expr.as_var()?;
        Some(self.0.get(&root).cloned().unwrap_or(AccessPath { root, fields: Vec::new() }))
    }

    /// Finds the access paths that `expr` is sure to use as numbers. `bound` has the variables that
    /// are not in scope outside it.
    fn find_numeric_elements(
        &self,
        expr: &Expr,
        bound: &mut Vec<Var>,
        found: &mut Vec<(AccessPath, Range)>,
    ) {
        use Native::*;
        let mut add = |part: &Expr, is_checked: bool| {
            // A fixnum is the cheaper test, and a comparison cannot overflow.
            let (range, operands) = match part.as_native() {
                Some((Less, operands)) => (Range::FIXNUM, operands),
                Some((Add | Subtract | Multiply | Floor | Mod | Truncate | Rem, operands)) => {
                    (SMALL, operands)
                }
                Some((Acl2Numberp | Rationalp, operands)) if is_checked => (SMALL, operands),
                _ => return,
            };
            let unknown = operands.iter().filter(|operand| !operand.ty.is_word());
            let paths = unknown.filter_map(|operand| self.get_path(operand));
            let elements =
                paths.filter(|path| !path.fields.is_empty() && !bound.contains(&path.root));
            found.extend(elements.map(|path| (path, range)));
        };
        add(expr, false);
        let certain_count = match &expr.kind {
            Kind::If(parts) if matches!(parts[2].kind, Kind::Fail(..)) => {
                let mut conjunct = &parts[0];
                while let Kind::If(conjunction) = &conjunct.kind {
                    add(&conjunction[0], true);
                    conjunct = &conjunction[1];
                }
                add(conjunct, true);
                1
            }
            Kind::If(_) => 1,
            Kind::Loop(repeat) => repeat.initial.len(),
            Kind::Let(vars, _) => {
                bound.extend(vars);
                usize::MAX
            }
            _ => usize::MAX,
        };
        for child in expr.children().take(certain_count) {
            self.find_numeric_elements(child, bound, found);
        }
    }
}

fn fallback(function: &Function) -> Expr {
    let arguments = function.params.iter().map(|&param| function.vars.read(param)).collect();
    Expr::call(FunctionId { fallback: true, ..function.id }, arguments)
}

/// Runs the body only if the parameters are as expected.
pub(super) fn guard_body(function: &mut Function, expected: &[(usize, Range)]) {
    let read = |index: usize| function.vars.read(function.params[index]);
    let within =
        |&(index, range)| Expr::op(Op::Within(range), vec![read(index)], function.id.instance.name);
    let conjoin = |rest, test| Expr::branch(test, rest, Expr::constant(Value::NIL));
    if let Some(test) = expected.iter().rev().map(within).reduce(conjoin) {
        let fallback = fallback(function);
        function.body = Expr::branch(test, function.body.take(), fallback);
    }
}

#[derive(Clone, Copy)]
struct Usage {
    as_number: usize,
    as_other: bool,
    /// The integers that self calls pass in its place.
    passed_on: Range,
}

fn usages(function: &Function) -> Vec<Usage> {
    use Native::*;
    let unused = Usage { as_number: 0, as_other: false, passed_on: Range::EMPTY };
    let mut usages = vec![unused; function.params.len()];
    function.body.walk(&mut |expr| match &expr.kind {
        Kind::Op(op, operands, _) => {
            for (position, operand) in operands.iter().enumerate() {
                let is_operand = |param: &_| Some(*param) == operand.as_var();
                let Some(index) = function.params.iter().position(is_operand) else { continue };
                match op {
                    Op::Native(
                        Consp | Car | Cdr | Stringp | Symbolp | Characterp | Len | Length,
                    ) => {
                        usages[index].as_other = true;
                    }
                    Op::Native(
                        Add | Subtract | Multiply | Less | Floor | Mod | Truncate | Rem | Ash
                        | Logand | Logior | Logxor | Logbitp | Evenp | Integerp | CodeChar | AddMod
                        | SubtractMod | MultiplyMod | MultiplyFloor | MultiplyTruncate,
                    )
                    | Op::Within(_)
                    | Op::Wrapping(_) => usages[index].as_number += 1,
                    Op::Native(ArrayGet | ArraySet) => {
                        usages[index].as_number += usize::from(position == 2)
                    }
                    Op::Native(Char) => usages[index].as_number += position,
                    _ => {}
                }
            }
        }
        Kind::Call(callee, arguments) if *callee == function.id => {
            for (usage, argument) in usages.iter_mut().zip(arguments) {
                usage.passed_on = usage.passed_on.join(argument.ty.range());
            }
        }
        _ => {}
    });
    usages
}

/// What the conjuncts of the guard that are about one parameter say of it.
fn declared_type(function: &Function, index: usize, context: &mut Context) -> Type {
    let Some(definition) = context.linker.world().get(function.id.instance.name) else {
        return Type::ANY;
    };
    let formal = definition.formals[index];
    let mut declared = Type::ANY;
    let mut pending = vec![definition.guard.root()];
    while let Some(conjunct) = pending.pop() {
        match conjunct.view() {
            TermView::If(first, rest, no) if no.as_constant().is_some_and(Value::is_nil) => {
                pending.extend([first, rest]);
            }
            TermView::Call(..) if is_about(conjunct, formal) => {
                let mut test = lower_test(context.linker, function.id, formal, conjunct);
                context.module.visit_callees(context.linker, &test);
                inline::callees(&mut test, context);
                tidy(&mut test, context);
                declared = declared.meet(infer::accepted(&mut test, context));
            }
            _ => {}
        }
    }
    declared
}

/// Whether `term` is calls over constants and `formal`.
fn is_about(term: Subterm, formal: Symbol) -> bool {
    match term.view() {
        TermView::Variable(name) => name == formal,
        TermView::Constant(_) => true,
        TermView::Call(_, mut arguments) => arguments.all(|argument| is_about(argument, formal)),
        _ => false,
    }
}
