//! Makes the description and the operator of a stobj, as [`crate::stobjs`] defines them.

use aij_core::{Class, Definition, Symbol, Term, Value, World, codec};
use num_bigint::BigInt;

use super::stobj::status::{Status, check_validity};
use super::stobj::{Field, integer_range};
use super::syntax::{arguments_of, call, fill, is, parts, quote, sequence, variables};
use crate::stobjs::{self, Operation, Shape};

/// A stobj as `atjx-stobj` reports it.
pub struct Report<'r> {
    name: Symbol,
    layout: &'r Value,
    recognizer: &'r Value,
    creator: Symbol,
    foundation: &'r Value,
    exports: &'r Value,
    /// The number of fields of the concrete stobj that stores it.
    field_count: usize,
    fields: Vec<FieldReport<'r>>,
}

struct FieldReport<'r> {
    name: &'r Value,
    child: &'r Value,
    declared_type: &'r Value,
    /// `None` for the child of an abstract stobj, which only its exports can reach.
    storage: Option<Field>,
    functions: Vec<(Operation, Symbol)>,
}

impl<'r> Report<'r> {
    pub fn new(name: Symbol, reply: &'r Value) -> Option<Self> {
        let [layout, recognizer, creator, foundation, exports, field_count, fields] = parts(reply)?;
        let field_count = field_count.as_fixnum()?.try_into().ok()?;
        let fields = fields.iter().map(FieldReport::new).collect::<Option<_>>()?;
        let creator = creator.as_symbol()?;
        Some(Self { name, layout, recognizer, creator, foundation, exports, field_count, fields })
    }

    /// The functions that a world must have before [`definitions`](Self::definitions).
    pub fn functions(&self) -> Vec<Symbol> {
        let functions = self.fields.iter().flat_map(|field| &field.functions);
        let status_test = Symbol::acl2("UNSIGNED-BYTE-P");
        functions.map(|&(_, function)| function).chain([self.creator, status_test]).collect()
    }

    pub fn definitions(&self, world: &World) -> Option<[Definition; 2]> {
        let fields = self.fields.iter().map(|field| field.description(world));
        let description = Value::list([
            stobjs::VERSION.into(),
            self.kind().into(),
            self.recognizer.clone(),
            self.creator.into(),
            self.foundation.clone(),
            self.exports.clone(),
            Value::list(fields.collect::<Option<Vec<_>>>()?),
            Value::T,
        ]);
        let stobj = Symbol::acl2("STOBJ");
        let mut cases = list_status_cases(self.name, self.field_count);
        cases.push((Operation::CREATE, call(self.creator, [])));
        for (index, field) in self.fields.iter().enumerate() {
            for &(operation, function) in &field.functions {
                cases.push((operation.code(index), self.case(operation, world.get(function)?)?));
            }
            let contents =
                field.storage.as_ref().and_then(|field| field.contents(&stobj.into(), index));
            cases.extend(contents.map(|term| (Operation::Contents.code(index), term)));
        }
        let formals = ["CODE", "KEY", "VALUE", "STOBJ"].map(Symbol::acl2).into();
        let definitions = [
            Definition::new(stobjs::description(self.name), vec![], Term::constant(description)),
            Definition::new(stobjs::operator(self.name), formals, Term::new(choose(&cases)).ok()?),
        ];
        Some(definitions.map(|definition| Definition { class: Class::Verified, ..definition }))
    }

    /// Two books may give one name to different stobjs, and two releases may store one differently.
    fn kind(&self) -> Symbol {
        let release = Value::string(env!("CARGO_PKG_VERSION"));
        let encoded = codec::encode_value(&Value::cons(release, self.layout.clone()));
        let checksum = encoded.last_chunk().copied().map_or(0, u32::from_le_bytes);
        Symbol::keyword(format!("{} {checksum:08x}", self.layout.car().car()))
    }

    /// The term that calls `function` if its guard holds.
    fn case(&self, operation: Operation, function: &Definition) -> Option<Value> {
        let inputs = &function.stobjs.as_ref()?.inputs;
        let has_key = operation != Operation::Put || inputs.len() > 2;
        let mut others = ["KEY", "VALUE"].into_iter().skip(usize::from(!has_key));
        let actuals = inputs.iter().map(|&input| {
            if input == Some(self.name) { Some("STOBJ") } else { others.next() }.map(Symbol::acl2)
        });
        let actuals = actuals.collect::<Option<Vec<_>>>()?;
        let formals = Value::list(variables(&function.formals));
        let guard =
            Value::list([Symbol::LAMBDA.into(), formals, function.guard.as_value().clone()]);
        let holds = Value::cons(guard, Value::list(variables(&actuals)));
        let mut result = call(function.name, variables(&actuals));
        if !matches!(operation, Operation::Get | Operation::Size | Operation::Has) {
            result = sequence(result, quote(false));
        }
        Some(fill("(if $0 $1 stobj)", &[&holds, &result]))
    }
}

impl<'r> FieldReport<'r> {
    fn new(reply: &'r Value) -> Option<Self> {
        use Operation::*;
        let [name, child, field, functions @ ..] = parts::<10>(reply)?;
        let functions = [Get, Put, Size, Resize, Has, Remove, Clear].into_iter().zip(functions);
        let functions = functions.filter(|(_, function)| !function.is_nil());
        let functions = functions.map(|(operation, name)| Some((operation, name.as_symbol()?)));
        let functions = functions.collect::<Option<_>>()?;
        Some(Self {
            name,
            child,
            declared_type: field.car(),
            storage: Field::new(field),
            functions,
        })
    }

    fn description(&self, world: &World) -> Option<Value> {
        let [(_, accessor), (_, updater), ..] = self.functions[..] else { return None };
        let shape = match (&self.storage, world.arity(accessor)?) {
            (Some(field), _) => field.shape(),
            (None, 1) => Shape::Scalar,
            (None, 2) => Shape::HashTable,
            (None, _) => Shape::StobjTable,
        };
        let child = if shape == Shape::StobjTable { Value::NIL } else { self.child.clone() };
        let declared = if self.storage.is_some() { self.declared_type } else { self.child };
        let (low, high, is_exact) = word_range(self.declared_type.cdr().car());
        Some(Value::list([
            self.name.clone(),
            shape.keyword().into(),
            child,
            accessor.into(),
            updater.into(),
            declared.clone(),
            self.storage.as_ref().map_or(0, Field::element).into(),
            low.into(),
            high.into(),
            is_exact.into(),
            self.storage.as_ref().is_some_and(Field::holds_doubles).into(),
        ]))
    }
}

/// The operator's cases for the status of the stobj `name`, which is stored in `field_count` fields.
pub(super) fn list_status_cases(name: Symbol, field_count: usize) -> Vec<(i64, Value)> {
    let stobj = Symbol::acl2("STOBJ");
    let status = Status::new(stobj, field_count);
    let check = check_validity(&quote(name), &stobj.into());
    vec![
        (Operation::END_UPDATE, status.end_update()),
        (Operation::BEGIN_UPDATE, status.begin_update()),
        (Operation::CHECK_VALIDITY, sequence(check, quote(false))),
    ]
}

/// The term that is the one of `cases`, which are in order, whose code is given.
pub(super) fn choose(cases: &[(i64, Value)]) -> Value {
    match cases.split_at(cases.len() / 2) {
        ([], [(code, term)]) => fill("(if (equal code $0) $1 stobj)", &[&quote(*code), term]),
        (lower, upper) => {
            fill("(if (< code $0) $1 $2)", &[&quote(upper[0].0), &choose(lower), &choose(upper)])
        }
    }
}

/// Bounds on the machine words of a type, which are unsigned if none of its values is negative.
/// Also whether every integer between them has the type.
fn word_range(spec: &Value) -> (BigInt, BigInt, bool) {
    let beyond = BigInt::from(1) << u64::BITS;
    let closed = arguments_of("INTEGER", spec).map(|[low, high]| {
        let close =
            |bound: &Value, far: BigInt| if is(bound, "*") { far.into() } else { bound.clone() };
        Value::list([spec.car().clone(), close(low, -&beyond), close(high, beyond.clone())])
    });
    let signed = (BigInt::from(i64::MIN), BigInt::from(i64::MAX));
    if let Some((low, high)) = integer_range(closed.as_ref().unwrap_or(spec)) {
        let most = if low < BigInt::ZERO { signed.1.clone() } else { u64::MAX.into() };
        let (low, high) = (low.max(signed.0.clone()), high.min(most));
        if low <= high {
            return (low, high, !is(spec.car(), "AND"));
        }
    }
    (signed.0, signed.1, is(spec, "T") || is(spec, "INTEGER"))
}
