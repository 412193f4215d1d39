//! Visits the parts of the Java tree.

use super::tree::{Expression, Statement};

impl Statement {
    /// The expressions and the blocks that are directly in this statement.
    pub fn parts_mut(&mut self) -> (Vec<&mut Expression>, Vec<&mut Vec<Statement>>) {
        match self {
            Self::DeclareUnset(_) | Self::Break(_) | Self::Continue(_) => Default::default(),
            Self::Evaluate(value)
            | Self::Declare(_, value)
            | Self::Return(value)
            | Self::Throw(value) => (vec![value], Vec::new()),
            Self::Assign(target, value) => (vec![target, value], Vec::new()),
            Self::Labeled(_, repeat) => repeat.parts_mut(),
            Self::If(arms, otherwise) => {
                let (tests, mut blocks): (_, Vec<_>) =
                    arms.iter_mut().map(|(test, then)| (test, then)).unzip();
                blocks.push(otherwise);
                (tests, blocks)
            }
            Self::Switch(number, cases) => {
                (vec![number], cases.iter_mut().map(|case| &mut case.body).collect())
            }
            Self::While(test, body) => (vec![test], vec![body]),
            Self::Try(body, _, handler) => (Vec::new(), vec![body, handler]),
        }
    }

    /// Visits every expression in this statement, parents first.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Expression)) {
        let (expressions, blocks) = self.parts_mut();
        expressions.into_iter().for_each(|expression| expression.walk(visit));
        blocks.into_iter().flatten().for_each(|statement| statement.walk(visit));
    }
}

impl Expression {
    /// Visits this expression and all in it, parents first.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        let operands: Vec<&mut Self> = match self {
            Self::Null
            | Self::Int(_)
            | Self::Long(_)
            | Self::Bits(_)
            | Self::Boolean(_)
            | Self::Char(_)
            | Self::String(_)
            | Self::Name(_)
            | Self::Class(_) => return,
            Self::Lambda(body) => return body.iter_mut().for_each(|line| line.walk(visit)),
            Self::Field(operand, _)
            | Self::SizedArray(_, operand)
            | Self::InstanceOf(operand, _)
            | Self::Unary(_, operand)
            | Self::Cast(_, operand) => vec![operand],
            Self::Index(left, right) | Self::Binary(left, _, right) => vec![left, right],
            Self::Conditional(parts) => parts.iter_mut().collect(),
            Self::New(_, arguments) | Self::NewArray(_, arguments) => {
                arguments.iter_mut().collect()
            }
            Self::Call(owner, _, arguments) => {
                owner.as_deref_mut().into_iter().chain(arguments).collect()
            }
        };
        operands.into_iter().for_each(|operand| operand.walk(visit));
    }
}
