//! The optimised functions of one world, made on demand, callees first.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::{Expr, Function, FunctionId, Kind, Type, lower, lower_entry, outputs};
use crate::linkage::{Instance, Linker, Version};
use crate::passes::{self, Context, Optimized};
use crate::{Symbol, World};

/// How much code a [lazy](Module::lazy) module optimises before it starts to put off callees.
const EAGER_SIZE: usize = 10_000;
/// It then puts off those that start larger than this, which are seldom inlined.
const LARGE_CALLEE: usize = 60;

/// What a back end wants of the passes.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Functions of up to this [size](super::Expr::size) are inlined, and larger ones where
    /// constant arguments promise to shrink them.
    pub inline_size: usize,
    /// Whether functions test for small integers on entry, and hand others to a fallback.
    pub speculate: bool,
    /// Whether they also test the numbers that they take out of conses. A fallback is then called
    /// with small integers too, and must not hand them back.
    pub speculate_on_elements: bool,
    /// Whether recursive functions are copied: into themselves, over constant arguments, and as
    /// loops into their callers.
    pub copy_recursion: bool,
    /// Whether the back end has the natives that only save time: `Divide`, `MultiplyFloor`,
    /// `MultiplyTruncate` and `Hons`.
    pub has_shortcuts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            inline_size: 40,
            speculate: true,
            speculate_on_elements: true,
            copy_recursion: true,
            has_shortcuts: true,
        }
    }
}

/// The functions optimised so far. Use it on [a large stack](crate::with_large_stack).
#[derive(Default)]
pub struct Module {
    options: Options,
    optimized: HashMap<FunctionId, Optimized>,
    /// The functions whose cycle of calls may still grow, with their place in `open_order`: the
    /// stack of Tarjan's algorithm.
    open: HashMap<FunctionId, usize>,
    open_order: Vec<FunctionId>,
    /// For each other function, the first function of its cycle.
    cycles: HashMap<FunctionId, FunctionId>,
    /// The functions whose calls stay calls, each with its result if the back end provides it.
    kept: HashMap<Symbol, Option<Type>>,
    /// How much more code is optimised before large callees are put off, if they ever are.
    eagerness: Option<usize>,
    put_off: HashSet<FunctionId>,
    /// The functions that can reach one that was put off, and so perhaps any function.
    partly_known: HashSet<FunctionId>,
    /// The functions that a lazy module has [split](passes::split) off, before any other pass.
    branches: HashMap<Symbol, Function>,
}

impl Module {
    /// An empty module.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// An empty module for code that is compiled as it is called. Most of a large program never
    /// is, so there large callees wait to be asked for, and their callers know less of them.
    pub(crate) fn lazy() -> Self {
        Self { eagerness: Some(EAGER_SIZE), ..Self::default() }
    }

    /// The function `id`, optimised. `linker` must resolve as it did in earlier calls.
    pub fn function(&mut self, linker: &Linker, id: FunctionId) -> Arc<Function> {
        // Only a panic leaves functions open.
        self.open.clear();
        self.open_order.clear();
        self.visit(linker, id, true);
        Arc::clone(&self.optimized[&id].function)
    }

    /// A call of `name` from outside, on arguments that are known to have these types. It checks
    /// the guard if `linker` says so. No other function calls it, and it has no fallback.
    pub fn entry(&mut self, linker: &Linker, name: Symbol, arguments: &[Type]) -> Arc<Function> {
        let function = lower_entry(linker, name, arguments);
        self.visit_callees(linker, &function);
        passes::optimize(function, &mut Context { module: self, linker }).function
    }

    /// From now on, `name` is never inlined.
    pub fn keep_calls(&mut self, name: Symbol) {
        self.kept.entry(name).or_insert(None);
    }

    /// From now on, calls of `name` are left to the back end, which gives one value of this type.
    pub fn provide(&mut self, name: Symbol, result: Type) {
        self.kept.insert(name, Some(result));
    }

    pub(crate) fn keeps_calls(&self, name: Symbol) -> bool {
        self.kept.contains_key(&name)
    }

    pub(crate) fn provided(&self, name: Symbol) -> Option<Type> {
        self.kept.get(&name).copied().flatten()
    }

    pub(crate) fn options(&self) -> Options {
        self.options
    }

    /// `id` as optimised, unless it is still waiting for its callees.
    pub(crate) fn get(&self, id: FunctionId) -> Option<&Optimized> {
        self.optimized.get(&id)
    }

    /// Whether any version of the function `name` is here, or is called by a branch that waits.
    pub(crate) fn mentions(&self, name: Symbol) -> bool {
        let is_call =
            |part: &Expr| matches!(part.kind, Kind::Call(id, _) if id.instance.name == name);
        Version::ALL
            .into_iter()
            .any(|version| self.get(Instance { name, version }.into()).is_some())
            || self.branches.values().any(|branch| branch.body.contains(&is_call))
    }

    /// How many values the function `name` returns. It may be one that was split off.
    pub(crate) fn outputs(&self, world: &World, name: Symbol) -> usize {
        self.branches.get(&name).map_or_else(|| outputs(world, name), |branch| branch.results.len())
    }

    /// Whether `callee` can call `caller`, which is being optimised.
    pub(crate) fn can_call_back(&self, callee: FunctionId, caller: FunctionId) -> bool {
        let cycle = |id: FunctionId| self.cycles.get(&FunctionId::from(id.instance));
        !self.is_fully_known(callee.instance.into())
            || self.open.contains_key(&callee)
            || cycle(callee).is_some() && cycle(callee) == cycle(caller)
    }

    fn is_fully_known(&self, id: FunctionId) -> bool {
        !self.put_off.contains(&id) && !self.partly_known.contains(&id)
    }

    /// Optimises `id`, and returns the place of the first open function that it reaches.
    fn visit(&mut self, linker: &Linker, id: FunctionId, is_needed: bool) -> usize {
        if let Some(&place) = self.open.get(&id) {
            return place;
        } else if self.optimized.contains_key(&id) || !is_needed && self.put_off.contains(&id) {
            return usize::MAX;
        }
        let Some(function) = self.start(linker, id, is_needed) else {
            self.put_off.insert(id);
            return usize::MAX;
        };
        let place = self.open_order.len();
        self.open.insert(id, place);
        self.open_order.push(id);

        let first_reached = self.visit_callees(linker, &function).min(place);
        if !function.body.callees().into_iter().all(|callee| self.is_fully_known(callee)) {
            self.partly_known.insert(id);
        }
        let optimized = passes::optimize(function, &mut Context { module: self, linker });
        self.optimized.insert(id, optimized);
        if first_reached == place {
            for closed in self.open_order.drain(place..) {
                self.open.remove(&closed);
                self.cycles.insert(closed, id);
                if self.partly_known.contains(&id) {
                    self.partly_known.insert(closed);
                }
            }
        }
        first_reached
    }

    /// The function `id` as the passes get it, unless it can wait until it is called.
    fn start(&mut self, linker: &Linker, id: FunctionId, is_needed: bool) -> Option<Function> {
        if let Some(branch) = self.branches.get(&id.instance.name) {
            let mut function = is_needed.then(|| branch.clone())?;
            function.id = id;
            return Some(function);
        }
        let mut function = lower(linker, id);
        if let Some(eagerness) = &mut self.eagerness {
            let size = function.body.size();
            if !is_needed && size > LARGE_CALLEE.max(*eagerness) {
                return None;
            }
            *eagerness = eagerness.saturating_sub(size);
            let branches = passes::split(&mut function, self.branches.len());
            self.branches.extend(branches.into_iter().map(|each| (each.id.instance.name, each)));
        }
        Some(function)
    }

    /// Optimises what `function` calls.
    pub(crate) fn visit_callees(&mut self, linker: &Linker, function: &Function) -> usize {
        let callees = function.body.callees();
        callees
            .into_iter()
            .map(|callee| self.visit(linker, callee, false))
            .min()
            .unwrap_or(usize::MAX)
    }
}
