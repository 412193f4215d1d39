//! Estimates of a branch, from its text, by which the search chooses between two.

use aij_core::linkage::{Instance, Step};
use aij_core::term::Subterm;
use hashbrown::HashMap;

use super::evaluate::{Callee, Logic};

/// What taking a branch leads to.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// How many ways through it do not end in `NIL`, so that each clause of a `case` is as likely.
    pub ways: f64,
    /// The fewest calls of recursive functions on one of those ways.
    pub least_recursion: u32,
    /// Whether any way calls a recursive function, and so can make the input grow.
    pub grows: bool,
}

/// The shapes that have been worked out so far.
#[derive(Default)]
pub struct Shapes {
    terms: HashMap<u64, Shape>,
    /// Whether each function is recursive, or calls one that is.
    recursive: HashMap<Instance, bool>,
}

impl Shape {
    const LEAF: Self = Self { ways: 1.0, least_recursion: 0, grows: false };
    const DEAD_END: Self = Self { ways: 0.0, least_recursion: u32::MAX, grows: false };

    fn or(self, other: Self) -> Self {
        Self {
            ways: self.ways + other.ways,
            least_recursion: self.least_recursion.min(other.least_recursion),
            grows: self.grows || other.grows,
        }
    }

    /// This, once `first` has been evaluated.
    fn after(self, first: Self) -> Self {
        let recursion = if first.ways > 0.0 { first.least_recursion } else { 0 };
        Self {
            least_recursion: self.least_recursion.saturating_add(recursion),
            grows: self.grows || first.grows,
            ..self
        }
    }
}

impl Shapes {
    pub fn of<'w>(&mut self, logic: &Logic<'w>, term: Subterm<'w>) -> Shape {
        let key = term.as_value().identity();
        if let Some(&shape) = self.terms.get(&key) {
            return shape;
        }
        let mut of = |term| self.of(logic, term);
        let shape = match logic.step(term) {
            Step::Constant(value) if value.is_nil() => Shape::DEAD_END,
            Step::If(test, then, otherwise) => of(then).or(of(otherwise)).after(of(test)),
            Step::Or(first, second) => of(first).or(of(second)),
            Step::Lambda(_, arguments, body) => {
                let body = of(body);
                arguments.map(of).fold(body, Shape::after)
            }
            Step::Call(instance, arguments) => {
                let operands = arguments.map(of).fold(Shape::LEAF, Shape::after);
                let grows = self.is_recursive(logic, instance);
                Shape { ways: 1.0, least_recursion: grows.into(), grows }.after(operands)
            }
            _ => Shape::LEAF,
        };
        self.terms.insert(key, shape);
        shape
    }

    fn is_recursive(&mut self, logic: &Logic, instance: Instance) -> bool {
        // A function that is met again while its body is being read is on a cycle.
        if let Err(known) = self.recursive.try_insert(instance, true) {
            return *known.entry.get();
        }
        let recursive = match logic.callee(instance) {
            Callee::Term(_, body) => self.of(logic, body).grows,
            _ => false,
        };
        self.recursive.insert(instance, recursive);
        recursive
    }
}
