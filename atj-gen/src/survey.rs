//! Finds, for many functions at once, which of them can reach one that cannot run.

use std::collections::VecDeque;

use aij_core::Failure;
use aij_core::linkage::{Code, Instance, Linker};
use hashbrown::HashMap;

/// The calls that some entries can make, from callee to caller.
pub struct Survey {
    callers: HashMap<Instance, Vec<Instance>>,
    failures: Vec<(Instance, Failure)>,
}

/// The instances that can reach a failure, each with its next step on a shortest way there.
pub struct Blocked<'s>(HashMap<Instance, (Option<Instance>, &'s Failure)>);

impl Survey {
    /// Follows every call from `entries`.
    pub fn new(linker: &Linker, entries: impl Iterator<Item = Instance>) -> Self {
        let mut survey = Self { callers: HashMap::new(), failures: Vec::new() };
        let mut pending: VecDeque<_> = entries.map(|entry| (entry, None)).collect();
        while let Some((instance, caller)) = pending.pop_front() {
            let callers = survey.callers.entry(instance).or_insert_with(|| {
                if let Code::Fail(failure) = linker.code(instance) {
                    survey.failures.push((instance, failure));
                }
                let callees = linker.callees(instance).into_iter();
                pending.extend(callees.map(|callee| (callee, Some(instance))));
                Vec::new()
            });
            callers.extend(caller);
        }
        survey
    }

    /// What can reach one of the failures that `counts` accepts.
    pub fn blocked(&self, counts: impl Fn(&Failure) -> bool) -> Blocked<'_> {
        let failures = self.failures.iter().filter(|(_, failure)| counts(failure));
        let mut pending: VecDeque<_> = failures.map(|(at, failure)| (*at, None, failure)).collect();
        let mut steps = HashMap::new();
        while let Some((instance, next, failure)) = pending.pop_front() {
            if steps.try_insert(instance, (next, failure)).is_ok() {
                let callers = self.callers[&instance].iter();
                pending.extend(callers.map(|&caller| (caller, Some(instance), failure)));
            }
        }
        Blocked(steps)
    }
}

impl<'s> Blocked<'s> {
    /// Whether `instance` can reach a failure.
    pub fn contains(&self, instance: Instance) -> bool {
        self.0.contains_key(&instance)
    }

    /// The nearest failure, and the chain of calls from `instance` to the function that has it.
    pub fn chain(&self, instance: Instance) -> Option<(&'s Failure, Vec<Instance>)> {
        let (_, failure) = self.0.get(&instance)?;
        Some((failure, std::iter::successors(Some(instance), |link| self.0[link].0).collect()))
    }
}
