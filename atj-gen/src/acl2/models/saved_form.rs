//! Forms that use the stobjs of a `.world`, where no ACL2 checks that they keep its rules.
//!
//! So the rules here are narrower: any call may read a stobj, and only the outermost may update one.

use aij_core::term::{Subterm, TermView};
use aij_core::{Symbol, Term, Value, World};

pub(crate) use super::stobj::upgrade::add_statuses;
use super::{on_large_stack, prompt};
use crate::diagnostic::Diagnostic;
use crate::plain::{Error, Session};

/// Translates `form`. Its stobjs, if it has any, come from [`prompt::stobjs_variable`].
pub fn translate(session: &mut Session, form: &Value) -> Result<Term, Error> {
    if let Ok(closed) = session.translate_form(form) {
        return Ok(closed);
    }
    let stobjs = session.stobjs();
    let names: Vec<_> = stobjs.iter().map(|stobj| stobj.name).collect();
    let term = session.translate_over(form, &names)?;
    let world = session.world_for(&term.calls().map(|(name, _)| name).collect::<Vec<_>>());
    let fields = stobjs.iter().flat_map(|stobj| &stobj.fields);
    let lenders = fields.flat_map(|field| field.lenders.iter().copied()).collect();
    let rules = Rules { world: &world, stobjs: &names, lenders };

    let invalid = |problem: Diagnostic| Error::Invalid(problem.into());
    let Some(outputs) = on_large_stack(|| rules.outputs(term.root())).map_err(invalid)? else {
        let problem = Diagnostic::new("the form uses a stobj in a way that only ACL2 can check");
        return Err(Error::NeedsAcl2(problem.note(
            "on a .world, pass each stobj by its name, and update it only in the outermost call",
        )));
    };
    let used = stobjs.iter().filter(|stobj| term.free_variables().contains(&stobj.name));
    let inputs: Vec<_> = used.map(|stobj| (stobj.name, stobj.creator)).collect();
    let has_status = |name| stobjs.iter().any(|stobj| stobj.name == name && stobj.has_status);
    let callee = term.as_value().car().as_symbol().and_then(|name| world.get(name));
    let doubles = callee.map_or(&[][..], |callee| &callee.doubles.outputs);
    let closed =
        prompt::bind_stobjs(term.as_value().clone(), &inputs, &outputs, doubles, has_status);
    Term::new(closed).map_err(|error| invalid(Diagnostic::new(error.to_string())))
}

struct Rules<'r> {
    world: &'r World,
    stobjs: &'r [Symbol],
    /// The functions that only `stobj-let` may call.
    lenders: Vec<Symbol>,
}

impl Rules<'_> {
    /// Which of the values of `term` are stobjs, if it keeps the rules.
    fn outputs(&self, term: Subterm) -> Option<Vec<Option<Symbol>>> {
        let keeps_rules = match term.view() {
            TermView::Variable(name) => return Some(vec![self.stobj(name)]),
            TermView::Call(name, arguments) => {
                match self.world.get(name).and_then(|function| function.stobjs.as_ref()) {
                    Some(stobjs) => {
                        let is_given = |output: &_| stobjs.inputs.contains(output);
                        let fits = !self.lenders.contains(&name)
                            && stobjs.outputs.iter().filter(|o| o.is_some()).all(is_given)
                            && arguments.zip(&stobjs.inputs).all(|(a, &input)| self.is(a, input));
                        return fits.then(|| stobjs.outputs.clone());
                    }
                    None => term.view().operands().all(|operand| self.is(operand, None)),
                }
            }
            TermView::Lambda { formals, body, arguments } => {
                formals.zip(arguments).all(|(formal, value)| self.is(value, self.stobj(formal)))
                    && self.is(body, None)
            }
            other => other.operands().all(|operand| self.is(operand, None)),
        };
        keeps_rules.then(|| vec![None])
    }

    /// Whether `term` is the name of `stobj` or, with none, has no stobj among its values.
    fn is(&self, term: Subterm, stobj: Option<Symbol>) -> bool {
        match stobj {
            Some(_) => term.as_value().as_symbol() == stobj,
            None => self.outputs(term).is_some_and(|outputs| outputs.iter().all(Option::is_none)),
        }
    }

    fn stobj(&self, name: Symbol) -> Option<Symbol> {
        self.stobjs.contains(&name).then_some(name)
    }
}
