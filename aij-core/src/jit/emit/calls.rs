//! Calls of compiled functions, natives and helpers, and polls.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, ExtFuncData, ExternalName, FuncRef, Inst, InstBuilder, SigRef, Signature,
    StackSlotData, StackSlotKind, UserStackMapEntry, Value,
};
use cranelift_codegen::isa::CallConv;

use super::{Emitter, UNREACHABLE};
use crate::ir::{FunctionId, Op};
use crate::jit::graph::{Operand, Operation, Reg, Safepoint, Transfer};
use crate::jit::machine::Machine;
use crate::jit::{helpers, stubs, ticker};
use crate::{Failure, Symbol};

/// How to reach a function.
pub(in crate::jit) enum Target {
    /// It is the one being emitted.
    Itself,
    /// Its code is at this address.
    Code(usize),
    /// It is not compiled yet. Its slot, at this address, starts with its code's address or 0.
    Slot(usize),
}

/// A signature on words.
pub(in crate::jit) fn signature(convention: CallConv, params: usize, returns: usize) -> Signature {
    let words = |count| vec![AbiParam::new(I64); count];
    Signature { params: words(params), returns: words(returns), call_conv: convention }
}

enum Callee {
    Direct(FuncRef),
    Indirect(SigRef, Value),
}

impl Emitter<'_, '_> {
    pub(super) fn call(
        &mut self,
        results: &[Reg],
        callee: FunctionId,
        arguments: &[Operand],
        roots: Option<&[Reg]>,
    ) {
        let arguments = self.all_tagged(arguments);
        let call = match self.callee(callee, arguments.len()) {
            Callee::Direct(function) => self.b.ins().call(function, &arguments),
            Callee::Indirect(signature, address) => {
                self.b.ins().call_indirect(signature, address, &arguments)
            }
        };
        self.declare_roots(call, roots);
        for (&reg, &value) in results.iter().zip(self.b.inst_results(call)) {
            self.values[reg] = Some(value);
        }
    }

    pub(super) fn tail_call(&mut self, callee: FunctionId, arguments: &[Operand]) {
        let arguments = self.all_tagged(arguments);
        match self.callee(callee, arguments.len()) {
            Callee::Direct(function) => self.b.ins().return_call(function, &arguments),
            Callee::Indirect(signature, address) => {
                self.b.ins().return_call_indirect(signature, address, &arguments)
            }
        };
    }

    fn callee(&mut self, id: FunctionId, arity: usize) -> Callee {
        let signature = self.signature(CallConv::Tail, arity, self.around.outputs(id));
        let address = match self.around.target(id) {
            Target::Itself => {
                let name = ExternalName::testcase("self");
                let data = ExtFuncData { name, signature, colocated: true, patchable: false };
                return Callee::Direct(self.b.import_function(data));
            }
            Target::Code(address) => self.constant(address),
            Target::Slot(address) => {
                let slot = self.address_near(Machine::ENGINE, self.around.engine, address);
                self.with_slow_path(
                    |this, slow| {
                        let (code, missing) = (
                            this.b.ins().load(I64, this.memory.machine, slot, 0),
                            slow.label(this),
                        );
                        this.require(code, missing);
                        code
                    },
                    |this| {
                        this.call_preserving(helpers::compile as *const (), &[slot], None);
                        this.helper_result()
                    },
                )
            }
        };
        Callee::Indirect(signature, address)
    }

    /// Calls the native of `operation`. Natives never collect.
    pub(super) fn call_native(&mut self, operation: &Operation, arguments: &[Value]) -> Value {
        let Op::Native(native) = operation.op else {
            unreachable!("other operations are always inline")
        };
        self.note_origin(operation.origin);
        // In a fallback the slow paths are the usual ones, and keeping registers would only cost.
        if self.is_cold
            && arguments.len() <= stubs::PRESERVING_ARGUMENTS
            && !self.around.id.fallback
        {
            self.call_preserving(helpers::native(native), arguments, None);
            return self.helper_result();
        }
        self.call_helper(helpers::native(native), arguments)
    }

    pub(super) fn fail(&mut self, failure: &Failure, operands: &[Operand]) {
        let size = 8 * operands.len() as u32;
        let array = self.b.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size,
            3,
        ));
        let array = self.b.ins().stack_addr(I64, array, 0);
        for (index, value) in self.all_tagged(operands).into_iter().enumerate() {
            self.b.ins().store(self.memory.frame, value, array, 8 * index as i32);
        }
        let arguments = [
            self.constant(std::ptr::from_ref(failure) as usize),
            array,
            self.constant(operands.len()),
        ];
        self.call_helper(helpers::fail as *const (), &arguments);
        self.b.ins().trap(UNREACHABLE);
    }

    pub(super) fn poll(&mut self, origin: Symbol, safepoint: Option<&Safepoint>) {
        let nothing = Safepoint::default();
        let Safepoint { roots, spills, reloads } = safepoint.unwrap_or(&nothing);
        let (label, done) = (self.cold(), self.fresh());
        let merged: Vec<Value> =
            reloads.iter().map(|_| self.b.append_block_param(done, I64)).collect();
        let current = |this: &Self| reloads.iter().map(|&reg| this.value(reg)).collect::<Vec<_>>();

        let limit = self.load_machine(if safepoint.is_some() {
            Machine::SAFEPOINT_LIMIT
        } else {
            Machine::POLL_LIMIT
        });
        // Cranelift would keep a stack pointer that is read twice in a register of its own.
        let is_past = if self.b.func.layout.entry_block() == self.b.current_block() {
            let stack = self.b.ins().get_stack_pointer(I64);
            self.b.ins().icmp(IntCC::UnsignedLessThan, stack, limit)
        } else {
            self.b.ins().icmp_imm_s(IntCC::Equal, limit, ticker::TRIPPED as i64)
        };
        let unchanged: Vec<_> = current(self).into_iter().map(Into::into).collect();
        self.b.ins().brif(is_past, label, &[], done, &unchanged);
        self.in_cold(label, |this| {
            spills.iter().for_each(|&reg| this.transfer(Transfer::Spill(reg)));
            this.note_origin(origin);
            let helper = if safepoint.is_some() { helpers::safepoint } else { helpers::poll };
            this.call_preserving(helper as *const (), &[], safepoint.map(|_| &roots[..]));
            reloads.iter().for_each(|&reg| this.transfer(Transfer::Reload(reg)));
            this.jump(done, &current(this));
        });
        self.b.switch_to_block(done);
        reloads.iter().zip(merged).for_each(|(&reg, value)| self.values[reg] = Some(value));
    }

    /// Calls a helper in the ordinary way.
    fn call_helper(&mut self, helper: *const (), arguments: &[Value]) -> Value {
        let signature = self.signature(self.around.host_convention, 1 + arguments.len(), 1);
        let (address, machine) = (self.helper_address(helper), self.b.ins().get_pinned_reg(I64));
        let call =
            self.b.ins().call_indirect(signature, address, &[&[machine], arguments].concat());
        self.b.inst_results(call)[0]
    }

    /// Calls a helper and keeps every register. See [`helper_result`](Self::helper_result).
    pub(super) fn call_preserving(
        &mut self,
        helper: *const (),
        arguments: &[Value],
        roots: Option<&[Reg]>,
    ) {
        let signature = self.signature(CallConv::PreserveAll, 1 + arguments.len(), 0);
        let (stub, helper) =
            (self.load_machine(Machine::PRESERVING_STUB), self.helper_address(helper));
        let call = self.b.ins().call_indirect(signature, stub, &[&[helper], arguments].concat());
        self.declare_roots(call, roots);
    }

    fn helper_address(&mut self, helper: *const ()) -> Value {
        self.address_near(Machine::FIRST_HELPER, helpers::first(), helper as usize)
    }

    /// `address`, as an offset from the `base` that the machine has in `field`. Cranelift would
    /// hoist a 64-bit constant out of a loop, even from a cold path, and so waste a register.
    fn address_near(&mut self, field: i32, base: usize, address: usize) -> Value {
        let Ok(offset) = i32::try_from(address.wrapping_sub(base) as isize) else {
            return self.constant(address);
        };
        let base = self.load_machine(field);
        self.b.ins().iadd_imm_s(base, i64::from(offset))
    }

    pub(super) fn helper_result(&mut self) -> Value {
        self.load_machine(Machine::HELPER_RESULT)
    }

    /// Says which ACL2 function an error in the next helper arises in.
    pub(super) fn note_origin(&mut self, origin: Symbol) {
        let index = self.b.ins().iconst(I32, i64::from(origin.index()));
        self.store_machine(Machine::ORIGIN, index);
    }

    pub(super) fn load_machine(&mut self, offset: i32) -> Value {
        let machine = self.b.ins().get_pinned_reg(I64);
        self.b.ins().load(I64, self.memory.machine, machine, offset)
    }

    pub(super) fn store_machine(&mut self, offset: i32, value: Value) {
        let machine = self.b.ins().get_pinned_reg(I64);
        self.b.ins().store(self.memory.machine, value, machine, offset);
    }

    /// Gives `call` a stack map, unless `roots` is `None` because it cannot reach a collection.
    fn declare_roots(&mut self, call: Inst, roots: Option<&[Reg]>) {
        let Some(roots) = roots else { return };
        // Cranelift emits no map without entries. One that is not a word is no root.
        let placeholder = UserStackMapEntry { ty: I8, slot: self.roots, offset: 0 };
        self.b.func.dfg.append_user_stack_map_entry(call, placeholder);
        for &reg in roots {
            let entry =
                UserStackMapEntry { ty: I64, slot: self.roots, offset: self.slot_offset(reg) };
            self.b.func.dfg.append_user_stack_map_entry(call, entry);
        }
    }

    fn signature(&mut self, convention: CallConv, params: usize, returns: usize) -> SigRef {
        let import = || self.b.import_signature(signature(convention, params, returns));
        *self.signatures.entry((convention, params, returns)).or_insert_with(import)
    }
}
