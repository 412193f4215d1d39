//! The Java models, as Java's own operators.

use aij_core::Kinds;
use aij_core::ir::{Expr, Kind};

use super::convert::{model, narrow, primitive_literal};
use super::values::{Want, negate};
use super::{Block, Emitter, Typed, table_name};
use crate::java::names::Identifier;
use crate::java::tree::{Expression, Operator, Prefix, Statement, Type};
use crate::shallow::declarations::Primitive;
use crate::shallow::models::Model;
use crate::shallow::rep::Rep;

impl<'c> Emitter<'_, 'c> {
    pub(super) fn model(
        &mut self,
        function: Model,
        operands: &'c [Expr],
        out: &mut Block,
    ) -> Typed {
        let result = function.result();
        let code = match function {
            Model::Construct(of) => self.construct(of, &operands[0], out),
            Model::IsValue(of) => {
                self.recognize(Rep::Primitive(of), of, "isValue", &operands[0], out)
            }
            Model::IsArray(of) => self.recognize(Rep::Array(of), of, "isArray", &operands[0], out),
            Model::Read(of) | Model::Length(of) | Model::HasIndex(of)
                if let Some(table) = self.table(&operands[0], of) =>
            {
                let index = self.all(&operands[1..], Want::As(Rep::Primitive(Primitive::Int)), out);
                return self.operate(function, [table].into_iter().chain(index).collect(), out);
            }
            _ => {
                let want = |position| function.operand(position).map_or(Want::Any, Want::As);
                let wants: Vec<_> = operands.iter().zip((0..).map(want)).collect();
                let operands = self.operands(&wants, out);
                return self.operate(function, operands, out);
            }
        };
        Typed::new(code, result)
    }

    /// The field that holds `array`, if that is constant. It is only read, so it can be made once.
    fn table(&mut self, mut array: &'c Expr, of: Primitive) -> Option<Typed> {
        let mut key = None;
        if let Kind::Call(id, arguments) = &array.kind
            && arguments.is_empty()
            && self.program.model(*id).is_none()
        {
            (key, array) = (Some(*id), &self.program.worker(*id).body);
        }
        let rep = Rep::Array(of);
        let is_literal = |element: &Expr| match &element.kind {
            Kind::Const(value) => Rep::Primitive(of).holds(value),
            Kind::Call(id, content) if self.program.model(*id) == Some(Model::Construct(of)) => {
                let is_boolean = of == Primitive::Boolean && content[0].ty.is(Kinds::BOOLEAN);
                let fits = is_boolean || content[0].ty.is_within(of.range());
                content[0].as_constant().is_some() && fits
            }
            _ => false,
        };
        let is_constant = match &array.kind {
            Kind::Const(value) => rep.holds(value),
            Kind::Call(id, elements) => {
                self.program.model(*id) == Some(Model::ArrayOf(of))
                    && elements.iter().all(is_literal)
            }
            _ => false,
        };
        if !is_constant {
            return None;
        }
        let known = self.context.tables.iter().position(|table| key.is_some() && table.0 == key);
        let index = known.unwrap_or_else(|| {
            let value = self.get(array, rep, &mut Block::new());
            self.context.tables.push((key, value));
            self.context.tables.len() - 1
        });
        Some(Typed::new(Type::Generated(table_name(index)).field("VALUE"), rep))
    }

    fn operate(&mut self, function: Model, operands: Vec<Typed>, out: &mut Block) -> Typed {
        let result = function.result();
        let mut operands = operands.into_iter();
        let mut next = || operands.next().expect("the world has checked each call's arity");
        let length = |array: Expression| array.field(Identifier::fixed("length"));
        let code = match function {
            Model::Content(Primitive::Boolean | Primitive::Long) | Model::Unary(_, None) => {
                next().code
            }
            Model::Content(Primitive::Int) => return Typed::new(next().code, Rep::Int),
            Model::Content(_) => return Typed::new(next().code.cast(Rep::Int.java()), Rep::Int),
            Model::Unary(_, Some(Prefix::Not)) => negate(next().code),
            Model::Unary(_, Some(operator)) => next().code.unary(operator),
            Model::Binary(_, operator, _) => next().code.binary(operator, next().code),
            Model::Convert(from, to) if from == to => next().code,
            Model::Convert(_, to) => next().code.cast(to.java()),
            Model::HasIndex(_) => {
                // Taken as unsigned, a negative index is too large.
                let (array, index) = (next(), next());
                let compared = [index.code, length(array.code)];
                let order = Type::BuiltIn("Integer").call("compareUnsigned", compared);
                order.binary(Operator::Less, Expression::Int(0))
            }
            Model::Read(_) => next().code.index(next().code),
            Model::Length(_) => length(next().code),
            Model::Write(_) => {
                let array = match next() {
                    array @ Typed { code: Expression::Name(_), .. } => array,
                    array => self.temporary("array", array, out),
                };
                out.push(Statement::Assign(array.code.clone().index(next().code), next().code));
                array.code
            }
            Model::NewLen(of) => Expression::SizedArray(of.java(), Box::new(next().code)),
            Model::ArrayOf(of) => {
                let element = |element: Typed| match element.code {
                    // In an initialiser, Java narrows a literal by itself.
                    Expression::Cast(_, literal) if matches!(*literal, Expression::Int(n) if of.range().has(n.into())) => {
                        *literal
                    }
                    code => code,
                };
                Expression::NewArray(of.java(), operands.map(element).collect())
            }
            Model::NewInit(of) | Model::FromList(of) | Model::ToList(of) if of.is_floating() => {
                return self.convert(next(), Rep::Primitive(of));
            }
            Model::NewInit(of) => model(of).call("newInit", [next().code]).cast(result.java()),
            Model::FromList(of) => model(of).call("fromList", [next().code]).cast(result.java()),
            Model::ToList(of) => model(of).call("toList", [next().code]),
            Model::Construct(_) | Model::IsValue(_) | Model::IsArray(_) => {
                unreachable!("`model` chooses how their operands are held")
            }
        };
        Typed::new(code, result)
    }

    fn construct(&mut self, of: Primitive, content: &'c Expr, out: &mut Block) -> Expression {
        let ty = self.type_of(content);
        if of == Primitive::Boolean && ty.is(Kinds::BOOLEAN) {
            return self.test(content, true, out);
        } else if !ty.is_within(of.range()) {
            let content = self.get(content, Rep::VALUE, out).code;
            return narrow(model(of).call("fromContent", [content]), of);
        }
        match (self.get(content, Rep::Long, out), of) {
            (Typed { code: Expression::Int(n), .. }, _) => primitive_literal(n.into(), of),
            (Typed { code, rep: Rep::Int }, Primitive::Int) => code,
            (number, Primitive::Long) => number.widened(),
            (number, _) => number.code.cast(of.java()),
        }
    }

    fn recognize(
        &mut self,
        rep: Rep,
        of: Primitive,
        test: &'static str,
        operand: &'c Expr,
        out: &mut Block,
    ) -> Expression {
        let found = self.natural(operand);
        if (found.is_model() || of.is_floating()) && operand.is_pure() {
            return Expression::Boolean(found == rep);
        } else if of.is_floating() {
            return self.convert(Typed::object(Expression::Null), rep).code;
        }
        model(of).call(test, [self.get(operand, Rep::VALUE, out).code])
    }
}
