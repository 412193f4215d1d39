//! The class that loads a world, and finds each of its functions once. Both embeddings use it.

use aij_core::{Guards, Symbol, World};

use super::Options;
use super::class::{self, FUNCTION, STRING, SYMBOL, WORLD};
use super::names::Identifier;
use super::tree::Modifier::{Final, Private, Static};
use super::tree::{Class, Expression, Field, Member, Method, Operator, Statement, Type, Variable};

/// The class that loads `data`, and has a cache for this many of its functions.
pub fn class(data: &World, guards: Guards, functions: usize, options: &Options) -> Class {
    let world = Variable::new(WORLD, "WORLD");
    let world_field = Field {
        doc: Vec::new(),
        modifiers: &[Static, Final],
        variable: world.clone(),
        value: Some(class::load_world(data, guards)),
    };

    let array = Type::Imported("java.util.concurrent.atomic", "AtomicReferenceArray");
    let array = Type::Generic(Box::new(array), Box::new(FUNCTION));
    let cache = Variable::new(array.clone(), "FUNCTIONS");
    let cache_field = Field {
        doc: Vec::new(),
        modifiers: &[Private, Static, Final],
        variable: cache.clone(),
        value: Some(Expression::New(array, vec![Expression::count(functions)])),
    };

    let name = options.environment();
    Class {
        doc: vec![format!("The ACL2 packages and definitions behind {}.", options.class)],
        modifiers: &[Final],
        extends: None,
        members: vec![
            Member::Field(cache_field),
            Member::Field(world_field),
            class::private_constructor(&name),
            Member::Method(cached_function(&world, &cache)),
        ],
        name,
    }
}

/// The `Acl2World.Function` for `function`, which has this `index` in the environment's cache.
pub fn function(function: Symbol, index: usize, options: &Options) -> Expression {
    let key = [Expression::count(index)].into_iter().chain(class::symbol_parts(function));
    Type::Generated(options.environment()).call("function", key)
}

fn cached_function(world: &Variable, cache: &Variable) -> Method {
    let index = Variable::new(Type::BuiltIn("int"), "index");
    let (package, name) = (Variable::new(STRING, "packageName"), Variable::new(STRING, "name"));
    let function = Variable::new(FUNCTION, "function");
    let symbol = SYMBOL.call("make", [package.get(), name.get()]);
    let look_up = vec![
        Statement::Assign(function.get(), world.get().call("function", [symbol])),
        Statement::Evaluate(cache.get().call("set", [index.get(), function.get()])),
    ];
    let is_missing = function.get().binary(Operator::Equal, Expression::Null);
    Method {
        doc: vec!["The function of this name, kept at this index from its first call on.".into()],
        modifiers: &[Static],
        result: Some(FUNCTION),
        name: Identifier::fixed("function"),
        throws: Vec::new(),
        body: vec![
            Statement::Declare(function.clone(), cache.get().call("get", [index.get()])),
            Statement::If(vec![(is_missing, look_up)], Vec::new()),
            Statement::Return(function.get()),
        ],
        parameters: vec![index, package, name],
    }
}
