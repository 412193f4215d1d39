//! Names for Java's variables.

use aij_core::ir::Var;
use hashbrown::HashSet;

use super::{Block, Emitter, Typed};
use crate::java::names::{self, Identifier};
use crate::java::options::is_reserved;
use crate::java::tree::{Expression, Statement, Variable};
use crate::shallow::rep::Rep;

const LONGEST_NAME: usize = 60;

/// The names in use, in the order of their declaration.
#[derive(Default)]
pub struct Scope {
    order: Vec<Identifier>,
    taken: HashSet<Identifier>,
}

impl Emitter<'_, '_> {
    /// A name like `wish` that hides nothing.
    pub(super) fn fresh(&mut self, wish: &str) -> Identifier {
        let wish = &wish[..wish.len().min(LONGEST_NAME)];
        // A number does not free a name that starts as those of generated classes do.
        let wish = if wish.starts_with("MV_") { "mv" } else { wish };
        let is_free = |name: &Identifier| {
            !self.scope.taken.contains(name)
                && !self.context.classes.contains(name)
                && !is_reserved(name.as_str())
        };
        let numbered = (1..).map(|number| format!("{wish}${number}"));
        let mut candidates = [wish.to_owned()].into_iter().chain(numbered);
        let name = candidates.find_map(|name| Identifier::new(&name).filter(is_free));
        let name = name.expect("the candidates never end");
        self.scope.taken.insert(name.clone());
        self.scope.order.push(name.clone());
        name
    }

    /// A block of its own, after which its names are free again.
    pub(super) fn block(&mut self, write: impl FnOnce(&mut Self, &mut Block)) -> Block {
        let (mark, mut block) = (self.scope.order.len(), Block::new());
        write(self, &mut block);
        for name in self.scope.order.drain(mark..) {
            self.scope.taken.remove(&name);
        }
        block
    }

    /// Gives `var` a new Java variable. If the source has no name for it, `role` names it.
    pub(super) fn name_variable(&mut self, var: Var, rep: Rep, role: &str) -> Variable {
        let name = self.method.locals.vars[var].name.map(|name| match name.name() {
            b"CASE-DO-NOT-USE-ELSEWHERE" => "key".into(),
            _ => names::variable(name),
        });
        let name = self.fresh(name.as_deref().unwrap_or(role));
        self.variables.insert(var, (name.clone(), rep));
        Variable(rep.java(), name)
    }

    pub(super) fn declare(
        &mut self,
        var: Var,
        rep: Rep,
        value: Option<Expression>,
        out: &mut Block,
    ) {
        let role = match &value {
            Some(Expression::Call(_, method, _)) if method.as_str().starts_with("open") => "cell",
            _ => "value",
        };
        let variable = self.name_variable(var, rep, role);
        out.push(match value {
            Some(value) => Statement::Declare(variable, value),
            None => Statement::DeclareUnset(variable),
        });
    }

    /// Evaluates `value` now, into a new variable.
    pub(super) fn temporary(&mut self, wish: &str, value: Typed, out: &mut Block) -> Typed {
        let variable = Variable(value.rep.java(), self.fresh(wish));
        out.push(Statement::Declare(variable.clone(), value.code));
        Typed::new(variable.get(), value.rep)
    }

    pub(super) fn variable(&self, var: Var) -> Typed {
        let (name, rep) = &self.variables[&var];
        Typed::new(Expression::Name(name.clone()), *rep)
    }
}
