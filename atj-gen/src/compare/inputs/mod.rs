//! Generates arguments that are likely to satisfy a guard, by running the guard backwards.
//!
//! The arguments start as unknowns. Each test in the guard, and in the recognisers that it calls,
//! confines an unknown or offers a choice, and what is left open at the end is drawn at random. Half
//! of the time the function's own tests are followed too, so that rare branches are reached.

mod domain;
mod evaluate;
mod goal;
mod search;
mod shape;
mod store;
#[cfg(test)]
mod tests;

use aij_core::term::{Subterm, TermView};
use aij_core::{Definition, Kinds, Value, World, with_large_stack};
use fastrand::Rng;
use hashbrown::HashSet;

pub use self::domain::rational;
use self::domain::{Domain, Sampler};
use self::evaluate::Logic;
use self::goal::{Aim, Goal};
use self::search::Search;
use self::shape::Shapes;
use self::store::Scope;

/// How many terms one search may evaluate, and one that also follows the function's own tests.
const FUEL: u32 = 1_000_000;
const VISITING_FUEL: u32 = 30_000;
/// How many constants are taken from the code, nearest first.
const MAX_CONSTANTS: usize = 200;
/// The first attempts use small integers, so that costly calls cannot take all the time.
const MODEST_ATTEMPTS: usize = 16;
/// The largest size of an input: roughly, its number of conses.
const MAX_SIZE: usize = 48;

/// A stream of arguments for one function. They grow, and depend only on the seed.
pub struct Inputs<'w> {
    function: &'w Definition,
    logic: Logic<'w>,
    shapes: Shapes,
    constants: Vec<Value>,
    rng: Rng,
    attempts: usize,
    /// Whether a search has run out of fuel on the guard alone.
    has_run_dry: bool,
}

impl<'w> Inputs<'w> {
    pub fn new(world: &'w World, function: &'w Definition, seed: u64) -> Self {
        // A function has the same inputs whichever others are compared with it.
        let name = function.name.name().iter();
        let seed = name.fold(seed, |seed, &byte| Rng::with_seed(seed ^ u64::from(byte)).u64(..));
        Self {
            function,
            logic: Logic::new(world),
            shapes: Shapes::default(),
            constants: constants(world, function),
            rng: Rng::with_seed(seed),
            attempts: 0,
            has_run_dry: false,
        }
    }

    /// Tries once to find arguments. The caller checks them against the guard.
    pub fn attempt(&mut self, heeds_guard: bool) -> Option<Vec<Value>> {
        self.attempts += 1;
        let size = self.rng.usize(..=MAX_SIZE.min(self.attempts / 2));
        let body = self.function.term().filter(|_| self.rng.bool());
        let depth = self.rng.u8(..4);
        let sampler = Sampler::new(self.rng.fork(), size, &self.constants);
        let sampler = if self.attempts <= MODEST_ATTEMPTS { sampler.modest() } else { sampler };
        let fuel = if body.is_some() { VISITING_FUEL } else { FUEL };
        let mut search = Search::new(&self.logic, &mut self.shapes, sampler, fuel);
        search.keeps_counts_small = self.has_run_dry;

        let store = &mut search.evaluator.store;
        let formals = self.function.formals.iter();
        let scope: Scope =
            formals.map(|&name| (name, store.unknown(Domain::of(Kinds::ANY)))).collect();
        let guard = heeds_guard.then_some((&self.function.guard, Aim::Truth(true)));
        let goals = guard.into_iter().chain(body.map(|body| (body, Aim::Visit(depth))));
        let goals = goals.map(|(term, aim)| Goal { term: term.root(), scope: scope.clone(), aim });
        let find = || {
            search.solve(goals.collect()).then_some(())?;
            let Search { evaluator, sampler, .. } = &mut search;
            scope.iter().map(|&(_, id)| evaluator.store.complete(id, sampler)).collect()
        };
        let arguments = with_large_stack(find).ok()?;
        self.has_run_dry |= body.is_none() && search.evaluator.fuel == 0;
        arguments
    }
}

/// The constants in `function` and in what it calls, with the elements of those that are lists.
fn constants(world: &World, function: &Definition) -> Vec<Value> {
    let mut constants = Vec::new();
    let (mut functions, mut seen) = (vec![function], HashSet::<_>::from([function.name]));
    let mut next = 0;
    while let Some(function) = functions.get(next).filter(|_| constants.len() < MAX_CONSTANTS) {
        let terms = function.term().into_iter().chain([&function.guard]);
        let mut pending: Vec<Subterm> = terms.map(|term| term.root()).collect();
        while let Some(term) = pending.pop().filter(|_| constants.len() < MAX_CONSTANTS) {
            pending.extend(term.view().operands());
            match term.view() {
                TermView::Constant(value) => {
                    for part in [value].into_iter().chain(value.iter().take(16)) {
                        if super::is_within(part, 4 * MAX_SIZE) && !constants.contains(part) {
                            constants.push(part.clone());
                        }
                    }
                }
                TermView::Lambda { body, .. } => pending.push(body),
                TermView::Call(name, _) if seen.insert(name) => {
                    functions.extend(world.get(name).map(|callee| &**callee));
                }
                _ => {}
            }
        }
        next += 1;
    }
    constants
}
