//! The bodies of the functions that `defstobj` and `defabsstobj` introduce.
//!
//! A live stobj is an array of values: the name of its kind, its fields, and its [`status`]. An
//! abstract one is its foundation. ACL2's rules of syntax make sure that nothing sees the value that
//! an update replaces, so updates are made in place.

pub mod status;
mod swap;
pub mod upgrade;

use aij_core::{Definition, Symbol, Value, View};
use num_bigint::BigInt;

use super::Models;
use super::syntax::{Generated, arguments_of, bind, call, fill, is, parts, quote, sequence};
use crate::stobjs;

/// The term for whether `$0` is a mutable array: it is none of ACL2's kinds of value.
const IS_LIVE: &str = "(if (or (consp $0) (or (symbolp $0) (or (acl2-numberp $0)
                               (or (characterp $0) (stringp $0))))) 'nil 't)";

/// What the exporter says of a function that a stobj event has introduced.
pub enum Primitive {
    /// Makes a stobj of this kind.
    Creator(Symbol, Vec<Field>),
    /// Recognises stobjs of this kind, and ordinary values by this term.
    Recognizer(Symbol, Value),
    /// Is an export or the creator of an abstract stobj.
    Export(Export),
    /// Does this to the field with this index.
    Operation(Operation, usize, Field),
}

/// A function of an abstract stobj.
pub struct Export {
    /// Its `:exec` function.
    exec: Symbol,
    stobj: Symbol,
    /// The creator of the concrete stobj that stores `stobj`.
    concrete_creator: Symbol,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It has an `:updater`.
    ChildAccessor,
    /// It is the `:updater` of another export.
    ChildUpdater,
    /// It has `:protect t`.
    Protected,
    Unprotected,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Get,
    Put,
    Length,
    Resize,
    Has,
    Remove,
    Count,
    Keys,
    Clear,
}

impl Operation {
    fn is_update(self) -> bool {
        match self {
            Self::Put | Self::Resize | Self::Remove | Self::Clear => true,
            Self::Get | Self::Length | Self::Has | Self::Count | Self::Keys => false,
        }
    }
}

pub struct Field {
    shape: Shape,
    /// The code of the unboxed kind that the field's values fit, or 0.
    element: i64,
    /// A term for the initial value of the field, or of each of its elements.
    initial: Value,
    /// Whether those values are stobjs, so that each must be made anew.
    has_children: bool,
    /// Whether they have the type `double-float`. Each is stored as the rational that it equals.
    holds_doubles: bool,
}

enum Shape {
    Scalar,
    Array { length: Value, resizable: bool },
    HashTable,
    StobjTable,
}

impl Primitive {
    /// From `(:create kind field ...)`, `(:recognize kind term)`, `(operation index field)` or
    /// `(:export function creator stobj role)`.
    pub fn new(description: &Value) -> Option<Self> {
        let (first, rest) = description.cdr().as_cons()?;
        let operation = match description.car().as_symbol()?.name() {
            b"CREATE" => {
                let fields = rest.iter().map(Field::new).collect::<Option<_>>();
                return Some(Self::Creator(first.as_symbol()?, fields?));
            }
            b"RECOGNIZE" => return Some(Self::Recognizer(first.as_symbol()?, rest.car().clone())),
            b"EXPORT" => return Export::new(description.cdr()).map(Self::Export),
            b"GET" => Operation::Get,
            b"PUT" => Operation::Put,
            b"LENGTH" => Operation::Length,
            b"RESIZE" => Operation::Resize,
            b"HAS" => Operation::Has,
            b"REMOVE" => Operation::Remove,
            b"COUNT" => Operation::Count,
            b"KEYS" => Operation::Keys,
            b"CLEAR" => Operation::Clear,
            _ => return None,
        };
        Some(Self::Operation(
            operation,
            first.as_fixnum()?.try_into().ok()?,
            Field::new(rest.car())?,
        ))
    }

    /// Whether a call outside its guard could leave a stobj that its recogniser rejects, or give a
    /// value that the logic does not. ACL2 makes such a call an error, whatever its guard checking.
    pub fn needs_its_guard(&self) -> bool {
        matches!(self, Self::Export(_) | Self::Operation(Operation::Put, ..))
    }

    /// The body for `function`.
    pub fn body(&self, function: &Definition) -> Value {
        let formals: Vec<_> = function.formals.iter().map(|&formal| formal.into()).collect();
        match self {
            Self::Creator(kind, fields) => {
                let stobj = Symbol::acl2("new stobj");
                let size = quote(fields.len() + 2);
                let body = fields.iter().enumerate().rfold(stobj.into(), |rest, (index, field)| {
                    let slot = FieldSlot { stobj: &stobj.into(), index };
                    sequence(slot.store(&field.create()), rest)
                });
                let body = sequence(
                    fill("(aij$array-set '0 $0 '0 $1)", &[&stobj.into(), &quote(*kind)]),
                    body,
                );
                bind(stobj, fill("(aij$make-array '0 $0 '0)", &[&size]), &[], body)
            }
            Self::Recognizer(kind, logical) => {
                let is_live = fill(IS_LIVE, &[&formals[0]]);
                call(Symbol::IF, [is_live, has_kind(*kind, &formals[0]), logical.clone()])
            }
            Self::Export(export) => call(export.exec, formals),
            Self::Operation(operation, index, field) => {
                // A stobj-table's accessor takes a default after the stobj.
                let is_defaulted =
                    matches!((&field.shape, operation), (Shape::StobjTable, Operation::Get));
                let stobj = &formals[formals.len() - 1 - usize::from(is_defaulted)];
                let slot = FieldSlot { stobj, index: *index };
                let body = field.operate(*operation, function.name, &formals, &slot);
                let outputs = function.stobjs.as_ref().map_or(&[][..], |stobjs| &stobjs.outputs);
                match (operation, outputs) {
                    _ if operation.is_update() => sequence(body, stobj.clone()),
                    (Operation::Get, &[Some(child)]) if field.has_children => {
                        status::check_validity(&quote(child), &body)
                    }
                    _ => body,
                }
            }
        }
    }
}

impl Export {
    /// From `(exec creator stobj role)`.
    fn new(description: &Value) -> Option<Self> {
        let [exec, concrete_creator, stobj, role] = parts(description)?.map(Value::as_symbol);
        let role = match role?.name() {
            b"CHILD-ACCESSOR" => Role::ChildAccessor,
            b"CHILD-UPDATER" => Role::ChildUpdater,
            b"PROTECTED" => Role::Protected,
            b"UNPROTECTED" => Role::Unprotected,
            _ => return None,
        };
        Some(Self { exec: exec?, stobj: stobj?, concrete_creator: concrete_creator?, role })
    }

    fn get_field_count(&self, models: &Models) -> usize {
        count_fields(self.concrete_creator, models).expect("it is fetched with the export")
    }
}

fn get_primitive(function: Symbol, models: &Models) -> Option<&Primitive> {
    models.exported.get(&function)?.primitive.as_ref()
}

/// The number of fields in the array that `creator` makes.
fn count_fields(creator: Symbol, models: &Models) -> Option<usize> {
    match get_primitive(creator, models)? {
        Primitive::Creator(_, fields) => Some(fields.len()),
        Primitive::Export(export) => count_fields(export.concrete_creator, models),
        Primitive::Recognizer(..) | Primitive::Operation(..) => None,
    }
}

/// What replaces `term`, if it is a `stobj-let` or an `mv-let` that a failure must not leave half done.
pub fn rewrite_binding(term: &Value, models: &mut Models) -> Option<Value> {
    status::protect_stobj_let(term, models).or_else(|| swap::rewrite_mv_let(term, models))
}

/// `body`, that of `function`, made so that a failure leaves its stobjs consistent or invalid.
pub fn protect_body(function: &Definition, body: Value, models: &mut Models) -> Value {
    let outputs = function.stobjs.as_ref().map_or(&[][..], |stobjs| &stobjs.outputs);
    match (get_primitive(function.name, models), outputs) {
        (Some(Primitive::Export(export)), _) => {
            status::protect_export(export, function, body, models)
        }
        (None, &[Some(first), Some(second)]) => {
            swap::rewrite_results(&body, [first, second], models).unwrap_or(body)
        }
        _ => body,
    }
}

/// The parts of `((lambda formals body) . arguments)`.
struct LambdaCall<'t> {
    formals: &'t Value,
    body: &'t Value,
    arguments: &'t Value,
}

impl<'t> LambdaCall<'t> {
    fn parse(term: &'t Value) -> Option<Self> {
        let [formals, body] = arguments_of("LAMBDA", term.car())?;
        Some(Self { formals, body, arguments: term.cdr() })
    }

    fn with_body(&self, body: Value) -> Value {
        let lambda = Value::list([Symbol::LAMBDA.into(), self.formals.clone(), body]);
        Value::cons(lambda, self.arguments.clone())
    }
}

/// The function for whether a value is a live stobj of some kind, which guards use.
pub fn live_recognizer() -> Generated {
    let [kind, x] = ["KIND", "X"].map(Symbol::acl2);
    let body = format!("(if {IS_LIVE} (equal (aij$array-get '0 $0 '0) kind) 'nil)");
    let body = fill(&body, &[&x.into()]);
    Generated { name: Symbol::keyword("STOBJP"), formals: vec![kind, x], outputs: 1, body }
}

/// A term for whether `term` is a live stobj of this kind.
pub fn has_kind(kind: Symbol, term: &Value) -> Value {
    fill("(:stobjp $0 $1)", &[&quote(kind), term])
}

/// `body`, after a check of the guard of `function` wherever that is not known to hold.
pub fn insisting_on(guard: &Value, function: &Definition, body: Value) -> Value {
    let check = "(return-last 'mbe1-raw 'nil
                   (if $0 'nil
                     (hard-error $1 '\"The guard ~x0 is violated, and that of an operation on a ~
                                       live stobj is always checked.\"
                                 $2)))";
    let shown =
        Value::list([Value::cons(Value::character(b'0'), function.guard.as_value().clone())]);
    sequence(fill(check, &[guard, &quote(function.name), &quote(shown)]), body)
}

/// Where a field is kept.
struct FieldSlot<'t> {
    stobj: &'t Value,
    index: usize,
}

impl FieldSlot<'_> {
    fn load(&self) -> Value {
        fill("(aij$array-get '0 $0 $1)", &[self.stobj, &quote(self.index + 1)])
    }

    fn store(&self, value: &Value) -> Value {
        fill("(aij$array-set '0 $0 $1 $2)", &[self.stobj, &quote(self.index + 1), value])
    }
}

impl Field {
    /// From `(type initially resizable creator holds-doubles)`. The creator is that of a child stobj.
    pub fn new(description: &Value) -> Option<Self> {
        let [spec, initially, resizable, creator, holds_doubles] = parts(description)?;
        let (shape, element) = if let Some([element, dimensions]) = arguments_of("ARRAY", spec) {
            let (length, resizable) = (quote(dimensions.car().clone()), !resizable.is_nil());
            (Shape::Array { length, resizable }, unboxed_kind(element).map_or(0, |(code, _)| code))
        } else if is(spec.car(), "HASH-TABLE") {
            (Shape::HashTable, 0)
        } else if is(spec.car(), "STOBJ-TABLE") {
            (Shape::StobjTable, 0)
        } else {
            // A value array holds any smaller integer unboxed as it is.
            let wide = unboxed_kind(spec).filter(|&(_, bits)| bits > 62);
            (Shape::Scalar, wide.map_or(0, |(code, _)| code))
        };
        let has_children = !creator.is_nil();
        let initial =
            if has_children { Value::list([creator.clone()]) } else { quote(initially.clone()) };
        Some(Self { shape, element, initial, has_children, holds_doubles: !holds_doubles.is_nil() })
    }

    pub fn shape(&self) -> stobjs::Shape {
        match self.shape {
            Shape::Scalar => stobjs::Shape::Scalar,
            Shape::Array { .. } => stobjs::Shape::Array,
            Shape::HashTable => stobjs::Shape::HashTable,
            Shape::StobjTable => stobjs::Shape::StobjTable,
        }
    }

    pub fn element(&self) -> i64 {
        self.element
    }

    pub fn holds_doubles(&self) -> bool {
        self.holds_doubles
    }

    /// A term for the list of the elements or pairs of this field, which has this index in `stobj`.
    pub fn contents(&self, stobj: &Value, index: usize) -> Option<Value> {
        let text = match self.shape {
            Shape::Scalar => return None,
            Shape::Array { .. } if self.has_children => return None,
            Shape::Array { .. } => "(aij$elements-below $0 $1 (aij$array-length $0 $1) 'nil)",
            Shape::HashTable | Shape::StobjTable => "(aij$table-pairs $1)",
        };
        Some(fill(text, &[&quote(self.element), &FieldSlot { stobj, index }.load()]))
    }

    /// A term for what a new stobj keeps in the field's place.
    fn create(&self) -> Value {
        let make = |length, initial| {
            fill("(aij$make-array $0 $1 $2)", &[&quote(self.element), length, initial])
        };
        match &self.shape {
            Shape::Scalar if self.element == 0 => self.initial.clone(),
            Shape::Scalar => make(&quote(1), &self.initial),
            Shape::Array { length, .. } => make(length, &self.filling()),
            Shape::HashTable | Shape::StobjTable => fill("(aij$make-table '0)", &[]),
        }
    }

    /// What an array's new elements hold. A child is made when it is first asked for: the memory of
    /// the x86isa model has room for four million, and a program uses a few.
    fn filling(&self) -> Value {
        if self.has_children { quote(false) } else { self.initial.clone() }
    }

    /// The value of an operation that reads, or the effect of one that writes.
    fn operate(
        &self,
        operation: Operation,
        name: Symbol,
        formals: &[Value],
        slot: &FieldSlot,
    ) -> Value {
        use Operation::*;
        let (kind, field, last) = (quote(self.element), slot.load(), formals.len() - 1);
        let [first, second] = [0, 1].map(|index| &formals[index.min(last)]);
        let text = match (&self.shape, operation) {
            (Shape::Scalar, Put) if self.element == 0 => return slot.store(first),
            (Shape::Scalar, Put) => "(aij$array-set $0 $1 '0 $2)",
            (Shape::Scalar, _) if self.element == 0 => "$1",
            (Shape::Scalar, _) => "(aij$array-get $0 $1 '0)",

            (Shape::Array { .. }, Put) => "(aij$array-set $0 $1 $2 $3)",
            (Shape::Array { length, resizable: false }, Length) => return length.clone(),
            (Shape::Array { .. }, Length) => "(aij$array-length $0 $1)",
            (Shape::Array { resizable: false, .. }, Resize) => {
                "(hard-error $5 '\"The array was not declared :resizable t.\" 'nil)"
            }
            (Shape::Array { .. }, Resize) => {
                let parts = [&kind, &field, first, &self.filling()];
                return slot.store(&fill("(aij$array-resize $0 $1 $2 $3)", &parts));
            }
            (Shape::Array { .. }, _) if self.has_children => {
                "(or (aij$array-get $0 $1 $2)
                     ((lambda (new all i) (return-last 'progn (aij$array-set $0 all i new) new))
                      $4 $1 $2))"
            }
            (Shape::Array { .. }, _) => "(aij$array-get $0 $1 $2)",

            (Shape::StobjTable, Get) => {
                "((lambda (entry $2 $6) (if entry (aij$check-stobj $2 (cdr entry)) $6))
                  (aij$table-entry $1 $2) $2 $6)"
            }
            (_, Get) => "((lambda (entry) (if entry (cdr entry) $4)) (aij$table-entry $1 $2))",
            (_, Put) => "(aij$table-put $1 $2 $3)",
            (_, Has) => "(consp (aij$table-entry $1 $2))",
            (_, Remove) => "(aij$table-remove $1 $2)",
            (_, Count | Length) => "(aij$table-count $1)",
            (_, Keys) => "(merge-sort-lexorder (strip-cars (aij$table-pairs $1)))",
            (_, Clear | Resize) => "(aij$table-clear $1)",
        };
        fill(text, &[&kind, &field, first, second, &self.initial, &quote(name), &formals[last]])
    }
}

/// The code of the smallest unboxed kind that holds every value of the type, and the bits needed.
fn unboxed_kind(spec: &Value) -> Option<(i64, u64)> {
    let (low, high) = integer_range(spec)?;
    if low >= BigInt::ZERO {
        let code = [1, 8, 16, 32, 64].into_iter().find(|&code| high.bits() <= code)?;
        return Some((code as i64, high.bits()));
    }
    let bits = (-low - 1_u8).max(high).bits();
    [32, 64].into_iter().find(|&code| bits < code).map(|code| (-(code as i64), bits))
}

/// Bounds on a type that has only integers.
pub fn integer_range(spec: &Value) -> Option<(BigInt, BigInt)> {
    let integer = |value: &Value| match value.view() {
        View::Fixnum(n) => Some(BigInt::from(n)),
        View::Bignum(n) => Some(n.clone()),
        _ => None,
    };
    let power = |bits: &Value| Some(BigInt::from(1) << u8::try_from(bits.as_fixnum()?).ok()?);
    if is(spec, "BIT") {
        Some((0.into(), 1.into()))
    } else if let Some([bits]) = arguments_of("UNSIGNED-BYTE", spec) {
        Some((0.into(), power(bits)? - 1))
    } else if let Some([bits]) = arguments_of("SIGNED-BYTE", spec) {
        let half: BigInt = power(bits)? / 2;
        Some((-&half, half - 1))
    } else if let Some([count]) = arguments_of("MOD", spec) {
        Some((0.into(), integer(count)? - 1))
    } else if let Some([low, high]) = arguments_of("INTEGER", spec) {
        // A bound in a list is exclusive.
        let bound =
            |bound: &Value, step| integer(bound).or_else(|| Some(integer(bound.car())? + step));
        bound(low, 1).zip(bound(high, -1))
    } else {
        is(spec.car(), "AND").then(|| spec.cdr().iter().find_map(integer_range))?
    }
}
