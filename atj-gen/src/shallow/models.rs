//! The functions of the package `JAVA` that model Java's primitive values and arrays.

use std::collections::BTreeMap;

use aij_core::ir::Type;
use aij_core::{Kinds, Symbol, Value};
use once_cell::sync::Lazy;

use super::declarations::Primitive;
use super::rep::Rep;
use crate::java::tree::{Operator, Prefix};

/// What a model function does. The [`Primitive`] is that of its first operand, or of its array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    /// `int-value`
    Construct(Primitive),
    /// `int-value->int`
    Content(Primitive),
    /// `int-valuep`
    IsValue(Primitive),
    /// `int-minus`, or with no operator `int-plus`.
    Unary(Primitive, Option<Prefix>),
    /// `int-add`. The second type is that of the right operand.
    Binary(Primitive, Operator, Primitive),
    /// `int-to-long`
    Convert(Primitive, Primitive),
    /// `int-arrayp`
    IsArray(Primitive),
    /// `int-array-index-in-range-p`
    HasIndex(Primitive),
    Read(Primitive),
    Length(Primitive),
    Write(Primitive),
    NewLen(Primitive),
    NewInit(Primitive),
    /// `int-array-new-init` on a list that is written out, whose elements are the operands.
    ArrayOf(Primitive),
    ToList(Primitive),
    FromList(Primitive),
}

/// Each model, by its name in the package `JAVA`.
static MODELS: Lazy<BTreeMap<String, Model>> = Lazy::new(|| {
    let named = |of: Primitive| {
        let models = Model::list_on_value(of).into_iter().chain(Model::list_on_array(of));
        models.map(move |(operation, model)| (format!("{}-{operation}", of.name()), model))
    };
    Primitive::ALL.into_iter().flat_map(named).collect()
});

/// The suffix of the function that `defun-inline` defines.
const INLINE: &str = "$INLINE";

/// The name that each model may have in the package `JAVA`.
pub fn list_model_names() -> impl Iterator<Item = String> {
    MODELS.keys().flat_map(|name| [name.clone(), format!("{name}{INLINE}")])
}

impl Model {
    /// The model that the community books give this name. A book may define the name otherwise.
    pub fn named(function: Symbol) -> Option<Self> {
        let name = str::from_utf8(function.name()).ok();
        let name = name.filter(|_| function.package().name() == b"JAVA")?;
        MODELS.get(name.strip_suffix(INLINE).unwrap_or(name)).copied()
    }

    /// The models of a value of type `of`, each with what follows that type in its name.
    fn list_on_value(of: Primitive) -> Vec<(String, Self)> {
        use Operator::*;
        let is_boolean = of == Primitive::Boolean;
        let is_wide = matches!(of, Primitive::Int | Primitive::Long);
        let (has_bits, is_numeric) = (is_boolean || is_wide, is_wide || of.is_floating());
        let binary = |operator| Self::Binary(of, operator, of);
        let rows = [
            ("VALUE", !of.is_floating(), Self::Construct(of)),
            ("VALUE->BOOL", is_boolean, Self::Content(of)),
            ("VALUE->NAT", of == Primitive::Char, Self::Content(of)),
            (
                "VALUE->INT",
                is_wide || matches!(of, Primitive::Byte | Primitive::Short),
                Self::Content(of),
            ),
            ("VALUEP", true, Self::IsValue(of)),
            ("NOT", is_boolean, Self::Unary(of, Some(Prefix::Not))),
            ("NOT", is_wide, Self::Unary(of, Some(Prefix::Complement))),
            ("PLUS", is_numeric, Self::Unary(of, None)),
            ("MINUS", is_numeric, Self::Unary(of, Some(Prefix::Minus))),
            ("AND", has_bits, binary(BitAnd)),
            ("XOR", has_bits, binary(BitXor)),
            ("IOR", has_bits, binary(BitOr)),
            ("EQ", is_boolean || is_numeric, binary(Equal)),
            ("NEQ", is_boolean || is_numeric, binary(NotEqual)),
            ("ADD", is_numeric, binary(Add)),
            ("SUB", is_numeric, binary(Subtract)),
            ("MUL", is_numeric, binary(Multiply)),
            ("DIV", is_numeric, binary(Divide)),
            ("REM", is_numeric, binary(Remainder)),
            ("LESS", is_numeric, binary(Less)),
            ("LESSEQ", is_numeric, binary(LessOrEqual)),
            ("GREAT", is_numeric, binary(Greater)),
            ("GREATEQ", is_numeric, binary(GreaterOrEqual)),
        ];
        let rows = rows.into_iter().filter(|&(_, exists, _)| exists);
        let mut models: Vec<_> = rows.map(|(name, _, model)| (name.to_owned(), model)).collect();
        for to in Primitive::ALL.into_iter().filter(|&to| to != Primitive::Boolean && !is_boolean) {
            models.push((format!("TO-{}", to.name()), Self::Convert(of, to)));
        }
        let shifts =
            [("SHIFTL", ShiftLeft), ("SHIFTR", ShiftRight), ("USHIFTR", ShiftRightUnsigned)];
        for count in [Primitive::Int, Primitive::Long].into_iter().filter(|_| is_wide) {
            models.extend(shifts.map(|(name, operator)| {
                (format!("{}-{name}", count.name()), Self::Binary(of, operator, count))
            }));
        }
        models
    }

    /// As [`list_on_value`](Self::list_on_value), for an array of that type.
    fn list_on_array(of: Primitive) -> Vec<(String, Self)> {
        let rows = [
            ("ARRAYP", Self::IsArray(of)),
            ("ARRAY-INDEX-IN-RANGE-P", Self::HasIndex(of)),
            ("ARRAY-READ", Self::Read(of)),
            ("ARRAY-LENGTH", Self::Length(of)),
            ("ARRAY-WRITE", Self::Write(of)),
            ("ARRAY-NEW-LEN", Self::NewLen(of)),
            ("ARRAY-NEW-INIT", Self::NewInit(of)),
        ];
        let mut models: Vec<_> = rows.map(|(name, model)| (name.to_owned(), model)).into();
        let element = match of {
            Primitive::Boolean => "BOOLEAN",
            Primitive::Char => "UBYTE16",
            Primitive::Byte => "SBYTE8",
            Primitive::Short => "SBYTE16",
            Primitive::Int => "SBYTE32",
            Primitive::Long => "SBYTE64",
            Primitive::Float | Primitive::Double => return models,
        };
        models.push((format!("ARRAY-TO-{element}-LIST"), Self::ToList(of)));
        models.push((format!("ARRAY-FROM-{element}-LIST"), Self::FromList(of)));
        models
    }

    /// How its value is held.
    pub fn result(self) -> Rep {
        use Operator::*;
        match self {
            Self::Content(Primitive::Boolean)
            | Self::IsValue(_)
            | Self::IsArray(_)
            | Self::HasIndex(_) => Rep::Boolean,
            Self::Content(_) => Rep::Long,
            Self::Binary(
                _,
                Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
                _,
            ) => Rep::Primitive(Primitive::Boolean),
            Self::Construct(of)
            | Self::Unary(of, _)
            | Self::Binary(of, ..)
            | Self::Convert(_, of)
            | Self::Read(of) => Rep::Primitive(of),
            Self::Length(_) => Rep::Primitive(Primitive::Int),
            Self::Write(of)
            | Self::NewLen(of)
            | Self::NewInit(of)
            | Self::ArrayOf(of)
            | Self::FromList(of) => Rep::Array(of),
            Self::ToList(_) => Rep::VALUE,
        }
    }

    /// What the passes may assume of its value.
    pub fn result_type(self) -> Type {
        match self {
            Self::Content(of) if of != Primitive::Boolean => of.range().into(),
            Self::ToList(_) => Kinds::LIST.into(),
            _ => self.result().known(),
        }
    }

    /// How its operand at `position` is held, unless it takes several representations there.
    pub fn operand(self, position: usize) -> Option<Rep> {
        Some(match (self, position) {
            (Self::Construct(_) | Self::IsValue(_) | Self::IsArray(_), _) => return None,
            (Self::NewInit(_) | Self::FromList(_), _) => Rep::VALUE,
            (Self::NewLen(_), _) | (Self::HasIndex(_) | Self::Read(_) | Self::Write(_), 1) => {
                Rep::Primitive(Primitive::Int)
            }
            (Self::Write(of), 2)
            | (Self::Binary(_, _, of), 1)
            | (Self::Binary(of, ..) | Self::Unary(of, _) | Self::Convert(of, _), _)
            | (Self::Content(of) | Self::ArrayOf(of), _) => Rep::Primitive(of),
            (Self::HasIndex(of) | Self::Read(of) | Self::Write(of), _)
            | (Self::Length(of) | Self::ToList(of), _) => Rep::Array(of),
        })
    }
}

/// The number that `model` stands for, as 3 for `(:INT 3)`; a boolean is 0 or 1.
pub fn primitive_constant(model: &Value, of: Primitive) -> Option<i64> {
    let content = tagged(model, of.name())?;
    let ty = Type::of(content);
    match of {
        Primitive::Boolean => ty.is(Kinds::BOOLEAN).then(|| (!content.is_nil()).into()),
        _ => ty.as_integer().filter(|&n| of.range().has(n))?.try_into().ok(),
    }
}

/// The numbers that the model of an array holds.
pub fn array_constant(model: &Value, of: Primitive) -> Option<Vec<i64>> {
    let components = tagged(model, &format!("{}-ARRAY", of.name()))?;
    let numbers = components.iter().map(|component| primitive_constant(component, of));
    numbers.collect::<Option<_>>().filter(|_| components.is_true_list())
}

fn tagged<'v>(model: &'v Value, tag: &str) -> Option<&'v Value> {
    let (content, end) = model.cdr().as_cons()?;
    (model.car().as_symbol() == Some(Symbol::keyword(tag)) && end.is_nil()).then_some(content)
}
