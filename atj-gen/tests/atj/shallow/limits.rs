//! Programs that are large, deep or oddly named.

use std::fmt::Write;

use aij_core::{Definition, Guards, Interpreter, Symbol, Term, Value, World};

use super::{Batch, is_second_run, source};
use crate::support::{Scratch, has_acl2, repository};

/// Checks that each call, whose arguments are values, gives what the interpreter gives.
pub fn check_against_interpreter(world: &World, calls: &[&str]) -> Batch {
    let calls: Vec<Value> = calls.iter().map(|call| source::read(call)).collect();
    let mut targets: Vec<_> = calls.iter().map(|call| call.car().as_symbol().unwrap()).collect();
    targets.dedup();
    let (mut batch, mut expected) = (Batch::new(), Vec::new());
    batch.add_class(world, &targets, Guards::Check);
    for call in &calls {
        let arguments: Vec<_> = call.cdr().iter().cloned().collect();
        let (function, mut printed) = (call.car().as_symbol().unwrap(), Vec::new());
        batch.add_call(function, &arguments);
        let value = Interpreter::new(world, Guards::Check).call(function, &arguments, &mut printed);
        expected.push((printed, Ok(value.unwrap())));
    }
    for ((call, expected), found) in calls.iter().zip(expected).zip(batch.outcomes()) {
        assert!(
            found == expected,
            "{}: {:?}",
            call.abbreviated(),
            found.1.map(|value| value.abbreviated().to_string())
        );
    }
    batch
}

pub fn world(text: &str) -> World {
    aij_core::with_large_stack(|| source::world(text)).unwrap()
}

pub fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn no_function_or_constant_is_too_large() {
    if is_second_run() {
        return;
    }
    let case = |arm: fn(usize) -> String| {
        repeated(5000, |n| format!("(if (equal k 'k{n}) {} ", arm(n))) + "acc" + &")".repeat(5000)
    };
    let formals = repeated(300, |n| format!(" x{n}"));
    let text = format!(
        "(defun long () '({}))
         (defun text () \"{}\")
         (defun choose (k acc) {})
         (defun walk (ks acc) (if (consp ks) (let ((k (car ks))) {}) acc))
         (defun nested (x) {}nil{})
         (defun wide ({formals}) (if (zp x0) (cons x1 x299) (wide (binary-+ x0 -1) x299{})))
         (defun many (x) (mv 1 2 3 4 5 6 7 8 9 x) :outputs 10)",
        repeated(100_000, |n| format!("{n} ")),
        "\\\\u000a*/".repeat(9000),
        case(|n| format!("(cons {n} acc)")),
        case(|n| format!("(walk (cdr ks) (binary-+ acc {n}))")),
        repeated(3000, |n| format!("(cons (binary-* x {n}) ")),
        ")".repeat(3000),
        repeated(298, |n| format!(" x{}", n + 1)),
    );
    let mut world = world(&text);
    // As a tree, this has 2^200 leaves.
    let shared = (0..200).fold(Value::from(7), |half, _| Value::cons(half.clone(), half));
    let quoted = Term::constant(shared).as_value().clone();
    let leaf = Value::list([Symbol::acl2("LEAF").into(), quoted]);
    let leaves = source::world(
        "(defun leaf (x) (if (consp x) (if (equal (car x) (cdr x)) (leaf (car x)) nil) x))",
    );
    world.define(leaves.get(Symbol::acl2("LEAF")).unwrap().clone()).unwrap();
    world
        .define(Definition::new(Symbol::acl2("SHARED"), Vec::new(), Term::new(leaf).unwrap()))
        .unwrap();

    let walk = format!("(walk ({}) 0)", repeated(3000, |n| format!("k{} ", n * 37 % 5000)));
    let wide = format!("(wide{})", repeated(300, |n| format!(" {}", n + 5)));
    let calls = [
        "(long)",
        "(text)",
        "(shared)",
        "(choose k0 nil)",
        "(choose k4999 nil)",
        "(choose 1 2)",
        &walk,
        "(nested 3)",
        &wide,
        "(many z)",
    ];
    let batch = check_against_interpreter(&world, &calls);

    let mut javap = batch.scratch.command(atj_gen::java::tool("javap"), &["-c", "-p"]);
    let classes = batch.scratch.list("classes").into_iter();
    let classes = classes.filter(|class| class.starts_with("Code0$ACL2"));
    let listing = javap.args(classes.map(|class| format!("classes/{class}"))).output();
    let listing = String::from_utf8(listing.unwrap().stdout).unwrap();
    let offsets =
        listing.lines().filter_map(|line| line.trim().split_once(": ")?.0.parse::<usize>().ok());
    let longest = offsets.max().unwrap();
    assert!(
        (1000..8000).contains(&longest),
        "HotSpot does not compile a method of {longest} bytes"
    );
}

#[test]
fn any_name_is_safe() {
    let names = [
        "class",
        "|*/|",
        "|\\\\u000a|",
        "||",
        "|a\nb|",
        "|lISP|",
        "|lISPtEXT|",
        "|acl2|",
        "|qUOTED|",
        "|mv-x|",
        "|cODE0|",
        "1+x",
        "value",
        "|x$1|",
        "x",
        "later",
        "wait",
    ];
    let mut text = String::new();
    let mut calls = Vec::new();
    for name in names {
        let all = names.join(" ");
        let list =
            names.iter().fold(format!("'({name} \"{}\")", name.replace('|', "")), |rest, name| {
                format!("(cons {name} {rest})")
            });
        let again = names[1..].join(" ");
        writeln!(text, "(defun {name} ({all}) (if (consp class) (cons 1 (append ({name} (cdr class) {again}) nil)) {list}) :guard (not (equal x '{name})))").unwrap();
        calls.push(format!("({name} (1 2){})", " 0".repeat(names.len() - 1)));
    }
    check_against_interpreter(&world(&text), &calls.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn only_recursion_that_needs_stack_takes_any() {
    let world = world(
        "(defun even (n) (if (zp n) t (odd (binary-+ n -1))))
         (defun odd (n) (if (zp n) nil (even (binary-+ n -1))))
         (defun ping (n a) (if (zp n) (mv a n) (pong (binary-+ n -1) (binary-+ a 2))) :outputs 2)
         (defun pong (n a) (if (evenp n) (ping n a) (pong (binary-+ n -1) a)) :outputs 2 :class program)
         (defun rotate (n a b c) (if (zp n) (cons a (cons b c)) (rotate (binary-+ n -1) b c a)))
         (defun copied (n) (len (append (upto n) nil)))
         (defun depth (n) (if (zp n) 0 (binary-logxor n (depth (binary-+ n -1)))))
         (defun noisy (n) (return-last 'progn (fmt-to-comment-window \"once \" nil 0 nil nil) (depth n)))",
    );
    let targets = ["EVEN", "PING", "ROTATE", "COPIED", "NOISY"].map(Symbol::acl2);
    let mut batch = Batch::new();
    batch.add_class(&world, &targets, Guards::Check);
    let program = r#"
        Acl2Value many = read("3000001");
        show(Code0.ACL2.noisy(read("500000")));
        Acl2Limits.setStackBytes(1 << 20);
        show(Code0.ACL2.even(many));
        show(Code0.ACL2.ping(many, read("0")).$0);
        show(Code0.ACL2.rotate(many, read("a"), read("b"), read("c")));
        show(Code0.ACL2.copied(many));
        try { Code0.ACL2.depth(many); } catch (Acl2StackExhaustedException e) { System.out.println(e.getMessage()); }
        try { Code0.ACL2.even(null); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        show(Code0.ACL2.depth(read("3")));"#;
    let expected = "once 500000\nNIL\n3000002\n(B C . A)\n3000001\nthe stack limit of 1 MiB is exhausted\nthe argument is null\n0\n";
    batch.run_main(program).prints(expected);
}

#[test]
fn run_prints_values_and_goes_on_after_a_failure() {
    let (scratch, book) = (Scratch::new(), repository("benches/workloads/fact.lisp"));
    let table = "(let ((table (make-fast-alist (pairlis$ (take 40 '(1 (2) \"3\" (2))) '(a b c d))))) \
                 (list (hons-get '(2) table) (hons-get 5 (hons-acons 5 'e table))))";
    let ran = scratch.atj(&[
        "run",
        "--shallow",
        &book,
        "(bench 20000)",
        "(bench -1)",
        "(mv 1 #\\a)",
        table,
    ]);
    ran.fails(&["the call (BENCH -1) violates the guard (NATP N)"]);
    assert_eq!(ran.out, "368774859\n(1 #\\a)\n(((2) . B) (5 . E))\n");
}

#[test]
fn gen_writes_the_same_readable_code_each_time() {
    let (scratch, book) = (Scratch::new(), repository("examples/sort.lisp"));
    let texts = [(); 2].map(|()| {
        scratch.atj(&["gen", "--shallow", &book]).prints("");
        String::from_utf8(scratch.read("Acl2Code.java")).unwrap()
    });
    assert_eq!(texts[0], texts[1]);
    for phrase in [
        " instanceof Acl2ConsPair) {",
        "} else if (",
        " * <p>Guard: ",
        "public static boolean consp(Acl2Value x)",
    ] {
        assert!(texts[0].contains(phrase), "{phrase}");
    }
}

#[test]
fn a_deep_call_updates_a_stobj_once() {
    if is_second_run() || !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(defstobj st (hits :type (array (unsigned-byte 8) (2)) :initially 0))
         (program)
         (defun depth (n) (if (zp n) 0 (logxor n (depth (- n 1)))))
         (defun hit (n st)
           (declare (xargs :stobjs st))
           (let ((st (update-hitsi 1 (+ 1 (hitsi 1 st)) st))) (update-hitsi 0 (mod (depth n) 7) st)))",
    );
    let forms = ["(hit 500000 st)", "(list (hitsi 0 st) (hitsi 1 st))"];
    let ran = scratch.atj_with_acl2(&[&["run", "--shallow", "book.lisp"], &forms[..]].concat());
    assert_eq!((ran.code, ran.out.lines().last()), (Some(0), Some("(4 1)")), "{ran:?}");
}
