//! The arguments of the grid.

use aij_core::reader::read_one;
use aij_core::{BigRational, Definition, Package, Symbol, Value};

/// Around each size at which some engine changes its representation.
const INTEGERS: &str = "
    0 1 -1 2 -2 3 -7 10 16 63 64 255 256
    #x7FFFFFFF #x80000000 #x-80000000 #x-80000001 #xFFFFFFFF #x100000000
    #xFFFFFFFFFFFFFFF #x1000000000000000 #x-1000000000000001 #x2000000000000000
    #x3FFFFFFFFFFFFFFF #x4000000000000000 #x-4000000000000000 #x-4000000000000001
    #x7FFFFFFFFFFFFFFF #x8000000000000000 #x-8000000000000000 #x-8000000000000001
    #xFFFFFFFFFFFFFFFF #x10000000000000000 #x-10000000000000000
    #x123456789ABCDEF0123456789ABCDEF01";
const OTHER_NUMBERS: &str = "
    1/2 -1/2 5/2 -7/3 #x8000000000000001/2 #x-3/10000000000000000 #c(0 1) #c(-3 1/2) #c(2 -4)";
/// Doubles at the edges of the functions' domains, and numbers that no double represents.
const DOUBLES: &str = "
    0 1 -1 2 10 -3 1/2 -3/4 #d0.1 #d-0.3 #d0.9999999999999999 #d1.0000000000000002 #d0.001 #d9.9e-4
    #d3.141592653589793 #d1.5707963267948966 #d709.7 #d-745.0 710 #d12345678.9 #d1e7 #d1e23
    #d-2.5e-9 #d1e154 #d1.7976931348623157e308 #d-1e308 #d2.2250738585072014e-308 #d1e-200
    #x20000000000000 #x20000000000001 #x20000000000003 1/3 -7/10 #c(0 1) nil";
const NON_NUMBERS: &str = r#"nil t #\a "ab" (1 2)"#;

/// For an exponent, a shift or a length, where a large number would not fit in memory.
const SIZES: &str = r#"0 1 2 3 -1 -2 7 29 31 32 33 61 62 63 64 65 130 -31 -62 -63 -64 -65 -130
    1/2 #c(1 1) nil "ab""#;
/// For a place in a short sequence.
const PLACES: &str = "0 1 2 3 5 -1 1/2 3/2 #c(1 1) nil";

const CHARACTERS: &str = r"
    #\a #\z #\A #\Z #\f #\G #\0 #\1 #\9 #\/ #\: #\@ #\[ #\` #\{ #\~ #\Space #\Newline #\Tab";
/// Those that have no name on every host Lisp.
const CHARACTER_CODES: [u8; 7] = [0, 31, 127, 128, 201, 233, 255];
const STRINGS: &str = r#""" "a" "A" "ab" "aB" "abc" "b" "abab" "Hello, 1" "ACL2" "KEYWORD""#;
const SYMBOLS: &str = "nil t a b :a car list string |a| acl2-user::a quote";
const LISTS: &str = r#"
    (1) (a) (a b) (b a c) (a b a) (1 2 3) (3 1 2 1 0) (a . b) (1 2 . 3) (nil) (t nil) (#\a #\b)
    (#\b 1) ("a" "bc") (1/2 -1 #x10000000000000000) ((a . 1) (b . 2) (a . 3)) ((1 . a) (2 . b))
    (("A" . 1) ("ab" . 2)) ((a 1) (b 2)) ((a . 1) b (nil . 2) . c) ((a) (a b) (a)) (:a 1 :b 2)"#;
/// Shapes that only a few recognisers accept.
const RARITIES: &str = r#"
    (:a :b) (:a 1 :b) (#c(1 1)) ((#\a . 1)) ("~x0" (#\0 . 1)) 'a (quote a b) (f x 'y) (f 1)
    ((lambda (x) (g x)) y) ((lambda (x) x)) ((lambda (1) x) y) ((1 . 1) . 0) ((2 . 3) (1 . 1) . 5)
    ((1 . 1) (2 . 1) . 0) ((((1 . 1) . 0) . 2) . 1) ((0 . 1) . 0) (#\a #\Tab) "ACL2-USER""#;

/// How many cases a function may have. One with more combinations gets a sample.
const MAX_CASES: usize = 3_000;

fn read(texts: &[&str]) -> Vec<Value> {
    atj_gen::plain::standard_packages();
    let list = read_one(format!("({})", texts.join(" ")).as_bytes(), Package::ACL2).unwrap();
    list.iter().cloned().collect()
}

fn text() -> Vec<Value> {
    let mut values = read(&[CHARACTERS, STRINGS, "nil a :a 97 (#\\a #\\B)"]);
    values.extend(CHARACTER_CODES.map(Value::character));
    values.extend([Value::string([b'a', 233]), Value::string([0])]);
    values
}

/// Whether the guard of `function` applies one of `predicates` to `formal`.
fn is_tested(function: &Definition, formal: Symbol, predicates: &[&str]) -> bool {
    function.guard.calls().any(|(callee, mut arguments)| {
        predicates.contains(&&*callee.to_string())
            && arguments.any(|argument| argument.as_value().as_symbol() == Some(formal))
    })
}

fn is_numeric(function: &Definition, formal: Symbol) -> bool {
    is_tested(function, formal, &["ACL2-NUMBERP", "RATIONALP", "INTEGERP"])
}

/// The values for one formal of `function`, chosen by what the function is for.
fn domain(function: &Definition, formal: Symbol) -> Vec<Value> {
    let name = function.name.to_string();
    match (&*name, &*formal.to_string()) {
        ("EXPT" | "LOGBITP", "I")
        | ("ASH", "C")
        | ("MOD-EXPT", "EXP")
        | ("SIGNED-BYTE-P" | "UNSIGNED-BYTE-P", "BITS") => read(&[SIZES]),
        ("SIGNED-BYTE-P" | "UNSIGNED-BYTE-P" | "INTEGER-RANGE-P", "X") => {
            read(&[INTEGERS, OTHER_NUMBERS, NON_NUMBERS])
        }
        ("TAKE" | "MAKE-LIST-AC" | "RESIZE-LIST" | "NTHCDR", "N")
        | ("FIRST-N-AC", "I")
        | ("UPDATE-NTH" | "UPDATE-NTH-ARRAY", "J" | "KEY")
        | (_, "START" | "END") => read(&[PLACES]),
        (_, "SEQ1") => read(&[r#""" "a" "aB" "ab" (a) (a b) nil 3"#]),
        (_, "SEQ2") => read(&[r#""abab" "bAba" "b" (a b a b) (b a . c) nil"#]),
        (_, "START1" | "START2") => read(&["0 0 0 1 2 -1 1/2"]),
        (_, "END1" | "END2") => read(&["1 2 3 4 6 3/2 nil"]),
        (_, "END1P" | "END2P" | "FROM-END") => read(&["nil t"]),
        (_, "TEST") => read(&["equal equal char-equal eql eq"]),
        (_, "PRINT-BASE" | "RADIX") => read(&["2 8 10 16 36 1 37 21/2 nil"]),
        ("BOOLE$", "OP") => (-1..17).map(Value::from).chain([Value::NIL]).collect(),
        ("DIGIT-TO-CHAR", _) => (-1..17).map(Value::from).chain(read(&[NON_NUMBERS])).collect(),
        _ if name.contains("DF") || name == "RIZE" => {
            let [tiny, huge] = [(1, 2), (2, 1)].map(|(numerator, denominator)| {
                BigRational::new(numerator.into(), denominator.into()).pow(1024)
            });
            read(&[DOUBLES]).into_iter().chain([tiny.into(), huge.into()]).collect()
        }
        _ if function.formals.len() == 1 || name == "EXPLODE-ATOM" => {
            [read(&[INTEGERS, OTHER_NUMBERS, SYMBOLS, LISTS, RARITIES]), text()].concat()
        }
        ("EQUAL" | "EQL" | "LEXORDER" | "ALPHORDER" | "O<", _) => {
            let others = r#"nil a :a acl2-user::a #\a #\b "a" "ab" (1 2) (1 3) ((1 . 1) . 0)
                ((2 . 3) (1 . 1) . 5) ((2 . 1) . 0)"#;
            read(&[INTEGERS, OTHER_NUMBERS, others]).split_off(3)
        }
        _ if is_numeric(function, formal) => read(&[INTEGERS, OTHER_NUMBERS, NON_NUMBERS]),
        _ if is_tested(function, formal, &["CHARACTERP", "STANDARD-STRING-P"]) => text(),
        _ if name.starts_with("STRING") => text(),
        _ if is_tested(function, formal, &["STRINGP", "SYMBOLP"]) => {
            read(&[STRINGS, SYMBOLS, LISTS, "1 #\\a #\\b"])
        }
        _ => read(&[LISTS, r#"nil t a b :a :b 1 2 #x10000000000000000 #\a #\b "a" "ab""#]),
    }
}

/// The lists of arguments for `function`: every combination, or a fixed sample if there are many.
pub(super) fn arguments(function: &Definition) -> Vec<Vec<Value>> {
    let domains: Vec<_> = function.formals.iter().map(|&formal| domain(function, formal)).collect();
    let total: u64 = domains.iter().map(|domain| domain.len() as u64).product();
    let combination = |mut index: u64| {
        let digit = |domain: &Vec<Value>| {
            let value = domain[(index % domain.len() as u64) as usize].clone();
            index /= domain.len() as u64;
            value
        };
        domains.iter().map(digit).collect()
    };
    if domains.len() <= 2 || total <= MAX_CASES as u64 {
        return (0..total).map(combination).collect();
    }
    // Steps of the golden ratio spread evenly over every digit.
    let scatter = |step: u64| step.wrapping_mul(0x9E37_79B9_7F4A_7C15) % total;
    (0..MAX_CASES as u64).map(scatter).map(combination).collect()
}

/// The constants to put in the code for a function of two arguments, each with its position: every
/// value for arithmetic, where compilers specialise most, and a few for anything else.
pub(super) fn constants(function: &Definition) -> Vec<(usize, Value)> {
    let [x, y] = function.formals[..] else { return Vec::new() };
    let is_arithmetic = is_numeric(function, x) && is_numeric(function, y)
        || ["EQUAL", "SIGNED-BYTE-P", "UNSIGNED-BYTE-P"].contains(&&*function.name.to_string());
    let mut constants = Vec::new();
    for (position, formal) in [x, y].into_iter().enumerate() {
        let domain = domain(function, formal);
        let step = if is_arithmetic { 1 } else { domain.len().div_ceil(4) };
        constants.extend(domain.into_iter().step_by(step).map(|value| (position, value)));
    }
    constants
}
