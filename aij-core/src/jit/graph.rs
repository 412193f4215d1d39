//! A function as a graph of blocks: the form between the IR and Cranelift's.
//!
//! It exists so that [`roots`](super::roots) can say which values must be on the stack where.

use smallvec::SmallVec;

use crate::ir::{FunctionId, Op, Range, Type};
use crate::value::word::Word;
use crate::{Failure, Kinds, Symbol};

pub(super) struct Graph<'f> {
    pub(super) registers: Vec<Register>,
    pub(super) blocks: Vec<Block<'f>>,
    /// The blocks that control can reach. Only the edges that close loops go backwards.
    pub(super) order: Vec<BlockId>,
    /// How many stack slots the roots need.
    pub(super) slots: u32,
}

pub(super) type BlockId = usize;
/// A virtual register, assigned once.
pub(super) type Reg = usize;
pub(super) type Operands = SmallVec<Operand, 2>;

pub(super) struct Register {
    pub(super) ty: Type,
    /// Whether it holds an integer as a bare machine word, not as a tagged value.
    pub(super) unboxed: bool,
    /// Its stack slot, if it is live across a collection.
    pub(super) slot: Option<u32>,
}

impl Register {
    /// Whether the collector must know of it.
    pub(super) fn is_root(&self) -> bool {
        !self.unboxed && may_be_pointer(self.ty)
    }
}

/// Whether a tagged value of this type can be a cons or a box.
pub(super) fn may_be_pointer(ty: Type) -> bool {
    ty.may_be(Kinds::CONS | Kinds::STRING | Kinds::RATIO | Kinds::COMPLEX | Kinds::ARRAY)
        || !ty.range().is_within(Range::FIXNUM)
}

/// Whether integers of this type fit a machine word, but only without a tag.
pub(super) fn is_wide_word(ty: Type) -> bool {
    ty.is_word() && !ty.is_fixnum()
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) source: Source,
    pub(super) ty: Type,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Reg(Reg),
    /// A tagged word, which the IR keeps alive.
    Constant(Word),
}

#[derive(Default)]
pub(super) struct Block<'f> {
    pub(super) params: Vec<Reg>,
    pub(super) instructions: Vec<Instruction>,
    pub(super) exit: Exit<'f>,
    pub(super) predecessors: usize,
    pub(super) likely_predecessors: usize,
    pub(super) is_cold: bool,
    /// Of two successors, the heavier is laid out next.
    pub(super) weight: u8,
    /// For the first block of a loop, whether the loop has a call that can collect.
    pub(super) loop_with_calls: Option<bool>,
    /// The registers with slots that are also in machine registers on entry.
    pub(super) carried: Vec<Reg>,
}

/// An operation on operands, in the source of an ACL2 function.
pub(super) struct Operation {
    pub(super) op: Op,
    pub(super) operands: Operands,
    pub(super) origin: Symbol,
}

pub(super) enum Instruction {
    Compute(Reg, Operation),
    /// Chooses the first operand if the test holds, without a branch.
    Select(Reg, Operation, [Operand; 2]),
    /// Makes conses with one check for room. A field may be an earlier one of them.
    Allocate(Vec<(Reg, [Operand; 2])>, Symbol),
    /// A call, with the roots that are live across it if it can collect.
    Call(Vec<Reg>, FunctionId, Operands, Option<Vec<Reg>>),
    /// Checks for interruption, and collects if it has a safepoint. A function's first instruction
    /// also checks for stack overflow.
    Poll(Symbol, Option<Safepoint>),
    Transfer(Transfer),
}

#[derive(Clone, Copy)]
pub(super) enum Transfer {
    /// Stores a register in its slot.
    Spill(Reg),
    /// Loads it from there, where a collection may have changed it.
    Reload(Reg),
}

/// What a poll does around a collection. It is rare, so nothing is spilled for it in advance.
#[derive(Default)]
pub(super) struct Safepoint {
    pub(super) roots: Vec<Reg>,
    pub(super) spills: Vec<Reg>,
    pub(super) reloads: Vec<Reg>,
}

#[derive(Default)]
pub(super) enum Exit<'f> {
    #[default]
    Unreachable,
    Jump(Edge),
    Branch(Operation, Box<[Edge; 2]>),
    /// Takes the edge of the word that the operand is, or else the last edge.
    Switch(Operand, Vec<Word>, Vec<Edge>),
    Return(Operands),
    TailCall(FunctionId, Operands),
    Fail(&'f Failure, Operands),
}

pub(super) struct Edge {
    pub(super) target: BlockId,
    pub(super) arguments: Operands,
    /// What puts the roots where the target expects them.
    pub(super) transfers: Vec<Transfer>,
}

fn registers<'o>(operands: impl IntoIterator<Item = &'o Operand>) -> SmallVec<Reg, 4> {
    let register = |operand: &Operand| match operand.source {
        Source::Reg(reg) => Some(reg),
        Source::Constant(_) => None,
    };
    operands.into_iter().filter_map(register).collect()
}

impl Instruction {
    /// The registers that it needs from earlier instructions.
    pub(super) fn uses(&self) -> SmallVec<Reg, 4> {
        match self {
            Self::Compute(_, operation) => registers(&operation.operands),
            Self::Select(_, test, choices) => registers(test.operands.iter().chain(choices)),
            Self::Allocate(conses, _) => {
                let mut used = registers(conses.iter().flat_map(|(_, fields)| fields));
                used.retain(|reg| conses.iter().all(|(cons, _)| cons != reg));
                used
            }
            Self::Call(_, _, arguments, _) => registers(arguments),
            Self::Poll(..) | Self::Transfer(_) => SmallVec::new(),
        }
    }

    pub(super) fn definitions(&self) -> SmallVec<Reg, 4> {
        match self {
            Self::Compute(reg, _) | Self::Select(reg, ..) => [*reg][..].into(),
            Self::Allocate(conses, _) => conses.iter().map(|&(reg, _)| reg).collect(),
            Self::Call(results, ..) => results[..].into(),
            Self::Poll(..) | Self::Transfer(_) => SmallVec::new(),
        }
    }
}

impl Exit<'_> {
    pub(super) fn uses(&self) -> SmallVec<Reg, 4> {
        let own: &[Operand] = match self {
            Self::Unreachable | Self::Jump(_) => &[],
            Self::Branch(test, _) => &test.operands,
            Self::Switch(operand, ..) => std::slice::from_ref(operand),
            Self::Return(operands) | Self::TailCall(_, operands) | Self::Fail(_, operands) => {
                operands
            }
        };
        registers(own.iter().chain(self.edges().iter().flat_map(|edge| &edge.arguments)))
    }

    pub(super) fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => &edges[..],
            Self::Switch(_, _, edges) => edges,
            Self::Unreachable | Self::Return(_) | Self::TailCall(..) | Self::Fail(..) => &[],
        }
    }

    pub(super) fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => &mut edges[..],
            Self::Switch(_, _, edges) => edges,
            Self::Unreachable | Self::Return(_) | Self::TailCall(..) | Self::Fail(..) => &mut [],
        }
    }
}
