//! Generated Java, compiled with every warning an error, and run.

use std::fmt::Write;

use crate::support::Scratch;

const SOURCES: [&str; 2] = ["Acl2Code.java", "Acl2CodeEnvironment.java"];

#[test]
fn functions_are_methods_of_their_packages() {
    let scratch = Scratch::new();
    scratch
        .write("book.acl2", r#"(defpkg "MY-PKG" (union-eq *acl2-exports* '(defun declare car)))"#);
    scratch.write(
        "book.lisp",
        r#"(in-package "MY-PKG")
           (defun split (x) (declare (xargs :guard (consp x))) (mv (car x) (cdr x) 'done))
           (defun witness (name) (pkg-witness name))
           (defun unused () 0)"#,
    );
    let options = ["--java-class", "Code", "--java-package", "org.example"];
    let command = ["gen", "book.lisp", "my-pkg::split", "my-pkg::witness"];
    scratch.atj(&[&command[..], &options].concat()).prints("");
    scratch.atj(&["gen", "book.lisp", "split"]).fails(&["try `MY-PKG::SPLIT`"]);

    let ran = scratch.java(
        &["org/example/Code.java", "org/example/CodeEnvironment.java"],
        r#"org.example.Code.initialize();
           var first = org.example.Code.MY_PKG.split(read("(1 2)"));
           var second = org.example.Code.MY_PKG.split(read("(3)"));
           show(Acl2Value.makeList(first.$0, first.$1, first.$2, second.$0));
           show(org.example.Code.COMMON_LISP.car(read("(4)")));
           show(org.example.Code.MY_PKG.car(read("(5)")));
           Acl2Value[] arguments = {read("(6 . 7)")};
           show(org.example.Code.call(Acl2Symbol.make("MY-PKG", "SPLIT"), arguments));
           try { org.example.Code.MY_PKG.split(read("8")); }
           catch (Acl2GuardViolationException e) { show(read(":guard")); }
           try { org.example.Code.MY_PKG.witness(read("\"NONE\"")); }
           catch (Acl2UndefinedPackageException e) { show(read(":package")); }"#,
    );
    ran.prints("(1 (2) MY-PKG::DONE 3)\n4\n5\n(6 7 MY-PKG::DONE)\n:GUARD\n:PACKAGE\n");
    assert!(!String::from_utf8(scratch.read("org/example/Code.java")).unwrap().contains("unused"));
}

#[test]
fn any_name_is_safe() {
    let formals: Vec<_> = (0..300).map(|index| format!("x{index}")).collect();
    let scratch = Scratch::with_book(&format!(
        "(defun |*/ \\\\u000a\n\"é| (class |aCL2cODEeNVIRONMENT|)
           (declare (xargs :guard (not (equal class \"*/ \\\\u @deprecated\"))))
           (list class |aCL2cODEeNVIRONMENT|))
         (defun wait () 1)
         (defun int (||) ||)
         (defun wide ({0}) (list {0}))
         (defun many (x) (mv {1}))",
        formals.join(" "),
        "x ".repeat(40)
    ));
    scratch.atj(&["gen", "book.lisp"]).prints("");
    let ran = scratch.java(
        &SOURCES,
        r#"show(Acl2Code.ACL2.$STAR$SLASH$SPACE$BSLASHU000A$x0A$DQUOTE$xC3$xA9(read("1"), read("2")));
           show(Acl2Code.ACL2.int$(Acl2Code.ACL2.wait$()));
           Acl2Value[] arguments = new Acl2Value[300];
           java.util.Arrays.fill(arguments, read("3"));
           show(((Acl2ConsPair) Acl2Code.ACL2.wide(arguments)).getCar());
           show(Acl2Code.ACL2.many(read("4")).$39);"#,
    );
    ran.prints("(1 2)\n1\n3\n4\n");
}

#[test]
fn no_world_is_too_big_for_a_class_file() {
    let mut book = format!(
        "(defun count-down (n) (if (zp n) nil (cons n (count-down (- n 1)))))
         (defconst *long* (count-down 100000))
         (defun sizes () (list (len *long*) (length \"{}\")))",
        "x".repeat(70_000)
    );
    for index in 0..9_000 {
        writeln!(book, "(defun f{index} (x) (cons {index} x))").unwrap();
    }
    let scratch = Scratch::with_book(&book);
    scratch.atj(&["gen", "book.lisp"]).prints("");
    let calls =
        "show(Acl2Code.ACL2.sizes()); show(Acl2Code.ACL2.f0(Acl2Code.ACL2.f999(read(\"x\"))));";
    scratch.java(&SOURCES, calls).prints("(100000 70000)\n(0 999 . X)\n");
}

#[test]
fn output_is_small_and_the_same_every_time() {
    let generate = || {
        let scratch = Scratch::with_book(
            "(defun tree (n) (if (zp n) nil (let ((x (tree (- n 1)))) (cons x x))))
             (defconst *shared* (tree 200))
             (defun pick (n) (nth n *shared*))",
        );
        scratch.atj(&["gen", scratch.path("book.lisp").to_str().unwrap()]).prints("");
        SOURCES.map(|name| scratch.read(name)).concat()
    };
    let source = generate();
    assert!(source.len() < 100_000, "{} bytes", source.len());
    assert!(source == generate());
}
