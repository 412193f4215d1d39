//! The part of Java's syntax that the generators use.
//!
//! The tree has no parentheses, escapes or line breaks: `Display` adds them, so any text is safe
//! in a string or a comment.

use std::path::PathBuf;

use super::names::Identifier;

/// A source file. `Display` gives its text, which is ASCII.
#[derive(Clone, Debug)]
pub struct File {
    /// The comment at the top.
    pub header: String,
    /// The parts of the package's name; none for the unnamed package.
    pub package: Vec<Identifier>,
    /// The top-level classes. The first names the file. Imports follow from the types they use.
    pub classes: Vec<Class>,
}

/// A class.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its Javadoc.
    pub doc: Doc,
    /// Its modifiers.
    pub modifiers: &'static [Modifier],
    /// Its name.
    pub name: Identifier,
    /// Its superclass, unless that is `Object`.
    pub extends: Option<Type>,
    /// What it declares.
    pub members: Vec<Member>,
}

/// The paragraphs of a Javadoc comment, as plain text.
pub type Doc = Vec<String>;

/// A modifier of a class or member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    /// `public`
    Public,
    /// `private`
    Private,
    /// `static`
    Static,
    /// `final`
    Final,
}

/// A declaration in a class.
#[derive(Clone, Debug)]
pub enum Member {
    /// A field.
    Field(Field),
    /// A method or constructor.
    Method(Method),
    /// A nested class.
    Class(Class),
    /// A static initialiser.
    Initializer(Vec<Statement>),
}

/// A field.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its Javadoc.
    pub doc: Doc,
    /// Its modifiers.
    pub modifiers: &'static [Modifier],
    /// Its type and name.
    pub variable: Variable,
    /// Its initialiser.
    pub value: Option<Expression>,
}

/// A method or constructor.
#[derive(Clone, Debug)]
pub struct Method {
    /// Its Javadoc.
    pub doc: Doc,
    /// Its modifiers.
    pub modifiers: &'static [Modifier],
    /// What it returns; `None` for a constructor.
    pub result: Option<Type>,
    /// Its name.
    pub name: Identifier,
    /// Its parameters.
    pub parameters: Vec<Variable>,
    /// The checked exceptions that it declares.
    pub throws: Vec<Type>,
    /// Its statements.
    pub body: Vec<Statement>,
}

/// The declaration of a parameter, field or local variable.
#[derive(Clone, Debug)]
pub struct Variable(pub Type, pub Identifier);

/// A type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A primitive type, `void`, or a class of `java.lang`.
    BuiltIn(&'static str),
    /// A class to import: its package, and its name there.
    Imported(&'static str, &'static str),
    /// A generated class that is in scope.
    Generated(Identifier),
    /// A generated class, named through the one that it is nested in.
    Nested(Identifier, Identifier),
    /// A class with one type argument.
    Generic(Box<Type>, Box<Type>),
    /// An array.
    Array(Box<Type>),
    /// The last parameter of a method of variable arity.
    Variadic(Box<Type>),
}

/// A statement.
#[derive(Clone, Debug)]
pub enum Statement {
    /// A call, for its effect.
    Evaluate(Expression),
    /// A new local variable.
    Declare(Variable, Expression),
    /// A new local variable, which is assigned later.
    DeclareUnset(Variable),
    /// An assignment to a variable or field.
    Assign(Expression, Expression),
    /// `return`
    Return(Expression),
    /// `throw`
    Throw(Expression),
    /// `break`, from the innermost loop or the one with this label.
    Break(Option<Identifier>),
    /// `continue`, with the innermost loop or the one with this label.
    Continue(Option<Identifier>),
    /// A loop with a label.
    Labeled(Identifier, Box<Statement>),
    /// An `else if` chain of one or more tests, and its final `else`, which may be empty.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    /// A `switch` on an `int`. Each case ends with a jump.
    Switch(Expression, Vec<Case>),
    /// `while`
    While(Expression, Vec<Statement>),
    /// `try`, with one `catch`.
    Try(Vec<Statement>, Variable, Vec<Statement>),
}

/// A case of a `switch`.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its label; `None` for `default`.
    pub number: Option<usize>,
    /// A line of plain text about it, which may be empty.
    pub comment: String,
    /// Its statements.
    pub body: Vec<Statement>,
}

/// An expression.
#[derive(Clone, Debug)]
pub enum Expression {
    /// `null`
    Null,
    /// An `int` literal.
    Int(i32),
    /// A `long` literal.
    Long(i64),
    /// A `long` literal, in hexadecimal.
    Bits(u64),
    /// `true` or `false`.
    Boolean(bool),
    /// A `char` literal.
    Char(u16),
    /// A string literal of 8-bit characters.
    String(Vec<u8>),
    /// A variable or field that is in scope.
    Name(Identifier),
    /// A class, as the owner of a static member.
    Class(Type),
    /// A field of an object or class.
    Field(Box<Expression>, Identifier),
    /// A call of a method of an object or class, or of one that is in scope.
    Call(Option<Box<Expression>>, Identifier, Vec<Expression>),
    /// A new object.
    New(Type, Vec<Expression>),
    /// A new array of these elements.
    NewArray(Type, Vec<Expression>),
    /// A new array of this many elements.
    SizedArray(Type, Box<Expression>),
    /// An element of an array.
    Index(Box<Expression>, Box<Expression>),
    /// A lambda with no parameters.
    Lambda(Vec<Statement>),
    /// A test and two values.
    Conditional(Box<[Expression; 3]>),
    /// `instanceof`
    InstanceOf(Box<Expression>, Type),
    /// A prefix operation.
    Unary(Prefix, Box<Expression>),
    /// A cast.
    Cast(Type, Box<Expression>),
    /// An infix operation.
    Binary(Box<Expression>, Operator, Box<Expression>),
}

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `==`
    Equal,
    /// `<`
    Less,
    /// `+`
    Add,
    /// `!=`
    NotEqual,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRight,
    /// `>>>`
    ShiftRightUnsigned,
    /// `&`
    BitAnd,
    /// `^`
    BitXor,
    /// `|`
    BitOr,
    /// `&&`
    And,
    /// `||`
    Or,
}

/// A prefix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    /// `!`
    Not,
    /// `-`
    Minus,
    /// `~`
    Complement,
}

impl File {
    /// Where the file belongs, below the root of a source tree.
    pub fn path(&self) -> PathBuf {
        let directory: PathBuf = self.package.iter().map(Identifier::as_str).collect();
        directory.join(format!("{}.java", self.classes[0].name))
    }
}

impl Type {
    /// An array of this type.
    pub fn array(self) -> Self {
        Self::Array(Box::new(self))
    }

    /// A call of a static method.
    pub fn call(
        self,
        method: &'static str,
        arguments: impl IntoIterator<Item = Expression>,
    ) -> Expression {
        Expression::Class(self).call(method, arguments)
    }

    /// A static field.
    pub fn field(self, name: &'static str) -> Expression {
        Expression::Field(Box::new(Expression::Class(self)), Identifier::fixed(name))
    }
}

impl Variable {
    /// A variable whose name the generator chose.
    pub fn new(declared: Type, name: &'static str) -> Self {
        Self(declared, Identifier::fixed(name))
    }

    /// A use of the variable.
    pub fn get(&self) -> Expression {
        Expression::Name(self.1.clone())
    }
}

impl Expression {
    /// The `int` literal for a size or a position.
    ///
    /// # Panics
    /// If it is 2^31 or more.
    pub fn count(count: usize) -> Self {
        Self::Int(count.try_into().expect("memory ends before 2^31 of anything in a class"))
    }

    /// A string literal.
    pub fn string(text: impl AsRef<[u8]>) -> Self {
        Self::String(text.as_ref().to_vec())
    }

    /// A call of one of this object's methods.
    #[must_use]
    pub fn call(self, method: &'static str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let arguments = arguments.into_iter().collect();
        Self::Call(Some(Box::new(self)), Identifier::fixed(method), arguments)
    }

    /// This expression as the given type.
    #[must_use]
    pub fn cast(self, to: Type) -> Self {
        Self::Cast(to, Box::new(self))
    }

    /// A prefix operation on this expression.
    #[must_use]
    pub fn unary(self, operator: Prefix) -> Self {
        Self::Unary(operator, Box::new(self))
    }

    /// One of two values, chosen by this expression.
    #[must_use]
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::Conditional(Box::new([self, then, otherwise]))
    }

    /// An element of this array.
    #[must_use]
    pub fn index(self, index: Self) -> Self {
        Self::Index(Box::new(self), Box::new(index))
    }

    /// A field of this object.
    #[must_use]
    pub fn field(self, name: Identifier) -> Self {
        Self::Field(Box::new(self), name)
    }

    /// An infix operation with this expression on the left.
    #[must_use]
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }
}
