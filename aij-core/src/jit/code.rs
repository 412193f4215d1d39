//! Turns Cranelift's IR into machine code, in executable memory.

use std::io::Write;

use cranelift_codegen::Context;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Signature, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use once_cell::sync::OnceCell;

use super::executable::ExecutableMemory;
use super::stack_maps::StackMap;
use crate::{EvalError, Failure};

/// Whether [`Assembler`] can resolve a function's direct call of itself.
pub(super) const HAS_DIRECT_SELF_CALLS: bool = cfg!(target_arch = "x86_64");

pub(super) fn internal(error: impl std::fmt::Debug) -> EvalError {
    Failure::Internal(format!("{error:?}")).into()
}

pub(super) fn isa() -> Result<&'static dyn TargetIsa, EvalError> {
    static ISA: OnceCell<OwnedTargetIsa> = OnceCell::new();
    let create = || {
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "speed"),
            // Tail calls need frame pointers, and so does the collector.
            ("preserve_frame_pointers", "true"),
            ("enable_pinned_reg", "true"),
            ("enable_multi_ret_implicit_sret", "true"),
            ("unwind_info", "false"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ] {
            flags.set(name, value).map_err(internal)?;
        }
        cranelift_native::builder()
            .map_err(internal)?
            .finish(settings::Flags::new(flags))
            .map_err(internal)
    };
    ISA.get_or_try_init(create).map(|isa| &**isa)
}

/// A function in memory.
pub(super) struct Assembled {
    pub(super) address: usize,
    /// The return address and the map of each call that can reach a collection.
    pub(super) stack_maps: Vec<(usize, StackMap)>,
}

/// Owns the code that it assembles.
#[derive(Default)]
pub(super) struct Assembler {
    context: Option<(Context, FunctionBuilderContext)>,
    memory: ExecutableMemory,
    /// Whether to show the code on standard error.
    pub(super) lists_code: bool,
}

impl Assembler {
    pub(super) fn assemble(
        &mut self,
        name: &dyn std::fmt::Display,
        signature: Signature,
        fill: impl FnOnce(&mut FunctionBuilder),
    ) -> Result<Assembled, EvalError> {
        let isa = isa()?;
        let fresh = || (Context::new(), FunctionBuilderContext::new());
        let (mut context, mut scratch) = self.context.take().unwrap_or_else(fresh);
        context.clear();
        context.set_disasm(self.lists_code);
        context.func.signature = signature;
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        fill(&mut builder);
        builder.finalize(isa.frontend_config());
        let compiled =
            context.compile(isa, &mut ControlPlane::default()).map_err(|e| internal(e.inner))?;

        if let Some(listing) = &compiled.vcode {
            eprintln!("; {name} as machine code\n{listing}");
        }
        let mut bytes = compiled.code_buffer().to_vec();
        for relocation in compiled.buffer.relocs() {
            if relocation.kind != Reloc::X86CallPCRel4 {
                return Err(internal(relocation));
            }
            let distance = relocation.addend as i32 - relocation.offset as i32;
            bytes[relocation.offset as usize..][..4].copy_from_slice(&distance.to_le_bytes());
        }
        let address = self.memory.install(&bytes).map_err(|error| {
            Failure::Internal(format!("cannot make memory for machine code: {error}"))
        })?;
        announce(name, address, bytes.len());

        let frame_size =
            compiled.buffer.frame_layout().map_or(0, |layout| layout.frame_to_fp_offset);
        let stack_maps = (compiled.buffer.user_stack_maps().iter())
            .map(|(return_offset, _, map)| {
                let roots = map.entries().filter(|&(ty, _)| ty == types::I64);
                let offsets = roots.map(|(_, offset)| offset as i32 - frame_size as i32);
                (address + *return_offset as usize, offsets.collect())
            })
            .collect();
        self.context = Some((context, scratch));
        Ok(Assembled { address, stack_maps })
    }
}

/// Names the code for `perf` and other profilers, if `AIJ_PERF_MAP` is set.
fn announce(name: &dyn std::fmt::Display, address: usize, size: usize) {
    static MAP: OnceCell<Option<std::fs::File>> = OnceCell::new();
    let open = || {
        std::env::var_os("AIJ_PERF_MAP")?;
        let path = format!("/tmp/perf-{}.map", std::process::id());
        std::fs::File::options().append(true).create(true).open(path).ok()
    };
    if let Some(mut map) = MAP.get_or_init(open).as_ref() {
        // A profile is not worth failing a call for.
        let _ = map.write_all(format!("{address:x} {size:x} {name}\n").as_bytes());
    }
}
