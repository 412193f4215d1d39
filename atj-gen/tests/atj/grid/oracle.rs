//! Real ACL2's side of the grid.

use aij_core::reader::Reader;
use aij_core::{Symbol, Value};
use hashbrown::HashMap;

use super::{Case, Row};
use crate::support::Scratch;

/// What ACL2 makes of each function on each of its lists of arguments.
pub(super) fn ask(questions: Vec<(Symbol, Vec<Vec<Value>>)>) -> Vec<Row> {
    let mut pool = Vec::new();
    let mut places = HashMap::new();
    let mut place = |value: &Value| {
        Value::from(*places.entry(value.clone()).or_insert_with(|| {
            pool.push(value.clone());
            pool.len() - 1
        }))
    };
    let mut rows = Vec::new();
    for (function, cases) in &questions {
        let cases = cases.iter().map(|arguments| Value::list(arguments.iter().map(&mut place)));
        rows.push(Value::cons((*function).into(), Value::list(cases)));
    }
    let objects = [Value::list(pool)].into_iter().chain(rows);
    let text: Vec<_> = objects.map(|object| object.printed().to_bytes()).collect();

    let scratch = Scratch::new();
    scratch.write("questions.lsp", text.join(&b'\n'));
    let transcript = scratch.acl2(include_str!("oracle.lisp")).out;
    let answers = scratch.read("answers.lsp");

    let mut reader = Reader::new(&answers);
    let row = |(function, cases): (Symbol, Vec<Vec<Value>>)| {
        let answers = reader.read().unwrap().unwrap_or(Value::NIL);
        assert_eq!(answers.iter().count(), cases.len(), "ACL2 failed on {function}:\n{transcript}");
        let case = |(arguments, answer): (Vec<Value>, &Value)| Case {
            arguments,
            guard_holds: !answer.car().is_nil(),
            value: answer.iter().nth(1).map(with_characters),
        };
        let answered = cases.into_iter().zip(answers.iter()).filter(|(_, answer)| !answer.is_nil());
        Row { function, cases: answered.map(case).collect() }
    };
    questions.into_iter().map(row).collect()
}

/// `value`, with a character for each `(:character . code)`.
fn with_characters(value: &Value) -> Value {
    match value.as_cons() {
        Some((tag, code)) if tag.as_symbol() == Some(Symbol::keyword("CHARACTER")) => {
            Value::character(code.as_fixnum().unwrap().try_into().unwrap())
        }
        Some((car, cdr)) => Value::cons(with_characters(car), with_characters(cdr)),
        None => value.clone(),
    }
}
