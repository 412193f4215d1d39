//! Random programs, run on every engine. A difference is shrunk, and shown as a book and a call.
//!
//! `AIJ_FUZZ=FIRST..LAST` chooses the seeds of a longer run, or repeats one.

mod engines;
mod generate;
mod grammar;
mod program;
mod seeds;
mod shrink;
#[allow(dead_code)]
#[path = "../atj/support.rs"]
mod support;

use std::ops::Range;

use aij_core::Guards;

use engines::{Difference, Kind, Setup};
use generate::Language;
use program::Program;
use seeds::seeds;
use support::{Release, Scratch, get_release, has_acl2};

/// A seed runs with the mode at its remainder.
const MODES: [Guards; 4] = [Guards::Check, Guards::Assume, Guards::Check, Guards::Ignore];
/// How many seeds share the books, the JVMs and the ACL2 processes of one round.
const ROUND: usize = 800;
/// How many differences of one book are shrunk and shown.
const SHOWN: usize = 3;

#[test]
fn native_code_agrees_with_the_interpreter() {
    check(Language::Plain, &[Kind::Native], seeds(1000..1300));
}

#[test]
fn plain_programs_agree_on_all_four() {
    check(Language::Plain, &all_kinds(), seeds(0..80));
}

#[test]
fn models_agree_on_all_four() {
    if has_acl2() {
        check(Language::Models, &all_kinds(), seeds(0..40));
    }
}

#[test]
fn a_planted_fault_is_found_and_shrunk() {
    let setup = Setup { language: Language::Plain, guards: Guards::Check, kinds: &[Kind::Faulty] };
    let programs = programs(0..40, Language::Plain, setup.kinds);
    let differences = setup.run(&programs).differences;
    let size = |difference: &&Difference| programs[difference.program].1.text("").len();
    let largest = differences.iter().max_by_key(size).expect("no difference is found");
    let report = shrunk(setup, &programs[largest.program].1, largest);
    assert_eq!(report.matches("(logxor ").count(), 1, "{report}");
    let definitions = report.lines().take_while(|line| !line.starts_with("(P"));
    assert!(definitions.map(str::len).sum::<usize>() < size(&largest) / 2, "{report}");
}

#[test]
fn shallow_java_compiles_with_no_warning() {
    let programs = programs(2000..2030, Language::Plain, &[Kind::Shallow]);
    let events: String = programs.iter().map(|(prefix, program)| program.text(prefix)).collect();
    let scratch = Scratch::new();
    scratch.write("book.lisp", engines::book(Language::Plain, &events));
    scratch.atj(&["gen", "--shallow", "book.lisp"]).prints("");
    let sources = scratch.list(".");
    let sources = sources.iter().map(String::as_str).filter(|name| name.ends_with(".java"));
    scratch.java(&sources.collect::<Vec<_>>(), "Acl2Code.initialize();").prints("");
}

fn all_kinds() -> Vec<Kind> {
    // The stress is for the native collector, and the other engines have had their turn.
    if engines::is_stressed() {
        return vec![Kind::Native];
    }
    [Kind::Native, Kind::Shallow].into_iter().chain(has_acl2().then_some(Kind::Acl2)).collect()
}

fn programs(
    seeds: impl Iterator<Item = u64>,
    language: Language,
    kinds: &[Kind],
) -> Vec<(String, Program)> {
    let needs_acl2 = language == Language::Models || kinds.contains(&Kind::Acl2);
    let has_floats = !needs_acl2 || get_release() > Some(Release::V8_5);
    let generate = |seed| (format!("seed{seed}-"), generate::program(seed, language, has_floats));
    seeds.map(generate).collect()
}

fn check(language: Language, kinds: &[Kind], seeds: Range<u64>) {
    let (mut calls, mut values, mut judged, mut differences) = (0, 0, 0, 0);
    for first in seeds.clone().step_by(ROUND) {
        let round = first..seeds.end.min(first + ROUND as u64);
        for guards in [Guards::Check, Guards::Assume, Guards::Ignore] {
            let own = round.clone().filter(|&seed| MODES[seed as usize % MODES.len()] == guards);
            let setup = Setup { language, guards, kinds };
            let programs = programs(own, language, kinds);
            if programs.is_empty() {
                continue;
            }
            let found = setup.run(&programs);
            (calls, values, judged) =
                (calls + found.calls, values + found.values, judged + found.judged);
            differences += found.differences.len();
            for difference in found.differences.iter().take(SHOWN) {
                let (name, program) = &programs[difference.program];
                println!("; {name}, {guards:?}\n{}\n", shrunk(setup, program, difference));
            }
        }
        println!(
            "{language:?} {}..{} on {kinds:?}: {calls} calls, {values} values, \
             {judged} judged by ACL2, {differences} programs differ",
            seeds.start, round.end
        );
    }
    assert_eq!(differences, 0, "the engines differ");
    assert!(values > calls / 2, "only {values} of {calls} calls had a value");
    assert!(judged > calls / 2 || !kinds.contains(&Kind::Acl2), "ACL2 judged only {judged} calls");
}

/// The smallest program found that has the difference: its definitions, the call and the answers.
fn shrunk(setup: Setup, program: &Program, difference: &Difference) -> String {
    let setup = Setup { kinds: &[difference.kind], ..setup };
    let program =
        Program { calls: vec![program.calls[difference.call].clone()], ..program.clone() };
    let mut report = format!("{}{}", program.text(""), difference.report);
    shrink::shrink(program, |candidates| {
        let name =
            |(index, candidate): (usize, &Program)| (format!("p{index}-"), candidate.clone());
        let named: Vec<_> = candidates.iter().enumerate().map(name).collect();
        let first = setup.run(&named).differences.into_iter().next()?;
        let (prefix, candidate) = &named[first.program];
        report = format!("{}{}", candidate.text(prefix), first.report);
        Some(first.program)
    });
    report
}
