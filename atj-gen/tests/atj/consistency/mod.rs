//! A failed call leaves each stobj, table and array consistent or refused.

mod failures;
mod refusals;
mod releases;

use std::fs;
use std::sync::OnceLock;

use crate::support::{Scratch, has_acl2, repository};

fn get_path(name: &str) -> String {
    repository(&format!("atj-gen/tests/atj/consistency/{name}"))
}

/// A directory with `book.world`, exported from `book.lisp`, unless there is no ACL2.
fn export_book() -> Option<Scratch> {
    static WORLD: OnceLock<Vec<u8>> = OnceLock::new();
    let scratch = has_acl2().then(Scratch::new)?;
    let world = WORLD.get_or_init(|| {
        scratch.atj_with_acl2(&["export", &get_path("book.lisp"), "-o", "book.world"]).prints("");
        scratch.read("book.world")
    });
    scratch.write("book.world", world);
    Some(scratch)
}

/// Generates `Code` in the packages `deep` and `shallow`, and copies `programs` into each. Returns
/// the paths of all their files.
fn generate_classes(scratch: &Scratch, programs: &[&str]) -> Vec<String> {
    let generate = |(package, options): (&str, &[&str])| {
        let arguments = ["gen", "book.world", "--java-class", "Code", "--java-package", package];
        scratch.atj(&[&arguments, options].concat()).prints("");
        for program in programs {
            let source = fs::read_to_string(get_path(program)).unwrap();
            scratch.write(&format!("{package}/{program}"), format!("package {package}; {source}"));
        }
        scratch.list(package).iter().map(|file| format!("{package}/{file}")).collect::<Vec<_>>()
    };
    [("deep", &[][..]), ("shallow", &["--shallow"])].into_iter().flat_map(generate).collect()
}
