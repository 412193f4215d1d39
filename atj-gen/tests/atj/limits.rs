//! Past each limit the refusal is clear, and the next form still runs.

use crate::support::{Ran, Scratch, run};

const BOOK: &str = r#"(program)
(defun sink (n) (len (list (sink n) n)))
(defun grow (list) (grow (cons list list)))
(defun double (text) (double (string-append text text)))
(defun hoard (n list) (hoard (+ n 1) (cons n list)))
(defun invent (name n)
  (let ((new (intern (string-append name (coerce (explode-atom n 10) 'string)) "ACL2")))
    (invent name (if new (+ n 1) n))))
(defun count-down (n) (if (zp n) 0 (len (list (count-down (- n 1))))))"#;

/// Runs `atj eval` on `form` and then on an easy one, after these commands of the shell.
fn eval_after(commands: &str, form: &str) -> Ran {
    // Collecting at every allocation, it would take hours to reach a limit.
    let script = format!("unset AIJ_GC_STRESS; {commands}; exec \"$0\" eval book \"$1\" '(+ 1 2)'");
    let scratch = Scratch::with_book(BOOK);
    run(&mut scratch.command("sh", &["-c", &script, env!("CARGO_BIN_EXE_atj"), form]), "")
}

#[track_caller]
fn refuses(commands: &str, form: &str, phrases: &[&str]) {
    let ran = eval_after(commands, form);
    ran.fails(phrases);
    assert_eq!(ran.out, "3\n", "{form}");
}

#[test]
fn an_integer_that_is_too_large_is_never_started() {
    for form in ["(expt 10 (expt 10 15))", "(ash 1 (expt 10 15))", "(expt 2/3 (- (expt 10 30)))"] {
        refuses("ulimit -t 10", form, &["an integer would have more than 268435456 bits"]);
    }
}

#[test]
fn the_environment_sets_the_limits() {
    let stack = ["the stack limit of 2 MiB is exhausted", "endless recursion", "AIJ_STACK_MIB"];
    refuses("export AIJ_STACK_MIB=2", "(sink 0)", &stack);
    let heap = ["the heap limit of 3 MiB is exhausted", "endless allocation", "AIJ_HEAP_MIB"];
    refuses("export AIJ_HEAP_MIB=3", "(grow nil)", &heap);

    let ran = eval_after("export AIJ_HEAP_MIB=4G", "(len (make-list 1000000))");
    ran.prints("1000000\n3\n");
    assert!(ran.err.contains("AIJ_HEAP_MIB is ignored"), "{}", ran.err);
}

#[test]
fn under_ulimit_the_limits_are_lower() {
    let long = "(coerce (make-list 1000 :initial-element #\\a) 'string)";
    for limit in ["ulimit -v 1000000", "ulimit -v 2000000", "ulimit -d 1000000"] {
        refuses(limit, "(sink 0)", &["the stack limit of"]);
        for form in [
            "(grow nil)",
            "(double \"a\")",
            "(hoard (expt 2 9999) nil)",
            &format!("(invent {long} 0)"),
        ] {
            refuses(limit, form, &["the heap limit of"]);
        }
        eval_after(limit, "(len (make-list 200000))").prints("200000\n3\n");
    }
    eval_after("ulimit -v 250000", "1").fails(&["no address space for a stack", "`ulimit -v`"]);
}

#[test]
fn the_stack_of_the_process_does_not_matter() {
    eval_after("ulimit -s 256", "(count-down 1000000)").prints("1\n3\n");
    let deep = format!("{}1{}", "(1+ ".repeat(5_000), ")".repeat(5_000));
    eval_after("ulimit -s 256", &deep).prints("5001\n3\n");
    let too_deep = format!("{}1{}", "(- ".repeat(21_000), ")".repeat(21_000));
    refuses("ulimit -s 512", &too_deep, &["nested more than 20000 deep"]);
}
