//! Finds the type of each expression, from operations and from the tests on the way to it, and
//! folds what the types decide.
//!
//! There is no fixed point to reach. Loop variables and recursive calls start with the types that
//! the last run found, which are true, so every run is linear and can only sharpen them.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Context, reduce, refine};
use crate::ir::{Access, Expr, Field, Function, FunctionId, Kind, Op, Type, Types, Var, Vars};
use crate::{Kinds, Native};

/// Returns whether it changed any code.
pub(super) fn run(function: &mut Function, context: &Context) -> bool {
    let mut inference = Inference::new(function.id, &function.results, &mut function.vars, context);
    let found = inference.values(&mut function.body);
    let changed = inference.changed;
    // What a self call in tail position returns, some other exit has returned first.
    let mut exits = function.body.exits();
    exits.retain(|exit| !matches!(exit.kind, Kind::Call(callee, _) if callee == function.id));
    let count = function.results.len();
    for (index, result) in function.results.iter_mut().enumerate() {
        let of_exit = |exit: &&Expr| match &exit.kind {
            Kind::Values(values) => values[index].ty,
            _ if count == 1 || exit.ty.is_never() => exit.ty,
            _ => Type::ANY,
        };
        let returned = exits.iter().map(of_exit).fold(Type::NEVER, Type::join);
        *result = result.meet(nth(&found, index)).meet(returned);
    }
    changed
}

/// The type of the first parameter of `function` whenever its value is true.
pub(super) fn accepted(function: &mut Function, context: &Context) -> Type {
    let mut inference = Inference::new(function.id, &function.results, &mut function.vars, context);
    let [yes, _] = inference.test(&mut function.body);
    let param = function.params[0].index();
    yes.and_then(|facts| facts.into_iter().find(|fact| fact.0 == param))
        .map_or(Type::ANY, |fact| fact.1)
}

/// Something whose type can be learnt: a variable, or a chain of `car` and `cdr` from one.
type Place = usize;
/// What holds on a path; `None` if control cannot take it.
type Facts = Option<SmallVec<(Place, Type), 2>>;

/// Facts beyond this many are forgotten, which keeps long conjunctions linear.
const MOST_FACTS: usize = 32;

struct PlaceInfo {
    ty: Type,
    /// The place that this is a field of.
    parent: Option<Place>,
}

struct Inference<'i> {
    id: FunctionId,
    results: &'i Types,
    vars: &'i mut Vars,
    context: &'i Context<'i>,
    /// Starts with a place for each variable.
    places: Vec<PlaceInfo>,
    place_of_var: Vec<Place>,
    fields: HashMap<(Place, Field), Place>,
    /// The earlier type of each place that has been sharpened on the way here.
    trail: Vec<(Place, Type)>,
    /// For each loop being visited, the types that its variables are given.
    loops: Vec<(Var, Vec<Type>)>,
    changed: bool,
}

impl<'i> Inference<'i> {
    fn new(id: FunctionId, results: &'i Types, vars: &'i mut Vars, context: &'i Context) -> Self {
        let place_of_var: Vec<Place> = (0..vars.count()).collect();
        let places =
            place_of_var.iter().map(|_| PlaceInfo { ty: Type::ANY, parent: None }).collect();
        let (fields, trail, loops) = Default::default();
        Self {
            id,
            results,
            vars,
            context,
            places,
            place_of_var,
            fields,
            trail,
            loops,
            changed: false,
        }
    }

    /// The types of the values of `expr`; none if it has no value.
    fn values(&mut self, expr: &mut Expr) -> Types {
        let found: Types = match &mut expr.kind {
            Kind::Const(_) => return SmallVec::from([expr.ty]),
            Kind::Var(var) => SmallVec::from([self.vars[*var].ty]),
            Kind::Op(op, ..) if is_test(*op) => {
                self.test(expr);
                return SmallVec::from([expr.ty]);
            }
            Kind::Op(op, operands, _) => {
                self.each(operands);
                let ty = op.result(operands);
                self.changed |= reduce::by_types(expr);
                if let Some(Access { array, claim }) = expr.as_access()
                    && array.ty.may_be(Kinds::ARRAY)
                    && let Some(place) = self.place(array)
                {
                    self.learn(place, claim.into());
                }
                SmallVec::from([ty])
            }
            Kind::Call(callee, arguments) => {
                self.each(arguments);
                // A function and its fallback have the same values.
                match self.context.module.get(callee.instance.into()) {
                    _ if let Some(ty) = self.context.module.provided(callee.instance.name) => {
                        SmallVec::from([ty])
                    }
                    _ if callee.instance == self.id.instance => self.results.clone(),
                    Some(callee) => callee.function.results.clone(),
                    None => SmallVec::from([Type::ANY]),
                }
            }
            Kind::If(_) => self.choose(expr).0,
            Kind::Let(vars, parts) => self.with_binding(vars, parts, Self::values),
            Kind::Values(values) => self.each(values),
            Kind::Loop(repeat) => {
                let initial = self.each(&mut repeat.initial);
                self.loops.push((repeat.label, initial.into_vec()));
                let found = self.values(&mut repeat.body);
                let (_, given) = self.loops.pop().expect("pushed above");
                for (&param, ty) in repeat.params.iter().zip(given) {
                    self.vars[param].ty = self.vars[param].ty.meet(ty);
                }
                found
            }
            Kind::Continue(label, arguments) => {
                let next = self.each(arguments);
                let target = self.loops.iter_mut().rfind(|(each, _)| each == label);
                let given = &mut target.expect("a `Continue` is inside its loop").1;
                given.iter_mut().zip(next).for_each(|(ty, next)| *ty = ty.join(next));
                Types::new()
            }
            Kind::Fail(_, operands) => {
                self.each(operands);
                Types::new()
            }
        };
        self.record(expr, found)
    }

    /// Sharpens `found`, the types of the values of `expr`, and stores them there.
    fn record(&mut self, expr: &mut Expr, mut found: Types) -> Types {
        match &mut found[..] {
            [] => expr.ty = Type::NEVER,
            [ty] => {
                let learnt = self.place(expr).map_or(Type::ANY, |place| self.places[place].ty);
                *ty = ty.meet(expr.ty).meet(learnt);
                expr.ty = *ty;
                self.fold_to_constant(expr);
            }
            _ => expr.ty = Type::ANY,
        }
        found
    }

    fn each(&mut self, exprs: &mut [Expr]) -> Types {
        exprs.iter_mut().map(|expr| nth(&self.values(expr), 0)).collect()
    }

    /// What holds if `expr` is true, and what if it is false.
    fn test(&mut self, expr: &mut Expr) -> [Facts; 2] {
        let outcomes = match &mut expr.kind {
            Kind::If(_) => {
                let arms =
                    self.branches(expr, |this, arm, path| this.test(arm).map(|f| both(path, f)));
                let [[yes, no], [also_yes, also_no]] = arms.map(Option::unwrap_or_default);
                [either(yes, also_yes), either(no, also_no)]
            }
            Kind::Let(vars, parts) => self.with_binding(vars, parts, Self::test),
            Kind::Op(op, operands, _) if is_test(*op) => {
                let types = self.each(operands);
                let types = [types[0], types.get(1).copied().unwrap_or(Type::ANY)];
                let outcomes = [true, false].map(|outcome| {
                    let refined = refine::operands(*op, types, outcome);
                    let facts =
                        operands.iter().zip(refined).map(|(operand, ty)| self.fact(operand, ty));
                    facts.reduce(|all, fact| both(&all, fact)).flatten()
                });
                let kinds = |facts: &Facts, kind| if facts.is_some() { kind } else { Kinds::NEVER };
                expr.ty = (kinds(&outcomes[0], Kinds::T) | kinds(&outcomes[1], Kinds::NIL)).into();
                self.fold_to_constant(expr);
                outcomes
            }
            _ => {
                self.values(expr);
                let nil = Type::from(Kinds::NIL);
                return [expr.ty.without(nil), expr.ty.meet(nil)].map(|ty| self.fact(expr, ty));
            }
        };
        if !expr.tails().is_empty() {
            expr.ty = expr.ty.meet(expr.type_of_tails());
        }
        outcomes
    }

    /// The types of the values of an `If`. If it is a check, where one arm has no value, also what
    /// holds on the other.
    fn choose(&mut self, expr: &mut Expr) -> (Types, Facts) {
        let visit = |this: &mut Self, arm: &mut Expr, path: &Facts| {
            let types = this.values(arm);
            let has_value = types.iter().any(|ty| !ty.is_never());
            (types, path.clone().filter(|_| has_value))
        };
        let [then, otherwise] = self.branches(expr, visit).map(Option::unwrap_or_default);
        (join(then.0, otherwise.0), then.1.xor(otherwise.1))
    }

    /// Visits each arm of an `If` that control can reach, and drops one that it cannot.
    fn branches<T>(
        &mut self,
        expr: &mut Expr,
        mut visit: impl FnMut(&mut Self, &mut Expr, &Facts) -> T,
    ) -> [Option<T>; 2] {
        let Kind::If(parts) = &mut expr.kind else { unreachable!("the callers match on `If`") };
        let [test, then, otherwise] = &mut **parts;
        let [yes, no] = self.test(test);
        let visited = [(&mut *then, &yes), (&mut *otherwise, &no)].map(|(arm, path)| {
            let start = self.trail.len();
            path.as_ref()?.iter().for_each(|&(place, ty)| self.learn(place, ty));
            let result = visit(self, arm, path);
            self.forget_since(start);
            Some(result)
        });
        if yes.is_some() != no.is_some() {
            let taken = if yes.is_some() { then.take() } else { otherwise.take() };
            *expr = Expr::bind([self.temporary()], test.take(), taken);
            self.changed = true;
        }
        visited
    }

    /// Notes a type for the rest of the present arm.
    fn learn(&mut self, place: Place, ty: Type) {
        let known = &mut self.places[place].ty;
        self.trail.push((place, std::mem::replace(known, known.meet(ty))));
    }

    /// Undoes what was learnt since the trail had this `length`.
    fn forget_since(&mut self, length: usize) {
        self.trail.drain(length..).rev().for_each(|(place, ty)| self.places[place].ty = ty);
    }

    /// Binds `vars`, and visits the body of their `Let`.
    ///
    /// What a check in the value proves is known in that body alone, so that other passes may
    /// still reorder the operands around the `Let`.
    fn with_binding<T>(
        &mut self,
        vars: &[Var],
        [value, body]: &mut [Expr; 2],
        visit: fn(&mut Self, &mut Expr) -> T,
    ) -> T {
        let (found, checked) = if let Kind::If(_) = value.kind {
            let (found, checked) = self.choose(value);
            (self.record(value, found), checked)
        } else {
            (self.values(value), None)
        };
        for (index, &var) in vars.iter().enumerate() {
            self.vars[var].ty = self.vars[var].ty.meet(nth(&found, index));
        }
        if let ([var], Some(place)) = (vars, self.place(value)) {
            self.place_of_var[var.index()] = place;
        }
        let Some(checked) = checked.filter(|facts| !facts.is_empty()) else {
            return visit(self, body);
        };
        let start = self.trail.len();
        checked.into_iter().for_each(|(place, ty)| self.learn(place, ty));
        let result = visit(self, body);
        self.forget_since(start);
        result
    }

    fn fold_to_constant(&mut self, expr: &mut Expr) {
        if matches!(expr.kind, Kind::Var(_) | Kind::Op(..))
            && let Some(value) = expr.ty.as_constant()
            && expr.is_pure()
        {
            *expr = Expr::constant(value);
            self.changed = true;
        }
    }

    /// That `expr` has the type `ty`.
    fn fact(&mut self, expr: &Expr, ty: Type) -> Facts {
        if ty.is_never() {
            return None;
        }
        let mut facts = SmallVec::new();
        if let Some(place) = self.place(expr).filter(|_| ty != expr.ty) {
            facts.push((place, ty));
            // The fields of an atom are `NIL`.
            let parents =
                std::iter::successors(self.places[place].parent, |&p| self.places[p].parent);
            if !ty.may_be(Kinds::NIL) {
                let unknown = parents.take_while(|&parent| !self.places[parent].ty.is(Kinds::CONS));
                facts.extend(unknown.take(MOST_FACTS).map(|parent| (parent, Kinds::CONS.into())));
            }
        }
        Some(facts)
    }

    fn place(&mut self, mut expr: &Expr) -> Option<Place> {
        let mut path = SmallVec::<Field, 16>::new();
        while let Some((native @ (Native::Car | Native::Cdr), [pair])) = expr.as_native()
            && path.len() < MOST_FACTS
        {
            path.push(if native == Native::Car { Field::Car } else { Field::Cdr });
            expr = pair;
        }
        let root = self.place_of_var[expr.as_var()?.index()];
        Some(path.into_iter().rfold(root, |parent, field| {
            *self.fields.entry((parent, field)).or_insert_with(|| {
                self.places.push(PlaceInfo { ty: Type::ANY, parent: Some(parent) });
                self.places.len() - 1
            })
        }))
    }

    fn temporary(&mut self) -> Var {
        self.place_of_var.push(self.places.len());
        self.places.push(PlaceInfo { ty: Type::ANY, parent: None });
        self.vars.add(None, Type::ANY)
    }
}

fn is_test(op: Op) -> bool {
    op.recognized().is_some() || matches!(op, Op::Native(Native::Equal | Native::Less))
}

/// A call whose results are not known yet has one type, which stands for all of them.
fn nth(types: &Types, index: usize) -> Type {
    types.get(index).or(types.last()).copied().unwrap_or(Type::NEVER)
}

fn join(left: Types, right: Types) -> Types {
    (0..left.len().max(right.len()))
        .map(|index| nth(&left, index).join(nth(&right, index)))
        .collect()
}

fn both(left: &Facts, right: Facts) -> Facts {
    let mut facts = right?;
    for &(place, ty) in left.as_ref()? {
        match facts.iter().position(|fact| fact.0 == place) {
            Some(index) => facts[index].1 = facts[index].1.meet(ty),
            None if facts.len() < MOST_FACTS => facts.push((place, ty)),
            None => {}
        }
    }
    Some(facts)
}

fn either(left: Facts, right: Facts) -> Facts {
    let (Some(these), Some(those)) = (&left, &right) else { return left.or(right) };
    let joined = |&(place, ty): &(Place, Type)| {
        those.iter().find(|fact| fact.0 == place).map(|fact| (place, ty.join(fact.1)))
    };
    Some(these.iter().filter_map(joined).collect())
}
