//! Reads and writes of arrays, and reads of annotations. The native is the slow path: it claims, opens cards and fails.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Emitter;
use crate::heap::Recent;
use crate::ir::{Op, Range};
use crate::jit::graph::{Operand, Operation, Register, may_be_pointer};
use crate::jit::machine::Machine;
use crate::value::array::{CARD, DENSE_LENGTH_OFFSET, ELEMENTS_OFFSET, card};
use crate::value::boxed::DIGEST_OFFSET;
use crate::value::sparse::{DENSE_PREFIX_LENGTH, PAGE_MAP_OFFSET};
use crate::value::word::{self, Word};
use crate::{Element, Kinds, Native};

impl Emitter<'_, '_> {
    /// The result in the form that `result` holds, if `operation` is on an array of a known kind.
    pub(super) fn on_array(&mut self, operation: &Operation, result: &Register) -> Option<Value> {
        let Op::Native(native @ (Native::ArrayLength | Native::ArrayGet | Native::ArraySet)) =
            operation.op
        else {
            return None;
        };
        let operands = &operation.operands[..];
        let element = Element::from_code(operands[0].ty.as_integer()?)?;
        let fast = |this: &mut Self, slow: Block| {
            let array = this.tagged(operands[1]);
            let claim = operands[1].ty.claim().filter(|claim| claim.element == element);
            if claim.is_none() {
                this.require_claimed(array, element, slow);
            }
            if native == Native::ArrayLength {
                let length = this.summary(array);
                return this.b.ins().ishl_imm_u(length, 1);
            }
            let index = this.tagged(operands[2]);
            let prefix = Range::new(0, DENSE_PREFIX_LENGTH as i128 - 1);
            let index = if !operands[2].ty.is_within(prefix) {
                let index = this.untag_index(index, operands[2]);
                this.require_committed(array, element, index, slow);
                index
            } else if claim.is_some_and(|claim| operands[2].ty.is_within(claim.indices())) {
                this.untag(index)
            } else {
                let length = this.summary(array);
                this.require_index(index, operands[2], length, slow)
            };
            if native == Native::ArraySet {
                this.store_element(array, element, index, operands[3], slow);
                return this.constant(word::NIL);
            }
            match this.load_element(array, element, index) {
                bits if element == Element::Value && result.unboxed => {
                    this.low_bits_of(bits, result.ty)
                }
                bits if element == Element::Value || result.unboxed => bits,
                bits => this.tag_word(bits, result.ty),
            }
        };
        Some(self.with_slow_path(
            |this, slow| {
                let slow = slow.label(this);
                fast(this, slow)
            },
            |this| {
                let values = this.all_tagged(operands);
                let value = this.call_native(operation, &values);
                if result.unboxed { this.low_bits_of(value, result.ty) } else { value }
            },
        ))
    }

    /// The annotation of `cons` under the constant `tag`, inline if it is a recent one.
    pub(super) fn annotation(&mut self, operation: &Operation, tag: Word, cons: Value) -> Value {
        let tag_index = (tag >> word::SYMBOL_SHIFT) as i64;
        self.with_slow_path(
            |this, slow| {
                let cell = this.b.ins().ushr_imm_u(cons, i64::from(word::CONS_BYTES.ilog2()));
                let mixed = this.b.ins().iadd_imm_u(cell, tag_index);
                let index = this.b.ins().band_imm_u(mixed, Recent::COUNT as i64 - 1);
                let offset = this.b.ins().imul_imm_u(index, size_of::<Recent>() as i64);
                let machine = this.b.ins().get_pinned_reg(I64);
                let entry = this.b.ins().iadd(machine, offset);
                let load = |this: &mut Self, ty, field: usize| {
                    this.b.ins().load(
                        ty,
                        this.memory.machine,
                        entry,
                        Machine::RECENT + field as i32,
                    )
                };
                let found = load(this, I64, Recent::CONS_OFFSET);
                let is_other_cons = this.b.ins().icmp(IntCC::NotEqual, found, cons);
                slow.take_if(this, is_other_cons);
                let found = load(this, I32, Recent::TAG_OFFSET);
                let is_other_tag = this.b.ins().icmp_imm_u(IntCC::NotEqual, found, tag_index);
                slow.take_if(this, is_other_tag);
                load(this, I64, Recent::VALUE_OFFSET)
            },
            |this| {
                let tag = this.constant(tag);
                this.call_native(operation, &[tag, cons])
            },
        )
    }

    /// The untagged `index`. Goes to `otherwise` unless it is a natural below `length`.
    pub(super) fn require_index(
        &mut self,
        index: Value,
        known: Operand,
        length: Value,
        otherwise: Block,
    ) -> Value {
        let index = self.untag_index(index, known);
        let is_inside = self.b.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(is_inside, otherwise);
        index
    }

    /// The untagged `index`, or one that is above every length unless it is a natural fixnum.
    fn untag_index(&mut self, index: Value, known: Operand) -> Value {
        match known.ty.as_integer().and_then(|n| u64::try_from(n).ok()) {
            Some(n) => self.constant(n),
            None if known.ty.is_fixnum() => self.untag(index),
            None => self.b.ins().rotr_imm_u(index, 1),
        }
    }

    /// Goes to `otherwise` unless the untagged `index` is in bounds and its element is committed.
    /// For a dense array that is one comparison; the cold path reads a sparse array's page map.
    fn require_committed(
        &mut self,
        array: Value,
        element: Element,
        index: Value,
        otherwise: Block,
    ) {
        let dense_length = self.b.ins().load(I64, self.memory.heap, array, DENSE_LENGTH_OFFSET);
        let is_beyond = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, dense_length);
        self.rarely(is_beyond, |this| {
            let length = this.summary(array);
            let is_inside = this.b.ins().icmp(IntCC::UnsignedLessThan, index, length);
            this.require(is_inside, otherwise);
            let page = this.b.ins().ushr_imm_u(index, i64::from(element.page_length().ilog2()));
            let address = this.b.ins().isub(array, page);
            let is_committed = this.b.ins().uload8(I64, this.memory.heap, address, PAGE_MAP_OFFSET);
            this.require(is_committed, otherwise);
        });
    }

    fn require_claimed(&mut self, array: Value, element: Element, otherwise: Block) {
        let is_box = self.has_tag(array, word::BOX_TAG);
        self.require(is_box, otherwise);
        let machine = self.b.ins().get_pinned_reg(I64);
        let stamp = self.b.ins().load(I32, self.memory.machine, machine, Machine::STAMP);
        let expected = self.b.ins().iadd_imm_u(stamp, element as i64);
        let digest = self.b.ins().load(I32, self.memory.heap, array, DIGEST_OFFSET);
        let is_ours = self.b.ins().icmp(IntCC::Equal, digest, expected);
        self.require(is_ours, otherwise);
    }

    /// The address of an element's first byte, less `ELEMENTS_OFFSET`.
    fn element_address(&mut self, array: Value, element: Element, index: Value) -> Value {
        let offset = match element {
            Element::Bit => self.b.ins().ushr_imm_u(index, 3),
            _ => self.b.ins().ishl_imm_u(index, i64::from((element.bits() / 8).ilog2())),
        };
        self.b.ins().iadd(array, offset)
    }

    fn load_element(&mut self, array: Value, element: Element, index: Value) -> Value {
        let (address, memory) = (self.element_address(array, element, index), self.memory.heap);
        let ins = self.b.ins();
        match element {
            Element::Bit => {
                let byte = ins.uload8(I64, memory, address, ELEMENTS_OFFSET);
                let position = self.b.ins().band_imm_u(index, 7);
                let shifted = self.b.ins().ushr(byte, position);
                self.b.ins().band_imm_u(shifted, 1)
            }
            Element::U8 => ins.uload8(I64, memory, address, ELEMENTS_OFFSET),
            Element::U16 => ins.uload16(I64, memory, address, ELEMENTS_OFFSET),
            Element::U32 => ins.uload32(memory, address, ELEMENTS_OFFSET),
            Element::I32 => ins.sload32(memory, address, ELEMENTS_OFFSET),
            Element::Value | Element::U64 | Element::I64 => {
                ins.load(I64, memory, address, ELEMENTS_OFFSET)
            }
        }
    }

    fn store_element(
        &mut self,
        array: Value,
        element: Element,
        index: Value,
        value: Operand,
        slow: Block,
    ) {
        let mut bits = if let Some(range) = element.range() {
            if !value.ty.is_within(range) {
                let fits = self.fresh();
                let condition = self.recognize(value, range.into(), fits, slow);
                self.branch_unless(condition, slow, fits);
                self.b.switch_to_block(fits);
            }
            self.low_bits(Operand { ty: value.ty.meet(range), ..value })
        } else {
            let length = self.summary(array);
            let cards = self.element_address(array, element, length);
            let place = self.b.ins().ushr_imm_u(index, i64::from(CARD.ilog2()));
            let address = self.b.ins().iadd(cards, place);
            let state = self.b.ins().uload8(I64, self.memory.heap, address, ELEMENTS_OFFSET);
            // The collector need not hear of a fixnum, so for that any open card will do.
            const _: () = assert!(card::CLEAN + 1 == card::DIRTY && card::CLOSED < card::CLEAN);
            let tagged = self.tagged(value);
            let extra = match may_be_pointer(value.ty) {
                true if value.ty.may_be(Kinds::INTEGER) => self.b.ins().band_imm_u(tagged, 1),
                is_pointer => self.constant(u64::from(is_pointer)),
            };
            let needed = self.b.ins().iadd_imm_u(extra, i64::from(card::CLEAN));
            let is_ready = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, state, needed);
            self.require(is_ready, slow);
            tagged
        };
        let address = self.element_address(array, element, index);
        if element == Element::Bit {
            let byte = self.b.ins().uload8(I64, self.memory.heap, address, ELEMENTS_OFFSET);
            let (position, one) = (self.b.ins().band_imm_u(index, 7), self.constant(1));
            let (mask, bit) = (self.b.ins().ishl(one, position), self.b.ins().ishl(bits, position));
            let others = if value.ty.as_integer() == Some(1) {
                byte
            } else {
                self.b.ins().band_not(byte, mask)
            };
            bits = self.b.ins().bor(others, bit);
        }
        let narrow = match element.bits() {
            1 | 8 => self.b.ins().ireduce(I8, bits),
            16 => self.b.ins().ireduce(I16, bits),
            32 => self.b.ins().ireduce(I32, bits),
            _ => bits,
        };
        self.b.ins().store(self.memory.heap, narrow, address, ELEMENTS_OFFSET);
    }
}
