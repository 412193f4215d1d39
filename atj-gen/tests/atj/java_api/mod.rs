//! Stobjs and callbacks from Java. The programs beside this file run on each embedding.

use std::fs;
use std::sync::OnceLock;

use crate::support::{Scratch, has_acl2, repository, run};

/// For each generated class, its package, and how it is made from the book's world.
const VARIANTS: [(&str, &[&str]); 4] = [
    ("deep", &[]),
    ("shallow", &["--shallow"]),
    ("assuming", &["--guards", "assume"]),
    ("ignoring", &["--shallow", "--guards", "ignore"]),
];

/// What `Stobjs.check` does to a new stobj, in the logic.
const UPDATED: &str = "(let* ((st (resize-bytes 4 (set-total -3 (create-st))))
                              (st (update-bytesi 2 2 (update-bytesi 1 255 st)))
                              (st (counts-put 1 10 (counts-put 2 20 (update-elementsi 1 'x st)))))
                         (others-put 'cell (update-content 8 (create-cell)) st))";

fn beside(name: &str) -> String {
    repository(&format!("atj-gen/tests/atj/java_api/{name}"))
}

/// A directory with `book.world`, unless there is no ACL2.
fn with_world() -> Option<Scratch> {
    static WORLD: OnceLock<Vec<u8>> = OnceLock::new();
    let scratch = has_acl2().then(Scratch::new)?;
    let world = WORLD.get_or_init(|| {
        scratch.atj_with_acl2(&["export", &beside("book.lisp"), "-o", "book.world"]).prints("");
        scratch.read("book.world")
    });
    scratch.write("book.world", world);
    Some(scratch)
}

/// Generates `Code` in `package`, and puts each of `programs` there. Gives all their files.
fn generate(scratch: &Scratch, package: &str, options: &[&str], programs: &[&str]) -> Vec<String> {
    let names = ["gen", "book.world", "--java-class", "Code", "--java-package", package];
    scratch.atj(&[&names, options].concat()).prints("");
    for program in programs {
        let source = fs::read_to_string(beside(program)).unwrap();
        scratch.write(&format!("{package}/{program}"), format!("package {package}; {source}"));
    }
    scratch.list(package).iter().map(|file| format!("{package}/{file}")).collect()
}

#[test]
fn both_embeddings_have_the_same_stobjs_and_callbacks() {
    let Some(scratch) = with_world() else { return };
    let programs = ["Checks.java", "Stobjs.java", "Callbacks.java"];
    let files = VARIANTS.map(|(package, options)| generate(&scratch, package, options, &programs));
    let checks = VARIANTS.map(|(package, _)| {
        format!("show({package}.Stobjs.check()); {package}.Callbacks.check();")
    });
    let ran = scratch.java(
        &files.iter().flatten().map(String::as_str).collect::<Vec<_>>(),
        &(checks.concat()
            + r#"deep.Stobjs.checkGuards();
                 shallow.Stobjs.checkGuards();
                 deep.Stobjs.refuse(shallow.Stobjs.stobj());
                 shallow.Stobjs.refuse(deep.Stobjs.stobj());

                 Acl2World world = Acl2World.load(Path.of("book.world"));
                 Acl2Stobj st = Acl2Stobj.make(world, Acl2Symbol.makeAcl2("ST"));
                 st.scalarField(Acl2Symbol.makeAcl2("TOTAL")).set(2);
                 show(world.function(Acl2Symbol.makeAcl2("ADD")).call(read("3"), st));
                 show(assuming.Code.ACL2.total(st));
                 try {
                     world.function(Acl2Symbol.makeAcl2("ONLY")).call(new deep.Code.ParentStobj());
                 } catch (IllegalArgumentException expected) {
                     System.out.println(expected.getMessage());
                 }"#),
    );
    let value = ran.out.lines().next().unwrap_or_default();
    let by_name = "(2 :<STOBJ>)\n5\nonly stobj-let may call ONLY: use the field's child\n";
    ran.prints(&(format!("{value}\n").repeat(VARIANTS.len()) + by_name));

    let book = beside("book.lisp");
    let judged = scratch.acl2(&format!(
        "(ld {book:?} :ld-skip-proofsp t :ld-error-action :error)
         (er-progn (thm (equal {UPDATED} '{value})) (value (list 'values 'agree)))"
    ));
    assert!(judged.out.contains("(VALUES AGREE)"), "{}", judged.out);
}

/// The first release exported that world from `book.lisp`, for `add`, `exchange` and `content`.
#[test]
fn a_world_that_does_not_describe_its_stobjs_still_runs() {
    let scratch = Scratch::new();
    scratch.write("book.world", fs::read(beside("undescribed.world")).unwrap());
    let variants = &VARIANTS[..2];
    let files =
        variants.iter().flat_map(|(package, options)| generate(&scratch, package, options, &[]));
    let files: Vec<_> = files.collect();
    let uses = variants.iter().map(|(package, _)| {
        r#"{ Acl2Value st = Code.ACL2.add(read("5"), Code.ACL2.create_st()).$1;
             show(Code.ACL2.add(read("1"), st).$0);
             show(Code.ACL2.content(Code.ACL2.exchange(Code.ACL2.create_twin(), Code.ACL2.create_cell()).$0));
             try {
                 ((Acl2Stobj) st).toValue();
             } catch (IllegalStateException expected) {
                 System.out.println(expected.getMessage());
             } }"#
            .replace("Code.", &format!("{package}.Code."))
    });
    let sources: Vec<_> = files.iter().map(String::as_str).collect();
    let advice =
        "the code has no description of a stobj ST: generate or export it again from the book";
    scratch
        .java(&sources, &uses.collect::<String>())
        .prints(&format!("5\nNIL\n{advice}\n").repeat(2));
}

/// `AIJ_SOAK_SECONDS` makes it longer, and `--nocapture` shows the measures.
#[test]
#[cfg(target_os = "linux")]
fn memory_stays_flat_in_a_soak() {
    let Some(scratch) = with_world() else { return };
    let programs = ["Checks.java", "Exercise.java"];
    let files = VARIANTS[..2]
        .iter()
        .flat_map(|(package, options)| generate(&scratch, package, options, &programs));
    let files: Vec<_> = files.chain([beside("Soak.java")]).collect();
    scratch.java(&files.iter().map(String::as_str).collect::<Vec<_>>(), "").prints("");
    // Only the soak's own class loaders may find the generated classes.
    scratch.write("main/Soak.class", scratch.read("classes/Soak.class"));

    let seconds = std::env::var("AIJ_SOAK_SECONDS").map_or(3, |text| text.parse().unwrap());
    let [seconds, rounds] = [seconds, (seconds / 10).max(6)].map(|number: u32| number.to_string());
    let options = ["-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-cp", "aij.jar:main", "Soak"];
    let mut java = scratch.command(atj_gen::java::tool("java"), &options);
    // Allocators otherwise keep about 100 MB that is free, which would hide a leak.
    java.envs([
        ("MIMALLOC_PURGE_DELAY", "0"),
        ("MIMALLOC_ALLOW_THP", "0"),
        ("MALLOC_ARENA_MAX", "1"),
    ]);
    let ran = run(java.args([&seconds, &rounds, "classes"]), "");
    println!("{}", ran.out);
    assert_eq!(ran.code, Some(0), "{}", ran.err);
}
