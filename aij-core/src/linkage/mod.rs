//! Which version of which function each call runs.
//!
//! This is the one place that knows the rules for guards, `mbe`, `ec-call` and attachments. The
//! interpreter, the compiler and selection all follow it. The rules are those of ACL2's prompt,
//! where a function has an executable counterpart, which checks guards, and a raw Lisp definition,
//! which does not.

mod reachability;

use hashbrown::HashSet;

use self::reachability::Reachability;
use crate::term::{Arguments, Formals, Subterm, TermView};
use crate::{Body, Class, Definition, Failure, Native, Package, Symbol, Term, Value, World};

/// How guards are treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Guards {
    /// As at ACL2's prompt: guards are checked on calls from outside and from unverified code.
    #[default]
    Check,
    /// As `Check`, but a call from outside is not checked. A false guard cannot corrupt memory.
    Assume,
    /// Everything runs in the logic.
    Ignore,
}

/// One version of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// The function.
    pub name: Symbol,
    /// Which version of it.
    pub version: Version,
}

/// The versions that a function can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    /// Fails if the guard is false.
    Checked,
    /// Runs `Exec` if the guard is true, and `Logic` if not.
    Guarded,
    /// The body, in [`Mode::Exec`].
    Exec,
    /// The body, in [`Mode::Raw`].
    Raw,
    /// The body, in [`Mode::Counterpart`].
    Counterpart,
    /// The body, in [`Mode::Logic`].
    Logic,
}

impl Version {
    /// Every version.
    pub const ALL: [Self; 6] =
        [Self::Checked, Self::Guarded, Self::Exec, Self::Raw, Self::Counterpart, Self::Logic];
}

/// What the code around a term has established.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Guards are proved to hold. `mbe` runs `:exec`.
    Exec,
    /// Raw Lisp below a call in program mode, where no guard is proved or checked. `mbe` runs
    /// `:exec`, and a primitive fails outside its guard.
    Raw,
    /// The executable counterpart of unverified code. `mbe` runs `:logic`, and each call has its
    /// guard checked, except a recursive call of this function.
    Counterpart(Option<Symbol>),
    /// Guards may not hold, and a false one is no error. `mbe` runs `:logic`.
    Logic,
    /// Each call is a call from outside.
    TopLevel,
}

/// What an [`Instance`] does with its arguments.
#[derive(Clone)]
pub enum Code<'w> {
    /// Evaluates a term over these formals.
    Term(&'w [Symbol], &'w Term, Mode),
    /// Calls a native.
    Native(Native),
    /// Calls another instance.
    Forward(Instance),
    /// Evaluates the definition's guard, then calls one instance or the other.
    Guard {
        /// The function, for its formals and guard.
        definition: &'w Definition,
        /// How the guard is evaluated.
        mode: Mode,
        /// What runs if the guard is true.
        then: Instance,
        /// What runs if it is false; `None` for a guard violation.
        otherwise: Option<Instance>,
    },
    /// Fails.
    Fail(Failure),
}

/// One level of a term as it runs: what [`Linker::step`] makes of a [`TermView`].
#[derive(Clone)]
pub enum Step<'t> {
    /// A variable.
    Variable(Symbol),
    /// A constant.
    Constant(&'t Value),
    /// A test and two branches.
    If(Subterm<'t>, Subterm<'t>, Subterm<'t>),
    /// The first term's value unless that is `NIL`, else the second's.
    Or(Subterm<'t>, Subterm<'t>),
    /// The first term for its errors and output, then the second for its value.
    Sequence(Subterm<'t>, Subterm<'t>),
    /// A term that runs in another mode.
    InMode(Mode, Subterm<'t>),
    /// A call of a lambda.
    Lambda(Formals<'t>, Arguments<'t>, Subterm<'t>),
    /// A call, with the right number of arguments.
    Call(Instance, Arguments<'t>),
    /// A call with the wrong number of arguments.
    Fail(Failure),
}

/// Resolves calls in one world.
pub struct Linker<'w> {
    world: &'w World,
    guards: Guards,
    reaches_mbe: Reachability,
    reaches_guard_check: Reachability,
}

impl<'w> Linker<'w> {
    /// A linker for `world`.
    pub fn new(world: &'w World, guards: Guards) -> Self {
        let reaches_mbe = Reachability::new(|definition| {
            matches!(definition.body, Body::Attached(_)) || has_key(definition, Symbol::MBE1_RAW)
        });
        let reaches_guard_check = Reachability::new(|definition| {
            definition.class != Class::Verified || has_key(definition, Symbol::EC_CALL1_RAW)
        });
        Self { world, guards, reaches_mbe, reaches_guard_check }
    }

    /// The world whose calls this resolves.
    pub fn world(&self) -> &'w World {
        self.world
    }

    /// What a call of `name` from outside runs.
    pub fn entry(&self, name: Symbol) -> Instance {
        let mode = if self.guards == Guards::Check { Mode::Counterpart(None) } else { Mode::Exec };
        self.callee(name, mode)
    }

    /// What a call of `name` runs in code of this mode.
    pub fn callee(&self, name: Symbol, mode: Mode) -> Instance {
        let Some(definition) = self.world.get(name).filter(|_| self.guards != Guards::Ignore)
        else {
            let version =
                if self.guards == Guards::Ignore { Version::Logic } else { Version::Exec };
            return Instance { name, version };
        };
        let has_guard = definition.guard.root().as_constant().is_none_or(Value::is_nil);
        let version = match (mode, definition.class) {
            (Mode::TopLevel, _) => return self.entry(name),
            (Mode::Counterpart(caller), _) if has_guard && caller != Some(name) => Version::Checked,

            (Mode::Raw, Class::Verified) if !has_guard => Version::Exec,
            (Mode::Raw, Class::Verified) if is_partial_in_raw_lisp(definition) => Version::Checked,
            (Mode::Raw, Class::Verified | Class::Unverified) => Version::Raw,

            (Mode::Logic, Class::Verified) if !self.reaches_guard_check.test(self.world, name) => {
                // With no `mbe` in reach the versions are alike, and the guard does not matter.
                match self.reaches_mbe.test(self.world, name) {
                    true => Version::Guarded,
                    false => Version::Exec,
                }
            }
            (Mode::Logic, _) | (_, Class::Equation) => Version::Logic,

            (_, Class::Verified) => Version::Exec,
            (_, Class::Unverified | Class::TopLevel) => Version::Counterpart,
            (_, Class::Program) => Version::Raw,
        };
        Instance { name, version }
    }

    /// What `instance` does.
    pub fn code(&self, instance: Instance) -> Code<'w> {
        let Instance { name, version } = instance;
        let native = || {
            Native::named(name).map_or(Code::Fail(Failure::UndefinedFunction(name)), Code::Native)
        };
        let Some(definition) = self.world.get(name) else { return native() };
        let guard = |otherwise| {
            let mode = match definition.class {
                Class::Verified => Mode::Exec,
                Class::Equation => Mode::Logic,
                Class::Unverified | Class::Program | Class::TopLevel => Mode::Counterpart(None),
            };
            Code::Guard { definition, mode, then: self.callee(name, Mode::Exec), otherwise }
        };
        let mode = match version {
            // ACL2 checks the guard of an attachment in place of the constrained function's.
            Version::Checked if matches!(definition.body, Body::Attached(_)) => {
                Mode::Counterpart(None)
            }
            Version::Checked => return guard(None),
            Version::Guarded => return guard(Some(Instance { name, version: Version::Logic })),
            _ if definition.class == Class::TopLevel => Mode::TopLevel,
            Version::Exec => Mode::Exec,
            Version::Raw => Mode::Raw,
            Version::Counterpart => Mode::Counterpart(Some(name)),
            Version::Logic => Mode::Logic,
        };
        let expected = definition.formals.len();
        match &definition.body {
            Body::Term(body) => Code::Term(&definition.formals, body, mode),
            Body::Native => match native() {
                Code::Native(native) if native.arity() != expected => {
                    Code::Fail(argument_count(name, native.arity(), expected))
                }
                code => code,
            },
            Body::Attached(attachment) => match self.check_arity(*attachment, expected) {
                Ok(()) => Code::Forward(self.callee(*attachment, mode)),
                Err(failure) => Code::Fail(failure),
            },
            Body::Unavailable(reason) => Code::Fail(Failure::Unavailable(name, reason.clone())),
        }
    }

    /// What `term` does in code of this mode.
    pub fn step<'t>(&self, mut term: Subterm<'t>, mode: Mode) -> Step<'t> {
        loop {
            let (function, arguments) = match term.view() {
                TermView::Variable(name) => return Step::Variable(name),
                TermView::Constant(value) => return Step::Constant(value),
                TermView::If(test, then, otherwise) => return Step::If(test, then, otherwise),
                TermView::Or(first, second) => return Step::Or(first, second),
                TermView::Lambda { formals, body, arguments } => {
                    return Step::Lambda(formals, arguments, body);
                }
                TermView::Call(function, arguments) => (function, arguments),
            };
            let is_raw_lisp = matches!(mode, Mode::Exec | Mode::Raw);
            let checks_types = self.guards != Guards::Ignore
                && matches!(mode, Mode::Counterpart(_) | Mode::TopLevel);
            term = match (function, arguments.exactly()) {
                (Symbol::THE_CHECK, Some([_, _, value])) if !checks_types => value,
                (Symbol::RETURN_LAST, Some([key, first, last])) => {
                    match (key.as_constant().and_then(Value::as_symbol), last.view()) {
                        (Some(Symbol::MBE1_RAW), _) if is_raw_lisp => first,
                        (Some(Symbol::MBE1_RAW), _) => last,
                        (Some(Symbol::EC_CALL1_RAW), TermView::Call(function, arguments))
                            if is_raw_lisp && function != Symbol::RETURN_LAST =>
                        {
                            return self.call(function, arguments, Mode::Counterpart(None));
                        }
                        (Some(Symbol::EC_CALL1_RAW), _) => last,
                        (Some(key), _) if disables_checks(key, first) => match mode {
                            Mode::Logic => last,
                            _ => return Step::InMode(Mode::Logic, last),
                        },
                        _ if !checks_types && is_type_declaration(first) => last,
                        _ => return Step::Sequence(first, last),
                    }
                }
                _ => return self.call(function, arguments, mode),
            };
        }
    }

    /// The instances that `instance` can call, each once.
    pub fn callees(&self, instance: Instance) -> Vec<Instance> {
        let (term, mode, mut callees) = match self.code(instance) {
            Code::Native(_) | Code::Fail(_) => return Vec::new(),
            Code::Forward(callee) => return vec![callee],
            Code::Term(_, body, mode) => (body, mode, Vec::new()),
            Code::Guard { definition, mode, then, otherwise } => {
                (&definition.guard, mode, [then].into_iter().chain(otherwise).collect())
            }
        };
        let mut pending = vec![(term.root(), mode)];
        while let Some((term, mode)) = pending.pop() {
            let in_mode = |part| (part, mode);
            match self.step(term, mode) {
                Step::Variable(_) | Step::Constant(_) | Step::Fail(_) => {}
                Step::If(test, then, otherwise) => {
                    pending.extend([otherwise, then, test].map(in_mode));
                }
                Step::Or(first, last) | Step::Sequence(first, last) => {
                    pending.extend([last, first].map(in_mode));
                }
                Step::InMode(mode, term) => pending.push((term, mode)),
                Step::Lambda(_, arguments, body) => {
                    pending.extend([body].into_iter().chain(arguments).map(in_mode));
                }
                Step::Call(callee, arguments) => {
                    callees.push(callee);
                    pending.extend(arguments.map(in_mode));
                }
            }
        }
        let mut seen = HashSet::new();
        callees.retain(|&callee| seen.insert(callee));
        callees
    }

    fn call<'t>(&self, function: Symbol, arguments: Arguments<'t>, mode: Mode) -> Step<'t> {
        match self.check_arity(function, arguments.count()) {
            Ok(()) => Step::Call(self.callee(function, mode), arguments),
            Err(failure) => Step::Fail(failure),
        }
    }

    /// An undefined function passes: its own code fails.
    fn check_arity(&self, function: Symbol, found: usize) -> Result<(), Failure> {
        match self.world.arity(function) {
            Some(expected) if expected != found => Err(argument_count(function, expected, found)),
            _ => Ok(()),
        }
    }
}

/// Whether raw Lisp signals an error, or is undefined, outside the guard of `definition`. The
/// other built-in functions fail where a primitive in their body does.
fn is_partial_in_raw_lisp(definition: &Definition) -> bool {
    match definition.name.name() {
        b"EXPLODE-NONNEGATIVE-INTEGER" => false,
        b"ENDP" | b"ZP" | b"ZPF" | b"ZIP" | b"ZEROP" | b"=" | b"/=" => {
            matches!(definition.name.package(), Package::ACL2 | Package::COMMON_LISP)
        }
        _ => definition.body == Body::Native,
    }
}

/// Whether the body of `definition` has a call of `return-last` with this `key`.
fn has_key(definition: &Definition, key: Symbol) -> bool {
    definition.term().into_iter().flat_map(Term::calls).any(|(callee, mut arguments)| {
        callee == Symbol::RETURN_LAST
            && arguments.next().and_then(Subterm::as_constant).and_then(Value::as_symbol)
                == Some(key)
    })
}

/// Whether `(return-last 'key setting ...)` is `with-guard-checking` with `nil` or `:none`.
fn disables_checks(key: Symbol, setting: Subterm<'_>) -> bool {
    if key.name() != b"WITH-GUARD-CHECKING1-RAW" {
        return false;
    }
    let TermView::Call(_, arguments) = setting.view() else { return false };
    let value = arguments.exactly().and_then(|[value]| value.as_constant()?.as_symbol());
    value.is_some_and(|value| value == Symbol::NIL || value == Symbol::keyword("NONE"))
}

fn argument_count(function: Symbol, expected: usize, found: usize) -> Failure {
    Failure::ArgumentCount { function, expected, found }
}

/// Whether `term` is what ACL2 makes of `(declare (type ...))` in a `let`.
fn is_type_declaration(term: Subterm<'_>) -> bool {
    matches!(term.view(), TermView::Call(Symbol::CHECK_DCL_GUARDIAN, _))
}
