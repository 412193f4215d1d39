//! Expected values are those of ACL2 8.5 with guard checking off.

use crate::testing::{doubled, read};
use crate::{Effect, EvalError, Failure, Kinds, Native, Symbol, Value};

/// Calls a native on arguments that are not evaluated, and gives what it printed too.
fn call(form: &Value) -> Result<(Value, String), EvalError> {
    let native = Native::named(form.car().as_symbol().unwrap()).unwrap();
    let mut printed = Vec::new();
    let value = native.apply(&form.cdr().iter().cloned().collect::<Vec<_>>(), &mut printed)?;
    Ok((value, String::from_utf8(printed).unwrap()))
}

#[test]
fn each_native_has_the_name_that_acl2_reads() {
    for &native in Native::ALL {
        let name = native.symbol();
        let expected = (!name.is_keyword()).then_some(native);
        assert_eq!(Native::named(name), Some(native));
        assert_eq!(Native::named(Symbol::acl2(name.name())), expected);
    }
}

#[test]
fn results_are_of_the_stated_kinds() {
    let values =
        read(r#"(0 -1 2 10 18446744073709551616 -1/2 #c(1 1) #\a "" "ACL2" nil list (#\a . 1))"#);
    let values: Vec<_> = values.iter().collect();
    for &native in Native::ALL {
        let choices = values.len().pow(native.arity().min(3) as u32);
        for choice in 0..choices {
            let nth = |place| values[choice / values.len().pow(place) % values.len()].clone();
            let arguments: Vec<_> = (0..native.arity() as u32).map(nth).collect();
            match native.apply(&arguments, &mut Vec::new()) {
                Ok(value) => {
                    let kind: Kinds = value.view().kind();
                    assert!(native.result_kinds().contains(kind), "{native:?} of {arguments:?}");
                }
                Err(error) => assert!(
                    native.effect() != Effect::None
                        || matches!(
                            error.failure(),
                            Failure::IntegerTooLarge(_) | Failure::HeapExhausted(_)
                        ),
                    "{native:?} of {arguments:?}: {error}"
                ),
            }
        }
    }
}

#[test]
fn ill_typed_and_huge_arguments_have_their_logical_values() {
    let cases = read(
        r#"(((binary-+ a 1/2) 1/2) ((unary-/ 0) 0) ((< #c(0 -1) a) t) ((complex #c(1 1) 2) #c(0 2))
            ((floor #c(2 2) #c(1 1)) 2) ((floor #c(5 1) 1) 0) ((round #c(5 1) 1) 1)
            ((mod 7 0) 7) ((mod a 0) 0) ((rem #c(5 1) 2) #c(5 1))
            ((nonnegative-integer-quotient -7 -2) 0) ((expt a 0) 1) ((expt 0 -1) 0) ((expt 2 1/2) 1)
            ((expt -1 100000000000000000000000000000000000000001) -1)
            ((expt #c(0 1) -100000000000000000000000000000000000000001) #c(0 -1))
            ((ash -5 -100000000000000000000) -1) ((ash 0 100000000000000000000) 0)
            ((logbitp 100000000000000000000 -5) t) ((logbitp -1 1) t)
            ((evenp a) t) ((evenp 2/3) nil)
            ((unsigned-byte-p 100000000000000000000 1) t) ((signed-byte-p 0 0) nil)
            ((char "ab" -1) #\a) ((char "ab" 2) nil) ((length (1 2 . 3)) 2) ((coerce (#\a) a) "a")
            ((subseq "abc" 1 nil) "bc") ((subseq (1 2) 1 4) (2 nil nil))
            ((subseq (1 2) 1/2 3/2) (1))
            ((subseq (1 2) -1 1) (1 2)) ((string-append-lst ("a" 1 "b" . "c")) "ab")
            ((string< "ab" "ac") 1) ((string< a "a") 0) ((string<= (1 2) (1 2)) 2)
            ((string>= a b) nil)
            ((symbol< a :a) 0) ((symbol< :a a) nil) ((alphorder 1 (1)) t) ((alphorder (1) (1)) nil)
            ((string-equal (1) (2)) t) ((explode-nonnegative-integer 255 16 a) (#\F #\F . a))
            ((explode-nonnegative-integer 5 3 nil) (#\0)) ((symbol-package-name 1) "")
            ((intern-in-package-of-symbol "CAR" a) car) ((pkg-witness 1) acl2-pkg-witness))"#,
    );
    for case in cases.iter() {
        assert_eq!(&call(case.car()).unwrap().0, case.cdr().car(), "{}", case.car());
    }
}

#[test]
fn what_is_too_large_is_refused_at_once() {
    let too_large = &Failure::IntegerTooLarge(Value::MAX_INTEGER_BITS);
    let forms = read(
        "((expt 10 1000000000000000) (expt 3 170000000) (expt 2 268435456) (expt 1/2 -1000000000)
          (expt #c(1 1) 1000000000) (ash 1 268435456) (ash -1 100000000000000000000))",
    );
    for form in forms.iter() {
        assert_eq!(call(form).unwrap_err().failure(), too_large, "{form}");
    }
    let largest = call(&read("(ash 1 268435455)")).unwrap().0;
    for native in [Native::Multiply, Native::Add] {
        let error = native.apply(&[largest.clone(), largest.clone()], &mut Vec::new()).unwrap_err();
        assert_eq!(error.failure(), too_large);
    }
    for form in [r#"(subseq "" 0 1000000000000000)"#, "(subseq nil 0 1000000000000000)"] {
        assert!(matches!(call(&read(form)).unwrap_err().failure(), Failure::HeapExhausted(_)));
    }
}

#[test]
fn comments_follow_the_directives_of_fmt() {
    for (format, arguments, expected) in [
        ("~x0 ~s0 ~s1 ~f1~%", r#""a" |b|"#, "\"a\" a |b| |b|\n"),
        ("~|a~|~|~~~ b~-c~\n   d", "", "a\n~ bcd"),
        ("~y0.~q0 e", "(1 2)", "(1 2).\n(1 2)\n e"),
        ("~X01", "(1 (2 (3)) 4 5) (nil 2 3 nil)", "(1 (2 #) 4 ...)"),
        ("~X01", "(a '(b (c)) (d)) (nil 2 5 nil)", "(A '# (D))"),
        ("~@0 ~@1", r#""~x2" ("~x2~x3" (#\2 . in)) out 3"#, "OUT IN3"),
        ("~&0; ~v1; ~&2.", "(a b c) (a b) nil", "A, B and C; A or B; "),
        ("~#0~[a~/b~#1~[c~/d~]~/e~]~#2~[~/s~]", "1 (x) (x y)", "bcs"),
        ("~*0", r#"("none" "~x*!" "~x*~s1" "~x*+" (1 2 3) (#\1 . "&"))"#, "1+2&3!"),
        ("~n0 ~N1 ~n2 ~n3", "7 (2) 14 (23)", "seven Second 14 23rd"),
        ("a~t0b~t0c~_1~c2", "3 2 (12 . 4)", "a  b\n   c    12"),
    ] {
        let variables = (b'0'..).map(Value::character);
        let values = read(&format!("({arguments})"));
        let alist =
            Value::list(variables.zip(values.iter().cloned()).map(|(x, y)| Value::cons(x, y)));
        let form = format!("(fmt-to-comment-window \"{format}\" {alist} 0 nil nil)");
        assert_eq!(call(&read(&form)), Ok((Value::NIL, expected.into())));
    }
    let hexadecimal = r#"(fmt-to-comment-window "~x0" ((#\0 -255 1/16 face g)) 0 nil 16)"#;
    assert_eq!(call(&read(hexadecimal)).unwrap().1, "(#x-FF #x1/10 |FACE| G)");
}

#[test]
fn errors_carry_their_messages() {
    for (form, message) in [
        (r#"(hard-error f "Bad ~x0.~%" ((#\0 . 1)))"#, "hard error in F: Bad 1."),
        (r#"(hard-error f "~x1" nil)"#, r#"hard error in F: "~x1" with NIL (#\1 has no value)"#),
        (r#"(pkg-imports "NO")"#, r#"the package "NO" is not defined"#),
        (
            r#"(fmt-to-comment-window "~@0" ((#\0 . "~@0")) 0 nil nil)"#,
            r#"hard error in FMT: cannot print "~@0": messages are nested more than 10000 deep"#,
        ),
    ] {
        assert_eq!(call(&read(form)).unwrap_err().to_string(), message);
    }
    let alist = Value::list([Value::cons(Value::character(b'0'), doubled(Value::T, 200))]);
    let error = Native::HardError.apply(&[Value::T, Value::string("~x0"), alist], &mut Vec::new());
    assert!(error.unwrap_err().to_string().ends_with("..."));
}
