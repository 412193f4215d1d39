//! The deep embedding: the definitions travel as data, and Java calls the native evaluator.

use std::collections::BTreeSet;

use aij_core::Definition;

use super::class::{self, SYMBOL, UNDEFINED_PACKAGE, VALUE, WORLD};
use super::names::Identifier;
use super::tree::Modifier::{Final, Private, Public, Static};
use super::tree::{Class, Expression, Field, File, Member, Method, Statement, Type, Variable};
use super::{Options, doubles, environment, stobj};
use crate::select::Selection;

/// The files of the class and of its environment.
pub fn generate(selection: &Selection, options: &Options) -> Vec<File> {
    let functions = selection.functions().filter(|f| class::can_name(f.name, &options.class));
    let classes = classes(selection, &functions.collect::<Vec<_>>(), options);
    classes.map(|class| options.file(vec![class])).into()
}

/// The class, with a method for each of `functions`, and its environment.
pub(crate) fn classes(
    selection: &Selection,
    functions: &[&Definition],
    options: &Options,
) -> [Class; 2] {
    let environment =
        environment::class(selection.world(), selection.guards(), functions.len(), options);
    [main_class(selection, functions, options), environment]
}

fn main_class(selection: &Selection, functions: &[&Definition], options: &Options) -> Class {
    // In upper case, this name could hide the class of a package.
    let world = Variable::new(WORLD, "world");
    let world_field = Field {
        doc: Vec::new(),
        modifiers: &[Private, Static, Final],
        variable: world.clone(),
        value: Some(Type::Generated(options.environment()).field("WORLD")),
    };
    let parameters =
        vec![Variable::new(SYMBOL, "function"), Variable::new(VALUE.array(), "arguments")];
    let call = Method {
        doc: vec!["Calls an ACL2 function by name. Multiple values come back as a list.".into()],
        modifiers: &[Public, Static],
        result: Some(VALUE),
        name: Identifier::fixed("call"),
        throws: vec![UNDEFINED_PACKAGE],
        body: vec![Statement::Return(
            world.get().call("call", parameters.iter().map(Variable::get)),
        )],
        parameters,
    };
    let mut members = vec![
        Member::Field(world_field),
        class::public_constructor(&options.class),
        class::initialize(),
        Member::Method(call),
    ];
    members.extend(class::implement(selection.world(), options));

    let throwing = class::throwing(selection);
    let methods = functions.iter().enumerate().map(|(index, function)| {
        (function.name, method(function, index, throwing.contains(&function.name), options))
    });
    let mut methods = methods.collect();
    let stobjs = stobj::classes(selection.world(), &mut methods, options);
    let packages = class::package_classes(&options.class, methods, None);
    let outputs: BTreeSet<_> = functions.iter().map(|function| function.outputs).collect();
    let results = outputs.into_iter().filter(|&count| count > 1).map(class::values_class);
    let results = results.chain(doubles::make_result_classes(functions.iter().copied()));
    members.extend(packages.into_iter().chain(stobjs).chain(results).map(Member::Class));

    Class {
        doc: class::doc(selection.guards(), options),
        modifiers: &[Public, Final],
        name: options.class.clone(),
        extends: None,
        members,
    }
}

/// The method for `function`, which has this `index` in the environment's cache.
fn method(function: &Definition, index: usize, throws: bool, options: &Options) -> Method {
    let environment = options.environment();
    let (parameters, array) = class::parameters(function, &[&environment]);
    let mut value = if throws {
        let world = Type::Generated(environment).field("WORLD");
        world.call("call", [class::make_symbol(function.name), array])
    } else {
        environment::function(function.name, index, options)
            .call("call", parameters.iter().map(Variable::get))
    };
    let mut result = VALUE;
    if function.outputs > 1 {
        result = Type::Generated(class::values_class_name(function.outputs));
        value = Expression::New(result.clone(), vec![value]);
    }

    class::public_method(function, throws, parameters, result, vec![Statement::Return(value)])
}
