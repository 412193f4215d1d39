//! The types that a user declares for functions, as ATJ's macros record them.

use aij_core::Symbol;
use hashbrown::HashMap;

use super::models::Model;

/// What shallow Java is told besides the definitions. With guards ignored, none of it applies.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    /// Each function's main type, and then its other types, each of which adds an overload.
    pub types: HashMap<Symbol, Vec<Signature>>,
    /// The functions that are the community books' own models of Java's primitive values and
    /// arrays. They become Java's operators; a book's function of such a name does not.
    pub java_models: Vec<Symbol>,
    /// Whether the code must run without the runtime: ATJ's `:no-aij-types`.
    pub no_aij_types: bool,
}

/// One type of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The type of each formal.
    pub inputs: Vec<DeclaredType>,
    /// Each of its values.
    pub outputs: Vec<Output>,
}

/// One of a function's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// Its type.
    pub ty: DeclaredType,
    /// For `(formal :jint[])`, the position of the formal whose array this is, updated in place.
    pub updates: Option<usize>,
}

/// One of ATJ's type keywords.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclaredType {
    /// `:avalue`
    Value,
    /// `:acons`
    Cons,
    /// `:asymbol`
    Symbol,
    /// `:ainteger`
    Integer,
    /// `:arational`
    Rational,
    /// `:anumber`
    Number,
    /// `:aboolean`
    Boolean,
    /// `:acharacter`
    Character,
    /// `:astring`
    String,
    /// `:jint` and its like.
    Primitive(Primitive),
    /// `:jint[]` and its like.
    Array(Primitive),
}

/// A primitive type of Java.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Primitive {
    Boolean,
    Char,
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
}

/// The types that ATJ gives to built-in functions: `name inputs... output`, the main type first.
const BUILT_IN: &str = "\
    ACL2-NUMBERP v b, BINARY-* n n n, BINARY-* q q q, BINARY-* i i i, BINARY-+ n n n, \
    BINARY-+ q q q, BINARY-+ i i i, UNARY-- n n, UNARY-- q q, UNARY-- i i, UNARY-/ n n, \
    UNARY-/ q q, < q q b, CHAR-CODE c i, CHARACTERP v b, CODE-CHAR i c, COMPLEX q q n, \
    COMPLEX-RATIONALP v b, COERCE v y v, CONS v v p, CONSP v b, DENOMINATOR q i, EQUAL v v b, \
    IMAGPART n q, INTEGERP v b, INTERN-IN-PACKAGE-OF-SYMBOL s y y, NUMERATOR q i, PKG-IMPORTS s v, \
    PKG-WITNESS s y, RATIONALP v b, REALPART n q, STRINGP v b, SYMBOL-NAME y s, \
    SYMBOL-PACKAGE-NAME y s, SYMBOLP v b, NONNEGATIVE-INTEGER-QUOTIENT i i i, STRING-APPEND s s s, \
    LEN v i, CHAR s i c, = n n b, ASH i i i, ATOM v b, BINARY-LOGAND i i i, BINARY-LOGIOR i i i, \
    ENDP v b, EQ v v b, EQL v v b, EVENP i b, EXPT n i n, FIRST-N-AC i v v v, FIX v n, \
    FLOOR q q i, IFIX v i, INTEGER-LENGTH i i, INTEGER-RANGE-P i i v b, LOGNOT i i, MAX q q q, \
    MAX i i i, MIN q q q, MIN i i i, MOD q q q, MOD i i i, MV-NTH i v v, NFIX v i, NOT v b, \
    NOT b b, NTH i v v, NULL v b, SIGNED-BYTE-P v v b, TAKE i v v, UNSIGNED-BYTE-P v v b, \
    UPDATE-NTH i v v v, ZIP i b, ZP i b";

impl Declarations {
    /// The types that built-in functions have before a book declares any.
    pub fn built_in() -> Self {
        let mut declarations = Self::default();
        for row in BUILT_IN.split(", ") {
            let (name, letters) = row.split_once(' ').expect("a row has a name and types");
            let mut inputs: Vec<_> = letters.split(' ').map(DeclaredType::from_letter).collect();
            let outputs = inputs.pop().map(|ty| Output { ty, updates: None }).into_iter().collect();
            let signatures = declarations.types.entry(Symbol::acl2(name)).or_default();
            signatures.push(Signature { inputs, outputs });
        }
        declarations
    }

    /// The model that `function` is.
    pub(super) fn get_model(&self, function: Symbol) -> Option<Model> {
        Model::named(function).filter(|_| self.java_models.contains(&function))
    }

    pub(super) fn main_type(&self, function: Symbol) -> Option<&Signature> {
        self.types.get(&function)?.first()
    }

    /// Whether `function` has a main type that code with no runtime can use.
    pub(super) fn is_plain_java(&self, function: Symbol) -> bool {
        let main = self.main_type(function);
        main.is_some_and(|main| main.all_types().all(DeclaredType::is_plain_java))
    }
}

impl Signature {
    /// The type of a function that has no declared one.
    pub fn untyped(inputs: usize, outputs: usize) -> Self {
        let output = Output { ty: DeclaredType::Value, updates: None };
        Self { inputs: vec![DeclaredType::Value; inputs], outputs: vec![output; outputs] }
    }

    pub(super) fn all_types(&self) -> impl Iterator<Item = DeclaredType> {
        self.inputs.iter().copied().chain(self.outputs.iter().map(|output| output.ty))
    }
}

impl DeclaredType {
    /// The type that a keyword such as `:ainteger` or `:jint[]` names.
    pub fn from_keyword(keyword: Symbol) -> Option<Self> {
        let name = str::from_utf8(keyword.name()).ok().filter(|_| keyword.is_keyword())?;
        Some(match name {
            "AVALUE" => Self::Value,
            "ACONS" => Self::Cons,
            "ASYMBOL" => Self::Symbol,
            "AINTEGER" => Self::Integer,
            "ARATIONAL" => Self::Rational,
            "ANUMBER" => Self::Number,
            "ABOOLEAN" => Self::Boolean,
            "ACHARACTER" => Self::Character,
            "ASTRING" => Self::String,
            _ => match name.strip_prefix('J')? {
                name if let Some(element) = name.strip_suffix("[]") => {
                    Self::Array(Primitive::named(element)?)
                }
                name => Self::Primitive(Primitive::named(name)?),
            },
        })
    }

    fn from_letter(letter: &str) -> Self {
        match letter {
            "p" => Self::Cons,
            "y" => Self::Symbol,
            "i" => Self::Integer,
            "q" => Self::Rational,
            "n" => Self::Number,
            "b" => Self::Boolean,
            "c" => Self::Character,
            "s" => Self::String,
            _ => Self::Value,
        }
    }

    /// Whether code with no runtime can use it.
    pub(super) fn is_plain_java(self) -> bool {
        matches!(self, Self::Boolean | Self::Character | Self::Primitive(_) | Self::Array(_))
    }
}

impl Primitive {
    pub(super) const ALL: [Self; 8] = {
        use Primitive::*;
        [Boolean, Char, Byte, Short, Int, Long, Float, Double]
    };

    /// Its name in Java.
    pub(super) fn keyword(self) -> &'static str {
        ["boolean", "char", "byte", "short", "int", "long", "float", "double"][self as usize]
    }

    /// Its name in ACL2, and in `LispModel`.
    pub(super) fn name(self) -> &'static str {
        ["BOOLEAN", "CHAR", "BYTE", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE"][self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| primitive.name() == name)
    }

    /// ACL2 has no values of these types: their models are constrained.
    pub(super) fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}
