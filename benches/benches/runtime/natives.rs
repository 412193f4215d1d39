//! One call of a native, with its result allocated and freed.

use std::hint::black_box;
use std::time::Instant;

use aij_core::{Console, Effect, Heap, Native, Program, Value};
use criterion::Criterion;

use crate::read;

/// Calls for each heap: about as many as compiled code makes between collections.
const BATCH: u64 = 1024;
const BATCH_OF_LARGE: u64 = 16;

/// Each row is a case's name, and a call whose arguments are constants or calls. JMH has the same.
const CASES: &str = include_str!("../../primitives.tsv");

pub fn run(criterion: &mut Criterion) {
    let operands = crate::program("primitives.lisp");
    let mut left_out: Vec<_> = Native::ALL.iter().filter(|&&native| needs_case(native)).collect();
    for (name, form) in CASES.lines().filter_map(|row| row.split_once('\t')) {
        let form = read(form);
        let native = form.car().as_symbol().and_then(Native::named).expect("a native is called");
        left_out.retain(|&&other| other != native);
        let arguments = arguments_of(&form, &operands);
        let arguments: Vec<_> = arguments.iter().map(Value::as_ref).collect();
        let batch = if name.contains("large") { BATCH_OF_LARGE } else { BATCH };
        criterion.bench_function(name, |bencher| {
            bencher.iter_custom(|calls| {
                let start = Instant::now();
                for done in (0..calls).step_by(batch as usize) {
                    let work = |heap: &Heap| {
                        for _ in done..calls.min(done + batch) {
                            black_box(native.call(heap, black_box(&arguments))?);
                        }
                        Ok(())
                    };
                    Heap::scoped(work).expect("the call succeeds");
                }
                start.elapsed()
            });
        });
    }
    assert!(left_out.is_empty(), "primitives.tsv has no case for {left_out:?}");
}

/// Whether `native` is a function of ACL2's that is called for its value.
fn needs_case(native: Native) -> bool {
    !native.symbol().is_keyword()
        && native.effect() != Effect::Prints
        && native != Native::HardError
}

fn arguments_of(call: &Value, operands: &Program) -> Vec<Value> {
    let evaluate = |argument: &Value| match argument.as_cons().and(argument.car().as_symbol()) {
        Some(name) => operands
            .function(name)
            .and_then(|function| function.call(&arguments_of(argument, operands), &mut Console))
            .expect("the call succeeds"),
        None => argument.clone(),
    };
    call.cdr().iter().map(evaluate).collect()
}
