use num_bigint::BigInt;
use proptest::prelude::*;

use super::{ReadErrorKind, Reader, read_one};
use crate::testing::{nested, read, seeded};
use crate::{Package, Symbol, Value};

#[track_caller]
fn check(text: &str, printed: &str) {
    assert_eq!(read(text).to_string(), printed);
}

#[test]
fn atoms_are_read_as_in_acl2() {
    check("(1. +1 -0 007 2/4 -6/3 #x-1f/2 #b101 #o17 #36rz)", "(1 1 0 7 1/2 -2 -31/2 5 15 35)");
    check("(#c(1/2 0) #C (1 -2/4) -9223372036854775808)", "(1/2 #C(1 -1/2) -9223372036854775808)");
    check(
        r"(1+ + 1e \1 |a|b a\b 1/2/3 1.2.3 a#b 1/ .a)",
        "(1+ + |1E| |1| |aB| |Ab| |1/2/3| |1.2.3| |A#B| |1/| .A)",
    );
    check(
        "(cl::car common-lisp:car acl2::car keyword::a keyword:b :|| :1)",
        "(CAR CAR CAR :A :B :|| :|1|)",
    );
    check(
        r#"(#\( #\) #\a #\\ #\; #\SPACE #\  "a\n\"")"#,
        r#"(#\( #\) #\a #\\ #\; #\Space #\Space "an\"")"#,
    );
}

#[test]
fn doubles_are_rationals() {
    check("(#d1.5 #D-.25 #d1e3 #d1.D2 #d-0.0)", "(3/2 -1/4 1000 100 0)");
    check("#d0.1", "3602879701896397/36028797018963968");
}

#[test]
fn prefixes_and_comments() {
    check("(a ; one\r\n #| two #| three |# |# #\\b\r\n . (c))", r"(A #\b C)");
    check("('a #'f #!keyword (x #!\"ACL2\" y z) w)", "('A (FUNCTION F) (:X Y :Z) W)");
    check(
        "(#+acl2 a #-acl2 no::b #+(or) (#.c) '#+acl2-par d e #-(and acl2 (not skip)) f #+hons g)",
        "(A 'E)",
    );
}

#[test]
fn backquote_expands_as_in_acl2() {
    check("`(a (b) . c)", "'(A (B) . C)");
    check("`(a ,b c d)", "(CONS 'A (CONS B '(C D)))");
    check("`(,@a b ,@c)", "(APPEND A (CONS 'B C))");
    check("`(a . ,b)", "(CONS 'A B)");
    check("`((lambda (x) x) lambda)", "(CONS (CONS 'LAMBDA '((X) X)) '(LAMBDA))");
    check("`(,`(,a))", "(CONS (CONS A 'NIL) 'NIL)");
    check("``(,,a)", "(CONS 'CONS (CONS A '('NIL)))");
}

#[test]
fn errors_say_what_and_where() {
    for (text, message) in [
        ("(a\n (b \"c\")", "the text ends before this is complete, at line 1, column 1"),
        ("(a\n \"b)", "the text ends before this is complete, at line 2, column 2"),
        ("#| a", "the text ends before this is complete, at line 1, column 1"),
        ("(a\n\n  no::b)", "the package NO is not defined, at line 3, column 3"),
        ("(#.*a*)", "the syntax #. is not supported, at line 1, column 2"),
        ("#12=(a)", "the syntax #12= is not supported, at line 1, column 1"),
        ("#+sbcl a", "the syntax #+SBCL is not supported, at line 1, column 1"),
        ("#(1)", "# starts no ACL2 object, at line 1, column 1"),
        ("#:a", "#:a starts no ACL2 object, at line 1, column 1"),
        ("#d2.", "#d needs a number such as 1.0, not 2., at line 1, column 1"),
        ("#d1e-400", "#d1e-400 is outside the range of a double, at line 1, column 1"),
        ("-1.5e3", "ACL2 has no floating-point numbers: -1.5e3, at line 1, column 1"),
        ("1/0", "a ratio's denominator cannot be 0, at line 1, column 1"),
        ("#b12", "\"12\" is not a rational in base 2, at line 1, column 1"),
        ("#c(1 a)", "#C needs a list of two rationals, at line 1, column 1"),
        ("acl2:a", "acl2:a needs two colons after its package, at line 1, column 1"),
        ("a:b:c", "the colons in a:b:c are misplaced, at line 1, column 1"),
        ("(. a)", "a dot goes only before the tail of a list, at line 1, column 2"),
        ("(a . b c)", "a dot needs one form after it, at line 1, column 9"),
        ("(a ')", "this needs a form after it, at line 1, column 4"),
        (")", "this parenthesis closes nothing, at line 1, column 1"),
        ("`(,,a)", "this comma is not inside a backquote, at line 1, column 4"),
        ("`(a . ,@b)", ",@ goes only before an element of a list, at line 1, column 1"),
        ("``````a", "backquotes are nested more than 5 deep, at line 1, column 6"),
        ("a b", "there is more after the first form, at line 1, column 3"),
        (" ", "there is no form, at line 1, column 2"),
    ] {
        assert_eq!(read_one(text, Package::ACL2).unwrap_err().to_string(), message);
    }
}

#[test]
fn forms_are_read_or_skipped_one_at_a_time() {
    let text = r#"(a (b) "c") '#!no (no::d #\) #{""" ) """} #u1_0) e"#;
    let mut reader = Reader::new(text.as_bytes());
    reader.record_spans();
    let first = reader.read().unwrap().unwrap();
    let spans: Vec<_> = first.iter().map(|part| reader.span_of(part)).collect();
    assert_eq!((reader.last_span(), spans), (0..11, vec![None, Some(3..6), Some(7..10)]));

    let offset = reader.offset();
    assert_eq!(reader.read().unwrap_err().kind, ReadErrorKind::UnknownPackage("NO".into()));
    reader.seek(offset);
    assert_eq!((reader.skip_form(), reader.last_span()), (Ok(true), 12..text.len() - 2));

    reader.set_package(Package::KEYWORD);
    assert_eq!(reader.read(), Ok(Some(Symbol::keyword("E").into())));
    assert_eq!((reader.read(), reader.skip_form()), (Ok(None), Ok(false)));
}

#[test]
fn depth_takes_no_machine_stack() {
    let [opening, closing] = ["(", ")"].map(|mark| mark.repeat(1_000_000));
    assert!(read(&format!("{opening}t{closing}")) == nested(Value::T));
    assert_eq!(read(&format!("`{opening},t{closing}")).car().as_symbol(), Some(Symbol::CONS));
}

#[test]
fn long_integers() {
    for exponent in [1000, 1073, 2146, 2147, 100_000] {
        let power = BigInt::from(3).pow(exponent);
        assert!(read(&format!("-000{power}")) == (-power).into());
    }
    let error = read_one(format!("#36r{}", "z".repeat(52_000_000)), Package::ACL2).unwrap_err();
    assert_eq!(error.kind.to_string(), "an integer cannot have more than 268435456 bits");
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn skipping_ends_where_reading_does(
        text in prop::collection::vec(prop::sample::select(b"(()) #\\|\"'`,@.:;/1axc!r{=\n"), 0..12),
    ) {
        let (mut reading, mut skipping) = (Reader::new(&text), Reader::new(&text));
        let skipped = skipping.skip_form();
        match reading.read() {
            Ok(form) => {
                prop_assert_eq!(skipped, Ok(form.is_some()));
                prop_assert_eq!(skipping.last_span(), reading.last_span());
            }
            Err(error) => prop_assert!(error.span.end <= text.len()),
        }
    }
}
