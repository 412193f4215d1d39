//! `loop$`, `apply$` and stobjs. Real ACL2 says what each form prints.

use std::fs;

use crate::support::{Scratch, has_acl2, repository};

/// Stands between forms, so that output can be divided among them.
const SEPARATOR: &str = "\"next form\"";

#[test]
fn loops_and_applications_have_the_values_of_acl2() {
    check("loops", &[&["eval"]]);
}

#[test]
fn stobjs_behave_as_at_the_prompt_of_acl2() {
    check("stobjs", &[&["eval"], &["run"], &["run", "--shallow"]]);
}

#[test]
fn forms_on_a_world_use_its_stobjs() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(defstobj child (content :initially 0))
         (defstobj st (total :type integer :initially 0) (children :type (array child (5000000))))
         (defun add (n st)
           (declare (xargs :stobjs st :guard (integerp n)))
           (let* ((old (total st)) (st (update-total (+ old n) st))) (mv old st)))
         (defun exchange (i new st)
           (declare (xargs :stobjs st :verify-guards nil))
           (stobj-let ((child (childreni i st))) (old child)
                      (let* ((old (content child)) (child (update-content new child))) (mv old child))
                      (mv old st)))",
    );
    scratch.atj_with_acl2(&["export", "book.lisp", "-o", "book.world"]).prints("");
    let forms = [
        "book.world",
        "(add 5 st)",
        "(update-total (let ((n 2)) (* n (total st))) st)",
        "(list (total st))",
        "(exchange 4999999 'a st)",
        "(exchange 0 'b st)",
        "(exchange 4999999 'c st)",
    ];
    for command in [&["eval"][..], &["run", "--shallow"]] {
        let printed = "(0 <st>)\n<st>\n(10)\n(0 <st>)\n(0 <st>)\n(A <st>)\n";
        scratch.atj(&[command, &forms].concat()).prints(printed);
    }
    for form in [
        "(cons st nil)",
        "(total child)",
        "(list (update-total 1 st))",
        "(let ((other st)) (total other))",
        "(childreni 0 st)",
        "(update-childreni 0 child st)",
    ] {
        scratch.atj(&["eval", "book.world", form]).fails(&["only ACL2 can check"]);
    }
}

#[test]
fn models_of_the_community_books_run_from_java() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::new();
    let book = repository("atj-gen/tests/atj/models/community.lisp");
    let functions = "load-factorial m1::m1 m1::stack add-adder simulate aignet::num-gates \
                     aig-eval parity-graph first-are-true results-of-acl2";
    let export = ["export", &book, "-o", "book.world"].into_iter().chain(functions.split(' '));
    scratch.atj_with_acl2(&export.collect::<Vec<_>>()).prints("");
    for (class, options) in [("Deep", &[][..]), ("Shallow", &["--shallow"])] {
        scratch.atj(&[&["gen", "book.world", "--java-class", class], options].concat()).prints("");
    }
    let calls = r#"{
        Code.initialize();
        Code.SStobj s = new Code.SStobj();
        Code.ACL2.load_factorial(read("30"), s);
        Acl2Value stack = Code.M1.stack(Code.M1.m1(s, read("1000")));

        Code.AignetStobj net = new Code.AignetStobj();
        Code.ACL2.add_adder(read("64"), read("0"), new Code.StrashStobj(), net);
        Acl2Value a = read("12345678901234567890"), b = read("9876543210987654321");
        Acl2Value gates = Code.AIGNET.num_gates(net);
        Acl2Value sum = Acl2Value.makeList(gates, Code.ACL2.simulate(a, b, net));

        Acl2Value n = read("1000"), graph = Code.ACL2.parity_graph(n);
        Acl2Value odd = Code.ACL2.aig_eval(graph, Code.ACL2.first_are_true(read("777"), n));
        Acl2Value even = Code.ACL2.aig_eval(graph, Code.ACL2.first_are_true(read("778"), n));

        show(Acl2Value.makeList(stack, sum, Acl2Value.makeList(odd, even)));
        show(Code.ACL2.results_of_acl2());
    }"#;
    let sources = ["Deep.java", "DeepEnvironment.java", "Shallow.java", "ShallowEnvironment.java"];
    let calls = ["Deep", "Shallow"].map(|class| calls.replace("Code", class)).concat();
    let results = "((265252859812191058636308480000000) (317 22222222112222222211) (T NIL))\n";
    scratch.java(&sources, &calls).prints(&results.repeat(4));
}

/// `NAME.lisp` is a book, and each line of `NAME.lsp` a form. From a `set-guard-checking` on, they
/// are a session of their own in which `atj` ignores guards.
fn check(name: &str, commands: &[&[&str]]) {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::new();
    let read = |extension| {
        fs::read_to_string(repository(&format!("atj-gen/tests/atj/models/{name}.{extension}")))
            .unwrap()
    };
    scratch.write("book.lisp", read("lisp"));
    let forms = read("lsp");
    let (checked, ignored) = forms.split_at(forms.find("(set-guard-checking").unwrap());
    let (setting, ignored) = ignored.split_once('\n').unwrap();
    for (guards, setting, forms) in [("check", "", checked), ("ignore", setting, ignored)] {
        let forms: Vec<_> = forms.lines().collect();
        let session: Vec<_> = forms.iter().flat_map(|&form| [SEPARATOR, form]).collect();
        let load = "(ld \"book.lisp\" :ld-skip-proofsp t :ld-error-action :error)";
        let quiet =
            "(set-inhibit-output-lst '(warning warning! observation)) (set-ld-prompt nil state)";
        let log = scratch
            .acl2(&format!("{load} {setting} {quiet} {} {SEPARATOR}", session.join("\n")))
            .out;
        let expected = outputs(&log, forms.len());
        assert!(expected.iter().any(|output| !output.is_empty()), "{log}");
        for command in commands {
            let arguments = ["book.lisp", "--guards", guards];
            let ran = scratch.atj_with_acl2(&[command, &arguments[..], &session].concat());
            let found = outputs(&ran.out, forms.len());
            let all = forms.iter().zip(found.iter().zip(&expected));
            let different: Vec<_> =
                all.filter(|(_, (found, expected))| found != expected).collect();
            assert!(different.is_empty(), "{command:?}, {guards}: {different:#?}\n{}", ran.err);
        }
    }
}

/// What each form has printed, with single spaces. That is nothing for a form that has failed.
fn outputs(log: &str, count: usize) -> Vec<String> {
    let tidy = |output: &str| match output.contains("ACL2 Error") || output.contains("ABORTING") {
        true => String::new(),
        false => {
            // GCL's compiler reports in comments.
            let lines = output.lines().filter(|line| !line.starts_with(';'));
            lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
        }
    };
    let outputs: Vec<_> = log.split(SEPARATOR).skip(1).take(count).map(tidy).collect();
    assert_eq!(outputs.len(), count, "{log}");
    outputs
}
