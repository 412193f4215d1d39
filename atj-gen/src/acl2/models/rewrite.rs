//! The walk that takes loops, quoted functions and tests of live stobjs out of a term.

use aij_core::{Class, Symbol, Value};

use super::apply::{direct_call, is_apply};
use super::stobj::{Primitive, has_kind};
use super::syntax::{
    Generated, LambdaObject, Names, arguments_of, call, checks_declarations, constant, fill, is,
    part_of, quote, sequence_parts,
};
use super::{Models, do_loop, for_loop};

/// Rewrites the terms of one function or form.
pub struct Rewriter<'m> {
    pub models: &'m mut Models,
    pub names: Names,
    /// The class of the code that is being rewritten.
    pub class: Class,
    /// Whether that is a guard, where a caller from outside has yet to show that a stobj is live.
    pub in_guard: bool,
}

/// What is known of the variables in scope.
#[derive(Clone, Default)]
pub struct Scope {
    /// Those that hold live stobjs.
    pub live: Vec<Symbol>,
    /// Those that hold known functions.
    pub functions: Vec<(Symbol, Value)>,
}

impl Scope {
    fn function(&self, term: &Value) -> Option<&Value> {
        let variable = term.as_symbol()?;
        self.functions.iter().find(|(name, _)| *name == variable).map(|(_, object)| object)
    }

    fn is_live(&self, term: &Value) -> bool {
        term.as_symbol().is_some_and(|variable| self.live.contains(&variable))
    }
}

impl Rewriter<'_> {
    /// Whatever does not change is kept, with its sharing.
    pub fn term(&mut self, term: &Value, scope: &Scope) -> Value {
        let Some((head, old)) = term.as_cons().filter(|_| constant(term).is_none()) else {
            return scope.function(term).map_or_else(|| term.clone(), |f| quote(f.clone()));
        };
        if let Some(replacement) = self.special_form(term, scope) {
            return replacement;
        }
        let mut arguments: Vec<Value> = Vec::new();
        for (place, argument) in old.iter().enumerate() {
            // In `(if a a b)`, the two must stay equal, so that `a` is evaluated once.
            let is_repeat = place == 1 && is(head, "IF") && argument == old.car();
            arguments.push(if is_repeat {
                arguments[0].clone()
            } else {
                self.term(argument, scope)
            });
        }
        let new_head = match head.as_symbol() {
            Some(function) => match self.special_call(function, &arguments, scope) {
                Some(replacement) => return replacement,
                None => head.clone(),
            },
            None => self.lambda(head, old, scope),
        };
        let is_same = |new: &Value, old: &Value| new.identity() == old.identity();
        if is_same(&new_head, head) && arguments.iter().zip(old.iter()).all(|(a, b)| is_same(a, b))
        {
            return term.clone();
        }
        Value::cons(new_head, Value::list(arguments))
    }

    fn lambda(&mut self, lambda: &Value, arguments: &Value, scope: &Scope) -> Value {
        let (formals, body) = (lambda.cdr().car(), lambda.cdr().cdr().car());
        let mut inner = Scope::default();
        for (formal, argument) in formals.iter().filter_map(Value::as_symbol).zip(arguments.iter())
        {
            // ACL2 lets the name of a stobj be bound again only to that stobj.
            if scope.live.contains(&formal) || self.models.returns_a_stobj(argument.car()) {
                inner.live.push(formal);
            }
            inner.functions.extend(scope.function(argument).map(|f| (formal, f.clone())));
        }
        match self.term(body, &inner) {
            new if new.identity() == body.identity() => lambda.clone(),
            new => Value::list([Symbol::LAMBDA.into(), formals.clone(), new]),
        }
    }

    /// What replaces `term`, if its parts are not to be rewritten as they stand.
    fn special_form(&mut self, term: &Value, scope: &Scope) -> Option<Value> {
        if let Some(rewritten) = super::stobj::rewrite_binding(term, self.models) {
            return Some(self.term(&rewritten, scope));
        }
        let [first, last] = sequence_parts(term)?;
        // What follows is never reached. It may treat a stobj as a list, or have no code.
        if arguments_of::<2>("THROW-NONEXEC-ERROR", first).is_some() {
            return Some(fill(
                "(return-last 'progn $0 'nil)",
                &[&call(first.car().as_symbol()?, [first.cdr().car().clone(), quote(false)])],
            ));
        }
        constant(first).filter(|source| is(source.car(), "LOOP$"))?;
        let is_checked = checks_declarations(self.class);
        let translated = for_loop::translate(last, is_checked, &mut self.names)
            .or_else(|| do_loop::translate(last, first, is_checked, &mut self.names));
        let Some((call, functions)) = translated else {
            // ACL2's own definitions of loops are right too, unless they copy a stobj.
            let name = (!scope.live.is_empty()).then(|| self.names.next("loop$"))?;
            self.models.refuse_loop(name);
            return Some(call(name, []));
        };
        let inner = Scope { live: scope.live.clone(), functions: Vec::new() };
        for function in functions {
            let body = self.term(&function.body, &inner);
            self.models.generate(Generated { body, ..function }, part_of(self.class));
        }
        Some(self.term(&call, scope))
    }

    /// What replaces a call on these arguments, which are rewritten.
    fn special_call(
        &mut self,
        function: Symbol,
        arguments: &[Value],
        scope: &Scope,
    ) -> Option<Value> {
        let badges = &self.models.badges;
        let known = badges.quoted_functions(function, arguments.iter());
        let known: Vec<_> =
            known.filter(|(_, object)| badges.tame_arity(object).is_some()).collect();
        if let (true, [(_, object)], [_, list]) = (is_apply(function), &known[..], arguments) {
            let arity = badges.tame_arity(object)?;
            return Some(direct_call(self.function_for(object)?, arity, list.clone()));
        }
        if !known.is_empty() {
            return Some(call(self.models.specialise(function, &known)?, arguments.to_vec()));
        }

        let callee = self.models.exported.get(&function)?;
        let term = || call(function, arguments.to_vec());
        match (&callee.primitive, arguments) {
            (Some(Primitive::Recognizer(kind, _)), [stobj]) if scope.is_live(stobj) => {
                Some(if self.in_guard { has_kind(*kind, stobj) } else { quote(true) })
            }
            // A stobj-table's default is made only when it is needed.
            (Some(Primitive::Operation(..) | Primitive::Export(_)), [key, stobj, default])
                if callee.reads_a_stobj_table() =>
            {
                Some(fill("(or ($0 $1 $2 'nil) $3)", &[&function.into(), key, stobj, default]))
            }
            // Nothing has proved that such code keeps its stobjs well formed when it runs as raw Lisp.
            _ if matches!(self.class, Class::Program | Class::Unverified)
                && callee.risks_invariants() =>
            {
                Some(fill("(return-last 'ec-call1-raw 'nil $0)", &[&term()]))
            }
            _ => None,
        }
    }

    /// The function that a tame name or lambda stands for.
    fn function_for(&mut self, object: &Value) -> Option<Symbol> {
        let Some(LambdaObject { formals, body, guard }) = LambdaObject::of(object) else {
            return object.as_symbol().filter(|&name| self.models.can_apply(name));
        };
        if let Some(&name) = self.models.lambdas.get(object) {
            return Some(name);
        }
        let name = self.names.next("lambda");
        self.models.lambdas.insert(object.clone(), name);
        let is_verified = self.models.verified_lambdas.contains(object);
        let class = if is_verified { Class::Verified } else { Class::Unverified };
        let outer = std::mem::replace(&mut self.class, class);
        let body = self.term(body, &Scope::default());
        let guard = guard.map_or(quote(true), |guard| self.term(guard, &Scope::default()));
        self.class = outer;
        self.models.generate(Generated { name, formals, outputs: 1, body }, (class, guard));
        Some(name)
    }
}
