//! The passes that only shallow Java has, at their edges.

use aij_core::{Guards, Native, Symbol};
use atj_gen::java::Options;
use atj_gen::shallow::{self, Declarations};

use super::is_second_run;
use super::limits::{check_against_interpreter, repeated, world};

/// Checks the calls against the interpreter, and that the Java has each of `phrases`.
fn check(program: &str, calls: &[String], phrases: &[&str]) {
    if is_second_run() {
        return;
    }
    let calls: Vec<_> = calls.iter().map(String::as_str).collect();
    let batch = check_against_interpreter(&world(program), &calls);
    let java = String::from_utf8(batch.scratch.read("Code0.java")).unwrap();
    for phrase in phrases {
        assert!(java.contains(phrase), "{phrase} is not in:\n{java}");
    }
}

#[test]
fn a_large_case_is_a_switch_wherever_it_stands() {
    let keys = "'a nil t 0 -1 255 4096 #\\a #\\Space :k '|*/| 97 1152921504606846975 'a";
    let keys: Vec<_> = keys.split(' ').collect();
    let case = |key: &str, arm: &dyn Fn(usize) -> String, otherwise: &str| {
        repeated(keys.len(), |n| format!("(if (equal {key} {}) {} ", keys[n], arm(n)))
            + otherwise
            + &")".repeat(keys.len())
    };
    let step = |n| if n % 4 == 3 { "n".into() } else { format!("(walk (cdr ks) (cons {n} n))") };
    let program = format!(
        "(defun value (k) (cons k {}))
         (defun test (k) (if {} 'yes 'no))
         (defun number (k) (if (unsigned-byte-p 16 k) {} nil))
         (defun walk (ks n) (if (consp ks) {} n))
         (defun nested (ks) {})
         (defun two (k) (mv-let (a b) {} (cons b a)))",
        case("k", &|n| n.to_string(), "'none"),
        case("k", &|n| if n % 2 == 0 { "k" } else { "nil" }.into(), "t"),
        repeated(20, |n| format!("(if (equal k {}) 'n{n} ", n * 51)) + "k" + &")".repeat(20),
        case("(car ks)", &step, "(walk (cdr ks) n)"),
        case("(car ks)", &|n| case("(cdr ks)", &|m| format!("'({n} {m})"), "1"), "2"),
        case("k", &|n| format!("(mv {n} k)"), "(mv k k)"),
    );
    let others = ["1/2", "\"a\"", "(a)", "1152921504606846976", "4611686018427387904", "#\\b", "b"];
    let values = keys.iter().map(|key| key.trim_start_matches('\'')).chain(others);
    let values: Vec<_> = values.collect();
    let forms =
        ["value @", "test @", "number @", "walk (a b @ 255 0) 0", "nested (@ . @)", "two @"];
    let calls = forms
        .iter()
        .flat_map(|form| values.iter().map(|it| format!("({})", form.replace('@', it))));
    check(&program, &calls.collect::<Vec<_>>(), &["switch (arm)", "case 1: /* (NIL) */ {"]);
}

#[test]
fn arithmetic_on_longs_gives_way_at_each_width() {
    let program = "
        (defun affine (xs) (mod (binary-+ (binary-* (car xs) 31) (cdr xs)) 1000000007))
        (defun square (xs) (< (binary-* (car xs) (cdr xs)) (binary-+ (cdr xs) 1)))
        (defun ratio (xs) (floor (binary-* (car xs) (car xs)) (mod (car xs) (cdr xs))))
        (defun bits (xs) (binary-logand (binary-logxor (ash (car xs) -3) (ash (cdr xs) 9)) 65535))
        (defun grow (n x) (if (zp n) x (grow (binary-+ n -1) (binary-+ (binary-* x 3) n))))
        (defun chain (xs) (grow 5 (car xs)))";
    let edges = [20, 31, 40, 48, 56, 60, 63, 64].into_iter().flat_map(|bits| {
        let power = 1_i128 << bits;
        [power - 1, power, -power, -power - 1].map(|n| n.to_string())
    });
    let values: Vec<_> = edges.chain(["0", "-1", "1/2", "nil"].map(String::from)).collect();
    let pairs = || values.iter().flat_map(|x| values.iter().map(move |y| format!("({x} . {y})")));
    let calls = ["affine", "square", "ratio", "bits", "chain"]
        .into_iter()
        .flat_map(|function| pairs().map(move |pair| format!("({function} {pair})")));
    check(program, &calls.collect::<Vec<_>>(), &["LispMath.hasBits(", "(long n, long x)"]);
}

#[test]
fn only_natives_with_an_effect_or_a_df_cross_to_the_native_library() {
    let natives = Native::ALL.iter().filter(|native| !native.symbol().is_keyword());
    let definitions = natives.enumerate().map(|(number, native)| {
        let formals = repeated(native.arity(), |n| format!(" x{n}"));
        (
            format!("F{number}"),
            format!("(defun f{number} ({formals}) ({}{formals}))", native.symbol()),
        )
    });
    let (names, text): (Vec<_>, String) = definitions.unzip();
    let (targets, untyped): (Vec<_>, _) =
        (names.iter().map(Symbol::acl2).collect(), Declarations::default());
    let selection = shallow::select(&world(&text), &targets, Guards::Ignore, &untyped).unwrap();
    let options = Options::new("Code", None, "test").unwrap();
    let java = shallow::generate(&selection, &untyped, &options).unwrap()[0].to_string();
    let crossing = java.split("nativeFunction(").skip(1).filter_map(|rest| rest.split('"').nth(1));
    // Java's own `sin`, `exp` and the like differ from the C library's in the last bit.
    let crossing: Vec<_> =
        crossing.filter(|name| !name.starts_with("FMT-TO-") && !name.contains("DF")).collect();
    assert_eq!(crossing, ["PKG-IMPORTS"]);
}
