//! Arithmetic: on bare words where types allow, else on fixnums with a native as the slow path.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::SmallVec;

use super::operands::as_fixnum;
use super::{Emitter, SlowPath};
use crate::Native::{self, *};
use crate::ir::{Op, Range, Type, WordOp};
use crate::jit::graph::Operation;

/// A tagged fixnum, and what is known of it.
type Fixnum = (Value, Type);

impl Emitter<'_, '_> {
    /// The result as a bare word, if its type fits one and no tagged form would be as cheap.
    pub(super) fn on_words(&mut self, operation: &Operation, result: Type) -> Option<Value> {
        let &[x, y] = &operation.operands[..] else { return None };
        let all_fixnums = x.ty.join(y.ty).join(result).is_fixnum();
        if !result.is_word() || all_fixnums && matches!(operation.op, Op::Native(_)) {
            return None;
        }
        if let Some(op) = operation.op.on_words(&[x.ty, y.ty]) {
            let (x, y) = (self.low_bits(x), self.low_bits(y));
            return Some(self.word_op(op, x, y));
        }
        let is_unsigned = x.ty.is_within(Range::UNSIGNED_WORD);
        let can_divide = is_unsigned && y.ty.is_within(Range::new(1, Range::UNSIGNED_WORD.high));
        let shifts_right = x.ty.is_word() && y.ty.is_within(Range::new(-63, 0));
        let native = match operation.op {
            Op::Native(native @ (Floor | Truncate | Mod | Rem)) if can_divide => native,
            Op::Native(Ash) if shifts_right => Ash,
            _ => return None,
        };
        let known_count = y.ty.as_integer();
        let (x, y) = (self.low_bits(x), self.low_bits(y));
        Some(match native {
            Floor | Truncate => self.b.ins().udiv(x, y),
            Mod | Rem => self.b.ins().urem(x, y),
            _ => {
                let count = self.right_count(y, known_count);
                if is_unsigned { self.b.ins().ushr(x, count) } else { self.b.ins().sshr(x, count) }
            }
        })
    }

    fn word_op(&mut self, op: WordOp, x: Value, y: Value) -> Value {
        let ins = self.b.ins();
        match op {
            WordOp::Add => ins.iadd(x, y),
            WordOp::Subtract => ins.isub(x, y),
            WordOp::Multiply => ins.imul(x, y),
            WordOp::And => ins.band(x, y),
            WordOp::Or => ins.bor(x, y),
            WordOp::Xor => ins.bxor(x, y),
            WordOp::ShiftLeft => ins.ishl(x, y),
        }
    }

    /// The tagged result, if `operation` is arithmetic that can have fixnum operands.
    pub(super) fn on_fixnums(&mut self, operation: &Operation, result: Type) -> Option<Value> {
        let Op::Native(
            native @ (Add | Subtract | Multiply | Floor | Truncate | Mod | Rem | AddMod
            | SubtractMod | MultiplyMod | MultiplyFloor | MultiplyTruncate | Divide
            | Logand | Logior | Logxor | Ash | IntegerLength | Logcount),
        ) = operation.op
        else {
            return None;
        };
        let types = operation.operands.iter().map(|operand| operand.ty);
        if types.clone().any(|ty| as_fixnum(ty).is_never()) {
            return None;
        }
        let values = self.all_tagged(&operation.operands);
        let typed: SmallVec<Fixnum, 3> = values.iter().copied().zip(types).collect();
        Some(self.with_slow_path(
            |this, slow| {
                this.require_fixnums(&typed, slow);
                let fixnums: SmallVec<Fixnum, 3> =
                    typed.iter().map(|&(x, ty)| (x, as_fixnum(ty))).collect();
                this.fixnum_op(native, &fixnums, result, slow).0
            },
            |this| this.call_native(operation, &values),
        ))
    }

    fn fixnum_op(
        &mut self,
        native: Native,
        operands: &[Fixnum],
        known: Type,
        slow: &mut SlowPath,
    ) -> Fixnum {
        let types: SmallVec<Type, 3> = operands.iter().map(|&(_, ty)| ty).collect();
        let result = Op::from(native).result_on(&types).meet(known);
        let can_overflow = !result.is_fixnum();
        let mut checked = |this: &mut Self, (value, overflowed)| {
            slow.take_if(this, overflowed);
            value
        };
        let value = match (native, operands) {
            // A comparison fuses with its branch, which Cranelift's overflow flag does not.
            (Add, &[(x, _), (y, ty)]) if can_overflow && let Some(step) = ty.as_integer() => {
                let sum = self.b.ins().iadd(x, y);
                let wrong = if step < 0 { IntCC::SignedGreaterThan } else { IntCC::SignedLessThan };
                let overflowed = self.b.ins().icmp(wrong, sum, x);
                checked(self, (sum, overflowed))
            }
            (Add, &[(x, _), (y, _)]) if can_overflow => {
                let sum = self.b.ins().sadd_overflow(x, y);
                checked(self, sum)
            }
            (Subtract, &[(x, _), (y, _)]) if can_overflow => {
                let difference = self.b.ins().ssub_overflow(x, y);
                checked(self, difference)
            }
            (Multiply, &[(x, _), y]) => {
                let y = self.untag_known(y);
                if can_overflow {
                    let product = self.b.ins().smul_overflow(x, y);
                    checked(self, product)
                } else {
                    self.b.ins().imul(x, y)
                }
            }
            (Add | Subtract | Logand | Logior | Logxor, &[(x, _), (y, _)]) => {
                let op = Op::from(native).on_words(&types).expect("fixnums are integers");
                self.word_op(op, x, y)
            }
            (Floor | Truncate | Mod | Rem, &[x, y]) => self.divide(native, x, y, slow),
            (Divide, &[x, y]) => {
                let quotient = self.divide(Truncate, x, y, slow);
                let divisor = self.untag_known(y);
                let product = self.b.ins().imul(quotient, divisor);
                let is_ratio = self.b.ins().icmp(IntCC::NotEqual, product, x.0);
                slow.take_if(self, is_ratio);
                quotient
            }
            (_, &[x, y, third]) if let Some([first, second]) = native.steps() => {
                let inner = self.fixnum_op(first, &[x, y], Type::ANY, slow);
                self.divide(second, inner, third, slow)
            }
            (Ash, &[x, count]) => self.shift(x.0, count, can_overflow, slow),
            (IntegerLength | Logcount, &[(x, _)]) => {
                let (x, sign) = (self.untag(x), self.b.ins().sshr_imm_u(x, 63));
                let magnitude = self.b.ins().bxor(x, sign);
                let count = if native == Logcount {
                    self.b.ins().popcnt(magnitude)
                } else {
                    let (width, zeros) = (self.constant(64), self.b.ins().clz(magnitude));
                    self.b.ins().isub(width, zeros)
                };
                self.b.ins().ishl_imm_u(count, 1)
            }
            _ => unreachable!("`on_fixnums` lists the natives"),
        };
        (value, as_fixnum(result))
    }

    /// Only a positive divisor is handled here.
    fn divide(
        &mut self,
        native: Native,
        (x, x_type): Fixnum,
        (y, y_type): Fixnum,
        slow: &mut SlowPath,
    ) -> Value {
        if y_type.range().low <= 0 {
            let is_unusual = self.b.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, y, 0);
            slow.take_if(self, is_unusual);
        }
        let is_natural = x_type.range().low >= 0;
        let power_of_two = y_type.as_integer().filter(|&n| n > 0 && n.count_ones() == 1);
        match (native, power_of_two) {
            (Mod, Some(n)) => self.b.ins().band_imm_s(x, (n as i64 - 1) << 1),
            (Floor, Some(n)) => {
                let count = self.constant(n.trailing_zeros());
                self.shift_right(x, count)
            }
            // Both operands are doubled, so the remainder is too, and the quotient is not.
            (Mod | Rem, _) if is_natural => self.b.ins().urem(x, y),
            (Rem, _) => self.b.ins().srem(x, y),
            (Mod, _) => {
                let remainder = self.b.ins().srem(x, y);
                let sign = self.b.ins().sshr_imm_u(remainder, 63);
                let correction = self.b.ins().band(sign, y);
                self.b.ins().iadd(remainder, correction)
            }
            _ => {
                let quotient = if is_natural {
                    self.b.ins().udiv(x, y)
                } else if native == Truncate {
                    self.b.ins().sdiv(x, y)
                } else {
                    // For negative x, floor(x / y) is the complement of (complement of x) / y.
                    let sign = self.b.ins().sshr_imm_u(x, 63);
                    let magnitude = self.b.ins().bxor(x, sign);
                    let quotient = self.b.ins().udiv(magnitude, y);
                    self.b.ins().bxor(quotient, sign)
                };
                self.b.ins().ishl_imm_u(quotient, 1)
            }
        }
    }

    fn shift(
        &mut self,
        x: Value,
        (count, ty): Fixnum,
        can_overflow: bool,
        slow: &mut SlowPath,
    ) -> Value {
        let count = self.untag_known((count, ty));
        let right = |this: &mut Self| {
            let (count, most) = (this.right_count(count, ty.as_integer()), this.constant(63));
            let count = if ty.range().low < -63 { this.b.ins().umin(count, most) } else { count };
            this.shift_right(x, count)
        };
        if ty.range().high <= 0 {
            return right(self);
        }
        let mut left = |this: &mut Self| {
            if ty.range().high > 63 {
                let is_long = this.b.ins().icmp_imm_s(IntCC::SignedGreaterThan, count, 63);
                slow.take_if(this, is_long);
            }
            let shifted = this.b.ins().ishl(x, count);
            if can_overflow {
                let restored = this.b.ins().sshr(shifted, count);
                let overflowed = this.b.ins().icmp(IntCC::NotEqual, restored, x);
                slow.take_if(this, overflowed);
            }
            shifted
        };
        if ty.range().low >= 0 {
            return left(self);
        }
        let is_negative = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, count, 0);
        self.choose(is_negative, right, &mut left)
    }

    fn untag_known(&mut self, (fixnum, ty): Fixnum) -> Value {
        match ty.as_integer() {
            Some(known) => self.constant(known as u64),
            None => self.untag(fixnum),
        }
    }

    /// The negation of `count`. Cranelift would fold it too late to make it an immediate.
    fn right_count(&mut self, count: Value, known: Option<i128>) -> Value {
        match known {
            Some(known) => self.constant(known.unsigned_abs()),
            None => self.b.ins().ineg(count),
        }
    }

    fn shift_right(&mut self, x: Value, count: Value) -> Value {
        let shifted = self.b.ins().sshr(x, count);
        self.b.ins().band_imm_s(shifted, !1)
    }
}
