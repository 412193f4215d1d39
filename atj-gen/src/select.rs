//! Finds the functions that some targets need, and those among them that cannot run.

use std::collections::VecDeque;

use aij_core::linkage::{Code, Instance, Linker, Version};
use aij_core::{Class, Definition, Failure, Guards, Symbol, World};
use hashbrown::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::{library, stobjs};

/// The reasons, as the exporter words them, for which ACL2 cannot execute a function either.
const HAS_NO_CODE: [&str; 2] = ["is non-executable", Definition::UNATTACHED];

/// The part of a world that its targets need. Every call that they can make runs, if it does in ACL2.
#[derive(Debug)]
pub struct Selection {
    world: World,
    guards: Guards,
    /// How many of the world's definitions the targets reach. The rest serve only their guards.
    reached: usize,
    callers: HashMap<Symbol, Vec<Symbol>>,
    without_code: Vec<Symbol>,
}

impl Selection {
    /// Selects from `world`, or reports every function in reach that cannot run.
    pub fn new(world: &World, targets: &[Symbol], guards: Guards) -> Result<Self, Vec<Diagnostic>> {
        // Java has no other way to get the stobjs that the targets take.
        let functions = targets.iter().filter_map(|&target| world.get(target));
        let taken: HashSet<_> = functions.flat_map(|function| stobjs::taken(function)).collect();
        let is_needed =
            |function: &Definition| stobjs::created(function).is_some_and(|s| taken.contains(&s));
        let creators = world.definitions().iter().filter(|function| is_needed(function));
        let roots: Vec<_> = targets.iter().copied().chain(creators.map(|f| f.name)).collect();

        let mut walk = Walk::from(world, &roots, guards)?;
        let reached = walk.names.iter().filter(|&&name| world.get(name).is_some()).count();
        let mut seen = HashSet::new();
        let mut without_code: Vec<_> = walk.failures.iter().map(|(at, _)| at.name).collect();
        without_code.retain(|&name| seen.insert(name));

        // Java can call any selected function from outside, and that runs its guard. Nobody asked
        // for such a call, so a guard that cannot run is an error only when one is made.
        let mut entered = 0;
        while let Some(&name) = walk.names.get(entered) {
            walk.visit(&[name]);
            entered += 1;
        }

        let mut selected = World::new();
        selected.packages.clone_from(&world.packages);
        selected.targets = targets.to_vec();
        for definition in walk.names.iter().filter_map(|&name| world.get(name)) {
            selected.define(definition.clone()).expect("the world has checked its definitions");
        }
        Ok(Self { world: selected, guards, reached, callers: walk.callers, without_code })
    }

    /// The packages and the selected definitions.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How guards are treated, which decides what is needed.
    pub fn guards(&self) -> Guards {
        self.guards
    }

    /// The targets and all that they call, nearest first, but for a front end's own helpers.
    pub fn functions(&self) -> impl Iterator<Item = &Definition> {
        let reached = self.world.definitions()[..self.reached].iter();
        reached
            .map(|definition| &**definition)
            .filter(|function| !library::is_helper(function.name))
    }

    /// The functions in reach that ACL2 cannot execute either. A call that gets to one fails.
    pub fn without_code(&self) -> &[Symbol] {
        &self.without_code
    }

    /// These `functions`, and all that can call one of them.
    pub fn reaching(&self, functions: &[Symbol]) -> HashSet<Symbol> {
        let mut found: HashSet<_> = functions.iter().copied().collect();
        let mut pending = functions.to_vec();
        while let Some(function) = pending.pop() {
            let callers = self.callers.get(&function).into_iter().flatten();
            pending.extend(callers.filter(|&&caller| found.insert(caller)));
        }
        found
    }
}

/// Reports every function that `targets` reach and that cannot run.
pub fn check(world: &World, targets: &[Symbol], guards: Guards) -> Result<(), Vec<Diagnostic>> {
    Walk::from(world, targets, guards).map(drop)
}

/// Whether ACL2 fails in the same place. It runs a function that can reach such a call, until it does.
pub(crate) fn has_no_code(failure: &Failure) -> bool {
    matches!(failure, Failure::Unavailable(_, reason) if HAS_NO_CODE.contains(&reason.as_str()))
}

/// Why a function has `failure`, as the rest of a sentence that starts with its name.
pub(crate) fn reason(failure: &Failure) -> String {
    match failure {
        Failure::Unavailable(_, reason) => reason.clone(),
        Failure::UndefinedFunction(_) => "is not defined".into(),
        other => format!("is called wrongly: {other}"),
    }
}

/// A breadth-first search of the calls, so that each chain in a report is a shortest one.
struct Walk<'w> {
    linker: Linker<'w>,
    /// For each instance found, the one that it was found from.
    parents: HashMap<Instance, Option<Instance>>,
    /// The functions found, in order.
    names: Vec<Symbol>,
    callers: HashMap<Symbol, Vec<Symbol>>,
    failures: Vec<(Instance, Failure)>,
}

impl<'w> Walk<'w> {
    fn from(world: &'w World, targets: &[Symbol], guards: Guards) -> Result<Self, Vec<Diagnostic>> {
        let mut walk = Self {
            linker: Linker::new(world, guards),
            parents: HashMap::new(),
            names: Vec::new(),
            callers: HashMap::new(),
            failures: Vec::new(),
        };
        walk.visit(targets);
        let mut reported = HashSet::new();
        let failures = walk.failures.iter().filter(|(at, failure)| {
            (!has_no_code(failure) || targets.contains(&at.name)) && reported.insert(at.name)
        });
        let problems: Vec<_> = failures.map(|(at, failure)| walk.report(*at, failure)).collect();
        if problems.is_empty() { Ok(walk) } else { Err(problems) }
    }

    fn visit(&mut self, roots: &[Symbol]) {
        let mut pending: VecDeque<_> =
            roots.iter().map(|&root| (self.linker.entry(root), None::<Instance>)).collect();
        while let Some((instance, parent)) = pending.pop_front() {
            let callers = self.callers.entry(instance.name).or_insert_with(|| {
                self.names.push(instance.name);
                Vec::new()
            });
            callers.extend(parent.map(|parent| parent.name));
            if self.parents.try_insert(instance, parent).is_err() {
                continue;
            }
            if let Code::Fail(failure) = self.linker.code(instance) {
                self.failures.push((instance, failure));
            }
            let callees = self.linker.callees(instance);
            pending.extend(callees.into_iter().map(|callee| (callee, Some(instance))));
        }
    }

    fn report(&self, instance: Instance, failure: &Failure) -> Diagnostic {
        let mut chain: Vec<_> =
            std::iter::successors(Some(instance), |link| self.parents[link]).collect();
        // Of a function's versions this keeps the last, which is the one that makes the next call.
        chain.dedup_by_key(|link| link.name);
        chain.reverse();
        let reason = reason(failure);
        let target = chain[0].name;
        let is_form = self.linker.world().get(target).is_some_and(|d| d.class == Class::TopLevel);
        let subject = if is_form { "the form".into() } else { format!("`{target}`") };
        let mut report = Diagnostic::new(format!("{subject} cannot run"));
        if chain.len() == 1 {
            return report.note(format!("it {reason}"));
        }
        report = report.note(format!("it calls `{}`, which {reason}", instance.name));

        let in_guard =
            |link: &Instance| matches!(link.version, Version::Checked | Version::Guarded);
        let links = chain[usize::from(is_form)..].iter().map(|link| match in_guard(link) {
            true => format!("the guard of {}", link.name),
            false => link.name.to_string(),
        });
        if links.len() > 1 {
            report = report.note(format!("reached by: {}", links.collect::<Vec<_>>().join(" -> ")));
        }
        if chain.iter().any(in_guard) {
            report = report.help("with `--guards ignore`, no guard is evaluated");
        }
        report
    }
}
