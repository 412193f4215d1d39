//! Makes a failing program smaller. Every term keeps its sort, so a typed program stays typed.

use std::time::{Duration, Instant};

use crate::grammar;
use crate::program::{Part, Program, Term};

/// How many candidates are tried together, as in one run of javac.
const BATCH: usize = 48;
const TIMEOUT: Duration = Duration::from_secs(120);

/// Offers ever smaller versions of `program`, which has one call, while one of them still fails.
pub fn shrink(mut program: Program, mut first_failing: impl FnMut(&[Program]) -> Option<usize>) {
    let start = Instant::now();
    loop {
        let mut candidates = simpler_programs(&program);
        let present = size(&program);
        candidates.retain(|candidate| size(candidate) < present);
        candidates.sort_by_cached_key(size);
        let mut batches = candidates.chunks(BATCH).take_while(|_| start.elapsed() < TIMEOUT);
        match batches.find_map(|batch| Some(&batch[first_failing(batch)?])) {
            Some(smaller) => program = smaller.clone(),
            None => return,
        }
    }
}

fn size(program: &Program) -> usize {
    let call = &program.calls[0];
    program.text("").len() + call.arguments.concat().len() + call.rounds
}

fn simpler_programs(program: &Program) -> Vec<Program> {
    let mut found = Vec::new();
    let mut add = |change: &dyn Fn(&mut Program)| {
        found.push(program.clone());
        change(found.last_mut().unwrap());
    };
    for (index, function) in program.functions.iter().enumerate() {
        add(&|program| program.functions[index].step = None);
        for base in simpler_terms(&function.base) {
            add(&|program| program.functions[index].base = base.clone());
        }
        for step in function.step.iter().flat_map(simpler_terms) {
            add(&|program| program.functions[index].step = Some(step.clone()));
        }
    }
    add(&|program| program.calls[0].rounds /= 2);
    for (position, formal) in
        program.functions[program.calls[0].function].formals.iter().enumerate()
    {
        let least = grammar::sort_of(formal).unwrap().data[0].text;
        add(&|program| program.calls[0].arguments[position] = least.into());
    }
    found
}

/// `term` with one of its subterms replaced by the least of its sort, or by a term inside it.
fn simpler_terms(term: &Term) -> Vec<Term> {
    let mut found = vec![Term::leaf(term.sort, term.sort.least())];
    let mut inside: Vec<_> = term.children().collect();
    while let Some(inner) = inside.pop() {
        match inner.sort.is_within(term.sort) {
            true => found.push(Term { sort: term.sort, ..inner.clone() }),
            false => inside.extend(inner.children()),
        }
    }
    for (position, part) in term.parts.iter().enumerate() {
        let Part::Term(changes, child) = part else { continue };
        for simpler in simpler_terms(child) {
            let mut copy = term.clone();
            copy.parts[position] = Part::Term(changes, simpler);
            found.push(copy);
        }
    }
    found
}
