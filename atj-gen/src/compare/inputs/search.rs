//! Meets goals by random choices, and goes back on those that lead nowhere.
//!
//! All that follows without a choice is worked out before each one. So the length in
//! `(and (byte-listp x) (equal (len x) 32))` is known before `byte-listp` picks another.

use aij_core::{Kinds, Value};

use super::domain::{Domain, Sampler};
use super::evaluate::{Evaluator, Logic};
use super::goal::{Aim, Choice, Goal, Progress};
use super::shape::{Shape, Shapes};

/// How often an unknown is drawn afresh, before an earlier choice is blamed.
const DRAWS: usize = 6;
/// How many choices may fail. Starting again is better than undoing one choice after another.
const SETBACKS: u32 = 120;

/// One attempt to find the arguments of a call.
pub struct Search<'w, 's> {
    pub evaluator: Evaluator<'w, 's>,
    pub sampler: Sampler<'s>,
    /// Whether the integers that the guard branches on are to be small, since it may count them down.
    pub keeps_counts_small: bool,
    logic: &'s Logic<'w>,
    shapes: &'s mut Shapes,
    /// How much likelier a branch is if it makes the input grow, while that is small.
    eagerness: f64,
    setbacks: u32,
}

impl<'w, 's> Search<'w, 's> {
    pub fn new(
        logic: &'s Logic<'w>,
        shapes: &'s mut Shapes,
        mut sampler: Sampler<'s>,
        fuel: u32,
    ) -> Self {
        let eagerness = 1.0 + sampler.rng.f64() * sampler.size as f64;
        Self {
            evaluator: Evaluator::new(logic, fuel),
            sampler,
            logic,
            shapes,
            eagerness,
            keeps_counts_small: false,
            setbacks: 0,
        }
    }

    /// Confines the unknowns until every one of `goals` is met, if it can.
    pub fn solve(&mut self, goals: Vec<Goal<'w>>) -> bool {
        let Some(mut waiting) = self.propagate(goals) else { return false };
        let ranks: Vec<_> = waiting.iter().map(|(_, choice)| rank(choice)).collect();
        let Some(&first) = ranks.iter().min() else { return true };
        let candidates: Vec<_> = (0..ranks.len()).filter(|&index| ranks[index] == first).collect();
        let index = match waiting[candidates[0]].1 {
            Choice::Branch { .. } => candidates[self.sampler.rng.usize(..candidates.len())],
            _ => candidates[0],
        };
        let (goal, choice) = waiting.remove(index);
        let others: Vec<_> = waiting.into_iter().map(|(goal, _)| goal).collect();

        let mark = self.evaluator.store.mark();
        let order = self.order(&choice);
        for attempt in 0..if matches!(choice, Choice::Branch { .. }) { 2 } else { DRAWS } {
            let next = self.choose(&goal, &choice, attempt, order);
            if next.is_some_and(|next| self.solve([next, others.clone()].concat())) {
                return true;
            }
            self.evaluator.store.restore(mark);
            self.setbacks += 1;
            if self.setbacks > SETBACKS || self.evaluator.fuel == 0 {
                break;
            }
        }
        false
    }

    /// Works on the goals until each waits for a choice.
    fn propagate(&mut self, mut goals: Vec<Goal<'w>>) -> Option<Vec<(Goal<'w>, Choice<'w>)>> {
        loop {
            let (mut waiting, mut is_stale) = (Vec::new(), false);
            goals.reverse();
            while let Some(goal) = goals.pop() {
                match goal.advance(self.logic, &mut self.evaluator) {
                    Progress::Impossible => return None,
                    Progress::Waiting(choice) => waiting.push((goal, choice)),
                    Progress::Reduced(parts) => {
                        is_stale |= !waiting.is_empty();
                        goals.extend(parts.into_iter().rev());
                    }
                }
            }
            if !is_stale {
                return Some(waiting);
            }
            goals = waiting.into_iter().map(|(goal, _)| goal).collect();
        }
    }

    /// For a branch, whether its test is made true first.
    fn order(&mut self, choice: &Choice<'w>) -> bool {
        let &Choice::Branch { test, then, otherwise } = choice else { return true };
        let mut shape = |term| self.shapes.of(self.logic, term);
        let (then, otherwise) = (shape(then.unwrap_or(test)), shape(otherwise));
        let has_room = self.evaluator.store.conses < self.sampler.size;
        let weight = |shape: Shape, other: Shape| {
            let factor = match has_room {
                true if shape.grows => self.eagerness,
                false if shape.least_recursion > other.least_recursion && shape.ways > 0.0 => 0.01,
                _ => 1.0,
            };
            shape.ways.max(1.0) * factor
        };
        let (then, otherwise) = (weight(then, otherwise), weight(otherwise, then));
        self.sampler.chance(then / (then + otherwise))
    }

    /// Makes a choice for `goal`, and gives what is then left of that.
    fn choose(
        &mut self,
        goal: &Goal<'w>,
        choice: &Choice<'w>,
        attempt: usize,
        order: bool,
    ) -> Option<Vec<Goal<'w>>> {
        let (store, sampler) = (&mut self.evaluator.store, &mut self.sampler);
        let is_possible = match *choice {
            Choice::Branch { test, then, otherwise } => {
                let truth = order == (attempt == 0);
                let branch = if truth { then } else { Some(otherwise) };
                let branch = branch.map(|term| goal.with(term, goal.aim));
                return Some(
                    [goal.with(test, Aim::Truth(truth))].into_iter().chain(branch).collect(),
                );
            }
            Choice::Member(element, ref list) => {
                let members: Vec<&Value> = list.iter().collect();
                let member = store.known(sampler.rng.choice(members)?.clone());
                store.unify(element, member)
            }
            Choice::Spine(list, length) => attempt == 0 && store.set_length(list, length),
            Choice::Multiple(list, Some(unit @ 1..=1024)) if sampler.chance(0.7) => {
                store.set_length(list, unit as usize * sampler.rng.usize(..4))
            }
            Choice::Multiple(list, _) => store.set_length(list, sampler.length(None)),
            Choice::Length(list, near) => store.set_length(list, sampler.length(near)),
            Choice::Count(id) if self.keeps_counts_small && attempt + 1 < DRAWS => {
                let count = store.known(sampler.length(None));
                store.unify(id, count)
            }
            Choice::Field(id) if attempt == 0 => store.narrow(id, Domain::of(Kinds::CONS)),
            Choice::Field(id) | Choice::Count(id) | Choice::Value(id) => store.draw(id, sampler),
        };
        is_possible.then(|| vec![goal.clone()])
    }
}

/// Which choices come first. Lengths constrain the most, and a value drawn early may be of a type
/// that a later branch refuses.
fn rank(choice: &Choice) -> u8 {
    match choice {
        Choice::Spine(..) => 0,
        Choice::Length(..) | Choice::Multiple(..) | Choice::Member(..) => 1,
        Choice::Count(_) => 2,
        Choice::Branch { .. } => 3,
        Choice::Field(_) => 4,
        Choice::Value(_) => 5,
    }
}
