//! How many values each form returns, found by unification.

use crate::plain::problem::{Outcome, Problem};
use crate::plain::syntax::counted;

/// The number of values that a form returns, or that its context needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::plain) enum Outputs {
    Count(usize),
    /// A number that was not known when this was made, as for a function being defined.
    Unknown(usize),
}

impl Outputs {
    pub(in crate::plain) const ONE: Self = Self::Count(1);
}

/// What each unknown has been found to equal; itself, until something is found.
#[derive(Default)]
pub(super) struct Inference(Vec<Outputs>);

impl Inference {
    pub(super) fn unknown(&mut self) -> Outputs {
        let unknown = Outputs::Unknown(self.0.len());
        self.0.push(unknown);
        unknown
    }

    /// Requires that the form that `describe` names, which returns `found`, suits `needed`.
    pub(super) fn require(
        &mut self,
        needed: Outputs,
        found: Outputs,
        describe: impl FnOnce() -> String,
    ) -> Outcome<()> {
        match (self.resolve(needed), self.resolve(found)) {
            (Outputs::Unknown(index), other) | (other, Outputs::Unknown(index)) => {
                self.0[index] = other;
            }
            (Outputs::Count(needed), Outputs::Count(found)) if needed != found => {
                return Err(mismatch(describe(), needed, found));
            }
            _ => {}
        }
        Ok(())
    }

    /// What `outputs` stands for. Only a function that never returns leaves it open.
    pub(super) fn count(&mut self, outputs: Outputs) -> usize {
        if let Outputs::Count(count) = self.resolve(outputs) { count } else { 1 }
    }

    fn resolve(&mut self, mut outputs: Outputs) -> Outputs {
        while let Outputs::Unknown(index) = outputs
            && self.0[index] != outputs
        {
            // Halving the path keeps a large mutual recursion linear.
            if let Outputs::Unknown(parent) = self.0[index] {
                self.0[index] = self.0[parent];
            }
            outputs = self.0[index];
        }
        outputs
    }
}

#[cold]
fn mismatch(form: String, needed: usize, found: usize) -> Problem {
    let help = if needed == 1 {
        "receive multiple values with `mv-let`, and return as many from every branch"
    } else {
        "every branch must return as many values, with `mv`"
    };
    let (found, needed) = (counted(found, "value"), counted(needed, "value"));
    Problem::invalid(format!("{form} returns {found}, in a place for {needed}")).help(help)
}
