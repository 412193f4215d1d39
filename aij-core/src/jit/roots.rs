//! Puts each root on the stack wherever a collection can happen, and nowhere else.
//!
//! A root is stored just before the first call that it must outlive, and loaded just before its
//! next use. A poll does both in its cold path, so loops keep their values in machine registers.

use super::graph::{BlockId, Edge, Graph, Instruction, Reg, Safepoint, Transfer};

pub(super) fn place(graph: &mut Graph) {
    let live_in = liveness(graph);
    let mut placer = Placer { entry_states: vec![None; graph.blocks.len()], arrivals: Vec::new() };
    placer.arrivals.resize(graph.blocks.len(), Vec::new());
    let needs_slot = record_safepoints(graph, &live_in);
    for position in 0..graph.order.len() {
        placer.block(graph, graph.order[position], &live_in, &needs_slot);
    }
}

/// A sorted set. Few roots are live at once.
#[derive(Clone, Default, PartialEq)]
struct Set(Vec<Reg>);

impl Set {
    fn has(&self, reg: Reg) -> bool {
        self.0.binary_search(&reg).is_ok()
    }

    /// Returns whether `reg` is new.
    fn insert(&mut self, reg: Reg) -> bool {
        self.0.binary_search(&reg).map_err(|place| self.0.insert(place, reg)).is_err()
    }

    fn remove(&mut self, reg: Reg) {
        if let Ok(place) = self.0.binary_search(&reg) {
            self.0.remove(place);
        }
    }

    fn filter(&self, keep: impl Fn(Reg) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|&reg| keep(reg)).collect())
    }
}

/// The roots that are live on entry to each block, its parameters aside.
fn liveness(graph: &Graph) -> Vec<Set> {
    let mut live_in = vec![Set::default(); graph.blocks.len()];
    loop {
        let mut loops_changed = false;
        for &id in graph.order.iter().rev() {
            let mut live = walk_back(graph, id, &live_in, |_, _| {});
            graph.blocks[id].params.iter().for_each(|&param| live.remove(param));
            loops_changed |= graph.blocks[id].loop_with_calls.is_some() && live != live_in[id];
            live_in[id] = live;
        }
        if !loops_changed {
            return live_in;
        }
    }
}

/// Visits the instructions of a block, last first, each with the roots that are live across it.
/// Returns those that are live before the first.
fn walk_back(
    graph: &Graph,
    id: BlockId,
    live_in: &[Set],
    mut visit: impl FnMut(usize, &Set),
) -> Set {
    let block = &graph.blocks[id];
    let is_root = |reg: &Reg| graph.registers[*reg].is_root();
    let mut live = Set::default();
    let successors = block.exit.edges().iter().flat_map(|edge| &live_in[edge.target].0).copied();
    block
        .exit
        .uses()
        .into_iter()
        .filter(is_root)
        .chain(successors)
        .for_each(|reg| _ = live.insert(reg));
    for (index, instruction) in block.instructions.iter().enumerate().rev() {
        instruction.definitions().into_iter().for_each(|reg| live.remove(reg));
        visit(index, &live);
        instruction.uses().into_iter().filter(is_root).for_each(|reg| _ = live.insert(reg));
    }
    live
}

/// Tells each safepoint its roots, and returns for each register whether it is one of them.
fn record_safepoints(graph: &mut Graph, live_in: &[Set]) -> Vec<bool> {
    let mut needs_slot = vec![false; graph.registers.len()];
    for position in 0..graph.order.len() {
        let id = graph.order[position];
        let mut found = Vec::new();
        walk_back(graph, id, live_in, |index, live| {
            if let Instruction::Call(.., Some(_)) | Instruction::Poll(_, Some(_)) =
                graph.blocks[id].instructions[index]
            {
                found.push((index, live.0.clone()));
            }
        });
        for (index, live) in found {
            live.iter().for_each(|&reg| needs_slot[reg] = true);
            if let Instruction::Call(.., Some(roots))
            | Instruction::Poll(_, Some(Safepoint { roots, .. })) =
                &mut graph.blocks[id].instructions[index]
            {
                *roots = live;
            }
        }
    }
    needs_slot
}

/// Where the live registers that have slots are up to date. Each is in one set or both.
#[derive(Clone, Default)]
struct State {
    in_register: Set,
    in_slot: Set,
}

impl State {
    fn transfers_to(&self, target: &State) -> Vec<Transfer> {
        let spills = target.in_slot.filter(|reg| !self.in_slot.has(reg));
        let reloads = target.in_register.filter(|reg| !self.in_register.has(reg));
        spills
            .0
            .into_iter()
            .map(Transfer::Spill)
            .chain(reloads.0.into_iter().map(Transfer::Reload))
            .collect()
    }
}

struct Placer {
    entry_states: Vec<Option<State>>,
    /// For each block, the edges from blocks that are done: their block, place and state.
    arrivals: Vec<Vec<(BlockId, usize, State)>>,
}

impl Placer {
    fn block(&mut self, graph: &mut Graph, id: BlockId, live_in: &[Set], needs_slot: &[bool]) {
        let mut state = self.enter(graph, id, &live_in[id].filter(|reg| needs_slot[reg]));
        let mut live_across = Vec::new();
        walk_back(graph, id, live_in, |index, live| {
            let defines = graph.blocks[id].instructions[index]
                .definitions()
                .iter()
                .any(|&reg| needs_slot[reg]);
            live_across.push(if defines { live.clone() } else { Set::default() });
        });
        let params = graph.blocks[id].params.clone();
        define(graph, &params, &live_in[id], needs_slot, &mut state);

        let mut placed = Vec::new();
        let reload = |uses: &[Reg], state: &mut State, placed: &mut Vec<Instruction>| {
            let stale =
                uses.iter().filter(|&&reg| needs_slot[reg] && state.in_register.insert(reg));
            placed.extend(stale.map(|&reg| Instruction::Transfer(Transfer::Reload(reg))));
        };
        let instructions = std::mem::take(&mut graph.blocks[id].instructions);
        for (mut instruction, live) in instructions.into_iter().zip(live_across.into_iter().rev()) {
            reload(&instruction.uses(), &mut state, &mut placed);
            match &mut instruction {
                Instruction::Call(.., Some(roots)) => {
                    let after = State { in_register: Set::default(), in_slot: Set(roots.clone()) };
                    placed
                        .extend(state.transfers_to(&after).into_iter().map(Instruction::Transfer));
                    state = after;
                }
                Instruction::Poll(_, Some(Safepoint { roots, spills, reloads })) => {
                    spills.extend(roots.iter().filter(|&&reg| !state.in_slot.has(reg)));
                    reloads.extend(roots.iter().filter(|&&reg| state.in_register.has(reg)));
                }
                _ => {}
            }
            define(graph, &instruction.definitions(), &live, needs_slot, &mut state);
            placed.push(instruction);
        }
        let block = &mut graph.blocks[id];
        reload(&block.exit.uses(), &mut state, &mut placed);
        block.instructions = placed;

        for (index, Edge { target, transfers, .. }) in block.exit.edges_mut().iter_mut().enumerate()
        {
            match &self.entry_states[*target] {
                Some(loop_entry) => *transfers = state.transfers_to(loop_entry),
                None => self.arrivals[*target].push((id, index, state.clone())),
            }
        }
    }

    /// Chooses where the roots are on entry to a block, so that its likely predecessors do least.
    fn enter(&mut self, graph: &mut Graph, id: BlockId, live: &Set) -> State {
        let arrivals = std::mem::take(&mut self.arrivals[id]);
        let block = &graph.blocks[id];
        let likely = || {
            let counts = |from: BlockId| {
                block.likely_predecessors == 0 || block.is_cold || !graph.blocks[from].is_cold
            };
            arrivals.iter().filter(move |(from, ..)| counts(*from)).map(|(.., state)| state)
        };
        let state = if block.loop_with_calls == Some(true) {
            State { in_register: Set::default(), in_slot: live.clone() }
        } else {
            let in_slot = live.filter(|reg| likely().all(|state| state.in_slot.has(reg)));
            let in_register = live.filter(|reg| {
                !in_slot.has(reg) || likely().all(|state| state.in_register.has(reg))
            });
            State { in_register, in_slot }
        };
        for (from, index, arriving) in &arrivals {
            graph.blocks[*from].exit.edges_mut()[*index].transfers = arriving.transfers_to(&state);
        }
        graph.blocks[id].carried = state.in_register.0.clone();
        self.entry_states[id] = Some(state.clone());
        state
    }
}

/// Gives new registers slots that no live register has. Definitions dominate their uses and are
/// met in that order, so this never needs to be revised.
fn define(graph: &mut Graph, defined: &[Reg], live: &Set, needs_slot: &[bool], state: &mut State) {
    let mut taken = Set::default();
    for &reg in defined.iter().filter(|&&reg| needs_slot[reg]) {
        if taken.0.is_empty() {
            let slots = live.0.iter().filter_map(|&other| graph.registers[other].slot);
            taken.0.extend(slots.map(|slot| slot as usize));
            taken.0.sort_unstable();
        }
        let slot = (0..).find(|&slot| taken.0.get(slot) != Some(&slot)).expect("the set is finite");
        taken.insert(slot);
        graph.registers[reg].slot = Some(slot as u32);
        graph.slots = graph.slots.max(slot as u32 + 1);
        state.in_register.insert(reg);
    }
}
