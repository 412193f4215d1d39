//! Reads the table in which the community books' macros record declared types.

use aij_core::{Package, Symbol, Value};

use super::{Declarations, DeclaredType, Output, Signature, list_model_names};
use crate::diagnostic::Diagnostic;

impl Declarations {
    /// The built-in types, and those of `table`: the list of the Java models, then
    /// `(name formals main-type other-types)` for each function. `NIL` declares nothing.
    pub fn from_table(table: &Value) -> Result<Self, Diagnostic> {
        let mut declarations = Self { java_models: read_models(table.car()), ..Self::built_in() };
        for entry in table.cdr().iter() {
            let (function, signatures) = function_types(entry).ok_or_else(|| {
                Diagnostic::new(format!("the declared type of `{}` cannot be read", entry.car()))
                    .note("atj knows the community books of ACL2 8.5")
            })?;
            declarations.types.insert(function, signatures);
        }
        Ok(declarations)
    }
}

/// A saved world may have `T` for the list, which stands for every name that a model has.
fn read_models(models: &Value) -> Vec<Symbol> {
    match Package::find(b"JAVA").filter(|_| *models == Value::T) {
        Some(java) => list_model_names().map(|name| java.intern(name.as_bytes())).collect(),
        None => models.iter().filter_map(Value::as_symbol).collect(),
    }
}

fn function_types(entry: &Value) -> Option<(Symbol, Vec<Signature>)> {
    let [name, formals, main, others] = fields(entry)?;
    let signatures = [main].into_iter().chain(others.iter()).map(|ty| signature(ty, formals));
    Some((name.as_symbol()?, signatures.collect::<Option<_>>()?))
}

/// From `(inputs outputs arrays)`. For each output, `arrays` has the formal that it updates, or NIL.
fn signature(function_type: &Value, formals: &Value) -> Option<Signature> {
    let [inputs, outputs, arrays] = fields(function_type)?;
    let output = |(ty, array): (&Value, &Value)| {
        let updates = formals.iter().position(|formal| formal == array);
        Some(Output { ty: declared_type(ty)?, updates })
    };
    Some(Signature {
        inputs: inputs.iter().map(declared_type).collect::<Option<_>>()?,
        outputs: outputs.iter().zip(arrays.iter()).map(output).collect::<Option<_>>()?,
    })
}

/// From `(:acl2 (:integer))`, `(:jprim (:int))` or `(:jprimarr (:int))`.
fn declared_type(ty: &Value) -> Option<DeclaredType> {
    let [family, member] = fields(ty)?;
    let member = str::from_utf8(member.car().as_symbol()?.name()).ok()?;
    DeclaredType::from_keyword(Symbol::keyword(&match family.as_symbol()?.name() {
        b"ACL2" => format!("A{member}"),
        b"JPRIM" => format!("J{member}"),
        b"JPRIMARR" => format!("J{member}[]"),
        _ => return None,
    }))
}

fn fields<const N: usize>(list: &Value) -> Option<[&Value; N]> {
    list.iter().collect::<Vec<_>>().try_into().ok()
}
