//! The native back end: compiles each function with Cranelift when it is first called.
//!
//! A function goes from the IR through [`build`], [`roots`] and [`emit`] to [`code`], and runs on
//! a [`machine`].

mod build;
mod code;
mod emit;
mod executable;
mod graph;
mod helpers;
mod machine;
mod roots;
mod shape;
mod stack_maps;
mod stubs;
mod ticker;
mod workers;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cranelift_codegen::isa::CallConv;
use hashbrown::{HashMap, HashSet};

use crate::ir::{self, FunctionId, Module};
use crate::linkage::Linker;
use crate::{Definition, EvalError, Failure, Guards, Host, Native, Ref, Symbol, TermError, World};
use code::Assembler;
use emit::Target;
use stack_maps::StackMaps;
pub(crate) use ticker::schedule_idle_action;
pub(crate) use workers::free_thread_caches;

/// A world, and the code that has been compiled for it.
pub(crate) struct Engine {
    compiler: Mutex<Compiler>,
    stack_maps: StackMaps,
}

/// Where the address of a function's code will be.
#[repr(C)]
struct Slot {
    code: AtomicUsize,
    id: FunctionId,
}

/// A function as called from outside.
pub(crate) struct Entry {
    slot: Arc<Slot>,
    stub: AtomicUsize,
    pub(crate) arity: usize,
    outputs: usize,
}

struct Compiler {
    world: World,
    guards: Guards,
    /// Keeps alive the constants that compiled code points to.
    module: Module,
    slots: HashMap<FunctionId, Arc<Slot>>,
    /// The names whose present meaning some code or entry relies on.
    relied_on: HashSet<Symbol>,
    can_collect: HashMap<FunctionId, bool>,
    assembler: Assembler,
}

impl Engine {
    pub(crate) fn new(world: World, guards: Guards) -> Self {
        let module = Module::lazy();
        let (slots, relied_on, can_collect, assembler) = Default::default();
        let compiler = Compiler { world, guards, module, slots, relied_on, can_collect, assembler };
        Self { compiler: Mutex::new(compiler), stack_maps: StackMaps::default() }
    }

    /// Adds a definition. If that would change what compiled code means, this engine stays as it
    /// is, and a new one is returned.
    pub(crate) fn define(&self, definition: Arc<Definition>) -> Result<Option<Self>, TermError> {
        let mut compiler = self.compiler();
        let name = definition.name;
        let had_meaning = compiler.world.get(name).is_some() || Native::named(name).is_some();
        let is_in_use = compiler.relied_on.contains(&name) || compiler.module.mentions(name);
        if !is_in_use && (!had_meaning || compiler.relied_on.is_empty()) {
            return compiler.world.define(definition).map(|()| None);
        }
        let mut world = compiler.world.clone();
        world.define(definition)?;
        Ok(Some(Self::new(world, compiler.guards)))
    }

    pub(crate) fn entry(&self, name: Symbol) -> Result<Entry, EvalError> {
        let mut compiler = self.compiler();
        let arity = compiler.world.arity(name).ok_or(Failure::UndefinedFunction(name))?;
        let id = Linker::new(&compiler.world, compiler.guards).entry(name).into();
        let outputs = ir::outputs(&compiler.world, name);
        compiler.relied_on.insert(name);
        Ok(Entry {
            slot: Arc::clone(slot(&mut compiler.slots, id)),
            stub: AtomicUsize::new(0),
            arity,
            outputs,
        })
    }

    /// Calls `entry`, which is this engine's, with as many arguments as it takes.
    #[inline]
    pub(crate) fn run<T>(
        &self,
        entry: &Entry,
        arguments: &[Ref],
        host: &mut dyn Host,
        then: impl FnOnce(Ref) -> T,
    ) -> Result<T, EvalError> {
        workers::with_worker(|worker| worker.run(self, entry, arguments, host).map(then))
    }

    /// Compiles the entries for `names`, and every function that has been given a slot.
    pub(crate) fn compile_all(&self, names: &[Symbol]) -> Vec<EvalError> {
        let mut faults: Vec<_> = names.iter().filter_map(|&name| self.entry(name).err()).collect();
        let mut tried = HashSet::new();
        loop {
            let mut slots: Vec<_> = self.compiler().slots.values().cloned().collect();
            slots.retain(|slot| tried.insert(slot.id));
            if slots.is_empty() {
                return faults;
            }
            for slot in slots {
                let fault = helpers::without_unwinding(|| self.compile(&slot)).err();
                faults.extend(fault.map(|fault| fault.within(slot.id.instance.name)));
            }
        }
    }

    /// The addresses of the stub and the code for `entry`.
    #[inline]
    fn prepare(&self, entry: &Entry) -> Result<(usize, usize), EvalError> {
        if entry.stub.load(Ordering::Acquire) == 0 {
            helpers::without_unwinding(|| {
                self.compile(&entry.slot)?;
                entry.stub.store(stubs::entry(entry.arity, entry.outputs)?, Ordering::Release);
                Ok(())
            })?;
        }
        Ok((entry.stub.load(Ordering::Acquire), entry.slot.code.load(Ordering::Acquire)))
    }

    /// The address of the code for `slot`. This needs a large stack.
    #[cold]
    fn compile(&self, slot: &Slot) -> Result<usize, EvalError> {
        let mut compiler = self.compiler();
        if slot.code.load(Ordering::Acquire) == 0 {
            let assembled = compiler.compile(slot.id, std::ptr::from_ref(self) as usize)?;
            self.stack_maps.extend(assembled.stack_maps);
            slot.code.store(assembled.address, Ordering::Release);
        }
        Ok(slot.code.load(Ordering::Acquire))
    }

    /// A panic leaves the compiler's tables short of entries, but never wrong.
    fn compiler(&self) -> MutexGuard<'_, Compiler> {
        self.compiler.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn slot(slots: &mut HashMap<FunctionId, Arc<Slot>>, id: FunctionId) -> &Arc<Slot> {
    slots.entry(id).or_insert_with(|| Arc::new(Slot { code: AtomicUsize::new(0), id }))
}

impl Compiler {
    fn compile(&mut self, id: FunctionId, engine: usize) -> Result<code::Assembled, EvalError> {
        let function = self.module.function(&Linker::new(&self.world, self.guards), id);
        for callee in function.body.callees() {
            slot(&mut self.slots, callee);
            self.find_whether_collects(callee);
        }
        let surroundings = Surroundings {
            id,
            world: &self.world,
            module: &self.module,
            slots: &self.slots,
            can_collect: &self.can_collect,
            engine,
            host_convention: code::isa()?.default_call_conv(),
        };
        let mut graph = build::build(&function, &surroundings);
        roots::place(&mut graph);
        let signature =
            emit::signature(CallConv::Tail, function.params.len(), function.results.len());
        self.assembler.lists_code = id.is_dumped();
        self.assembler
            .assemble(&id, signature, |builder| emit::emit(&graph, builder, &surroundings))
    }

    /// Callers keep their values in registers across a function that cannot reach an allocation.
    fn find_whether_collects(&mut self, id: FunctionId) -> bool {
        if let Some(&known) = self.can_collect.get(&id) {
            return known;
        }
        // This stands for a fallback, which is not made until it is needed, and in a cycle.
        self.can_collect.insert(id, true);
        let Some(function) = self.module.get(id).map(|each| Arc::clone(&each.function)) else {
            return true;
        };
        let collects = function.body.contains(&shape::allocates)
            || function
                .body
                .callees()
                .into_iter()
                .any(|callee| callee != id && self.find_whether_collects(callee));
        self.can_collect.insert(id, collects);
        collects
    }
}

/// What the function being compiled can see of the others.
struct Surroundings<'c> {
    id: FunctionId,
    world: &'c World,
    module: &'c Module,
    slots: &'c HashMap<FunctionId, Arc<Slot>>,
    can_collect: &'c HashMap<FunctionId, bool>,
    /// The address of the engine, which does not move once it runs.
    engine: usize,
    host_convention: CallConv,
}

impl Surroundings<'_> {
    fn can_collect(&self, callee: FunctionId) -> bool {
        self.can_collect[&callee]
    }

    fn outputs(&self, callee: FunctionId) -> usize {
        self.module.outputs(self.world, callee.instance.name)
    }

    fn target(&self, callee: FunctionId) -> Target {
        let slot = &self.slots[&callee];
        match slot.code.load(Ordering::Acquire) {
            _ if callee == self.id && code::HAS_DIRECT_SELF_CALLS => Target::Itself,
            0 => Target::Slot(Arc::as_ptr(slot) as usize),
            address => Target::Code(address),
        }
    }
}
