//! Calls: guards, tail calls, depth, errors, interruption and threads.

use aij_core::{Console, Definition, Failure, Guards, Host, Limits, Symbol, Term, Value};

use crate::source::{Subject, read, scaled};

const BRANCHES: &str = "
    (defun which (n) (return-last 'mbe1-raw 'exec 'logic) :guard (natp n))
    (defun verified (n) (which n))
    (defun unverified (n) (cons (return-last 'mbe1-raw 'exec 'logic) (which n)) :class unverified)
    (defun in-program-mode (n) (cons (return-last 'mbe1-raw 'exec 'logic) (which n)) :class program)
    (defun by-ec-call (n) (return-last 'ec-call1-raw nil (which n)))";

#[test]
fn the_branch_of_mbe_follows_what_is_known_of_the_guard() {
    let subject = Subject::new(BRANCHES);
    subject.check("(which 1)", "EXEC");
    subject.check("(which -1)", "the call (WHICH -1) violates the guard (NATP N)");
    subject.check("(verified 1)", "EXEC");
    subject.check("(unverified 1)", "(LOGIC . EXEC)");
    subject.check("(unverified -1)", "the call (WHICH -1) violates the guard (NATP N)");
    subject.check("(in-program-mode 1)", "(EXEC . EXEC)");
    subject.check("(by-ec-call 1)", "EXEC");
    subject.check("(by-ec-call -1)", "the call (WHICH -1) violates the guard (NATP N)");
    Subject::with_guards(BRANCHES, Guards::Assume).check("(which -1)", "EXEC");
    Subject::with_guards(BRANCHES, Guards::Ignore).check("(which 1)", "LOGIC");
}

#[test]
fn tail_calls_take_no_stack() {
    // With a frame for each, these calls would need more than the stack's 1 GiB.
    let subject = Subject::new(
        "(defun ping (n big a b c d e f g h)
           (if (zp n) (binary-+ a h)
             (if (equal n 7) (cons n (ping 0 big a b c d e f g h)) (pong (binary-+ n -1) (binary-+ big 0) h))))
         (defun pong (n big h)
           (if (equal n big) (cons (pong 0 1 h) (cons (pong 1 2 h) (cons (pong 2 3 h) (pong 3 4 h))))
             (ping n big 1 2 3 4 5 6 7 h)))",
    );
    assert_eq!(subject.run("(ping 80000000 -1 1 2 3 4 5 6 7 8)").unwrap(), read("(7 . 9)"));
    let count = scaled(20_000_000);
    let with_bignum = format!("(ping {count} 100000000000000000000 1 2 3 4 5 6 7 8)");
    assert_eq!(subject.run(&with_bignum).unwrap(), read("(7 . 9)"));
}

#[test]
fn five_million_frames_fit() {
    let subject = Subject::new(
        "(defun total (l) (if (consp l) (binary-+ (total (cdr l)) (car l)) 0) :class program)
         (defun reversed-pairs (l) (if (consp l) (let ((rest (reversed-pairs (cdr l)))) (cons (cons l (car rest)) nil)) nil))
         (defun deep (n) (let ((l (upto n))) (cons (total l) (len (car (reversed-pairs l))))))",
    );
    let n = scaled(5_000_000);
    assert_eq!(
        subject.run(&format!("(deep {n})")).unwrap(),
        read(&format!("({} . {n})", n * (n + 1) / 2))
    );
}

#[test]
fn endless_recursion_is_an_error_and_the_next_call_works() {
    let subject = Subject::new(
        "(defun sink (n) (if (equal n 0) 0 (binary-+ (sink (binary-+ n -1)) 3)) :class program)",
    );
    let error = subject.run("(sink -1)").unwrap_err();
    let limit = Limits::current().stack >> 20;
    assert_eq!(error.to_string(), format!("the stack limit of {limit} MiB is exhausted, in SINK"));
    subject.check("(sink 10)", "30");
}

#[test]
fn more_values_than_registers_come_back_as_a_list() {
    for count in 2..=10 {
        let values: Vec<String> = (0..count).map(|index| format!("(cons x {index})")).collect();
        let names: Vec<String> = (0..count).map(|index| format!("v{index}")).collect();
        let subject = Subject::new(&format!(
            "(defun many (x) (if (consp x) (mv-let ({names}) (many (cdr x)) (mv {} v0)) (mv {})) :outputs {count})",
            names[1..].join(" "),
            values.join(" "),
            names = names.join(" "),
        ));
        let rotated = (1..count).chain([0]).map(|index| format!("(5 . {index})"));
        assert_eq!(
            subject.run("(many (1 . 5))").unwrap(),
            read(&format!("({})", rotated.collect::<String>()))
        );
    }
}

#[test]
fn a_tight_loop_can_be_interrupted() {
    struct Impatient(u32);
    impl Host for Impatient {
        fn interrupted(&mut self) -> bool {
            self.0 += 1;
            self.0 == 3
        }
    }
    let subject = Subject::new("(defun spin (x) (spin x))");
    let spin = subject.program.function(Symbol::acl2("SPIN")).unwrap();
    for _ in 0..2 {
        let error = spin.call(&[Value::NIL], &mut Impatient(0)).unwrap_err();
        assert_eq!((error.failure(), error.function()), (&Failure::Interrupted, Some(spin.name())));
    }
}

#[test]
fn a_host_may_call_back_in_or_panic() {
    struct Reentrant<'s>(&'s Subject, Vec<Value>);
    impl Host for Reentrant<'_> {
        fn print(&mut self, text: &[u8]) {
            assert_ne!(text, b"PANIC");
            self.1.push(self.0.run("(upto 3)").unwrap());
        }
    }
    let subject = Subject::new(
        r#"(defun noisy (x) (let ((l (upto 2))) (cons (fmt-to-comment-window "~x0" (cons (cons #\0 x) nil) 0 nil nil) l)))"#,
    );
    let noisy = subject.program.function(Symbol::acl2("NOISY")).unwrap();
    let panicking = || noisy.call(&[read("panic")], &mut Reentrant(&subject, Vec::new()));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(panicking)).is_err());
    let mut host = Reentrant(&subject, Vec::new());
    assert_eq!(noisy.call(&[Value::T], &mut host).unwrap(), read("(nil 2 1)"));
    assert_eq!(host.1, [read("(3 2 1)")]);
}

#[test]
fn threads_share_a_program_and_its_arguments() {
    let subject =
        Subject::new("(defun grow (l n) (append (upto n) (cons (binary-* n (car l)) l)))");
    let shared = read("(100000000000000000000 \"text\")");
    std::thread::scope(|scope| {
        for n in (1..=8).map(|thread| scaled(100_000) + thread) {
            let (subject, shared) = (&subject, &shared);
            scope.spawn(move || {
                let grow = subject.program.function(Symbol::acl2("GROW")).unwrap();
                let result = grow.call(&[shared.clone(), n.into()], &mut Console).unwrap();
                let tail = (0..n).fold(&result, |list, _| list.cdr());
                assert_eq!(*tail.car(), Value::from(n as i128 * 10_i128.pow(20)));
                assert_eq!(tail.cdr().identity(), shared.identity(), "an argument is not copied");
            });
        }
    });
}

#[test]
fn a_later_definition_reaches_later_lookups_only() {
    let subject = Subject::new("(defun outer () (inner))");
    let early = subject.program.function(Symbol::acl2("OUTER")).unwrap();
    let undefined = Failure::UndefinedFunction(Symbol::acl2("INNER"));
    assert_eq!(*early.call(&[], &mut Console).unwrap_err().failure(), undefined);
    for value in [1, 2] {
        let inner =
            Definition::new(Symbol::acl2("INNER"), Vec::new(), Term::constant(value.into()));
        subject.program.define(inner).unwrap();
        assert_eq!(subject.run("(outer)").unwrap(), value.into());
    }
    assert_eq!(*early.call(&[], &mut Console).unwrap_err().failure(), undefined);
    let error = early.call(&[Value::T], &mut Console).unwrap_err();
    assert_eq!(error.to_string(), "OUTER takes 0 argument(s), but is given 1");
}

#[test]
fn the_deepest_terms_compile() {
    let depth = Term::MAX_DEPTH - 10;
    let cases: String = (0..depth).map(|key| format!("(if (equal x {key}) {} ", 2 * key)).collect();
    let sums = "(binary-+ (car x) ".repeat(depth);
    let closing = ")".repeat(depth);
    let source =
        format!("(defun cases (x) {cases} nil {closing}) (defun sums (x) {sums} 0 {closing})");
    let subject = aij_core::with_large_stack(|| Subject::new(&source)).unwrap();
    subject.check("(cases 12345)", "24690");
    subject.check("(cases x)", "NIL");
    subject.check("(sums (1))", &depth.to_string());
}

/// `(dispatch op x)` has 200 branches of two values each. It is large enough to be split.
fn dispatch() -> String {
    let branch = |op| {
        let product =
            (0..12).fold("y".into(), |term, n| format!("(binary-* (binary-+ x {n}) {term})"));
        let second = if op == 7 { "(later y)" } else { "(upto op)" };
        format!("(if (equal op {op}) (if (consp x) (again {op} (cdr x)) (mv {product} {second}))")
    };
    format!(
        "(defun dispatch (op x) (let ((y (binary-+ op 1))) {} (mv nil x) {}) :outputs 2)
         (defun again (op x) (dispatch (binary-+ op 1) x) :outputs 2)",
        (0..200).map(branch).collect::<String>(),
        ")".repeat(200)
    )
}

#[test]
fn the_branches_of_a_large_function_are_compiled_as_they_are_taken() {
    let subject = Subject::new(&dispatch());
    subject.check("(dispatch 2 1)", "(1437004800 (2 1))");
    subject.check("(dispatch 0 (a b . 1))", "(1437004800 (2 1))");
    subject.check("(dispatch 3 -5)", "(0 (3 2 1))");
    subject.check("(dispatch 200 1)", "(NIL 1)");
    for x in ["1/2", "100000000000000000000", "a"] {
        subject.agreed(&format!("(dispatch 150 {x})")).unwrap();
    }
    subject.check("(dispatch 7 1)", "the function LATER is not defined");
}

#[test]
fn a_value_that_only_one_branch_uses_still_has_its_effect() {
    let subject = Subject::new(
        "(defun f (test) (let ((said (fmt-to-comment-window \"x\" nil 0 nil nil))) (if test (cons said 1) 0)))",
    );
    subject.check("(f nil)", "0");
}

#[test]
fn mod_is_dropped_only_below_its_divisor() {
    let subject = Subject::new(
        "(defun f (x) (let ((low (binary-logand x 7))) (cons (mod low 7) (mod low 8))))",
    );
    subject.check("(f 7)", "(0 . 7)");
}
