//! Stobjs and callbacks, as callers in Java see them.
//!
//! The runtime does the same for them as in deep Java, from an `Acl2World`. Here that world has only
//! signatures and descriptions, and a `LispWorld` joins it to the methods.

use std::collections::BTreeMap;

use aij_core::{Body, Class, Definition, Guards, Symbol, Term, Value, World};
use hashbrown::HashSet;

use super::emit::tuple_name;
use super::layout;
use super::rep::Rep;
use super::runtime::{CALL, FAILURE, LISP};
use crate::java::class::{self, AIJ, VALUE};
use crate::java::names::{self, Identifier};
use crate::java::tree::Modifier::{Final, Private, Public, Static};
use crate::java::tree::Statement::{Declare, Return, Throw, Try};
use crate::java::tree::{self, Expression, Field, Member, Method, Type, Variable};
use crate::java::{Options, environment, stobj};
use crate::select::Selection;
use crate::stobjs;

const LISP_WORLD: Type = Type::Imported(AIJ, "LispWorld");
const OPERATE: &str = "OPERATE";
const OPERATE_FORMALS: [&str; 5] = ["OPERATOR", "CODE", "KEY", "VALUE", "STOBJ"];

/// What a class has besides its functions on ordinary values.
pub struct Interface<'s> {
    selection: &'s Selection,
    /// The public functions that take or return a stobj.
    on_stobjs: Vec<Definition>,
    /// The entries that can reach a callback.
    calling_back: HashSet<Symbol>,
}

impl<'s> Interface<'s> {
    /// The interface of `selection`, if it needs one. In `world`, constrained functions then call
    /// back. In `public`, each function on stobjs gives way to one that takes their arrays.
    pub fn new(
        selection: &'s Selection,
        world: &mut World,
        public: &mut Vec<Definition>,
    ) -> Option<Self> {
        let callbacks: Vec<_> =
            world.definitions().iter().filter_map(|f| f.asking_host()).collect();
        let on_stobjs: Vec<_> = public.extract_if(.., |f| f.stobjs.is_some()).collect();
        if callbacks.is_empty() && on_stobjs.is_empty() {
            return None;
        }
        let mut calling_back =
            selection.reaching(&callbacks.iter().map(|f| f.name).collect::<Vec<_>>());
        let mut entries = vec![operate(world)];
        for (index, function) in on_stobjs.iter().enumerate() {
            entries.push(on_arrays(function, index));
            if calling_back.contains(&function.name) {
                calling_back.insert(live_name(index));
            }
        }
        for definition in callbacks.iter().chain(&entries) {
            world.define(definition.clone()).expect("it uses only its formals");
        }
        public.extend(entries);
        Some(Self { selection, on_stobjs, calling_back })
    }

    /// The public functions that take or return a stobj.
    pub fn get_functions(&self) -> &[Definition] {
        &self.on_stobjs
    }

    /// Adds to `methods` the public ones for functions on stobjs, and to `tuples` the classes that
    /// those return. Gives the members of the main class that go with them.
    pub fn complete(
        &self,
        methods: &mut Vec<(Symbol, Method)>,
        tuples: &mut BTreeMap<Identifier, (Vec<Rep>, bool)>,
        throwing: &HashSet<Symbol>,
        options: &Options,
    ) -> Vec<Member> {
        for (function, method) in methods.iter_mut() {
            if function.is_keyword() && method.modifiers.contains(&Public) {
                let is_operate = *function == Symbol::keyword(OPERATE);
                method.modifiers = if is_operate { &[Static] } else { &[Private, Static] };
            }
        }
        for (index, function) in self.on_stobjs.iter().enumerate() {
            let throws = throwing.contains(&function.name);
            methods.push((function.name, public_method(function, index, throws, options)));
            if function.outputs > 1 {
                let values = vec![Rep::VALUE; function.outputs];
                tuples.insert(tuple_name(&values), (values, true));
            }
        }
        let world = self.selection.world();
        let classes = stobj::classes(world, methods, options).into_iter().map(Member::Class);
        class::implement(world, options).into_iter().chain(classes).collect()
    }

    /// The class that defines the packages, and has the `LispWorld`.
    pub fn environment(&self, options: &Options) -> tree::Class {
        let (whole, mut world) = (self.selection.world(), World::new());
        world.packages.clone_from(&whole.packages);
        let signatures = self.on_stobjs.iter().map(|function| Definition {
            guard: Term::constant(Value::T),
            body: Body::Unavailable("runs in Java".into()),
            ..function.clone()
        });
        let described = stobjs::described(whole).into_iter().map(|s| stobjs::description(s.name));
        let callbacks = whole.definitions().iter().filter(|f| f.asking_host().is_some());
        let kept = described.filter_map(|name| whole.get(name)).chain(callbacks).cloned();
        for definition in signatures.map(Into::into).chain(kept) {
            world.define(definition).expect("the selection has checked it");
        }

        let mut class = environment::class(&world, Guards::Ignore, self.on_stobjs.len(), options);
        let operator = operator_class(options);
        let new_operator = Expression::New(Type::Generated(operator.name.clone()), Vec::new());
        let parts = vec![Expression::Name(Identifier::fixed("WORLD")), new_operator];
        let code = Field {
            doc: Vec::new(),
            modifiers: &[Static, Final],
            variable: Variable::new(LISP_WORLD, "CODE"),
            value: Some(Expression::New(LISP_WORLD, parts)),
        };
        class.members.extend([Member::Field(code), layout::loader(), Member::Class(operator)]);
        class
    }
}

/// The `LispWorld` of the generated class.
pub fn lisp_world(options: &Options) -> Expression {
    Type::Generated(options.environment()).field("CODE")
}

/// The call that runs `code`, the body of the entry for `function`. `runner` is the method of
/// `LispCall` that does so unless the interface needs another.
pub fn run(
    interface: Option<&Interface>,
    function: Symbol,
    runner: &'static str,
    code: Expression,
    options: &Options,
) -> Expression {
    match interface {
        // A thread would cost far more than any use of a field.
        Some(_) if function == Symbol::keyword(OPERATE) => CALL.call("onThisStack", [code]),
        Some(interface) if interface.calling_back.contains(&function) => {
            lisp_world(options).call(runner, [code])
        }
        _ => CALL.call(runner, [code]),
    }
}

fn live_name(index: usize) -> Symbol {
    Symbol::keyword(format!("ON-STOBJS-{index}"))
}

/// A call of `function` from outside, with its values as a list, whatever its declared types.
fn on_arrays(function: &Definition, index: usize) -> Definition {
    let call = [function.name].into_iter().chain(function.formals.iter().copied());
    let call = Term::new(Value::list(call.map(Value::from))).expect("it is a call on variables");
    // One that only reads its stobjs can be run again, like any other.
    let stobjs =
        function.stobjs.clone().filter(|stobjs| stobjs.outputs.iter().any(Option::is_some));
    let stobjs = stobjs.map(|stobjs| aij_core::Stobjs { outputs: vec![None], ..stobjs });
    let plain = Definition::new(live_name(index), function.formals.clone(), call);
    Definition { class: Class::TopLevel, stobjs, ..plain }
}

/// The function that calls any operator of `world`, by its name.
fn operate(world: &World) -> Definition {
    let formals = OPERATE_FORMALS.map(Symbol::acl2);
    let quote = |value: Value| Term::constant(value).as_value().clone();
    let choose = |otherwise, stobj: stobjs::Stobj| {
        let operator = stobjs::operator(stobj.name);
        let test = [Symbol::acl2("EQUAL").into(), formals[0].into(), quote(operator.into())];
        let call = [operator].into_iter().chain(formals[1..].iter().copied()).map(Value::from);
        Value::list([Symbol::IF.into(), Value::list(test), Value::list(call), otherwise])
    };
    let body = stobjs::described(world).into_iter().fold(quote(Value::NIL), choose);
    let body = Term::new(body).expect("it is a choice of calls");
    Definition {
        class: Class::Verified,
        ..Definition::new(Symbol::keyword(OPERATE), formals.into(), body)
    }
}

/// A call of the method for one of this module's functions.
fn call_entry(function: Symbol, arguments: Vec<Expression>, options: &Options) -> Expression {
    let class =
        Type::Nested(options.class().clone(), names::class(function.package(), options.class()));
    let name = names::method(function, arguments.len());
    Expression::Call(Some(Expression::Class(class).into()), name, arguments)
}

fn operator_class(options: &Options) -> tree::Class {
    let parameters = ["$operator", "$code", "$key", "$value", "$stobj"];
    let parameters = parameters.map(|name| Variable::new(VALUE, name)).to_vec();
    let arguments = parameters.iter().map(Variable::get).collect();
    let body = vec![Return(call_entry(Symbol::keyword(OPERATE), arguments, options))];
    let method = layout::method("Calls an operator.", VALUE, "operate", parameters, body);
    tree::Class {
        doc: vec!["How the runtime reaches the fields of stobjs.".into()],
        modifiers: &[Private, Static, Final],
        name: options.class().suffixed("Operator"),
        extends: Some(Type::Imported(AIJ, "LispWorld.Operator")),
        members: vec![Member::Method(Method { modifiers: &[Public], ..method })],
    }
}

/// The method for `function`, which is at `index` among those on stobjs.
fn public_method(function: &Definition, index: usize, throws: bool, options: &Options) -> Method {
    let library = ["Lisp", "LispCall", "LispWorld"].map(Identifier::fixed);
    let generated = [options.environment(), options.class().clone()];
    let (parameters, array) =
        class::parameters(function, &library.iter().chain(&generated).collect::<Vec<_>>());
    let live = Variable::new(VALUE.array(), "$live");
    let arguments =
        (0..function.formals.len()).map(|at| live.get().index(Expression::count(at))).collect();
    let code = Expression::Lambda(vec![Return(call_entry(live_name(index), arguments, options))]);
    let value = LISP_WORLD
        .call("call", [environment::function(function.name, index, options), live.get(), code]);

    // The array of a variadic method is the caller's.
    let array = if let Expression::Name(_) = array { array.call("clone", []) } else { array };
    let (mut body, mut result) = (vec![Declare(live, array)], VALUE);
    if function.outputs == 1 {
        body.push(Return(value));
    } else {
        let values = Variable::new(VALUE, "$values");
        let rests = std::iter::successors(Some(values.get()), |rest| {
            Some(LISP.call("cdr", [rest.clone()]))
        });
        let parts = rests.take(function.outputs).map(|rest| LISP.call("car", [rest])).collect();
        result = Type::Generated(tuple_name(&vec![Rep::VALUE; function.outputs]));
        body.extend([Declare(values, value), Return(Expression::New(result.clone(), parts))]);
    }
    let body = if throws { throwing_checked(body) } else { body };
    class::public_method(function, throws, parameters, result, body)
}

/// `body`, from which AIJ's checked exception comes as itself.
pub fn throwing_checked(body: Vec<tree::Statement>) -> Vec<tree::Statement> {
    let failure = Variable::new(FAILURE, "$failure");
    let rethrow = Throw(CALL.call("unlessUndefinedPackage", [failure.get()]));
    vec![Try(body, failure, vec![rethrow])]
}
