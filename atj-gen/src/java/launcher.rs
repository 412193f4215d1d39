//! A whole program in one file, which prints the values of the user's forms.

use aij_core::Symbol;

use super::class::{self, STRING, SYMBOL, VALUE};
use super::names::Identifier;
use super::tree::Modifier::{Final, Public, Static};
use super::tree::Statement::{Assign, Declare, Evaluate, If, Try, While};
use super::tree::{Class, Expression, File, Member, Method, Operator, Type, Variable};
use super::{Options, deep};
use crate::acl2::prompt::printed_marker;
use crate::select::Selection;

/// The name and the text of a file that must be beside the program.
pub const SUPPORT_FILE: (&str, &str) = ("StandardOutput.java", include_str!("StandardOutput.java"));

const SYSTEM: Type = Type::BuiltIn("System");
const FORM_PREFIX: &str = "form ";

/// The name of the function that evaluates the user's form of this `number`, counted from 1.
pub fn form_name(number: usize) -> Symbol {
    Symbol::acl2(format!("{FORM_PREFIX}{number}"))
}

/// The program for a selection whose targets are the first so many [`form_name`]s.
///
/// It goes on after a form fails, and then exits with 1.
pub fn generate(selection: &Selection, options: &Options) -> File {
    let evaluate = |form, stobjs| {
        let name = Expression::string(FORM_PREFIX).binary(Operator::Add, form);
        let arguments = [SYMBOL.call("makeAcl2", [name]), Expression::NewArray(VALUE, stobjs)];
        Type::Generated(options.class.clone()).call("call", arguments)
    };
    // The forms are called by name, so javac is spared the methods of the functions.
    program(selection, evaluate, deep::classes(selection, &[], options).into(), options)
}

/// The program around `classes`, in which `evaluate` gives the value of the form of a number.
/// If there is a form 0, which makes the table of stobjs, each form is given that table.
pub(crate) fn program(
    selection: &Selection,
    evaluate: impl Fn(Expression, Vec<Expression>) -> Expression,
    classes: Vec<Class>,
    options: &Options,
) -> File {
    let code = Type::Generated(options.class.clone());
    let status = Variable::new(Type::BuiltIn("int"), "status");
    let form = Variable::new(Type::BuiltIn("int"), "form");
    let value = Variable::new(VALUE, "value");
    let failure = Variable::new(Type::BuiltIn("Throwable"), "failure");

    let line = value.get().call("toLisp", []).binary(Operator::Add, Expression::string("\n"));
    let message = failure.get().call("getMessage", []);
    let report = Expression::string("error: ").binary(Operator::Add, message);
    let report = report.binary(Operator::Add, Expression::string("\n"));
    let stobjs = selection.world().get(form_name(0)).map(|_| Variable::new(VALUE, "stobjs"));
    let is_unprinted = value.get().binary(Operator::NotEqual, class::make_symbol(printed_marker()));
    let print = If(vec![(is_unprinted, vec![Evaluate(write("out", line))])], Vec::new());
    let install_output = Evaluate(Type::BuiltIn("StandardOutput").call("install", []));
    let mut start = vec![install_output, Evaluate(code.call("initialize", []))];
    if let Some(stobjs) = &stobjs {
        start
            .push(Declare(stobjs.clone(), evaluate(Expression::Int(0), vec![SYMBOL.field("NIL")])));
    }
    let evaluate = vec![
        Declare(value, evaluate(form.get(), stobjs.iter().map(Variable::get).collect())),
        print,
        Evaluate(SYSTEM.field("out").call("flush", [])),
    ];
    let recover = vec![Evaluate(write("err", report)), Assign(status.get(), Expression::Int(1))];
    let count = selection.world().targets.len() - usize::from(stobjs.is_some());
    let more = form.get().binary(Operator::Less, Expression::count(count));
    let next = Assign(form.get(), form.get().binary(Operator::Add, Expression::Int(1)));

    let rest = [
        Declare(status.clone(), Expression::Int(0)),
        Declare(form, Expression::Int(0)),
        While(more, vec![next, Try(evaluate, failure, recover)]),
        Evaluate(SYSTEM.call("exit", [status.get()])),
    ];
    let main = Method {
        doc: Vec::new(),
        modifiers: &[Public, Static],
        result: Some(Type::BuiltIn("void")),
        name: Identifier::fixed("main"),
        parameters: vec![Variable::new(STRING.array(), "arguments")],
        throws: stobjs.iter().map(|_| class::UNDEFINED_PACKAGE).collect(),
        body: start.into_iter().chain(rest).collect(),
    };
    let launcher = Class {
        doc: Vec::new(),
        modifiers: &[Final],
        name: options.class.suffixed("Main"),
        extends: None,
        members: vec![Member::Method(main)],
    };
    options.file([launcher].into_iter().chain(classes).collect())
}

/// Writes ACL2's 8-bit characters as they are, whatever the JVM's encoding.
fn write(stream: &'static str, text: Expression) -> Expression {
    let latin_1 = Type::Imported("java.nio.charset", "StandardCharsets").field("ISO_8859_1");
    SYSTEM.field(stream).call("writeBytes", [text.call("getBytes", [latin_1])])
}
