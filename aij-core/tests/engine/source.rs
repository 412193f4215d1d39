//! A small notation for test programs, and the check that both evaluators agree on them.
//!
//! It is ACL2's translated terms, but with `let`, `mv`, `mv-let` and self-quoting atoms. A
//! definition is `(defun name formals body :guard term :outputs count :class class)`.

use aij_core::reader::{Reader, read_one};
use aij_core::{
    Class, Definition, EvalError, Guards, Interpreter, Package, Program, Symbol, Term, Value, World,
};

const PRELUDE: &str = "
    (defun not (x) (if x nil t))
    (defun mv-nth (n l) (if (consp l) (if (zp n) (car l) (mv-nth (binary-+ n -1) (cdr l))) nil))
    (defun zp (n) (if (integerp n) (not (< 0 n)) t))
    (defun natp (n) (if (integerp n) (not (< n 0)) nil))
    (defun ifix (x) (if (integerp x) x 0))
    (defun nth (n l) (if (consp l) (if (zp n) (car l) (nth (binary-+ n -1) (cdr l))) nil))
    (defun member (x l) (if (consp l) (if (equal x (car l)) l (member x (cdr l))) nil))
    (defun append (x y) (if (consp x) (cons (car x) (append (cdr x) y)) y))
    (defun upto (n) (if (zp n) nil (cons n (upto (binary-+ n -1)))))";

pub fn read(text: &str) -> Value {
    Package::define_standard();
    read_one(text.as_bytes(), Package::ACL2).unwrap()
}

pub fn world(definitions: &str) -> World {
    Package::define_standard();
    let text = format!("{PRELUDE} {definitions}");
    let mut reader = Reader::new(text.as_bytes());
    let mut world = World::new();
    while let Some(form) = reader.read().unwrap() {
        world.define(definition(&form)).unwrap();
    }
    world
}

fn definition(form: &Value) -> Definition {
    let parts: Vec<&Value> = form.iter().collect();
    let formals: Vec<Symbol> = parts[2].iter().map(|formal| formal.as_symbol().unwrap()).collect();
    let term = |source| Term::new(translate(source, &formals)).unwrap();
    let mut definition =
        Definition::new(parts[1].as_symbol().unwrap(), formals.clone(), term(parts[3]));
    definition.class = Class::Verified;
    for option in parts[4..].chunks(2) {
        match (option[0].to_string().as_str(), option[1].to_string().as_str()) {
            (":GUARD", _) => definition.guard = term(option[1]),
            (":OUTPUTS", count) => definition.outputs = count.parse().unwrap(),
            (":CLASS", "UNVERIFIED") => definition.class = Class::Unverified,
            (":CLASS", "PROGRAM") => definition.class = Class::Program,
            unknown => panic!("unknown option {unknown:?}"),
        }
    }
    definition
}

fn translate(source: &Value, scope: &[Symbol]) -> Value {
    let quote = |value: &Value| Value::list([Symbol::QUOTE.into(), value.clone()]);
    let Some((head, rest)) = source.as_cons() else {
        let is_variable = source.as_symbol().is_some_and(|symbol| scope.contains(&symbol));
        return if is_variable { source.clone() } else { quote(source) };
    };
    let parts: Vec<&Value> = rest.iter().collect();
    match head.to_string().as_str() {
        "QUOTE" => source.clone(),
        "LET" => {
            let bindings = parts[0]
                .iter()
                .map(|pair| (pair.car().as_symbol().unwrap(), translate(pair.cdr().car(), scope)));
            lambda(bindings.collect(), scope, |scope| translate(parts[1], scope))
        }
        "MV" => parts.iter().rfold(quote(&Value::NIL), |rest, part| {
            Value::list([Symbol::CONS.into(), translate(part, scope), rest])
        }),
        "MV-LET" => lambda(vec![(Symbol::MV, translate(parts[1], scope))], scope, |scope| {
            let nth = |index: usize| {
                Value::list([Symbol::MV_NTH.into(), quote(&index.into()), Symbol::MV.into()])
            };
            let bindings = parts[0]
                .iter()
                .enumerate()
                .map(|(index, name)| (name.as_symbol().unwrap(), nth(index)));
            lambda(bindings.collect(), scope, |scope| translate(parts[2], scope))
        }),
        _ => {
            Value::cons(head.clone(), Value::list(parts.iter().map(|part| translate(part, scope))))
        }
    }
}

fn lambda(
    mut bindings: Vec<(Symbol, Value)>,
    scope: &[Symbol],
    body: impl FnOnce(&[Symbol]) -> Value,
) -> Value {
    for &variable in scope {
        if bindings.iter().all(|(bound, _)| *bound != variable) {
            bindings.push((variable, variable.into()));
        }
    }
    let (formals, arguments): (Vec<Symbol>, Vec<Value>) = bindings.into_iter().unzip();
    let names = Value::list(formals.iter().map(|&formal| formal.into()));
    Value::cons(Value::list([Symbol::LAMBDA.into(), names, body(&formals)]), Value::list(arguments))
}

/// A world, compiled.
pub struct Subject {
    world: World,
    guards: Guards,
    pub program: Program,
}

impl Subject {
    pub fn new(definitions: &str) -> Self {
        Self::with_guards(definitions, Guards::Check)
    }

    pub fn with_guards(definitions: &str, guards: Guards) -> Self {
        let world = world(definitions);
        Self { program: Program::new(world.clone(), guards), world, guards }
    }

    /// Makes a call such as `(f 1 (2 3))`, whose arguments are values, in compiled code.
    pub fn run(&self, call: &str) -> Result<Value, EvalError> {
        self.run_printing(&read(call), &mut Vec::new())
    }

    fn run_printing(&self, call: &Value, output: &mut Vec<u8>) -> Result<Value, EvalError> {
        let arguments: Vec<Value> = call.cdr().iter().cloned().collect();
        self.program.function(call.car().as_symbol().unwrap())?.call(&arguments, output)
    }

    /// The call's value or error, if both evaluators give the same one and the same output.
    pub fn agreed(&self, call: &str) -> Result<String, String> {
        let call = read(call);
        let arguments: Vec<Value> = call.cdr().iter().cloned().collect();
        let (mut printed, mut expected_printed) = (Vec::new(), Vec::new());
        let found = self.run_printing(&call, &mut printed);
        let expected = Interpreter::new(&self.world, self.guards).call(
            call.car().as_symbol().unwrap(),
            &arguments,
            &mut expected_printed,
        );
        let [found, expected] =
            [found, expected].map(|result| result.map_err(|error| error.failure().clone()));
        if (&found, &printed) != (&expected, &expected_printed) {
            let [printed, expected_printed] =
                [&printed, &expected_printed].map(|text| String::from_utf8_lossy(text));
            return Err(format!(
                "{call} gave {found:?} {printed:?}, not {expected:?} {expected_printed:?}"
            ));
        }
        Ok(found
            .map_or_else(|failure| failure.to_string(), |value| value.abbreviated().to_string()))
    }

    #[track_caller]
    pub fn check(&self, call: &str, expected: &str) {
        assert_eq!(self.agreed(call).unwrap(), expected, "{call}");
    }
}

/// A size for tests of scale: `full`, unless every allocation collects.
pub fn scaled(full: usize) -> usize {
    if std::env::var_os("AIJ_GC_STRESS").is_some() { full.min(2_000) } else { full }
}
