//! Which of a book's functions can run, and what stops each of the others.

use std::collections::BTreeMap;
use std::fmt;

use aij_core::linkage::Linker;
use aij_core::{Class, Guards, Symbol, World};

use crate::select;
use crate::survey::Survey;

/// For each reason, a chain of calls from each function that it applies to.
type Chains = BTreeMap<String, Vec<Vec<Symbol>>>;

/// What `atj check` prints.
#[derive(Default)]
pub struct Census {
    runnable: Vec<Symbol>,
    refusals: Chains,
    /// The functions that run, but can reach a call for which ACL2 has no code either.
    cautions: Chains,
    /// The functions that raw Lisp redefines under a trust tag.
    redefined: Vec<Symbol>,
    verified: Tally,
    others: Tally,
}

#[derive(Default)]
struct Tally {
    can_run: usize,
    all: usize,
}

impl Census {
    /// Examines `functions`, as called from outside. `world` has them, and all that they call.
    pub fn new(
        world: &World,
        functions: &[Symbol],
        guards: Guards,
        redefined: Vec<Symbol>,
    ) -> Self {
        let linker = Linker::new(world, guards);
        let survey = Survey::new(&linker, functions.iter().map(|&name| linker.entry(name)));
        let refused = survey.blocked(|failure| !select::has_no_code(failure));
        let partial = survey.blocked(select::has_no_code);

        let mut census = Self { redefined, ..Self::default() };
        for function in functions.iter().filter_map(|&name| world.get(name)) {
            let is_verified = function.class == Class::Verified;
            let tally = if is_verified { &mut census.verified } else { &mut census.others };
            let entry = linker.entry(function.name);
            tally.all += 1;
            let (chains, found) = if refused.contains(entry) {
                (&mut census.refusals, refused.chain(entry))
            } else {
                tally.can_run += 1;
                census.runnable.push(function.name);
                (&mut census.cautions, partial.chain(entry))
            };
            if let Some((failure, chain)) = found {
                let mut chain: Vec<_> = chain.iter().map(|link| link.name).collect();
                chain.dedup();
                chains.entry(select::reason(failure)).or_default().push(chain);
            }
        }
        census
    }

    /// The functions that are counted as able to run.
    pub fn runnable(&self) -> &[Symbol] {
        &self.runnable
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (chains, heading) in [
            (
                &self.cautions,
                "Can run, but as in ACL2 fails if it gets to the last function, which",
            ),
            (&self.refusals, "Cannot run, as the last function on the line"),
        ] {
            for (reason, chains) in chains {
                writeln!(f, "{heading} {reason}:")?;
                for chain in chains {
                    let names: Vec<_> = chain.iter().map(Symbol::to_string).collect();
                    writeln!(f, "  {}", names.join(" -> "))?;
                }
                writeln!(f)?;
            }
        }
        if !self.redefined.is_empty() {
            writeln!(f, "Redefined in raw Lisp under a trust tag, but run by the logical body:")?;
            self.redefined.iter().try_for_each(|name| writeln!(f, "  {name}"))?;
            writeln!(f)?;
        }
        for (tally, kind) in [(&self.others, "other"), (&self.verified, "guard-verified")] {
            writeln!(f, "{} of {} {kind} functions can run", tally.can_run, tally.all)?;
        }
        Ok(())
    }
}
