//! Calls of workers.

use aij_core::ir::{Expr, FunctionId, Kind};

use super::statements::Destination;
use super::values::Want;
use super::{Block, Emitter, Typed, home, is_packed, tuple_field};
use crate::java::names;
use crate::java::tree::{Expression, Operator, Statement, Type, Variable};
use crate::shallow::runtime::OBJECT;
use crate::shallow::stack::DIRECT_TAIL_CALLS;

/// The first parameter of a worker that bounces: how often its cycle is on the stack already.
pub fn tail_calls() -> Variable {
    Variable::new(Type::BuiltIn("int"), "tail$calls")
}

impl<'c> Emitter<'_, 'c> {
    /// A call that gives the worker's value, or the object with its values.
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &'c [Expr],
        out: &mut Block,
    ) -> Expression {
        let arguments = self.arguments(id, arguments, out);
        let call = self.invoke(id, Expression::Int(0), arguments);
        if !self.context.stack.bounces(self.program.workers[&id]) {
            return call;
        }
        let result = self.context.result_type(&self.program.worker(id).results, false);
        self.outer_class().call("finish", [call]).cast(result)
    }

    pub(super) fn call_for_values(
        &mut self,
        id: FunctionId,
        arguments: &'c [Expr],
        to: &Destination,
        out: &mut Block,
    ) {
        let call = self.call(id, arguments, out);
        if matches!(to, Destination::Return)
            && self.program.worker(id).results == self.method.results
        {
            return out.push(Statement::Return(call));
        }
        let values = self.unpack(id, call, out).into_iter().zip(self.targets(to));
        let values = values.map(|(value, rep)| rep.map(|rep| self.convert(value, rep))).collect();
        self.deliver(values, to, out);
    }

    /// Makes `call`, and gives each of its values.
    pub(super) fn unpack(
        &mut self,
        id: FunctionId,
        call: Expression,
        out: &mut Block,
    ) -> Vec<Typed> {
        let results = &self.program.worker(id).results;
        let all = Variable(self.context.result_type(results, false), self.fresh("values"));
        out.push(Statement::Declare(all.clone(), call));
        let field = |(position, &rep)| Typed::new(all.get().field(tuple_field(position)), rep);
        results.iter().enumerate().map(field).collect()
    }

    /// Whether this is a tail call within a cycle of them.
    pub(super) fn is_bounce(&self, id: FunctionId, to: &Destination) -> bool {
        let is_within = |&callee| self.context.stack.is_within_cycle(self.index, callee);
        matches!(to, Destination::Return) && self.program.workers.get(&id).is_some_and(is_within)
    }

    pub(super) fn bounce(&mut self, id: FunctionId, arguments: &'c [Expr], out: &mut Block) {
        let mut values = self.arguments(id, arguments, out);
        if !self.context.stack.closes_cycle(self.index, self.program.workers[&id]) {
            return out.push(Statement::Return(self.invoke(id, tail_calls().get(), values)));
        }
        // A lambda can capture only variables that are never assigned again.
        let has_loop = self.method.body.contains(&|part| matches!(part.kind, Kind::Loop(_)));
        let callee = self.program.worker(id);
        for (value, &param) in values.iter_mut().zip(&callee.params) {
            if has_loop || !matches!(value.code, Expression::Name(_)) {
                let name = callee.locals.vars[param].name.map(names::variable);
                *value = self.temporary(name.as_deref().unwrap_or("value"), value.clone(), out);
            }
        }
        if is_packed(callee) {
            let all = Variable(OBJECT.array(), self.fresh("arguments"));
            let each = values.into_iter().map(Typed::widened).collect();
            out.push(Statement::Declare(all.clone(), Expression::NewArray(OBJECT, each)));
            values = vec![Typed::object(all.get())];
        }
        let has_room =
            tail_calls().get().binary(Operator::Less, Expression::count(DIRECT_TAIL_CALLS));
        let one_more = tail_calls().get().binary(Operator::Add, Expression::Int(1));
        let now = Statement::Return(self.invoke(id, one_more, values.clone()));
        out.push(Statement::If(vec![(has_room, vec![now])], Block::new()));
        let lambda = self.invoke(id, Expression::Int(0), values);
        let later =
            self.outer_class().call("later", [Expression::Lambda(vec![Statement::Return(lambda)])]);
        out.push(Statement::Return(later));
    }

    fn arguments(&mut self, id: FunctionId, arguments: &'c [Expr], out: &mut Block) -> Vec<Typed> {
        let callee = self.program.worker(id);
        let wanted = callee.params.iter().map(|&param| Want::As(callee.locals.rep(param)));
        self.operands(&arguments.iter().zip(wanted).collect::<Vec<_>>(), out)
    }

    /// `count` is for a worker that bounces: see [`tail_calls`].
    fn invoke(&self, id: FunctionId, count: Expression, arguments: Vec<Typed>) -> Expression {
        let (callee, options) = (self.program.worker(id), self.context.options);
        let class = names::class(home(callee, options).package(), options.class());
        let is_packed = is_packed(callee);
        let arguments =
            arguments.into_iter().map(|value| if is_packed { value.widened() } else { value.code });
        let count = self.context.stack.bounces(self.program.workers[&id]).then_some(count);
        let owner = Box::new(Expression::Class(Type::Generated(class)));
        Expression::Call(
            Some(owner),
            self.context.worker_name(self.program.workers[&id]),
            count.into_iter().chain(arguments).collect(),
        )
    }

    fn outer_class(&self) -> Type {
        Type::Generated(self.context.options.class().clone())
    }
}
