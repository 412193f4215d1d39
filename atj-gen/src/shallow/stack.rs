//! Finds the calls that need care on Java's stack: cycles of tail calls, and deep recursion.
//!
//! The methods of a cycle of tail calls *bounce*. They count the calls that close the cycle, and
//! after [`DIRECT_TAIL_CALLS`] of them return a lambda, which the nearest caller outside it runs.

use aij_core::ir::Kind;
use hashbrown::HashSet;

use super::program::{Program, exits};
use super::rep::Rep;

/// A lambda costs as much as several calls.
pub const DIRECT_TAIL_CALLS: usize = 16;
/// So many frames fit any thread's stack.
const SHALLOW_DEPTH: usize = 200;

/// For each method of a program, how it uses the stack.
pub struct Stack {
    /// Its cycle of tail calls.
    cycle: Vec<Option<usize>>,
    /// Its strongly connected component, which `depth` is indexed by.
    component: Vec<usize>,
    depth: Vec<usize>,
    /// Those of callees come first.
    calls: Vec<Call>,
}

struct Call {
    caller: usize,
    callee: usize,
    is_tail: bool,
}

impl Stack {
    /// Analyses `program`, and gives the methods of each cycle the same results.
    pub fn plan(program: &mut Program) -> Self {
        let count = program.methods.len();
        let mut calls = calls(program);
        let cycle = tail_cycles(count, &calls);
        unify_results(program, &cycle);

        let component = components(count, calls.iter());
        let mut frames = vec![0; count];
        for (&at, cycle) in component.iter().zip(&cycle) {
            frames[at] += if cycle.is_some() { DIRECT_TAIL_CALLS } else { 1 };
        }
        let mut depth = frames.clone();
        calls.sort_by_key(|call| component[call.caller]);
        for call in &calls {
            let (caller, callee) = (component[call.caller], component[call.callee]);
            if caller != callee {
                depth[caller] = depth[caller].max(depth[callee].saturating_add(frames[caller]));
            } else if !call.is_tail {
                depth[caller] = usize::MAX;
            }
        }
        Self { cycle, component, depth, calls }
    }

    /// Whether a method may return a lambda in place of its value.
    pub fn bounces(&self, method: usize) -> bool {
        self.cycle[method].is_some()
    }

    /// Whether a tail call from one method to the other stays within a cycle.
    pub fn is_within_cycle(&self, caller: usize, callee: usize) -> bool {
        self.bounces(caller) && self.cycle[caller] == self.cycle[callee]
    }

    /// Picks out calls so that every recursion has one of them.
    pub fn closes_cycle(&self, caller: usize, callee: usize) -> bool {
        self.component[caller] == self.component[callee] && callee <= caller
    }

    /// Whether a call of a method may need more stack than a thread has.
    pub fn is_deep(&self, method: usize) -> bool {
        self.depth[self.component[method]] > SHALLOW_DEPTH
    }

    /// For each method, whether a call of it can reach one of those that `marks` is true for.
    pub fn reaching(&self, marks: impl Iterator<Item = bool>) -> Vec<bool> {
        let mut reaches = vec![false; self.component.len()];
        for (is_marked, &at) in marks.zip(&self.component) {
            reaches[at] |= is_marked;
        }
        for call in &self.calls {
            reaches[self.component[call.caller]] |= reaches[self.component[call.callee]];
        }
        self.component.iter().map(|&at| reaches[at]).collect()
    }
}

fn calls(program: &Program) -> Vec<Call> {
    let mut calls = Vec::new();
    for (caller, method) in program.methods.iter().enumerate() {
        let exits: HashSet<_> = exits(&method.body).into_iter().map(std::ptr::from_ref).collect();
        method.body.walk(&mut |expr| {
            if let Kind::Call(id, _) = &expr.kind
                && let Some(&callee) = program.workers.get(id)
            {
                let is_tail = exits.contains(&std::ptr::from_ref(expr));
                calls.push(Call { caller, callee, is_tail });
            }
        });
    }
    calls
}

fn tail_cycles(count: usize, calls: &[Call]) -> Vec<Option<usize>> {
    let tail_calls = || calls.iter().filter(|call| call.is_tail);
    let component = components(count, tail_calls());
    let mut is_cycle = vec![false; count];
    for call in tail_calls() {
        is_cycle[component[call.caller]] |= component[call.caller] == component[call.callee];
    }
    component.into_iter().map(|at| is_cycle[at].then_some(at)).collect()
}

/// For each node, the number of its strongly connected component. Callees have the lower ones.
fn components<'c>(count: usize, calls: impl Iterator<Item = &'c Call>) -> Vec<usize> {
    /// Adds the nodes that `node` reaches and that are new, each after those that it reaches.
    fn search(node: usize, next: &[Vec<usize>], seen: &mut [bool], found: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[node], true) {
            next[node].iter().for_each(|&other| search(other, next, seen, found));
            found.push(node);
        }
    }
    let (mut callees, mut callers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &Call { caller, callee, .. } in calls {
        callees[caller].push(callee);
        callers[callee].push(caller);
    }
    // Kosaraju's algorithm.
    let (mut seen, mut order) = (vec![false; count], Vec::new());
    (0..count).for_each(|node| search(node, &callers, &mut seen, &mut order));
    seen.fill(false);
    let mut component = vec![0; count];
    for (number, &node) in order.iter().rev().enumerate() {
        let mut members = Vec::new();
        search(node, &callees, &mut seen, &mut members);
        members.into_iter().for_each(|member| component[member] = number);
    }
    component
}

/// A value passes through a cycle as an `Object`, so all its methods must hold it alike.
fn unify_results(program: &mut Program, cycles: &[Option<usize>]) {
    let mut common: Vec<Option<Vec<Rep>>> = vec![None; cycles.len()];
    for (method, cycle) in program.methods.iter().zip(cycles) {
        let Some(cycle) = *cycle else { continue };
        let shared = common[cycle].get_or_insert_with(|| method.results.clone());
        let differing =
            shared.iter_mut().zip(&method.results).filter(|(shared, own)| *shared != *own);
        differing.for_each(|(shared, _)| *shared = Rep::VALUE);
    }
    for (method, cycle) in program.methods.iter_mut().zip(cycles) {
        if let Some(shared) = cycle.and_then(|cycle| common[cycle].as_ref()) {
            method.results.clone_from(shared);
        }
    }
}
