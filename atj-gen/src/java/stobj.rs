//! The class for each stobj, which is the same in both embeddings.
//!
//! It only gives names to what `Acl2Stobj` and `Acl2Field` do.

use aij_core::{Symbol, Value, World};
use hashbrown::{HashMap, HashSet};

use super::Options;
use super::class::{self, AIJ, MAX_CLASS_NAME, SYMBOL, VALUE, WORLD};
use super::names::{self, Identifier};
use super::tree::Modifier::{Final, Private, Public, Static};
use super::tree::Statement::{Evaluate, Return};
use super::tree::{Class, Expression, Field, Member, Method, Type, Variable};
use crate::stobjs::{self, Shape, Stobj};

/// The methods of `Acl2Stobj` and its superclasses.
const INHERITED: &str = "arrayField clone compareTo elements equals finalize fromBytes \
    fromCharacters fromList getClass getName hashCode make makeList makeListStar notify notifyAll \
    read scalarField tableField toBytes toCharacters toConcreteValue toLisp toList toString \
    toValue wait";

/// The classes for the stobjs that `world` describes. Of the public `methods`, each creator's is
/// made to use its class, and those that only `stobj-let` may call are removed.
pub fn classes(
    world: &World,
    methods: &mut Vec<(Symbol, Method)>,
    options: &Options,
) -> Vec<Class> {
    let mut stobjs = stobjs::described(world);
    let fields = stobjs.iter().flat_map(|stobj| &stobj.fields);
    let lenders: HashSet<_> = fields.flat_map(|field| field.lenders.clone()).collect();
    methods.retain(|(function, method)| !(lenders.contains(function) && is_public(method)));

    stobjs.retain(|stobj| names::stobj_class(stobj.name).as_str().len() <= MAX_CLASS_NAME);
    let mut taken = HashSet::from([options.class.clone(), Identifier::fixed("Acl2Stobj")]);
    let name =
        |stobj: &Stobj| (stobj.name, names::unique(names::stobj_class(stobj.name), &mut taken));
    let names: HashMap<_, _> = stobjs.iter().map(name).collect();

    let created: HashMap<_, _> = stobjs.iter().map(|stobj| (stobj.creator, stobj.name)).collect();
    for (function, method) in methods.iter_mut().filter(|(_, method)| is_public(method)) {
        if let Some(stobj) = created.get(function) {
            let class = Type::Generated(names[stobj].clone());
            method.body = vec![Return(Expression::New(class.clone(), Vec::new()))];
            method.result = Some(class);
        }
    }
    let public = methods.iter().filter(|(_, method)| is_public(method));
    let methods = public.map(|(function, method)| (*function, method)).collect();
    let writer = Writer { world, names, methods, options };
    stobjs.iter().map(|stobj| writer.class(stobj)).collect()
}

fn is_public(method: &Method) -> bool {
    method.modifiers.contains(&Public)
}

struct Writer<'w> {
    world: &'w World,
    /// The class of each stobj.
    names: HashMap<Symbol, Identifier>,
    methods: HashMap<Symbol, &'w Method>,
    options: &'w Options,
}

impl Writer<'_> {
    fn class(&self, stobj: &Stobj) -> Class {
        let name = self.names[&stobj.name].clone();
        // Loading the world defines the packages of the symbols that follow.
        let world = Variable::new(WORLD, "$world");
        let own_name = Variable::new(SYMBOL, "$name");
        let mut members = vec![
            constant(Variable::new(Type::BuiltIn("long"), "serialVersionUID"), Expression::Long(1)),
            constant(world.clone(), Type::Generated(self.options.environment()).field("WORLD")),
            constant(own_name.clone(), class::make_symbol(stobj.name)),
        ];
        let start = Expression::Call(None, Identifier::SUPER, vec![world.get(), own_name.get()]);
        let mut methods = vec![Method {
            doc: vec![format!("A new stobj, as {} makes it.", stobj.creator)],
            modifiers: &[Public],
            ..class::constructor(&name, Vec::new(), vec![Evaluate(start)])
        }];

        let mut taken = INHERITED.split(' ').map(Identifier::fixed).collect();
        for (index, field) in stobj.fields.iter().enumerate() {
            let symbol = Variable(SYMBOL, Identifier::fixed("$field").suffixed(index));
            members.push(constant(symbol.clone(), class::make_symbol(field.name)));
            let name = names::unique(names::method(field.name, 1), &mut taken);
            methods.extend(self.field(field, &name, symbol.get(), stobj.is_abstract));
        }
        for &export in &stobj.exports {
            methods.extend(self.export(export, stobj.name, &mut taken));
        }
        members.extend(methods.into_iter().map(Member::Method));
        let sort = if stobj.is_abstract { "abstract stobj" } else { "stobj" };
        Class {
            doc: vec![format!("The {sort} {}, which calls update in place.", stobj.name)],
            modifiers: &[Public, Static, Final],
            name,
            extends: Some(Type::Imported(AIJ, "Acl2Stobj")),
            members,
        }
    }

    /// The method that gives the field, and the one that gives a stobj in it.
    fn field(
        &self,
        field: &stobjs::Field,
        name: &Identifier,
        symbol: Expression,
        is_abstract: bool,
    ) -> Vec<Method> {
        let (class, getter, key) = match field.shape {
            Shape::Scalar => ("Acl2Field.Scalar", "scalarField", None),
            Shape::Array => (
                "Acl2Field.Array",
                "arrayField",
                Some(Variable::new(Type::BuiltIn("long"), "index")),
            ),
            Shape::HashTable | Shape::StobjTable => {
                ("Acl2Field.Table", "tableField", Some(Variable::new(VALUE, "key")))
            }
        };
        let whole = Expression::Call(None, Identifier::fixed(getter), vec![symbol]);
        let method = |doc: String, result, parameters, value| Method {
            doc: vec![doc],
            modifiers: &[Public],
            result: Some(result),
            name: name.clone(),
            parameters,
            throws: Vec::new(),
            body: vec![Return(value)],
        };
        let child = field.child.and_then(|child| self.names.get(&child));
        let mut methods = Vec::new();
        if child.is_none() || key.is_some() && !is_abstract {
            let hint = if field.holds_doubles { " Read it with getDouble." } else { "" };
            let declared_type = field.declared_type.abbreviated();
            let doc = format!("The field {}, of type {declared_type}.{hint}", field.name);
            methods.push(method(doc, Type::Imported(AIJ, class), Vec::new(), whole.clone()));
        }
        if let Some(child) = child {
            let child = Type::Generated(child.clone());
            let maker =
                Expression::Lambda(vec![Return(Expression::New(child.clone(), Vec::new()))]);
            let value = whole.call("child", key.iter().map(Variable::get).chain([maker]));
            let result = Type::Generic(Type::Imported(AIJ, "Acl2Field.Child").into(), child.into());
            let doc = format!("A stobj in the field {}.", field.name);
            methods.push(method(doc, result, key.into_iter().collect(), value));
        }
        methods
    }

    /// The method that calls that of `function`, with this object as its stobj.
    fn export(
        &self,
        function: Symbol,
        stobj: Symbol,
        taken: &mut HashSet<Identifier>,
    ) -> Option<Method> {
        let inputs = &self.world.get(function)?.stobjs.as_ref()?.inputs;
        let position = inputs.iter().position(|&input| input == Some(stobj))?;
        let original =
            self.methods.get(&function).filter(|m| m.parameters.len() == inputs.len())?;
        let mut method = class::synonym(function, original, &self.options.class);
        method.parameters.remove(position);
        if let [Return(Expression::Call(_, _, arguments))] = &mut method.body[..] {
            arguments[position] = Expression::Name(Identifier::THIS);
        }
        let doc =
            [vec![format!("The export {}, on this stobj.", Value::from(function))], method.doc];
        let name = names::unique(method.name, taken);
        Some(Method { doc: doc.concat(), modifiers: &[Public], name, ..method })
    }
}

fn constant(variable: Variable, value: Expression) -> Member {
    let (doc, modifiers) = (Vec::new(), &[Private, Static, Final]);
    Member::Field(Field { doc, modifiers, variable, value: Some(value) })
}
