//! Tables of forms with their values, checked on every engine and at ACL2's prompt.

use aij_core::reader::{Reader, read_one};
use aij_core::{Package, Value};

use crate::support::Scratch;

/// A form, and its value as `atj` prints it or else [`FAILS`].
pub type Case<'c> = (&'c str, &'c str);

/// Stands for an error.
pub const FAILS: &str = ":FAILS";
/// The commands that evaluate forms: native code, deep Java and shallow Java.
pub const ENGINES: [&[&str]; 3] = [&["eval"], &["run"], &["run", "--shallow"]];

/// Checks `cases` through each of [`ENGINES`] with these `arguments`, which name the book.
#[track_caller]
pub fn check_engines(scratch: &Scratch, arguments: &[&str], cases: &[Case]) {
    // An error prints nothing on standard output, so a marker follows each form.
    let forms: Vec<_> = cases.iter().flat_map(|&(form, _)| [form, ":next"]).collect();
    for command in ENGINES {
        let ran = scratch.atj_with_acl2(&[command, arguments, &forms].concat());
        let outputs: Vec<_> = ran.out.split_terminator(":NEXT\n").collect();
        assert_eq!(outputs.len(), cases.len(), "{command:?}: {ran:?}");
        for ((form, expected), output) in cases.iter().zip(outputs) {
            let found = if output.is_empty() { FAILS } else { output.trim_end() };
            assert_eq!(found, *expected, "{command:?} {arguments:?} {form}\n{}", ran.err);
        }
        assert!(!ran.err.contains("internal error"), "{}", ran.err);
    }
}

/// Checks `cases` at ACL2's prompt, after it has loaded `book.lisp` and run `commands`.
#[track_caller]
pub fn check_acl2(scratch: &Scratch, commands: &str, cases: &[Case]) {
    let book = Value::string(scratch.path("book.lisp").as_os_str().as_encoded_bytes());
    // After a Lisp error GCL discards the input of the innermost `ld`, so each form has its own.
    let forms: String =
        cases.iter().map(|(form, _)| format!("(ld '((answer {form})))\n")).collect();
    let answers = ask_acl2(&format!(
        "(assign answers '(:book-is-not-loaded))
         (er-progn (ld {book} :ld-skip-proofsp 'include-book :ld-error-action :error)
                   (assign answers nil))
         {commands}\n{forms}"
    ));
    assert_eq!(answers.len(), cases.len(), "{answers:?}");
    for ((form, expected), answer) in cases.iter().zip(answers) {
        assert_eq!(answer, read_one(expected, Package::ACL2).unwrap(), "in ACL2, {form}");
    }
}

/// Runs `commands` at ACL2's prompt, where `(answer form)` records what `form` gives.
pub fn ask_acl2(commands: &str) -> Vec<Value> {
    let scratch = Scratch::new();
    let file = Value::string(scratch.path("answers.lsp").as_os_str().as_encoded_bytes());
    // A Lisp error returns to the prompt, so the failure is recorded first.
    scratch.write(
        "commands.lsp",
        format!(
            "(assign answers nil)
             (defmacro answer (form)
               `(er-progn (assign answers (cons :fails (@ answers)))
                          (er-let* ((result (trans-eval ',form 'answer state t)))
                            (assign answers (cons (cdr result) (cdr (@ answers)))))))
             {commands}
             (mv-let (out state) (open-output-channel {file} :object state)
               (pprogn (print-object$ (reverse (@ answers)) out state)
                       (close-output-channel out state)))"
        ),
    );
    let transcript = scratch.acl2(
        "#+sbcl :q #+sbcl (setq sb-ext:*invoke-debugger-hook* nil) #+sbcl (lp)
         (ld \"commands.lsp\" :ld-error-action :continue)",
    );
    assert!(scratch.path("answers.lsp").exists(), "{}", transcript.out);
    let answers = Reader::new(&scratch.read("answers.lsp")).read().expect(&transcript.out);
    answers.unwrap().iter().cloned().collect()
}
