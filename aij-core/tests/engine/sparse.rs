//! Arrays that are too large to allocate whole.

use aij_core::{Console, Failure, Limits, Symbol, Value};

use crate::isolation::run_isolated;
use crate::source::{Subject, read, scaled};

fn define_functions(kind: i32) -> Subject {
    Subject::new(&format!(
        "(defun make (n x) (:make-array {kind} n x))
         (defun resize (a n x) (:array-resize {kind} a n x))
         (defun size (a) (:array-length {kind} a))
         (defun get (a i) (:array-get {kind} a i))
         (defun put (a i x) (return-last 'progn (:array-set {kind} a i x) a))
         (defun around (a i) (mv (get a (binary-+ i -1)) (get a i) (get a (binary-+ i 1))))
         (defun probe (n initial i x) (around (put (make n initial) i x) i))
         (defun constant-indices (initial)
           (let ((a (make 4294967296 initial)))
             (mv (get a 65535) (get a 65536) (get a 4000000000) (get (put a 70000 1) 70000))))
         (defun scatter (a n)
           (if (zp n) a (scatter (put a (binary-* n 100003) 1) (binary-+ n -1))))
         (defun scatter-lists (a n)
           (if (zp n) a (scatter-lists (put a (binary-* n 1009) (cons (ash n 70) (upto 20))) (binary-+ n -1))))
         (defun sum-lists (a n sum)
           (if (zp n) sum
             (let ((x (get a (binary-* n 1009))))
               (sum-lists a (binary-+ n -1) (binary-+ sum (binary-+ (ash (car x) -70) (len x)))))))
         (defun make-lists (n) (scatter-lists (make 4294967296 (upto 2)) n))
         (defun scatter-new (n) (size (scatter (make 4294967296 0) n)))
         (defun scatter-many (times n)
           (if (zp times) 'done (return-last 'progn (scatter-new n) (scatter-many (binary-+ times -1) n))))"
    ))
}

/// Calls `name` on `array` and the values in the list `arguments`.
fn call(subject: &Subject, name: &str, array: &Value, arguments: &str) -> Result<Value, Failure> {
    let arguments: Vec<_> = Value::cons(array.clone(), read(arguments)).iter().cloned().collect();
    let function = subject.program.function(Symbol::acl2(name)).unwrap();
    function.call(&arguments, &mut Console).map_err(|error| error.failure().clone())
}

#[test]
fn each_kind_has_its_initial_element_wherever_it_is_not_written() {
    for (kind, initial, written) in [
        (0, "(A . \"b\")", "1/2"),
        (1, "1", "0"),
        (8, "255", "7"),
        (16, "65535", "7"),
        (32, "4294967295", "7"),
        (64, "18446744073709551615", "7"),
        (-32, "-2", "7"),
        (-64, "-9223372036854775808", "7"),
    ] {
        let subject = define_functions(kind);
        for index in [1_u64, 65535, 65536, 1 << 31, (1 << 32) - 1, 1 << 32, 5_000_000_001] {
            let expected = format!("({initial} {written} {initial})");
            subject.check(&format!("(probe 5000000003 {initial} {index} {written})"), &expected);
            subject.check(&format!("(probe 5000000003 0 {index} 1)"), "(0 1 0)");
        }
        let expected = format!("({initial} {initial} {initial} 1)");
        subject.check(&format!("(constant-indices {initial})"), &expected);
        for index in ["-1", "4294967296", "NIL"] {
            let expected = format!("{index} is not an index into an array of length 4294967296");
            subject.check(&format!("(probe 4294967296 0 {index} 1)"), &expected);
        }
    }
    let expected = "256 does not have the type of its stobj field";
    define_functions(8).check("(probe 4294967296 256 1 1)", expected);
}

#[test]
fn resizing_keeps_the_elements_that_fit() {
    for kind in [0, 8, -64] {
        let subject = define_functions(kind);
        let call = |name, array: &Value, arguments| call(&subject, name, array, arguments).unwrap();
        let small = call("PUT", &subject.run("(make 100000 3)").unwrap(), "(99999 4)");
        let large = call("PUT", &call("RESIZE", &small, "(4294967296 5)"), "(4000000000 6)");
        assert_eq!(call("AROUND", &large, "(99999)"), read("(3 4 5)"));
        let larger = call("RESIZE", &large, "(8589934592 5)");
        assert_eq!(call("AROUND", &larger, "(4000000000)"), read("(5 6 5)"));
        assert_eq!(call("SIZE", &larger, "()"), read("8589934592"));
        let regrown = call("RESIZE", &call("RESIZE", &larger, "(4000000000 5)"), "(4294967296 5)");
        assert_eq!(call("AROUND", &regrown, "(4000000000)"), read("(5 5 5)"));
        let shrunk = call("RESIZE", &regrown, "(200000 5)");
        assert_eq!(call("AROUND", &shrunk, "(99999)"), read("(3 4 5)"));
        assert_eq!(call("GET", &shrunk, "(199999)"), read("5"));
    }
}

#[test]
fn values_survive_collections_and_the_end_of_a_call() {
    let subject = define_functions(0);
    let count = scaled(3_000_000) / 100;
    let sum_lists = |array, count: usize| {
        let sum = call(&subject, "SUM-LISTS", array, &format!("({count} 0)"));
        assert_eq!(sum, Ok(Value::from(count * (count + 1) / 2 + 21 * count)));
    };
    let array = subject.run(&format!("(make-lists {count})")).unwrap();
    sum_lists(&array, count);
    call(&subject, "SCATTER-LISTS", &array, &format!("({})", 2 * count)).unwrap();
    sum_lists(&array, 2 * count);
    assert_eq!(call(&subject, "AROUND", &array, "(100000)"), Ok(read("((2 1) (2 1) (2 1))")));
}

#[test]
fn the_heap_limit_counts_the_pages_that_a_call_commits() {
    run_isolated(|| {
        const LIMIT: usize = 8 << 20;
        Limits { heap: LIMIT, ..Limits::current() }.install();
        let subject = define_functions(8);
        let run = |form| subject.run(form).map_err(|error| error.failure().clone());
        assert_eq!(run("(scatter-new 1000)"), Ok(read("4294967296")));
        assert_eq!(run("(scatter-new 4000)"), Err(Failure::HeapExhausted(LIMIT)));
        assert_eq!(run("(scatter-many 40 500)"), Ok(read("DONE")));

        let array = run("(make 4294967296 9)").unwrap();
        assert_eq!(call(&subject, "SCATTER", &array, "(4000)"), Err(Failure::HeapExhausted(LIMIT)));
        // The pages of earlier calls belong to the argument, and do not count.
        assert_eq!(call(&subject, "SCATTER", &array, "(1000)").as_ref(), Ok(&array));
        assert_eq!(call(&subject, "AROUND", &array, "(400012000)"), Ok(read("(9 1 9)")));

        let subject = define_functions(0);
        let array = subject.run("(make 4294967296 nil)").unwrap();
        let outcome = call(&subject, "SCATTER-LISTS", &array, "(4000)");
        assert_eq!(outcome, Err(Failure::HeapExhausted(LIMIT)));
    });
}
