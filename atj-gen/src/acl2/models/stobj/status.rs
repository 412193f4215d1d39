//! Refuses a stobj that a failed call has left partly updated.
//!
//! The last element of a stobj's array is its *status*: the number of updates that have begun and
//! not ended. It is incremented around each update of several steps that no other code may see
//! incomplete: an export of an abstract stobj, a `stobj-let` on one, and `swap-stobjs`.
//!
//! ACL2 code cannot catch a failure, so a stobj whose status is not 0 can reach code only from
//! outside: as an argument, or as a child of one. Those are the only points that check it. An export
//! that only reads, or that makes a single store, costs nothing.

use aij_core::{Body, Definition, Symbol, Value};
use hashbrown::HashMap;

use super::{Export, LambdaCall, Primitive, Role, get_primitive};
use crate::acl2::models::Models;
use crate::acl2::models::syntax::{bind, constant, fill, is, quote, sequence};
use crate::stobjs;

/// Stands for any number of stores above one.
const MANY_STORES: usize = 2;

/// The status of one stobj.
pub struct Status {
    stobj: Symbol,
    index: Value,
}

impl Status {
    /// The status of the variable `stobj`, whose concrete stobj has `field_count` fields.
    pub fn new(stobj: Symbol, field_count: usize) -> Self {
        Self { stobj, index: quote(field_count + 1) }
    }

    /// A term that makes the stobj invalid, until [`end_update`](Self::end_update).
    pub fn begin_update(&self) -> Value {
        self.add(1)
    }

    /// A term that undoes one [`begin_update`](Self::begin_update).
    pub fn end_update(&self) -> Value {
        self.add(-1)
    }

    /// A term for the values of `call`, during which the stobj is invalid.
    pub fn protect_call(&self, call: Value) -> Value {
        // Multiple values that are bound to `MV` are not made into a list.
        let result = sequence(self.end_update(), Symbol::MV.into());
        sequence(self.begin_update(), bind(Symbol::MV, call, &[self.stobj], result))
    }

    fn add(&self, increment: i64) -> Value {
        // The test always holds. It tells the compilers that the sum is a machine word.
        let text = "((lambda ($3 $0)
                       (aij$array-set '0 $0 $1 (if (unsigned-byte-p '30 $3) (binary-+ $2 $3) '1)))
                     (aij$array-get '0 $0 $1) $0)";
        let variable = Value::from(Symbol::acl2("the status"));
        fill(text, &[&self.stobj.into(), &self.index, &quote(increment), &variable])
    }
}

/// A term for the value of `stobj`, which fails if that is invalid. `name` is a term for its name.
pub fn check_validity(name: &Value, stobj: &Value) -> Value {
    fill("(aij$check-stobj $0 $1)", &[name, stobj])
}

/// `call`, the body of `function`, made to invalidate its stobj if it fails before it returns.
///
/// ACL2 asks for `:protect t` only where it finds two updates. It overlooks those of children and,
/// up to 8.7, of congruent stobjs, and here an interrupt can come between any two stores.
pub(super) fn protect_export(
    export: &Export,
    function: &Definition,
    call: Value,
    models: &Models,
) -> Value {
    let is_protected = || match export.role {
        // The `stobj-let` that calls it is protected.
        Role::ChildAccessor | Role::ChildUpdater => false,
        Role::Protected if !is_field_operation(export.exec, models) => true,
        Role::Protected | Role::Unprotected => {
            StoreCounter { models, counts: HashMap::new() }.count_in_function(export.exec) > 1
        }
    };
    if !stobjs::updates(function, export.stobj) || !is_protected() {
        return call;
    }
    Status::new(export.stobj, export.get_field_count(models)).protect_call(call)
}

fn is_field_operation(function: Symbol, models: &Models) -> bool {
    matches!(get_primitive(function, models), Some(Primitive::Operation(..)))
}

/// If `term` is a `stobj-let` that updates children of an abstract stobj: `term`, made to invalidate
/// that stobj if it fails before the last updater has returned.
///
/// Its translation binds the children, then the producer's values in one or two lambdas, and then
/// the parent to each updater's value in turn.
pub fn protect_stobj_let(term: &Value, models: &Models) -> Option<Value> {
    let get_export = |call: &Value, role| match get_primitive(call.car().as_symbol()?, models)? {
        Primitive::Export(export) if export.role == role => Some(export),
        _ => None,
    };
    let children = LambdaCall::parse(term)?;
    let parent =
        children.arguments.iter().find_map(|call| get_export(call, Role::ChildAccessor))?;
    let binds_updater = |lambda: &LambdaCall| {
        let updater = get_export(lambda.arguments.car(), Role::ChildUpdater);
        updater.is_some_and(|updater| updater.concrete_creator == parent.concrete_creator)
    };
    let lambdas = || {
        let outermost = LambdaCall::parse(children.body);
        std::iter::successors(outermost, |lambda| LambdaCall::parse(lambda.body))
    };
    let producer_count = lambdas().take(3).position(|lambda| binds_updater(&lambda))?;
    let updater_count = lambdas().skip(producer_count).take_while(binds_updater).count();
    let lambdas: Vec<_> = lambdas().take(producer_count + updater_count).collect();

    // The parent may be a stobj that is congruent to the accessor's own.
    let last = lambdas.last()?;
    let status = Status::new(last.formals.car().as_symbol()?, parent.get_field_count(models));
    let consumer = sequence(status.end_update(), last.body.clone());
    let body = lambdas.iter().rfold(consumer, |body, lambda| lambda.with_body(body));
    Some(children.with_body(sequence(status.begin_update(), body)))
}

/// Finds the most stores into stobjs that one call can make, up to [`MANY_STORES`].
struct StoreCounter<'m> {
    models: &'m Models,
    counts: HashMap<Symbol, usize>,
}

impl StoreCounter<'_> {
    fn count_in_function(&mut self, function: Symbol) -> usize {
        // A function that is still being counted is recursive.
        if let Err(counted) = self.counts.try_insert(function, MANY_STORES) {
            return *counted.entry.get();
        }
        let count = self.count_in_definition(function);
        self.counts.insert(function, count);
        count
    }

    fn count_in_definition(&mut self, function: Symbol) -> usize {
        // The body of a DO `loop$` is quoted, and its signature does not show its stobjs.
        if is(&function.into(), "DO$") {
            return MANY_STORES;
        }
        let Some(exported) = self.models.exported.get(&function) else { return 0 };
        let output_count = exported.stobjs_out().iter().flatten().count();
        match (&exported.primitive, &exported.definition.body) {
            (Some(Primitive::Operation(operation, ..)), _) => operation.is_update().into(),
            (Some(Primitive::Export(export)), _) => self.count_in_function(export.exec),
            (Some(Primitive::Creator(..) | Primitive::Recognizer(..)), _) => 0,
            (None, _) if output_count == 0 => 0,
            // It may swap its stobjs, which no call in its body shows.
            (None, _) if output_count > 1 => MANY_STORES,
            (None, Body::Term(body)) => self.count_in_term(body.as_value()),
            (None, Body::Attached(attachment)) => self.count_in_function(*attachment),
            (None, Body::Native | Body::Unavailable(_)) => MANY_STORES,
        }
    }

    fn count_in_term(&mut self, term: &Value) -> usize {
        let Some((head, arguments)) = term.as_cons().filter(|_| constant(term).is_none()) else {
            return 0;
        };
        let counts: Vec<_> = arguments.iter().map(|term| self.count_in_term(term)).collect();
        let is_mbe = constant(arguments.car()).is_some_and(|key| is(key, "MBE1-RAW"));
        let count = match (head.as_symbol(), &counts[..]) {
            (Some(Symbol::IF), &[test, then, otherwise]) => test + then.max(otherwise),
            (Some(Symbol::RETURN_LAST), &[_, exec, logic]) if is_mbe => exec.max(logic),
            (Some(function), _) => counts.iter().sum::<usize>() + self.count_in_function(function),
            (None, _) => counts.iter().sum::<usize>() + self.count_in_term(head.cdr().cdr().car()),
        };
        count.min(MANY_STORES)
    }
}
