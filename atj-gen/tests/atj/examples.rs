//! The example books and the benchmark workloads, through `atj run`.

use crate::support::{Scratch, has_acl2, repository};

#[test]
fn the_plain_examples_run_without_acl2() {
    for (book, form, value) in [
        ("fibonacci", "(fib 100)", "354224848179261915075\n"),
        ("sort", "(merge-sort '(3 1/2 -7 3 100))", "(-7 1/2 3 3 100)\n"),
        ("compiler", "(execute (compile-expression '(* x (+ x 1))) '((x . 6)) nil)", "(42)\n"),
    ] {
        Scratch::new()
            .atj(&["run", &repository(&format!("examples/{book}.lisp")), form])
            .prints(value);
    }
}

#[test]
fn an_example_with_community_macros_runs_through_acl2() {
    if has_acl2() {
        let book = repository("examples/run-length.lisp");
        let ran = Scratch::new().atj_with_acl2(&["run", &book, "(b* ((x '(a a b))) (encode x))"]);
        ran.prints("((2 . A) (1 . B))\n");
    }
}

#[test]
fn acl2_certifies_the_examples() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::new();
    for book in ["fibonacci", "sort", "compiler", "run-length"] {
        let source = std::fs::read(repository(&format!("examples/{book}.lisp"))).unwrap();
        scratch.write(&format!("{book}.lisp"), source);
        let log = scratch.acl2(&format!("(certify-book \"{book}\" 0 nil)"));
        assert!(scratch.path(&format!("{book}.cert")).exists(), "{}", log.out);
    }
}

/// The book, form and printed value of each workload that `needs` this.
fn workloads(needs: &str) -> Vec<[String; 3]> {
    let table = std::fs::read_to_string(repository("benches/workloads/workloads.tsv")).unwrap();
    let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let chosen = rows.filter(|row| row[1] == needs).map(|row| {
        let book = repository(&format!("benches/workloads/{}.lisp", row[0]));
        [book, format!("(bench {})", row[2]), format!("{}\n", row[3])]
    });
    let chosen: Vec<_> = chosen.collect();
    assert!(!chosen.is_empty());
    chosen
}

#[test]
fn the_plain_workloads_give_their_values() {
    for [book, form, value] in workloads("plain") {
        Scratch::new().atj(&["run", &book, &form]).prints(&value);
    }
}

#[test]
fn the_community_workloads_give_their_values() {
    if has_acl2() {
        for [book, form, value] in workloads("books") {
            Scratch::new().atj_with_acl2(&["run", &book, &form]).prints(&value);
        }
    }
}
