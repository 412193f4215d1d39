//! Shallow Java against ACL2 on the built-ins.

use std::collections::HashMap;

use aij_core::Guards;

use super::{Batch, is_second_run};
use crate::grid::{Grid, Operands, Outcome};

fn check_grid(guards: Guards, operands: Operands) {
    let Some(grid) = Grid::get().filter(|_| !is_second_run()) else { return };
    let suite = grid.suite(guards, operands);
    let mut probes: Vec<_> = suite.calls().map(|(name, _)| name).collect();
    probes.dedup();
    let mut batch = Batch::new();
    batch.add_class(&suite.world, &probes, guards);
    suite.calls().for_each(|(name, arguments)| batch.add_call(name, arguments));
    let found: HashMap<_, _> = suite.calls().zip(batch.outcomes()).collect();
    suite.check(|name, arguments| match &found[&(name, arguments)].1 {
        Ok(value) => Outcome::Value(value.clone()),
        Err(class) if class == "Acl2GuardViolationException" => Outcome::GuardViolation,
        // The guard of `search` explains itself with a hard error.
        Err(class) if class == "Acl2HardError" && arguments.len() >= 9 => Outcome::GuardViolation,
        Err(_) => Outcome::Error,
    });
}

#[test]
fn built_ins_give_the_logical_values() {
    check_grid(Guards::Ignore, Operands::Passed);
}

#[test]
fn built_ins_check_their_guards() {
    check_grid(Guards::Check, Operands::Passed);
}

#[test]
fn built_ins_give_the_logical_values_on_a_constant() {
    check_grid(Guards::Ignore, Operands::OneConstant);
}
