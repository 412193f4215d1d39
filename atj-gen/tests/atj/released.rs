//! Files that earlier releases have written.

use crate::support::{Scratch, repository};

const CASES: [(&str, &str); 9] = [
    (
        "(twice *words*)",
        r#"(("one" TWO #\3 1/4 #C(5 6) 18446744073709551616) ("one" TWO #\3 1/4 #C(5 6) 18446744073709551616))"#,
    ),
    ("(both (branch 3))", "(3 1/4)"),
    ("(use-stobj 100)", "(7 255 144 99)"),
    ("(use-fast-alist 100)", "((90 . 8100) NIL)"),
    ("(use-array 'x)", "X"),
    ("(use-loop 6)", "(1 9 25)"),
    ("(paths 100)", "1267650600228229401496703205376"),
    // The world lacks these functions, so today's meet the tables that its own have made.
    ("(fast-alist-len (make-fast-alist (squares 100 nil)))", "100"),
    (
        "(hons-get 3 (fast-alist-fork (squares 50 nil) (make-fast-alist (squares 40 nil))))",
        "(3 . 9)",
    ),
];

#[test]
fn a_world_of_the_first_release_runs_on_every_engine() {
    let world = repository("atj-gen/tests/books/released-1.world");
    let forms = CASES.map(|(form, _)| form).join("\n");
    let values = CASES.map(|(_, value)| format!("{value}\n")).concat();
    for command in [&["eval"][..], &["run"], &["run", "--shallow"]] {
        Scratch::new().atj_reading(&[command, &[&world]].concat(), &forms).prints(&values);
    }
    Scratch::new().atj(&["eval", &world, "(both -1)"]).fails(&["violates the guard (NATP N)"]);
}
