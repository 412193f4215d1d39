//! Turns the exporter's replies into packages, definitions and macros.

use aij_core::{Body, Class, Definition, Doubles, Macro, Package, Stobjs, Symbol, Term, Value};

use super::models::{Badges, Exported, Form, Primitive};
use crate::diagnostic::Diagnostic;

/// The note on each error about a reply that has an unexpected shape.
pub const SUPPORTED_RELEASES: &str = "atj supports ACL2 8.5, 8.6 and 8.7";

/// Defines the packages of a list of `(name import-package import-name ...)`.
pub fn packages(reply: &Value) -> Result<Vec<Package>, Diagnostic> {
    let define = |entry: &Value| {
        let strings: Vec<_> = entry.cdr().iter().collect();
        let imports = strings.as_chunks().0.iter().map(|[package, name]| {
            let package = Package::find(string(package)?).ok_or_else(|| malformed(package))?;
            Ok(package.intern(string(name)?))
        });
        let imports = imports.collect::<Result<Vec<_>, Diagnostic>>()?;
        // The built-in front end may have defined the package as another release does.
        Package::redefine(string(entry.car())?, &imports)
            .map_err(|error| Diagnostic::new(error.to_string()).note(SUPPORTED_RELEASES))
    };
    reply.iter().map(define).collect()
}

/// A function from `(name formals guard class stobjs-in stobjs-out risk memo body-kind body)`.
pub fn definition(entry: &Value) -> Result<Exported, Diagnostic> {
    let [name, formals, guard, class, inputs, outputs, risk, memo, kind, body] = fields(entry)?;
    let name = symbol(name)?;
    let class = match symbol(class)?.name() {
        b"COMMON-LISP-COMPLIANT" => Class::Verified,
        b"IDEAL" => Class::Unverified,
        b"EQUATION" => Class::Equation,
        b"PROGRAM" => Class::Program,
        _ => return Err(malformed(class)),
    };
    let mut primitive = None;
    let body = match symbol(kind)?.name() {
        b"STOBJ" => {
            primitive = Some(Primitive::new(body).ok_or_else(|| malformed(body))?);
            Body::Native
        }
        b"TERM" => Body::Term(term(body, name)?),
        b"NATIVE" => Body::Native,
        b"ATTACHED" => Body::Attached(symbol(body)?),
        b"UNAVAILABLE" => Body::Unavailable(String::from_utf8_lossy(string(body)?).into()),
        _ => return Err(malformed(kind)),
    };
    let formals = symbols(formals)?;
    let doubles = Doubles { inputs: find_doubles(inputs), outputs: find_doubles(outputs) };
    let mut stobjs = Stobjs { inputs: stobj_names(inputs)?, outputs: stobj_names(outputs)? };
    stobjs.inputs.resize(formals.len(), None);
    let outputs = stobjs.outputs.len();
    let has_stobjs = stobjs.inputs.iter().chain(&stobjs.outputs).any(Option::is_some);
    let (guard, stobjs) = (term(guard, name)?, has_stobjs.then_some(stobjs));
    let definition = Definition { name, formals, guard, class, outputs, body, stobjs, doubles };
    let memo_condition = (!memo.is_nil()).then(|| term(memo, name)).transpose()?;
    Ok(Exported { definition, primitive, memo_condition, has_invariant_risk: !risk.is_nil() })
}

/// A form from `(term ((stobj . creator) ...) stobjs-out)`.
pub fn form(reply: &Value) -> Result<Form, Diagnostic> {
    let [term, inputs, outputs] = fields(reply)?;
    let term = Term::new(term.clone()).map_err(|error| Diagnostic::new(error.to_string()))?;
    let inputs = inputs.iter().map(|pair| Ok((symbol(pair.car())?, symbol(pair.cdr())?)));
    let inputs = inputs.collect::<Result<_, Diagnostic>>()?;
    Ok(Form { term, inputs, outputs: stobj_names(outputs)?, doubles: find_doubles(outputs) })
}

pub fn badges(reply: &Value) -> Result<Badges, Diagnostic> {
    Badges::new(reply).ok_or_else(|| malformed(reply))
}

fn stobj_names(list: &Value) -> Result<Vec<Option<Symbol>>, Diagnostic> {
    let is_stobj = |&name: &Symbol| name != Symbol::NIL && name != Symbol::keyword("DF");
    Ok(symbols(list)?.into_iter().map(|name| Some(name).filter(is_stobj)).collect())
}

/// The indices of `:df` in one side of a signature.
fn find_doubles(signature: &Value) -> Vec<usize> {
    let is_double = |(_, kind): &(usize, &Value)| kind.as_symbol() == Some(Symbol::keyword("DF"));
    signature.iter().enumerate().filter(is_double).map(|(index, _)| index).collect()
}

/// A macro from `(name lambda-list guard body)`.
pub fn macro_definition(entry: &Value) -> Result<Macro, Diagnostic> {
    let [name, lambda_list, guard, body] = fields(entry)?;
    let (name, lambda_list) = (symbol(name)?, lambda_list.clone());
    Ok(Macro { name, lambda_list, guard: term(guard, name)?, body: term(body, name)? })
}

/// A constant from `(name value)`.
pub fn constant(entry: &Value) -> Result<(Symbol, Value), Diagnostic> {
    let [name, value] = fields(entry)?;
    Ok((symbol(name)?, value.clone()))
}

pub fn symbols(list: &Value) -> Result<Vec<Symbol>, Diagnostic> {
    list.iter().map(symbol).collect()
}

fn symbol(value: &Value) -> Result<Symbol, Diagnostic> {
    value.as_symbol().ok_or_else(|| malformed(value))
}

fn string(value: &Value) -> Result<&[u8], Diagnostic> {
    value.as_string().ok_or_else(|| malformed(value))
}

fn term(value: &Value, owner: Symbol) -> Result<Term, Diagnostic> {
    Term::new(value.clone()).map_err(|error| Diagnostic::new(format!("in `{owner}`, {error}")))
}

fn fields<const N: usize>(entry: &Value) -> Result<[&Value; N], Diagnostic> {
    entry.iter().collect::<Vec<_>>().try_into().map_err(|_| malformed(entry))
}

pub fn malformed(part: &Value) -> Diagnostic {
    Diagnostic::new(format!("the exporter's reply has an unexpected part: {}", part.abbreviated()))
        .note(SUPPORTED_RELEASES)
}
