//! Books loaded by real ACL2.

use crate::support::{Scratch, has_acl2};

#[test]
fn values_of_every_kind_cross_with_their_sharing() {
    if !has_acl2() {
        return;
    }
    let atoms =
        r#"(0 -1 1267650600228229401496703205376 -22/7 #C(1/2 -3) #\a "é\"" :K CAR |a b| . T)"#;
    let scratch = Scratch::with_book(&format!(
        "(make-event '(defun atoms () '{atoms}))
         (defun tree (n) (if (zp n) nil (let ((x (tree (- n 1)))) (cons x x))))
         (defconst *shared* (tree 200))
         (defconst *long* (make-list 100000))
         (defun sizes () (list (len *shared*) (len *long*)))"
    ));
    scratch.atj_with_acl2(&["export", "book.lisp", "-o", "book.world"]).prints("");
    let ran = scratch.atj(&["eval", "book.world", "(atoms)", "(sizes)"]);
    ran.prints(&format!("{atoms}\n(200 100000)\n"));
    assert_eq!(scratch.list("."), ["book.lisp", "book.world"]);
}

#[test]
fn attachments_built_ins_and_forms_run_as_in_acl2() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(defstub hook (x) t)
         (defun double (x) (declare (xargs :guard t)) (* 2 (fix x)))
         (defattach hook double)
         (defun refuse (x) (if x (non-exec x) 0))",
    );
    let forms = [
        "(hook 21)",
        // This built-in is in program mode, so the world has no body for it.
        "(untranslate-and 'p '(and q) nil)",
        r#"(length "\") (good-bye) (\"")"#,
        "(refuse nil)",
        "(refuse 1)",
        "(double 1 2)",
        "(f-get-global 'x state)",
    ];
    let ran = scratch.atj_with_acl2(&[&["eval", "--acl2", "book.lisp"], &forms[..]].concat());
    assert_eq!(ran.out, "42\n(AND P Q)\n16\n0\n", "{}", ran.err);
    ran.fails(&["cannot execute", "DOUBLE takes 1 argument", "needs `state`"]);
}

#[test]
fn every_function_that_cannot_run_is_reported_with_its_chain() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(defttag :local-state) (remove-untouchable create-state t)
         (defstub unknown (x) t)
         (defun-nx specification (x) x)
         (defun inner (x) (if x (unknown x) 0))
         (defun early ()
           (with-local-state (mv-let (time state) (read-run-time state) (< time 5))))
         (defun timed (x) (declare (xargs :guard (early) :verify-guards nil)) x)
         (defun outer (x) (inner x))
         (defun checked (x) (declare (xargs :guard (specification x) :verify-guards nil)) x)
         (defun fine (x) (declare (xargs :guard t)) (mbe :logic (non-exec x) :exec x))
         (defun clock (state) (declare (xargs :stobjs state)) (read-run-time state))",
    );
    scratch.atj_with_acl2(&["export", "book.lisp", "-o", "book.world"]).prints("");
    scratch.atj(&["gen", "book.world", "outer", "timed", "fine", "clock"]).fails(&[
        "`TIMED` cannot run",
        "the guard of TIMED -> EARLY -> ",
        "`CLOCK` cannot run",
        "needs `state`",
    ]);
    assert_eq!(scratch.list("."), ["book.lisp", "book.world"]);
    scratch.atj(&["gen", "book.world", "specification"]).fails(&["it is non-executable"]);
    scratch.atj(&["eval", "book.world", "(fine 1)"]).prints("1\n");
    scratch.atj(&["eval", "book.world", "--guards", "ignore", "(checked 2)"]).prints("2\n");

    // As in ACL2, a function that can reach one with no code runs until it gets there.
    let ran = scratch.atj(&["gen", "book.world", "outer"]);
    let help = "help: `Acl2Code.implement` gives a constrained function code in Java";
    assert_eq!(ran.err, format!("note: as in ACL2, a call fails if it gets to UNKNOWN\n{help}\n"));
    for command in [&["eval"][..], &["run"], &["run", "--shallow"]] {
        let forms = ["book.world", "(outer 1)", "(outer nil)", "(checked 2)"];
        let ran = scratch.atj(&[command, &forms].concat());
        ran.fails(&["UNKNOWN is constrained", "SPECIFICATION is non-executable"]);
        assert_eq!(ran.out, "0\n");
    }
}

#[test]
fn a_book_loads_uncertified_certified_and_stale() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::new();
    let directory = "my books (new)";
    let write = |name, text| scratch.write(&format!("{directory}/{name}"), text);
    let book = |n| {
        format!(
            "(in-package \"POLYGONS\") (include-book \"helper\")
             (defconst *sides* {n}) (defmacro square (x) `(* ,x ,x))
             (defun-inline perimeter (x) (acl2::times *sides* x))"
        )
    };
    write(
        "package.lsp",
        "(defpkg \"POLYGONS\" (append *acl2-exports* '(defconst defmacro * in-package)))"
            .to_owned(),
    );
    write("book.acl2", "(ld \"package.lsp\")\n(certify-book \"book\" ? nil)".to_owned());
    write("helper.lisp", "(in-package \"ACL2\") (defun times (x y) (* x y))".to_owned());
    write("book.lisp", book(4));

    let check = |expected| {
        let before = scratch.list(directory);
        let path = format!("{directory}/book.lisp");
        scratch.atj_with_acl2(&["export", "--acl2", &path, "-o", "book.world"]).prints("");
        assert_eq!(scratch.list(directory), before);
        let form = "(polygons::perimeter (polygons::square polygons::*sides*))";
        scratch.atj(&["eval", "book.world", form]).prints(expected);
        let world = aij_core::codec::decode_world(&scratch.read("book.world")).unwrap();
        let own: Vec<_> = world.targets.iter().map(ToString::to_string).collect();
        assert_eq!(own, ["POLYGONS::PERIMETER$INLINE"]);
    };
    check("64\n");
    let certify = "(certify-book \"helper\" 0 nil) (u) (ld \"book.acl2\")";
    let log = scratch.acl2(&format!("(set-cbd \"{directory}/\") {certify}"));
    assert!(scratch.list(directory).contains(&"book.cert".into()), "{}", log.out);
    check("64\n");
    let (package, moved) =
        (scratch.path(&format!("{directory}/package.lsp")), scratch.path("moved"));
    std::fs::rename(&package, &moved).unwrap();
    let form = "(polygons::perimeter 2)";
    scratch.atj_with_acl2(&["eval", &format!("{directory}/book"), form]).prints("8\n");
    std::fs::rename(&moved, &package).unwrap();
    write("book.lisp", book(10));
    check("1000\n");
}

#[test]
fn a_file_is_not_taken_for_the_certified_book_of_its_name() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book("(defun f () 'book)");
    scratch.write("book.lsp", "(in-package \"ACL2\") (defun f () 'script)");
    let log = scratch.acl2("(certify-book \"book\" 0 nil)");
    assert!(scratch.path("book.cert").is_file(), "{}", log.out);
    scratch.atj_with_acl2(&["eval", "--acl2", "book.lsp", "(f)"]).prints("SCRIPT\n");
}

#[test]
fn a_form_can_call_for_acl2() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book("(defun f (x) (cons x x))");
    let ran = scratch.atj_with_acl2(&["eval", "book.lisp", "(f 1)", "(all-vars '(f x))"]);
    ran.prints("(1 . 1)\n(X)\n");
    assert!(ran.err.contains("Loading book.lisp with ACL2"), "{}", ran.err);
}

#[test]
fn a_failure_shows_what_acl2_said() {
    if !has_acl2() {
        return;
    }
    for (events, phrase) in [
        ("(defun f (x) (missing-function x))", "MISSING-FUNCTION"),
        ("(include-book \"no/such/book\" :dir :system)", "no/such/book"),
        ("(defun f () 'nowhere::x)", "NOWHERE"),
        ("(good-bye)", "it has exited"),
    ] {
        let ran = Scratch::with_book(events).atj_with_acl2(&["eval", "--acl2", "book.lisp", "1"]);
        ran.fails(&["ACL2 cannot load book.lisp", phrase]);
        assert_eq!(ran.out, "");
    }
}

#[test]
fn a_book_of_many_functions_fits_the_stack_of_any_lisp() {
    if !has_acl2() {
        return;
    }
    let link = |n| format!("(defun f{n} (x) (cons {n} (f{} x)))\n", n - 1);
    let chain: String = (1..12_000).map(link).collect();
    let scratch = Scratch::with_book(&format!("(program) (defun f0 (x) x) {chain}"));
    scratch.atj_with_acl2(&["export", "--acl2", "book.lisp", "-o", "book.world"]).prints("");
    let world = aij_core::codec::decode_world(&scratch.read("book.world")).unwrap();
    assert_eq!(world.targets.len(), 12_000);
    assert!(world.targets.iter().all(|&target| world.get(target).is_some()));
}

#[test]
fn check_counts_the_functions_of_a_book_and_its_includes() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(include-book \"base\")
         (defstub unknown (x) t)
         (defun asks (x) (declare (xargs :guard t)) (unknown x))
         (defun draft (x) (fine x))
         (defun clock (state) (declare (xargs :stobjs state)) (read-run-time state))",
    );
    let base = "(in-package \"ACL2\") (defun fine (x) (declare (xargs :guard t)) x)";
    scratch.write("base.lisp", base);
    scratch
        .atj(&["check", "base.lisp"])
        .prints("0 of 0 other functions can run\n1 of 1 guard-verified functions can run\n");
    scratch.atj_with_acl2(&["check", "book.lisp", "--compile"]).prints(
        "Can run, but as in ACL2 fails if it gets to the last function, which is constrained, and \
has no attachment:
  ASKS -> UNKNOWN

Cannot run, as the last function on the line needs `state`:
  CLOCK

1 of 1 other functions can run
2 of 3 guard-verified functions can run
All 3 compile to machine code
All 3 compile as deep Java
All 3 compile as shallow Java
",
    );
}
