//! A cached search of the call graph.

use std::cell::RefCell;

use hashbrown::{HashMap, HashSet};

use crate::{Body, Definition, Symbol, Term, World};

/// Tells which functions can reach a definition that satisfies a predicate.
pub(super) struct Reachability {
    predicate: fn(&Definition) -> bool,
    results: RefCell<HashMap<Symbol, bool>>,
}

impl Reachability {
    pub(super) fn new(predicate: fn(&Definition) -> bool) -> Self {
        Self { predicate, results: RefCell::default() }
    }

    /// Whether `name`, or a function that it can call, satisfies the predicate. Every call must
    /// pass the same `world`.
    pub(super) fn test(&self, world: &World, name: Symbol) -> bool {
        let mut results = self.results.borrow_mut();
        let mut seen = HashSet::<Symbol>::from([name]);
        let mut pending = vec![name];
        while let Some(function) = pending.pop() {
            let Some(definition) = world.get(function) else { continue };
            let cached = results.get(&function).copied();
            if cached.unwrap_or_else(|| (self.predicate)(definition)) {
                results.insert(name, true);
                return true;
            } else if cached.is_none() {
                let calls = definition.term().into_iter().flat_map(Term::calls);
                let attachment = match definition.body {
                    Body::Attached(attachment) => Some(attachment),
                    _ => None,
                };
                let callees = calls.map(|(callee, _)| callee).chain(attachment);
                pending.extend(callees.filter(|&callee| seen.insert(callee)));
            }
        }
        results.extend(seen.into_iter().map(|function| (function, false)));
        false
    }
}
