//! Translation: from the forms that users write to terms as ACL2's world shows them.
//!
//! Afterwards no macro or named constant is left, every constant is quoted, every lambda is closed,
//! and each call has the right number of arguments and of values.

mod binding;
mod outputs;
mod sugar;

use aij_core::{Symbol, Term, Value};
use hashbrown::HashMap;

pub(super) use outputs::Outputs;

use super::names::{self, Meaning};
use super::problem::{Outcome, Problem};
use super::syntax::{self, counted, elements, name_of, quote, show, standard_name, unquote};
use super::{Session, declare};
use binding::LocalFunction;
use outputs::Inference;

/// How deep forms and their expansions may nest. One level of a term may take several expansions.
const MAX_DEPTH: usize = 3 * Term::MAX_DEPTH;
/// How many forms one definition may expand to.
const MAX_FORMS: usize = 2_000_000;

/// Translates the parts of one event.
pub(super) struct Translator<'s> {
    session: &'s mut Session,
    /// Whether functions in program mode may be called.
    allows_program: bool,
    /// How many enclosing forms bind each variable.
    scope: HashMap<Symbol, usize>,
    /// The functions of enclosing `flet`s, innermost last.
    local_functions: Vec<LocalFunction>,
    /// The arity and outputs of the functions that are being defined.
    clique: HashMap<Symbol, (usize, Outputs)>,
    inference: Inference,
    depth: usize,
    forms: usize,
}

type SpecialForm = fn(&mut Translator<'_>, &[&Value], Outputs) -> Outcome<Value>;

/// How to translate a call of `name`, if it is not by the rule for functions or macros.
fn special_form(name: &str) -> Option<SpecialForm> {
    Some(match name {
        "QUOTE" => |t, arguments, outputs| t.quote(arguments, outputs),
        "IF" => |t, arguments, outputs| t.conditional(arguments, outputs),
        "OR" => |t, arguments, outputs| t.disjunction(arguments, outputs),
        "MV" => |t, arguments, outputs| t.multiple_values(arguments, outputs),
        "MV-LIST" => |t, arguments, outputs| t.values_as_list(arguments, outputs),
        "RETURN-LAST" => |t, arguments, outputs| t.return_last(arguments, outputs),
        "LET" => |t, arguments, outputs| t.parallel_let(arguments, outputs),
        "LET*" => |t, arguments, outputs| t.sequential_let(arguments, outputs),
        "MV-LET" => |t, arguments, outputs| t.mv_let(arguments, outputs),
        "FLET" => |t, arguments, outputs| t.flet(arguments, outputs),
        _ => return None,
    })
}

/// Whether the translator itself gives `name` its meaning.
pub(super) fn is_special_form(name: Symbol) -> bool {
    let name = standard_name(name);
    special_form(name).is_some() || sugar::rewriter(name).is_some()
}

impl<'s> Translator<'s> {
    /// A translator for code that may call any function.
    pub(super) fn new(session: &'s mut Session) -> Self {
        Self {
            session,
            allows_program: true,
            scope: HashMap::new(),
            local_functions: Vec::new(),
            clique: HashMap::new(),
            inference: Inference::default(),
            depth: 0,
            forms: 0,
        }
    }

    /// Refuses calls of functions in program mode.
    pub(super) fn restrict_to_logic(&mut self) {
        self.allows_program = false;
    }

    /// Allows calls of `name`, which is being defined. Its outputs follow from the bodies.
    pub(super) fn admit(&mut self, name: Symbol, arity: usize) -> Outputs {
        let outputs = self.any_outputs();
        self.clique.insert(name, (arity, outputs));
        outputs
    }

    /// Outputs that any number of values can satisfy.
    pub(super) fn any_outputs(&mut self) -> Outputs {
        self.inference.unknown()
    }

    /// How many values `outputs` has come to stand for.
    pub(super) fn count(&mut self, outputs: Outputs) -> usize {
        self.inference.count(outputs)
    }

    /// The term for `form`, which may use `formals`.
    pub(super) fn term(
        &mut self,
        form: &Value,
        formals: &[Symbol],
        outputs: Outputs,
    ) -> Outcome<Term> {
        self.forms = 0;
        let term = self.binding(formals, |t| t.translate(form, outputs))?;
        Term::new(term).map_err(|error| Problem::invalid(error.to_string()).within(form))
    }

    fn single(&mut self, form: &Value) -> Outcome<Value> {
        self.translate(form, Outputs::ONE)
    }

    fn singles(&mut self, forms: &[&Value]) -> Outcome<Vec<Value>> {
        forms.iter().map(|form| self.single(form)).collect()
    }

    fn translate(&mut self, form: &Value, outputs: Outputs) -> Outcome<Value> {
        self.forms += 1;
        if self.depth > MAX_DEPTH || self.forms > MAX_FORMS {
            return Err(self.too_large(form));
        }
        self.depth += 1;
        let term = match form.as_cons() {
            Some((head, arguments)) => self.compound(form, head, arguments, outputs),
            None => self.atom(form, outputs),
        };
        self.depth -= 1;
        term.map_err(|problem| problem.within(form))
    }

    #[cold]
    fn too_large(&self, form: &Value) -> Problem {
        let problem = if self.depth > MAX_DEPTH {
            Problem::invalid(format!("forms and macro expansions nest more than {MAX_DEPTH} deep"))
        } else {
            Problem::invalid(format!("macros expand to more than {MAX_FORMS} forms"))
        };
        problem
            .note(format!("the last form was {}", show(form.clone())))
            .help("look for a macro that always expands to another call of itself")
    }

    fn atom(&mut self, form: &Value, outputs: Outputs) -> Outcome<Value> {
        self.inference.require(outputs, Outputs::ONE, || show(form.clone()))?;
        let Some(name) = form.as_symbol().filter(|&name| !syntax::is_self_evaluating(name)) else {
            return Ok(quote(form.clone()));
        };
        if self.scope.get(&name).is_some_and(|&binders| binders > 0) {
            return Ok(form.clone());
        }
        if syntax::is_constant_name(name) && name_of(form) != "*" {
            return match self.session.meaning(name) {
                Some(Meaning::Constant(value)) => Ok(quote(value)),
                Some(Meaning::Failed) => Err(Problem::consequence()),
                _ => Err(self.session.undefined("constant", name)),
            };
        }
        Err(self.unbound(name))
    }

    #[cold]
    fn unbound(&self, name: Symbol) -> Problem {
        if standard_name(name) == "STATE" {
            return declare::needs_state();
        }
        let bound = self.scope.iter().filter(|&(_, &binders)| binders > 0).map(|(&name, _)| name);
        let help = match names::closest(name, bound) {
            Some(other) => format!("did you mean {}?", show(other)),
            None => "bind it as a formal or in a `let`, or quote it to mean the symbol".into(),
        };
        Problem::invalid(format!("the variable {} is not bound", show(name))).help(help)
    }

    fn compound(
        &mut self,
        form: &Value,
        head: &Value,
        arguments: &Value,
        outputs: Outputs,
    ) -> Outcome<Value> {
        let arguments = elements(arguments)
            .ok_or_else(|| Problem::invalid("a call cannot have a dot among its arguments"))?;
        let Some(name) = head.as_symbol().filter(|&name| !syntax::is_self_evaluating(name)) else {
            return self.lambda_call(head, &arguments, outputs);
        };
        let standard = standard_name(name);
        if let Some(special) = special_form(standard) {
            return special(self, &arguments, outputs);
        }
        if let Some(rewrite) = sugar::rewriter(standard) {
            return self.translate(&rewrite(name, &arguments)?, outputs);
        }
        let (callee, arity, results) = if let Some(local) = self.local_function(name) {
            (local.lambda.clone(), local.arity, local.outputs)
        } else if let Some(&(arity, results)) = self.clique.get(&name) {
            (head.clone(), arity, results)
        } else {
            match self.session.meaning(name) {
                Some(Meaning::Macro(expander)) => {
                    let expansion = self.session.expand(&expander, form)?;
                    return self.translate(&expansion, outputs);
                }
                Some(Meaning::Function(f)) if self.allows_program || !f.is_program => {
                    (head.clone(), f.arity, Outputs::Count(f.outputs))
                }
                meaning => return Err(self.uncallable(name, meaning)),
            }
        };
        check_arity(name, arity, &arguments).map_err(|problem| self.with_usage(problem, name))?;
        self.inference.require(outputs, results, || show(name))?;
        Ok(Value::cons(callee, Value::list(self.singles(&arguments)?)))
    }

    /// Says how to call the function `name`, if its definition is complete.
    #[cold]
    fn with_usage(&mut self, problem: Problem, name: Symbol) -> Problem {
        let is_global = self.local_function(name).is_none();
        match self.session.closure(&[name]).get(name).filter(|_| is_global) {
            Some(function) => {
                let call = [name].into_iter().chain(function.formals.iter().copied());
                problem.help(format!("call it as {}", show(Value::list(call.map(Value::from)))))
            }
            None => problem,
        }
    }

    #[cold]
    fn uncallable(&self, name: Symbol, meaning: Option<Meaning>) -> Problem {
        let shown = show(name);
        match meaning {
            Some(Meaning::Failed) => Problem::consequence(),
            Some(Meaning::Function(_)) => {
                Problem::invalid(format!("a function in logic mode calls {shown}, in program mode"))
                    .help("declare `(xargs :mode :program)` in the caller too")
            }
            Some(_) => Problem::invalid(format!("the constant {shown} is called as a function")),
            None if standard_name(name) == "DECLARE" => {
                Problem::invalid("`declare` can only come before the body of a definition or `let`")
            }
            None if super::event::is_event(name) => {
                Problem::invalid(format!("{shown} is an event, so it cannot be part of a term"))
                    .help("put it at the top level of the book, or check the parentheses before it")
            }
            None => self.session.undefined("function or macro", name),
        }
    }

    fn quote(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        let [value] = fixed("QUOTE", arguments)?;
        self.inference.require(outputs, Outputs::ONE, || "a constant".into())?;
        Ok(quote(value.clone()))
    }

    fn conditional(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        let [test, then, otherwise] = fixed("IF", arguments)?;
        Ok(Value::list([
            Symbol::IF.into(),
            self.single(test)?,
            self.translate(then, outputs)?,
            self.translate(otherwise, outputs)?,
        ]))
    }

    fn disjunction(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        if let [only] = arguments {
            return self.translate(only, outputs);
        }
        self.inference.require(outputs, Outputs::ONE, || "`or`".into())?;
        let terms = self.singles(arguments)?.into_iter().rev();
        let nested = terms.reduce(|rest, first| Value::list([Symbol::OR.into(), first, rest]));
        Ok(nested.unwrap_or_else(|| quote(Value::NIL)))
    }

    fn multiple_values(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        if arguments.len() < 2 {
            return Err(Problem::invalid("`mv` takes at least 2 arguments"));
        }
        self.inference.require(outputs, Outputs::Count(arguments.len()), || "`mv`".into())?;
        Ok(sugar::cons_chain(self.singles(arguments)?.into_iter(), quote(Value::NIL)))
    }

    fn values_as_list(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        let [count, form] = fixed("MV-LIST", arguments)?;
        let count = self.single(count)?;
        let values = unquote(&count).and_then(Value::as_fixnum).filter(|&n| n >= 2);
        let values = values.ok_or_else(|| {
            Problem::invalid("the first argument of `mv-list` must be a constant, at least 2")
        })?;
        self.inference.require(outputs, Outputs::ONE, || "`mv-list`".into())?;
        let term = self.translate(form, Outputs::Count(values as usize))?;
        Ok(Value::list([Symbol::MV_LIST.into(), count, term]))
    }

    fn return_last(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        let [key, first, last] = fixed("RETURN-LAST", arguments)?;
        let first = match unquote(key).map_or("", name_of) {
            "MBE1-RAW" => self.translate(first, outputs)?,
            "PROGN"
            | "EC-CALL1-RAW"
            | "TIME$1-RAW"
            | "WITH-FAST-ALIST-RAW"
            | "WITH-STOLEN-ALIST-RAW"
            | "FAST-ALIST-FREE-ON-EXIT-RAW" => self.single(first)?,
            _ => {
                let message =
                    format!("`return-last` with the key {} needs ACL2", show(key.clone()));
                return Err(Problem::needs_acl2(message));
            }
        };
        let last = self.translate(last, outputs)?;
        Ok(Value::list([Symbol::RETURN_LAST.into(), key.clone(), first, last]))
    }
}

/// The arguments of the standard operator `name`, which takes `N`.
fn fixed<'f, const N: usize>(name: &str, arguments: &[&'f Value]) -> Outcome<[&'f Value; N]> {
    arguments.try_into().map_err(|_| wrong_arity(Symbol::acl2(name), N, arguments.len()))
}

fn check_arity(name: Symbol, arity: usize, arguments: &[&Value]) -> Outcome<()> {
    if arguments.len() == arity { Ok(()) } else { Err(wrong_arity(name, arity, arguments.len())) }
}

#[cold]
fn wrong_arity(name: Symbol, arity: usize, found: usize) -> Problem {
    let (name, arity) = (show(name), counted(arity, "argument"));
    Problem::invalid(format!("{name} takes {arity}, but is given {found}"))
        .help("check the parentheses around the arguments")
}
