//! The glue between Rust and compiled code. It is itself compiled, once for the process.

use std::sync::{Mutex, PoisonError};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use hashbrown::HashMap;
use once_cell::sync::Lazy;

use super::code::{Assembler, isa};
use super::emit::signature;
use super::machine::Machine;
use crate::EvalError;

/// How many arguments the preserving stub passes on.
pub(super) const PRESERVING_ARGUMENTS: usize = 4;

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stub {
    Entry { arity: usize, outputs: usize },
    Preserving,
}

/// The address of an `extern "C" fn(machine, code, arguments, results)` that calls such a function.
pub(super) fn entry(arity: usize, outputs: usize) -> Result<usize, EvalError> {
    stub(
        Stub::Entry { arity, outputs },
        signature(isa()?.default_call_conv(), 4, 0),
        |b, params| {
            let &[machine, code, arguments, results] = params else {
                unreachable!("see the signature")
            };
            // Cranelift leaves the pinned register to us, but Rust expects it to be kept.
            let callers = b.ins().get_pinned_reg(I64);
            b.ins().set_pinned_reg(machine);
            let frame = b.ins().get_frame_pointer(I64);
            b.ins().store(TRUSTED, frame, machine, Machine::ENTRY_FRAME);
            let arguments: Vec<Value> =
                (0..arity as i32).map(|i| b.ins().load(I64, TRUSTED, arguments, 8 * i)).collect();
            let callee = b.import_signature(signature(CallConv::Tail, arity, outputs));
            let call = b.ins().call_indirect(callee, code, &arguments);
            for (index, value) in b.inst_results(call).to_vec().into_iter().enumerate() {
                b.ins().store(TRUSTED, value, results, 8 * index as i32);
            }
            b.ins().set_pinned_reg(callers);
        },
    )
}

/// The address of a stub that takes a helper and its arguments, calls it, and keeps every register.
/// The machine gets the helper's result, and the frame from which to walk the stack.
pub(super) fn preserving() -> Result<usize, EvalError> {
    let helper_signature = signature(isa()?.default_call_conv(), 1 + PRESERVING_ARGUMENTS, 1);
    stub(
        Stub::Preserving,
        signature(CallConv::PreserveAll, 1 + PRESERVING_ARGUMENTS, 0),
        |b, params| {
            let (machine, frame) = (b.ins().get_pinned_reg(I64), b.ins().get_frame_pointer(I64));
            b.ins().store(TRUSTED, frame, machine, Machine::EXIT_FRAME);
            let helper = b.import_signature(helper_signature);
            let call =
                b.ins().call_indirect(helper, params[0], &[&[machine], &params[1..]].concat());
            let (result, machine) = (b.inst_results(call)[0], b.ins().get_pinned_reg(I64));
            b.ins().store(TRUSTED, result, machine, Machine::HELPER_RESULT);
        },
    )
}

fn stub(
    which: Stub,
    signature: Signature,
    fill: impl FnOnce(&mut FunctionBuilder, &[Value]),
) -> Result<usize, EvalError> {
    static STUBS: Lazy<Mutex<(Assembler, HashMap<Stub, usize>)>> = Lazy::new(Mutex::default);
    let (assembler, made) = &mut *STUBS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&address) = made.get(&which) {
        return Ok(address);
    }
    let assembled = assembler.assemble(&format_args!("{which:?}"), signature, |b| {
        let block = b.create_block();
        b.append_block_params_for_function_params(block);
        b.switch_to_block(block);
        b.seal_block(block);
        let params = b.block_params(block).to_vec();
        fill(b, &params);
        b.ins().return_(&[]);
    })?;
    made.insert(which, assembled.address);
    Ok(assembled.address)
}
