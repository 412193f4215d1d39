//! What a world says of its stobjs, for their classes in Java.
//!
//! Each stobj has two generated functions, so a `.world` carries them as it does any others. Its
//! *description* is a constant, which the generators and `StobjType.java` read:
//!
//! ```text
//! (version kind recognizer creator foundation exports fields has-status)
//! field: (name shape child accessor updater type element low high is-exact holds-doubles)
//! ```
//!
//! Stobjs can stand for each other if they have the same *kind*, a symbol. An array field is stored
//! with the code `element`. Its integers of 64 bits are from `low` to `high`, and if `is-exact`,
//! each of those has its type. A saved world may lack `has-status` and `holds-doubles`, which are then
//! false.
//!
//! Its *operator* takes `(code key value stobj)`, and does to a field what the code says: see
//! [`Operation`]. It checks guards in every mode. If one is false, it returns the stobj.

use aij_core::{Definition, Symbol, Value, World};
use hashbrown::HashSet;

/// The version of descriptions and codes. `StobjType.java` has the same.
pub(crate) const VERSION: i64 = 1;

/// What an operator can do to a field. `StobjField.java` has the same numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Get,
    Put,
    /// The length of an array, or the count of a table.
    Size,
    Resize,
    Has,
    Remove,
    Clear,
    /// The list of an array's elements, or of a table's pairs.
    Contents,
}

impl Operation {
    /// The code that makes a new stobj.
    pub(crate) const CREATE: i64 = -1;
    /// The code that fails if an update of the stobj has begun and not ended.
    pub(crate) const CHECK_VALIDITY: i64 = -2;
    /// The code that makes the stobj invalid, until [`END_UPDATE`](Self::END_UPDATE).
    pub(crate) const BEGIN_UPDATE: i64 = -3;
    /// The code that undoes one [`BEGIN_UPDATE`](Self::BEGIN_UPDATE).
    pub(crate) const END_UPDATE: i64 = -4;

    /// The code that does this to the field with this index.
    pub(crate) fn code(self, field: usize) -> i64 {
        8 * field as i64 + self as i64
    }
}

/// How a field holds its values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Scalar,
    Array,
    HashTable,
    StobjTable,
}

impl Shape {
    pub(crate) fn keyword(self) -> Symbol {
        Symbol::keyword(["SCALAR", "ARRAY", "HASH-TABLE", "STOBJ-TABLE"][self as usize])
    }
}

/// The part of a description that the generators need.
pub(crate) struct Stobj {
    pub(crate) name: Symbol,
    pub(crate) creator: Symbol,
    pub(crate) is_abstract: bool,
    /// The stobj that stores it, if it is abstract.
    pub(crate) foundation: Option<Symbol>,
    pub(crate) exports: Vec<Symbol>,
    pub(crate) fields: Vec<Field>,
    /// Whether its array ends with the count of the updates that have begun and not ended.
    pub(crate) has_status: bool,
}

/// A field of a [`Stobj`].
pub(crate) struct Field {
    pub(crate) name: Symbol,
    pub(crate) shape: Shape,
    /// The stobj that it holds, in each of its places.
    pub(crate) child: Option<Symbol>,
    /// If it holds stobjs, its accessor and updater, which only `stobj-let` may call.
    pub(crate) lenders: Vec<Symbol>,
    pub(crate) declared_type: Value,
    /// Whether its values have the type `double-float`. Each is stored as the rational that it equals.
    pub(crate) holds_doubles: bool,
}

/// The stobjs among the arguments of `function`.
pub(crate) fn taken(function: &Definition) -> impl Iterator<Item = Symbol> {
    function.stobjs.iter().flat_map(|stobjs| &stobjs.inputs).flatten().copied()
}

/// Whether `function` takes `stobj` and returns it.
pub(crate) fn updates(function: &Definition, stobj: Symbol) -> bool {
    let returns = function.stobjs.as_ref().is_some_and(|it| it.outputs.contains(&Some(stobj)));
    returns && taken(function).any(|input| input == stobj)
}

/// The stobj whose creator `function` is.
pub(crate) fn created(function: &Definition) -> Option<Symbol> {
    *function.stobjs.as_ref().filter(|stobjs| stobjs.inputs.is_empty())?.outputs.first()?
}

/// The name of the function that describes `stobj`.
pub(crate) fn description(stobj: Symbol) -> Symbol {
    helper("description", stobj)
}

/// The name of the operator of `stobj`.
pub(crate) fn operator(stobj: Symbol) -> Symbol {
    helper("fields", stobj)
}

fn helper(role: &str, stobj: Symbol) -> Symbol {
    Symbol::keyword(
        [role.as_bytes(), b" of ", stobj.package().name(), b"::", stobj.name()].concat(),
    )
}

/// The stobjs that `world` describes, in the order of their names.
pub(crate) fn described(world: &World) -> Vec<Stobj> {
    names(world).into_iter().filter_map(|name| Stobj::new(world, name)).collect()
}

/// The stobjs that the functions of `world` take or return, in order.
pub(crate) fn names(world: &World) -> Vec<Symbol> {
    let signatures = world.definitions().iter().filter_map(|function| function.stobjs.as_ref());
    let all = signatures.flat_map(|stobjs| stobjs.inputs.iter().chain(&stobjs.outputs)).flatten();
    // A keyword stands for whichever stobj a stobj-table holds.
    let is_stobj = |name: &Symbol| !name.is_keyword() && *name != Symbol::acl2("STATE");
    let distinct: HashSet<_> = all.copied().collect();
    let mut names: Vec<_> = distinct.into_iter().filter(is_stobj).collect();
    names.sort();
    names
}

impl Stobj {
    /// The stobj `name`, if `world` describes it in this version.
    pub(crate) fn new(world: &World, name: Symbol) -> Option<Self> {
        world.get(operator(name))?;
        let constant = world.get(description(name)).and_then(|f| Definition::term(f))?;
        let parts: Vec<_> = constant.root().as_constant()?.iter().collect();
        let [version, _, _, creator, foundation, exports, fields, ..] = parts[..] else {
            return None;
        };
        (version.as_fixnum()? == VERSION).then_some(Self {
            name,
            creator: creator.as_symbol()?,
            is_abstract: !foundation.is_nil(),
            foundation: foundation.as_symbol().filter(|_| !foundation.is_nil()),
            exports: exports.iter().map(Value::as_symbol).collect::<Option<_>>()?,
            fields: fields.iter().map(Field::new).collect::<Option<_>>()?,
            has_status: parts.get(7).is_some_and(|flag| !flag.is_nil()),
        })
    }
}

impl Field {
    fn new(description: &Value) -> Option<Self> {
        let parts: Vec<_> = description.iter().collect();
        let [name, shape, child, accessor, updater, declared_type, ..] = parts[..] else {
            return None;
        };
        let shapes = [Shape::Scalar, Shape::Array, Shape::HashTable, Shape::StobjTable];
        let shape = shapes.into_iter().find(|known| Some(known.keyword()) == shape.as_symbol())?;
        let child = child.as_symbol().filter(|_| !child.is_nil());
        let lends = child.is_some() || shape == Shape::StobjTable;
        let lenders =
            [accessor, updater].into_iter().filter(|_| lends).filter_map(Value::as_symbol);
        let (name, declared_type) = (name.as_symbol()?, declared_type.clone());
        let holds_doubles = parts.get(10).is_some_and(|flag| !flag.is_nil());
        Some(Self { name, shape, child, lenders: lenders.collect(), declared_type, holds_doubles })
    }
}
