//! Constants in each representation, and conversions between representations.

use aij_core::ir::Type;
use aij_core::{Kinds, Value, View};

use super::Emitter;
use super::values::{negate, symbol_constant};
use crate::java::tree::{Expression, Operator};
use crate::shallow::constants::Constants;
use crate::shallow::declarations::Primitive;
use crate::shallow::models::{array_constant, primitive_constant};
use crate::shallow::rep::Rep;
use crate::shallow::runtime::{LISP, MATH, MODEL};

/// A longer array or string is made from a quoted constant, if the runtime is there.
const LONGEST_LITERAL: usize = 200;

/// An expression whose static type is exactly that of `rep`.
#[derive(Clone)]
pub struct Typed {
    pub code: Expression,
    pub rep: Rep,
}

impl Typed {
    /// `code`, which must have the Java type of `rep`.
    pub fn new(code: Expression, rep: Rep) -> Self {
        Self { code, rep }
    }

    /// `code`, which is an `Acl2Value`.
    pub fn object(code: Expression) -> Self {
        Self::new(code, Rep::VALUE)
    }

    /// The code, as a `long` if it is an `int`.
    pub fn widened(self) -> Expression {
        match (self.rep, self.code) {
            (Rep::Int, Expression::Int(n)) => Expression::Long(n.into()),
            (Rep::Int, code) => code.cast(Rep::Long.java()),
            (_, code) => code,
        }
    }

    /// The same value as `rep`, or as something that Java widens to it. A value that `rep` cannot
    /// hold gives an exception, or for an integer its low bits, or for a character code 0.
    ///
    /// `None` if it would take an ACL2 value for a floating-point number.
    fn converted(self, rep: Rep) -> Option<Self> {
        let Self { code, rep: from } = self;
        let code = match (from, rep) {
            (Rep::Object(these), Rep::Object(those)) if those.contains(these) => {
                return Some(Self::new(code, from));
            }
            (Rep::Int, Rep::Long | Rep::Unsigned) => return Some(Self::new(code, from)),
            (Rep::Long | Rep::Unsigned, Rep::Long | Rep::Unsigned) => code,
            _ if from == rep => code,
            (Rep::Primitive(of) | Rep::Array(of), _) | (_, Rep::Primitive(of) | Rep::Array(of))
                if of.is_floating() =>
            {
                return None;
            }
            (Rep::Object(these), _) => unbox(code, these, rep),
            _ => return boxed(code, from).converted(rep),
        };
        Some(Self::new(code, rep))
    }
}

/// A box for a `long` that is never a shared one. See [`uses`](super::uses).
pub fn new_box(number: Expression) -> Typed {
    let rep = Rep::Object(Kinds::INTEGER);
    Typed::new(rep.java().call("make", [number]), rep)
}

fn boxed(code: Expression, from: Rep) -> Typed {
    let make = |kinds, code| {
        Typed::new(Rep::Object(kinds).java().call("make", [code]), Rep::Object(kinds))
    };
    match from {
        Rep::Object(_) => Typed::new(code, from),
        Rep::Boolean => Typed::object(LISP.call("of", [code])),
        Rep::Char => make(Kinds::CHARACTER, code),
        Rep::Int | Rep::Long => Typed::new(MATH.call("box", [code]), Rep::Object(Kinds::INTEGER)),
        Rep::Text => make(Kinds::STRING, code),
        Rep::Unsigned => Typed::object(MATH.call("unsigned", [code])),
        Rep::Primitive(of) => {
            let is_boolean = of == Primitive::Boolean;
            let number =
                if is_boolean { code.choose(Expression::Int(1), Expression::Int(0)) } else { code };
            Typed::object(model(of).call("box", [number]))
        }
        Rep::Array(of) => Typed::object(model(of).call("boxArray", [code])),
    }
}

fn unbox(code: Expression, kinds: Kinds, rep: Rep) -> Expression {
    match rep {
        Rep::Object(wanted) if kinds.contains(wanted) => code.cast(rep.java()),
        // Java refuses a cast or a comparison between unrelated classes.
        Rep::Object(_) => code.cast(Rep::VALUE.java()).cast(rep.java()),
        Rep::Boolean if kinds.contains(Kinds::NIL) => {
            code.binary(Operator::NotEqual, symbol_constant(false).code)
        }
        Rep::Boolean => negate(LISP.call("equal", [code, symbol_constant(false).code])),
        Rep::Char => LISP.call("toChar", [code]),
        Rep::Int | Rep::Long | Rep::Unsigned => MATH.call("toLong", [code]),
        Rep::Text if kinds == Kinds::STRING => code.call("getJavaString", []),
        Rep::Text => unbox(code, kinds, Rep::Object(Kinds::STRING)).call("getJavaString", []),
        Rep::Primitive(of) => narrow(model(of).call("unbox", [code]), of),
        Rep::Array(of) => model(of).call("unboxArray", [code]).cast(rep.java()),
    }
}

/// The constant of `LispModel` for a type.
pub fn model(of: Primitive) -> Expression {
    MODEL.field(of.name())
}

/// A `long` from `LispModel`, as a primitive value.
pub fn narrow(number: Expression, to: Primitive) -> Expression {
    match to {
        Primitive::Boolean => number.binary(Operator::NotEqual, Expression::Int(0)),
        Primitive::Long => number,
        _ => number.cast(to.java()),
    }
}

/// `n` as a literal of a type that holds it. A boolean is 0 or 1.
pub fn primitive_literal(n: i64, of: Primitive) -> Expression {
    match of {
        Primitive::Boolean => Expression::Boolean(n != 0),
        Primitive::Char => Expression::Char(n as u16),
        Primitive::Long => Expression::Long(n),
        Primitive::Int => Expression::Int(n as i32),
        _ => Expression::Int(n as i32).cast(of.java()),
    }
}

/// `value` as `rep`; `None` if that is a floating-point type. `is_bare` says there is no runtime.
pub fn literal(value: &Value, rep: Rep, constants: &mut Constants, is_bare: bool) -> Option<Typed> {
    let ty = Type::of(value);
    let integer = ty.as_integer().filter(|_| ty.is_word());
    let code = match (rep, value.view(), integer) {
        (Rep::Boolean, ..) => Expression::Boolean(!value.is_nil()),
        (Rep::Char, View::Character(code), _) => Expression::Char(code.into()),
        (Rep::Long | Rep::Unsigned, _, Some(n)) => match (i32::try_from(n), i64::try_from(n)) {
            (Ok(n), _) => return Some(Typed::new(Expression::Int(n), Rep::Int)),
            (_, Ok(n)) => Expression::Long(n),
            _ => Expression::Bits(n as u64),
        },
        (Rep::Text, View::String(bytes), _) if bytes.len() <= LONGEST_LITERAL => {
            Expression::string(bytes)
        }
        (Rep::Primitive(of), ..) if let Some(n) = primitive_constant(value, of) => {
            primitive_literal(n, of)
        }
        (Rep::Array(of), ..)
            if let Some(all) =
                array_constant(value, of).filter(|all| is_bare || all.len() <= LONGEST_LITERAL) =>
        {
            Expression::NewArray(
                of.java(),
                all.into_iter().map(|n| primitive_literal(n, of)).collect(),
            )
        }
        _ if ty.is(Kinds::BOOLEAN) => return symbol_constant(!value.is_nil()).converted(rep),
        _ => return Typed::object(constants.value(value, None)).converted(rep),
    };
    Some(Typed::new(code, rep))
}

impl Emitter<'_, '_> {
    pub(super) fn constant(&mut self, value: &Value, rep: Rep) -> Typed {
        let is_bare = self.program.declarations.no_aij_types;
        literal(value, rep, &mut self.context.constants, is_bare)
            .unwrap_or_else(|| self.boxes_float(rep))
    }

    /// See [`Typed::converted`].
    pub(super) fn convert(&mut self, value: Typed, rep: Rep) -> Typed {
        value.converted(rep).unwrap_or_else(|| self.boxes_float(rep))
    }

    fn boxes_float(&mut self, rep: Rep) -> Typed {
        self.context.boxing_floats.push(self.method.function);
        Typed::new(Expression::Null, rep)
    }
}
