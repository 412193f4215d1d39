//! The stobjs of the ACL2 at hand, which says what each form gives. A feature that its release
//! lacks is skipped.

use crate::support::{Scratch, has_acl2};

/// Whether ACL2 admits the event `probe`.
fn is_admitted(probe: &str) -> bool {
    let input = format!("(er-progn {probe} (value (list 'is 'admitted)))");
    has_acl2() && Scratch::new().acl2(&input).out.contains("(IS ADMITTED)")
}

/// Checks that `form`, after the `updates`, has the value `expected` in ACL2 and in atj.
fn check_value(book: &str, updates: &[&str], form: &str, expected: &str) -> Scratch {
    let scratch = Scratch::with_book(book);
    let load = "(ld \"book.lisp\" :ld-skip-proofsp t :ld-error-action :error)";
    let comparison = format!("(list 'equal (equal {form} '{expected}))");
    let log = scratch.acl2(&format!("{load} {} {comparison}", updates.join(" "))).out;
    assert!(log.contains("(EQUAL T)"), "{log}");
    let ran = scratch.atj_with_acl2(&[&["eval", "book.lisp"], updates, &[form]].concat());
    assert_eq!((ran.code, ran.out.lines().last()), (Some(0), Some(expected)), "{}", ran.err);
    scratch
}

#[test]
fn the_functions_of_a_table_are_found_by_name() {
    if !has_acl2() {
        return;
    }
    // Two of them take each other's names.
    let book = "(defstobj st (ht :type (hash-table equal) :initially 0)
                  :renaming ((ht-count ht-clear) (ht-clear ht-count) (ht-rem drop)))";
    let updates = [
        "(ht-put 'z 1 st)",
        "(ht-init 10 nil nil st)",
        "(ht-put 'y 1 st)",
        "(ht-count st)",
        "(ht-put 'a 1 st)",
        "(ht-put 'b 2 st)",
        "(ht-put 'c 3 st)",
        "(drop 'b st)",
    ];
    let form = "(list (ht-clear st) (ht-clear st) (ht-boundp 'b st) (mv-list 2 (ht-get? 'c st)))";
    let scratch = check_value(book, &updates, form, "(2 2 NIL (3 T))");

    scratch.atj_with_acl2(&["gen", "book.lisp", "ht-put", "--shallow"]).prints("");
    let statements = r#"Acl2Code.StStobj st = new Acl2Code.StStobj();
        for (String key : new String[] {"1", "2", "3"}) { st.ht().put(read(key), read(key)); }
        st.ht().remove(read("2"));
        System.out.println(st.ht().size() + " " + st.ht().containsKey(read("3")));
        st.ht().clear();
        System.out.println(st.ht().size());"#;
    scratch.java(&["Acl2Code.java", "Acl2CodeEnvironment.java"], statements).prints("2 true\n0\n");
}

#[test]
fn the_keys_of_a_table_are_sorted() {
    if !is_admitted("(defstobj st (ht :type (hash-table eq))) (assert-event (not (ht-keys st)))") {
        return;
    }
    let book = "(defstobj b b-field) (defstobj a a-field)
                (defstobj st (ht :type (hash-table equal)) (children :type (stobj-table)))
                (defun add-children (st)
                  (declare (xargs :stobjs st))
                  (stobj-let ((b (children-get 'b st (create-b))) (a (children-get 'a st (create-a))))
                             (b a) (mv b a) st))";
    let keys = ["'(1)", "\"s\"", "'x", "5", "#\\c", "1/2", "5", "nil"];
    let updates = keys.map(|key| format!("(ht-put {key} 0 st)"));
    let updates = [&updates.each_ref().map(String::as_str)[..], &["(add-children st)"]].concat();
    let form = "(list (ht-keys st) (ht-count st) (children-keys st))";
    check_value(book, &updates, form, "((1/2 5 #\\c \"s\" NIL X (1)) 7 (A B))");
}

#[test]
fn the_options_of_later_releases_are_supported() {
    if !is_admitted("(defstobj st (a :type (array bit (1)) :initially 0 :element-type t))") {
        return;
    }
    let book = "(defconst *size* 10)
                (defstobj st (bits :type (array bit (3)) :initially 1 :element-type t)
                             (ht :type (hash-table eql *size* integer) :initially 4))
                (defstobj local-st (local-bits :type (array bit (3)) :initially 1 :element-type t)
                                   (local-ht :type (hash-table eql *size* integer) :initially 4)
                  :non-executable t :congruent-to st)
                (defun add-both (st local-st)
                  (declare (xargs :stobjs (st local-st)))
                  (+ (bitsi 0 st) (bitsi 1 local-st)))
                (defun use-local ()
                  (with-local-stobj local-st
                    (mv-let (sum local-st) (mv (add-both local-st local-st) local-st) sum)))";
    let form = "(list (add-both st st) (use-local) (ht-get 1 st))";
    check_value(book, &["(update-bitsi 0 0 st)"], form, "(1 2 4)");
}

#[test]
fn an_attachable_stobj_runs_by_its_attachment() {
    if !is_admitted("(assert-event (getpropc 'attach-stobj 'macro-body))") {
        return;
    }
    let book = "(defstobj slow$c (slow :initially 0))
                (defstobj fast$c padding (fast :initially 0))
                (defun any$ap (x) (declare (xargs :guard t) (ignore x)) t)
                (defun create$a () (declare (xargs :guard t)) 0)
                (defun get$a (x) (declare (xargs :guard (any$ap x))) x)
                (defun put$a (v x) (declare (xargs :guard (any$ap x)) (ignore x)) v)
                (defun put-fast (v fast$c)
                  (declare (xargs :stobjs fast$c))
                  (let ((fast$c (update-padding v fast$c)))
                    (prog2$ (and (eq v 'fail) (er hard? 'put-fast \"The value is FAIL.\"))
                            (update-fast v fast$c))))
                (defun-nx slow-corr (slow$c x) (equal (slow slow$c) x))
                (defun-nx fast-corr (fast$c x) (equal (fast fast$c) x))
                (defabsstobj fast-st :foundation fast$c :corr-fn fast-corr :non-executable t
                  :recognizer (fast-stp :logic any$ap :exec fast$cp)
                  :creator (create-fast-st :logic create$a :exec create-fast$c)
                  :exports ((fast-get :logic get$a :exec fast)
                            (fast-put :logic put$a :exec put-fast :protect t)))
                (attach-stobj st fast-st)
                (defabsstobj st :foundation slow$c :corr-fn slow-corr :attachable t
                  :recognizer (stp :logic any$ap :exec slow$cp)
                  :creator (create-st :logic create$a :exec create-slow$c)
                  :exports ((st-get :logic get$a :exec slow) (st-put :logic put$a :exec update-slow)))";
    let scratch = check_value(book, &["(st-put 5 st)"], "(st-get st)", "5");
    let ran = scratch.atj_with_acl2(&["eval", "book.lisp", "(st-put 'fail st)", "(st-get st)"]);
    ran.fails(&["The value is FAIL.", "The stobj ST is invalid"]);
}

#[test]
fn a_field_of_doubles_is_described_as_one() {
    let book = "(defstobj st (scale :type double-float :initially #d0.5)
                             (samples :type (array double-float (2)) :initially 1/4)
                             (ratio-field :type rational :initially 1/2))";
    if !is_admitted("(defstobj st (scale :type double-float :initially 0))") {
        return;
    }
    let scratch = Scratch::with_book(book);
    let export = ["export", "book.lisp", "--acl2", "ratio-field", "-o", "book.world"];
    scratch.atj_with_acl2(&export).prints("");
    let statements = r#"Acl2World world = Acl2World.load(Path.of("book.world"));
        show(Acl2Stobj.make(world, Acl2Symbol.makeAcl2("ST")).toValue());
        Acl2Value description = world.function(Acl2Symbol.makeKeyword("description of ACL2::ST")).call();
        description.toList().get(6).toList().forEach(field -> show(field.toList().get(10)));"#;
    scratch.java(&[], statements).prints("(1/2 (1/4 1/4) 1/2)\nT\nT\nNIL\n");
}

#[test]
fn an_unknown_shape_is_reported_with_the_release() {
    if !has_acl2() {
        return;
    }
    // The world is changed as a later release might: two components of an export's record change places.
    let scratch = Scratch::with_book(
        "(defstobj st$c (field :initially 0))
         (defun any$ap (x) (declare (xargs :guard t) (ignore x)) t)
         (defun create$a () (declare (xargs :guard t)) 0)
         (defun get$a (x) (declare (xargs :guard (any$ap x))) x)
         (defun-nx corr (st$c x) (equal (field st$c) x))
         (skip-proofs
          (defabsstobj st :foundation st$c :corr-fn corr
            :recognizer (stp :logic any$ap :exec st$cp)
            :creator (create-st :logic create$a :exec create-st$c)
            :exports ((st-get :logic get$a :exec field))))
         (defttag :test)
         (remove-untouchable set-w t)
         (remove-untouchable set-w! t)
         (progn! (let* ((info (getpropc 'st 'absstobj-info))
                        (tuples (put-assoc-eq 'st-get '(field get$a)
                                              (access absstobj-info info :absstobj-tuples)))
                        (info (change absstobj-info info :absstobj-tuples tuples)))
                   (pprogn (set-w! (putprop 'st 'absstobj-info info (w state)) state) (value t))))",
    );
    let ran = scratch.atj_with_acl2(&["eval", "book.lisp", "(st-get st)"]);
    let message = ran.err.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(message.contains("In ACL2 Version ") && message.contains("does not know"), "{ran:?}");
}
