//! What shallow Java needs of the runtime: across calls, across threads, and across releases.

use std::fs;

use crate::support::{Ran, Scratch, has_acl2, repository};

/// Generates `Acl2Code` from a book, and runs these statements.
fn run(book: &str, statements: &str) -> Ran {
    let scratch = Scratch::with_book(book);
    scratch.atj_with_acl2(&["gen", "--shallow", "book.lisp"]).prints("");
    scratch.java(&["Acl2Code.java", "Acl2CodeEnvironment.java"], statements)
}

#[test]
fn an_interrupt_stops_any_long_computation() {
    if super::is_second_run() {
        return;
    }
    let book = "(program)
        (defun spin (n) (if (< n 0) n (spin (logand (+ n 1) 255))))
        (defun fib (n) (if (< n 2) n (- (fib (- n 1)) (fib (- n 2)))))
        (mutual-recursion (defun ping (x) (if x (pong x) 0)) (defun pong (x) (if x (ping x) 1)))
        (defun deep (n) (if (zp n) (spin 0) (logxor n (deep (- n 1)))))
        (defun stuck (x) (if (equal x 1) 0 (stuck (cdr x))))";
    let program = r#"
        for (Runnable endless : java.util.List.<Runnable>of(
                () -> Acl2Code.ACL2.spin(read("0")),
                () -> Acl2Code.ACL2.fib(read("200")),
                () -> Acl2Code.ACL2.ping(read("t")),
                () -> Acl2Code.ACL2.deep(read("300000")),
                () -> Acl2Code.ACL2.stuck(read("(a b)")))) {
            Thread thread = new Thread(() -> {
                try {
                    endless.run();
                } catch (Acl2InterruptedException stopped) {
                    System.out.print(Thread.interrupted() + " ");
                    show(Acl2Code.ACL2.fib(read("20")));
                }
            });
            thread.start();
            thread.join(300);
            thread.interrupt();
            thread.join();
        }"#;
    run(book, program).prints(&"true 1\n".repeat(5));
}

/// If a call did not find the table of the one before, this would take some minutes.
#[test]
fn small_calls_share_the_table_of_a_fast_alist_or_an_array() {
    if super::is_second_run() || !has_acl2() {
        return;
    }
    let book = "(program)
        (defun put (key table) (hons-acons key (hons-get (- key 100000) table) table))
        (defun has (key table) (and (hons-get key table) t))
        (defun new (n) (compress1 'a `((:header :dimensions (,n) :maximum-length ,(* 3 n)))))
        (defun store (index array) (aset1 'a array index (- index)))
        (defun fetch (index array) (aref1 'a array index))";
    let program = r#"
        Acl2Value[] tables = new Acl2Value[200_001];
        Acl2Value[] arrays = new Acl2Value[tables.length];
        tables[0] = read("nil");
        arrays[0] = Acl2Code.ACL2.new$(Acl2Integer.make(tables.length));
        for (int n = 1; n < tables.length; n++) {
            tables[n] = Acl2Code.ACL2.put(Acl2Integer.make(n), tables[n - 1]);
            arrays[n] = Acl2Code.ACL2.store(Acl2Integer.make(n), arrays[n - 1]);
        }
        for (int version : new int[] {200_000, 150_000}) {
            java.util.stream.IntStream keys = java.util.stream.IntStream.range(1, tables.length);
            System.out.println(keys.parallel().mapToObj(Acl2Integer::make)
                    .filter(key -> Acl2Code.ACL2.has(key, tables[version]) == Acl2Symbol.T)
                    .map(key -> Acl2Code.ACL2.fetch(key, arrays[version]))
                    .mapToLong(element -> ((Acl2Integer) element).getJavaLong())
                    .sum());
        }"#;
    run(book, program).prints("-20000100000\n-11250075000\n");
}

/// `hons` is `cons` here, so equal graphs are different objects, each with about 2^695 leaves.
#[test]
fn shared_graphs_are_compared_and_hashed_without_unfolding() {
    if super::is_second_run() || !has_acl2() {
        return;
    }
    let book = "(program)
        (defun graph (n a b) (if (zp n) a (graph (- n 1) (hons a b) a)))
        (defun leaves (x) (if (atom x) 1 (+ (leaves (car x)) (leaves (cdr x)))))
        (memoize 'leaves)
        (defun check (n)
          (let ((table (make-fast-alist (hons-acons (graph n 1 2) 'found nil))))
            (list (equal (graph n 1 2) (graph n 1 2))
                  (lexorder (graph n 1 3) (graph n 1 2))
                  (integer-length (leaves (graph n 1 2)))
                  (cdr (hons-get (hons-copy (graph n 1 2)) table)))))";
    run(book, r#"show(Acl2Code.ACL2.check(read("1000")));"#).prints("(T NIL 695 FOUND)\n");
}

#[test]
fn code_from_version_1_still_compiles_and_runs() {
    let (scratch, sources) = (Scratch::new(), ["Sample.java", "SampleEnvironment.java"]);
    for source in sources {
        let path = repository(&format!("atj-gen/tests/atj/shallow/version-1/{source}"));
        scratch.write(source, fs::read(path).unwrap());
    }
    let program = r#"
        Acl2Value keys = read("(" + "(a)".repeat(40) + ")");
        var values = Sample.ACL2.sample(keys, read("500000"), read("\"text\""));
        show(values.$0);
        show(values.$1);
        try {
            Sample.ACL2.sample(keys, keys, keys);
        } catch (Acl2GuardViolationException violation) {
            System.out.println("refused");
        }"#;
    let expected = "500000\n((A) . 40)\n(500000 2431078272039124992 NIL \"ex\")\nrefused\n";
    scratch.java(&sources, program).prints(expected);
}
