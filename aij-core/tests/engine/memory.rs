//! The collector, and values that cross between a call's heap and the shared space.

use aij_core::{Console, Symbol, Value};

use crate::source::{Subject, read, scaled};

#[test]
fn long_lived_data_survives_many_collections() {
    // Insertion fills holes in both fields, and each key is a box.
    let subject = Subject::new(
        "(defun insert (key tree)
           (if (consp tree)
               (if (< key (car tree))
                   (cons (car tree) (cons (insert key (car (cdr tree))) (cdr (cdr tree))))
                 (cons (car tree) (cons (car (cdr tree)) (insert key (cdr (cdr tree))))))
             (cons key (cons nil nil))))
         (defun fill (n size tree)
           (if (zp n) tree
             (fill (binary-+ n -1) size (insert (ash (binary-+ 1 (mod (binary-* n 7919) size)) 70) tree))))
         (defun keys (tree rest)
           (if (consp tree) (keys (car (cdr tree)) (cons (ash (car tree) -70) (keys (cdr (cdr tree)) rest))) rest))
         (defun sorted (size) (keys (fill size size nil) nil))",
    );
    let size = scaled(400_000);
    assert_eq!(
        subject.run(&format!("(sorted {size})")).unwrap(),
        Value::list((1..=size).map(Value::from))
    );
}

#[test]
fn a_result_keeps_its_sharing() {
    let subject =
        Subject::new("(defun double (n x) (if (zp n) x (double (binary-+ n -1) (cons x x))))");
    let tower = subject.run("(double 200 \"leaf\")").unwrap();
    let mut level = &tower;
    for _ in 0..200 {
        assert_eq!(level.car().identity(), level.cdr().identity());
        level = level.car();
    }
    assert_eq!(*level, read("\"leaf\""));
}

#[test]
fn a_result_outlives_its_program_and_its_arguments() {
    let subject = Subject::new(
        "(defun mix (x) (cons (cdr x) (cons '(\"constant\" 1/3) (binary-* (car x) (car x)))))",
    );
    let result = subject.run("(mix (100000000000000000000 \"argument\"))").unwrap();
    drop(subject);
    let expected = format!("((\"argument\") (\"constant\" 1/3) . 1{})", "0".repeat(40));
    assert_eq!(result, read(&expected));
}

#[test]
fn a_result_reports_only_its_new_bytes() {
    let subject = Subject::new("(defun push (x) (cons 0 x))");
    let push = subject.program.function(Symbol::acl2("PUSH")).unwrap();
    let long = Value::list((0..1_000_000).map(Value::from));
    let (result, bytes) =
        push.call_then(&[long.as_ref()], &mut Console, |x| x.to_value_measured()).unwrap();
    assert_eq!((result.cdr().identity(), bytes), (long.identity(), 32));
}

#[test]
fn values_a_million_deep_are_made_and_freed_without_stack() {
    let subject = Subject::new(
        "(defun nest (n x) (if (zp n) x (nest (binary-+ n -1) (cons x (cons n nil)))))",
    );
    let depth = scaled(1_000_000);
    let nested = subject.run(&format!("(nest {depth} nil)")).unwrap();
    let levels = std::iter::successors(Some(&nested), |value| value.as_cons().map(|(car, _)| car));
    assert_eq!(levels.count(), depth + 1);
}
