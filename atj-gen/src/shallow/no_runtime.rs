//! Finds what cannot be written under `:no-aij-types`, by looking at the Java that it would be.

use aij_core::Symbol;

use super::program::{Program, Role};
use super::rep::Rep;
use super::stack::Stack;
use crate::java::class::AIJ;
use crate::java::options::is_constants_class;
use crate::java::tree::{self, Expression, Statement, Type};

/// The functions whose entries can reach a use of the runtime. `java` has each method of `program`.
pub fn in_need(
    program: &Program,
    stack: &Stack,
    java: &mut [(Symbol, tree::Method)],
) -> Vec<Symbol> {
    let uses = program.methods.iter().zip(java).map(|(method, (_, java))| {
        let reps = method.params.iter().map(|&param| method.locals.rep(param));
        reps.chain(method.results.iter().copied()).any(|rep| matches!(rep, Rep::Object(_)))
            || java.body.iter_mut().any(uses_runtime)
    });
    let methods = program.methods.iter().zip(stack.reaching(uses));
    let entries =
        methods.filter(|(method, in_need)| *in_need && matches!(method.role, Role::Entry { .. }));
    let mut functions: Vec<_> = entries.map(|(method, _)| method.function).collect();
    functions.dedup();
    functions
}

/// Every ACL2 value comes from a parameter, a constant or a method of the runtime.
fn uses_runtime(statement: &mut Statement) -> bool {
    let mut found = false;
    statement.walk(&mut |expression| {
        found |= match expression {
            Expression::Class(Type::Imported(package, _)) => *package == AIJ,
            Expression::Class(Type::Generated(name)) => is_constants_class(name.as_str()),
            _ => false,
        };
    });
    found
}
