//! Declared types, the Java models, code with no runtime, and the test class.

use aij_core::{Guards, Package, Symbol, Value, World};
use atj_gen::acl2::Test;
use atj_gen::diagnostic::Diagnostic;
use atj_gen::java::tree::File;
use atj_gen::java::{Options, deep};
use atj_gen::select::Selection;
use atj_gen::shallow::{self, Declarations, DeclaredType, Embedding, Output, Signature};

use super::{Batch, source};

/// A function, and its types: each a list of inputs and a list of outputs.
type Typed = (&'static str, &'static str);

/// The models' bodies are never looked at, so a world needs only their formals.
const MODELS: [(&str, &str); 3] = [
    (
        "x",
        "int-value byte-value boolean-value int-value->int$inline boolean-value->bool$inline int-valuep int-arrayp int-to-byte int-to-double double-to-long int-array-length int-array-new-len byte-array-new-init int-array-to-sbyte32-list int-array-from-sbyte32-list",
    ),
    (
        "x y",
        "int-add int-sub int-mul int-less double-div int-int-ushiftr int-array-read byte-array-read int-array-index-in-range-p",
    ),
    ("x y z", "int-array-write"),
];

const PLAIN: &[Typed] = &[
    ("(defun below (x y) (java::boolean-value->bool$inline (java::int-less x y)))", "((:jint :jint) (:aboolean))"),
    (
        "(defun squares (a i) (if (below i (java::int-array-length a))
           (squares (java::int-array-write a i (java::int-mul i i)) (java::int-add i (java::int-value 1))) a)
           :guard (if (java::int-arrayp a) (not (< (java::int-value->int$inline i) 0)) nil))",
        "((:jint[] :jint) ((0 :jint[])))",
    ),
    (
        "(defun swap (a i j) (let ((x (java::int-array-read a i)) (y (java::int-array-read a j)))
           (mv x (java::int-array-write (java::int-array-write a i y) j x)))
           :outputs 2 :guard (java::int-array-index-in-range-p a i))",
        "((:jint[] :jint :jint) (:jint (0 :jint[])))",
    ),
    (
        "(defun ratio (x y) (java::double-to-long (java::double-div x (java::int-to-double y))))",
        "((:jdouble :jint) (:jlong))",
    ),
    (
        "(defun low (x c) (if (equal c #\\a) (java::int-to-byte (java::int-int-ushiftr x (java::int-value 4)))
           (java::byte-array-read (java::byte-array-new-init (cons (java::byte-value -3) (cons '(:byte 4) nil))) x))
           :guard (if (equal c #\\a) t (equal c #\\b)))",
        "((:jint :acharacter) (:jbyte))",
    ),
    (
        "(defun copy-first (to i from) (java::int-array-write to i (java::int-array-read from (java::int-value 0))))",
        "((:jint[] :jint :jint[]) ((0 :jint[])))",
    ),
    (
        "(defun add-lengths (a b) (java::int-add (java::int-array-length a) (java::int-array-length b)))",
        "((:jint[] :jint[]) (:jint))",
    ),
    ("(defun even (n) (if (equal n (java::int-value 0)) t (odd (java::int-sub n (java::int-value 1)))))", "((:jint) (:aboolean))"),
    ("(defun odd (n) (if (equal n '(:int 0)) nil (even (java::int-sub n (java::int-value 1)))))", "((:jint) (:aboolean))"),
];

struct Book {
    world: World,
    targets: Vec<Symbol>,
    declarations: Declarations,
}

impl Book {
    fn new(functions: &[Typed], no_aij_types: bool) -> Self {
        Package::define_standard();
        let java = Package::define("JAVA", &[]).unwrap();
        let models = MODELS.iter().flat_map(|(formals, names)| {
            names
                .split(' ')
                .map(move |name| format!("(defun java::{name} ({formals}) (undefined))"))
        });
        let text: String =
            models.chain(functions.iter().map(|function| function.0.into())).collect();
        let names = MODELS.iter().flat_map(|(_, names)| names.split(' '));
        let java_models = names.map(|name| java.intern(name.to_uppercase().as_bytes())).collect();
        let mut declarations =
            Declarations { java_models, no_aij_types, ..Declarations::built_in() };
        let mut targets = Vec::new();
        for (definition, types) in functions {
            let name = source::read(definition).cdr().car().as_symbol().unwrap();
            let types: Vec<_> = source::read(&format!("({types})")).iter().map(signature).collect();
            declarations.types.extend((!types.is_empty()).then_some((name, types)));
            targets.push(name);
        }
        let mut world = source::world(&text);
        world.packages.push(java);
        Self { world, targets, declarations }
    }

    fn generate(&self, tests: &[Test]) -> Result<Vec<File>, Vec<Diagnostic>> {
        let options = Options::new("Code", None, "test").unwrap();
        let selection =
            shallow::select(&self.world, &self.targets, Guards::Check, &self.declarations)?;
        let mut files = shallow::generate(&selection, &self.declarations, &options)?;
        files.push(shallow::test_class(
            &selection,
            Embedding::Shallow(&self.declarations),
            tests,
            &options,
        )?);
        Ok(files)
    }
}

fn signature(written: &Value) -> Signature {
    let ty = |keyword: &Value| DeclaredType::from_keyword(keyword.as_symbol().unwrap()).unwrap();
    let output = |written: &Value| match written.as_cons() {
        Some((formal, rest)) => {
            Output { ty: ty(rest.car()), updates: formal.as_fixnum().map(|at| at as usize) }
        }
        None => Output { ty: ty(written), updates: None },
    };
    Signature {
        inputs: written.car().iter().map(ty).collect(),
        outputs: written.cdr().car().iter().map(output).collect(),
    }
}

fn test(name: &str, call: &str, expected: &str) -> Test {
    let call = source::read(call);
    let (function, arguments) =
        (call.car().as_symbol().unwrap(), call.cdr().iter().cloned().collect());
    Test { name: name.into(), function, arguments, expected: source::read(expected) }
}

#[test]
fn the_models_are_operators_and_need_no_runtime() {
    let book = Book::new(PLAIN, true);
    let tests = [
        test(
            "Swap",
            "(swap (:int-array ((:int 1) (:int 2))) (:int 0) (:int 1))",
            "((:int 1) (:int-array ((:int 2) (:int 1))))",
        ),
        test("Low", "(low (:int -16) #\\a)", "(:byte -1)"),
    ];
    let files = book.generate(&tests).unwrap();
    assert!(files.iter().all(|file| !file.to_string().contains("Acl2")));
    assert!(files[0].to_string().contains("a[i] = i * i;"), "{}", files[0]);
    assert!(files[0].to_string().contains("VALUE = new byte[] {-3, 4};"), "{}", files[0]);
    let mut batch = Batch::new();
    batch.add_files(&files);
    let program = r#"
        int[] a = new int[4];
        System.out.println(Code.ACL2.squares(a, 1) == a);
        Code.MV_int_intarray both = Code.ACL2.swap(a, 3, 1);
        System.out.println(both.$0 + " " + java.util.Arrays.toString(both.$1));
        System.out.println(Code.ACL2.ratio(7.5, 2) + " " + Code.ACL2.low(1, 'b') + " " + Code.ACL2.even(5000001));
        try { Code.ACL2.swap(a, 4, 0); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        try { Code.ACL2.low(1, 'c'); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        try { Code.ACL2.copy_first(a, 1, a); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        System.out.println(a[1] + " " + Code.ACL2.copy_first(a, 1, new int[] {7})[1] + " " + Code.ACL2.add_lengths(a, a));"#;
    batch.run_main(program).prints(
        "true\n9 [0, 9, 4, 1]\n3 4 false\n\
         the arguments of SWAP violate its guard\n\
         the arguments of LOW violate its guard\n\
         arguments 1 and 3 of COPY-FIRST are the same array, and it writes to one of them\n\
         9 7 8\n",
    );
    let passed = "Testing 'Swap'... PASS\nTesting 'Low'... PASS\nAll tests passed.\n\n";
    batch.run_class("classes", &["CodeTests"]).prints(passed);
    // Each run gets new arrays.
    let timed = batch.run_class("classes", &["CodeTests", "2"]);
    let shape: String =
        timed.out.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let times =
        "  Times:\n    0.000\n    0.000\n  Minimum: 0.000\n  Average: 0.000\n  Maximum: 0.000\n\n";
    assert_eq!(shape, passed.replace("PASS\n", &format!("PASS\n{times}")));
    batch.run_class("classes", &["CodeTests", "-1"]).fails(&["NegativeArraySizeException"]);
    batch.run_class("classes", &["CodeTests", "1", "2"]).fails(&["IllegalArgumentException"]);
}

#[test]
fn public_methods_have_the_declared_types() {
    let others: &[Typed] = &[
        ("(defun twice (x) (binary-+ x x))", "((:anumber) (:anumber)) ((:ainteger) (:ainteger))"),
        (
            "(defun parts (c s) (mv (char-code c) (string-append s s) c) :outputs 3)",
            "((:acharacter :astring) (:ainteger :astring :acharacter))",
        ),
        ("(defun witness (name) (pkg-witness name))", "((:astring) (:asymbol))"),
        (
            "(defun listed (l) (java::int-array-to-sbyte32-list (squares (java::int-array-from-sbyte32-list l) (java::int-value 1))))",
            "",
        ),
        ("(defun modelled (a) (let ((b (squares a (java::int-value 0)))) (cons a b)))", ""),
    ];
    let book = Book::new(&[PLAIN, others].concat(), false);
    let tests = [
        test("Right", "(parts #\\a \"b\")", "(97 \"bb\" #\\a)"),
        test("Wrong", "(twice 1/2)", "2"),
    ];
    let mut batch = Batch::new();
    batch.add_files(&book.generate(&tests).unwrap());
    let program = r#"
        Code.initialize();
        Acl2Integer four = Code.ACL2.twice(Acl2Integer.make(2));
        Acl2Number half = Code.ACL2.twice(Acl2Rational.make(1, 4));
        Code.MV_Acl2Integer_String_char parts = Code.ACL2.parts('a', "b");
        System.out.println(four + " " + half + " " + parts.$0 + parts.$1 + parts.$2);
        show(Code.ACL2.listed(read("(7 7 7)")));
        show(Code.ACL2.modelled(read("(:int-array ((:int 5)))")));
        try { Code.ACL2.witness("NONE"); } catch (Acl2UndefinedPackageException e) { System.out.println("undefined"); }
        try { Code.ACL2.parts('\u0100', ""); } catch (IllegalArgumentException e) { System.out.println("wide"); }
        try { Code.ACL2.listed(read("(a)")); } catch (Acl2EvaluationException e) { System.out.println("no int"); }
        try { Code.ACL2.squares(new int[1], -1); } catch (Acl2GuardViolationException e) { System.out.println(e.getArguments().size()); }"#;
    let expected = "4 1/2 97bba\n(7 1 4)\n((:INT-ARRAY ((:INT 5))) :INT-ARRAY ((:INT 0)))\nundefined\nwide\nno int\n2\n";
    batch.run_main(program).prints(expected);
    let ran = batch.run_class("aij.jar:classes", &["CodeTests"]);
    let report = "Testing 'Right'... PASS\nTesting 'Wrong'... FAIL\nSome tests failed.\n\n";
    assert_eq!((ran.code, ran.out.as_str()), (Some(1), report));
}

#[test]
fn deep_code_has_a_test_class_too() {
    let world = source::world("(defun both (x) (mv x (cons x x)) :outputs 2)");
    let selection = Selection::new(&world, &[Symbol::acl2("BOTH")], Guards::Check).unwrap();
    let options = Options::new("Code", Some("a.b"), "test").unwrap();
    let tests = [test("1", "(both :x)", "(:x (:x . :x))")];
    let mut batch = Batch::new();
    batch.add_files(&deep::generate(&selection, &options));
    batch.add_files(&[shallow::test_class(&selection, Embedding::Deep, &tests, &options).unwrap()]);
    batch
        .run_main("a.b.CodeTests.main(args);")
        .prints("Testing '1'... PASS\nAll tests passed.\n\n");
}

#[test]
fn what_would_give_a_wrong_result_is_refused() {
    let check = |function: &str, types, no_aij_types, phrase: &str| {
        let function = function.replace("WRITE", "(java::int-array-write a i i)").leak();
        let book = Book::new(&[PLAIN, &[(&*function, types)]].concat(), no_aij_types);
        let problems = book.generate(&[]).map(drop).expect_err(function);
        assert!(
            problems[0].render(false).contains(phrase),
            "{function}: {}",
            problems[0].render(false)
        );
    };
    let (reads, updates) = ("((:jint[] :jint) (:jint))", "((:jint[] :jint) ((0 :jint[])))");
    check(
        "(defun f (a i) (let ((b WRITE)) (java::int-array-write b i (java::int-array-read a i))))",
        updates,
        false,
        "uses `A` after a write",
    );
    check(
        "(defun f (a i) (let ((b (if (below i i) a (java::int-array-new-len i)))) (let ((c (squares b i))) a)))",
        updates,
        false,
        "uses `A` after a write",
    );
    check(
        "(defun f (a i) (java::int-array-write a i (java::int-array-read WRITE i)))",
        updates,
        false,
        "another argument",
    );
    check(
        "(defun f (a i) (if (below i i) a (let ((b WRITE)) (f a (java::int-array-read b i)))))",
        updates,
        false,
        "written to",
    );
    check("(defun f (a i) (java::int-array-read WRITE i))", reads, false, "it writes to `A`");
    check("(defun f (a i) a)", "((:jint[] :jint) (:jint[]))", false, "it returns `A`");
    check(
        "(defun f (a i) (mv a a) :outputs 2)",
        "((:jint[] :jint) ((0 :jint[]) :jint[]))",
        false,
        "one array twice",
    );
    check("(defun f (a i) i)", "((:jint) (:jint))", false, "2 formal(s)");
    check("(defun f (x) (cons x x))", "((:jdouble) (:avalue))", false, "`float` or `double`");
    check("(defun f (x) x)", "", true, "has a type that needs the runtime");
    check(
        "(defun f (x) (java::int-value (len (upto (java::int-value->int$inline x)))))",
        "((:jint) (:jint))",
        true,
        "cannot be written with no AIJ types",
    );
    check(
        "(defun f (a) (java::int-array-length a) :guard (equal (len (java::int-array-to-sbyte32-list a)) 4))",
        "((:jint[]) (:jint))",
        true,
        "the guard of `F` cannot be checked",
    );
}
