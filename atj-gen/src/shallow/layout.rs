//! The classes around the methods.

use aij_core::{Guards, Symbol, World};

use super::emit::{Context, Typed, table_name, tuple_field};
use super::rep::Rep;
use super::runtime::OBJECT;
use crate::java::Options;
use crate::java::class;
use crate::java::names::Identifier;
use crate::java::tree::Modifier::{Final, Private, Public, Static};
use crate::java::tree::Statement::{Assign, Evaluate, Return, While};
use crate::java::tree::{Class, Expression, Field, Member, Method, Statement, Type, Variable};

/// The generated class. If it has a runtime, loading it or a package's class loads everything.
pub fn main_class(
    methods: Vec<(Symbol, Method)>,
    context: Context,
    about: Features,
    options: &Options,
) -> Class {
    let name = options.class().clone();
    let load = |class: &Identifier| Evaluate(Type::Generated(class.clone()).call("initialize", []));
    let mut members = Vec::new();
    let mut constants = Vec::new();
    if about.has_runtime {
        constants = context.constants.classes(&load(&options.environment()));
        let others = constants.iter().map(|class| load(&class.name));
        members.push(Member::Initializer(
            [load(&options.environment())].into_iter().chain(others).collect(),
        ));
    }
    members.push(class::public_constructor(&name));
    members.extend(about.has_runtime.then(class::initialize));
    members.extend(about.bounces.then(trampoline).into_iter().flatten());
    let on_load = about.has_runtime.then(|| load(&name));
    let packages = class::package_classes(&name, methods, on_load.as_ref());
    let tuples = context
        .tuples
        .into_iter()
        .map(|(name, (fields, is_public))| tuple(name, &fields, is_public));
    let tables =
        context.tables.into_iter().enumerate().map(|(index, (_, array))| table(index, array));
    members.extend(
        packages.into_iter().chain(tuples).chain(tables).chain(constants).map(Member::Class),
    );
    Class {
        doc: class::doc(about.guards, options),
        modifiers: &[Public],
        name,
        extends: None,
        members,
    }
}

/// What decides the members of the generated class.
#[derive(Clone, Copy)]
pub struct Features {
    pub guards: Guards,
    pub has_runtime: bool,
    pub bounces: bool,
}

/// The class that defines the packages of `world`.
pub fn environment(world: &World, options: &Options) -> Class {
    let mut packages = World::new();
    packages.packages.clone_from(&world.packages);
    let name = options.environment();
    let define = Member::Initializer(vec![Evaluate(class::load_world(&packages, Guards::Ignore))]);
    Class {
        doc: vec![format!("The ACL2 packages behind {}.", options.class())],
        modifiers: &[Final],
        extends: None,
        members: vec![define, class::private_constructor(&name), loader()],
        name,
    }
}

/// A method whose call loads its class.
pub fn loader() -> Member {
    let doc = "Loads this class.";
    Member::Method(Method {
        modifiers: &[Static],
        ..method(doc, Type::BuiltIn("void"), "initialize", Vec::new(), Vec::new())
    })
}

/// A private static method.
pub fn method(
    doc: &str,
    result: Type,
    name: &'static str,
    parameters: Vec<Variable>,
    body: Vec<Statement>,
) -> Method {
    let (doc, name, throws) = (vec![doc.into()], Identifier::fixed(name), Vec::new());
    Method {
        doc,
        modifiers: &[Private, Static],
        result: Some(result),
        name,
        parameters,
        throws,
        body,
    }
}

/// The class of a tail call that is still to be made, and the methods that make and run one.
fn trampoline() -> [Member; 3] {
    let supplier = Type::Imported("java.util.function", "Supplier");
    let supplier = Type::Generic(Box::new(supplier), Box::new(Type::BuiltIn("?")));
    let (call, step) = (Variable::new(supplier.clone(), "call"), Variable::new(OBJECT, "step"));

    // HotSpot tests for a final class far faster than for an interface.
    let (name, code) = (Identifier::fixed("Tail$call"), Variable::new(supplier, "code"));
    let pending = Type::Generated(name.clone());
    let keep = vec![Assign(code.get(), call.get())];
    let constructor = Member::Method(class::constructor(&name, vec![call.clone()], keep));
    let (doc, variable) = (Vec::new(), code.clone());
    let members =
        vec![Member::Field(Field { doc, modifiers: &[Final], variable, value: None }), constructor];
    let doc = vec!["A tail call that is still to be made.".into()];
    let class = Class { doc, modifiers: &[Private, Static, Final], name, extends: None, members };

    let doc = "Leaves a tail call for later, so that it takes no stack.";
    let body = vec![Return(Expression::New(pending.clone(), vec![call.get()]))];
    let later = method(doc, OBJECT, "later", vec![call], body);

    let is_call = Expression::InstanceOf(Box::new(step.get()), pending.clone());
    let next = Assign(step.get(), step.get().cast(pending).field(code.1).call("get", []));
    let body = vec![While(is_call, vec![next]), Return(step.get())];
    let finish =
        method("Makes tail calls until one gives a value.", OBJECT, "finish", vec![step], body);
    [Member::Class(class), Member::Method(later), Member::Method(finish)]
}

/// A class of its own gives each array a whole initialiser.
fn table(index: usize, array: Typed) -> Class {
    let (name, variable) = (table_name(index), Variable::new(array.rep.java(), "VALUE"));
    let field =
        Field { doc: Vec::new(), modifiers: &[Static, Final], variable, value: Some(array.code) };
    let members = vec![Member::Field(field), class::private_constructor(&name)];
    let doc = vec!["A constant array, which is only read.".into()];
    Class { doc, modifiers: &[Private, Static, Final], name, extends: None, members }
}

fn tuple(name: Identifier, fields: &[Rep], is_public: bool) -> Class {
    let (mut members, mut parameters, mut body) = (Vec::new(), Vec::new(), Vec::new());
    for (position, rep) in fields.iter().enumerate() {
        let variable = Variable(rep.java(), tuple_field(position));
        let parameter = Variable(rep.java(), Identifier::fixed("value").suffixed(position));
        body.push(Assign(variable.get(), parameter.get()));
        parameters.push(parameter);
        let doc = vec![format!("The value at position {position}.")];
        members.push(Member::Field(Field { doc, modifiers: &[Public], variable, value: None }));
    }
    members.extend(is_public.then(|| class::public_constructor(&name)));
    members.push(Member::Method(class::constructor(&name, parameters, body)));
    let doc =
        vec![format!("The {} values of one call. Each call returns a new object.", fields.len())];
    let modifiers: &[_] =
        if is_public { &[Public, Static, Final] } else { &[Private, Static, Final] };
    Class { doc, modifiers, name, extends: None, members }
}
