//! Java's rules of reachability, by which a statement that can never run is an error.

use crate::java::names::Identifier;
use crate::java::tree::{Expression, Statement};

/// Drops whatever follows a statement that cannot complete.
pub fn drop_unreachable(block: &mut Vec<Statement>) {
    for statement in block.iter_mut() {
        statement.parts_mut().1.into_iter().for_each(drop_unreachable);
    }
    if let Some(last) = block.iter().position(|statement| !can_complete(statement, None)) {
        block.truncate(last + 1);
    }
}

/// Whether control can reach the end of `block`.
pub fn completes(block: &[Statement]) -> bool {
    block.iter().all(|statement| can_complete(statement, None))
}

fn can_complete(statement: &Statement, label: Option<&Identifier>) -> bool {
    match statement {
        Statement::Return(_)
        | Statement::Throw(_)
        | Statement::Break(_)
        | Statement::Continue(_) => false,
        Statement::If(arms, otherwise) => {
            completes(otherwise) || arms.iter().any(|(_, then)| completes(then))
        }
        Statement::Switch(_, cases) => {
            cases.iter().any(|case| matches!(case.body.last(), Some(Statement::Break(None))))
        }
        Statement::Labeled(label, repeat) => can_complete(repeat, Some(label)),
        Statement::While(Expression::Boolean(true), body) => breaks(body, label, true),
        _ => true,
    }
}

/// Whether `block` leaves the loop with this label, which may be the innermost around it.
fn breaks(block: &[Statement], label: Option<&Identifier>, is_innermost: bool) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break(None) => is_innermost,
        Statement::Break(target) => target.as_ref() == label,
        Statement::If(arms, otherwise) => {
            let mut blocks = arms.iter().map(|(_, then)| then).chain([otherwise]);
            blocks.any(|block| breaks(block, label, is_innermost))
        }
        Statement::Labeled(_, repeat) => breaks(std::slice::from_ref(repeat), label, false),
        Statement::Switch(_, cases) => cases.iter().any(|case| breaks(&case.body, label, false)),
        Statement::While(_, body) => breaks(body, label, false),
        _ => false,
    })
}

/// Drops each `continue` that ends the body of a loop.
pub fn drop_final_continues(body: &mut Vec<Statement>) {
    match body.last_mut() {
        Some(Statement::Continue(None)) => _ = body.pop(),
        Some(choice @ Statement::If(..)) => {
            choice.parts_mut().1.into_iter().for_each(drop_final_continues)
        }
        _ => {}
    }
}
