//! Turns each method of a [`Program`] into a method of the Java tree.

mod calls;
mod cases;
mod convert;
mod elements;
mod entries;
mod flow;
mod loops;
mod models;
mod natives;
mod operations;
mod scope;
mod statements;
mod uses;
mod values;

use std::collections::BTreeMap;

use aij_core::ir::{Expr, FunctionId, Kind, Var};
use aij_core::linkage::Version;
use aij_core::{Native, Symbol};
use hashbrown::{HashMap, HashSet};

pub use convert::{Typed, literal};

use super::constants::Constants;
use super::interface::Interface;
use super::program::{Helper, Integers, Method, Program, Role};
use super::rep::Rep;
use super::runtime::OBJECT;
use super::stack::Stack;
use crate::java::Options;
use crate::java::class::{self, MAX_PARAMETERS, VALUE};
use crate::java::names::{self, Identifier};
use crate::java::tree::Modifier::{Private, Static};
use crate::java::tree::{self, Statement, Type, Variable};
use loops::Frame;
use scope::Scope;
use statements::Destination;
use uses::Uses;

/// A worker's name is cut to this, so that a suffix never makes it too long for a class file.
const LONGEST_NAME: usize = 200;

/// A lambda captures fewer values than a method takes, and a worker may take a count of tail calls.
const MAX_CAPTURED: usize = MAX_PARAMETERS - 4;

type Block = Vec<Statement>;

/// What the methods of one class share.
pub struct Context<'c> {
    program: &'c Program<'c>,
    stack: &'c Stack,
    interface: Option<&'c Interface<'c>>,
    options: &'c Options,
    /// For each method, whether the runtime must know where a call of it starts and ends.
    needs_runner: Vec<bool>,
    /// The classes that code may name, which no variable may hide.
    classes: HashSet<Identifier>,
    pub constants: Constants,
    /// The classes for multiple values, by name: their fields, and whether callers see them.
    pub tuples: BTreeMap<Identifier, (Vec<Rep>, bool)>,
    /// The constant arrays, each with the worker that returns it, if one does.
    pub tables: Vec<(Option<FunctionId>, Typed)>,
    /// The functions that would have to hold a `float` or `double` as an ACL2 value.
    pub boxing_floats: Vec<Symbol>,
}

impl<'c> Context<'c> {
    /// A context in which no method has been written yet.
    pub fn new(
        program: &'c Program,
        stack: &'c Stack,
        interface: Option<&'c Interface>,
        options: &'c Options,
    ) -> Self {
        let packages = program.methods.iter().map(|method| home(method, options).package());
        let classes = packages.map(|package| names::class(package, options.class()));
        let classes = classes.chain([options.class().clone(), options.environment()]).collect();
        let (constants, tuples, tables, boxing_floats) = Default::default();
        let polls_or_annotates = |expr: &Expr| match expr.kind {
            Kind::Call(id, _) => matches!(program.helpers.get(&id), Some(Helper::Poll)),
            _ => matches!(expr.as_native(), Some((Native::Annotate | Native::Annotation, _))),
        };
        let needs_runner =
            stack.reaching(program.methods.iter().map(|it| it.body.contains(&polls_or_annotates)));
        Self {
            program,
            stack,
            interface,
            options,
            needs_runner,
            classes,
            constants,
            tuples,
            tables,
            boxing_floats,
        }
    }

    /// The private method at `index`.
    pub fn worker(&mut self, index: usize) -> tree::Method {
        let method = &self.program.methods[index];
        let mut doc = vec![description(method)];
        let mut result = self.result_type(&method.results, false);
        if self.stack.bounces(index) {
            doc.push("It may return a tail call that is still to be made.".into());
            result = OBJECT;
        }
        let (parameters, body) = Emitter::new(self, index).worker();
        let (modifiers, name) = (&[Private, Static], self.worker_name(index));
        let (result, throws) = (Some(result), Vec::new());
        tree::Method { doc, modifiers, result, name, parameters, throws, body }
    }

    /// No translation of a name has a `$` and then one of these words, but at its start.
    fn worker_name(&self, index: usize) -> Identifier {
        let method = &self.program.methods[index];
        let mut name = names::method(method.function, 1);
        if name.as_str().len() > LONGEST_NAME || home(method, self.options) != method.function {
            name = Identifier::fixed("function$number").suffixed(index);
        }
        let (id, integers) = match method.role {
            Role::Worker { id, integers } => (id, integers),
            Role::Piece(number) => return name.suffixed(format_args!("$part{number}")),
            Role::Entry { .. } => unreachable!("no code calls an entry"),
        };
        name.suffixed(match (id.instance.version, integers) {
            (Version::Exec, Integers::Any) => "$exec",
            (Version::Exec, _) => "",
            (Version::Raw, _) => "$raw",
            (Version::Counterpart, _) => "$unverified",
            (Version::Logic, _) => "$logic",
            (Version::Guarded, _) => "$guarded",
            (Version::Checked, _) => "$checked",
        })
        .suffixed(match integers {
            Integers::Any => "",
            Integers::Small => "$small",
            Integers::Large => "$large",
        })
    }

    fn result_type(&mut self, results: &[Rep], is_public: bool) -> Type {
        if let [result] = results {
            return result.java();
        }
        let name = tuple_name(results);
        self.tuples.entry(name.clone()).or_insert_with(|| (results.to_vec(), false)).1 |= is_public;
        Type::Generated(name)
    }
}

/// The function in whose package's class `method` goes.
pub fn home(method: &Method, options: &Options) -> Symbol {
    if class::can_name(method.function, options.class()) { method.function } else { Symbol::MV }
}

/// The name of the class for these multiple values.
pub fn tuple_name(results: &[Rep]) -> Identifier {
    let labels: String = results.iter().map(|rep| format!("_{}", rep.label())).collect();
    if labels.len() <= class::MAX_CLASS_NAME {
        return Identifier::fixed("MV").suffixed(labels);
    } else if results.iter().all(|&rep| rep == Rep::VALUE) {
        return class::values_class_name(results.len());
    }
    let hash =
        labels.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
    Identifier::fixed("MV").suffixed(format_args!("_{}_{hash:x}", results.len()))
}

/// The class that holds a constant array. No translation gives such a name.
pub fn table_name(index: usize) -> Identifier {
    Identifier::fixed("Table$number").suffixed(index + 1)
}

/// The field of a class for multiple values for the value at `position`.
pub fn tuple_field(position: usize) -> Identifier {
    Identifier::fixed("$").suffixed(position)
}

fn description(method: &Method) -> String {
    let name = aij_core::Value::from(method.function).abbreviated().to_string();
    let Role::Worker { id, integers } = method.role else { return format!("A part of {name}.") };
    let version = match id.instance.version {
        Version::Exec => "with no check of its guard",
        Version::Raw => "as raw Lisp, below a call in program mode",
        Version::Counterpart => "with the guards of its callees checked",
        Version::Logic => "in the logic",
        Version::Guarded => "in the logic unless its guard holds",
        Version::Checked => "with its guard checked",
    };
    match integers {
        Integers::Any => format!("{name}, {version}."),
        Integers::Small => format!("{name} on small integers, {version}."),
        Integers::Large => format!("{name} on large integers, {version}."),
    }
}

/// Whether a method's parameters are too many for Java, and so come in one array.
fn is_packed(method: &Method) -> bool {
    let is_entry = matches!(method.role, Role::Entry { .. });
    slots(method) > if is_entry { MAX_PARAMETERS } else { MAX_CAPTURED }
}

fn slots(method: &Method) -> usize {
    let slots = |&param: &Var| match method.locals.rep(param).java() {
        Type::BuiltIn("long" | "double") => 2,
        _ => 1,
    };
    method.params.iter().map(slots).sum()
}

/// Writes one method.
struct Emitter<'e, 'c> {
    context: &'e mut Context<'c>,
    program: &'c Program<'c>,
    index: usize,
    method: &'c Method,
    scope: Scope,
    /// The Java variable of each variable of the IR.
    variables: HashMap<Var, (Identifier, Rep)>,
    used: HashSet<Var>,
    uses: Uses,
    /// The loops around the code being written, outermost first.
    loops: Vec<Frame>,
}

impl<'e, 'c> Emitter<'e, 'c> {
    fn new(context: &'e mut Context<'c>, index: usize) -> Self {
        let program = context.program;
        let method = &program.methods[index];
        let mut used = HashSet::new();
        method.body.walk(&mut |expr| used.extend(expr.as_var()));
        let (scope, variables, loops) = Default::default();
        let uses = Uses::new(method, program);
        Self { context, program, index, method, scope, variables, used, uses, loops }
    }

    fn worker(mut self) -> (Vec<Variable>, Block) {
        let mut body = Block::new();
        let count = self.context.stack.bounces(self.index).then(calls::tail_calls);
        let parameters = count.into_iter().chain(self.parameters(OBJECT, &mut body)).collect();
        body.extend(self.body());
        (parameters, body)
    }

    /// Names the parameters. If they come in an array of `element`, `block` takes them out.
    fn parameters(&mut self, element: Type, block: &mut Block) -> Vec<Variable> {
        let Method { params, locals, .. } = self.method;
        if !is_packed(self.method) {
            return params
                .iter()
                .map(|&param| self.name_variable(param, locals.rep(param), "x"))
                .collect();
        }
        let all = Variable(Type::Variadic(Box::new(element.clone())), self.fresh("arguments"));
        self.take_out(&all, element == VALUE, block);
        vec![all]
    }

    /// Declares each parameter as an element of `all`, which has ACL2 values or else Java's boxes.
    fn take_out(&mut self, all: &Variable, has_values: bool, block: &mut Block) {
        for (position, &param) in self.method.params.iter().enumerate() {
            let known = self.variables.get(&param).map(|variable| variable.1);
            let rep = known.unwrap_or_else(|| self.method.locals.rep(param));
            let argument = all.get().index(tree::Expression::count(position));
            let value = match has_values {
                true => self.convert(Typed::new(argument, Rep::VALUE), rep).code,
                false => argument.cast(rep.java()),
            };
            self.declare(param, rep, Some(value), block);
        }
    }

    fn body(&mut self) -> Block {
        let mut block = Block::new();
        self.statement(&self.method.body, &Destination::Return, &mut block);
        flow::drop_unreachable(&mut block);
        block
    }
}
