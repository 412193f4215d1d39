//! The collector and the compiler.

use aij_core::{Console, Guards, Program, Symbol};
use criterion::{BatchSize, Criterion, Throughput};

/// How many objects each function of `collector.lisp` makes.
const OBJECTS: i32 = 2_000_000;

pub fn run(criterion: &mut Criterion) {
    collect(criterion);
    compile(criterion);
}

fn collect(criterion: &mut Criterion) {
    let program = crate::program("benches/runtime/collector.lisp");
    let mut group = criterion.benchmark_group("collect");
    group.throughput(Throughput::Elements(OBJECTS as u64)).sample_size(10);
    for name in ["short-lived", "long-lived", "deep-stack", "bignums"] {
        let function = program.function(Symbol::acl2(name.to_uppercase())).expect("it is defined");
        let call = || function.call(&[OBJECTS.into()], &mut Console).expect("the call succeeds");
        group.bench_function(name, |bencher| {
            assert_eq!(call(), OBJECTS.into());
            bencher.iter(call);
        });
    }
    group.finish();
}

/// From terms to machine code, for all that a workload could ever run.
fn compile(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("compile");
    group.sample_size(10);
    for name in ["fib", "sat", "scheme"] {
        let world = crate::world(&format!("workloads/{name}.lisp"));
        let compile = |program: Program| {
            assert!(program.compile(&[Symbol::acl2("BENCH")]).is_empty());
            program
        };
        group.bench_function(name, |bencher| {
            let fresh = || Program::new(world.clone(), Guards::Check);
            bencher.iter_batched(fresh, compile, BatchSize::PerIteration);
        });
    }
    group.finish();
}
