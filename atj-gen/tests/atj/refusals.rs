//! The built-in front end on books that are wrong, that need ACL2, or that are large.

use aij_core::{Class, Symbol};
use atj_gen::plain::{Error, Session};

use crate::support::Scratch;

/// Loads a book whose `events` start on line 2.
fn load(events: &str) -> Result<Session, Error> {
    Session::load(Scratch::with_book(events).path("book.lisp"))
}

#[track_caller]
fn assert_reports(error: &Error, phrases: &[&str]) {
    let report = error.to_string();
    for phrase in phrases {
        assert!(report.contains(phrase), "{phrase:?} is not in:\n{report}");
    }
}

/// Checks that the book has exactly one fault, at `place`.
#[track_caller]
fn invalid(events: &str, place: &str, phrase: &str) {
    let error = load(events).err().expect("the book is accepted");
    assert!(matches!(&error, Error::Invalid(all) if all.len() == 1), "{error:?}");
    assert_reports(&error, &[&format!("book.lisp:{place}\n"), phrase]);
}

#[track_caller]
fn needs_acl2(events: &str, place: &str, phrase: &str) {
    let error = load(events).err().expect("the book is accepted");
    assert!(matches!(error, Error::NeedsAcl2(_)), "{error:?}");
    assert_reports(&error, &[&format!("book.lisp:{place}\n"), phrase]);
}

#[test]
fn faults_in_terms() {
    invalid("(defun f (item) (cons itme nil))", "2:23", "did you mean `item`?");
    invalid("(defun f (x) (and x (car x x)))", "2:21", "`car` takes 1 argument, but is given 2");
    invalid("(defun f (x) (if x 1))", "2:14", "`if` takes 3 arguments, but is given 2");
    invalid("(defun f (x) (- x x x))", "2:14", "`-` takes 1 to 2 arguments, but is given 3");
    invalid("(defun f (x) (cond (x 1 2)))", "2:20", "is not a clause of `cond`");
    invalid("(defun f (x) (case x (t 1) (2 3)))", "2:14", "must be the last");
    invalid("(defun f (x) (let (y x) y))", "2:20", "`y` is not a binding");
    invalid("(defun f (x) (let ((y 1) (y 2)) y))", "2:14", "`y` is bound twice");
    invalid("(defun f (x) (\"café\" x))", "2:14", "`\"café\"` is not a function");
    invalid("(defun f (x) (1 x))", "2:14", "`1` is not a function");
    invalid("(defun f (x) (member 1 x :key 'car))", "2:14", "does not take the keyword `:key`");
    invalid("(defun f (x) (mbe :logic x))", "2:14", "its guard is `(and exec-p logic-p)`");
    invalid("(defun f (x) (flet ((g (y) x)) (g 1)))", "2:28", "`x` is not bound");
}

#[test]
fn faults_in_the_number_of_values() {
    invalid("(defun f (x) (if x (mv 1 2) (list x)))", "2:29", "1 value, in a place for 2 values");
    invalid("(defun f () (mv 1 2))\n(defun g () (car (f)))", "3:18", "with `mv-let`");
    invalid("(defun f (x) (mv-let (a b) (f x) (mv a b x)))", "2:34", "`mv` returns 3 values");
}

#[test]
fn faults_in_events() {
    invalid("(defun f (x))", "2:1", "the body is missing");
    invalid("(defun f (x) (car x) x)", "2:14", "a body is a single form");
    invalid("(defun f (x &optional y) x)", "2:10", "only a macro can have optional");
    invalid("(defun list (x) x)", "2:1", "belongs to Common Lisp");
    invalid("(defun f (x) x)\n(defun f (x) 1)", "3:1", "`f` is already defined, differently");
    invalid("(defconst *a* 1)\n(defconst *a* 2)", "3:1", "already defined");
    invalid("(defconst a 1)", "2:1", "starts and ends with `*`");
    invalid("(defconst *a* (car 1))", "2:15", "violates the guard");
    invalid("(defmacro m (&key (a 1)) a)", "2:13", "a default is quoted");
    invalid("(program) (defun f () 1) (logic)\n(defun g () (f))", "3:13", "in program mode");
    invalid("(defun f (x) (list (defun g (x) x)))", "2:20", "`defun` is an event");
    invalid("(progn (car '(1)))", "2:8", "is not an event");
    invalid("(defun f (x)\n  (car x)", "2:1", "missing `)`");
    invalid("(defun f () 'nowhere::a)", "2:14", "the package \"NOWHERE\" is not defined");
    invalid("(in-package \"NOWHERE\")", "2:1", "put a `defpkg` for it in");
    invalid("(include-book \"missing\")", "2:1", "missing.lisp");
    invalid("(include-book \"book\")", "2:1", "includes itself");
}

#[test]
fn a_macro_that_never_ends_is_stopped() {
    let endless = "always expands to another call of itself";
    invalid("(defmacro m (x) `(car (m ,x)))\n(defun f (x) (m x))", "3:14", endless);
    invalid("(defmacro m () '(progn (m)))\n(m)", "2:24", endless);
    invalid("(defmacro m () '(progn (m)))\n(m)", "2:24", "nest more than 10000 deep");
    let spin = "(defun spin (x) (declare (xargs :mode :program)) (spin x))";
    invalid(&format!("{spin} (defmacro m () (spin 1))\n(m)"), "3:1", "does not finish");
}

#[test]
fn independent_faults_are_reported_together_and_their_consequences_are_not() {
    let book = "(defun f (x) y)\n(defun g (x) (f x))\n(defconst *a* (g 1))\n\
                (encapsulate () (defmacro m () (car))\n(defun h () (m))\n(defun i () (nthcrd 0 nil)))";
    let error = load(book).err().unwrap();
    assert!(matches!(&error, Error::Invalid(all) if all.len() == 3), "{error}");
    assert_reports(&error, &["book.lisp:2:14", "book.lisp:5:32", "book.lisp:7:13", "`nthcdr`?"]);
}

#[test]
fn what_is_not_known_for_sure_goes_to_acl2() {
    needs_acl2(
        "(include-book \"std/util/define\" :dir :system)\n(define f (x) x)",
        "2:1",
        "`:dir`",
    );
    needs_acl2("(progn\n  (make-event '(defun f (x) x)))", "3:3", "`make-event`");
    needs_acl2("(defstobj st field)", "2:1", "`defstobj`");
    needs_acl2("(table acl2-defaults-table :defun-mode :program)", "2:1", "`table`");
    needs_acl2("(encapsulate (((f *) => *)) (local (defun f (x) x)))", "2:14", "constrained");
    needs_acl2("(defun f (x) (loop$ for y in x sum y))", "2:14", "`loop$`");
    needs_acl2("(defun f (x) (aref1 'a x 0))", "2:14", "`aref1`");
    needs_acl2("(defun f () *primitive-formals-and-guards*)", "2:13", "constant");
    needs_acl2("(defun f (state) state)", "2:10", "`state`");
    needs_acl2("(defun f (x) (declare (xargs :stobjs x)) x)", "2:1", "`:stobjs x`");
    needs_acl2("(defun f (x) (the (array t) x))", "2:19", "`(array t)`");
    needs_acl2("(defun len (x) x)", "2:1", "built into ACL2");
    needs_acl2("(defconst *a* 1)\n(defun f () #.*a*)", "3:13", "#.");
}

#[test]
fn skipped_events_need_neither_their_packages_nor_their_books() {
    let session = load(
        "(local (include-book \"no/such/book\" :dir :system))
         (defthm a (nowhere::p #.*x*))
         (encapsulate ()
           (local (nowhere::define x))
           (progn (in-theory (enable nowhere::rule)) (defun f (x) x)))",
    );
    assert_eq!(session.unwrap().own_functions(), [Symbol::acl2("F")]);
    invalid("(progn (local nowhere::a) (defun f () 'nowhere::b))", "2:40", "NOWHERE");
}

#[test]
fn a_book_as_people_save_it_loads_as_the_clean_one() {
    let scratch = Scratch::new();
    scratch.write("déjà vu/clean.lisp", "(in-package \"ACL2\")\n(defun f (x) (+ x 1))\n");
    let saved = b"\xEF\xBB\xBF; caf\xC3\xA9 caf\xE9\r\n(in-package \"ACL2\")\r\n\x0C(defun f (x)\r\n\t(+ x 1))";
    scratch.write("déjà vu/café.lisp", saved);
    scratch.write("book.lisp", "(in-package \"ACL2\") (include-book \"déjà vu/café\")");
    let world = |name| Session::load(scratch.path(name)).unwrap().world_for(&[Symbol::acl2("F")]);
    assert_eq!(world("book.lisp"), world("déjà vu/clean.lisp"));
}

#[test]
fn large_books_load() {
    let each = |count, line: fn(usize) -> String| (1..=count).map(line).collect::<String>();
    let chain =
        each(5_000, |n| format!("(defn f{n} (x) (if (natp x) (+ 1 (len (f{} x))) 0))", n - 1));
    let clique = each(2_000, |n| format!("(defun g{} (x) (g{n} x))", n - 1));
    let cases = each(5_000, |n| format!("({n} '{n})"));
    let bindings = each(5_000, |n| format!("(x{n} (+ x{} 1))", n - 1));
    let mut session = load(&format!(
        "(defn f0 (x) x) {chain}
         (mutual-recursion {clique} (defun g2000 (x) (mv x x)))
         (defun h (x0) (let* ({bindings}) (case x5000 {cases})))
         (defconst *long* (make-list 1000000))"
    ))
    .unwrap();
    assert_eq!(session.own_functions().len(), 7_003);
    let [f, g] = ["F5000", "G0"].map(Symbol::acl2);
    let world = session.world_for(&[f, g]);
    assert_eq!((world.get(f).unwrap().class, world.get(g).unwrap().outputs), (Class::Verified, 2));
}

#[test]
fn a_term_that_is_too_large_is_refused() {
    let deep = format!("(defun f (x) {}x{})", "(car ".repeat(25_000), ")".repeat(25_000));
    invalid(&deep, "2:14", "nested more than 20000 deep");
    let doubling = format!("(defun f (x) {}x{})", "(m ".repeat(60), ")".repeat(60));
    let error = load(&format!("(defmacro m (x) `(cons ,x ,x)) {doubling}")).err().unwrap();
    assert_reports(&error, &["expand to more than 2000000 forms"]);
}

#[test]
fn includes_that_nest_too_deep_are_refused() {
    let scratch = Scratch::new();
    for n in 0..=1_000 {
        scratch.write(&format!("{n}.lisp"), format!("(include-book \"{}\")", n + 1));
    }
    let error = Session::load(scratch.path("0.lisp")).err().unwrap();
    assert_reports(&error, &["includes nest more than 1000 deep", "999.lisp:1:1", "side by side"]);
}

#[test]
fn commands_that_fail_are_left_to_a_certificate() {
    let scratch = Scratch::with_book("(defun f (x) x)");
    scratch.write("cert.acl2", "(ld \"package.lsp\")");
    let error = Session::load(scratch.path("book.lisp")).err().unwrap();
    assert!(matches!(error, Error::Invalid(_)), "{error}");
    assert_reports(&error, &["cert.acl2:1:1", "package.lsp"]);
    scratch.write("book.cert", "");
    assert!(matches!(Session::load(scratch.path("book.lisp")), Err(Error::NeedsAcl2(_))));
}

#[test]
fn no_more_than_a_hundred_faults_are_reported() {
    let book: String =
        (0..150).map(|n| format!("(defun f{n} () x) (defun g{n} () (f{n}))")).collect();
    assert!(matches!(load(&book), Err(Error::Invalid(all)) if all.len() == 100));
}
