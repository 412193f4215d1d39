//! The intermediate language that every back end starts from.
//!
//! It is a tree of expressions, evaluated from left to right. Each variable is bound once. Guards,
//! `mbe` and attachments are gone, and multiple values are not lists. Every operation is total, so
//! a [`Type`] is always a proved fact, never a caller's promise.

mod bindings;
mod lower;
mod module;
mod op;
mod print;
mod types;

use std::collections::BTreeSet;

use hashbrown::HashSet;
use smallvec::SmallVec;

pub(crate) use bindings::Bindings;
pub(crate) use lower::{lower, lower_entry, lower_test};
pub use module::{Module, Options};
pub(crate) use op::Access;
pub use op::{Field, Op, WordOp};
pub use types::{Claim, Range, Type};

use crate::linkage::Instance;
use crate::{Failure, Kinds, Native, Symbol, Value, World};

/// More values than this are returned as one list.
pub const MAX_OUTPUTS: usize = 8;

/// How many values each version of `function` returns in the IR.
pub fn outputs(world: &World, function: Symbol) -> usize {
    let declared = world.get(function).map(|definition| definition.outputs);
    declared.filter(|count| (1..=MAX_OUTPUTS).contains(count)).unwrap_or(1)
}

/// Names a [`Function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId {
    /// What it computes.
    pub instance: Instance,
    /// Whether this is the copy that takes over when integers are larger than was expected.
    pub fallback: bool,
}

impl From<Instance> for FunctionId {
    fn from(instance: Instance) -> Self {
        Self { instance, fallback: false }
    }
}

/// A function.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name.
    pub id: FunctionId,
    /// Its parameters, which may have any value.
    pub params: Vec<Var>,
    /// The type of each value that it returns.
    pub results: Types,
    /// What it computes.
    pub body: Expr,
    /// All its variables.
    pub vars: Vars,
}

/// Takes no stack, since a function may be dropped on any thread.
impl Drop for Function {
    fn drop(&mut self) {
        let mut pending = vec![self.body.take()];
        while let Some(mut expr) = pending.pop() {
            pending.extend(expr.children_mut().filter(|child| !child.is_atom()).map(Expr::take));
        }
    }
}

/// One type for each of an expression's values.
pub type Types = SmallVec<Type, 1>;

/// A variable of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);

impl Var {
    /// Its place in [`Vars`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is known of a variable wherever it is used.
#[derive(Clone, Debug)]
pub struct VarInfo {
    /// Its name in the source, if it has one.
    pub name: Option<Symbol>,
    /// Its type.
    pub ty: Type,
}

/// A function's variables.
#[derive(Clone, Debug, Default)]
pub struct Vars(Vec<VarInfo>);

impl Vars {
    /// A new variable.
    pub fn add(&mut self, name: Option<Symbol>, ty: Type) -> Var {
        self.0.push(VarInfo { name, ty });
        Var(self.0.len() as u32 - 1)
    }

    /// One more than the largest index.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A use of `var`.
    pub fn read(&self, var: Var) -> Expr {
        Expr { kind: Kind::Var(var), ty: self[var].ty }
    }
}

impl std::ops::Index<Var> for Vars {
    type Output = VarInfo;

    fn index(&self, var: Var) -> &VarInfo {
        &self.0[var.index()]
    }
}

impl std::ops::IndexMut<Var> for Vars {
    fn index_mut(&mut self, var: Var) -> &mut VarInfo {
        &mut self.0[var.index()]
    }
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it does.
    pub kind: Kind,
    /// Its value's type at this place. For several values, any type but [`Type::NEVER`].
    pub ty: Type,
}

/// The forms of an [`Expr`].
#[derive(Clone, Debug)]
pub enum Kind {
    /// A constant.
    Const(Value),
    /// A variable.
    Var(Var),
    /// An operation, with the ACL2 function whose source has it, for error messages.
    Op(Op, Vec<Expr>, Symbol),
    /// A call. In tail position it takes no stack.
    Call(FunctionId, Vec<Expr>),
    /// A test and two branches.
    If(Box<[Expr; 3]>),
    /// Binds each value of the first expression, then evaluates the second.
    Let(SmallVec<Var, 2>, Box<[Expr; 2]>),
    /// Two or more values.
    Values(Vec<Expr>),
    /// A loop, whose value is that of the first pass through its body that does not continue.
    Loop(Box<Loop>),
    /// Starts the next pass of the loop with this label, in whose tail position it stands.
    Continue(Var, Vec<Expr>),
    /// Ends the call. For a guard violation, the operands are the failure's arguments.
    Fail(Box<Failure>, Vec<Expr>),
}

/// See [`Kind::Loop`].
#[derive(Clone, Debug)]
pub struct Loop {
    /// Names the loop. It has no value; its name is that of the function that the loop came from.
    pub label: Var,
    /// The variables that each pass binds anew.
    pub params: Vec<Var>,
    /// Their values in the first pass.
    pub initial: Vec<Expr>,
    /// One pass.
    pub body: Expr,
}

impl Expr {
    /// A constant.
    pub fn constant(value: impl Into<Value>) -> Self {
        let value = value.into();
        Self { ty: Type::of(&value), kind: Kind::Const(value) }
    }

    /// An operation in the source of `origin`.
    pub fn op(op: impl Into<Op>, operands: Vec<Expr>, origin: Symbol) -> Self {
        let op = op.into();
        Self { ty: op.result(&operands), kind: Kind::Op(op, operands, origin) }
    }

    /// A call.
    pub fn call(callee: FunctionId, arguments: Vec<Expr>) -> Self {
        Self { kind: Kind::Call(callee, arguments), ty: Type::ANY }
    }

    /// A choice.
    pub fn branch(test: Expr, then: Expr, otherwise: Expr) -> Self {
        Self { ty: then.ty.join(otherwise.ty), kind: Kind::If(Box::new([test, then, otherwise])) }
    }

    /// A binding.
    pub fn bind(vars: impl IntoIterator<Item = Var>, value: Expr, body: Expr) -> Self {
        Self { ty: body.ty, kind: Kind::Let(vars.into_iter().collect(), Box::new([value, body])) }
    }

    /// One or more values.
    pub fn values(values: Vec<Expr>) -> Self {
        match <[Expr; 1]>::try_from(values) {
            Ok([value]) => value,
            Err(values) => Self { kind: Kind::Values(values), ty: Type::ANY },
        }
    }

    /// A failure.
    pub fn fail(failure: Failure, operands: Vec<Expr>) -> Self {
        Self { kind: Kind::Fail(Box::new(failure), operands), ty: Type::NEVER }
    }

    /// Takes the expression, and leaves `NIL`.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { kind: Kind::Const(Value::NIL), ty: Type::from(Kinds::NIL) })
    }

    /// The value, if this is a constant.
    pub fn as_constant(&self) -> Option<&Value> {
        if let Kind::Const(value) = &self.kind { Some(value) } else { None }
    }

    /// The variable, if this is one.
    pub fn as_var(&self) -> Option<Var> {
        if let Kind::Var(var) = self.kind { Some(var) } else { None }
    }

    /// The native and its operands, if this is a call of one.
    pub fn as_native(&self) -> Option<(Native, &[Expr])> {
        match &self.kind {
            Kind::Op(Op::Native(native), operands, _) => Some((*native, operands)),
            _ => None,
        }
    }

    /// Whether this is a constant or a variable.
    pub fn is_atom(&self) -> bool {
        matches!(self.kind, Kind::Const(_) | Kind::Var(_))
    }

    /// Whether this can be dropped or evaluated later: it has no effect, call or loop.
    pub fn is_pure(&self) -> bool {
        self.is_pure_node() && self.children().all(Self::is_pure)
    }

    /// Whether this can be dropped: it is pure but for reads of arrays that cannot fail.
    pub(crate) fn is_droppable(&self) -> bool {
        (self.is_pure_node() || self.is_safe_read()) && self.children().all(Self::is_droppable)
    }

    /// As [`is_pure`](Self::is_pure), but in constant time: a large expression does not count.
    pub fn is_small_and_pure(&self) -> bool {
        self.is_small_and_all(Self::is_pure_node)
    }

    /// Whether this is small, and can be evaluated twice: it is pure, except that it may fail.
    pub(crate) fn is_small_and_restartable(&self) -> bool {
        self.is_small_and_all(|node| node.is_pure_node() || matches!(node.kind, Kind::Fail(..)))
    }

    fn is_small_and_all(&self, test: fn(&Self) -> bool) -> bool {
        fn check(expr: &Expr, test: fn(&Expr) -> bool, fuel: &mut usize) -> bool {
            *fuel = fuel.saturating_sub(1);
            *fuel > 0 && test(expr) && expr.children().all(|child| check(child, test, fuel))
        }
        check(self, test, &mut 80)
    }

    /// As [`is_pure`](Self::is_pure), leaving the children aside.
    pub fn is_pure_node(&self) -> bool {
        match &self.kind {
            Kind::Const(_) | Kind::Var(_) | Kind::If(_) | Kind::Let(..) | Kind::Values(_) => true,
            Kind::Op(op, ..) => op.is_pure(),
            Kind::Call(..) | Kind::Loop(_) | Kind::Continue(..) | Kind::Fail(..) => false,
        }
    }

    /// The parts, in the order of evaluation.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let (list, last): (&[Expr], _) = match &self.kind {
            Kind::Const(_) | Kind::Var(_) => (&[], None),
            Kind::Op(_, list, _)
            | Kind::Call(_, list)
            | Kind::Values(list)
            | Kind::Continue(_, list)
            | Kind::Fail(_, list) => (list, None),
            Kind::If(parts) => (&parts[..], None),
            Kind::Let(_, parts) => (&parts[..], None),
            Kind::Loop(repeat) => (&repeat.initial, Some(&repeat.body)),
        };
        list.iter().chain(last)
    }

    /// See [`children`](Self::children).
    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let (list, last): (&mut [Expr], _) = match &mut self.kind {
            Kind::Const(_) | Kind::Var(_) => (&mut [], None),
            Kind::Op(_, list, _)
            | Kind::Call(_, list)
            | Kind::Values(list)
            | Kind::Continue(_, list)
            | Kind::Fail(_, list) => (list, None),
            Kind::If(parts) => (&mut parts[..], None),
            Kind::Let(_, parts) => (&mut parts[..], None),
            Kind::Loop(repeat) => (&mut repeat.initial, Some(&mut repeat.body)),
        };
        list.iter_mut().chain(last)
    }

    /// The parts whose value is this expression's value.
    pub fn tails(&self) -> &[Expr] {
        match &self.kind {
            Kind::If(parts) => &parts[1..],
            Kind::Let(_, parts) => &parts[1..],
            Kind::Loop(repeat) => std::slice::from_ref(&repeat.body),
            _ => &[],
        }
    }

    /// The innermost of its [`tails`](Self::tails), of theirs, and so on.
    pub(crate) fn exits(&self) -> Vec<&Expr> {
        let (mut pending, mut exits) = (vec![self], Vec::new());
        while let Some(expr) = pending.pop() {
            pending.extend(expr.tails());
            exits.extend(expr.tails().is_empty().then_some(expr));
        }
        exits
    }

    /// The type of a value that one of its [`tails`](Self::tails) gives.
    pub(crate) fn type_of_tails(&self) -> Type {
        self.tails().iter().fold(Type::NEVER, |ty, tail| ty.join(tail.ty))
    }

    /// See [`tails`](Self::tails).
    pub fn tails_mut(&mut self) -> &mut [Expr] {
        match &mut self.kind {
            Kind::If(parts) => &mut parts[1..],
            Kind::Let(_, parts) => &mut parts[1..],
            Kind::Loop(repeat) => std::slice::from_mut(&mut repeat.body),
            _ => &mut [],
        }
    }

    /// Visits this expression and all its parts, parents first.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.children().for_each(|child| child.walk(visit));
    }

    /// Visits all parts and then this expression.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.children_mut().for_each(|child| child.rewrite(visit));
        visit(self);
    }

    /// Whether this expression or any part satisfies `test`.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().any(|child| child.contains(test))
    }

    /// Whether this expression or any part calls `function`.
    pub fn calls(&self, function: FunctionId) -> bool {
        self.contains(&|part| matches!(part.kind, Kind::Call(callee, _) if callee == function))
    }

    /// The function of each call in this expression.
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        self.walk(&mut |part| {
            if let Kind::Call(callee, _) = part.kind {
                callees.push(callee);
            }
        });
        callees
    }

    /// The variables that this expression uses and does not bind, in order.
    pub fn free_variables(&self) -> Vec<Var> {
        let (mut used, mut bound) = (BTreeSet::new(), HashSet::<Var>::new());
        self.walk(&mut |part| match &part.kind {
            Kind::Var(var) if !bound.contains(var) => _ = used.insert(*var),
            Kind::Let(vars, _) => bound.extend(vars),
            Kind::Loop(repeat) => bound.extend(&repeat.params),
            _ => {}
        });
        used.into_iter().collect()
    }

    /// About how much code this is: the number of parts that are not atoms.
    pub fn size(&self) -> usize {
        usize::from(!self.is_atom()) + self.children().map(Self::size).sum::<usize>()
    }
}
