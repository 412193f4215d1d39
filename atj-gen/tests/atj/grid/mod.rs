//! A grid of edge values for every built-in function, with real ACL2's answers.
//!
//! It knows no engine. To test one, run each probe of a [`Suite`] on it with [`Suite::check`].

mod oracle;
mod values;

use aij_core::{Class, Definition, Guards, Native, Symbol, Term, Value, World};
use atj_gen::plain::{self, Session};
use once_cell::sync::OnceCell;

use crate::support::{Release, get_release};

/// These have no value to compare: ACL2 aborts or prints, or has no code.
const UNGRIDDED: [&str; 8] = [
    "SEARCH-FN-GUARD",
    "HARD-ERROR",
    "ILLEGAL",
    "FMT-TO-COMMENT-WINDOW",
    "FMT-TO-COMMENT-WINDOW!",
    "FMT-TO-COMMENT-WINDOW+",
    "FMT-TO-COMMENT-WINDOW!+",
    "BAD-ATOM<=",
];

/// ACL2's answers for every built-in function.
pub struct Grid {
    world: World,
    rows: Vec<Row>,
}

struct Row {
    function: Symbol,
    cases: Vec<Case>,
}

struct Case {
    arguments: Vec<Value>,
    guard_holds: bool,
    /// The logical value; `None` where ACL2 has an error, as for an unknown package.
    value: Option<Value>,
}

/// How a call ended.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    Value(Value),
    GuardViolation,
    Error,
}

/// Which operands the compiler can see.
#[derive(Clone, Copy)]
pub enum Operands {
    /// None: all are passed when the code runs.
    Passed,
    /// One of each function's two, which is a constant in the code.
    OneConstant,
}

/// Functions to run, each of which calls one built-in, and what they must give.
pub struct Suite {
    /// The probes, and the built-ins.
    pub world: World,
    probes: Vec<Probe>,
}

struct Probe {
    name: Symbol,
    /// The call in its body.
    call: Value,
    cases: Vec<(Vec<Value>, Outcome)>,
}

impl Grid {
    /// The grid, which ACL2 fills in on first use; `None` if there is no ACL2.
    pub fn get() -> Option<&'static Self> {
        static GRID: OnceCell<Grid> = OnceCell::new();
        let fill = || {
            let mut functions = plain::built_in_functions();
            functions.retain(|function| {
                let name = function.to_string();
                !name.starts_with("AIJ$") && !UNGRIDDED.contains(&&*name)
            });
            let world = Session::new().world_for(&functions);
            let questions: Vec<_> = (functions.into_iter())
                .map(|function| (function, values::arguments(world.get(function).unwrap())))
                .collect();
            let mut rows = oracle::ask(questions);
            if get_release() != Some(Release::V8_7) {
                // Other releases lack some functions, or define them differently.
                rows.retain(|row| !row.cases.is_empty());
                let user_package = [Value::string("ACL2-USER")];
                for row in rows.iter_mut().filter(|row| row.function == Native::PkgImports.symbol())
                {
                    row.cases.retain(|case| case.arguments != user_package);
                }
                assert!(rows.len() > 300, "ACL2 has only {} of the functions", rows.len());
            }
            Self { rows, world }
        };
        crate::support::has_acl2().then(|| GRID.get_or_init(fill))
    }

    /// Probes for an engine that treats guards so. Under `Check` each probe is verified, with its
    /// built-in's guard, so the engine may rely on that. Under `Ignore` they give logical values.
    pub fn suite(&self, guards: Guards, operands: Operands) -> Suite {
        let mut suite = Suite { world: self.world.clone(), probes: Vec::new() };
        for Row { function, cases } in &self.rows {
            let definition = self.world.get(*function).unwrap();
            match operands {
                Operands::Passed => suite.add(definition, None, cases, guards),
                Operands::OneConstant => {
                    for (position, constant) in values::constants(definition) {
                        suite.add(definition, Some((position, &constant)), cases, guards);
                    }
                }
            }
        }
        suite
    }
}

impl Suite {
    /// Puts each probe in program mode with no guard, and keeps the calls that have a value or
    /// that divide by zero.
    pub fn into_program_mode(mut self) -> Self {
        const DIVISIONS: [&str; 7] =
            ["UNARY-/", "FLOOR", "CEILING", "TRUNCATE", "ROUND", "MOD", "REM"];
        for Probe { name, call, cases } in &mut self.probes {
            let (probe, guard) = (self.world.get(*name).unwrap(), Term::constant(Value::T));
            let probe = Definition { class: Class::Program, guard, ..Definition::clone(probe) };
            self.world.define(probe).unwrap();
            let is_division = DIVISIONS.contains(&&*call.car().to_string());
            cases.retain(|(_, outcome)| is_division || matches!(outcome, Outcome::Value(_)));
        }
        self
    }

    fn add(
        &mut self,
        built_in: &Definition,
        constant: Option<(usize, &Value)>,
        cases: &[Case],
        guards: Guards,
    ) {
        let variables = built_in.formals.iter().copied().map(Value::from);
        let mut formals = built_in.formals.clone();
        let mut operands: Vec<_> = variables.clone().collect();
        let mut guard = built_in.guard.clone();
        if let Some((position, value)) = constant {
            formals.remove(position);
            operands[position] = Term::constant(value.clone()).as_value().clone();
            let lambda = [Symbol::LAMBDA.into(), Value::list(variables), guard.as_value().clone()];
            let call = Value::cons(Value::list(lambda), Value::list(operands.clone()));
            guard = Term::new(call).unwrap();
        }
        let name = Symbol::acl2(format!("PROBE-{}", self.probes.len()));
        let call = Value::cons(built_in.name.into(), Value::list(operands));
        let probe = Definition::new(name, formals, Term::new(call.clone()).unwrap());
        self.world.define(Definition { guard, class: Class::Verified, ..probe }).unwrap();

        let applies =
            |case: &&Case| constant.is_none_or(|(at, value)| case.arguments[at] == *value);
        let expectation = |case: &Case| {
            let mut arguments = case.arguments.clone();
            if let Some((position, _)) = constant {
                arguments.remove(position);
            }
            let outcome = match &case.value {
                _ if guards == Guards::Check && !case.guard_holds => Outcome::GuardViolation,
                Some(value) => Outcome::Value(value.clone()),
                None => Outcome::Error,
            };
            (arguments, outcome)
        };
        let cases = cases.iter().filter(applies).map(expectation).collect::<Vec<_>>();
        // A host Lisp may be unable to answer for one constant, but not for a whole function.
        assert!(constant.is_some() || !cases.is_empty(), "the grid has no case for {call}");
        self.probes.push(Probe { name, call, cases });
    }

    /// Each probe's name with each list of its arguments, for an engine that answers all at once.
    pub fn calls(&self) -> impl Iterator<Item = (Symbol, &[Value])> {
        self.probes
            .iter()
            .flat_map(|probe| probe.cases.iter().map(|case| (probe.name, &case.0[..])))
    }

    /// Panics unless `call`, from a probe's name and arguments, always ends as ACL2 does.
    pub fn check(&self, mut call: impl FnMut(Symbol, &[Value]) -> Outcome) {
        let mut differences = Vec::new();
        for Probe { name, call: form, cases } in &self.probes {
            differences.extend(cases.iter().find_map(|(arguments, expected)| {
                let found = call(*name, arguments);
                (found != *expected)
                    .then(|| format!("{form} on {arguments:?}: {found:?}, in ACL2 {expected:?}"))
            }));
        }
        let cases: usize = self.probes.iter().map(|probe| probe.cases.len()).sum();
        println!("{} probes, {cases} cases", self.probes.len());
        let shown = differences[..differences.len().min(50)].join("\n");
        assert!(differences.is_empty(), "{} probes differ from ACL2:\n{shown}", differences.len());
    }
}
