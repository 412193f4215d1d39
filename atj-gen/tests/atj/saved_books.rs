//! A book as people really save it gives the clean book's result, through both front ends.

use crate::support::{Scratch, has_acl2};

const MAIN: &str = "; A comment.\n(in-package \"ACL2\")\n#| Another. |#\n(include-book \"part\")
(defun f (x)\n  (list #\\a (g x)\n        'b\n        12\n        \"c\")) ; The end.\n";
const PART: &str = "(in-package \"ACL2\")\n; A comment.\n(defun g (x)\n  (+ x 1))\n";
const VALUE: &str = "(#\\a 2 B 12 \"c\")\n";

/// Saves the book in every way at once, with this comment, and gives its path.
fn save(scratch: &Scratch, comment: &[u8]) -> &'static str {
    let saved = |clean: &str| {
        let text = clean.trim_end().replace('\n', "\r\n").replace("  ", "\t");
        let text = text.replace("\n(defun", "\n\x0C\r\n\x0C(defun");
        text.split("comment").map(str::as_bytes).collect::<Vec<_>>().join(comment)
    };
    scratch.write("déjà vu/part.lisp", saved(PART));
    scratch.write("déjà vu/my café.lisp", ["\u{FEFF}".as_bytes(), &saved(MAIN)].concat());
    "déjà vu/my café.lisp"
}

/// In UTF-8, with bytes that are line ends or spaces in other encodings, and in Latin-1.
const COMMENTS: [&[u8]; 2] = ["café … Å à ∀".as_bytes(), b"caf\xE9 \xFF"];

#[test]
fn the_built_in_front_end_reads_it() {
    for comment in COMMENTS {
        let scratch = Scratch::new();
        scratch.atj(&["eval", save(&scratch, comment), "(f 1)"]).prints(VALUE);
    }
}

#[test]
fn acl2_reads_it() {
    if has_acl2() {
        let scratch = Scratch::new();
        let book = save(&scratch, &COMMENTS.concat());
        scratch.atj_with_acl2(&["eval", "--acl2", book, "(f 1)"]).prints(VALUE);
    }
}

#[test]
fn acl2s_own_trouble_with_crlf_is_named() {
    let scratch = Scratch::with_book("(defun f () (list #\\Space\r\n))");
    scratch.atj(&["eval", "book.lisp", "(f)"]).prints("(#\\Space)\n");
    if has_acl2() {
        let ran = scratch.atj_with_acl2(&["eval", "--acl2", "book.lisp", "(f)"]);
        ran.fails(&["book.lisp:2:19", "save the book with LF"]);
    }
}

#[test]
fn what_acl2_could_not_read_is_refused_with_the_cause() {
    let scratch = Scratch::new();
    let wide =
        format!("\u{FEFF}{PART}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    scratch.write("wide.lisp", wide);
    scratch.write("old.lisp", PART.replace('\n', "\r"));
    for command in [&["eval"][..], &["eval", "--acl2"]] {
        let eval = |book| scratch.atj(&[command, &[book, "(g 1)"]].concat());
        eval("wide.lisp").fails(&["wide.lisp is not 8-bit text", "UTF-16"]);
        eval("old.lisp").fails(&["carriage returns alone", "LF or CRLF"]);
    }
}

#[test]
fn forms_on_standard_input_are_read_as_a_book_is() {
    let scratch = Scratch::with_book("(defun f (x) x)");
    scratch.atj_reading(&["eval", "book.lisp"], "\u{FEFF}(f 1)\r\n(f 2)").prints("1\n2\n");
}
