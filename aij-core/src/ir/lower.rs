//! Turns terms into the IR.
//!
//! Afterwards lambdas are `Let`s, natives are operations, and a function with several outputs
//! returns them as values, not as a list.

use hashbrown::HashMap;

use super::{Bindings, Expr, Function, FunctionId, MAX_OUTPUTS, Type, Var, Vars};
use crate::linkage::{Code, Instance, Linker, Mode, Step, Version};
use crate::term::{Arguments, Formals, Subterm};
use crate::{Class, Definition, Failure, Native, Symbol, Value};

/// The function `id`, before any pass.
pub(crate) fn lower(linker: &Linker, id: FunctionId) -> Function {
    lower_code(linker, id, linker.code(id.instance))
}

/// A call of `name` from outside, on arguments of these types.
pub(crate) fn lower_entry(linker: &Linker, name: Symbol, arguments: &[Type]) -> Function {
    let entry = linker.entry(name);
    // Not `entry` itself, so that a call of that is not taken for recursion.
    let id = FunctionId { instance: Instance { name, version: Version::Checked }, fallback: true };
    let code = if entry == id.instance { linker.code(entry) } else { Code::Forward(entry) };
    let mut function = lower_code(linker, id, code);
    for (&param, &ty) in function.params.iter().zip(arguments) {
        function.vars[param].ty = ty;
    }
    function
}

fn lower_code(linker: &Linker, id: FunctionId, code: Code) -> Function {
    let name = id.instance.name;
    let mut lowering = Lowering::new(linker, id);
    let outputs = lowering.outputs(name);
    let params: Vec<Var> = match linker.world().get(name) {
        Some(definition) => {
            definition.formals.iter().map(|&f| lowering.variable(Some(f))).collect()
        }
        None => {
            (0..linker.world().arity(name).unwrap_or(0)).map(|_| lowering.variable(None)).collect()
        }
    };
    let arguments: Vec<Expr> = params.iter().map(|&param| lowering.vars.read(param)).collect();
    let scope = |formals: &[Symbol]| formals.iter().copied().zip(params.iter().copied()).collect();
    let body = match code {
        Code::Term(formals, body, mode) => {
            lowering.mode = mode;
            lowering.term(body.root(), &scope(formals), outputs)
        }
        Code::Native(native) => lowering.adapt(lowering.native(native, arguments), 1, outputs),
        Code::Forward(callee) => lowering.call(callee, arguments, outputs),
        Code::Guard { definition, mode, then, otherwise } => {
            lowering.mode = mode;
            let (guard, scope) = (definition.guard.root(), scope(&definition.formals));
            // A call for each side of an `or` lets the callee, once inlined, know which one holds.
            let tests = match linker.step(guard, mode) {
                Step::Or(first, second) => vec![first, second],
                _ => vec![guard],
            };
            let tests: Vec<_> =
                tests.into_iter().map(|test| lowering.term(test, &scope, 1)).collect();
            let otherwise = match otherwise {
                Some(otherwise) => lowering.call(otherwise, arguments.clone(), outputs),
                None => fail_guard(definition, arguments.clone()),
            };
            tests.into_iter().rfold(otherwise, |otherwise, test| {
                Expr::branch(test, lowering.call(then, arguments.clone(), outputs), otherwise)
            })
        }
        Code::Fail(failure) => Expr::fail(failure, Vec::new()),
    };
    let results = std::iter::repeat_n(Type::ANY, outputs).collect();
    Function { id, params, results, body, vars: lowering.vars }
}

/// `test`, whose one variable is `formal`, as a function that stands in for `id`.
pub(crate) fn lower_test(
    linker: &Linker,
    id: FunctionId,
    formal: Symbol,
    test: Subterm,
) -> Function {
    let mut lowering = Lowering::new(linker, id);
    let param = lowering.variable(Some(formal));
    let body = lowering.term(test, &Scope::from([(formal, param)]), 1);
    Function { id, params: vec![param], results: [Type::ANY].into(), body, vars: lowering.vars }
}

/// The failure of a call of `definition` whose `arguments` violate its guard.
fn fail_guard(definition: &Definition, arguments: Vec<Expr>) -> Expr {
    let (function, guard) = (definition.name, definition.guard.as_value().clone());
    Expr::fail(Failure::GuardViolation { function, guard, arguments: Vec::new() }, arguments)
}

type Scope = HashMap<Symbol, Var>;

struct Lowering<'l, 'w> {
    linker: &'l Linker<'w>,
    id: FunctionId,
    mode: Mode,
    /// Whether the term is the guard of a native, whose own checks are not expanded in turn.
    in_native_guard: bool,
    vars: Vars,
}

impl<'l, 'w> Lowering<'l, 'w> {
    fn new(linker: &'l Linker<'w>, id: FunctionId) -> Self {
        Self { linker, id, mode: Mode::Exec, in_native_guard: false, vars: Vars::default() }
    }

    /// An expression with `value_count` values; if that is more than one, the term's value lists them.
    fn term(&mut self, term: Subterm, scope: &Scope, value_count: usize) -> Expr {
        match self.linker.step(term, self.mode) {
            Step::Variable(name) => self.adapt(self.vars.read(scope[&name]), 1, value_count),
            Step::Constant(value) => self.adapt(Expr::constant(value.clone()), 1, value_count),
            Step::If(test, then, otherwise) => Expr::branch(
                self.term(test, scope, 1),
                self.term(then, scope, value_count),
                self.term(otherwise, scope, value_count),
            ),
            Step::Or(first, second) => {
                let (var, first) = (self.variable(None), self.term(first, scope, 1));
                let then = self.adapt(self.vars.read(var), 1, value_count);
                let otherwise = self.term(second, scope, value_count);
                Expr::bind([var], first, Expr::branch(self.vars.read(var), then, otherwise))
            }
            Step::Sequence(first, last) => {
                let (unused, first) = (self.variable(None), self.term(first, scope, 1));
                Expr::bind([unused], first, self.term(last, scope, value_count))
            }
            Step::InMode(mode, term) => {
                let outer = std::mem::replace(&mut self.mode, mode);
                let expr = self.term(term, scope, value_count);
                self.mode = outer;
                expr
            }
            Step::Lambda(formals, arguments, body) => {
                self.lambda(formals, arguments, body, scope, value_count)
            }
            Step::Call(callee, arguments) => {
                if value_count > 1
                    && let Some(elements) =
                        self.elements(term).filter(|all| all.len() == value_count)
                {
                    let values = elements.into_iter().map(|element| self.term(element, scope, 1));
                    return Expr::values(values.collect());
                }
                let arguments = arguments.map(|argument| self.term(argument, scope, 1)).collect();
                self.call(callee, arguments, value_count)
            }
            Step::Fail(failure) => Expr::fail(failure, Vec::new()),
        }
    }

    fn lambda(
        &mut self,
        formals: Formals,
        arguments: Arguments,
        body: Subterm,
        scope: &Scope,
        value_count: usize,
    ) -> Expr {
        let mut inner = Scope::new();
        let mut bindings = Bindings::default();
        for (formal, argument) in formals.zip(arguments) {
            // Lambdas are closed, so most of their formals only pass a variable along.
            if let Some(name) = argument.as_value().as_symbol() {
                inner.insert(formal, scope[&name]);
                continue;
            }
            let var = self.variable(Some(formal));
            inner.insert(formal, var);
            // For `mv-let`, bind the values and their list; a later pass drops the list.
            match (formal == Symbol::MV).then(|| self.list_length(argument)).flatten() {
                Some(count @ 2..=MAX_OUTPUTS) => {
                    let parts: Vec<Var> = (0..count).map(|_| self.variable(None)).collect();
                    let list = self.list(&parts);
                    bindings.push(&parts, self.term(argument, scope, count));
                    bindings.push(&[var], list);
                }
                _ => bindings.push(&[var], self.term(argument, scope, 1)),
            }
        }
        bindings.around(self.term(body, &inner, value_count))
    }

    fn call(&mut self, callee: Instance, mut arguments: Vec<Expr>, value_count: usize) -> Expr {
        match self.linker.code(callee) {
            Code::Native(native) => {
                return self.adapt(self.native(native, arguments), 1, value_count);
            }
            // In a user's form the call stays, so that a failure names the native.
            Code::Guard { definition, mode, then, otherwise: None }
                if !self.in_native_guard
                    && self.mode != Mode::TopLevel
                    && let Code::Native(native) = self.linker.code(then) =>
            {
                let checked = self.check_native(definition, mode, native, arguments);
                return self.adapt(checked, 1, value_count);
            }
            _ => {}
        }
        if let Some(index) = self.mv_nth_index(callee, &arguments) {
            let element = self.nth(index, arguments.swap_remove(1));
            return self.adapt(element, 1, value_count);
        }
        let id = if callee == self.id.instance { self.id } else { callee.into() };
        self.adapt(Expr::call(id, arguments), self.outputs(callee.name), value_count)
    }

    /// `native` on `arguments`, after a check of the guard of its `definition`, which runs in `mode`.
    ///
    /// The check is a statement of its own. Once types prove it, only the bare operation is left,
    /// in the tree that the source had.
    fn check_native(
        &mut self,
        definition: &Definition,
        mode: Mode,
        native: Native,
        arguments: Vec<Expr>,
    ) -> Expr {
        let (mut scope, mut bindings, mut operands) =
            (Scope::new(), Bindings::default(), Vec::new());
        for (&formal, argument) in definition.formals.iter().zip(arguments) {
            let var = self.variable(None);
            scope.insert(formal, var);
            bindings.push(&[var], argument);
            operands.push(self.vars.read(var));
        }
        let outer = std::mem::replace(&mut self.mode, mode);
        self.in_native_guard = true;
        let test = self.term(definition.guard.root(), &scope, 1);
        (self.mode, self.in_native_guard) = (outer, false);
        let failure = fail_guard(definition, operands.clone());
        bindings.push(&[self.variable(None)], Expr::branch(test, Expr::constant(false), failure));
        bindings.around(self.native(native, operands))
    }

    /// The constant index in a call of ACL2's own `mv-nth`.
    fn mv_nth_index(&self, callee: Instance, arguments: &[Expr]) -> Option<usize> {
        let [index, _] = arguments else { return None };
        let is_built_in = callee.name == Symbol::MV_NTH
            && self.linker.world().get(callee.name)?.class == Class::Verified;
        let index = usize::try_from(index.as_constant()?.as_fixnum()?).ok()?;
        (is_built_in && index < MAX_OUTPUTS).then_some(index)
    }

    /// Converts between values and the list of them.
    fn adapt(&mut self, expr: Expr, found: usize, value_count: usize) -> Expr {
        if found == value_count {
            return expr;
        }
        let parts: Vec<Var> = (0..found).map(|_| self.variable(None)).collect();
        let body = if found == 1 {
            Expr::values(
                (0..value_count).map(|index| self.nth(index, self.vars.read(parts[0]))).collect(),
            )
        } else {
            self.adapt(self.list(&parts), 1, value_count)
        };
        Expr::bind(parts, expr, body)
    }

    /// The length of the list that `term` returns, if every branch shows the same one.
    fn list_length(&self, term: Subterm) -> Option<usize> {
        match self.linker.step(term, self.mode) {
            Step::If(_, then, otherwise) => {
                self.list_length(then).filter(|&length| self.list_length(otherwise) == Some(length))
            }
            Step::Sequence(_, last) | Step::Lambda(_, _, last) => self.list_length(last),
            Step::Constant(list) => list.is_true_list().then(|| list.iter().count()),
            Step::Call(callee, _) if self.outputs(callee.name) > 1 => {
                Some(self.outputs(callee.name))
            }
            _ => self.elements(term).map(|elements| elements.len()),
        }
    }

    /// The terms that `term` conses into a short true list.
    fn elements<'t>(&self, mut term: Subterm<'t>) -> Option<Vec<Subterm<'t>>> {
        let mut elements = Vec::new();
        while elements.len() <= MAX_OUTPUTS {
            match self.linker.step(term, self.mode) {
                Step::Constant(end) if end.is_nil() => return Some(elements),
                Step::Call(callee, arguments)
                    if matches!(self.linker.code(callee), Code::Native(Native::Cons)) =>
                {
                    let [element, rest] = arguments.exactly()?;
                    elements.push(element);
                    term = rest;
                }
                _ => break,
            }
        }
        None
    }

    fn outputs(&self, function: Symbol) -> usize {
        super::outputs(self.linker.world(), function)
    }

    fn list(&self, elements: &[Var]) -> Expr {
        elements.iter().rfold(Expr::constant(Value::NIL), |rest, &element| {
            self.native(Native::Cons, vec![self.vars.read(element), rest])
        })
    }

    fn nth(&self, index: usize, list: Expr) -> Expr {
        let rest = (0..index).fold(list, |list, _| self.native(Native::Cdr, vec![list]));
        self.native(Native::Car, vec![rest])
    }

    /// Natives that are a step away from others become those, so that later code has fewer cases.
    fn native(&self, native: Native, mut operands: Vec<Expr>) -> Expr {
        use Native::*;
        let op = |native: Native, operands| Expr::op(native, operands, self.id.instance.name);
        let complement = |x| op(Logxor, vec![x, Expr::constant(-1)]);
        let not = |x| Expr::branch(x, Expr::constant(false), Expr::constant(true));
        if let Logandc1 | Logorc1 | Logandc2 | Logorc2 = native {
            let operand = &mut operands[usize::from(matches!(native, Logandc2 | Logorc2))];
            *operand = complement(operand.take());
        }
        match native {
            Negate => op(Subtract, vec![Expr::constant(0), operands.remove(0)]),
            Lognot => complement(operands.remove(0)),
            Logandc1 | Logandc2 => op(Logand, operands),
            Logorc1 | Logorc2 => op(Logior, operands),
            Lognand => complement(op(Logand, operands)),
            Lognor => complement(op(Logior, operands)),
            Logeqv => complement(op(Logxor, operands)),
            Logtest => not(op(Equal, vec![op(Logand, operands), Expr::constant(0)])),
            Oddp => not(op(Evenp, operands)),
            _ => op(native, operands),
        }
    }

    fn variable(&mut self, name: Option<Symbol>) -> Var {
        self.vars.add(name, Type::ANY)
    }
}
