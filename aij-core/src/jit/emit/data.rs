//! Operations on conses, characters and strings, and the choice of how each operation is done.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Emitter;
use crate::ir::{Field, Op, Range};
use crate::jit::graph::{Operand, Operation, Reg, Register, Source};
use crate::jit::helpers;
use crate::jit::machine::Machine;
use crate::value::boxed::{self, BoxKind};
use crate::value::word::{self, CONS_BYTES, CONS_TAG};
use crate::{Kinds, Native, Symbol};

/// From a character's word to its code's, or back.
const CODE_SHIFT: i64 = word::CHARACTER_SHIFT as i64 - 1;

const fn offset(field: Field) -> i32 {
    8 * field as i32 - CONS_TAG as i32
}

impl Emitter<'_, '_> {
    /// The result of `operation`, in the form that `result` holds.
    pub(super) fn compute(&mut self, operation: &Operation, result: &Register) -> Value {
        if let Some(value) = self.on_array(operation, result) {
            return value;
        }
        if let Some(bits) = self.on_words(operation, result.ty) {
            return if result.unboxed { bits } else { self.tag_word(bits, result.ty) };
        }
        let value =
            self.on_fixnums(operation, result.ty).unwrap_or_else(|| self.on_data(operation));
        if result.unboxed { self.low_bits_of(value, result.ty) } else { value }
    }

    fn on_data(&mut self, operation: &Operation) -> Value {
        let values = self.all_tagged(&operation.operands);
        let is = |index: usize, kinds| operation.operands[index].ty.is(kinds);
        let natively = |this: &mut Self| this.call_native(operation, &values);
        match (operation.op, &values[..]) {
            (Op::Native(native @ (Native::Car | Native::Cdr)), &[x]) => {
                let field = if native == Native::Car { Field::Car } else { Field::Cdr };
                self.with_slow_path(
                    |this, slow| {
                        if !is(0, Kinds::CONS) {
                            let (is_cons, atom) = (this.has_tag(x, CONS_TAG), slow.label(this));
                            this.require(is_cons, atom);
                        }
                        this.field(x, field)
                    },
                    |this| this.constant(word::NIL),
                )
            }
            (Op::Native(Native::Annotation), &[_, cons])
                if let Source::Constant(tag) = operation.operands[0].source
                    && is(0, Kinds::SYMBOL) =>
            {
                self.annotation(operation, tag, cons)
            }
            (Op::Hole(field), &[cons]) => self.b.ins().iadd_imm_s(cons, 8 * field as i64),
            (Op::Fill, &[hole, value]) => {
                self.b.ins().store(self.memory.heap, value, hole, offset(Field::Car));
                self.constant(word::NIL)
            }
            (Op::Filled, &[cons]) => self.field(cons, Field::Cdr),
            (Op::Native(Native::Len), &[list]) => self.len(list),
            (Op::Native(Native::Length), &[x])
                if operation.operands[0].ty.may_be(Kinds::STRING) =>
            {
                self.with_slow_path(
                    |this, slow| {
                        if !is(0, Kinds::STRING) {
                            let other = slow.label(this);
                            this.require_box(x, IntCC::Equal, BoxKind::String, other);
                        }
                        let length = this.summary(x);
                        this.b.ins().ishl_imm_u(length, 1)
                    },
                    |this| this.len(x),
                )
            }
            (Op::Native(Native::Char), &[string, index]) => self.with_slow_path(
                |this, slow| {
                    let other = slow.label(this);
                    if !is(0, Kinds::STRING) {
                        this.require_box(string, IntCC::Equal, BoxKind::String, other);
                    }
                    let length = this.summary(string);
                    let index = this.require_index(index, operation.operands[1], length, other);
                    let address = this.b.ins().iadd(string, index);
                    let code =
                        this.b.ins().uload8(I64, this.memory.heap, address, boxed::BYTES_OFFSET);
                    let shifted = this.b.ins().ishl_imm_u(code, i64::from(word::CHARACTER_SHIFT));
                    this.b.ins().bor_imm_u(shifted, word::CHARACTER_TAG as i64)
                },
                natively,
            ),
            (Op::Native(Native::CharCode), &[x]) => self.with_slow_path(
                |this, slow| {
                    if !is(0, Kinds::CHARACTER) {
                        let (is_character, other) =
                            (this.has_tag(x, word::CHARACTER_TAG), slow.label(this));
                        this.require(is_character, other);
                    }
                    this.b.ins().ushr_imm_u(x, CODE_SHIFT)
                },
                |this| this.constant(0),
            ),
            (Op::Native(Native::CodeChar), &[x]) => self.with_slow_path(
                |this, slow| {
                    if !operation.operands[0].ty.is_within(Range::new(0, 255)) {
                        let other_bits = this.b.ins().band_imm_s(x, !(255 << 1));
                        slow.take_if(this, other_bits);
                    }
                    let shifted = this.b.ins().ishl_imm_u(x, CODE_SHIFT);
                    this.b.ins().bor_imm_u(shifted, word::CHARACTER_TAG as i64)
                },
                |this| this.constant(word::character(0)),
            ),
            _ => natively(self),
        }
    }

    pub(super) fn allocate(&mut self, conses: &[(Reg, [Operand; 2])], origin: Symbol) {
        let bytes = (conses.len() * CONS_BYTES) as i64;
        let first = self.load_machine(Machine::NEXT_CONS);
        let (next, end) =
            (self.b.ins().iadd_imm_s(first, bytes), self.load_machine(Machine::NURSERY_END));
        let is_full = self.b.ins().icmp(IntCC::UnsignedGreaterThan, next, end);
        // Making room only moves the end, so `first` stays right.
        self.rarely(is_full, |this| {
            let bytes = this.constant(bytes);
            this.note_origin(origin);
            this.call_preserving(helpers::make_room as *const (), &[bytes], None);
        });
        self.store_machine(Machine::NEXT_CONS, next);
        for (index, (reg, fields)) in conses.iter().enumerate() {
            let start = index * CONS_BYTES;
            for (position, &field) in fields.iter().enumerate() {
                let value = self.tagged(field);
                self.b.ins().store(self.memory.heap, value, first, (start + 8 * position) as i32);
            }
            self.values[*reg] =
                Some(self.b.ins().iadd_imm_s(first, start as i64 + CONS_TAG as i64));
        }
    }

    fn field(&mut self, cons: Value, field: Field) -> Value {
        self.b.ins().load(I64, self.memory.heap, cons, offset(field))
    }

    fn len(&mut self, list: Value) -> Value {
        let (pass, done, zero) = (self.fresh(), self.fresh(), self.constant(0));
        let [rest, count] = [(); 2].map(|()| self.b.append_block_param(pass, I64));
        self.jump(pass, &[list, zero]);
        self.b.switch_to_block(pass);
        let is_cons = self.has_tag(rest, CONS_TAG);
        self.require(is_cons, done);
        let next = [self.field(rest, Field::Cdr), self.b.ins().iadd_imm_s(count, 2)];
        self.jump(pass, &next);
        self.b.switch_to_block(done);
        count
    }
}
