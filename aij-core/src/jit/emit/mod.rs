//! Writes a [`Graph`] as Cranelift's IR.
//!
//! The pinned register holds the [`Machine`](super::machine::Machine). A fast path is inline; its slow path is a cold call
//! that keeps every machine register, so it costs the fast path nothing.

mod arithmetic;
mod arrays;
mod branches;
mod calls;
mod data;
mod operands;

use cranelift_codegen::ir::InstructionData;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, AliasRegionData, BlockArg, InstBuilder, MemFlagsData, StackSlot, StackSlotData,
    StackSlotKind, TrapCode, Value,
};
use cranelift_frontend::{FunctionBuilder, Switch};
use hashbrown::HashMap;
use smallvec::SmallVec;

pub(super) use calls::{Target, signature};

use super::Surroundings;
use super::graph::{BlockId, Edge, Exit, Graph, Instruction, Operand, Reg, Transfer};
use crate::value::word::{self, Word};

const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

pub(super) fn emit(graph: &Graph, builder: &mut FunctionBuilder, around: &Surroundings) {
    let mut region = |user_id, name: &'static str| {
        let data = AliasRegionData { user_id, description: name.into() };
        MemFlagsData::trusted().with_alias_region(Some(builder.func.dfg.alias_regions.insert(data)))
    };
    let memory = Memory {
        machine: region(0, "machine"),
        heap: region(1, "heap"),
        frame: region(2, "frame"),
    };
    let slots = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * graph.slots, 3);
    let mut emitter = Emitter {
        roots: builder.create_sized_stack_slot(slots),
        b: builder,
        graph,
        around,
        memory,
        values: vec![None; graph.registers.len()],
        blocks: vec![None; graph.blocks.len()],
        inherited: vec![Vec::new(); graph.blocks.len()],
        signatures: HashMap::new(),
        is_cold: false,
    };
    graph.order.iter().for_each(|&id| emitter.block(id));
    emitter.b.seal_all_blocks();
}

/// Three kinds of memory that never overlap, which lets Cranelift reuse loads.
#[derive(Clone, Copy)]
struct Memory {
    machine: MemFlagsData,
    heap: MemFlagsData,
    frame: MemFlagsData,
}

struct Emitter<'e, 'f> {
    b: &'e mut FunctionBuilder<'f>,
    graph: &'e Graph<'e>,
    around: &'e Surroundings<'e>,
    memory: Memory,
    roots: StackSlot,
    /// The present value of each register. A reload changes it.
    values: Vec<Option<Value>>,
    blocks: Vec<Option<clif::Block>>,
    /// For a block with one predecessor, the values of what it carries.
    inherited: Vec<Vec<Value>>,
    signatures: HashMap<(cranelift_codegen::isa::CallConv, usize, usize), clif::SigRef>,
    is_cold: bool,
}

impl Emitter<'_, '_> {
    fn block(&mut self, id: BlockId) {
        let block = &self.graph.blocks[id];
        let label = self.label(id);
        self.b.switch_to_block(label);
        self.is_cold = block.is_cold;
        let values = self.b.block_params(label).iter().chain(&self.inherited[id]);
        for (&reg, &value) in block.params.iter().chain(&block.carried).zip(values) {
            self.values[reg] = Some(value);
        }
        block.instructions.iter().for_each(|instruction| self.instruction(instruction));
        self.exit(&block.exit);
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Compute(result, operation) => {
                self.values[*result] =
                    Some(self.compute(operation, &self.graph.registers[*result]));
            }
            Instruction::Select(result, test, choices) => {
                let operands: SmallVec<Value, 2> =
                    test.operands.iter().map(|&x| self.tagged(x)).collect();
                let condition = self.fixnum_condition(test.op, &operands);
                let [yes, no] = choices.map(|choice| self.tagged(choice));
                self.values[*result] = Some(self.b.ins().select(condition, yes, no));
            }
            Instruction::Allocate(conses, origin) => self.allocate(conses, *origin),
            Instruction::Call(results, callee, arguments, roots) => {
                self.call(results, *callee, arguments, roots.as_deref());
            }
            Instruction::Poll(origin, safepoint) => self.poll(*origin, safepoint.as_ref()),
            Instruction::Transfer(transfer) => self.transfer(*transfer),
        }
    }

    fn exit(&mut self, exit: &Exit) {
        match exit {
            Exit::Unreachable => _ = self.b.ins().trap(UNREACHABLE),
            Exit::Jump(edge) => self.follow(edge),
            Exit::Branch(test, edges) => {
                // A block with other predecessors cannot come next in any case.
                let [yes, no] = [0, 1].map(|index| {
                    let target = &self.graph.blocks[edges[index].target];
                    (!target.is_cold, target.predecessors == 1, target.weight)
                });
                self.fork(&edges[..], |this, labels| {
                    let condition = this.condition(test, labels[0], labels[1]);
                    if yes >= no {
                        this.branch_unless(condition, labels[1], labels[0]);
                    } else {
                        this.b.ins().brif(condition, labels[0], &[], labels[1], &[]);
                    }
                });
            }
            Exit::Switch(subject, keys, edges) => {
                self.fork(edges, |this, labels| this.switch(*subject, keys, labels))
            }
            Exit::Return(values) => {
                let values = self.all_tagged(values);
                self.b.ins().return_(&values);
            }
            Exit::TailCall(callee, arguments) => self.tail_call(*callee, arguments),
            Exit::Fail(failure, operands) => self.fail(failure, operands),
        }
    }

    /// Lets `choose` jump to one label for each edge, and then makes those labels follow them.
    fn fork(&mut self, edges: &[Edge], choose: impl FnOnce(&mut Self, &[clif::Block])) {
        let is_plain = |this: &Self, edge: &Edge| {
            let target = &this.graph.blocks[edge.target];
            edge.transfers.is_empty() && (target.predecessors == 1 || target.carried.is_empty())
        };
        let mut labels = Vec::with_capacity(edges.len());
        for edge in edges {
            labels.push(if is_plain(self, edge) { self.label(edge.target) } else { self.fresh() });
            if is_plain(self, edge) {
                self.arguments(edge);
            } else if self.graph.blocks[edge.target].is_cold {
                self.b.set_cold_block(labels[labels.len() - 1]);
            }
        }
        choose(self, &labels);
        for (edge, label) in edges.iter().zip(labels) {
            if !is_plain(self, edge) {
                self.b.switch_to_block(label);
                self.follow(edge);
            }
        }
    }

    fn follow(&mut self, edge: &Edge) {
        // A reload on one edge must not show on the others.
        let reloaded = edge.transfers.iter().filter_map(|transfer| match *transfer {
            Transfer::Reload(reg) => Some((reg, self.values[reg])),
            Transfer::Spill(_) => None,
        });
        let earlier: Vec<_> = reloaded.collect();
        edge.transfers.iter().for_each(|&transfer| self.transfer(transfer));
        let (label, arguments) = (self.label(edge.target), self.arguments(edge));
        self.jump(label, &arguments);
        earlier.into_iter().for_each(|(reg, value)| self.values[reg] = value);
    }

    /// What `edge` passes to the parameters of its target's label.
    fn arguments(&mut self, edge: &Edge) -> Vec<Value> {
        let target = &self.graph.blocks[edge.target];
        let mut arguments: Vec<Value> = (target.params.iter().zip(&edge.arguments))
            .map(|(&param, &argument)| match self.graph.registers[param].unboxed {
                true => self.low_bits(argument),
                false => self.tagged(argument),
            })
            .collect();
        let carried = target.carried.iter().map(|&reg| self.value(reg));
        if target.predecessors == 1 {
            self.inherited[edge.target] = carried.collect();
        } else {
            arguments.extend(carried);
        }
        arguments
    }

    fn label(&mut self, id: BlockId) -> clif::Block {
        *self.blocks[id].get_or_insert_with(|| {
            let (block, label) = (&self.graph.blocks[id], self.b.create_block());
            let carried = if block.predecessors == 1 { 0 } else { block.carried.len() };
            (0..block.params.len() + carried)
                .for_each(|_| _ = self.b.append_block_param(label, I64));
            if block.is_cold {
                self.b.set_cold_block(label);
            }
            label
        })
    }

    fn switch(&mut self, subject: Operand, keys: &[Word], labels: &[clif::Block]) {
        // Rotating the tag away makes neighbouring keys consecutive, and all other values large.
        let shift = match keys[0] & word::TAG_MASK {
            word::SYMBOL_TAG => word::SYMBOL_SHIFT,
            word::CHARACTER_TAG => word::CHARACTER_SHIFT,
            _ => 1,
        };
        let tag = keys[0] & ((1 << shift) - 1);
        let entries = keys.iter().map(|key| key.wrapping_sub(tag).rotate_right(shift)).zip(labels);
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable_by_key(|&(index, _)| index);
        let otherwise = labels[keys.len()];
        let subject = self.tagged(subject);
        let untagged = self.b.ins().iadd_imm_s(subject, -(tag as i64));
        let index = self.b.ins().rotr_imm_u(untagged, i64::from(shift));
        let mut switch = Switch::new();
        for (position, &(index, &label)) in entries.iter().enumerate() {
            switch.set_entry(index.into(), label);
            // Only unbroken runs become tables.
            if let Some(&(next, _)) =
                entries.get(position + 1).filter(|(next, _)| next - index <= 8)
            {
                (index + 1..next).for_each(|gap| switch.set_entry(gap.into(), otherwise));
            }
        }
        switch.emit(self.b, index, otherwise);
    }

    fn transfer(&mut self, transfer: Transfer) {
        let (Transfer::Spill(reg) | Transfer::Reload(reg)) = transfer;
        let offset = self.slot_offset(reg) as i32;
        let address = self.b.ins().stack_addr(I64, self.roots, offset);
        match transfer {
            Transfer::Spill(_) => {
                let value = self.value(reg);
                self.b.ins().store(self.memory.frame, value, address, 0);
            }
            Transfer::Reload(_) => {
                self.values[reg] = Some(self.b.ins().load(I64, self.memory.frame, address, 0))
            }
        }
    }

    fn slot_offset(&self, reg: Reg) -> u32 {
        8 * self.graph.registers[reg].slot.expect("every root at a safepoint has a slot")
    }

    fn value(&self, reg: Reg) -> Value {
        self.values[reg].expect("a register is assigned before it is used")
    }

    /// A label for code that is as likely as the present code.
    fn fresh(&mut self) -> clif::Block {
        let label = self.b.create_block();
        if self.is_cold {
            self.b.set_cold_block(label);
        }
        label
    }

    fn cold(&mut self) -> clif::Block {
        let label = self.b.create_block();
        self.b.set_cold_block(label);
        label
    }

    fn jump(&mut self, label: clif::Block, arguments: &[Value]) {
        let arguments: SmallVec<BlockArg, 4> =
            arguments.iter().map(|&value| value.into()).collect();
        self.b.ins().jump(label, &arguments);
    }

    /// Goes to `label` unless `condition` holds. Cranelift lays out a branch's second target next.
    fn branch_unless(&mut self, condition: Value, label: clif::Block, next: clif::Block) {
        let dfg = &self.b.func.dfg;
        let opposite = match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.b.ins().icmp(cond.complement(), x, y)
            }
            _ => self.b.ins().icmp_imm_u(IntCC::Equal, condition, 0),
        };
        self.b.ins().brif(opposite, label, &[], next, &[]);
    }

    /// Goes on here if `condition` holds, and to `otherwise` if not.
    fn require(&mut self, condition: Value, otherwise: clif::Block) {
        let next = self.fresh();
        self.branch_unless(condition, otherwise, next);
        self.b.switch_to_block(next);
    }

    /// Goes to `label` if `condition` holds, and on here if not.
    fn leave_if(&mut self, condition: Value, label: clif::Block) {
        let next = self.fresh();
        self.b.ins().brif(condition, label, &[], next, &[]);
        self.b.switch_to_block(next);
    }

    /// The value of `yes` if `condition` holds, else of `no`.
    fn choose(
        &mut self,
        condition: Value,
        yes: impl FnOnce(&mut Self) -> Value,
        no: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (otherwise, done) = (self.fresh(), self.fresh());
        let merged = self.b.append_block_param(done, I64);
        self.require(condition, otherwise);
        let value = yes(self);
        self.jump(done, &[value]);
        self.b.switch_to_block(otherwise);
        let value = no(self);
        self.jump(done, &[value]);
        self.b.switch_to_block(done);
        merged
    }

    /// Runs cold `code` if `condition` holds.
    fn rarely(&mut self, condition: Value, code: impl FnOnce(&mut Self)) {
        let (label, done) = (self.cold(), self.fresh());
        self.b.ins().brif(condition, label, &[], done, &[]);
        self.in_cold(label, code);
        self.jump(done, &[]);
        self.b.switch_to_block(done);
    }

    /// The value of `fast`, or of `slow` if that jumps to the cold label that it is given.
    fn with_slow_path(
        &mut self,
        fast: impl FnOnce(&mut Self, &mut SlowPath) -> Value,
        slow: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let mut slow_path = SlowPath(None);
        let result = fast(self, &mut slow_path);
        let Some(label) = slow_path.0 else { return result };
        let done = self.fresh();
        let merged = self.b.append_block_param(done, I64);
        self.jump(done, &[result]);
        let result = self.in_cold(label, slow);
        self.jump(done, &[result]);
        self.b.switch_to_block(done);
        merged
    }

    fn in_cold<T>(&mut self, label: clif::Block, code: impl FnOnce(&mut Self) -> T) -> T {
        self.b.switch_to_block(label);
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        let result = code(self);
        self.is_cold = was_cold;
        result
    }

    fn constant(&mut self, bits: impl TryInto<u64, Error: std::fmt::Debug>) -> Value {
        self.b.ins().iconst(I64, bits.try_into().expect("an address or a word") as i64)
    }
}

/// A cold label that exists only if something jumps to it.
struct SlowPath(Option<clif::Block>);

impl SlowPath {
    fn label(&mut self, emitter: &mut Emitter) -> clif::Block {
        *self.0.get_or_insert_with(|| emitter.cold())
    }

    /// Takes the slow path if `condition` holds.
    fn take_if(&mut self, emitter: &mut Emitter, condition: Value) {
        let label = self.label(emitter);
        emitter.leave_if(condition, label);
    }
}
