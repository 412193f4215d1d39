//! Reads operands as tagged values or as bare words, and tests their tags.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, SlowPath};
use crate::ir::{Range, Type};
use crate::jit::graph::{Operand, Source};
use crate::jit::helpers;
use crate::value::boxed::{self, BoxKind};
use crate::value::word::{self, Word};

impl Emitter<'_, '_> {
    pub(super) fn tagged(&mut self, operand: Operand) -> Value {
        match operand.source {
            Source::Constant(word) => self.constant(word),
            Source::Reg(reg) if self.is_unboxed(operand) => {
                self.tag_word(self.value(reg), operand.ty)
            }
            Source::Reg(reg) => self.value(reg),
        }
    }

    pub(super) fn all_tagged(&mut self, operands: &[Operand]) -> Vec<Value> {
        operands.iter().map(|&operand| self.tagged(operand)).collect()
    }

    pub(super) fn is_unboxed(&self, operand: Operand) -> bool {
        matches!(operand.source, Source::Reg(reg) if self.graph.registers[reg].unboxed)
    }

    /// The tagged form of a bare word that is an integer of type `ty`.
    pub(super) fn tag_word(&mut self, bits: Value, ty: Type) -> Value {
        let is_signed = ty.range().low < 0;
        self.with_slow_path(
            |this, slow| {
                if !ty.is_fixnum() {
                    let small =
                        if is_signed { Range::FIXNUM } else { Range::new(0, Range::FIXNUM.high) };
                    let fits = this.is_between(bits, small, 0);
                    let label = slow.label(this);
                    this.require(fits, label);
                }
                this.b.ins().ishl_imm_u(bits, 1)
            },
            |this| {
                let is_signed = this.constant(u64::from(is_signed));
                this.call_preserving(helpers::box_word as *const (), &[bits, is_signed], None);
                this.helper_result()
            },
        )
    }

    /// The low 64 bits of `(ifix operand)`, in two's complement.
    pub(super) fn low_bits(&mut self, operand: Operand) -> Value {
        match (operand.source, operand.ty.as_integer()) {
            (_, Some(n)) => self.constant(n as u64),
            (Source::Reg(reg), _) if self.is_unboxed(operand) => self.value(reg),
            _ => {
                let value = self.tagged(operand);
                self.low_bits_of(value, operand.ty)
            }
        }
    }

    pub(super) fn low_bits_of(&mut self, value: Value, ty: Type) -> Value {
        self.with_slow_path(
            |this, slow| {
                this.require_fixnums(&[(value, ty)], slow);
                this.untag(value)
            },
            |this| {
                this.with_slow_path(
                    |this, other| {
                        if !ty.is(crate::Kinds::INTEGER) {
                            let other = other.label(this);
                            this.require_box(
                                value,
                                IntCC::UnsignedLessThanOrEqual,
                                BoxKind::Bignum,
                                other,
                            );
                        }
                        this.summary(value)
                    },
                    |this| this.constant(0),
                )
            },
        )
    }

    pub(super) fn untag(&mut self, fixnum: Value) -> Value {
        self.b.ins().sshr_imm_u(fixnum, 1)
    }

    /// Takes the slow path unless all these are fixnums, with one test.
    pub(super) fn require_fixnums(&mut self, values: &[(Value, Type)], slow: &mut SlowPath) {
        let unknown = values.iter().filter(|(_, ty)| !ty.is_fixnum()).map(|&(value, _)| value);
        if let Some(all) = unknown.reduce(|x, y| self.b.ins().bor(x, y)) {
            let is_other = self.b.ins().band_imm_u(all, 1);
            slow.take_if(self, is_other);
        }
    }

    pub(super) fn has_tag(&mut self, value: Value, tag: Word) -> Value {
        let untagged = self.b.ins().iadd_imm_s(value, -(tag as i64));
        let low = self.b.ins().band_imm_u(untagged, word::TAG_MASK as i64);
        self.b.ins().icmp_imm_u(IntCC::Equal, low, 0)
    }

    /// Goes to `otherwise` unless `value` is a box whose kind compares so with `kind`.
    pub(super) fn require_box(
        &mut self,
        value: Value,
        comparison: IntCC,
        kind: BoxKind,
        otherwise: Block,
    ) {
        let matches = self.is_box_of(value, comparison, kind, otherwise);
        self.require(matches, otherwise);
    }

    /// Goes to `no` unless `value` is a box, and returns how its kind compares with `kind`.
    pub(super) fn is_box_of(
        &mut self,
        value: Value,
        comparison: IntCC,
        kind: BoxKind,
        no: Block,
    ) -> Value {
        let is_box = self.has_tag(value, word::BOX_TAG);
        self.require(is_box, no);
        let found = self.b.ins().uload8(I64, self.memory.heap, value, boxed::KIND_OFFSET);
        self.b.ins().icmp_imm_u(comparison, found, kind as i64)
    }

    /// A string's length, or a bignum's low bits.
    pub(super) fn summary(&mut self, value: Value) -> Value {
        self.b.ins().load(I64, self.memory.heap, value, boxed::SUMMARY_OFFSET)
    }

    /// Whether `bits`, an integer shifted left by `shift`, is in `range`, by one comparison. The
    /// range must be within what such a word can hold.
    pub(super) fn is_between(&mut self, bits: Value, range: Range, shift: u32) -> Value {
        let offset = self.b.ins().iadd_imm_s(bits, (-range.low << shift) as i64);
        let width = ((range.high - range.low) << shift) as i64;
        self.b.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, offset, width)
    }
}

/// What is known of a value once it is found to be a fixnum.
pub(super) fn as_fixnum(ty: Type) -> Type {
    ty.meet(Range::FIXNUM)
}
