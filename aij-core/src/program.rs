//! [`Program`]: a world whose functions run as machine code.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use smallvec::SmallVec;

use crate::jit::{Engine, Entry};
use crate::{
    Definition, EvalError, Failure, Guards, Host, Ref, Symbol, TermError, Value, View, World,
};

/// A world whose functions are compiled as they are first called. Any thread may use it, and its
/// clones are the same program.
///
/// ```
/// use aij_core::{Console, Definition, Guards, Package, Program, Symbol, Term, World, reader};
///
/// let (square, x) = (Symbol::acl2("SQUARE"), Symbol::acl2("X"));
/// let body = Term::new(reader::read_one(b"(binary-* x x)", Package::ACL2)?)?;
/// let program = Program::new(World::new(), Guards::Check);
/// program.define(Definition::new(square, vec![x], body))?;
///
/// let result = program.function(square)?.call(&[12.into()], &mut Console)?;
/// assert_eq!(result, 144.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Program(Arc<Mutex<Arc<Engine>>>);

/// A function of a [`Program`], ready to be called from any thread.
#[derive(Clone)]
pub struct Function {
    name: Symbol,
    engine: Arc<Engine>,
    entry: Arc<Entry>,
}

impl Program {
    /// A program for `world`. Nothing is compiled yet.
    pub fn new(world: World, guards: Guards) -> Self {
        Self(Arc::new(Mutex::new(Arc::new(Engine::new(world, guards)))))
    }

    /// Adds a definition, or replaces one.
    ///
    /// Adding a new name is cheap. Changing the meaning of a name that is in use starts compilation
    /// afresh, and each [`Function`] obtained earlier keeps the earlier meaning.
    pub fn define(&self, definition: impl Into<Arc<Definition>>) -> Result<(), TermError> {
        let mut engine = self.engine();
        if let Some(successor) = engine.define(definition.into())? {
            *engine = Arc::new(successor);
        }
        Ok(())
    }

    /// The function or native `name`, as called from outside.
    pub fn function(&self, name: Symbol) -> Result<Function, EvalError> {
        let engine = Arc::clone(&self.engine());
        Ok(Function { name, entry: Arc::new(engine.entry(name)?), engine })
    }

    /// Compiles now all the code that a call of one of `names` could ever need, and gives each fault
    /// of the compiler.
    pub fn compile(&self, names: &[Symbol]) -> Vec<EvalError> {
        let engine = Arc::clone(&self.engine());
        crate::with_large_stack(|| engine.compile_all(names)).unwrap_or_else(|error| vec![error])
    }

    /// Makes `action` run on a background thread each time that the process goes idle: a second
    /// after the last call of any program, or of this function, once cached memory has been freed.
    /// It replaces any earlier action. An allocator can then return free memory to the system.
    pub fn schedule_idle_action(action: fn()) -> Result<(), EvalError> {
        crate::jit::schedule_idle_action(action)
    }

    /// Frees the stack and heap that each thread keeps for its next call. This is for a library
    /// that is unloaded while the threads that called it go on.
    ///
    /// # Safety
    /// Every call of any program either happens before this or after it.
    #[allow(unsafe_code)]
    pub unsafe fn free_thread_caches() {
        // SAFETY: the caller's promise.
        unsafe { crate::jit::free_thread_caches() }
    }

    fn engine(&self) -> MutexGuard<'_, Arc<Engine>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Function {
    /// The function's name.
    pub fn name(&self) -> Symbol {
        self.name
    }

    /// How many arguments it takes.
    pub fn arity(&self) -> usize {
        self.entry.arity
    }

    /// Calls it. Several values come back as a list.
    pub fn call(&self, arguments: &[Value], host: &mut dyn Host) -> Result<Value, EvalError> {
        let arguments: SmallVec<Ref, 8> = arguments.iter().map(Value::as_ref).collect();
        self.call_then(&arguments, host, |result| result.to_value())
    }

    /// Calls it, and lets `then` read the result in place, before the call's heap is dropped.
    #[inline]
    pub fn call_then<T>(
        &self,
        arguments: &[Ref],
        host: &mut dyn Host,
        then: impl FnOnce(Ref) -> T,
    ) -> Result<T, EvalError> {
        let (expected, found) = (self.arity(), arguments.len());
        if found != expected {
            return Err(Failure::ArgumentCount { function: self.name, expected, found }.into());
        }
        let is_array = |argument: &Ref| matches!(argument.view(), View::Array(_));
        let is_repeated = |(index, x): (usize, &Ref)| {
            is_array(x)
                && arguments[..index].iter().any(|earlier| earlier.identity() == x.identity())
        };
        if arguments.iter().enumerate().any(is_repeated) {
            return Err(
                Failure::StobjMisuse(format!("{} is given one stobj twice", self.name)).into()
            );
        }
        // A call forwards and marks what it reaches outside the shared space, as if that were its
        // own. So an argument that is in another heap is copied out first.
        if arguments.iter().any(|argument| argument.is_in_heap()) {
            return self.call_on_copies(arguments, host, then);
        }
        self.engine.run(&self.entry, arguments, host, then)
    }

    #[cold]
    fn call_on_copies<T>(
        &self,
        arguments: &[Ref],
        host: &mut dyn Host,
        then: impl FnOnce(Ref) -> T,
    ) -> Result<T, EvalError> {
        let copies: Vec<_> = arguments.iter().map(|argument| argument.to_value()).collect();
        let arguments: Vec<_> = copies.iter().map(Value::as_ref).collect();
        self.engine.run(&self.entry, &arguments, host, then)
    }
}
