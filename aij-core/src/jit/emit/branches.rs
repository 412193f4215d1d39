//! Branches on recognizers and comparisons.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use smallvec::SmallVec;

use super::operands::as_fixnum;
use super::{Emitter, SlowPath};
use crate::ir::{Op, Range, Type};
use crate::jit::graph::{Operand, Operation, may_be_pointer};
use crate::value::boxed::{self, BoxKind};
use crate::value::word;
use crate::{Kinds, Native};

impl Emitter<'_, '_> {
    /// May jump to `yes` or `no`, and returns the condition that decides the remaining cases.
    pub(super) fn condition(&mut self, test: &Operation, yes: Block, no: Block) -> Value {
        match (test.op, &test.operands[..]) {
            (op, &[x]) if let Some(wanted) = op.recognized() => self.recognize(x, wanted, yes, no),
            (Op::Native(native), &[x, y])
                if let Some(condition) = self.word_condition(native, x, y) =>
            {
                condition
            }
            (Op::Native(Native::Equal), &[x, y]) => self.equal(test, x, y, yes, no),
            _ => self.arithmetic_condition(test, yes, no),
        }
    }

    /// The test on tagged fixnums. The index of `logbitp` is not negative.
    pub(super) fn fixnum_condition(&mut self, op: Op, operands: &[Value]) -> Value {
        match (op, operands) {
            (Op::Native(Native::Less), &[x, y]) => self.b.ins().icmp(IntCC::SignedLessThan, x, y),
            (Op::Native(Native::Equal), &[x, y]) => self.b.ins().icmp(IntCC::Equal, x, y),
            (Op::Native(Native::Evenp), &[x]) => {
                let bit = self.b.ins().band_imm_u(x, 2);
                self.b.ins().icmp_imm_u(IntCC::Equal, bit, 0)
            }
            (Op::Native(Native::Logbitp), &[index, x]) => {
                let (index, last) = (self.untag(index), self.constant(62));
                let count = self.b.ins().umin(index, last);
                let shifted = self.b.ins().sshr(x, count);
                self.b.ins().band_imm_u(shifted, 2)
            }
            _ => unreachable!("{op:?} is not a test on fixnums"),
        }
    }

    /// The test on bare words, where that spares a box or a call.
    fn word_condition(&mut self, native: Native, x: Operand, y: Operand) -> Option<Value> {
        let both = x.ty.join(y.ty);
        if both.is_fixnum() {
            return None;
        }
        let comparison = match native {
            Native::Logbitp
                if x.ty.is_within(Range::new(0, 63)) && (y.ty.is_word() || self.is_unboxed(y)) =>
            {
                let (index, bits) = (self.low_bits(x), self.low_bits(y));
                let shifted = self.b.ins().ushr(bits, index);
                return Some(self.b.ins().band_imm_u(shifted, 1));
            }
            Native::Equal if both.is_word() => IntCC::Equal,
            Native::Less if both.is_within(Range::UNSIGNED_WORD) => IntCC::UnsignedLessThan,
            Native::Less if both.is_within(Range::SIGNED_WORD) => IntCC::SignedLessThan,
            _ => return None,
        };
        let (x, y) = (self.low_bits(x), self.low_bits(y));
        Some(self.b.ins().icmp(comparison, x, y))
    }

    fn arithmetic_condition(&mut self, test: &Operation, yes: Block, no: Block) -> Value {
        let values = self.all_tagged(&test.operands);
        if test.operands.iter().any(|operand| as_fixnum(operand.ty).is_never()) {
            return self.native_condition(test, &values);
        }
        let typed: SmallVec<_, 2> =
            values.iter().zip(&test.operands).map(|(&value, x)| (value, x.ty)).collect();
        let mut slow = SlowPath(None);
        self.require_fixnums(&typed, &mut slow);
        if test.op == Op::Native(Native::Logbitp) && typed[0].1.range().low < 0 {
            let is_negative = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, values[0], 0);
            slow.take_if(self, is_negative);
        }
        if let Some(label) = slow.0 {
            let fast = self.fresh();
            self.jump(fast, &[]);
            self.in_cold(label, |this| {
                let condition = this.native_condition(test, &values);
                this.b.ins().brif(condition, yes, &[], no, &[]);
            });
            self.b.switch_to_block(fast);
        }
        self.fixnum_condition(test.op, &values)
    }

    fn equal(&mut self, test: &Operation, x: Operand, y: Operand, yes: Block, no: Block) -> Value {
        let values = [self.tagged(x), self.tagged(y)];
        let is_same = self.b.ins().icmp(IntCC::Equal, values[0], values[1]);
        let common = x.ty.meet(y.ty);
        if !may_be_pointer(common) {
            return is_same;
        }
        self.leave_if(is_same, yes);
        // Only two conses or two boxes can be equal and yet not the same word.
        const POINTER_MASK: u64 = word::TAG_MASK & !(word::CONS_TAG ^ word::BOX_TAG);
        let untagged = self.b.ins().iadd_imm_s(values[0], -(word::CONS_TAG as i64));
        let not_pointer = self.b.ins().band_imm_u(untagged, POINTER_MASK as i64);
        let is_likely = !common.may_be(Kinds::INTEGER | Kinds::OTHER_SYMBOL);
        let pointer = if is_likely { self.fresh() } else { self.cold() };
        self.b.ins().brif(not_pointer, no, &[], pointer, &[]);
        let compare = |this: &mut Self| {
            let difference = this.b.ins().bxor(values[0], values[1]);
            let other_tag = this.b.ins().band_imm_u(difference, word::TAG_MASK as i64);
            this.leave_if(other_tag, no);
            if !common.is(Kinds::LIST) {
                let (conses, is_box) = (this.fresh(), this.b.ins().band_imm_u(values[0], 2));
                this.require(is_box, conses);
                let [x, y] = values
                    .map(|x| this.b.ins().load(I32, this.memory.heap, x, boxed::DIGEST_OFFSET));
                let is_alike = this.b.ins().icmp(IntCC::Equal, x, y);
                this.b.ins().brif(is_alike, conses, &[], no, &[]);
                this.b.switch_to_block(conses);
            }
            this.native_condition(test, &values)
        };
        if is_likely {
            self.b.switch_to_block(pointer);
            return compare(self);
        }
        self.in_cold(pointer, compare)
    }

    fn native_condition(&mut self, test: &Operation, values: &[Value]) -> Value {
        let result = self.call_native(test, values);
        self.b.ins().icmp_imm_u(IntCC::NotEqual, result, word::NIL as i64)
    }

    pub(super) fn recognize(&mut self, x: Operand, wanted: Type, yes: Block, no: Block) -> Value {
        if x.ty.is_word() && (self.is_unboxed(x) || !x.ty.is_fixnum()) {
            let bits = self.low_bits(x);
            return self.is_in(bits, x.ty.range(), wanted.range(), 0);
        }
        let value = self.tagged(x);
        let tag = match wanted.kinds() {
            Kinds::CONS => word::CONS_TAG,
            Kinds::SYMBOL => word::SYMBOL_TAG,
            Kinds::CHARACTER => word::CHARACTER_TAG,
            Kinds::STRING => return self.is_box_of(value, IntCC::Equal, BoxKind::String, no),
            Kinds::COMPLEX => return self.is_box_of(value, IntCC::Equal, BoxKind::Complex, no),
            _ => return self.recognize_number(value, x.ty, wanted, yes, no),
        };
        self.has_tag(value, tag)
    }

    fn recognize_number(
        &mut self,
        value: Value,
        ty: Type,
        wanted: Type,
        yes: Block,
        no: Block,
    ) -> Value {
        let Range { low, high } = wanted.range();
        let is_bit_field = wanted.is_fixnum() && (high - low + 1).count_ones() == 1;
        if is_bit_field {
            // One mask covers both the tag and the range.
            let bias = if wanted.range() == Range::FIXNUM { 0 } else { (-low << 1) as i64 };
            let offset = self.b.ins().iadd_imm_s(value, bias);
            let outside = self.b.ins().band_imm_s(offset, !((high - low) << 1) as i64);
            return self.b.ins().icmp_imm_u(IntCC::Equal, outside, 0);
        }
        let is_other = self.b.ins().band_imm_u(value, 1);
        if !may_be_pointer(ty.meet(wanted)) {
            if !ty.is_fixnum() {
                self.leave_if(is_other, no);
            }
        } else {
            let (other, fixnum) = (self.cold(), self.fresh());
            self.b.ins().brif(is_other, other, &[], fixnum, &[]);
            self.b.switch_to_block(other);
            let (is_box, boxed) = (self.has_tag(value, word::BOX_TAG), self.cold());
            self.b.ins().brif(is_box, boxed, &[], no, &[]);
            self.in_cold(boxed, |this| {
                let condition = this.recognize_boxed_number(value, wanted, no);
                this.b.ins().brif(condition, yes, &[], no, &[]);
            });
            self.b.switch_to_block(fixnum);
        }
        self.is_in(value, as_fixnum(ty).range(), wanted.range(), 1)
    }

    fn recognize_boxed_number(&mut self, value: Value, wanted: Type, no: Block) -> Value {
        let range = wanted.range();
        let last_kind = match wanted.kinds() {
            Kinds::NUMBER => BoxKind::Complex,
            Kinds::RATIONAL => BoxKind::Ratio,
            _ if range == Range::ALL => BoxKind::Bignum,
            _ => {
                // The box's kind says how to read its summary as the whole integer.
                let positive = Range::new(Range::FIXNUM.high + 1, Range::UNSIGNED_WORD.high);
                let negative = Range::new(Range::SIGNED_WORD.low, Range::FIXNUM.low - 1);
                self.require_box(value, IntCC::UnsignedLessThanOrEqual, BoxKind::NegativeWord, no);
                let is_positive = self.is_box_of(value, IntCC::Equal, BoxKind::Word, no);
                let bits = self.summary(value);
                let [above, below] =
                    [positive, negative].map(|known| self.is_in(bits, known, range, 0));
                return self.b.ins().select(is_positive, above, below);
            }
        };
        self.is_box_of(value, IntCC::UnsignedLessThanOrEqual, last_kind, no)
    }

    /// Whether `bits`, an integer of `known` shifted left by `shift`, is in `wanted`.
    fn is_in(&mut self, bits: Value, known: Range, wanted: Range, shift: u32) -> Value {
        let both = known.meet(wanted);
        if both.is_empty() || both == known {
            return self.b.ins().iconst(I8, i64::from(!both.is_empty()));
        }
        if both.high == known.high && shift == 1 {
            return self.b.ins().icmp_imm_s(
                IntCC::SignedGreaterThanOrEqual,
                bits,
                (both.low << 1) as i64,
            );
        }
        self.is_between(bits, both, shift)
    }
}
