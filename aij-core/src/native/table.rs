//! The table of natives.

use super::{Effect, PerNative, arithmetic, arrays, bitwise, floats, messages, strings, symbols};
use crate::number::Rounding;
use crate::{EvalError, Heap, Kinds, Package, Ref, Symbol};

/// A row is `Variant HOME-PACKAGE "NAME" (formals) -> RESULT-KINDS, Effect = function;`.
macro_rules! natives {
    ($($variant:ident $package:ident $name:literal ($($formal:ident),*)
        -> $($kind:ident)|+, $effect:ident = $function:expr;)*) => {
        /// A function that is written in Rust.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Native {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Native {
            /// Every native.
            pub const ALL: &[Native] = &[$(Native::$variant),*];

            /// The function's name.
            pub fn symbol(self) -> Symbol {
                let (package, name) = match self { $(Self::$variant => (Package::$package, $name),)* };
                package.intern(name)
            }

            /// How many arguments it takes.
            #[inline]
            pub const fn arity(self) -> usize {
                match self { $(Self::$variant => [$(stringify!($formal)),*].len(),)* }
            }

            /// The kinds of value that it can return.
            pub fn result_kinds(self) -> Kinds {
                match self { $(Self::$variant => $(Kinds::$kind)|+,)* }
            }

            /// What it does besides.
            #[inline]
            pub const fn effect(self) -> Effect {
                match self { $(Self::$variant => Effect::$effect,)* }
            }

            /// Calls its function, which makes its result in `heap`.
            ///
            /// # Panics
            /// Unless there are [`arity`](Self::arity) arguments.
            #[inline(always)]
            pub fn call<'h>(
                self,
                heap: &'h Heap,
                arguments: &[Ref<'h>],
            ) -> Result<Ref<'h>, EvalError> {
                match (self, arguments) {
                    $((Self::$variant, &[$($formal),*]) => $function(heap, $($formal),*),)*
                    _ => unreachable!("callers check the number of arguments"),
                }
            }

            pub(crate) fn instantiate<P: PerNative>(self) -> P::Output {
                match self { $(Self::$variant => P::make::<{ Self::$variant as usize }>(),)* }
            }
        }

        const _: () = { $(assert!(Native::$variant.arity() <= Native::MAX_ARITY);)* };
    };
}

/// The function of a row whose value is `T` or `NIL`, and which needs no heap.
macro_rules! test {
    (|$($formal:ident),*| $truth:expr) => {
        |_, $($formal: Ref),*| Ok(Ref::boolean($truth))
    };
}

/// The function of a row that computes a df from dfs.
macro_rules! df {
    ($name:literal, |$($formal:ident),*| $result:expr) => {
        |heap, $($formal),*| floats::compute(heap, $name, [$($formal),*], |[$($formal),*]| $result)
    };
}

#[inline(always)]
fn is(kinds: Kinds, x: Ref) -> bool {
    kinds.contains(x.view().kind())
}

natives! {
    // The primitives.
    Acl2Numberp ACL2 "ACL2-NUMBERP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::NUMBER, x));
    BadAtomLessOrEqual ACL2 "BAD-ATOM<=" (x, y) -> NIL, None = test!(|_x, _y| false);
    Multiply ACL2 "BINARY-*" (x, y) -> NUMBER, None = arithmetic::multiply;
    Add ACL2 "BINARY-+" (x, y) -> NUMBER, None = arithmetic::add;
    Negate ACL2 "UNARY--" (x) -> NUMBER, None = arithmetic::negate;
    Reciprocal ACL2 "UNARY-/" (x) -> NUMBER, None = arithmetic::reciprocal;
    Less COMMON_LISP "<" (x, y) -> BOOLEAN, None = arithmetic::less;
    Car COMMON_LISP "CAR" (x) -> ANY, None = |_, x| Ok(Ref::car(x));
    Cdr COMMON_LISP "CDR" (x) -> ANY, None = |_, x| Ok(Ref::cdr(x));
    CharCode COMMON_LISP "CHAR-CODE" (x) -> INTEGER, None
        = |_, x| Ok(i32::from(strings::code(x)).into());
    Characterp COMMON_LISP "CHARACTERP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::CHARACTER, x));
    CodeChar COMMON_LISP "CODE-CHAR" (x) -> CHARACTER, None = strings::code_char;
    Complex COMMON_LISP "COMPLEX" (x, y) -> NUMBER, None = arithmetic::complex;
    ComplexRationalp ACL2 "COMPLEX-RATIONALP" (x) -> BOOLEAN, None
        = test!(|x| is(Kinds::COMPLEX, x));
    Coerce COMMON_LISP "COERCE" (x, y) -> STRING | LIST, None = strings::coerce;
    Cons COMMON_LISP "CONS" (x, y) -> CONS, None = Heap::cons;
    Consp COMMON_LISP "CONSP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::CONS, x));
    Denominator COMMON_LISP "DENOMINATOR" (x) -> INTEGER, None = arithmetic::denominator;
    Equal COMMON_LISP "EQUAL" (x, y) -> BOOLEAN, None = test!(|x, y| x == y);
    Imagpart COMMON_LISP "IMAGPART" (x) -> RATIONAL, None = arithmetic::imagpart;
    Integerp COMMON_LISP "INTEGERP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::INTEGER, x));
    InternInPackageOfSymbol ACL2 "INTERN-IN-PACKAGE-OF-SYMBOL" (x, y) -> SYMBOL, None
        = symbols::intern;
    Numerator COMMON_LISP "NUMERATOR" (x) -> INTEGER, None = arithmetic::numerator;
    PkgImports ACL2 "PKG-IMPORTS" (x) -> LIST, Fails = symbols::imports;
    PkgWitness ACL2 "PKG-WITNESS" (x) -> OTHER_SYMBOL, Fails = symbols::witness;
    Rationalp COMMON_LISP "RATIONALP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::RATIONAL, x));
    Realpart COMMON_LISP "REALPART" (x) -> RATIONAL, None = arithmetic::realpart;
    Stringp COMMON_LISP "STRINGP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::STRING, x));
    SymbolName COMMON_LISP "SYMBOL-NAME" (x) -> STRING, None = symbols::name;
    SymbolPackageName ACL2 "SYMBOL-PACKAGE-NAME" (x) -> STRING, None = symbols::package_name;
    Symbolp COMMON_LISP "SYMBOLP" (x) -> BOOLEAN, None = test!(|x| is(Kinds::SYMBOL, x));

    // Division and powers.
    Floor COMMON_LISP "FLOOR" (x, y) -> INTEGER, None
        = |heap, x, y| arithmetic::quotient(heap, x, y, Rounding::Floor);
    Ceiling COMMON_LISP "CEILING" (x, y) -> INTEGER, None
        = |heap, x, y| arithmetic::quotient(heap, x, y, Rounding::Ceiling);
    Truncate COMMON_LISP "TRUNCATE" (x, y) -> INTEGER, None
        = |heap, x, y| arithmetic::quotient(heap, x, y, Rounding::Truncate);
    Round COMMON_LISP "ROUND" (x, y) -> INTEGER, None
        = |heap, x, y| arithmetic::quotient(heap, x, y, Rounding::Nearest);
    Mod COMMON_LISP "MOD" (x, y) -> NUMBER, None = arithmetic::modulo;
    Rem COMMON_LISP "REM" (x, y) -> NUMBER, None = arithmetic::remainder;
    NonnegativeIntegerQuotient ACL2 "NONNEGATIVE-INTEGER-QUOTIENT" (x, y) -> INTEGER, None
        = arithmetic::nonnegative_quotient;
    Expt COMMON_LISP "EXPT" (base, exponent) -> NUMBER, None = arithmetic::expt;
    ModExpt ACL2 "MOD-EXPT" (base, exponent, modulus) -> NUMBER, None = arithmetic::mod_expt;
    Evenp COMMON_LISP "EVENP" (x) -> BOOLEAN, None = test!(|x| arithmetic::is_even(x));
    Oddp COMMON_LISP "ODDP" (x) -> BOOLEAN, None = test!(|x| !arithmetic::is_even(x));

    // What the compiler makes of `(- x y)`, `(mod (+ x y) modulus)` and their like. No function has
    // a keyword for its name.
    Subtract KEYWORD "SUBTRACT" (x, y) -> NUMBER, None = arithmetic::subtract;
    Divide KEYWORD "DIVIDE" (x, y) -> NUMBER, None = arithmetic::divide;
    MultiplyFloor KEYWORD "MULTIPLY-FLOOR" (x, y, divisor) -> INTEGER, None
        = |heap, x, y, divisor| arithmetic::product_quotient(heap, [x, y], divisor, Rounding::Floor);
    MultiplyTruncate KEYWORD "MULTIPLY-TRUNCATE" (x, y, divisor) -> INTEGER, None
        = |heap, x, y, divisor| arithmetic::product_quotient(heap, [x, y], divisor, Rounding::Truncate);
    AddMod KEYWORD "ADD-MOD" (x, y, modulus) -> NUMBER, None = arithmetic::add_mod;
    SubtractMod KEYWORD "SUBTRACT-MOD" (x, y, modulus) -> NUMBER, None = arithmetic::subtract_mod;
    MultiplyMod KEYWORD "MULTIPLY-MOD" (x, y, modulus) -> NUMBER, None = arithmetic::multiply_mod;

    // Bits.
    Ash COMMON_LISP "ASH" (x, count) -> INTEGER, None = bitwise::ash;
    Lognot COMMON_LISP "LOGNOT" (x) -> INTEGER, None = bitwise::not;
    Logand ACL2 "BINARY-LOGAND" (x, y) -> INTEGER, None = bitwise::and;
    Logior ACL2 "BINARY-LOGIOR" (x, y) -> INTEGER, None = bitwise::or;
    Logxor ACL2 "BINARY-LOGXOR" (x, y) -> INTEGER, None = bitwise::xor;
    Logeqv ACL2 "BINARY-LOGEQV" (x, y) -> INTEGER, None = bitwise::eqv;
    Lognand COMMON_LISP "LOGNAND" (x, y) -> INTEGER, None = bitwise::nand;
    Lognor COMMON_LISP "LOGNOR" (x, y) -> INTEGER, None = bitwise::nor;
    Logandc1 COMMON_LISP "LOGANDC1" (x, y) -> INTEGER, None = bitwise::andc1;
    Logandc2 COMMON_LISP "LOGANDC2" (x, y) -> INTEGER, None = bitwise::andc2;
    Logorc1 COMMON_LISP "LOGORC1" (x, y) -> INTEGER, None = bitwise::orc1;
    Logorc2 COMMON_LISP "LOGORC2" (x, y) -> INTEGER, None = bitwise::orc2;
    Logtest COMMON_LISP "LOGTEST" (x, y) -> BOOLEAN, None
        = test!(|x, y| bitwise::have_common_bit(x, y));
    Logbitp COMMON_LISP "LOGBITP" (index, x) -> BOOLEAN, None
        = test!(|index, x| bitwise::has_bit(index, x));
    Logcount COMMON_LISP "LOGCOUNT" (x) -> INTEGER, None = bitwise::count;
    IntegerLength COMMON_LISP "INTEGER-LENGTH" (x) -> INTEGER, None = bitwise::length;
    UnsignedByteP ACL2 "UNSIGNED-BYTE-P" (bits, x) -> BOOLEAN, None
        = test!(|bits, x| bitwise::is_unsigned_byte(bits, x));
    SignedByteP ACL2 "SIGNED-BYTE-P" (bits, x) -> BOOLEAN, None
        = test!(|bits, x| bitwise::is_signed_byte(bits, x));

    // Floating point.
    Dfp ACL2 "DFP" (x) -> BOOLEAN, Fails = floats::recognize;
    ToDf ACL2 "TO-DF" (x) -> RATIONAL, Fails = floats::convert;
    DfRationalize ACL2 "DF-RATIONALIZE" (x) -> RATIONAL, Fails = floats::rationalize;
    DfString ACL2 "DF-STRING" (x) -> STRING, Fails = floats::format;
    DfAdd ACL2 "BINARY-DF+" (x, y) -> RATIONAL, Fails = df!("BINARY-DF+", |x, y| x + y);
    DfMultiply ACL2 "BINARY-DF*" (x, y) -> RATIONAL, Fails = df!("BINARY-DF*", |x, y| x * y);
    DfDivide ACL2 "BINARY-DF/" (x, y) -> RATIONAL, Fails = df!("BINARY-DF/", |x, y| x / y);
    DfNegate ACL2 "UNARY-DF-" (x) -> RATIONAL, Fails = df!("UNARY-DF-", |x| -x);
    DfReciprocal ACL2 "UNARY-DF/" (x) -> RATIONAL, Fails = df!("UNARY-DF/", |x| x.recip());
    DfExpt ACL2 "DF-EXPT-FN" (x, y) -> RATIONAL, Fails = df!("DF-EXPT-FN", |x, y| floats::power(x, y));
    DfLog ACL2 "UNARY-DF-LOG" (x) -> RATIONAL, Fails = df!("UNARY-DF-LOG", |x| x.ln());
    DfLogBase ACL2 "BINARY-DF-LOG" (x, y) -> RATIONAL, Fails
        = df!("BINARY-DF-LOG", |x, y| x.ln() / y.ln());
    DfAbs ACL2 "DF-ABS-FN" (x) -> RATIONAL, Fails = df!("DF-ABS-FN", |x| x.abs());
    DfSqrt ACL2 "DF-SQRT-FN" (x) -> RATIONAL, Fails = df!("DF-SQRT-FN", |x| x.sqrt());
    DfExp ACL2 "DF-EXP-FN" (x) -> RATIONAL, Fails = df!("DF-EXP-FN", |x| x.exp());
    DfSin ACL2 "DF-SIN-FN" (x) -> RATIONAL, Fails = df!("DF-SIN-FN", |x| x.sin());
    DfCos ACL2 "DF-COS-FN" (x) -> RATIONAL, Fails = df!("DF-COS-FN", |x| x.cos());
    DfTan ACL2 "DF-TAN-FN" (x) -> RATIONAL, Fails = df!("DF-TAN-FN", |x| x.tan());
    DfAsin ACL2 "DF-ASIN-FN" (x) -> RATIONAL, Fails = df!("DF-ASIN-FN", |x| x.asin());
    DfAcos ACL2 "DF-ACOS-FN" (x) -> RATIONAL, Fails = df!("DF-ACOS-FN", |x| x.acos());
    DfAtan ACL2 "DF-ATAN-FN" (x) -> RATIONAL, Fails = df!("DF-ATAN-FN", |x| x.atan());
    DfSinh ACL2 "DF-SINH-FN" (x) -> RATIONAL, Fails = df!("DF-SINH-FN", |x| x.sinh());
    DfCosh ACL2 "DF-COSH-FN" (x) -> RATIONAL, Fails = df!("DF-COSH-FN", |x| x.cosh());
    DfTanh ACL2 "DF-TANH-FN" (x) -> RATIONAL, Fails = df!("DF-TANH-FN", |x| x.tanh());
    DfAsinh ACL2 "DF-ASINH-FN" (x) -> RATIONAL, Fails = df!("DF-ASINH-FN", |x| x.asinh());
    DfAcosh ACL2 "DF-ACOSH-FN" (x) -> RATIONAL, Fails = df!("DF-ACOSH-FN", |x| x.acosh());
    DfAtanh ACL2 "DF-ATANH-FN" (x) -> RATIONAL, Fails
        = df!("DF-ATANH-FN", |x| floats::inverse_tanh(x));

    // Characters, which the logic looks up in lists. As in ACL2 8.5, only ASCII letters have a case.
    StandardCharP COMMON_LISP "STANDARD-CHAR-P" (x) -> BOOLEAN, None
        = test!(|x| strings::is_standard(strings::code(x)));
    AlphaCharP COMMON_LISP "ALPHA-CHAR-P" (x) -> BOOLEAN, None
        = test!(|x| strings::code(x).is_ascii_alphabetic());
    UpperCaseP COMMON_LISP "UPPER-CASE-P" (x) -> BOOLEAN, None
        = test!(|x| strings::code(x).is_ascii_uppercase());
    LowerCaseP COMMON_LISP "LOWER-CASE-P" (x) -> BOOLEAN, None
        = test!(|x| strings::code(x).is_ascii_lowercase());
    CharUpcase COMMON_LISP "CHAR-UPCASE" (x) -> CHARACTER, None
        = |_, x| Ok(Ref::character(strings::code(x).to_ascii_uppercase()));
    CharDowncase COMMON_LISP "CHAR-DOWNCASE" (x) -> CHARACTER, None
        = |_, x| Ok(Ref::character(strings::code(x).to_ascii_lowercase()));

    // Strings and sequences.
    Len ACL2 "LEN" (x) -> INTEGER, None = |heap, x| Heap::integer(heap, Ref::iter(x).count());
    Length COMMON_LISP "LENGTH" (x) -> INTEGER, None
        = |heap, x| Heap::integer(heap, strings::length(x));
    Char COMMON_LISP "CHAR" (string, index) -> CHARACTER | NIL, None = strings::character;
    Subseq COMMON_LISP "SUBSEQ" (x, start, end) -> STRING | LIST, None = strings::subseq;
    StringAppend ACL2 "STRING-APPEND" (x, y) -> STRING, None = strings::append;
    StringAppendLst ACL2 "STRING-APPEND-LST" (x) -> STRING, None
        = |heap, x| strings::concatenate(heap, Ref::iter(x));
    StringUpcase COMMON_LISP "STRING-UPCASE" (x) -> STRING, None = strings::upcase;
    StringDowncase COMMON_LISP "STRING-DOWNCASE" (x) -> STRING, None = strings::downcase;
    StringEqual COMMON_LISP "STRING-EQUAL" (x, y) -> BOOLEAN, None
        = test!(|x, y| strings::equal_ignoring_case(x, y));
    StringLess COMMON_LISP "STRING<" (x, y) -> INTEGER | NIL, None = strings::less;
    StringGreater COMMON_LISP "STRING>" (x, y) -> INTEGER | NIL, None
        = |heap, x, y| strings::less(heap, y, x);
    StringLessOrEqual COMMON_LISP "STRING<=" (x, y) -> INTEGER | NIL, None = strings::less_or_equal;
    StringGreaterOrEqual COMMON_LISP "STRING>=" (x, y) -> INTEGER | NIL, None
        = |heap, x, y| strings::less_or_equal(heap, y, x);
    ExplodeNonnegativeInteger ACL2 "EXPLODE-NONNEGATIVE-INTEGER" (n, base, tail) -> ANY, None
        = strings::digits;

    // Order.
    SymbolLess ACL2 "SYMBOL<" (x, y) -> INTEGER | NIL, None = symbols::less;
    Alphorder ACL2 "ALPHORDER" (x, y) -> BOOLEAN, None = test!(|x, y| symbols::alphorder(x, y));
    Lexorder ACL2 "LEXORDER" (x, y) -> BOOLEAN, None = test!(|x, y| x <= y);

    // What front ends build on. `kind` is the code of an `Element`.
    MakeArray KEYWORD "MAKE-ARRAY" (kind, length, initial) -> ARRAY, Mutable = arrays::make;
    ArrayResize KEYWORD "ARRAY-RESIZE" (kind, array, length, initial) -> ARRAY, Mutable
        = arrays::resize;
    ArrayLength KEYWORD "ARRAY-LENGTH" (kind, array) -> INTEGER, Mutable = arrays::length;
    ArrayGet KEYWORD "ARRAY-GET" (kind, array, index) -> ANY, Mutable = arrays::get;
    ArraySet KEYWORD "ARRAY-SET" (kind, array, index, value) -> NIL, Mutable = arrays::set;
    Annotation KEYWORD "ANNOTATION" (tag, cons) -> ANY, Mutable = arrays::annotation;
    Annotate KEYWORD "ANNOTATE" (tag, cons, value) -> NIL, Mutable = arrays::annotate;
    Hash KEYWORD "HASH" (x) -> INTEGER, None = |heap, x| Heap::integer(heap, Heap::hash(heap, x));
    MapString KEYWORD "MAP-STRING" (table, x) -> STRING, None = strings::map_characters;
    Hons KEYWORD "HONS" (x, y) -> CONS, None = Heap::hons;
    CallHost KEYWORD "CALL-HOST" (function, arguments) -> ANY, AsksHost = Heap::cons;

    // Messages. The four printers differ only in how they wrap lines and when they keep quiet.
    HardError ACL2 "HARD-ERROR" (context, format, alist) -> NEVER, Fails = messages::hard_error;
    Comment ACL2 "FMT-TO-COMMENT-WINDOW" (format, alist, column, evisc, base) -> NIL, Prints
        = messages::comment;
    CommentUnbroken ACL2 "FMT-TO-COMMENT-WINDOW!" (format, alist, column, evisc, base)
        -> NIL, Prints = messages::comment;
    CommentAlways ACL2 "FMT-TO-COMMENT-WINDOW+" (format, alist, column, evisc, base) -> NIL, Prints
        = messages::comment;
    CommentAlwaysUnbroken ACL2 "FMT-TO-COMMENT-WINDOW!+" (format, alist, column, evisc, base)
        -> NIL, Prints = messages::comment;
}
