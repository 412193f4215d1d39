//! Builds forms and terms, for both front ends.

use aij_core::{Symbol, Value};

/// `(quote value)`.
pub fn quote(value: impl Into<Value>) -> Value {
    Value::list([Symbol::QUOTE.into(), value.into()])
}

/// A call of the operator that package ACL2 knows as `name`.
pub fn call(name: &str, arguments: impl IntoIterator<Item = Value>) -> Value {
    Value::cons(Symbol::acl2(name).into(), Value::list(arguments))
}
