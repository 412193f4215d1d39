//! Mutable arrays and annotations, within a call and from one call to the next.

use aij_core::{Console, Failure, Host, Symbol, Value};

use crate::source::{Subject, read, scaled};

const ARRAYS: &str = r#"
    (defun make (n x) (:make-array 0 n x))
    (defun get (a i) (:array-get 0 a i))
    (defun put (a i x) (return-last 'progn (:array-set 0 a i x) a))
    (defun both (a b) (cons (get a 0) (get b 0)))
    (defun fail-after (a) (return-last 'progn (put a 0 (upto 2)) (get a 99)))
    (defun announce (a) (return-last 'progn (get a 0) (fmt-to-comment-window "x" nil 0 nil nil)))
    (defun churn (a n)
      (if (zp n) a
        (let ((i (mod (binary-* n 7) (:array-length 0 a))))
          (churn (put a i (cons (ash n 70) (put (make 2 (upto 3)) 1 (car (get a i))))) (binary-+ n -1)))))
    (defun total (a i)
      (if (zp i) 0
        (let ((entry (get a (binary-+ i -1))))
          (binary-+ (binary-+ (ash (car entry) -70) (len (get (cdr entry) 0))) (total a (binary-+ i -1))))))
    (defun local (size n) (total (churn (make size nil) n) size))"#;

fn call(subject: &Subject, name: &str, arguments: &[&Value]) -> Result<Value, String> {
    let arguments: Vec<Value> = arguments.iter().copied().cloned().collect();
    let function = subject.program.function(Symbol::acl2(name)).unwrap();
    function.call(&arguments, &mut Console).map_err(|error| error.failure().to_string())
}

#[test]
fn each_kind_holds_its_whole_range_and_no_more() {
    for kind in [1_i32, 8, 16, 32, 64, -32, -64] {
        let bits = kind.unsigned_abs();
        let (low, high) = if kind > 0 {
            (0, (1_i128 << bits) - 1)
        } else {
            (-(1_i128 << (bits - 1)), (1_i128 << (bits - 1)) - 1)
        };
        let subject = Subject::new(&format!(
            "(defun around (i x y)
               (let ((a (:array-resize {kind} (:make-array {kind} 9 y) 12 1)))
                 (return-last 'progn (:array-set {kind} a i x)
                   (mv (:array-get {kind} a 7) (:array-get {kind} a 8) (:array-get {kind} a 9) (:array-length {kind} a)))))"
        ));
        subject.check(&format!("(around 8 {low} {high})"), &format!("({high} {low} 1 12)"));
        subject.check(&format!("(around 8 {high} {low})"), &format!("({low} {high} 1 12)"));
        for bad in [(low - 1).to_string(), (high + 1).to_string(), "NIL".into(), "1/2".into()] {
            subject.check(
                &format!("(around 8 {bad} 0)"),
                &format!("{bad} does not have the type of its stobj field"),
            );
        }
        for bad in ["-1", "12", "NIL", "18446744073709551616"] {
            subject.check(
                &format!("(around {bad} 0 0)"),
                &format!("{bad} is not an index into an array of length 12"),
            );
        }
    }
}

#[test]
fn elements_survive_collections_and_the_end_of_a_call() {
    let subject = Subject::new(ARRAYS);
    let (size, steps) = (Value::from(100), Value::from(scaled(1_500_000)));
    let expected = Ok(Value::from(100 * 101 / 2 + 100 * 3));
    assert_eq!(call(&subject, "LOCAL", &[&size, &steps]), expected);
    let array = call(&subject, "MAKE", &[&size, &read("(\"old\")")]).unwrap();
    for _ in 0..2 {
        assert_eq!(call(&subject, "CHURN", &[&array, &steps]).as_ref(), Ok(&array));
        assert_eq!(call(&subject, "TOTAL", &[&array, &size]), expected);
    }
}

#[test]
fn a_young_cons_survives_when_only_an_old_array_holds_it() {
    let subject = Subject::new(&format!(
        "{ARRAYS}
         (defun fill (a i waste)
           (if (zp i) a
             (fill (put a (binary-+ i -1) (cons i (len (upto waste)))) (binary-+ i -1) waste)))
         (defun sum (a i) (if (zp i) 0 (binary-+ (car (get a (binary-+ i -1))) (sum a (binary-+ i -1)))))
         (defun filled (size waste) (sum (fill (make size nil) size waste) size))"
    ));
    let waste = Value::from(scaled(200_000));
    assert_eq!(call(&subject, "FILLED", &[&Value::from(40), &waste]), Ok(Value::from(820)));
}

#[test]
fn misuse_is_an_error_that_leaves_the_array_whole() {
    struct Rival<'s>(&'s Subject, Value, Option<Result<Value, String>>);
    impl Host for Rival<'_> {
        fn print(&mut self, _: &[u8]) {
            self.2 = Some(call(self.0, "GET", &[&self.1, &0.into()]));
        }
    }
    let subject = Subject::new(ARRAYS);
    subject.check("(get \"text\" 0)", "\"text\" is not the stobj that was expected");
    let too_long = subject.run("(make 18446744073709551616 nil)").unwrap_err();
    assert!(matches!(too_long.failure(), Failure::HeapExhausted(_)));
    let array = subject.run("(make 3 nil)").unwrap();
    assert_eq!(
        call(&subject, "BOTH", &[&array, &array]),
        Err("BOTH is given one stobj twice".into())
    );
    assert!(call(&subject, "FAIL-AFTER", &[&array]).is_err());

    let mut rival = Rival(&subject, array.clone(), None);
    let announce = subject.program.function(Symbol::acl2("ANNOUNCE")).unwrap();
    announce.call(std::slice::from_ref(&array), &mut rival).unwrap();
    assert_eq!(rival.2, Some(Err("a stobj is in use by another call".into())));
    assert_eq!(call(&subject, "GET", &[&array, &0.into()]), Ok(read("(2 1)")));
}

#[test]
fn an_annotation_follows_its_cons_through_collections() {
    let subject = Subject::new(
        "(defun mark (l) (if (consp l) (return-last 'progn (:annotate :x l (upto (mod (car l) 5))) (mark (cdr l))) nil))
         (defun marks (l sum) (if (consp l) (marks (cdr l) (binary-+ sum (len (:annotation :x l)))) sum))
         (defun waste (n) (if (zp n) nil (return-last 'progn (mark (upto 10)) (waste (binary-+ n -1)))))
         (defun test (n) (let ((l (upto n))) (return-last 'progn (cons (mark l) (waste n)) (marks l 0))))",
    );
    let n = scaled(100_000);
    assert_eq!(subject.run(&format!("(test {n})")).unwrap(), Value::from(2 * n));
}

#[test]
fn equal_values_hash_alike_however_they_are_shared() {
    let subject = Subject::new(
        "(defun shared (n) (if (zp n) \"leaf\" (let ((x (shared (binary-+ n -1)))) (cons x x))))
         (defun apart (n) (if (zp n) \"leaf\" (cons (apart (binary-+ n -1)) (apart (binary-+ n -1)))))
         (defun test (n big) (mv (equal (:hash (shared n)) (:hash (apart n)))
                                 (equal (:hash (shared big)) (:hash (shared (binary-+ big 1))))))",
    );
    subject.check("(test 8 200)", "(T NIL)");
}

#[test]
fn equal_honses_are_one_object() {
    let subject = Subject::new(
        "(defun chain (n) (if (zp n) (ash 1 70) (:hons (chain (binary-+ n -1)) (upto 3))))
         (defun twice (n) (cons (chain n) (chain n)))
         (defun plain (n) (if (zp n) (ash 1 70) (cons (plain (binary-+ n -1)) (upto 3))))
         (defun test (n) (mv (equal (chain n) (plain n)) (equal (:hash (chain n)) (:hash (plain n)))
                             (equal (chain n) (chain (binary-+ n 1))) (len (car (:hons (upto 999) nil)))))",
    );
    subject.check("(test 50)", "(T T NIL 999)");
    let both = subject.run(&format!("(twice {})", scaled(50_000))).unwrap();
    assert_eq!(both.car().identity(), both.cdr().identity());
}

const COUNTING: &str = "
    (defun start (tag n) (let ((l (upto n))) (return-last 'progn (:annotate tag l (make 1 (upto 2))) (mv n l))))
    (defun peek (tag l) (let ((a (:annotation tag l))) (if a (get a 0) 'none)))
    (defun step (l)
      (let ((a (:annotation 'kept l)) (longer (cons 0 l)))
        (return-last 'progn (mv (:annotate 'kept l nil) (:annotate 'kept longer (put a 0 (cons 3 (get a 0))))) longer)))
    (defun store (a) (put a 0 (mv-nth 1 (start 'kept 4))))
    (defun hold (l) (return-last 'progn (peek 'kept l) (fmt-to-comment-window \"x\" nil 0 nil nil)))";

#[test]
fn a_lasting_annotation_passes_to_later_calls() {
    let subject = Subject::new(&format!("{ARRAYS} {COUNTING}"));
    let peek = |tag, list: &Value| call(&subject, "PEEK", &[&read(tag), list]).unwrap().to_string();
    assert_eq!(peek(":BRIEF", subject.run("(start :brief 3)").unwrap().cdr().car()), "NONE");

    let list = subject.run("(start kept 3)").unwrap().cdr().car().clone();
    assert_eq!(
        [peek("KEPT", &list), peek("OTHER", &list), peek("KEPT", &list)],
        ["(2 1)", "NONE", "(2 1)"]
    );
    let longer = call(&subject, "STEP", &[&list]).unwrap();
    assert_eq!([peek("KEPT", &list), peek("KEPT", &longer)], ["NONE", "(3 2 1)"]);

    let array = call(&subject, "STORE", &[&subject.run("(make 1 nil)").unwrap()]).unwrap();
    assert_eq!(peek("KEPT", &call(&subject, "GET", &[&array, &0.into()]).unwrap()), "(2 1)");
}

#[test]
fn a_lasting_annotation_serves_one_call_at_a_time() {
    struct Rival<'s>(&'s Subject, Value, Option<Result<Value, String>>);
    impl Host for Rival<'_> {
        fn print(&mut self, _: &[u8]) {
            self.2 = Some(call(self.0, "PEEK", &[&read("KEPT"), &self.1]));
        }
    }
    let subject = Subject::new(&format!("{ARRAYS} {COUNTING}"));
    let list = subject.run("(start kept 3)").unwrap().cdr().car().clone();
    let mut rival = Rival(&subject, list.clone(), None);
    let hold = subject.program.function(Symbol::acl2("HOLD")).unwrap();
    hold.call(std::slice::from_ref(&list), &mut rival).unwrap();
    assert_eq!(rival.2, Some(Ok(read("NONE"))));
    assert_eq!(call(&subject, "PEEK", &[&read("KEPT"), &list]), Ok(read("(2 1)")));
}
