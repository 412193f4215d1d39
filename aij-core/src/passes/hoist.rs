//! Checks on entry the stobjs that a function's loops use, and reads their arrays there too.
//!
//! Inference then knows that those loops need check only indices. This can fail, early, only for an
//! argument that is not the stobj.

use hashbrown::HashMap;

use super::Context;
use super::threading::Threading;
use crate::ir::{Access, Bindings, Expr, Function, Kind, Type, Var};
use crate::linkage::Version;
use crate::{Element, Native};

/// More would not stay in registers.
const MOST_ARRAYS: usize = 5;
/// A larger loop is mostly branches that a pass does not take.
const LARGEST_LOOP: usize = 250;

/// Returns whether it changed anything.
pub(super) fn run(function: &mut Function, threading: &Threading, context: &Context) -> bool {
    // A guard must get to reject what is no stobj.
    if matches!(function.id.instance.version, Version::Checked | Version::Guarded) {
        return false;
    }
    let origin = function.id.instance.name;
    let (mut entry, mut changed) = (Bindings::default(), false);
    for place in context.stobj_places(function.id) {
        let stobj = function.params[place];
        let mut uses = Uses { stobj, last_field: 0, arrays: Vec::new(), named: HashMap::new() };
        uses.find(&function.body, false);
        // A recogniser takes any value, and reads only the first element, which names the kind.
        if uses.last_field == 0 {
            continue;
        }
        let vars = &mut function.vars;
        let whole = vars.read(stobj);
        let read = |field: i128| {
            let operands = vec![Expr::constant(0), whole.clone(), Expr::constant(field)];
            Expr::op(Native::ArrayGet, operands, origin)
        };
        entry.push(&[vars.add(None, Type::ANY)], read(uses.last_field));
        uses.arrays.retain(|&(field, _)| !threading.replaces(place, field));
        for (field, element) in uses.arrays.into_iter().take(MOST_ARRAYS) {
            let array = vars.add(None, Type::ANY);
            let operands = vec![Expr::constant(i64::from(element.code())), vars.read(array)];
            entry.push(&[array], read(field));
            entry.push(
                &[vars.add(None, Type::ANY)],
                Expr::op(Native::ArrayLength, operands, origin),
            );
            function.body.rewrite(&mut |expr| {
                if field_read(expr, stobj) == Some(field) {
                    *expr = Expr { kind: Kind::Var(array), ty: expr.ty };
                }
            });
        }
        changed = true;
    }
    function.body = entry.around(function.body.take());
    changed
}

/// What the loops of a function do with one stobj.
struct Uses {
    stobj: Var,
    last_field: i128,
    /// The fields that are arrays.
    arrays: Vec<(i128, Element)>,
    /// The variables that are bound to fields.
    named: HashMap<Var, i128>,
}

impl Uses {
    fn find(&mut self, expr: &Expr, is_in_loop: bool) {
        if let Kind::Let(vars, parts) = &expr.kind {
            self.named.extend(field_read(&parts[0], self.stobj).map(|field| (vars[0], field)));
        }
        if let Some(Access { array, claim }) = expr.as_access().filter(|_| is_in_loop) {
            let named = || self.named.get(&array.as_var()?).copied();
            let may_be_recogniser = claim.element == Element::Value && claim.least_length == 1;
            if array.as_var() == Some(self.stobj) {
                self.last_field = self.last_field.max(i128::from(claim.least_length) - 1);
            } else if let Some(field) = field_read(array, self.stobj).or_else(named)
                && !may_be_recogniser
                && self.arrays.iter().all(|&(known, _)| known != field)
            {
                self.arrays.push((field, claim.element));
                self.last_field = self.last_field.max(field);
            }
        }
        let is_in_loop =
            is_in_loop || matches!(expr.kind, Kind::Loop(_)) && expr.size() <= LARGEST_LOOP;
        expr.children().for_each(|child| self.find(child, is_in_loop));
    }
}

/// The index, if `expr` reads a field of `stobj`.
fn field_read(expr: &Expr, stobj: Var) -> Option<i128> {
    let (Native::ArrayGet, [kind, array, index]) = expr.as_native()? else { return None };
    let is_field = kind.is_atom() && array.as_var() == Some(stobj) && index.is_atom();
    index.ty.as_integer().filter(|_| is_field)
}
