//! Memory and threads are accounted for and released.

use std::sync::OnceLock;

use crate::support::{Scratch, has_acl2, repository};

/// A directory with `memory.world`, unless there is no ACL2.
fn create_scratch() -> Option<Scratch> {
    static WORLD: OnceLock<Vec<u8>> = OnceLock::new();
    let scratch = has_acl2().then(Scratch::new)?;
    let world = WORLD.get_or_init(|| {
        let book = repository("atj-gen/tests/atj/resources/memory.lisp");
        scratch.atj_with_acl2(&["export", &book, "-o", "memory.world"]).prints("");
        scratch.read("memory.world")
    });
    scratch.write("memory.world", world);
    Some(scratch)
}

/// Generates `Code` in `package`, with `Memory.java` beside it. Returns the paths of all the files.
fn generate_sources(scratch: &Scratch, package: &str, options: &[&str]) -> Vec<String> {
    let arguments = ["gen", "memory.world", "--java-class", "Code", "--java-package", package];
    scratch.atj(&[&arguments, options].concat()).prints("");
    let source = include_str!("Memory.java");
    scratch.write(&format!("{package}/Memory.java"), format!("package {package}; {source}"));
    scratch.list(package).iter().map(|file| format!("{package}/{file}")).collect()
}

#[test]
fn each_command_runs_a_stobj_of_four_gibibytes() {
    if !has_acl2() {
        return;
    }
    let book = repository("atj-gen/tests/atj/resources/memory.lisp");
    let forms = ["(poke 4000000000 7 cpu)", "(rami 4000000000 cpu)", "(peek 4000000001 cpu)"];
    for command in [&["eval"][..], &["run"], &["run", "--shallow"]] {
        let ran = Scratch::new().atj_with_acl2(&[command, &[&book], &forms].concat());
        ran.prints("<cpu>\n7\n0\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn large_arrays_cost_what_is_written_and_dropped_stobjs_are_freed() {
    let Some(scratch) = create_scratch() else { return };
    let deep = generate_sources(&scratch, "deep", &[]);
    let shallow = generate_sources(&scratch, "shallow", &["--shallow"]);
    let sources: Vec<_> = deep.iter().chain(&shallow).map(String::as_str).collect();
    let statements = "deep.Memory.useLargeArrays();
                      shallow.Memory.useLargeArrays();
                      System.out.println(deep.Memory.measurePeakMebibytes() < 400);
                      deep.Memory.dropStobjs();
                      System.out.println(deep.Memory.measurePeakMebibytes() < 1000);";
    let elements = "4294967296 [0, 1, 2, 3, 4, 0] 9\n\
        index 4294967296 is out of bounds for the field RAM of CPU, of length 4294967296\n\
        [-1, 5, -1] 4294967295\n\
        (:USED 1)(:FREE)\n";
    scratch.java(&sources, statements).prints(&(elements.repeat(2) + "true\ntrue\n"));
}
