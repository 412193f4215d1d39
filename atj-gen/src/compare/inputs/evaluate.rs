//! Evaluates terms over values with unknown parts, lazily, as far as what is known allows.

use aij_core::linkage::{Code, Instance, Linker, Mode, Step};
use aij_core::term::{Arguments, Subterm};
use aij_core::{Guards, Interpreter, Kinds, Native, Symbol, Value, World};
use num_bigint::BigInt;

use super::domain::Domain;
use super::store::{Id, Node, Scope, Store};

/// The interpreter's steps for a call with no unknown in it, and what such a call costs in fuel.
const CALL_STEPS: u64 = 50_000;
const CALL_FUEL: u32 = 10;
/// How deep evaluation may recur.
const MAX_DEPTH: u32 = 2_000;

/// Why a term has no value yet.
#[derive(Clone, Copy, Debug)]
pub enum Stuck {
    /// A test asks what this unknown is.
    Test(Id),
    /// The car or cdr of this unknown is taken.
    Field(Id),
    /// A list is measured, and after so many conses it goes on with this unknown.
    Length(Id, usize),
    /// As `Length`, but the length goes into more arithmetic, perhaps with this integer.
    Measure(Id, Option<i64>),
    /// The whole value of this unknown is needed.
    Value(Id),
    /// It never will have: it fails, or takes too long.
    Forever,
}

/// A value that is not delayed, or why there is none yet.
pub type Evaluated = Result<Id, Stuck>;

/// Evaluates terms in one search.
pub struct Evaluator<'w, 'l> {
    pub store: Store<'w>,
    /// How many more terms may be evaluated.
    pub fuel: u32,
    logic: &'l Logic<'w>,
    depth: u32,
}

/// A world, read in the logic: those definitions are the simpler ones, and hold for any argument.
pub struct Logic<'w> {
    linker: Linker<'w>,
    interpreter: Interpreter<'w>,
}

/// What a function does.
pub enum Callee<'w> {
    Term(&'w [Symbol], Subterm<'w>),
    Native(Native),
    Unavailable,
}

impl<'w> Logic<'w> {
    pub fn new(world: &'w World) -> Self {
        let interpreter = Interpreter::new(world, Guards::Ignore).with_budget(CALL_STEPS);
        Self { linker: Linker::new(world, Guards::Ignore), interpreter }
    }

    /// What `term` does, with every effect left out.
    pub fn step(&self, mut term: Subterm<'w>) -> Step<'w> {
        loop {
            match self.linker.step(term, Mode::Logic) {
                Step::Sequence(_, last) | Step::InMode(_, last) => term = last,
                step => return step,
            }
        }
    }

    /// What `instance` does, after any attachments.
    pub fn callee(&self, instance: Instance) -> Callee<'w> {
        let attachment = |code: &Code| match code {
            Code::Forward(next) => Some(self.linker.code(*next)),
            _ => None,
        };
        let chain = std::iter::successors(Some(self.linker.code(instance)), attachment);
        match chain.take(self.linker.world().definitions().len() + 1).last() {
            Some(Code::Term(formals, body, _)) => Callee::Term(formals, body.root()),
            Some(Code::Native(native)) => Callee::Native(native),
            _ => Callee::Unavailable,
        }
    }
}

impl<'w, 'l> Evaluator<'w, 'l> {
    pub fn new(logic: &'l Logic<'w>, fuel: u32) -> Self {
        Self { store: Store::default(), fuel, logic, depth: 0 }
    }

    /// Uses up some fuel.
    pub fn spend(&mut self, fuel: u32) -> Result<(), Stuck> {
        self.fuel = self.fuel.saturating_sub(fuel);
        if self.fuel > 0 { Ok(()) } else { Err(Stuck::Forever) }
    }

    /// The value of `term`, which is not delayed, though its parts may be.
    pub fn evaluate(&mut self, term: Subterm<'w>, scope: &Scope) -> Evaluated {
        self.spend(if self.depth < MAX_DEPTH { 1 } else { u32::MAX })?;
        self.depth += 1;
        let value = self.evaluate_step(term, scope);
        self.depth -= 1;
        value
    }

    fn evaluate_step(&mut self, term: Subterm<'w>, scope: &Scope) -> Evaluated {
        match self.logic.step(term) {
            Step::Variable(name) => self.force(look_up(scope, name)),
            Step::Constant(value) => Ok(self.store.known(value.clone())),
            Step::If(test, then, otherwise) => {
                let branch = if self.test(test, scope)? { then } else { otherwise };
                self.evaluate(branch, scope)
            }
            Step::Or(first, second) => {
                let first = self.evaluate(first, scope)?;
                if self.is(first, Kinds::NIL)? { self.evaluate(second, scope) } else { Ok(first) }
            }
            Step::Lambda(formals, arguments, body) => {
                let inner = self.bind(formals, arguments, scope);
                self.evaluate(body, &inner)
            }
            Step::Call(instance, arguments) => match self.logic.callee(instance) {
                Callee::Term(formals, body) => {
                    let inner = self.bind(formals.iter().copied(), arguments, scope);
                    self.call_if_known(instance.name, &inner)
                        .unwrap_or_else(|| self.evaluate(body, &inner))
                }
                Callee::Native(native) => {
                    let operands: Vec<_> = arguments.map(|term| self.delay(term, scope)).collect();
                    self.apply(native, &operands)
                }
                Callee::Unavailable => Err(Stuck::Forever),
            },
            Step::Sequence(..) | Step::InMode(..) | Step::Fail(_) => Err(Stuck::Forever),
        }
    }

    /// Whether `term` is true.
    pub fn test(&mut self, term: Subterm<'w>, scope: &Scope) -> Result<bool, Stuck> {
        let value = self.evaluate(term, scope)?;
        Ok(!self.is(value, Kinds::NIL)?)
    }

    /// The scope of a body.
    pub fn bind(
        &mut self,
        formals: impl Iterator<Item = Symbol>,
        arguments: Arguments<'w>,
        scope: &Scope,
    ) -> Scope {
        formals.zip(arguments).map(|(formal, term)| (formal, self.delay(term, scope))).collect()
    }

    /// Runs a call at the interpreter's speed, if nothing in its arguments is unknown.
    pub fn call_if_known(&mut self, function: Symbol, arguments: &Scope) -> Option<Evaluated> {
        let known = |&(_, id): &(Symbol, Id)| match self.store.get(id) {
            Node::Known(value) => Some(value.clone()),
            _ => None,
        };
        let values = arguments.iter().map(known).collect::<Option<Vec<_>>>()?;
        Some(self.spend(CALL_FUEL).and_then(|()| {
            let value = self.logic.interpreter.call(function, &values, &mut Vec::new());
            let value =
                value.or_else(|_| self.spend(CALL_STEPS as u32 / 4).and(Err(Stuck::Forever)))?;
            Ok(self.store.known(value))
        }))
    }

    /// Evaluates `id`, if that was delayed.
    pub fn force(&mut self, id: Id) -> Evaluated {
        if let Node::Delayed(term, scope) = self.store.get(id).clone() {
            let value = self.evaluate(term, &scope)?;
            self.store.set(id, Node::Same(value));
        }
        Ok(self.store.resolve(id))
    }

    /// The whole value of `id`.
    pub fn value(&mut self, id: Id) -> Result<Value, Stuck> {
        loop {
            match self.store.value(id) {
                Ok(value) => return Ok(value),
                Err(part) if matches!(self.store.get(part), Node::Delayed(..)) => {
                    self.force(part)?
                }
                Err(part) => return Err(Stuck::Value(part)),
            };
        }
    }

    /// Evaluates every delayed part of `id`.
    pub fn force_all(&mut self, id: Id) -> Evaluated {
        self.spend(1)?;
        let id = self.force(id)?;
        if let Node::Pair(car, cdr) = *self.store.get(id) {
            self.force_all(car)?;
            self.force_all(cdr)?;
        }
        Ok(id)
    }

    /// `term`, to be evaluated when its value is needed.
    fn delay(&mut self, term: Subterm<'w>, scope: &Scope) -> Id {
        match self.logic.step(term) {
            Step::Variable(name) => look_up(scope, name),
            Step::Constant(value) => self.store.known(value.clone()),
            _ => self.store.add(Node::Delayed(term, scope.clone())),
        }
    }

    fn apply(&mut self, native: Native, operands: &[Id]) -> Evaluated {
        if let (Native::Cons, &[car, cdr]) = (native, operands) {
            return Ok(self.store.add(Node::Pair(car, cdr)));
        }
        let forced = operands.iter().map(|&id| self.force(id)).collect::<Result<Vec<_>, _>>();
        let operands = forced.map_err(|stuck| match stuck {
            Stuck::Length(list, _) => Stuck::Measure(
                list,
                operands.iter().find_map(|&id| self.store.value(id).ok()?.as_fixnum()),
            ),
            other => other,
        })?;
        let truth = match (native, &operands[..]) {
            (_, &[x]) if let Some(kinds) = recognised_by(native) => self.is(x, kinds)?,
            (Native::Equal, &[x, y]) => self.equal(x, y)?,
            (Native::Car | Native::Cdr, &[x]) => {
                self.is(x, Kinds::CONS).map_err(|_| Stuck::Field(x))?;
                return match self.store.fields(x) {
                    Some(fields) => self.force(fields[usize::from(native == Native::Cdr)]),
                    None => Ok(self.store.known(Value::NIL)),
                };
            }
            (Native::Length, &[x]) if self.is(x, Kinds::STRING)? => {
                return match self.characters(x) {
                    Some(characters) => self.length(characters),
                    None => self.apply_to_values(native, &operands),
                };
            }
            (Native::Len | Native::Length, &[x]) => return self.length(x),
            (Native::Coerce, &[x, to])
                if self.value(to)? == Symbol::LIST.into()
                    && let Some(characters) = self.characters(x) =>
            {
                return Ok(characters);
            }
            (Native::CharCode, &[x]) if let Some(code) = self.code(x) => return Ok(code),
            _ => return self.apply_to_values(native, &operands),
        };
        Ok(self.store.known(truth))
    }

    fn apply_to_values(&mut self, native: Native, operands: &[Id]) -> Evaluated {
        let values = operands.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>, _>>()?;
        let value = self.logic.interpreter.call(native.symbol(), &values, &mut Vec::new());
        Ok(self.store.known(value.map_err(|_| Stuck::Forever)?))
    }

    fn is(&self, id: Id, kinds: Kinds) -> Result<bool, Stuck> {
        match self.store.kinds(id) {
            possible if kinds.contains(possible) => Ok(true),
            possible if kinds.intersects(possible) => Err(Stuck::Test(id)),
            _ => Ok(false),
        }
    }

    fn equal(&mut self, x: Id, y: Id) -> Result<bool, Stuck> {
        self.spend(1)?;
        let (x, y) = (self.force(x)?, self.force(y)?);
        match (self.store.get(x), self.store.get(y)) {
            _ if x == y => Ok(true),
            _ if !self.store.kinds(x).intersects(self.store.kinds(y)) => Ok(false),
            (Node::Known(x), Node::Known(y)) => Ok(x == y),
            (Node::Unknown(domain), Node::Known(value))
            | (Node::Known(value), Node::Unknown(domain))
                if !domain.contains(value) =>
            {
                Ok(false)
            }
            (Node::Unknown(_), _) => Err(Stuck::Test(x)),
            (_, Node::Unknown(_)) => Err(Stuck::Test(y)),
            _ => match self.store.fields(x).zip(self.store.fields(y)) {
                Some((x, y)) => Ok(self.equal(x[0], y[0])? && self.equal(x[1], y[1])?),
                None => Ok(self.value(x)? == self.value(y)?),
            },
        }
    }

    fn length(&mut self, mut list: Id) -> Evaluated {
        let mut count = 0;
        while let Node::Pair(_, cdr) = *self.store.get(list) {
            self.spend(1)?;
            (list, count) = (self.force(cdr)?, count + 1);
        }
        self.is(list, Kinds::CONS).map_err(|_| Stuck::Length(list, count))?;
        if let Node::Known(rest) = self.store.get(list) {
            count += rest.iter().count();
        }
        Ok(self.store.known(BigInt::from(count)))
    }

    /// The list of the characters of a string that is not known yet.
    fn characters(&mut self, string: Id) -> Option<Id> {
        if matches!(self.store.get(string), Node::Unknown(domain) if domain.kinds == Kinds::STRING)
        {
            let characters = self.store.unknown(Domain::text());
            self.store.set(string, Node::Text(characters));
        }
        if let Node::Text(characters) = *self.store.get(string) { Some(characters) } else { None }
    }

    /// The code of a character that is not known yet.
    fn code(&mut self, character: Id) -> Option<Id> {
        if matches!(self.store.get(character), Node::Unknown(domain) if domain.kinds == Kinds::CHARACTER)
        {
            let code = self.store.unknown(Domain::integers(0.into(), u8::MAX.into()));
            self.store.set(character, Node::Character(code));
        }
        if let Node::Character(code) = *self.store.get(character) { Some(code) } else { None }
    }
}

/// The kinds that `native` is true of, if it is a recogniser of kinds.
pub fn recognised_by(native: Native) -> Option<Kinds> {
    Some(match native {
        Native::Acl2Numberp => Kinds::NUMBER,
        Native::Characterp => Kinds::CHARACTER,
        Native::ComplexRationalp => Kinds::COMPLEX,
        Native::Consp => Kinds::CONS,
        Native::Integerp => Kinds::INTEGER,
        Native::Rationalp => Kinds::RATIONAL,
        Native::Stringp => Kinds::STRING,
        Native::Symbolp => Kinds::SYMBOL,
        _ => return None,
    })
}

/// The value of the variable `name`.
pub fn look_up(scope: &Scope, name: Symbol) -> Id {
    scope.iter().rfind(|(formal, _)| *formal == name).expect("a world's terms are closed").1
}
