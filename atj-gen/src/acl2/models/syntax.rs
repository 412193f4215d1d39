//! Takes translated terms apart, and builds them.

use aij_core::{Class, Package, Symbol, Value, reader};

pub use crate::form::quote;

/// A function that the book does not have. Its name is a keyword, which none of the book's can be.
pub struct Generated {
    pub name: Symbol,
    pub formals: Vec<Symbol>,
    pub outputs: usize,
    pub body: Value,
}

/// Makes names for the functions that are generated for one function or form.
pub struct Names {
    owner: String,
    count: usize,
}

impl Names {
    pub fn new(owner: String) -> Self {
        Self { owner, count: 0 }
    }

    /// A name that shows, in an error or a profile, what the function is and where it is from.
    pub fn next(&mut self, kind: &str) -> Symbol {
        self.count += 1;
        Symbol::keyword(format!("{kind} {} of {}", self.count, self.owner))
    }
}

/// The class and guard of a function that is a part of one of class `owner`.
///
/// The part must run in its caller's mode. A false guard does that: code whose own guard holds
/// never evaluates it, and code in the logic is sent on to the logic.
pub fn part_of(owner: Class) -> (Class, Value) {
    match owner {
        Class::Verified | Class::Program => (Class::Verified, quote(false)),
        Class::Unverified | Class::TopLevel => (Class::Unverified, quote(true)),
        Class::Equation => (Class::Equation, quote(true)),
    }
}

/// Whether code of this class checks the guards and types that its loops declare.
pub fn checks_declarations(class: Class) -> bool {
    matches!(class, Class::Unverified | Class::TopLevel)
}

/// `body`, after a check of each of `tests` that only unverified code makes, as of a declared type.
pub fn check_declared(tests: impl DoubleEndedIterator<Item = Value>, body: Value) -> Value {
    tests.rfold(body, |body, test| {
        sequence(call(Symbol::CHECK_DCL_GUARDIAN, [test.clone(), quote(test)]), body)
    })
}

/// The terms that `term` is the conjunction of.
pub fn split_conjunction(term: &Value) -> Vec<&Value> {
    match arguments_of("IF", term) {
        Some([first, rest, otherwise]) if *otherwise == quote(false) => {
            [split_conjunction(first), split_conjunction(rest)].concat()
        }
        _ if *term == quote(true) => Vec::new(),
        _ => vec![term],
    }
}

/// Reads `text`, and puts `parts` in the places of `$0`, `$1`, and so on.
pub fn fill(text: &str, parts: &[&Value]) -> Value {
    fn substitute(form: &Value, parts: &[&Value]) -> Value {
        match (form.as_cons(), form.as_symbol().map(Symbol::name)) {
            (Some((car, cdr)), _) => Value::cons(substitute(car, parts), substitute(cdr, parts)),
            (_, Some([b'$', digit])) => parts[usize::from(digit - b'0')].clone(),
            _ => form.clone(),
        }
    }
    let form = reader::read_one(text.as_bytes(), Package::ACL2).expect("a template is readable");
    substitute(&form, parts)
}

pub fn call(function: Symbol, arguments: impl IntoIterator<Item = Value>) -> Value {
    Value::cons(function.into(), Value::list(arguments))
}

pub fn variables(names: &[Symbol]) -> impl Iterator<Item = Value> {
    names.iter().map(|&name| name.into())
}

/// `first` for its effects, then `last` for its value.
pub fn sequence(first: Value, last: Value) -> Value {
    call(Symbol::RETURN_LAST, [quote(Symbol::PROGN), first, last])
}

/// A term for the list of the values of `terms`.
pub fn list_term(terms: impl DoubleEndedIterator<Item = Value>) -> Value {
    terms.rfold(quote(false), |rest, term| call(Symbol::CONS, [term, rest]))
}

/// A term for the element at `index` of the value of `list`.
pub fn element(index: usize, list: &Value) -> Value {
    call(Symbol::CAR, [(0..index).fold(list.clone(), |rest, _| call(Symbol::CDR, [rest]))])
}

/// Evaluates `body` with one more variable. It may use `kept` besides.
pub fn bind(variable: Symbol, value: Value, kept: &[Symbol], body: Value) -> Value {
    let formals = Value::cons(variable.into(), Value::list(variables(kept)));
    let lambda = Value::list([Symbol::LAMBDA.into(), formals, body]);
    Value::list([lambda, value].into_iter().chain(variables(kept)))
}

/// The elements of `list`, if it has exactly `N`.
pub fn parts<const N: usize>(list: &Value) -> Option<[&Value; N]> {
    list.iter().take(N + 1).collect::<Vec<_>>().try_into().ok()
}

/// The arguments of `term`, if it is a call of the function that package ACL2 has by this name.
pub fn arguments_of<'t, const N: usize>(function: &str, term: &'t Value) -> Option<[&'t Value; N]> {
    is(term.car(), function).then(|| parts(term.cdr()))?
}

/// Whether `value` is the symbol that package ACL2 has by this name.
pub fn is(value: &Value, name: &str) -> bool {
    value.as_symbol().is_some_and(|s| s.name() == name.as_bytes() && s == Symbol::acl2(name))
}

pub fn constant(term: &Value) -> Option<&Value> {
    arguments_of("QUOTE", term).map(|[value]| value)
}

/// The two parts of `(prog2$ first last)`.
pub fn sequence_parts(term: &Value) -> Option<[&Value; 2]> {
    let [key, first, last] = arguments_of("RETURN-LAST", term)?;
    is(constant(key)?, "PROGN").then_some([first, last])
}

/// A term for each element of the true list that `term` makes, if it shows how many there are.
pub fn list_elements(mut term: &Value) -> Option<Vec<Value>> {
    let mut elements = Vec::new();
    while let Some([first, rest]) = arguments_of("CONS", term) {
        elements.push(first.clone());
        term = rest;
    }
    let rest = constant(term).filter(|rest| rest.is_true_list())?;
    elements.extend(rest.iter().cloned().map(quote));
    Some(elements)
}

/// What `apply$` takes in place of a name: `(lambda formals body)`, perhaps with a `declare`.
pub struct LambdaObject<'v> {
    pub formals: Vec<Symbol>,
    pub body: &'v Value,
    /// The guard that it declares, which includes its types.
    pub guard: Option<&'v Value>,
}

impl<'v> LambdaObject<'v> {
    pub fn of(object: &'v Value) -> Option<Self> {
        let declared = || arguments_of("LAMBDA", object).map(|[formals, _, body]| [formals, body]);
        let [formals, body] = arguments_of("LAMBDA", object).or_else(declared)?;
        let is_list = object.is_true_list() && formals.is_true_list();
        let formals = formals.iter().map(Value::as_symbol).collect::<Option<_>>()?;
        // `lambda$` keeps its source in front of its body.
        let body = match sequence_parts(body) {
            Some([source, body]) if constant(source).is_some() => body,
            _ => body,
        };
        let declarations = arguments_of("LAMBDA", object).map(|[_, declare, _]| declare.cdr());
        let xargs = declarations.and_then(|all| all.iter().find(|one| is(one.car(), "XARGS")));
        let key = Value::from(Symbol::keyword("GUARD"));
        let guard = xargs.and_then(|xargs| xargs.iter().skip_while(|&part| *part != key).nth(1));
        is_list.then_some(Self { formals, body, guard })
    }

    /// The term that applies it to these terms, one for each formal.
    pub fn applied_to(&self, arguments: impl IntoIterator<Item = Value>) -> Value {
        let formals = Value::list(variables(&self.formals));
        let lambda = Value::list([Symbol::LAMBDA.into(), formals, self.body.clone()]);
        Value::cons(lambda, Value::list(arguments))
    }
}
