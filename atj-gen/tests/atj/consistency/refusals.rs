//! An abstract stobj is refused after an export has failed, from forms and from Java.

use super::{export_book, generate_classes, get_path};
use crate::support::Scratch;

const INVALID: &str = "is invalid: an earlier call failed while updating it";

/// Runs the forms with each of `commands`. Unless `swaps_in_place`, a failure undoes a swap.
fn check_forms(scratch: &Scratch, commands: &[&[&str]], swaps_in_place: bool) {
    let swap_cases = [
        // The failure comes after the swap, in what is now BRANCH.
        ("(swap-and-move 60 bank branch)", ""),
        ("(total bank)", "100\n"),
        ("(branch-total branch)", INVALID),
    ];
    let other_cases = [
        ("(move 5 bank)", "<bank>\n"),
        // The export's own guard is checked before it starts.
        ("(move 'a bank)", ""),
        ("(total bank)", "100\n"),
        ("(move 60 bank)", ""),
        ("(total bank)", INVALID),
        ("(move 1 bank)", INVALID),
        ("(group-move 60 group)", ""),
        ("(group-total group)", INVALID),
        ("(move-in-child 60 store)", ""),
        ("(get-child-total store)", INVALID),
        ("(get-table-totals store)", "(100 100)\n"),
        ("(move-in-tables 1 store)", "<store>\n"),
        ("(move-in-tables 60 store)", ""),
        ("(get-table-totals store)", INVALID),
        ("(word store)", "0\n"),
    ];
    let cases: Vec<_> =
        swap_cases.into_iter().filter(|_| swaps_in_place).chain(other_cases).collect();
    let forms: Vec<_> = cases.iter().map(|&(form, _)| form).collect();
    let (refusals, values): (Vec<_>, Vec<_>) =
        cases.into_iter().map(|(_, outcome)| outcome).partition(|&outcome| outcome == INVALID);
    for &command in commands {
        let ran = scratch.atj_with_acl2(&[command, &forms].concat());
        let found = (ran.out.as_str(), ran.err.matches(INVALID).count());
        assert_eq!(found, (&*values.concat(), refusals.len()), "{command:?}: {}", ran.err);
    }
}

#[test]
fn forms_cannot_use_a_stobj_after_its_export_has_failed() {
    let Some(scratch) = export_book() else { return };
    let commands: [&[&str]; _] = [
        &["eval", &get_path("book.lisp")],
        &["eval", "book.world", "--guards", "ignore"],
        &["run", "book.world"],
        &["run", "--shallow", "book.world"],
    ];
    check_forms(&scratch, &commands, true);
}

/// Release 0.1.0 exported that file from `book.lisp`. Never export it again.
#[test]
fn a_world_whose_stobjs_have_no_status_is_given_one() {
    let world = get_path("without-status.world");
    check_forms(&Scratch::new(), &[&["eval", &world], &["run", "--shallow", &world]], false);
}

#[test]
fn java_cannot_use_a_stobj_after_its_export_has_failed() {
    let Some(scratch) = export_book() else { return };
    let files = generate_classes(&scratch, &["Refusals.java"]);
    let sources: Vec<_> = files.iter().map(String::as_str).collect();
    scratch.java(&sources, "deep.Refusals.check(); shallow.Refusals.check();").prints("");
}
