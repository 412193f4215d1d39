//! Operations: Java's operators where the types allow, else the runtime's methods.

use aij_core::ir::{Expr, Field, Op, Range, Type, WordOp};
use aij_core::{Kinds, Native, View};

use super::values::{Want, negate};
use super::{Block, Emitter, Typed};
use crate::java::tree::{self, Expression, Operator, Prefix};
use crate::shallow::rep::Rep;
use crate::shallow::runtime::{ARRAYS, LISP, MATH};

const JAVA_MATH: tree::Type = tree::Type::BuiltIn("Math");
/// The ranges of `LispMath.isSmall` and `isSmallNatural`, which functions often test on entry.
const SMALL: Range = Range { low: -(1 << 60), high: (1 << 60) - 1 };
const SMALL_NATURAL: Range = Range { low: 0, ..SMALL };

/// Which of its two operands a method of `LispMath` can also take as `long`s.
type Overloads = &'static [[bool; 2]];
const RIGHT: Overloads = &[[false, true]];
const RIGHT_OR_BOTH: Overloads = &[[true, true], [false, true]];

impl<'c> Emitter<'_, 'c> {
    /// `op` on `operands`, whose result has the type `result`.
    pub(super) fn operation(
        &mut self,
        op: Op,
        operands: &'c [Expr],
        result: Type,
        out: &mut Block,
    ) -> Typed {
        let types: Vec<Type> = operands.iter().map(|operand| self.type_of(operand)).collect();
        let mut lisp = |method| Typed::object(LISP.call(method, self.boxed(operands, out)));
        match op {
            Op::OpenCons(Field::Car) => lisp("openCar"),
            Op::OpenCons(Field::Cdr) => lisp("openCdr"),
            Op::Filled => lisp("filled"),
            // An open cons has one hole, so it stands for that.
            Op::Hole(_) => self.value(&operands[0], out),
            Op::Fill => unreachable!("that is a statement"),
            Op::Within(range) => Typed::new(self.within(&operands[0], range, out), Rep::Boolean),
            Op::Wrapping(word_op) => self.on_words(word_op, operands, Rep::Unsigned, out),
            Op::Native(_)
                if Rep::of(result).is_word()
                    && let Some(word_op) = op.on_words(&types) =>
            {
                self.on_words(word_op, operands, Rep::of(result), out)
            }
            Op::Native(native) => match self.unboxed(native, operands, &types, result, out) {
                Some(value) => value,
                None => self.native(native, operands, out),
            },
        }
    }

    /// Arithmetic modulo 2^64.
    fn on_words(&mut self, op: WordOp, operands: &'c [Expr], rep: Rep, out: &mut Block) -> Typed {
        let [x, y] = self.pair(operands, [Want::WORD; 2], out);
        let operator = match op {
            WordOp::Add => Operator::Add,
            WordOp::Subtract => Operator::Subtract,
            WordOp::Multiply => Operator::Multiply,
            WordOp::And => Operator::BitAnd,
            WordOp::Or => Operator::BitOr,
            WordOp::Xor => Operator::BitXor,
            WordOp::ShiftLeft => Operator::ShiftLeft,
        };
        let is_bitwise = matches!(op, WordOp::And | WordOp::Or | WordOp::Xor);
        let code = match (op, &x.code, &y.code) {
            (WordOp::Xor, _, Expression::Int(-1)) => x.widened().unary(Prefix::Complement),
            (WordOp::Subtract, Expression::Int(0), _) => y.widened().unary(Prefix::Minus),
            (WordOp::Add, _, &Expression::Int(n @ -0x7FFF_FFFF..0)) => {
                x.widened().binary(Operator::Subtract, Expression::Int(-n))
            }
            (_, _, &Expression::Int(n @ 10..)) if is_bitwise => {
                x.code.binary(operator, Expression::Bits(n as u64))
            }
            (_, _, &Expression::Long(n @ 0..)) if is_bitwise => {
                x.code.binary(operator, Expression::Bits(n as u64))
            }
            _ if y.rep == Rep::Int || op == WordOp::ShiftLeft => {
                x.widened().binary(operator, y.code)
            }
            _ => x.code.binary(operator, y.code),
        };
        Typed::new(code, rep)
    }

    /// The natives that have a shorter way for some types.
    fn unboxed(
        &mut self,
        native: Native,
        operands: &'c [Expr],
        types: &[Type],
        result: Type,
        out: &mut Block,
    ) -> Option<Typed> {
        use Native::*;
        let are_long = types.iter().all(|&ty| is_long(ty));
        let are_natural = types.iter().all(|ty| ty.range().low >= 0);
        let truth = |code| Typed::new(code, Rep::Boolean);
        let mut word = |this: &mut Self| this.get(&operands[0], Rep::Long, out);
        Some(match native {
            Less => truth(self.less(operands, true, out)),
            Equal => truth(self.equal(operands, types, out)),
            Evenp if types[0].is(Kinds::INTEGER) => {
                let low_bit = word(self).code.binary(Operator::BitAnd, Expression::Int(1));
                truth(low_bit.binary(Operator::Equal, Expression::Int(0)))
            }
            CodeChar if types[0].is_within(Range::new(0, 255)) => {
                Typed::new(word(self).code.cast(Rep::Char.java()), Rep::Char)
            }
            CodeChar if are_long => Typed::new(LISP.call("codeChar", [word(self).code]), Rep::Char),
            CharCode => Typed::new(
                self.get(&operands[0], Rep::Char, out).code.cast(Rep::Int.java()),
                Rep::Int,
            ),
            Floor | Mod | Truncate | Rem | NonnegativeIntegerQuotient
                if are_long
                    && is_long(result)
                    && !types[1].range().has(0)
                    && (are_natural || native != NonnegativeIntegerQuotient) =>
            {
                let [x, y] = self.pair(operands, [Want::WORD; 2], out);
                let code = match native {
                    Floor if !are_natural => JAVA_MATH.call("floorDiv", [x.code, y.widened()]),
                    Mod if !are_natural => JAVA_MATH.call("floorMod", [x.code, y.widened()]),
                    Mod | Rem => x.widened().binary(Operator::Remainder, y.code),
                    _ => x.widened().binary(Operator::Divide, y.code),
                };
                Typed::new(code, Rep::Long)
            }
            Floor | Mod if are_long && (native == Mod || is_long(result)) => {
                let method = if native == Mod { "modOfLongs" } else { "floorOfLongs" };
                let operands = self.pair(operands, [Want::WORD; 2], out);
                Typed::new(MATH.call(method, operands.map(|operand| operand.code)), Rep::Long)
            }
            Ash if types[0].is_word() && types[1].is_within(Range::new(-63, 0)) => {
                let [x, count] = self.pair(operands, [Want::WORD; 2], out);
                let count = match count.code {
                    Expression::Int(n) => Expression::Int(-n),
                    Expression::Unary(Prefix::Minus, count) => *count,
                    count => count.unary(Prefix::Minus),
                };
                let (operator, rep) = match is_long(types[0]) {
                    true => (Operator::ShiftRight, Rep::Long),
                    false => (Operator::ShiftRightUnsigned, Rep::Unsigned),
                };
                Typed::new(x.widened().binary(operator, count), rep)
            }
            Logbitp if are_long || types[0].is_within(Range::new(0, 63)) => truth(MATH.call(
                "logbitp",
                self.pair(operands, [Want::WORD; 2], out).map(|operand| operand.code),
            )),
            Char if is_long(types[1]) => {
                let operands = self.pair(operands, [Want::VALUE, Want::WORD], out);
                Typed::object(LISP.call("charAt", operands.map(|operand| operand.code)))
            }
            _ => {
                let (method, overloads): (_, Overloads) = match native {
                    Add => ("add", RIGHT_OR_BOTH),
                    Multiply => ("multiply", RIGHT_OR_BOTH),
                    Ash => ("ash", RIGHT_OR_BOTH),
                    Subtract => ("subtract", &[[true, true], [true, false]]),
                    Floor => ("floor", RIGHT),
                    Mod => ("mod", RIGHT),
                    Logand => ("logand", RIGHT),
                    Logior => ("logior", RIGHT),
                    Logxor => ("logxor", RIGHT),
                    _ => return None,
                };
                let commutes = matches!(native, Add | Multiply | Logand | Logior | Logxor);
                Typed::object(self.overloaded(method, overloads, commutes, operands, out))
            }
        })
    }

    /// A call of the overload that boxes least.
    fn overloaded(
        &mut self,
        method: &'static str,
        overloads: Overloads,
        commutes: bool,
        operands: &'c [Expr],
        out: &mut Block,
    ) -> Expression {
        let mut operands = [&operands[0], &operands[1]];
        let mut are_long = operands.map(|operand| is_long(self.type_of(operand)));
        let may_swap = || !operands.iter().all(|operand| self.has_effect(operand));
        if commutes && are_long == [true, false] && may_swap() {
            operands.reverse();
            are_long.reverse();
        }
        let fits = |overload: &&[bool; 2]| (0..2).all(|at| are_long[at] || !overload[at]);
        let chosen = overloads.iter().find(fits).unwrap_or(&[false; 2]);
        let wants =
            [0, 1].map(|at| (operands[at], if chosen[at] { Want::WORD } else { Want::VALUE }));
        MATH.call(method, self.operands(&wants, out).into_iter().map(|operand| operand.code))
    }

    /// A `boolean` that is `outcome` when the first operand is less than the second.
    pub(super) fn less(
        &mut self,
        operands: &'c [Expr],
        outcome: bool,
        out: &mut Block,
    ) -> Expression {
        let both = self.type_of(&operands[0]).join(self.type_of(&operands[1]));
        if !both.is_word() {
            let overloads = &[[false, true], [true, false]];
            let less = self.overloaded("less", overloads, false, operands, out);
            return if outcome { less } else { negate(less) };
        }
        let [mut x, mut y] = self.pair(operands, [Want::WORD; 2], out).map(|operand| operand.code);
        if !is_long(both) {
            (x, y) =
                (tree::Type::BuiltIn("Long").call("compareUnsigned", [x, y]), Expression::Int(0));
        }
        match (operands[0].as_constant().is_some() && is_long(both), outcome) {
            (false, true) => x.binary(Operator::Less, y),
            (false, false) => x.binary(Operator::GreaterOrEqual, y),
            (true, true) => y.binary(Operator::Greater, x),
            (true, false) => y.binary(Operator::LessOrEqual, x),
        }
    }

    fn equal(&mut self, operands: &'c [Expr], types: &[Type], out: &mut Block) -> Expression {
        let (first, both) = (self.natural(&operands[0]), types[0].join(types[1]));
        let constant = operands[1].as_constant();
        let is_alike =
            first == self.natural(&operands[1]) || constant.is_some_and(|value| first.holds(value));
        let common = match first {
            Rep::Primitive(of) | Rep::Array(of) if is_alike && !of.is_floating() => first,
            // Whatever is not a character has the code 0.
            _ if matches!(constant.map(|value| value.view()), Some(View::Character(1..))) => {
                Rep::Char
            }
            _ => Rep::of(both),
        };
        let has_long = is_long(types[1]) || is_long(types[0]) && !self.has_effect(&operands[0]);
        if common == Rep::VALUE && has_long {
            return self.overloaded("equal", RIGHT, true, operands, out);
        }
        let [x, y] = self.pair(operands, [Want::As(common); 2], out);
        let is_unique = types.iter().any(|ty| ty.is(Kinds::SYMBOL | Kinds::CHARACTER));
        match (x.rep, y.rep) {
            (Rep::Array(_), _) => ARRAYS.call("equals", [x.code, y.code]),
            (Rep::Object(these), Rep::Object(those)) if !is_unique || !these.intersects(those) => {
                LISP.call("equal", [x.code, y.code])
            }
            _ => x.code.binary(Operator::Equal, y.code),
        }
    }

    fn within(&mut self, operand: &'c Expr, range: Range, out: &mut Block) -> Expression {
        let ty = self.type_of(operand);
        // As a `long`, an unsigned word that is too large for the range is negative.
        let (rep, range) = match Rep::of(ty) {
            Rep::Long if !range.meet(Range::SIGNED_WORD).is_empty() => {
                (Rep::Long, range.meet(Range::SIGNED_WORD))
            }
            Rep::Unsigned
                if let naturals = range.meet(Range::UNSIGNED_WORD)
                    && !naturals.is_empty()
                    && is_long(naturals.into()) =>
            {
                (Rep::Long, naturals)
            }
            _ => (Rep::VALUE, range),
        };
        let x = self.get(operand, rep, out).code;
        let [low, high] =
            [range.low, range.high].map(|bound| self.constant(&bound.into(), Rep::Long).code);
        match range {
            _ if is_long(ty) && ty.range().high <= range.high && rep == Rep::Long => {
                x.binary(Operator::GreaterOrEqual, low)
            }
            SMALL_NATURAL => MATH.call("isSmallNatural", [x]),
            SMALL => MATH.call("isSmall", [x]),
            Range { low, high }
                if low == !high && (high + 1).count_ones() == 1 && high < 1 << 63 =>
            {
                MATH.call("hasBits", [x, Expression::Int(high.count_ones() as i32)])
            }
            _ if is_long(range.into()) => MATH.call("isWithin", [x, low, high]),
            _ => MATH.call("isWithinUnsigned", [x, low, high]),
        }
    }

    fn pair(&mut self, operands: &'c [Expr], wants: [Want; 2], out: &mut Block) -> [Typed; 2] {
        let found = self.operands(&[(&operands[0], wants[0]), (&operands[1], wants[1])], out);
        <[Typed; 2]>::try_from(found).ok().expect("each operand gives one")
    }
}

fn is_long(ty: Type) -> bool {
    ty.is_within(Range::SIGNED_WORD)
}
