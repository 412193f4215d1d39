//! How a value is held in Java.

use aij_core::ir::{Range, Type};
use aij_core::{Kinds, Value};

use super::declarations::{DeclaredType, Primitive};
use super::models::{array_constant, primitive_constant};
use crate::java::class::{AIJ, STRING};
use crate::java::tree;

/// A representation. Each stands for exactly one Java type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rep {
    /// `T` or `NIL`, as a `boolean`.
    Boolean,
    /// A character, as a `char`.
    Char,
    /// An integer, as an `int`. It is for literals, narrow results and the numbers of arms.
    Int,
    /// An integer, as a `long`.
    Long,
    /// A natural number, as the bits of a `long`.
    Unsigned,
    /// An object of the runtime's class for these kinds.
    Object(Kinds),
    /// A string, as a `String`. Only public methods have this.
    Text,
    /// The model of a primitive value, as that value.
    Primitive(Primitive),
    /// The model of an array, as that array.
    Array(Primitive),
}

/// The runtime's classes, each before its superclass.
const CLASSES: [(Kinds, &str); 8] = [
    (Kinds::INTEGER, "Acl2Integer"),
    (Kinds::RATIONAL, "Acl2Rational"),
    (Kinds::NUMBER, "Acl2Number"),
    (Kinds::CHARACTER, "Acl2Character"),
    (Kinds::STRING, "Acl2String"),
    (Kinds::SYMBOL, "Acl2Symbol"),
    (Kinds::CONS, "Acl2ConsPair"),
    (Kinds::ANY, "Acl2Value"),
];

impl Rep {
    /// Any value, as an `Acl2Value`.
    pub const VALUE: Self = Self::Object(Kinds::ANY);

    /// The best representation for every value of a type.
    pub fn of(ty: Type) -> Self {
        match ty {
            _ if ty.is_never() => Self::VALUE,
            _ if ty.is(Kinds::BOOLEAN) => Self::Boolean,
            _ if ty.is(Kinds::CHARACTER) => Self::Char,
            _ if ty.is_within(Range::SIGNED_WORD) => Self::Long,
            _ if ty.is_within(Range::UNSIGNED_WORD) => Self::Unsigned,
            _ => Self::VALUE,
        }
    }

    /// The narrowest class for values of these kinds.
    pub fn object(kinds: Kinds) -> Self {
        Self::Object(class(kinds).0)
    }

    /// What is known of a value from its representation.
    pub fn known(self) -> Type {
        match self {
            Self::Boolean => Kinds::BOOLEAN.into(),
            Self::Char => Kinds::CHARACTER.into(),
            Self::Int => Primitive::Int.range().into(),
            Self::Long => Range::SIGNED_WORD.into(),
            Self::Unsigned => Range::UNSIGNED_WORD.into(),
            Self::Object(kinds) => kinds.into(),
            Self::Text => Kinds::STRING.into(),
            Self::Primitive(_) | Self::Array(_) => Kinds::CONS.into(),
        }
    }

    /// Its type in Java.
    pub fn java(self) -> tree::Type {
        match self {
            Self::Boolean => Primitive::Boolean.java(),
            Self::Char => Primitive::Char.java(),
            Self::Int => Primitive::Int.java(),
            Self::Long | Self::Unsigned => Primitive::Long.java(),
            Self::Object(kinds) => tree::Type::Imported(AIJ, class(kinds).1),
            Self::Text => STRING,
            Self::Primitive(primitive) => primitive.java(),
            Self::Array(element) => element.java().array(),
        }
    }

    /// Its part of the name of a class for multiple values.
    pub fn label(self) -> String {
        match (self, self.java()) {
            (Self::Array(element), _) => format!("{}array", element.keyword()),
            (_, tree::Type::BuiltIn(name) | tree::Type::Imported(_, name)) => name.into(),
            _ => unreachable!("only an array has a compound type"),
        }
    }

    /// Whether it can hold `value`.
    pub fn holds(self, value: &Value) -> bool {
        match self {
            Self::Primitive(of) => primitive_constant(value, of).is_some(),
            Self::Array(of) => array_constant(value, of).is_some(),
            _ => !Type::of(value).meet(self.known()).is_never(),
        }
    }

    /// Whether it is an integer with no box.
    pub fn is_word(self) -> bool {
        matches!(self, Self::Int | Self::Long | Self::Unsigned)
    }

    /// Whether it stands for a model of one of Java's values.
    pub fn is_model(self) -> bool {
        matches!(self, Self::Primitive(_) | Self::Array(_))
    }
}

fn class(kinds: Kinds) -> (Kinds, &'static str) {
    CLASSES.into_iter().find(|class| class.0.contains(kinds)).expect("the last class has them all")
}

impl From<DeclaredType> for Rep {
    fn from(declared: DeclaredType) -> Self {
        match declared {
            DeclaredType::Value => Self::VALUE,
            DeclaredType::Cons => Self::Object(Kinds::CONS),
            DeclaredType::Symbol => Self::Object(Kinds::SYMBOL),
            DeclaredType::Integer => Self::Object(Kinds::INTEGER),
            DeclaredType::Rational => Self::Object(Kinds::RATIONAL),
            DeclaredType::Number => Self::Object(Kinds::NUMBER),
            DeclaredType::Boolean => Self::Boolean,
            DeclaredType::Character => Self::Char,
            DeclaredType::String => Self::Text,
            DeclaredType::Primitive(primitive) => Self::Primitive(primitive),
            DeclaredType::Array(element) => Self::Array(element),
        }
    }
}

impl Primitive {
    pub(super) fn java(self) -> tree::Type {
        tree::Type::BuiltIn(self.keyword())
    }

    /// The integers that it holds.
    pub(super) fn range(self) -> Range {
        let signed = |bits: u32| Range::new(-1 << (bits - 1), (1 << (bits - 1)) - 1);
        match self {
            Self::Char => Range::new(0, u16::MAX.into()),
            Self::Byte => signed(8),
            Self::Short => signed(16),
            Self::Int => signed(32),
            Self::Long => signed(64),
            Self::Boolean | Self::Float | Self::Double => Range::EMPTY,
        }
    }
}
