//! The shallow embedding: a Java method for each function, from the IR.
//!
//! `job` runs these steps.
//!
//! | Step | Module | Does |
//! |---|---|---|
//! | Join | `interface` | What Java's callers need for stobjs and callbacks |
//! | Collect | `collect` | Entries and workers from the passes; a representation for each variable |
//! | Unbox | `passes::{arithmetic, rotate}` | Within that step, puts more integers in `long`s |
//! | Check | `threading` | That writing to Java's arrays in place changes no result |
//! | Switch | `passes::cases` | Numbers the arms of each large `case` |
//! | Outline | `passes::outline` | Keeps each method small enough for HotSpot to compile |
//! | Plan | `stack` | Cycles of tail calls, and recursion that may be deep |
//! | Poll | `passes::polls` | Lets an interrupt stop loops and recursion |
//! | Emit | `emit` | Statements and expressions |
//! | Lay out | `layout`, `constants` | The classes around them |

mod collect;
mod constants;
mod declarations;
mod emit;
mod forms;
mod interface;
mod job;
mod layout;
mod models;
mod no_runtime;
mod passes;
mod program;
mod rep;
mod runtime;
mod stack;
mod test_class;
mod threading;
mod type_table;
mod validate;

use aij_core::term::TermView;
use aij_core::{Body, Class, Definition, Guards, Symbol, Term, Value, World};

pub use declarations::{Declarations, DeclaredType, Output, Primitive, Signature};
pub use forms::launcher;
pub(crate) use models::list_model_names;
pub use test_class::{Embedding, test_class};

use crate::diagnostic::Diagnostic;
use crate::java::tree::File;
use crate::java::{Options, class};
use crate::select::Selection;
use interface::Interface;
use job::Job;

/// What `targets` need in shallow Java, where the Java models are operators and have no callees.
///
/// Without models, and unless `if` is a target, this is the same as [`Selection::new`].
pub fn select(
    world: &World,
    targets: &[Symbol],
    guards: Guards,
    declarations: &Declarations,
) -> Result<Selection, Vec<Diagnostic>> {
    let mut world = world.clone();
    let is_model = |name| guards != Guards::Ignore && declarations.get_model(name).is_some();
    if let Some(target) = targets.iter().find(|&&target| is_model(target)) {
        let problem = Diagnostic::new(format!("`{target}` cannot be a target"));
        return Err(problem.note("it becomes one of Java's operators, and has no method").into());
    }
    let models = world.definitions().iter().filter(|definition| is_model(definition.name));
    let stand_in = |model: &std::sync::Arc<Definition>| Definition {
        class: Class::Verified,
        ..Definition::new(model.name, model.formals.clone(), Term::constant(Value::NIL))
    };
    for definition in models.map(stand_in).chain([definition_of_if()]).collect::<Vec<_>>() {
        world.define(definition).expect("it uses only its formals");
    }
    Selection::new(&world, targets, guards)
}

/// The file of the class and, unless it needs no runtime, that of its environment.
pub fn generate(
    selection: &Selection,
    declarations: &Declarations,
    options: &Options,
) -> Result<Vec<File>, Vec<Diagnostic>> {
    let untyped = Declarations::default();
    let declarations = validate::effective(selection, declarations)?.unwrap_or(&untyped);
    // ATJ has a method for `if`, as for the other primitives.
    let mut world = selection.world().clone();
    let mut public: Vec<Definition> = selection.functions().cloned().collect();
    if world.get(Symbol::IF).is_none() && public.iter().filter_map(Definition::term).any(has_choice)
    {
        world.define(definition_of_if()).expect("it uses only its formals");
        public.push(definition_of_if());
    }
    public.retain(|function| {
        class::can_name(function.name, options.class())
            && declarations.get_model(function.name).is_none()
            && (!declarations.no_aij_types || declarations.is_plain_java(function.name))
    });
    validate::check(&public, declarations)?;
    let interface = match declarations.no_aij_types {
        true => None,
        false => Interface::new(selection, &mut world, &mut public),
    };
    let throwing = class::throwing(selection);
    let job = Job {
        world: &world,
        guards: selection.guards(),
        declarations,
        public: &public,
        interface: interface.as_ref(),
        throwing,
        options,
    };
    Ok(job.classes()?.into_iter().map(|class| options.file(vec![class])).collect())
}

fn definition_of_if() -> Definition {
    let formals = ["X", "Y", "Z"].map(Symbol::acl2);
    let call = Value::list([Symbol::IF].into_iter().chain(formals).map(Value::from));
    let body = Body::Term(Term::new(call).expect("it is a call of `if`"));
    let plain = Definition::new(Symbol::IF, formals.into(), Term::constant(Value::NIL));
    Definition { class: Class::Verified, body, ..plain }
}

fn has_choice(term: &Term) -> bool {
    let mut pending = vec![term.root()];
    while let Some(part) = pending.pop() {
        match part.view() {
            TermView::If(..) | TermView::Or(..) => return true,
            TermView::Lambda { body, arguments, .. } => pending.extend(arguments.chain([body])),
            TermView::Call(_, arguments) => pending.extend(arguments),
            TermView::Variable(_) | TermView::Constant(_) => {}
        }
    }
    false
}
