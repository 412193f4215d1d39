//! Runs the steps from a world to the classes, in the order that the parent module lists.

use aij_core::{Definition, Guards, Symbol, World};
use hashbrown::HashSet;

use super::interface::Interface;
use super::program::{self, Role};
use super::{Declarations, collect, emit, layout, no_runtime, passes, stack, threading, validate};
use crate::diagnostic::Diagnostic;
use crate::java::{Options, doubles, tree};

/// What to generate.
pub struct Job<'j> {
    pub world: &'j World,
    pub guards: Guards,
    pub declarations: &'j Declarations,
    pub public: &'j [Definition],
    pub interface: Option<&'j Interface<'j>>,
    /// The functions that declare AIJ's checked exception.
    pub throwing: HashSet<Symbol>,
    pub options: &'j Options,
}

impl Job<'_> {
    /// The class and, unless it needs no runtime, its environment.
    pub fn classes(&self) -> Result<Vec<tree::Class>, Vec<Diagnostic>> {
        let work = || {
            let (class, in_need) = self.main_class(self.guards)?;
            if !in_need.is_empty() {
                let (_, without_guards) = self.main_class(Guards::Assume)?;
                let report = |function| match without_guards.contains(&function) {
                    true => validate::needs_runtime(function),
                    false => validate::guard_needs_runtime(function),
                };
                return Err(in_need.into_iter().map(report).collect());
            }
            let environment = || match self.interface {
                Some(interface) => interface.environment(self.options),
                None => layout::environment(self.world, self.options),
            };
            Ok([class]
                .into_iter()
                .chain((!self.declarations.no_aij_types).then(environment))
                .collect())
        };
        aij_core::with_large_stack(work).map_err(|error| Diagnostic::new(error.to_string()))?
    }

    /// The class, and the public functions that need a runtime which it may not use.
    fn main_class(&self, guards: Guards) -> Result<(tree::Class, Vec<Symbol>), Vec<Diagnostic>> {
        let mut program = collect::program(self.world, guards, self.declarations, self.public);
        let mut problems = threading::check(&program);
        passes::cases::run(&mut program);
        passes::outline::run(&mut program);
        problems.extend(validate::too_wide(&program));
        let stack = stack::Stack::plan(&mut program);
        passes::polls::run(&mut program, &stack);
        let mut context = emit::Context::new(&program, &stack, self.interface, self.options);
        let emit = |(index, method): (usize, &program::Method)| {
            let java = match method.role {
                Role::Entry { .. } => {
                    let definition =
                        self.world.get(method.function).expect("an entry is for a definition");
                    context.entry(index, definition, self.throwing.contains(&method.function))
                }
                _ => context.worker(index),
            };
            (emit::home(method, self.options), java)
        };
        let mut methods: Vec<_> = program.methods.iter().enumerate().map(emit).collect();
        let has_runtime = !self.declarations.no_aij_types;
        let in_need = if has_runtime {
            Vec::new()
        } else {
            no_runtime::in_need(&program, &stack, &mut methods)
        };
        let mut reported = HashSet::new();
        let boxing = context.boxing_floats.iter().filter(|&&function| reported.insert(function));
        problems.extend(boxing.map(|&function| validate::boxes_float(function)));
        if !problems.is_empty() {
            return Err(problems);
        }
        let bounces = (0..methods.len()).any(|index| stack.bounces(index));
        let features = layout::Features { guards, has_runtime, bounces };
        let more = self.interface.map(|interface| {
            interface.complete(&mut methods, &mut context.tuples, &self.throwing, self.options)
        });
        let mut class = layout::main_class(methods, context, features, self.options);
        class.members.extend(more.into_iter().flatten());
        let on_stobjs = self.interface.into_iter().flat_map(Interface::get_functions);
        let results = doubles::make_result_classes(self.public.iter().chain(on_stobjs));
        class.members.extend(results.into_iter().map(tree::Member::Class));
        Ok((class, in_need))
    }
}
