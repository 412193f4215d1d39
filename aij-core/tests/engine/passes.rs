//! What the passes make of typical code. These guard speed: the other tests guard meaning.

use aij_core::ir::Module;
use aij_core::linkage::{Linker, Mode};
use aij_core::{Guards, Symbol};

use crate::source::world;

/// Checks the optimised body of `f`, with variables' numbers and line breaks left out.
#[track_caller]
fn check(definitions: &str, expected: &str) {
    let world = world(definitions);
    let linker = Linker::new(&world, Guards::Assume);
    let id = linker.callee(Symbol::acl2("F"), Mode::Exec).into();
    let function = Module::default().function(&linker, id).to_string();
    let plain = |text: &str| {
        let without_number = |word: &str| match word.split_once('.') {
            Some((name, rest)) => format!("{name}_{}", rest.trim_start_matches(char::is_numeric)),
            None => word.into(),
        };
        text.split_whitespace().map(without_number).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(plain(&function), plain(expected), "\n{function}");
}

#[test]
fn constants_fold_through_inlined_functions() {
    check(
        "(defun chop (bits x) (mod (ifix x) (expt 2 bits))) (defun f (x) (chop 8 (chop 4 x)))",
        "(function F (x_) (Logand (if (Integerp x_) x_ '0) '15))",
    );
}

#[test]
fn multiple_values_make_no_list() {
    check(
        "(defun split (x) (if (consp x) (mv (car x) (cdr x)) (mv nil x)) :outputs 2)
         (defun f (x) (mv-let (a b) (split x) (cons b a)))",
        "(function F (x_)
           (let (a_ b_) (if (Consp x_) (values (Car x_) (Cdr x_)) (values 'NIL x_))
           (Cons b_ a_)))",
    );
}

#[test]
fn a_counting_loop_tests_its_type_once() {
    check(
        "(defun f (n x) (if (zp n) x (f (binary-+ n -1) (cdr x))) :guard (natp n))",
        "(function F (n_ x_)
           (if (Within[0, 1152921504606846975] n_)
             (loop f_ (n_ x_) n_ x_ (if (Less '0 n_) (continue f_ (Add n_ '-1) (Cdr x_)) x_))
             (call F/fallback n_ x_)))",
    );
}

#[test]
fn recursion_under_cons_becomes_a_loop() {
    check(
        "(defun f (x) (if (consp x) (cons (len (car x)) (f (cdr x))) nil))",
        "(function F (x_)
           (let (_) (OpenCons(Cdr) 'NIL)
           (loop f_ (x_ _) x_ (Hole(Cdr) _)
             (if (Consp x_)
               (let (_) (Cdr x_)
               (let (_) (OpenCons(Cdr) (Len (Car x_)))
               (let (_) (Fill _ _)
               (continue f_ _ (Hole(Cdr) _)))))
               (let (_) (Fill _ 'NIL)
               (Filled _))))))",
    );
}

#[test]
fn searches_in_constants_unroll() {
    check(
        "(defun f (x y) (if (member x '(a b)) (nth 1 y) 0))",
        "(function F (x_ y_)
           (if (if (Equal x_ 'A) 'T (Equal x_ 'B))
             (if (Consp y_) (let (l_) (Cdr y_) (if (Consp l_) (Car l_) 'NIL)) 'NIL)
             '0))",
    );
}

#[test]
fn masked_arithmetic_stays_in_words() {
    check(
        "(defun f (x y) (mod (binary-+ (binary-* (ifix x) 3) (binary-logxor x y)) (expt 2 64)))",
        "(function F (x_ y_)
           (Wrapping(Add) (Wrapping(Multiply) (if (Integerp x_) x_ '0) '3) (Wrapping(Xor) x_ y_)))",
    );
}

#[test]
fn a_sum_over_a_list_becomes_a_loop_on_small_integers() {
    check(
        "(defun f (x) (if (consp x) (binary-+ (car x) (f (cdr x))) 0))",
        "(function F (x_)
           (loop f_ (x_ sum_) x_ '0
             (if (Consp x_)
               (if (Within[-1152921504606846976, 1152921504606846975] (Car x_))
                 (continue f_ (Cdr x_) (Add sum_ (Car x_)))
                 (Add sum_ (call F/fallback x_)))
               sum_)))",
    );
}
