//! The class that runs a user's tests, on either embedding, with ATJ's output and exit code.

use aij_core::{Guards, Value};
use hashbrown::HashSet;

use super::constants::Constants;
use super::declarations::{Declarations, Signature};
use super::emit::{literal, tuple_field, tuple_name};
use super::layout::method;
use super::rep::Rep;
use super::runtime::ARRAYS;
use crate::acl2::Test;
use crate::diagnostic::Diagnostic;
use crate::java::Options;
use crate::java::class::{self, STRING, VALUE};
use crate::java::names::{self, Identifier};
use crate::java::tree::Modifier::{Final, Private, Public, Static};
use crate::java::tree::Statement::{Assign, Declare, Evaluate, If, Return, Throw, While};
use crate::java::tree::{
    Class, Expression, Field, File, Member, Method, Operator, Statement, Type, Variable,
};
use crate::select::Selection;

/// So many tests' constants and calls fit one class.
const TESTS_IN_A_CLASS: usize = 500;
const LONGEST_NAME: usize = 1000;

const SYSTEM: Type = Type::BuiltIn("System");
const EXCEPTION: Type = Type::BuiltIn("Exception");
const BOOLEAN: Type = Type::BuiltIn("boolean");
const INT: Type = Type::BuiltIn("int");
const LONG: Type = Type::BuiltIn("long");
const VOID: Type = Type::BuiltIn("void");

/// The code that tests call.
#[derive(Clone, Copy, Debug)]
pub enum Embedding<'d> {
    /// That of [`crate::java::deep::generate`].
    Deep,
    /// That of [`super::generate`], with these declarations.
    Shallow(&'d Declarations),
}

/// The file of the class that runs `tests`, in order.
pub fn test_class(
    selection: &Selection,
    embedding: Embedding,
    tests: &[Test],
    options: &Options,
) -> Result<File, Vec<Diagnostic>> {
    let has_runtime = !matches!(embedding, Embedding::Shallow(declared) if declared.no_aij_types);
    let name = options.class().suffixed("Tests");
    let mut writer =
        Writer { selection, embedding, options, has_runtime, constants: Constants::default() };
    let (mut methods, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for test in tests {
        let is_new = seen.insert(&test.name);
        match if is_new { writer.test(test) } else { Err("an earlier test has its name".into()) } {
            Ok(method) => methods.push((test, method)),
            Err(reason) => problems.push(
                Diagnostic::new(format!("the test {:?} is not valid", test.name)).note(reason),
            ),
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    let groups: Vec<_> = methods
        .chunks(TESTS_IN_A_CLASS)
        .zip(1..)
        .map(|(tests, number)| group(tests, number, options))
        .collect();
    let load = Evaluate(Type::Generated(options.class().clone()).call("initialize", []));
    let field = |variable, doc: &str| {
        Member::Field(Field {
            doc: vec![doc.into()],
            modifiers: &[Private, Static],
            variable,
            value: None,
        })
    };
    let mut members = vec![
        field(failed(), "Whether a test has failed."),
        field(elapsed(), "How many nanoseconds the last call took."),
        class::private_constructor(&name),
        Member::Method(main(&groups, has_runtime.then(|| load.clone()))),
        Member::Method(runner()),
    ];
    members.extend(groups.into_iter().chain(writer.constants.classes(&load)).map(Member::Class));
    let doc = vec![format!("Tests {} against the values that ACL2 gave.", options.class())];
    Ok(options.file(vec![Class { doc, modifiers: &[Public, Final], name, extends: None, members }]))
}

struct Writer<'w> {
    selection: &'w Selection,
    embedding: Embedding<'w>,
    options: &'w Options,
    has_runtime: bool,
    constants: Constants,
}

impl Writer<'_> {
    /// The method that makes the call once, with new arrays, and says whether its values are right.
    fn test(&mut self, test: &Test) -> Result<Method, String> {
        if !(1..=LONGEST_NAME).contains(&test.name.len())
            || !test.name.bytes().all(|c| c.is_ascii_alphanumeric())
        {
            return Err(format!("a name is from 1 to {LONGEST_NAME} letters and digits"));
        }
        let (signature, expected) = self.signature(test)?;
        let mut body = Vec::new();
        let mut arguments = Vec::new();
        for (number, (value, &ty)) in (1..).zip(test.arguments.iter().zip(&signature.inputs)) {
            let argument =
                Variable(Rep::from(ty).java(), Identifier::fixed("argument").suffixed(number));
            arguments.push(argument.get());
            body.push(Declare(argument, self.constant(value, ty.into())?));
        }
        let reps: Vec<Rep> = signature.outputs.iter().map(|output| output.ty.into()).collect();
        let code = Expression::Class(Type::Generated(self.options.class().clone()));
        let call = match self.embedding {
            Embedding::Deep => code.call(
                "call",
                [class::make_symbol(test.function), Expression::NewArray(VALUE, arguments)],
            ),
            Embedding::Shallow(_) => {
                let package =
                    code.field(names::class(test.function.package(), self.options.class()));
                Expression::Call(
                    Some(Box::new(package)),
                    names::method(test.function, arguments.len()),
                    arguments,
                )
            }
        };
        let result = match reps[..] {
            [rep] => Variable::new(rep.java(), "result"),
            _ => Variable::new(
                Type::Nested(self.options.class().clone(), tuple_name(&reps)),
                "result",
            ),
        };
        let (start, now) = (Variable::new(LONG, "start"), || SYSTEM.call("nanoTime", []));
        let measure = Assign(elapsed().get(), now().binary(Operator::Subtract, start.get()));
        body.extend([Declare(start, now()), Declare(result.clone(), call), measure]);
        let mut checks = Vec::new();
        for (position, (value, &rep)) in expected.iter().zip(&reps).enumerate() {
            let found = if reps.len() > 1 {
                result.get().field(tuple_field(position))
            } else {
                result.get()
            };
            let wanted = self.constant(value, rep)?;
            checks.push(match rep {
                Rep::Array(_) => ARRAYS.call("equals", [found, wanted]),
                Rep::Object(_) | Rep::Text => found.call("equals", [wanted]),
                _ => found.binary(Operator::Equal, wanted),
            });
        }
        body.extend(
            checks.into_iter().reduce(|all, check| all.binary(Operator::And, check)).map(Return),
        );
        let call = Value::cons(test.function.into(), Value::list(test.arguments.iter().cloned()));
        let plain =
            method(&format!("Calls {}.", call.abbreviated()), BOOLEAN, "test", Vec::new(), body);
        Ok(Method {
            name: Identifier::fixed("test_").suffixed(&test.name),
            throws: vec![EXCEPTION],
            ..plain
        })
    }

    /// The type of the call, and each value that is expected of it.
    fn signature(&self, test: &Test) -> Result<(Signature, Vec<Value>), String> {
        let world = self.selection.world();
        let function = world.get(test.function).filter(|_| world.targets.contains(&test.function));
        let function = function.ok_or_else(|| format!("`{}` is not a target", test.function))?;
        let arity = function.formals.len();
        let signature = match self.embedding {
            Embedding::Deep => Signature::untyped(arity, 1),
            Embedding::Shallow(declared) => (declared.main_type(test.function).cloned())
                .filter(|_| self.selection.guards() != Guards::Ignore)
                .unwrap_or_else(|| Signature::untyped(arity, function.outputs)),
        };
        let expected: Vec<_> = match signature.outputs.len() {
            1 => vec![test.expected.clone()],
            _ => test.expected.iter().cloned().collect(),
        };
        if test.arguments.len() != arity {
            Err(format!("`{}` takes {arity} argument(s)", test.function))
        } else if expected.len() != signature.outputs.len() {
            Err(format!("`{}` returns {} values", test.function, function.outputs))
        } else {
            Ok((signature, expected))
        }
    }

    fn constant(&mut self, value: &Value, rep: Rep) -> Result<Expression, String> {
        let found = literal(value, rep, &mut self.constants, !self.has_runtime)
            .filter(|_| rep.holds(value));
        let misfit = || {
            format!("{} is not a value of the declared type {}", value.abbreviated(), rep.label())
        };
        found.map(|found| found.code).ok_or_else(misfit)
    }
}

fn failed() -> Variable {
    Variable::new(BOOLEAN, "failed")
}

fn elapsed() -> Variable {
    Variable::new(LONG, "elapsed")
}

fn count() -> Variable {
    Variable::new(INT, "count")
}

fn print(method: &'static str, arguments: impl IntoIterator<Item = Expression>) -> Statement {
    Evaluate(SYSTEM.field("out").call(method, arguments))
}

fn print_line(text: &str) -> Statement {
    print("println", (!text.is_empty()).then(|| Expression::string(text)))
}

fn throwing(method: Method) -> Method {
    Method { throws: vec![EXCEPTION], ..method }
}

fn group(tests: &[(&Test, Method)], number: usize, options: &Options) -> Class {
    let run = |(test, method): &(&Test, Method)| {
        let call = Expression::Lambda(vec![Return(Expression::Call(
            None,
            method.name.clone(),
            Vec::new(),
        ))]);
        let arguments = vec![Expression::string(&test.name), count().get(), call];
        Evaluate(Expression::Call(None, Identifier::fixed("run"), arguments))
    };
    let all = throwing(method(
        "Runs these tests.",
        VOID,
        "runAll",
        vec![count()],
        tests.iter().map(run).collect(),
    ));
    let name = options.class().suffixed(format_args!("Group{number}"));
    let methods = [all].into_iter().chain(tests.iter().map(|(_, method)| method.clone()));
    let members =
        [class::private_constructor(&name)].into_iter().chain(methods.map(Member::Method));
    Class {
        doc: Vec::new(),
        modifiers: &[Private, Static, Final],
        name,
        extends: None,
        members: members.collect(),
    }
}

fn main(groups: &[Class], load: Option<Statement>) -> Method {
    let arguments = Variable::new(STRING.array(), "arguments");
    let given = || arguments.get().field(Identifier::fixed("length"));
    let message = Expression::string("the only argument is how many times to run each test");
    let refuse = Throw(Expression::New(Type::BuiltIn("IllegalArgumentException"), vec![message]));
    let parsed =
        Type::BuiltIn("Integer").call("parseInt", [arguments.get().index(Expression::Int(0))]);
    let mut body = vec![
        If(vec![(given().binary(Operator::Greater, Expression::Int(1)), vec![refuse])], Vec::new()),
        Declare(
            count(),
            given().binary(Operator::Equal, Expression::Int(0)).choose(Expression::Int(0), parsed),
        ),
    ];
    body.extend(load);
    body.extend(groups.iter().map(|group| {
        Evaluate(Type::Generated(group.name.clone()).call("runAll", [count().get()]))
    }));
    let verdict = failed()
        .get()
        .choose(Expression::string("Some tests failed."), Expression::string("All tests passed."));
    let status = failed().get().choose(Expression::Int(1), Expression::Int(0));
    body.extend([
        print("println", [verdict]),
        print_line(""),
        Evaluate(SYSTEM.call("exit", [status])),
    ]);
    let doc = "Runs the tests. With an argument above 0, runs each that many times, and prints the times.";
    Method {
        modifiers: &[Public, Static],
        ..throwing(method(doc, VOID, "main", vec![arguments], body))
    }
}

fn runner() -> Method {
    let callable = Type::Imported("java.util.concurrent", "Callable");
    let test = Variable::new(
        Type::Generic(Box::new(callable), Box::new(Type::BuiltIn("Boolean"))),
        "test",
    );
    let (name, times) = (Variable::new(STRING, "name"), Variable::new(LONG.array(), "times"));
    let (passed, index) = (Variable::new(BOOLEAN, "passed"), Variable::new(INT, "index"));
    let each = |mut body: Vec<Statement>| {
        body.push(Assign(index.get(), index.get().binary(Operator::Add, Expression::Int(1))));
        While(index.get().binary(Operator::Less, count().get()), body)
    };
    let seconds = |format: &str, nanos: Expression| {
        let billion = Expression::Int(1_000_000_000).cast(Type::BuiltIn("double"));
        let root = Type::Imported("java.util", "Locale").field("ROOT");
        print("format", [root, Expression::string(format), nanos.binary(Operator::Divide, billion)])
    };
    let statistic =
        |which| ARRAYS.call("stream", [times.get()]).call("summaryStatistics", []).call(which, []);
    let timed = count().get().binary(Operator::Greater, Expression::Int(0));
    let once = || test.get().call("call", []);
    let report = vec![
        print_line("  Times:"),
        Assign(index.get(), Expression::Int(0)),
        each(vec![seconds("    %.3f%n", times.get().index(index.get()))]),
        seconds("  Minimum: %.3f%n", statistic("getMin")),
        seconds("  Average: %.3f%n", statistic("getAverage")),
        seconds("  Maximum: %.3f%n", statistic("getMax")),
        print_line(""),
    ];
    let body = vec![
        print(
            "print",
            [Expression::string("Testing '")
                .binary(Operator::Add, name.get())
                .binary(Operator::Add, Expression::string("'..."))],
        ),
        Declare(times.clone(), Expression::SizedArray(LONG, Box::new(count().get()))),
        Declare(passed.clone(), timed.clone().binary(Operator::Or, once())),
        Declare(index.clone(), Expression::Int(0)),
        each(vec![
            Assign(passed.get(), once().binary(Operator::And, passed.get())),
            Assign(times.get().index(index.get()), elapsed().get()),
        ]),
        print(
            "println",
            [passed.get().choose(Expression::string(" PASS"), Expression::string(" FAIL"))],
        ),
        Assign(
            failed().get(),
            failed().get().binary(Operator::Or, passed.get().unary(crate::java::tree::Prefix::Not)),
        ),
        If(vec![(timed, report)], Vec::new()),
    ];
    throwing(method(
        "Runs one test, and prints its outcome.",
        VOID,
        "run",
        vec![name, count(), test],
        body,
    ))
}
