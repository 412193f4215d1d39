//! The passes over the IR. Each keeps a function's values, output and errors, and its tail calls.

mod alike;
mod hoist;
mod infer;
mod inline;
mod loops;
mod reduce;
mod refine;
mod simplify;
mod sink;
mod speculate;
mod split;
mod threading;

use std::sync::Arc;

use crate::ir::{Function, FunctionId, Module, Range};
use crate::linkage::Linker;
use inline::Unrollable;
pub(crate) use split::split;
use threading::Threading;

/// What a pass may consult.
pub(crate) struct Context<'c> {
    pub(crate) module: &'c mut Module,
    pub(crate) linker: &'c Linker<'c>,
}

impl Context<'_> {
    /// The places of the parameters of `id` that are stobjs.
    fn stobj_places(&self, id: FunctionId) -> Vec<usize> {
        let definition = self.linker.world().get(id.instance.name);
        let inputs = definition.and_then(|each| each.stobjs.as_ref()).map(|each| &each.inputs);
        let places = inputs.into_iter().flatten().enumerate();
        places.filter_map(|(place, stobj)| stobj.map(|_| place)).collect()
    }
}

/// A finished function, with what its callers' passes need.
pub(crate) struct Optimized {
    pub(crate) function: Arc<Function>,
    size: usize,
    calls_itself: bool,
    unrollable: Option<Unrollable>,
    threading: Threading,
}

pub(crate) fn optimize(mut function: Function, context: &mut Context) -> Optimized {
    let f = &mut function;
    dump("lower", f);
    // Inlining looks for constant arguments, which a `let` would hide.
    simplify::run(f);
    // The constants that one round of inlining uncovers can make further calls worth inlining.
    if run("inline", inline::callees, f, context) {
        run("inline", inline::callees, f, context);
    } else {
        tidy(f, context);
    }
    let (threading, changed) = threading::run(f, context);
    run("threading", |_, _| changed, f, context);
    let unrollable = Unrollable::of(f, context);
    let expected = speculate::expected_ranges(f, context);
    run("speculate", speculate::guard_elements, f, context);
    run("loops", |f, context| speculate_and_loop(f, &expected, context), f, context);
    run("hoist", |f, context| hoist::run(f, &threading, context), f, context);
    // After that, so that what is copied is already a loop.
    run("inline-self", inline::itself, f, context);
    run("fuse", reduce::fuse, f, context);

    let function = inline::compact(&function);
    let (size, calls_itself) = (function.body.size(), function.body.calls(function.id));
    Optimized { function: Arc::new(function), size, calls_itself, unrollable, threading }
}

/// Runs a pass, which returns whether it changed anything, and tidies up after it.
fn run(
    name: &str,
    pass: impl FnOnce(&mut Function, &Context) -> bool,
    function: &mut Function,
    context: &Context,
) -> bool {
    let changed = pass(function, context);
    if changed {
        tidy(function, context);
        dump(name, function);
    }
    changed
}

/// The test goes both inside the loop and around it. Inference then drops the inner one wherever
/// one pass through the loop keeps it true.
fn speculate_and_loop(
    function: &mut Function,
    expected: &[(usize, Range)],
    context: &Context,
) -> bool {
    speculate::guard_body(function, expected);
    let looped = loops::run(function, context);
    if looped {
        speculate::guard_body(function, expected);
        // Inference uses the types that its previous run found for the loop's variables.
        infer::run(function, context);
    }
    looped || !expected.is_empty()
}

/// Folds and cleans up. Each of the two passes uncovers work for the other.
fn tidy(function: &mut Function, context: &Context) {
    const MOST_ROUNDS: usize = 4;
    simplify::run(function);
    for _ in 0..MOST_ROUNDS {
        if !infer::run(function, context) {
            break;
        }
        simplify::run(function);
    }
}

fn dump(pass: &str, function: &Function) {
    if function.id.is_dumped() {
        eprintln!("; after {pass}\n{function}");
    }
}
