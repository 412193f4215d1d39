//! The program that `atj run --shallow` compiles, which prints the values of the user's forms.

use aij_core::{Definition, Symbol, Term, Value};
use hashbrown::HashSet;

use super::Declarations;
use super::job::Job;
use super::rep::Rep;
use crate::diagnostic::Diagnostic;
use crate::java::tree::{Expression, File, Type};
use crate::java::{Options, launcher, names};
use crate::select::Selection;

/// The shallow form of [`launcher::generate`].
pub fn launcher(selection: &Selection, options: &Options) -> Result<File, Vec<Diagnostic>> {
    // One function of a form's number, so that any number of forms fit the class that calls it.
    let (name, number) = (Symbol::acl2("form"), Symbol::acl2("N"));
    let mut world = selection.world().clone();
    let stobjs = world.get(launcher::form_name(0)).map_or(Vec::new(), |form| form.formals.clone());
    let call = |&form| Value::list([form].iter().chain(&stobjs).map(|&part| Value::from(part)));
    let calls: Vec<_> = world.targets.iter().map(call).collect();
    let body = choose_form(number, usize::from(stobjs.is_empty()), &calls);
    let body = Term::new(body).expect("the term is balanced");
    let inputs: Vec<_> = [None].into_iter().chain(stobjs.iter().copied().map(Some)).collect();
    let forms = Definition {
        stobjs: (!stobjs.is_empty()).then(|| aij_core::Stobjs { inputs, outputs: vec![None] }),
        ..Definition::new(name, [number].into_iter().chain(stobjs).collect(), body)
    };
    world.define(forms.clone()).expect("it uses only its formal");
    let (declarations, throwing) = (&Declarations::default(), HashSet::new());
    let job = Job {
        world: &world,
        guards: selection.guards(),
        declarations,
        public: &[forms],
        interface: None,
        throwing,
        options,
    };
    let evaluate = |form: Expression, stobjs: Vec<Expression>| {
        let package = Expression::Class(Type::Generated(options.class().clone()))
            .field(names::class(name.package(), options.class()));
        let number = Rep::Object(aij_core::Kinds::INTEGER).java().call("make", [form]);
        Expression::Call(
            Some(Box::new(package)),
            names::method(name, 1),
            [vec![number], stobjs].concat(),
        )
    };
    Ok(launcher::program(selection, evaluate, job.classes()?, options))
}

/// A term that calls the one of `forms`, counted from `first`, whose number is in the variable.
fn choose_form(number: Symbol, first: usize, forms: &[Value]) -> Value {
    let (lower, upper) = forms.split_at(forms.len() / 2);
    if lower.is_empty() {
        return upper[0].clone();
    }
    let middle = first + lower.len();
    let bound = Value::list([Symbol::QUOTE.into(), middle.into()]);
    let test = Value::list([Symbol::acl2("<").into(), number.into(), bound]);
    Value::list([
        Symbol::IF.into(),
        test,
        choose_form(number, first, lower),
        choose_form(number, middle, upper),
    ])
}
