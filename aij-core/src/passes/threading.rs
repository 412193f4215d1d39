//! Follows stobjs through the calls that take and return them, and names each by its parameter.
//!
//! Afterwards a stobj that is updated in a loop is no variable of the loop, and what is learnt of it
//! at one place holds at the next.

use smallvec::SmallVec;

use super::Context;
use crate::ir::{Bindings, Expr, Function, FunctionId, Kind, Op, Type, Var, Vars};
use crate::{Element, Kinds, Native};

/// What a function does with the arrays that it is given.
#[derive(Clone, PartialEq)]
pub(super) struct Threading {
    results: Origins,
    /// For each parameter, the fields in which it may put an array.
    replaced: Vec<Fields>,
}

/// A bit for each index. The last stands for all later ones too.
type Fields = u64;

/// Which object a value is.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// There is no value.
    Never,
    Parameter(usize),
    /// It is new, or part of an array: and a stobj is never passed beside one that it is part of.
    NoParameter,
    Unknown,
}

/// One for each value, or one for them all.
type Origins = SmallVec<Origin, 1>;

impl Threading {
    /// Whether the parameter at `place` may get another array in this field.
    pub(super) fn replaces(&self, place: usize, field: i128) -> bool {
        self.replaced[place] & bit(field) != 0
    }
}

/// Also returns whether it changed any code.
pub(super) fn run(function: &mut Function, context: &Context) -> (Threading, bool) {
    let replaced = vec![0; function.params.len()];
    let mut walk = Walk {
        id: function.id,
        params: &function.params,
        context,
        origins: vec![Origin::Unknown; function.vars.count()],
        vars: &mut function.vars,
        own: Threading { results: SmallVec::from([Origin::Never]), replaced },
        renamed: Vec::new(),
        changed: false,
    };
    for (place, param) in function.params.iter().enumerate() {
        walk.origins[param.index()] = Origin::Parameter(place);
    }
    let is_recursive = function.body.calls(function.id);
    loop {
        let assumed = walk.own.clone();
        walk.own.results = join(&assumed.results, &walk.expr(&mut function.body));
        if !is_recursive || walk.own == assumed {
            break;
        }
    }
    walk.renamed = context.stobj_places(function.id);
    if !walk.renamed.is_empty() {
        walk.expr(&mut function.body);
    }
    (walk.own, walk.changed)
}

struct Walk<'w> {
    id: FunctionId,
    params: &'w [Var],
    vars: &'w mut Vars,
    context: &'w Context<'w>,
    origins: Vec<Origin>,
    /// What is found so far, which is assumed of self calls.
    own: Threading,
    /// The places of the parameters that replace their copies.
    renamed: Vec<usize>,
    changed: bool,
}

impl Walk<'_> {
    fn expr(&mut self, expr: &mut Expr) -> Origins {
        let origin = match &mut expr.kind {
            Kind::Const(_) => Origin::NoParameter,
            Kind::Var(var) => {
                let origin = self.origins[var.index()];
                if let Some(param) = self.replacement(origin).filter(|param| param != var) {
                    (*var, self.changed) = (param, true);
                }
                origin
            }
            Kind::Op(op, operands, _) => {
                let (op, origins) = (*op, self.each(operands));
                self.operation(op, operands, &origins)
            }
            Kind::Call(..) => return self.call(expr),
            Kind::If(parts) => {
                let [_, then, otherwise] = parts.each_mut().map(|part| self.expr(part));
                return join(&then, &otherwise);
            }
            Kind::Let(vars, parts) => {
                let found = self.expr(&mut parts[0]);
                for (index, var) in vars.iter().enumerate() {
                    self.origins[var.index()] = nth(&found, index);
                }
                return self.expr(&mut parts[1]);
            }
            Kind::Values(values) => return self.each(values),
            Kind::Loop(repeat) => {
                self.each(&mut repeat.initial);
                return self.expr(&mut repeat.body);
            }
            Kind::Continue(_, operands) | Kind::Fail(_, operands) => {
                self.each(operands);
                Origin::Never
            }
        };
        SmallVec::from([origin])
    }

    fn each(&mut self, exprs: &mut [Expr]) -> Origins {
        exprs.iter_mut().map(|expr| nth(&self.expr(expr), 0)).collect()
    }

    fn operation(&mut self, op: Op, operands: &[Expr], origins: &[Origin]) -> Origin {
        use Native::*;
        match (op, operands) {
            (Op::Native(ArraySet), [kind, _, index, value]) => {
                let element = kind.ty.as_integer().and_then(Element::from_code);
                if element.is_none_or(|element| element == Element::Value)
                    && value.ty.may_be(Kinds::ARRAY)
                {
                    // A stobj's own fields have constant indices.
                    let may_be_stobj = matches!(origins[1], Origin::Parameter(_));
                    let otherwise = if may_be_stobj { Fields::MAX } else { 0 };
                    self.replace(origins[1], index.ty.as_integer().map_or(otherwise, bit));
                }
                Origin::NoParameter
            }
            (Op::Native(ArrayGet | MakeArray | ArrayResize | Annotation), _) => Origin::NoParameter,
            _ => Origin::Unknown,
        }
    }

    fn call(&mut self, expr: &mut Expr) -> Origins {
        let Kind::Call(callee, arguments) = &mut expr.kind else { unreachable!("it is a call") };
        let (is_own, given) = (callee.instance == self.id.instance, self.each(arguments));
        // A function and its fallback do the same.
        let known = match self.context.module.get(callee.instance.into()) {
            _ if is_own => Some(self.own.clone()),
            other => other.map(|other| other.threading.clone()),
        };
        for (place, &origin) in given.iter().enumerate() {
            self.replace(origin, known.as_ref().map_or(Fields::MAX, |known| known.replaced[place]));
        }
        if is_own {
            self.pass_parameters(expr, &given);
        }
        let in_caller =
            |origin| if let Origin::Parameter(place) = origin { given[place] } else { origin };
        known.map_or(SmallVec::from([Origin::Unknown]), |known| {
            known.results.into_iter().map(in_caller).collect()
        })
    }

    /// Makes a call evaluate its arguments first, and pass its parameter for each stobj.
    fn pass_parameters(&mut self, call: &mut Expr, given: &[Origin]) {
        let is_hidden = |(argument, &origin): (&Expr, _)| {
            !argument.is_atom() && self.replacement(origin).is_some()
        };
        if !call.children().zip(given).any(is_hidden) {
            return;
        }
        let mut bindings = Bindings::default();
        for (argument, &origin) in call.children_mut().zip(given) {
            let var = self.vars.add(None, Type::ANY);
            let read = self.vars.read(self.replacement(origin).unwrap_or(var));
            bindings.push(&[var], std::mem::replace(argument, read));
        }
        (*call, self.changed) = (bindings.around(call.take()), true);
    }

    fn replacement(&self, origin: Origin) -> Option<Var> {
        let Origin::Parameter(place) = origin else { return None };
        self.renamed.contains(&place).then(|| self.params[place])
    }

    fn replace(&mut self, origin: Origin, fields: Fields) {
        match origin {
            Origin::Parameter(place) => self.own.replaced[place] |= fields,
            Origin::Unknown => self.own.replaced.iter_mut().for_each(|each| *each |= fields),
            Origin::Never | Origin::NoParameter => {}
        }
    }
}

fn bit(field: i128) -> Fields {
    1 << field.clamp(0, (Fields::BITS - 1).into())
}

fn nth(origins: &Origins, index: usize) -> Origin {
    origins[index.min(origins.len() - 1)]
}

fn join(left: &Origins, right: &Origins) -> Origins {
    let both = |index| match (nth(left, index), nth(right, index)) {
        (Origin::Never, origin) | (origin, Origin::Never) => origin,
        (x, y) if x == y => x,
        _ => Origin::Unknown,
    };
    (0..left.len().max(right.len())).map(both).collect()
}
