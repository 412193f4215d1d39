//! Gives a public method the type `double` where its function takes or returns a df.
//!
//! The body of the method still works on the rationals that ACL2's logic has for dfs.

use std::collections::BTreeMap;

use aij_core::Definition;

use super::class::{self, AIJ, VALUE};
use super::names::Identifier;
use super::tree::Modifier::{Final, Public, Static};
use super::tree::{Class, Expression, Field, Member, Method, Statement, Type, Variable};

/// The class that converts dfs.
pub const DOUBLES: Type = Type::Imported(AIJ, "Acl2Doubles");
/// The type of a df.
pub const DOUBLE: Type = Type::BuiltIn("double");

/// Changes the types in `method`, the public method of `function`.
pub fn retype(method: &mut Method, function: &Definition) {
    let slot_count = function.formals.len() + function.doubles.inputs.len();
    let inputs = function.doubles.inputs.iter().filter(|_| slot_count <= class::MAX_PARAMETERS);
    let mut conversions = Vec::new();
    for &index in inputs {
        if let Some(parameter) = method.parameters.get_mut(index).filter(|old| old.0 == VALUE) {
            let double = Variable(DOUBLE, parameter.1.suffixed("$double"));
            let value = DOUBLES.call("toValue", [double.get()]);
            conversions.push(Statement::Declare(std::mem::replace(parameter, double), value));
        }
    }
    method.body.splice(..0, conversions);

    if function.doubles.outputs.is_empty() {
        return;
    }
    if function.outputs == 1 && method.result == Some(VALUE) {
        map_results(&mut method.body, &|value| DOUBLES.call("toDouble", [value]));
        method.result = Some(DOUBLE);
    } else if method.result == Some(Type::Generated(class::values_class_name(function.outputs))) {
        let result = Type::Generated(get_class_name(function));
        map_results(&mut method.body, &|values| Expression::New(result.clone(), vec![values]));
        method.result = Some(result);
    }
}

/// The classes for the multiple values of those of `functions` that return a df among them.
pub fn make_result_classes<'f>(functions: impl Iterator<Item = &'f Definition>) -> Vec<Class> {
    let with_doubles = functions.filter(|f| f.outputs > 1 && !f.doubles.outputs.is_empty());
    let by_name: BTreeMap<_, _> = with_doubles.map(|f| (get_class_name(f), f)).collect();
    by_name.into_iter().map(|(name, function)| make_result_class(name, function)).collect()
}

/// Its constructor takes the object that has every value as an `Acl2Value`.
fn make_result_class(name: Identifier, function: &Definition) -> Class {
    let values = Type::Generated(class::values_class_name(function.outputs));
    let values = Variable::new(values, "values");
    let (mut members, mut body) = (Vec::new(), Vec::new());
    for index in 0..function.outputs {
        let field = Identifier::fixed("$").suffixed(index);
        let value = values.get().field(field.clone());
        let (variable, value) = match function.doubles.outputs.contains(&index) {
            true => (Variable(DOUBLE, field), DOUBLES.call("toDouble", [value])),
            false => (Variable(VALUE, field), value),
        };
        body.push(Statement::Assign(variable.get(), value));
        let doc = vec![format!("The value at position {index}.")];
        members.push(Member::Field(Field { doc, modifiers: &[Public], variable, value: None }));
    }
    members.push(Member::Method(class::constructor(&name, vec![values], body)));
    let doc = vec![format!("The {} values of one call.", function.outputs)];
    Class { doc, modifiers: &[Public, Static, Final], name, extends: None, members }
}

fn get_class_name(function: &Definition) -> Identifier {
    let label = |[double, other]: [&'static str; 2]| -> String {
        let choose = |index| if function.doubles.outputs.contains(&index) { double } else { other };
        (0..function.outputs).map(choose).collect()
    };
    let full = label(["_double", "_Acl2Value"]);
    let is_short = full.len() <= class::MAX_CLASS_NAME;
    Identifier::fixed("MV").suffixed(if is_short { full } else { label(["d", "v"]) })
}

/// Applies `convert` to each value that `block` returns.
fn map_results(block: &mut [Statement], convert: &dyn Fn(Expression) -> Expression) {
    for statement in block {
        if let Statement::Return(value) = statement {
            *value = convert(std::mem::replace(value, Expression::Null));
        }
        statement.parts_mut().1.into_iter().for_each(|inner| map_results(inner, convert));
    }
}
