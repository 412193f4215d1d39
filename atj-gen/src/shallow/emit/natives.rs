//! The runtime's method for each native, where the operands' types allow nothing shorter.
//!
//! A new native needs no change here: it runs in the native library until [`method`] has a row for
//! it. One that takes or makes a mutable array does need a row, since Java has its own arrays.

use aij_core::ir::Expr;
use aij_core::{Effect, Kinds, Native};

use super::values::Want;
use super::{Block, Emitter, Typed};
use crate::java::tree::{Expression, Type};
use crate::shallow::interface::lisp_world;
use crate::shallow::rep::Rep;
use crate::shallow::runtime::{ARRAY, CALL, LISP, MATH, NATIVES, TEXT};

impl<'c> Emitter<'_, 'c> {
    pub(super) fn native(
        &mut self,
        native: Native,
        operands: &'c [Expr],
        out: &mut Block,
    ) -> Typed {
        let wants: Vec<_> =
            operands.iter().enumerate().map(|(at, operand)| (operand, want(native, at))).collect();
        let mut operands = self.operands(&wants, out);
        let first = operands.first().map(|operand| operand.rep);
        // Each such test has its own profile in HotSpot, where a method's callers share one.
        if let Some(kinds) = class_tested(native).filter(|_| first == Some(Rep::VALUE)) {
            let tested = Box::new(operands.remove(0).code);
            let test = Expression::InstanceOf(tested, Rep::object(kinds).java());
            return Typed::new(test, Rep::Boolean);
        }
        let operands = operands.into_iter().map(|operand| operand.code);
        if native == Native::CallHost {
            return Typed::object(lisp_world(self.context.options).call("callBack", operands));
        }
        let Some((class, name, rep)) = method(native) else {
            let function = self.context.constants.native(native);
            return Typed::object(match native.effect() {
                Effect::Prints => CALL.call("print", [function].into_iter().chain(operands)),
                _ => function.call("call", operands),
            });
        };
        // Java chooses the overload for a rational, whose result has that class too.
        let is_rational = matches!(first, Some(Rep::Object(of)) if Kinds::RATIONAL.contains(of));
        let is_narrower = native == Native::Reciprocal && is_rational;
        let rep = if is_narrower { Rep::Object(Kinds::RATIONAL) } else { rep };
        Typed::new(class.call(name, operands), rep)
    }
}

fn want(native: Native, position: usize) -> Want {
    use Native::*;
    match native {
        StandardCharP | AlphaCharP | UpperCaseP | LowerCaseP | CharUpcase | CharDowncase => {
            Want::As(Rep::Char)
        }
        MakeArray | ArrayResize | ArrayLength if position == 0 => Want::WORD,
        _ => Want::VALUE,
    }
}

fn class_tested(native: Native) -> Option<Kinds> {
    Some(match native {
        Native::Consp => Kinds::CONS,
        Native::Symbolp => Kinds::SYMBOL,
        Native::Stringp => Kinds::STRING,
        Native::Characterp => Kinds::CHARACTER,
        Native::Integerp => Kinds::INTEGER,
        _ => return None,
    })
}

/// The class, the name and the result. A native that has none runs in the native library.
fn method(native: Native) -> Option<(Type, &'static str, Rep)> {
    use Native::*;
    let of_aij = |name| (NATIVES, name, Rep::object(native.result_kinds()));
    Some(match native {
        Car => (LISP, "car", Rep::VALUE),
        Cdr => (LISP, "cdr", Rep::VALUE),
        Cons => (LISP, "cons", Rep::VALUE),
        Char => (LISP, "charAt", Rep::VALUE),
        Len => (LISP, "len", Rep::Long),
        Length => (LISP, "length", Rep::Long),
        Consp => (LISP, "consp", Rep::Boolean),
        Symbolp => (LISP, "symbolp", Rep::Boolean),
        Stringp => (LISP, "stringp", Rep::Boolean),
        Characterp => (LISP, "characterp", Rep::Boolean),
        Lexorder => (LISP, "lexorder", Rep::Boolean),
        Alphorder => (LISP, "alphorder", Rep::Boolean),

        Integerp => (MATH, "integerp", Rep::Boolean),
        Rationalp => (MATH, "rationalp", Rep::Boolean),
        Acl2Numberp => (MATH, "numberp", Rep::Boolean),
        Evenp => (MATH, "evenp", Rep::Boolean),
        Logbitp => (MATH, "logbitp", Rep::Boolean),
        UnsignedByteP => (MATH, "isUnsignedByte", Rep::Boolean),
        SignedByteP => (MATH, "isSignedByte", Rep::Boolean),
        Ceiling => (MATH, "ceiling", Rep::VALUE),
        Round => (MATH, "round", Rep::VALUE),
        Truncate => (MATH, "truncate", Rep::VALUE),
        Rem => (MATH, "rem", Rep::VALUE),
        Expt => (MATH, "expt", Rep::VALUE),
        ModExpt => (MATH, "modExpt", Rep::VALUE),
        IntegerLength => (MATH, "integerLength", Rep::Long),
        Logcount => (MATH, "logcount", Rep::Long),

        StandardCharP => (TEXT, "isStandard", Rep::Boolean),
        AlphaCharP => (TEXT, "isAlpha", Rep::Boolean),
        UpperCaseP => (TEXT, "isUpperCase", Rep::Boolean),
        LowerCaseP => (TEXT, "isLowerCase", Rep::Boolean),
        CharUpcase => (TEXT, "upcase", Rep::Char),
        CharDowncase => (TEXT, "downcase", Rep::Char),
        StringUpcase => (TEXT, "stringUpcase", Rep::VALUE),
        StringDowncase => (TEXT, "stringDowncase", Rep::VALUE),
        MapString => (TEXT, "mapString", Rep::VALUE),
        StringEqual => (TEXT, "stringEqual", Rep::Boolean),
        StringLess => (TEXT, "stringLess", Rep::VALUE),
        StringGreater => (TEXT, "stringGreater", Rep::VALUE),
        StringLessOrEqual => (TEXT, "stringLessOrEqual", Rep::VALUE),
        StringGreaterOrEqual => (TEXT, "stringGreaterOrEqual", Rep::VALUE),
        SymbolLess => (TEXT, "symbolLess", Rep::VALUE),
        StringAppendLst => (TEXT, "appendAll", Rep::VALUE),
        Subseq => (TEXT, "subseq", Rep::VALUE),
        ExplodeNonnegativeInteger => (TEXT, "digits", Rep::VALUE),
        PkgWitness => (TEXT, "witness", Rep::VALUE),

        MakeArray => (ARRAY, "make", Rep::VALUE),
        ArrayResize => (ARRAY, "resize", Rep::VALUE),
        ArrayLength => (ARRAY, "length", Rep::Long),
        Annotation => (ARRAY, "annotation", Rep::VALUE),
        Annotate => (ARRAY, "annotate", Rep::VALUE),
        Hash => (ARRAY, "hash", Rep::Long),

        ComplexRationalp => (NATIVES, "execComplexRationalpBoolean", Rep::Boolean),
        Coerce => (NATIVES, "execCoerce", Rep::VALUE),
        Reciprocal => of_aij("execUnarySlash"),
        CodeChar => of_aij("execCodeChar"),
        Complex => of_aij("execComplex"),
        Realpart => of_aij("execRealPart"),
        Imagpart => of_aij("execImagPart"),
        Numerator => of_aij("execNumerator"),
        Denominator => of_aij("execDenominator"),
        NonnegativeIntegerQuotient => of_aij("execNonnegativeIntegerQuotient"),
        InternInPackageOfSymbol => of_aij("execInternInPackageOfSymbol"),
        SymbolName => of_aij("execSymbolName"),
        SymbolPackageName => of_aij("execSymbolPackageName"),
        StringAppend => of_aij("execStringAppend"),
        _ => return None,
    })
}
