//! The shape of a generated class that callers rely on, whichever embedding fills it in: a nested
//! class for each ACL2 package, synonyms for imported functions, and classes for multiple values.

use std::collections::BTreeMap;

use aij_core::{Definition, Guards, Package, Symbol, Value, World, codec};
use base64::prelude::{BASE64_STANDARD, Engine};
use hashbrown::{HashMap, HashSet};

use super::names::{self, Identifier};
use super::tree::Modifier::{Final, Private, Public, Static};
use super::tree::{Class, Doc, Expression, Field, Member, Method, Statement, Type, Variable};
use super::{Options, doubles};
use crate::select::Selection;

/// The runtime's package.
pub const AIJ: &str = "edu.kestrel.acl2.aij";
/// The class of every ACL2 value.
pub const VALUE: Type = Type::Imported(AIJ, "Acl2Value");
/// The class of symbols.
pub const SYMBOL: Type = Type::Imported(AIJ, "Acl2Symbol");
/// AIJ's checked exception.
pub const UNDEFINED_PACKAGE: Type = Type::Imported(AIJ, "Acl2UndefinedPackageException");
/// Java's own strings.
pub const STRING: Type = Type::BuiltIn("String");
/// A set of functions in the native library.
pub const WORLD: Type = Type::Imported(AIJ, "Acl2World");
/// One function of a [`WORLD`].
pub const FUNCTION: Type = Type::Imported(AIJ, "Acl2World.Function");

/// The most parameters that a static method can have. A `long` or `double` counts twice.
pub const MAX_PARAMETERS: usize = 255;
/// How many bytes go in one string constant: in base 64, well under a class file's 65,535.
const CHUNK: usize = 57 * 780;
/// A class file has 65,535 constants. This many are for what its methods add.
const CONSTANT_BUDGET: usize = 60_000;
/// A nested class is a file, and file systems allow 255 bytes for its whole name.
pub const MAX_CLASS_NAME: usize = 160;

/// `Acl2Symbol.make(package, name)`
pub fn make_symbol(symbol: Symbol) -> Expression {
    SYMBOL.call("make", symbol_parts(symbol))
}

/// The names of a symbol's package and of the symbol, as string literals.
pub fn symbol_parts(symbol: Symbol) -> [Expression; 2] {
    [Expression::string(symbol.package().name()), Expression::string(symbol.name())]
}

/// `data` in Base64, as string literals.
pub fn chunks(data: &[u8]) -> impl Iterator<Item = Expression> {
    data.chunks(CHUNK).map(|chunk| Expression::string(BASE64_STANDARD.encode(chunk)))
}

/// The call that defines the packages of `world`, and gives its functions.
pub fn load_world(world: &World, guards: Guards) -> Expression {
    let guards = Type::Imported(AIJ, "Acl2World.Guards").field(match guards {
        Guards::Check => "CHECK",
        Guards::Assume => "ASSUME",
        Guards::Ignore => "IGNORE",
    });
    WORLD.call("fromData", [guards].into_iter().chain(chunks(&codec::encode_world(world))))
}

/// The Javadoc of the generated class.
pub fn doc(guards: Guards, options: &Options) -> Doc {
    let guards = match guards {
        Guards::Check => "Each call has its function's guard checked.",
        Guards::Assume => "Guards are not checked: callers must satisfy them.",
        Guards::Ignore => "Guards are ignored: every function runs in the logic.",
    };
    vec![format!("The ACL2 functions of {}.", options.book()), guards.into()]
}

/// The Javadoc of the public method for `function`.
fn method_doc(function: &Definition) -> Doc {
    let formals = Value::list(function.formals.iter().map(|&formal| formal.into()));
    let mut doc = vec![format!("Evaluates {}.", Value::cons(function.name.into(), formals))];
    if function.guard.root().as_constant() != Some(&Value::T) {
        doc.push(format!("Guard: {}", function.guard.as_value().abbreviated()));
    }
    doc
}

/// The public method for `function`, which declares AIJ's checked exception if it `throws`.
pub fn public_method(
    function: &Definition,
    throws: bool,
    parameters: Vec<Variable>,
    result: Type,
    body: Vec<Statement>,
) -> Method {
    let mut method = Method {
        doc: method_doc(function),
        modifiers: &[Public, Static],
        result: Some(result),
        name: names::method(function.name, function.formals.len()),
        parameters,
        throws: throws.then_some(UNDEFINED_PACKAGE).into_iter().collect(),
        body,
    };
    doubles::retype(&mut method, function);
    method
}

/// The parameters of the method for `function`, which hide none of `used`, and an array of them.
pub fn parameters(function: &Definition, used: &[&Identifier]) -> (Vec<Variable>, Expression) {
    if function.formals.len() > MAX_PARAMETERS {
        let all = Variable::new(Type::Variadic(Box::new(VALUE)), "arguments");
        return (vec![all.clone()], all.get());
    }
    let symbol = Identifier::fixed("Acl2Symbol");
    let names = names::parameters(&function.formals, &[used, &[&symbol]].concat());
    let parameters: Vec<_> = names.into_iter().map(|name| Variable(VALUE, name)).collect();
    let array = Expression::NewArray(VALUE, parameters.iter().map(Variable::get).collect());
    (parameters, array)
}

/// The functions whose methods declare AIJ's checked exception.
pub fn throwing(selection: &Selection) -> HashSet<Symbol> {
    selection.reaching(&[Symbol::acl2("PKG-IMPORTS"), Symbol::acl2("PKG-WITNESS")])
}

/// The method that callers use to load the class.
pub fn initialize() -> Member {
    let doc = "Defines the ACL2 packages and functions, by loading this class. Call it before \
               making symbols of those packages. Further calls do nothing.";
    Member::Method(Method {
        doc: vec![doc.into()],
        modifiers: &[Public, Static],
        result: Some(Type::BuiltIn("void")),
        name: Identifier::fixed("initialize"),
        parameters: Vec::new(),
        throws: Vec::new(),
        body: Vec::new(),
    })
}

/// The method that supplies callbacks, if `world` has a function that takes one.
pub fn implement(world: &World, options: &Options) -> Option<Member> {
    let open = world.definitions().iter().filter(|function| function.asking_host().is_some());
    let open: Vec<_> = open.map(|function| function.name.to_string()).collect();
    let callback = Variable::new(Type::Imported(AIJ, "Acl2Callback"), "callback");
    let parameters = vec![Variable::new(SYMBOL, "function"), callback];
    let loaded = Type::Generated(options.environment()).field("WORLD");
    let call = loaded.call("implement", parameters.iter().map(Variable::get));
    let doc = format!("Gives code in Java to a constrained function: {}.", open.join(", "));
    (!open.is_empty()).then_some(Member::Method(Method {
        doc: vec![doc],
        modifiers: &[Public, Static],
        result: Some(Type::BuiltIn("void")),
        name: Identifier::fixed("implement"),
        parameters,
        throws: Vec::new(),
        body: vec![Statement::Evaluate(call)],
    }))
}

/// The constructor that keeps a class of static members from being instantiated.
pub fn private_constructor(class: &Identifier) -> Member {
    Member::Method(constructor(class, Vec::new(), Vec::new()))
}

/// The constructor that Java implies for the public classes of Kestrel's ATJ, which callers may
/// extend to shorten their calls.
pub fn public_constructor(class: &Identifier) -> Member {
    let doc = vec!["Does nothing.".into()];
    Member::Method(Method { doc, modifiers: &[Public], ..constructor(class, vec![], vec![]) })
}

/// A private constructor.
pub fn constructor(class: &Identifier, parameters: Vec<Variable>, body: Vec<Statement>) -> Method {
    let (doc, throws, name) = (Vec::new(), Vec::new(), class.clone());
    Method { doc, modifiers: &[Private], result: None, name, parameters, throws, body }
}

/// The nested classes of `outer` that hold these methods, each for its function's home package.
///
/// A package with a class also gets a synonym for each public method whose function it imports.
/// Each class runs `on_load` first.
pub fn package_classes(
    outer: &Identifier,
    methods: Vec<(Symbol, Method)>,
    on_load: Option<&Statement>,
) -> Vec<Class> {
    let mut synonyms: HashMap<Symbol, Vec<Method>> = HashMap::new();
    let mut packages: BTreeMap<&[u8], (Package, Vec<Method>)> = BTreeMap::new();
    for (function, method) in methods {
        if method.modifiers.contains(&Public) {
            synonyms.entry(function).or_default().push(synonym(function, &method, outer));
        }
        let home = function.package();
        packages.entry(home.name()).or_insert((home, Vec::new())).1.push(method);
    }
    let mut classes = Vec::new();
    for (package, mut methods) in packages.into_values() {
        methods.sort_by(|a, b| a.name.cmp(&b.name));
        let imported = package.imports().iter().filter_map(|name| synonyms.get(name));
        methods.extend(imported.flatten().cloned());
        classes.extend(package_class(package, methods, outer, on_load));
    }
    classes
}

/// The method that calls `method`, which is that of `function`.
pub fn synonym(function: Symbol, method: &Method, outer: &Identifier) -> Method {
    let home = names::class(function.package(), outer);
    let renamed = method.parameters.iter().map(|Variable(declared, name)| {
        Variable(declared.clone(), if *name == home { name.suffixed("$") } else { name.clone() })
    });
    let parameters: Vec<_> = renamed.collect();
    let arguments = parameters.iter().map(Variable::get).collect();
    let doc = vec![format!("The same as {home}.{}.", method.name)];
    let owner = Box::new(Expression::Class(Type::Generated(home)));
    let call = Expression::Call(Some(owner), method.name.clone(), arguments);
    let (result, name, throws) =
        (method.result.clone(), method.name.clone(), method.throws.clone());
    let (modifiers, body) = (method.modifiers, vec![Statement::Return(call)]);
    Method { doc, modifiers, result, name, parameters, throws, body }
}

/// One class, or a chain of them if one cannot hold the methods: static methods are inherited.
fn package_class(
    package: Package,
    methods: Vec<Method>,
    outer: &Identifier,
    on_load: Option<&Statement>,
) -> Vec<Class> {
    let mut parts = vec![Vec::new()];
    let mut constants = 0;
    for mut method in methods {
        let needed = constants_needed(&mut method);
        if constants + needed > CONSTANT_BUDGET {
            parts.push(Vec::new());
            constants = 0;
        }
        constants += needed;
        parts.last_mut().expect("there is a first part").push(method);
    }

    let name = names::class(package, outer);
    let count = parts.len();
    for method in parts.iter_mut().flatten() {
        if count == 1 {
            unqualify(method, &name);
        } else if method.modifiers.contains(&Private) {
            method.modifiers = &[Static];
        }
    }
    let part_name = |index| match index {
        0 => name.clone(),
        _ => name.suffixed(format_args!("$part{index}")),
    };
    let classes = parts.into_iter().enumerate().map(|(index, methods)| {
        let start = if index == 0 { "The functions" } else { "More functions" };
        let name = part_name(index);
        Class {
            doc: vec![format!("{start} of the ACL2 package {}.", package.name_value())],
            modifiers: &[Public, Static],
            extends: (index + 1 < count).then(|| Type::Generated(part_name(index + 1))),
            members: (on_load.iter())
                .map(|&first| Member::Initializer(vec![first.clone()]))
                .chain([public_constructor(&name)])
                .chain(methods.into_iter().map(Member::Method))
                .collect(),
            name,
        }
    });
    classes.collect()
}

/// At most how many constants `method` adds to its class.
fn constants_needed(method: &mut Method) -> usize {
    // Its name and type, and the names of its parameters.
    let mut needed = 2 + method.parameters.len();
    let mut count = |expression: &mut Expression| {
        needed += match expression {
            Expression::Lambda(_) => 10,
            // The runtime's members are few, and the budget leaves room for them.
            Expression::Call(Some(owner), ..) | Expression::Field(owner, _)
                if matches!(**owner, Expression::Class(Type::Imported(..))) =>
            {
                0
            }
            Expression::Call(..) | Expression::Field(..) | Expression::New(..) => 4,
            Expression::String(_) | Expression::Long(_) | Expression::Bits(_) => 2,
            Expression::Int(_) | Expression::Name(_) => 1,
            _ => 0,
        }
    };
    method.body.iter_mut().for_each(|statement| statement.walk(&mut count));
    needed
}

/// Drops the name of `class` from the calls in one of its own methods.
fn unqualify(method: &mut Method, class: &Identifier) {
    let mut shorten = |expression: &mut Expression| {
        if let Expression::Call(owner, ..) = expression
            && matches!(owner.as_deref(), Some(Expression::Class(Type::Generated(name))) if name == class)
        {
            *owner = None;
        }
    };
    method.body.iter_mut().for_each(|statement| statement.walk(&mut shorten));
}

/// The name of the class for a result of `count` ACL2 values.
pub fn values_class_name(count: usize) -> Identifier {
    let parts = "_Acl2Value".repeat(count);
    let suffix = if parts.len() > MAX_CLASS_NAME { format!("_{count}") } else { parts };
    Identifier::fixed("MV").suffixed(suffix)
}

/// The class for a result of `count` ACL2 values. Its constructor takes the list of them.
pub fn values_class(count: usize) -> Class {
    let name = values_class_name(count);
    let list = Variable::new(VALUE, "values");
    let part = |name| list.get().cast(Type::Imported(AIJ, "Acl2ConsPair")).call(name, []);
    let (mut members, mut body) = (Vec::new(), Vec::new());
    for index in 0..count {
        let variable = Variable(VALUE, Identifier::fixed("$").suffixed(index));
        body.extend((index > 0).then(|| Statement::Assign(list.get(), part("getCdr"))));
        body.push(Statement::Assign(variable.get(), part("getCar")));
        let doc = vec![format!("The value at position {index}.")];
        members.push(Member::Field(Field { doc, modifiers: &[Public], variable, value: None }));
    }
    members.push(Member::Method(constructor(&name, vec![list], body)));
    let doc = vec![format!("The {count} values of one call. Each call returns a new object.")];
    Class { doc, modifiers: &[Public, Static, Final], name, extends: None, members }
}

/// Whether a class file can hold the names that `function` gives to its method and its class.
pub fn can_name(function: Symbol, outer: &Identifier) -> bool {
    names::method(function, 0).as_str().len() < usize::from(u16::MAX)
        && names::class(function.package(), outer).as_str().len() <= MAX_CLASS_NAME
}
