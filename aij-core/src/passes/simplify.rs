//! Propagates constants and copies, folds natives and tests, and drops what is unused.
//!
//! Afterwards no `Let` binds an atom or another `Let`, and the parts of a cons made here are read
//! from their variables.

use super::alike::are_alike;
use super::sink::sink;
use crate::ir::{Bindings, Expr, Function, Kind, Op, Type, Var, Vars};
use crate::{Kinds, Native, Symbol, Value, View};

pub(super) fn run(function: &mut Function) {
    let states = std::iter::repeat_with(State::default).take(function.vars.count()).collect();
    let mut simplifier = Simplifier { vars: &mut function.vars, states };
    function.body = simplifier.expr(function.body.take(), Wanted::Value);
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Value,
    /// Only whether the value is `NIL`.
    Truth,
}

#[derive(Default)]
struct State {
    /// The atom that replaces the variable.
    alias: Option<Box<Expr>>,
    /// The atoms that the variable is the cons of.
    fields: Option<Box<[Expr; 2]>>,
    /// Occurrences in the simplified code.
    uses: u32,
}

struct Simplifier<'f> {
    vars: &'f mut Vars,
    states: Vec<State>,
}

impl Simplifier<'_> {
    fn expr(&mut self, expr: Expr, wanted: Wanted) -> Expr {
        let mut bindings = Bindings::default();
        let body = self.open(expr, wanted, &mut bindings);
        bindings.close(body, |vars, value, body| self.close(vars, value, body))
    }

    /// Simplifies `expr`, and moves the bindings that it starts with to `bindings`.
    fn open(&mut self, mut expr: Expr, wanted: Wanted, bindings: &mut Bindings) -> Expr {
        while let Kind::Let(vars, parts) = expr.kind {
            let [value, body] = *parts;
            let value = self.open(value, Wanted::Value, bindings);
            self.bind(&vars, value, bindings);
            expr = body;
        }
        match expr.kind {
            Kind::Var(var) => match self.states[var.index()].alias.as_deref().cloned() {
                Some(alias) => self.reuse(Expr { ty: alias.ty.meet(expr.ty), ..alias }),
                None => self.reuse(expr),
            },
            Kind::If(parts) => {
                let [test, then, otherwise] = *parts;
                let test = self.open(test, Wanted::Truth, bindings);
                match test.as_constant() {
                    Some(value) if value.is_nil() => self.open(otherwise, wanted, bindings),
                    Some(_) => self.open(then, wanted, bindings),
                    None => self.branch(test, then, otherwise, wanted),
                }
            }
            Kind::Loop(ref mut repeat) => {
                self.operands(&mut repeat.initial, bindings);
                repeat.body = self.expr(repeat.body.take(), Wanted::Value);
                expr
            }
            Kind::Op(_, ref mut operands, _) => {
                self.operands(operands, bindings);
                self.fold(expr, bindings)
            }
            Kind::Call(_, ref mut operands)
            | Kind::Values(ref mut operands)
            | Kind::Continue(_, ref mut operands)
            | Kind::Fail(_, ref mut operands) => {
                self.operands(operands, bindings);
                expr
            }
            Kind::Const(_) | Kind::Let(..) => expr,
        }
    }

    /// An operand's bindings may move in front of the whole only past atoms.
    fn operands(&mut self, operands: &mut [Expr], bindings: &mut Bindings) {
        let mut only_atoms = true;
        for operand in operands {
            *operand = if only_atoms {
                self.open(operand.take(), Wanted::Value, bindings)
            } else {
                self.expr(operand.take(), Wanted::Value)
            };
            only_atoms &= operand.is_atom();
        }
    }

    fn branch(&mut self, mut test: Expr, then: Expr, otherwise: Expr, wanted: Wanted) -> Expr {
        let mut arms = [self.expr(then, wanted), self.expr(otherwise, wanted)];
        while let Some(negated) = negated(&mut test) {
            test = negated;
            arms.swap(0, 1);
        }
        if wanted == Wanted::Truth {
            let true_constants =
                arms.iter_mut().filter(|arm| arm.as_constant().is_some_and(|c| !c.is_nil()));
            true_constants.for_each(|arm| *arm = Expr::constant(true));
        }
        let [mut then, otherwise] = arms;
        // In `(or a b)` as a test, `a` then has one use, and needs no variable.
        if wanted == Wanted::Truth && then.as_var().is_some() && then.as_var() == test.as_var() {
            self.discard(&then);
            then = Expr::constant(true);
        }
        if are_alike(&then, &otherwise, self.vars) {
            self.discard(&otherwise);
            return self.sequence(test, then);
        }
        match then.as_constant().zip(otherwise.as_constant()) {
            Some((yes, no)) if no.is_nil() && wanted == Wanted::Truth && !yes.is_nil() => test,
            Some((yes, no)) if no.is_nil() && *yes == Value::T && test.ty.is(Kinds::BOOLEAN) => {
                test
            }
            _ => Expr::branch(test, then, otherwise),
        }
    }

    fn fold(&mut self, mut expr: Expr, bindings: &mut Bindings) -> Expr {
        let Kind::Op(Op::Native(native), operands, origin) = &mut expr.kind else { return expr };
        if let Some(value) = evaluate(*native, operands) {
            return Expr::constant(value);
        }
        match (*native, &mut operands[..]) {
            (Native::Car | Native::Cdr, [pair]) => {
                if let Some((Native::Cons, _)) = pair.as_native() {
                    *pair = self.name(pair.take(), bindings);
                }
                let fields = pair.as_var().and_then(|var| self.states[var.index()].fields.as_ref());
                if let Some(field) =
                    fields.map(|both| both[usize::from(*native == Native::Cdr)].clone())
                {
                    self.discard(pair);
                    return self.reuse(field);
                }
            }
            (Native::Equal, [nil, x] | [x, nil])
                if nil.as_constant().is_some_and(Value::is_nil) =>
            {
                return Expr::branch(x.take(), Expr::constant(false), Expr::constant(true));
            }
            (Native::Add, [x, y]) if is_negation(y) => {
                return subtract(x.take(), y, *origin);
            }
            (Native::Add, [y, x]) if is_negation(y) && x.is_atom() => {
                return subtract(x.take(), y, *origin);
            }
            // Later code looks for a constant on the right only.
            (
                Native::Add
                | Native::Multiply
                | Native::Equal
                | Native::Logand
                | Native::Logior
                | Native::Logxor,
                [x, y],
            ) if x.as_constant().is_some() => std::mem::swap(x, y),
            _ => {}
        }
        expr
    }

    /// Binds `vars` to the simplified `value`.
    fn bind(&mut self, vars: &[Var], mut value: Expr, bindings: &mut Bindings) {
        match (vars, &mut value.kind) {
            (&[var], Kind::Const(_) | Kind::Var(_)) => {
                self.discard(&value);
                if let Some(original) = value.as_var() {
                    self.vars[original].name = self.vars[original].name.or(self.vars[var].name);
                }
                self.states[var.index()].alias = Some(Box::new(value));
                return;
            }
            (_, Kind::Values(values)) => {
                for (&var, value) in vars.iter().zip(std::mem::take(values)) {
                    self.bind(&[var], value, bindings);
                }
                return;
            }
            // The fields get names; those that are then used once sink back into the cons.
            (&[var], Kind::Op(Op::Native(Native::Cons), fields, _)) => {
                fields.iter_mut().for_each(|field| *field = self.name(field.take(), bindings));
                self.states[var.index()].fields =
                    Some(Box::new([fields[0].clone(), fields[1].clone()]));
            }
            _ => {}
        }
        bindings.push(vars, value);
    }

    /// An atom for the simplified `value`.
    fn name(&mut self, value: Expr, bindings: &mut Bindings) -> Expr {
        if value.is_atom() {
            return value;
        }
        let var = self.temporary(value.ty);
        self.bind(&[var], value, bindings);
        self.reuse(self.vars.read(var))
    }

    /// Puts a binding around its simplified body, if that still needs it.
    fn close(&mut self, vars: &[Var], value: Expr, mut body: Expr) -> Expr {
        let uses = |var: &Var| self.states[var.index()].uses;
        if vars.iter().all(|var| uses(var) == 0) && value.is_droppable() {
            self.discard(&value);
            return body;
        }
        if let Kind::Values(values) = &body.kind
            && values.iter().map(Expr::as_var).eq(vars.iter().copied().map(Some))
        {
            return value;
        }
        let value = match vars {
            [var] if uses(var) == 1 => match sink(*var, value, &mut body) {
                Some(value) => value,
                None => return body,
            },
            _ => value,
        };
        Expr::bind(vars.iter().copied(), value, body)
    }

    fn sequence(&mut self, first: Expr, last: Expr) -> Expr {
        let unused = self.temporary(first.ty);
        self.close(&[unused], first, last)
    }

    fn temporary(&mut self, ty: Type) -> Var {
        self.states.push(State::default());
        self.vars.add(None, ty)
    }

    /// Counts one more use of `atom`.
    fn reuse(&mut self, atom: Expr) -> Expr {
        if let Some(var) = atom.as_var() {
            self.states[var.index()].uses += 1;
        }
        atom
    }

    /// Takes back the uses in simplified code that is thrown away.
    fn discard(&mut self, expr: &Expr) {
        expr.walk(&mut |part| {
            if let Some(var) = part.as_var() {
                self.states[var.index()].uses -= 1;
            }
        });
    }
}

/// Takes `x` out of `(if x nil t)`.
fn negated(test: &mut Expr) -> Option<Expr> {
    let Kind::If(parts) = &mut test.kind else { return None };
    let is_not = parts[1].as_constant()?.is_nil() && !parts[2].as_constant()?.is_nil();
    is_not.then(|| parts[0].take())
}

/// Whether `expr` is `(- 0 y)`.
fn is_negation(expr: &Expr) -> bool {
    matches!(expr.as_native(), Some((Native::Subtract, [zero, _])) if zero.as_constant().is_some() && zero.ty.as_integer() == Some(0))
}

fn subtract(x: Expr, negation: &mut Expr, origin: Symbol) -> Expr {
    let operands = [x].into_iter().chain(negation.children_mut().skip(1).map(Expr::take));
    Expr::op(Native::Subtract, operands.collect(), origin)
}

/// The value of a native on constants, unless computing it now could be costly: the code may
/// never run.
fn evaluate(native: Native, operands: &[Expr]) -> Option<Value> {
    const LARGEST_EXPONENT: u64 = 4096;
    const LARGEST_OPERAND: u64 = 1 << 14;
    if !Op::from(native).is_pure() || operands.iter().any(|operand| operand.as_constant().is_none())
    {
        return None;
    }
    let values: Vec<Value> = operands.iter().filter_map(Expr::as_constant).cloned().collect();
    let bits = |value: &Value| match value.view() {
        View::Bignum(n) => n.bits(),
        View::Ratio(ratio) => ratio.numer().bits() + ratio.denom().bits(),
        View::Complex(z) => {
            [&z.real, &z.imaginary].map(|r| r.numer().bits() + r.denom().bits()).iter().sum()
        }
        View::String(bytes) => bytes.len() as u64,
        _ => 1,
    };
    let is_cheap = match (native, &values[..]) {
        (Native::Expt | Native::Ash, [base, power]) => {
            bits(base) <= 256
                && power.as_fixnum().is_some_and(|n| n.unsigned_abs() <= LARGEST_EXPONENT)
        }
        // A hash is only good in the process that computes it.
        (Native::Subseq | Native::ModExpt | Native::Hash, _) => false,
        _ => values.iter().all(|value| bits(value) <= LARGEST_OPERAND),
    };
    is_cheap.then(|| native.apply(&values, &mut Vec::new()).ok()).flatten()
}
