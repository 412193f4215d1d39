//! Makes each workload of `book.lisp` fail at many points, and checks its invariant after each.

use aij_core::{Definition, EvalError, Failure, Guards, Interpreter, Symbol, Value, World, reader};
use atj_gen::acl2::prompt;
use atj_gen::book::Book;
use atj_gen::library;

use super::{export_book, generate_classes};

/// The index of `PROTECTED-EXPORT` in `*workloads*`. No earlier workload may end in a refusal.
const FIRST_REFUSABLE: usize = 8;
const WORKLOAD_COUNT: usize = 15;
/// Ends a check that probes a corrupt table for ever.
const MAX_CHECK_STEPS: u64 = 10_000_000;

/// A world in which each of `forms` is a function of the table of stobjs, named by its text.
fn define_forms(book: &mut Book, forms: &[String]) -> World {
    let read = |form: &String| reader::read_one(form, aij_core::Package::ACL2).unwrap();
    let values: Vec<_> = forms.iter().map(read).collect();
    let terms = book.translate_with_stobjs(&values.iter().collect::<Vec<_>>());
    let terms: Vec<_> =
        terms.into_iter().map(Result::unwrap).chain([prompt::no_stobjs()]).collect();
    let callees: Vec<_> =
        terms.iter().flat_map(|term| term.calls()).map(|(name, _)| name).collect();
    let mut world = book.world_for(&callees).unwrap();
    for (text, term) in forms.iter().map(String::as_str).chain(["no stobjs"]).zip(terms) {
        let function = Definition::top_level(Symbol::keyword(text), term);
        world.define(Definition { formals: vec![prompt::stobjs_variable()], ..function }).unwrap();
    }
    library::complete(world)
}

#[test]
fn the_interpreter_can_stop_at_any_point() {
    // The stress is for the collector, which the interpreter does not use.
    let is_stressed = std::env::var_os("AIJ_GC_STRESS").is_some();
    let Some(scratch) = (!is_stressed).then(export_book).flatten() else { return };
    let mut book = Book::load(&scratch.path("book.world"), std::rc::Rc::new(())).unwrap();
    let mut failure_count = 0;
    for workload in 0..WORKLOAD_COUNT {
        let forms = [
            "(prepare store spare)".into(),
            format!(
                "(run-workload {workload} {} 0 store spare bank)",
                if workload < 2 { 1 } else { 3 }
            ),
            format!("(check-workload {workload} store spare bank)"),
        ];
        let world = define_forms(&mut book, &forms);
        let [prepare, run, check] = forms.map(Symbol::keyword);
        let call = |form, stobjs: &Value, step_limit| -> Result<Vec<u8>, EvalError> {
            let interpreter = Interpreter::new(&world, Guards::Check).with_step_limit(step_limit);
            let mut printed = Vec::new();
            interpreter.call(form, std::slice::from_ref(stobjs), &mut printed).map(|_| printed)
        };
        let create_stobjs = || {
            let interpreter = Interpreter::new(&world, Guards::Check);
            let stobjs = interpreter.call(Symbol::keyword("no stobjs"), &[Value::NIL], &mut vec![]);
            let stobjs = stobjs.unwrap();
            call(prepare, &stobjs, u64::MAX).unwrap();
            stobjs
        };

        let (mut stobjs, mut refusal_count) = (create_stobjs(), 0);
        for step_limit in std::iter::successors(Some(1), |limit| Some(limit + 7 + limit / 40)) {
            let Err(error) = call(run, &stobjs, step_limit) else { break };
            assert_eq!(*error.failure(), Failure::StepsExhausted(step_limit));
            failure_count += 1;
            let context = format!("workload {workload}, stopped after {step_limit} steps");
            match call(check, &stobjs, MAX_CHECK_STEPS) {
                Ok(printed) => assert!(!printed.starts_with(b"(NIL"), "{context}: inconsistent"),
                Err(error) => {
                    let is_refusal = error.to_string().contains("is invalid");
                    assert!(is_refusal && workload >= FIRST_REFUSABLE, "{context}: {error}");
                    assert_eq!(call(check, &stobjs, MAX_CHECK_STEPS), Err(error), "{context}");
                    (stobjs, refusal_count) = (create_stobjs(), refusal_count + 1);
                }
            }
        }
        assert_eq!(refusal_count > 0, workload >= FIRST_REFUSABLE, "workload {workload}");
    }
    assert!(failure_count > 1000, "only {failure_count} calls have failed");
}

/// Deep code is interrupted, and runs out of heap. Shallow code is made to throw at each poll,
/// allocation and store in turn.
#[test]
fn calls_from_java_can_fail_at_any_point() {
    let Some(scratch) = export_book() else { return };
    let files = generate_classes(&scratch, &["Workloads.java", "Faults.java"]);
    let mut code = String::from_utf8(scratch.read("shallow/Code.java")).unwrap();
    for method in ["LispCall.poll(", "Lisp.cons(", "LispArray.make(", "LispArray.resize("]
        .into_iter()
        .chain(["LispArray.annotate(", "LispArray.set"])
    {
        assert!(code.contains(method), "the generated code does not call {method}");
        code = code.replace(method, &format!("Faults.{}", method.split_once('.').unwrap().1));
    }
    scratch.write("shallow/Code.java", code);
    let statements = "shallow.Workloads.injectFaults();
                      deep.Workloads.interruptCalls();
                      deep.Workloads.exhaustHeap();";
    scratch.java(&files.iter().map(String::as_str).collect::<Vec<_>>(), statements).prints("");
}
