//! From the text of the user's forms to functions that evaluate them.

use std::ffi::OsString;
use std::io::{self, Read};

use aij_core::reader::Reader;
use aij_core::{Definition, Guards, Package, Symbol, Term, Value, World};
use atj_gen::acl2::prompt;
use atj_gen::book::Book;
use atj_gen::diagnostic::{BYTE_ORDER_MARK, Diagnostic, Source, Span};
use atj_gen::java::launcher::form_name;
use atj_gen::{library, select};

/// A form and its place, or why the text there is not one.
pub type Form = Result<(Value, Span), Diagnostic>;

/// Forms that are ready to evaluate.
pub struct Batch {
    /// What they need. Its targets are their functions, in order. If any form uses a stobj, each
    /// function takes the table of stobjs, and a first target, form 0, makes that.
    pub world: World,
    /// For each form, its function, or why it has none.
    pub forms: Vec<Result<Symbol, Vec<Diagnostic>>>,
}

/// The forms in `arguments`, or those on standard input if there are none.
pub fn gather(arguments: &[OsString], package: Package) -> Result<Vec<Form>, Diagnostic> {
    if arguments.is_empty() {
        let mut text = Vec::new();
        let read_all = io::stdin().read_to_end(&mut text);
        read_all.map_err(|error| Diagnostic::new(format!("cannot read the forms: {error}")))?;
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text);
        return Ok(read(&Source::new("<stdin>", text), package));
    }
    let forms = arguments.iter().zip(1..).flat_map(|(text, number)| {
        let forms =
            read(&Source::new(format!("<form {number}>"), text.as_encoded_bytes()), package);
        let empty = || vec![Err(Diagnostic::new(format!("form {number} is empty")))];
        if forms.is_empty() { empty() } else { forms }
    });
    Ok(forms.collect())
}

/// The forms of `source`, read in `package`.
pub fn read(source: &Source, package: Package) -> Vec<Form> {
    let mut reader = Reader::new(source.bytes());
    reader.set_package(package);
    let mut forms = Vec::new();
    loop {
        let start = reader.offset();
        match reader.read() {
            Ok(None) => return forms,
            Ok(Some(form)) => forms.push(Ok((form, source.span(reader.last_span())))),
            Err(error) => {
                forms.push(Err(source.syntax_error(&error)));
                // Where the brackets balance, it is clear where the next form starts.
                reader.seek(start);
                if reader.skip_form().is_err() || reader.offset() == start {
                    return forms;
                }
            }
        }
    }
}

/// Translates `forms`, and checks that each can run.
pub fn prepare(book: &mut Book, forms: &[Form], guards: Guards) -> Result<Batch, Diagnostic> {
    let values: Vec<_> = forms.iter().flatten().map(|(value, _)| value).collect();
    let mut translated = book.translate_with_stobjs(&values).into_iter();
    let terms = forms.iter().map(|form| match form {
        Ok(_) => translated.next().expect("each form has a translation"),
        Err(problem) => Err(problem.clone().into()),
    });
    let terms: Vec<_> = terms.collect();
    let calls = terms.iter().flatten().flat_map(Term::calls);
    let callees = book.world_for(&calls.map(|(function, _)| function).collect::<Vec<_>>())?;
    let print_doubles = |term| prompt::print_doubles(term, &callees);
    let mut terms: Vec<_> = terms.into_iter().map(|term| term.map(print_doubles)).collect();

    let mut batch = Batch::new(callees.clone(), &terms);
    // One search clears all the forms. Only after a failure is each searched alone.
    if select::check(&batch.world, &batch.world.targets, guards).is_err() {
        for (term, function) in terms.iter_mut().zip(&batch.forms) {
            if let &Ok(function) = function
                && let Err(problems) = select::check(&batch.world, &[function], guards)
            {
                *term = Err(problems);
            }
        }
        batch = Batch::new(callees, &terms);
    }
    for (function, form) in batch.forms.iter_mut().zip(forms) {
        if let (Err(problems), Ok((_, span))) = (function, form) {
            *problems = problems.drain(..).map(|problem| problem.at(span.clone())).collect();
        }
    }
    super::report_unproved(book, &batch.world, &batch.world.targets, guards)?;
    Ok(batch)
}

impl Batch {
    fn new(mut world: World, terms: &[Result<Term, Vec<Diagnostic>>]) -> Self {
        let table = prompt::stobjs_variable();
        let has_stobjs = terms.iter().flatten().any(|term| term.free_variables().contains(&table));
        world.targets.clear();
        let mut define = |term: Term| {
            let name = form_name(world.targets.len() + usize::from(!has_stobjs));
            let formals = Vec::from_iter(has_stobjs.then_some(table));
            let function = Definition { formals, ..Definition::top_level(name, term) };
            world.define(function).expect("a form has no other variable");
            world.targets.push(name);
            name
        };
        if has_stobjs {
            define(prompt::no_stobjs());
        }
        let forms = terms.iter().map(|term| term.clone().map(&mut define)).collect();
        let world = if has_stobjs { library::complete(world) } else { world };
        Self { world, forms }
    }
}
