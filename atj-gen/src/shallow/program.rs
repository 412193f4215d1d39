//! The methods to be written, before they are Java: IR, with a representation for each variable.
//!
//! A function has a public *entry* for each of its types, and a private *worker* for each version
//! of it that is called. A version that expects small integers has up to three workers: one takes
//! them as `long`s, its fallback takes any values, and the third only chooses between those two.

use std::rc::Rc;

use aij_core::ir::{Expr, FunctionId, Kind, Var, Vars};
use aij_core::linkage::{Instance, Version};
use aij_core::{Symbol, Value};
use hashbrown::HashMap;

use super::declarations::{Declarations, Signature};
use super::models::Model;
use super::rep::Rep;

/// Every method of a generated class but the synonyms.
pub struct Program<'d> {
    pub declarations: &'d Declarations,
    pub methods: Vec<Method>,
    /// Where each worker is in `methods`.
    pub workers: HashMap<FunctionId, usize>,
    pub helpers: HashMap<FunctionId, Helper>,
}

/// What the runtime does for a pass, which the IR can only write as a call.
pub enum Helper {
    /// Fails if the thread has been interrupted. It has no value.
    Poll,
    /// The position of the first of these lists that has the operand, or else their number.
    ArmOf(Rc<[Value]>),
}

/// One static method, whose body is still IR.
pub struct Method {
    /// The function that it is made from.
    pub function: Symbol,
    pub role: Role,
    pub params: Vec<Var>,
    pub results: Vec<Rep>,
    pub body: Expr,
    /// The pieces of a method share its variables.
    pub locals: Rc<Locals>,
}

/// Why a method exists.
#[derive(Clone, Debug)]
pub enum Role {
    /// A public method. It skips a guard that would need a runtime which the class lacks.
    Entry { signature: Signature },
    /// A version of a function, for other methods to call.
    Worker { id: FunctionId, integers: Integers },
    /// Code that was moved out of a method to keep that small, numbered within its function.
    Piece(usize),
}

/// Which integer arguments a worker is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers {
    Any,
    Small,
    Large,
}

/// A method's variables.
pub struct Locals {
    pub vars: Vars,
    pub reps: Vec<Rep>,
    /// The variables that hold a [`Helper::ArmOf`], each with its lists.
    pub cases: HashMap<Var, Rc<[Value]>>,
}

impl Method {
    /// For the passes that come before outlining.
    pub fn locals_mut(&mut self) -> &mut Locals {
        Rc::get_mut(&mut self.locals).expect("no method has pieces yet")
    }
}

impl Locals {
    /// How `var` is held.
    pub fn rep(&self, var: Var) -> Rep {
        self.reps[var.index()]
    }
}

impl Program<'_> {
    /// The model that a call of `id` stands for. A model has no fallback, so that id is free to
    /// mean [`Model::ArrayOf`].
    pub fn model(&self, id: FunctionId) -> Option<Model> {
        match self.declarations.get_model(id.instance.name)? {
            Model::NewInit(of) if id.fallback => Some(Model::ArrayOf(of)),
            model => Some(model),
        }
    }

    /// The id by which the IR calls `helper`.
    pub fn add_helper(&mut self, helper: Helper) -> FunctionId {
        let id = invented_id("helper", self.helpers.len());
        self.helpers.insert(id, helper);
        id
    }

    /// The worker or piece that a call of `id` runs.
    pub fn worker(&self, id: FunctionId) -> &Method {
        &self.methods[self.workers[&id]]
    }

    /// How best to hold the value of `expr` at `position`.
    pub fn natural(&self, expr: &Expr, position: usize, reps: &[Rep]) -> Rep {
        let exits = exits(expr).into_iter().filter(|exit| !exit.ty.is_never());
        let values = exits.map(|exit| match &exit.kind {
            Kind::Values(values) => (&values[position], None),
            _ => (exit, Some(position)),
        });
        let (constants, others): (Vec<_>, Vec<_>) =
            values.partition(|(value, _)| value.as_constant().is_some());
        let mut found = others.into_iter().map(|(value, position)| match (&value.kind, position) {
            (_, None) => self.natural(value, 0, reps),
            _ if Rep::of(value.ty) != Rep::VALUE => Rep::of(value.ty),
            (Kind::Var(var), _) => reps[var.index()],
            (Kind::Call(id, _), Some(position)) => {
                self.model(*id).map_or_else(|| self.worker(*id).results[position], Model::result)
            }
            _ => Rep::VALUE,
        });
        let holds = |rep: Rep, constant: &Expr| {
            constant.as_constant().is_some_and(|value| rep.holds(value))
        };
        let first = found.next().or_else(|| constants.first().map(|(value, _)| Rep::of(value.ty)));
        match first {
            _ if Rep::of(expr.ty) != Rep::VALUE => Rep::of(expr.ty),
            Some(rep @ (Rep::Object(_) | Rep::Text)) if rep != Rep::VALUE => Rep::VALUE,
            Some(rep)
                if found.all(|other| other == rep)
                    && constants.iter().all(|(constant, _)| holds(rep, constant)) =>
            {
                rep
            }
            _ => Rep::VALUE,
        }
    }
}

/// An id that no function has.
pub fn invented_id(purpose: &str, number: usize) -> FunctionId {
    Instance { name: Symbol::keyword(format!("{purpose} {number}")), version: Version::Exec }.into()
}

/// The parts of `expr` that give its value, or jump.
pub fn exits(expr: &Expr) -> Vec<&Expr> {
    let (mut pending, mut exits) = (vec![expr], Vec::new());
    while let Some(part) = pending.pop() {
        match part.tails() {
            [] => exits.push(part),
            tails => pending.extend(tails.iter().rev()),
        }
    }
    exits
}

/// Whether `expr` can start another pass of a loop that is outside it.
pub fn continues_outside(expr: &Expr) -> bool {
    fn escapes(expr: &Expr, inside: &mut Vec<Var>) -> bool {
        match &expr.kind {
            Kind::Continue(label, _) => !inside.contains(label),
            Kind::Loop(repeat) => {
                inside.push(repeat.label);
                let found = escapes(&repeat.body, inside);
                inside.pop();
                found
            }
            _ => expr.tails().iter().any(|tail| escapes(tail, inside)),
        }
    }
    escapes(expr, &mut Vec::new())
}
